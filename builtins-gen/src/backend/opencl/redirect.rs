//! `builtins_std.h`: which standard names may stand for ours.

use std::collections::{HashMap, HashSet};

use builtins_core::overload::Overload;
use builtins_core::syntax::InOpenCl;
use builtins_core::{Scalar, Type};
use serde::Serialize;

use super::function::Function;
use super::reserved::{is_reserved, is_swizzle};
use crate::backend::c_like::Expr;
use crate::backend::frame::by_builtin;
use crate::backend::pointers::Memory;
use crate::backend::vocabulary;
use crate::job::Job;
use crate::library::USER_FAMILY;

#[derive(Default, Serialize)]
pub(super) struct Redirects {
    names: Vec<Redirect>,
    /// With some overloads missing, C would silently convert arguments to fit the others.
    incomplete: Vec<String>,
    /// A macro of this name would break the kernel.
    reserved: Vec<String>,
}

#[derive(Serialize)]
struct Redirect {
    name: String,
    /// For `#if`: whether the kernel's OpenCL C has the name. Empty if every version has.
    is_standard: String,
    /// Each macro and its replacement, the name's own first.
    macros: Vec<(String, String)>,
    /// The overloads that stay the runtime's.
    forwarded: Vec<&'static Optional>,
}

/// Overloads that an extension adds to a standard name.
#[derive(Serialize)]
struct Optional {
    name: &'static str,
    /// The macro that says a device has them.
    feature: &'static str,
    /// The result and the two parameters of each.
    signatures: &'static [[&'static str; 3]],
}

const OPTIONAL: [Optional; 1] = [Optional {
    name: "dot",
    feature: "__opencl_c_integer_dot_product_input_4x8bit",
    signatures: &[
        ["uint", "uchar4", "uchar4"],
        ["int", "char4", "char4"],
        ["int", "uchar4", "char4"],
        ["int", "char4", "uchar4"],
    ],
}];

/// Those for `name`, unless one of `all` has their parameters.
fn forwarded(name: &str, all: &[Overload]) -> Vec<&'static Optional> {
    let is_ours =
        |[_, params @ ..]: &[&str; 3]| all.iter().any(|it| it.params.iter().map(Type::to_string).eq(*params));
    OPTIONAL.iter().filter(|it| it.name == name && !it.signatures.iter().any(is_ours)).collect()
}

impl Redirects {
    pub(super) fn new(job: &Job, functions: &[Function]) -> Redirects {
        let selected = count_by_name(&job.overloads);
        let ours: HashSet<String> = functions.iter().map(|function| job.name(function.overload)).collect();
        let mut redirects = Redirects::default();
        for functions in by_builtin(functions, |function| function.overload) {
            let builtin = &functions[0].overload.builtin;
            let (signature, all) = (builtin.signature(), builtin.overloads());
            let (existing, mut seen) = (count_by_name(&all), HashSet::new());
            // These describe the definition's results. The runtime's own function comes with its own.
            let has_own_results = !functions.iter().any(|function| function.calls_library);
            let defines = signature.defines.iter().filter(|(name, _)| has_own_results && !is_reserved(name));
            let mut defines = Vec::from_iter(defines.map(|(name, value)| {
                (name.clone(), Expr::integer(Scalar::I32, value.cast_unsigned().into()).enclosed())
            }));
            let overloads = functions.iter().map(|function| function.overload);
            for overload in overloads.filter(|overload| seen.insert(&overload.name)) {
                let alias = signature.alias.iter().filter(|_| overload.name == builtin.name());
                for name in [&overload.name].into_iter().chain(alias).cloned() {
                    let is_cut = selected[overload.name.as_str()] < existing[overload.name.as_str()];
                    match in_opencl(&name, overload, &all) {
                        _ if is_reserved(&name) || is_swizzle(&name) || ours.contains(&name) => {
                            redirects.reserved.push(name);
                        }
                        Some(standard) if !is_cut => {
                            let macros =
                                [(name.clone(), job.name(overload))].into_iter().chain(defines.drain(..));
                            let (is_standard, macros) = (condition(&standard), macros.collect());
                            let forwarded = forwarded(&name, &all);
                            redirects.names.push(Redirect { name, is_standard, macros, forwarded });
                        }
                        _ => redirects.incomplete.push(name),
                    }
                }
            }
        }
        redirects
    }
}

/// Where OpenCL C has `name`, which is to stand for `overload` and its namesakes among `all`. `None` if
/// it has an overload that they lack.
fn in_opencl(name: &str, overload: &Overload, all: &[Overload]) -> Option<InOpenCl> {
    if overload.builtin.source().family != USER_FAMILY {
        return Some(if name == overload.name { overload.builtin.in_opencl().clone() } else { InOpenCl::No });
    }
    let standard = vocabulary::opencl_overloads(name);
    let on_values = || {
        all.iter().filter(|it| it.name == overload.name && it.further.is_empty() && Memory::of(it).is_none())
    };
    let is_ours = |params: &Vec<Type>| on_values().any(|it| it.params == *params);
    let place = if standard.is_empty() { InOpenCl::No } else { InOpenCl::Version(120) };
    (standard.iter().all(is_ours) && !vocabulary::is_beyond_values(name)).then_some(place)
}

fn condition(in_opencl: &InOpenCl) -> String {
    match in_opencl {
        InOpenCl::Version(120) => String::new(),
        InOpenCl::Version(version) => format!("__OPENCL_C_VERSION__ >= {version}"),
        InOpenCl::Extension(extension) => format!("defined({extension})"),
        InOpenCl::No => "0".to_owned(),
    }
}

/// How many overloads on OpenCL's types each name has.
fn count_by_name(overloads: &[Overload]) -> HashMap<&str, usize> {
    let mut counts = HashMap::new();
    for overload in overloads.iter().filter(|overload| overload.types().all(|ty| ty.scalar != Scalar::BF16)) {
        *counts.entry(overload.name.as_str()).or_default() += 1;
    }
    counts
}
