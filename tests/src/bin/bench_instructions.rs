//! Instruction counts on GPUs against libclc's, as Markdown. `BUILTINS_ONLY` narrows the totals, and
//! the argument `transcendental` stops after that family.

use builtins_gen::Profile::{Exact, Native};
use builtins_tests::bitcode::counts::{GPUS, Row, WIDTHS, compare, totals};
use builtins_tests::bitcode::losses::reason;
use builtins_tests::bitcode::targets::{Measured, Peer, measure};
use builtins_tests::bitcode::{GFX1100, Machine, SM_80, everyday, ieee_options, options, transcendental};

fn main() {
    transcendental_calls();
    if std::env::args().nth(1).is_some_and(|part| part == "transcendental") {
        return;
    }
    everyday_calls();
    limited_calls();

    println!("\n### Every overload that libclc 22 has, at widths 1, 2 and 4\n");
    println!(
        "| Bodies | Processor | Overloads | Shorter | Equal | Longer | Our instructions | libclc's | Ratio |"
    );
    println!("|---|---|--:|--:|--:|--:|--:|--:|--:|");
    for (bodies, options) in [("Exact", options(Exact, "")), ("Exact, `ieee`", ieee_options(""))] {
        for gpu in [GFX1100, SM_80] {
            summary(bodies, gpu, &compare(gpu, options.clone(), &WIDTHS));
        }
    }
    let native = GPUS.map(|gpu| compare(gpu, options(Native, ""), &WIDTHS));
    GPUS.into_iter().zip(&native).for_each(|(gpu, rows)| summary("Native", gpu, rows));
    losses(&native);
}

fn transcendental_calls() {
    println!("### Transcendental functions: all instructions, and those on the shortest path\n");
    let of_gpu = |gpu| {
        let ours = [options(Exact, ""), options(Native, "")].map(|it| transcendental::ours(gpu, it, false));
        ours.into_iter().chain([transcendental::libclc(gpu)]).collect::<Vec<_>>()
    };
    let columns = std::thread::scope(|scope| {
        let of_amd = scope.spawn(|| of_gpu(GFX1100));
        let of_nvidia = of_gpu(SM_80);
        Vec::from_iter(of_amd.join().expect("it compiles").into_iter().chain(of_nvidia))
    });
    println!("| Call | gfx1100: exact | Native | libclc 22 | sm_80: exact | Native | libclc 22 |");
    println!("|---|{}", "--:|".repeat(columns.len()));
    let row = |name: &str, calls: std::ops::Range<usize>| {
        let cell = |column: &Vec<transcendental::Length>| {
            let sum = |count: fn(&transcendental::Length) -> usize| {
                column[calls.clone()].iter().map(count).sum::<usize>()
            };
            format!("{}, {}", sum(|it| it.all), sum(|it| it.shortest))
        };
        println!("| {name} | {} |", Vec::from_iter(columns.iter().map(cell)).join(" | "));
    };
    columns[0].iter().enumerate().for_each(|(at, length)| row(&format!("`{}`", length.call), at..at + 1));
    row("Total", 0..columns[0].len());
    println!();
}

fn everyday_calls() {
    let [exact, ieee, native] =
        [options(Exact, ""), ieee_options(""), options(Native, "")].map(everyday::ours);
    let columns = [exact, ieee, native, everyday::libclc()];
    println!("### Everyday calls on gfx1100\n");
    println!("| Call | Exact | Exact, `ieee` | Native | libclc 22 |\n|---|--:|--:|--:|--:|");
    let row = |name: &str, cell: &dyn Fn(&[usize]) -> String| {
        println!("| {name} | {} |", columns.each_ref().map(|counts| cell(counts)).join(" | "));
    };
    for (index, (_, ty, call)) in everyday::CALLS.iter().enumerate() {
        row(&format!("`{call}` on `{ty}`"), &|counts| counts[index].to_string());
    }
    let total = |counts: &[usize]| counts.iter().sum::<usize>();
    row("Total", &|counts| total(counts).to_string());
    row("Over libclc", &|counts| format!("{:.2}", total(counts) as f64 / total(&columns[3]) as f64));
}

fn limited_calls() {
    println!("\n### Arithmetic, `dot` and loads on gfx1100, with `ieee`; `mad` is native\n");
    println!("| Call | Peer | Ours / the peer's |\n|---|---|---|");
    for rows in measure().chunk_by(|a, b| a.call.text == b.call.text) {
        let cell = |row: &Measured| format!("`{}` {} / {}", row.call.operand, row.ours.len(), row.theirs);
        let peer =
            if let Peer::Clang(_) = rows[0].call.peer { "clang, correctly rounded" } else { "libclc 22" };
        println!(
            "| `{}` | {peer} | {} |",
            rows[0].call.text,
            Vec::from_iter(rows.iter().map(cell)).join(", ")
        );
    }
}

fn summary(bodies: &str, gpu: Machine, rows: &[Row]) {
    let rows_where = |order| rows.iter().filter(|row| row.ours.cmp(&row.libclc) == order).count();
    let [shorter, equal, longer] = [0, 1, 2].map(|count| rows_where(count.cmp(&1)));
    let (ours, libclc) = totals(rows);
    let (name, all, ratio) = (gpu.name(), rows.len(), ours as f64 / libclc as f64);
    println!(
        "| {bodies} | {name} | {all} | {shorter} | {equal} | {longer} | {ours} | {libclc} | {ratio:.2} |"
    );
}

/// `tables` has the rows of each of [`GPUS`].
fn losses(tables: &[Vec<Row>]) {
    println!("\n### Every native overload that is longer somewhere: ours / libclc's\n");
    println!("| Overload | {} | Why |\n|---|--:|--:|--:|--:|---|", GPUS.map(|gpu| gpu.name()).join(" | "));
    let mut lost: Vec<&Row> = Vec::new();
    for row in tables.iter().flatten().filter(|row| row.ours > row.libclc) {
        if lost.iter().all(|listed| listed.call != row.call) {
            lost.push(row);
        }
    }
    lost.sort_by_key(|row| row.call.split('(').next());
    for Row { call, .. } in lost {
        let cell = |rows: &Vec<Row>| match rows.iter().find(|row| row.call == *call) {
            Some(row) if row.ours > row.libclc => format!("**{} / {}**", row.ours, row.libclc),
            Some(row) => format!("{} / {}", row.ours, row.libclc),
            None => "not in libclc".to_owned(),
        };
        let cells = Vec::from_iter(tables.iter().map(cell)).join(" | ");
        println!("| `{call}` | {cells} | {} |", reason(call).unwrap_or("Not explained"));
    }
}
