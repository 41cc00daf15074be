//! Every overload of the x86-64 bitcode, as machine code in this process, against the oracle.

use std::ops::Range;

use builtins_core::overload::Overload;
use builtins_core::{Scalar, Type};
use builtins_gen::internal::device::{Arithmetic, Generated, Layout, Tally, Tolerance, Trial, deviations};
use builtins_gen::internal::pointers::{self, Form};
use builtins_gen::{Library, Options, Profile, Target, internal};
use builtins_tests::bitcode::{
    LARGEST, Machine, OFFSET, X86_64, call_of, exported, ieee_options, options, passed_as, source,
};
use builtins_tests::device::OpenResults;
use builtins_tests::{oracle, tools};

const LAYOUT: Layout = Layout::OpenCl;

/// The first processor for which the exact profile takes its mappings without `ieee`.
const X86_64_V3: Machine = Machine { cpu: Some("x86-64-v3"), ..X86_64 };

/// MXCSR with every exception masked, and the same with flush to zero and denormals are zero.
const USUAL: u32 = 0x1f80;
const FLUSHING: u32 = 0x9fc0;

/// `run_N_F` makes one call of a form under a value of MXCSR, from and to the slots of a [`Trial`].
fn caller(index: usize, name: &str, overload: &Overload) -> String {
    let unaligned =
        |ty, place| format!("((struct __attribute__((packed)) {{ {ty} value; }} *)({place}))->value");
    let read = |(at, &ty)| unaligned(passed_as(ty), format!("in + {}", at * LAYOUT.slot(overload)));
    let values = Vec::from_iter(overload.params.iter().enumerate().map(read));
    let function = |(position, form): (usize, &Form)| {
        let out =
            form.result.map(|ty| unaligned(passed_as(ty), "out".to_owned()) + " = ").unwrap_or_default();
        let (call, set) = (call_of(name, form, &values, "address"), "__builtin_ia32_ldmxcsr");
        format!(
            "void run_{index}_{position}(char *in, char *out, uint mode, ulong address) \
             {{ {set}(mode); {out}{call}; {set}({USUAL}); }}\n"
        )
    };
    pointers::forms(overload).iter().enumerate().map(function).collect()
}

/// The bitcode for `options` and a caller for each overload, compiled apart so that calls follow the ABI.
///
/// Without AVX, LLVM returns the last lane of a `double3` in an x87 register, which quiets a signalling
/// NaN. So those callers get the bitcode as a kernel does, inlined.
fn load(machine: Machine, options: &Options, overloads: &[Overload]) -> libloading::Library {
    let folder = tempfile::tempdir().unwrap();
    let library = machine.library_of(overloads, options, folder.path());
    let [object, shared] = ["library.o", "shared.so"].map(|name| folder.path().join(name));
    let flags = ["-O1", "-filetype=obj", "-relocation-model=pic", "-o"];
    tools::run(tools::LLC.command().args(flags).args([&object, &library]));
    let callers = [false, true].map(|inlined| {
        let text = source(&options.prefix, overloads, |index, name, overload| {
            let is_here = (overload.result == Scalar::F64.with_lanes(3)) == inlined;
            if is_here { caller(index, name, overload) } else { String::new() }
        });
        let file = folder.path().join(format!("callers_{inlined}.cl"));
        std::fs::write(&file, text).unwrap();
        let mut clang = machine.clang(inlined.then_some(library.as_path()).as_slice());
        tools::run(clang.args(["-O0", "-fPIC", "-c", "-o"]).args([&file.with_extension("o"), &file]));
        file.with_extension("o")
    });
    let flags = ["-shared", "-Wl,--no-undefined", "-lm", "-o"];
    tools::run(tools::CLANG.command().args(callers).arg(object).args(flags).arg(&shared));
    // SAFETY: it has no initialiser of its own.
    unsafe { libloading::Library::new(shared) }.unwrap()
}

/// What the pointers of a call point into.
#[repr(align(128))]
struct Room([u8; 4 * LARGEST]);

/// Where in a [`Room`] the first pointer points, and the bytes of each value there. The names are the
/// specification's: only `vloada_half` and `vstorea_half` are aligned, and so space three lanes by four.
fn places(overload: &Overload) -> (usize, Vec<Range<usize>>) {
    let size = |ty: Type| ty.scalar.bits() as usize / 8 * usize::from(ty.lanes);
    let stored = match overload.builtin.signature().access {
        None => {
            return (
                0,
                Vec::from_iter(
                    (0..).step_by(LARGEST).zip(&overload.further).map(|(at, &ty)| at..at + size(ty)),
                ),
            );
        }
        Some(access) if access.stores => overload.result,
        Some(_) => overload.params[0],
    };
    let is_aligned = overload.name.contains("a_half");
    let stride = if is_aligned { size(stored).next_power_of_two() } else { size(stored) };
    let pointer = if is_aligned { stride } else { size(stored.scalar.into()) };
    let start = pointer + OFFSET * stride;
    (pointer, std::iter::once(start..start + size(stored)).collect())
}

/// What one form gives for every case.
///
/// # Panics
/// It writes a byte that is not its own.
fn results(code: &libloading::Library, function: &str, trial: &Trial, mode: u32) -> Vec<u8> {
    const GUARD: u8 = 0xa5;
    let (overload, mut output) = (&trial.overload, trial.prefilled_output());
    let (slot, (pointer, places)) = (LAYOUT.slot(overload), places(overload));
    let stores = overload.builtin.signature().access.map(|access| access.stores);
    // SAFETY: this is the signature that `caller` gives it.
    let call =
        unsafe { code.get::<unsafe extern "C" fn(*const u8, *mut u8, u32, *mut u8)>(function.as_bytes()) };
    let (call, mut room) = (call.unwrap(), Room([GUARD; _]));
    let rows = output.chunks_exact_mut(slot * overload.results().count());
    for (args, row) in trial.input.chunks_exact(slot * overload.params.len()).zip(rows) {
        if stores == Some(false) {
            room.0[places[0].clone()].copy_from_slice(&args[..places[0].len()]);
        }
        // SAFETY: it reads a slot for each argument and writes one, at any alignment, and the room has its places.
        unsafe { call(args.as_ptr(), row.as_mut_ptr(), mode, room.0.as_mut_ptr().add(pointer)) };
        for (place, result) in places.iter().zip(row.chunks_exact_mut(slot).skip(stores.is_none().into())) {
            if stores != Some(false) {
                result[..place.len()].copy_from_slice(&room.0[place.clone()]);
            }
            // A further result of three lanes has the room of four.
            let own = if stores.is_none() { place.len().next_power_of_two() } else { place.len() };
            room.0[place.start..][..own].fill(GUARD);
        }
        assert!(room.0 == [GUARD; _], "{function}, `{overload}`, writes outside {places:?}: {:x?}", room.0);
    }
    output
}

/// The tally of the first form that is wrong, or else of the last.
fn run(
    batch: &Generated<'_>,
    code: &libloading::Library,
    index: usize,
    trial: &Trial,
    profile: Profile,
    mode: u32,
) -> Tally {
    let tolerance = Tolerance {
        library: &Library::standard(),
        generated: batch,
        deviations: &Vec::from_iter(deviations::BITCODE),
        arithmetic: Arithmetic::default(),
    };
    let tally = |position: usize| {
        let output = results(code, &format!("run_{index}_{position}"), trial, mode);
        match profile {
            // These have a formula of their own, which must stay within what OpenCL allows its functions.
            Profile::Native if trial.overload.name.starts_with("fast_") => {
                let native = options(Profile::Native, "bi_");
                let runtimes = Generated::new(Target::OpenCl, &native, vec![trial.overload.clone()]).unwrap();
                let deviations = &Vec::from_iter(deviations::TABLE);
                Tolerance { generated: &runtimes, deviations, ..tolerance }.judge(trial, &output)
            }
            Profile::Native => tolerance.judge_as(internal::native_x86_function, trial, &output),
            _ => tolerance.judge(trial, &output),
        }
    };
    let tallies = (0..pointers::forms(&trial.overload).len()).map(tally);
    tallies.reduce(|first, next| if first.wrong > 0 { first } else { next }).expect("it has a form")
}

/// What the exact bitcode is compiled from. No file of it is read, so it needs no overloads.
fn exact_opencl(options: &Options) -> Generated<'_> {
    Generated::new(Target::OpenCl, options, Vec::new()).unwrap()
}

fn trial(overload: &Overload) -> Trial {
    Trial::new(overload, LAYOUT, &internal::inputs::cases(overload, 4), oracle::required(overload))
}

#[test]
#[ignore = "needs clang 22; run cargo xtask test"]
fn every_overload_agrees_with_the_oracle_in_both_profiles() {
    // The standard names are the harder case: the C library has `fmin` and `ceil` too.
    let builds = [options(Profile::Exact, "bi_"), options(Profile::Native, "")];
    let overloads = builtins_tests::sample(exported(&builds[0]), "x86-64", 1200);
    let loaded = std::thread::scope(|scope| {
        builds
            .each_ref()
            .map(|options| scope.spawn(|| load(X86_64, options, &overloads)))
            .map(|it| it.join().unwrap())
    });
    let batch = exact_opencl(&builds[0]);
    let (mut failures, mut cases, mut open) = (Vec::new(), 0, OpenResults::default());
    for (index, overload) in overloads.iter().enumerate() {
        let trial = trial(overload);
        for (options, code) in builds.iter().zip(&loaded) {
            let tally = run(&batch, code, index, &trial, options.profile, USUAL);
            assert!(tally.cases > 0, "{overload}");
            cases += tally.cases;
            open.add(&tally);
            failures
                .extend(tally.first_wrong.map(|case| format!("{:?} {overload}: {case}", options.profile)));
        }
    }
    println!("{} overloads, {cases} calls", overloads.len());
    open.at_most(OpenResults::of_this_run()).unwrap();
    assert!(failures.is_empty(), "{} overloads fail:\n{}", failures.len(), failures.join("\n"));
}

/// The overloads that are wrong under `mode`. Formulas follow a flush mode, and are left out there.
fn wrong_on_v3(options: Options, mode: u32) -> Vec<String> {
    let mut overloads = builtins_tests::sample(exported(&options), &format!("x86-64-v3 {mode}"), 700);
    let is_formula = |it: &Overload| oracle::promises_formula(it.builtin.name());
    overloads
        .retain(|it| mode == USUAL || !is_formula(it) || !it.expand(&<_>::default()).has_float_arithmetic());
    let (code, exact) = (load(X86_64_V3, &options, &overloads), Options::default());
    let batch = exact_opencl(&exact);
    let wrong = |(index, overload): (usize, &Overload)| {
        let tally = run(&batch, &code, index, &trial(overload), Profile::Exact, mode);
        assert!(tally.cases > 0, "{overload}");
        tally.first_wrong.map(|case| format!("{overload}: {case}"))
    };
    overloads.iter().enumerate().filter_map(wrong).collect()
}

#[test]
#[ignore = "needs clang 22; run cargo xtask test"]
fn the_default_mappings_are_exact_where_denormals_are_flushed() {
    assert_eq!(wrong_on_v3(options(Profile::Exact, "bi_"), FLUSHING), [""; 0]);
}

#[test]
#[ignore = "needs clang 22; run cargo xtask test"]
fn the_mappings_of_ieee_are_exact_where_denormals_are_kept_and_only_there() {
    let mut options = ieee_options("bi_");
    assert_eq!(wrong_on_v3(options.clone(), USUAL), [""; 0]);
    (options.only, options.types) = (vec!["isless".into()], vec!["float".into()]);
    assert!(!wrong_on_v3(options, FLUSHING).is_empty());
}

#[test]
#[ignore = "needs clang 22; run cargo xtask test"]
fn another_builtins_results_fail_in_both_profiles() {
    let exact = Options::default();
    let batch = exact_opencl(&exact);
    for profile in [Profile::Exact, Profile::Native] {
        let mut options = options(profile, "bi_");
        (options.only, options.types) = (vec!["fmin".into(), "fmax".into()], vec!["float".into()]);
        let overloads = exported(&options);
        let code = load(X86_64, &options, &overloads);
        for (fmin, overload) in overloads.iter().enumerate().filter(|(_, overload)| overload.name == "fmin") {
            let fmax = fmin + overloads.len() / 2;
            let wrong =
                [fmin, fmax].map(|index| run(&batch, &code, index, &trial(overload), profile, USUAL).wrong);
            assert!(wrong[0] == 0 && wrong[1] > 0, "{overload}: {wrong:?}");
        }
    }
}
