//! What a reproducible module needs of its device, and what in it no device is bound to.

use std::collections::BTreeSet;

use builtins_core::Scalar;
use clap::ValueEnum;
use rspirv::spirv::{ExecutionModel, FPRoundingMode, Word};

use crate::backend::spirv::Flavor;
use crate::link::left::floats_computed;
use crate::link::module::{Asked, EntryPoint, Module};

/// An execution mode of `SPV_KHR_float_controls`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, ValueEnum)]
#[value(rename_all = "verbatim")]
#[non_exhaustive]
pub enum FloatMode {
    /// Arithmetic rounds to nearest even
    RoundingModeRTE,
    /// Denormals are kept
    DenormPreserve,
    /// Infinities, NaNs and the signs of zeros are kept
    SignedZeroInfNanPreserve,
}

/// What the device must do for a module to be reproducible.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NeededMode {
    /// The behaviour.
    pub mode: FloatMode,
    /// The width of the floats that need it.
    pub bits: u32,
    /// Whether every entry point of the linked module declares it.
    pub is_declared: bool,
}

#[derive(Default)]
pub(super) struct Needs {
    pub(super) modes: Vec<NeededMode>,
    /// Each is an entry point, a mode and a width.
    pub(super) added: Vec<(Word, FloatMode, u32)>,
    pub(super) caveats: Vec<String>,
}

/// `wanted` are the modes that the user lets us add.
pub(super) fn of(module: &Module, floats: &BTreeSet<Scalar>, wanted: &[FloatMode]) -> Needs {
    let (entries, mut needs) = (&module.declared.entry_points, Needs::default());
    for &float in floats {
        for &mode in modes_for(module.environment.flavor, float) {
            let mut is_declared = !entries.is_empty();
            // Entry points of several stages may be one function.
            for entry in BTreeSet::from_iter(entries.iter().map(|it| it.function)) {
                match module.declared.requests_of(entry).has(mode, float) {
                    Some(true) => {}
                    None if wanted.contains(&mode) => needs.added.push((entry, mode, float.bits())),
                    _ => is_declared = false,
                }
            }
            needs.modes.push(NeededMode { mode, bits: float.bits(), is_declared });
        }
    }
    needs.caveats.extend(entries.iter().flat_map(|entry| caveats(module, entry, floats)));
    let is_kernel = module.environment.flavor == Flavor::Kernel;
    if is_kernel && entries.is_empty() && !floats.is_empty() && !module.environment.float_controls2 {
        needs.caveats.push("it has no kernel to forbid contraction in; link the whole program".to_owned());
    }
    needs
}

/// The float types that the module computes with.
pub(super) fn floats(module: &Module) -> BTreeSet<Scalar> {
    let code = module.instructions(module.preamble.end..module.words.len());
    code.flat_map(|instruction| floats_computed(instruction, module)).collect()
}

/// What the API leaves to the device.
fn modes_for(flavor: Flavor, float: Scalar) -> &'static [FloatMode] {
    match (flavor, float) {
        (Flavor::Shader, _) => FloatMode::value_variants(),
        (Flavor::Kernel, Scalar::F16) => &[FloatMode::RoundingModeRTE, FloatMode::DenormPreserve],
        (Flavor::Kernel, Scalar::F32) => &[FloatMode::DenormPreserve],
        (Flavor::Kernel, _) => &[],
    }
}

fn caveats(module: &Module, entry: &EntryPoint, floats: &BTreeSet<Scalar>) -> Vec<String> {
    let (name, modes) = (entry.name.escape_debug(), module.declared.modes_of(entry.function));
    let mut caveats = Vec::new();
    if ![ExecutionModel::Kernel, ExecutionModel::GLCompute].map(|it| it as Word).contains(&entry.model) {
        caveats.push(format!("`{name}` is no compute shader, so the pipeline rounds its inputs and outputs"));
    }
    for (float, mode) in floats.iter().filter_map(|&float| Some((float.opencl_name(), modes.of(float)?))) {
        if mode.rounding != Asked::ByAll(FPRoundingMode::RTE) {
            caveats.push(format!("`{name}` asks for a directed rounding of {float}"));
        }
        if mode.flushes != Asked::ByAll(false) {
            caveats.push(format!(
                "`{name}` flushes the denormals of {float}, and devices differ in where they do"
            ));
        }
    }
    caveats
}
