//! A `no_std` library whose machine code the suite reads. Its panic handler would clash with that
//! of `std` if anything linked it.
#![no_std]

#[path = "../../../benches/src/samples.rs"]
mod samples;

use builtins::prelude::*;
use samples::*;

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {}
}

#[builtin]
fn saturate<T: Float>(x: T) -> T {
    clamp(x, T::ZERO, T::ONE)
}

macro_rules! slices {
    ($($symbol:ident = $name:ident($($arg:ident),*): $from:ty => $to:ty;)*) => {$(
        #[unsafe(no_mangle)]
        pub fn $symbol($($arg: &[$from],)* out: &mut [$to]) {
            $name::slice($($arg,)* out);
        }
    )*};
}

slices! {
    slice_isnan_f32 = isnan(x): f32 => i32;
    slice_isnormal_f16 = isnormal(x): f16 => i16;
    slice_fmin_f32 = fmin(x, y): f32 => f32;
    slice_fmax_f64 = fmax(x, y): f64 => f64;
    slice_fmin_bf16 = fmin(x, y): bf16 => bf16;
    slice_clamp_f32 = clamp(x, lo, hi): f32 => f32;
    slice_min3_i32 = min3(x, y, z): i32 => i32;
    slice_max3_f16 = max3(x, y, z): f16 => f16;
    slice_med3_f32 = med3(x, y, z): f32 => f32;
    slice_med3_u8 = med3(x, y, z): u8 => u8;
    slice_add_sat_i16 = add_sat(x, y): i16 => i16;
    slice_popcount_u32 = popcount(x): u32 => u32;
    slice_bit_reverse_u8 = bit_reverse(x): u8 => u8;
    slice_saturate_f32 = saturate(x): f32 => f32;
}

slices! {
    rare_slice_sample_table_exp = table_exp(x): f32 => f32;
    rare_slice_sample_series_exp = series_exp(x): f32 => f32;
    rare_slice_sample_bounded_square = bounded_square(x): f32 => f32;
    slice_sqrt_f32 = sqrt(x): f32 => f32;
    slice_sqrt_f64 = sqrt(x): f64 => f64;
    slice_fma_f32 = fma(x, y, z): f32 => f32;
    slice_fma_through_calls = fused_twice(x): f64 => f64;
    shared_slice = through_shared(x): f32 => f32;
}

#[builtin]
fn fused_twice<T: Float>(x: T) -> T {
    fma(x.mul_add(x, x), x, x)
}

#[builtin]
#[inline(never)]
fn square(x: f32) -> f32 {
    x * x
}

#[builtin]
fn through_shared(x: f32) -> f32 {
    square(x) + x
}

#[unsafe(no_mangle)]
pub fn rare_slice_sample_in_place(xs: &mut [f32]) {
    series_exp::in_place(xs);
}

#[unsafe(no_mangle)]
pub fn rare_slice_remquo(xs: &[f32], ys: &[f32], rests: &mut [f32], quotients: &mut [i32]) {
    remquo::slice(xs, ys, rests, quotients);
}

#[unsafe(no_mangle)]
pub fn slice_frexp_f32(xs: &[f32], fractions: &mut [f32], exponents: &mut [i32]) {
    frexp::slice(xs, fractions, exponents);
}

macro_rules! values {
    ($($symbol:ident = $name:ident($($arg:ident),*): $from:ty => $to:ty;)*) => {$(
        #[unsafe(no_mangle)]
        pub fn $symbol($($arg: &$from,)* out: &mut $to) {
            *out = $name($(*$arg),*);
        }
    )*};
}

values! {
    value_isnan_float3 = isnan(x): Float3 => Int3;
    value_isinf_double2 = isinf(x): Double2 => Long2;
    value_fmin_float3 = fmin(x, y): Float3 => Float3;
    value_fmin_float4 = fmin(x, y): Float4 => Float4;
    value_fmax_float16 = fmax(x, y): Float16 => Float16;
    value_fmin_half8 = fmin(x, y): Half8 => Half8;
    value_clamp_double3 = clamp(x, lo, hi): Double3 => Double3;
    value_clamp_int3 = clamp(x, lo, hi): Int3 => Int3;
    value_med3_float4 = med3(x, y, z): Float4 => Float4;
    value_med3_uchar16 = med3(x, y, z): Uchar16 => Uchar16;
    value_med3_float8 = med3(x, y, z): Float8 => Float8;
    value_min3_half8 = min3(x, y, z): Half8 => Half8;
    value_maxmag_float4 = maxmag(x, y): Float4 => Float4;
    value_nextafter_float3 = nextafter(x, y): Float3 => Float3;
    value_sign_float4 = sign(x): Float4 => Float4;
    value_round_double2 = round(x): Double2 => Double2;
    value_ceil_half8 = ceil(x): Half8 => Half8;
    value_floor_float4 = floor(x): Float4 => Float4;
    value_saturate_float8 = saturate(x): Float8 => Float8;
}

values! {
    value_sqrt_float4 = sqrt(x): Float4 => Float4;
    value_sqrt_double3 = sqrt(x): Double3 => Double3;
    rare_value_table_exp_float4 = table_exp(x): Float4 => Float4;
    rare_value_series_exp_float3 = series_exp(x): Float3 => Float3;
    rare_value_series_exp_float4 = series_exp(x): Float4 => Float4;
    rare_value_series_exp_float16 = series_exp(x): Float16 => Float16;
    rare_value_bounded_square_float8 = bounded_square(x): Float8 => Float8;
}

macro_rules! operators {
    ($($symbol:ident($a:ident, $b:ident): $from:ty => $to:ty = $value:expr;)*) => {$(
        #[unsafe(no_mangle)]
        pub fn $symbol(&$a: &$from, &$b: &$from, out: &mut $to) {
            *out = $value;
        }
    )*};
}

operators! {
    value_operators_float4(a, b): Float4 => Float4 = (a * b + 1.0) / (2.0 - b) - -a;
    value_operators_float3(a, b): Float3 => Float3 = a * 0.5 + b * a;
    value_operators_float16(a, b): Float16 => Float16 = (a + b) * (a - b) + a * b;
    value_operators_double4(a, b): Double4 => Double4 = a / b + 3.0 * a;
    value_operators_uchar16(a, b): Uchar16 => Uchar16 = ((a + b) >> 1) ^ !a & 15;
    value_swizzles_float4(a, b): Float4 => Float4 = a.wzyx() * b.xxyy() + a.map(|lane| lane * lane);
    value_halves_float8(a, b): Float8 => Uint4 = (a.lo() + b.odd()).to_bits() | a.hi().to_bits();
}

macro_rules! loops {
    ($($symbol:ident = $name:ident: $from:ty => $to:ty;)*) => {$(
        #[unsafe(no_mangle)]
        pub fn $symbol(xs: &[$from], out: &mut [$to]) {
            for (out, &x) in out.iter_mut().zip(xs) {
                *out = $name(x);
            }
        }
    )*};
}

loops! {
    loop_isnan_float4 = isnan: Float4 => Int4;
    loop_isnan_float16 = isnan: Float16 => Int16;
    loop_isnan_double16 = isnan: Double16 => Long16;
    loop_isnan_half8 = isnan: Half8 => Short8;
}

// What the suite must not take for packed code.
values! {
    control_med3_i64 = med3(x, y, z): i64 => i64;
    rare_control = series_exp(x): f32 => f32;
}
