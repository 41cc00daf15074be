//! The definitions against formulas of another kind, and the host against the generator.

use std::path::Path;
use std::process::Command;

use builtins_gen::{Library, ScalarType, Value};
use builtins_tools::follow_guide;
use numerics::fp8::{from_e4m3, to_e4m3};
use numerics::hash::pcg_hash;
use numerics::srgb::{from_srgb, to_srgb};
use numerics::words::{euclid, unpack};

const FOLDER: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn the_program_prints_what_the_guide_shows() {
    follow_guide(Path::new(FOLDER), "cargo run -q -p numerics", || {
        Command::new(env!("CARGO_BIN_EXE_numerics"))
    });
}

#[test]
fn srgb_follows_its_power_law() {
    for byte in 0..=255 {
        let encoded = f64::from(byte) / 255.0;
        let light = if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) };
        assert!((f64::from(from_srgb(byte)) - light).abs() <= 1e-6 * light, "{byte}");
        assert_eq!(to_srgb(light as f32), byte);
    }
    assert_eq!([f32::NAN, -1.0, 2.0].map(to_srgb), [0, 0, 255]);
}

#[test]
fn e4m3_is_the_nearest_of_its_numbers() {
    let value = |code: u8| match (i32::from(code >> 3), f32::from(code & 7) / 8.0) {
        (0, fraction) => fraction / 64.0,
        (exponent, fraction) => (1.0 + fraction) * 2f32.powi(exponent - 7),
    };
    for code in 0..0x7e {
        assert_eq!([from_e4m3(code), from_e4m3(code + 0x81)], [value(code), -value(code + 1)]);
        let tie = (value(code) + value(code + 1)) / 2.0;
        let around = [value(code), tie.next_down(), tie, -tie.next_up()];
        assert_eq!(around.map(to_e4m3), [code, code, code + code % 2, code + 0x81]);
    }
    assert_eq!([f32::INFINITY, f32::NAN].map(to_e4m3), [0x7e, 0x7f]);
}

#[test]
fn the_generator_gives_the_hosts_bits() {
    let library = Library::standard().with_files([Path::new(FOLDER).join("src/lib.rs")]).unwrap();
    let eval = |name: &str, ty: ScalarType, args: &[u32]| {
        let args = Vec::from_iter(args.iter().map(|&bits| Value::new(ty, &[bits.into()]).unwrap()));
        let results = library.eval_all(name, &args).unwrap();
        Vec::from_iter(results.iter().flat_map(Value::lanes).map(|&bits| bits as u32))
    };
    for byte in 0..=255 {
        let (word, other) = (pcg_hash(u32::from(byte)), u32::from(byte) * 30);
        let float = f32::from_bits(0x3a00_0000 + word % 0x0a00_0000);
        assert_eq!(eval("pcg_hash", ScalarType::U32, &[byte.into()]), [word]);
        assert_eq!(eval("unpack", ScalarType::U32, &[word]), unpack(word).to_array().map(f32::to_bits));
        assert_eq!(eval("euclid", ScalarType::U32, &[word, other]), <[u32; 2]>::from(euclid(word, other)));
        assert_eq!(eval("from_srgb", ScalarType::U8, &[byte.into()]), [from_srgb(byte).to_bits()]);
        assert_eq!(eval("from_e4m3", ScalarType::U8, &[byte.into()]), [from_e4m3(byte).to_bits()]);
        assert_eq!(eval("to_srgb", ScalarType::F32, &[float.to_bits()]), [u32::from(to_srgb(float))]);
        assert_eq!(eval("to_e4m3", ScalarType::F32, &[float.to_bits()]), [u32::from(to_e4m3(float))]);
    }
}
