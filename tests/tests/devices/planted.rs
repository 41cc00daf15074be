//! The tolerance hides no wrong body, in any builtin that gets some: one with float arithmetic or a native
//! instruction.

use std::collections::{BTreeMap, HashMap};

use builtins_core::expand::Lowering;
use builtins_core::float::Format;
use builtins_core::ir::{Binary, Builder, Function, Id, Interpreter, Op};
use builtins_core::overload::Overload;
use builtins_core::{Scalar, Value};
use builtins_gen::Profile::{Exact, Native};
use builtins_gen::internal::device::deviations::TABLE;
use builtins_gen::internal::device::vulkan::FloatControls;
use builtins_gen::internal::device::{
    Arithmetic, Context, Division, Generated, Layout, Rounding, Shortfalls, Tally, Tolerance, Trial, kernel,
};
use builtins_gen::internal::{describe, inputs};
use builtins_gen::{Library, Options, Profile, Target};
use builtins_tests::device::{Device, OpenResults};
use builtins_tests::oracle;
use builtins_tests::tools::Runtime;

use crate::{faults, scope, suite};

/// Each output that has a model of its own. The exact profile's differs only by the device.
const OUTPUTS: [(Target, Profile); 7] = [
    (Target::OpenCl, Exact),
    (Target::SpirvVulkan, Exact),
    (Target::OpenCl, Native),
    (Target::SpirvKernel, Native),
    (Target::SpirvVulkan, Native),
    (Target::Glsl, Native),
    (Target::Mlir, Native),
];
const CASES: usize = 120;

#[derive(Clone, Copy, Debug)]
enum Fault {
    FlippedBit(u64),
    ZeroForTheFirstArgument,
    AlwaysZero,
}

/// The lowest bit of a result whose change no listed error covers. For a float that is one part in 32, but
/// where every result is a NaN, whose fraction is free, it is the exponent's.
fn telling_bit(overload: &Overload, result: usize, cases: &[Vec<Value>]) -> u64 {
    let Some(format) = Format::of(overload.results().nth(result).unwrap().scalar) else { return 1 };
    let gives_nan =
        |args: &Vec<Value>| format.decode(oracle::results(overload, args)[result].lanes()[0]).is_nan();
    1 << (format.mantissa_bits - if cases.iter().all(gives_nan) { 0 } else { 4 })
}

/// Every shortfall that a device of `target` may have. Only NaNs and infinities must be kept, or else no
/// body of `isnan` would be wrong.
fn poorest(target: Target) -> Arithmetic {
    match target {
        Target::Mlir => Arithmetic::default(),
        Target::OpenCl | Target::SpirvKernel => Arithmetic::uniform(Shortfalls {
            flushes: true,
            rounding: Rounding::TowardZero,
            division: Division::ThreeUlps,
            ignores_special_values: false,
        }),
        _ => FloatControls { keeps_special_values: [true; 3], ..FloatControls::default() }.arithmetic(),
    }
}

/// `body` with a fault in the result at this position alone.
fn with_fault(body: &Function, position: usize, fault: Fault) -> Function {
    let mut ir = Builder::default();
    let params = Vec::from_iter(body.params().iter().map(|param| ir.param(param.ty, "x")));
    let mut without_first = params.clone();
    without_first[0] = ir.constant(body.nodes[0].ty, 0);
    let mut copy = |mut ids: Vec<Id>| {
        for node in &body.nodes[body.param_count..] {
            let op = node.op.map(|id: Id| ids[id.index()]);
            ids.push(ir.add(node.ty, op));
        }
        Vec::from_iter(body.results.iter().map(|id| ids[id.index()]))
    };
    let (mut results, without_first) = (copy(params), copy(without_first));
    let (ty, result) = (body[body.results[position]].ty, results[position]);
    results[position] = match fault {
        Fault::ZeroForTheFirstArgument => without_first[position],
        Fault::AlwaysZero => ir.constant(ty, 0),
        Fault::FlippedBit(_) if ty.scalar == Scalar::Bool => ir.not(result),
        Fault::FlippedBit(bit) => {
            let bits = ir.bitcast(result, ty.scalar.unsigned());
            let flipped = ir.binary_with(Binary::Xor, bits, bit);
            ir.bitcast(flipped, ty.scalar)
        }
    };
    ir.finish(&results)
}

/// Scalars and pairs, or the narrowest that there are, in a drawn order.
fn shuffled(mut overloads: Vec<Overload>) -> Vec<Overload> {
    overloads.retain(|it| {
        it.types().all(|ty| ty.lanes <= it.builtin.signature().widths[0].max(2) && ty.scalar != Scalar::BF16)
    });
    overloads.sort_by_cached_key(|overload| scope::draw(&overload.to_string()));
    overloads
}

/// For each builtin that gets a tolerance in `generated`'s output, the first such overload; in a full run,
/// one for each type.
fn tolerated(target: Target, generated: &Generated<'_>, overloads: &[Overload]) -> Vec<Overload> {
    let mut chosen = BTreeMap::new();
    for overload in overloads {
        let key = (
            overload.builtin.name().to_owned(),
            builtins_tests::is_full_run().then(|| overload.type_args.clone()),
        );
        let is_tolerated = || {
            let function = generated.model(overload);
            function.has_float_arithmetic()
                || function.all_nodes().any(|node| matches!(node.op, Op::Call(..)))
        };
        if !chosen.contains_key(&key) && describe::targets(overload).contains(&target) && is_tolerated() {
            chosen.insert(key, overload.clone());
        }
    }
    chosen.into_values().collect()
}

fn options(profile: Profile) -> Options {
    let mut options = Options::default();
    options.profile = profile;
    options
}

/// One overload of one output, for which the interpreter stands in for the device.
struct Subject<'a> {
    tolerance: Tolerance<'a>,
    cases: &'a [Vec<Value>],
    trial: &'a Trial,
}

impl Subject<'_> {
    /// The faults that change a result, and whether each is caught.
    fn plant(&self) -> Vec<(Fault, bool)> {
        let Subject { cases, trial, .. } = self;
        let (overload, body) = (&trial.overload, trial.overload.expand(&Lowering::default()));
        let is_caught = |function: &Function, position: usize| {
            let mut interpreter = Interpreter::new(function);
            let results = Vec::from_iter(cases.iter().map(|args| interpreter.run_all(args)));
            let format = Format::of(results[0][position].ty().scalar);
            let is_nan = |&bits: &u64| format.is_some_and(|it| it.decode(bits).is_nan());
            // One NaN for another is no fault in these profiles.
            let is_fault = !results.iter().flat_map(|it| it[position].lanes()).all(is_nan);
            let mut results = results.into_iter();
            let given = Trial::new(overload, Layout::OpenCl, cases, |_| results.next().unwrap());
            is_fault.then(|| self.has_wrong_case(given.expected_output()))
        };
        assert_ne!(is_caught(&body, 0), Some(true), "the true body of `{overload}` fails");
        let faults = (0..body.results.len()).flat_map(|position| {
            let flipped = Fault::FlippedBit(telling_bit(overload, position, cases));
            [flipped, Fault::ZeroForTheFirstArgument, Fault::AlwaysZero].map(|fault| (position, fault))
        });
        faults
            .filter_map(|(at, fault)| Some((fault, is_caught(&with_fault(&body, at, fault), at)?)))
            .collect()
    }

    /// A search that fails is slow, so this judges a few cases at a time, among right ones.
    fn has_wrong_case(&self, output: &[u8]) -> bool {
        let (right, size) =
            (self.trial.expected_output(), 8 * Layout::OpenCl.output_row(&self.trial.overload));
        output.chunks(size).enumerate().any(|(index, part)| {
            let mut mixed = right.to_vec();
            mixed[index * size..][..part.len()].copy_from_slice(part);
            self.tolerance.judge(self.trial, &mixed).wrong > 0
        })
    }

    /// Every bit of this output is wrong, so each result that is open shows.
    fn all_wrong(&self) -> Tally {
        self.tolerance.judge(self.trial, &self.trial.prefilled_output())
    }
}

#[test]
fn every_wrong_body_is_caught_and_few_results_are_open() {
    let (library, all) = (&Library::standard(), shuffled(builtins_tests::overloads()));
    let (mut trials, mut failures) = (HashMap::new(), Vec::new());
    for (target, profile) in OUTPUTS {
        let options = options(profile);
        let generated = &Generated::new(target, &options, Vec::new()).unwrap();
        let tolerance =
            Tolerance { library, generated, deviations: &Vec::from_iter(TABLE), arithmetic: poorest(target) };
        let (mut planted, mut open, mut found) = (0, OpenResults::default(), Vec::new());
        for overload in tolerated(target, generated, &all) {
            let (cases, trial) = trials.entry(overload.to_string()).or_insert_with(|| {
                let cases = inputs::cases(&overload, 1);
                let cases = Vec::from_iter(cases.iter().step_by((cases.len() / CASES) | 1).cloned());
                let trial = Trial::new(&overload, Layout::OpenCl, &cases, oracle::required(&overload));
                (cases, trial)
            });
            let subject = Subject { tolerance, cases, trial };
            let (faults, tally) = (subject.plant(), subject.all_wrong());
            assert!(!faults.is_empty(), "nothing is planted in `{overload}`");
            planted += faults.len();
            open.add(&tally);
            let survivors =
                faults.iter().filter(|(_, is_caught)| !is_caught).map(|(it, _)| format!("{it:?} survives"));
            let too_many = OpenResults::from_iter([&tally]).at_most(OpenResults::OF_AN_OVERLOAD).err();
            found.extend(survivors.chain(too_many).map(|message| format!("`{overload}`: {message}")));
        }
        println!("{target:?} {profile:?}: {planted} wrong bodies; {open}");
        assert!(planted > 0 || std::env::var_os(oracle::ONLY_VARIABLE).is_some());
        found.extend(open.at_most(OpenResults::of_this_run()).err());
        failures.extend(found.into_iter().map(|message| format!("{target:?} {profile:?}: {message}")));
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

/// The fault is written around the generated function, which calls the driver's own where it can.
#[test]
#[ignore = "needs PoCL; run cargo xtask test"]
fn a_flipped_bit_is_caught_on_a_runtime() {
    Runtime::Pocl.enter(|| {
        let (device, library, options) = (Device::open(Runtime::Pocl), &Library::standard(), options(Native));
        let Context::OpenCl(context) = &device.0 else { unreachable!() };
        let none = Generated::new(Target::OpenCl, &options, Vec::new()).unwrap();
        let mut overloads =
            tolerated(Target::OpenCl, &none, &shuffled(device.supported(builtins_tests::overloads())));
        // A store returns nothing to flip, and has faults of its own planted.
        overloads.retain(|overload| overload.builtin.signature().access.is_none_or(|it| !it.stores));
        let generated = &Generated::new(Target::OpenCl, &options, overloads.clone()).unwrap();
        let (mut header, mut names) = (generated.text("opencl/builtins.h"), generated.names());
        for (index, (overload, name)) in overloads.iter().zip(&mut names).enumerate() {
            let (ty, bit) = (overload.result, telling_bit(overload, 0, &inputs::cases(overload, 1)));
            let (bits, call) = (ty.with_scalar(ty.scalar.unsigned()), format!("{name}(__VA_ARGS__)"));
            let flipped = match ty.scalar {
                Scalar::Bool => format!("({call} ^ (char)1)"),
                _ => format!("as_{ty}(({bits})(as_{bits}({call}) ^ ({bits})({bit})))"),
            };
            *name = format!("wrong_{index}");
            header += &format!("#define {name}(...) {flipped}\n");
        }
        let program = context.build(&kernel::source(&header, &overloads, &names), "").unwrap();
        let trials = Vec::from_iter(overloads.iter().map(|overload| suite::trial(&device, overload)));
        let deviations = &Vec::from_iter(TABLE.iter().chain(faults::deviations(Runtime::Pocl)));
        let tolerance = Tolerance { library, generated, deviations, arithmetic: device.0.arithmetic() };
        let tallies = kernel::check(&program, &Vec::from_iter(&trials), &tolerance).unwrap();
        let survivors = overloads.iter().zip(tallies).filter(|(_, tally)| tally.wrong == 0);
        assert_eq!(Vec::from_iter(survivors.map(|(overload, _)| overload.to_string())), [""; 0]);
    });
}
