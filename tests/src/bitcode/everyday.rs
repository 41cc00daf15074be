//! Calls that most kernels make, counted on gfx1100.

use std::path::Path;

use builtins_gen::Options;

use super::GFX1100;
use super::counts::compiled;

/// The result's type, the type of `x`, `y` and `z`, and the call. `n` is an `int`.
pub const CALLS: [(&str, &str, &str); 23] = [
    ("uint", "uint", "clz(x)"),
    ("uint", "uint", "popcount(x)"),
    ("uint", "uint", "mul_hi(x, y)"),
    ("uint", "uint", "rotate(x, y)"),
    ("int", "int", "add_sat(x, y)"),
    ("float", "float", "ldexp(x, n)"),
    ("float", "float", "fabs(x)"),
    ("float", "float", "min(x, y)"),
    ("float", "int", "convert_float(x)"),
    ("int", "float", "convert_int(x)"),
    ("int", "float", "convert_int_sat_rte(x)"),
    ("half", "float", "convert_half(x)"),
    ("float", "half", "convert_float(x)"),
    ("double", "float", "convert_double(x)"),
    ("float4", "uchar4", "convert_float4(x)"),
    ("uchar4", "float4", "convert_uchar4_sat(x)"),
    ("float", "float", "floor(x)"),
    ("float", "float", "rint(x)"),
    ("float", "float", "fmin(x, y)"),
    ("float", "float", "clamp(x, y, z)"),
    ("float", "float", "clamp(x, 0.0f, 1.0f)"),
    ("int", "float", "isless(x, y)"),
    ("float", "float", "step(x, y)"),
];

/// The instructions of each call with our library, under the standard names.
pub fn ours(mut options: Options) -> Vec<usize> {
    let name = |(.., call): &(&str, &str, &str)| call.split('(').next().map(str::to_owned);
    (options.only, options.widths) = (CALLS.iter().filter_map(name).collect(), vec![1, 4]);
    let folder = tempfile::tempdir().expect("a temporary folder");
    counts(&GFX1100.library(&options, folder.path()))
}

/// The instructions of each call with libclc.
pub fn libclc() -> Vec<usize> {
    counts(&GFX1100.libclc())
}

fn counts(library: &Path) -> Vec<usize> {
    let mut source = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n".to_owned();
    for (index, (result, ty, call)) in CALLS.iter().enumerate() {
        source += &format!("{result} counted_{index}({ty} x, {ty} y, {ty} z, int n) {{ return {call}; }}\n");
    }
    compiled(GFX1100, library, &source).iter().map(Vec::len).collect()
}
