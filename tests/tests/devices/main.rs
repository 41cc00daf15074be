//! The OpenCL C, SPIR-V and GLSL outputs, run on real runtimes against the oracle.

mod families;
mod faults;
mod limits;
mod manual;
mod mappings;
mod opencl;
mod planted;
mod planted_in_code;
mod runners;
mod scope;
mod standard_names;
mod suite;
mod tolerance;
mod transcendental;
mod vulkan;
