//! OpenCL's `half_` and `native_` functions. In the exact profile each is the full function. In the native
//! profile it is the quickest thing that the target has within OpenCL's bound. They exist only for float.

use core::f32::consts::{LN_2, LOG2_10, LOG2_E, LOG10_2, TAU};

use crate::defs::arithmetic::{reciprocal_estimate, rsqrt_estimate};
use crate::defs::prelude::*;
use crate::defs::transcendental::{cos_of, ln_of, log2_of, powr_of, sin_of, tan_of};

family!(on_request, opencl = "1.2");

// These instructions may take a denormal for zero, as OpenCL allows here.

#[builtin]
#[native(amdgcn = "__builtin_amdgcn_exp2f", nvptx = "__nvvm_ex2_approx_f")]
fn exp2_estimate(x: f32) -> f32 {
    exp2(x)
}

#[builtin]
#[native(amdgcn = "__builtin_amdgcn_logf", nvptx = "__nvvm_lg2_approx_f")]
fn log2_estimate(x: f32) -> f32 {
    log2(x)
}

#[builtin]
#[native(amdgcn = "__builtin_amdgcn_sqrtf", nvptx = "__nvvm_sqrt_approx_f")]
fn sqrt_estimate(x: f32) -> f32 {
    sqrt(x)
}

#[builtin]
#[native(amdgcn = "__builtin_amdgcn_sinf")]
fn sine_of_turns(x: f32) -> f32 {
    sinpi(2.0 * x)
}

#[builtin]
#[native(amdgcn = "__builtin_amdgcn_cosf")]
fn cosine_of_turns(x: f32) -> f32 {
    cospi(2.0 * x)
}

#[builtin]
#[native(nvptx = "__nvvm_sin_approx_f")]
fn sin_estimate(x: f32) -> f32 {
    sine_of_turns(x * (1.0 / TAU))
}

#[builtin]
#[native(nvptx = "__nvvm_cos_approx_f")]
fn cos_estimate(x: f32) -> f32 {
    cosine_of_turns(x * (1.0 / TAU))
}

#[builtin]
fn tan_estimate(x: f32) -> f32 {
    divide_estimate(sin_estimate(x), cos_estimate(x))
}

#[builtin]
fn exp_estimate(x: f32) -> f32 {
    exp2_estimate(x * LOG2_E)
}

#[builtin]
fn exp10_estimate(x: f32) -> f32 {
    exp2_estimate(x * LOG2_10)
}

#[builtin]
fn log_estimate(x: f32) -> f32 {
    log2_estimate(x) * LN_2
}

#[builtin]
fn log10_estimate(x: f32) -> f32 {
    log2_estimate(x) * LOG10_2
}

#[builtin]
fn divide_estimate(x: f32, y: f32) -> f32 {
    x * reciprocal_estimate(y)
}

#[builtin]
fn powr_estimate(x: f32, y: f32) -> f32 {
    exp2_estimate(y * log2_estimate(x))
}

// OpenCL sets no bound for these.

/// `cos(x)`, as quickly as the target can in the native profile.
#[builtin(reproducible)]
#[native(opencl = "native_cos", opencl_std = "native_cos")]
#[native(on = amdgcn | nvptx, via = cos_estimate)]
pub fn native_cos(x: f32) -> f32 {
    cos(x)
}

/// `x / y`, as quickly as the target can in the native profile.
#[builtin]
#[native(opencl = "native_divide", opencl_std = "native_divide")]
#[native(on = amdgcn | nvptx, via = divide_estimate)]
pub fn native_divide(x: f32, y: f32) -> f32 {
    x / y
}

/// `exp(x)`, as quickly as the target can in the native profile.
#[builtin(reproducible)]
#[native(opencl = "native_exp", opencl_std = "native_exp")]
#[native(on = amdgcn | nvptx, via = exp_estimate)]
pub fn native_exp(x: f32) -> f32 {
    exp(x)
}

/// `exp2(x)`, as quickly as the target can in the native profile.
#[builtin(reproducible)]
#[native(opencl = "native_exp2", opencl_std = "native_exp2")]
#[native(on = amdgcn | nvptx, via = exp2_estimate)]
pub fn native_exp2(x: f32) -> f32 {
    exp2(x)
}

/// `exp10(x)`, as quickly as the target can in the native profile.
#[builtin(reproducible)]
#[native(opencl = "native_exp10", opencl_std = "native_exp10")]
#[native(on = amdgcn | nvptx, via = exp10_estimate)]
pub fn native_exp10(x: f32) -> f32 {
    exp10(x)
}

/// `log(x)`, as quickly as the target can in the native profile.
#[builtin(reproducible)]
#[native(opencl = "native_log", opencl_std = "native_log")]
#[native(on = amdgcn | nvptx, via = log_estimate)]
pub fn native_log(x: f32) -> f32 {
    ln(x)
}

/// `log2(x)`, as quickly as the target can in the native profile.
#[builtin(reproducible)]
#[native(opencl = "native_log2", opencl_std = "native_log2")]
#[native(on = amdgcn | nvptx, via = log2_estimate)]
pub fn native_log2(x: f32) -> f32 {
    log2(x)
}

/// `log10(x)`, as quickly as the target can in the native profile.
#[builtin(reproducible)]
#[native(opencl = "native_log10", opencl_std = "native_log10")]
#[native(on = amdgcn | nvptx, via = log10_estimate)]
pub fn native_log10(x: f32) -> f32 {
    log10(x)
}

/// `powr(x, y)`, as quickly as the target can in the native profile.
#[builtin(reproducible)]
#[native(opencl = "native_powr", opencl_std = "native_powr")]
#[native(on = amdgcn | nvptx, via = powr_estimate)]
pub fn native_powr(x: f32, y: f32) -> f32 {
    powr(x, y)
}

/// `1 / x`, as quickly as the target can in the native profile.
#[builtin]
#[native(opencl = "native_recip", opencl_std = "native_recip")]
#[native(on = amdgcn | nvptx, via = reciprocal_estimate)]
pub fn native_recip(x: f32) -> f32 {
    1.0 / x
}

/// `rsqrt(x)`, as quickly as the target can in the native profile.
#[builtin(reproducible)]
#[native(opencl = "native_rsqrt", opencl_std = "native_rsqrt")]
#[native(on = amdgcn | nvptx, via = rsqrt_estimate)]
pub fn native_rsqrt(x: f32) -> f32 {
    rsqrt(x)
}

/// `sin(x)`, as quickly as the target can in the native profile.
#[builtin(reproducible)]
#[native(opencl = "native_sin", opencl_std = "native_sin")]
#[native(on = amdgcn | nvptx, via = sin_estimate)]
pub fn native_sin(x: f32) -> f32 {
    sin(x)
}

/// `sqrt(x)`, as quickly as the target can in the native profile.
#[builtin]
#[native(opencl = "native_sqrt", opencl_std = "native_sqrt")]
#[native(on = amdgcn | nvptx, via = sqrt_estimate)]
pub fn native_sqrt(x: f32) -> f32 {
    sqrt(x)
}

/// `tan(x)`, as quickly as the target can in the native profile.
#[builtin(reproducible)]
#[native(opencl = "native_tan", opencl_std = "native_tan")]
#[native(on = amdgcn | nvptx, via = tan_estimate)]
pub fn native_tan(x: f32) -> f32 {
    tan(x)
}

// These may be 8192 ulp off. An estimate, or a shader's own function, stands in only where it keeps to that.

/// `cos(x)`, to at least ten bits in the native profile.
#[builtin(reproducible)]
#[native(opencl = "half_cos", opencl_std = "half_cos")]
#[native(on = glsl | glsl_std, via = cos_of)]
pub fn half_cos(x: f32) -> f32 {
    cos(x)
}

/// `x / y`, to at least ten bits in the native profile.
#[builtin]
#[native(opencl = "half_divide", opencl_std = "half_divide")]
pub fn half_divide(x: f32, y: f32) -> f32 {
    x / y
}

/// `exp(x)`, to at least ten bits in the native profile.
#[builtin(reproducible)]
#[native(opencl = "half_exp", opencl_std = "half_exp")]
#[native(on = amdgcn | nvptx, via = exp_estimate)]
pub fn half_exp(x: f32) -> f32 {
    exp(x)
}

/// `exp2(x)`, to at least ten bits in the native profile.
#[builtin(reproducible)]
#[native(opencl = "half_exp2", opencl_std = "half_exp2")]
#[native(on = amdgcn | nvptx, via = exp2_estimate)]
pub fn half_exp2(x: f32) -> f32 {
    exp2(x)
}

/// `exp10(x)`, to at least ten bits in the native profile.
#[builtin(reproducible)]
#[native(opencl = "half_exp10", opencl_std = "half_exp10")]
#[native(on = amdgcn | nvptx, via = exp10_estimate)]
pub fn half_exp10(x: f32) -> f32 {
    exp10(x)
}

/// `log(x)`, to at least ten bits in the native profile.
#[builtin(reproducible)]
#[native(opencl = "half_log", opencl_std = "half_log")]
#[native(on = amdgcn, via = log_estimate)]
#[native(on = glsl | glsl_std, via = ln_of)]
pub fn half_log(x: f32) -> f32 {
    ln(x)
}

/// `log2(x)`, to at least ten bits in the native profile.
#[builtin(reproducible)]
#[native(opencl = "half_log2", opencl_std = "half_log2")]
#[native(on = amdgcn, via = log2_estimate)]
#[native(on = glsl | glsl_std, via = log2_of)]
pub fn half_log2(x: f32) -> f32 {
    log2(x)
}

/// `log10(x)`, to at least ten bits in the native profile.
#[builtin(reproducible)]
#[native(opencl = "half_log10", opencl_std = "half_log10")]
#[native(on = amdgcn, via = log10_estimate)]
pub fn half_log10(x: f32) -> f32 {
    log10(x)
}

/// `powr(x, y)`, to at least ten bits in the native profile.
#[builtin(reproducible)]
#[native(opencl = "half_powr", opencl_std = "half_powr")]
#[native(on = glsl | glsl_std, via = powr_of)]
pub fn half_powr(x: f32, y: f32) -> f32 {
    powr(x, y)
}

/// `1 / x`, to at least ten bits in the native profile.
#[builtin]
#[native(opencl = "half_recip", opencl_std = "half_recip")]
#[native(on = amdgcn | nvptx, via = reciprocal_estimate)]
pub fn half_recip(x: f32) -> f32 {
    1.0 / x
}

/// `rsqrt(x)`, to at least ten bits in the native profile.
#[builtin(reproducible)]
#[native(opencl = "half_rsqrt", opencl_std = "half_rsqrt")]
#[native(on = amdgcn | nvptx, via = rsqrt_estimate)]
pub fn half_rsqrt(x: f32) -> f32 {
    rsqrt(x)
}

/// `sin(x)`, to at least ten bits in the native profile.
#[builtin(reproducible)]
#[native(opencl = "half_sin", opencl_std = "half_sin")]
#[native(on = glsl | glsl_std, via = sin_of)]
pub fn half_sin(x: f32) -> f32 {
    sin(x)
}

/// `sqrt(x)`, to at least ten bits in the native profile.
#[builtin]
#[native(opencl = "half_sqrt", opencl_std = "half_sqrt")]
#[native(on = amdgcn | nvptx, via = sqrt_estimate)]
pub fn half_sqrt(x: f32) -> f32 {
    sqrt(x)
}

/// `tan(x)`, to at least ten bits in the native profile.
#[builtin(reproducible)]
#[native(opencl = "half_tan", opencl_std = "half_tan")]
#[native(on = glsl | glsl_std, via = tan_of)]
pub fn half_tan(x: f32) -> f32 {
    tan(x)
}
