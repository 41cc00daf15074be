//! References for the sweeps of 2^32 inputs, in the processor's own arithmetic and without branches,
//! so that they vectorise. A sweep checks its reference against the oracle before it relies on it.

mod arithmetic;
mod convert;
mod pairs;
mod singles;

use builtins_core::Scalar;
use builtins_core::overload::Overload;
use builtins_slices::Column;
use bytemuck::{Pod, cast_slice, cast_slice_mut};

use crate::vectorised::vectorised;

/// Takes each operand's elements and writes a column for each result.
pub type Quick = Box<dyn Fn(&[&[u8]], &mut [Column])>;

/// For an overload with one argument of 32 bits or two of 16.
pub fn reference(overload: &Overload) -> Option<Quick> {
    let (name, from, to) = (overload.builtin.name(), overload.params[0].scalar, overload.result.scalar);
    match name.strip_prefix("convert") {
        Some(modes) => convert::reference(modes, from, to),
        None if overload.builtin.source().family == "arithmetic" => arithmetic::reference(name, from),
        None if overload.params.len() == 1 => singles::reference(name, from, to),
        None => pairs::reference(name, from, to),
    }
}

/// For an overload with a bound and one argument of 32 bits. It takes the arguments and their results, and
/// writes each one's error in ulp, as an `f32`.
pub fn gauge(overload: &Overload) -> Option<Quick> {
    arithmetic::gauge(overload.builtin.name())
}

fn unary<A: Pod, R: Pod>(function: impl Fn(A) -> R + Copy + 'static) -> Quick {
    binary(
        #[inline(always)]
        move |a, _: A| function(a),
    )
}

/// With one operand, it is both `a` and `b`.
fn binary<A: Pod, R: Pod>(function: impl Fn(A, A) -> R + Copy + 'static) -> Quick {
    Box::new(move |x, out| {
        let (a, b): (&[A], &[A]) = (cast_slice(x[0]), cast_slice(x[x.len() - 1]));
        let out: &mut [R] = cast_slice_mut(out[0].all_mut());
        vectorised(
            #[inline(always)]
            move || {
                for index in 0..out.len().min(a.len()).min(b.len()) {
                    out[index] = function(a[index], b[index]);
                }
            },
        );
    })
}

/// As [`binary`], with two results.
fn binary_pair<A: Pod, R: Pod, S: Pod>(function: impl Fn(A, A) -> (R, S) + Copy + 'static) -> Quick {
    Box::new(move |x, out| {
        let (a, b): (&[A], &[A]) = (cast_slice(x[0]), cast_slice(x[x.len() - 1]));
        let [first, second] = out else { panic!("there are two results") };
        let (first, second): (&mut [R], &mut [S]) =
            (cast_slice_mut(first.all_mut()), cast_slice_mut(second.all_mut()));
        vectorised(
            #[inline(always)]
            move || {
                for index in 0..first.len().min(second.len()).min(a.len()).min(b.len()) {
                    (first[index], second[index]) = function(a[index], b[index]);
                }
            },
        );
    })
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
