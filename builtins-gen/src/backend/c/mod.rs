//! One header of scalar functions for C99, C++, CUDA and HIP.

mod dialect;
mod instructions;
mod reserved;
mod short_floats;

use std::collections::BTreeSet;

use builtins_core::expand::Lowering;
use builtins_core::ir::{Function, Instruction};
use builtins_core::overload::Overload;
use builtins_core::syntax::InstructionSet;
use builtins_core::{Scalar, Type};
use serde_json::json;

use super::barriers;
use super::c_like::{Code, Module, Twins};
use super::frame::{self, Entry, by_builtin};
use super::pointers::Memory;
use crate::job::{Emitted, Export, Job};
use crate::library::USER_FAMILY;
use crate::{Error, symbol};

const QUALIFIERS: &str = "BUILTINS_FUNCTION";

/// Whether it is on scalars alone.
pub(crate) fn takes(overload: &Overload) -> bool {
    overload.types().all(|ty| !ty.is_vector()) && Memory::of(overload).is_none()
}

/// The IR that [`emit`] prints for every processor.
pub(crate) fn expanded(job: &Job, overload: &Overload) -> Function {
    expanded_with(false, job, overload)
}

/// C's operators mean what MLIR's do, so its mappings serve. `optional` admits those that a processor may lack.
fn expanded_with(optional: bool, job: &Job, overload: &Overload) -> Function {
    let accepts = |instruction: &Instruction, operands: &[Type], result: Type| {
        instructions::accepts(instruction, operands, result)
            && (optional || instructions::condition(instruction).is_none())
    };
    overload
        .expand(&Lowering { machine: job.machine(&[InstructionSet::Mlir], &accepts), ..Lowering::default() })
}

pub(crate) fn emit(job: &Job) -> Result<Emitted, Error> {
    check_names(job)?;
    let mut printer = Printer { job, module: Module::new(job), twins: Twins::default() };
    let entry = |overloads: &[Overload]| {
        let parts = Vec::from_iter(overloads.iter().flat_map(|overload| printer.functions(overload)));
        Entry::new(
            &overloads[0].builtin,
            parts.iter().map(|(condition, code)| (condition.as_str(), code.clone())),
        )
    };
    let entries = Vec::from_iter(by_builtin(&job.overloads, |overload| overload).map(entry));
    let values = json!({
        "banner": job.banner(),
        "prefix": job.options.prefix,
        "families": BTreeSet::from_iter(job.overloads.iter().map(|it| &it.builtin.source().family)),
        "shared": String::from_iter(printer.module.items().iter().map(|item| item.guarded(instructions::conditions(&item.instructions)))),
        "entries": entries,
    });
    let export = |(overload, it)| Export { overload, symbol: flat_name(job, it), requires: Vec::new() };
    Ok(Emitted {
        files: vec![frame::file("c/builtins.h", builtins_templates::C_HEADER, &values)],
        exports: job.overloads.iter().enumerate().map(export).collect(),
    })
}

fn flat_name(job: &Job, overload: &Overload) -> String {
    symbol::flat(&job.name(overload), overload.params.iter().copied())
}

fn check_names(job: &Job) -> Result<(), Error> {
    if job.options.prefix.is_empty() {
        return Err(Error::arguments("the target `c` needs a prefix: the C library has the standard names")
            .hint("keep the prefix, or choose other targets with `--target`".to_owned()));
    }
    if let Some(name) = job.overloads.iter().map(|it| job.name(it)).find(|name| reserved::is_keyword(name)) {
        return Err(Error::arguments(format!("C or C++ reserves the name `{name}`"))
            .hint("choose another `--prefix`".to_owned()));
    }
    let names = Vec::from_iter(job.overloads.iter().map(|overload| flat_name(job, overload)));
    frame::check_distinct(names.iter().map(String::as_str).zip(&job.overloads))
}

struct Printer<'a> {
    job: &'a Job<'a>,
    module: Module,
    twins: Twins,
}

impl Printer<'_> {
    /// The function under its flat name, and C++'s overload. Each comes after the condition for it.
    fn functions(&mut self, overload: &Overload) -> [(String, String); 2] {
        let (name, portable) = (flat_name(self.job, overload), expanded(self.job, overload));
        let code = self.code(overload, &portable);
        let mut definition = self.twins.shortest(&name, &code).definition(QUALIFIERS, &name);

        // A second body for each function that gains a little would double the header.
        let quick = expanded_with(true, self.job, overload);
        let gains_much = 2 * quick.all_nodes().count() <= portable.all_nodes().count();
        let conditions = instructions::conditions(quick.instructions());
        if !conditions.is_empty() && (gains_much || overload.builtin.source().family == USER_FAMILY) {
            let quick = self.code(overload, &quick).definition(QUALIFIERS, &name);
            definition = format!("#if {}\n{quick}\n#else\n{definition}\n#endif", conditions.join(" && "));
        }

        // As bits, a half could not be told from an `unsigned short`.
        let own_types =
            [(Scalar::F16, "BUILTINS_HAS_HALF"), (Scalar::BF16, "BUILTINS_HAS_BFLOAT")].into_iter();
        let needed = own_types.filter(|(scalar, _)| overload.params.iter().any(|ty| ty.scalar == *scalar));
        let in_cpp = Vec::from_iter(["defined(__cplusplus)"].into_iter().chain(needed.map(|(_, it)| it)));
        let overloaded = code.calling(&name).definition(QUALIFIERS, &self.job.name(overload));
        [(String::new(), definition), (in_cpp.join(" && "), overloaded)]
    }

    /// Further results leave through pointers. Within the body, a half is its bits.
    fn code(&mut self, overload: &Overload, ir: &Function) -> Code {
        let ir = barriers::insert(&ir.with_each_line(&short_floats::computing_in_float), self.job.tier());
        let mut printed = self.module.print(overload, &ir, &dialect::C);
        let (mut params, mut before, mut after) = (printed.declarations(), Vec::new(), Vec::new());
        for (at, ty) in overload.params.iter().enumerate() {
            if let Some(outer) = short_floats::passed_as(ty.scalar) {
                let name = printed.fresh(&format!("{}_{}", printed.params[at].name, ty.scalar.opencl_name()));
                before.push(format!("{} = {outer}_bits({name});", params[at]));
                params[at] = format!("{outer} {name}");
            }
        }
        let further = printed.further_names();
        let passed = |(result, ty): (&super::c_like::Returned, Type)| match short_floats::passed_as(ty.scalar)
        {
            Some(outer) => (outer.to_owned(), format!("{outer}_from_bits({})", result.value)),
            None => (result.ty.clone(), result.value.to_string()),
        };
        let mut results = Vec::from_iter(printed.results.iter().zip(overload.results()).map(passed));
        let (result, returned) = results.remove(0);
        for (name, (ty, value)) in further.iter().zip(results) {
            params.push(format!("{ty} *{name}"));
            after.push(format!("*{name} = {value};"));
        }
        after.push(format!("return {returned};"));
        Code { result, params, block: printed.block(&before, &after) }
    }
}
