//! Times the transcendental functions beside SLEEF and the C library, on x86-64.

mod chart;
mod peers;
mod rows;

use std::array;
use std::path::PathBuf;
use std::time::Instant;

use builtins::__private::InstructionSet;
use chart::{Panel, Series};
use clap::Parser;
use rows::{Column, LENGTH, Loop, Row};

/// The first rows, which have a target of their own.
const HEADLINE: usize = 6;
const ROUNDS: usize = 60;
/// So many columns take turns, so that no branch predictor learns the arguments.
const COLUMNS: usize = 32;

#[derive(Parser)]
#[command(bin_name = "cargo xtask bench math")]
struct Arguments {
    /// Also draw the plot, as this SVG file
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
}

trait Float: Copy + Into<f64> + 'static {
    const NAME: &str;
    fn near(value: f64) -> Self;
}

impl Float for f32 {
    const NAME: &str = "float";
    fn near(value: f64) -> f32 {
        value as f32
    }
}

impl Float for f64 {
    const NAME: &str = "double";
    fn near(value: f64) -> f64 {
        value
    }
}

/// Ours and a peer's: nanoseconds for an element, and for float the worst error on the timed arguments.
#[derive(Clone, Copy)]
struct Match {
    times: [f64; 2],
    errors: [f64; 2],
}

impl Match {
    fn ratio(&self) -> f64 {
        self.times[0] / self.times[1]
    }
}

/// One way of calling, on one type.
struct Table {
    label: String,
    matches: Vec<Option<Match>>,
}

fn play<F: Float>(row: &Row<F>, contenders: [&Loop<F>; 2], has_branches: bool) -> Match {
    let mut random = fastrand::Rng::with_seed(1);
    let mut column = |operand: usize| {
        let (least, most) = row.ranges[operand.min(row.ranges.len() - 1)];
        Column(array::from_fn(|_| F::near(least + (most - least) * random.f64())))
    };
    let operands = Vec::from_iter((0..COLUMNS).map(|_| [column(0), column(1)]));
    let (mut results, mut times) = (operands[0].clone(), [f64::INFINITY; 2]);
    for _ in 0..ROUNDS {
        for (time, contender) in times.iter_mut().zip(contenders) {
            let start = Instant::now();
            (0..COLUMNS).for_each(|at| contender(&operands[if has_branches { at } else { 0 }], &mut results));
            *time = time.min(start.elapsed().as_secs_f64() * 1e9 / (COLUMNS * LENGTH) as f64);
        }
    }
    let real = builtins_oracle::reals(row.name)[0];
    let errors = contenders.map(|contender| {
        let mut worst = 0f64;
        for [x, y] in &operands {
            contender(&[x.clone(), y.clone()], &mut results);
            for at in 0..LENGTH {
                let (x, actual) = (x.0[at].into(), results[0].0[at].into());
                let ideal = real.at(x, y.0[at].into());
                let size = if real.is_lax(x, ideal) { 1f32 } else { ideal.abs() as f32 };
                worst = worst.max((actual - ideal).abs() / f64::from(size.next_up() - size));
            }
        }
        assert!(worst < 1e4, "a contender does not compute {}", row.name);
        worst
    });
    Match { times, errors }
}

/// Finds SLEEF's loop for a row. The machine must have its instruction set.
type Peer<F> = unsafe fn(&Row<F>) -> Loop<F>;

/// Slices in the widest instruction set and in AVX2, and last scalar calls.
fn tables<F: Float>(rows: &[Row<F>]) -> Vec<Table> {
    let sets = Vec::from_iter(InstructionSet::available());
    let mut tables = Vec::new();
    let peers: [Peer<F>; 2] = [peers::sleef_avx2, peers::sleef_avx512];
    for (set, sleef) in sets[1..].iter().zip(peers).rev() {
        set.force();
        // SAFETY: the machine has this instruction set.
        let matches = rows.iter().map(|row| Some(play(row, [&row.slices, &unsafe { sleef(row) }], false)));
        tables.push(Table { label: format!("{}, {set:?}", F::NAME), matches: matches.collect() });
    }
    let of_scalars = |row: &Row<F>| Some(play(row, [row.scalars.as_ref()?, &peers::c_library(row)?], true));
    tables.push(Table {
        label: format!("{}, scalar", F::NAME),
        matches: rows.iter().map(of_scalars).collect(),
    });
    tables
}

fn geometric_mean(matches: &[Option<Match>]) -> f64 {
    let logarithms = Vec::from_iter(matches.iter().flatten().map(|it| it.ratio().ln()));
    (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp()
}

fn print(names: &[&str], tables: &[&Table]) {
    let line = |head: &str, cell: &dyn Fn(&Table) -> String| {
        println!("| {head} | {} |", Vec::from_iter(tables.iter().map(|table| cell(table))).join(" | "));
    };
    println!(
        "Nanoseconds for an element: ours / the peer's. That is SLEEF for slices, and glibc for scalars.\n"
    );
    line("Function", &|table| table.label.clone());
    line("---", &|_| "--:".to_owned());
    for (at, name) in names.iter().enumerate() {
        let cell = |it: Match| format!("{:.2} / {:.2} = {:.2}", it.times[0], it.times[1], it.ratio());
        line(name, &|table| table.matches[at].map(cell).unwrap_or_default());
    }
    line("Geometric mean of the first six", &|table| {
        format!("{:.2}", geometric_mean(&table.matches[..HEADLINE]))
    });
    line("Of all", &|table| format!("{:.2}", geometric_mean(&table.matches)));
    line("The worst", &|table| {
        let ratios =
            table.matches.iter().zip(names).filter_map(|(it, name)| Some((it.as_ref()?.ratio(), name)));
        let (ratio, name) = ratios.max_by(|a, b| a.0.total_cmp(&b.0)).expect("there are rows");
        format!("`{name}` {ratio:.2}")
    });
}

fn main() {
    let arguments = Arguments::parse();
    let names = Vec::from_iter(rows::of_float().iter().map(peers::name_in_c));
    let (float, double) = (tables(&rows::of_float()), tables(&rows::of_double()));
    print(&names, &Vec::from_iter(float.iter().chain(&double)));

    let Some(path) = arguments.chart else { return };
    let series = |label: &str, table: &Table, value: fn(Match) -> f64| Series {
        label: label.to_owned(),
        values: table.matches.iter().map(|it| it.map(value)).collect(),
    };
    let ratios = |table: &Table| series(&table.label, table, |it| it.ratio());
    let [(float_scalars, float), (double_scalars, double)] =
        [&float, &double].map(|it| it.split_last().expect("scalars"));
    let errors = vec![
        series("ours", &float[0], |it| it.errors[0]),
        series("SLEEF", &float[0], |it| it.errors[1]),
        series("glibc", float_scalars, |it| it.errors[1]),
    ];
    let panels = [
        Panel {
            title: "Slices: our time over SLEEF's",
            most: 2.0,
            series: float.iter().chain(double).map(ratios).collect(),
        },
        Panel {
            title: "Scalar calls: our time over glibc's",
            most: 4.0,
            series: [float_scalars, double_scalars].map(ratios).into(),
        },
        Panel { title: "Worst float error here, in ulp", most: 4.0, series: errors },
    ];
    std::fs::write(path, chart::svg(&names, &panels)).expect("the chart's file is writable");
}
