//! What a function's error would be if every rounding went the worst way at once.
//!
//! At one argument, that is the sum of each inexact step's half ulp, times the derivative of the result by that
//! step; and the error of the method, which is what is left of the true error without the roundings. Both
//! change smoothly between the places where a step crosses a power of two, so a sample finds their greatest sum.

use builtins_core::ir::Function;

use crate::aim::{Aim, REGIONS};
use crate::mpfr::Exact;
use crate::precision::{Precision, two_to};
use crate::reference::Reference;
use crate::tape::{Step, Tape};

/// A step counts as exact only if it is so at this many nearby arguments too.
const NEIGHBOURS: usize = 7;

/// In ulp, at the arguments where their sum is greatest.
#[derive(Clone, Copy, Debug, Default)]
pub struct Budget {
    pub roundings: f64,
    /// The polynomials, the reductions' constants and Newton's method.
    pub method: f64,
    pub at: (f64, f64),
}

impl Budget {
    pub fn total(&self) -> f64 {
        self.roundings + self.method
    }
}

/// For results that are normal. A denormal one is such a result, rounded again to fewer digits.
pub fn budget<F: Precision>(name: &str, body: &Function, points: u32, seed: u64) -> Budget {
    let (reference, exact, mut aim) =
        (Reference::new::<F>(name), Exact::new(name), Aim::<F>::new(name, seed));
    let takes_int = body.params().last().is_some_and(|param| param.ty.scalar.is_int());
    let tape = |(x, y): (f64, f64)| {
        let second = if takes_int { (y as i32).cast_unsigned().into() } else { F::near(y).bits() };
        Tape::of::<F>(body, &[F::near(x).bits(), second][..body.param_count])
    };
    let mut worst = Budget::default();
    for point in 0..points {
        let (x, y) = match point < points / 4 * 3 {
            true => aim.draw(point % REGIONS),
            false => (worst.at.0 * (1.0 + aim.random.either_sign(-12, -5)), worst.at.1),
        };
        let at = (F::near(x).wide(), if takes_int { (y as i32).into() } else { F::near(y).wide() });
        let centre = tape(at);
        if !is_ordinary::<F>(centre.result) {
            continue;
        }
        let mut is_inexact = Vec::from_iter(centre.steps.iter().map(|step| step.error != 0.0));
        for _ in 0..NEIGHBOURS {
            let mut near = |number: f64| F::near(number).stepped(aim.random.whole(-1000, 1000).into()).wide();
            let beside = tape((near(at.0), if takes_int || at.0 < 0.0 { at.1 } else { near(at.1) }));
            // Where a large step has crossed a power of two, the next may have become inexact in its place.
            let is_alike = |(own, other): (&Step, &Step)| {
                own.bound == other.bound
                    || other.error == 0.0 && own.error == 0.0
                    || own.weight.abs() * own.bound < 0.05
            };
            let counts = beside.path == centre.path && centre.steps.iter().zip(&beside.steps).all(is_alike);
            for (is_inexact, step) in is_inexact.iter_mut().zip(&beside.steps) {
                *is_inexact |= counts && step.error != 0.0;
            }
        }
        let unit = reference.last_place::<F>(at.0, centre.result);
        let scale = two_to(F::last_place(centre.result) - unit);
        let (mut roundings, mut method) = (0.0, exact.excess::<F>(at, centre.result, |_| unit));
        for (step, _) in
            centre.steps.iter().zip(is_inexact).filter(|&(step, counts)| counts && step.weight != 0.0)
        {
            roundings += step.weight.abs() * step.bound * scale;
            method -= step.weight * step.error * scale;
        }
        let found = Budget { roundings, method: method.abs(), at };
        assert!(found.total().is_finite(), "{name}: {found:?}");
        if found.total() > worst.total() {
            worst = found;
        }
    }
    worst
}

/// Whether it is far from underflow, and so far from a power of two that its ulp is that of the true value.
fn is_ordinary<F: Precision>(result: f64) -> bool {
    let [inner, outer] = [-2, 2].map(|places| F::last_place(F::near(result).stepped(places).wide()));
    result.is_finite() && result != 0.0 && inner == outer && inner > F::EXPONENTS.0 + 2 * F::DIGITS
}
