//! Finding the user's clang, asking it what it has, and running it.

use std::env;
use std::io::{ErrorKind, Seek, Write};
use std::path::PathBuf;
use std::process::Command;

use builtins_core::expand::Tier;

use super::BitcodeOptions;
use crate::Error;
use crate::backend::opencl::DEFERRED_CONSTANT_TEST;

const HOW_TO_INSTALL: &str = "install clang (`apt install clang-22`, `dnf install clang`, `brew install llvm`, or \
    https://releases.llvm.org), or name one with `--clang PATH`";
/// The first with `half` on x86-64.
const OLDEST_VERSION: u32 = 15;
/// Earlier ones lack several of the elementwise builtins, and promote a `char` before they saturate it.
pub(super) const OLDEST_WITH_INSTRUCTIONS: u32 = 22;
/// The first that can leave the denormal mode to the kernel. Earlier ones make no use of it in integer code.
const OLDEST_WITH_DYNAMIC_DENORMALS: u32 = 17;
/// Instructions on half need PTX 7, which clang picks only where it finds a CUDA toolkit.
const LOWEST_PTX: u32 = 78;
/// C's `?:` and `&&` are branches, and LLVM makes selections only of the shortest. A GPU runs both sides anyway.
const STRAIGHT_LINES: [&str; 2] =
    ["-two-entry-phi-node-folding-threshold=1000", "-phi-node-folding-threshold=1000"];
/// A fault in a definition repeats for each of its overloads.
const SHOWN_LINES: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Architecture {
    Amdgcn,
    Nvptx,
    Spir,
    X86,
}

impl Architecture {
    pub(super) fn of(triple: &str) -> Result<Architecture, Error> {
        match triple.split('-').next().unwrap_or_default() {
            "amdgcn" => Ok(Architecture::Amdgcn),
            "nvptx64" => Ok(Architecture::Nvptx),
            "spir64" => Ok(Architecture::Spir),
            "x86_64" => Ok(Architecture::X86),
            _ => Err(Error::arguments(format!("bitcode is not available for the triple {triple:?}")).hint(
                "use one for amdgcn, nvptx64, spir64 or x86_64: amdgcn-amd-amdhsa, nvptx64-nvidia-cuda, \
                 spir64, x86_64-linux-gnu"
                    .to_owned(),
            )),
        }
    }

    fn flags(self) -> &'static [&'static str] {
        match self {
            // A module that names no code object version links with a kernel of any.
            Architecture::Amdgcn => &["-nogpulib", "-Xclang", "-mcode-object-version=none"],
            // clang's own choice of PTX is too old for most processors, and LLVM stops at it.
            Architecture::Nvptx => &["-nogpulib", "-Xclang", "-target-feature", "-Xclang", "-ptx42"],
            // The optimiser makes intrinsics and odd widths that SPIR's consumers do not take.
            Architecture::Spir => &["-Xclang", "-disable-llvm-passes"],
            Architecture::X86 => &["-fPIC"],
        }
    }
}

/// A clang that takes the triple and the processor, and is new enough for the profile.
pub(super) struct Clang {
    program: PathBuf,
    flags: Vec<String>,
    architecture: Architecture,
}

impl Clang {
    pub(super) fn new(
        machine: &BitcodeOptions,
        architecture: Architecture,
        tier: Tier,
    ) -> Result<Clang, Error> {
        let program = machine.clang.clone().or_else(on_path).ok_or_else(|| {
            Error::input("bitcode needs clang, and there is none on the PATH").hint(HOW_TO_INSTALL.to_owned())
        })?;
        let mut clang = Clang { program, flags: Vec::new(), architecture };
        let is_native = tier == Tier::Native;
        let calls_library = architecture == Architecture::Spir && is_native;
        let version = clang.check_version(is_native && !calls_library)?;

        let target = [format!("--target={}", machine.triple)];
        let cpu_flag = if architecture == Architecture::Amdgcn { "-mcpu" } else { "-march" };
        let cpu = machine.cpu.iter().map(|cpu| format!("{cpu_flag}={cpu}"));
        if architecture == Architecture::Spir && machine.cpu.is_some() {
            return Err(Error::arguments("SPIR has no processors").hint("leave out `--cpu`".to_owned()));
        }
        // For amdgcn, 1.2 would give a generic pointer another symbol than a kernel has for it.
        let standard = if architecture == Architecture::Amdgcn { "-cl-std=CL2.0" } else { "-cl-std=CL1.2" };
        let language = ["-xcl", standard, "-Xclang", "-cl-ext=+cl_khr_fp16,+cl_khr_fp64"];
        let header = [if calls_library { "-fno-builtin" } else { "-cl-no-stdinc" }];
        let division = (!is_native).then_some("-cl-fp32-correctly-rounded-divide-sqrt");
        // A mapping can name a builtin for which clang makes a broken module.
        let verify = (is_native && !calls_library).then_some("-fverify-intermediate-code");
        let flags =
            language.iter().chain(architecture.flags()).copied().chain(header).chain(division).chain(verify);
        clang.flags = target.into_iter().chain(cpu).chain(flags.map(str::to_owned)).collect();
        if let Err(complaint) = clang.run(&["-fsyntax-only"], "")? {
            let cpu =
                machine.cpu.as_ref().map(|cpu| format!(" with the processor {cpu:?}")).unwrap_or_default();
            let (name, triple) = (clang.program.display(), &machine.triple);
            return Err(Error::arguments(format!("{name} refuses the triple {triple:?}{cpu}:\n{complaint}"))
                .hint(format!("`{name} --target={triple} --print-supported-cpus` lists the processors")));
        }
        if architecture == Architecture::Nvptx {
            let ptx = clang.ptx_of_processor()?.max(LOWEST_PTX);
            clang.pass_on(&["-target-feature", &format!("+ptx{ptx}")]);
        }
        if !is_native {
            clang.flags.extend(STRAIGHT_LINES.iter().flat_map(|&flag| ["-mllvm", flag]).map(str::to_owned));
        }
        if !is_native && architecture != Architecture::Spir && version >= OLDEST_WITH_DYNAMIC_DENORMALS {
            // Otherwise LLVM optimises for one mode, and may turn a test for zero into a float comparison.
            let mode = if tier == Tier::Ieee { "ieee" } else { "dynamic" };
            clang
                .pass_on(&[&format!("-fdenormal-fp-math={mode}"), &format!("-fdenormal-fp-math-f32={mode}")]);
            // In OpenCL C every call is convergent, which would pin the barriers to their place.
            clang.pass_on(&["-fno-convergent-functions"]);
        }
        Ok(clang)
    }

    /// Adds flags that clang's driver does not have.
    fn pass_on(&mut self, flags: &[&str]) {
        self.flags.extend(flags.iter().flat_map(|&flag| ["-Xclang", flag]).map(str::to_owned));
    }

    /// The first PTX that has the processor: 87 for 8.7.
    fn ptx_of_processor(&self) -> Result<u32, Error> {
        let ptx = self.translate(&["-S"], "")?;
        let version = |line: &str| line.strip_prefix(".version ")?.trim().replace('.', "").parse().ok();
        (String::from_utf8_lossy(&ptx).lines().find_map(version))
            .ok_or_else(|| Error::input(format!("{} writes PTX with no version", self.program.display())))
    }

    fn check_version(&self, needs_builtins: bool) -> Result<u32, Error> {
        let name = self.program.display();
        let printed = self.run(&["-xc", "-E", "-P"], "__clang_major__")?.ok();
        let version = printed.and_then(|text| String::from_utf8_lossy(&text).trim().parse::<u32>().ok());
        match version {
            None => Err(Error::input(format!("{name} is not clang")).hint(HOW_TO_INSTALL.to_owned())),
            Some(version) if version < OLDEST_VERSION => Err(Error::input(format!(
                "{name} is clang {version}, and bitcode needs {OLDEST_VERSION} or later"
            ))
            .hint(HOW_TO_INSTALL.to_owned())),
            Some(version) if needs_builtins && version < OLDEST_WITH_INSTRUCTIONS => Err(Error::input(
                format!("{name} is clang {version}, which lacks builtins that the native profile needs"),
            )
            .hint(format!(
                "name clang {OLDEST_WITH_INSTRUCTIONS} or later with `--clang`, or use `--profile exact`"
            ))),
            Some(version) => Ok(version),
        }
    }

    /// Whether it has this builtin for the processor.
    pub(super) fn has_builtin(&self, name: &str) -> bool {
        self.finds_true(&format!("__has_builtin({name})"))
    }

    /// Whether its preprocessor finds this condition true.
    pub(super) fn finds_true(&self, condition: &str) -> bool {
        matches!(self.run(&["-E"], &format!("#if !({condition})\n#error\n#endif")), Ok(Ok(_)))
    }

    pub(super) fn compile(&self, source: &str) -> Result<Vec<u8>, Error> {
        // A definition is whole-vector already, and the kernel's own compilation sees it in context.
        let optimise = |form| self.translate(&[form, "-emit-llvm", "-O2", "-fno-slp-vectorize"], source);
        if self.architecture == Architecture::Spir || !source.contains(DEFERRED_CONSTANT_TEST) {
            return optimise("-c");
        }
        let text = String::from_utf8_lossy(&optimise("-S")?)
            .replace(&format!("@{DEFERRED_CONSTANT_TEST}("), "@llvm.is.constant.i64(");
        self.translate(&["-xir", "-c", "-emit-llvm", "-Xclang", "-disable-llvm-passes"], &text)
    }

    fn translate(&self, action: &[&str], source: &str) -> Result<Vec<u8>, Error> {
        self.run(action, source)?.map_err(|complaint| {
            Error::input(format!("{} cannot compile the definitions:\n{complaint}", self.program.display()))
        })
    }

    /// Its output, or the start of what it complained of.
    fn run(&self, action: &[&str], source: &str) -> Result<Result<Vec<u8>, String>, Error> {
        // Read from standard input, the module's name and so its bytes are the same on every run.
        let input = tempfile::tempfile()
            .and_then(|mut file| {
                file.write_all(source.as_bytes()).and_then(|()| file.rewind()).map(|()| file)
            })
            .map_err(|cause| Error::io("write in", &env::temp_dir(), cause))?;
        let mut command = Command::new(&self.program);
        command.args(&self.flags).args(action).args(["-w", "-fno-crash-diagnostics", "-o", "-", "-"]);
        let output = command.stdin(input).output().map_err(|cause| {
            let hint = (cause.kind() == ErrorKind::NotFound).then(|| HOW_TO_INSTALL.to_owned());
            Error::io("run", &self.program, cause).hint(hint)
        })?;
        if output.status.success() {
            return Ok(Ok(output.stdout));
        }
        let complaint = String::from_utf8_lossy(&output.stderr);
        let ending = output.status.to_string();
        let lines = complaint.lines().take(SHOWN_LINES).chain(complaint.is_empty().then_some(&*ending));
        Ok(Err(Vec::from_iter(lines.map(|line| format!("  {line}"))).join("\n")))
    }
}

/// `clang`, or else the newest `clang-N`, which is all that Debian's versioned packages install.
fn on_path() -> Option<PathBuf> {
    let rank = |path: &PathBuf| match path
        .file_name()?
        .to_str()?
        .strip_suffix(env::consts::EXE_SUFFIX)?
        .strip_prefix("clang")?
    {
        "" => Some(u32::MAX),
        suffix => suffix.strip_prefix('-')?.parse().ok(),
    };
    let folders = Vec::from_iter(env::split_paths(&env::var_os("PATH")?));
    let files = folders.iter().rev().flat_map(|folder| folder.read_dir()).flatten().flatten();
    files.map(|entry| entry.path()).filter(|path| rank(path).is_some() && path.is_file()).max_by_key(rank)
}
