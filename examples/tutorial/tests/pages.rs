//! The two tutorials, followed in an empty folder.

use std::fs;
use std::path::Path;
use std::process::Command;

use builtins_tools::{POCL, RUSTICL, Runtime, follow_page, repository};

const TUTORIAL: &str = env!("CARGO_BIN_EXE_tutorial");

fn generator() -> Command {
    let mut command = Command::new(Path::new(TUTORIAL).with_file_name("builtins-gen"));
    Runtime::Pocl.select(&mut command);
    command
}

#[test]
#[ignore = "needs PoCL and rusticl; run cargo xtask test"]
fn a_kernel_that_differs_comes_to_match_rust() {
    let (page, folder) = (repository().join("docs/tutorial.md"), tempfile::tempdir().unwrap());
    for driver in [POCL.path(), RUSTICL.path()] {
        fs::copy(&driver, folder.path().join(driver.file_name().unwrap())).unwrap();
    }
    let on_both = || {
        let mut command = Command::new(TUTORIAL);
        Runtime::Pocl.select(Runtime::Rusticl.select(&mut command)).env("OCL_ICD_VENDORS", folder.path());
        command
    };
    follow_page(&page, folder.path(), &[("cargo run -q", &on_both), ("builtins-gen", &generator)]);

    let page = fs::read_to_string(page).unwrap();
    let block =
        |language: &str| page.split_once(&format!("```{language}\n")).unwrap().1.split_once("```").unwrap().0;
    assert_eq!(block("c"), include_str!("../kernel.cl"));
    assert!(include_str!("../src/main.rs").contains(block("rust")));
    assert!(include_str!("../Cargo.toml").contains(block("toml")));
}

#[test]
#[ignore = "needs PoCL; run cargo xtask test"]
fn a_new_builtin_is_evaluated_generated_and_verified() {
    let (page, folder) = (repository().join("docs/writing-a-builtin.md"), tempfile::tempdir().unwrap());
    follow_page(&page, folder.path(), &[("builtins-gen", &generator)]);
}
