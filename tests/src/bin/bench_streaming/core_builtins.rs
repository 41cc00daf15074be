//! The ten core builtins.

use builtins_core::Type;
use builtins_gen::internal::device::opencl::{Buffer, Context};

use crate::{BYTES, header, median_ratio};

pub const HEADING: &str = "Our time over the runtime's own; the target is at most 1.1, and misses are bold.
No runtime has the last three, so there its own minimum and maximum are nested.";

const ROUNDS: usize = 41;
const TARGET_RATIO: f64 = 1.1;
const TYPES: [&str; 9] =
    ["half8", "float", "float4", "double", "double4", "uchar16", "short8", "int", "ulong4"];

/// A builtin, its arguments, and what a kernel writes without us. `MIN` and `MAX` fit the type.
const CALLS: [(&str, &str, &str); 10] = [
    ("isfinite", "x", "isfinite(x)"),
    ("isinf", "x", "isinf(x)"),
    ("isnan", "x", "isnan(x)"),
    ("isnormal", "x", "isnormal(x)"),
    ("fmin", "x, y", "fmin(x, y)"),
    ("fmax", "x, y", "fmax(x, y)"),
    ("clamp", "x, y, z", "clamp(x, y, z)"),
    ("min3", "x, y, z", "MIN(MIN(x, y), z)"),
    ("max3", "x, y, z", "MAX(MAX(x, y), z)"),
    ("med3", "x, y, z", "MAX(MIN(x, y), MIN(MAX(x, y), z))"),
];

pub fn measure(context: &Context) {
    let types = TYPES.map(|name| Type::from_name(name).unwrap());
    let has = |ty: &&Type| ty.scalar.bits() != 16 || ty.scalar.is_int() || context.device.has("cl_khr_fp16");
    let types = Vec::from_iter(types.iter().filter(has).copied());
    // Every type reads these as normal numbers, with `y` below `z`, so both contenders must agree.
    let buffers = [(0x9f, 0x20), (0x1f, 0x20), (0x1f, 0x40), (0, 0)]
        .map(|(random_bits, base)| context.buffer(&random_bytes(random_bits, base)).unwrap());
    let columns = Vec::from_iter(types.iter().map(|&ty| column(context, ty, &buffers.each_ref())));

    println!("| Builtin | {} |", Vec::from_iter(types.iter().map(Type::to_string)).join(" | "));
    println!("|---|{}", "--:|".repeat(types.len()));
    for (row, (name, ..)) in CALLS.iter().enumerate() {
        let cell = |column: &Vec<Option<f64>>| match column[row] {
            Some(ratio) if (ratio * 100.0).round() / 100.0 > TARGET_RATIO => format!("**{ratio:.2}**"),
            Some(ratio) => format!("{ratio:.2}"),
            None => String::new(),
        };
        println!("| `{name}` | {} |", Vec::from_iter(columns.iter().map(cell)).join(" | "));
    }
}

fn random_bytes(random_bits: u8, base: u8) -> Vec<u8> {
    let mut state = u32::from(random_bits) + u32::from(base);
    let byte = |_| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 24) as u8 & random_bits | base
    };
    Vec::from_iter((0..1 << 20).map(byte)).repeat(BYTES >> 20)
}

/// The ratio for each of [`CALLS`] that the type has.
fn column(context: &Context, ty: Type, buffers: &[&Buffer<'_>; 4]) -> Vec<Option<f64>> {
    let applies = |args: &str| ty.scalar.is_float() || args.contains('z');
    let mut source = header(&CALLS.map(|(name, ..)| name), ty, &[]);
    let float = if ty.scalar.is_float() { "f" } else { "" };
    source += &format!("#define MIN {float}min\n#define MAX {float}max\n");
    for (name, args, own) in CALLS.into_iter().filter(|(_, args, _)| applies(args)) {
        for (side, call) in [("ours", format!("bi_{name}({args})").as_str()), ("own", own)] {
            source += &format!(
                "kernel void {side}_{name}(global const {ty} *xs, global const {ty} *ys, global const {ty} *zs, \
                 global char *out) {{ size_t i = get_global_id(0); {ty} x = xs[i], y = ys[i], z = zs[i]; \
                 ((global {} *)out)[i] = {call}; }}\n",
                match args {
                    "x" if ty.is_vector() => ty.with_scalar(ty.scalar.signed()).to_string(),
                    "x" => "int".to_owned(),
                    _ => ty.to_string(),
                }
            );
        }
    }
    let program = context.build(&source, "").unwrap();
    let work_items = BYTES * 8 / (ty.scalar.bits() as usize * usize::from(ty.lanes));
    let ratio = |name: &str| {
        let launch =
            |side: &str| program.launch(&format!("{side}_{name}"), work_items, None, buffers).unwrap();
        // The first launch also compiles.
        let [ours, own] = ["ours", "own"].map(|side| (launch(side), buffers[3].read().unwrap()).1);
        assert!(ours == own, "{name} on {ty} differs from the runtime's");
        median_ratio(ROUNDS, launch)
    };
    CALLS.iter().map(|(name, args, _)| applies(args).then(|| ratio(name))).collect()
}
