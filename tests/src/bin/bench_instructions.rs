//! Instruction counts on GPUs against libclc's, as Markdown. `BUILTINS_ONLY` narrows it.

use builtins_gen::Profile;
use builtins_tests::bitcode::GFX1100;
use builtins_tests::bitcode::counts::{GPUS, Row, compare, count};
use builtins_tests::bitcode::losses::reason;

fn main() {
    let tables = GPUS.map(|gpu| (gpu, compare(gpu)));
    println!("### The native profile against libclc 22, over scalars and widths 2 and 4\n");
    println!("| Processor | Overloads | Shorter | Equal | Longer | Our instructions | libclc's | Ratio |");
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    for (gpu, rows) in &tables {
        let rows_where = |order| rows.iter().filter(|row| row.ours.cmp(&row.libclc) == order).count();
        let [shorter, equal, longer] = [0, 1, 2].map(|count| rows_where(count.cmp(&1)));
        let (ours, libclc) =
            rows.iter().fold((0, 0), |(ours, libclc), row| (ours + row.ours, libclc + row.libclc));
        let (name, all, ratio) = (gpu.name(), rows.len(), ours as f64 / libclc as f64);
        println!("| {name} | {all} | {shorter} | {equal} | {longer} | {ours} | {libclc} | {ratio:.2} |");
    }

    println!("\n### Every overload that is longer somewhere: ours / libclc's\n");
    println!("| Overload | {} | Why |\n|---|--:|--:|--:|--:|---|", GPUS.map(|gpu| gpu.name()).join(" | "));
    let mut lost: Vec<&Row> = Vec::new();
    for row in tables.iter().flat_map(|(_, rows)| rows).filter(|row| row.ours > row.libclc) {
        if lost.iter().all(|listed| listed.call != row.call) {
            lost.push(row);
        }
    }
    lost.sort_by_key(|row| row.call.split('(').next());
    for Row { call, .. } in lost {
        let cell = |rows: &[Row]| match rows.iter().find(|row| row.call == *call) {
            Some(row) if row.ours > row.libclc => format!("**{} / {}**", row.ours, row.libclc),
            Some(row) => format!("{} / {}", row.ours, row.libclc),
            None => "not in libclc".to_owned(),
        };
        let cells = Vec::from_iter(tables.iter().map(|(_, rows)| cell(rows))).join(" | ");
        println!("| `{call}` | {cells} | {} |", reason(call).unwrap_or("Not explained"));
    }

    println!("\n### The core builtins on float, for gfx1100\n\n| Builtin | Exact | Native |\n|---|--:|--:|");
    let names = ["isfinite", "isinf", "isnan", "isnormal", "fmin", "fmax", "clamp", "min3", "max3", "med3"];
    let [exact, native] =
        [Profile::Exact, Profile::Native].map(|profile| count(GFX1100, profile, &names, "float", &[1]));
    for ((overload, exact), (_, native)) in exact.iter().zip(&native) {
        println!("| `{}` | {} | {} |", overload.name, exact.len(), native.len());
    }
}
