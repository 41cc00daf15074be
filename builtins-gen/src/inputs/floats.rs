//! Further cases for an overload that is arithmetic on one type of float.

use builtins_core::Value;
use builtins_core::float::Format;
use builtins_core::overload::Overload;

use super::draw::Draw;
use super::{Inputs, Random, array_width, special};

/// Argument lists without end, built to be hard to round: as factors and an addend, as a quotient, as a
/// square, or as vectors to measure. There are none unless all parameters and the first result have one
/// type of float.
pub fn hard_cases(overload: &Overload, seed: u64) -> impl Iterator<Item = Vec<Value>> {
    let mut random = Random::new(seed, &overload.to_string());
    std::iter::from_fn(move || Some(hard_case(overload, &mut draw(overload, &mut random)?)))
}

fn draw<'a>(overload: &Overload, random: &'a mut Random) -> Option<Draw<'a>> {
    let scalar = overload.result.scalar;
    let format = Format::of(scalar).filter(|_| overload.params.iter().all(|ty| ty.scalar == scalar))?;
    Some(Draw { random, scalar, format })
}

fn hard_case(overload: &Overload, draw: &mut Draw) -> Vec<Value> {
    let (count, params) = (overload.params.len(), overload.params.iter().enumerate());
    if array_width(overload) > 1 {
        let vectors = draw.hard_vectors(count, widest(overload));
        return params.map(|(param, &ty)| Value::from_fn(ty, |lane| vectors[param][lane])).collect();
    }
    let rows = Vec::from_iter((0..widest(overload)).map(|_| draw.hard_row(count)));
    params.map(|(param, &ty)| Value::from_fn(ty, |lane| rows[lane][param])).collect()
}

fn widest(overload: &Overload) -> usize {
    overload.params.iter().map(|ty| ty.lanes.into()).fold(1, usize::max)
}

impl Inputs<'_> {
    pub(super) fn add_floats(&mut self, rows: usize) {
        let overload = self.overload;
        let Some(mut draw) = draw(overload, &mut self.random) else { return };
        self.cases.extend((0..rows.div_ceil(overload.lanes.into())).map(|_| hard_case(overload, &mut draw)));

        // A rare path is taken for a whole vector, so it must find one rare lane and leave the others alone.
        let lanes = widest(overload);
        for index in 0..if lanes > 1 { rows / 2 } else { 0 } {
            let mut rare = draw.hard_row(overload.params.len());
            let param = draw.random.below(rare.len() as u64) as usize;
            if draw.random.below(3) != 0 {
                rare.fill_with(|| draw.ordinary());
                rare[param] = draw.random.pick(&self.specials[param][..special::MOST_TELLING]);
            }
            // In one turn of each round, no lane is rare.
            let rare_lane = index % (lanes + 1);
            let argument = |(&ty, &rare)| {
                Value::from_fn(ty, |lane| if lane == rare_lane { rare } else { draw.ordinary() })
            };
            self.cases.push(overload.params.iter().zip(&rare).map(argument).collect());
        }
    }
}
