//! Where there are too many inputs to try all: cases that are built to be hard, each put to the oracle.

use builtins_core::expand::Lowering;
use builtins_core::ir::Interpreter;
use builtins_gen::internal::inputs;
use builtins_oracle as oracle;

use crate::blocks::BLOCK;
use crate::sweep::{Outcome, Sweep, Worst};

impl Sweep {
    pub fn run_drawn(&self, count: u64, seed: u64) -> Outcome {
        let (mut cases, mut worst) = (inputs::hard_cases(&self.overload, seed), None);
        let mut next = || cases.next().ok_or("there are no hard cases for its signature");
        if self.codes.is_empty() {
            let function = self.overload.expand(&Lowering::default());
            let mut interpreter = Interpreter::new(&function);
            for _ in 0..count {
                let args = next()?;
                let error = oracle::judge(&self.overload, &args, &interpreter.run_all(&args))?;
                Worst::note(&mut worst, error, || args);
            }
            return Ok(worst);
        }
        for _ in 0..count / BLOCK as u64 {
            let block = (0..BLOCK / usize::from(self.overload.lanes)).map(|_| next());
            self.judge_all(&self.columns_of(&block.collect::<Result<Vec<_>, _>>()?), BLOCK, &mut worst)?;
        }
        Ok(worst)
    }
}
