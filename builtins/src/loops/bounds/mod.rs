//! Slices of `clamp`. Scalar bounds are looked at once, outside the loop, to choose a shorter formula.

mod formulas;

use formulas::{short_clamp, suits_short_clamp};

use crate::prelude::*;
use crate::runtime::{AsFloat, Context, Repeated, Source, fill, same};

impl clamp::Body<'_> {
    #[inline(always)]
    #[track_caller]
    pub(crate) fn own_slice_loop<T: Number, X, Lo, Hi>(sources: (X, (Lo, (Hi, ()))), out: &mut [T]) -> usize
    where
        X: Source<T, Item = T>,
        Lo: Source<T, Item = T>,
        Hi: Source<T, Item = T>,
    {
        let (x, (lo, (hi, ()))) = sources;
        if const { Lo::IS_SCALAR && Hi::IS_SCALAR && T::IS_FLOAT }
            && let (Some(lo), Some(hi)) = (lo.scalar(), hi.scalar())
        {
            let (lo, hi): (AsFloat<T>, AsFloat<T>) = (same(lo), same(hi));
            macro_rules! return_with {
                ($lo_is_negative:literal) => {{
                    // As whole words: LLVM reads a 16-bit bound with a wider load, which stalls on the store.
                    fill::<false, _, _>(
                        (x, (Repeated::<u64>(same(lo)), Repeated::<u64>(same(hi)))),
                        out,
                        0,
                        #[inline(always)]
                        |context, (x, (lo, hi))| {
                            same(short_clamp::Body(context).call::<AsFloat<T>>(
                                same(x),
                                same(lo),
                                same(hi),
                                $lo_is_negative,
                            ))
                        },
                    );
                    return out.len();
                }};
            }
            if suits_short_clamp::Body(Context::PLAIN).call(lo, hi) {
                if const { T::BITS == 16 } && op_sign_bit_set(lo) {
                    return_with!(true);
                }
                return_with!(false);
            }
        }
        #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
        return Self::for_any_bounds(sources, out);
        #[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
        0
    }
}
