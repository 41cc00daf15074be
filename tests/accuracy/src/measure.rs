//! Tries a function on its inputs, a block at a time.

use builtins_core::Scalar;
use builtins_core::library::Library;

use crate::aim::{self, Aim, REGIONS};
use crate::function::{Block, Function, Hosted};
use crate::precision::{Precision, two_to};
use crate::random::Random;
use crate::reference::Reference;

/// Elements per call: the operands and the results stay in the first-level cache.
const BLOCK: usize = 1024;
/// How many samples a function of two floats gets, and one of doubles; and how many more its climb.
const FLOAT_PAIRS: u64 = 1 << 30;
const DOUBLES: u64 = 100_000_000;
const CLIMBED: u64 = 1 << 21;
/// How many of the worst inputs a climb starts from.
const KEPT: usize = 32;
/// How many faults of a function are shown, besides its worst.
const SHOWN: usize = 6;

/// An error in ulp, and the arguments that have it.
pub type Worst = (f64, (f64, f64));

/// A part of the inputs: one block in so many, chosen by a seed.
#[derive(Clone, Copy)]
pub struct Share {
    pub one_in: u32,
    pub seed: u64,
}

impl Share {
    fn blocks(self, inputs: u64) -> impl Iterator<Item = u64> {
        let all = inputs.div_ceil(BLOCK as u64);
        (self.seed % all.min(self.one_in.into())..all).step_by(self.one_in as usize)
    }
}

impl<F: Precision + Hosted> Function<F> {
    /// Every float for one argument. Otherwise the special values, aimed samples, and a climb from the worst.
    pub fn measure(&self, share: Share) -> Result<Worst, String> {
        let mut gauge = Gauge::new(self);
        self.for_each_block(share, |block| gauge.add(block));
        if !self.is_swept() {
            gauge.climb(share);
        }
        gauge.finish()
    }

    /// For a function of two results. One that is an integer is the oracle's.
    pub fn compare_with_parts(&self, library: &Library, share: Share) -> Result<(), String> {
        let parts = Vec::from_iter(self.parts().iter().map(|name| Function::<F>::named(library, name)));
        let (sign, mut apart, mut fault) = (builtins_oracle::reals(self.name())[1], Block::default(), None);
        self.for_each_block(share, |block| {
            self.run(block);
            apart.x.clone_from(&block.x);
            for (part, results) in parts.iter().zip([&block.result, &block.second]) {
                part.run(&mut apart);
                let differs = |&at: &usize| results[at].bits() != apart.result[at].bits();
                fault = fault.or((0..results.len()).find(differs).map(|at| block.x[at]));
            }
            if parts.len() == 1 {
                let differs = |&at: &usize| f64::from(block.sign[at]) != sign.at(block.x[at].wide(), 0.0);
                fault = fault.or((0..block.x.len()).find(differs).map(|at| block.x[at]));
            }
        });
        fault.map_or(Ok(()), |x| Err(format!("at {x:?} it gives other results than {:?}", self.parts())))
    }

    fn is_swept(&self) -> bool {
        self.is_unary() && F::SCALAR == Scalar::F32
    }

    fn for_each_block(&self, share: Share, mut visit: impl FnMut(&mut Block<F>)) {
        let mut block = Block::<F>::default();
        if self.is_unary() {
            block.x = aim::special();
            if matches!(self.name(), "sin" | "cos" | "tan" | "sincos") {
                block.x.extend(aim::near_quarter_turns::<F>().into_iter().map(F::near));
            }
            visit(&mut block);
        }
        if self.is_swept() {
            for number in share.blocks(1 << 32) {
                block.x.clear();
                block
                    .x
                    .extend((0..BLOCK as u32).map(|at| F::with_bits(number * BLOCK as u64 + u64::from(at))));
                visit(&mut block);
            }
            return;
        }
        if !self.is_unary() {
            (block.y, block.n) = (aim::special(), aim::special_ints());
            // A sample takes one row in five, and every row of a zero, a 1, an infinity or a NaN.
            let is_taken = |&(row, x): &(usize, F)| {
                let is_telling = !x.wide().is_normal() && !x.wide().is_subnormal() || x.wide().abs() == 1.0;
                share.one_in == 1 || is_telling || (row as u64 + share.seed).is_multiple_of(5)
            };
            for (_, x) in aim::special::<F>().into_iter().enumerate().filter(is_taken) {
                block.x = vec![x; if self.takes_int() { block.n.len() } else { block.y.len() }];
                visit(&mut block);
            }
        }
        let mut aim = Aim::<F>::new(self.name(), share.seed);
        for number in share.blocks(if F::SCALAR == Scalar::F32 { FLOAT_PAIRS } else { DOUBLES }) {
            // A block keeps to one region, but one in 17 mixes them all.
            let region = aim.random.below(REGIONS);
            block.fill(
                (0..BLOCK as u32).map(|at| aim.draw(if number % 17 == 0 { at % REGIONS } else { region })),
            );
            visit(&mut block);
        }
    }
}

/// What has been seen so far of a function with one result.
pub struct Gauge<'a, F> {
    function: &'a Function<F>,
    reference: Reference,
    /// The worst first.
    worst: Vec<Worst>,
    faults: u64,
    /// The latest fault at each doubling of their count, so that they are not all neighbours.
    shown: Vec<String>,
}

impl<F: Precision> Gauge<'_, F> {
    pub fn new(function: &Function<F>) -> Gauge<'_, F> {
        let reference = Reference::new::<F>(function.name());
        Gauge { function, reference, worst: vec![(0.0, (1.0, 1.0)); KEPT], faults: 0, shown: Vec::new() }
    }

    pub fn add(&mut self, block: &mut Block<F>) {
        self.add_measuring(block, BLOCK);
    }

    /// One element in `measured` is measured even if it passes, which checks the quick reference.
    fn add_measuring(&mut self, block: &mut Block<F>, measured: usize) {
        self.function.run(block);
        let is_unary = self.function.is_unary();
        for (at, (&x, &actual)) in block.x.iter().zip(&block.result).enumerate() {
            let point = if is_unary { (x.wide(), 0.0) } else { self.function.point(block, at) };
            if at & (measured - 1) == 0 || !self.reference.passes(point, actual) {
                self.note(point, actual);
            }
        }
    }

    fn note(&mut self, point: (f64, f64), actual: F) {
        let error = self.reference.error(point, actual);
        if error > self.worst[KEPT - 1].0 && self.worst.iter().all(|known| known.1 != point) {
            self.worst.insert(self.worst.partition_point(|known| known.0 >= error), (error, point));
            self.worst.pop();
        }
        self.faults += u64::from(error >= 1.0);
        if error >= 1.0 && self.faults.is_power_of_two() {
            let (args, ideal) = (self.function.arguments(point), self.reference.nearest_double(point));
            self.shown.push(format!("\n  at {args} it gives {actual:?} for {ideal:?}: {error:.4} ulp"));
        }
    }

    /// Tries the surroundings of the worst inputs, at every distance. What it finds takes their place.
    fn climb(&mut self, share: Share) {
        let (mut random, mut block) = (Random::new(share.seed, "climb"), Block::default());
        let measured = if self.function.name() == "rootn" { 4 } else { BLOCK };
        for _ in share.blocks(CLIMBED) {
            let ((_, (x, y)), reach) = (random.pick(&self.worst), two_to(-random.whole(4, F::DIGITS - 12)));
            let mut near = |number: f64| number + number * reach * random.between(-1.0, 1.0);
            let is_whole = self.function.takes_int() || x < 0.0 && y == y.trunc();
            block.fill((0..BLOCK).map(|_| (near(x), if is_whole { y } else { near(y) })));
            self.add_measuring(&mut block, measured);
        }
    }

    pub fn finish(self) -> Result<Worst, String> {
        let (ulps, point) = self.worst[0];
        let shown = self.shown[self.shown.len().saturating_sub(SHOWN)..].concat();
        match self.faults {
            0 => Ok(self.worst[0]),
            count => {
                let args = self.function.arguments(point);
                Err(format!("{count} results are wrong, the worst by {ulps:.4} ulp at {args}{shown}"))
            }
        }
    }
}
