//! Some runtimes silently keep their own function of a standard name. These tests show that ours runs.

use builtins_core::expand::Lowering;
use builtins_core::ir::Interpreter;
use builtins_core::library::{Checking, Library};
use builtins_core::source::Source;
use builtins_gen::internal::device::{Trial, opencl};
use builtins_gen::internal::{self, inputs};
use builtins_gen::{Options, Profile, Target};
use builtins_tests::device::{Device, Flag, Mode, Route};
use builtins_tests::tools::Runtime;

use crate::suite;

const WRONG_BODIES: &str = "
#[builtin]
pub fn isnan<T: Float>(x: T) -> bool { x.to_bits() == 1 }
#[builtin]
pub fn fabs<T: Float>(x: T) -> T { T::from_bits(x.to_bits() ^ 1) }
";

#[test]
#[ignore = "needs the OpenCL runtimes; run cargo xtask test"]
fn a_wrong_body_shows_on_every_runtime() {
    for runtime in [Runtime::Pocl, Runtime::Pocl7, Runtime::Intel, Runtime::Rusticl, Runtime::Oclgrind] {
        runtime.enter(|| {
            let sources = [Source::new("wrong.rs", "math", WRONG_BODIES)];
            let definitions = Library::default().with(&sources, Checking::Now).unwrap();
            let device = Device::open(runtime);
            let overloads =
                device.supported(definitions.builtins().iter().flat_map(|it| it.overloads()).collect());
            assert!(overloads.len() >= 12);
            let library = internal::library_of(definitions);
            let check = |trials: Vec<Trial>| {
                let mode = Mode(Route::StandardNames, Profile::Exact, Flag::None);
                overloads.iter().zip(device.check(&library, mode, &Vec::from_iter(&trials), &[]).unwrap())
            };

            for (overload, tally) in check(overloads.iter().map(|it| suite::trial(&device, it)).collect()) {
                assert!(tally.wrong > 0, "the wrong `{overload}` satisfies the oracle");
            }
            let as_written = overloads.iter().map(|overload| {
                let (function, cases) = (overload.expand(&Lowering::default()), inputs::cases(overload, 1));
                Trial::new(overload, device.layout(), &cases, |args| Interpreter::new(&function).run(args))
            });
            for (overload, tally) in check(as_written.collect()) {
                assert_eq!(tally.wrong, 0, "`{overload}` is not ours: {}", tally.first_wrong.unwrap());
            }
        });
    }
}

#[test]
#[ignore = "needs PoCL; run cargo xtask test"]
fn amds_names_reach_the_trinary_builtins() {
    Runtime::Pocl.enter(|| {
        let mut options = Options::default();
        (options.targets, options.only) = (vec![Target::OpenCl], vec!["trinary".to_owned()]);
        let folder = tempfile::tempdir().unwrap();
        builtins_gen::Library::standard().generate(&options).unwrap().write(&folder).unwrap();
        let source = "#include \"builtins_std.h\"
            kernel void sort(global uchar *x) {
                uchar a = x[0], b = x[1], c = x[2];
                x[0] = amd_min3(a, b, c), x[1] = amd_median3(a, b, c), x[2] = amd_max3(a, b, c);
            }";
        let (context, mut bytes) = (opencl::Context::first().unwrap(), [7, 200, 3]);
        let program = context.build(source, &format!("-I {}/opencl", folder.path().display())).unwrap();
        program.run("sort", 1, &mut [&mut bytes]).unwrap();
        assert_eq!(bytes, [3, 7, 200]);
    });
}

#[test]
#[ignore = "needs PoCL; run cargo xtask test"]
fn a_width_that_used_by_cannot_see_has_the_same_bits() {
    Runtime::Pocl.enter(|| {
        let source = "#include \"builtins_std.h\"
            kernel void k(global T *x) { *x = select(pow(*x, fmin(*x, 3.0f)), ldexp(*x, -140), isless(*x, (T)0)); }";
        let (mut options, folder) = (Options::default(), tempfile::tempdir().unwrap());
        (options.targets, options.used_by) = (vec![Target::OpenCl], vec![folder.path().join("k.cl")]);
        std::fs::write(&options.used_by[0], source).unwrap();
        builtins_gen::Library::standard().generate(&options).unwrap().write(&folder).unwrap();

        let given: [f32; 16] = std::array::from_fn(|lane| lane as f32 * 0.7 - 2.0);
        let host = |x| if x < 0.0 { builtins::ldexp(x, -140) } else { builtins::pow(x, builtins::fmin(x, 3.0)) };
        let context = opencl::Context::first().unwrap();
        for width in [3, 16] {
            let (flags, mut actual) = (format!("-DT=float{width} -I {}/opencl", folder.path().display()), given);
            let program = context.build(source, &flags).unwrap();
            program.run("k", 1, &mut [bytemuck::cast_slice_mut(&mut actual)]).unwrap();
            assert_eq!(actual[..width], given.map(host)[..width]);
        }
    });
}

#[test]
#[ignore = "needs PoCL and a C compiler; run cargo xtask test"]
fn the_example_in_c_prints_what_its_guide_shows() {
    use builtins_tests::tools::{CC, repository, run};
    let (example, folder) = (repository().join("examples/standard-names"), tempfile::tempdir().unwrap());
    let program = folder.path().join("standard-names");
    run(CC
        .command()
        .args(["-Wall", "-Werror", "main.c", "-lOpenCL", "-o"])
        .arg(&program)
        .current_dir(&example));
    let mut command = std::process::Command::new(program);
    let printed = run(Runtime::Pocl.select(&mut command).arg("../../generated/opencl").current_dir(&example));

    let last_column = Vec::from_iter(printed.lines().filter_map(|line| line.split(' ').next_back()));
    assert_eq!(last_column, ["builtins_std.h", "80000000", "80000000", "3f800000", "7fffffff"]);
    assert!(std::fs::read_to_string(example.join("README.md")).unwrap().contains(&printed), "{printed}");
}
