//! The machine code of exact overloads, called from a kernel, has no float instruction that their IR did not
//! ask for: from the bitcode and from the header, whatever the kernel's flags.

mod asked;
mod listing;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use builtins_core::Type;
use builtins_core::ir::{Function, Id, Node, Op};
use builtins_core::overload::Overload;
use builtins_gen::internal::device::Generated;
use builtins_gen::internal::pointers::{Form, Space};
use builtins_gen::internal::{self, Job, inputs::Random};
use builtins_gen::{BitcodeOptions, Feature, Library, Options, Profile, Target};
use builtins_tests::bitcode::{
    GFX900, GFX1100, Machine, SM_80, X86_64, call_of, exported, options, passed_as, source,
};
use builtins_tests::tools;
use listing::Kind;

const X86_64_V3: Machine = Machine { cpu: Some("x86-64-v3"), ..X86_64 };
const MACHINES: [Machine; 3] = [GFX1100, SM_80, X86_64_V3];

const DEFAULT: &[&str] = &[];
const FLUSHING: &[&str] = &["-cl-denorms-are-zero", "-fdenormal-fp-math=preserve-sign"];
const CONTRACTING: &[&str] = &["-ffp-contract=fast"];

/// LLVM cannot see through these, so it keeps a kernel's values as floats, as it does those that are computed.
const FENCES: &str = "
half fence_half(half) __asm(\"llvm.arithmetic.fence.f16\");
float fence_float(float) __asm(\"llvm.arithmetic.fence.f32\");
double fence_double(double) __asm(\"llvm.arithmetic.fence.f64\");
#ifdef __AMDGCN__
#define UNIFORM kernel
#else
#define UNIFORM
#endif
";

#[derive(Clone, Copy, Debug, PartialEq)]
enum Route {
    Bitcode,
    Header,
}

/// Some overloads, as a kernel's compiler gets them.
struct Build {
    machine: Machine,
    route: Route,
    is_ieee: bool,
    overloads: Vec<Overload>,
    functions: Vec<Function>,
    /// What comes before a kernel's source.
    header: String,
    bitcode: Option<PathBuf>,
    folder: tempfile::TempDir,
}

impl Build {
    fn new(machine: Machine, route: Route, is_ieee: bool, overloads: Vec<Overload>) -> Build {
        let (mut options, folder) = (Options::default(), tempfile::tempdir().unwrap());
        options.features.extend(is_ieee.then_some(Feature::Ieee));
        let (functions, header, bitcode) = match route {
            Route::Header => {
                let generated = Generated::new(Target::OpenCl, &options, overloads.clone()).unwrap();
                let functions = overloads.iter().map(|it| generated.function(it)).collect();
                (functions, generated.text("opencl/builtins.h"), None)
            }
            Route::Bitcode => {
                let job = Job::of(&options, overloads.clone());
                let (mut target, path) =
                    (BitcodeOptions::new(machine.triple), folder.path().join("library.bc"));
                (target.cpu, target.clang) = (machine.cpu.map(str::to_owned), Some(tools::CLANG.path()));
                let module = internal::bitcode_of(&job, &target).unwrap_or_else(|error| panic!("{error}"));
                std::fs::write(&path, module).unwrap();
                let function = |it| internal::bitcode_function(machine.triple, true, &job, it).unwrap();
                let declarations = source("bi_", &overloads, |_, _, _| String::new());
                (overloads.iter().map(function).collect(), declarations, Some(path))
            }
        };
        Build { machine, route, is_ieee, overloads, functions, header, bitcode, folder }
    }

    /// Each route on each machine, with every overload of `only` at these widths.
    fn each(library: &Library, only: &str, widths: &[u32]) -> impl Iterator<Item = Build> + use<> {
        let mut options = Options::default();
        (options.only, options.widths) = (only.split(',').map(str::to_owned).collect(), widths.to_vec());
        let job = Job::new(library, &options).unwrap();
        let overloads = Vec::from_iter(job.opencl_overloads().into_iter().map(|(_, it)| it.clone()));
        let ways = MACHINES.into_iter().flat_map(|it| [(it, Route::Bitcode), (it, Route::Header)]);
        ways.map(move |(machine, route)| Build::new(machine, route, false, overloads.clone()))
    }

    fn compile(&self, kernels: &str, flags: &[&str]) -> String {
        let file = self.folder.path().join("kernels.cl");
        std::fs::write(&file, [&self.header, FENCES, kernels].concat()).unwrap();
        let mut clang = self.machine.clang(&Vec::from_iter(self.bitcode.as_deref() as Option<&Path>));
        clang.args((self.machine.triple == X86_64.triple).then_some("-masm=intel"));
        clang.args(["-O2", "-S", "-fno-verbose-asm", "-cl-fp32-correctly-rounded-divide-sqrt", "-o", "-"]);
        // Otherwise the header's longer functions stay calls, and are not read.
        clang.args(["-mllvm", "-inline-threshold=100000"]);
        tools::run(clang.args(flags).arg(file))
    }

    /// One line for each overload that has an instruction too many.
    fn failures(&self, flags: &[&str]) -> Vec<String> {
        let line_computes = |function: &Function| {
            let is_float = |id: &Id| function[*id].ty.scalar.is_float();
            let is_float_operation = |node: &Node| match &node.op {
                Op::Binary(..) => node.ty.scalar.is_float(),
                Op::Call(_, args) => node.ty.scalar.is_float() && args.iter().any(is_float),
                _ => false,
            };
            function.nodes.iter().any(is_float_operation)
        };
        let all = self.overloads.iter().zip(&self.functions);
        let surrounded = all
            .clone()
            .filter(|(_, function)| function.lines().into_iter().any(line_computes))
            .map(|it| (it, true));
        let calls = Vec::from_iter(all.map(|it| (it, false)).chain(surrounded));
        let text =
            calls.iter().enumerate().map(|(at, ((overload, _), around))| kernel(at, overload, *around));
        let assembly = self.compile(&String::from_iter(text), flags);
        let kernels = listing::kernels(&assembly);
        assert_eq!(kernels.len(), calls.len(), "every kernel is in the assembly");
        let failure =
            |(((overload, function), is_surrounded), kernel): (((&Overload, _), bool), Vec<&str>)| {
                assert!(kernel.len() > 2, "the kernel of `{overload}` was not read: {kernel:?}");
                let own: &[Kind] = if is_surrounded {
                    &[Kind::Product, Kind::Sum, Kind::Fusable, Kind::Conversion]
                } else {
                    &[]
                };
                let unasked = asked::unasked(self.machine, function, self.is_ieee, own, &kernel);
                let ieee = if self.is_ieee { " ieee" } else { "" };
                Some(format!(
                    "{} {:?}{ieee} {flags:?} {overload}: {}",
                    self.machine.name(),
                    self.route,
                    unasked.first()?
                ))
            };
        calls.into_iter().zip(kernels).filter_map(failure).collect()
    }
}

/// A function that calls `overload`. If `is_surrounded`, its float arguments are products, and its result is
/// added to; and on amdgcn it is a `kernel`, which keeps values that work-items share in other registers. The
/// rest are plain functions, since clang compiles a `kernel` twice.
fn kernel(index: usize, overload: &Overload, is_surrounded: bool) -> String {
    let place = |ty: Type, at: usize| format!("*(global {ty} *)(data + {at})");
    let fenced = |ty: Type, name: &str| match (
        ty.scalar.is_float() && !is_surrounded,
        if ty.is_vector() { ".s0" } else { "" },
    ) {
        (true, lane) => format!("{name}{lane} = fence_{}({name}{lane}); ", ty.scalar.opencl_name()),
        (false, _) => String::new(),
    };
    let (mut body, mut args) = (String::new(), Vec::new());
    for (at, ty) in overload.params.iter().copied().map(passed_as).enumerate() {
        body += &format!("{ty} a{at} = {}; {}", place(ty, 2 * at), fenced(ty, &format!("a{at}")));
        let is_product = is_surrounded && ty.scalar.is_float();
        args.push(if is_product { format!("a{at} * {}", place(ty, 2 * at + 1)) } else { format!("a{at}") });
    }
    let form = Form::new(overload, Space::Global);
    let call = call_of(&format!("bi_{}", overload.name), &form, &args, "(global uchar *)(data + 10)");
    body += &match form.result.map(passed_as) {
        Some(result) if is_surrounded && result.scalar.is_float() => {
            format!("{} = {call} + {};", place(result, 8), place(result, 9))
        }
        Some(result) => format!("{result} r = {call}; {}{} = r;", fenced(result, "r"), place(result, 8)),
        None => format!("{call};"),
    };
    let qualifier = if is_surrounded { "UNIFORM " } else { "" };
    format!("{qualifier}void kernel_{index}(global ulong16 *data) {{ {body} }}\n")
}

/// One overload of each builtin on each scalar type, dealt out at random into `hands`.
fn sample(machine: Machine, hands: usize) -> Vec<Vec<Overload>> {
    let all = exported(&options(Profile::Exact, "bi_"));
    if builtins_tests::is_thorough_run() {
        return vec![all; hands];
    }
    let mut groups = BTreeMap::<_, Vec<usize>>::new();
    for (index, overload) in all.iter().enumerate() {
        let subject = overload.type_args.first().copied().unwrap_or(overload.params[0].scalar);
        groups.entry((overload.builtin.name(), subject.rust_name())).or_default().push(index);
    }
    let (mut random, mut dealt) =
        (Random::new(builtins_tests::seed(), machine.name()), vec![Vec::new(); hands]);
    for group in groups.values() {
        // A wide vector costs as much as its lanes, so the lower of two draws is taken.
        let drawn = [(); 2].map(|()| &all[group[random.bits() as usize % group.len()]]);
        let overload = drawn.into_iter().min_by_key(|it| it.lanes.max(it.array_lanes)).unwrap();
        dealt[random.bits() as usize % hands].push(overload.clone());
    }
    dealt
}

#[track_caller]
fn assert_none(failures: &[String]) {
    assert!(
        failures.is_empty(),
        "{} have other float instructions:\n{}",
        failures.len(),
        failures.join("\n")
    );
}

fn has_only_what_is_asked_for(machine: Machine) {
    let ways =
        [(Route::Bitcode, false), (Route::Header, false), (Route::Bitcode, true), (Route::Header, true)];
    let mut failures = Vec::new();
    for ((route, is_ieee), overloads) in ways.into_iter().zip(sample(machine, ways.len())) {
        let build = Build::new(machine, route, is_ieee, overloads);
        let flags = [DEFAULT, CONTRACTING].into_iter().chain((!is_ieee).then_some(FLUSHING));
        failures.extend(flags.flat_map(|flags| build.failures(flags)));
    }
    assert_none(&failures);
}

#[test]
#[ignore = "needs clang 22; run cargo xtask test"]
fn amdgcn_has_only_what_is_asked_for() {
    has_only_what_is_asked_for(GFX1100);
    if builtins_tests::is_full_run() {
        has_only_what_is_asked_for(GFX900);
    }
}

#[test]
#[ignore = "needs clang 22; run cargo xtask test"]
fn nvptx_has_only_what_is_asked_for() {
    has_only_what_is_asked_for(SM_80);
}

#[test]
#[ignore = "needs clang 22; run cargo xtask test"]
fn x86_64_has_only_what_is_asked_for() {
    has_only_what_is_asked_for(X86_64_V3);
}

/// What tempts LLVM: sign operations, tests of a class, and each way in which a sum can meet a product.
const TEMPTING: &str = "
#[builtin] pub fn cleared<T: Float>(x: T) -> T { T::from_bits(x.to_bits() << 1 >> 1) }
#[builtin] pub fn flipped<T: Float>(x: T) -> T { -x }
#[builtin] pub fn is_zero<T: Float>(x: T) -> bool { x.to_bits() << 1 == 0 }
#[builtin] pub fn is_tiny<T: Float>(x: T) -> bool { x.to_bits() & T::INFINITY.to_bits() == 0 }
#[builtin] pub fn sum<T: Float>(x: T, y: T) -> T { x + y }
#[builtin] pub fn twice<T: Float>(x: T) -> T { x + x }
#[builtin] pub fn product<T: Float>(x: T, y: T) -> T { x * y }
#[builtin] pub fn halved<T: Float>(x: T) -> T { x / 2.0 }
#[builtin] pub fn horner<T: Float>(x: T) -> T { 1.0 - x * (0.5 + x * 3.0) }
";

fn tempting() -> Library {
    Library::standard().with_source("tempting.rs", TEMPTING).unwrap()
}

#[test]
#[ignore = "needs clang 22; run cargo xtask test"]
fn a_users_definitions_are_kept_too() {
    for build in Build::each(&tempting(), "user", &[1, 2]) {
        assert_none(&[CONTRACTING, FLUSHING].map(|flags| build.failures(flags)).concat());
    }
}

#[test]
#[ignore = "needs clang 22; run cargo xtask test"]
fn without_the_barriers_the_suite_fails() {
    for mut build in Build::each(&tempting(), "user", &[1]).filter(|build| build.route == Route::Header) {
        let plain =
            ["BITS(a) (a)", "TESTED(a) (a)", "TERM(a) (a)", "ADD(a, b) ((a) + (b))", "SUB(a, b) ((a) - (b))"]
                .into_iter()
                .chain(["MUL(a, b) ((a) * (b))", "DIV(a, b) ((a) / (b))", "BARRIERS"]);
        build.header.insert_str(0, &String::from_iter(plain.map(|it| format!("#define BUILTINS_{it}\n"))));
        let failures = build.failures(CONTRACTING).join("\n");
        let own: &[&str] = match build.machine {
            SM_80 => &["cleared(float): abs.f32", "flipped(double): neg.f64", "twice(float): add.f32"],
            X86_64_V3 => &["is_zero(float): vcmpeqss"],
            _ => &["twice(float): v_fma"],
        };
        for expected in
            own.iter().chain(&["sum(float, float): ", "product(double, double): ", "horner(float): "])
        {
            assert!(failures.contains(expected), "{}: no `{expected}` in\n{failures}", build.machine.name());
        }
    }
}

#[test]
fn an_unknown_instruction_counts_as_one_on_floats() {
    let unknown =
        [(GFX1100, "v_exp_f32 v0, v0"), (GFX1100, "v_new v0"), (SM_80, "new.b32 %r1"), (X86_64, "fld st")];
    for (machine, instruction) in unknown {
        assert_eq!(listing::kind(machine, instruction), Some(Kind::Unknown), "{instruction}");
    }
}

#[test]
#[ignore = "needs clang 22; run cargo xtask test"]
fn constants_fold_and_loops_are_vectorised() {
    let constants = "
        int kernel_0(void) { return as_int(bi_mix(1.0f, 3.0f, 0.5f)) + as_int(bi_fabs((float4)(-2.0f)).w); }
        int kernel_1(void) { return as_short(bi_clamp(5.0h, 0.0h, 1.0h)) + bi_isinf(bi_mix(1.0, 3.0, 0.5)); }";
    let loops = "
        void kernel_0(global float *x) { for (int i = 0; i < 512; i++) x[i] = bi_mix(x[i], 3.0f, x[i + 512]); }
        void kernel_1(global double *x) { for (int i = 0; i < 512; i++) x[i] = bi_clamp(x[i], 0.0, 1.0); }";
    for build in Build::each(&Library::standard(), "mix,fabs,clamp,isinf", &[1, 4]) {
        let llvm = build.compile(constants, &["-emit-llvm"]);
        assert!(llvm.contains("ret i32 -2147483648\n") && llvm.contains("ret i32 15360\n"), "{llvm}");
        if build.machine == X86_64_V3 {
            let assembly = build.compile(loops, CONTRACTING);
            let kernels = listing::kernels(&assembly);
            assert!(
                kernels.len() == 2 && kernels.iter().all(|it| it.concat().contains("ymmword ptr [rdi")),
                "{assembly}"
            );
        }
    }
}
