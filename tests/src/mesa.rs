//! Running a program on rusticl with another module in place of libclc's.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use builtins_gen::{Library, Options, Target};
use tempfile::TempDir;

use crate::tools::{self, Runtime};

/// The output of `--target mesa`.
pub struct Modules(TempDir);

impl Modules {
    /// Generates them.
    pub fn new(library: &Library) -> Modules {
        let (mut options, folder) = (Options::default(), tempfile::tempdir().expect("a temporary folder"));
        options.targets = vec![Target::Mesa];
        library.generate(&options).and_then(|output| output.write(&folder)).expect("they are written");
        Modules(folder)
    }

    /// The module for 32-bit addresses.
    pub fn narrow(&self) -> PathBuf {
        self.0.path().join("mesa/spirv-mesa3d-.spv")
    }

    /// The one that rusticl loads here.
    pub fn wide(&self) -> PathBuf {
        self.0.path().join("mesa/spirv64-mesa3d-.spv")
    }
}

/// `program`, in a mount namespace where `module` has libclc's path.
pub fn on_rusticl(module: &Path, program: impl AsRef<OsStr>) -> Command {
    let mut command = tools::BUBBLEWRAP.command();
    command.args(["--die-with-parent", "--dev-bind", "/", "/", "--ro-bind"]).arg(module);
    Runtime::Rusticl.select(command.arg(tools::LIBCLC_FOR_MESA.path()).arg(program));
    command
}

/// Whether one of piglit's files passes, and if not, what it printed.
pub fn piglit(module: &Path, file: &Path) -> Result<(), String> {
    let mut command = on_rusticl(module, tools::PIGLIT.path().join("bin/cl-program-tester"));
    let printed = tools::try_run(command.arg(file).env("LD_LIBRARY_PATH", tools::PIGLIT.path().join("lib")))?;
    if printed.contains(r#"PIGLIT: {"result": "pass" }"#) { Ok(()) } else { Err(printed) }
}
