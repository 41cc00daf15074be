//! Some loops and vector forms assume ordinary numbers, and hand over to the general formula when they meet
//! another. Among many awkward values they always would, so here each stands alone.

use builtins::prelude::*;
use builtins::shape::Lanes;

use crate::on_each_set;

/// Three operands in which nothing is a NaN or a zero.
fn ordinary<T: Float>(length: usize) -> [Vec<T>; 3] {
    [1, 5, 7].map(|step| Vec::from_iter((0..length).map(|at| convert((at * step % 17) as f32 - 8.5))))
}

fn awkward_triples<T: Float>() -> impl Iterator<Item = [T; 3]> {
    let values = [T::ZERO, T::ONE, T::INFINITY, T::NAN, nextafter(T::ZERO, T::ONE)];
    let signalling = T::from_raw(T::to_raw(T::INFINITY) + 1);
    let values = Vec::from_iter(
        values.into_iter().chain([signalling]).flat_map(|x| [x, copysign(x, convert::<T>(-1))]),
    );
    let count = values.len();
    (0..count.pow(3)).map(move |number| [1, count, count * count].map(|place| values[number / place % count]))
}

fn same_bits<T: Number>(actual: &[T], expected: &[T]) -> bool {
    actual.iter().map(|&x| T::to_raw(x)).eq(expected.iter().map(|&x| T::to_raw(x)))
}

/// Calls `$check!` with each builtin of the minimum family, and its operands after the first.
macro_rules! family {
    ($check:ident, $y:ident, $z:ident) => {
        $check!(fmin($y), fmax($y), clamp($y, $z), min3($y, $z), max3($y, $z), med3($y, $z))
    };
}

/// The output starts `skew` elements into its allocation.
fn check_slices([x, y, z]: &[Vec<f32>; 3], skew: usize, case: &str) {
    macro_rules! check {
        ($($name:ident($($rest:ident),*)),*) => {$(
            let expected = Vec::from_iter((0..x.len()).map(|at| $name(x[at], $($rest[at]),*)));
            let out = &mut vec![0.0; skew + x.len()][skew..];
            $name::slice(x, $($rest,)* out);
            assert!(same_bits(out, &expected), "{} with {case}", stringify!($name));
            out.copy_from_slice(x);
            $name::in_place(out, $($rest),*);
            assert!(same_bits(out, &expected), "{} in place with {case}", stringify!($name));
        )*};
    }
    family!(check, y, z);
}

fn check_conversion<T: Float, U: Float>(x: &[T], skew: usize, case: &str) {
    let out = &mut vec![U::ZERO; skew + x.len()][skew..];
    convert::slice(x, out);
    assert!(same_bits(out, &Vec::from_iter(x.iter().map(|&x| convert(x)))), "convert with {case}");
}

#[test]
fn one_awkward_element_in_a_slice_gives_the_scalar_results() {
    on_each_set(|_| {
        check_each_triple_alone();
        check_one_nan_in_long_slices();
        check_every_place_in_a_cache_line();
    });
}

fn check_each_triple_alone() {
    for (number, triple) in awkward_triples::<f32>().enumerate() {
        let (mut operands, at) = (ordinary(67), number % 67);
        operands.iter_mut().zip(triple).for_each(|(operand, value)| operand[at] = value);
        check_slices(&operands, number % 8, &format!("{:x?} at {at}", triple.map(f32::to_bits)));
    }
}

/// The loops look for such elements after the first block, and then every 2,048 elements.
fn check_one_nan_in_long_slices() {
    const LENGTH: usize = 2200;
    fn with_nan<T: Float>(operand: usize, at: usize) -> [Vec<T>; 3] {
        let mut operands = ordinary(LENGTH);
        operands[operand][at] = T::from_raw(!0 << 1);
        operands
    }
    for (number, at) in [0, 13, 30, 43, 1000, 2090, 2121, 2180, LENGTH - 1].repeat(3).into_iter().enumerate()
    {
        let (operand, skew) = (number / 9, number % 4);
        let case = format!("a NaN at {at} of operand {operand}");
        check_slices(&with_nan(operand, at), skew, &case);
        check_conversion::<f16, f64>(&with_nan(0, at)[0], skew, &case);
        check_conversion::<f32, f64>(&with_nan(0, at)[0], skew, &case);
        check_conversion::<f64, f32>(&with_nan(0, at)[0], skew, &case);
    }
}

/// Some loops read whole cache lines and shift the lanes, so each operand starts at each place in a line.
fn check_every_place_in_a_cache_line() {
    for (number, triple) in awkward_triples::<f32>().enumerate().take(12 * 12 * 4) {
        let length = 256 + number % 83;
        let ([mut x, mut y, _], at) = (ordinary::<f32>(length + 16), number * 7 % length);
        let (x, y) = (&mut x[number % 16..][..length], &mut y[number / 16 % 16..][..length]);
        (x[at], y[at]) = (triple[0], triple[1]);
        let (x, y, skew) = (&*x, &*y, number % 17);
        let (out, masks) = (&mut vec![0.0; skew + length][skew..], &mut vec![1; skew + length][skew..]);
        let case = format!("{:x?} at {at} of {length}", triple.map(f32::to_bits));
        fmin::slice(x, y, out);
        assert!(
            same_bits(out, &Vec::from_iter((0..length).map(|at| fmin(x[at], y[at])))),
            "fmin with {case}"
        );
        fmax::slice(x, y, out);
        assert!(
            same_bits(out, &Vec::from_iter((0..length).map(|at| fmax(x[at], y[at])))),
            "fmax with {case}"
        );
        isnan::slice(x, masks);
        assert!(masks.iter().copied().eq(x.iter().map(|x| -i32::from(x.is_nan()))), "isnan with {case}");
    }
}

fn check_vectors<T: Float + Lanes<T>, V: Lanes<T>>(lanes: usize) {
    for (number, triple) in awkward_triples::<T>().enumerate() {
        let (mut operands, at) = (ordinary::<T>(lanes), number / 7 % lanes);
        operands.iter_mut().zip(triple).for_each(|(operand, value)| operand[at] = value);
        let [x, y, z] = operands.map(|operand| V::from_fn(|lane| operand[lane]));
        macro_rules! check {
            ($($name:ident($($rest:ident),*)),*) => {$(
                let vector = $name(x, $($rest),*);
                let actual = Vec::from_iter((0..lanes).map(|lane| vector.lane(lane)));
                let expected = Vec::from_iter((0..lanes).map(|lane| $name(x.lane(lane), $($rest.lane(lane)),*)));
                assert!(same_bits(&actual, &expected), "{} with {triple:?} in lane {at}", stringify!($name));
            )*};
        }
        family!(check, y, z);
    }
}

#[test]
fn one_awkward_lane_in_a_vector_gives_the_scalar_results() {
    check_vectors::<f32, Float3>(3);
    check_vectors::<f32, Float8>(8);
    check_vectors::<f64, Double2>(2);
    check_vectors::<f64, Double4>(4);
}
