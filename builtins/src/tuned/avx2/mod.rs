//! Slice loops in AVX2 intrinsics, for what LLVM does not make of safe Rust.

#[macro_use]
mod blocks;
mod conversion;
mod ordering;
mod rounding;

use core::arch::x86_64::*;

#[target_feature(enable = "avx2")]
#[inline]
fn unordered(x: __m256, y: __m256) -> __m256 {
    _mm256_cmp_ps::<_CMP_UNORD_Q>(x, y)
}

/// The lanes in which any of the registers has a NaN.
#[target_feature(enable = "avx2")]
#[inline]
fn nan_lanes([a, b, c, d]: [__m256; 4]) -> __m256 {
    _mm256_or_ps(unordered(a, b), unordered(c, d))
}

/// Results that hold unless one is NaN.
#[target_feature(enable = "avx2")]
#[inline]
fn unless_nan(block: [__m256; 4]) -> ([__m256; 4], __m256) {
    (block, nan_lanes(block))
}

/// Results that always hold.
#[target_feature(enable = "avx2")]
#[inline]
fn certain<Block>(block: Block) -> (Block, __m256) {
    (block, _mm256_setzero_ps())
}
