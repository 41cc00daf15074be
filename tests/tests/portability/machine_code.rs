//! Compiles `probe.rs`, which also shows that the crate needs no `std`, and reads the assembly.

use std::collections::BTreeMap;

use builtins_tools as tools;

use crate::{AARCH64, X86_64, build_folder, cargo};

/// Each function's instructions, by its symbol.
struct Assembly(BTreeMap<String, Vec<String>>);

impl Assembly {
    fn of_probe(target: &str, processor: &str) -> Assembly {
        // A profile that differs from `dev` in the crate alone, so that the macro is built once.
        let settings = ["opt-level=3", "debug-assertions=false", "overflow-checks=false"];
        let settings = settings.map(|setting| format!("--config=profile.dev.package.builtins.{setting}"));
        tools::run(cargo("build", target).arg("--package=builtins").args(settings));

        let (built, out) = (build_folder().join(target).join("debug"), tempfile::tempdir().unwrap());
        let mut rustc = tools::RUSTC_AARCH64.command();
        rustc
            .arg(tools::repository().join("tests/tests/portability/probe.rs"))
            .arg("--out-dir")
            .arg(out.path());
        rustc.args(["--edition=2024", "--crate-type=staticlib", "--emit=asm", "--target", target]);
        rustc.arg(format!("-Ctarget-cpu={processor}"));
        rustc.args(["-Copt-level=3", "-Cpanic=abort", "-Dwarnings"]);
        rustc.arg("--extern").arg(format!("builtins={}", built.join("libbuiltins.rlib").display()));
        tools::run(rustc.arg("-L").arg(built.join("deps")).arg("-L").arg(build_folder().join("debug/deps")));

        let (mut functions, mut current) = (BTreeMap::<String, Vec<String>>::new(), String::new());
        for line in std::fs::read_to_string(out.path().join("probe.s")).unwrap().lines() {
            match line.strip_suffix(':') {
                _ if line.trim_start().starts_with(['.', '#', '/']) => {}
                Some(symbol) => current = symbol.to_owned(),
                None => functions.entry(current.clone()).or_default().push(line.trim().replace('\t', " ")),
            }
        }
        Assembly(functions)
    }

    fn named(&self, prefix: &str) -> Vec<(&String, &Vec<String>)> {
        let found: Vec<_> = self.0.iter().filter(|(symbol, _)| symbol.starts_with(prefix)).collect();
        assert!(!found.is_empty(), "the probe has no function {prefix}*");
        found
    }

    /// The functions with `name` in their symbols that `symbol` leads to.
    fn reached(&self, symbol: &str, name: &str) -> Vec<&Vec<String>> {
        let (mut reached, mut next) = (vec![symbol], 0);
        while let Some(code) = reached.get(next).map(|&symbol| &self.0[symbol]) {
            let is_new =
                |callee: &&str| !reached.contains(callee) && code.iter().any(|line| line.contains(callee));
            let callees = self.0.keys().map(String::as_str).filter(|symbol| symbol.starts_with('_'));
            let callees = Vec::from_iter(callees.filter(is_new));
            reached.extend(callees);
            next += 1;
        }
        let found = Vec::from_iter(reached.into_iter().filter(|it| it.contains(name)).map(|it| &self.0[it]));
        assert!(!found.is_empty(), "{symbol} does not lead to {name}: {:#?}", self.0[symbol]);
        found
    }

    /// Every function with this prefix must reach a loop of this name, which has an instruction that `is_sought`.
    fn assert_loops_have(&self, prefix: &str, name: &str, is_sought: impl Fn(&str) -> bool) {
        for (symbol, _) in self.named(prefix) {
            for code in self.reached(symbol, name) {
                assert!(code.iter().any(|line| is_sought(line)), "{name} of {symbol} lacks it: {code:#?}");
            }
        }
    }

    /// Every slice form must reach its loop for this set, which computes in these registers.
    fn assert_slices_use(&self, set: &str, registers: &[&str]) {
        let computes = |line: &str| !line.contains("mov") && registers.iter().any(|name| line.contains(name));
        self.assert_loops_have("slice_", &format!("fill_{set}"), computes);
        self.assert_loops_have("rare_slice_", &format!("common_{set}"), computes);
    }

    /// The sample definitions multiply on both paths. The common one must do so on whole registers alone,
    /// and must leave the rare one to another function.
    fn assert_common_paths_are_packed(&self, sets: &[&str], [packed, scalar]: [&dyn Fn(&str) -> bool; 2]) {
        let loops = self.named("rare_slice_sample").into_iter().flat_map(|(symbol, _)| {
            let loops = sets.iter().flat_map(|set| self.reached(symbol, &format!("common_{set}")));
            Vec::from_iter(loops.map(|code| (symbol, code)))
        });
        for (symbol, code) in loops.chain(self.named("rare_value_")) {
            let is_packed = code.iter().any(|line| packed(line)) && !code.iter().any(|line| scalar(line));
            assert!(is_packed, "the common path of {symbol} is not packed: {code:#?}");
        }
        for (symbol, _) in self.named("rare_value_") {
            self.reached(symbol, "every_lane_in_full");
        }
        let control = &self.0["rare_control"];
        assert!(control.iter().any(|line| scalar(line)), "scalar code passes for packed: {control:#?}");
    }

    /// No function on vector values may call out, or compare or choose one lane at a time.
    fn assert_values_are_packed(&self, is_scalar: impl Fn(&str) -> bool) {
        let is_packed = |code: &[String]| !code.iter().any(|line| is_scalar(line.split(' ').next().unwrap()));
        for (symbol, code) in self.named("value_") {
            assert!(is_packed(code), "{symbol} is not packed: {code:#?}");
        }
        for (symbol, code) in self.named("control_") {
            assert!(!is_packed(code), "{symbol} passes for packed: {code:#?}");
        }
    }
}

#[test]
#[ignore = "needs Rust for aarch64; run cargo xtask test"]
fn x86_64_code_is_packed_in_every_instruction_set() {
    let assembly = Assembly::of_probe(X86_64, "x86-64");
    for (set, register) in [("avx2", "%ymm"), ("avx512", "%zmm")] {
        assembly.assert_slices_use(set, &[register]);
        for (prefix, instruction) in [("slice_sqrt", "vsqrtp"), ("slice_fma_", "vfmadd")] {
            let is_sought = |line: &str| line.starts_with(instruction) && line.contains(register);
            assembly.assert_loops_have(prefix, &format!("fill_{set}"), is_sought);
        }
    }
    assembly.assert_loops_have("slice_sqrt", "fill_baseline", |line| line.starts_with("sqrtp"));
    let (packed, scalar) = (|line: &str| line.contains("mulps"), |line: &str| line.contains("mulss"));
    assembly.assert_common_paths_are_packed(&["baseline", "avx2", "avx512"], [&packed, &scalar]);
    assembly.assert_loops_have("shared_slice", "fill_baseline", |line| line.starts_with("call"));
    assembly.assert_loops_have("shared_slice", "6shared", scalar);
    for instruction in ["vpopcntd", "vgf2p8affineqb"] {
        let has_it = |(symbol, code): (&String, &Vec<String>)| {
            symbol.contains("fill_avx512_bits") && code.iter().any(|line| line.starts_with(instruction))
        };
        assert!(assembly.0.iter().any(has_it), "no loop has {instruction}");
    }
    assembly.assert_values_are_packed(|name| {
        let on_one_float = (name.ends_with("ss") || name.ends_with("sd")) && !name.starts_with(['p', 'm']);
        on_one_float || ["cmov", "set", "call", "mins", "maxs"].iter().any(|start| name.starts_with(start))
    });
}

#[test]
#[ignore = "needs Rust for aarch64; run cargo xtask test"]
fn loops_over_values_are_not_transposed() {
    for processor in ["x86-64", "icelake-server"] {
        for (symbol, code) in Assembly::of_probe(X86_64, processor).named("loop_") {
            let moves_lanes =
                |line: &String| ["gather", "scatter", "unpck", "pinsr"].iter().any(|it| line.contains(it));
            assert!(!code.iter().any(moves_lanes), "{symbol} for {processor}: {code:#?}");
        }
    }
}

#[test]
#[ignore = "needs Rust for aarch64; run cargo xtask test"]
fn aarch64_code_uses_neon() {
    let assembly = Assembly::of_probe(AARCH64, "generic");
    assembly.assert_slices_use("baseline", &[".16b", ".8h", ".4s", ".2d"]);
    for (prefix, instruction) in [("slice_sqrt", "fsqrt v"), ("slice_fma_", "fmla v")] {
        assembly.assert_loops_have(prefix, "fill_baseline", |line| line.starts_with(instruction));
    }
    let (packed, scalar) = (|line: &str| line.starts_with("fmul v"), |line: &str| line.starts_with("fmul s"));
    assembly.assert_common_paths_are_packed(&["baseline"], [&packed, &scalar]);
    assembly
        .assert_values_are_packed(|name| ["fcmp", "fcsel", "csel", "cset", "csetm", "bl"].contains(&name));
}
