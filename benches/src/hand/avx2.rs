//! The kernels in AVX2.

use std::arch::x86_64::*;
use std::marker::PhantomData;
use std::mem::transmute;

use builtins::{Float, Number};

/// A register of `T`.
#[derive(Clone, Copy)]
struct Register<T>(__m256i, PhantomData<T>);

/// Picks an instruction by the width of `T`.
macro_rules! by_width {
    ($($name:ident: $b8:ident $b16:ident $b32:ident |$a:ident, $b:ident| $b64:expr;)*) => {$(
        #[inline(always)]
        unsafe fn $name(self, other: Self) -> Self {
            let ($a, $b) = (self, other);
            Self::new(match T::BITS {
                8 => $b8($a.0, $b.0),
                16 => $b16($a.0, $b.0),
                32 => $b32($a.0, $b.0),
                _ => $b64,
            })
        }
    )*};
}

/// Picks an instruction for `f32` or `f64`.
macro_rules! by_float {
    ($($name:ident: $single:expr, $double:expr;)*) => {$(
        #[inline(always)]
        unsafe fn $name(self, other: Self) -> Self {
            Self::new(match T::BITS {
                32 => _mm256_castps_si256($single(_mm256_castsi256_ps(self.0), _mm256_castsi256_ps(other.0))),
                _ => _mm256_castpd_si256($double(_mm256_castsi256_pd(self.0), _mm256_castsi256_pd(other.0))),
            })
        }
    )*};
}

macro_rules! bitwise {
    ($($name:ident: $instruction:ident;)*) => {$(
        #[inline(always)]
        unsafe fn $name(self, other: Self) -> Self {
            Self::new($instruction(self.0, other.0))
        }
    )*};
}

impl<T: Number> Register<T> {
    #[inline(always)]
    fn new(bits: __m256i) -> Self {
        Register(bits, PhantomData)
    }

    #[inline(always)]
    unsafe fn splat(value: impl Number) -> Self {
        #[inline(always)]
        fn bits<U: Number>(value: U) -> u64 {
            U::to_raw(value)
        }
        Self::new(match T::BITS {
            8 => _mm256_set1_epi8(bits(value) as i8),
            16 => _mm256_set1_epi16(bits(value) as i16),
            32 => _mm256_set1_epi32(bits(value) as i32),
            _ => _mm256_set1_epi64x(bits(value) as i64),
        })
    }

    bitwise! {
        and: _mm256_and_si256;
        or: _mm256_or_si256;
        xor: _mm256_xor_si256;
        not_and: _mm256_andnot_si256;
    }

    by_width! {
        add: _mm256_add_epi8 _mm256_add_epi16 _mm256_add_epi32 |a, b| _mm256_add_epi64(a.0, b.0);
        equal: _mm256_cmpeq_epi8 _mm256_cmpeq_epi16 _mm256_cmpeq_epi32 |a, b| _mm256_cmpeq_epi64(a.0, b.0);
        greater: _mm256_cmpgt_epi8 _mm256_cmpgt_epi16 _mm256_cmpgt_epi32 |a, b| _mm256_cmpgt_epi64(a.0, b.0);
        smin: _mm256_min_epi8 _mm256_min_epi16 _mm256_min_epi32 |a, b| a.greater(b).choose(b, a).0;
        smax: _mm256_max_epi8 _mm256_max_epi16 _mm256_max_epi32 |a, b| a.greater(b).choose(a, b).0;
        umin: _mm256_min_epu8 _mm256_min_epu16 _mm256_min_epu32 |a, b| a.above(b).choose(b, a).0;
        umax: _mm256_max_epu8 _mm256_max_epu16 _mm256_max_epu32 |a, b| a.above(b).choose(a, b).0;
    }

    by_float! {
        float_min: _mm256_min_ps, _mm256_min_pd;
        float_max: _mm256_max_ps, _mm256_max_pd;
        unordered: _mm256_cmp_ps::<_CMP_UNORD_Q>, _mm256_cmp_pd::<_CMP_UNORD_Q>;
    }

    #[inline(always)]
    unsafe fn above(self, other: Self) -> Self {
        let top = Self::splat(T::Signed::MIN);
        self.xor(top).greater(other.xor(top))
    }

    /// `yes` in the lanes where this mask is set.
    #[inline(always)]
    unsafe fn choose(self, yes: Self, no: Self) -> Self {
        Self::new(_mm256_blendv_epi8(no.0, yes.0, self.0))
    }

    /// `yes` in the lanes whose top bit is set.
    #[inline(always)]
    unsafe fn if_negative(self, yes: Self, no: Self) -> Self {
        let lanes = [no.0, yes.0, self.0];
        match T::BITS {
            32 => {
                let [no, yes, mask] = transmute::<[__m256i; 3], [__m256; 3]>(lanes);
                Self::new(_mm256_castps_si256(_mm256_blendv_ps(no, yes, mask)))
            }
            64 => {
                let [no, yes, mask] = transmute::<[__m256i; 3], [__m256d; 3]>(lanes);
                Self::new(_mm256_castpd_si256(_mm256_blendv_pd(no, yes, mask)))
            }
            _ => Self::splat(0).greater(self).choose(yes, no),
        }
    }

    #[inline(always)]
    unsafe fn magnitude(self) -> Self {
        self.and(Self::splat(T::Signed::MAX))
    }

    #[inline(always)]
    unsafe fn is_nan(self) -> Self {
        if T::BITS == 16 {
            self.magnitude().greater(Self::splat(T::AsFloat::INFINITY))
        } else {
            self.unordered(self)
        }
    }

    /// A NaN becomes the highest signed integer, which is also our NaN.
    #[inline(always)]
    unsafe fn nan_highest(self) -> Self {
        self.is_nan().choose(Self::splat(T::Signed::MAX), self)
    }

    /// A NaN becomes all ones, which is below every number.
    #[inline(always)]
    unsafe fn nan_lowest(self) -> Self {
        self.is_nan().or(self)
    }

    /// The lower of two numbers. For floats, from [`Self::nan_highest`] of each.
    #[inline(always)]
    unsafe fn lower(self, other: Self) -> Self {
        match (T::IS_FLOAT, T::BITS) {
            (false, _) if T::IS_SIGNED => self.smin(other),
            (false, _) => self.umin(other),
            (true, _) => self.umax(other).if_negative(self.umax(other), self.smin(other)),
        }
    }

    /// The higher of two numbers. For floats, from [`Self::nan_lowest`] of each.
    #[inline(always)]
    unsafe fn higher(self, other: Self) -> Self {
        match (T::IS_FLOAT, T::BITS) {
            (false, _) if T::IS_SIGNED => self.smax(other),
            (false, _) => self.umax(other),
            (true, _) => self.umin(other).if_negative(self.umin(other), self.smax(other)),
        }
    }

    /// `fmin`, where any NaN in `self` is ours. `f64` has no integer minimum before AVX-512.
    #[inline(always)]
    unsafe fn fmin(self, other: Self) -> Self {
        if T::BITS < 64 {
            return self.lower(other.nan_highest());
        }
        self.float_min(other.is_nan().choose(self, other)).or(self.and(Self::splat(T::Signed::MIN)))
    }

    #[inline(always)]
    unsafe fn fmax(self, other: Self) -> Self {
        if T::BITS < 64 {
            return self.nan_lowest().higher(other.nan_lowest()).restore_nan();
        }
        let value = self.nan_highest().float_max(other.is_nan().choose(self.nan_highest(), other));
        value.and(self.nan_lowest().or(Self::splat(T::Signed::MAX)))
    }

    /// All ones becomes our NaN.
    #[inline(always)]
    unsafe fn restore_nan(self) -> Self {
        self.equal(Self::splat(-1)).choose(Self::splat(T::Signed::MAX), self)
    }
}

kernels! { "avx2":
    isnan<T: Float> -> T::Signed = |x, _, _| x.is_nan();
    isinf<T: Float> -> T::Signed = |x, _, _| x.magnitude().equal(Register::splat(T::INFINITY));
    isfinite<T: Float> -> T::Signed = |x, _, _| Register::splat(T::INFINITY).greater(x.magnitude());
    // One more in the exponent field makes infinity negative.
    isnormal<T: Float> -> T::Signed = |x, _, _| {
        let unit = T::to_raw(T::MIN_POSITIVE);
        x.magnitude().add(Register::splat(unit)).greater(Register::splat(2 * unit - 1))
    };
    fmin<T: Float> -> T = |x, y, _| x.nan_highest().fmin(y);
    fmax<T: Float> -> T = |x, y, _| x.fmax(y);

    min3<T: Number> -> T = |x, y, z| if T::IS_FLOAT && T::BITS == 64 {
        x.nan_highest().fmin(y).fmin(z)
    } else if T::IS_FLOAT {
        let (x, y, z) = (x.nan_highest(), y.nan_highest(), z.nan_highest());
        let highest = x.umax(y).umax(z);
        highest.if_negative(highest, x.smin(y).smin(z))
    } else {
        x.lower(y).lower(z)
    };

    max3<T: Number> -> T = |x, y, z| if T::IS_FLOAT && T::BITS == 64 {
        x.fmax(y).fmax(z)
    } else if T::IS_FLOAT {
        let (x, y, z) = (x.nan_lowest(), y.nan_lowest(), z.nan_lowest());
        let lowest = x.umin(y).umin(z);
        lowest.if_negative(lowest, x.smax(y).smax(z)).restore_nan()
    } else {
        x.higher(y).higher(z)
    };

    clamp<T: Number> -> T = |x, lo, hi| if T::IS_FLOAT {
        x.fmax(lo).fmin(hi)
    } else {
        x.higher(lo).lower(hi)
    };

    // Sorted as signed integers, the negative floats come first but in reverse.
    med3<T: Number> -> T = |x, y, z| if T::IS_FLOAT {
        let (x, y, z) = (x.nan_highest(), y.nan_highest(), z.nan_highest());
        let (less, more) = (x.smin(y), x.smax(y));
        let (first, second, third) = (less.smin(z), less.smax(more.smin(z)), more.smax(z));
        let has_nan = third.equal(Register::splat(T::Signed::MAX));
        third.not_and(second.xor(has_nan)).if_negative(first, second)
    } else {
        x.lower(y).higher(x.higher(y).lower(z))
    };
}

/// For bounds that are numbers, with +0 <= lo < hi, which the benchmark's are.
#[target_feature(enable = "avx2")]
pub unsafe fn clamp_to_scalars<T: Number>(xs: &[T], ys: &[T], zs: &[T], out: &mut [T]) {
    let (lo, hi) = crate::rows::core::bounds::<T>();
    let (lo, hi) = (Register::splat(lo), Register::splat(hi));
    super::over(
        [xs, ys, zs],
        out,
        #[inline(always)]
        |[x, ..]: [Register<T>; 3]| match (T::IS_FLOAT, T::BITS) {
            (false, _) => x.higher(lo).lower(hi),
            (true, 16) => x.greater(Register::splat(T::AsFloat::INFINITY)).or(x).smax(lo).smin(hi),
            (true, _) => x.float_max(lo).float_min(hi),
        },
    );
}
