//! One overload, and the code that is tried for it.

use std::collections::HashMap;
use std::fmt;

use builtins_core::overload::Overload;
use builtins_core::{Scalar, Type, Value};
use builtins_oracle as oracle;
use builtins_slices::{Column, Kernel, kernels};

use crate::blocks::BLOCK;
use crate::portable::formulas;

/// Where these have too many inputs to try all, they get cases that are built to be hard.
const DRAWN_FAMILIES: [&str; 2] = ["arithmetic", "geometric"];

/// The `accuracy` program sweeps the floats of these. Their 16-bit functions of two round that float result.
const MEASURED_FAMILIES: [&str; 2] = ["transcendental", "approximate"];

pub struct Sweep {
    pub overload: Overload,
    /// The host's slice form, then any formulas of other targets. With none, the interpreter is tried.
    pub codes: Vec<Code>,
}

/// One way to compute an overload.
pub struct Code {
    pub name: &'static str,
    pub run: Box<Run>,
}

/// Takes each operand's elements and writes a column for each result.
type Run = dyn Fn(&[&[u8]], &mut [Column]) + Sync;

impl Code {
    fn host(kernel: Kernel) -> Code {
        let run = move |x: &[&[u8]], out: &mut [Column]| {
            kernel.call(x, &mut Vec::from_iter(out.iter_mut().map(Column::all_mut)));
        };
        Code { name: "the host", run: Box::new(run) }
    }
}

/// The first wrong result, or else the largest error of a builtin that has a bound.
pub type Outcome = Result<Option<Worst>, String>;

#[derive(Debug)]
pub struct Worst {
    ulps: f64,
    args: Vec<Value>,
}

impl fmt::Display for Worst {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Rounded up, so that it is a bound.
        write!(f, "{:.3} ulp at", (self.ulps * 1000.0).ceil() / 1000.0)?;
        self.args.iter().try_for_each(|arg| write!(f, " {arg:?}"))
    }
}

impl Worst {
    pub fn note(worst: &mut Option<Worst>, ulps: f64, args: impl FnOnce() -> Vec<Value>) {
        if ulps > worst.as_ref().map_or(0.0, |worst| worst.ulps) {
            *worst = Some(Worst { ulps, args: args() });
        }
    }
}

impl Sweep {
    /// Those of the builtins that `BUILTINS_ONLY` names, if it is set.
    pub fn all() -> Vec<Sweep> {
        let on_slices = kernels().filter(|kernel| kernel.scalars.is_empty());
        let kernels: HashMap<&str, Kernel> = on_slices.map(|kernel| (kernel.signature, kernel)).collect();
        let sweep = |overload: Overload| {
            if overload.builtin.source().family == "geometric" {
                return Some(Sweep { overload, codes: Vec::new() });
            }
            let kernel = *kernels.get(overload.to_string().as_str())?;
            let (name, scalar) = (overload.builtin.name(), overload.params[0].scalar);
            let formulas = formulas().filter(|it| (it.builtin, it.scalar) == (name, scalar));
            let formulas = formulas.map(|it| Code { name: it.target, run: Box::new(it.run) });
            Some(Sweep { codes: [Code::host(kernel)].into_iter().chain(formulas).collect(), overload })
        };
        let is_wanted = |sweep: &Sweep| match sweep.family() {
            family if MEASURED_FAMILIES.contains(&family) => !sweep.is_large(),
            family => sweep.is_in_reach() || DRAWN_FAMILIES.contains(&family),
        };
        builtins_tests::every_overload().into_iter().filter_map(sweep).filter(is_wanted).collect()
    }

    pub fn is_named(&self, name: &str) -> bool {
        self.overload.builtin.name() == name || self.overload.builtin.families().any(|family| family == name)
    }

    pub fn family(&self) -> &str {
        &self.overload.builtin.source().family
    }

    pub fn domain(&self) -> &'static str {
        match (self.overload.params.len(), self.is_large()) {
            _ if !self.is_in_reach() => "Hard cases",
            (1, false) => "One of 16 bits or fewer",
            (1, true) => "One of 32 bits",
            (_, false) => "Two of 8 bits or fewer",
            (_, true) => "Two of 16 bits",
        }
    }

    fn input_bits(&self) -> u32 {
        self.overload.params.iter().map(|ty| ty.scalar.bits()).sum()
    }

    /// Whether every input can be tried.
    pub fn is_in_reach(&self) -> bool {
        let Overload { params, lanes, .. } = &self.overload;
        let is_narrow = params.len() <= 2 && self.input_bits() <= 32;
        is_narrow && params.iter().all(|ty| ty.lanes == *lanes) && !self.codes.is_empty()
    }

    pub fn inputs(&self) -> u64 {
        match self.overload.params.len() {
            _ if self.is_in_reach() => 1 << self.input_bits(),
            _ if self.codes.is_empty() => 1 << 16,
            3 => 1 << 22,
            _ => 1 << 20,
        }
    }

    /// Whether it takes seconds or more.
    pub fn is_large(&self) -> bool {
        self.input_bits() > 16 || !self.is_in_reach()
    }

    pub fn run(&self) -> Outcome {
        if !self.is_in_reach() {
            return self.run_drawn(self.inputs(), builtins_tests::seed());
        }
        if self.is_large() {
            return self.run_blocks(0..(self.inputs() / BLOCK as u64) as u32);
        }
        let mut shift = self.input_bits();
        let operands = self.columns(|scalar, _| {
            shift -= scalar.bits();
            (0..self.inputs()).map(|input| input >> shift).collect()
        });
        let mut worst = None;
        self.judge_all(&operands, self.inputs() as usize, &mut worst)?;
        Ok(worst)
    }

    /// Asks the oracle about every element.
    pub fn judge_all(
        &self,
        operands: &[Column],
        count: usize,
        worst: &mut Option<Worst>,
    ) -> Result<(), String> {
        let (mut first, mut other) = (self.outputs(count), self.outputs(count));
        (self.codes[0].run)(&views(operands), &mut first);
        for index in 0..count {
            let error = self.judge(self.codes[0].name, operands, &first, index)?;
            Worst::note(worst, error, || self.elements(operands, index));
        }
        self.run_others(operands, &first, &mut other)
    }

    /// The other codes must give what the first gave.
    pub fn run_others(
        &self,
        operands: &[Column],
        first: &[Column],
        out: &mut [Column],
    ) -> Result<(), String> {
        for code in &self.codes[1..] {
            (code.run)(&views(operands), out);
            for (ty, (expected, actual)) in self.overload.results().zip(first.iter().zip(&*out)) {
                let value = |column: &Column, index| Value::scalar(ty.scalar, column.get(index));
                let differs = |&index: &usize| {
                    expected.get(index) != actual.get(index)
                        && !oracle::agrees(&self.overload, &value(expected, index), &value(actual, index))
                };
                let count = if expected.all() == actual.all() {
                    0
                } else {
                    expected.all().len() * 8 / ty.scalar.bits() as usize
                };
                if let Some(index) = (0..count).find(differs) {
                    let (args, [ours, theirs]) =
                        (self.elements(operands, index), [actual, expected].map(|it| value(it, index)));
                    return Err(format!(
                        "for {args:?} {} gives {ours:?}, and the host {theirs:?}",
                        code.name
                    ));
                }
            }
        }
        Ok(())
    }

    pub fn columns(&self, mut elements: impl FnMut(Scalar, usize) -> Vec<u64>) -> Vec<Column> {
        let params = self.overload.params.iter().enumerate();
        params.map(|(param, ty)| Column::new(ty.scalar, &elements(ty.scalar, param))).collect()
    }

    /// The lanes of `cases`, end to end.
    pub fn columns_of(&self, cases: &[Vec<Value>]) -> Vec<Column> {
        self.columns(|_, param| cases.iter().flat_map(|args| args[param].lanes()).copied().collect())
    }

    pub fn outputs(&self, count: usize) -> Vec<Column> {
        self.overload.results().map(|ty| Column::new(ty.scalar, &vec![0; count])).collect()
    }

    /// One element of each operand.
    pub fn elements(&self, operands: &[Column], index: usize) -> Vec<Value> {
        self.overload
            .params
            .iter()
            .zip(operands)
            .map(|(ty, x)| Value::scalar(ty.scalar, x.get(index)))
            .collect()
    }

    /// The same in every lane.
    pub fn arguments(&self, operands: &[Column], index: usize) -> Vec<Value> {
        self.overload
            .params
            .iter()
            .zip(operands)
            .map(|(&ty, x)| Value::from_fn(ty, |_| x.get(index)))
            .collect()
    }

    /// Asks the oracle about one element, and gives its error.
    pub fn judge(
        &self,
        source: &str,
        operands: &[Column],
        out: &[Column],
        index: usize,
    ) -> Result<f64, String> {
        let args = self.arguments(operands, index);
        let actual = self.overload.results().zip(out).map(|(ty, out)| Value::from_fn(ty, |_| out.get(index)));
        let actual = Vec::from_iter(actual);
        oracle::judge(&self.overload, &args, &actual).map_err(|_| {
            let element = |value: &Value| format!("{:?}", Value::scalar(value.ty().scalar, value.lanes()[0]));
            let [actual, expected] = [actual, oracle::results(&self.overload, &args)]
                .map(|results| Vec::from_iter(results.iter().map(element)).join(" "));
            format!("for {:?} {source} gives {actual}, not {expected}", self.elements(operands, index))
        })
    }
}

/// The builtin and its element types: `fmin(half, half) -> half`. Vectors that it sees whole have their width.
impl fmt::Display for Sweep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |ty: &Type| if self.codes.is_empty() { *ty } else { ty.scalar.into() }.to_string();
        let Overload { builtin, params, result, .. } = &self.overload;
        write!(
            f,
            "{}({}) -> {}",
            builtin.name(),
            Vec::from_iter(params.iter().map(name)).join(", "),
            name(result)
        )
    }
}

pub fn views(operands: &[Column]) -> Vec<&[u8]> {
    operands.iter().map(Column::all).collect()
}
