//! Every way from a generated library to results on a runtime, for any overloads and any expectations.

mod glsl;
mod kernel_spirv;

use builtins_core::overload::Overload;
use builtins_gen::internal::device::deviations::Deviation;
use builtins_gen::internal::device::vulkan::Validation;
use builtins_gen::internal::device::{
    Arithmetic, Context, Generated, Layout, Tally, Tolerance, Trial, kernel, opencl, shader, vulkan,
};
use builtins_gen::{Error, Library, Options, Profile, Symbols, Target};
pub use glsl::module as glsl_module;
pub use kernel_spirv::linked_kernel;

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

/// What an OpenCL compiler is told.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flag {
    /// Nothing.
    None,
    /// `-cl-denorms-are-zero`.
    DenormsAreZero,
    /// `-cl-fast-relaxed-math`.
    FastRelaxedMath,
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
        if self.0 == Route::FlatSymbols {
            (options.symbols, options.prefix) = (Symbols::Flat, "__".to_owned());
        }
        options
    }
}

/// The device of a runtime. Under Vulkan, the validation layers are on.
pub struct Device(pub Context);

impl Device {
    /// Opens the one device that there is inside [`Runtime::enter`].
    pub fn open(runtime: Runtime) -> Device {
        Device(match runtime {
            Runtime::Lavapipe => Context::Vulkan(Box::new(vulkan::Context::first(Validation::On).unwrap())),
            _ => Context::OpenCl(opencl::Context::first().unwrap()),
        })
    }

    /// How its trials are packed.
    pub fn layout(&self) -> Layout {
        self.0.layout()
    }

    /// Those of `overloads` that its API exports and that it has the types for.
    pub fn supported(&self, overloads: Vec<Overload>) -> Vec<Overload> {
        self.0.exported(overloads).into_iter().filter(|overload| self.0.lacks(overload).is_none()).collect()
    }

    /// Builds the trials' overloads as one batch, runs each trial, and allows what `deviations` list.
    /// See [`Context::batch_size`].
    pub fn check(
        &self,
        library: &Library,
        mode: Mode,
        trials: &[&Trial],
        deviations: &[&Deviation],
    ) -> Result<Vec<Tally>, Error> {
        let (options, overloads) = (mode.options(), trials.iter().map(|trial| trial.overload.clone()));
        let generated = Generated::new(mode.target(), &options, overloads.collect())?;
        let tolerance =
            Tolerance { library, generated: &generated, deviations, arithmetic: self.arithmetic(mode) };
        match &self.0 {
            Context::OpenCl(context) => kernel::check(&build(context, mode, &generated)?, trials, &tolerance),
            Context::Vulkan(context) => {
                let module = match mode.0 {
                    Route::Glsl => glsl::module(&generated, &generated.text("glsl/builtins.glsl")),
                    _ => shader::module(&generated)?,
                };
                validate(&module, "vulkan1.1");
                shader::check(&context.compile(&module, shader::BUFFERS)?, trials, &tolerance)
            }
        }
    }

    fn arithmetic(&self, Mode(_, _, flag): Mode) -> Arithmetic {
        let own = self.0.arithmetic();
        match flag {
            Flag::DenormsAreZero => Arithmetic { flushes: Arithmetic::EVERY_TYPE, ..own },
            Flag::FastRelaxedMath => Arithmetic { finite_only: true, ..own },
            Flag::None => own,
        }
    }
}

fn build<'a>(
    context: &'a opencl::Context,
    mode @ Mode(route, _, flag): Mode,
    generated: &Generated<'_>,
) -> Result<opencl::Program<'a>, Error> {
    let flag = match flag {
        Flag::None => "",
        Flag::DenormsAreZero => "-cl-denorms-are-zero",
        Flag::FastRelaxedMath => "-cl-fast-relaxed-math",
    };
    let flags = &format!("{} {flag}", kernel::flags(&context.device));
    let source =
        |header, names: &[String]| kernel::source(&generated.text(header), generated.overloads(), names);
    let link = |names: &[String]| {
        context.compile_and_link(
            &[&source("opencl/builtins_decl.h", names), &generated.text("opencl/builtins.cl")],
            flags,
        )
    };
    let by_standard_names = |header: &str| {
        context.build(&kernel::source(header, generated.overloads(), &generated.standard_names()), flags)
    };
    match route {
        Route::Header => context.build(&source("opencl/builtins.h", &generated.names()), flags),
        Route::StandardNames => by_standard_names(&standard_header(mode, generated.overloads())?),
        Route::DriverBuiltins => by_standard_names(""),
        Route::Linked => link(&generated.names()),
        Route::FlatSymbols => link(generated.symbols()),
        Route::KernelSpirv => context.build_spirv(&linked_kernel(generated, 64), flags),
        Route::VulkanSpirv | Route::Glsl => panic!("{route:?} is no route to OpenCL"),
    }
}

/// A name is redirected only if all its overloads are generated, so this has more than the batch.
fn standard_header(mode: Mode, batch: &[Overload]) -> Result<String, Error> {
    let names = batch.chunk_by(|a, b| a.builtin.name() == b.builtin.name());
    let overloads = names.flat_map(|overloads| overloads[0].builtin.overloads()).collect();
    Ok(Generated::new(Target::OpenCl, &mode.options(), kernel::exported(overloads))?
        .text("opencl/builtins_std.h"))
}

/// Runtimes run invalid modules, so each goes through spirv-val first.
fn validate(module: &[u8], environment: &str) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, module).unwrap();
    tools::run(tools::SPIRV_VAL.command().args(["--target-env", environment]).arg(file.path()));
}
