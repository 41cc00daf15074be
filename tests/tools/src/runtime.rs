//! The OpenCL and Vulkan runtimes. The loaders choose one by environment variables, and two LLVMs in one
//! process clash, so each gets a process of its own.

use std::cell::Cell;
use std::env;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::Command;

use crate::table::*;
use crate::{TIME_LIMIT_VARIABLE, run_within};

/// In a child process: which of its test's calls of [`Runtime::enter`] it is there to run.
const ENTRY: &str = "BUILTINS_RUNTIME_ENTRY";
/// Seconds for each build and each run. The slowest batch takes about a tenth of this.
const TIME_LIMIT: &str = "120";
const FINISHED: &str = "the runtime's part of the test has finished";

/// An implementation of OpenCL or Vulkan that needs no GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Runtime {
    /// OpenCL C with double.
    Pocl,
    /// OpenCL C and SPIR-V.
    Pocl7,
    /// OpenCL C and SPIR-V, with half and double.
    Intel,
    /// OpenCL C on llvmpipe, with neither half nor double.
    Rusticl,
    /// An interpreter of OpenCL C.
    Oclgrind,
    /// Vulkan, with 8, 16 and 64-bit types.
    Lavapipe,
    /// Vulkan as a Navi 21. It compiles pipelines and runs nothing.
    Radv,
}

impl Runtime {
    /// Makes this the only runtime that `command` finds, and gives it a time limit.
    ///
    /// # Panics
    /// The runtime is not installed.
    #[track_caller]
    pub fn select(self, command: &mut Command) -> &mut Command {
        let (loader, variable, driver) = match self {
            Runtime::Pocl => (OPENCL_LOADER, "OCL_ICD_VENDORS", POCL),
            Runtime::Pocl7 => (OPENCL_LOADER, "OCL_ICD_VENDORS", POCL_7),
            Runtime::Intel => (OPENCL_LOADER, "OCL_ICD_VENDORS", INTEL),
            Runtime::Rusticl => (OPENCL_LOADER, "OCL_ICD_VENDORS", RUSTICL),
            Runtime::Oclgrind => (OPENCL_LOADER, "OCL_ICD_VENDORS", OCLGRIND),
            Runtime::Lavapipe => (VULKAN_LOADER, "VK_ICD_FILENAMES", LAVAPIPE),
            Runtime::Radv => (VULKAN_LOADER, "VK_ICD_FILENAMES", RADV),
        };
        loader.path();
        hide_runtimes(command).env(variable, driver.path());
        command.env(TIME_LIMIT_VARIABLE, env::var(TIME_LIMIT_VARIABLE).as_deref().unwrap_or(TIME_LIMIT));
        // A cached kernel would make a second run cheaper than the first, and fill the user's home folder.
        command.env("POCL_KERNEL_CACHE", "0").env("MESA_SHADER_CACHE_DISABLE", "true");
        // The drivers' listed faults are those of their AVX2 code, so none is given AVX-512.
        match self {
            Runtime::Intel => {
                command.env("CL_CONFIG_CPU_TARGET_ARCH", "core-avx2");
                let folders = ["lib", "lib/intel-ocl-cpu"].map(|folder| INTEL.root().join(folder));
                command.env("LD_LIBRARY_PATH", env::join_paths(folders).expect("a path with no colon"))
            }
            Runtime::Rusticl => command.env("RUSTICL_ENABLE", "llvmpipe"),
            Runtime::Radv => command.env("RADV_FORCE_FAMILY", "navi21"),
            Runtime::Lavapipe => command.env("GALLIUM_OVERRIDE_CPU_CAPS", "avx"),
            Runtime::Pocl | Runtime::Pocl7 => {
                command.env("POCL_KERNELLIB_NAME", "avx2").env("POCL_LLVM_CPU_NAME", "haswell")
            }
            Runtime::Oclgrind => command,
        }
    }

    /// Runs `body` where this is the only runtime, and returns what it printed to standard output.
    ///
    /// Call it from a test's own thread. The test is started again in a child process, which ends with
    /// `body`; so what comes before the call runs twice, and there earlier calls return nothing.
    ///
    /// # Panics
    /// `body` panics or crashes, or one of its builds or runs passes the time limit.
    #[track_caller]
    pub fn enter(self, body: impl FnOnce()) -> String {
        self.enter_with(&[], body)
    }

    /// As [`Runtime::enter`], with more environment variables.
    #[track_caller]
    pub fn enter_with(self, variables: &[(&str, &str)], body: impl FnOnce()) -> String {
        thread_local!(static CALLS: Cell<u32> = const { Cell::new(0) });
        let entry = CALLS.replace(CALLS.get() + 1).to_string();
        if let Ok(wanted) = env::var(ENTRY) {
            if wanted == entry {
                let outcome = catch_unwind(AssertUnwindSafe(body));
                println!("{FINISHED}");
                std::process::exit(outcome.is_err().into());
            }
            return String::new();
        }
        let thread = std::thread::current();
        let mut child = Command::new(env::current_exe().expect("the test's own path"));
        child.arg(thread.name().expect("a test's thread has the test's name"));
        child.args(["--exact", "--include-ignored", "--nocapture"]).env(ENTRY, entry);
        // The runners in the child apply the limit to each build and each run.
        match run_within(self.select(&mut child).envs(variables.iter().copied()), None) {
            Ok(printed) if printed.contains(FINISHED) => printed,
            Ok(printed) => panic!("on {self:?}: the child process did not run the test\n{printed}"),
            Err(failure) => panic!("on {self:?}: {failure}"),
        }
    }
}

/// Leaves `command` with no OpenCL or Vulkan driver to find.
pub fn hide_runtimes(command: &mut Command) -> &mut Command {
    let command = command.env_remove("OCL_ICD_FILENAMES").env_remove("VK_DRIVER_FILES");
    command.env("OCL_ICD_VENDORS", "/nonexistent").env("VK_ICD_FILENAMES", "/nonexistent")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[ignore = "needs PoCL and lavapipe; run cargo xtask test"]
    fn each_call_runs_in_its_own_environment() {
        let show = || println!("{:?}", ["OCL_ICD_VENDORS", "VK_ICD_FILENAMES"].map(env::var));
        let [first, second] = [Runtime::Pocl, Runtime::Lavapipe].map(|runtime| runtime.enter(show));
        assert!(first.contains("pocl.icd") && !first.contains("lvp_icd"), "{first}");
        assert!(second.contains("lvp_icd") && !second.contains("pocl.icd"), "{second}");
    }

    #[test]
    #[ignore = "needs PoCL; run cargo xtask test"]
    #[should_panic(expected = "inside the child")]
    fn a_panic_in_the_child_fails_the_test() {
        Runtime::Pocl.enter(|| panic!("inside the child"));
    }
}
