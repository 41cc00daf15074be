//! The ten core builtins, on every type.

use std::hint::black_box;

use builtins::{Number, bf16, clamp, f16};
use wide::{f32x8, f64x4};

use crate::{Author, Group, Row};

/// The scalar bounds of `clamp`, hidden from the optimiser.
pub fn bounds<T: Number>() -> (T, T) {
    black_box((T::ZERO, T::ONE))
}

/// Adds the hand-written kernels that this machine can run.
macro_rules! with_hand {
    ($row:expr, $kernel:ident::<$t:ty>) => {{
        #[allow(unused_mut, reason = "only x86-64 has any")]
        let mut row = $row;
        #[cfg(target_arch = "x86_64")]
        {
            use crate::Typed;
            use crate::hand::{avx2, avx512};
            let sets = builtins::__private::InstructionSet::available().count();
            // SAFETY: it is called only where the machine has AVX2, and a row's buffers have one length.
            let narrow: Typed<$t, _> = |x, y, z, out| unsafe { avx2::$kernel(x, y, z, out) };
            // SAFETY: likewise for AVX-512.
            let wide: Typed<$t, _> = |x, y, z, out| unsafe { avx512::$kernel(x, y, z, out) };
            for (author, kernel) in
                [(Author::HandAvx2, narrow), (Author::HandAvx512, wide)].into_iter().take(sets - 1)
            {
                row = row.beside(author, kernel);
            }
        }
        row
    }};
}

macro_rules! core_row {
    ($name:ident, $inputs:tt, $t:ty => $r:ty, $($peer:tt)*) => {
        with_hand!(row!(Core, $name, $inputs, $t => $r).beside(Author::Std, each!($t => $r, $($peer)*)), $name::<$t>)
    };
}

macro_rules! orderings {
    ($t:ty) => {{
        let ours = |x: &[$t], _: &[$t], _: &[$t], out: &mut [$t]| {
            let (lo, hi) = bounds::<$t>();
            clamp::slice(x, lo, hi, out);
        };
        let peer = |x: &[$t], y: &[$t], z: &[$t], out: &mut [$t]| {
            let (lo, hi) = bounds::<$t>();
            each!($t => $t, |x| x.max(lo).min(hi))(x, y, z, out);
        };
        let scalar_bounds = Row::new(Group::Core, "clamp", 1, ours).beside(Author::Std, peer);
        [
            with_hand!(scalar_bounds, clamp_to_scalars::<$t>),
            Row { name: "clamp, slice bounds", ..core_row!(clamp, 3, $t => $t, |x, lo, hi| x.max(lo).min(hi)) },
            core_row!(min3, 3, $t => $t, |x, y, z| x.min(y).min(z)),
            core_row!(max3, 3, $t => $t, |x, y, z| x.max(y).max(z)),
            core_row!(med3, 3, $t => $t, |x, y, z| x.min(y).max(x.max(y).min(z))),
        ]
    }};
}

macro_rules! floats {
    ($t:ty, $mask:ty) => {
        [
            core_row!(isfinite, 1, $t => $mask, |x| -(x.is_finite() as $mask)),
            core_row!(isinf, 1, $t => $mask, |x| -(x.is_infinite() as $mask)),
            core_row!(isnan, 1, $t => $mask, |x| -(x.is_nan() as $mask)),
            core_row!(isnormal, 1, $t => $mask, |x| -(x.is_normal() as $mask)),
            core_row!(fmin, 2, $t => $t, |x, y| x.min(y)),
            core_row!(fmax, 2, $t => $t, |x, y| x.max(y)),
        ]
        .into_iter()
        .chain(orderings!($t))
    };
}

/// Adds `wide`'s kernel. It leaves out the elements after the last whole vector.
macro_rules! with_wide {
    ($row:ident, $t:ty, $vector:ident, $lanes:literal) => {{
        macro_rules! kernel {
                            (|$x:ident, $y:ident, $z:ident, $lo:ident, $hi:ident| $value:expr) => {
                                $row.beside::<$t, $t>(Author::Wide, |x, y, z, out| {
                                    let ($lo, $hi) = ($vector::splat(bounds().0), $vector::splat(bounds().1));
                                    let [x, y, z] = [x, y, z].map(|input| input.as_chunks::<$lanes>().0);
                                    each!([$t; $lanes] => [$t; $lanes], |x, y, z| {
                                        let [$x, $y, $z] = [x, y, z].map($vector::from);
                                        $value.to_array()
                                    })(x, y, z, out.as_chunks_mut().0);
                                })
                            };
                        }
        match $row.name {
            "fmin" => kernel!(|x, y, _z, _lo, _hi| x.min(y)),
            "fmax" => kernel!(|x, y, _z, _lo, _hi| x.max(y)),
            "clamp" => kernel!(|x, _y, _z, lo, hi| x.max(lo).min(hi)),
            "clamp, slice bounds" => kernel!(|x, y, z, _lo, _hi| x.max(y).min(z)),
            "min3" => kernel!(|x, y, z, _lo, _hi| x.min(y).min(z)),
            "max3" => kernel!(|x, y, z, _lo, _hi| x.max(y).max(z)),
            "med3" => kernel!(|x, y, z, _lo, _hi| x.min(y).max(x.max(y).min(z))),
            _ => $row,
        }
    }};
}

pub fn rows() -> Vec<Row> {
    let mut rows = Vec::new();
    rows.extend(floats!(f32, i32).map(|row| with_wide!(row, f32, f32x8, 8)));
    rows.extend(floats!(f64, i64).map(|row| with_wide!(row, f64, f64x4, 4)));
    rows.extend(floats!(f16, i16).chain(floats!(bf16, i16)));
    macro_rules! integers {
        ($($t:ty)*) => {$( rows.extend(orderings!($t)); )*};
    }
    integers!(i8 u8 i16 u16 i32 u32 i64 u64);
    rows
}
