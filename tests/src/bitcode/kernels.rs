//! The six kernels of `examples/reproducible`, compiled for a GPU with no library but one.

use std::path::Path;

use builtins_gen::Options;

use super::Machine;
use super::assembly::Assembly;
use crate::tools;

/// Their names.
pub const KERNELS: [&str; 6] = ["bilateral", "nbody", "black_scholes", "softmax", "trace", "fft_stage"];

/// One kernel.
pub struct Compiled {
    /// The processor's own, helpers included.
    pub instructions: usize,
    /// Those of one work-item.
    pub registers: usize,
    /// The instructions that clang wrote. For NVIDIA that is PTX.
    pub written: usize,
}

fn source() -> String {
    let read =
        |name| std::fs::read_to_string(tools::repository().join("examples/reproducible/kernels").join(name));
    ["work_items.cl", "kernels.cl"].map(|name| read(name).expect("it is committed")).concat()
}

/// With our bitcode under these options, of which the prefix is empty.
pub fn ours(gpu: Machine, mut options: Options) -> [Compiled; 6] {
    let folder = tempfile::tempdir().expect("a temporary folder");
    options.only =
        "clamp fmax dot length normalize sqrt rsqrt exp log pow tanh sin cos vload_half vstore_half"
            .split(' ')
            .map(str::to_owned)
            .collect();
    options.widths = vec![1, 3, 4];
    options.types = ["int", "float"].map(str::to_owned).into();
    with(gpu, &gpu.library(&options, folder.path()))
}

/// With libclc.
pub fn libclc(gpu: Machine) -> [Compiled; 6] {
    with(gpu, &gpu.libclc())
}

/// # Panics
/// Something is unresolved.
fn with(gpu: Machine, library: &Path) -> [Compiled; 6] {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let (file, module) = (folder.path().join("kernels.cl"), folder.path().join("kernels.bc"));
    std::fs::write(&file, source()).expect("a writable folder");
    tools::run(gpu.clang(&[library]).args(["-O2", "-c", "-emit-llvm", "-o"]).arg(&module).arg(file));
    assert_eq!(super::symbols(&module, "--undefined-only"), [""; 0], "unresolved with {}", library.display());

    // A loop that is short enough gets unrolled, and the shorter library would then count as the longer.
    let assembly = Assembly::compile(gpu, library, &source(), &["-fno-unroll-loops"]);
    let assembled = (!gpu.is_amd()).then(|| assembled(gpu, assembly.text(), folder.path()));
    KERNELS.map(|name| {
        let written = assembly.instructions(name).len();
        let number_after = |text: &str, key: &str| -> Option<usize> {
            text.split_once(key)?.1.trim_start().split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
        };
        let (instructions, registers) = match &assembled {
            Some(listing) => {
                let section =
                    listing.split("\t.section\t").find(|it| it.starts_with(&format!(".text.{name},")));
                let section = section.expect("each kernel has a section");
                let is_counted = |line: &&str| line.trim_start().starts_with("/*") && !line.contains("NOP;");
                (section.lines().filter(is_counted).count(), number_after(section, "SHI_REGISTERS="))
            }
            None => {
                let described =
                    assembly.text().split("\n  - .").skip(1).find(|it| it.contains(&format!(" {name}.kd\n")));
                (written, described.and_then(|it| number_after(it, ".vgpr_count:")))
            }
        };
        Compiled { instructions, registers: registers.expect("the listing has the registers"), written }
    })
}

/// The machine code that NVIDIA's assembler makes of `ptx`, as text.
fn assembled(gpu: Machine, ptx: &str, folder: &Path) -> String {
    std::fs::write(folder.join("kernels.ptx"), ptx).expect("a writable folder");
    tools::run(tools::PTXAS.command().current_dir(folder).args([
        "-arch",
        gpu.name(),
        "kernels.ptx",
        "-o",
        "kernels.cubin",
    ]));
    tools::run(tools::NVDISASM.command().current_dir(folder).args(["-c", "kernels.cubin"]))
}

/// The instructions of all six.
pub fn total(kernels: &[Compiled]) -> usize {
    kernels.iter().map(|kernel| kernel.instructions).sum()
}
