//! One overload as OpenCL C.

use builtins_core::expand::{Lowering, Tier};
use builtins_core::ir::{self, Instruction};
use builtins_core::overload::Overload;
use builtins_core::syntax::InstructionSet;
use builtins_core::{Scalar, Type};

use super::Instructions;
use super::body::{Bodies, Body, condition};
use super::dialect::is_cast;
use crate::job::Job;

pub(super) struct Function<'a> {
    /// In [`Job::overloads`].
    pub(super) position: usize,
    pub(super) overload: &'a Overload,
    pub(super) symbol: String,
    pub(super) requires: Vec<String>,
    /// `requires`, for `#if`.
    pub(super) condition: String,
    pub(super) calls_library: bool,
    pub(super) has_barriers: bool,
    result: String,
    params: String,
    block: String,
}

pub(super) fn expanded(job: &Job, instructions: &dyn Instructions, overload: &Overload) -> ir::Function {
    let accepts = |instruction: &Instruction, operands: &[Type], result: Type| {
        match operands {
            [from] if is_cast(instruction, result) => {
                from.scalar != Scalar::Bool && from.lanes == result.lanes
            }
            // The default output serves compilers that have no library to call.
            _ if instruction.set == InstructionSet::OpenCl && job.tier() == Tier::Exact => false,
            _ => instructions.accepts(instruction, operands, result),
        }
    };
    let lowering = Lowering { machine: job.machine(instructions.sets(), &accepts), char_bool_vectors: true };
    overload.expand(&lowering)
}

impl<'a> Function<'a> {
    /// Every overload of `job` that OpenCL has the types for.
    pub(super) fn all(
        job: &'a Job,
        instructions: &dyn Instructions,
        bodies: &mut Bodies,
    ) -> Result<Vec<Function<'a>>, crate::Error> {
        let lowering = Lowering { char_bool_vectors: true, ..Lowering::default() };
        let print = |(position, overload): (usize, &'a Overload)| {
            let ir = crate::backend::without_inner_bfloat(overload, expanded(job, instructions, overload))?;
            let Body { mut printed, requires, calls_library, has_barriers } = bodies.print(overload, ir);
            let (mut params, mut ending) = (printed.declarations(), Vec::new());
            for (name, further) in printed.further_names().iter().zip(&printed.results[1..]) {
                params.push(format!("__private {} *{name}", further.ty));
                ending.push(format!("*{name} = {};", further.value));
            }
            ending.push(format!("return {};", printed.results[0].value));
            Ok(Function {
                position,
                overload,
                symbol: job.symbol(overload, &lowering),
                condition: condition(&requires),
                requires,
                calls_library,
                has_barriers,
                block: printed.block(&[], &ending),
                result: printed.results[0].ty.clone(),
                params: params.join(", "),
            })
        };
        job.opencl_overloads().into_iter().map(print).collect()
    }

    pub(super) fn prototype(&self, qualifier: &str, name: &str) -> String {
        format!("{qualifier} {} {name}({})", self.result, self.params)
    }

    pub(super) fn definition(&self, qualifier: &str, name: &str) -> String {
        format!("{} {}", self.prototype(qualifier, name), self.block)
    }
}
