//! The program of docs/tutorial.md. It runs `kernel.cl` on every OpenCL device, and compares the bits with Rust's.

mod device;

use std::error::Error;

use builtins::{exp, pow, sin};

fn shade(x: f32) -> f32 {
    exp(-x) * sin(x) + 0.1 * pow(x, 1.5)
}

fn main() -> Result<(), Box<dyn Error>> {
    let source = std::fs::read_to_string("kernel.cl").map_err(|cause| format!("kernel.cl: {cause}"))?;
    let inputs = Vec::from_iter((0..10_000).map(|step| step as f32 / 1000.0));
    for (name, device) in device::all()? {
        let results = device::run(device, &source, &inputs)?;
        let differing = inputs.iter().zip(results).filter(|&(&x, y)| shade(x).to_bits() != y.to_bits());
        println!("{name}: {} of {} differ from Rust", differing.count(), inputs.len());
    }
    Ok(())
}
