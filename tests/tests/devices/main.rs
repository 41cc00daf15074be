//! The OpenCL C, SPIR-V and GLSL outputs, run on real runtimes against the oracle.

mod faults;
mod manual;
mod opencl;
mod runners;
mod scope;
mod standard_names;
mod suite;
mod tolerance;
mod vulkan;
