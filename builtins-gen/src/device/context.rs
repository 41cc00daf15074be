//! An open device of either API, in this process.

use builtins_core::Scalar;
use serde::{Deserialize, Serialize};

use super::description::{Api, Description};
use super::vulkan::Validation;
use super::watchdog::watched;
use super::{Arithmetic, Shortfalls, kernel, opencl, shader, vulkan};
use crate::Error;

/// An open device.
pub enum Context {
    /// It runs the kernels of [`kernel`].
    OpenCl(opencl::Context),
    /// It runs the shaders of [`shader`].
    Vulkan(Box<vulkan::Context>),
}

/// Which device to open, and how.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Choice {
    /// Its API.
    pub api: Api,
    /// Its place among that API's devices.
    pub index: usize,
    /// For Vulkan.
    pub validation: Validation,
    /// Vulkan capabilities to leave disabled.
    pub disabled: Vec<String>,
}

impl Choice {
    /// With every type that it has, and no validation.
    pub fn new(api: Api, index: usize) -> Choice {
        Choice { api, index, validation: Validation::Off, disabled: Vec::new() }
    }

    /// Opens it in this process.
    pub fn open(&self) -> Result<Context, Error> {
        watched("opening the device", || self.open_unwatched())
    }

    fn open_unwatched(&self) -> Result<Context, Error> {
        let missing = || Error::input(format!("{} has no device number {}", self.api, self.index));
        match self.api {
            Api::OpenCl => {
                let device = opencl::devices().into_iter().nth(self.index).ok_or_else(missing)??;
                device.open().map(Context::OpenCl)
            }
            Api::Vulkan => {
                let mut device =
                    vulkan::devices(self.validation).into_iter().nth(self.index).ok_or_else(missing)??;
                device.capabilities.retain(|&capability| self.disabled.iter().all(|it| it != capability));
                device.open().map(Box::new).map(Context::Vulkan)
            }
        }
    }
}

impl Context {
    /// What the device says of itself.
    pub fn description(&self) -> Description {
        match self {
            Context::OpenCl(context) => describe_opencl(&context.device),
            Context::Vulkan(context) => describe_vulkan(&context.device),
        }
    }

    /// See [`Description::batch_size`].
    pub fn batch_size(&self) -> usize {
        self.description().batch_size()
    }

    /// What the suites allow it, given [`kernel::flags`] or a shader with no execution modes for floats.
    pub fn arithmetic(&self) -> Arithmetic {
        match self {
            Context::OpenCl(context) => {
                let mut arithmetic = context.device.arithmetic.of_a_cpu();
                // The one runtime with half does better than it promises.
                arithmetic.floats[0] = Shortfalls::default();
                arithmetic
            }
            Context::Vulkan(_) => vulkan::FloatControls::default().arithmetic().of_a_cpu(),
        }
    }
}

/// Every device of `api`, or why it cannot be listed.
pub(super) fn list(api: Api) -> Vec<Result<Description, Error>> {
    match api {
        Api::OpenCl => opencl::devices().into_iter().map(|device| Ok(describe_opencl(&device?))).collect(),
        Api::Vulkan => {
            vulkan::devices(Validation::Off).into_iter().map(|device| Ok(describe_vulkan(&device?))).collect()
        }
    }
}

fn describe_opencl(device: &opencl::Device) -> Description {
    Description {
        api: Api::OpenCl,
        name: format!("{}: {}", Api::OpenCl, device.name),
        lacked: Scalar::ALL.map(|scalar| kernel::lacks(device, scalar).map(String::from)),
        arithmetic: device.arithmetic,
        flags: kernel::flags(device).to_owned(),
        generic_flag: device.generic_flag.map(String::from),
        amd_trinary: false,
        float_controls: vulkan::FloatControls::default(),
    }
}

fn describe_vulkan(device: &vulkan::Device) -> Description {
    Description {
        api: Api::Vulkan,
        name: format!("{}: {}", Api::Vulkan, device.name),
        lacked: Scalar::ALL.map(|scalar| shader::lacks(device, scalar).map(String::from)),
        arithmetic: device.float_controls.arithmetic(),
        flags: String::new(),
        generic_flag: None,
        amd_trinary: device.amd_trinary,
        float_controls: device.float_controls,
    }
}
