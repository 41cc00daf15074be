//! Ordinary OpenCL host code.

use std::error::Error;
use std::ptr;

use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_ALL, Device};
use opencl3::kernel::{ExecuteKernel, Kernel};
use opencl3::memory::{Buffer, CL_MEM_READ_WRITE};
use opencl3::program::Program;
use opencl3::types::CL_BLOCKING;

/// Each device, in the order of its platform's name.
pub fn all() -> Result<Vec<(String, Device)>, Box<dyn Error>> {
    let mut all = Vec::new();
    for platform in opencl3::platform::get_platforms().unwrap_or_default() {
        for device in platform.get_devices(CL_DEVICE_TYPE_ALL)? {
            all.push((platform.name()?, Device::new(device)));
        }
    }
    all.sort_by(|a, b| a.0.cmp(&b.0));
    if all.is_empty() { Err("there is no OpenCL device".into()) } else { Ok(all) }
}

/// What the kernel `shade` makes of `inputs`.
pub fn run(device: Device, source: &str, inputs: &[f32]) -> Result<Vec<f32>, Box<dyn Error>> {
    let context = Context::from_device(&device)?;
    let queue = CommandQueue::create_default(&context, 0)?;
    let kernel = Kernel::create(&Program::create_and_build_from_source(&context, source, "-I .")?, "shade")?;
    let mut values = inputs.to_vec();
    // SAFETY: the kernel touches one float for each work-item.
    unsafe {
        let mut buffer = Buffer::<f32>::create(&context, CL_MEM_READ_WRITE, values.len(), ptr::null_mut())?;
        queue.enqueue_write_buffer(&mut buffer, CL_BLOCKING, 0, &values, &[])?;
        let mut launch = ExecuteKernel::new(&kernel);
        launch.set_arg(&buffer).set_global_work_size(values.len()).enqueue_nd_range(&queue)?;
        queue.enqueue_read_buffer(&buffer, CL_BLOCKING, 0, &mut values, &[])?;
    }
    Ok(values)
}
