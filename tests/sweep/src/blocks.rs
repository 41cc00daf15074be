//! The sweeps of 2^32 inputs, against a quick reference.

use builtins_core::Scalar;
use builtins_core::float::Format;
use builtins_gen::internal::inputs;
use builtins_oracle as oracle;
use builtins_slices::Column;

use crate::quick::{self, Quick};
use crate::sweep::{Outcome, Sweep, Worst, views};

/// Elements per call: the operands and two outputs stay in the first-level cache.
pub const BLOCK: usize = 1024;
/// In how many blocks one element also goes to the oracle. It is odd, as is the step between the
/// positions, so that the samples fall on every bit pattern.
const BLOCKS_PER_SAMPLE: u32 = 61;

impl Sweep {
    pub fn run_blocks(&self, blocks: impl Iterator<Item = u32>) -> Outcome {
        if oracle::is_bounded(self.overload.builtin.name()) {
            return self.gauge_blocks(blocks);
        }
        let quick = self.checked_quick()?;
        let mut operands = self.columns(|_, _| vec![0; BLOCK]);
        let (mut actual, mut expected) = (self.outputs(BLOCK), self.outputs(BLOCK));
        let is_formula = oracle::promises_formula(self.overload.builtin.name());
        for block in blocks {
            fill(&mut operands, block * BLOCK as u32);
            let views = views(&operands);
            quick(&views, &mut expected);
            for code in &self.codes {
                (code.run)(&views, &mut actual);
                if is_formula && first_difference(&actual, &expected).is_some() {
                    actual.iter_mut().for_each(|column| unify_nans(column, self.overload.result.scalar));
                }
                if let Some(index) = first_difference(&actual, &expected) {
                    self.judge(code.name, &operands, &actual, index)?;
                    self.judge("the quick reference", &operands, &expected, index)?;
                    return Err("the quick reference gives a NaN that builtins do not make".to_owned());
                }
            }
            if block % BLOCKS_PER_SAMPLE == 0 {
                self.judge("all, like the quick reference,", &operands, &actual, block as usize % BLOCK)?;
            }
        }
        Ok(None)
    }

    /// The suites' inputs, and how many there are.
    fn suite_operands(&self) -> (Vec<Column>, usize) {
        let cases = inputs::thorough_cases(&self.overload, 3);
        (self.columns_of(&cases), cases.len() * usize::from(self.overload.lanes))
    }

    /// The quick reference, once it has agreed with the oracle on the suites' inputs.
    fn checked_quick(&self) -> Result<Quick, String> {
        let quick =
            quick::reference(&self.overload).ok_or("it has no quick reference: add one to tests/sweep")?;
        let (operands, count) = self.suite_operands();
        let mut out = self.outputs(count);
        quick(&views(&operands), &mut out);
        for index in 0..count {
            self.judge("the quick reference", &operands, &out, index)?;
        }
        Ok(quick)
    }

    /// The gauge, once it has agreed with the oracle on the right results and on their neighbours.
    fn checked_gauge(&self) -> Result<Quick, String> {
        let gauge = quick::gauge(&self.overload).ok_or("it has no gauge: add one to tests/sweep")?;
        let (operands, count) = self.suite_operands();
        let mut errors = [Column::new(Scalar::F32, &vec![0; count])];
        for offset in [0, 1, u64::MAX] {
            let near = |index| {
                let rounded = oracle::results(&self.overload, &self.arguments(&operands, index))[0];
                rounded.lanes()[0].wrapping_add(offset)
            };
            let out = [Column::new(self.overload.result.scalar, &Vec::from_iter((0..count).map(near)))];
            gauge(&[operands[0].all(), out[0].all()], &mut errors);
            for (index, &error) in bytemuck::cast_slice::<u8, f32>(errors[0].all()).iter().enumerate() {
                match self.judge("a neighbour", &operands, &out, index) {
                    Ok(exact) if (exact - f64::from(error)).abs() < 1e-6 => {}
                    Err(_) if error >= 1.0 => {}
                    exact => return Err(format!("the gauge gives {error} ulp, and the oracle {exact:?}")),
                }
            }
        }
        Ok(gauge)
    }

    /// The oracle sees each input that is worse than all before it. Every code must give the same bits.
    fn gauge_blocks(&self, blocks: impl Iterator<Item = u32>) -> Outcome {
        let (gauge, mut worst, mut highest) = (self.checked_gauge()?, None, 0);
        let mut operands = self.columns(|_, _| vec![0; BLOCK]);
        let (mut first, mut other) = (self.outputs(BLOCK), self.outputs(BLOCK));
        let mut errors = [Column::new(Scalar::F32, &[0; BLOCK])];
        for block in blocks {
            fill(&mut operands, block * BLOCK as u32);
            (self.codes[0].run)(&views(&operands), &mut first);
            self.run_others(&operands, &first, &mut other)?;
            gauge(&[operands[0].all(), first[0].all()], &mut errors);
            // Floats that are not negative are in the order of their bits.
            let errors: &[u32] = bytemuck::cast_slice(errors[0].all());
            if errors.iter().fold(0, |most, &error| error.max(most)) > highest {
                let index = (0..BLOCK).max_by_key(|&index| errors[index]).expect("a block has elements");
                let error = self.judge(self.codes[0].name, &operands, &first, index)?;
                Worst::note(&mut worst, error, || self.elements(&operands, index));
                highest = errors[index];
            }
        }
        Ok(worst)
    }
}

fn first_difference(actual: &[Column], expected: &[Column]) -> Option<usize> {
    let (actual, expected) = actual.iter().zip(expected).find(|(a, b)| a.all() != b.all())?;
    (0..BLOCK).find(|&index| actual.get(index) != expected.get(index))
}

/// The block of inputs from `first` on. A pair is the two halves of an input.
fn fill(operands: &mut [Column], first: u32) {
    match operands {
        [x, y] => {
            bytemuck::cast_slice_mut(x.all_mut()).fill((first >> 16) as u16);
            let y: &mut [u16] = bytemuck::cast_slice_mut(y.all_mut());
            y.iter_mut().zip(0..BLOCK as u16).for_each(|(bits, offset)| *bits = first as u16 + offset);
        }
        _ => {
            let x: &mut [u32] = bytemuck::cast_slice_mut(operands[0].all_mut());
            x.iter_mut().zip(0..BLOCK as u32).for_each(|(bits, offset)| *bits = first + offset);
        }
    }
}

/// Turns every NaN into the one that the quick references give.
fn unify_nans(column: &mut Column, scalar: Scalar) {
    fn unify<T: bytemuck::Pod + Ord + std::ops::BitAnd<Output = T>>(bytes: &mut [u8], nan: T, infinity: T) {
        for bits in bytemuck::cast_slice_mut::<u8, T>(bytes) {
            *bits = if *bits & nan > infinity { nan } else { *bits };
        }
    }
    let format = Format::of(scalar).expect("a formula gives floats");
    match scalar {
        Scalar::F32 => unify(column.all_mut(), format.nan() as u32, format.infinity() as u32),
        _ => unify(column.all_mut(), format.nan() as u16, format.infinity() as u16),
    }
}
