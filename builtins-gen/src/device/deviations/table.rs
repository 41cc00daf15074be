//! What the specifications of OpenCL, SPIR-V, Vulkan, GLSL and MLIR leave open. No driver's fault is listed.

use super::inputs::*;
use super::products::*;
use super::results::*;
use super::transcendental::*;
use super::{Deviation, Input, Results};
use crate::Target::{self, Glsl, Mlir, OpenCl, SpirvKernel, SpirvVulkan};

const fn row(input: Input, result: Results, instructions: &'static [(Target, &'static str)]) -> Deviation {
    Deviation { instructions, input, result }
}

/// Every deviation of the native profile.
#[rustfmt::skip]
pub const TABLE: &[Deviation] = &[
    row(BOTH_ZEROS, EITHER_ZERO, &[
        (OpenCl, "fmin, fmax, clamp, minmag, maxmag, min, max"),
        (SpirvKernel, "fmin, fmax, fclamp, minmag, maxmag, fmin_common, fmax_common"),
        (SpirvVulkan, "NMin, NMax, NClamp, FMin, FMax, FMin3AMD, FMax3AMD, FMid3AMD"),
        (Glsl, "min, max, min3, max3, mid3"),
        (Mlir, "arith.minnumf, arith.maxnumf"),
    ]),
    row(SIGNALLING_NAN, AN_OPERAND_OR_NAN, &[
        (OpenCl, "fmin, fmax, clamp, minmag, maxmag"),
        (SpirvKernel, "fmin, fmax, fclamp, minmag, maxmag"),
        (SpirvVulkan, "NMin, NMax, NClamp"),
        (Mlir, "arith.minnumf, arith.maxnumf"),
    ]),
    row(NAN_RESULT, ANY_NAN, &[
        (OpenCl, "fmin, fmax, clamp, minmag, maxmag, ceil, floor, trunc, rint, round, logb, ldexp, nextafter, \
                  fdim, nan, degrees, radians, convert_{type}*"),
        (SpirvKernel, "fmin, fmax, fclamp, minmag, maxmag, ceil, floor, trunc, rint, round, logb, ldexp, \
                       nextafter, fdim, nan, degrees, radians, Convert*"),
        (SpirvVulkan, "NMin, NMax, NClamp, FAbs, Ceil, Floor, Trunc, RoundEven, Degrees, Radians, Convert*"),
        (Glsl, "abs, ceil, floor, trunc, roundEven, degrees, radians, {type}"),
        (Mlir, "arith.minnumf, arith.maxnumf, arith.minimumf, arith.maximumf, arith.extf, arith.truncf"),
    ]),
    row(NOT_FINITE, ANYTHING, &[
        (OpenCl, "min, max"),
        (SpirvKernel, "fmin_common, fmax_common"),
    ]),
    row(NAN, AN_OPERAND_OR_NAN, &[
        (SpirvVulkan, "FMin, FMax"),
        (Glsl, "min, max"),
    ]),
    row(NAN, ANYTHING, &[
        (SpirvVulkan, "FSign, FMin3AMD, FMax3AMD, FMid3AMD"),
        (Glsl, "sign, min3, max3, mid3"),
    ]),
    row(ZERO_RESULT, EITHER_ZERO, &[
        (SpirvVulkan, "FSign, Ceil, Floor, Trunc, RoundEven"),
        (Glsl, "sign, ceil, floor, trunc, roundEven"),
    ]),
    row(CROSSED_BOUNDS, ANYTHING, &[
        (OpenCl, "clamp"),
        (SpirvKernel, "fclamp, s_clamp, u_clamp"),
        (SpirvVulkan, "NClamp, SClamp, UClamp"),
        (Glsl, "clamp"),
    ]),
    row(EVERY, THREE_ULPS, &[
        (OpenCl, "degrees, radians"),
        (SpirvKernel, "degrees, radians"),
        (SpirvVulkan, "Degrees, Radians"),
        (Glsl, "degrees, radians"),
    ]),
    row(EVERY, NEAR_THE_LARGER_END, MIX),
    row(FLUSHING, NEAR_BUT_FOR_FLUSHED_TERMS, MIX),
    row(MIX_UNDEFINED, ANYTHING, MIX),
    row(EVERY, NEAR_ON_THE_UNIT_SCALE, SMOOTHSTEP),
    row(SMOOTHSTEP_UNDEFINED, ANYTHING, SMOOTHSTEP),
    row(FLUSHED_DISTANCE, ZERO, SMOOTHSTEP),
    row(FLUSHED_SPAN, ANYTHING, SMOOTHSTEP),
    row(UNBOUNDED_SPAN, ANYTHING, SMOOTHSTEP_OF_SHADERS),
    row(COARSE_DOUBLE, NEAR_AS_A_FLOAT, SMOOTHSTEP_OF_SHADERS),
    row(TRUNCATING, ONE_ULP, &[
        (OpenCl, "fdim, ldexp, convert_{type}"),
        (SpirvKernel, "fdim, ldexp, Convert"),
    ]),
    row(ZERO_OR_NAN, INT_EXTREME, &[
        (OpenCl, "ilogb"),
        (SpirvKernel, "ilogb"),
    ]),
    row(EXTREME_EXPONENT, ANYTHING, &[
        (SpirvVulkan, "Ldexp"),
        (Glsl, "ldexp"),
    ]),
    row(DENORMAL_RESULT, ONE_ULP, &[
        (SpirvVulkan, "Ldexp"),
        (Glsl, "ldexp"),
    ]),
    row(BEYOND_24_BITS, ANYTHING, &[
        (OpenCl, "mul24, mad24"),
        (SpirvKernel, "s_mul24, u_mul24, s_mad24, u_mad24"),
    ]),
    row(BEYOND_THE_WIDTH, ANYTHING, &[
        (SpirvVulkan, "BitFieldInsert, BitFieldSExtract, BitFieldUExtract"),
        (Glsl, "bitfieldInsert, bitfieldExtract"),
    ]),
    row(BEYOND_THE_INTEGER, ANYTHING, &[
        (OpenCl, "convert_{type}, convert_{type}_rt*"),
        (SpirvKernel, "Convert, Convert rt*"),
        (SpirvVulkan, "Convert, Convert rtz"),
        (Glsl, "{type}"),
        (Mlir, "arith.fptosi, arith.fptoui"),
    ]),
    row(INEXACT_FLOAT, ONE_ULP, &[
        (SpirvVulkan, "Convert"),
        (Glsl, "{type}"),
    ]),
    row(NAN_RESULT, ANY_NAN, &[
        (OpenCl, "fma, mad, sqrt, rsqrt, fmod, remainder, remquo, frexp, fract, modf, dot, cross, length, distance, \
                  normalize, fast_*"),
        (SpirvKernel, "fma, mad, sqrt, rsqrt, fmod, remainder, Dot, cross, length, distance, normalize, fast_*"),
        (SpirvVulkan, "Fma, Sqrt, InverseSqrt, Dot, Cross, Length, Distance, Normalize"),
        (Glsl, "fma, sqrt, inversesqrt, dot, cross, length, distance, normalize"),
        (Mlir, "arith.remf, math.fma, math.sqrt"),
    ]),
    row(QUOTIENT, MORE_QUOTIENT_BITS, &[(OpenCl, "remquo")]),
    row(NOT_FINITE, ANYTHING, &[(Glsl, "frexp, modf")]),
    row(EVERY, FUSED_OR_NOT, MAD),
    row(CANCELLED_OVERFLOW, ANY_NAN, MAD),
    row(TRUNCATING, ONE_ULP, &[(OpenCl, "fma, fract"), (SpirvKernel, "fma")]),
    row(ZERO_RESULT, EITHER_ZERO, &[(SpirvVulkan, "Fma, Sqrt"), (Glsl, "fma, sqrt, frexp, modf")]),
    row(UNROUNDED_ROOT, THREE_ULPS, &[(OpenCl, "sqrt"), (SpirvKernel, "sqrt")]),
    row(POSITIVE, SEVEN_ULPS, &[(SpirvVulkan, "Sqrt"), (Glsl, "sqrt")]),
    row(NEGATIVE, ANYTHING, &[(SpirvVulkan, "Sqrt"), (Glsl, "sqrt")]),
    row(POSITIVE, THREE_ULPS, &[
        (OpenCl, "rsqrt"),
        (SpirvKernel, "rsqrt"),
        (SpirvVulkan, "InverseSqrt"),
        (Glsl, "inversesqrt"),
    ]),
    row(NOT_POSITIVE, ANYTHING, &[(SpirvVulkan, "InverseSqrt"), (Glsl, "inversesqrt")]),
    row(EVERY, NEAR_THE_DOT, DOT),
    row(DOT_OVERFLOWS, ANYTHING, DOT),
    row(EVERY, NEAR_THE_CROSS, CROSS),
    row(CROSS_OVERFLOWS, ANYTHING, CROSS),
    row(FINITE, NEAR_THE_LENGTH, &[
        (OpenCl, "length, distance, normalize"),
        (SpirvKernel, "length, distance, normalize"),
        (SpirvVulkan, "Length, Distance, Normalize"),
        (Glsl, "length, distance, normalize"),
    ]),
    row(NOT_FINITE, NEAR_THE_LENGTH, &[(OpenCl, "normalize"), (SpirvKernel, "normalize")]),
    row(NAN_AND_INFINITY, INFINITY_OR_NAN, &[(OpenCl, "length, distance"), (SpirvKernel, "length, distance")]),
    row(EVERY, ROUGHLY_THE_LENGTH, &[(OpenCl, "fast_*"), (SpirvKernel, "fast_*")]),
    row(FINITE, NEAR_BUT_FOR_SMALL_SQUARES, &[
        (OpenCl, "fast_length, fast_distance"),
        (SpirvKernel, "fast_length, fast_distance"),
        (SpirvVulkan, "Length, Distance"),
        (Glsl, "length, distance"),
    ]),
    row(LENGTH_OVERFLOWS, INFINITY_OR_NAN, &[
        (OpenCl, "fast_length"),
        (SpirvKernel, "fast_length"),
        (SpirvVulkan, "Length"),
        (Glsl, "length"),
    ]),
    row(DISTANCE_OVERFLOWS, INFINITY_OR_NAN, &[
        (OpenCl, "fast_distance"),
        (SpirvKernel, "fast_distance"),
        (SpirvVulkan, "Distance"),
        (Glsl, "distance"),
    ]),
    row(LENGTH_OVERFLOWS, ZERO_OR_ANY_NAN, &[(SpirvVulkan, "Normalize"), (Glsl, "normalize")]),
    row(LENGTH_OVERFLOWS, ANYTHING, &[(OpenCl, "fast_normalize"), (SpirvKernel, "fast_normalize")]),
    row(LENGTH_UNDERFLOWS, ANYTHING, &[
        (OpenCl, "fast_normalize"),
        (SpirvKernel, "fast_normalize"),
        (SpirvVulkan, "Normalize"),
        (Glsl, "normalize"),
    ]),
    row(COARSE_DOUBLE, NEAR_IN_FLOAT_PRECISION, &[
        (SpirvVulkan, "Sqrt, InverseSqrt, Length, Distance, Normalize"),
        (Glsl, "sqrt, inversesqrt, length, distance, normalize"),
    ]),
    row(NUMBERS, ULPS_2, &[(OpenCl, "cbrt, log1p"), (SpirvKernel, "cbrt, log1p")]),
    row(NUMBERS, ULPS_3, &[
        (OpenCl, "exp, exp2, exp10, expm1, log, log2, log10"),
        (SpirvKernel, "exp, exp2, exp10, expm1, log, log2, log10"),
    ]),
    row(NUMBERS, ULPS_4, &[
        (OpenCl, "acos, acosh, asin, asinh, cos, cosh, cospi, hypot, sin, sincos, sinh, sinpi"),
        (SpirvKernel, "acos, acosh, asin, asinh, cos, cosh, cospi, hypot, sin, sinh, sinpi"),
    ]),
    row(NUMBERS, ULPS_5, &[
        (OpenCl, "acospi, asinpi, atan, atanh, atanpi, tan, tanh"),
        (SpirvKernel, "acospi, asinpi, atan, atanh, atanpi, tan, tanh"),
    ]),
    row(NUMBERS, ULPS_6, &[(OpenCl, "atan2, atan2pi, tanpi"), (SpirvKernel, "atan2, atan2pi, tanpi")]),
    row(NUMBERS, ULPS_16, &[
        (OpenCl, "erf, erfc, pow, pown, powr, rootn, tgamma"),
        (SpirvKernel, "erf, erfc, pow, pown, powr, rootn, tgamma"),
    ]),
    row(NUMBERS, ULPS_8192, &[(OpenCl, "half_*"), (SpirvKernel, "half_*")]),
    row(NEAR_OVERFLOW, NEARLY_INFINITE, &[
        (OpenCl, "exp*, cosh, sinh, hypot, pow*, rootn, tgamma, lgamma*, half_*"),
        (SpirvKernel, "exp*, cosh, sinh, hypot, pow*, rootn, tgamma, lgamma*, half_*"),
    ]),
    row(NAN_RESULT, ANY_NAN, &[
        (OpenCl, "acos*, asin*, atan*, cbrt, cos*, erf*, exp*, hypot, lgamma*, log*, pow*, rootn, sin*, tan*, tgamma, half_*"),
        (SpirvKernel, "acos*, asin*, atan*, cbrt, cos*, erf*, exp*, hypot, lgamma*, log*, pow*, rootn, sin*, tan*, tgamma, half_*"),
    ]),
    row(NUMBERS, ROUGHLY, &[(OpenCl, "lgamma*, native_*"), (SpirvKernel, "lgamma*, native_*")]),
    row(OTHER_SIGN, A_SIGN, &[(OpenCl, "lgamma_r")]),
    row(TINY, ANYTHING, &[(OpenCl, "half_*"), (SpirvKernel, "half_*")]),
    row(MANY_TURNS, ANYTHING, &[
        (OpenCl, "half_cos, half_sin, half_tan"),
        (SpirvKernel, "half_cos, half_sin, half_tan"),
    ]),
    row(EXTREME, ANYTHING, &[(OpenCl, "native_*"), (SpirvKernel, "native_*")]),
    row(NO_NUMBERS, ANYTHING, &[
        (SpirvVulkan, "Acos, Acosh, Asin, Asinh, Atan, Atan2, Atanh, Cos, Cosh, Exp, Exp2, Log, Log2, Pow, Sin, Sinh, Tan, Tanh"),
        (Glsl, "acos, acosh, asin, asinh, atan, atanh, cos, cosh, exp, exp2, log, log2, pow, sin, sinh, tan, tanh"),
    ]),
    row(NUMBERS, SHADER_EXP, &[(SpirvVulkan, "Exp, Exp2"), (Glsl, "exp, exp2")]),
    row(NUMBERS, SHADER_LOG, &[(SpirvVulkan, "Log, Log2"), (Glsl, "log, log2")]),
    row(NUMBERS, SHADER_POW, &[(SpirvVulkan, "Pow"), (Glsl, "pow")]),
    row(NUMBERS, SHADER_SINE, &[(SpirvVulkan, "Sin, Cos"), (Glsl, "sin, cos")]),
    row(NUMBERS, SHADER_TAN, &[(SpirvVulkan, "Tan"), (Glsl, "tan")]),
    row(BEYOND_HALF_A_TURN, ANYTHING, &[(SpirvVulkan, "Sin, Cos, Tan"), (Glsl, "sin, cos, tan")]),
    row(NUMBERS, SHADER_ANGLE, &[(SpirvVulkan, "Atan, Atan2"), (Glsl, "atan")]),
    row(ORIGIN, ANYTHING, &[(SpirvVulkan, "Atan2"), (Glsl, "atan")]),
    row(NUMBERS, SHADER_ASIN, &[(SpirvVulkan, "Asin, Acos"), (Glsl, "asin, acos")]),
    row(NUMBERS, SHADER_SINH, &[(SpirvVulkan, "Sinh, Cosh"), (Glsl, "sinh, cosh")]),
    row(NUMBERS, SHADER_TANH, &[(SpirvVulkan, "Tanh"), (Glsl, "tanh")]),
    row(NUMBERS, SHADER_ASINH, &[(SpirvVulkan, "Asinh"), (Glsl, "asinh")]),
    row(NUMBERS, SHADER_ACOSH, &[(SpirvVulkan, "Acosh"), (Glsl, "acosh")]),
    row(NUMBERS, SHADER_ATANH, &[(SpirvVulkan, "Atanh"), (Glsl, "atanh")]),
];

const MAD: &[(Target, &str)] = &[(OpenCl, "mad"), (SpirvKernel, "mad"), (SpirvVulkan, "Fma"), (Glsl, "fma")];

const DOT: &[(Target, &str)] = &[(OpenCl, "dot"), (SpirvKernel, "Dot"), (SpirvVulkan, "Dot"), (Glsl, "dot")];

const CROSS: &[(Target, &str)] =
    &[(OpenCl, "cross"), (SpirvKernel, "cross"), (SpirvVulkan, "Cross"), (Glsl, "cross")];

const MIX: &[(Target, &str)] = &[(OpenCl, "mix"), (SpirvKernel, "mix"), (SpirvVulkan, "FMix"), (Glsl, "mix")];

const SMOOTHSTEP: &[(Target, &str)] =
    &[(OpenCl, "smoothstep"), (SpirvKernel, "smoothstep"), (SpirvVulkan, "SmoothStep"), (Glsl, "smoothstep")];

const SMOOTHSTEP_OF_SHADERS: &[(Target, &str)] = &[(SpirvVulkan, "SmoothStep"), (Glsl, "smoothstep")];
