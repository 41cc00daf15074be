//! Times the host's slice forms and vector values beside their peers, and prints Markdown tables and a summary.

mod chart;
mod measure;
mod summary;
mod table;
mod targets;

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::PathBuf;
use std::process::Command;

use builtins::__private::InstructionSet;
use builtins_benches::{Author, Data, Group, Row, all_rows, built_for};
use clap::Parser;
use summary::Builds;

#[derive(Parser)]
struct Arguments {
    /// Only f32 fmin, clamp and med3 against std at default flags
    #[arg(long)]
    quick: bool,
    /// Also draw the f32 rows as an SVG file
    #[arg(long, value_name = "FILE", conflicts_with = "quick")]
    chart: Option<PathBuf>,
    /// How often each row is timed. The run's length is in proportion
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u16).range(1..))]
    passes: u16,
    /// Only the rows whose labels contain one of these, such as `med3` or `convert f32`
    filters: Vec<String>,
}

/// A row, in the two builds.
struct Pair {
    default: Row,
    native: Row,
}

fn main() {
    let Arguments { quick, chart, passes, filters } = Arguments::parse();
    let sets: Vec<InstructionSet> = InstructionSet::available().collect();
    println!(
        "Instruction sets here: {sets:?}. Times are nanoseconds for a whole buffer, the least of many rounds on several allocations."
    );
    if quick {
        return targets::quick(&all_rows().iter().collect::<Vec<_>>(), passes.into());
    }
    let wanted = |pair: &Pair| {
        filters.is_empty() || filters.iter().any(|filter| table::label(&pair.default).contains(filter))
    };
    let (native_rows, native) = native_build();
    let pairs = all_rows().into_iter().zip(native_rows).map(|(default, native)| Pair { default, native });
    let pairs: Vec<Pair> = pairs.filter(wanted).collect();
    pairs.iter().for_each(check_bits);
    let bars = targets::all(&pairs, &Builds { default: built_for(), native }, passes.into());
    if let Some(path) = chart {
        std::fs::write(&path, chart::svg(&bars))
            .unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    }
}

/// Builds the kernels again for this processor, and gives them with their instruction set.
fn native_build() -> (Vec<Row>, &'static str) {
    eprintln!("building the kernels with target-cpu=native");
    let target = builtins_tools::repository().join("target/bench/native");
    let mut build = Command::new(env!("CARGO"));
    build.current_dir(builtins_tools::repository()).env("RUSTFLAGS", "-Ctarget-cpu=native");
    build.args(["rustc", "--release", "--package=builtins-benches", "--lib", "--crate-type=cdylib"]);
    builtins_tools::run(build.arg("--target-dir").arg(&target));
    let path = target.join(format!("release/{DLL_PREFIX}builtins_benches{DLL_SUFFIX}"));
    // SAFETY: the same compiler built it from the same source, and it stays loaded.
    unsafe {
        let library = Box::leak(Box::new(libloading::Library::new(path).expect("cargo built the library")));
        let rows = library.get::<fn() -> Vec<Row>>(b"all_rows").expect("the library exports its rows");
        let set = library.get::<fn() -> &'static str>(b"built_for").expect("and its instruction set");
        (rows(), set())
    }
}

/// A fast wrong kernel must not count: all the exact ones agree, in every instruction set.
fn check_bits(pair: &Pair) {
    let data = match pair.default.group {
        Group::Rare => Data::Rare(30),
        // Which NaN these give depends on the instructions.
        Group::Numerics => Data::Ordinary,
        _ => Data::Awkward,
    };
    let mut buffers = (pair.default.buffers)(4096, data);
    let mut results = Vec::new();
    for set in InstructionSet::available() {
        set.force();
        for row in [&pair.default, &pair.native] {
            for kernel in
                [Author::Ours, Author::OurVectors, Author::OurScalars, Author::HandAvx2, Author::HandAvx512]
                    .iter()
                    .filter_map(|&by| row.kernel(by))
            {
                buffers.bytes().1.fill(0x5a);
                kernel(&mut buffers, 1);
                if row.group == Group::Vector && row.detail.ends_with('3') {
                    // The lane that pads three holds any value.
                    buffers
                        .bytes()
                        .1
                        .chunks_mut(row.element_size)
                        .skip(3)
                        .step_by(4)
                        .for_each(|lane| lane.fill(0));
                }
                results.push(buffers.bytes().1.to_vec());
            }
        }
    }
    assert!(
        results.iter().all(|bits| *bits == results[0]),
        "the kernels of {} differ",
        table::label(&pair.default)
    );
}
