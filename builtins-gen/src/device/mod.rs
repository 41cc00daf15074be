//! Running code on OpenCL and Vulkan devices. The drivers are loaded at run time.

pub mod opencl;
pub mod vulkan;
