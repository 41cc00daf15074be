//! Rounding of `f32` and `f64` by float addition, which vectorises in every instruction set.

use crate::defs::encoding::quieted;
use crate::prelude::*;

macro_rules! roundings {
    ($($name:ident => $helper:ident;)*) => {$(
        impl $name::Body {
            #[inline(always)]
            pub(crate) fn tuned<T: Float>((x,): (T,)) -> Option<T> {
                if const { T::BITS > 16 } { Some(signed_like::Body::call($helper::Body::call(x), x)) } else { None }
            }
        }
    )*};
}

roundings! {
    rint => nearest;
    trunc => inward;
    round => nearest_or_outward;
    floor => downward;
    ceil => upward;
}

/// The least power of two with no fraction bits.
#[builtin]
fn first_whole<T: Float>(_like: T) -> T {
    T::from_bits((T::MANTISSA_BITS + T::EXPONENT_BIAS) << T::MANTISSA_BITS)
}

/// The result for `x`, given its size where `x` may have a fraction.
#[builtin]
fn signed_like<T: Float>(size: T, x: T) -> T {
    if fabs(x) < first_whole(x) { copysign(size, x) } else { quieted(x) }
}

#[builtin]
fn one_if<T: Float>(condition: bool) -> T {
    if condition { T::ONE } else { T::ZERO }
}

/// Of the magnitude. The sum has no room for a fraction, so the addition rounds.
#[builtin]
fn nearest<T: Float>(x: T) -> T {
    fabs(x) + first_whole(x) - first_whole(x)
}

#[builtin]
fn inward<T: Float>(x: T) -> T {
    nearest(x) - one_if(nearest(x) > fabs(x))
}

#[builtin]
fn nearest_or_outward<T: Float>(x: T) -> T {
    nearest(x) + one_if(fabs(x) - nearest(x) == 0.5)
}

#[builtin]
fn downward<T: Float>(x: T) -> T {
    let near = copysign(nearest(x), x);
    near - one_if(near > x)
}

#[builtin]
fn upward<T: Float>(x: T) -> T {
    let near = copysign(nearest(x), x);
    near + one_if(near < x)
}
