//! OpenCL's builtins for scalars, vectors and slices, with the same bits as the device libraries that
//! `builtins-gen` writes from the same definitions. The crate is `no_std`.
//!
//! ```
//! use builtins::{Float4, Int4, convert, fmin, isnan};
//!
//! let v = Float4::from([1.0, f32::NAN, -0.0, 4.0]);
//! assert_eq!(isnan(v), Int4::from([0, -1, 0, 0])); // a true lane is -1
//! assert_eq!(isnan(f64::NAN), 1); // a true scalar is 1
//! assert_eq!(fmin(v, 2.0).to_array(), [1.0, 2.0, -0.0, 2.0]); // a scalar where OpenCL allows one
//! assert_eq!(convert::<Int4>(v).to_array(), [1, 0, 0, 4]);
//! ```
//!
//! # Vectors
//!
//! They have Rust's operators, with a scalar on either side, and OpenCL's swizzles. Integers wrap and nothing panics.
//! The features `glam` and `mint` add conversions to and from those crates' types, and `serde` its traits.
//!
//! ```
//! use builtins::{Float3, Float4, Uchar4};
//!
//! let pixel = Float4::from([0.25, 0.5, 0.75, 1.0]);
//! assert_eq!(1.0 - pixel.zyx() * pixel.w, Float3::from([0.25, 0.5, 0.75]));
//! assert_eq!(pixel.map(|lane| (lane * 4.0) as u8) + 253, Uchar4::from([254, 255, 0, 1]));
//! ```
//!
//! # Slices
//!
//! Each lane-wise builtin has a module of its name with the forms `slice` and, where the result has
//! the first argument's type, `in_place`. `slice` has an output for each result.
//! An operand is a scalar, or a reference to a slice, an array
//! or a `Vec`. On x86-64 the loops choose AVX-512, AVX2 or the baseline at run time. They panic only
//! on unequal lengths.
//!
//! ```
//! use builtins::{clamp, isnan};
//!
//! let mut xs = vec![-2.0f32, 0.5, f32::NAN];
//! let mut masks = [0; 3];
//! isnan::slice(&xs, &mut masks);
//! assert_eq!(masks, [0, 0, -1]);
//! clamp::in_place(&mut xs, 0.0, 1.0);
//! assert_eq!(xs, [0.0, 0.5, 0.0]);
//! ```
//!
//! # Your own builtins
//!
//! [`macro@builtin`] gives a scalar function every width and the slice forms.
#![no_std]

// The attribute's expansion names this crate, here as in any other.
extern crate self as builtins;

mod defs;
mod loops;
mod runtime;
mod scalar;
pub mod shape;
mod vector;

/// ```
/// use builtins::prelude::*;
///
/// /// Limits `x` to [0, 1]. NaN gives 0.
/// #[builtin]
/// pub fn saturate<T: Float>(x: T) -> T {
///     clamp(x, T::ZERO, T::ONE)
/// }
///
/// assert_eq!(saturate(1.5), 1.0);
/// assert_eq!(saturate(Float2::from([-1.0, 0.25])).to_array(), [0.0, 0.25]);
/// let mut xs = [f16::NAN, f16::MAX];
/// saturate::in_place(&mut xs);
/// assert_eq!(xs, [f16::ZERO, f16::ONE]);
/// ```
///
/// The body is a subset of Rust: operators, `as`, `let`, assignment, `if`, `match` on integers, `for` over a
/// constant range or an array, `break`, tuples, arrays, `const` items, the methods of numbers, and calls of
/// other builtins. Integer arithmetic wraps, an index is taken modulo the length, and a relational such as
/// `isnan(x)` is a `bool`. A helper is a private `#[builtin]` function. `builtins-gen --defs FILE` turns the
/// same text into device code.
///
/// ```
/// use builtins::prelude::*;
///
/// const SQUARES: [u32; 4] = [0, 1, 4, 9];
///
/// /// The square, and whether the table has it.
/// #[builtin]
/// pub fn square(x: u32) -> (u32, bool) {
///     (if unlikely(x > 3) { x * x } else { SQUARES[x as usize] }, x <= 3)
/// }
///
/// assert_eq!(square(Uint2::from([3, 10])), (Uint2::from([9, 100]), Int2::from([-1, 0])));
/// let (mut squares, mut masks) = ([0; 3], [0; 3]);
/// square::slice(&[1, 2, 5], &mut squares, &mut masks);
/// assert_eq!((squares, masks), ([1, 4, 25], [-1, -1, 0]));
/// ```
///
/// | Written | Meaning |
/// |---|---|
/// | `#[or_scalar] y: T` | Beside vectors, callers may pass a scalar |
/// | `#[scalar] n: u32` | Always a scalar |
/// | `x: [T; N]`, `x: [f32; 3]` | The body sees the whole vector; there are no slice forms |
/// | `-> [T; N]`, `-> [f32; 2]` | The result is a whole vector, and the other parameters are scalars |
/// | `-> (T, i32)` | Several results |
/// | A type parameter that only the result has | Callers name the result: `f::<Int4>(v)` |
/// | `if unlikely(c)` | A rare path, which packed code leaves to scalar code |
/// | `#[inline(never)]` | Other definitions share one copy of it, and call it for each lane |
/// | `#[builtin(bools)]` | Callers pass and get real `bool`s instead of OpenCL's masks |
/// | `#[builtin(widths(2, 4))]` | Only these widths exist |
/// | `#[builtin(types(f32, f64))]` | Callers have only these for the first type parameter |
///
/// If a signature has a tuple parameter, or an array that is no vector, only other definitions can call it.
///
/// The expansion refers to this crate as `::builtins`.
pub use builtins_macros::builtin;
pub use defs::__DEFINITIONS;
pub use defs::exports::*;
#[doc(no_inline)]
pub use half::{bf16, f16};
pub use scalar::{Float, FloatBits, Int, Narrow, Number, Scalar, Signed, Unsigned, Word};
pub use vector::types::*;

/// Names the bits of the reproducible builtins, such as `rsqrt`, whose results are within a bound rather
/// than correctly rounded. Two releases with the same number give the same bits, on the host and on
/// devices. `manifest.json` states it as `revision`.
pub const REVISION: u32 = 1;

/// What a file of definitions needs: the attribute, the bounds, the types and every builtin.
pub mod prelude {
    #[doc(no_inline)]
    pub use crate::{
        Float, FloatBits, Int, Narrow, Number, Scalar, Signed, Unsigned, Word, bf16, builtin, f16,
    };
    #[doc(no_inline)]
    pub use crate::{defs::exports::*, vector::types::*};
}

#[doc(hidden)]
pub mod __private {
    pub use crate::defs::language;
    pub use crate::runtime::*;
}
