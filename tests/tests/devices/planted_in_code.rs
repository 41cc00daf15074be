//! Faults that only some paths, results or address spaces have, each planted in code that a runtime runs.

use builtins_core::Value;
use builtins_core::expand::Lowering;
use builtins_core::ir::{Interpreter, Op};
use builtins_gen::internal::device::{Context, Generated, Tolerance, Trial, kernel};
use builtins_gen::{Library, Options, Profile, Target};
use builtins_tests::device::{Device, Flag, Mode, Route};
use builtins_tests::overload;
use builtins_tests::tools::Runtime;

use crate::suite;

/// The float arithmetic gives each result a tolerance, behind which the faults could hide.
const DEFINITION: &str = "
#[builtin]
pub fn NAME(x: f32) -> (f32, f32) {
    const GAINS: [f32; 4] = [1.0, 3.0, 5.0, 7.0];
    let mut sum = x * GAINS[(x.to_bits() & 3) as usize];
    for _ in 0..33 {
        sum += x;
        if sum > 64.0 { break; }
    }
    (if unlikely(isinf(x)) { 1.0 / x + 2.0 } else { sum }, x - 0.5)
}
";

/// The name of each variant, the edit that makes it, and how its mismatch ends.
const VARIANTS: [(&str, &str, &str, Option<&str>); 5] = [
    ("right", "", "", None),
    ("second_result", "x - 0.5", "x - 0.5000001", Some("as result 2")),
    ("rare_path", "x + 2.0", "x + 2.0000002", Some("as result 1")),
    ("table_entry", "5.0", "5.00001", Some("as result 1")),
    ("one_more_turn", "0..33", "0..34", Some("as result 1")),
];

#[test]
#[ignore = "needs PoCL, lavapipe, the validation layers and glslang; run cargo xtask test"]
fn a_fault_shows_in_a_second_result_a_rare_path_a_table_and_a_loop() {
    let routes =
        [(Runtime::Pocl, &[Route::Header][..]), (Runtime::Lavapipe, &[Route::VulkanSpirv, Route::Glsl])];
    for (runtime, routes) in routes {
        runtime.enter(|| {
            let text =
                VARIANTS.map(|(name, from, to, _)| DEFINITION.replace("NAME", name).replacen(from, to, 1));
            let library = &Library::standard().with_source("planted.rs", &text.concat()).unwrap();
            let (device, right) = (Device::open(runtime), overload(library, "right", &["float2"]));
            let function = right.expand(&Lowering::default());
            let lanes =
                [1.0, 1.0 + 2.0 * f32::EPSILON, 1e-40, f32::INFINITY, f32::NAN, 100.0].map(f32::to_bits);
            let case = |pair: &[u32]| vec![Value::from_fn(right.params[0], |lane| pair[lane].into())];
            let cases = Vec::from_iter(lanes.windows(2).map(case));
            let has = |is_it: fn(&Op) -> bool| function.all_nodes().any(|node| is_it(&node.op));
            assert!(has(|op| matches!(op, Op::Branch(_))) && has(|op| matches!(op, Op::Load(..))));
            assert!(has(|op| matches!(op, Op::Repeat(_))));
            let mut interpreter = Interpreter::new(&function);
            let trials = VARIANTS.map(|(name, ..)| {
                let variant = overload(library, name, &["float2"]);
                Trial::new(&variant, device.layout(), &cases, |args| interpreter.run_all(args))
            });
            for &route in routes {
                let tallies =
                    device.check(library, Mode(route, Profile::Exact, Flag::None), &trials.each_ref(), &[]);
                for ((name, .., wanted), tally) in VARIANTS.into_iter().zip(tallies.unwrap()) {
                    let shown = tally.first_wrong.map(|it| it.to_string());
                    let is_as_wanted =
                        wanted.map_or(shown.is_none(), |it| shown.iter().any(|shown| shown.contains(it)));
                    assert!(is_as_wanted, "{route:?}, {name}: {shown:?}");
                }
            }
        });
    }
}

/// A builtin and its parameter; a macro in its place, around the right function `F`; and how the mismatch ends.
const WRAPPERS: [(&str, &str, &str, Option<&str>); 10] = [
    ("vstore3", "int3", "(v, at, p) F(v, at, p)", None),
    (
        "vstore3",
        "int3",
        "(v, at, p) (F(v, at, p), (p)[3 * at + 3] = 0)",
        Some("changes byte 12, which is outside the int3 in memory, through a global pointer"),
    ),
    (
        "vstore3",
        "int3",
        "(v, at, p) (F(v, at, p), (p)[3 * at - 1] ^= in(p) == 1)",
        Some("changes byte -4, which is outside the int3 in memory, through a local pointer"),
    ),
    (
        "vstorea_half3",
        "float3",
        "(v, at, p) bi_vstorea_half4((float4)(v, 0), at, p)",
        Some("changes byte 6, which is outside the half3 in memory, through a global pointer"),
    ),
    ("vstore3", "int3", "(v, at, p) if (in(p) != 2) F(v, at, p)", Some("through a private pointer")),
    ("vload3", "int3", "(at, p) F(at, p)", None),
    ("vload3", "int3", "(at, p) F(at, (p) + (in(p) == 3))", Some("through a constant pointer")),
    ("frexp", "float", "(x, p) F(x, p)", None),
    (
        "frexp",
        "float",
        "(x, p) in(p) == 1 ? F(x, &ignored) : F(x, p)",
        Some("as result 2, through a local pointer"),
    ),
    (
        "frexp",
        "float",
        "(x, p) ((p)[1] ^= 1, F(x, p))",
        Some("changes byte 4, which is outside the int in memory, as result 2, through a global pointer"),
    ),
];

#[test]
#[ignore = "needs PoCL; run cargo xtask test"]
fn a_stray_or_missing_store_shows_in_each_address_space() {
    Runtime::Pocl.enter(|| {
        let (device, library, options) =
            (Device::open(Runtime::Pocl), &Library::standard(), Options::default());
        let Context::OpenCl(context) = &device.0 else { unreachable!() };
        let needed = [
            ("vstore3", "int3"),
            ("vstorea_half3", "float3"),
            ("vstorea_half4", "float4"),
            ("vload3", "int3"),
            ("frexp", "float"),
        ];
        let needed = needed.map(|(name, ty)| overload(library, name, &[ty])).to_vec();
        let generated = &Generated::new(Target::OpenCl, &options, needed).unwrap();
        let mut header = generated.text("opencl/builtins.h");
        for (number, space) in ["global", "local", "private", "constant"].into_iter().enumerate() {
            header += &format!(
                "int __attribute__((overloadable)) in(const {space} int *p) {{ return {number}; }}\n"
            );
        }
        let names = Vec::from_iter((0..WRAPPERS.len()).map(|index| format!("wrapper_{index}")));
        for (wrapper, (name, _, body, _)) in names.iter().zip(WRAPPERS) {
            header += &format!("#define {wrapper}{}\n", body.replace("F(", &format!("bi_{name}(")));
        }
        let overloads = WRAPPERS.map(|(name, ty, ..)| overload(library, name, &[ty]));
        let source = kernel::source(&header, &overloads, &names)
            .replace("    switch (*which)", "int ignored; switch (*which)");
        let program = context.build(&source, "-cl-std=CL1.2").unwrap();
        let trials = overloads.each_ref().map(|overload| suite::trial(&device, overload));
        let tolerance = Tolerance { library, generated, deviations: &[], arithmetic: device.0.arithmetic() };
        for ((.., body, wanted), tally) in
            WRAPPERS.into_iter().zip(kernel::check(&program, &trials.each_ref(), &tolerance).unwrap())
        {
            let shown = tally.first_wrong.map(|it| it.to_string());
            assert!(
                wanted.map_or(shown.is_none(), |it| shown.iter().any(|shown| shown.ends_with(it))),
                "{body}: {shown:?}"
            );
        }
    });
}
