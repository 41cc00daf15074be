//! What the generated calls use.
#![allow(dead_code, unused_imports, reason = "a narrowed build uses only some")]

pub use builtins::{bf16, f16};

pub use crate::{Element, Kernel};

pub fn each<T: Element, R: Element>(operand: &[u8], out: &mut [u8], function: impl Fn(T) -> R) {
    for (result, &x) in R::elements_mut(out).iter_mut().zip(T::elements(operand)) {
        *result = function(x);
    }
}
