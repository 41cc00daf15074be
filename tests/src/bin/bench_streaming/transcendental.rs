//! Six transcendental functions.

use builtins_core::Type;
use builtins_core::float::Format;
use builtins_gen::Feature;
use builtins_gen::internal::device::opencl::Context;
use builtins_gen::internal::inputs::Random;

use crate::{BYTES, header, median_ratio};

pub const HEADING: &str = "Our time over the runtime's own; the target is a geometric mean of at most 1.5.";

const ROUNDS: usize = 3;
const TYPES: [&str; 4] = ["float", "float8", "double", "double4"];
const BODIES: [(&str, &[Feature]); 2] = [("Exact", &[]), ("With `ieee`", &[Feature::Ieee])];
/// `x` is uniform in [-10, 10], and `y` in [0, 100].
const CALLS: [(&str, &str); 6] =
    [("exp", "x"), ("log", "y"), ("sin", "x"), ("tanh", "x"), ("atan", "x"), ("pow", "y, x")];

pub fn measure(context: &Context) {
    println!("| Type | Bodies | `{}` | Geometric mean |", CALLS.map(|(name, _)| name).join("` | `"));
    println!("|---|---|{}", "--:|".repeat(CALLS.len() + 1));
    for (ty, (bodies, features)) in TYPES.into_iter().flat_map(|ty| BODIES.map(|it| (ty, it))) {
        let ratios = row(context, Type::from_name(ty).unwrap(), features);
        let mean = ratios.iter().product::<f64>().powf(1.0 / CALLS.len() as f64);
        println!(
            "| `{ty}` | {bodies} | {} | {mean:.2} |",
            ratios.map(|ratio| format!("{ratio:.2}")).join(" | ")
        );
    }
}

fn row(context: &Context, ty: Type, features: &[Feature]) -> [f64; CALLS.len()] {
    let (format, size) = (Format::of(ty.scalar).unwrap(), ty.scalar.bits() as usize / 8);
    let mut random = Random::new(1, "streaming");
    let buffers = [(-10.0, 20.0), (0.0, 100.0), (0.0, 0.0)].map(|(least, span)| {
        let mut number = || format.encode(least + span * random.bits() as f64 / 2f64.powi(64)).to_le_bytes();
        let bytes = Vec::from_iter((0..(1 << 20) / size).flat_map(|_| number().into_iter().take(size)));
        context.buffer(&bytes.repeat(BYTES >> 20)).unwrap()
    });
    let mut source = header(&CALLS.map(|(name, _)| name), ty, features);
    for (name, args) in CALLS {
        for (side, prefix) in [("ours", "bi_"), ("own", "")] {
            source += &format!(
                "kernel void {side}_{name}(global const {ty} *xs, global const {ty} *ys, global {ty} *out) \
                 {{ size_t i = get_global_id(0); {ty} x = xs[i], y = ys[i]; out[i] = {prefix}{name}({args}); }}\n"
            );
        }
    }
    let (program, work_items) = (context.build(&source, "").unwrap(), BYTES / size / usize::from(ty.lanes));
    CALLS.map(|(name, _)| {
        let launch = |side: &str| {
            program.launch(&format!("{side}_{name}"), work_items, None, &buffers.each_ref()).unwrap()
        };
        // The first launch also compiles.
        let [ours, own] = ["ours", "own"].map(|side| (launch(side), buffers[2].read().unwrap()).1);
        let bits = |bytes: &[u8]| bytes.iter().rfold(0, |high, &byte| high << 8 | u64::from(byte));
        let mut pairs = ours.chunks(size).zip(own.chunks(size)).take(1000);
        assert!(
            pairs.all(|(ours, own)| bits(ours).abs_diff(bits(own)) <= 17),
            "{name} on {ty} is not the runtime's"
        );
        median_ratio(ROUNDS, launch)
    })
}
