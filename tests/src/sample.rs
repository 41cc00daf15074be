//! What the default run takes of a large set, so that a suite's time does not grow with the library.

use std::collections::HashSet;

use builtins_core::overload::Overload;
use builtins_gen::internal::inputs::Random;

/// Whether `--full` asks for what the default run only samples.
pub fn is_full_run() -> bool {
    std::env::var_os("BUILTINS_FULL").is_some()
}

/// Whether the run is full, or `BUILTINS_ONLY` leaves so little that it can afford as much.
pub fn is_thorough_run() -> bool {
    is_full_run() || std::env::var_os(crate::oracle::ONLY_VARIABLE).is_some()
}

/// What the suites draw their samples with: `BUILTINS_SEED`, or else a fixed number.
pub fn seed() -> u64 {
    std::env::var("BUILTINS_SEED").map_or(1, |seed| seed.parse().expect("BUILTINS_SEED is a number"))
}

/// `count` of the overloads, in their order, drawn by the seed and `subject`. A full run gets them all.
///
/// Every builtin is there, even beyond `count`. As far as `count` goes, each is then there as a scalar and as
/// a vector, then at each type, and then both ways at each choice of types.
pub fn sample(overloads: Vec<Overload>, subject: &str, count: usize) -> Vec<Overload> {
    sample_by(overloads, |overload| overload, subject, count)
}

/// As [`sample`], of things that each have an overload.
pub fn sample_by<T>(all: Vec<T>, overload: impl Fn(&T) -> &Overload, subject: &str, count: usize) -> Vec<T> {
    if is_full_run() {
        return all;
    }
    let chosen = draw(&Vec::from_iter(all.iter().map(overload)), Random::new(seed(), subject), count);
    all.into_iter().enumerate().filter(|(index, _)| chosen.contains(index)).map(|(_, it)| it).collect()
}

fn draw(overloads: &[&Overload], mut random: Random, count: usize) -> HashSet<usize> {
    let mut order = Vec::from_iter(0..overloads.len());
    order.sort_by_cached_key(|_| random.bits());
    let mut chosen = HashSet::new();
    for round in 0..5 {
        let covers = |index: usize| {
            let Overload { builtin, type_args, lanes, .. } = overloads[index];
            let (types, form) = match round {
                0 => (&[][..], 0),
                1 => (&[][..], usize::from(*lanes > 1)),
                2 => (&type_args[..type_args.len().min(1)], 0),
                3 => (&type_args[..], usize::from(*lanes > 1)),
                _ => (&[][..], index),
            };
            (builtin.name(), types, form)
        };
        let mut covered = HashSet::<_>::from_iter(chosen.iter().copied().map(covers));
        for &index in &order {
            if (round == 0 || chosen.len() < count) && covered.insert(covers(index)) {
                chosen.insert(index);
            }
        }
    }
    chosen
}

#[test]
fn a_sample_has_every_builtin_then_every_type_and_follows_the_seed() {
    let library = builtins_gen::Library::standard();
    let of = |name| builtins_gen::internal::definitions(&library).get(name).unwrap().overloads();
    let all = ["fmin", "max", "convert"].map(of).concat();
    let drawn = |seed, count| draw(&Vec::from_iter(&all), Random::new(seed, ""), count);
    let types = |indices: HashSet<usize>| {
        HashSet::<_>::from_iter(indices.into_iter().map(|at| (all[at].builtin.name(), all[at].type_args[0])))
    };
    assert_eq!([0, 40, usize::MAX].map(|count| drawn(1, count).len()), [3, 40, all.len()]);
    assert_eq!(types(drawn(1, 40)), types((0..all.len()).collect()));
    assert!(drawn(1, 40) == drawn(1, 40) && drawn(1, 40) != drawn(2, 40));
}
