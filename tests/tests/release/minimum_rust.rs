//! The published crates, checked by the oldest Rust that they declare.

use builtins_tests::tools::{self, CARGO_MINIMUM, RUSTC_MINIMUM};

/// Each brings the published crates that it depends on. The generator's other dependencies take minutes.
fn packages() -> &'static [&'static str] {
    if builtins_tests::is_full_run() { &["builtins", "builtins-gen", "builtins-c"] } else { &["builtins"] }
}

#[test]
#[ignore = "needs the oldest supported Rust; run cargo xtask test"]
fn the_declared_version_is_enough() {
    let version = tools::run(RUSTC_MINIMUM.command().arg("--version"));
    assert!(version.starts_with(concat!("rustc ", env!("CARGO_PKG_RUST_VERSION"), ".")), "{version}");

    let mut cargo = CARGO_MINIMUM.command();
    cargo.current_dir(tools::repository()).args(["check", "--locked", "--all-features"]);
    cargo
        .env("RUSTC", RUSTC_MINIMUM.path())
        .env("CARGO_TARGET_DIR", tools::repository().join("target/minimum-rust"));
    cargo.env("CARGO_INCREMENTAL", "0").env_remove("RUSTFLAGS");
    tools::run(cargo.args(packages().iter().flat_map(|name| ["--package", name])));
}
