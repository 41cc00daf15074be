//! The constants of the scalar types.

use super::{Bound, spelled};
use crate::Scalar;
use crate::float::Format;

spelled! {
    /// An associated constant.
    Constant {
        Zero = "ZERO",
        One = "ONE",
        /// The lowest finite value.
        Min = "MIN",
        /// The highest finite value.
        Max = "MAX",
        Infinity = "INFINITY",
        NegInfinity = "NEG_INFINITY",
        /// Every bit set but the sign, for `f32` and `f64` too.
        Nan = "NAN",
        /// The lowest positive normal value.
        MinPositive = "MIN_POSITIVE",
        /// The distance from 1 to the next value.
        Epsilon = "EPSILON",
        /// The width: an open integer.
        Bits = "BITS",
        /// Stored fraction bits, 23 for `f32`: an open integer.
        MantissaBits = "MANTISSA_BITS",
        /// 127 for `f32`: an open integer.
        ExponentBias = "EXPONENT_BIAS",
        /// A bool.
        IsFloat = "IS_FLOAT",
        /// A bool: whether this is a signed integer.
        IsSigned = "IS_SIGNED",
    }
}

impl Constant {
    /// The bound that has this constant.
    pub fn owner(self) -> Bound {
        use Constant::*;
        match self {
            Zero | One | Min | Max | Bits | IsFloat | IsSigned => Bound::Number,
            Infinity | NegInfinity | Nan | MinPositive | Epsilon | MantissaBits | ExponentBias => {
                Bound::Float
            }
        }
    }

    /// The constant's bits for `scalar`, or `None` if that type does not have it.
    pub fn value(self, scalar: Scalar) -> Option<u64> {
        use Constant::*;
        let sign = scalar.sign_bit();
        Some(match (self, Format::of(scalar)) {
            _ if scalar == Scalar::Bool => return None,
            (Bits, _) => scalar.bits().into(),
            (IsFloat, _) => scalar.is_float().into(),
            (IsSigned, _) => scalar.is_signed().into(),
            (Zero, _) => 0,
            (One, None) => 1,
            (Min, None) if scalar.is_signed() => sign,
            (Min, None) => 0,
            (Max, None) if scalar.is_signed() => sign - 1,
            (Max, None) => scalar.mask(),
            (_, None) => return None,
            (One, Some(format)) => format.encode(1.0),
            (Min, Some(format)) => sign | (format.infinity() - 1),
            (Max, Some(format)) => format.infinity() - 1,
            (Infinity, Some(format)) => format.infinity(),
            (NegInfinity, Some(format)) => sign | format.infinity(),
            (Nan, Some(format)) => format.nan(),
            (MinPositive, Some(format)) => 1 << format.mantissa_bits,
            (Epsilon, Some(format)) => format.encode(1.0 / (1u64 << format.mantissa_bits) as f64),
            (MantissaBits, Some(format)) => format.mantissa_bits.into(),
            (ExponentBias, Some(format)) => format.bias() as u64,
        })
    }

    /// Whether this is an integer of whichever type its surroundings have, wrapped to fit.
    pub fn is_open(self) -> bool {
        matches!(self, Constant::Bits | Constant::MantissaBits | Constant::ExponentBias)
    }
}
