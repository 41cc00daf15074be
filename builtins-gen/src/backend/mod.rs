//! The back ends. Each knows the IR's few operations, and no builtin by name.

mod barriers;
mod c;
mod c_like;
pub(crate) mod frame;
pub(crate) mod glsl;
pub(crate) mod mlir;
mod names;
pub(crate) mod opencl;
pub(crate) mod package;
pub mod pointers;
pub(crate) mod smt;
pub(crate) mod spirv;
mod three_bytes;
pub(crate) mod vocabulary;

use builtins_core::Scalar;
use builtins_core::ir::{Function, Op};
use builtins_core::overload::Overload;
use clap::ValueEnum;

use crate::job::{Emitted, Job};
use crate::options::spelling;
use crate::{Error, Feature, Options, Target};

impl Target {
    /// Whether it has loads and stores.
    #[doc(hidden)]
    pub fn has_memory(self) -> bool {
        matches!(self, Target::OpenCl | Target::SpirvKernel)
    }

    /// Whether its back end gets to see `overload`.
    pub(crate) fn takes(self, overload: &Overload) -> bool {
        match self {
            Target::Mesa => spirv::mesa::takes(overload),
            Target::C => c::takes(overload),
            _ => self.has_memory() || pointers::Memory::of(overload).is_none(),
        }
    }

    pub(crate) fn emit(self, job: &Job) -> Result<Emitted, Error> {
        // A family on request may be there for another target's sake alone.
        let is_for_others = job.options.only.is_empty()
            && job.options.has_every_family(&job.options.targets)
            && !job.options.has_every_family(&[self]);
        let is_wanted = |overload: &Overload| {
            self.takes(overload) && !(is_for_others && overload.builtin.is_on_request())
        };
        let taken = job.overloads.iter().cloned().enumerate().filter(|(_, overload)| is_wanted(overload));
        let (positions, overloads): (Vec<usize>, _) = taken.unzip();
        let mut emitted =
            self.emit_all(&Job { overloads, spare_widths: job.spare_widths.clone(), ..*job })?;
        emitted.exports.iter_mut().for_each(|export| export.overload = positions[export.overload]);
        Ok(emitted)
    }

    fn emit_all(self, job: &Job) -> Result<Emitted, Error> {
        match self {
            Target::OpenCl => opencl::emit(job),
            Target::SpirvKernel => spirv::emit_kernel(job),
            Target::SpirvVulkan => spirv::emit_vulkan(job),
            Target::Glsl => glsl::emit(job),
            Target::Mlir => mlir::emit(job),
            Target::Mesa => spirv::mesa::emit(job),
            Target::C => c::emit(job),
        }
    }

    /// The IR that the back end prints for an overload, with the instructions that it chooses.
    pub(crate) fn expand(self, job: &Job, overload: &Overload) -> Result<Function, Error> {
        let in_spirv = |environment| spirv::Bodies::for_library(environment, job).expand(overload, &[]);
        match self {
            Target::OpenCl => Ok(opencl::expanded(job, overload)),
            Target::SpirvKernel => in_spirv(spirv::KERNEL),
            Target::SpirvVulkan => in_spirv(spirv::VULKAN),
            Target::Glsl => Ok(glsl::expanded(job, overload)),
            Target::Mlir => Ok(mlir::expanded(job, overload)),
            Target::Mesa => spirv::mesa::bodies(job).expand(overload, &[]),
            Target::C => Ok(c::expanded(job, overload)),
        }
    }

    fn has(self, feature: Feature) -> bool {
        match feature {
            Feature::AmdTrinary => matches!(self, Target::SpirvVulkan | Target::Glsl),
            Feature::Ieee => true,
            Feature::Wgsl => self == Target::SpirvVulkan,
        }
    }
}

/// The types that a function computes in, its held lines and helpers included.
fn scalars(function: &Function) -> Vec<Scalar> {
    let mut used = Vec::new();
    for node in function.all_nodes() {
        // An instruction writes all its results, whether or not they are read.
        let written = if let Op::Call(instruction, _) = &node.op { &instruction.results[..] } else { &[] };
        for ty in written.iter().chain([&node.ty]) {
            if !used.contains(&ty.scalar) {
                used.push(ty.scalar);
            }
        }
    }
    used
}

/// A target without bfloat leaves out the overloads that take or give it, but a body may use it too.
fn without_inner_bfloat(overload: &Overload, function: Function) -> Result<Function, Error> {
    let in_body = scalars(&function).contains(&Scalar::BF16);
    if !in_body || overload.types().any(|ty| ty.scalar == Scalar::BF16) {
        return Ok(function);
    }
    let path = &overload.builtin.source().path;
    Err(Error::input(format!("{path}: `{overload}` computes in bf16, which only MLIR and the host have"))
        .hint("compute in f32 and round with `convert::<bf16>(x).to_bits()`".to_owned()))
}

/// The targets to generate, each once and in a fixed order.
pub(crate) fn chosen(options: &Options) -> Result<Vec<Target>, Error> {
    let lacks = |target: Target| options.features.iter().find(|&&feature| !target.has(feature));
    let capable = Target::value_variants().iter().copied().filter(|&target| lacks(target).is_none());
    match options.targets.iter().find_map(|&target| Some((target, lacks(target)?))) {
        Some((target, feature)) => {
            let reason = feature.why_only_shaders().expect("every target has the others");
            let (target, feature) = (spelling(&target), spelling(feature));
            let capable: Vec<String> = capable.map(|target| spelling(&target)).collect();
            Err(Error::arguments(format!("the feature `{feature}` does not apply to `{target}`: {reason}, which that target's compilers do not take"))
                .hint(format!("use `--target {}`", capable.join(","))))
        }
        None => {
            let wanted = if options.targets.is_empty() { &Target::USUAL } else { &options.targets[..] };
            Ok(capable.filter(|target| wanted.contains(target)).collect())
        }
    }
}
