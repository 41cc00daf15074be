//! Written by `cargo xtask fit` from fit.sollya. Do not edit.
//!
//! An error is relative to the whole function that a series is part of. sollya has proved each bound.

use super::pairs::total;
use super::polynomials::{careful_polynomial, polynomial};
use crate::defs::prelude::*;

/// ln 2.
#[builtin]
pub(super) fn ln_2<T: Float>(_like: T) -> (T, T) {
    if T::BITS == 64 { (0.6931471805599453, 2.3190468138462996e-17) } else { (0.6931472, -1.9046542e-9) }
}

/// ln 10.
#[builtin]
pub(super) fn ln_10<T: Float>(_like: T) -> (T, T) {
    if T::BITS == 64 { (2.302585092994046, -2.1707562233822494e-16) } else { (2.3025851, -3.1975436e-8) }
}

/// 1 / ln 2.
#[builtin]
pub(super) fn log2_e<T: Float>(_like: T) -> (T, T) {
    if T::BITS == 64 { (1.4426950408889634, 2.0355273740931033e-17) } else { (1.442695, 1.925963e-8) }
}

/// 1 / ln 10.
#[builtin]
pub(super) fn log10_e<T: Float>(_like: T) -> (T, T) {
    if T::BITS == 64 { (0.4342944819032518, 1.098319650216765e-17) } else { (0.4342945, -1.010305e-8) }
}

/// Pi.
#[builtin]
pub(super) fn pi<T: Float>(_like: T) -> (T, T) {
    if T::BITS == 64 { (3.141592653589793, 1.2246467991473532e-16) } else { (3.1415927, -8.742278e-8) }
}

/// 1 / pi.
#[builtin]
pub(super) fn inverse_pi<T: Float>(_like: T) -> (T, T) {
    if T::BITS == 64 { (0.3183098861837907, -1.9678676675182486e-17) } else { (0.31830987, 1.28412765e-8) }
}

/// 1 / 12.
#[builtin]
pub(super) fn twelfth<T: Float>(_like: T) -> (T, T) {
    if T::BITS == 64 { (0.08333333333333333, 4.625929269271485e-18) } else { (0.083333336, -2.483527e-9) }
}

/// 2 / sqrt(pi).
#[builtin]
pub(super) fn erf_slope<T: Float>(_like: T) -> (T, T) {
    if T::BITS == 64 { (1.1283791670955126, 1.533545961316588e-17) } else { (1.1283792, -5.8635383e-8) }
}

/// ln(erfc(11 / 16)).
#[builtin]
pub(super) fn erf_tail_start<T: Float>(_like: T) -> (T, T) {
    if T::BITS == 64 { (-1.1058927154341582, -4.563847004851285e-17) } else { (-1.1058927, -5.7200516e-8) }
}

/// (ln(2 pi) - 1) / 2.
#[builtin]
pub(super) fn stirling_constant<T: Float>(_like: T) -> (T, T) {
    if T::BITS == 64 { (0.4189385332046727, 1.6728209650585413e-17) } else { (0.41893855, -1.4168145e-8) }
}

/// ln 2. The first part times twice any exponent is exact.
#[builtin]
pub(super) fn ln_2_parts<T: Float>(_like: T) -> (T, T) {
    if T::BITS == 64 { (0.6931471805601177, -1.7239444525614835e-13) } else { (0.69314575, 1.4286068e-6) }
}

/// ln 2 / ln 10. The first part times twice any exponent is exact.
#[builtin]
pub(super) fn log10_2_parts<T: Float>(_like: T) -> (T, T) {
    if T::BITS == 64 { (0.3010299956640665, -8.532344317057107e-14) } else { (0.3010254, 4.605039e-6) }
}

/// Pi / 4. The first part times a number of eighths of a turn is exact.
#[builtin]
pub(super) fn quarter_pi_parts<T: Float>(_like: T) -> (T, T) {
    if T::BITS == 64 { (0.7853981633974483, 3.061616997868383e-17) } else { (0.785398, 1.5695824e-7) }
}

/// Pi / 2. The first two parts leave room for a factor of 7 bits, or 15 for double.
#[builtin]
pub(super) fn half_pi_parts<T: Float>(_like: T) -> (T, T, T) {
    if T::BITS == 64 {
        (1.5707963267923333, 2.5633441515971907e-12, -2.6718907338610155e-24)
    } else {
        (1.5708008, -4.4544577e-6, 2.563344e-12)
    }
}

/// The binary digits of 2 / pi. The first word ends with the units.
pub(super) const TWO_OVER_PI: [u32; 8] =
    [0x00000000, 0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab];

/// (exp(x) - 1 - x) / x^2 within ln(2) / 2 of 0.
/// The error is below 2^-28.2 for float and 2^-57.8 for double.
#[builtin]
pub(super) fn exp_series<T: Float>(x: T) -> T {
    if T::BITS == 64 {
        polynomial(
            x,
            [
                0.5000000000000011,
                0.16666666666666421,
                0.04166666666652681,
                0.0083333333334886,
                0.001388888894441788,
                0.00019841269519627243,
                2.480149234126927e-5,
                2.7557574360465666e-6,
                2.7630504776516065e-7,
                2.5003984490931923e-8,
            ],
        )
    } else {
        polynomial(x, [0.49999994, 0.1666652, 0.041668233, 0.008368818, 0.0013823855])
    }
}

/// (2^x - 1 - x ln 2) / x^2 within 1 / 2 of 0.
/// The error is below 2^-28.2 for float and 2^-57.9 for double.
#[builtin]
pub(super) fn exp2_series<T: Float>(x: T) -> T {
    if T::BITS == 64 {
        polynomial(
            x,
            [
                0.24022650695910122,
                0.05550410866482074,
                0.00961812910759701,
                0.0013333558146685152,
                0.00015403530454048426,
                1.5252733548114076e-5,
                1.321543661230994e-6,
                1.0178184015351344e-7,
                7.073579563061519e-9,
                4.436416773530537e-10,
            ],
        )
    } else {
        polynomial(x, [0.24022648, 0.05550362, 0.009618503, 0.0013390202, 0.00015327727])
    }
}

/// (exp(x) - 1 - x - x^2 / 2) / x^3 within ln(2) / 2 of 0.
/// The error is below 2^-30.8 for float and 2^-61.4 for double.
#[builtin]
pub(super) fn exp_cubic_series<T: Float>(x: T) -> T {
    if T::BITS == 64 {
        polynomial(
            x,
            [
                0.16666666666666677,
                0.04166666666666659,
                0.008333333333321447,
                0.00138888888889359,
                0.00019841269886551144,
                2.4801587213171323e-5,
                2.75572438064589e-6,
                2.75573734516544e-7,
                2.5109171872053038e-8,
                2.088328332971611e-9,
            ],
        )
    } else {
        polynomial(x, [0.16666667, 0.04166648, 0.008333212, 0.0013933358, 0.00019940331])
    }
}

/// (ln(1 + x) - x + x^2 / 2) / x^3 for 1 + x from sqrt(1/2) to sqrt(2).
/// The error is below 2^-30.2 for float.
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

/// (2 atanh(u / 2) - u - u^3 / 12) / u^5 in u^2, for u up to 6 - sqrt(32).
/// The error is below 2^-36.7 for float and 2^-66.2 for double.
#[builtin]
pub(super) fn fine_atanh_series<T: Float>(x: T) -> T {
    if T::BITS == 64 {
        polynomial(
            x,
            [
                0.01250000000000071,
                0.002232142857038355,
                0.0004340277836245326,
                8.877824322896814e-5,
                1.878267188826679e-5,
                4.0456039513007775e-6,
                1.006935030254312e-6,
            ],
        )
    } else {
        polynomial(x, [0.012500048, 0.002230241, 0.00045741984])
    }
}

/// (sin(x) - x) / x^3 in x^2, for x up to pi / 4.
/// The error is below 2^-27.8 for float and 2^-57.8 for double.
#[builtin]
pub(super) fn sin_series<T: Float>(x: T) -> T {
    if T::BITS == 64 {
        polynomial(
            x,
            [
                -0.1666666666666663,
                0.008333333333321919,
                -0.0001984126982945851,
                2.755731358226442e-6,
                -2.5050742320642014e-8,
                1.589594363745077e-10,
            ],
        )
    } else {
        polynomial(x, [-0.16666655, 0.008332189, -0.00019518285])
    }
}

/// (cos(x) - 1 + x^2 / 2) / x^4 in x^2, for x up to pi / 4.
/// The error is below 2^-32.9 for float and 2^-63.9 for double.
#[builtin]
pub(super) fn cos_series<T: Float>(x: T) -> T {
    if T::BITS == 64 {
        polynomial(
            x,
            [
                0.041666666666666595,
                -0.0013888888888873344,
                2.480158728900347e-5,
                -2.7557314217299276e-7,
                2.087570540410226e-9,
                -1.1358748095206087e-11,
            ],
        )
    } else {
        polynomial(x, [0.041666646, -0.0013887311, 2.4432564e-5])
    }
}

/// (atan(x) - x) / x^3 in x^2, for x up to tan(pi / 8).
/// The error is below 2^-30.3 for float and 2^-59.4 for double.
#[builtin]
pub(super) fn atan_series<T: Float>(x: T) -> T {
    if T::BITS == 64 {
        polynomial(
            x,
            [
                -0.333333333333332,
                0.1999999999995364,
                -0.14285714280194006,
                0.11111110783123702,
                -0.0909089774473949,
                0.07692059950331404,
                -0.06663100821437314,
                0.0584786488938607,
                -0.05039192399097038,
                0.038061681619230826,
                -0.017904052596000995,
            ],
        )
    } else {
        polynomial(x, [-0.33333316, 0.1999853, -0.14244425, 0.10599417, -0.060906272])
    }
}

/// (asin(x) - x) / x^3 in x^2, for x up to 1 / 2.
/// The error is below 2^-31.6 for float and 2^-59.8 for double.
#[builtin]
pub(super) fn asin_series<T: Float>(x: T) -> T {
    if T::BITS == 64 {
        polynomial(
            x,
            [
                0.1666666666666676,
                0.07499999999970867,
                0.04464285717455937,
                0.03038194270993964,
                0.022372214933961018,
                0.017351612884649172,
                0.013980810970570013,
                0.011398984899684038,
                0.01077987180695492,
                0.0037077638034966154,
                0.02170432480537779,
                -0.02099485776370035,
                0.03262611099622905,
            ],
        )
    } else {
        polynomial(x, [0.1666666, 0.075005166, 0.044514995, 0.031821825, 0.014391219, 0.03757677])
    }
}

/// erf(x) / x - 1 in x^2, for x up to 11 / 16.
/// The error is below 2^-30 for float and 2^-56.3 for double.
#[builtin]
pub(super) fn erf_series<T: Float>(x: T) -> T {
    if T::BITS == 64 {
        polynomial(
            x,
            [
                0.1283791670955126,
                -0.3761263890318398,
                0.11283791670967601,
                -0.026866170648271945,
                0.0052239776694092245,
                -0.0008548330786349886,
                0.00012055539900971058,
                -1.493311074440424e-5,
                1.663747736067904e-6,
                -1.8952380783432982e-7,
                3.650093205898061e-8,
                -9.05083711523152e-9,
            ],
        )
    } else {
        polynomial(x, [0.12837917, -0.3761263, 0.11283565, -0.026846323, 0.00514336, -0.00069983816])
    }
}

/// ln(erfc(11 / 16 + x) / erfc(11 / 16)) / x, until erf rounds to 1. Its error is that of erf.
/// The error is below 2^-27.5 for float and 2^-56.2 for double.
#[builtin]
pub(super) fn erf_tail_series<T: Float>(x: T) -> T {
    if T::BITS == 64 {
        polynomial(
            x,
            [
                -2.125524728747955,
                -0.7976294352452806,
                -0.05616565859196491,
                0.013421770133488633,
                -0.002309597226244035,
                7.705509894230763e-5,
                0.00013508521239388816,
                -6.255195926683277e-5,
                1.4991475259041722e-5,
                -7.31516972762037e-7,
                -1.1811983761217079e-6,
                6.604337881338438e-7,
                -2.1799619821244568e-7,
                5.130227255080634e-8,
                -8.723932918613079e-9,
                1.0051692062037385e-9,
                -6.23620360018161e-11,
                -6.554260891477836e-13,
                4.05901045053618e-13,
                -2.091480725605069e-14,
            ],
        )
    } else {
        polynomial(
            x,
            [-2.1255248, -0.79762644, -0.05619086, 0.01351715, -0.0025003909, 0.00029584274, -1.4973025e-5],
        )
    }
}

/// (y + 2) exp(y^2) erfc(y) in 1 / (y + 2) - 1 / 4, until erfc(y) rounds to 0.
/// The error is below 2^-31.6 for float and 2^-57.2 for double.
#[builtin]
pub(super) fn erfc_series<T: Float>(x: (T, T)) -> (T, T) {
    if T::BITS == 64 {
        careful_polynomial(
            x,
            [
                (1.021582705242023, -1.1946007659608335e-17),
                (2.7486427376552425, 2.046555528330747e-16),
                (4.471553480896845, -1.1672794895520718e-16),
            ],
            polynomial(
                total(x),
                [
                    2.3323028164395234,
                    -5.506729443677984,
                    -6.634685508874014,
                    12.65914698273925,
                    13.718258537004571,
                    -43.45518289894013,
                    -9.01024001700591,
                    151.48827409399433,
                    -143.23354139453352,
                    -363.97886459208775,
                    1082.036029702931,
                    -303.49289124678825,
                    -3920.2941717383696,
                    8654.774548022218,
                    183.24708600378645,
                    -40925.106588612914,
                    85425.2373871262,
                    29823.796880665705,
                    -452217.2612061916,
                    588514.4426617405,
                    690880.3997323649,
                    -2225111.6856890633,
                    1378358.0988165822,
                ],
            ),
        )
    } else {
        careful_polynomial(
            x,
            [(1.0215827, -1.7225418e-8), (2.7486427, 6.9144676e-8), (4.4715533, -1.9227102e-7)],
            polynomial(
                total(x),
                [
                    2.3322935, -5.5066175, -6.6331167, 12.644315, 13.619108, -42.4885, -6.984982, 121.06651,
                    -119.10445,
                ],
            ),
        )
    }
}

/// z (ln gamma(z) - (z - 1/2) ln z + z - ln(2 pi) / 2) in 1 / z^2, for z from 5 / 2 on.
/// The error is below 2^-24.9 for float and 2^-53.9 for double.
#[builtin]
pub(super) fn stirling_series<T: Float>(x: T) -> T {
    if T::BITS == 64 {
        polynomial(
            x,
            [
                0.08333333333333333,
                -0.002777777777772607,
                0.0007936507919225379,
                -0.0005952378230754181,
                0.0008417262464806611,
                -0.0019161016124601949,
                0.006353304813029052,
                -0.027894376605361447,
                0.14287701395925176,
                -0.7364067038637745,
                3.3450237454177496,
                -12.033779929972242,
                31.01403369862793,
                -50.01254955859073,
                37.556449286025796,
            ],
        )
    } else {
        polynomial(x, [0.083333336, -0.002777953, 0.0007962278, -0.00059004343, 0.00054054183])
    }
}

/// ln gamma(2 + x) / x within 1 / 2 of 0.
/// The error is below 2^-31.5 for float and 2^-62.2 for double.
#[builtin]
pub(super) fn lgamma_series<T: Float>(x: (T, T)) -> (T, T) {
    if T::BITS == 64 {
        careful_polynomial(
            x,
            [(0.42278433509846713, 5.009850160369379e-18), (0.3224670334241132, 1.372132884335063e-17)],
            polynomial(
                total(x),
                [
                    -0.06735230105319814,
                    0.020580808427784914,
                    -0.0073855510286678465,
                    0.0028905103307145584,
                    -0.0011927539120102663,
                    0.0005096695256569757,
                    -0.00022315475059914668,
                    9.945749574496474e-5,
                    -4.492635243902701e-5,
                    2.050740323749155e-5,
                    -9.438451407267147e-6,
                    4.373539723451833e-6,
                    -2.0449437569949876e-6,
                    9.60919062530093e-7,
                    -4.3031443745940917e-7,
                    1.9694517750730617e-7,
                    -1.3415860835387063e-7,
                    6.892806616463177e-8,
                ],
            ),
        )
    } else {
        careful_polynomial(
            x,
            [(0.42278433, 6.522404e-9), (0.32246703, 5.579194e-9)],
            polynomial(
                total(x),
                [
                    -0.06735228,
                    0.020580737,
                    -0.007386197,
                    0.0028916853,
                    -0.0011857369,
                    0.0005018023,
                    -0.00025403537,
                    0.000121818426,
                ],
            ),
        )
    }
}

/// sin(pi y) / (pi y) in y^2, for y up to 1 / 2.
/// The error is below 2^-35.4 for float and 2^-61.7 for double.
#[builtin]
pub(super) fn sinc_series<T: Float>(x: (T, T)) -> (T, T) {
    if T::BITS == 64 {
        careful_polynomial(
            x,
            [
                (1.0, -2.5722206643681823e-19),
                (-1.6449340668482262, -9.311856613195077e-17),
                (0.8117424252833373, -3.816909857087322e-17),
            ],
            polynomial(
                total(x),
                [
                    -0.19075182412143046,
                    0.026147847804529216,
                    -0.0023460808868209335,
                    0.0001484278008618302,
                    -6.972000458328163e-6,
                    2.449307766855755e-7,
                ],
            ),
        )
    } else {
        careful_polynomial(
            x,
            [(1.0, -2.1252333e-11), (-1.644934, -2.934982e-9), (0.8117422, -1.617633e-8)],
            polynomial(total(x), [-0.19074762, 0.026116189, -0.002235199]),
        )
    }
}

/// The binary digits of 2 / pi. The first word ends with the units.
pub(super) const TWO_OVER_PI_LONG: [u64; 32] = [
    0x0000000000000000,
    0xa2f9836e4e441529,
    0xfc2757d1f534ddc0,
    0xdb6295993c439041,
    0xfe5163abdebbc561,
    0xb7246e3a424dd2e0,
    0x06492eea09d1921c,
    0xfe1deb1cb129a73e,
    0xe88235f52ebb4484,
    0xe99c7026b45f7e41,
    0x3991d639835339f4,
    0x9c845f8bbdf9283b,
    0x1ff897ffde05980f,
    0xef2f118b5a0a6d1f,
    0x6d367ecf27cb09b7,
    0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b,
    0x3d0739f78a5292ea,
    0x6bfb5fb11f8d5d08,
    0x56033046fc7b6bab,
    0xf0cfbc209af4361d,
    0xa9e391615ee61b08,
    0x6599855f14a06840,
    0x8dffd8804d732731,
    0x06061556ca73a8c9,
    0x60e27bc08c6b47c4,
    0x19c367cddce8092a,
    0x8359c4768b961ca6,
    0xddaf44d15719053e,
    0xa5ff07053f7e33e8,
    0x32c2de4f98327dbb,
    0xc33d26ef6b1e5ef8,
];

/// (2 atanh(s) - 2 s) / s^3 in s^2, for s up to 3 - sqrt(8).
/// The error is below 2^-59.4 for double.
#[builtin]
pub(super) fn atanh_series<T: Float>(x: T) -> T {
    polynomial(
        x,
        [
            0.6666666666666735,
            0.39999999999409713,
            0.2857142874356461,
            0.222221984439725,
            0.18183571495776235,
            0.15313855445377988,
            0.14798017527720947,
        ],
    )
}
