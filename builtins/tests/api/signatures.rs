//! Users' signatures and names that the standard definitions do not have.

use builtins::prelude::*;

#[builtin]
fn clashes<V: Float, S: Int, M: Int>(out: V, lane: S, r#type: M, #[or_scalar] operands: V, mask: bool) -> V {
    let result = fmin(out, operands);
    let fmin = lane as M == r#type;
    if fmin && mask { result } else { V::ZERO }
}

#[builtin]
fn r#loop(x: f32) -> f32 {
    x + 1.0
}

macro_rules! doubler {
    ($name:ident, $outer:ident) => {
        #[builtin]
        fn $name($outer: i32) -> i32 {
            let twice = $outer * 2;
            twice + $outer
        }
    };
}
doubler!(tripled, x);

#[test]
fn no_name_of_the_users_meets_one_of_the_expansion() {
    assert_eq!(
        clashes(Float2::splat(3.0), Char2::splat(1), Uint2::from([1, 2]), 2.0, Int2::splat(-1)).to_array(),
        [2.0, 0.0]
    );
    let mut out = [3.0f32];
    clashes::in_place(&mut out, 1u8, &[1i64], 2.0, 1u32);
    assert_eq!(out, [2.0]);
    assert_eq!(r#loop(1.0), 2.0);
    assert_eq!(tripled(2), 6);
}

#[test]
fn a_definition_within_a_function_sees_its_neighbours() {
    #[builtin]
    fn half_of(x: f16) -> f16 {
        x * 0.5
    }
    #[builtin]
    fn quarter_of(x: f16) -> f16 {
        half_of(half_of(x))
    }
    assert_eq!(quarter_of(f16::ONE).to_f32(), 0.25);
}

mod few_imports {
    use builtins::{Unsigned, builtin};

    #[builtin(widths(1, 4))]
    pub(super) fn low_bit<T: Unsigned>(x: T) -> bool {
        x & 1 == 1
    }
}

#[builtin]
fn widened_sum<U: Int, T: Int>(a: T, b: T, #[or_scalar] c: U::Bits) -> U {
    a as U + b as U + c as U
}

#[builtin]
fn first<U: Number, T: Number, const N: usize>(x: [T; N]) -> U {
    convert(x[0])
}

#[builtin]
fn pick<T: Scalar, const N: usize>(a: T, b: T, #[scalar] always: bool, votes: [bool; N]) -> T {
    if always || op_any(votes) { b } else { a }
}

#[builtin]
fn neither(a: bool, b: bool) -> bool {
    !a && !b
}

#[test]
fn every_kind_of_parameter_lifts() {
    assert_eq!(few_imports::low_bit(Uchar4::from([0, 1, 2, 3])).to_array(), [0, -1, 0, -1]);
    assert_eq!(widened_sum::<Short2, _, _, _>(Uchar2::splat(200), Uchar2::splat(200), 1), Short2::splat(401));
    assert_eq!(first::<f32, _, _, _>(Int2::from([3, 4])), 3.0);
    assert_eq!(pick(1u16, 2, 0i16, Short2::from([1, 1])), 1);
    assert_eq!(pick(1u16, 2, 1i16, Short2::from([1, 1])), 2);
    assert!(pick(false, true, 0i8, Char2::from([0, -1])));
    assert_eq!(neither(Bool2::from([false, true]), Bool2::splat(false)).to_array(), [true, false]);
}
