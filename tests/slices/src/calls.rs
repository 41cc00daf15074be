//! What the generated calls use.
#![allow(dead_code, unused_imports, reason = "a narrowed build uses only some")]

pub use builtins::{bf16, f16};

pub use crate::{Element, Kernel};

pub fn each<T: Element, R: Element>(operand: &[u8], out: &mut [u8], function: impl Fn(T) -> R) {
    for (result, &x) in R::elements_mut(out).iter_mut().zip(T::elements(operand)) {
        *result = function(x);
    }
}

/// Takes an output out of the list, so that a call can have several at once.
#[inline(never)]
pub fn output<'a>(outputs: &mut [&'a mut [u8]], position: usize) -> &'a mut [u8] {
    std::mem::take(&mut outputs[position])
}
