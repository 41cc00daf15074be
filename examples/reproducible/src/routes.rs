//! The ways from a kernel to a device, each as it is and made reproducible.
//!
//! The calls of `Library` are what a program of yours would make. The drivers are reached through this project's
//! own runners, which are no public interface.

use std::error::Error;
use std::time::{Duration, Instant};

use builtins::Float4;
use builtins_gen::internal::device::{Context, opencl, vulkan};
use builtins_gen::{FloatMode, Library, LinkOptions, Options, Target};
use serde::{Deserialize, Serialize};

use crate::{KERNELS, Kernel, WIDTH};

type Outcome<T> = Result<T, Box<dyn Error>>;

const SOURCE: &str = include_str!("../kernels/kernels.cl");
/// The best of these is timed. The first may also compile.
const RUNS: usize = 4;

/// How the kernels reach a device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Route {
    /// SPIR-V from clang 22
    Clang,
    /// SPIR-V from clang 15 and llvm-spirv
    LlvmSpirv,
    /// OpenCL C, with the header in place of the linker
    Source,
    /// The GLSL shaders, through glslang
    Glslang,
}

/// One kernel, as it is and made reproducible.
#[derive(Debug, Serialize, Deserialize)]
pub struct Comparison {
    /// Its name.
    pub kernel: String,
    /// With the driver's own builtins.
    pub driver: Run,
    /// With ours.
    pub reproducible: Run,
}

/// What a kernel gave.
#[derive(Debug, Serialize, Deserialize)]
pub struct Run {
    /// The work-items whose bits are not the Rust reference's.
    pub differing_items: usize,
    /// The first of those.
    pub example: Option<String>,
    /// The shortest of several runs.
    pub seconds: f64,
}

impl Route {
    /// Those that a device takes.
    pub fn all_to(context: &Context) -> &'static [Route] {
        match context {
            Context::Vulkan(_) => &[Route::Glslang],
            Context::OpenCl(it) if it.device.takes_spirv => &[Route::Clang, Route::LlvmSpirv, Route::Source],
            Context::OpenCl(_) => &[Route::Source],
        }
    }

    /// Runs every kernel on this many work-items, which is a multiple of [`WIDTH`].
    pub fn compare(self, context: &Context, items: usize) -> Outcome<Vec<Comparison>> {
        let context = match context {
            Context::OpenCl(context) => context,
            Context::Vulkan(context) => {
                return compare(items, |kernel, is_ours, input| dispatch(context, kernel, is_ours, input));
            }
        };
        let programs = match self {
            Route::Clang => from_spirv(context, include_bytes!("../spirv/clang.spv"))?,
            Route::LlvmSpirv => from_spirv(context, include_bytes!("../spirv/llvm-spirv.spv"))?,
            Route::Source | Route::Glslang => from_source(context)?,
        };
        compare(items, |kernel, is_ours, input| {
            launch(context, &programs[usize::from(is_ours)], kernel, input)
        })
    }
}

/// What `builtins-gen link --reproducible --strict` makes of a module.
fn reproducible(module: &[u8], add_modes: Vec<FloatMode>) -> Outcome<Vec<u8>> {
    let mut options = LinkOptions::default();
    (options.reproducible, options.strict, options.add_modes) = (true, true, add_modes);
    Ok(Library::standard().link(module, &options)?.bytes)
}

fn from_spirv<'a>(context: &'a opencl::Context, module: &[u8]) -> Outcome<[opencl::Program<'a>; 2]> {
    Ok([context.build_spirv(module, "")?, context.build_spirv(&reproducible(module, Vec::new())?, "")?])
}

/// No linker sees this source, so a pragma and a flag must pin its own arithmetic.
fn from_source(context: &opencl::Context) -> Outcome<[opencl::Program<'_>; 2]> {
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, SOURCE)?;
    let mut options = Options::default();
    (options.targets, options.used_by) = (vec![Target::OpenCl], vec![file.path().to_owned()]);
    let output = Library::standard().generate(&options)?;
    let [header, names] = ["opencl/builtins.h", "opencl/builtins_std.h"]
        .map(|path| String::from_utf8_lossy(output.file(path).expect("the target has it")));
    let names = names.replace("#include \"builtins.h\"", &header);
    let flags =
        if context.device.exact_division { "-w -cl-fp32-correctly-rounded-divide-sqrt" } else { "-w" };
    let ours = format!("{names}\n#pragma OPENCL FP_CONTRACT OFF\n{SOURCE}");
    Ok([context.build(SOURCE, "")?, context.build(&ours, flags)?])
}

type Results = (Vec<u8>, Duration);

fn launch(
    context: &opencl::Context,
    program: &opencl::Program,
    kernel: &Kernel,
    input: &[u8],
) -> Outcome<Results> {
    let (items, mut best) = (input.len() / size_of::<Float4>(), Duration::MAX);
    let (input, output) = (context.buffer(input)?, context.buffer(&vec![0xff; input.len()])?);
    for _ in 0..RUNS {
        let start = Instant::now();
        program.launch(kernel.name, items, Some(WIDTH), &[&input, &output])?;
        best = best.min(start.elapsed());
    }
    Ok((output.read()?, best))
}

fn dispatch(context: &vulkan::Context, kernel: &Kernel, is_ours: bool, input: &[u8]) -> Outcome<Results> {
    const FLOAT: usize = 1;
    let has = context.device.float_controls;
    let modes = [
        has.rounds_to_nearest[FLOAT].then_some(FloatMode::RoundingModeRTE),
        has.keeps_denormals[FLOAT].then_some(FloatMode::DenormPreserve),
        has.keeps_special_values[FLOAT].then_some(FloatMode::SignedZeroInfNanPreserve),
    ];
    let module = if is_ours {
        reproducible(kernel.shader, modes.into_iter().flatten().collect())?
    } else {
        kernel.shader.into()
    };
    let (pipeline, groups) = (context.compile(&module, 2)?, input.len() / size_of::<Float4>() / WIDTH);
    let (mut input, mut output, mut best) = (input.to_vec(), vec![0xff; input.len()], Duration::MAX);
    for _ in 0..RUNS {
        best = best.min(pipeline.timed(groups as u32, &mut [&mut input, &mut output])?);
    }
    Ok((output, best))
}

/// `run` takes a kernel, whether to make it reproducible, and its input.
fn compare(items: usize, run: impl Fn(&Kernel, bool, &[u8]) -> Outcome<Results>) -> Outcome<Vec<Comparison>> {
    let comparison = |kernel: &Kernel| {
        let input = kernel.input(items);
        let expected = kernel.expected(&input);
        let judged =
            |is_ours| run(kernel, is_ours, bytemuck::cast_slice(&input)).map(|it| judge(it, &expected));
        Ok(Comparison { kernel: kernel.name.to_owned(), driver: judged(false)?, reproducible: judged(true)? })
    };
    KERNELS.iter().map(comparison).collect()
}

fn judge((output, time): Results, expected: &[Float4]) -> Run {
    let actual = output.chunks_exact(size_of::<Float4>()).map(bytemuck::pod_read_unaligned::<Float4>);
    let mut differing = actual.zip(expected).enumerate().filter(|(_, (a, b))| a.to_bits() != b.to_bits());
    let example = differing
        .next()
        .map(|(item, (actual, expected))| format!("item {item} is {actual:?}, not {expected:?}"));
    Run { differing_items: example.iter().count() + differing.count(), example, seconds: time.as_secs_f64() }
}
