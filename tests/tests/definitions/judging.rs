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
    let passing = |signature, x: u64, around: u64| {
        let passes =
            |offset: &i64| judge(signature, &[&[x]], &[&[around.wrapping_add_signed(*offset)]]).is_some();
        Vec::from_iter((-2..=2).filter(passes))
    };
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
