//! What the command costs in time and memory: generating everything, refusing bad input, and growth.

use std::path::{Path, PathBuf};

use builtins_tests::tools::GNU_TIME;

fn main() {
    let command = builtins_tests::release_command();
    let folder = tempfile::tempdir().unwrap();
    let bench = Bench { command, folder: folder.path() };

    println!("| Work | Seconds | Peak MB | Exit |\n|---|---|---|---|");
    bench.row("Generate the default set", "", "generate --out out");
    bench.row("Generate everything (target: 20 s, 1 GB)", "", "generate --out out --only everything");
    for count in [100, 1000] {
        let definition = |n| {
            format!(
                "#[builtin] pub fn f{n}<T: Float>(x: T, y: T) -> T {{ clamp(x * {n}.5, T::ZERO, fabs(y)) }}\n"
            )
        };
        let text: String = (0..count).map(definition).collect();
        bench.row(&format!("Generate {count} user definitions"), &text, "generate --out out --only user");
    }
    let function = |name: &str, body: &str| format!("#[builtin] pub fn {name}(x: i32) -> i32 {{ {body} }}\n");
    let doubling = (0..60).map(|n| function(&format!("g{n}"), &format!("g{0}(g{0}(x))", n + 1)));
    for (input, text) in [
        ("recursion", function("f", "f(x)")),
        ("50,000 nested brackets", function("f", &format!("{}x{}", "(".repeat(50_000), ")".repeat(50_000)))),
        ("a 200,000-term sum", function("f", &vec!["x"; 200_000].join(" + "))),
        ("calls that double 60 times", doubling.collect::<String>() + &function("g60", "x + 1")),
    ] {
        bench.row(&format!("Refuse {input} (target: 2 s)"), &text, "generate --out out");
    }
}

struct Bench<'a> {
    command: PathBuf,
    folder: &'a Path,
}

impl Bench<'_> {
    /// The fastest of three runs into an empty folder.
    fn row(&self, work: &str, definitions: &str, arguments: &str) {
        std::fs::write(self.folder.join("defs.rs"), definitions).unwrap();
        let measure = |_| {
            let _ = std::fs::remove_dir_all(self.folder.join("out"));
            let mut timed = GNU_TIME.command();
            timed.current_dir(self.folder).args(["--quiet", "--format", "%e %M %x", "--output", "cost"]);
            timed.arg(&self.command).args(arguments.split(' '));
            timed.args((!definitions.is_empty()).then_some("--defs=defs.rs")).output().unwrap();
            let cost = std::fs::read_to_string(self.folder.join("cost")).unwrap();
            Vec::from_iter(cost.split_whitespace().map(|figure| figure.parse::<f64>().unwrap()))
        };
        let best = (0..3).map(measure).min_by(|a, b| a[0].total_cmp(&b[0])).unwrap();
        println!("| {work} | {:.2} | {:.0} | {} |", best[0], best[1] * 1024.0 / 1e6, best[2]);
    }
}
