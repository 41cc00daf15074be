//! `generate --used-by` and `--standard-only`.

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value as Json;
use tempfile::TempDir;

use crate::{Outcome, run};

const GENERATE: &str =
    "generate --out out --target opencl --types float,int,uchar --widths 1,2,4 --used-by kernel.cl";

fn folder_with(files: &[(&str, &[u8])]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, content)).unwrap();
    }
    folder
}

/// The names that were generated, and what was printed.
fn generated(files: &[(&str, &[u8])], flags: &str) -> (String, String) {
    let folder = folder_with(files);
    let Outcome { status, stderr, .. } = run(folder.path(), format!("{GENERATE} {flags}").trim_end());
    assert_eq!(status, Some(0), "{stderr}");
    let manifest: Json =
        serde_json::from_slice(&fs::read(folder.path().join("out/manifest.json")).unwrap()).unwrap();
    let names = manifest["exports"].as_array().unwrap().iter().map(|row| row["name"].as_str().unwrap());
    (Vec::from_iter(BTreeSet::from_iter(names)).join(" "), stderr)
}

fn names(source: &str) -> String {
    generated(&[("kernel.cl", source.as_bytes())], "").0
}

#[test]
fn it_has_what_the_code_names_of_any_family() {
    let source = r#"// fmax and cos are only mentioned, /* as is tan
        #error don't call sinh
        kernel void math(global float4 *memory, int convert, int ln) { /* erf // */
          printf("pow \" rint", '"'); *memory = cbrt(bi_fmin(*memory, bi_med3_f32_f32_f32(1, 2, amd_min3(1, 2, 3))));
          vstore2(convert_uchar2_sat(0.0f), 0, 0); my_exp(); expo(); }"#;
    assert_eq!(names(source), "cbrt convert_uchar2_sat fmin med3 min3 vstore2");
}

#[test]
fn a_name_that_may_be_pasted_together_is_there() {
    assert_eq!(
        names("#define LOAD(n) vload ## n\nLOAD(4)(0, p)"),
        "vload2 vload4 vload_half vload_half2 vload_half4 vloada_half vloada_half2 vloada_half4"
    );
    assert_eq!(names("#define JOIN(a, b) a##b\nJOIN(vload_half, N)"), "vload_half vload_half2 vload_half4");
    assert!(names("#define JOIN(x, y) x##y\nJOIN(convert_, T)").contains("convert_int4_sat_rte"));
    assert_eq!(names("float vload, convert_;"), "");
}

#[test]
fn a_file_as_people_save_it_gives_the_same() {
    let clean = "#include \"parts/more.h\" // größe\nfloat f(float x) { return fa\\\nbs(x); } // goes on \\\nexp\nrint\n";
    let saved = [
        clean.as_bytes().to_vec(),
        format!("\u{feff}{}", clean.replace('\n', "\r\n").replace("parts/", "parts\\")).into_bytes(),
        clean.replace('\n', "\r").into_bytes(),
        Vec::from_iter(clean.chars().map(|c| c as u8)),
    ];
    for source in saved {
        let (names, printed) = generated(&[("kernel.cl", &source), ("parts/more.h", b"trunc")], "");
        assert!(names == "fabs rint trunc" && !printed.contains("warning"), "{source:?}: {names} {printed}");
    }
    let utf16 = Vec::from_iter("\u{feff}fabs".encode_utf16().flat_map(u16::to_le_bytes));
    run(folder_with(&[("kernel.cl", &utf16)]).path(), GENERATE).fails(1, "UTF-16");
    run(folder_with(&[]).path(), GENERATE).fails(1, "cannot read kernel.cl");
}

#[test]
fn it_follows_quoted_includes_once_and_says_which_it_cannot_find() {
    let files: [(&str, &[u8]); 5] = [
        ("kernel.cl", b"#include \"builtins_std.h\"\n # include /**/ \"a/one.h\"\n#include <system.h>\n#include \"far.h\""),
        ("a/one.h", b"#include \"two.h\"\n#include \"../kernel.cl\"\nfloor"),
        ("a/two.h", b"#include \"one.h\"\nceil"),
        ("system.h", b"rint"),
        ("elsewhere/far.h", b"trunc"),
    ];
    let (names, printed) = generated(&files, "");
    assert!(names == "ceil floor" && printed.matches("warning").count() == 1, "{names} {printed}");
    assert!(printed.contains("kernel.cl: cannot find \"far.h\""));
    assert_eq!(generated(&files, "-I elsewhere --used-by system.h").0, "ceil floor rint trunc");
    assert_eq!(generated(&files, "--only floor,trinary").0, "floor");
}

#[test]
fn our_own_headers_name_nothing_and_a_kernel_may_call_nothing() {
    let folder = folder_with(&[("kernel.cl", b"#include \"out/opencl/builtins_std.h\"\nfabs")]);
    run(folder.path(), "generate --out out --target opencl --only trinary").succeeds();
    run(folder.path(), "generate --out out --used-by kernel.cl").succeeds();
    let header = || fs::read_to_string(folder.path().join("out/opencl/builtins_std.h")).unwrap();
    assert!(header().contains("#define fabs bi_fabs") && !header().contains("med3"));

    fs::write(folder.path().join("kernel.cl"), "").unwrap();
    run(
        folder.path(),
        "generate --out out --target opencl,spirv-kernel,spirv-vulkan,glsl,mlir,c --used-by kernel.cl",
    )
    .succeeds();
    assert!(!header().contains("#define"));
}

#[test]
fn standard_only_leaves_a_kernel_its_own_names() {
    let folder = folder_with(&[("kernel.cl", b"max3 ctz divide fabs")]);
    run(folder.path(), "generate --out out --target opencl --used-by kernel.cl --standard-only").succeeds();
    let header = fs::read_to_string(folder.path().join("out/opencl/builtins_std.h")).unwrap();
    let conditions = Vec::from_iter(header.lines().filter(|line| line.starts_with("#if")));
    assert_eq!(
        conditions,
        [
            "#if !defined(BUILTINS_KEEP_ctz) && __OPENCL_C_VERSION__ >= 200",
            "#if !defined(BUILTINS_KEEP_fabs)"
        ]
    );
}

#[test]
fn only_the_widths_that_the_source_shows_get_whole_bodies() {
    let whole = |source: &str, flags: &str| {
        let folder = folder_with(&[("kernel.cl", format!("exp {source}").as_bytes())]);
        run(folder.path(), &format!("generate --out out --target opencl --used-by kernel.cl{flags}"))
            .succeeds();
        let header = fs::read_to_string(folder.path().join("out/opencl/builtins.h")).unwrap();
        let is_whole = |width: &u8| {
            let start = format!("float{width} bi_exp(float{width} x) ");
            header.lines().find(|line| line.contains(&start)).unwrap().ends_with('{')
        };
        Vec::from_iter(
            [2, 3, 4, 8, 16].into_iter().filter(|&width| flags.is_empty() || width == 4).filter(is_whole),
        )
    };
    assert_eq!(whole("float x2 = log2(it.size);", ""), [0u8; 0]);
    assert_eq!(whole("uint4 v; v.zyx; vload16", ""), [3, 4, 16]);
    assert_eq!(whole("double4 v; v.lo; v.s01230123", ""), [2, 3, 4, 8]);
    assert_eq!(whole("#define V(n) float ## n", ""), [2, 3, 4, 8, 16]);
    assert_eq!(whole("", " --widths 1,4"), [4]);
}
