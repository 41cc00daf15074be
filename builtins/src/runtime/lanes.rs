//! What a lifted function needs to run a scalar body over lanes.

use super::Context;
use crate::shape::{Count, OrScalar, Value, Width};
use crate::{Int, Scalar, Signed};

/// How many lanes to compute for a `V`. Three would be scalarised, so a fourth is computed too.
#[inline(always)]
pub const fn computed_lanes<V: Value>() -> usize {
    <V::Width as Width>::LANES.next_power_of_two()
}

/// Stops LLVM from vectorising a caller's loop across values that each fill a register already. On
/// x86-64 it would transpose them, at several times the cost.
///
/// A classification is the one kind that it can widen across values at no cost. It does not for sixteen
/// wide lanes, which it gathers one by one with AVX-512, nor for 16-bit lanes without AVX2.
#[inline(always)]
pub fn keep_in_register<V: Value>(classifies: bool) {
    let widens =
        if size_of::<V::Scalar>() == 2 { cfg!(target_feature = "avx2") } else { computed_lanes::<V>() <= 8 };
    if size_of::<V>() >= 16 && !(classifies && widens) {
        stop_loop_vectoriser();
    }
}

#[inline(always)]
pub(crate) fn stop_loop_vectoriser() {
    #[cfg(all(target_arch = "x86_64", not(miri)))]
    // SAFETY: it has no instructions.
    unsafe {
        core::arch::asm!("", options(nomem, nostack, preserves_flags))
    }
}

#[inline(always)]
pub fn lane<V: Value>(value: &V, lane: usize) -> V::Scalar {
    value.storage()[lane]
}

#[inline(always)]
pub fn set_lane<V: Value>(value: &mut V, lane: usize, to: V::Scalar) {
    value.storage_mut()[lane] = to;
}

#[inline(always)]
pub fn lane_or_scalar<T: Scalar, W: Width, S: OrScalar<T, W>>(value: &S, lane: usize) -> T {
    value.lane_or_scalar(lane)
}

#[inline(always)]
pub fn all_lanes<V: Value<Width = Count<N>>, const N: usize>(value: &V) -> [V::Scalar; N] {
    let mut lanes = [Default::default(); N];
    lanes.copy_from_slice(&value.storage()[..N]);
    lanes
}

#[inline(always)]
pub fn from_lanes<V: Value<Width = Count<N>>, const N: usize>(lanes: [V::Scalar; N]) -> V {
    let mut value = V::default();
    value.storage_mut()[..N].copy_from_slice(&lanes);
    value
}

/// Runs `each` lane of a `V` down the common path, which is packed code, and again in full if one is rare.
#[inline(always)]
pub fn lanes_around_rare_paths<V: Value, R: Default>(each: impl Fn(Context, usize, &mut R) + Copy) -> R {
    match Context::PLAIN.on_common_path(every_lane::<V, R, _>, each) {
        (results, false) => results,
        (_, true) => every_lane_in_full::<V, R>(each),
    }
}

#[cold]
#[inline(never)]
fn every_lane_in_full<V: Value, R: Default>(each: impl Fn(Context, usize, &mut R)) -> R {
    every_lane::<V, R, _>(Context::PLAIN, each)
}

#[inline(always)]
pub(super) fn every_lane<V: Value, R: Default, Each: Fn(Context, usize, &mut R)>(
    context: Context,
    each: Each,
) -> R {
    let (mut results, mut lane) = (R::default(), 0);
    while lane < computed_lanes::<V>() {
        each(context.when(lane < V::Width::LANES), lane, &mut results);
        lane += 1;
    }
    results
}

#[inline(always)]
pub const fn is_vector<V: Value>() -> bool {
    <V::Width as Width>::LANES > 1
}

/// OpenCL's truth: 1 in a scalar, and -1 in a lane.
#[inline(always)]
pub fn write_mask<M: Signed>(truth: bool, in_lane: bool) -> M {
    M::from_raw(if in_lane { (truth as u64).wrapping_neg() } else { truth as u64 })
}

/// A scalar is true if it is not zero, and a lane if its top bit is set.
#[inline(always)]
pub fn read_mask<M: Int>(mask: M, in_lane: bool) -> bool {
    if in_lane { super::cast::<M::Signed, M>(mask) < crate::Number::ZERO } else { mask != M::ZERO }
}
