//! The quick set of proofs, and planted faults that show that the checks can fail.

mod faults_in_back_ends;
mod faults_in_control_flow;
mod faults_in_definitions;
mod faults_in_mappings;
mod host_loops;
mod quick;
