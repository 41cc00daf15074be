//! What a user reads after a mistake with `#[builtin]` or with a call.
//!
//! Each line that ends in `// error` must get exactly one error, and no other line any. With `// error and
//! advice`, a second one says what to do. The text is
//! pinned in the `.stderr` beside each file; `TRYBUILD=overwrite` rewrites it.

use std::fs;
use std::path::Path;

const CASES: [&str; 8] = ["syntax", "types", "shapes", "helpers", "calls", "exact", "warnings", "globs"];

#[test]
fn each_mistake_gets_one_error_at_its_line() {
    let cases = trybuild::TestCases::new();
    cases.compile_fail("tests/attribute/cases/*.rs");
    // They run when it is dropped.
    drop(cases);

    for case in CASES {
        let path = Path::new("tests/attribute/cases").join(case);
        let [source, output] =
            ["rs", "stderr"].map(|kind| fs::read_to_string(path.with_extension(kind)).unwrap());
        let marked: Vec<usize> = (1..)
            .zip(source.lines())
            .flat_map(|(at, line)| match line.rsplit_once("// ") {
                Some((_, "error")) => vec![at],
                Some((_, "error and advice")) => vec![at, at],
                _ => vec![],
            })
            .collect();
        let lines: Vec<&str> = output.lines().collect();
        let headings =
            (0..lines.len()).filter(|&at| lines[at].starts_with("error") || lines[at].starts_with("warning"));
        let mut reported: Vec<usize> = headings
            .map(|at| lines[at..].iter().find(|line| line.contains("-->")).expect("a place"))
            .map(|place| place.rsplit(':').nth(1).and_then(|line| line.parse().ok()).expect("a line"))
            .collect();
        reported.sort_unstable();
        assert_eq!(reported, marked, "the lines with errors in {case}");
    }
}
