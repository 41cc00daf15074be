//! Modules from real compilers, at each level of optimisation and debugging and in each version:
//! linked, validated, and run against the host.

use std::collections::{BTreeSet, HashSet};

use builtins::prelude::*;
use builtins_gen::LinkOptions;
use builtins_gen::internal::device::opencl;
use builtins_gen::internal::device::vulkan::{self, Validation};
use builtins_tests::tools::Runtime;
use rspirv::spirv::Op;

use crate::support::*;

/// Three arguments in, eight results out: four from imports or stubs, and four from instructions.
type Row = [Uint4; 3];
type Results = [Uint4; 8];

#[rustfmt::skip]
const SPECIAL: [u32; 12] = [
    0, 0x8000_0000, 1, 0x8000_0001, 0x3fc0_0000, 0xbfc0_0000,
    0x4f00_0000, 0xff7f_ffff, 0x7f80_0000, 0xff80_0000, 0x7f80_0001, 0xffc0_0000,
];

/// Every combination of three special values.
fn rows() -> Vec<Row> {
    let (count, lanes) = (SPECIAL.len(), [0, 1, 2, 3]);
    let argument = |row, step: usize| Uint4::from(lanes.map(|lane| SPECIAL[(4 * row + lane) / step % count]));
    (0..count.pow(3) / 4).map(|row| [1, count, count * count].map(|step| argument(row, step))).collect()
}

fn expected(item: u32, row: Row, is_kernel: bool) -> Results {
    let [x, y, z]: [Float4; 3] = bytemuck::cast(row);
    let tame = |bits: u32| bits.wrapping_mul(2654435761).wrapping_add(item * 40503) >> 9 | 0x3f80_0000;
    let [a, b, c] = row.map(|bits| Float4::from(bits.to_array().map(tame).map(f32::from_bits)));
    let (first, second) = (row.map(|bits| bits[0] as i32), row.map(|bits| bits[1]));
    let (clamped, sum) = if is_kernel {
        let ([v, lo, hi], [p, q, _]) = (first.map(|it| (it >> 24) as i8), second.map(|it| (it >> 16) as u16));
        (clamp(v, lo, hi).into(), add_sat(p, q).into())
    } else {
        (clamp(first[0], first[1], first[2]), add_sat(second[0], second[1]))
    };
    let scalars = Uint4::from([clamped as u32, sum, op_is_inf(x[2]).into(), 0]);
    let (extreme, converted, less): (Float4, Int4, Int4) = if is_kernel {
        (fmax(x, y), convert_sat_rtp(x), isless(x, y))
    } else {
        (med3(x, y, z), convert(x), isless(x, y).to_array().map(|mask| mask & 1).into())
    };
    use bytemuck::cast;
    let (least, mixed, limited) = (fmin(x, y[0]), mix(a, b, c), clamp(x, y, z));
    [
        cast(least),
        cast(isnan(x)),
        cast(mixed),
        scalars,
        cast(extreme),
        cast(limited),
        cast(converted),
        cast(less),
    ]
}

/// Runs a module through `run` and compares the results from `first_result` on.
fn check(name: &str, is_kernel: bool, first_result: usize, run: impl FnOnce(usize, &mut [&mut [u8]])) {
    let mut rows = rows();
    let mut results: Vec<Results> = vec![[Uint4::splat(0x5555_5555); 8]; rows.len()];
    run(rows.len(), &mut [bytemuck::cast_slice_mut(&mut rows), bytemuck::cast_slice_mut(&mut results)]);
    for ((item, row), actual) in (0..).zip(rows).zip(results) {
        let expected = expected(item, row, is_kernel);
        assert!(
            actual[first_result..] == expected[first_result..],
            "{name}\nfor {row:x?}\ngives {actual:x?}\n  not {expected:x?}"
        );
    }
}

/// Links with and without replacing, validates, and returns the module in which everything is ours.
fn link_and_validate(name: &str, module: &[u8], environment: &str, imports: usize) -> Vec<u8> {
    println!("{name}");
    // Both clangs write debug instructions that spirv-val refuses. For those, the rest must be valid.
    let is_valid = try_validate(module, environment).is_ok();
    let (plain, replaced) = (link(module, &LinkOptions::default()), link(module, &replacing()));
    for linked in [&plain, &replaced] {
        assert_eq!((linked.supplied.len(), linked.unresolved.len(), linked.requires.len()), (imports, 0, 0));
        assert_eq!(linked.bytes[..12], module[..12], "the version and the generator stay");
        let checked = if is_valid { &linked.bytes } else { &without_debug_instructions(&linked.bytes) };
        validate(checked, environment);
    }
    assert!(replaced.replaced.len() >= 4);

    // Debug information and parameter attributes are still there. A kernel loses its imports' names and
    // linkage, and a shader what it said of its stubs' bodies.
    let is_kernel = environment.starts_with("spv");
    let kept: HashSet<Vec<u32>> = instructions(&plain.bytes).into_iter().collect();
    let original =
        instructions(module).into_iter().take_while(|words| is_kernel || op(words) != Op::Function);
    let lost = Vec::from_iter(original.filter(|words| !kept.contains(words)).map(|words| op(&words)));
    let count = |op| lost.iter().filter(|&&lost| lost == op).count();
    assert_eq!(count(Op::Name) + count(Op::Decorate), lost.len(), "{lost:?}");
    assert!(!is_kernel || count(Op::Decorate) == imports && count(Op::Name) <= imports, "{lost:?}");
    replaced.bytes
}

fn without_debug_instructions(module: &[u8]) -> Vec<u8> {
    let mut kept = instructions(module);
    let import = kept.iter().find(|words| op(words) == Op::ExtInstImport && has_debug_set(&bytes(words)));
    let set = import.expect("only debug information may be invalid")[1];
    kept.retain(|words| op(words) != Op::ExtInst || words[3] != set);
    [&module[..20], &bytes(&kept.concat())].concat()
}

fn has_debug_set(bytes: &[u8]) -> bool {
    bytes.windows(9).any(|text| text == b"DebugInfo")
}

fn kernels() -> Vec<(String, Vec<u8>)> {
    const WITH_DEBUG_INFORMATION: &str =
        "-g -mllvm --spirv-ext=+SPV_KHR_non_semantic_info -mllvm --spv-emit-nonsemantic-debug-info";
    let (text, mut kernels) = (include_str!("sources/kernel.cl"), Vec::new());
    for (level, debug) in [("-O0", false), ("-O0", true), ("-O2", false), ("-O2", true)] {
        let targets = (0..=6).map(|minor| format!("spirv64v1.{minor}")).chain(["spirv32".into()]);
        for target in targets {
            let flags = format!(
                "-cl-std=CL1.2 --target={target} {level} {}",
                if debug { WITH_DEBUG_INFORMATION } else { "" }
            );
            kernels.push((format!("clang-22 {flags}"), with_clang_22(text, &flags), debug));
        }
        for target in ["spir64", "spir"] {
            let flags = format!("-cl-std=CL1.2 --target={target} {level} {}", if debug { "-g" } else { "" });
            kernels.push((format!("clang-15 {flags}"), with_clang_15(text, &flags), debug));
        }
    }
    let linked = |(name, module, debug): (String, Vec<u8>, bool)| {
        assert_eq!(has_debug_set(&module), debug, "{name}");
        let linked = link_and_validate(&name, &module, &format!("spv1.{}", minor_version(&module)), 6);
        (name, linked)
    };
    kernels.into_iter().map(linked).collect()
}

#[test]
#[ignore = "needs both clangs, spirv-val, PoCL 7 and Intel's runtime; run cargo xtask test"]
fn kernels_from_clang_22_and_clang_15() {
    for runtime in [Runtime::Intel, Runtime::Pocl7] {
        runtime.enter(|| {
            let (context, kernels) = (opencl::Context::first().unwrap(), kernels());
            let versions = BTreeSet::from_iter(kernels.iter().map(|(_, module)| minor_version(module)));
            assert_eq!(versions, (0..=6).collect());
            for (name, module) in kernels.iter().filter(|(name, _)| name.contains("64")) {
                let program = context.build_spirv(module, "").unwrap_or_else(|e| panic!("{name}: {e}"));
                check(name, true, 0, |items, buffers| program.run("run", items, buffers).unwrap());
            }
        });
    }
}

#[test]
#[ignore = "needs glslang, spirv-val and lavapipe; run cargo xtask test"]
fn shaders_from_glslang() {
    Runtime::Lavapipe.enter(|| {
        let (context, text) =
            (vulkan::Context::first(Validation::On).unwrap(), include_str!("sources/shader.comp"));
        assert!(!context.device.amd_trinary, "the shader uses an extension that this driver should lack");
        let vulkan = ["1.0", "1.1", "1.1", "1.1", "1.1spv1.4", "1.2", "1.3"];
        for (minor, vulkan) in vulkan.into_iter().enumerate() {
            for flags in ["-Od", "-Od -g", "-Od -gVS", "-Os -DWITHOUT_STUBS", "-Os -g -DWITHOUT_STUBS"] {
                let name = format!("--target-env spirv1.{minor} {flags}");
                let module = compile_shader(text, &Vec::from_iter(name.split(' ')));
                assert_eq!(usize::from(minor_version(&module)), minor);
                let (stubs, first_result) = if flags.contains("WITHOUT_STUBS") { (0, 4) } else { (6, 0) };
                let linked = link_and_validate(&name, &module, &format!("vulkan{vulkan}"), stubs);
                let run =
                    |items, buffers: &mut [&mut [u8]]| context.run(&linked, items as u32, buffers).unwrap();
                check(&name, false, first_result, run);
            }
        }
    });
}
