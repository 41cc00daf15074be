//! What the arithmetic and geometric builtins may give.

use builtins_gen::Profile::{Exact, Native};
use builtins_gen::Target::{OpenCl, SpirvVulkan};

use super::{FLUSHING, IEEE, INEXACT, Judge, vulkan};

#[test]
fn the_exact_profile_rounds_quotients_roots_and_fused_sums_correctly_on_any_device() {
    for (call, nearly) in [
        ("divide float:1 float:3", "float:0x3eaaaaaa"),
        ("divide float:0x7f000000 float:0x7f000000", "float:0"),
        ("divide double:1 double:3", "double:0x3fd5555555555556"),
        ("sqrt float:2", "float:0x3fb504f4"),
        ("fma float:0x3f800001 float:0x3f800001 float:0xbf800002", "float:0"),
    ] {
        assert!(!vulkan(Exact).accepts(call, nearly), "{call}");
        assert!(vulkan(Native).accepts(call, nearly), "{call}");
    }
}

#[test]
fn their_denormals_follow_the_device() {
    for (call, flushed) in [
        ("divide float:0x1 float:0x1p-100", "float:0"),
        ("divide float:0x1p-100 float:0x1", "float:inf"),
        ("divide float:0x1 float:0x1", "float:nan"),
        ("sqrt float:0x1", "float:0"),
        ("fma float:0x1 float:0x1p100 float:0", "float:0"),
        // These two round up to the least normal number.
        ("divide float:0x00ffffff float:2", "float:0"),
        ("fma float:0x00ffffff float:0.5 float:0", "float:0"),
    ] {
        assert!(Judge(OpenCl, Exact, FLUSHING).accepts(call, flushed), "{call}");
        assert!(!Judge(OpenCl, Exact, IEEE).accepts(call, flushed), "{call}");
    }
    let judge = Judge(OpenCl, Exact, FLUSHING);
    assert!(!judge.accepts("divide float:0x01000002 float:2", "float:0"));
    assert!(!judge.accepts("fma float:0x1p-70 float:0x1p-70 float:0x1p-126", "float:0x1p-126"));
    assert!(!judge.accepts("fmod float:0x3 float:0x2", "float:0"));
}

#[test]
fn a_native_instruction_keeps_to_its_bound() {
    let (opencl, shader) = (Judge(OpenCl, Native, INEXACT), Judge(SpirvVulkan, Native, INEXACT));
    for (judge, call, inside, outside) in [
        (opencl, "mad float:0x3f800001 float:0x3f800001 float:0xbf800002", "float:0x1p-46", "float:0x1p-47"),
        (opencl, "sqrt float:4", "float:0x40000003", "float:0x40000004"),
        (shader, "sqrt float:4", "float:0x40000007", "float:0x40000008"),
        (opencl, "rsqrt float:4", "float:0x3f000003", "float:0x3f000004"),
        (opencl, "dot float2:1,1 float2:1,-1", "float:0x1p-21", "float:0x1p-19"),
        (opencl, "cross float3:1,1,0 float3:1,1,0", "float3:0,0,0x1p-21", "float3:0x1p-21,0,0"),
        (opencl, "length float2:3,4", "float:0x40a00012", "float:0x40a00013"),
        (opencl, "normalize float2:0,2", "float2:0,0x3f800012", "float2:0x3f800012,0"),
        (opencl, "fast_length float2:3,4", "float:5.003", "float:5.005"),
        (opencl, "fast_length float2:3e30,4e30", "float:inf", "float:0"),
        (shader, "length float2:3e-30,4e-30", "float:0", "float:1e-15"),
        (shader, "normalize float2:3e30,4e30", "float2:0,0", "float2:1,0"),
    ] {
        assert!(judge.accepts(call, inside) && !judge.accepts(call, outside), "{call}");
    }
    assert!(!opencl.accepts("length float2:3e30,4e30", "float:inf"));
    assert!(!opencl.accepts("fma float:0x3f800001 float:0x3f800001 float:0xbf800002", "float:0"));
    assert!(!Judge(OpenCl, Native, IEEE).accepts("sqrt float:4", "float:0x40000001"));
    assert!(shader.accepts("sqrt float:-1", "float:1") && !opencl.accepts("sqrt float:-1", "float:1"));
}
