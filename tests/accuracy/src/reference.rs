//! How far a result is off. A correctly rounded function passes most results quickly, and only the rest are measured:
//! a float by the oracle, and a double by MPFR.

use builtins_core::Scalar;
use builtins_oracle::Real;

use crate::mpfr::Exact;
use crate::precision::{Precision, two_to};

/// `None` is no answer.
type RoundedFloat = fn(f32, f64) -> Option<f32>;

macro_rules! by_name {
    ($name:expr, $($unary:ident: $of_one:ident),*; $($binary:ident: $of_two:ident),*; $($rest:tt)*) => {
        match $name {
            $(stringify!($unary) => |x, _| Some(core_math::$of_one(x)),)*
            $(stringify!($binary) => |x, y| unless_nan(core_math::$of_two(x, y as f32)),)*
            $($rest)*
        }
    };
}

/// A signalling NaN gives a NaN where ours may give a number, as in `pow(x, 0)`.
fn unless_nan(result: f32) -> Option<f32> {
    (!result.is_nan()).then_some(result)
}

fn rounded_float(name: &str) -> RoundedFloat {
    by_name! {
        name,
        acos: acosf, acosh: acoshf, acospi: acospif, asin: asinf, asinh: asinhf, asinpi: asinpif, atan: atanf,
        atanh: atanhf, atanpi: atanpif, cbrt: cbrtf, cos: cosf, cosh: coshf, cospi: cospif, erf: erff,
        erfc: erfcf, exp: expf, exp2: exp2f, exp10: exp10f, expm1: expm1f, lgamma: lgammaf, ln: logf,
        log2: log2f, log10: log10f, log1p: log1pf, sin: sinf, sinh: sinhf, sinpi: sinpif, tan: tanf,
        tanh: tanhf, tanpi: tanpif, tgamma: tgammaf;
        atan2: atan2f, atan2pi: atan2pif, hypot: hypotf, pow: powf;
        "powr" => |x, y| (x > 0.0 && x.is_finite() && y.is_finite()).then(|| core_math::powf(x, y as f32)),
        "pown" => |x, n| (n.abs() <= two_to(24)).then(|| core_math::powf(x, n as f32)).and_then(unless_nan),
        _ => |_, _| None,
    }
}

pub struct Reference {
    real: Real,
    rounded_float: RoundedFloat,
    /// Only for double.
    exact: Option<Exact>,
    is_root: bool,
}

impl Reference {
    pub fn new<F: Precision>(name: &str) -> Reference {
        Reference {
            real: builtins_oracle::reals(name)[0],
            rounded_float: rounded_float(name),
            exact: (F::SCALAR == Scalar::F64).then(|| Exact::new(name)),
            is_root: name == "rootn",
        }
    }

    pub fn nearest_double(&self, (x, y): (f64, f64)) -> f64 {
        self.real.at(x, y)
    }

    /// Whether `actual` is known to be right, without measuring it.
    #[inline]
    pub fn passes<F: Precision>(&self, (x, y): (f64, f64), actual: F) -> bool {
        let bits = |it: F| if it.wide().is_nan() { F::SCALAR.sign_bit() - 1 } else { it.bits() };
        if F::SCALAR == Scalar::F32 {
            return (self.rounded_float)(x as f32, y)
                .is_some_and(|it| bits(F::near(it.into())) == actual.bits());
        }
        if self.is_root && actual.wide().is_normal() {
            // Only MPFR rounds these correctly. A root is within 1 ulp if its neighbours' powers enclose `x`.
            let [inner, outer] = [-1, 1].map(|places| core_math::pow(actual.stepped(places).wide(), y));
            return inner.min(outer) < x && x < inner.max(outer) && (actual.wide() < 0.0) == (x < 0.0);
        }
        let nearest = self.real.at(x, y);
        bits(F::near(nearest)) == actual.bits()
            || self.real.is_lax(x, nearest) && (actual.wide() - nearest).abs() < two_to(-54)
    }

    /// In ulp. A wrong sign or special value is infinitely far off.
    pub fn error<F: Precision>(&self, (x, y): (f64, f64), actual: F) -> f64 {
        let rough = self.real.error_of(x, y, F::SCALAR, actual.bits());
        let nearest = self.real.at(x, y);
        let is_special =
            nearest.is_nan() || nearest == actual.wide() && (nearest == 0.0 || nearest.is_infinite());
        match &self.exact {
            Some(exact) if rough.is_finite() && !is_special => {
                exact.excess::<F>((x, y), actual.wide(), |value| self.last_place::<F>(x, value)).abs()
            }
            _ => rough,
        }
    }

    /// The exponent of the ulp in which the error of the value at `x` is measured.
    pub fn last_place<F: Precision>(&self, x: f64, value: f64) -> i32 {
        F::last_place(if self.real.is_lax(x, value) { 1.0 } else { value })
    }
}
