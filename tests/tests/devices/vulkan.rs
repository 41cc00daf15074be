//! Vulkan SPIR-V and GLSL on lavapipe, under the validation layers.
//!
//! Each overload runs on a device with the types that it has no use for disabled, so the layers also
//! show that float needs no double, and a 32-bit integer no other.

use builtins_core::Scalar;
use builtins_core::expand::Lowering;
use builtins_core::overload::Overload;
use builtins_gen::Profile::{Exact, Native};
use builtins_gen::internal::device::Context;
use builtins_tests::device::Route::{Glsl, VulkanSpirv};
use builtins_tests::device::{Device, Flag, Mode};
use builtins_tests::tools::Runtime;

use crate::scope::{self, Scope};
use crate::suite::run_on;

/// Each has those before it.
const CAPABILITIES: [&[&str]; 4] = [&[], &["Int8", "Int16", "Float16"], &["Int64"], &["Float64"]];

fn lavapipe_with(levels: usize) -> Device {
    let device = Device::open_without(Runtime::Lavapipe, &CAPABILITIES[levels..].concat());
    let Context::Vulkan(context) = &device.0 else { unreachable!() };
    let wanted = CAPABILITIES[..levels].concat();
    assert_eq!(context.device.capabilities.len(), wanted.len(), "lavapipe lacks one of {wanted:?}");
    device
}

/// Runs the overloads that the first `levels` allow and one level fewer does not.
fn run_level(levels: usize) {
    let printed = Runtime::Lavapipe.enter(|| {
        let device = lavapipe_with(levels);
        let mut overloads: Vec<Overload> = builtins_tests::overloads();
        if levels > 1 {
            let lesser = lavapipe_with(levels - 1).0.description();
            overloads.retain(|overload| lesser.lacks(overload).is_some());
        }
        let natives = scope::half_of([(VulkanSpirv, Native), (Glsl, Native)], &levels.to_string());
        let modes = [(VulkanSpirv, Exact), (Glsl, Exact)].into_iter().chain(natives);
        let plan =
            modes.map(|(route, profile)| (Mode(route, profile, Flag::None), scope::every_type as Scope));
        run_on(&device, Runtime::Lavapipe, overloads, &Vec::from_iter(plan));
    });
    print!("{printed}");
}

#[test]
#[ignore = "needs lavapipe, the validation layers and glslang; run cargo xtask test"]
fn with_32_bit_types_alone() {
    run_level(1);
}

#[test]
#[ignore = "needs lavapipe, the validation layers and glslang; run cargo xtask test"]
fn with_narrow_types() {
    run_level(2);
}

#[test]
#[ignore = "needs lavapipe, the validation layers and glslang; run cargo xtask test"]
fn with_64_bit_integers() {
    run_level(3);
}

#[test]
#[ignore = "needs lavapipe, the validation layers and glslang; run cargo xtask test"]
fn with_double() {
    run_level(4);
}

/// Without this, a body that needed a wider type would only move to a later level, or be skipped.
#[test]
fn no_body_needs_a_wider_type_than_its_signature() {
    for overload in builtins_tests::overloads() {
        let has_64_bits = overload.types().any(|ty| ty.scalar.bits() == 64);
        let has_narrow = overload.types().any(|ty| matches!(ty.scalar.bits(), 8 | 16));
        for node in overload.expand(&Lowering::default()).all_nodes() {
            let is_needless = match node.ty.scalar {
                Scalar::F16 | Scalar::F64 => overload.types().all(|ty| ty.scalar != node.ty.scalar),
                Scalar::I64 | Scalar::U64 => !has_64_bits,
                Scalar::I8 | Scalar::U8 | Scalar::I16 | Scalar::U16 => !has_narrow,
                _ => false,
            };
            assert!(!is_needless, "`{overload}` uses {}", node.ty);
        }
    }
}
