//! Runs `dead_zone` on the first OpenCL device and on the host, and compares the bits.

mod defs;

use std::error::Error;
use std::ptr;

use builtins::Float4;
use defs::dead_zone;
use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_ALL, Device, get_all_devices};
use opencl3::kernel::{ExecuteKernel, Kernel};
use opencl3::memory::{Buffer, CL_MEM_READ_WRITE};
use opencl3::program::Program;
use opencl3::types::CL_BLOCKING;

const THRESHOLD: f32 = 0.25;

const SOURCE: &str = concat!(
    include_str!(concat!(env!("OUT_DIR"), "/opencl/builtins.h")),
    "kernel void apply(global float4 *x, float threshold) {
        size_t i = get_global_id(0);
        x[i] = bi_dead_zone(x[i], threshold);
    }"
);

fn main() -> Result<(), Box<dyn Error>> {
    // Bit patterns from all over the range: denormals, NaNs and both signs among them.
    let lane = |index: u32| f32::from_bits(index.wrapping_mul(0x9e37_79b9));
    let inputs: Vec<Float4> =
        (0..1 << 14).map(|i| Float4::from([0, 1, 2, 3].map(|k| lane(4 * i + k)))).collect();

    let bits = |vector: Float4| vector.to_array().map(f32::to_bits);
    for (&input, device) in inputs.iter().zip(on_device(&inputs)?) {
        let host = dead_zone(input, THRESHOLD);
        if bits(host) != bits(device) {
            return Err(format!("{input:?} gives {host:?} on the host and {device:?} on the device").into());
        }
    }
    println!("The device and the host agree on {} vectors.", inputs.len());
    Ok(())
}

fn on_device(inputs: &[Float4]) -> Result<Vec<Float4>, Box<dyn Error>> {
    let device = *get_all_devices(CL_DEVICE_TYPE_ALL)?.first().ok_or("there is no OpenCL device")?;
    let context = Context::from_device(&Device::new(device))?;
    let queue = CommandQueue::create_default(&context, 0)?;
    let program = Program::create_and_build_from_source(&context, SOURCE, "-w")?;
    let kernel = Kernel::create(&program, "apply")?;

    let mut values = inputs.to_vec();
    // SAFETY: `Float4` is laid out as `float4`, and the kernel touches one element per work-item.
    unsafe {
        let mut buffer =
            Buffer::<Float4>::create(&context, CL_MEM_READ_WRITE, values.len(), ptr::null_mut())?;
        queue.enqueue_write_buffer(&mut buffer, CL_BLOCKING, 0, &values, &[])?;
        let mut launch = ExecuteKernel::new(&kernel);
        launch
            .set_arg(&buffer)
            .set_arg(&THRESHOLD)
            .set_global_work_size(values.len())
            .enqueue_nd_range(&queue)?;
        queue.enqueue_read_buffer(&buffer, CL_BLOCKING, 0, &mut values, &[])?;
    }
    Ok(values)
}
