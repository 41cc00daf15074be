//! `bitcode`. What needs more than one clang is in the suite of that name.

use std::fs;
use std::process::Command;

use super::{COMMAND, Outcome, folder_with, run};

const DEFINITION: &str = "#[builtin] pub fn twice<T: Int>(x: T) -> T { x + x }";

#[test]
fn with_no_clang_it_says_how_to_get_one_and_leaves_the_output() {
    let folder = folder_with(DEFINITION);
    fs::write(folder.path().join("out.bc"), "before").unwrap();
    let mut command = Command::new(COMMAND);
    command
        .current_dir(&folder)
        .env("PATH", folder.path())
        .args("bitcode --triple spir64 -o out.bc".split(' '));
    assert!(Outcome::of(&mut command).fails(1, "there is none on the PATH").contains("apt install clang"));
    let named = run(folder.path(), "bitcode --triple spir64 --clang ./absent -o out.bc");
    assert!(named.fails(1, "cannot run ./absent").contains("apt install clang"));
    Outcome::of(command.args(["--clang", COMMAND])).fails(1, "is not clang");
    assert_eq!(fs::read(folder.path().join("out.bc")).unwrap(), b"before");
}

#[test]
fn mistakes_in_the_arguments_are_found_before_clang_is_needed() {
    let folder = folder_with(DEFINITION);
    for (arguments, message) in [
        ("--triple riscv64-linux-gnu", "use one for amdgcn, nvptx64, spir64 or x86_64"),
        ("--triple spir64 --only fmni", "did you mean `fmin`"),
        ("--triple spir64 --types bf16 --only fmin", "nothing is selected"),
        ("--triple spir64 --profile native --prefix=", "would then call themselves"),
        ("--triple amdgcn-- --profile native --feature amd-trinary", "does not apply to bitcode"),
    ] {
        run(folder.path(), &format!("bitcode --clang ./absent -o out.bc {arguments}")).fails(2, message);
    }
}

#[test]
fn a_misspelt_mapping_is_a_mistake_in_the_definition() {
    for mapping in ["elementwise_abs", "convert rtx", "__builtin_isfpclass nun", "__builtin_abs(0)"] {
        let folder = folder_with(DEFINITION.replace("pub", &format!("#[native(clang = {mapping:?})] pub")));
        run(folder.path(), "bitcode --triple spir64 --defs defs.rs -o out.bc")
            .fails(1, "one of clang's builtins");
    }
}

#[test]
#[ignore = "needs clang; run cargo xtask test"]
fn it_finds_clang_and_writes_a_users_builtin() {
    let folder = folder_with(DEFINITION);
    run(
        folder.path(),
        "bitcode --triple amdgcn-amd-amdhsa --cpu gfx900 --defs defs.rs --only user -o out.bc",
    )
    .succeeds();
    let module = fs::read(folder.path().join("out.bc")).unwrap();
    assert!(module.starts_with(b"BC\xc0\xde") && module.windows(12).any(|bytes| bytes == b"_Z8bi_twicei"));
}
