//! The functions of GLSL 4.50 and its extensions for explicit types. A call converts an integer result.

use builtins_core::Scalar;

use super::{ANY, BOOL, F32, FLOAT, INT, NARROW_FLOAT, NUMBER, Row, SIGNED, WORD};

pub(super) const FUNCTIONS: &[Row] = &[
    Row(
        "acos acosh asin asinh atan atanh cos cosh degrees exp exp2 log log2 radians sin sinh tan tanh",
        NARROW_FLOAT,
        "T>T",
    ),
    Row("atan pow", NARROW_FLOAT, "TT>T"),
    Row("abs ceil floor fract inversesqrt normalize round roundEven sign sqrt trunc", FLOAT, "T>T"),
    Row("max min mod", FLOAT, "TT>T Tt>T"),
    Row("step", FLOAT, "TT>T tT>T"),
    Row("clamp", FLOAT, "TTT>T Ttt>T"),
    Row("mix", FLOAT, "TTT>T TTt>T"),
    Row("smoothstep", FLOAT, "TTT>T ttT>T"),
    Row("faceforward fma", FLOAT, "TTT>T"),
    Row("ldexp", FLOAT, "TN>T"),
    Row("frexp", FLOAT, "T>TN"),
    Row("modf", FLOAT, "T>TT"),
    Row("isinf isnan", FLOAT, "T>B"),
    Row("length", FLOAT, "T>t"),
    Row("distance dot", FLOAT, "TT>t"),
    Row("cross", FLOAT, "33>3"),
    Row("reflect", FLOAT, "TT>T"),
    Row("refract", FLOAT, "TTt>T"),
    Row("abs sign", SIGNED, "T>I"),
    Row("max min", INT, "TT>I Tt>I"),
    Row("clamp", INT, "TTT>I Ttt>I"),
    Row("mix", ANY, "TTB>T"),
    Row("bitCount bitfieldReverse findLSB findMSB", WORD, "T>I"),
    Row("bitfieldExtract", WORD, "Xii>T"),
    Row("bitfieldInsert", WORD, "XXii>T"),
    Row("imulExtended", |it| it == Scalar::I32, "TT>T"),
    Row("umulExtended", |it| it == Scalar::U32, "TT>T"),
    Row("greaterThan greaterThanEqual lessThan lessThanEqual", NUMBER, "VV>B"),
    Row("equal notEqual", ANY, "VV>B"),
    Row("all any", BOOL, "V>b"),
    Row("not", BOOL, "V>V"),
    Row("floatBitsToInt", F32, "T>N"),
    Row("floatBitsToUint", F32, "T>U"),
    Row("intBitsToFloat", |it| it == Scalar::I32, "T>G"),
    Row("uintBitsToFloat", |it| it == Scalar::U32, "T>G"),
    Row("packHalf2x16 packSnorm2x16 packUnorm2x16", F32, "2>u"),
    Row("packSnorm4x8 packUnorm4x8", F32, "4>u"),
];

pub(super) const AMD_TRINARY: &[Row] =
    &[Row("max3 mid3 min3", |it| NUMBER(it) && matches!(it.bits(), 16 | 32), "TTT>T")];
