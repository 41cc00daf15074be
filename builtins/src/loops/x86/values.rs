//! The minimum family on vectors of `f32` and `f64`, in SSE2. Providing for NaNs takes several times the
//! instructions, so each builtin has a short formula, and a general one for when a lane needs that.

use core::arch::x86_64::*;
use core::marker::PhantomData;
use core::ops::{BitAnd, BitOr, BitXor};

use crate::prelude::*;
use crate::runtime::{computed_lanes, lane_or_scalar, same};
use crate::shape::{Lanes, OrScalar, Width};

/// A register of `f32` or `f64`, or of masks for them.
#[derive(Clone, Copy)]
struct Register<T>(__m128, PhantomData<T>);

macro_rules! instructions {
    ($($(impl $trait:ident:)? fn $name:ident = $single:ident, $double:ident;)*) => {$(
        impl<T: Number> $($trait for)? Register<T> {
            $(instructions!(@output $trait);)?

            #[inline(always)]
            fn $name(self, other: Self) -> Self {
                use core::mem::transmute_copy as cast;
                // SAFETY: the build has SSE2, and the casts are between its registers.
                unsafe {
                    match T::BITS {
                        32 => cast(&$single(cast(&self), cast(&other))),
                        _ => cast(&$double(cast(&self), cast(&other))),
                    }
                }
            }
        }
    )*};
    (@output $trait:ident) => { type Output = Self; };
}

instructions! {
    // A tie or a NaN gives the second operand.
    fn min = _mm_min_ps, _mm_min_pd;
    fn max = _mm_max_ps, _mm_max_pd;
    fn unordered = _mm_cmpunord_ps, _mm_cmpunord_pd;
    fn not_and = _mm_andnot_ps, _mm_andnot_pd;
    fn equal_words = _mm_cmpeq_epi32, _mm_cmpeq_epi32;
    impl BitAnd: fn bitand = _mm_and_ps, _mm_and_pd;
    impl BitOr: fn bitor = _mm_or_ps, _mm_or_pd;
    impl BitXor: fn bitxor = _mm_xor_ps, _mm_xor_pd;
}

impl<T: Number> Register<T> {
    const LANES: usize = 16 / size_of::<T>();

    #[inline(always)]
    fn from_fn(lane: impl Fn(usize) -> T) -> Self {
        // SAFETY: each array has a register's size when it is chosen.
        unsafe {
            match T::BITS {
                32 => core::mem::transmute_copy(&[lane(0), lane(1), lane(2), lane(3)]),
                _ => core::mem::transmute_copy(&[lane(0), lane(1)]),
            }
        }
    }

    #[inline(always)]
    fn splat(bits: T::Signed) -> Self {
        Self::from_fn(|_| same(bits))
    }

    #[inline(always)]
    fn lanes(&self) -> &[T] {
        // SAFETY: a register holds this many, and any bits are a number.
        unsafe { core::slice::from_raw_parts((&raw const self.0).cast(), Self::LANES) }
    }

    /// Whether the top bit of any lane is set.
    #[inline(always)]
    fn any(self) -> bool {
        // SAFETY: the build has SSE2.
        unsafe {
            (if T::BITS == 32 { _mm_movemask_ps(self.0) } else { _mm_movemask_pd(_mm_castps_pd(self.0)) })
                != 0
        }
    }

    /// As `unordered`, which LLVM does not fold for constants.
    #[inline(always)]
    fn either_nan(self, other: Self) -> Self {
        let is_nan =
            |register: Self, lane: usize| op_is_nan::<T::AsFloat, T::AsFloat>(same(register.lanes()[lane]));
        Self::from_fn(|lane| same(-i64::from(is_nan(self, lane) | is_nan(other, lane))))
    }

    /// `yes` where this mask is set.
    #[inline(always)]
    fn choose(self, yes: Self, no: Self) -> Self {
        (self & yes) | self.not_and(no)
    }

    #[inline(always)]
    fn sign(self) -> Self {
        self & Self::splat(T::Signed::MIN)
    }

    /// The sign, with every other bit set.
    #[inline(always)]
    fn sign_mask(self) -> Self {
        self | Self::splat(T::Signed::MAX)
    }

    #[inline(always)]
    fn fmin(self, other: Self) -> Self {
        let first = self.unordered(self).choose(Self::splat(T::Signed::MAX), self);
        first.min(other.unordered(other).choose(first, other)) | first.sign()
    }

    #[inline(always)]
    fn fmax(self, other: Self) -> Self {
        let is_nan = self.unordered(self);
        let first = is_nan.choose(Self::splat(T::Signed::MAX), self);
        first.max(other.unordered(other).choose(first, other)) & (self | is_nan).sign_mask()
    }

    /// Of numbers. The instructions give the size, and most of the operands have the sign.
    #[inline(always)]
    fn median(self, y: Self, z: Self) -> Self {
        let (middle, majority) = (self.max(y).min(z).max(self.min(y)), (self & y) | ((self | y) & z));
        middle ^ (middle ^ majority).sign()
    }
}

/// Where the build has wider registers, LLVM's use of them for the whole definition is as fast.
const LONGEST: usize = if cfg!(target_feature = "avx2") { 16 } else { usize::MAX };

macro_rules! formulas {
    ($($name:ident($x:ident $(, $rest:ident: $kind:ty)*) => if $redo:expr => $general:expr, else $short:expr;)*) => {$(
        impl $name::Body<'_> {
            #[inline(always)]
            pub(crate) fn own_lane_loop<T: Number, V: Lanes<T>>(($x, $($rest),*): (V, $($kind),*)) -> Option<V> {
                if const { !T::IS_FLOAT || T::BITS == 16 || size_of::<V>() < 16 || size_of::<V>() > LONGEST } {
                    return None;
                }
                let firsts = (0..computed_lanes::<V>()).step_by(Register::<T>::LANES);
                let (mut out, mut any_redo) = (V::default(), Register::<T>::splat(Number::ZERO));
                for first in firsts.clone() {
                    formulas!(@store out, first, $x $($rest)* => $short);
                    // A lane that pads three may hold anything.
                    let is_used = Register::from_fn(|lane| same(-i64::from(first + lane < V::Width::LANES)));
                    any_redo = any_redo | ($redo & is_used);
                }
                if any_redo.any() {
                    rarely();
                    for first in firsts {
                        formulas!(@store out, first, $x $($rest)* => $general);
                    }
                }
                Some(out)
            }
        }
    )*};
    (@store $out:ident, $first:ident, $($x:ident)* => $value:expr) => {
        $(let $x = Register::from_fn(|lane| lane_or_scalar(&$x, $first + lane));)*
        $out.storage_mut()[$first..][..Register::<T>::LANES].copy_from_slice($value.lanes());
    };
}

/// Marks its branch as the unlikely one.
#[cold]
#[inline(always)]
fn rarely() {}

// The instructions give the right size, and the operands' signs give that of a zero.
formulas! {
    fmin(x, y: impl OrScalar<T, V::Width>) => if x.unordered(y) => x.fmin(y), else x.min(y) | x.sign();
    fmax(x, y: impl OrScalar<T, V::Width>) => if x.unordered(y) => x.fmax(y), else x.max(y) & x.sign_mask();
    min3(x, y: V, z: V) =>
        if x.unordered(y) | z.unordered(z) => x.fmin(y).fmin(z),
        else x.min(y).min(z) | (x | y).sign();
    max3(x, y: V, z: V) =>
        if x.unordered(y) | z.unordered(z) => x.fmax(y).fmax(z),
        else x.max(y).max(z) & (x & y).sign_mask();
    med3(x, y: V, z: V) =>
        if x.unordered(y) | z.unordered(z) => (x.unordered(y) | z.unordered(z)).choose(x.fmin(y).fmin(z), x.median(y, z)),
        else x.median(y, z);
    // The test is of the bounds alone, so for constants it is settled when the caller is compiled.
    clamp(x, lo: impl OrScalar<T, V::Width>, hi: impl OrScalar<T, V::Width>) =>
        if lo.either_nan(hi) | lo.equal_words(Register::splat(T::Signed::MIN)) | hi.equal_words(Register::splat(Number::ZERO))
            => x.fmax(lo).fmin(hi),
        else x.max(lo).min(hi);
}
