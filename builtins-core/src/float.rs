//! The binary floating-point formats, and exact moves between them and `f64`.

use crate::Scalar;

/// The layout of a floating-point type.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    scalar: Scalar,
    /// Stored fraction bits, without the implicit one.
    pub mantissa_bits: u32,
}

impl Format {
    /// The format of `scalar`, if it is a float.
    pub fn of(scalar: Scalar) -> Option<Format> {
        let mantissa_bits = match scalar {
            Scalar::F16 => 10,
            Scalar::BF16 => 7,
            Scalar::F32 => 23,
            Scalar::F64 => 52,
            _ => return None,
        };
        Some(Format { scalar, mantissa_bits })
    }

    /// Bits in the exponent field.
    pub fn exponent_bits(self) -> u32 {
        self.scalar.bits() - 1 - self.mantissa_bits
    }

    /// The exponent field of 1.0.
    pub fn bias(self) -> i32 {
        (1 << (self.exponent_bits() - 1)) - 1
    }

    /// The bits of positive infinity.
    pub fn infinity(self) -> u64 {
        ((1 << self.exponent_bits()) - 1) << self.mantissa_bits
    }

    /// The NaN that builtins make: every bit set but the sign.
    pub fn nan(self) -> u64 {
        self.scalar.sign_bit() - 1
    }

    /// The value of `bits`, exactly.
    pub fn decode(self, bits: u64) -> f64 {
        if self.scalar == Scalar::F64 {
            return f64::from_bits(bits);
        }
        let magnitude = bits & self.nan();
        let value = match magnitude.cmp(&self.infinity()) {
            std::cmp::Ordering::Greater => f64::NAN,
            std::cmp::Ordering::Equal => f64::INFINITY,
            std::cmp::Ordering::Less => {
                let field = (magnitude >> self.mantissa_bits).max(1);
                let significand = magnitude - ((field - 1) << self.mantissa_bits);
                significand as f64 * power_of_two(field as i32 - self.bias() - self.mantissa_bits as i32)
            }
        };
        if magnitude == bits { value } else { -value }
    }

    /// The bits nearest to `value`, ties to even. Any NaN gives [`Format::nan`].
    pub fn encode(self, value: f64) -> u64 {
        if value.is_nan() {
            return self.nan();
        }
        if self.scalar == Scalar::F64 {
            return value.to_bits();
        }
        let sign = if value.is_sign_negative() { self.scalar.sign_bit() } else { 0 };
        let exponent = ((value.abs().to_bits() >> 52) as i32 - 1023).max(1 - self.bias());
        if exponent > self.bias() {
            return sign | self.infinity();
        }
        let significand =
            (value.abs() * power_of_two(self.mantissa_bits as i32 - exponent)).round_ties_even();
        // A significand that rounded up to the next binade carries into the exponent field.
        sign | ((((exponent + self.bias() - 1) as u64) << self.mantissa_bits) + significand as u64)
    }

    /// The bits nearest to a decimal such as `1.5e3`, `inf` or `nan`.
    ///
    /// The 16-bit formats round the nearest `f64`, so they tell ties apart to 17 digits.
    pub fn parse(self, text: &str) -> Option<u64> {
        let value = match self.scalar {
            Scalar::F32 => text.parse::<f32>().ok()?.into(),
            _ => text.parse().ok()?,
        };
        Some(self.encode(value))
    }
}

fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}
