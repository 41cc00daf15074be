//! The other lane-wise builtins that std or half has.

use builtins::{bf16, f16};
use half::slice::HalfFloatSliceExt;

use crate::{Author, Group, Row, short_name};

macro_rules! against {
    ($rows:ident: $($name:ident $inputs:tt, $t:ty => $r:ty, |$($arg:ident),*| $value:expr;)*) => {$(
        $rows.push(row!(Other, $name, $inputs, $t => $r).beside(Author::Std, each!($t => $r, |$($arg),*| $value)));
    )*};
}

pub fn rows() -> Vec<Row> {
    [floats, integers, conversions].iter().flat_map(|rows| rows()).collect()
}

fn floats() -> Vec<Row> {
    let mut rows = Vec::new();
    macro_rules! of_std {
        ($($t:ty)*) => {$(against! { rows:
            ceil 1, $t => $t, |x| x.ceil();
            floor 1, $t => $t, |x| x.floor();
            trunc 1, $t => $t, |x| x.trunc();
            round 1, $t => $t, |x| x.round();
            rint 1, $t => $t, |x| x.round_ties_even();
            fabs 1, $t => $t, |x| x.abs();
            degrees 1, $t => $t, |x| x.to_degrees();
            radians 1, $t => $t, |x| x.to_radians();
        })*};
    }
    macro_rules! of_both {
        ($($t:ty: $mask:ty),*) => {$(against! { rows:
            copysign 2, $t => $t, |x, y| x.copysign(y);
            signbit 1, $t => $mask, |x| -(x.is_sign_negative() as $mask);
            isequal 2, $t => $mask, |x, y| -((x == y) as $mask);
            isnotequal 2, $t => $mask, |x, y| -((x != y) as $mask);
            isless 2, $t => $mask, |x, y| -((x < y) as $mask);
            islessequal 2, $t => $mask, |x, y| -((x <= y) as $mask);
            isgreater 2, $t => $mask, |x, y| -((x > y) as $mask);
            isgreaterequal 2, $t => $mask, |x, y| -((x >= y) as $mask);
        })*};
    }
    of_std!(f32 f64);
    of_both!(f32: i32, f64: i64, f16: i16, bf16: i16);
    rows
}

fn integers() -> Vec<Row> {
    let mut rows = Vec::new();
    macro_rules! of_either {
        ($t:ty, $unsigned:ty) => {
            against! { rows:
                min 2, $t => $t, |x, y| x.min(y);
                max 2, $t => $t, |x, y| x.max(y);
                abs_diff 2, $t => $unsigned, |x, y| x.abs_diff(y);
                add_sat 2, $t => $t, |x, y| x.saturating_add(y);
                sub_sat 2, $t => $t, |x, y| x.saturating_sub(y);
                popcount 1, $t => $t, |x| x.count_ones() as $t;
                clz 1, $t => $t, |x| x.leading_zeros() as $t;
                ctz 1, $t => $t, |x| x.trailing_zeros() as $t;
                bit_reverse 1, $t => $t, |x| x.reverse_bits();
                rotate 2, $t => $t, |x, y| x.rotate_left(y as u32);
            }
        };
    }
    macro_rules! of_pairs {
        ($($signed:ty: $unsigned:ty),*) => {$(
            of_either!($signed, $unsigned);
            against!(rows: abs 1, $signed => $unsigned, |x| x.unsigned_abs(););
            of_either!($unsigned, $unsigned);
            against!(rows: hadd 2, $unsigned => $unsigned, |x, y| x.midpoint(y););
        )*};
    }
    of_pairs!(i8: u8, i16: u16, i32: u32, i64: u64);
    rows
}

fn conversions() -> Vec<Row> {
    let mut rows = Vec::new();
    macro_rules! conversion {
        ($t:ty => $r:ty, |$x:ident| $value:expr) => {
            Row { detail: short_name::<$r>(), ..row!(Other, convert, 1, $t => $r) }
                .beside(Author::Std, each!($t => $r, |$x| $value))
        };
    }
    macro_rules! casts {
        ($($t:ty => $($r:ty)*;)*) => {$($( rows.push(conversion!($t => $r, |x| x as $r)); )*)*};
    }
    casts! {
        f32 => i8 u8 i16 u16 i32 u32 i64 u64 f64;
        f64 => i8 u8 i16 u16 i32 u32 i64 u64 f32;
        i8 => i16 i32 i64 f32 f64;
        u8 => u16 u32 u64 f32 f64;
        i16 => i8 i32 i64 f32 f64;
        u16 => u32 u64 f32 f64;
        i32 => i8 i16 i64 f32 f64;
        u32 => u64 f32 f64;
        i64 => i8 i16 i32 f32 f64;
        u64 => f32 f64;
    }
    macro_rules! halves {
        ($($h:ty, $t:ty: $from:ident $to:ident $from_slice:ident $to_slice:ident;)*) => {$(
            let narrow = conversion!($t => $h, |x| <$h>::$from(x));
            rows.push(narrow.beside::<$t, $h>(Author::HalfSlice, |x, _, _, out| out.$from_slice(x)));
            let widen = conversion!($h => $t, |x| x.$to());
            rows.push(widen.beside::<$h, $t>(Author::HalfSlice, |x, _, _, out| x.$to_slice(out)));
        )*};
    }
    halves! {
        f16, f32: from_f32 to_f32 convert_from_f32_slice convert_to_f32_slice;
        f16, f64: from_f64 to_f64 convert_from_f64_slice convert_to_f64_slice;
        bf16, f32: from_f32 to_f32 convert_from_f32_slice convert_to_f32_slice;
        bf16, f64: from_f64 to_f64 convert_from_f64_slice convert_to_f64_slice;
    }
    rows
}
