//! The families `arithmetic` and `geometric`, beside std, the C library and the plain formulas.

use std::cell::RefCell;
use std::hint::black_box;

use builtins::prelude::*;

use crate::{Author, Group, Row};

mod c {
    unsafe extern "C" {
        pub safe fn remainderf(x: f32, y: f32) -> f32;
        pub safe fn remainder(x: f64, y: f64) -> f64;
        pub safe fn frexpf(x: f32, exponent: &mut i32) -> f32;
        pub safe fn frexp(x: f64, exponent: &mut i32) -> f64;
        pub safe fn modff(x: f32, whole: &mut f32) -> f32;
        pub safe fn modf(x: f64, whole: &mut f64) -> f64;
    }
}

/// Lends room for a second result, which a row has no buffer for.
fn with_room<T: bytemuck::Pod>(length: usize, write: impl FnOnce(&mut [T])) {
    thread_local!(static ROOM: RefCell<Vec<u64>> = const { RefCell::new(Vec::new()) });
    ROOM.with_borrow_mut(|room| {
        room.resize(length, 0);
        write(black_box(&mut bytemuck::cast_slice_mut(room)[..length]));
    });
}

macro_rules! of_two_results {
    ($name:ident, $t:ty, $peer:path) => {
        Row::new::<$t, $t>(Group::Numerics, stringify!($name), 1, |x, _, _, out| {
            with_room(x.len(), |second| $name::slice(x, out, second))
        })
        .beside::<$t, $t>(Author::Std, |xs, _, _, out| {
            with_room(xs.len(), |second| {
                xs.iter().zip(out).zip(second).for_each(|((&x, out), second)| *out = $peer(x, second))
            })
        })
    };
}

pub fn rows() -> Vec<Row> {
    let mut rows = Vec::new();
    macro_rules! of_type {
        ($t:ty: $remainder:ident $frexp:ident $modf:ident) => {
            of_type! { $t;
                fma 3, |x, y, z| x.mul_add(y, z);
                sqrt 1, |x| x.sqrt();
                rsqrt 1, |x| 1.0 / x.sqrt();
                divide 2, |x, y| x / y;
                fmod 2, |x, y| x % y;
                remainder 2, |x, y| c::$remainder(x, y);
            }
            rows.extend([of_two_results!(frexp, $t, c::$frexp), of_two_results!(modf, $t, c::$modf)]);
        };
        ($t:ty; $($name:ident $inputs:tt, |$($arg:ident),*| $value:expr;)*) => {$(
            rows.push(row!(Numerics, $name, $inputs, $t => $t).beside(Author::Std, each!($t => $t, |$($arg),*| $value)));
        )*};
    }
    of_type!(f32: remainderf frexpf modff);
    of_type!(f64: remainder frexp modf);
    rows.extend(geometric());
    rows
}

/// A loop over `Float4` values. The peers' formulas overflow where ours do not.
fn geometric() -> [Row; 4] {
    macro_rules! over_vectors {
        ($r:ty, |$p:ident, $q:ident| $value:expr) => {
            |x: &[f32], y: &[f32], _: &[f32], out: &mut [f32]| {
                let each_vector: fn(&[Float4], &[Float4], &[Float4], &mut [$r]) = each!(Float4 => $r, |$p, $q| $value);
                let [x, y] = [x, y].map(bytemuck::cast_slice);
                each_vector(x, y, y, bytemuck::cast_slice_mut(out))
            }
        };
    }
    macro_rules! of {
        ($name:ident($($arg:ident),*) -> $r:ty, |$p:ident, $q:ident| $formula:expr) => {
            Row { detail: "Float4", ..Row::new(Group::Numerics, stringify!($name), 2, over_vectors!($r, |$p, $q| $name($($arg),*))) }
                .beside(Author::Std, over_vectors!($r, |$p, $q| $formula))
        };
    }
    fn sum(p: Float4, q: Float4) -> f32 {
        p[0] * q[0] + p[1] * q[1] + p[2] * q[2] + p[3] * q[3]
    }
    fn minor(p: Float4, q: Float4, a: usize, b: usize) -> f32 {
        p[a] * q[b] - p[b] * q[a]
    }
    [
        of!(dot(p, q) -> f32, |p, q| sum(p, q)),
        of!(cross(p, q) -> Float4, |p, q| [minor(p, q, 1, 2), minor(p, q, 2, 0), minor(p, q, 0, 1), 0.0].into()),
        of!(length(p) -> f32, |p, _q| sum(p, p).sqrt()),
        of!(normalize(p) -> Float4, |p, _q| p.to_array().map(|lane| lane / sum(p, p).sqrt()).into()),
    ]
}
