//! What LLVM leaves open in the instructions of the set `clang`. The reference page shows it.

use super::Deviation;
use super::inputs::*;
use super::results::*;
use crate::Target;

/// Bitcode is no [`Target`] of its own: it is compiled from OpenCL C.
macro_rules! rows {
    ($($input:ident, $result:ident: $names:literal;)*) => {
        &[$(Deviation { instructions: &[(Target::OpenCl, $names)], input: $input, result: $result }),*]
    };
}

/// Every deviation of the native profile in bitcode that x86-64 has too.
pub const BITCODE: &[Deviation] = rows! {
    NAN_RESULT, ANY_NAN: "__builtin_elementwise_minimum*, __builtin_elementwise_maximum*, \
        __builtin_elementwise_ceil, __builtin_elementwise_floor, __builtin_elementwise_trunc, \
        __builtin_elementwise_rint, __builtin_elementwise_round, __builtin_elementwise_ldexp, \
        __builtin_elementwise_fma, __builtin_elementwise_sqrt, convert*";
    BOTH_ZEROS, EITHER_ZERO: "__builtin_elementwise_minnum, __builtin_elementwise_maxnum";
    NAN, AN_OPERAND_OR_NAN: "__builtin_elementwise_minnum, __builtin_elementwise_maxnum";
    BEYOND_THE_INTEGER, ANYTHING: "convert, convert rt*";
};
