//! The macro against the interpreter. Only the macro does without the IR, so this is what checks the
//! checker's lowering and the builder's simplifications.

use builtins::shape::{self, Width};
use builtins::{bf16, f16};
use builtins_core::{Type, Value};
use builtins_tests::random;

use crate::{assert_none, batch, cases, first_mismatch, simplifications};

/// An overload as the macro compiled it.
pub struct Call {
    pub name: &'static str,
    /// The host's names for the types, with spaces between.
    pub params: &'static str,
    pub run: fn(&[Value], &[Type]) -> Vec<Value>,
}

/// Defines `CALLS` from lines such as `f(Float4, i32);`.
macro_rules! calls {
    ($($name:ident($($param:ident),*);)*) => {
        pub const CALLS: &[crate::host::Call] = &[$(crate::host::Call {
            name: stringify!($name),
            params: stringify!($($param)*),
            run: |args, results| {
                let mut args = args.iter();
                let given = $name($(crate::host::from_bits::<$param>(args.next().unwrap())),*);
                crate::host::Results::values(given, results)
            },
        }),*];
    };
}

pub trait Lane {
    fn of(bits: u64) -> Self;
    fn bits(self) -> u64;
}

macro_rules! lanes {
    ($($ty:ty: $of:expr, $bits:expr;)*) => {$(
        impl Lane for $ty {
            fn of(bits: u64) -> Self {
                $of(bits as _)
            }

            fn bits(self) -> u64 {
                $bits(self) as u64
            }
        }
    )*};
    ($($int:ty)*) => {
        lanes!($($int: std::convert::identity::<$int>, std::convert::identity;)*);
    };
}
lanes!(i8 u8 i16 u16 i32 u32 i64 u64);
lanes! {
    f16: f16::from_bits, f16::to_bits;
    bf16: bf16::from_bits, bf16::to_bits;
    f32: f32::from_bits, f32::to_bits;
    f64: f64::from_bits, f64::to_bits;
    bool: |bits: u8| bits != 0, u8::from;
}

pub fn from_bits<V: shape::Value<Scalar: Lane>>(value: &Value) -> V {
    V::from_fn(|lane| Lane::of(value.lanes()[lane]))
}

/// What a call gives: one value, or a tuple of them.
pub trait Results<Count> {
    fn values(self, types: &[Type]) -> Vec<Value>;
}

impl<A: shape::Value<Scalar: Lane>> Results<[(); 1]> for A {
    fn values(self, types: &[Type]) -> Vec<Value> {
        vec![to_bits(self, types[0])]
    }
}

impl<A: Results<[(); 1]>, B: Results<[(); 1]>> Results<[(); 2]> for (A, B) {
    fn values(self, types: &[Type]) -> Vec<Value> {
        [self.0.values(types), self.1.values(&types[1..])].concat()
    }
}

impl<A: Results<[(); 1]>, B: Results<[(); 1]>, C: Results<[(); 1]>> Results<[(); 3]> for (A, B, C) {
    fn values(self, types: &[Type]) -> Vec<Value> {
        [(self.0, self.1).values(types), self.2.values(&types[2..])].concat()
    }
}

fn to_bits<V: shape::Value<Scalar: Lane>>(value: V, ty: Type) -> Value {
    assert_eq!(
        (V::Width::LANES, size_of::<V::Scalar>()),
        (ty.lanes.into(), ty.scalar.bits().div_ceil(8) as usize)
    );
    Value::from_fn(ty, |lane| value.lane(lane).bits())
}

fn compare(source: &str, calls: &[Call]) {
    let library = random::load(source);
    assert_none(calls.iter().filter_map(|Call { name, params, run }| {
        let types = params.to_lowercase();
        let overload = builtins_tests::overload(&library, name, &Vec::from_iter(types.split_whitespace()));
        let cases = cases(&overload, 1000 / usize::from(overload.lanes));
        let results = Vec::from_iter(overload.results());
        first_mismatch(&overload, &cases, cases.iter().map(|args| run(args, &results)))
    }));
}

#[test]
fn a_fixed_batch_agrees_with_the_interpreter() {
    compare(include_str!("batch.rs"), batch::CALLS);
}

#[test]
fn simplifications_change_no_result() {
    compare(include_str!("simplifications.rs"), simplifications::CALLS);
}
