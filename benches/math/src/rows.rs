//! Each function, the arguments that it is timed on, and its peers' names.

use std::hint::black_box;

/// One call's worth of elements: 8 KiB or 16, which stay in the first-level cache with their results.
pub const LENGTH: usize = 1024;

#[derive(Clone)]
#[repr(align(64))]
pub struct Column<F>(pub [F; LENGTH]);

/// Takes the operands, and writes the results. A function ignores those that it does not have.
pub type Loop<F> = Box<dyn Fn(&[Column<F>; 2], &mut [Column<F>; 2])>;

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Unary,
    Binary,
    TwoResults,
}

pub struct Row<F> {
    /// Ours, in Rust.
    pub name: &'static str,
    pub shape: Shape,
    /// Each operand is uniform in its range. The ranges keep SLEEF on its quickest path.
    pub ranges: &'static [(f64, f64)],
    /// SLEEF's bound in tenths of an ulp: 10, unless it has no such form.
    pub grade: &'static str,
    pub slices: Loop<F>,
    /// `None` for two results.
    pub scalars: Option<Loop<F>>,
}

/// A loop that calls through a pointer, as a program calls the C library.
pub fn calls_of_one<F: Copy + 'static>(function: extern "C" fn(F) -> F) -> Loop<F> {
    Box::new(move |[x, _], [out, _]| {
        let function = black_box(function);
        out.0.iter_mut().zip(&x.0).for_each(|(out, &x)| *out = function(x));
    })
}

pub fn calls_of_two<F: Copy + 'static>(function: extern "C" fn(F, F) -> F) -> Loop<F> {
    Box::new(move |[x, y], [out, _]| {
        let function = black_box(function);
        out.0.iter_mut().zip(x.0.iter().zip(&y.0)).for_each(|(out, (&x, &y))| *out = function(x, y));
    })
}

macro_rules! row {
    ($float:ident, $name:ident, $grade:literal, $($operand:ident in $range:expr),*) => {{
        extern "C" fn scalar($($operand: $float),*) -> $float {
            builtins::$name($($operand),*)
        }
        let ranges = &[$($range),*];
        Row {
            name: stringify!($name),
            shape: if ranges.len() == 1 { Shape::Unary } else { Shape::Binary },
            ranges,
            grade: $grade,
            slices: Box::new(|[$($operand,)* ..], [out, _]| builtins::$name::slice($(&$operand.0,)* &mut out.0)),
            scalars: Some(row!(@calls $($operand)*)(scalar)),
        }
    }};
    (@calls $x:ident) => { calls_of_one };
    (@calls $x:ident $y:ident) => { calls_of_two };
}

const AROUND_ZERO: (f64, f64) = (-10.0, 10.0);
const POSITIVE: (f64, f64) = (0.0, 100.0);
const SINES: (f64, f64) = (-1.0, 1.0);

macro_rules! rows {
    ($($function:ident: $float:ident;)*) => {$(
        /// Every function that SLEEF has.
        pub fn $function() -> Vec<Row<$float>> {
            vec![
                row!($float, exp, "10", x in AROUND_ZERO),
                row!($float, ln, "10", x in POSITIVE),
                row!($float, sin, "10", x in AROUND_ZERO),
                row!($float, tanh, "10", x in AROUND_ZERO),
                row!($float, atan, "10", x in AROUND_ZERO),
                row!($float, pow, "10", x in POSITIVE, y in (-8.0, 8.0)),
                row!($float, exp2, "10", x in AROUND_ZERO),
                row!($float, exp10, "10", x in AROUND_ZERO),
                row!($float, expm1, "10", x in AROUND_ZERO),
                row!($float, log2, "10", x in POSITIVE),
                row!($float, log10, "10", x in POSITIVE),
                row!($float, log1p, "10", x in POSITIVE),
                row!($float, cbrt, "10", x in AROUND_ZERO),
                row!($float, hypot, "05", x in AROUND_ZERO, y in AROUND_ZERO),
                row!($float, cos, "10", x in AROUND_ZERO),
                Row {
                    name: "sincos",
                    shape: Shape::TwoResults,
                    ranges: &[AROUND_ZERO],
                    grade: "10",
                    slices: Box::new(|[x, _], [sines, cosines]| builtins::sincos::slice(&x.0, &mut sines.0, &mut cosines.0)),
                    scalars: None,
                },
                row!($float, tan, "10", x in AROUND_ZERO),
                row!($float, sinpi, "05", x in AROUND_ZERO),
                row!($float, cospi, "05", x in AROUND_ZERO),
                row!($float, asin, "10", x in SINES),
                row!($float, acos, "10", x in SINES),
                row!($float, atan2, "10", x in AROUND_ZERO, y in AROUND_ZERO),
                row!($float, sinh, "10", x in AROUND_ZERO),
                row!($float, cosh, "10", x in AROUND_ZERO),
                row!($float, asinh, "10", x in AROUND_ZERO),
                row!($float, acosh, "10", x in (1.0, 100.0)),
                row!($float, atanh, "10", x in SINES),
                row!($float, erf, "10", x in (-4.0, 4.0)),
                row!($float, erfc, "15", x in (-4.0, 4.0)),
                row!($float, tgamma, "10", x in AROUND_ZERO),
                row!($float, lgamma, "10", x in AROUND_ZERO),
            ]
        }
    )*};
}

rows!(of_float: f32; of_double: f64;);
