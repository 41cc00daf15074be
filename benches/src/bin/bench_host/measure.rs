//! Interleaved timing.

use std::time::{Duration, Instant};

use builtins::__private::InstructionSet;
use builtins_benches::{Buffers, Kernel};

/// A kernel, if the row has it, and the instruction set for the slice forms of the default build.
pub type Contender<'a> = (Option<&'a Kernel>, InstructionSet);

/// Short, so that many batches pass with no interruption.
const BATCH: Duration = Duration::from_micros(30);

/// Nanoseconds a call for each contender, or NaN where there is none. They take turns, and each keeps
/// its best round on any of the placements.
pub fn race<const N: usize>(placements: &mut [Buffers], contenders: [Contender; N]) -> [f64; N] {
    let times = placements.iter_mut().map(|buffers| race_on(buffers, contenders));
    times.fold([f64::NAN; N], |best, times| std::array::from_fn(|at| best[at].min(times[at])))
}

fn race_on<const N: usize>(buffers: &mut Buffers, contenders: [Contender; N]) -> [f64; N] {
    let rounds = match buffers.bytes().0[0].len() {
        ..10_000_000 => 30,
        _ => 5,
    };
    let mut time = |(kernel, set): Contender, calls: u32| {
        let Some(kernel) = kernel else { return f64::NAN };
        set.force();
        let start = Instant::now();
        kernel(buffers, calls);
        start.elapsed().as_nanos() as f64 / f64::from(calls)
    };
    let mut best = contenders.map(|contender| time(contender, 1));
    for _ in 0..rounds {
        for (best, contender) in best.iter_mut().zip(contenders) {
            *best = best.min(time(contender, (BATCH.as_nanos() as f64 / *best).ceil() as u32));
        }
    }
    best
}
