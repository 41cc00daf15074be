//! The vector types, with OpenCL's names, sizes and alignments.

mod interchange;
mod operators;
pub(crate) mod swizzles;

use core::fmt;
use core::ops::{Index, IndexMut};

use half::{bf16, f16};

use crate::Scalar;
use crate::shape::{Count, Lanes, Like, OrScalar, Value, sealed};

/// A scalar's vector types.
#[doc(hidden)]
pub trait HasVectors: Sized {
    type Vector2: Lanes<Self, Width = Count<2>>;
    type Vector3: Lanes<Self, Width = Count<3>>;
    type Vector4: Lanes<Self, Width = Count<4>>;
    type Vector8: Lanes<Self, Width = Count<8>>;
    type Vector16: Lanes<Self, Width = Count<16>>;
}

macro_rules! vector {
    ($name:ident = [$scalar:ident; $lanes:literal], stored $stored:literal, align $align:literal, $bytes:ident) => {
        #[doc = concat!($lanes, " lanes of `", stringify!($scalar), "`. Its size and alignment are ", $align, " bytes.")]
        #[derive(Clone, Copy, Default)]
        #[repr(C, align($align))]
        pub struct $name([$scalar; $stored]);

        const _: () = assert!(size_of::<[$scalar; $stored]>() == $align);
        // SAFETY: zeros are a value of every scalar.
        unsafe impl bytemuck::Zeroable for $name {}
        // SAFETY: the array fills the type, as asserted, and its scalar has this trait.
        unsafe impl bytemuck::$bytes for $name {}

        impl $name {
            /// The vector with `value` in every lane.
            #[inline]
            pub const fn splat(value: $scalar) -> Self {
                Self([value; $stored])
            }

            /// The vector with these lanes.
            #[inline]
            pub const fn from_array(lanes: [$scalar; $lanes]) -> Self {
                // SAFETY: zeros are a value of every scalar.
                let mut vector: Self = unsafe { core::mem::zeroed() };
                *vector.0.first_chunk_mut().unwrap() = lanes;
                vector
            }

            /// The lanes.
            #[inline]
            pub const fn to_array(self) -> [$scalar; $lanes] {
                *self.0.first_chunk().unwrap()
            }

            /// The vector of `function`'s result for each lane.
            #[inline]
            pub fn map<U: Scalar>(self, mut function: impl FnMut($scalar) -> U) -> Like<Self, U> {
                Value::from_fn(|lane| function(self.0[lane]))
            }
        }

        impl From<[$scalar; $lanes]> for $name {
            #[inline]
            fn from(lanes: [$scalar; $lanes]) -> Self {
                Self::from_array(lanes)
            }
        }

        impl From<$name> for [$scalar; $lanes] {
            #[inline]
            fn from(vector: $name) -> Self {
                vector.to_array()
            }
        }

        impl Index<usize> for $name {
            type Output = $scalar;

            #[inline]
            fn index(&self, lane: usize) -> &$scalar {
                &self.0[..$lanes][lane]
            }
        }

        impl IndexMut<usize> for $name {
            #[inline]
            fn index_mut(&mut self, lane: usize) -> &mut $scalar {
                &mut self.0[..$lanes][lane]
            }
        }

        impl PartialEq for $name {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                self.to_array() == other.to_array()
            }
        }

        impl fmt::Debug for $name {
            #[inline]
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_tuple(stringify!($name)).field(&self.to_array()).finish()
            }
        }

        impl sealed::Value for $name {}

        #[diagnostic::do_not_recommend]
        impl Value for $name {
            type Scalar = $scalar;
            type Width = Count<$lanes>;

            #[inline(always)]
            fn storage(&self) -> &[$scalar] {
                &self.0
            }

            #[inline(always)]
            fn storage_mut(&mut self) -> &mut [$scalar] {
                &mut self.0
            }
        }

        #[diagnostic::do_not_recommend]
        impl Lanes<$scalar> for $name {}

        #[diagnostic::do_not_recommend]
        impl OrScalar<$scalar, Count<$lanes>> for $name {}
    };
}

macro_rules! vectors {
    ($(
        $kind:ident $scalar:ident, $bytes:ident: $two:ident $three:ident $four:ident $eight:ident $sixteen:ident,
        align $by_two:literal $by_four:literal $by_eight:literal $by_sixteen:literal;
    )*) => {
        pub(crate) mod types {
            use super::*;
            $(
                vector!($two = [$scalar; 2], stored 2, align $by_two, $bytes);
                vector!($three = [$scalar; 3], stored 4, align $by_four, $bytes);
                vector!($four = [$scalar; 4], stored 4, align $by_four, $bytes);
                vector!($eight = [$scalar; 8], stored 8, align $by_eight, $bytes);
                vector!($sixteen = [$scalar; 16], stored 16, align $by_sixteen, $bytes);

                operators::$kind!($scalar: $two $three $four $eight $sixteen);
                swizzles::of!($scalar: $two $three $four $eight $sixteen);
                #[cfg(feature = "mint")]
                interchange::with_mint!($scalar: $two $three $four);
                #[cfg(feature = "serde")]
                interchange::with_serde!($scalar: $two 2, $three 3, $four 4, $eight 8, $sixteen 16);

                impl HasVectors for $scalar {
                    type Vector2 = $two;
                    type Vector3 = $three;
                    type Vector4 = $four;
                    type Vector8 = $eight;
                    type Vector16 = $sixteen;
                }
            )*
        }
    };
}

vectors! {
    logic bool, NoUninit: Bool2 Bool3 Bool4 Bool8 Bool16, align 2 4 8 16;
    integer i8, Pod: Char2 Char3 Char4 Char8 Char16, align 2 4 8 16;
    integer u8, Pod: Uchar2 Uchar3 Uchar4 Uchar8 Uchar16, align 2 4 8 16;
    integer i16, Pod: Short2 Short3 Short4 Short8 Short16, align 4 8 16 32;
    integer u16, Pod: Ushort2 Ushort3 Ushort4 Ushort8 Ushort16, align 4 8 16 32;
    integer i32, Pod: Int2 Int3 Int4 Int8 Int16, align 8 16 32 64;
    integer u32, Pod: Uint2 Uint3 Uint4 Uint8 Uint16, align 8 16 32 64;
    integer i64, Pod: Long2 Long3 Long4 Long8 Long16, align 16 32 64 128;
    integer u64, Pod: Ulong2 Ulong3 Ulong4 Ulong8 Ulong16, align 16 32 64 128;
    float f16, Pod: Half2 Half3 Half4 Half8 Half16, align 4 8 16 32;
    float bf16, Pod: Bfloat2 Bfloat3 Bfloat4 Bfloat8 Bfloat16, align 4 8 16 32;
    float f32, Pod: Float2 Float3 Float4 Float8 Float16, align 8 16 32 64;
    float f64, Pod: Double2 Double3 Double4 Double8 Double16, align 16 32 64 128;
}
