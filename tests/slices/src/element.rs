//! Between the host's scalar types and bits.

use builtins::{bf16, f16};
use bytemuck::checked::{cast_slice, cast_slice_mut};
use half::slice::HalfBitsSliceExt;

/// A scalar type of the host. The casts are never inlined, so that a kernel is little more than its loop.
pub trait Element: Copy {
    /// From the low bits.
    fn from_lane(bits: u64) -> Self;
    /// The bits, with anything above them.
    fn to_lane(self) -> u64;
    /// The elements that `bytes` holds.
    fn elements(bytes: &[u8]) -> &[Self];
    /// As [`Element::elements`].
    fn elements_mut(bytes: &mut [u8]) -> &mut [Self];
}

macro_rules! elements {
    ($($($ty:ty)*: |$bits:ident| $from:expr, |$x:ident| $to:expr, $cast:expr, $cast_mut:expr;)*) => {$($(
        impl Element for $ty {
            fn from_lane($bits: u64) -> Self {
                $from
            }

            fn to_lane(self) -> u64 {
                let $x = self;
                $to as _
            }

            #[inline(never)]
            fn elements(bytes: &[u8]) -> &[Self] {
                $cast(bytes)
            }

            #[inline(never)]
            fn elements_mut(bytes: &mut [u8]) -> &mut [Self] {
                $cast_mut(bytes)
            }
        }
    )*)*};
}

elements! {
    bool: |bits| bits != 0, |x| x, cast_slice, cast_slice_mut;
    i8 u8 i16 u16 i32 u32 i64 u64: |bits| bits as _, |x| x, cast_slice, cast_slice_mut;
    f32 f64: |bits| Self::from_bits(bits as _), |x| x.to_bits(), cast_slice, cast_slice_mut;
    f16 bf16: |bits| Self::from_bits(bits as _), |x| x.to_bits(),
        |bytes| cast_slice::<u8, u16>(bytes).reinterpret_cast(),
        |bytes| cast_slice_mut::<u8, u16>(bytes).reinterpret_cast_mut();
}
