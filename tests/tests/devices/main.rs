//! The OpenCL C, SPIR-V and GLSL outputs, run on real runtimes against the oracle.

mod runners;
