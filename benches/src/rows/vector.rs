//! A user's own loop over vector values, beside the slice form on the same memory.

use builtins::prelude::*;

use crate::{Author, Group, Row, short_name};

macro_rules! over_vectors {
    ($name:ident $inputs:tt ($($arg:ident),*), $t:ty => $r:ty, $v:ty => $w:ty) => {
        Row { detail: short_name::<$v>(), ..row!(Vector, $name, $inputs, $t => $r) }.beside::<$t, $r>(
            Author::OurVectors,
            |x, y, z, out| {
                let [x, y, z] = [x, y, z].map(bytemuck::cast_slice);
                let each_vector: fn(&[$v], &[$v], &[$v], &mut [$w]) = each!($v => $w, |$($arg),*| $name($($arg),*));
                std::hint::black_box(each_vector)(x, y, z, bytemuck::cast_slice_mut(out));
            },
        )
    };
}

pub fn rows() -> Vec<Row> {
    let mut rows = Vec::new();
    macro_rules! floats {
        ($($t:ty, $mask:ty: $($v:ty => $masks:ty),*;)*) => {$($(
            rows.push(over_vectors!(isnan 1 (x), $t => $mask, $v => $masks));
            rows.push(over_vectors!(fmin 2 (x, y), $t => $t, $v => $v));
            rows.push(over_vectors!(clamp 3 (x, y, z), $t => $t, $v => $v));
            rows.push(over_vectors!(med3 3 (x, y, z), $t => $t, $v => $v));
        )*)*};
    }
    floats! {
        f32, i32: Float3 => Int3, Float4 => Int4, Float8 => Int8, Float16 => Int16;
        f64, i64: Double2 => Long2, Double4 => Long4;
    }
    macro_rules! integers {
        ($($t:ty: $v:ty),*) => {$(
            rows.push(over_vectors!(med3 3 (x, y, z), $t => $t, $v => $v));
            rows.push(over_vectors!(add_sat 2 (x, y), $t => $t, $v => $v));
        )*};
    }
    integers!(u8: Uchar16, i16: Short8, i32: Int3, i32: Int16);
    rows
}
