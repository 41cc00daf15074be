//! A table for each target.

use builtins::__private::InstructionSet;
use builtins_benches::Author::{HalfSlice, HandAvx2, HandAvx512, OurScalars, OurVectors, Ours, Std, Wide};
use builtins_benches::{Data, Group, Kernel, Row};

use crate::Pair;
use crate::chart::Bar;
use crate::measure::{SMALL, Timer, best_set, buffers, by, placements};
use crate::summary::{self, Builds};
use crate::table::Cell::{AtLeast, AtMost, Ratio, Time};
use crate::table::Table;

/// Prints every table and then the summary, and returns the bars of the chart.
pub fn all(pairs: &[Pair], builds: &Builds, passes: usize) -> Vec<Bar> {
    let of = |group: Group| pairs.iter().filter(|pair| pair.default.group == group).collect::<Vec<_>>();
    let core = of(Group::Core);
    let default_core: Vec<&Row> = core.iter().map(|pair| &pair.default).collect();
    let (others_rows, vector_rows) = (of(Group::Other), of(Group::Vector));
    let in_cache = |timer: &mut Timer| {
        let (mut to_default, mut to_native) = (Vec::new(), Vec::new());
        let mut tables = vec![
            against_std(timer, &default_core, &mut to_default),
            against_native_peers(timer, &core, &mut to_native),
        ];
        tables.extend(against_intrinsics(timer, &default_core));
        tables.extend([others(timer, &others_rows), vectors(timer, &vector_rows)]);
        tables.extend([rare_paths(timer, &of(Group::Rare)), numerics(timer, &of(Group::Numerics))]);
        let against = |bars: Vec<Bar>, flags: &'static str, set: &'static str| {
            bars.into_iter()
                .map(move |(name, times)| (format!("{name}, peer at {flags} flags ({set})"), times))
        };
        let bars =
            against(to_default, "default", builds.default).chain(against(to_native, "native", builds.native));
        (tables, summary::times(timer, pairs, builds), Vec::from_iter(bars))
    };
    let (mut tables, times, bars) = Timer::repeat(passes, in_cache);
    tables.push(Timer::repeat(passes.div_ceil(10), |timer| against_copies(timer, &default_core)));
    tables.iter().for_each(|table| print!("{table}"));
    let tallies = Vec::from_iter(tables.into_iter().map(|table| table.tally));
    print!("\n### Summary\n\n{times}\n{}", summary::targets(&tallies));
    bars
}

pub fn quick(rows: &[&Row], passes: usize) {
    print!("{}", Timer::repeat(20 * passes, |timer| against_std(timer, rows, &mut Vec::new())));
}

fn has_avx512() -> bool {
    InstructionSet::available().count() >= 3
}

fn against_std(timer: &mut Timer, rows: &[&Row], bars: &mut Vec<Bar>) -> Table {
    let target = format!(
        "2,048 elements. f32 fmin, clamp and med3 are at least twice as fast on any machine. With AVX-512, isnan \
         is twice as fast and fmin 2.5 times. The further AVX-512 target is 3 times for those three, isnan 2.5 times, and f16 and bf16 8 times; that column is judged {}.",
        if has_avx512() { "here" } else { "on this machine's best set, which is not AVX-512" }
    );
    let columns =
        ["Ours", "Ours, aligned buffers", "std or half", "Times faster", "Against the further target"];
    let mut table = Table::new("Against std and half at default flags", &target, &columns);
    for row in rows.iter().filter(|row| row.group == Group::Core) {
        let (anywhere, with_avx512) = match (row.name, row.ty) {
            ("isnan", "f32") if has_avx512() => (Some(2.0), 2.5),
            ("fmin", "f32") if has_avx512() => (Some(2.5), 3.0),
            ("fmin" | "clamp" | "med3", "f32") => (Some(2.0), 3.0),
            ("isnan", "f32") => (None, 2.5),
            ("fmin" | "clamp" | "med3", "f16" | "bf16") => (None, 8.0),
            _ => continue,
        };
        let [ours, peer] = timer.race(&mut buffers(row), [by(row, Ours), by(row, Std)]);
        let [aligned] =
            timer.race(&mut placements(row.aligned_buffers, SMALL, Data::Ordinary), [by(row, Ours)]);
        if row.ty == "f32" {
            bars.push((row.name.to_owned(), peer / ours));
        }
        let anywhere = anywhere.map_or(Ratio(peer / ours), |least| AtLeast(peer / ours, least));
        table
            .line(row, &[Time(ours), Time(aligned), Time(peer), anywhere, AtLeast(peer / ours, with_avx512)]);
    }
    table
}

fn against_native_peers(timer: &mut Timer, pairs: &[&Pair], bars: &mut Vec<Bar>) -> Table {
    let target = "2,048 elements; ours is at default flags. f32 clamp and med3 are no slower than the faster \
                  peer, and fmin is within 1.5 times.";
    let columns = ["Ours", "std", "wide", "Ours / faster peer"];
    let mut table = Table::new("Against inexact peers at native flags", target, &columns);
    for Pair { default: row, native } in pairs.iter().filter(|pair| pair.native.kernel(Wide).is_some()) {
        let [ours, std, wide] =
            timer.race(&mut buffers(row), [by(row, Ours), by(native, Std), by(native, Wide)]);
        if row.ty == "f32" {
            bars.push((row.name.to_owned(), std.min(wide) / ours));
        }
        let ratio = match (row.name, row.ty, ours / std.min(wide)) {
            ("clamp" | "clamp, slice bounds" | "med3", "f32", ratio) => AtMost(ratio, 1.0),
            ("fmin", "f32", ratio) => AtMost(ratio, 1.5),
            (.., ratio) => Ratio(ratio),
        };
        table.line(row, &[Time(ours), Time(std), Time(wide), ratio]);
    }
    table
}

fn against_intrinsics(timer: &mut Timer, rows: &[&Row]) -> Vec<Table> {
    let sets: Vec<InstructionSet> = InstructionSet::available().collect();
    let mut tables = Vec::new();
    for (index, name, author) in [(1, "AVX2", HandAvx2), (2, "AVX-512", HandAvx512)] {
        let title = format!("Against hand-written {name} intrinsics");
        let Some(&set) = sets.get(index) else { continue };
        let target = format!("Our {name} loops are within 1.15 times exact {name} intrinsics.");
        let columns =
            ["Ours", "Intrinsics", "Ratio, 2,048", "Ratio, 2,047", "Ratio, with NaNs", "Ours, baseline"];
        let mut table = Table::new(&title, &target, &columns);
        for row in rows {
            let (ours, hand) = ((row.kernel(Ours), set), by(row, author));
            let [even, even_hand, baseline] = timer.race(&mut buffers(row), [ours, hand, (ours.0, sets[0])]);
            let [odd, odd_hand] =
                timer.race(&mut placements(row.buffers, SMALL - 1, Data::Ordinary), [ours, hand]);
            let [nans, nans_hand] =
                timer.race(&mut placements(row.buffers, SMALL, Data::Awkward), [ours, hand]);
            let [at_even, at_odd, at_nans] =
                [even / even_hand, odd / odd_hand, nans / nans_hand].map(|ratio| AtMost(ratio, 1.15));
            table.line(row, &[Time(even), Time(even_hand), at_even, at_odd, at_nans, Time(baseline)]);
        }
        tables.push(table);
    }
    tables
}

fn against_copies(timer: &mut Timer, rows: &[&Row]) -> Table {
    let target = "Each buffer has this size, less one element. The roof is `copy_from_slice` on one buffer, scaled \
                  to the bytes that the row reads and writes. At 64 MiB we are within 1.25 times of it.";
    let columns = ["1 MiB: ours", "Ours / std", "Ours / roof", "64 MiB: ours", "Ours / std", "Ours / roof"];
    let mut table = Table::new("Against the memory roof", target, &columns);
    let copy: Kernel = Box::new(|buffers, calls| {
        let ([input, ..], out) = buffers.bytes();
        (0..calls).for_each(|_| std::hint::black_box(&mut *out).copy_from_slice(input));
    });
    for rows in rows.chunk_by(|a, b| a.ty == b.ty) {
        let mut sizes = [1 << 20, 64 << 20]
            .map(|bytes| [(rows[0].buffers)(bytes / rows[0].element_size - 1, Data::Ordinary)]);
        for row in rows {
            let [cached, uncached] = sizes.each_mut().map(|buffers| {
                let [ours, std, copy] =
                    timer.race(buffers, [by(row, Ours), by(row, Std), (Some(&copy), best_set())]);
                (Time(ours), Ratio(ours / std), ours / (copy * (row.inputs + 1) as f64 / 2.0))
            });
            table.line(
                row,
                &[cached.0, cached.1, Ratio(cached.2), uncached.0, uncached.1, AtMost(uncached.2, 1.25)],
            );
        }
    }
    table
}

fn others(timer: &mut Timer, pairs: &[&Pair]) -> Table {
    let target = "2,048 elements; ours is at default flags. We are no slower than the peer at default flags, and \
                  within 1.25 times at native ones. half's time is the better of its loop and its slice conversion.";
    let columns = ["Ours", "Default flags", "Native flags", "Ours / default", "Ours / native"];
    let mut table = Table::new("Other builtins that std or half has", target, &columns);
    for Pair { default: row, native } in pairs {
        let contenders =
            [by(row, Ours), by(row, Std), by(row, HalfSlice), by(native, Std), by(native, HalfSlice)];
        let [ours, default, default_slice, native, native_slice] = timer.race(&mut buffers(row), contenders);
        let (default, native) = (default.min(default_slice), native.min(native_slice));
        let (to_default, to_native) = (AtMost(ours / default, 1.0), AtMost(ours / native, 1.25));
        table.line(row, &[Time(ours), Time(default), Time(native), to_default, to_native]);
    }
    table
}

fn vectors(timer: &mut Timer, pairs: &[&Pair]) -> Table {
    let target = "2,048 elements. A loop over `&[Float4]` or `&[Float16]` is within twice the flat slice. The loop \
                  is compiled with the user's flags, while the slice form picks its own instruction set.";
    let columns = ["Slice", "Native loop / slice", "Default loop / baseline slice", "Default loop / slice"];
    let mut table = Table::new("Loops over vector values", target, &columns);
    let baseline = InstructionSet::available().next().expect("the baseline");
    for Pair { default: row, native } in pairs {
        let contenders =
            [by(row, Ours), (row.kernel(Ours), baseline), by(row, OurVectors), by(native, OurVectors)];
        let [slice, baseline, default, native] = timer.race(&mut buffers(row), contenders);
        let judged = |ratio| {
            if matches!(row.detail, "Float4" | "Float16") { AtMost(ratio, 2.0) } else { Ratio(ratio) }
        };
        table.line(
            row,
            &[Time(slice), judged(native / slice), judged(default / baseline), judged(default / slice)],
        );
    }
    table
}

fn rare_paths(timer: &mut Timer, pairs: &[&Pair]) -> Table {
    let target = "2,048 elements, at default flags. A slice in which all are rare is within 1.5 times a loop over \
                  the same definition, with the best instruction set and with the baseline.";
    let columns = [
        "None rare",
        "None: baseline",
        "None: loop",
        "None: std",
        "1% rare",
        "1%: loop",
        "All rare",
        "All: loop",
        "All / loop",
        "All: baseline / loop",
    ];
    let mut table = Table::new("Rare paths", target, &columns);
    let baseline = InstructionSet::available().next().expect("the baseline");
    for Pair { default: row, .. } in pairs {
        let contenders = [by(row, Ours), (row.kernel(Ours), baseline), by(row, OurScalars), by(row, Std)];
        let [none, few, all] = [0, 1, 100]
            .map(|rare| timer.race(&mut placements(row.buffers, SMALL, Data::Rare(rare)), contenders));
        let times = none.into_iter().chain([few[0], few[2], all[0], all[2]]).map(Time);
        let ratios = [all[0], all[1]].map(|slice| AtMost(slice / all[2], 1.5));
        table.line(row, &Vec::from_iter(times.chain(ratios)));
    }
    table
}

fn numerics(timer: &mut Timer, pairs: &[&Pair]) -> Table {
    let target = "2,048 elements, or 512 vectors; ours is at default flags. The peer is std, the C library or the \
                  plain formula. Those of rsqrt, length and normalize promise less.";
    let columns = ["Ours", "Default flags", "Native flags", "Ours / default", "Ours / native"];
    let mut table = Table::new("Arithmetic and geometry", target, &columns);
    for Pair { default: row, native } in pairs {
        let [ours, default, native] =
            timer.race(&mut buffers(row), [by(row, Ours), by(row, Std), by(native, Std)]);
        table.line(
            row,
            &[Time(ours), Time(default), Time(native), Ratio(ours / default), Ratio(ours / native)],
        );
    }
    table
}
