//! The integer functions, in 128 bits or one bit at a time.

use std::ops::Range;

use crate::Rule::{self, Exactly, Saturated, Wrapped};
use crate::number::Lane;

pub(crate) fn rule(name: &str) -> Option<Rule> {
    Some(match name {
        "abs" => Wrapped(|x| x[0].int().abs()),
        "abs_diff" => Wrapped(|x| (x[0].int() - x[1].int()).abs()),
        "add_sat" => Saturated(|x| x[0].int() + x[1].int()),
        "sub_sat" => Saturated(|x| x[0].int() - x[1].int()),
        "hadd" => Wrapped(|x| (x[0].int() + x[1].int()).div_euclid(2)),
        "rhadd" => Wrapped(|x| (x[0].int() + x[1].int() + 1).div_euclid(2)),
        "mul_hi" => Wrapped(high_product),
        "mad_hi" => Wrapped(|x| high_product(x) + x[2].int()),
        // Only `ulong` can pass 127 bits, and is then far beyond its own range.
        "mad_sat" => Saturated(|x| x[0].int().saturating_mul(x[1].int()).saturating_add(x[2].int())),
        "mul24" => Wrapped(|x| low_24(x[0]) * low_24(x[1])),
        "mad24" => Wrapped(|x| low_24(x[0]) * low_24(x[1]) + x[2].int()),
        "upsample" => Wrapped(|x| x[0].int() * (1 << x[0].width()) + x[1].unsigned()),
        "clz" => Wrapped(|x| bits(x[0]).rev().take_while(|set| !set).count() as i128),
        "ctz" => Wrapped(|x| bits(x[0]).take_while(|set| !set).count() as i128),
        "popcount" => Wrapped(|x| bits(x[0]).filter(|&set| set).count() as i128),
        "bit_reverse" => Exactly(|x| x[0].with_bits(|bit| x[0].bit(x[0].width() - 1 - bit))),
        "rotate" => Exactly(|x| rotate(x[0], x[1])),
        "bitfield_insert" => Exactly(|x| insert(x[0], x[1], field(x[0], x[2], x[3]))),
        "bitfield_extract_signed" => Wrapped(|x| extract(x[0], field(x[0], x[1], x[2]), true)),
        "bitfield_extract_unsigned" => Wrapped(|x| extract(x[0], field(x[0], x[1], x[2]), false)),
        _ => return None,
    })
}

/// From the lowest to the highest.
fn bits(lane: Lane) -> impl DoubleEndedIterator<Item = bool> {
    (0..lane.width()).map(move |position| lane.bit(position))
}

/// Right modulo 2^64, which is all that a result keeps.
fn high_product(x: &[Lane]) -> i128 {
    x[0].int().wrapping_mul(x[1].int()).div_euclid(1 << x[0].width())
}

fn low_24(lane: Lane) -> i128 {
    extract(lane, 0..24, lane.ty.is_signed())
}

fn rotate(x: Lane, count: Lane) -> Lane {
    let count = count.int().rem_euclid(x.width() as i128) as usize;
    x.with_bits(|bit| x.bit((bit + x.width() - count) % x.width()))
}

/// The positions of a field that exist in `base`.
fn field(base: Lane, offset: Lane, count: Lane) -> Range<usize> {
    let within = |position: i128| position.min(base.width() as i128) as usize;
    within(offset.unsigned())..within(offset.unsigned() + count.unsigned())
}

fn insert(base: Lane, new: Lane, field: Range<usize>) -> Lane {
    base.with_bits(|bit| if field.contains(&bit) { new.bit(bit - field.start) } else { base.bit(bit) })
}

/// In two's complement the top bit has a negative weight.
fn extract(base: Lane, field: Range<usize>, signed: bool) -> i128 {
    let weight = |bit: usize| (if signed && bit + 1 == field.end { -1 } else { 1 }) << (bit - field.start);
    field.clone().filter(|&bit| base.bit(bit)).map(weight).sum()
}
