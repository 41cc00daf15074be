//! Typed bits.

use crate::{Scalar, Type};

/// A scalar or vector as bit patterns. Equality compares bits, so a NaN equals itself.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Value {
    ty: Type,
    lanes: [u64; 16],
}

impl Value {
    /// Builds a value from each lane's bits, cut to the width of the type.
    pub fn from_fn(ty: Type, mut lane: impl FnMut(usize) -> u64) -> Value {
        // The suites call this most, and instantiate it unoptimised, where an iterator is slow.
        let (mut lanes, mask, mut index) = ([0; 16], ty.scalar.mask(), 0);
        while index < ty.lanes as usize {
            lanes[index] = lane(index) & mask;
            index += 1;
        }
        Value { ty, lanes }
    }

    /// A scalar with these bits, cut to its width.
    pub fn scalar(scalar: Scalar, bits: u64) -> Value {
        Value::from_fn(scalar.into(), |_| bits)
    }

    /// The value's type.
    #[inline]
    pub fn ty(&self) -> Type {
        self.ty
    }

    /// The bits of each lane, zero-extended.
    #[inline]
    pub fn lanes(&self) -> &[u64] {
        &self.lanes[..self.ty.lanes.into()]
    }

    /// The lanes' bits as `0x3f800000,0x00000000`.
    pub fn hex(&self) -> String {
        let digits = self.ty.scalar.bits().div_ceil(4) as usize;
        Vec::from_iter(self.lanes().iter().map(|bits| format!("0x{bits:0digits$x}"))).join(",")
    }
}

impl std::fmt::Debug for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.ty, self.hex())
    }
}
