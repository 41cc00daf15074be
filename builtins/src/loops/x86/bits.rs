//! The builtins whose ordinary loop is compiled once more, with AVX-512's later instructions on bits.

use crate::prelude::*;
use crate::runtime::Source;
use crate::runtime::wide::fill_by_bit_instructions;

macro_rules! at_widths {
    ($($name:ident: $widths:pat,)*) => {$(
        impl $name::Body<'_> {
            #[inline]
            #[track_caller]
            pub(crate) fn own_slice_loop<T: Int>(sources: sources!(x), out: &mut [T]) -> usize {
                if const { matches!(T::BITS, $widths) } {
                    return fill_by_bit_instructions(sources, out, #[inline(always)] |context, (x, ())| $name::Body(context).call(x));
                }
                0
            }
        }
    )*};
}

// At the other widths, AVX-512's first instructions do as well or better.
at_widths! {
    popcount: 8..,
    clz: 8,
    ctz: 8 | 16,
    bit_reverse: 8..,
}
