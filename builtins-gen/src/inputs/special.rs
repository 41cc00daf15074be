//! The values at which builtins go wrong, the most telling first.

use std::collections::HashSet;

use builtins_core::Scalar;
use builtins_core::float::Format;
use builtins_core::overload::Overload;
use builtins_core::syntax::Passing;

use super::array_width;

/// No type has more values than this before those that depend on the overload.
pub(super) const BASIC: usize = 52;
/// The first values of a float: its zeros, ones, infinities, NaNs and extremes.
pub(super) const MOST_TELLING: usize = 17;

/// The special values of one parameter, without repeats.
pub(super) fn values(overload: &Overload, param: usize) -> Vec<u64> {
    let signature = overload.builtin.signature();
    let (declared, scalar) = (&signature.params[param], overload.params[param].scalar);
    let (first, result) = (overload.params[0].scalar, overload.result.scalar);
    let is_alone = overload.params.len() == 1 && array_width(overload) == 1;
    let converts = is_alone && result != scalar && !signature.result.first().is_bool();

    let mut values = Vec::new();
    if let Some(format) = Format::of(scalar) {
        values.extend(floats(scalar, format));
        if converts {
            values.extend(float_boundaries(scalar, format, result));
        }
        if is_alone {
            values.extend(floats_by_bit(scalar, format));
        }
    } else {
        match Format::of(first) {
            _ if declared.ty().is_bool() || declared.passing == Passing::Whole => {}
            _ if array_width(overload) > 1 => values.extend(0..=2 * u64::from(array_width(overload))),
            Some(format) => values.extend(exponents(format)),
            None if declared.passing == Passing::Scalar => values.extend(counts(first)),
            None => {}
        }
        values.extend(integers(scalar));
        if converts {
            values.extend(integer_boundaries(scalar, result));
        }
        if is_alone {
            values.extend((0..scalar.bits()).flat_map(|bit| [1 << bit, u64::MAX << bit]));
        }
    }
    let mut seen = HashSet::new();
    values.into_iter().map(|bits| bits & scalar.mask()).filter(|&bits| seen.insert(bits)).collect()
}

fn floats(scalar: Scalar, format: Format) -> Vec<u64> {
    let (minus, infinity, of) = (scalar.sign_bit(), format.infinity(), |value| format.encode(value));
    let normal = 1 << format.mantissa_bits;
    let (quiet, signalling, largest) = (infinity + normal / 2, infinity + 1, infinity - 1);
    let whole = normal as f64;
    let mut values = vec![0, minus, of(1.0), of(-1.0), quiet, infinity, minus | infinity, 1, minus | 1];
    values.extend([signalling, scalar.mask(), of(2.0), largest, minus | largest]);
    values.extend([of(-2.0), normal, normal - 1, minus | signalling, format.nan(), of(0.5), of(1.0) + 1]);
    let either_sign = [
        [normal, normal - 1, normal + 1, 3, quiet, quiet - 1],
        [of(0.5), of(0.5) - 1, of(1.0) - 1, of(1.5), of(2.5), of(3.0)],
        [of(whole), of(whole - 0.5), of(whole + 1.0), of(0.5) + 1, of(1.0) + 1, of(0.75)],
    ];
    values.extend(either_sign.into_iter().flatten().flat_map(|bits| [minus | bits, bits]));
    values
}

/// A denormal of each length, and a tie between two integers in each binade that has one.
fn floats_by_bit(scalar: Scalar, format: Format) -> impl Iterator<Item = u64> {
    (0..format.mantissa_bits).flat_map(move |bit| {
        let tie = format.encode((1u64 << bit) as f64 + if bit % 2 == 0 { 0.5 } else { 1.5 });
        [1 << bit, if bit % 4 < 2 { tie } else { tie | scalar.sign_bit() }]
    })
}

/// Where a conversion to `to` changes its mind: each such point and its neighbours, with either sign.
fn float_boundaries(scalar: Scalar, format: Format, to: Scalar) -> Vec<u64> {
    let points: Vec<f64> = match Format::of(to) {
        Some(target) => {
            let (normal, one, largest) =
                (1 << target.mantissa_bits, target.encode(1.0), target.infinity() - 1);
            let with_tie_above = |bits: u64| {
                let gap_start = bits.min(largest - 1);
                let gap = target.decode(gap_start + 1) - target.decode(gap_start);
                [target.decode(bits), target.decode(bits) + gap / 2.0]
            };
            let beyond = 2f64.powi(target.bias() + 1);
            let below = [0, 1, 2, normal - 1, normal, one - 1, one, one + 1, largest];
            below.into_iter().flat_map(with_tie_above).chain([beyond]).collect()
        }
        None => {
            let limits = [to.bits() - 1, to.bits(), 32].map(|bits| 2f64.powi(bits as i32));
            limits
                .into_iter()
                .flat_map(|limit| [-1.5, -1.0, -0.5, 0.0, 0.5, 1.0].map(|by| limit + by))
                .collect()
        }
    };
    let near = points.into_iter().flat_map(|point| neighbourhood(format.encode(point)));
    near.flat_map(|bits| [bits, bits ^ scalar.sign_bit()]).collect()
}

fn integers(scalar: Scalar) -> Vec<u64> {
    let (top, width, minus) = (scalar.sign_bit(), u64::from(scalar.bits()), u64::wrapping_neg);
    let (half, root) = (1 << (width / 2), top.isqrt());
    let mut values = vec![0, 1, minus(1), top, top - 1, 2, minus(2), top + 1, top.wrapping_sub(2)];
    values.extend([half, half - 1, u64::MAX / 3, u64::MAX / 3 * 2, 3]);
    values.extend([width - 1, width, width + 1, minus(half), root, root + 1, top / 2, 0x0123_4567_89ab_cdef]);
    values.extend([minus(3), half / 2, half + 1, minus(root + 1), width / 2, 2 * width, minus(width)]);
    // Where the 24-bit multiplications and a detour through float lose bits.
    values.extend([1 << 23, 1 << 24, minus(1 << 23)].into_iter().flat_map(neighbourhood));
    values
}

/// As [`float_boundaries`], for an integer.
fn integer_boundaries(scalar: Scalar, to: Scalar) -> Vec<u64> {
    let mut points = vec![to.sign_bit(), to.mask()];
    if let Some(target) = Format::of(to) {
        let precision = target.mantissa_bits + 1;
        let binades =
            [precision, precision + 1, 15, 16, 31, 32, scalar.bits().saturating_sub(2), scalar.bits() - 1];
        for top in binades.into_iter().filter(|top| (precision..scalar.bits()).contains(top)) {
            let (start, tie) = (1u64 << top, 1 << (top - precision));
            points.extend([tie, 3 * tie, start - 2 * tie, start - tie].map(|offset| start + offset));
        }
    }
    points.into_iter().flat_map(neighbourhood).flat_map(|bits| [bits, bits.wrapping_neg()]).collect()
}

/// Powers of two that carry a float to either end of its range, or from one end to the other.
fn exponents(format: Format) -> impl Iterator<Item = u64> {
    let (bias, fraction) = (i64::from(format.bias()), i64::from(format.mantissa_bits));
    let spans = [1, fraction + 1, bias, bias + fraction, 2 * bias + fraction].into_iter();
    spans.flat_map(|span| neighbourhood(span as u64)).flat_map(|by| [by, by.wrapping_neg()])
}

/// Positions and lengths in a value of type `within`.
fn counts(within: Scalar) -> [u64; 10] {
    let width = u64::from(within.bits());
    [0, 1, width, width - 1, width + 1, width / 2, u64::MAX, 3, 256, width.saturating_sub(3)]
}

fn neighbourhood(bits: u64) -> [u64; 3] {
    [bits, bits.wrapping_sub(1), bits.wrapping_add(1)]
}
