//! `generate` with further results, arrays, loads and stores: what it selects, and what the manifest says.

use serde_json::{Value, json};

use crate::{folder_with, run};

const OWN: &str = "#[builtin] pub fn unpack(word: u32) -> [u32; 2] { [word & 255, word >> 8] }";

fn exports(arguments: &str) -> Vec<Value> {
    let folder = folder_with(OWN);
    run(folder.path(), &format!("generate --out out --defs defs.rs {arguments}")).succeeds();
    let manifest = std::fs::read(folder.path().join("out/manifest.json")).unwrap();
    serde_json::from_value(serde_json::from_slice::<Value>(&manifest).unwrap()["exports"].take()).unwrap()
}

fn names(arguments: &str) -> String {
    let exports = exports(&format!("--target opencl {arguments}"));
    Vec::from_iter(exports.iter().map(|row| row["name"].as_str().unwrap())).join(" ")
}

#[test]
fn the_manifest_has_further_results_memory_and_the_revision() {
    let [frexp, rsqrt] = ["frexp", "rsqrt"].map(|only| {
        exports(&format!("--only {only} --types float --widths 2 --symbols flat --target opencl,mlir"))
            .remove(0)
    });
    assert_eq!((&frexp["result"], &frexp["further_results"]), (&json!("float2"), &json!(["int2"])));
    assert_eq!(frexp["targets"]["mlir"], json!({"symbol": "bi_frexp_2f32", "requires": []}));
    assert_eq!(frexp["targets"]["opencl"]["forms"]["local"], "bi_frexp_2f32_local_2i32");
    assert!(frexp.get("revision").is_none() && rsqrt.get("further_results").is_none());
    assert_eq!((&rsqrt["reproducible"], &rsqrt["revision"]), (&json!(true), &json!(builtins::REVISION)));

    let load = &exports("--only vloada_half3 --target opencl")[0];
    assert_eq!(load["memory"], json!({"access": "load", "stride": 4, "alignment": 8}));
    let opencl = &load["targets"]["opencl"];
    assert_eq!(opencl["symbol"], "_Z15bi_vloada_half3mPU3AS1KDh");
    assert_eq!(opencl["forms32"]["constant"], "_Z15bi_vloada_half3jPU3AS2KDh");
}

#[test]
fn types_and_widths_are_those_of_the_values() {
    assert_eq!(names("--only memory --types half --widths 3"), "vload3 vstore3");
    assert_eq!(
        names("--only vload_half,vstore4 --types float --widths 1,4"),
        "vstore4 vload_half vload_half4"
    );
    assert_eq!(names("--only vload_half2 --types float,short --strict-types"), "vload_half2");
    assert_eq!(names("--only frexp,dot,unpack --types float,uint --widths 2"), "frexp dot unpack");
    assert_eq!(names("--only frexp,dot,unpack --types float,uint --widths 8"), "frexp");
}

#[test]
fn a_target_without_memory_leaves_it_out() {
    let exports = exports("--only vload2,unpack --types uint --target opencl,glsl,mlir");
    let targets =
        exports.iter().map(|row| (row["name"].as_str().unwrap(), row["targets"].as_object().unwrap().len()));
    assert_eq!(Vec::from_iter(targets), [("vload2", 1), ("unpack", 3)]);
    let folder = folder_with("");
    run(folder.path(), "generate --out out --only memory --target glsl,mlir,spirv-vulkan")
        .fails(2, "only loads and stores");
    assert!(!folder.path().join("out").exists());
}

#[test]
fn a_load_whose_widths_have_one_name_is_refused() {
    let folder = folder_with("#[builtin(load)] pub fn get(stored: u8) -> u32 { stored as u32 }");
    for target in ["opencl", "spirv-kernel"] {
        let arguments = format!("generate --out out --defs defs.rs --only get --target {target}");
        run(folder.path(), &arguments).fails(1, "name = \"get{width}\"");
    }
}
