//! The little of OpenCL that running a kernel takes, made safe.
//!
//! Kernels are trusted to stay inside their buffers. On a CPU device they run in this process.

use std::ffi::{CString, c_void};
use std::ptr::{null, null_mut};

use cl3::error_codes::{self, error_text};
use cl3::types::{CL_BLOCKING, cl_device_id, cl_int};
use cl3::{command_queue, context, device, event, kernel, memory, platform, program};

use super::watchdog::watched;
use super::{Arithmetic, Division, Rounding, Shortfalls};
use crate::Error;

/// What the loader answers when no driver is installed.
const PLATFORM_NOT_FOUND_KHR: cl_int = -1001;

/// A device, before it is opened.
#[derive(Clone, Debug)]
pub struct Device {
    id: cl_device_id,
    /// The platform's name, the device's, and the driver's version.
    pub name: String,
    /// As the driver lists them.
    pub extensions: Vec<String>,
    /// How it may fall short by its own account, given [`flags`](super::kernel::flags).
    pub arithmetic: Arithmetic,
    /// Whether `-cl-fp32-correctly-rounded-divide-sqrt` is accepted.
    pub exact_division: bool,
    /// Whether it takes SPIR-V.
    pub takes_spirv: bool,
    /// The option for a version of OpenCL C in which it has generic pointers.
    pub generic_flag: Option<&'static str>,
}

/// Every device of every platform, or why it cannot be listed. With no loader or no driver, there are none.
pub fn devices() -> Vec<Result<Device, Error>> {
    let platforms = match platform::get_platform_ids() {
        Ok(platforms) => platforms,
        Err(error_codes::DLOPEN_RUNTIME_LOAD_FAILED | PLATFORM_NOT_FOUND_KHR) => Vec::new(),
        Err(code) => return vec![Err(failed("clGetPlatformIDs")(code))],
    };
    platforms.into_iter().flat_map(devices_of).collect()
}

fn devices_of(platform: *mut c_void) -> Vec<Result<Device, Error>> {
    let vendor = match platform::get_platform_info(platform, platform::CL_PLATFORM_NAME) {
        Ok(name) => String::from(name),
        Err(code) => return vec![Err(failed("clGetPlatformInfo")(code))],
    };
    let failure = |call: &str, code| failed(&format!("{vendor}: {call}"))(code);
    let describe = |id| Device::describe(&vendor, id).map_err(|code| failure("clGetDeviceInfo", code));
    match device::get_device_ids(platform, device::CL_DEVICE_TYPE_ALL) {
        Ok(ids) => ids.into_iter().map(describe).collect(),
        Err(code) => vec![Err(failure("clGetDeviceIDs", code))],
    }
}

/// What a `cl_device_fp_config` leaves open.
fn shortfalls(config: u64, division: Division) -> Shortfalls {
    let has = |flag| config & flag != 0;
    Shortfalls {
        flushes: !has(device::CL_FP_DENORM),
        rounding: if has(device::CL_FP_ROUND_TO_NEAREST) {
            Rounding::NearestEven
        } else {
            Rounding::TowardZero
        },
        division,
        ignores_special_values: !has(device::CL_FP_INF_NAN),
    }
}

impl Device {
    fn describe(vendor: &str, id: cl_device_id) -> Result<Device, cl_int> {
        let text = |name| device::get_device_info(id, name).map(String::from);
        let config = |name| device::get_device_info(id, name).map(u64::from);
        let (model, version) = (text(device::CL_DEVICE_NAME)?, text(device::CL_DRIVER_VERSION)?);
        let float = config(device::CL_DEVICE_SINGLE_FP_CONFIG)?;
        // Only OpenCL 3.0 knows this query.
        let has_feature = device::get_device_info(id, device::CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT)
            .is_ok_and(|answer| u32::from(answer) != 0);
        let is_version_2 = text(device::CL_DEVICE_OPENCL_C_VERSION)?.starts_with("OpenCL C 2.");
        let mut described = Device {
            id,
            name: format!("{vendor}, {}, driver {version}", model.trim()),
            extensions: text(device::CL_DEVICE_EXTENSIONS)?.split_whitespace().map(String::from).collect(),
            arithmetic: Arithmetic::default(),
            generic_flag: is_version_2.then_some("-cl-std=CL2.0").or(has_feature.then_some("-cl-std=CL3.0")),
            takes_spirv: text(device::CL_DEVICE_IL_VERSION).is_ok_and(|it| it.contains("SPIR-V")),
            exact_division: float & device::CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT != 0,
        };
        let division = if described.exact_division { Division::Rounded } else { Division::ThreeUlps };
        described.arithmetic.floats[1] = shortfalls(float, division);
        // Double has no choice in any of this.
        if described.has("cl_khr_fp16") {
            described.arithmetic.floats[0] =
                shortfalls(config(device::CL_DEVICE_HALF_FP_CONFIG)?, Division::OneUlp);
        }
        Ok(described)
    }

    /// Whether the driver lists this extension.
    pub fn has(&self, extension: &str) -> bool {
        self.extensions.iter().any(|listed| listed == extension)
    }

    /// Makes a context and a queue.
    pub fn open(self) -> Result<Context, Error> {
        let context = context::create_context(&[self.id], null(), None, null_mut());
        let context = Handle(context.map_err(failed("clCreateContext"))?, context::release_context);
        // SAFETY: the context was made for this device.
        let queue = unsafe { command_queue::create_command_queue(context.0, self.id, 0) };
        let queue =
            Handle(queue.map_err(failed("clCreateCommandQueue"))?, command_queue::release_command_queue);
        Ok(Context { queue, context, device: self })
    }
}

/// One reference to an OpenCL object, and the function that releases it.
struct Handle(*mut c_void, unsafe fn(*mut c_void) -> Result<(), cl_int>);

impl Drop for Handle {
    fn drop(&mut self) {
        // SAFETY: this is the release function of the object's kind, and we hold the reference.
        let _ = unsafe { self.1(self.0) };
    }
}

/// An open device.
pub struct Context {
    queue: Handle,
    context: Handle,
    /// What was opened.
    pub device: Device,
}

/// Built kernels.
pub struct Program<'a> {
    handle: Handle,
    pub(super) context: &'a Context,
}

/// Device memory.
pub struct Buffer<'a> {
    handle: Handle,
    context: &'a Context,
    size: usize,
}

impl Context {
    /// Opens the first device that the loader finds.
    pub fn first() -> Result<Context, Error> {
        let first =
            || devices().into_iter().next().ok_or_else(|| Error::input("there is no OpenCL device"))?;
        watched("opening the device", || first()?.open())
    }

    /// Builds OpenCL C. An error holds the compiler's log.
    pub fn build(&self, source: &str, options: &str) -> Result<Program<'_>, Error> {
        self.source(source)?.built(options)
    }

    /// Builds a SPIR-V module.
    pub fn build_spirv(&self, module: &[u8], options: &str) -> Result<Program<'_>, Error> {
        self.program(program::create_program_with_il(self.context.0, module))?.built(options)
    }

    /// Compiles each source by itself, then joins them with `clLinkProgram`.
    pub fn compile_and_link(&self, sources: &[&str], options: &str) -> Result<Program<'_>, Error> {
        let (devices, options) = ([self.device.id], c_string(options)?);
        let objects = sources.iter().map(|source| self.source(source)).collect::<Result<Vec<_>, _>>()?;
        for object in &objects {
            let compile =
                || program::compile_program(object.handle.0, &devices, &options, &[], &[], None, null_mut());
            watched("compiling a program", compile)
                .map_err(|code| object.failure("clCompileProgram", code))?;
        }
        let handles = Vec::from_iter(objects.iter().map(|object| object.handle.0));
        // SAFETY: the objects were compiled in this context, for this device.
        let link =
            || unsafe { program::link_program(self.context.0, &devices, c"", &handles, None, null_mut()) };
        let linked = watched("linking a program", link);
        let handle = Handle(linked.map_err(failed("clLinkProgram"))?, program::release_program);
        Ok(Program { handle, context: self })
    }

    /// Device memory that starts as a copy of `bytes`.
    pub fn buffer(&self, bytes: &[u8]) -> Result<Buffer<'_>, Error> {
        let flags = memory::CL_MEM_READ_WRITE | memory::CL_MEM_COPY_HOST_PTR;
        // SAFETY: with these flags the driver only reads the slice, and only during the call.
        let buffer =
            unsafe { memory::create_buffer(self.context.0, flags, bytes.len(), bytes.as_ptr() as _) };
        let handle = Handle(buffer.map_err(failed("clCreateBuffer"))?, memory::release_mem_object);
        Ok(Buffer { handle, context: self, size: bytes.len() })
    }

    fn source(&self, source: &str) -> Result<Program<'_>, Error> {
        self.program(program::create_program_with_source(self.context.0, &[source]))
    }

    fn program(&self, created: Result<*mut c_void, cl_int>) -> Result<Program<'_>, Error> {
        let handle = Handle(created.map_err(failed("clCreateProgram"))?, program::release_program);
        Ok(Program { handle, context: self })
    }
}

impl Program<'_> {
    /// Runs a kernel whose arguments are all buffers, and copies each of them back.
    pub fn run(&self, kernel: &str, work_items: usize, buffers: &mut [&mut [u8]]) -> Result<(), Error> {
        let copies = buffers.iter().map(|bytes| self.context.buffer(bytes)).collect::<Result<Vec<_>, _>>()?;
        let launch = || self.launch(kernel, work_items, None, &Vec::from_iter(&copies));
        watched(&format!("running the kernel `{kernel}`"), launch)?;
        for (bytes, copy) in buffers.iter_mut().zip(&copies) {
            bytes.copy_from_slice(&copy.read()?);
        }
        Ok(())
    }

    /// Runs a kernel on device memory and waits for it. With no `group_size` the driver chooses one.
    pub fn launch(
        &self,
        name: &str,
        work_items: usize,
        group_size: Option<usize>,
        buffers: &[&Buffer<'_>],
    ) -> Result<(), Error> {
        let kernel = kernel::create_kernel(self.handle.0, &c_string(name)?);
        let kernel =
            Handle(kernel.map_err(|code| self.failure("clCreateKernel", code))?, kernel::release_kernel);
        for (index, buffer) in (0..).zip(buffers) {
            let memory = &raw const buffer.handle.0;
            // SAFETY: the argument is a live `cl_mem`, which is as large as a pointer.
            unsafe { kernel::set_kernel_arg(kernel.0, index, size_of::<usize>(), memory.cast()) }
                .map_err(failed("clSetKernelArg"))?;
        }
        let (queue, group_size) =
            (self.context.queue.0, group_size.as_ref().map_or(null(), std::ptr::from_ref));
        // SAFETY: each size is one number for the one dimension, and the buffers outlive the wait below.
        let launched = unsafe {
            command_queue::enqueue_nd_range_kernel(
                queue,
                kernel.0,
                1,
                null(),
                &work_items,
                group_size,
                0,
                null(),
            )
        };
        let launched = Handle(launched.map_err(failed("clEnqueueNDRangeKernel"))?, event::release_event);
        event::wait_for_events(&[launched.0]).map_err(failed("clWaitForEvents"))
    }

    fn built(self, options: &str) -> Result<Self, Error> {
        let (devices, options) = ([self.context.device.id], c_string(options)?);
        let build = || program::build_program(self.handle.0, &devices, &options, None, null_mut());
        watched("building a program", build).map_err(|code| self.failure("clBuildProgram", code))?;
        Ok(self)
    }

    fn failure(&self, call: &str, code: cl_int) -> Error {
        let device = self.context.device.id;
        let log = program::get_program_build_info(self.handle.0, device, program::CL_PROGRAM_BUILD_LOG);
        Error::input(
            format!("{}\n{}", failed(call)(code), log.map(String::from).unwrap_or_default()).trim_end(),
        )
    }
}

impl Buffer<'_> {
    /// What it holds now.
    pub fn read(&self) -> Result<Vec<u8>, Error> {
        let mut bytes = vec![0; self.size];
        let (queue, memory, host) = (self.context.queue.0, self.handle.0, bytes.as_mut_ptr().cast());
        // SAFETY: the read blocks, and `bytes` is as large as the buffer.
        let read = unsafe {
            command_queue::enqueue_read_buffer(queue, memory, CL_BLOCKING, 0, self.size, host, 0, null())
        };
        drop(Handle(read.map_err(failed("clEnqueueReadBuffer"))?, event::release_event));
        Ok(bytes)
    }
}

fn c_string(text: &str) -> Result<CString, Error> {
    CString::new(text).map_err(|_| Error::input(format!("{text:?} has a zero byte")))
}

fn failed(call: &str) -> impl Fn(cl_int) -> Error {
    move |code| Error::input(format!("{call} failed: {} ({code})", error_text(code)))
}
