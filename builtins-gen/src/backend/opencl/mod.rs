//! OpenCL C: a header of inline overloads, headers that select from it or rename it, and external
//! definitions with their prototypes.

mod body;
mod by_lane;
mod dialect;
mod function;
mod redirect;
mod reserved;
mod wrappers;

use std::collections::{BTreeSet, HashMap, HashSet};

pub(crate) use super::barriers::DEFERRED_CONSTANT_TEST;
use body::Bodies;
#[cfg(feature = "command")]
pub(crate) use body::OPTIONAL_TYPES;
use builtins_core::ir::{self, Instruction};
use builtins_core::overload::Overload;
use builtins_core::syntax::InstructionSet;
use builtins_core::{Scalar, Type, WIDTHS};
use builtins_templates as frames;
use function::{Form, Function};
use redirect::Redirects;
use serde::Serialize;
use serde_json::json;

use super::c_like::Twins;
use super::frame::{self, Entry, by_builtin};
use super::pointers::{Memory, Space};
use crate::job::{Emitted, Export, File, Job};
use crate::{Error, Symbols};

/// What the native profile may call.
pub(crate) trait Instructions {
    /// The preferred first.
    fn sets(&self) -> &[InstructionSet];

    /// Whether [`Instructions::call`] can print this.
    fn accepts(&self, instruction: &Instruction, operands: &[Type], result: Type) -> bool;

    /// A postfix expression of the type `result`. Each argument is one too, of exactly its type.
    ///
    /// A vector of bool, in or out, is a mask of -1 or 0 as wide as the first operand that is a
    /// number. A scalar bool is an integer 1 or 0.
    fn call(&self, instruction: &Instruction, args: &[(String, Type)], result: Type) -> String;
}

/// The library of an OpenCL runtime.
pub(crate) struct RuntimeLibrary;

impl Instructions for RuntimeLibrary {
    fn sets(&self) -> &[InstructionSet] {
        &[InstructionSet::OpenCl]
    }

    fn accepts(&self, instruction: &Instruction, operands: &[Type], result: Type) -> bool {
        super::vocabulary::opencl_has(instruction, operands, result)
    }

    fn call(&self, instruction: &Instruction, args: &[(String, Type)], _: Type) -> String {
        let args: Vec<&str> = args.iter().map(|(text, _)| text.as_str()).collect();
        format!("{}({})", instruction.name, args.join(", "))
    }
}

/// The IR that [`emit`] prints for an overload.
pub(crate) fn expanded(job: &Job, overload: &Overload) -> ir::Function {
    function::expanded(job, &RuntimeLibrary, overload)
}

pub(crate) fn emit(job: &Job) -> Result<Emitted, Error> {
    if job.options.prefix.is_empty() {
        let reason = "runtimes silently keep their own functions of the standard names";
        return Err(Error::arguments(format!("the target `opencl` needs a prefix: {reason}")).hint(
            "keep the prefix and include builtins_std.h, or choose other targets with `--target`".to_owned(),
        ));
    }
    let mut bodies = Bodies::new(job, &RuntimeLibrary);
    let functions = Function::all(job, &RuntimeLibrary, &mut bodies)?;
    check_names(job, &functions)?;
    let banner = job.banner();
    let overloadable = job.options.symbols == Symbols::Mangled;

    let header = json!({
        "banner": banner,
        "prefix": job.options.prefix,
        "has_pointers": has_pointers(&functions),
        "barriers": barriers(&functions, false),
        "shared": bodies.shared(true),
        "sections": sections(job, &functions),
    });
    let redirects = json!({
    "banner": banner,
    "standard_only": job.options.standard_only,
    "redirects": Redirects::new(job, &functions),
    });
    let prototype = |f: &Function, form: &Form| {
        form.code.prototype("BUILTINS_EXTERN", &external_name(job, f, form)) + ";"
    };
    let prototypes = json!({
        "banner": banner,
        "overloadable": overloadable,
        "has_pointers": has_pointers(&functions),
        "entries": entries(job, &functions, Listing::Prototypes, prototype),
    });
    let definitions = external_definitions(job, &functions, &bodies, "weak, always_inline", &[]);
    let mut files = vec![
        frame::file("opencl/builtins.h", frames::OPENCL_HEADER, &header),
        frame::file("opencl/builtins_std.h", frames::OPENCL_STANDARD_NAMES, &redirects),
        frame::file("opencl/builtins_decl.h", frames::OPENCL_PROTOTYPES, &prototypes),
        File { path: "opencl/builtins.cl".to_owned(), bytes: definitions.into_bytes() },
    ];

    let families: BTreeSet<&str> = functions.iter().flat_map(|f| f.overload.builtin.families()).collect();
    let mut paths: HashSet<String> = files.iter().map(|file| file.path.clone()).collect();
    for family in families {
        let path = format!("opencl/builtins_{family}.h");
        if !paths.insert(path.to_ascii_lowercase()) {
            return Err(Error::input(format!("the family `{family}` cannot have a header: {path} is taken"))
                .hint("give `also_in` another name".to_owned()));
        }
        files.push(frame::file(&path, frames::OPENCL_FAMILY, &json!({ "banner": banner, "family": family })));
    }

    let export = |f: Function| Export {
        overload: f.position,
        symbol: f.forms[0].symbol.clone(),
        requires: f.requires,
    };
    Ok(Emitted { files, exports: functions.into_iter().map(export).collect() })
}

/// External definitions for clang alone: they need no header, and call only what `instructions`
/// prints. The prefix may be empty.
pub(crate) fn freestanding(job: &Job, instructions: &dyn Instructions) -> Result<String, Error> {
    let mut bodies = Bodies::new(job, instructions);
    let functions = Function::all(job, instructions, &mut bodies)?;
    check_names(job, &functions)?;
    let numbers = Scalar::ALL.into_iter().filter(|scalar| !matches!(scalar, Scalar::BF16 | Scalar::Bool));
    let types: Vec<Type> = numbers.flat_map(|scalar| WIDTHS.map(|lanes| scalar.with_lanes(lanes))).collect();
    Ok(external_definitions(job, &functions, &bodies, "always_inline", &types))
}

/// `types` are those that the file declares for itself.
fn external_definitions(
    job: &Job,
    functions: &[Function],
    bodies: &Bodies,
    attributes: &str,
    types: &[Type],
) -> String {
    let overloadable = (job.options.symbols == Symbols::Mangled).then_some("overloadable");
    let attributes = Vec::from_iter(overloadable.into_iter().chain([attributes]));
    let definition = |function: &Function, form: &Form| {
        let effects = match Memory::of(function.overload) {
            _ if types.is_empty() => "",
            Some(memory) if !memory.stores => " __attribute__((pure))",
            _ if form.space.is_some() => "",
            _ => " __attribute__((const))",
        };
        form.code.definition(&format!("BUILTINS_EXPORT{effects}"), &external_name(job, function, form))
    };
    let declared =
        |ty: &Type| json!({ "name": ty.to_string(), "scalar": ty.scalar.opencl_name(), "lanes": ty.lanes });
    let values = json!({
        "banner": job.banner(),
        "attributes": attributes.join(", "),
        "barriers": barriers(functions, !types.is_empty()),
        "shared": bodies.shared(false),
        "types": Vec::from_iter(types.iter().map(declared)),
        "has_pointers": has_pointers(functions),
        "entries": entries(job, functions, Listing::Definitions, definition),
    });
    frame::render(frames::OPENCL_DEFINITIONS, &values)
}

/// What the frame of the barriers reads.
fn barriers(functions: &[Function], is_compiled_apart: bool) -> serde_json::Value {
    json!({
        "needed": functions.iter().any(|function| function.has_barriers),
        "deferred_test": is_compiled_apart.then_some(DEFERRED_CONSTANT_TEST),
    })
}

/// What source code calls an external definition.
fn external_name(job: &Job, function: &Function, form: &Form) -> String {
    match job.options.symbols {
        Symbols::Mangled => job.name(function.overload),
        Symbols::Flat => form.symbol.clone(),
    }
}

fn check_names(job: &Job, functions: &[Function]) -> Result<(), Error> {
    let mut names = functions.iter().map(|function| job.name(function.overload));
    if let Some(name) = names.find(|name| reserved::is_keyword(name)) {
        return Err(Error::arguments(format!("OpenCL C reserves the name `{name}`"))
            .hint("choose another `--prefix`".to_owned()));
    }
    frame::check_distinct(functions.iter().flat_map(|function| {
        let (forms, inner) = (function.forms.iter(), function.inner.iter());
        let names = forms.map(|form| &form.symbol).chain(inner.map(|(name, _)| name));
        names.map(|name| (name.as_str(), function.overload))
    }))
}

fn has_pointers(functions: &[Function]) -> bool {
    functions.iter().any(|function| function.forms[0].space.is_some())
}

/// What a file has of each function.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Listing {
    Inline,
    Definitions,
    Prototypes,
}

impl Listing {
    /// For `#if`: when it has the form for `space`.
    fn condition(self, space: Option<Space>, symbols: Symbols) -> Option<&'static str> {
        match space? {
            Space::Constant => None,
            Space::Generic => Some("defined(BUILTINS_GENERIC)"),
            // Their pointers convert to generic ones, and a kernel pays for each function that it parses.
            _ if self == Listing::Inline => Some("!defined(BUILTINS_GENERIC)"),
            // For NVIDIA, clang gives the two one symbol.
            Space::Private if symbols == Symbols::Mangled => {
                Some("!(defined(BUILTINS_GENERIC) && defined(__NVPTX__))")
            }
            _ => None,
        }
    }
}

fn entries(
    job: &Job,
    functions: &[Function],
    listing: Listing,
    mut code: impl FnMut(&Function, &Form) -> String,
) -> Vec<Entry> {
    let entry = |functions: &[Function]| {
        let mut parts = Vec::new();
        for function in functions {
            // An entry is sorted by condition, so this comes before the forms, whose conditions start with it.
            let has_types = body::condition(&function.requires);
            let inner = function.inner.iter().filter(|_| listing != Listing::Prototypes);
            parts.extend(inner.map(|(_, definition)| (has_types.clone(), definition.clone())));
            for form in &function.forms {
                let has_space = listing.condition(form.space, job.options.symbols);
                let conditions =
                    [has_types.as_str()].into_iter().chain(has_space).filter(|it| !it.is_empty());
                parts.push((Vec::from_iter(conditions).join(" && "), code(function, form)));
            }
        }
        let (conditions, codes): (Vec<String>, Vec<String>) = parts.into_iter().unzip();
        Entry::new(&functions[0].overload.builtin, conditions.iter().map(String::as_str).zip(codes))
    };
    by_builtin(functions, |function| function.overload).map(entry).collect()
}

/// The builtins of `builtins.h` that are in the same families.
#[derive(Serialize)]
struct Section<'a> {
    families: Vec<&'a str>,
    entries: Vec<Entry>,
}

fn sections<'a>(job: &Job, functions: &[Function<'a>]) -> Vec<Section<'a>> {
    let (mut sections, mut twins) = (Vec::<Section>::new(), HashMap::<_, Twins>::new());
    for functions in by_builtin(functions, |function| function.overload) {
        let families: Vec<&str> = functions[0].overload.builtin.families().collect();
        // A kernel may include one section without another.
        let twins = twins.entry(families.clone()).or_default();
        let definition = |f: &Function, form: &Form| {
            let name = job.name(f.overload);
            let is_spare = job.spare_widths.contains(&f.overload.lanes);
            let short = is_spare.then(|| by_lane::code(&name, f, functions)).flatten();
            short.unwrap_or_else(|| twins.shortest(&name, &form.code)).definition("BUILTINS_INLINE", &name)
        };
        let entries = entries(job, functions, Listing::Inline, definition);
        match sections.iter_mut().find(|section| section.families == families) {
            Some(section) => section.entries.extend(entries),
            None => sections.push(Section { families, entries }),
        }
    }
    sections
}
