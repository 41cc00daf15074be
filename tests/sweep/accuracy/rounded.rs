//! Correctly rounded functions of a float. They are quick, so the oracle sees only the results that differ.

/// Takes the bits of the arguments, of which a unary function ignores the second. `None` is no answer.
pub type Rounded = fn(f32, u32) -> Option<f32>;

macro_rules! by_name {
    ($name:expr, $($unary:ident: $of_one:ident),*; $($binary:ident: $of_two:ident),*; $($rest:tt)*) => {
        match $name {
            $(stringify!($unary) => |x, _| Some(core_math::$of_one(x)),)*
            $(stringify!($binary) => |x, y| unless_nan(core_math::$of_two(x, f32::from_bits(y))),)*
            $($rest)*
        }
    };
}

/// A signalling NaN gives a NaN where ours may give a number, as in `pow(x, 0)`.
fn unless_nan(result: f32) -> Option<f32> {
    (!result.is_nan()).then_some(result)
}

pub fn rounded(name: &str) -> Rounded {
    by_name! {
        name,
        acos: acosf, acosh: acoshf, acospi: acospif, asin: asinf, asinh: asinhf, asinpi: asinpif, atan: atanf,
        atanh: atanhf, atanpi: atanpif, cbrt: cbrtf, cos: cosf, cosh: coshf, cospi: cospif, erf: erff,
        erfc: erfcf, exp: expf, exp2: exp2f, exp10: exp10f, expm1: expm1f, lgamma: lgammaf, ln: logf,
        log2: log2f, log10: log10f, log1p: log1pf, sin: sinf, sinh: sinhf, sinpi: sinpif, tan: tanf,
        tanh: tanhf, tanpi: tanpif, tgamma: tgammaf;
        atan2: atan2f, atan2pi: atan2pif, hypot: hypotf, pow: powf;
        "powr" => |x, y| {
            let y = f32::from_bits(y);
            (x > 0.0 && x.is_finite() && y.is_finite()).then(|| core_math::powf(x, y))
        },
        "pown" => |x, n| {
            let n = n.cast_signed();
            (n.unsigned_abs() <= 1 << f32::MANTISSA_DIGITS).then(|| core_math::powf(x, n as f32)).and_then(unless_nan)
        },
        _ => |_, _| None,
    }
}
