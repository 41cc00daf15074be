//! The committed header is what cbindgen makes of the source.

use std::path::Path;

#[test]
fn the_header_is_fresh() {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let builder = cbindgen::Builder::new()
        .with_config(cbindgen::Config::from_file(package.join("cbindgen.toml")).unwrap());
    let (mut fresh, path) = (Vec::new(), package.join("include/builtins_c.h"));
    builder.with_src(package.join("src/lib.rs")).generate().unwrap().write(&mut fresh);
    if std::env::var_os("BUILTINS_UPDATE_HEADER").is_some() {
        std::fs::write(&path, &fresh).unwrap();
    }
    assert!(
        std::fs::read(path).unwrap() == fresh,
        "run this test with BUILTINS_UPDATE_HEADER=1, and commit the result"
    );
}
