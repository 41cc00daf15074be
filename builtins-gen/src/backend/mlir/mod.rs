//! MLIR: a `func.func` for every overload, under its flat symbol.

mod control;
mod function;
mod module;
mod native;

use builtins_core::expand::Lowering;
use builtins_core::ir::Function;
use builtins_core::overload::Overload;
use builtins_core::syntax::InstructionSet;
use module::Module;
use serde_json::json;

use super::frame::{self, Entry, by_builtin};
use crate::job::{Emitted, Export, Job};
use crate::{Error, symbol};

/// The IR that [`emit`] prints for an overload.
pub(crate) fn expanded(job: &Job, overload: &Overload) -> Function {
    overload.expand(&Lowering {
        machine: job.machine(&[InstructionSet::Mlir], &native::accepts),
        ..Lowering::default()
    })
}

pub(crate) fn emit(job: &Job) -> Result<Emitted, Error> {
    let flat = |overload: &Overload| symbol::flat(&job.name(overload), overload.params.iter().copied());
    let symbols: Vec<(String, &Overload)> =
        job.overloads.iter().map(|overload| (flat(overload), overload)).collect();
    frame::check_distinct(symbols.iter().map(|(symbol, overload)| (symbol.as_str(), *overload)))?;

    let mut module = Module::new(&job.options.prefix, symbols.iter().map(|(symbol, _)| symbol.clone()));
    let entry = |symbols: &[(String, &Overload)]| {
        let print =
            |(symbol, overload): &(String, &Overload)| ("", module.print(symbol, &expanded(job, overload)));
        Entry::new(&symbols[0].1.builtin, symbols.iter().map(print))
    };
    let entries: Vec<Entry> = by_builtin(&symbols, |(_, overload)| overload).map(entry).collect();
    let values = json!({ "banner": job.banner(), "shared": module.shared, "entries": entries });
    let export = |(overload, (symbol, _))| Export { overload, symbol, requires: Vec::new() };
    Ok(Emitted {
        files: vec![frame::file("mlir/builtins.mlir", builtins_templates::MLIR, &values)],
        exports: symbols.into_iter().enumerate().map(export).collect(),
    })
}
