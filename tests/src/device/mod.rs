//! Every way from a generated library to results on a runtime, for any overloads and any expectations.

mod glsl;
mod kernel_spirv;
mod open_results;

use std::cell::RefCell;

use builtins_core::overload::Overload;
use builtins_gen::internal::device::deviations::Deviation;
use builtins_gen::internal::device::vulkan::{Denormals, FloatControls, Validation};
use builtins_gen::internal::device::worker::{Form, Launcher, Program, Worker};
use builtins_gen::internal::device::{
    Api, Arithmetic, Choice, Context, Description, Generated, Layout, Ran, Recipe, Shortfalls, Tally, Trial,
    kernel, shader, time_limit,
};
use builtins_gen::internal::pointers;
use builtins_gen::{Error, Feature, Library, Options, Profile, Symbols, Target};
pub use glsl::module as glsl_module;
pub use kernel_spirv::linked_kernel;
pub use open_results::OpenResults;

use crate::tools::{self, Runtime};

/// How a kernel or shader comes by the builtins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// `builtins.h`.
    Header,
    /// `builtins_std.h`.
    StandardNames,
    /// `builtins_decl.h`, and `builtins.cl` through `clLinkProgram`.
    Linked,
    /// As `Linked`, with `--symbols flat --prefix __`.
    FlatSymbols,
    /// Nothing of ours: an OpenCL runtime's own functions of the standard names.
    DriverBuiltins,
    /// `kernel64.spv`, joined by spirv-link to a kernel from clang.
    KernelSpirv,
    /// `vulkan.spv`.
    VulkanSpirv,
    /// `builtins.glsl`, through glslang.
    Glsl,
}

/// What a compiler is told.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flag {
    /// Nothing.
    None,
    /// `-cl-denorms-are-zero`, or `DenormFlushToZero` where a Vulkan device has it.
    DenormsAreZero,
    /// `-cl-fast-relaxed-math`.
    FastRelaxedMath,
    /// Nothing, or the execution modes that are nearest to IEEE 754. The output has the feature `ieee`.
    Ieee,
    /// A version of OpenCL C with generic pointers.
    GenericPointers,
}

/// One way to build a batch.
#[derive(Clone, Copy, Debug)]
pub struct Mode(pub Route, pub Profile, pub Flag);

impl Mode {
    /// The output that it takes.
    pub fn target(self) -> Target {
        match self.0 {
            Route::Header
            | Route::StandardNames
            | Route::Linked
            | Route::FlatSymbols
            | Route::DriverBuiltins => Target::OpenCl,
            Route::KernelSpirv => Target::SpirvKernel,
            Route::VulkanSpirv => Target::SpirvVulkan,
            Route::Glsl => Target::Glsl,
        }
    }

    /// What it generates that output with.
    pub fn options(self) -> Options {
        let mut options = Options::default();
        options.profile = self.1;
        options.features.extend((self.2 == Flag::Ieee).then_some(Feature::Ieee));
        if self.0 == Route::FlatSymbols {
            (options.symbols, options.prefix) = (Symbols::Flat, "__".to_owned());
        }
        options
    }
}

/// The device of a runtime, open in this process and in a worker. Under Vulkan, the validation layers are on.
pub struct Device(pub Context, RefCell<Worker>);

impl Device {
    /// Opens the one device that there is inside [`Runtime::enter`].
    pub fn open(runtime: Runtime) -> Device {
        Device::open_without(runtime, &[])
    }

    /// As [`Device::open`], with some of Vulkan's capabilities left disabled.
    pub fn open_without(runtime: Runtime, capabilities: &[&str]) -> Device {
        let api = if runtime == Runtime::Lavapipe { Api::Vulkan } else { Api::OpenCl };
        let disabled = capabilities.iter().map(ToString::to_string).collect();
        let choice = Choice { api, index: 0, validation: Validation::On, disabled };
        let launcher = Launcher {
            program: worker_program(),
            arguments: &[],
            time_limit: time_limit().expect("`Runtime::enter` sets it"),
        };
        let context = choice.open().unwrap();
        let worker = Worker::new(launcher, choice, context.description());
        Device(context, RefCell::new(worker))
    }

    /// How its trials are packed.
    pub fn layout(&self) -> Layout {
        self.1.borrow().description.layout()
    }

    /// Those of `overloads` that its API exports and that it has the types for.
    pub fn supported(&self, overloads: Vec<Overload>) -> Vec<Overload> {
        let device = self.0.description();
        device.exported(overloads).into_iter().filter(|overload| device.lacks(overload).is_none()).collect()
    }

    /// Builds the trials' overloads as one batch, runs each trial, and allows what `deviations` list.
    /// See [`Context::batch_size`].
    pub fn run(&self, library: &Library, mode: Mode, trials: &[&Trial], deviations: &[&Deviation]) -> Ran {
        let device = self.0.description();
        let recipe = Recipe {
            library,
            target: mode.target(),
            options: &mode.options(),
            program: &|generated| match device.api {
                Api::OpenCl => kernel_for(&device, mode, generated),
                Api::Vulkan => shader_for(&device, mode, generated),
            },
            deviations,
            arithmetic: self.arithmetic(mode),
        };
        recipe.run(&mut self.1.borrow_mut(), trials)
    }

    /// As [`Device::run`]. An error names every overload that did not build or run.
    pub fn check(
        &self,
        library: &Library,
        mode: Mode,
        trials: &[&Trial],
        deviations: &[&Deviation],
    ) -> Result<Vec<Tally>, String> {
        let Ran { outcomes, unexplained: mut failures, lost } = self.run(library, mode, trials, deviations);
        let mut tallies = Vec::new();
        for (trial, outcome) in trials.iter().zip(outcomes) {
            match outcome {
                Ok(tally) => tallies.push(tally),
                Err(message) => failures.push(format!("`{}`: {message}", trial.overload)),
            }
        }
        failures.extend(lost);
        if failures.is_empty() { Ok(tallies) } else { Err(failures.join("\n")) }
    }

    fn arithmetic(&self, Mode(_, _, flag): Mode) -> Arithmetic {
        let own = self.0.arithmetic();
        let flushing =
            |flushes| Arithmetic { floats: own.floats.map(|it| Shortfalls { flushes, ..it }), ..own };
        match flag {
            Flag::DenormsAreZero => flushing(true),
            Flag::FastRelaxedMath => Arithmetic { finite_only: true, ..own },
            Flag::Ieee => flushing(false),
            Flag::None | Flag::GenericPointers => own,
        }
    }
}

fn shader_for(
    device: &Description,
    Mode(route, _, flag): Mode,
    generated: &Generated<'_>,
) -> Result<Program, Error> {
    let module = match route {
        Route::Glsl => glsl::module(generated, &generated.text("glsl/builtins.glsl")),
        _ => shader::module(generated)?,
    };
    let only_flushing = FloatControls {
        flushes_denormals: device.float_controls.flushes_denormals,
        ..FloatControls::default()
    };
    let module = match flag {
        Flag::Ieee => device.float_controls.declared_in(&module, Denormals::Keep)?,
        Flag::DenormsAreZero => only_flushing.declared_in(&module, Denormals::Flush)?,
        Flag::None | Flag::FastRelaxedMath | Flag::GenericPointers => module,
    };
    validate(&module, "vulkan1.1");
    Ok(Program { form: Form::Spirv, parts: vec![module], flags: String::new() })
}

fn kernel_for(
    device: &Description,
    mode @ Mode(route, profile, flag): Mode,
    generated: &Generated<'_>,
) -> Result<Program, Error> {
    let version = if flag == Flag::GenericPointers { "2.0" } else { "1.2" };
    let flag = match flag {
        Flag::None | Flag::Ieee => "",
        Flag::GenericPointers => device.generic_flag.as_deref().expect("the runtime has generic pointers"),
        Flag::DenormsAreZero => "-cl-denorms-are-zero",
        Flag::FastRelaxedMath => "-cl-fast-relaxed-math",
    };
    let source =
        |header: &str, names: &[String]| kernel::source(header, generated.overloads(), names).into_bytes();
    let names = generated.names();
    let linked = |name: &dyn Fn(usize, &pointers::Form) -> String| {
        let kernel =
            kernel::source_by_form(&generated.text("opencl/builtins_decl.h"), generated.overloads(), name);
        vec![kernel.into_bytes(), generated.text("opencl/builtins.cl").into_bytes()]
    };
    let parts = match route {
        Route::Header => vec![source(&generated.text("opencl/builtins.h"), &names)],
        Route::StandardNames => {
            vec![source(&standard_header(mode, generated.overloads())?, &generated.standard_names())]
        }
        Route::DriverBuiltins => vec![source("", &generated.standard_names())],
        Route::Linked => linked(&|index, _| names[index].clone()),
        Route::FlatSymbols => linked(&|index, form| form.flat(&names[index])),
        Route::KernelSpirv => vec![kernel_spirv::linked_kernel_of_version(generated, 64, version)],
        Route::VulkanSpirv | Route::Glsl => panic!("{route:?} is no route to OpenCL"),
    };
    let form = if route == Route::KernelSpirv { Form::Spirv } else { Form::Source };
    Ok(Program { form, parts, flags: format!("{} {flag}", device.flags_for(profile)) })
}

/// Cargo builds this package's programs before its tests, which it puts one folder further down.
fn worker_program() -> std::path::PathBuf {
    let test = std::env::current_exe().expect("a program has a path");
    test.ancestors().nth(2).expect("it is in a profile's folder").join("device_worker")
}

/// A name is redirected only if all its overloads are generated, so this has more than the batch.
fn standard_header(mode: Mode, batch: &[Overload]) -> Result<String, Error> {
    let names = batch.chunk_by(|a, b| a.builtin.name() == b.builtin.name());
    let overloads = names.flat_map(|overloads| overloads[0].builtin.overloads()).collect();
    Ok(Generated::new(Target::OpenCl, &mode.options(), kernel::exported(overloads))?
        .text("opencl/builtins_std.h"))
}

/// Runtimes run invalid modules, so each goes through spirv-val first.
pub fn validate(module: &[u8], environment: &str) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, module).unwrap();
    tools::run(tools::SPIRV_VAL.command().args(["--target-env", environment]).arg(file.path()));
}
