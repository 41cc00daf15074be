//! Written by `cargo accuracy exceptions`, which tries every half and every bfloat against a correctly
//! rounded reference. Do not edit.
//!
//! An array cannot be empty, so a function with no exception has an entry that matches no type.

pub(super) const ACOS: [(u32, u16, u16); 3] =
    [(10, 0x804b, 0x3e49), (10, 0xacaf, 0x3e93), (10, 0xb874, 0x4053)];
pub(super) const ACOSH: [(u32, u16, u16); 1] = [(10, 0x3ce4, 0x393f)];
pub(super) const ACOSPI: [(u32, u16, u16); 1] = [(0, 0, 0)];
pub(super) const ASIN: [(u32, u16, u16); 1] = [(0, 0, 0)];
pub(super) const ASINH: [(u32, u16, u16); 4] =
    [(10, 0x32bd, 0x32b1), (10, 0x4b1f, 0x42b3), (10, 0xb2bd, 0xb2b1), (10, 0xcb1f, 0xc2b3)];
pub(super) const ASINPI: [(u32, u16, u16); 2] = [(10, 0x3001, 0x291d), (10, 0xb001, 0xa91d)];
pub(super) const ATAN: [(u32, u16, u16); 6] = [
    (10, 0x2745, 0x2745),
    (10, 0x32b5, 0x329d),
    (10, 0x466e, 0x3dab),
    (10, 0xa745, 0xa745),
    (10, 0xb2b5, 0xb29d),
    (10, 0xc66e, 0xbdab),
];
pub(super) const ATANH: [(u32, u16, u16); 1] = [(0, 0, 0)];
pub(super) const ATANPI: [(u32, u16, u16); 2] = [(10, 0x3259, 0x2bfb), (10, 0xb259, 0xabfb)];
pub(super) const CBRT: [(u32, u16, u16); 20] = [
    (10, 0x0551, 0x298b),
    (10, 0x1151, 0x2d8b),
    (10, 0x1d51, 0x318b),
    (10, 0x2951, 0x358b),
    (10, 0x3551, 0x398b),
    (10, 0x4151, 0x3d8b),
    (10, 0x4d51, 0x418b),
    (10, 0x5951, 0x458b),
    (10, 0x6551, 0x498b),
    (10, 0x7151, 0x4d8b),
    (10, 0x8551, 0xa98b),
    (10, 0x9151, 0xad8b),
    (10, 0x9d51, 0xb18b),
    (10, 0xa951, 0xb58b),
    (10, 0xb551, 0xb98b),
    (10, 0xc151, 0xbd8b),
    (10, 0xcd51, 0xc18b),
    (10, 0xd951, 0xc58b),
    (10, 0xe551, 0xc98b),
    (10, 0xf151, 0xcd8b),
];
pub(super) const COS: [(u32, u16, u16); 2] = [(10, 0x2b7c, 0x3bfd), (10, 0xab7c, 0x3bfd)];
pub(super) const COSH: [(u32, u16, u16); 2] = [(10, 0x2800, 0x3c01), (10, 0xa800, 0x3c01)];
pub(super) const COSPI: [(u32, u16, u16); 1] = [(0, 0, 0)];
pub(super) const ERF: [(u32, u16, u16); 2] = [(10, 0x1612, 0x16d9), (10, 0x9612, 0x96d9)];
pub(super) const ERFC: [(u32, u16, u16); 2] = [(10, 0x0b17, 0x3bff), (10, 0x8f17, 0x3c01)];
pub(super) const EXP10: [(u32, u16, u16); 2] = [(10, 0xbf0a, 0x2473), (7, 0xbc95, 0x3f75)];
pub(super) const EXP2: [(u32, u16, u16); 1] = [(10, 0x11c5, 0x3c01)];
pub(super) const EXP: [(u32, u16, u16); 2] = [(10, 0x1f79, 0x3c07), (10, 0x25cf, 0x3c17)];
pub(super) const EXPM1: [(u32, u16, u16); 1] = [(10, 0x11a8, 0x11a9)];
pub(super) const LGAMMA: [(u32, u16, u16); 3] =
    [(10, 0x0c66, 0x481d), (10, 0x4087, 0x303f), (10, 0xd313, 0xd96d)];
pub(super) const LN: [(u32, u16, u16); 1] = [(10, 0x1d78, 0xc53b)];
pub(super) const LOG10: [(u32, u16, u16); 5] = [
    (10, 0x338f, 0xb903),
    (10, 0x33f8, 0xb8d5),
    (10, 0x57e1, 0x4033),
    (10, 0x69d0, 0x42f3),
    (10, 0x719d, 0x440f),
];
pub(super) const LOG1P: [(u32, u16, u16); 2] = [(10, 0x1e03, 0x1dff), (10, 0x9dfd, 0x9e01)];
pub(super) const LOG2: [(u32, u16, u16); 1] = [(0, 0, 0)];
pub(super) const SIN: [(u32, u16, u16); 4] =
    [(10, 0x32b3, 0x32a7), (10, 0x5cb0, 0xbbff), (10, 0xb2b3, 0xb2a7), (10, 0xdcb0, 0x3bff)];
pub(super) const SINH: [(u32, u16, u16); 2] = [(10, 0x40f2, 0x45e3), (10, 0xc0f2, 0xc5e3)];
pub(super) const SINPI: [(u32, u16, u16); 1] = [(0, 0, 0)];
pub(super) const TAN: [(u32, u16, u16); 6] = [
    (10, 0x2894, 0x2895),
    (10, 0x55ed, 0x3911),
    (10, 0x774a, 0x47e9),
    (10, 0xa894, 0xa895),
    (10, 0xd5ed, 0xb911),
    (10, 0xf74a, 0xc7e9),
];
pub(super) const TANH: [(u32, u16, u16); 1] = [(0, 0, 0)];
pub(super) const TANPI: [(u32, u16, u16); 8] = [
    (10, 0x07f2, 0x0e3d),
    (10, 0x0a2e, 0x10db),
    (10, 0x1ce0, 0x23a9),
    (10, 0x28b2, 0x2f69),
    (10, 0x87f2, 0x8e3d),
    (10, 0x8a2e, 0x90db),
    (10, 0x9ce0, 0xa3a9),
    (10, 0xa8b2, 0xaf69),
];
pub(super) const TGAMMA: [(u32, u16, u16); 2] = [(10, 0x027e, 0x766b), (10, 0x18c2, 0x5eb7)];
