//! Float and double, behind one trait.

use std::fmt::Debug;

use builtins_core::Scalar;

pub trait Precision: Copy + Default + Debug + Into<f64> + Send + Sync + 'static {
    const SCALAR: Scalar;
    /// With the implicit one.
    const DIGITS: i32;
    /// The exponents of the least denormal and of the greatest number.
    const EXPONENTS: (i32, i32);

    /// The nearest.
    fn near(value: f64) -> Self;
    /// From as many of the low bits as it has.
    fn with_bits(bits: u64) -> Self;
    fn bits(self) -> u64;

    fn wide(self) -> f64 {
        self.into()
    }

    /// So many places further from zero.
    fn stepped(self, places: i64) -> Self {
        Self::with_bits(self.bits().wrapping_add_signed(places))
    }

    /// The exponent of the last place of a number of this size.
    fn last_place(value: f64) -> i32 {
        let exponent = (value.abs().to_bits() >> 52) as i32 - 1023;
        (exponent + 1 - Self::DIGITS).max(Self::EXPONENTS.0)
    }
}

macro_rules! precision {
    ($($float:ident $scalar:ident)*) => {$(
        impl Precision for $float {
            const SCALAR: Scalar = Scalar::$scalar;
            const DIGITS: i32 = $float::MANTISSA_DIGITS as i32;
            const EXPONENTS: (i32, i32) = ($float::MIN_EXP - <Self as Precision>::DIGITS, $float::MAX_EXP - 1);

            fn near(value: f64) -> $float {
                value as $float
            }

            fn with_bits(bits: u64) -> $float {
                $float::from_bits(bits as _)
            }

            fn bits(self) -> u64 {
                self.to_bits().into()
            }
        }
    )*};
}

precision!(f32 F32 f64 F64);

/// Zero and infinity lie beyond the range of a double.
pub fn two_to(exponent: i32) -> f64 {
    let normal = |exponent: i32| f64::from_bits(((exponent.clamp(-1022, 1023) + 1023) as u64) << 52);
    normal(exponent / 2) * normal(exponent - exponent / 2)
}
