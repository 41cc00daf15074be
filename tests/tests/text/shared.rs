//! Tables and helpers: once in an output, only where they can be used, and apart from every other name.

use std::collections::BTreeSet;

use builtins_gen::internal::device::opencl::Context;
use builtins_gen::{Profile, Target};
use builtins_tests::tools::{self, Runtime};

use crate::control::{DEFINITIONS, FILES};
use crate::{Generated, glsl, opencl, options, with_definitions};

/// A builtin that reads `table`, both itself and through a helper. `f(1)` is 11 times its second entry.
fn reader(name: &str, table: &str) -> String {
    format!(
        "const ENTRIES: [u32; 2] = {table};
        #[builtin] #[inline(never)] fn both(x: u32) -> (u32, u32) {{
            let entry = ENTRIES[x as usize];
            (entry * 7 + (x >> 1) * (x >> 2), entry * 3 + (x >> 3) * (x >> 4))
        }}
        #[builtin] pub fn {name}(x: u32) -> u32 {{ both(x).0 + both(x).1 + ENTRIES[x as usize] }}"
    )
}

fn selected(target: Target, prefix: &str, definitions: &str, only: &str) -> Generated {
    let mut options = options(target, Profile::Exact, only);
    options.prefix = prefix.to_owned();
    Generated::new(&with_definitions(definitions), &options)
}

fn generated(target: Target, prefix: &str, definitions: &str) -> Generated {
    selected(target, prefix, definitions, "user")
}

/// Three libraries whose tables have one name. The first two have the same table, and the last two one prefix.
fn libraries(target: Target) -> [Generated; 3] {
    // Of two files with one prefix and the same families, the second is skipped.
    let of_another_family =
        reader("g", "[1, 300]").replace("#[builtin] pub", "#[builtin(also_in = other)] pub");
    [
        generated(target, "one_", &reader("f", "[1, 2]")),
        generated(target, "two_", &reader("f", "[1, 2]")),
        selected(target, "two_", &of_another_family, "user,popcount"),
    ]
}

/// The names of the tables and helpers in `text`.
fn shared_names(text: &str) -> BTreeSet<&str> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let is_shared = |word: &&str| word.starts_with("bi_table_") || word.starts_with("bi_helper_");
    words.filter(is_shared).filter(|word| !word.ends_with("_results")).collect()
}

#[test]
fn each_is_written_once() {
    for (target, path) in FILES.into_iter().chain([(Target::OpenCl, "opencl/builtins.cl")]) {
        let generated = generated(target, "bi_", DEFINITIONS);
        let text = generated.text(path);
        let definitions = |name: &str| {
            let lines = text.lines().filter(|line| !line.starts_with([' ', '#']));
            lines
                .filter(|line| ["(", "[", " :"].iter().any(|it| line.contains(&format!("{name}{it}"))))
                .count()
        };
        let names = shared_names(text);
        assert!(names.iter().all(|name| definitions(name) == 1), "{path}");
        let count = |stem: &str| names.iter().filter(|name| name.starts_with(stem)).count();
        let counts = ["bi_table_squares", "bi_helper_scrambled", "bi_helper_smudged"].map(count);
        assert_eq!(counts, [2, 1, 3], "{path}");
    }
}

#[test]
#[ignore = "needs clang; run cargo xtask test"]
fn headers_mix_in_any_order_and_bring_only_what_they_use() {
    let generated = generated(Target::OpenCl, "bi_", DEFINITIONS);
    let included = |headers: &[&str]| {
        String::from_iter(headers.iter().map(|name| format!("#include \"builtins{name}.h\"\n")))
    };
    let kernel = "kernel void k(global uint* p) { *p = bi_namesake(*p); }";
    for headers in [&["_integer"][..], &["_integer", "_user", "", "_std"], &["", "_integer"]] {
        opencl::compile(&generated, &(included(headers) + kernel), &["-fsyntax-only"]);
    }
    let one_family = opencl::compile(&generated, &included(&["_integer"]), &["-E", "-P"]);
    assert_eq!(shared_names(&one_family).len(), 3);

    let without = ["-cl-std=CL3.0", "-Xclang", "-cl-ext=-cl_khr_fp16,-cl_khr_fp64,-__opencl_c_fp64"];
    for path in ["opencl/builtins.h", "opencl/builtins.cl"] {
        opencl::compile(&generated, generated.text(path), &[&without[..], &["-fsyntax-only"]].concat());
    }
}

#[test]
#[ignore = "needs PoCL and Intel's runtime; run cargo xtask test"]
fn opencl_libraries_are_included_and_linked_together() {
    for runtime in [Runtime::Pocl, Runtime::Intel] {
        runtime.enter(|| {
            let libraries = libraries(Target::OpenCl);
            let texts = |path| libraries.each_ref().map(|library| library.text(path));
            let kernel = "kernel void k(global uint* p) { p[0] = one_f(p[0]); p[1] = two_f(p[1]); p[2] = two_g(p[2]); }";
            let (context, external) = (Context::first().unwrap(), texts("opencl/builtins.cl"));
            let declared = texts("opencl/builtins_decl.h").concat() + kernel;
            // The last has the inline and the external form of one prefix in one file.
            let mixed = [external[0], external[1], texts("opencl/builtins.h")[2], kernel].concat();
            for program in [
                context.build(&(texts("opencl/builtins.h").concat() + kernel), ""),
                context.compile_and_link(&[&[&*declared], &external[..]].concat(), ""),
                context.build(&mixed, ""),
            ] {
                let mut words = [1u32; 3].map(u32::to_ne_bytes).concat();
                program.unwrap().run("k", 1, &mut [&mut words]).unwrap();
                assert_eq!(words, [22u32, 22, 3300].map(u32::to_ne_bytes).concat());
            }
        });
    }
}

#[test]
#[ignore = "needs clang; run cargo xtask test"]
fn the_inline_and_the_external_form_share_their_tables() {
    let [inline, external] = ["f", "g"].map(|name| generated(Target::OpenCl, "bi_", &reader(name, "[1, 2]")));
    let kernel = "kernel void k(global uint* p) { *p = bi_f(*p); }";
    let source = [inline.text("opencl/builtins.h"), external.text("opencl/builtins.cl"), kernel].concat();
    let llvm = opencl::llvm(&inline, &source);
    let tables = Vec::from_iter(llvm.lines().filter(|line| line.starts_with("@bi_table_")));
    assert!(
        matches!(tables[..], [it] if it.contains("internal") && it.contains("addrspace(2)")),
        "{tables:?}"
    );
}

#[test]
#[ignore = "needs mlir-opt; run cargo xtask test"]
fn mlir_files_can_be_appended_to_each_other() {
    let [first, second, third] = libraries(Target::Mlir);
    let same_table = generated(Target::Mlir, "one_", &reader("g", "[1, 2]"));
    let all = [&first, &second, &third, &same_table].map(|it| it.text("mlir/builtins.mlir")).concat();
    let printed = tools::run(tools::MLIR_OPT.command().arg(first.add("all.mlir", &all)));
    assert_eq!(printed.matches("memref.global").count(), 4);
}

#[test]
#[ignore = "needs glslang and spirv-val; run cargo xtask test"]
fn glsl_files_mix_and_add_nothing_that_is_not_called() {
    let [first, second, third] = libraries(Target::Glsl);
    let control = generated(Target::Glsl, "bi_", DEFINITIONS);
    let all = [&first, &second, &third, &control].map(|it| it.text("glsl/builtins.glsl")).concat();
    let main = "layout(binding = 0) buffer B { uint v; }; void main() { v = one_f(two_f(two_g(v))); }";
    for switch in ["", "#define BUILTINS_NO_EXTENSIONS\n"] {
        let module = glsl::try_compile(&first, &format!("{switch}{all}{main}"), &[]).unwrap();
        assert_eq!(glsl::capabilities(&module), ["Shader"].into());
        assert_eq!(module.matches("OpConstantComposite").count(), 2);
    }
}

#[test]
#[ignore = "needs clang, glslang and spirv-val; run cargo xtask test"]
fn users_cannot_take_their_names() {
    let definitions = reader("f", "[1, 2]");
    for (target, path) in [FILES[0], FILES[1]] {
        let plain = generated(target, "bi_", &definitions);
        let names = shared_names(plain.text(path));
        assert_eq!(names.len(), 2);
        let mut as_variables = definitions.clone();
        for (index, name) in names.iter().enumerate() {
            as_variables += &format!(
                "#[builtin] pub fn g{index}({name}: u32, {name}_results: u32) -> u32 {{ f({name}) }}"
            );
        }
        let as_builtins = ["", "_results"].map(|ending| {
            let builtin =
                |name: &&str| format!("#[builtin] pub fn {}{ending}(x: u32) -> u32 {{ f(x) }}", &name[3..]);
            definitions.clone() + &String::from_iter(names.iter().map(builtin))
        });
        for definitions in as_builtins.iter().chain([&as_variables]) {
            let generated = generated(target, "bi_", definitions);
            match target {
                Target::Glsl => glsl::compile_all(&generated),
                _ => opencl::compile(&generated, generated.text(path), &["-fsyntax-only"]),
            };
        }
    }
}
