//! One run of a body, with what each rounding did and how much the result depends on it.

use builtins_core::float::Format;
use builtins_core::ir::{Binary, Function, Id, Op, lane_result};

use crate::precision::{Precision, two_to};
use crate::random::digest;

/// A float that the run computed.
#[derive(Clone, Copy, Default)]
pub struct Step {
    value: f64,
    /// Earlier steps, with the derivative by each.
    from: [Option<(usize, f64)>; 2],
    /// The rounded value less the exact one.
    pub error: f64,
    /// The most that this could be.
    pub bound: f64,
    /// The derivative of the run's result, counted in its last places, by this value.
    pub weight: f64,
}

pub struct Tape {
    pub steps: Vec<Step>,
    /// A hash of the run's comparisons and whole numbers. Runs that share it take the same steps.
    pub path: u64,
    pub result: f64,
}

/// Some bits, and the step whose digits they have. Integer operations may have changed its sign and exponent.
#[derive(Clone, Copy, Default)]
struct Held {
    bits: u64,
    step: Option<usize>,
}

impl Tape {
    pub fn of<F: Precision>(body: &Function, args: &[u64]) -> Tape {
        let mut tape = Tape { steps: Vec::new(), path: 0, result: 0.0 };
        let args = Vec::from_iter(args.iter().map(|&bits| Held { bits, ..Held::default() }));
        let result = tape.run::<F>(body, &args)[0];
        tape.result = F::with_bits(result.bits).wide();
        let places = two_to(-F::last_place(tape.result));
        result.step.into_iter().for_each(|last| tape.steps[last].weight = places);
        for at in (0..tape.steps.len()).rev() {
            let Step { from, weight, .. } = tape.steps[at];
            // A side that was not chosen may hold anything.
            for (earlier, slope) in from.into_iter().flatten().filter(|_| weight != 0.0) {
                tape.steps[earlier].weight += weight * slope;
            }
        }
        tape
    }

    fn run<F: Precision>(&mut self, line: &Function, args: &[Held]) -> Vec<Held> {
        let (mut held, mut outputs) = (args.to_vec(), Vec::new());
        for (id, node) in line.iter().skip(line.param_count) {
            let of = |ids: &[Id]| Vec::from_iter(ids.iter().map(|id| held[id.index()]));
            let inner = match &node.op {
                Op::Branch(branch) if held[branch.condition.index()].bits == 0 => Some(of(&branch.otherwise)),
                Op::Branch(branch) => Some(self.run::<F>(&branch.line, &of(&branch.args))),
                Op::Invoke(helper, args) => Some(self.run::<F>(&helper.function, &of(args))),
                _ => None,
            };
            outputs.extend(inner.map(|results| (id, results)));
            let bits = lane_result(node.ty, &node.op, |id| (line[id].ty.scalar, held[id.index()].bits));
            let (bits, is_float) = (bits.unwrap_or(0), Format::of(node.ty.scalar).is_some());
            held.push(match node.op {
                Op::Output(from, at) => outputs.iter().rfind(|(id, _)| *id == from).expect("no loop").1[at],
                Op::Select(condition, a, b) => {
                    held[if held[condition.index()].bits != 0 { a } else { b }.index()]
                }
                Op::Binary(op, a, b) if is_float => {
                    self.rounded::<F>(op, held[a.index()], held[b.index()], bits)
                }
                Op::Binary(_, a, b) => {
                    let has_digits = |it: &Held| (it.bits ^ bits) << (65 - F::DIGITS) == 0;
                    Held { bits, step: of(&[a, b]).into_iter().filter(has_digits).find_map(|it| it.step) }
                }
                Op::Bitcast(a) if is_float => self.assembled::<F>(held[a.index()]),
                Op::Bitcast(a) => held[a.index()],
                Op::Compare(..) => {
                    self.path = digest([self.path, bits]);
                    Held { bits, ..Held::default() }
                }
                _ => Held { bits, ..Held::default() },
            });
        }
        line.results.iter().map(|id| held[id.index()]).collect()
    }

    fn push(&mut self, bits: u64, step: Step) -> Held {
        self.steps.push(step);
        Held { bits, step: Some(self.steps.len() - 1) }
    }

    /// A float from bits, which is the one that they came from times a power of two.
    fn assembled<F: Precision>(&mut self, from: Held) -> Held {
        let value = F::with_bits(from.bits).wide();
        let slope = |at: usize| match self.steps[at].value {
            0.0 => value.signum() * self.steps[at].value.signum(),
            earlier => value / earlier,
        };
        let from_source = from.step.map(|at| (at, slope(at))).filter(|(_, slope)| slope.is_normal());
        self.push(from.bits, Step { value, from: [from_source, None], ..Step::default() })
    }

    fn rounded<F: Precision>(&mut self, op: Binary, first: Held, second: Held, bits: u64) -> Held {
        let [a, b, value] = [first.bits, second.bits, bits].map(|bits| F::with_bits(bits).wide());
        let b = if op == Binary::Sub { -b } else { b };
        // Such a sum picks a whole number, and the rest of the body is right for any that is near.
        let unit = two_to(F::DIGITS - 1);
        if op == Binary::Add && second.step.is_none() && [unit, 1.5 * unit, 2.0 * unit].contains(&b) {
            self.path = digest([self.path, bits]);
            return self.push(bits, Step { value, ..Step::default() });
        }
        let (error, slopes, most) = match op {
            Binary::Mul => (-a.mul_add(b, -value), [b, a], f64::INFINITY),
            Binary::Div => (value.mul_add(b, -a) / b, [1.0 / b, -value / b], f64::INFINITY),
            _ => {
                let (large, small) = if a.abs() < b.abs() { (b, a) } else { (a, b) };
                ((value - large) - small, [1.0, if op == Binary::Sub { -1.0 } else { 1.0 }], small.abs())
            }
        };
        let from = [(first, slopes[0]), (second, slopes[1])].map(|(held, slope)| Some((held.step?, slope)));
        let bound = two_to(F::last_place(value) - 1).min(most);
        self.push(bits, Step { value, from, error, bound, weight: 0.0 })
    }
}
