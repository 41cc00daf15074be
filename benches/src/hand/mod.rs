//! The core builtins in exact intrinsics, by the shortest branch-free formulas that we know: the limit
//! that the slice forms are held to. The benchmark checks that both give the same bits.
//!
//! Every function here needs its instruction set, and every kernel needs slices of one length, at least
//! a register.
#![allow(unsafe_op_in_unsafe_fn)]

/// Kernels over slices, from formulas on the enclosing module's `Register`.
macro_rules! kernels {
    ($features:literal: $($name:ident<T: $bound:ident> -> $result:ty = |$x:pat, $y:pat, $z:pat_param| $value:expr;)*) => {$(
        #[target_feature(enable = $features)]
        pub unsafe fn $name<T: $bound>(xs: &[T], ys: &[T], zs: &[T], out: &mut [$result]) {
            super::over([xs, ys, zs], out, #[inline(always)] |[$x, $y, $z]: [Register<T>; 3]| $value);
        }
    )*};
}

pub mod avx2;
pub mod avx512;

/// Runs `each` over four registers `V` at a time, with aligned stores. The ends overlap the middle.
#[inline(always)]
unsafe fn over<T, R, V>(inputs: [&[T]; 3], out: &mut [R], each: impl Fn([V; 3]) -> V) {
    let (bytes, size, out) = (size_of_val(out), size_of::<V>(), out.as_mut_ptr().cast::<V>());
    let [x, y, z] = inputs.map(|input| input.as_ptr().cast::<V>());
    macro_rules! step {
        ($at:expr) => {
            let (x, y, z) = (x.byte_add($at), y.byte_add($at), z.byte_add($at));
            out.byte_add($at).write_unaligned(each([
                x.read_unaligned(),
                y.read_unaligned(),
                z.read_unaligned(),
            ]));
        };
    }
    step!(0);
    let mut at = size - out.addr() % size;
    while at + 4 * size <= bytes {
        step!(at);
        step!(at + size);
        step!(at + 2 * size);
        step!(at + 3 * size);
        at += 4 * size;
    }
    while at + size < bytes {
        step!(at);
        at += size;
    }
    step!(bytes - size);
}
