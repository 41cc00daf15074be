//! Which overloads a mode runs on.

use std::collections::HashSet;

use builtins_core::Type;
use builtins_core::expand::Lowering;
use builtins_core::ir::{Function, Node, Op};
use builtins_core::overload::Overload;
use builtins_gen::internal::device::{Generated, kernel};
use builtins_gen::internal::inputs::Random;
use builtins_gen::{Profile, Target};
use builtins_tests::device::{Flag, Mode};
use builtins_tests::is_full_run;

/// Keeps some of the overloads, in their order.
pub type Scope = fn(Mode, Vec<Overload>) -> Vec<Overload>;

/// A number that follows from `BUILTINS_SEED` and `subject`.
pub fn draw(subject: &str) -> usize {
    Random::new(builtins_tests::seed(), subject).bits() as usize
}

/// Every other one of `all`, from where the seed says; or in a full run, all.
pub fn half_of<T>(all: impl IntoIterator<Item = T>, subject: &str) -> Vec<T> {
    let first = draw(subject) % 2;
    all.into_iter().enumerate().filter(|(at, _)| is_full_run() || at % 2 == first).map(|(_, it)| it).collect()
}

fn keep(mut overloads: Vec<Overload>, is_kept: impl FnMut(&Overload) -> bool) -> Vec<Overload> {
    overloads.retain(is_kept);
    overloads
}

fn is_shader(mode: Mode) -> bool {
    matches!(mode.target(), Target::SpirvVulkan | Target::Glsl)
}

/// Whether it is the scalar form, or has the one vector width that is drawn for its builtin and types.
fn has_drawn_width(mode: Mode, overload: &Overload) -> bool {
    // rusticl is very slow to compile wide vectors in three address spaces.
    let most = if is_shader(mode) || kernel::has_pointers(overload) { 4 } else { 16 };
    let widths = overload.builtin.signature().widths.iter().filter(|&width| (2..=most).contains(width));
    let (widths, subject) =
        (Vec::from_iter(widths), format!("{:?}{:?}", overload.builtin, overload.type_args));
    overload.lanes == 1 || overload.lanes == *widths[draw(&subject) % widths.len()] || is_full_run()
}

/// The profiles of a route draw alike, and so do the two routes to Vulkan, so that they share their trials.
fn sample(mode @ Mode(route, _, flag): Mode, all: Vec<Overload>, count: usize) -> Vec<Overload> {
    let subject = if is_shader(mode) { "shader".to_owned() } else { format!("{route:?} {flag:?}") };
    builtins_tests::sample(all, &subject, count)
}

/// Every builtin at every type in the exact profile, and in the native one as [`usual`]. Shaders run in four
/// parts, by the types that they need.
pub fn every_type(mode @ Mode(_, profile, _): Mode, all: Vec<Overload>) -> Vec<Overload> {
    if profile == Profile::Native {
        return usual(mode, all);
    }
    // Having both a scalar and a vector may take one more overload of each builtin.
    let needs = all.iter().flat_map(|it| [None, it.type_args.first()].map(|ty| (it.builtin.name(), ty)));
    let least = HashSet::<_>::from_iter(needs).len();
    sample(mode, all, least)
}

/// Every builtin, at fewer types.
pub fn usual(mode: Mode, all: Vec<Overload>) -> Vec<Overload> {
    sample(mode, all, if is_shader(mode) { 150 } else { 300 })
}

fn has_float(overload: &Overload) -> bool {
    overload.types().any(|ty| ty.scalar.is_float())
}

/// For the flags about floats, which change nothing else.
pub fn floats(mode: Mode, all: Vec<Overload>) -> Vec<Overload> {
    usual(mode, keep(all, has_float))
}

/// Fast math may rearrange a formula, so only the builtins that promise the same bits are held to it.
pub fn floats_without_arithmetic(mode: Mode, all: Vec<Overload>) -> Vec<Overload> {
    keep(floats(mode, all), |overload| !overload.expand(&Lowering::default()).has_float_arithmetic())
}

/// The ten core builtins, at every type.
pub fn core(mode: Mode, all: Vec<Overload>) -> Vec<Overload> {
    sample(mode, keep(all, |overload| overload.builtin.is_core()), 150)
}

/// The builtins that OpenCL C passes a pointer.
pub fn pointers(mode: Mode, all: Vec<Overload>) -> Vec<Overload> {
    sample(mode, keep(all, kernel::has_pointers), 0)
}

/// Each builtin once, on up to two lanes.
pub fn narrow(mode: Mode, all: Vec<Overload>) -> Vec<Overload> {
    sample(mode, keep(all, |overload| overload.lanes <= 2), 0)
}

/// The families from `arithmetic` on.
pub fn numerics(mode: Mode, all: Vec<Overload>) -> Vec<Overload> {
    let families = ["arithmetic", "geometric", "memory", "transcendental"];
    sample(mode, keep(all, |overload| families.contains(&overload.builtin.source().family.as_str())), 0)
}

/// As [`numerics`], on up to two lanes.
pub fn narrow_numerics(mode: Mode, all: Vec<Overload>) -> Vec<Overload> {
    numerics(mode, keep(all, |overload| overload.lanes <= 2))
}

/// The overloads that exact mappings change, or with [`Flag::Ieee`] those that the feature changes. Unless
/// the run is full, only enough of them to have each builtin at each type, and each instruction on each
/// of its types, on scalars and on vectors.
pub fn mappings(mode @ Mode(route, profile, flag): Mode, all: Vec<Overload>) -> Vec<Overload> {
    let options = [mode, Mode(route, profile, Flag::None)].map(Mode::options);
    let [own, usual] = options.each_ref().map(|it| Generated::new(mode.target(), it, Vec::new()).unwrap());
    let char_bool_vectors = matches!(mode.target(), Target::OpenCl | Target::SpirvKernel);
    let baseline = |overload: &Overload| match flag {
        Flag::Ieee => usual.function(overload),
        _ => overload.expand(&Lowering { char_bool_vectors, ..Lowering::default() }),
    };
    let candidates = keep(all, |overload| has_drawn_width(mode, overload));
    let mut shuffled = Vec::from_iter(&candidates);
    shuffled.sort_by_cached_key(|overload| draw(&overload.to_string()));
    let (mut seen, mut chosen) = (HashSet::new(), HashSet::new());
    for overload in shuffled {
        let (function, before) = (own.function(overload), seen.len());
        let (baseline, own) = (baseline(overload), function.all_nodes().map(shape));
        if !own.eq(baseline.all_nodes().map(shape)) {
            seen.extend(traits(overload, &function));
            chosen.extend((seen.len() > before || is_full_run()).then(|| overload.to_string()));
        }
    }
    keep(candidates, |overload| chosen.contains(&overload.to_string()))
}

/// A node without the names in it.
fn shape(node: &Node) -> (Type, Option<&Op>) {
    (node.ty, node.op.line().is_none().then_some(&node.op))
}

/// As [`mappings`], with a float type.
pub fn float_mappings(mode: Mode, all: Vec<Overload>) -> Vec<Overload> {
    mappings(mode, keep(all, has_float))
}

/// What running `overload` covers.
fn traits(overload: &Overload, function: &Function) -> Vec<String> {
    let types =
        overload.type_args.iter().enumerate().map(|argument| format!("{:?} {argument:?}", overload.builtin));
    let nodes = function.lines().into_iter().flat_map(|line| line.nodes.iter().map(move |node| (line, node)));
    let instructions = nodes.filter_map(|(line, node)| {
        let operands = Vec::from_iter(node.op.operands().into_iter().map(|id| line[id].ty.scalar));
        let name = match &node.op {
            Op::Call(instruction, _) => instruction.name.replace(&node.ty.to_string(), ""),
            Op::Binary(op, ..) if operands[0].is_float() => format!("{op:?}"),
            Op::Compare(op, ..) if operands[0].is_float() => format!("{op:?}"),
            _ => return None,
        };
        Some(format!("{name} {operands:?} {:?} {}", node.ty.scalar, node.ty.is_vector()))
    });
    types.chain(instructions).chain([overload.builtin.name().to_owned()]).collect()
}
