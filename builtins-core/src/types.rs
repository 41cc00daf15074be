//! Scalar and vector types, and their names.

use std::fmt;

/// The lane counts that OpenCL has. 1 is a scalar.
pub const WIDTHS: [u8; 6] = [1, 2, 3, 4, 8, 16];

/// The type of one lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "library", derive(serde::Serialize, serde::Deserialize))]
#[allow(missing_docs)]
pub enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    BF16,
    F32,
    F64,
    Bool,
}

use Scalar::*;

impl Scalar {
    /// Every scalar type, in the order that overloads are listed.
    pub const ALL: [Scalar; 13] = [I8, U8, I16, U16, I32, U32, I64, U64, F16, BF16, F32, F64, Bool];

    /// The type with this OpenCL or Rust name.
    pub fn from_name(name: &str) -> Option<Scalar> {
        Self::ALL.into_iter().find(|scalar| scalar.opencl_name() == name || scalar.rust_name() == name)
    }

    /// `f32`, `u8`, `bf16`.
    pub fn rust_name(self) -> &'static str {
        self.names().0
    }

    /// `float`, `uchar`, `bfloat`. OpenCL itself has no `bfloat`.
    pub fn opencl_name(self) -> &'static str {
        self.names().1
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            I8 => ("i8", "char"),
            U8 => ("u8", "uchar"),
            I16 => ("i16", "short"),
            U16 => ("u16", "ushort"),
            I32 => ("i32", "int"),
            U32 => ("u32", "uint"),
            I64 => ("i64", "long"),
            U64 => ("u64", "ulong"),
            F16 => ("f16", "half"),
            BF16 => ("bf16", "bfloat"),
            F32 => ("f32", "float"),
            F64 => ("f64", "double"),
            Bool => ("bool", "bool"),
        }
    }

    /// The width in bits; 1 for `Bool`.
    #[inline]
    pub fn bits(self) -> u32 {
        match self {
            Bool => 1,
            I8 | U8 => 8,
            I16 | U16 | F16 | BF16 => 16,
            I32 | U32 | F32 => 32,
            I64 | U64 | F64 => 64,
        }
    }

    /// Every bit of the type set. Bit patterns are kept in a `u64`, zero-extended.
    #[inline]
    pub fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }

    /// The top bit alone.
    #[inline]
    pub fn sign_bit(self) -> u64 {
        1 << (self.bits() - 1)
    }

    /// `bits` read as two's complement of this width.
    #[inline]
    pub fn sign_extend(self, bits: u64) -> i64 {
        let unused = 64 - self.bits();
        ((bits << unused) as i64) >> unused
    }

    /// Whether this integer type, or `Bool`, has `value` in its range.
    pub fn holds(self, value: i128) -> bool {
        let lowest = if self.is_signed() { -i128::from(self.sign_bit()) } else { 0 };
        (lowest..=lowest + i128::from(self.mask())).contains(&value)
    }

    /// Whether this is a floating-point type.
    #[inline]
    pub fn is_float(self) -> bool {
        matches!(self, F16 | BF16 | F32 | F64)
    }

    /// Whether this is a signed or unsigned integer.
    pub fn is_int(self) -> bool {
        !self.is_float() && self != Bool
    }

    /// Whether this is a signed integer.
    #[inline]
    pub fn is_signed(self) -> bool {
        matches!(self, I8 | I16 | I32 | I64)
    }

    /// The integer of this width and signedness.
    pub fn int(bits: u32, signed: bool) -> Option<Scalar> {
        Self::ALL.into_iter().find(|int| int.is_int() && int.bits() == bits && int.is_signed() == signed)
    }

    /// The signed integer as wide as this type. `Bool` is stored in a byte.
    pub fn signed(self) -> Scalar {
        Self::int(self.bits(), true).unwrap_or(I8)
    }

    /// The unsigned integer as wide as this type. `Bool` is stored in a byte.
    pub fn unsigned(self) -> Scalar {
        Self::int(self.bits(), false).unwrap_or(U8)
    }

    /// A vector of `lanes` of this type, or the scalar itself for 1.
    pub fn with_lanes(self, lanes: u8) -> Type {
        Type { scalar: self, lanes }
    }
}

/// A scalar or vector type. Displays as in OpenCL: `float`, `uchar16`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Type {
    /// The type of each lane.
    pub scalar: Scalar,
    /// One of [`WIDTHS`].
    pub lanes: u8,
}

impl Type {
    /// Reads `float`, `f32`, `float4` or `f32x4`.
    pub fn from_name(name: &str) -> Option<Type> {
        Scalar::from_name(name).map(Type::from).or_else(|| {
            let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
            let lanes = name[stem.len()..].parse().ok().filter(|lanes| WIDTHS[1..].contains(lanes))?;
            let named = |scalar: &Scalar| {
                scalar.opencl_name() == stem || stem.strip_suffix('x') == Some(scalar.rust_name())
            };
            Scalar::ALL.into_iter().find(named).map(|scalar| scalar.with_lanes(lanes))
        })
    }

    /// Whether there is more than one lane.
    pub fn is_vector(self) -> bool {
        self.lanes > 1
    }

    /// The same number of lanes of another scalar.
    pub fn with_scalar(self, scalar: Scalar) -> Type {
        scalar.with_lanes(self.lanes)
    }
}

impl From<Scalar> for Type {
    fn from(scalar: Scalar) -> Type {
        scalar.with_lanes(1)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.scalar.opencl_name())?;
        if self.is_vector() { write!(f, "{}", self.lanes) } else { Ok(()) }
    }
}
