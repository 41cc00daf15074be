//! Written by `cargo xtask fit` from fit.sollya. Do not edit.

use super::pairs::{careful_polynomial, polynomial, total};
use crate::defs::prelude::*;

/// ln 2, as a trimmed pair.
#[builtin]
pub(super) fn ln_2_halves<T: Float>(_like: T) -> (T, T) {
    (0.69311523, 3.1946183e-5)
}

/// ln 10, as a trimmed pair.
#[builtin]
pub(super) fn ln_10_halves<T: Float>(_like: T) -> (T, T) {
    (2.3027344, -0.000149282)
}

/// 1 / ln 2, as a trimmed pair.
#[builtin]
pub(super) fn log2_e_halves<T: Float>(_like: T) -> (T, T) {
    (1.4428711, -0.00017605285)
}

/// 1 / ln 10, as a trimmed pair.
#[builtin]
pub(super) fn log10_e_halves<T: Float>(_like: T) -> (T, T) {
    (0.43432617, -3.168997e-5)
}

/// Pi, as a trimmed pair.
#[builtin]
pub(super) fn pi_halves<T: Float>(_like: T) -> (T, T) {
    (3.1416016, -8.90891e-6)
}

/// 1 / pi, as a trimmed pair.
#[builtin]
pub(super) fn inverse_pi_halves<T: Float>(_like: T) -> (T, T) {
    (0.31835938, -4.9488815e-5)
}

/// 2 / sqrt(pi), as a trimmed pair.
#[builtin]
pub(super) fn erf_slope_halves<T: Float>(_like: T) -> (T, T) {
    (1.128418, -3.8801656e-5)
}

/// 1 / 3, as a trimmed pair.
#[builtin]
pub(super) fn third_halves<T: Float>(_like: T) -> (T, T) {
    (0.33337402, -4.0690105e-5)
}

/// (ln(2 pi) - 1) / 2, as a trimmed pair.
#[builtin]
pub(super) fn stirling_halves<T: Float>(_like: T) -> (T, T) {
    (0.4189453, -6.7792953e-6)
}

/// ln 2. The first part times a whole number below 512 is exact.
#[builtin]
pub(super) fn ln_2_parts<T: Float>(_like: T) -> (T, T) {
    (0.69314575, 1.4286068e-6)
}

/// ln 2 / ln 10. The first part times a whole number below 512 is exact.
#[builtin]
pub(super) fn log10_2_parts<T: Float>(_like: T) -> (T, T) {
    (0.3010254, 4.605039e-6)
}

/// Pi / 4. The first part times a whole number below 512 is exact.
#[builtin]
pub(super) fn quarter_pi_parts<T: Float>(_like: T) -> (T, T) {
    (0.7854004, -2.2272275e-6)
}

/// Pi / 2. The first two parts times a whole number below 128 are exact.
#[builtin]
pub(super) fn half_pi_parts<T: Float>(_like: T) -> (T, T, T) {
    (1.5708008, -4.4544577e-6, 2.563344e-12)
}

/// The binary digits of 2 / pi, from 31 places before the units.
pub(super) const TWO_OVER_PI: [u32; 8] =
    [0x00000000, 0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab];

/// (exp(x) - 1 - x) / x^2 within ln(2) / 2 of 0, with a relative error below 2^-28.2.
#[builtin]
pub(super) fn exp_series<T: Float>(x: T) -> T {
    polynomial(x, [0.49999994, 0.1666652, 0.041668233, 0.008368818, 0.0013823851])
}

/// (exp(x) - 1 - x - x^2 / 2) / x^3 within ln(2) / 2 of 0, with a relative error below 2^-30.9.
#[builtin]
pub(super) fn exp_cubic_series<T: Float>(x: T) -> T {
    polynomial(x, [0.16666667, 0.04166648, 0.008333212, 0.0013933358, 0.00019940331])
}

/// (ln(1 + x) - x + x^2 / 2) / x^3 for 1 + x from sqrt(1/2) to sqrt(2), with a relative error below 2^-30.2.
#[builtin]
pub(super) fn ln_series<T: Float>(x: T) -> T {
    polynomial(
        x,
        [
            0.33333313,
            -0.25000012,
            0.20002079,
            -0.16667862,
            0.14220044,
            -0.12407865,
            0.11887623,
            -0.11663812,
            0.06733481,
        ],
    )
}

/// (atanh(s) - s - s^3 / 3) / s^5 in s^2, for s up to 3 - sqrt(8), with a relative error below 2^-36.7.
#[builtin]
pub(super) fn atanh_series<T: Float>(x: T) -> T {
    polynomial(x, [0.20000076, 0.14273542, 0.11709948])
}

/// (sin(x) - x) / x^3 in x^2, for x up to pi / 4, with a relative error below 2^-27.9.
#[builtin]
pub(super) fn sin_series<T: Float>(x: T) -> T {
    polynomial(x, [-0.16666655, 0.008332189, -0.00019518285])
}

/// (cos(x) - 1 + x^2 / 2) / x^4 in x^2, for x up to pi / 4, with a relative error below 2^-32.9.
#[builtin]
pub(super) fn cos_series<T: Float>(x: T) -> T {
    polynomial(x, [0.041666646, -0.0013887311, 2.4432564e-5])
}

/// (atan(x) - x) / x^3 in x^2, for x up to tan(pi / 8), with a relative error below 2^-30.4.
#[builtin]
pub(super) fn atan_series<T: Float>(x: T) -> T {
    polynomial(x, [-0.33333316, 0.1999853, -0.14244425, 0.10599417, -0.060906272])
}

/// (asin(x) - x) / x^3 in x^2, for x up to 1 / 2, with a relative error below 2^-31.6.
#[builtin]
pub(super) fn asin_series<T: Float>(x: T) -> T {
    polynomial(x, [0.1666666, 0.075005166, 0.044514995, 0.031821825, 0.014391219, 0.03757677])
}

/// erf(x) / x - 1 in x^2, for x up to 7 / 8, with a relative error below 2^-30.1.
#[builtin]
pub(super) fn erf_series<T: Float>(x: T) -> T {
    polynomial(
        x,
        [0.12837917, -0.37612635, 0.11283728, -0.02686152, 0.0052068434, -0.0008213796, 8.6911445e-5],
    )
}

/// ln(erfc(y)) + y^2 in y - 1, for y from 7 / 8 to 4, weighted about as erfc(y), with a weighted error below 2^-27.9.
#[builtin]
pub(super) fn erf_tail_series<T: Float>(x: T) -> T {
    polynomial(
        x,
        [
            -0.8496055,
            -0.6389678,
            0.15689182,
            -0.041546594,
            0.010000843,
            -0.0019631707,
            0.0002668575,
            -1.7879564e-5,
        ],
    )
}

/// (y + 2) exp(y^2) erfc(y) in 1 / (y + 2) - 1 / 4, for y from 1 / 2 to 10.1, with a relative error below 2^-28.5.
#[builtin]
pub(super) fn erfc_series<T: Float>(x: (T, T)) -> (T, T) {
    careful_polynomial(
        x,
        [(1.0214844, 9.833166e-5), (2.7490234, -0.00038083497), (4.470703, 0.00084712275)],
        polynomial(
            total(x),
            [2.3323872, -5.5055623, -6.6489277, 12.511404, 14.631517, -35.701046, -31.111845],
        ),
    )
}

/// z (ln gamma(z) - (z - 1/2) ln z + z - ln(2 pi) / 2) in 1 / z^2, for z from 2 on, with a relative error below 2^-25.
#[builtin]
pub(super) fn stirling_series<T: Float>(x: T) -> T {
    polynomial(x, [0.083333336, -0.0027779588, 0.00079696474, -0.00061142136, 0.0007522848, -0.00066559186])
}

/// ln gamma(y) / (y - 1) / (y - 2) in y - 13 / 8, for y from 11 / 16 to 5 / 2, with a relative error below 2^-30.
#[builtin]
pub(super) fn lgamma_series<T: Float>(x: (T, T)) -> (T, T) {
    careful_polynomial(
        x,
        [(0.4658203, -1.0675423e-5), (-0.1315918, 1.2811353e-5), (0.052581787, -2.3185412e-6)],
        polynomial(
            total(x),
            [
                -0.024194738,
                0.011990883,
                -0.0062109036,
                0.0033268495,
                -0.0018373694,
                0.0009558886,
                -0.00045430814,
                0.00042065326,
                -0.000376859,
                -3.3660097e-5,
                0.00013928648,
                0.000117135794,
                -0.000109660425,
            ],
        ),
    )
}

/// sin(pi y) / (pi y) in y^2, for y up to 1 / 2, with a relative error below 2^-35.4.
#[builtin]
pub(super) fn sinc_series<T: Float>(x: (T, T)) -> (T, T) {
    careful_polynomial(
        x,
        [(1.0, -1.4551915e-11), (-1.6450195, 8.54696e-5), (0.8117676, -2.5396148e-5)],
        polynomial(total(x), [-0.19074772, 0.0261166, -0.0022357919]),
    )
}
