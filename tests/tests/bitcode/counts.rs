//! Instruction counts are repeatable, so a longer function is a failure.

use builtins_gen::Profile;
use builtins_tests::bitcode::assembly::is_spill;
use builtins_tests::bitcode::counts::{GPUS, WIDTHS, call, compare, compare_some, count, totals};
use builtins_tests::bitcode::{
    GFX900, GFX1030, GFX1100, Machine, SM_80, everyday, ieee_options, losses, options, targets,
    transcendental,
};

/// The target is that this is empty. Each line is a processor, a call, our count and libclc's.
const LOSSES: &str = include_str!("losses.txt");

fn is_no_longer_than_libclc(gpu: Machine, overloads: usize) {
    let is_narrowed = std::env::var_os(builtins_tests::oracle::ONLY_VARIABLE).is_some();
    let rows = compare_some(gpu, options(Profile::Native, ""), &WIDTHS, |all| {
        assert!(is_narrowed || all.len() == overloads, "libclc also has {} overloads", all.len());
        let is_listed = |overload: &_| LOSSES.contains(&format!("{} {} ", gpu.name(), call(overload)));
        let (listed, rest): (Vec<_>, _) = all.into_iter().partition(is_listed);
        [listed, builtins_tests::sample(rest, gpu.name(), 1200)].concat()
    });
    let lost = rows.iter().filter(|row| row.ours > row.libclc);
    let mut found =
        Vec::from_iter(lost.map(|row| format!("{} {} {} {}", gpu.name(), row.call, row.ours, row.libclc)));
    let is_compared =
        |line: &&str| rows.iter().any(|row| line.starts_with(&format!("{} {} ", gpu.name(), row.call)));
    let mut listed = Vec::from_iter(LOSSES.lines().filter(is_compared));
    found.sort();
    listed.sort();
    assert!(found == listed, "the overloads that are longer than libclc's are now:\n{}", found.join("\n"));
    if !is_narrowed {
        assert_eq!(listed.len(), LOSSES.lines().filter(|line| line.starts_with(gpu.name())).count());
        let (ours, libclc) = totals(&rows);
        assert!(ours < libclc, "{ours} instructions in all, and libclc has {libclc}");
    }
}

macro_rules! on_each_gpu {
    ($($test:ident: $gpu:ident, $overloads:literal;)*) => {$(
        #[test]
        #[ignore = "needs clang 22 and libclc; run cargo xtask test"]
        fn $test() {
            is_no_longer_than_libclc($gpu, $overloads);
        }
    )*};
}

// libclc has no half for NVIDIA.
on_each_gpu! {
    gfx900_has_only_the_listed_losses: GFX900, 4470;
    gfx1030_has_only_the_listed_losses: GFX1030, 4470;
    gfx1100_has_only_the_listed_losses: GFX1100, 4470;
    sm_80_has_only_the_listed_losses: SM_80, 3833;
}

#[test]
#[ignore = "needs clang 22 and libclc; run cargo xtask test"]
fn everyday_calls_are_within_three_times_libclc_and_with_ieee_a_quarter_more() {
    let libclc: usize = everyday::libclc().iter().sum();
    for (options, most) in
        [(options(Profile::Exact, ""), 3 * libclc), (ieee_options(""), libclc + libclc / 4)]
    {
        let counts = everyday::ours(options);
        assert!(counts.iter().sum::<usize>() <= most, "{counts:?} come to more than {most}");
    }
}

#[test]
#[ignore = "needs clang 22 and libclc; run cargo xtask test"]
fn with_ieee_the_whole_library_is_at_most_a_quarter_longer_than_libclc() {
    let widths = if builtins_tests::is_full_run() { &WIDTHS[..] } else { &WIDTHS[..1] };
    for gpu in [GFX1100, SM_80] {
        let mut options = ieee_options("");
        options.only = builtins_tests::everything();
        let (ours, libclc) = totals(&compare(gpu, options, widths));
        assert!(4 * ours <= 5 * libclc, "{}: {ours} instructions, and libclc has {libclc}", gpu.name());
    }
}

#[test]
#[ignore = "needs clang 22 and libclc; run cargo xtask test"]
fn arithmetic_dot_and_loads_are_within_their_limits_and_use_no_scratch_memory() {
    let failures = targets::measure().into_iter().filter_map(|row| {
        let (call, limit) = (&row.call, row.limit());
        let is_wrong = !(1..=limit).contains(&row.ours.len()) || row.ours.iter().any(|line| is_spill(line));
        is_wrong.then(|| format!("{} on {} may have {limit}: {:#?}", call.text, call.operand, row.ours))
    });
    let failures = Vec::from_iter(failures);
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
#[ignore = "needs clang 22 and libclc; run cargo xtask test"]
fn transcendentals_are_at_most_a_quarter_longer_than_libclc_and_use_no_scratch_memory() {
    let libclc = transcendental::libclc(GFX1100);
    let theirs: usize = libclc.iter().map(|it| it.all).sum();
    for (profile, most) in [(Profile::Exact, theirs + theirs / 4), (Profile::Native, theirs)] {
        let ours = transcendental::ours(GFX1100, options(profile, ""), true);
        assert_eq!(Vec::from_iter(ours.iter().filter(|it| it.spills).map(|it| &it.call)), [""; 0]);
        let compared = ours.iter().filter(|it| libclc.iter().any(|other| other.call == it.call));
        let total: usize = compared.map(|it| it.all).sum();
        assert!(libclc.len() == 72 && total <= most, "{profile:?} has {total}, and libclc {theirs}");
    }
}

#[test]
fn every_loss_has_a_reason() {
    for line in LOSSES.lines() {
        let (gpu, call) = line.split_once(' ').unwrap();
        assert!(GPUS.iter().any(|known| known.name() == gpu) && losses::reason(call).is_some(), "{line}");
    }
}

#[test]
#[ignore = "needs clang 22; run cargo xtask test"]
fn native_med3_is_one_instruction_a_lane_on_amd() {
    for gpu in [GFX900, GFX1030, GFX1100] {
        let counted = count(gpu, Profile::Native, &["med3"], "float", &[1, 2, 3, 4, 8]);
        assert_eq!(counted.len(), 5);
        for (overload, instructions) in counted {
            let are_medians = instructions.iter().all(|line| line.starts_with("v_med3_f32"));
            assert!(
                are_medians && instructions.len() == usize::from(overload.lanes),
                "{overload}: {instructions:#?}"
            );
        }
    }
}

#[test]
#[ignore = "needs clang 22; run cargo xtask test"]
fn exact_fmin_is_at_most_nine_instructions_on_gfx1100() {
    let [(_, instructions)] = &count(GFX1100, Profile::Exact, &["fmin"], "float", &[1])[..] else {
        panic!("fmin has one scalar overload on float");
    };
    assert!((1..=9).contains(&instructions.len()), "{instructions:#?}");
}
