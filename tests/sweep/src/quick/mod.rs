//! References for the sweeps of 2^32 inputs, in the processor's own arithmetic and without branches,
//! so that they vectorise. A sweep checks its reference against the oracle before it relies on it.

mod convert;
mod pairs;
mod singles;

use builtins_core::Scalar;
use builtins_core::overload::Overload;
use bytemuck::{Pod, cast_slice, cast_slice_mut};

/// Takes each operand's elements and writes the results, as a kernel does.
pub type Quick = Box<dyn Fn(&[&[u8]], &mut [u8])>;

/// For an overload with one argument of 32 bits or two of 16.
pub fn reference(overload: &Overload) -> Option<Quick> {
    let (name, from, to) = (overload.builtin.name(), overload.params[0].scalar, overload.result.scalar);
    match name.strip_prefix("convert") {
        Some(modes) => convert::reference(modes, from, to),
        None if overload.params.len() == 1 => singles::reference(name, from, to),
        None => pairs::reference(name, from, to),
    }
}

fn unary<A: Pod, R: Pod>(function: impl Fn(A) -> R + Copy + 'static) -> Quick {
    binary(
        #[inline(always)]
        move |a, _: A| function(a),
    )
}

fn binary<A: Pod, R: Pod>(function: impl Fn(A, A) -> R + Copy + 'static) -> Quick {
    #[inline(always)]
    fn apply<A: Pod, R>(function: impl Fn(A, A) -> R, a: &[A], b: &[A], out: &mut [R]) {
        for index in 0..out.len().min(a.len()).min(b.len()) {
            out[index] = function(a[index], b[index]);
        }
    }

    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn apply_with_avx2<A: Pod, R>(function: impl Fn(A, A) -> R, a: &[A], b: &[A], out: &mut [R]) {
            apply(function, a, b, out);
        }
        // SAFETY: the machine has AVX2.
        return Box::new(move |x, out| unsafe {
            apply_with_avx2(function, cast_slice(x[0]), cast_slice(x[1]), cast_slice_mut(out));
        });
    }
    Box::new(move |x, out| apply(function, cast_slice(x[0]), cast_slice(x[1]), cast_slice_mut(out)))
}

/// A reference that keeps as many low bits of `function`'s result as `to` has.
fn narrowed<A: Pod>(to: Scalar, function: impl Fn(A) -> u64 + Copy + 'static) -> Quick {
    match to.bits() {
        8 => unary(move |a| function(a) as u8),
        16 => unary(move |a| function(a) as u16),
        32 => unary(move |a| function(a) as u32),
        _ => unary(function),
    }
}
