//! Pins the bits of every reproducible builtin to the revision.

use std::path::PathBuf;

use builtins::__private::InstructionSet;
use builtins_core::expand::Lowering;
use builtins_core::float::Format;
use builtins_core::ir::Interpreter;
use builtins_core::library::Library;
use builtins_core::overload::Overload;
use builtins_core::{Scalar, Value};

use crate::function::{Block, Hosted, names_in, scalar_overload};
use crate::precision::{Precision, two_to};
use crate::random::{Random, digest};

const ON_THE_HOST: usize = 1 << 16;
const INTERPRETED: usize = 1 << 10;

pub fn path() -> PathBuf {
    builtins_tools::repository().join(format!("tests/accuracy/revisions/{}.txt", builtins::REVISION))
}

/// The text of that file. Float and double come from the host, in which every form and instruction set must
/// agree with the interpreter. The 16-bit types come from the interpreter.
pub fn text(library: &Library) -> Result<String, String> {
    let mut text =
        "# Written once, by `cargo accuracy checksums`: half, bfloat, float and double.\n".to_owned();
    for name in [&["rsqrt"], &names_in(library, "transcendental")[..]].concat() {
        let short = |scalar| digest(interpreted(&scalar_overload(library, name, scalar)));
        let sums = [
            short(Scalar::F16),
            short(Scalar::BF16),
            hosted::<f32>(library, name)?,
            hosted::<f64>(library, name)?,
        ];
        text += &format!("{name} {}\n", sums.map(|sum| format!("{sum:016x}")).join(" "));
    }
    Ok(text)
}

/// Most arguments are of a size that programs use. The rest are any bits, tiny, round or not finite.
fn inputs(overload: &Overload, count: usize) -> Vec<[u64; 2]> {
    let mut random = Random::new(0, "checksum");
    let mut argument = |position: usize| {
        let scalar = overload.params[position.min(overload.params.len() - 1)].scalar;
        let size = random.either_sign(-6, 7);
        let [edge, round] =
            [size * random.pick(&[8.0, two_to(-130), two_to(-1030)]), (2.0 * size).round() / 2.0];
        let number = random.pick(&[size, size, size, size, size, edge, round, round / 0.0]);
        let bits = Format::of(scalar).map_or(number as i64 as u64, |format| format.encode(number));
        (if random.below(8) == 0 { random.bits() } else { bits }) & scalar.mask()
    };
    (0..count).map(|_| [argument(0), argument(1)]).collect()
}

/// The bits of each result of each input in turn.
fn interpreted(overload: &Overload) -> Vec<u64> {
    let body = overload.expand(&Lowering::default());
    let mut interpreter = Interpreter::new(&body);
    let results = inputs(overload, INTERPRETED).into_iter().flat_map(|bits| {
        let args = overload.params.iter().zip(bits).map(|(ty, bits)| Value::scalar(ty.scalar, bits));
        interpreter.run_all(&Vec::from_iter(args))
    });
    results.map(|value| value.lanes()[0]).collect()
}

fn hosted<F: Precision + Hosted>(library: &Library, name: &str) -> Result<u64, String> {
    let (overload, mut block) = (scalar_overload(library, name, F::SCALAR), Block::<F>::default());
    for [x, y] in inputs(&overload, ON_THE_HOST) {
        block.x.push(F::with_bits(x));
        block.y.push(F::with_bits(y));
        block.n.push(y as i32);
    }
    block.make_room();
    let results = |form: fn(&mut Block<F>)| {
        let mut block = block.clone();
        form(&mut block);
        let second = |at: usize| block.second[at].bits() | u64::from(block.sign[at].cast_unsigned());
        let of =
            |at: usize| [block.result[at].bits(), second(at)].into_iter().take(overload.results().count());
        Vec::from_iter((0..ON_THE_HOST).flat_map(of))
    };
    let [slices, scalars] = F::forms(name).expect("a name in the table");
    let expected = results(scalars);
    if !expected.starts_with(&interpreted(&overload)) {
        return Err(format!("{overload} differs between the host and the interpreter"));
    }
    for set in InstructionSet::available() {
        set.force();
        if results(slices) != expected {
            return Err(format!("{overload} differs between scalars and slices on {set:?}"));
        }
    }
    Ok(digest(expected))
}
