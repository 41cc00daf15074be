//! Conversions between number types, each rounded once.

mod on_bits;
mod short_floats;
mod to_float;
mod to_integer;

use on_bits::{limited, rounded};
use to_float::{directed, nearest};
use to_integer::{saturated, whole};

use crate::defs::encoding::canonical;
use crate::defs::prelude::*;

family!(on_request, always_replaced, opencl = "1.2");

/// `x` as a `U`: toward zero for an integer, and to nearest even for a float.
///
/// A float saturates on its way to an integer, and a NaN gives 0. An integer wraps on its way to
/// another. A NaN becomes the other float type's NaN with every bit set but the sign, and stays as it
/// is in its own type. The same holds in every rounding mode.
///
/// ```
/// use builtins::{Float4, Int4, convert};
///
/// let v = Float4::from([1.9, -1.9, f32::NAN, 1e30]);
/// assert_eq!(convert::<Int4>(v).to_array(), [1, -1, 0, i32::MAX]);
/// ```
#[builtin]
#[native(T = Float, opencl = "convert_{type}", spirv = "Convert", glsl = "{type}", clang = "convert")]
#[native(U = Float, T = Int, opencl = "convert_{type}", spirv = "Convert", glsl = "{type}", clang = "convert")]
#[native(U = Float, T = Float, mlir = "arith.extf", mlir = "arith.truncf")]
#[native(U = Float, T = Signed, mlir = "arith.sitofp")]
#[native(U = Float, T = Unsigned, mlir = "arith.uitofp")]
#[native(U = Signed, T = Float, mlir = "arith.fptosi")]
#[native(U = Unsigned, T = Float, mlir = "arith.fptoui")]
pub fn convert<U: Number, T: Number>(x: T) -> U {
    if U::IS_FLOAT { convert_rte(x) } else { convert_rtz(x) }
}

/// `x` as a `U`, rounded to nearest even.
#[builtin(name = "convert_{type}_rte")]
#[exact(U = Int, T = Float, via = convert_sat_rte)]
#[exact(U = Int, T = Float, on = host, via = convert_sat_rte)]
#[native(T = Float, opencl = "convert_{type}_rte", spirv = "Convert rte", clang = "convert rte")]
#[native(U = Float, T = Int, opencl = "convert_{type}_rte", spirv = "Convert rte", clang = "convert rte")]
pub fn convert_rte<U: Number, T: Number>(x: T) -> U {
    if U::IS_FLOAT {
        nearest(x)
    } else {
        let to_nearest_even = 2;
        rounded(x, to_nearest_even)
    }
}

/// `x` as a `U`, rounded toward zero.
#[builtin(name = "convert_{type}_rtz")]
#[exact(U = Int, T = Float, via = convert_sat_rtz)]
#[exact(U = Int, T = Float, on = host, via = convert_sat_rtz)]
#[exact(U = Float, T = Int, opencl = "convert_{type}_rtz", spirv = "Convert rtz", nvptx = "cvt rtz")]
#[exact(U = f32, T = f64, ieee, any_nan = canonical, nvptx = "cvt rtz")]
#[native(U = f32, T = f64, nvptx = "cvt rtz")]
#[native(T = Float, opencl = "convert_{type}_rtz", spirv = "Convert rtz", clang = "convert rtz")]
pub fn convert_rtz<U: Number, T: Number>(x: T) -> U {
    let toward_zero = 0;
    directed(x, toward_zero)
}

/// `x` as a `U`, rounded toward positive infinity.
#[builtin(name = "convert_{type}_rtp")]
#[exact(U = Int, T = Float, via = convert_sat_rtp)]
#[exact(U = Int, T = Float, on = host, via = convert_sat_rtp)]
#[exact(U = Float, T = Int, opencl = "convert_{type}_rtp", spirv = "Convert rtp", nvptx = "cvt rtp")]
#[exact(U = f32, T = f64, ieee, any_nan = canonical, nvptx = "cvt rtp")]
#[native(U = f32, T = f64, nvptx = "cvt rtp")]
#[native(T = Float, opencl = "convert_{type}_rtp", spirv = "Convert rtp", clang = "convert rtp")]
pub fn convert_rtp<U: Number, T: Number>(x: T) -> U {
    let upward = 1;
    directed(x, upward)
}

/// `x` as a `U`, rounded toward negative infinity.
#[builtin(name = "convert_{type}_rtn")]
#[exact(U = Int, T = Float, via = convert_sat_rtn)]
#[exact(U = Int, T = Float, on = host, via = convert_sat_rtn)]
#[exact(U = Float, T = Int, opencl = "convert_{type}_rtn", spirv = "Convert rtn", nvptx = "cvt rtn")]
#[exact(U = f32, T = f64, ieee, any_nan = canonical, nvptx = "cvt rtn")]
#[native(U = f32, T = f64, nvptx = "cvt rtn")]
#[native(T = Float, opencl = "convert_{type}_rtn", spirv = "Convert rtn", clang = "convert rtn")]
pub fn convert_rtn<U: Number, T: Number>(x: T) -> U {
    let downward = -1;
    directed(x, downward)
}

/// `x` as the integer `U`, rounded toward zero and limited to the range of `U`. A NaN gives 0.
#[builtin(name = "convert_{type}_sat")]
#[native(opencl = "convert_{type}_sat", spirv = "Convert sat")]
pub fn convert_sat<U: Int, T: Number>(x: T) -> U {
    if T::IS_FLOAT { saturated(x) } else { limited(x) }
}

/// `x` as the integer `U`, rounded to nearest even and limited to the range of `U`.
#[builtin(name = "convert_{type}_sat_rte")]
// In OpenCL C, Oclgrind and rusticl get a NaN wrong.
#[exact(T = Float, any_nan, spirv = "Convert sat rte")]
#[native(T = Float, opencl = "convert_{type}_sat_rte")]
pub fn convert_sat_rte<U: Int, T: Number>(x: T) -> U {
    if T::IS_FLOAT {
        let to_nearest_even = 2;
        whole(x, to_nearest_even)
    } else {
        convert_sat(x)
    }
}

/// `x` as the integer `U`, rounded toward zero and limited to the range of `U`.
#[builtin(name = "convert_{type}_sat_rtz")]
#[native(T = Float, opencl = "convert_{type}_sat_rtz", spirv = "Convert sat rtz")]
pub fn convert_sat_rtz<U: Int, T: Number>(x: T) -> U {
    convert_sat(x)
}

/// `x` as the integer `U`, rounded toward positive infinity and limited to the range of `U`.
#[builtin(name = "convert_{type}_sat_rtp")]
// In OpenCL C, Oclgrind and rusticl get a NaN wrong.
#[exact(T = Float, ieee, any_nan, spirv = "Convert sat rtp")]
#[native(T = Float, opencl = "convert_{type}_sat_rtp", spirv = "Convert sat rtp")]
pub fn convert_sat_rtp<U: Int, T: Number>(x: T) -> U {
    if T::IS_FLOAT {
        let upward = 1;
        whole(x, upward)
    } else {
        convert_sat(x)
    }
}

/// `x` as the integer `U`, rounded toward negative infinity and limited to the range of `U`.
#[builtin(name = "convert_{type}_sat_rtn")]
// In OpenCL C, Oclgrind and rusticl get a NaN wrong.
#[exact(T = Float, ieee, any_nan, spirv = "Convert sat rtn")]
#[native(T = Float, opencl = "convert_{type}_sat_rtn", spirv = "Convert sat rtn")]
pub fn convert_sat_rtn<U: Int, T: Number>(x: T) -> U {
    if T::IS_FLOAT {
        let downward = -1;
        whole(x, downward)
    } else {
        convert_sat(x)
    }
}
