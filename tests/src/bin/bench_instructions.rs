//! Instruction counts on GPUs against libclc's, as Markdown. `BUILTINS_ONLY` narrows the totals, and
//! the argument `kernels` or `transcendental` prints that part alone.

use builtins_gen::Profile::{Exact, Native};
use builtins_tests::bitcode::counts::{GPUS, Row, WIDTHS, compare, totals};
use builtins_tests::bitcode::losses::reason;
use builtins_tests::bitcode::targets::{Measured, Peer, measure};
use builtins_tests::bitcode::{
    GFX1100, Machine, SM_80, everyday, ieee_options, kernels, options, transcendental,
};

fn main() {
    match std::env::args().nth(1).as_deref() {
        Some("kernels") => return whole_kernels(),
        Some("transcendental") => return transcendental_calls(),
        _ => {}
    }
    whole_kernels();
    transcendental_calls();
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

fn whole_kernels() {
    for gpu in [GFX1100, SM_80] {
        let [exact, ieee, native] =
            [options(Exact, ""), ieee_options(""), options(Native, "")].map(|it| kernels::ours(gpu, it));
        let columns = [exact, ieee, native, kernels::libclc(gpu)];
        println!("### Whole kernels on {}: instructions, and registers\n", gpu.name());
        println!("| Kernel | Exact | Exact, `ieee` | Native | libclc 22 |\n|---|--:|--:|--:|--:|");
        let row = |name: &str, cell: &dyn Fn(&[kernels::Compiled; 6]) -> String| {
            println!("| {name} | {} |", columns.each_ref().map(cell).join(" | "));
        };
        for (at, name) in kernels::KERNELS.into_iter().enumerate() {
            row(&format!("`{name}`"), &|column| {
                format!("{}, {}", column[at].instructions, column[at].registers)
            });
        }
        row("Total", &|column| kernels::total(column).to_string());
        row("Over libclc", &|column| {
            format!("{:.2}", kernels::total(column) as f64 / kernels::total(&columns[3]) as f64)
        });
        if !gpu.is_amd() {
            let written =
                |column: &[kernels::Compiled; 6]| column.iter().map(|it| it.written).sum::<usize>() as f64;
            row("The same in PTX", &|column| format!("{:.2}", written(column) / written(&columns[3])));
        }
        println!();
    }
}

fn transcendental_calls() {
    for gpu in [GFX1100, SM_80] {
        let [exact, native] = [Exact, Native].map(|it| transcendental::ours(gpu, options(it, ""), false));
        let common = [Exact, Native].map(|it| transcendental::common_paths(gpu, options(it, "")));
        let libclc = transcendental::libclc(gpu);
        println!("### Transcendental functions on {}, with their helpers\n", gpu.name());
        println!(
            "| Call | Exact | Its common path | Native | Its common path | libclc 22 |\n|---|--:|--:|--:|--:|--:|"
        );
        let row = |name: &str, is_counted: &dyn Fn(usize) -> bool| {
            let total = |column: &Vec<transcendental::Length>| {
                (0..column.len())
                    .filter(|&at| is_counted(at))
                    .map(|at| column[at].all)
                    .sum::<usize>()
                    .to_string()
            };
            println!(
                "| {name} | {} |",
                [&exact, &common[0], &native, &common[1], &libclc].map(total).join(" | ")
            );
        };
        libclc
            .iter()
            .enumerate()
            .for_each(|(own, length)| row(&format!("`{}`", length.call), &|at| at == own));
        row(&format!("All {}", libclc.len()), &|_| true);
        let straight = libclc.iter().filter(|it| !it.branches).count();
        row(&format!("The {straight} that have no branch in libclc"), &|at| !libclc[at].branches);
        println!();
    }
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
