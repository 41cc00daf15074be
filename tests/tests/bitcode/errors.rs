//! What clang cannot do is said in our words. The errors that need no clang are the command's tests.

use builtins_gen::{BitcodeOptions, Library, Profile};
use builtins_tests::bitcode::options;
use builtins_tests::tools::{self, Tool};

#[track_caller]
fn refuses(library: &Library, clang: Tool, triple: &str, cpu: Option<&str>, status: u8, message: &str) {
    let mut options = options(Profile::Native, "bi_");
    options.only = vec!["trinary".to_owned()];
    let mut machine = BitcodeOptions::new(triple);
    (machine.cpu, machine.clang) = (cpu.map(str::to_owned), Some(clang.path()));
    let (text, actual) = library.bitcode(&options, &machine).expect_err("it is refused").report();
    assert!(actual == status && text.contains(message) && text.lines().count() < 20, "{actual}: {text}");
}

#[test]
#[ignore = "needs clang 22; run cargo xtask test"]
fn an_unknown_processor_is_a_mistake_in_the_arguments() {
    for triple in ["amdgcn-amd-amdhsa", "nvptx64-nvidia-cuda", "x86_64-linux-gnu"] {
        let message = format!("refuses the triple \"{triple}\" with the processor \"abacus\"");
        refuses(&Library::standard(), tools::CLANG, triple, Some("abacus"), 2, &message);
    }
    refuses(&Library::standard(), tools::CLANG, "spir64", Some("sm_80"), 2, "SPIR has no processors");
}

#[test]
#[ignore = "needs clang 15; run cargo xtask test"]
fn an_old_clang_is_refused_for_the_native_profile_alone() {
    let message = "is clang 15, which lacks builtins that the native profile needs";
    refuses(&Library::standard(), tools::CLANG_15, "amdgcn-amd-amdhsa", None, 1, message);
    let mut options = options(Profile::Exact, "bi_");
    options.only = vec!["trinary".to_owned()];
    for triple in ["amdgcn-amd-amdhsa", "nvptx64-nvidia-cuda", "x86_64-linux-gnu"] {
        let mut machine = BitcodeOptions::new(triple);
        machine.clang = Some(tools::CLANG_15.path());
        assert!(Library::standard().bitcode(&options, &machine).unwrap().starts_with(b"BC"));
    }
}

#[test]
#[ignore = "needs clang 22; run cargo xtask test"]
fn a_mapping_to_a_builtin_that_clang_lacks_is_named() {
    let text = "#[builtin(also_in = trinary)] #[native(clang = \"__builtin_abacus\")] pub fn same<T: Int>(x: T) -> T { x }";
    let library = Library::standard().with_source("defs.rs", text).unwrap();
    refuses(&library, tools::CLANG, "x86_64-linux-gnu", None, 1, "undeclared identifier '__builtin_abacus'");
}
