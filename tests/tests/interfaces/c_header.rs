//! `c/builtins.h` under the compilers for CPUs.

use builtins_core::overload::Overload;
use builtins_gen::internal::inputs::{self, Random};
use builtins_gen::{Library, Options, Target};
use builtins_tests::c::{Program, WARNINGS, compiler, exported};
use builtins_tests::tools::{self, repository};
use builtins_tests::{every_overload, is_full_run, overload, sample, seed};

const FUSING: &str = "-march=native -ffp-contract=fast";
const LEVELS: [&str; 5] = ["-O0", "-O1", "-O2", "-O3", "-Os"];

fn program(library: &Library, overloads: &[Overload]) -> Program {
    let inputs = |overload: &Overload| {
        let all = inputs::cases(overload, seed());
        let step = if is_full_run() { 1 } else { (all.len() / 150) | 1 };
        all.into_iter().step_by(step).collect()
    };
    Program::new(library, overloads, inputs)
}

/// The text goes to standard input, and may include the committed header.
fn compile(line: &str, source: &str) -> Result<String, String> {
    let file = tempfile::Builder::new().suffix(".c").tempfile().unwrap();
    std::fs::write(&file, format!("#include \"builtins.h\"\n{source}")).unwrap();
    tools::try_run(
        compiler(line).arg("-I").arg(repository().join("generated/c")).args(WARNINGS).arg(file.path()),
    )
}

#[test]
#[ignore = "needs gcc, clang and qemu; run cargo xtask test"]
fn every_compiler_gives_the_exact_bits_at_every_level() {
    let program = program(&Library::standard(), &sample(exported(every_overload()), "c", 300));
    let mut lines = Vec::new();
    for compiler in ["gcc -std=c99", "clang -std=c99", "g++ -x c++ -std=c++11", "clang -x c++ -std=c++20"] {
        let drawn = Random::new(seed(), compiler).bits() as usize % LEVELS.len();
        let levels = if is_full_run() { &LEVELS[..] } else { &LEVELS[drawn..=drawn] };
        lines.extend(levels.iter().map(|level| format!("{compiler} {level} {FUSING}")));
    }
    lines.push("clang -O0 -fsanitize=undefined,float-cast-overflow -fsanitize-trap=all".to_owned());
    if is_full_run() {
        lines.push("gcc -O1 -fsanitize=undefined,float-cast-overflow -fno-sanitize-recover=all".to_owned());
        lines.push("gcc -O2 -DBUILTINS_SHORT_FLOATS_AS_BITS".to_owned());
        lines.push("aarch64-gcc -O2 -static".to_owned());
    }
    assert_eq!(Vec::from_iter(lines.iter().flat_map(|line| program.mismatches(line))), [""; 0]);
}

#[test]
#[ignore = "needs gcc for aarch64 and qemu; run cargo xtask test"]
fn without_its_barriers_a_compiler_would_fuse_and_that_shows() {
    let library = Library::standard();
    let overloads =
        [("mad", &["float"; 3][..]), ("pow", &["double"; 2]), ("fma", &["float"; 3]), ("sqrt", &["double"])];
    let overloads = overloads.map(|(name, params)| overload(&library, name, params));
    let program = Program::new(&library, &overloads, |overload| inputs::cases(overload, seed()));
    // Every such processor can fuse.
    assert_eq!(program.mismatches("aarch64-gcc -O2 -static"), [""; 0]);
    program.plant("BUILTINS_ASM(\"\" : constraint(x));", "");
    assert_eq!(program.mismatches("aarch64-gcc -O2 -static").len(), 2);
}

#[test]
#[ignore = "needs gcc and clang; run cargo xtask test"]
fn nothing_of_a_callers_is_fused_with_ours() {
    let ours = "float into(float a, float b, float c) { return bi_fdim_f32_f32(a * b, c); }
                double out_of(double a, double b) { return bi_radians_f64(a) + b; }\n";
    for compiler in ["gcc", "clang"] {
        let line = format!("{compiler} -O2 -march=haswell -ffp-contract=fast -S -o -");
        assert!(!compile(&line, ours).unwrap().contains("vfm"), "{compiler}");
        assert!(
            compile(&line, "float theirs(float a, float b) { return a * b + a; }\n")
                .unwrap()
                .contains("vfmadd")
        );
    }
}

#[test]
#[ignore = "needs gcc and clang; run cargo xtask test"]
fn the_committed_header_is_clean_and_refuses_fast_math() {
    let overloaded = "static_assert(sizeof bi_pow(1.0f, 2.0f) == 4 && sizeof bi_abs((short)1) == 2, \"\");\n";
    compile("gcc -std=c99 -fsyntax-only", "").unwrap();
    compile("clang -x c++ -std=c++11 -fsyntax-only", overloaded).unwrap();
    for flags in [
        "gcc -ffast-math",
        "gcc -funsafe-math-optimizations",
        "clang -ffinite-math-only",
        "clang -ffast-math",
    ] {
        let message = compile(&format!("{flags} -E -o /dev/null"), "").unwrap_err();
        assert!(message.contains("cannot give its results under fast math"), "{flags}: {message}");
    }
    assert!(compile("gcc -mfpmath=387 -E -o /dev/null", "").unwrap_err().contains("-mfpmath=sse"));
}

#[test]
#[ignore = "needs gcc; run cargo xtask test"]
fn a_users_header_goes_beside_the_committed_one() {
    let text = "/// */ ends no comment \\\n\
                #[builtin] pub fn wave(class: f32, errno: f16) -> (f32, bool) { (sin(class) * errno as f32, errno > 1.0) }
                #[builtin] pub fn spread(x: u32) -> [u32; 2] { [x, x] }";
    let (mut options, folder) = (Options::default(), tempfile::tempdir().unwrap());
    (options.targets, options.only) = (vec![Target::C], vec!["user".to_owned()]);
    Library::standard()
        .with_source("mine.rs", text)
        .unwrap()
        .generate(&options)
        .unwrap()
        .write(&folder)
        .unwrap();
    let header = folder.path().join("c/builtins.h");
    assert!(!std::fs::read_to_string(&header).unwrap().contains("spread"));
    let source = format!(
        "#include <errno.h>\n#include {header:?}\n#include {header:?}\n\
         float both(float x, _Float16 y, int *above) {{ return bi_wave(x, y, above) + bi_sin(x); }}\n"
    );
    compile("g++ -x c++ -fsyntax-only", &source).unwrap();
}

#[test]
fn it_needs_a_prefix_and_a_scalar_and_leaves_other_targets_their_families() {
    let generate = |targets: &[Target], only: &str, prefix: &str| {
        let mut options = Options::default();
        (options.targets, options.only, options.prefix) =
            (targets.into(), builtins_tests::only(only), prefix.into());
        (options.types, options.widths) = (vec!["float".into()], vec![1, 3]);
        Library::standard().generate(&options).map_err(|error| error.to_string())
    };
    assert!(generate(&[Target::C], "fmin", "").unwrap_err().contains("needs a prefix"));
    assert!(generate(&[Target::C], "cross", "bi_").unwrap_err().contains("only functions of vectors"));
    let output = generate(&[Target::Glsl, Target::C], "", "bi_").unwrap();
    let has_exp = |path| String::from_utf8_lossy(output.file(path).unwrap()).contains("bi_exp");
    assert_eq!(["c/builtins.h", "glsl/builtins.glsl"].map(has_exp), [true, false]);
}
