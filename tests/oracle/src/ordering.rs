//! Minima, maxima and medians, by sorting.

use std::cmp::Ordering;

use crate::Rule::{self, Exactly};
use crate::number::Lane;

pub(crate) fn rule(name: &str) -> Option<Rule> {
    Some(Exactly(match name {
        "fmin" | "min3" => least,
        "fmax" | "max3" => greatest,
        "fminimum" => |x| if has_nan(x) { Lane::nan(x[0].ty) } else { least(x) },
        "fmaximum" => |x| if has_nan(x) { Lane::nan(x[0].ty) } else { greatest(x) },
        "med3" => |x| if has_nan(x) { least(x) } else { median([x[0], x[1], x[2]]) },
        "clamp" => |x| clamp(x[0], x[1], x[2]),
        "min" => |x| if is_less(x[1], x[0]) { x[1] } else { x[0] },
        "max" => |x| if is_less(x[0], x[1]) { x[1] } else { x[0] },
        "minmag" => |x| by_magnitude(x).map_or_else(|| least(x), |[smaller, _]| smaller),
        "maxmag" => |x| by_magnitude(x).map_or_else(|| greatest(x), |[_, larger]| larger),
        _ => return None,
    }))
}

pub(crate) fn clamp(x: Lane, low: Lane, high: Lane) -> Lane {
    least(&[greatest(&[x, low]), high])
}

/// The order of numbers, with -0 below +0.
fn order(a: &Lane, b: &Lane) -> Ordering {
    if a.ty.is_float() { a.float().total_cmp(&b.float()) } else { a.int().cmp(&b.int()) }
}

/// C's `<`.
fn is_less(a: Lane, b: Lane) -> bool {
    if a.ty.is_float() { a.float() < b.float() } else { a.int() < b.int() }
}

fn has_nan(lanes: &[Lane]) -> bool {
    lanes.iter().any(|lane| lane.is_nan())
}

fn numbers(lanes: &[Lane]) -> impl Iterator<Item = Lane> {
    lanes.iter().copied().filter(|lane| !lane.is_nan())
}

fn least(lanes: &[Lane]) -> Lane {
    numbers(lanes).min_by(order).unwrap_or(Lane::nan(lanes[0].ty))
}

fn greatest(lanes: &[Lane]) -> Lane {
    numbers(lanes).max_by(order).unwrap_or(Lane::nan(lanes[0].ty))
}

fn median(mut lanes: [Lane; 3]) -> Lane {
    lanes.sort_unstable_by(order);
    lanes[1]
}

/// The smaller, then the larger, if their magnitudes tell them apart.
fn by_magnitude(x: &[Lane]) -> Option<[Lane; 2]> {
    match x[0].float().abs().partial_cmp(&x[1].float().abs())? {
        Ordering::Less => Some([x[0], x[1]]),
        Ordering::Equal => None,
        Ordering::Greater => Some([x[1], x[0]]),
    }
}
