//! The minimum family on vectors of `f32` and `f64`, in SSE2. Providing for NaNs takes several times the
//! instructions, so these formulas do not, and decline if a lane needs it.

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

    /// LLVM would not fold the intrinsic for constants.
    #[inline(always)]
    fn unordered(self, other: Self) -> Self {
        let is_nan =
            |register: Self, lane: usize| op_is_nan::<T::AsFloat, T::AsFloat>(same(register.lanes()[lane]));
        Self::from_fn(|lane| same(-i64::from(is_nan(self, lane) | is_nan(other, lane))))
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
}

/// Where the build has wider registers, LLVM's use of them for the whole definition is as fast.
const LONGEST: usize = if cfg!(target_feature = "avx2") { 16 } else { usize::MAX };

macro_rules! formulas {
    ($($name:ident($x:ident $(, $rest:ident: $kind:ty)*) => $value:expr, unless $doubt:expr;)*) => {$(
        impl $name::Body {
            #[inline(always)]
            pub(crate) fn tuned_value<T: Number, V: Lanes<T>>(($x, $($rest),*): (V, $($kind),*)) -> Option<V> {
                if const { !T::IS_FLOAT || T::BITS == 16 || size_of::<V>() < 16 || size_of::<V>() > LONGEST } {
                    return None;
                }
                let (mut out, mut doubts) = (V::default(), Register::<T>::splat(Number::ZERO));
                for first in (0..computed_lanes::<V>()).step_by(Register::<T>::LANES) {
                    let $x = Register::from_fn(|lane| lane_or_scalar(&$x, first + lane));
                    $(let $rest = Register::from_fn(|lane| lane_or_scalar(&$rest, first + lane));)*
                    out.storage_mut()[first..][..Register::<T>::LANES].copy_from_slice($value.lanes());
                    // A lane that pads three may hold anything.
                    let is_used = Register::from_fn(|lane| same(-i64::from(first + lane < V::Width::LANES)));
                    doubts = doubts | ($doubt & is_used);
                }
                if doubts.any() {
                    rarely();
                    return None;
                }
                Some(out)
            }
        }
    )*};
}

/// Marks its branch as the unlikely one.
#[cold]
#[inline(always)]
fn rarely() {}

// The instructions give the right size, and the operands' signs give that of a zero.
formulas! {
    fmin(x, y: impl OrScalar<T, V::Width>) => x.min(y) | x.sign(), unless x.unordered(y);
    fmax(x, y: impl OrScalar<T, V::Width>) => x.max(y) & x.sign_mask(), unless x.unordered(y);
    min3(x, y: V, z: V) => x.min(y).min(z) | (x | y).sign(), unless x.unordered(y) | z.unordered(z);
    max3(x, y: V, z: V) => x.max(y).max(z) & (x & y).sign_mask(), unless x.unordered(y) | z.unordered(z);
    med3(x, y: V, z: V) => {
        let (middle, majority) = (x.max(y).min(z).max(x.min(y)), (x & y) | ((x | y) & z));
        middle ^ (middle ^ majority).sign()
    }, unless x.unordered(y) | z.unordered(z);
    // The doubt is of the bounds alone, so for constants it is settled when the caller is compiled.
    clamp(x, lo: impl OrScalar<T, V::Width>, hi: impl OrScalar<T, V::Width>) => x.max(lo).min(hi),
        unless lo.unordered(hi) | lo.equal_words(Register::splat(T::Signed::MIN)) | hi.equal_words(Register::splat(Number::ZERO));
}
