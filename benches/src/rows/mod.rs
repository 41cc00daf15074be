//! The rows of each table.

/// The loop that a user would write around a scalar function.
macro_rules! each {
    ($t:ty => $r:ty, |$x:ident| $value:expr) => {
        each!($t => $r, |$x, _y, _z| $value)
    };
    ($t:ty => $r:ty, |$x:ident, $y:ident| $value:expr) => {
        each!($t => $r, |$x, $y, _z| $value)
    };
    ($t:ty => $r:ty, |$x:ident, $y:ident, $z:ident| $value:expr) => {
        |xs: &[$t], ys: &[$t], zs: &[$t], out: &mut [$r]| {
            for (((out, &$x), &$y), &$z) in out.iter_mut().zip(xs).zip(ys).zip(zs) {
                *out = $value;
            }
        }
    };
}

/// A row for a builtin's slice form on one, two or three slices.
macro_rules! row {
    ($group:ident, $name:ident, 1, $t:ty => $r:ty) => {
        Row::new::<$t, $r>(Group::$group, stringify!($name), 1, |x, _, _, out| builtins::$name::slice(x, out))
    };
    ($group:ident, $name:ident, 2, $t:ty => $r:ty) => {
        Row::new::<$t, $r>(Group::$group, stringify!($name), 2, |x, y, _, out| {
            builtins::$name::slice(x, y, out)
        })
    };
    ($group:ident, $name:ident, 3, $t:ty => $r:ty) => {
        Row::new::<$t, $r>(Group::$group, stringify!($name), 3, |x, y, z, out| {
            builtins::$name::slice(x, y, z, out)
        })
    };
}

pub mod core;
pub mod numerics;
pub mod other;
pub mod rare;
pub mod vector;
