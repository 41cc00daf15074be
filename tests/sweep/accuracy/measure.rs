//! Tries a function on its inputs, a block at a time.

use std::fmt;

use crate::function::Function;
use crate::pairs::{self, PAIRS};
use crate::rounded::{Rounded, rounded};

/// Elements per call: the operands and the results stay in the first-level cache.
pub const BLOCK: usize = 1024;
const OUR_NAN: u32 = u32::MAX >> 1;
/// How many faults of a function are shown, besides its worst.
const SHOWN: usize = 6;

#[derive(Debug, PartialEq)]
pub enum Finding {
    /// The largest error in ulp, and the arguments as Rust prints them.
    Worst(f64, String),
    /// The results are those of these functions.
    SameAs(String),
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            // Rounded up, so that it is a bound.
            Finding::Worst(ulps, args) => write!(f, "{:.4} ulp at {args}", (ulps * 1e4).ceil() / 1e4),
            Finding::SameAs(names) => write!(f, "as {names}"),
        }
    }
}

impl Function {
    /// Tries one block in `one_in`, from where `seed` says, and for two arguments the whole grid.
    pub fn measure(&self, one_in: u32, seed: u64) -> Result<Finding, String> {
        let blocks = |inputs: u64| (seed % u64::from(one_in)..inputs / BLOCK as u64).step_by(one_in as usize);
        let from = |block: u64| std::array::from_fn(|at| block as u32 * BLOCK as u32 + at as u32);
        if !self.parts.is_empty() {
            return self.compare_with_parts(blocks(1 << 32).map(from));
        }
        let (mut gauge, rounded) = (Gauge::new(self), rounded(self.name()));
        if self.is_unary() {
            blocks(1 << 32).map(from).for_each(|x| gauge.add(&x, &x, rounded));
        } else {
            let (firsts, seconds) = (pairs::special(false), pairs::special(self.takes_int()));
            firsts.into_iter().for_each(|x| gauge.add(&vec![x; seconds.len()], &seconds, rounded));
            for [x, y] in blocks(PAIRS).map(|block| pairs::block(self, block, seed)) {
                gauge.add(&x, &y, rounded);
            }
        }
        gauge.finish()
    }

    /// A result beyond the parts is an integer, which the oracle knows.
    fn compare_with_parts(&self, blocks: impl Iterator<Item = [u32; BLOCK]>) -> Result<Finding, String> {
        let [mut actual, mut expected] = [(); 2].map(|()| vec![vec![0; BLOCK]; self.reals.len()]);
        for x in blocks {
            (self.run)(&[&x], &mut actual);
            for (position, real) in self.reals.iter().enumerate() {
                match self.parts.get(position) {
                    Some(part) => (part.run)(&[&x], &mut expected[position..=position]),
                    None => expected[position].iter_mut().zip(&x).for_each(|(result, &x)| {
                        *result = (real.at(f32::from_bits(x).into(), 0.0) as i32).cast_unsigned();
                    }),
                }
            }
            if actual != expected {
                let results = |all: &[Vec<u32>], at: usize| Vec::from_iter(all.iter().map(|bits| bits[at]));
                let at = (0..BLOCK).find(|&at| results(&actual, at) != results(&expected, at));
                let at = at.expect("they differ");
                let [actual, expected] = [results(&actual, at), results(&expected, at)];
                return Err(format!(
                    "at {} it gives {actual:x?}, not {expected:x?}",
                    self.arguments(x[at], 0)
                ));
            }
        }
        Ok(Finding::SameAs(Vec::from_iter(self.parts.iter().map(Function::name)).join(" and ")))
    }

    fn arguments(&self, x: u32, y: u32) -> String {
        let x = f32::from_bits(x);
        match () {
            _ if self.is_unary() => format!("{x:?}"),
            _ if self.takes_int() => format!("{x:?}, {}", y.cast_signed()),
            _ => format!("{x:?}, {:?}", f32::from_bits(y)),
        }
    }
}

/// What has been seen so far of a function with one result.
pub struct Gauge<'a> {
    function: &'a Function,
    results: [Vec<u32>; 1],
    /// The error, and the arguments' bits.
    worst: (f64, u32, u32),
    faults: u64,
    /// The latest fault at each doubling of their count, so that they are not all neighbours.
    shown: Vec<String>,
}

impl Gauge<'_> {
    pub fn new(function: &Function) -> Gauge<'_> {
        Gauge { function, results: [Vec::new()], worst: (0.0, 0, 0), faults: 0, shown: Vec::new() }
    }

    /// A unary function ignores `y`. The first element always goes to the oracle, which checks `rounded`.
    pub fn add(&mut self, x: &[u32], y: &[u32], rounded: Rounded) {
        let function = self.function;
        self.results[0].resize(x.len(), 0);
        (function.run)(&[x, y][..function.overload.params.len()], &mut self.results);
        let bits = |value: f32| if value.is_nan() { OUR_NAN } else { value.to_bits() };
        for (at, ((&x, &y), &actual)) in x.iter().zip(y).zip(&self.results[0]).enumerate() {
            if at > 0 && rounded(f32::from_bits(x), y).map(bits) == Some(actual) {
                continue;
            }
            let numbers = (f32::from_bits(x).into(), function.last_argument(y));
            let error = function.reals[0].float_error(numbers.0, numbers.1, actual);
            if error > self.worst.0 {
                self.worst = (error, x, y);
            }
            self.faults += u64::from(error >= 1.0);
            if error >= 1.0 && self.faults.is_power_of_two() {
                let (args, ideal) = (function.arguments(x, y), function.reals[0].at(numbers.0, numbers.1));
                let actual = f32::from_bits(actual);
                self.shown.push(format!("\n  at {args} it gives {actual:?} for {ideal:?}: {error:.4} ulp"));
            }
        }
    }

    pub fn finish(self) -> Result<Finding, String> {
        let (ulps, x, y) = self.worst;
        let finding = Finding::Worst(ulps, self.function.arguments(x, y));
        let shown = self.shown[self.shown.len().saturating_sub(SHOWN)..].concat();
        match self.faults {
            0 => Ok(finding),
            count => Err(format!("{count} results are wrong, the worst by {finding}{shown}")),
        }
    }
}
