//! The traits in the signatures of builtins, for code that is generic over scalars and vectors.
//! All are sealed. The structs hold the vectors' swizzles.
//!
//! ```
//! use builtins::shape::Lanes;
//! use builtins::{Float, Float2, fmax};
//!
//! fn relu<T: Float, V: Lanes<T>>(x: V) -> V {
//!     fmax(x, T::ZERO)
//! }
//!
//! assert_eq!(relu(-1.0f64), 0.0);
//! assert_eq!(relu(Float2::from([-1.0, 2.0])).to_array(), [0.0, 2.0]);
//! ```

use core::fmt::Debug;

use half::{bf16, f16};

use crate::runtime::{Repeated, Source};
pub use crate::vector::swizzles::{Eight, Sixteen, Xy, Xyz, Xyzw};
use crate::{Int, Scalar, Signed};

pub(crate) mod sealed {
    pub trait Value {}
    pub trait Width {}
    pub trait Operand<T> {}
}

/// A scalar or a vector.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a scalar or a vector")]
pub trait Value: Copy + Debug + Default + PartialEq + Send + Sync + 'static + sealed::Value {
    /// The type of each lane.
    type Scalar: Scalar;
    /// The number of lanes, as a type.
    type Width: Width;

    /// The value whose lanes are `lane(0)`, `lane(1)` and so on.
    #[inline]
    fn from_fn(mut lane: impl FnMut(usize) -> Self::Scalar) -> Self {
        let mut value = Self::default();
        for index in 0..Self::Width::LANES {
            value.storage_mut()[index] = lane(index);
        }
        value
    }

    /// One lane. A scalar has lane 0.
    ///
    /// # Panics
    /// If there is no such lane.
    #[inline]
    #[track_caller]
    fn lane(&self, index: usize) -> Self::Scalar {
        self.storage()[..Self::Width::LANES][index]
    }

    /// Those of `lanes` that a swizzle's letters name.
    #[doc(hidden)]
    #[inline(always)]
    fn swizzled(lanes: &[Self::Scalar], letters: &str) -> Self {
        // In ASCII, `w` comes before the other three.
        Self::from_fn(|lane| lanes[usize::from(letters.as_bytes()[lane] - b'w' + 3) % 4])
    }

    /// The lanes, with the fourth that pads three.
    #[doc(hidden)]
    fn storage(&self) -> &[Self::Scalar];

    #[doc(hidden)]
    fn storage_mut(&mut self) -> &mut [Self::Scalar];
}

/// A `T`, or a vector of `T`.
#[diagnostic::on_unimplemented(
    message = "expected a scalar or a vector of the right type, found `{Self}`",
    note = "for a slice, call the builtin's `slice` or `in_place` form"
)]
pub trait Lanes<T>: Value<Scalar = T> + OrScalar<T, <Self as Value>::Width> {}

/// A vector of `T` of width `W`, or a `T` that stands for every lane.
#[diagnostic::on_unimplemented(
    message = "expected `{T}` or a vector of it as wide as the other arguments, found `{Self}`"
)]
pub trait OrScalar<T, W: Width>: Value<Scalar = T> {
    #[doc(hidden)]
    #[inline(always)]
    fn lane_or_scalar(&self, index: usize) -> T
    where
        T: Copy,
    {
        self.storage()[if Self::Width::LANES == 1 { 0 } else { index }]
    }
}

impl<T: Scalar> sealed::Value for T {}

#[diagnostic::do_not_recommend]
impl<T: Scalar> Value for T {
    type Scalar = T;
    type Width = Count<1>;

    #[inline(always)]
    fn storage(&self) -> &[T] {
        core::slice::from_ref(self)
    }

    #[inline(always)]
    fn storage_mut(&mut self) -> &mut [T] {
        core::slice::from_mut(self)
    }
}

#[diagnostic::do_not_recommend]
impl<T: Scalar, W: Width> OrScalar<T, W> for T {}

/// `N` lanes. A scalar has one.
#[derive(Clone, Copy, Debug)]
pub enum Count<const N: usize> {}

/// A [`Count`] that OpenCL has: 1, 2, 3, 4, 8 or 16.
pub trait Width: sealed::Width {
    /// The number of lanes.
    const LANES: usize;
    /// This many lanes of `T`.
    type Of<T: Scalar>: Lanes<T, Width = Self>;
    /// The lane of a mask that is `M` in vectors: for a scalar it is `i32`.
    type Truth<M: Signed>: Signed;
}

macro_rules! widths {
    ($($lanes:literal: $of:ty, $truth:ty;)*) => {$(
        impl sealed::Width for Count<$lanes> {}
        impl Width for Count<$lanes> {
            const LANES: usize = $lanes;
            type Of<T: Scalar> = $of;
            type Truth<M: Signed> = $truth;
        }
    )*};
}
widths! {
    1: T, i32;
    2: T::Vector2, M;
    3: T::Vector3, M;
    4: T::Vector4, M;
    8: T::Vector8, M;
    16: T::Vector16, M;
}

/// As many lanes of `T` as `V` has: `Like<Float4, u8>` is `Uchar4`.
pub type Like<V, T> = <<V as Value>::Width as Width>::Of<T>;

/// What a relational gives for a `V`: an `i32` of 0 or 1 for a scalar, and lanes of `M` that are
/// 0 or -1 for a vector.
pub type Mask<V, M> = Like<V, <<V as Value>::Width as Width>::Truth<M>>;

/// The signed integer `M`, or the unsigned one of its width.
#[diagnostic::on_unimplemented(
    message = "a mask here is `{M}` or its unsigned counterpart, not `{Self}`",
    note = "a mask is as wide as the values that it chooses between"
)]
pub trait MaskOf<M: Signed>: Int {}

#[diagnostic::do_not_recommend]
impl<M: Signed> MaskOf<M> for M {}
#[diagnostic::do_not_recommend]
impl MaskOf<i8> for u8 {}
#[diagnostic::do_not_recommend]
impl MaskOf<i16> for u16 {}
#[diagnostic::do_not_recommend]
impl MaskOf<i32> for u32 {}
#[diagnostic::do_not_recommend]
impl MaskOf<i64> for u64 {}

/// An argument of a slice form: a reference to a slice, an array or a `Vec` of `T`, or a `T` that
/// stands for every element.
#[diagnostic::on_unimplemented(
    message = "expected `{T}` or a reference to a slice, array or `Vec` of it, found `{Self}`"
)]
pub trait Operand<T>: sealed::Operand<T> {
    #[doc(hidden)]
    type Source<R>: Source<R, Item = T>;

    #[doc(hidden)]
    fn into_source<R>(self) -> Self::Source<R>;
}

impl<T, S: AsRef<[T]> + ?Sized> sealed::Operand<T> for &S {}

#[diagnostic::do_not_recommend]
impl<'a, T: Scalar, S: AsRef<[T]> + ?Sized> Operand<T> for &'a S {
    type Source<R> = &'a [T];

    #[inline(always)]
    fn into_source<R>(self) -> &'a [T] {
        self.as_ref()
    }
}

// With one impl for every `T`, a wrong argument would be taken for the scalar and get two errors.
macro_rules! scalars {
    ($($scalar:ident)*) => {$(
        #[diagnostic::do_not_recommend]
        impl Lanes<$scalar> for $scalar {}

        impl sealed::Operand<$scalar> for $scalar {}

        #[diagnostic::do_not_recommend]
        impl Operand<$scalar> for $scalar {
            type Source<R> = Repeated<$scalar>;

            #[inline(always)]
            fn into_source<R>(self) -> Repeated<$scalar> {
                Repeated(self)
            }
        }
    )*};
}
scalars!(bool i8 u8 i16 u16 i32 u32 i64 u64 f16 bf16 f32 f64);
