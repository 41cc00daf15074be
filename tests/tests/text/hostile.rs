//! Users' names and comments stay names and comments, and their odd bodies stay right.

use std::convert::identity;
use std::fmt::Write;

use builtins_core::Scalar;
use builtins_core::expand::Lowering;
use builtins_core::ir::Interpreter;
use builtins_core::overload::Overload;
use builtins_gen::internal::device::{Layout, Trial};
use builtins_gen::internal::{definitions, inputs};
use builtins_gen::{Library, Profile, Symbols, Target};
use builtins_tests::device::{Device, Flag, Mode, Route};
use builtins_tests::mlir::LAYOUT;
use builtins_tests::tools::Runtime;

use crate::{Generated, PROFILES, glsl, mlir, opencl, options, refusal, with_definitions};

/// Keywords, types, macros and called functions of the targets, and what is no identifier there.
const NAMES: &str = "kernel __kernel global local private constant half float4 uchar int quad size_t image2d_t \
    sampler_t pipe read_only r#const r#static r#if r#return r#in r#struct r#true r#typeof sizeof default asm \
    defined restrict vec_step as_uint as_int4 cl_khr_fp16 cl NAN INFINITY M_PI NULL _Bool _Pragma __LINE__ \
    linux unused overloadable BUILTINS_INLINE input output sample smooth flat precise buffer shared common \
    filter vec4 dmat2x3 i8vec2 int8_t sampler2D gl_Position gl GL_core_profile mix equal not lessThan \
    floatBitsToInt any turn further results lanes stop next state entries index r0 main a__b func arith i32 vector t t2 x x_2 x_bits result größe 変数 変数2 é _0 __";

/// Some differ only in what an identifier of the targets drops.
const HELPERS: &str = "local uint r#static gl_Position a__b a_b A_B _0 results";

const COMMENTS: &str = r#"
/// Ends a comment */ #error early /* and opens one.
/// Continues on the next line \
/// Continues after a space \ 
/// Continues through a trigraph ??/
/// Has {{ tera }} and {% its tags %}, "quotes", %values, größe and 変数.
#[doc = "Hides a line break\r#error carriage return\n#error line feed\u{2028}\u{202e}\u{0}\u{c} \\"]
#[builtin]
pub fn commented(x: i32) -> i32 { x }

/// The last line of all \
#[builtin]
pub fn continued(x: i32) -> i32 { x }
"#;

/// What the standard definitions never ask of a printer.
const BODIES: &str = "
#[builtin] pub fn ignores<T: Number>(x: T, unread: T) -> T { T::MIN }
#[builtin] pub fn mixed_masks<T: Number>(x: T, narrow: u8, wide: f64) -> T {
    if (narrow > 7) != (wide < 0.1) && !(x < T::ONE) || wide != wide { x } else { T::MAX }
}
#[builtin(bools)] pub fn uniform<T: Int>(x: T, #[scalar] flag: bool, #[or_scalar] y: T) -> bool {
    let chosen = if flag { y << x } else { -x / y };
    (flag || chosen > x) == (y > T::ONE)
}
#[builtin(bools)] pub fn constant_truth(x: bool) -> bool { true }
#[builtin] pub fn wraps<T: Int>(a: T, b: T) -> T { !(a * b - T::MIN) + -a % b }
#[builtin] pub fn odd_floats<T: Float>(x: T) -> T {
    (-0.0 - x - -2.5) / 0.1 + if x > T::MIN_POSITIVE { T::INFINITY * x } else { x * T::EPSILON }
}
#[builtin] pub fn long_chain(x: u32) -> u32 { let mut y = x; for i in 0..200 { y = y * 3 + (y >> i); } y }
";

fn hostile_library() -> Library {
    let mut text = format!("{COMMENTS}{BODIES}");
    for (index, name) in NAMES.split_whitespace().enumerate() {
        let body = format!(
            "let {name} = fmin({name}, other); if {name} == other && !isnan(other) {{ -{name} }} else {{ other }}"
        );
        writeln!(
            text,
            "#[builtin(widths(1, 4))] pub fn uses{index}({name}: f32, other: f32) -> f32 {{ {body} }}"
        )
        .unwrap();
    }
    // As the names of a table, a helper, a counter, a loop's state and a further result.
    for (index, name) in NAMES.split_whitespace().enumerate() {
        writeln!(
            text,
            "#[builtin(widths(1, 4))] pub fn table{index}(at: u32) -> u32 {{
                 const {name}: [u32; 2] = [{index}, 1000]; {name}[at as usize]
             }}
             #[builtin(widths(1, 4))] pub fn turns{index}(at: u32, by: u32) -> (u32, u32) {{
                 let mut sum = at;
                 for {name} in 0..40 {{ sum += {name}; if sum < by {{ break; }} }}
                 let mut {name} = by;
                 for _ in 0..40 {{ {name} = {name} * 3 + sum; if {name} < at {{ break; }} }}
                 (sum, {name})
             }}"
        )
        .unwrap();
    }
    for (index, name) in HELPERS.split(' ').enumerate() {
        writeln!(
            text,
            "#[builtin] #[inline(never)] fn {name}(x: u32) -> (u32, u32) {{
                 ((x ^ x >> 3) * 5 + (x >> 7), (x ^ x >> 9) * {index} + 77)
             }}
             #[builtin(widths(1, 4))] pub fn helped{index}(x: u32) -> u32 {{ {name}(x).0 - {name}(x).1 }}"
        )
        .unwrap();
    }
    let as_builtins =
        "kernel global half float4 r#const defined sizeof as_uint size_t _Pragma input vec4 main bi_kernel";
    for name in as_builtins.split(' ') {
        writeln!(text, "#[builtin] pub fn {name}(x: i32) -> i32 {{ x + 1 }}").unwrap();
    }
    let long = "x".repeat(2000);
    with_definitions(&format!("{text}#[builtin] pub fn long_name({long}: i32) -> i32 {{ {long} }}"))
}

#[test]
#[ignore = "needs clang; run cargo xtask test"]
fn opencl_c_survives() {
    let library = hostile_library();
    for profile in PROFILES {
        let generated = Generated::new(&library, &options(Target::OpenCl, profile, "user"));
        let source = "#include \"builtins_std.h\"
            #if defined(input)
            kernel void k(global int* out) {
              const size_t size = sizeof(half) * sizeof(float4);
              *out = bi_kernel(bi_const(input(commented(continued(as_uint((int)size))))));
            }
            #endif";
        assert!(opencl::llvm(&generated, source).contains("store i32 35,"));
        let external = "#include \"builtins_decl.h\"\n#include \"builtins.cl\"\n";
        opencl::compile(&generated, external, &["-fsyntax-only", "-trigraphs"]);
    }
}

#[test]
#[ignore = "needs glslang and spirv-val; run cargo xtask test"]
fn glsl_survives() {
    let library = hostile_library();
    for profile in PROFILES {
        glsl::compile_all(&Generated::new(&library, &options(Target::Glsl, profile, "user")));
    }
}

#[test]
#[ignore = "needs mlir-runner; run cargo xtask test"]
fn mlir_survives_and_agrees_with_the_interpreter() {
    let library = hostile_library();
    let trials = trials(own_overloads(&library), LAYOUT);
    mlir::assert_none(&mlir::mismatches(&library, Profile::Exact, &Vec::from_iter(&trials), identity));
}

#[test]
#[ignore = "needs OpenCL runtimes, glslang and lavapipe; run cargo xtask test"]
fn opencl_c_and_glsl_agree_with_the_interpreter() {
    for (runtime, route) in
        [(Runtime::Pocl, Route::Header), (Runtime::Intel, Route::Header), (Runtime::Lavapipe, Route::Glsl)]
    {
        runtime.enter(|| {
            let (library, device) = (with_definitions(BODIES), Device::open(runtime));
            let mut overloads = device.supported(own_overloads(&library));
            // Intel's runtime is here for half. It miscompiles `wraps`, as docs/drivers.md shows.
            overloads.retain(|it| runtime != Runtime::Intel || it.params[0].scalar == Scalar::F16);
            let trials = trials(overloads, device.layout());
            for trials in Vec::from_iter(&trials).chunks(100) {
                let tallies =
                    device.check(&library, Mode(route, Profile::Exact, Flag::None), trials, &[]).unwrap();
                for (trial, tally) in trials.iter().zip(tallies) {
                    assert!(tally.cases > 0 && tally.wrong == 0, "{}: {tally:?}", trial.overload);
                }
            }
        });
    }
}

/// Scalars and one width of vector, which take different ways through a printer.
fn own_overloads(library: &Library) -> Vec<Overload> {
    let own = definitions(library).builtins().iter().filter(|builtin| builtin.source().family == "user");
    own.flat_map(|builtin| builtin.overloads()).filter(|overload| [1, 4].contains(&overload.lanes)).collect()
}

fn trials(overloads: Vec<Overload>, layout: Layout) -> Vec<Trial> {
    let trial = |overload: &Overload| {
        let function = overload.expand(&Lowering::default());
        let mut interpreter = Interpreter::new(&function);
        Trial::new(overload, layout, &inputs::cases(overload, 0), |args| interpreter.run_all(args))
    };
    overloads.iter().map(trial).collect()
}

#[test]
fn a_prefix_that_makes_a_keyword_is_refused() {
    let library = with_definitions("#[builtin] pub fn kernel(x: i32) -> i32 { x }");
    for (target, prefix, name) in [(Target::OpenCl, "__", "`__kernel`"), (Target::Glsl, "gl_", "`gl_kernel`")]
    {
        let mut options = options(target, Profile::Exact, "user");
        options.prefix = prefix.to_owned();
        assert!(refusal(&library, &options).contains(&format!("reserves the name {name}")));
    }
}

#[test]
fn two_overloads_with_one_flat_symbol_are_refused() {
    let library = with_definitions(
        "#[builtin] pub fn f_i32(x: i32) -> i32 { x }\n#[builtin] pub fn f(x: i32, y: i32) -> i32 { x + y }",
    );
    for target in [Target::OpenCl, Target::Mlir] {
        let mut options = options(target, Profile::Exact, "user");
        options.symbols = Symbols::Flat;
        assert!(refusal(&library, &options).contains("both have the symbol `bi_f_i32_i32`"));
    }
}

#[test]
fn a_family_cannot_take_another_files_name() {
    let library = with_definitions("#[builtin(also_in = std)] pub fn f(x: i32) -> i32 { x }");
    assert!(
        refusal(&library, &options(Target::OpenCl, Profile::Exact, "user"))
            .contains("builtins_std.h is taken")
    );
}
