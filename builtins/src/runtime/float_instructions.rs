//! `host = "sqrt"` and `host = "mul_add"`. Without `std`, only intrinsics reach these instructions. LLVM sees
//! through the register around the one lane, and vectorises them.

use super::Context;

/// `f32` and `f64`. Each function gives `None` where the instruction may be missing.
pub trait FloatInstructions: Sized {
    #[inline(always)]
    fn sqrt(_: Context, _: Self) -> Option<Self> {
        None
    }

    #[inline(always)]
    fn mul_add(_: Context, _: Self, _: Self, _: Self) -> Option<Self> {
        None
    }
}

#[allow(unused_macros, reason = "some targets have neither")]
macro_rules! instructions {
    ($($float:ident, $feature:literal: |$x:ident| $root:expr, |$a:ident, $b:ident, $c:ident| $fused:expr;)*) => {$(
        impl super::FloatInstructions for $float {
            #[inline(always)]
            fn sqrt(_: super::Context, $x: $float) -> Option<$float> {
                // SAFETY: the module is only compiled for machines that have the instruction.
                Some(unsafe { $root })
            }

            #[inline(always)]
            fn mul_add(context: super::Context, a: $float, b: $float, c: $float) -> Option<$float> {
                #[inline]
                #[target_feature(enable = $feature)]
                fn fused($a: $float, $b: $float, $c: $float) -> $float {
                    $fused
                }
                // SAFETY: a context fuses only on a machine that has the feature.
                if context.fuses() { Some(unsafe { fused(a, b, c) }) } else { None }
            }
        }
    )*};
}

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod x86_64 {
    use core::arch::x86_64::*;

    instructions! {
        f32, "fma": |x| _mm_cvtss_f32(_mm_sqrt_ss(_mm_set_ss(x))),
            |a, b, c| _mm_cvtss_f32(_mm_fmadd_ss(_mm_set_ss(a), _mm_set_ss(b), _mm_set_ss(c)));
        f64, "fma": |x| _mm_cvtsd_f64(_mm_sqrt_sd(_mm_set_sd(x), _mm_set_sd(x))),
            |a, b, c| _mm_cvtsd_f64(_mm_fmadd_sd(_mm_set_sd(a), _mm_set_sd(b), _mm_set_sd(c)));
    }
}

#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod aarch64 {
    use core::arch::aarch64::*;

    instructions! {
        f32, "neon": |x| vget_lane_f32::<0>(vsqrt_f32(vdup_n_f32(x))),
            |a, b, c| vfmas_lane_f32::<0>(c, a, vdup_n_f32(b));
        f64, "neon": |x| vget_lane_f64::<0>(vsqrt_f64(vdup_n_f64(x))),
            |a, b, c| vfmad_lane_f64::<0>(c, a, vdup_n_f64(b));
    }
}

#[cfg(not(any(
    all(target_arch = "x86_64", target_feature = "sse2"),
    all(target_arch = "aarch64", target_feature = "neon")
)))]
mod elsewhere {
    impl super::FloatInstructions for f32 {}
    impl super::FloatInstructions for f64 {}
}
