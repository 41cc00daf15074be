//! The reference page, from the definitions and from what the back ends make of them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use builtins_core::Scalar;
use builtins_core::expand::Lowering;
use builtins_core::ir::{Binary, Function, Op};
use builtins_core::library::Builtin;
use builtins_core::overload::Overload;
use builtins_core::syntax::InstructionSet;
use builtins_templates::REFERENCE;
use serde::Serialize;
use serde_json::json;

use crate::backend::frame;
use crate::device::deviations::{BITCODE, Deviation, TABLE};
use crate::job::Job;
use crate::{Error, Feature, Library, Options, Profile, Target, describe};

#[derive(Serialize)]
struct Section<'a> {
    name: &'a str,
    worst_errors: Vec<String>,
    docs: Vec<String>,
    signatures: Vec<String>,
    /// One list for each type parameter.
    types: Vec<String>,
    widths: String,
    overloads: usize,
    promise: &'static str,
    /// Where it is, unless that is everywhere.
    targets: Option<String>,
    /// A target, and its instructions.
    natives: Vec<(&'static str, String)>,
}

/// `docs/reference.md`.
pub fn reference(library: &Library) -> Result<String, Error> {
    let plain = Options { profile: Profile::Native, ..Options::default() };
    let amd = Options { features: vec![Feature::AmdTrinary], ..plain.clone() };
    let (plain, amd) = (Job::new(library, &plain)?, Job::new(library, &amd)?);
    let mut families = Vec::new();
    for builtins in library.definitions.builtins().chunk_by(|a, b| a.source().family == b.source().family) {
        let sections = builtins.iter().map(|builtin| section(builtin, &plain, &amd));
        families.push((&builtins[0].source().family, sections.collect::<Result<Vec<_>, _>>()?));
    }
    Ok(frame::render(REFERENCE, &json!({ "families": families, "deviations": deviations() })))
}

/// A table for each specification: its title, and each row's instructions, input and result.
fn deviations() -> [(&'static str, Vec<[String; 3]>); 4] {
    let rows = |table: &[Deviation], targets: &[Target]| {
        let row = |deviation: &Deviation| {
            let mut seen = BTreeSet::new();
            let names = targets.iter().flat_map(|&target| deviation.names(target));
            let names = Vec::from_iter(names.filter(|&name| seen.insert(name))).join("`, `");
            (!names.is_empty()).then(|| {
                [&names, deviation.input.description, deviation.result.description].map(str::to_owned)
            })
        };
        table.iter().filter_map(row).collect()
    };
    [
        ("OpenCL C, and SPIR-V for OpenCL", rows(TABLE, &[Target::OpenCl, Target::SpirvKernel])),
        ("SPIR-V for Vulkan, and GLSL", rows(TABLE, &[Target::SpirvVulkan, Target::Glsl])),
        ("MLIR", rows(TABLE, &[Target::Mlir])),
        ("Bitcode", rows(BITCODE, &[Target::OpenCl])),
    ]
}

fn section<'a>(builtin: &'a Arc<Builtin>, plain: &Job, amd: &Job) -> Result<Section<'a>, Error> {
    let (signature, overloads) = (builtin.signature(), builtin.overloads());
    let narrowest = signature.widths[0];
    let samples: Vec<&Overload> =
        overloads.iter().filter(|overload| has_width(overload, narrowest)).collect();
    let types = signature.type_params.iter().enumerate().map(|(position, param)| {
        type_list(param.bound.types().filter(|&ty| overloads.iter().any(|it| it.type_args[position] == ty)))
    });
    let promises = Vec::from_iter(samples.iter().map(|overload| describe::promise(overload)));
    Ok(Section {
        name: builtin.name(),
        worst_errors: worst_errors(builtin.name()),
        docs: frame::prose(builtin.docs()).iter().map(|line| without_links(line.trim_start())).collect(),
        signatures: examples(&overloads),
        types: types.collect(),
        widths: Vec::from_iter(signature.widths.iter().map(u8::to_string)).join(", "),
        overloads: overloads.len(),
        promise: promises.into_iter().find(|&promise| promise != "same-bits").unwrap_or("same-bits"),
        targets: targets(&overloads),
        natives: natives(&samples, plain, amd)?,
    })
}

fn targets(overloads: &[Overload]) -> Option<String> {
    let all = overloads.iter().flat_map(describe::targets);
    let all = BTreeSet::from_iter(all.filter(|target| Target::USUAL.contains(target)));
    let names = Vec::from_iter(all.iter().map(|&target| title(target)));
    (all.len() < Target::USUAL.len()).then(|| names.join(", "))
}

fn title(target: Target) -> &'static str {
    match target {
        Target::OpenCl => "OpenCL C",
        Target::SpirvKernel => "SPIR-V Kernel",
        Target::SpirvVulkan => "SPIR-V Vulkan",
        Target::Glsl => "GLSL",
        Target::Mlir => "MLIR",
        Target::Mesa => "Mesa",
        Target::C => "C",
    }
}

/// A row for each target that has an instruction, and for each variant of it that has another.
fn natives(samples: &[&Overload], plain: &Job, amd: &Job) -> Result<Vec<(&'static str, String)>, Error> {
    use InstructionSet::{Amdgcn, Clang, Nvptx};
    let on = |target: Target, job| {
        let taken = Vec::from_iter(samples.iter().copied().filter(|overload| target.takes(overload)));
        instructions(&taken, |overload| target.expand(job, overload))
    };
    // Only clang can say which processors have a builtin, so every declared one is shown.
    let bitcode = |sets: &[InstructionSet]| {
        let lowering = Lowering { machine: plain.machine(sets, &|_, _, _| true), ..Lowering::default() };
        instructions(samples, |overload| Ok(overload.expand(&lowering)))
    };
    let (vulkan, glsl, llvm) =
        (on(Target::SpirvVulkan, plain)?, on(Target::Glsl, plain)?, bitcode(&[Clang])?);
    let unless_same =
        |variant: String, usual: &String| if variant == *usual { String::new() } else { variant };
    let mut rows = vec![
        (title(Target::OpenCl), on(Target::OpenCl, plain)?),
        (title(Target::SpirvKernel), on(Target::SpirvKernel, plain)?),
        (title(Target::SpirvVulkan), vulkan.clone()),
        ("SPIR-V Vulkan, amd-trinary", unless_same(on(Target::SpirvVulkan, amd)?, &vulkan)),
        (title(Target::Glsl), glsl.clone()),
        ("GLSL, amd-trinary", unless_same(on(Target::Glsl, amd)?, &glsl)),
        (title(Target::Mlir), on(Target::Mlir, plain)?),
        ("Bitcode", llvm.clone()),
        ("Bitcode, amdgcn", unless_same(bitcode(&[Amdgcn, Clang])?, &llvm)),
        ("Bitcode, nvptx64", unless_same(bitcode(&[Nvptx, Clang])?, &llvm)),
    ];
    rows.retain(|(_, instructions)| !instructions.is_empty());
    Ok(rows)
}

fn has_width(overload: &Overload, width: u8) -> bool {
    let widths = [overload.lanes, overload.array_lanes];
    widths.contains(&width) && widths.iter().all(|own| [1, width].contains(own))
}

/// The scalar and four-lane forms for one choice of types: float, or else the nearest to int.
fn examples(overloads: &[Overload]) -> Vec<String> {
    let rank = |scalar: &Scalar| {
        [Scalar::F32, Scalar::I32, Scalar::U32, Scalar::I16].iter().position(|s| s == scalar)
    };
    let score = |args: &&Vec<Scalar>| {
        let repeats = args.windows(2).any(|pair| pair[0] == pair[1]);
        (repeats, Vec::from_iter(args.iter().rev().map(|arg| rank(arg).unwrap_or(usize::MAX))))
    };
    let shown = overloads.iter().map(|overload| &overload.type_args).min_by_key(score);
    let is_shown = |o: &&Overload| Some(&o.type_args) == shown && (has_width(o, 1) || has_width(o, 4));
    overloads.iter().filter(is_shown).flat_map(|overload| describe::signatures(overload, true)).collect()
}

fn type_list(types: impl IntoIterator<Item = Scalar>) -> String {
    Vec::from_iter(types.into_iter().map(Scalar::opencl_name)).join(", ")
}

/// Each instruction that is the whole of some overload, with the first argument's types unless that is all.
fn instructions(
    samples: &[&Overload],
    expand: impl Fn(&Overload) -> Result<Function, Error>,
) -> Result<String, Error> {
    let (mut uses, mut all) = (BTreeMap::<String, BTreeSet<Scalar>>::new(), BTreeSet::new());
    for overload in samples.iter().filter(|overload| overload.types().all(|ty| ty.scalar != Scalar::BF16)) {
        all.insert(overload.params[0].scalar);
        if let Some(name) = sole_instruction(&expand(overload)?) {
            let name =
                if overload.name == overload.builtin.name() { name } else { generic_name(&name, overload) };
            uses.entry(name).or_default().insert(overload.params[0].scalar);
        }
    }
    let describe = |(name, types): (String, BTreeSet<Scalar>)| match types == all {
        true => format!("`{name}`"),
        false => format!("`{name}` ({})", type_list(types)),
    };
    Ok(Vec::from_iter(uses.into_iter().map(describe)).join("; "))
}

/// The name as its mapping declares it, with `{type}` not filled in.
fn generic_name(name: &str, overload: &Overload) -> String {
    let declared = overload.builtin.mappings().iter().map(|mapping| &mapping.name);
    let mut declared =
        declared.filter(|pattern| pattern.replace("{type}", &overload.result.to_string()) == name);
    declared.next().map_or(name.to_owned(), |pattern| pattern.replace("{type}", "TYPE"))
}

/// The one native instruction of a function that does nothing else but pass its operands and result.
fn sole_instruction(function: &Function) -> Option<String> {
    let mut names = function.nodes.iter().filter_map(|node| match &node.op {
        Op::Param(_) | Op::Const(_) | Op::Splat(_) | Op::Extract(..) | Op::Construct(_) | Op::Output(..) => {
            None
        }
        Op::Binary(Binary::Div, ..) if node.ty.scalar.is_float() => Some(Some("/".to_owned())),
        Op::Select(_, truth, _) if matches!(function[*truth].op, Op::Const(_)) => None,
        Op::Call(instruction, _) => Some(Some(instruction.name.clone())),
        Op::Compare(op, a, _) if function[*a].ty.scalar.is_float() => Some(Some(op.name().to_owned())),
        _ => Some(None),
    });
    names.next()?.filter(|_| names.next().is_none())
}

/// What the sweeps found, for float and then for double.
fn worst_errors(name: &str) -> Vec<String> {
    let of_type = |ty: &str| {
        let key = format!("{name} {ty}|");
        let fields = include_str!("worst_errors.txt").lines().find_map(|line| line.strip_prefix(&key))?;
        Some(match Vec::from_iter(fields.split('|'))[..] {
            [_, error, at, roundings, method] if ty == "double" => {
                format!(
                    "double {error} ulp at `{at}`, with a budget of {roundings} for roundings and {method} for the method"
                )
            }
            [_, error, at, ..] => format!("{ty} {error} ulp at `{at}`"),
            [_, parts] => format!("{ty} as {parts}"),
            _ => unreachable!("`cargo accuracy` writes the record"),
        })
    };
    ["float", "double"].into_iter().filter_map(of_type).collect()
}

/// rustdoc's ``[`name`](fn@name)`` as `` `name` ``.
fn without_links(line: &str) -> String {
    let Some((before, rest)) = line.split_once("](fn@") else { return line.to_owned() };
    let after = rest.split_once(')').map_or("", |(_, after)| after);
    before.replacen('[', "", 1) + &without_links(after)
}
