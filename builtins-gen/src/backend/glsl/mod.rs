//! GLSL: overloaded functions at widths 1 to 4.

mod dialect;
mod native;
mod reserved;

use std::collections::BTreeSet;

use builtins_core::Scalar::{self, F16, I8, I16, I64, U8, U16, U64};
use builtins_core::expand::Lowering;
use builtins_core::ir::{self, Op};
use builtins_core::overload::Overload;
use builtins_core::syntax::InstructionSet;
use serde::Serialize;
use serde_json::json;

use super::c_like::{Item, Module};
use super::frame::{self, Entry, by_builtin};
use crate::job::{Emitted, Export, Job};
use crate::{Error, Feature};

/// An extension that brings types.
#[derive(Serialize)]
struct Optional {
    name: &'static str,
    /// Ends the names of the macros that turn it off and that say it is on.
    switch: &'static str,
    #[serde(skip)]
    types: &'static [Scalar],
}

const OPTIONAL: [Optional; 4] = [
    Optional { name: "GL_EXT_shader_explicit_arithmetic_types_int8", switch: "INT8", types: &[I8, U8] },
    Optional { name: "GL_EXT_shader_explicit_arithmetic_types_int16", switch: "INT16", types: &[I16, U16] },
    Optional { name: "GL_EXT_shader_explicit_arithmetic_types_int64", switch: "INT64", types: &[I64, U64] },
    Optional { name: "GL_EXT_shader_explicit_arithmetic_types_float16", switch: "FLOAT16", types: &[F16] },
];

impl Optional {
    fn condition(&self) -> String {
        format!("defined(BUILTINS_{})", self.switch)
    }
}

/// The extensions that bring these types.
fn optional(scalars: &[Scalar]) -> impl Iterator<Item = &'static Optional> {
    OPTIONAL.iter().filter(|extension| extension.types.iter().any(|it| scalars.contains(it)))
}

const AMD_TRINARY: &str = "GL_AMD_shader_trinary_minmax";

struct Function<'a> {
    overload: &'a Overload,
    export: Export,
    condition: String,
    code: String,
}

/// The IR that [`emit`] prints for an overload.
pub(crate) fn expanded(job: &Job, overload: &Overload) -> ir::Function {
    let sets = [InstructionSet::AmdTrinaryGlsl, InstructionSet::Glsl];
    let sets = if job.has(Feature::AmdTrinary) { &sets[..] } else { &sets[1..] };
    overload.expand(&Lowering { machine: job.machine(sets, &native::accepts), ..Lowering::default() })
}

pub(crate) fn emit(job: &Job) -> Result<Emitted, Error> {
    if job.options.prefix.is_empty() {
        let reason = "a function of a standard name would hide GLSL's own, which the bodies call";
        return Err(Error::arguments(format!("the target `glsl` needs a prefix: {reason}"))
            .hint("keep the prefix, or choose other targets with `--target`".to_owned()));
    }
    let mut module = Module::new(job);
    let functions = (job.overloads.iter().enumerate())
        .filter(|(_, overload)| overload.types().all(|ty| ty.lanes <= 4 && ty.scalar != Scalar::BF16))
        .map(|(position, overload)| function(job, position, overload, &mut module))
        .collect::<Result<Vec<_>, _>>()?;

    let is_needed = |name: &str| functions.iter().any(|f| f.export.requires.iter().any(|own| own == name));
    let entry = |functions: &[Function]| {
        let overloads = functions.iter().map(|function| (function.condition.as_str(), function.code.clone()));
        Entry::new(&functions[0].overload.builtin, overloads)
    };
    let guarded = |item: &Item| item.guarded(optional(&item.scalars).map(Optional::condition));
    let values = json!({
        "banner": job.banner(),
        "prefix": job.options.prefix,
        "families": BTreeSet::from_iter(functions.iter().map(|f| &f.overload.builtin.source().family)),
        "optional": Vec::from_iter(OPTIONAL.iter().filter(|extension| is_needed(extension.name))),
        "required": Vec::from_iter(is_needed(AMD_TRINARY).then_some(AMD_TRINARY)),
        "shared": String::from_iter(module.items().iter().map(guarded)),
        "entries": Vec::from_iter(by_builtin(&functions, |function| function.overload).map(entry)),
    });
    Ok(Emitted {
        files: vec![frame::file("glsl/builtins.glsl", builtins_templates::GLSL, &values)],
        exports: functions.into_iter().map(|function| function.export).collect(),
    })
}

fn function<'a>(
    job: &Job,
    position: usize,
    overload: &'a Overload,
    module: &mut Module,
) -> Result<Function<'a>, Error> {
    let name = job.name(overload);
    if reserved::is_keyword(&name) {
        return Err(Error::arguments(format!("GLSL reserves the name `{name}`"))
            .hint("choose another `--prefix`".to_owned()));
    }
    let ir = super::without_inner_bfloat(overload, expanded(job, overload))?;
    let optional = Vec::from_iter(optional(&super::scalars(&ir)));
    let is_trinary =
        |op: &Op| matches!(op, Op::Call(callee, _) if callee.set == InstructionSet::AmdTrinaryGlsl);
    let trinary = ir.all_nodes().any(|node| is_trinary(&node.op)).then_some(AMD_TRINARY);
    let requires =
        optional.iter().map(|extension| extension.name).chain(trinary).map(str::to_owned).collect();
    let mut printed = module.print(overload, &ir, &dialect::Glsl);
    let (mut params, mut ending) = (printed.declarations(), Vec::new());
    for (name, further) in printed.further_names().iter().zip(&printed.results[1..]) {
        params.push(format!("out {} {name}", further.ty));
        ending.push(format!("{name} = {};", further.value));
    }
    let first = &printed.results[0];
    ending.push(format!("return {};", first.value));
    Ok(Function {
        overload,
        condition: Vec::from_iter(optional.into_iter().map(Optional::condition)).join(" && "),
        code: format!("{} {name}({}) {}", first.ty, params.join(", "), printed.block(&[], &ending)),
        export: Export { overload: position, symbol: name, requires },
    })
}
