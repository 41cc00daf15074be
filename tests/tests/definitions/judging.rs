//! The oracle refuses what it should: a wrong second result, and a result beyond its bound.

use builtins_core::{Type, Value};
use builtins_tests::oracle;

use crate::overload;

/// Each value is its lanes' bits.
fn judge(signature: &str, args: &[&[u64]], results: &[&[u64]]) -> Option<f64> {
    let overload = overload(signature);
    let value = |(ty, lanes): (Type, &&[u64])| Value::from_fn(ty, |lane| lanes[lane]);
    let args = Vec::from_iter(overload.params.iter().copied().zip(args).map(value));
    oracle::judge(&overload, &args, &Vec::from_iter(overload.results().zip(results).map(value))).ok()
}

const ONE: u64 = 0x3f80_0000;
const LARGEST: u64 = 0x7f7f_ffff;
const INFINITY: u64 = 0x7f80_0000;
const MINUS: u64 = 0x8000_0000;

fn bits(value: f32) -> u64 {
    value.to_bits().into()
}

#[test]
fn every_result_must_be_there_and_right() {
    let frexp = |results| judge("(float, int) frexp(float)", &[&[ONE]], results);
    let half = [bits(0.5)];
    assert_eq!([frexp(&[&half, &[1]]), frexp(&[&half, &[0]]), frexp(&[&half])], [Some(0.0), None, None]);
}

#[test]
fn rsqrt_may_give_either_neighbour_but_an_exact_result_and_its_nan_are_fixed() {
    let passing = |signature, x: u64, around| passing(signature, &[&[x]], around);
    // The root of a half lies above 0x3f3504f3.
    assert_eq!(passing("float rsqrt(float)", bits(2.0), 0x3f35_04f3), [0, 1]);
    assert_eq!(passing("float rsqrt(float)", bits(4.0), bits(0.5)), [0]);
    assert_eq!(passing("float rsqrt(float)", bits(-1.0), 0x7fff_ffff), [0]);
    assert_eq!(passing("half rsqrt(half)", 0x4000, 0x39a8), [0]);
}

#[test]
fn a_length_is_measured_in_ulp_up_to_overflow() {
    let length = |x, y, result| judge("float length(float2)", &[&[x, y]], &[&[result]]);
    let of_three_and_four = |result| length(bits(3.0), bits(4.0), result);
    assert_eq!([3, 4].map(|ulps| of_three_and_four(bits(5.0) + ulps)), [Some(3.0), None]);
    assert_eq!([of_three_and_four(bits(-5.0)), of_three_and_four(INFINITY)], [None; 2]);
    assert_eq!([5, 8, 0].map(|result| length(3, 4, result)), [Some(0.0), Some(3.0), None]);
    assert_eq!([INFINITY, LARGEST].map(|result| length(LARGEST, LARGEST, result)), [Some(0.0), None]);
    assert_eq!([0, 1, MINUS].map(|result| length(MINUS, MINUS, result)), [Some(0.0), None, None]);
}

#[test]
fn every_lane_of_a_normalized_vector_counts() {
    let normalize = |result: [u64; 2]| judge("float2 normalize(float2)", &[&[bits(7.0), MINUS]], &[&result]);
    let results = [[ONE - 4, MINUS], [ONE - 5, MINUS], [ONE, 0], [ONE, MINUS + 1]];
    assert_eq!(results.map(normalize), [Some(4.0), None, None, None]);
}

/// The steps from `around` to each result that passes, of the five nearest.
fn passing(signature: &str, args: &[&[u64]], around: u64) -> Vec<i64> {
    let passes = |step: &i64| judge(signature, args, &[&[around.wrapping_add_signed(*step)]]).is_some();
    (-2..=2).filter(passes).collect()
}

#[test]
fn a_transcendental_may_give_either_neighbour_unless_the_result_is_exact() {
    // e lies above 0x402df854.
    assert_eq!(passing("float exp(float)", &[&[ONE]], 0x402d_f854), [0, 1]);
    assert_eq!(passing("float exp10(float)", &[&[bits(10.0)]], bits(1e10)), [0]);
    assert_eq!(passing("float log2(float)", &[&[bits(4.0)]], bits(2.0)), [0]);
    assert_eq!(
        passing("float rootn(float, int)", &[&[bits(243.0 * 2f32.powi(100))], &[5]], bits(3145728.0)),
        [0]
    );
    assert_eq!(passing("half exp(half)", &[&[0x3c00]], 0x4170), [0]);
    assert_eq!(passing("half hypot(half, half)", &[&[0x3c00], &[0x3c00]], 0x3da8), [0, 1]);
}

#[test]
fn the_zeros_infinities_and_nan_of_a_transcendental_are_fixed() {
    assert_eq!(passing("float log(float)", &[&[bits(-1.0)]], 0x7fff_fffd), [2]);
    assert_eq!(passing("float exp(float)", &[&[bits(89.0)]], INFINITY), [0]);
    let passes =
        |signature, x: f32| [0, MINUS].map(|zero| judge(signature, &[&[bits(x)]], &[&[zero]]).is_some());
    assert_eq!(passes("float sinpi(float)", -3.0), [false, true]);
    assert_eq!(passes("float exp(float)", -110.0), [true, false]);
}

#[test]
fn only_below_zero_is_lgamma_measured_in_the_ulp_of_one() {
    let lgamma = |x: f32, result: f64| judge("float lgamma(float)", &[&[bits(x)]], &[&[bits(result as f32)]]);
    let (ulp, root_of_pi) = (f64::from(f32::EPSILON), std::f64::consts::PI.sqrt());
    let (below, above) = ((root_of_pi * 8.0 / 15.0).ln(), (root_of_pi / 2.0).ln());
    assert_eq!([0.9, 1.1].map(|off| lgamma(-2.5, below + off * ulp).is_some()), [true, false]);
    assert_eq!([0.0, 0.2].map(|off| lgamma(1.5, above + off * ulp).is_some()), [true, false]);
}

#[test]
fn the_second_result_of_a_transcendental_counts() {
    let sincos = |cosine| judge("(float, float) sincos(float)", &[&[0]], &[&[0], &[cosine]]);
    assert_eq!([ONE, ONE - 1].map(sincos), [Some(0.0), None]);
    let lgamma_r = |sign| judge("(float, int) lgamma_r(float)", &[&[ONE]], &[&[0], &[sign]]);
    assert_eq!([1, 0].map(lgamma_r), [Some(0.0), None]);
}
