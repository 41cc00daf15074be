//! Several results, vector results, vectors of a fixed width, and `types(...)`.

use std::panic::{AssertUnwindSafe, catch_unwind};

use builtins::prelude::*;

#[builtin]
fn split<T: Int>(x: T, #[or_scalar] unit: T) -> (T, u8, bool) {
    (x / unit, (x % unit) as u8, x % unit == 0)
}

#[test]
fn a_tuple_has_a_vector_for_each_result() {
    assert_eq!(split(14i16, 7), (2, 0, 1));
    let expected = (Short3::from([0, 2, 2]), Uchar3::from([3, 0, 6]), Short3::from([0, -1, 0]));
    assert_eq!(split(Short3::from([3, 14, 20]), 7), expected);
}

#[test]
fn a_slice_form_has_an_output_for_each_result() {
    let xs = Vec::from_iter(0..300i32);
    let (mut quotients, mut rests, mut masks) = ([0; 300], [0; 300], [0; 300]);
    split::slice(&xs, 7, &mut quotients, &mut rests, &mut masks);
    for (at, x) in xs.into_iter().enumerate() {
        assert_eq!((quotients[at], rests[at], masks[at]), (x / 7, (x % 7) as u8, -i32::from(x % 7 == 0)));
    }
}

#[test]
fn no_output_is_written_if_one_has_another_length() {
    for lengths in [[2, 3, 3], [3, 2, 3], [3, 3, 4]] {
        let (mut quotients, mut rests, mut masks) =
            (vec![9; lengths[0]], vec![9; lengths[1]], vec![9; lengths[2]]);
        let call = || split::slice(&[1, 2, 3], 7, &mut quotients, &mut rests, &mut masks);
        let message = catch_unwind(AssertUnwindSafe(call)).unwrap_err().downcast::<String>().unwrap();
        assert!(message.starts_with("slices of unequal length"), "{message}");
        assert_eq!(
            (quotients, rests, masks),
            (vec![9; lengths[0]], vec![9; lengths[1]], vec![9; lengths[2]])
        );
    }
}

#[builtin]
fn unpack(word: u32) -> [f32; 2] {
    [(word & 255) as f32 / 256.0, (word >> 8) as u8 as f32 / 256.0]
}

#[builtin]
fn weigh<T: Float>(colour: [T; 3], weights: [T; 2], gain: T) -> T {
    (colour[0] * weights[0] + colour[2] * weights[1]) * gain
}

#[test]
fn an_array_of_a_fixed_length_is_a_vector_of_that_width() {
    let pair: Float2 = unpack(0x8040);
    assert_eq!(pair.to_array(), [0.25, 0.5]);
    let (colour, weights) = (Double3::from([1.0, 2.0, 3.0]), Double2::from([10.0, 100.0]));
    assert_eq!(weigh(colour, weights, 2.0), 620.0);
    assert_eq!(weigh(colour, weights, Double2::from([1.0, -1.0])).to_array(), [310.0, -310.0]);
}

#[builtin]
fn above<T: Number, const N: usize>(xs: [T; N], limit: T) -> ([bool; N], [u8; N], [T; N], bool) {
    (xs.map(|x| x > limit), xs.map(|x| x as u8), xs.map(|x| x - limit), xs[0] > limit)
}

#[builtin(bools)]
fn signs(x: i8) -> [bool; 2] {
    [x < 0, x > 0]
}

#[test]
fn an_array_of_any_length_has_the_arguments_width_and_a_scalar_is_width_one() {
    let expected = (Long2::from([-1, 0]), Uchar2::from([5, 1]), Double2::from([3.0, -1.0]), 1);
    assert_eq!(above(Double2::from([5.0, 1.0]), 2.0), expected);
    assert_eq!(above(5i64, 2), (1i32, 5u8, 3i64, 1i32));
    assert_eq!(signs(-3), Bool2::from([true, false]));
}

#[builtin(types(f32))]
fn halve<T: Float>(x: T) -> T {
    x * 0.5
}

#[builtin(types(u8, i8))]
fn narrowed<U: Int, T: Int>(x: T) -> U {
    x as U
}

#[builtin]
fn quarter(x: f64) -> f64 {
    halve(halve(x))
}

#[test]
fn a_list_of_types_binds_callers_but_not_definitions() {
    assert_eq!(size_of_val(&halve(3.0f32)), 4);
    assert_eq!(narrowed::<Uchar2>(Int2::from([257, -1])).to_array(), [1, 255]);
    assert_eq!(quarter(2.0), 0.5);
}

// The bodies are wrong on purpose, to show which ran.

#[builtin]
#[exact(T = u32, on = host, via = swapped)]
#[exact(T = u8, host = "overflowing_add")]
fn mapped_pair<T: Int>(x: T, y: T) -> (T, bool) {
    (x ^ y, false)
}

#[builtin]
fn swapped(x: u32, y: u32) -> (u32, bool) {
    (y, x < y)
}

#[builtin]
#[exact(T = f32, on = host, via = doubled)]
fn mapped_array<T: Float, const N: usize>(xs: [T; N]) -> [T; N] {
    xs
}

#[builtin]
fn doubled<const N: usize>(xs: [f32; N]) -> [f32; N] {
    xs.map(|x| x + x)
}

#[test]
fn a_mapping_may_give_a_tuple_or_an_array() {
    assert_eq!((mapped_pair(1u32, 3), mapped_pair(255u8, 3), mapped_pair(1i16, 3)), ((3, 1), (2, 1), (2, 0)));
    assert_eq!(mapped_array(Float2::splat(1.0)), Float2::splat(2.0));
    assert_eq!(mapped_array(Double2::splat(1.0)), Double2::splat(1.0));
}
