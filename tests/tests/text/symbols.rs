//! The symbols of the functions with pointers are those that clang gives a call.

use std::collections::BTreeSet;

use builtins_gen::{Library, Profile, Target};
use builtins_tests::tools;

use crate::opencl::{RAW, TO_LLVM, compile, symbols};
use crate::{Generated, options, symbols_of, with_definitions};

const FAMILIES: &str = "arithmetic,geometric,memory";
const TRIPLES: [(&str, &str); 2] = [("--target=spir64", "forms"), ("--target=spir", "forms32")];

/// `_Z5frexpfPi` is of `frexp`.
fn name_in(symbol: &str) -> &str {
    let rest = symbol[2..].trim_start_matches(|it: char| it.is_ascii_digit());
    &rest[..symbol[2..symbol.len() - rest.len()].parse().unwrap()]
}

/// What clang calls each function of these names in its own header, under a version with generic pointers and one without.
fn clangs(triple: &str, names: &BTreeSet<&str>) -> BTreeSet<String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    let of_version = |version: &str| {
        let clang = || {
            let mut clang = tools::CLANG.command();
            clang.args(["-xcl", triple, version, "-cl-no-stdinc", "-include", "opencl-c.h", "-w"]);
            clang
        };
        let header = tools::run(clang().args(["-E", "-P", "/dev/null"]));
        let caller = |(index, declaration): (usize, &str)| {
            let (start, params) = declaration.strip_suffix(");")?.rsplit_once('(')?;
            let name = start.rsplit(' ').next().filter(|name| names.contains(name))?;
            let declared =
                params.split(',').enumerate().map(|(at, ty)| (format!("{ty} a{at}"), format!("a{at}")));
            let (params, args): (Vec<String>, Vec<String>) = declared.unzip();
            Some(format!("void call_{index}({}) {{ {name}({}); }}\n", params.join(","), args.join(", ")))
        };
        let callers = String::from_iter(header.lines().enumerate().filter_map(caller));
        std::fs::write(&file, format!("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n{callers}")).unwrap();
        let llvm = tools::run(clang().args(TO_LLVM).args(RAW).arg(file.path()));
        Vec::from_iter(symbols(&llvm, "declare").into_iter().map(str::to_owned))
    };
    ["-cl-std=CL1.2", "-cl-std=CL2.0"].into_iter().flat_map(of_version).collect()
}

#[test]
#[ignore = "needs clang; run cargo xtask test"]
fn every_overload_and_address_space_has_the_symbol_of_clangs_header() {
    let exports = Generated::standard(&options(Target::OpenCl, Profile::Exact, FAMILIES)).exports();
    for (triple, key) in TRIPLES {
        let without_prefix = |symbol: &str| {
            let (name, (_, params)) = (&name_in(symbol)[3..], symbol.split_once(name_in(symbol)).unwrap());
            format!("_Z{}{name}{params}", name.len())
        };
        let ours =
            BTreeSet::from_iter(exports.iter().flat_map(|row| symbols_of(row, key)).map(without_prefix));
        let clangs = clangs(triple, &ours.iter().map(|symbol| name_in(symbol)).collect());
        assert!(clangs.len() > 1400, "{}", clangs.len());
        // OpenCL C has an operator for the first. Version 1.2 has the others in its text, and libclc has them too.
        let only_ours = BTreeSet::from_iter(ours.difference(&clangs).map(|symbol| name_in(symbol)));
        assert_eq!(
            Vec::from_iter(only_ours).join(" "),
            "divide vloada_half vstorea_half vstorea_half_rte vstorea_half_rtn vstorea_half_rtp vstorea_half_rtz"
        );
        assert_eq!(
            Vec::from_iter(clangs.difference(&ours)),
            ["_Z3dotDv4_cDv4_h", "_Z3dotDv4_cS_", "_Z3dotDv4_hDv4_c", "_Z3dotDv4_hS_"]
        );
    }
}

#[test]
#[ignore = "needs clang; run cargo xtask test"]
fn repeated_pointers_are_abbreviated_as_clang_does() {
    let library: Library = with_definitions(
        "#[builtin(widths(1, 3))] pub fn alike(x: f32, n: i32) -> (i32, f32, f32, i32) { (n, x, x, n) }
         #[builtin(widths(1, 2))] pub fn unlike(x: u8) -> (u8, u16, u32, u16) { (x, 1, 2, 3) }
         #[builtin(bools, widths(1, 4))] pub fn flags(x: i8) -> (i8, bool, i8) { (x, x == 0, x) }
         #[builtin(store, aligned)] pub fn put(x: u64) -> u64 { !x }",
    );
    let generated = Generated::new(&library, &options(Target::OpenCl, Profile::Exact, "user"));
    let exports = generated.exports();
    for (triple, key) in TRIPLES {
        let flags = [&TO_LLVM[..], &RAW, &[triple, "-cl-std=CL2.0"]].concat();
        let llvm = compile(&generated, "#include \"builtins.cl\"", &flags);
        assert_eq!(
            symbols(&llvm, "define weak"),
            exports.iter().flat_map(|row| symbols_of(row, key)).collect()
        );
    }
}
