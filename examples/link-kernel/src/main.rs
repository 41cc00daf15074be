//! The last step of a kernel compiler: links a SPIR-V module. Then runs it, and compares with the host.

use std::error::Error;
use std::{env, fs, ptr};

use builtins::{Float4, fmin, med3};
use builtins_gen::{Library, LinkOptions};
use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_ALL, Device, get_all_devices};
use opencl3::kernel::{ExecuteKernel, Kernel};
use opencl3::memory::{Buffer, CL_MEM_READ_WRITE};
use opencl3::program::Program;
use opencl3::types::CL_BLOCKING;

/// The values on which devices' own minimum and maximum differ.
const SAMPLES: [f32; 8] = [0.0, -0.0, 1e-45, -1e-45, 2.0, f32::INFINITY, f32::NEG_INFINITY, f32::NAN];

fn main() -> Result<(), Box<dyn Error>> {
    let path = env::args_os().nth(1).ok_or("usage: link-kernel MODULE.spv")?;
    let linked = Library::standard().link(&fs::read(path)?, &LinkOptions::default())?;
    for supplied in &linked.supplied {
        println!("Supplied {}.", supplied.overload);
    }
    if let Some(unresolved) = linked.unresolved.first() {
        return Err(format!("{} is unresolved: {}", unresolved.symbol, unresolved.reason).into());
    }

    let sample =
        |row: usize, step| Float4::from([0, 1, 2, 3].map(|lane| SAMPLES[(4 * row + lane) / step % 8]));
    let triples: Vec<[Float4; 3]> = (0..128).map(|row| [1, 8, 64].map(|step| sample(row, step))).collect();
    let bits = |vector: Float4| vector.to_array().map(f32::to_bits);
    for (&[x, y, z], device) in triples.iter().zip(filter(&linked.bytes, &triples)?) {
        let host = fmin(med3(x, y, z), 1.0);
        if bits(host) != bits(device) {
            return Err(
                format!("{x:?}, {y:?}, {z:?}: the host has {host:?} and the device {device:?}").into()
            );
        }
    }
    println!("The device gives the host's bits for {} triples.", 4 * triples.len());
    Ok(())
}

fn filter(module: &[u8], triples: &[[Float4; 3]]) -> Result<Vec<Float4>, Box<dyn Error>> {
    let devices = get_all_devices(CL_DEVICE_TYPE_ALL)?.into_iter().map(Device::new);
    let mut capable = devices.filter(|device| device.il_version().is_ok_and(|il| il.contains("SPIR-V")));
    let context = Context::from_device(&capable.next().ok_or("no OpenCL device takes SPIR-V")?)?;
    let queue = CommandQueue::create_default(&context, 0)?;
    let kernel = Kernel::create(&Program::create_and_build_from_il(&context, module, "")?, "filter")?;

    let count = triples.len();
    let mut results = vec![Float4::splat(7.0); count];
    // SAFETY: `Float4` is laid out as `float4`, and each work-item touches one element of each buffer.
    unsafe {
        let mut samples = Buffer::create(&context, CL_MEM_READ_WRITE, count, ptr::null_mut())?;
        let filtered = Buffer::create(&context, CL_MEM_READ_WRITE, count, ptr::null_mut())?;
        queue.enqueue_write_buffer(&mut samples, CL_BLOCKING, 0, triples, &[])?;
        let mut launch = ExecuteKernel::new(&kernel);
        launch.set_arg(&samples).set_arg(&filtered).set_global_work_size(count).enqueue_nd_range(&queue)?;
        queue.enqueue_read_buffer(&filtered, CL_BLOCKING, 0, &mut results, &[])?;
    }
    Ok(results)
}
