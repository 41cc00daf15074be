//! What the generated calls use.
#![allow(dead_code, unused_imports, reason = "a narrowed build uses only some")]

use builtins::shape::{self, Width};
pub use builtins::{bf16, f16};
use builtins_core::Value;
use builtins_slices::Element;

/// An overload's signature, and a function that gives the bits of each result's lanes.
pub type Call = (&'static str, fn(&[Value]) -> Vec<[u64; 16]>);

pub fn argument<V: shape::Value<Scalar: Element>>(args: &[Value], index: usize) -> V {
    let lanes = args[index].lanes();
    V::from_fn(|lane| V::Scalar::from_lane(lanes[lane]))
}

pub fn result<V: shape::Value<Scalar: Element>>(value: V) -> Vec<[u64; 16]> {
    vec![bits_of(value)]
}

pub fn two_results<V, W>((first, second): (V, W)) -> Vec<[u64; 16]>
where
    V: shape::Value<Scalar: Element>,
    W: shape::Value<Scalar: Element>,
{
    vec![bits_of(first), bits_of(second)]
}

fn bits_of<V: shape::Value<Scalar: Element>>(value: V) -> [u64; 16] {
    let mut lanes = [0; 16];
    for (lane, bits) in lanes[..V::Width::LANES].iter_mut().enumerate() {
        *bits = value.lane(lane).to_lane();
    }
    lanes
}
