//! Rare paths, shared helpers, and the instructions that only some loops have.

use builtins::__private::InstructionSet;
use builtins::prelude::*;

use crate::on_each_set;

/// Done twice, or by the wrong path, it gives another result. An ordinary input gives a rare output.
#[builtin]
fn collatz<T: Int>(x: T) -> T {
    if unlikely(x & 1 == 1) { 3 * x + 1 } else { x + 1 }
}

/// Its rare path is two calls away.
#[builtin]
fn through_calls<T: Int>(x: T) -> T {
    let mut y = x;
    if x != 4 {
        y = of_large(x);
    }
    y
}

#[builtin]
fn of_large<T: Int>(x: T) -> T {
    if x > 7 { collatz(x) } else { x + 2 }
}

#[builtin]
fn with_reason(x: u32) -> (u32, u8) {
    if unlikely(x & 1 == 1) {
        return (3 * x + 1, 1);
    }
    (x + 1, 2)
}

fn expected(x: u32) -> u32 {
    if x & 1 == 1 { 3 * x + 1 } else { x + 1 }
}

/// Which elements are rare: each one alone, stretches of each length, and mixtures.
fn patterns() -> impl Iterator<Item = Vec<bool>> {
    let pattern = |length: usize, is_rare: &dyn Fn(usize) -> bool| Vec::from_iter((0..length).map(is_rare));
    let alone = (0..150).map(move |at| pattern(150, &|index| index == at));
    let stretches = (0..40).map(move |step| pattern(1100, &|index| (7 * step..27 * step).contains(&index)));
    let mixed = [0, 1, 31, 32, 33, 63, 64, 65, 127, 129, 255, 257, 700].into_iter().flat_map(move |length| {
        (0..=4).map(move |quarters| pattern(length, &|index| (index * index / 3 + index) % 4 < quarters))
    });
    alone.chain(stretches).chain(mixed).chain([vec![true; 20_000]])
}

#[test]
fn a_slice_gets_the_rare_path_at_its_rare_elements_alone() {
    on_each_set(|set| {
        for (case, pattern) in patterns().enumerate() {
            let xs =
                Vec::from_iter((0..).zip(&pattern).map(|(at, &is_rare)| 8 + 2 * at + u32::from(is_rare)));
            let results = Vec::from_iter(xs.iter().map(|&x| expected(x)));
            let mut room = vec![0; xs.len() + 16];
            let out = &mut room[case % 16..][..xs.len()];
            through_calls::slice(&xs, out);
            assert_eq!(out, results, "case {case} on {set:?}");

            out.copy_from_slice(&xs);
            collatz::in_place(out);
            assert_eq!(out, results, "case {case} in place on {set:?}");

            let mut reasons = vec![0; xs.len()];
            with_reason::slice(&xs, out, &mut reasons);
            assert_eq!(out, results, "case {case} of two results on {set:?}");
            assert!(reasons.iter().zip(&pattern).all(|(&reason, &is_rare)| reason == 2 - u8::from(is_rare)));

            let mut bytes = Vec::from_iter(xs.iter().map(|&x| x as u8));
            collatz::in_place(&mut bytes);
            assert!(
                bytes.iter().zip(&results).all(|(&byte, &result)| byte == result as u8),
                "case {case} on {set:?}"
            );
        }
    });
}

#[test]
fn a_vector_gets_the_rare_path_at_its_rare_lanes_alone() {
    for rare_lanes in 0..256 {
        let lanes: [u32; 8] = std::array::from_fn(|lane| 8 + 2 * lane as u32 + (rare_lanes >> lane & 1));
        assert_eq!(through_calls(Uint8::from(lanes)).to_array(), lanes.map(expected));
        let three = *lanes.first_chunk::<3>().unwrap();
        let reasons = three.map(|x| 2 - (x & 1) as u8);
        assert_eq!(with_reason(Uint3::from(three)), (three.map(expected).into(), reasons.into()));
    }
    assert_eq!(through_calls(Int4::from([3, 4, 9, 10])).to_array(), [5, 4, 28, 11]);
}

/// Its rare path would outlast any test.
#[builtin]
fn endless_if_odd(x: u64) -> u64 {
    let mut y = x;
    if unlikely(x & 1 == 1 || x == 0) {
        for turn in 0..u64::MAX {
            y = y * y + turn;
        }
    }
    y
}

#[builtin]
fn guarded(x: u64) -> u64 {
    if x & 1 == 0 { endless_if_odd(x) } else { 7 }
}

#[test]
fn no_rare_path_runs_for_a_side_that_is_not_chosen_or_for_padding() {
    assert_eq!(guarded(3), 7);
    assert_eq!(guarded(Ulong3::from([2, 3, 4])).to_array(), [2, 7, 4]);
    let mut xs = [3; 100];
    guarded::in_place(&mut xs);
    assert_eq!(xs, [7; 100]);
}

#[builtin]
#[inline(never)]
fn shared<T: Int, const N: usize>(mut xs: [T; N]) -> (T, T) {
    xs[0] = collatz(xs[0]);
    (xs[0], xs[N - 1])
}

#[builtin]
fn through_shared(x: u32) -> u32 {
    shared([x, 0]).0
}

#[test]
fn a_shared_helper_takes_its_own_rare_paths() {
    assert_eq!(shared(Uint2::from([3, 5])), (10, 5));
    let mut xs: [u32; 100] = std::array::from_fn(|at| at as u32);
    through_shared::in_place(&mut xs);
    assert_eq!(xs, std::array::from_fn(|at| expected(at as u32)));
}

// The bodies are wrong on purpose, to show which ran.

#[builtin]
#[exact(T = f32 | f64, any_nan, host = "sqrt")]
fn root<T: Float>(x: T) -> T {
    x
}

#[builtin]
#[exact(T = f32 | f64, any_nan, host = "mul_add")]
fn fused<T: Float>(a: T, b: T, c: T) -> T {
    a * b + c
}

#[builtin]
fn error_of_square<T: Float>(x: T) -> T {
    fused(x, x, -(x * x))
}

#[test]
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
fn the_float_instructions_run_wherever_the_machine_has_them() {
    assert_eq!((root(2.0f32), root(2.0f64)), (2.0f32.sqrt(), 2.0f64.sqrt()));
    let build_fuses = cfg!(any(target_feature = "fma", target_arch = "aarch64"));
    assert_eq!(error_of_square(1.0 + f32::EPSILON) != 0.0, build_fuses);
    on_each_set(|set| {
        let fuses = build_fuses || Some(set) != InstructionSet::available().next();
        let (mut singles, mut doubles) = ([1.0 + f32::EPSILON; 100], [1.0 + f64::EPSILON; 100]);
        error_of_square::in_place(&mut singles);
        error_of_square::in_place(&mut doubles);
        assert_eq!(singles, [if fuses { f32::EPSILON.powi(2) } else { 0.0 }; 100], "{set:?}");
        assert_eq!(doubles, [if fuses { f64::EPSILON.powi(2) } else { 0.0 }; 100], "{set:?}");
    });
}

#[allow(deprecated, reason = "the warning about the cycle")]
mod cycle {
    use builtins::prelude::*;

    #[builtin]
    fn is_even(n: u32) -> u32 {
        if unlikely(n > 0) { is_odd(n - 1) } else { 1 }
    }

    #[builtin]
    fn is_odd(n: u32) -> u32 {
        if unlikely(n > 0) { is_even(n - 1) } else { 0 }
    }

    #[test]
    fn definitions_that_call_each_other_compile_and_run() {
        let mut xs: [u32; 100] = std::array::from_fn(|at| at as u32 / 10);
        is_odd::in_place(&mut xs);
        assert_eq!(xs, std::array::from_fn(|at| at as u32 / 10 % 2));
        assert_eq!(is_even(Uint2::from([4, 7])).to_array(), [1, 0]);
    }
}
