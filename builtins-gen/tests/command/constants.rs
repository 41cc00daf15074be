//! Constants, and the modules and files that they come from.

use std::fs;
use std::path::Path;

use builtins_gen::Library;

use crate::run;

fn folder(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (path, text) in files {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

/// A definition `f` that adds `value` to its argument.
fn adding(value: &str) -> String {
    format!("#[builtin] pub fn f(x: u32) -> u32 {{ x + {value} }}")
}

#[track_caller]
fn assert_adds(folder: &Path, files: &str, expected: u32) {
    assert_eq!(
        run(folder, &format!("eval {files} f uint:0")).succeeds(),
        format!("{expected:#010x} {expected}\n")
    );
}

#[test]
fn modules_are_followed_into_their_files() {
    let root = "\u{feff}mod shapes; mod util; mod empty; pub mod outer { pub mod inner; }\r\n\
                #[path = \"elsewhere/größe.rs\"] mod moved; mod generated_later; #[cfg(test)] mod broken;\r\n\
                pub const K: u32 = 1; // корень\r\n";
    let shapes = format!(
        "mod round; use crate::{{moved::*, outer::inner::K as DEEP}}; use crate::util::twice; {}",
        adding("twice(round::K) + super::K + DEEP + MOVED + crate::util::K")
    );
    let files = [
        ("src/lib.rs", root),
        ("src/shapes.rs", &shapes),
        ("src/shapes/round.rs", "pub const K: u32 = 10 * super::super::K;"),
        ("src/util/mod.rs", "pub const K: u32 = 300; #[builtin] pub fn twice(x: u32) -> u32 { 2 * x }"),
        ("src/empty.rs", "fn ordinary() {}"),
        ("src/outer/inner.rs", "pub const K: u32 = 4000;"),
        ("src/elsewhere/größe.rs", "pub static MOVED: u32 = 50000;"),
        ("src/broken.rs", "#[builtin] fn"),
    ];
    let folder = folder(&files);
    assert_adds(folder.path(), "--defs src/lib.rs", 54321);
    // Release 0.1 needed every file named.
    assert_adds(folder.path(), "--defs ./src/util/mod.rs --defs src/shapes.rs --defs src/lib.rs", 54321);
    let library = Library::standard().with_files([folder.path().join("src/lib.rs")]).unwrap();
    assert_eq!(library.files().len(), files.len() - 1);
}

#[test]
fn files_that_name_each_other_are_read_once() {
    let text = format!("#[path = \"b.rs\"] mod b; const K: u32 = 2; {}", adding("b::L"));
    let folder =
        folder(&[("a.rs", &text), ("b.rs", "#[path = \"a.rs\"] mod a; pub const L: u32 = super::K;")]);
    assert_adds(folder.path(), "--defs a.rs", 2);
}

#[test]
fn files_given_apart_share_constants_by_their_paths() {
    let user = format!("use crate::tables::K; {}", adding("K"));
    let files =
        [("user.rs", &user[..]), ("tables.rs", "pub const K: u32 = 7;"), ("other.rs", "const K: u32 = 8;")];
    let folder = folder(&files);
    assert_adds(folder.path(), "--defs user.rs --defs other.rs --defs tables.rs", 7);
    run(folder.path(), "list --defs user.rs --defs other.rs").fails(1, "unknown constant `K`");
    run(folder.path(), "list --defs tables.rs").fails(1, "has no `#[builtin]` function");
}

#[test]
fn only_the_constants_that_are_named_must_make_sense() {
    let others = "const NAME: &str = \"x\"; static mut COUNT: u32 = 0; const ALL: Vec<u8> = Vec::new();
                  const fn next() -> u32 { 1 } const F: fn() -> u32 = next; const B: u32 = { let b = next(); b };";
    let folder = folder(&[("defs.rs", &format!("{others} const K: u32 = {{ 3 }}; {}", adding("K")))]);
    assert_adds(folder.path(), "--defs defs.rs", 3);
}

#[test]
fn a_constant_that_rustc_might_read_otherwise_is_refused() {
    for (items, said) in [
        ("mod m { pub const K: u32 = 1; }", "another module has a `K`; import it here"),
        ("use other_crate::K;", "unknown constant `K`"),
        ("const KK: u32 = 1; const KL: u32 = K;", "unknown constant `K`"),
        (
            "mod a { pub const K: u32 = 1; } mod b { pub const K: u32 = 2; } use {a::*, b::*};",
            "one of several",
        ),
        ("mod a { pub use super::*; } use a::*;", "unknown constant `K`"),
        ("#[cfg(unix)] const K: u32 = 1;", "depends on `cfg`"),
        ("const K: u32 = L; const L: u32 = K;", "is defined by itself"),
        ("const K: u32 = next(1);", "constants call no function"),
        ("const K: u32 = { let mut k = 0u32; while k < 3 { k += 1; } k };", "write the entries out"),
        ("const K: &str = \"\";", "no references"),
        ("const K: u32 = 1.5;", "expected `u32`, found a float"),
        ("const T: [u32; 3] = [1, 2]; const K: u32 = T[0];", "expected `[u32; 3]`, found `[u32; 2]`"),
        ("static mut K: u32 = 1;", "unknown constant `K`"),
    ] {
        let text = format!("{items} {}", adding("K"));
        let shown = Library::standard().with_source("defs.rs", &text).expect_err(&text).to_string();
        assert!(shown.contains(said) && shown.matches("error:").count() == 1, "{text}\n{shown}");
    }
}
