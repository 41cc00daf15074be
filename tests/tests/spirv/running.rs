//! Runs the device harness's kernel or shader, after it has been through a compiler and the linker.

use builtins_core::expand::Lowering;
use builtins_core::ir::Interpreter;
use builtins_core::overload::Overload;
use builtins_gen::Library;
use builtins_gen::internal::device::{Context, Generated, Layout, Tolerance, Trial, kernel, shader};
use builtins_gen::internal::inputs;
use builtins_tests::device::Device;
use builtins_tests::oracle;

/// A standard builtin is held to its oracle, and a test's own to the interpreter.
fn trial(overload: &Overload, layout: Layout) -> Trial {
    let cases = inputs::cases(overload, 1);
    if oracle::covers(overload.builtin.name()) {
        return Trial::new(overload, layout, &cases, oracle::required(overload));
    }
    let body = overload.expand(&Lowering::default());
    let mut interpreter = Interpreter::new(&body);
    Trial::new(overload, layout, &cases, |args| interpreter.run_all(args))
}

/// The first mistake of each overload that has one, in any address space. A byte that changes beside a
/// result is a mistake too.
pub fn wrong_results(device: &Device, generated: &Generated, module: &[u8]) -> Vec<String> {
    let trials = Vec::from_iter(generated.overloads().iter().map(|it| trial(it, device.layout())));
    let (trials, library) = (&Vec::from_iter(&trials), &Library::standard());
    let tolerance = &Tolerance { library, generated, deviations: &[], arithmetic: device.0.arithmetic() };
    let tallies = match &device.0 {
        // With no flag, the driver's own quotients and roots need not be correctly rounded.
        Context::OpenCl(context) => {
            kernel::check(&context.build_spirv(module, "").unwrap(), trials, tolerance)
        }
        Context::Vulkan(context) => {
            shader::check(&context.compile(module, shader::BUFFERS).unwrap(), trials, tolerance)
        }
    };
    let outcomes = generated.overloads().iter().zip(tallies.unwrap());
    outcomes.filter_map(|(overload, tally)| Some(format!("{overload}: {}", tally.first_wrong?))).collect()
}
