//! From an overload's IR to the statements of its function, and what the functions of an output share.

use builtins_core::Scalar;
use builtins_core::expand::Tier;
use builtins_core::ir::{Function, Op};
use builtins_core::overload::Overload;

use super::Instructions;
use super::dialect::{OpenCl, UNLIKELY, without_signed_overflow};
use crate::backend::barriers;
use crate::backend::c_like::{Item, Module, Printed};
use crate::backend::three_bytes::without_three_bytes;
use crate::job::Job;

/// The types that a device may lack, and the macro that says it has each.
pub(crate) const OPTIONAL_TYPES: [(Scalar, &str); 2] =
    [(Scalar::F16, "cl_khr_fp16"), (Scalar::F64, "cl_khr_fp64")];

pub(super) struct Body {
    pub(super) printed: Printed,
    /// Of [`OPTIONAL_TYPES`].
    pub(super) requires: Vec<String>,
    pub(super) calls_library: bool,
    pub(super) has_barriers: bool,
}

/// Prints the bodies of one output.
pub(super) struct Bodies<'a> {
    dialect: OpenCl<'a>,
    tier: Tier,
    module: Module,
    has_rare_paths: bool,
}

impl<'a> Bodies<'a> {
    pub(super) fn new(job: &Job, instructions: &'a dyn Instructions) -> Bodies<'a> {
        Bodies {
            dialect: OpenCl(instructions),
            tier: job.tier(),
            module: Module::new(job),
            has_rare_paths: false,
        }
    }

    pub(super) fn print(&mut self, overload: &Overload, ir: Function) -> Body {
        let is_native = self.tier == Tier::Native;
        let ir = ir.with_each_line(&|line| without_signed_overflow(without_three_bytes(line)));
        let ir = if is_native { ir } else { barriers::insert(&ir, self.tier) };
        let ops = Vec::from_iter(ir.all_nodes().map(|node| &node.op));
        self.has_rare_paths |= ops.iter().any(|op| matches!(op, Op::Branch(branch) if branch.is_rare));
        Body {
            printed: self.module.print(overload, &ir, &self.dialect),
            requires: extensions(&crate::backend::scalars(&ir)),
            calls_library: is_native && ops.iter().any(|op| matches!(op, Op::Call(..))),
            has_barriers: ops.iter().any(|op| matches!(op, Op::Call(it, _) if it.set == barriers::MACROS)),
        }
    }

    /// What must come before the bodies so far, and after the barriers. `by_family` is for the header from
    /// which the families' headers select.
    pub(super) fn shared(&self, by_family: bool) -> String {
        let guarded = |item: &Item| {
            let families = item.families.iter().map(|family| format!(" || defined(BUILTINS_ONLY_{family})"));
            let is_selected = format!("(!defined(BUILTINS_ONLY){})", String::from_iter(families));
            let has_types = Some(condition(&extensions(&item.scalars))).filter(|it| !it.is_empty());
            item.guarded(has_types.into_iter().chain(by_family.then_some(is_selected)))
        };
        let unlikely = self.has_rare_paths.then(|| UNLIKELY.to_owned());
        unlikely.into_iter().chain(self.module.items().iter().map(guarded)).collect()
    }
}

fn extensions(scalars: &[Scalar]) -> Vec<String> {
    let used = OPTIONAL_TYPES.iter().filter(|(scalar, _)| scalars.contains(scalar));
    used.map(|(_, name)| (*name).to_owned()).collect()
}

/// For `#if`. Empty if nothing is required.
pub(super) fn condition(requires: &[String]) -> String {
    Vec::from_iter(requires.iter().map(|name| format!("defined({name})"))).join(" && ")
}
