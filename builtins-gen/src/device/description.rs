//! What a device says of itself, as plain data that needs no driver.

use std::fmt;

use builtins_core::Scalar;
use builtins_core::expand::Lowering;
use builtins_core::ir::Function;
use builtins_core::overload::Overload;
use serde::{Deserialize, Serialize};

use super::vulkan::FloatControls;
use super::{Arithmetic, Layout, kernel};
use crate::backend::pointers::{Memory, half_as_bits};
use crate::{Profile, Target, describe};

/// A way to talk to drivers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Api {
    OpenCl,
    Vulkan,
}

impl Api {
    /// The output that needs no outside tool to run on it.
    pub(super) fn target(self) -> Target {
        match self {
            Api::OpenCl => Target::OpenCl,
            Api::Vulkan => Target::SpirvVulkan,
        }
    }
}

impl fmt::Display for Api {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Api::OpenCl { "OpenCL" } else { "Vulkan" })
    }
}

/// One device.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Description {
    /// How it is reached.
    pub api: Api,
    /// Its API and its name.
    pub name: String,
    /// For each of [`Scalar::ALL`], the extension or capability that it lacks.
    pub(super) lacked: [Option<String>; Scalar::ALL.len()],
    /// How far it may fall short of IEEE 754, given `flags` or `float_controls`.
    pub arithmetic: Arithmetic,
    /// See [`kernel::flags`].
    pub flags: String,
    /// The option with which its OpenCL C has generic pointers, if there is one.
    pub generic_flag: Option<String>,
    /// Whether it has SPV_AMD_shader_trinary_minmax.
    pub amd_trinary: bool,
    /// Its execution modes for floats.
    pub float_controls: FloatControls,
}

impl Description {
    /// How its trials are packed.
    pub fn layout(&self) -> Layout {
        match self.api {
            Api::OpenCl => Layout::OpenCl,
            Api::Vulkan => Layout::Words,
        }
    }

    /// The options for an OpenCL compiler. The exact profile must divide rightly with none.
    pub fn flags_for(&self, profile: Profile) -> &str {
        if profile == Profile::Exact { "" } else { &self.flags }
    }

    /// How many overloads to build at once. Beyond this, the drivers for CPUs take longer for each.
    pub fn batch_size(&self) -> usize {
        match self.api {
            // It compiles a loop for each lane of each load, in far more than linear time.
            Api::OpenCl if self.name.contains("llvmpipe") => 2,
            Api::OpenCl => 256,
            Api::Vulkan => 64,
        }
    }

    /// Those of `overloads` that the libraries for its API export.
    pub fn exported(&self, mut overloads: Vec<Overload>) -> Vec<Overload> {
        match self.api {
            Api::OpenCl => kernel::exported(overloads),
            Api::Vulkan => {
                overloads.retain(|overload| describe::targets(overload).contains(&Target::SpirvVulkan));
                overloads
            }
        }
    }

    /// The extension or capability that it lacks for the types in `overload`, its body included.
    pub fn lacks(&self, overload: &Overload) -> Option<&str> {
        // Most devices lack nothing, and need no overload expanded.
        self.lacked.iter().flatten().next()?;
        let function = overload.expand(&Lowering::default());
        self.lacks_in(&match Memory::of(overload) {
            Some(memory) => half_as_bits(function, &memory),
            None => function,
        })
    }

    /// As [`Description::lacks`], for the types in `function`.
    pub(super) fn lacks_in(&self, function: &Function) -> Option<&str> {
        function.all_nodes().find_map(|node| self.lacks_type(node.ty.scalar))
    }

    /// As [`Description::lacks`], for one type.
    pub(super) fn lacks_type(&self, scalar: Scalar) -> Option<&str> {
        self.lacked[scalar as usize].as_deref()
    }
}
