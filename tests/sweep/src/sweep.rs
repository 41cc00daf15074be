//! One overload on every input.

use std::collections::HashMap;
use std::fmt;

use builtins_core::float::Format;
use builtins_core::overload::Overload;
use builtins_core::{Scalar, Value};
use builtins_gen::internal::inputs;
use builtins_oracle as oracle;
use builtins_slices::{Column, Loop, kernels};

use crate::quick::{self, Quick};

/// Elements per call: the operands and two outputs stay in the first-level cache.
const BLOCK: usize = 1024;
/// In how many blocks one element also goes to the oracle. It is odd, as is the step between the
/// positions, so that the samples fall on every bit pattern.
const BLOCKS_PER_SAMPLE: u32 = 61;

pub struct Sweep {
    overload: Overload,
    kernel: Loop,
}

impl Sweep {
    /// Those of the builtins that `BUILTINS_ONLY` names, if it is set.
    pub fn all() -> Vec<Sweep> {
        let on_slices = kernels().filter(|kernel| kernel.scalars.is_empty());
        let kernels: HashMap<&str, Loop> = on_slices.map(|kernel| (kernel.signature, kernel.slice)).collect();
        let sweep = |overload: Overload| {
            Some(Sweep { kernel: *kernels.get(overload.to_string().as_str())?, overload })
        };
        let is_in_reach = |sweep: &Sweep| {
            let Overload { params, lanes, .. } = &sweep.overload;
            params.len() <= 2 && params.iter().all(|ty| ty.lanes == *lanes) && sweep.input_bits() <= 32
        };
        builtins_tests::overloads().into_iter().filter_map(sweep).filter(is_in_reach).collect()
    }

    pub fn is_named(&self, name: &str) -> bool {
        self.overload.builtin.name() == name || self.overload.builtin.families().any(|family| family == name)
    }

    pub fn family(&self) -> &str {
        &self.overload.builtin.source().family
    }

    pub fn domain(&self) -> &'static str {
        match (self.overload.params.len(), self.is_large()) {
            (1, false) => "One of 16 bits or fewer",
            (1, true) => "One of 32 bits",
            (_, false) => "Two of 8 bits or fewer",
            (_, true) => "Two of 16 bits",
        }
    }

    fn input_bits(&self) -> u32 {
        self.overload.params.iter().map(|ty| ty.scalar.bits()).sum()
    }

    pub fn inputs(&self) -> u64 {
        1 << self.input_bits()
    }

    /// Whether there are too many inputs to ask the oracle about each.
    pub fn is_large(&self) -> bool {
        self.input_bits() > 16
    }

    /// The first wrong result, if there is one.
    pub fn run(&self) -> Result<(), String> {
        if self.is_large() {
            return self.run_blocks(&self.checked_quick()?, 0..(self.inputs() / BLOCK as u64) as u32);
        }
        let count = self.inputs() as usize;
        let mut shift = self.input_bits();
        let operands = self.columns(|scalar, _| {
            shift -= scalar.bits();
            (0..self.inputs()).map(|input| input >> shift).collect()
        });
        let mut out = self.output(count);
        (self.kernel)(&views(&operands), out.all_mut());
        (0..count).try_for_each(|index| self.judge("the host", &operands, &out, index))
    }

    /// The quick reference, once it has agreed with the oracle on the suites' inputs.
    fn checked_quick(&self) -> Result<Quick, String> {
        let quick =
            quick::reference(&self.overload).ok_or("it has no quick reference: add one to tests/sweep")?;
        let cases = inputs::thorough_cases(&self.overload, 3);
        let operands =
            self.columns(|_, param| cases.iter().flat_map(|args| args[param].lanes()).copied().collect());
        let count = cases.len() * usize::from(self.overload.lanes);
        let mut out = self.output(count);
        quick(&views(&operands), out.all_mut());
        (0..count).try_for_each(|index| self.judge("the quick reference", &operands, &out, index))?;
        Ok(quick)
    }

    fn run_blocks(&self, quick: &Quick, blocks: impl Iterator<Item = u32>) -> Result<(), String> {
        let mut operands = self.columns(|_, _| vec![0; BLOCK]);
        let (mut actual, mut expected) = (self.output(BLOCK), self.output(BLOCK));
        let is_formula = oracle::promises_formula(self.overload.builtin.name());
        for block in blocks {
            fill(&mut operands, block * BLOCK as u32);
            let views = views(&operands);
            (self.kernel)(&views, actual.all_mut());
            quick(&views, expected.all_mut());
            if is_formula && actual.all() != expected.all() {
                unify_nans(&mut actual, self.overload.result.scalar);
            }
            if actual.all() != expected.all() {
                let index = (0..BLOCK).find(|&index| actual.get(index) != expected.get(index));
                let index = index.expect("the outputs differ");
                self.judge("the host", &operands, &actual, index)?;
                self.judge("the quick reference", &operands, &expected, index)?;
                return Err("the quick reference gives a NaN that builtins do not make".to_owned());
            }
            if block % BLOCKS_PER_SAMPLE == 0 {
                self.judge(
                    "the host, like the quick reference,",
                    &operands,
                    &actual,
                    block as usize % BLOCK,
                )?;
            }
        }
        Ok(())
    }

    fn columns(&self, mut elements: impl FnMut(Scalar, usize) -> Vec<u64>) -> Vec<Column> {
        let params = self.overload.params.iter().enumerate();
        params.map(|(param, ty)| Column::new(ty.scalar, &elements(ty.scalar, param))).collect()
    }

    fn output(&self, count: usize) -> Column {
        Column::new(self.overload.result.scalar, &vec![0; count])
    }

    /// Asks the oracle about one element.
    fn judge(&self, source: &str, operands: &[Column], out: &Column, index: usize) -> Result<(), String> {
        let splat = |ty, column: &Column| Value::from_fn(ty, |_| column.get(index));
        let args: Vec<Value> =
            self.overload.params.iter().zip(operands).map(|(&ty, x)| splat(ty, x)).collect();
        let (expected, actual) = (oracle::expected(&self.overload, &args), splat(self.overload.result, out));
        if oracle::agrees(&self.overload, &expected, &actual) {
            return Ok(());
        }
        let element = |value: &Value| Value::scalar(value.ty().scalar, value.lanes()[0]);
        let args: Vec<Value> = args.iter().map(element).collect();
        Err(format!("for {args:?} {source} gives {:?}, not {:?}", element(&actual), element(&expected)))
    }
}

/// The builtin and its element types: `fmin(half, half) -> half`.
impl fmt::Display for Sweep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Overload { builtin, params, result, .. } = &self.overload;
        let params: Vec<&str> = params.iter().map(|ty| ty.scalar.opencl_name()).collect();
        write!(f, "{}({}) -> {}", builtin.name(), params.join(", "), result.scalar.opencl_name())
    }
}

/// The first operand and the last. With one operand, the second view goes unused.
fn views(operands: &[Column]) -> [&[u8]; 2] {
    [operands[0].all(), operands[operands.len() - 1].all()]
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
    let format = Format::of(scalar).expect("a formula gives a float");
    match scalar {
        Scalar::F32 => unify(column.all_mut(), format.nan() as u32, format.infinity() as u32),
        _ => unify(column.all_mut(), format.nan() as u16, format.infinity() as u16),
    }
}

#[cfg(test)]
mod tests {
    use builtins_gen::{Library, internal};

    use super::*;

    fn with_kernel(signature: &str, kernel: Loop) -> Sweep {
        let library = Library::standard();
        let mut overloads = internal::definitions(&library).builtins().iter().flat_map(|b| b.overloads());
        Sweep { overload: overloads.find(|overload| overload.to_string() == signature).unwrap(), kernel }
    }

    #[test]
    fn the_small_sweeps_pass() {
        for sweep in Sweep::all().iter().filter(|sweep| !sweep.is_large()) {
            assert_eq!(sweep.run(), Ok(()), "{sweep}");
        }
    }

    #[test]
    fn the_quick_references_agree_with_the_oracles_and_on_some_blocks_with_the_host() {
        for sweep in Sweep::all().iter().filter(|sweep| sweep.is_large()) {
            let blocks = (0..=u32::MAX / BLOCK as u32).step_by(4099);
            assert_eq!(
                sweep.checked_quick().and_then(|quick| sweep.run_blocks(&quick, blocks)),
                Ok(()),
                "{sweep}"
            );
        }
    }

    #[test]
    fn one_wrong_result_among_all_pairs_is_found() {
        let sweep = with_kernel("ushort2 max(ushort2, ushort2)", |x, out| {
            let [a, b] = [x[0], x[1]].map(bytemuck::cast_slice::<u8, u16>);
            for ((result, &a), &b) in bytemuck::cast_slice_mut(out).iter_mut().zip(a).zip(b) {
                *result = a.max(b) - u16::from((a, b) == (0xffff, 0xfffe));
            }
        });
        let fault = "for [ushort:0xffff, ushort:0xfffe] the host gives ushort:0xfffe, not ushort:0xffff";
        assert_eq!(sweep.run().unwrap_err(), fault);
    }

    #[test]
    fn one_wrong_result_in_a_small_sweep_is_found() {
        let sweep = with_kernel("uchar2 min(uchar2, uchar2)", |x, out| {
            for ((result, &a), &b) in out.iter_mut().zip(x[0]).zip(x[1]) {
                *result = a.min(b) + u8::from((a, b) == (0xff, 0x17));
            }
        });
        assert_eq!(
            sweep.run().unwrap_err(),
            "for [uchar:0xff, uchar:0x17] the host gives uchar:0x18, not uchar:0x17"
        );
    }
}
