//! Planted faults for the Rust back end. What the macro emits calls `::builtins::__private`, so this
//! program stands in for that crate, with two of those functions wrong on request.

extern crate builtins as real;
extern crate self as builtins;

use std::cell::Cell;

use builtins_core::Value;
use builtins_gen::Library;
use builtins_gen::internal::inputs;
use builtins_tests::oracle;
use real::*;

#[derive(Clone, Copy, Debug)]
enum Fault {
    SignedForUnsigned,
    SwappedSelectArms,
    OneForMinusOne,
}

thread_local!(static FAULT: Cell<Option<Fault>> = const { Cell::new(None) });

mod __private {
    pub use real::__private::*;
    use real::{Int, Signed};

    use crate::{FAULT, Fault};

    pub fn lt<T: Int>(a: T, b: T) -> bool {
        match FAULT.get() {
            Some(Fault::SignedForUnsigned) => cast::<T::Signed, T>(a) < cast(b),
            Some(Fault::SwappedSelectArms) => !real::__private::lt(a, b),
            _ => real::__private::lt(a, b),
        }
    }

    pub fn write_mask<M: Signed>(truth: bool, in_lane: bool) -> M {
        real::__private::write_mask(truth, in_lane && !matches!(FAULT.get(), Some(Fault::OneForMinusOne)))
    }
}

#[builtin]
fn own_min<T: Int>(x: T, y: T) -> T {
    if y < x { y } else { x }
}

#[builtin]
fn own_isnan<T: Float>(x: T) -> bool {
    isnan(x)
}

/// Whether `call` gives what the oracle does for the overload of `name` with these parameters.
fn passes(name: &str, params: &[&str], call: impl Fn(&[[u32; 4]]) -> [u32; 4]) -> bool {
    let overload = builtins_tests::overload(&Library::standard(), name, params);
    inputs::cases(&overload, 1).iter().all(|args| {
        let lanes = call(&Vec::from_iter(
            args.iter().map(|arg| std::array::from_fn(|lane| arg.lanes()[lane] as u32)),
        ));
        let actual = Value::from_fn(overload.result, |lane| lanes[lane].into());
        oracle::agrees(&overload, &oracle::expected(&overload, args), &actual)
    })
}

#[test]
fn faults_in_what_the_macro_emits_are_caught() {
    let outcomes = |fault| {
        FAULT.set(fault);
        [
            passes("min", &["uint4"; 2], |args| {
                own_min(Uint4::from(args[0]), Uint4::from(args[1])).to_array()
            }),
            passes("isnan", &["float4"], |args| {
                own_isnan(Float4::from(args[0].map(f32::from_bits))).to_array().map(i32::cast_unsigned)
            }),
        ]
    };
    assert_eq!(outcomes(None), [true, true]);
    assert_eq!(outcomes(Some(Fault::SignedForUnsigned)), [false, true]);
    assert_eq!(outcomes(Some(Fault::SwappedSelectArms)), [false, true]);
    assert_eq!(outcomes(Some(Fault::OneForMinusOne)), [true, false]);
}
