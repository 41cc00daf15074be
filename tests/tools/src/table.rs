//! Every outside tool. `cargo xtask test` installs what this table lists, and nothing else.

use crate::Source::{Conda, Debian, Unpacked};
use crate::{Source, Tool};

macro_rules! tools {
    ($($constant:ident: $name:literal, $source:expr, $file:literal;)*) => {
        $(#[doc = $name] pub const $constant: Tool = Tool { name: $name, source: $source, file: $file };)*

        /// The whole table.
        pub const ALL: &[Tool] = &[$($constant),*];
    };
}

const RUST_FOR_AARCH64: Source = Conda {
    environment: "rust-aarch64",
    packages: &["rust=1.94.0", "rust-std-aarch64-unknown-linux-gnu=1.94.0"],
};

const POCL_FROM_CONDA: Source = Conda { environment: "pocl", packages: &["pocl-cpu=7.1"] };
const CUDA: Source = Conda {
    environment: "cuda",
    packages: &["cuda-nvrtc-dev=12.9", "cuda-cudart-dev=12.9", "cuda-nvcc-tools=12.9", "cuda-nvdisasm=12.9"],
};
const MINIMUM_RUST: Source = Conda { environment: "rust-minimum", packages: &["rust=1.89.0"] };

tools! {
    CLANG: "clang 22", Debian(&["clang-22"]), "usr/bin/clang-22";
    LLC: "llc 22", Debian(&["llvm-22"]), "usr/bin/llc-22";
    LLVM_NM: "llvm-nm 22", Debian(&["llvm-22"]), "usr/bin/llvm-nm-22";
    CLANG_15: "clang 15", Debian(&["clang-15"]), "usr/bin/clang-15";
    LLVM_SPIRV_15: "llvm-spirv 15", Debian(&["llvm-spirv-15"]), "usr/bin/llvm-spirv-15";
    MLIR_OPT: "mlir-opt 22", Debian(&["mlir-22-tools"]), "usr/bin/mlir-opt-22";
    MLIR_RUNNER: "mlir-runner 22", Debian(&["mlir-22-tools"]), "usr/bin/mlir-runner-22";
    MLIR_RUNTIME: "MLIR's runtime library", Debian(&["libmlir-22"]),
        "usr/lib/llvm-22/lib/libmlir_c_runner_utils.so.22.1";
    LIBCLC: "libclc 22's bitcode", Unpacked("libclc-22"), "usr/lib/clc";

    SPIRV_AS: "spirv-as", Debian(&["spirv-tools"]), "usr/bin/spirv-as";
    SPIRV_DIS: "spirv-dis", Debian(&["spirv-tools"]), "usr/bin/spirv-dis";
    SPIRV_LINK: "spirv-link", Debian(&["spirv-tools"]), "usr/bin/spirv-link";
    SPIRV_VAL: "spirv-val", Debian(&["spirv-tools"]), "usr/bin/spirv-val";
    RECENT_SPIRV_AS: "PoCL 7's spirv-as", POCL_FROM_CONDA, "bin/spirv-as";
    RECENT_SPIRV_DIS: "PoCL 7's spirv-dis", POCL_FROM_CONDA, "bin/spirv-dis";
    RECENT_SPIRV_VAL: "PoCL 7's spirv-val", POCL_FROM_CONDA, "bin/spirv-val";
    SPIRV_GRAMMARS: "the SPIR-V grammars", Debian(&["spirv-headers"]), "usr/include/spirv/unified1";
    SPIRV_CROSS: "spirv-cross", Debian(&["spirv-cross"]), "usr/bin/spirv-cross";
    GLSLANG: "glslang", Debian(&["glslang-tools"]), "usr/bin/glslangValidator";

    OPENCL_LOADER: "the OpenCL loader", Debian(&["ocl-icd-opencl-dev"]), "usr/lib/x86_64-linux-gnu/libOpenCL.so";
    POCL: "PoCL 3", Debian(&["pocl-opencl-icd"]), "etc/OpenCL/vendors/pocl.icd";
    POCL_7: "PoCL 7", POCL_FROM_CONDA, "etc/OpenCL/vendors/pocl.icd";
    INTEL: "Intel's CPU runtime", Conda { environment: "intel", packages: &["intel-opencl-rt=2026.2"] },
        "etc/OpenCL/vendors/intel-ocl-cpu.icd";
    RUSTICL: "rusticl", Debian(&["mesa-opencl-icd"]), "etc/OpenCL/vendors/rusticl.icd";
    LIBCLC_FOR_MESA: "libclc 15's module for Mesa", Debian(&["mesa-opencl-icd"]), "usr/lib/clc/spirv64-mesa3d-.spv";
    BUBBLEWRAP: "bubblewrap", Debian(&["bubblewrap"]), "usr/bin/bwrap";
    OCLGRIND: "Oclgrind", Debian(&["oclgrind"]), "usr/lib/oclgrind/liboclgrind-rt-icd.so";
    PIGLIT: "piglit's folder", Unpacked("piglit"), "usr/lib/x86_64-linux-gnu/piglit";
    EGL: "libEGL, which piglit loads", Debian(&["libegl1"]), "usr/lib/x86_64-linux-gnu/libEGL.so.1";

    VULKAN_LOADER: "the Vulkan loader", Debian(&["libvulkan1"]), "usr/lib/x86_64-linux-gnu/libvulkan.so.1";
    VALIDATION_LAYERS: "Vulkan's validation layers", Debian(&["vulkan-validationlayers"]),
        "usr/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json";
    LAVAPIPE: "lavapipe", Debian(&["mesa-vulkan-drivers"]), "usr/share/vulkan/icd.d/lvp_icd.x86_64.json";
    RADV: "RADV", Debian(&["mesa-vulkan-drivers"]), "usr/share/vulkan/icd.d/radeon_icd.x86_64.json";

    SOLLYA: "sollya", Debian(&["sollya"]), "usr/bin/sollya";
    MPFR: "MPFR 4.2", Debian(&["libmpfr6"]), "usr/lib/x86_64-linux-gnu/libmpfr.so.6";
    SLEEF: "SLEEF 3.5", Debian(&["libsleef3"]), "usr/lib/x86_64-linux-gnu/libsleef.so.3";
    Z3: "z3", Debian(&["z3"]), "usr/bin/z3";
    CC: "a C compiler", Debian(&["gcc", "libc6-dev"]), "usr/bin/cc";
    CXX: "a C++ compiler", Debian(&["g++"]), "usr/bin/c++";
    VALGRIND: "valgrind", Debian(&["valgrind"]), "usr/bin/valgrind";
    NVRTC: "NVRTC 12.9", CUDA, "lib/libnvrtc.so.12";
    PTXAS: "ptxas", CUDA, "bin/ptxas";
    NVDISASM: "nvdisasm", CUDA, "bin/nvdisasm";
    CUDA_HEADERS: "CUDA's headers", CUDA, "targets/x86_64-linux/include";
    MAKE: "make", Debian(&["make"]), "usr/bin/make";
    CMAKE: "CMake", Debian(&["cmake"]), "usr/bin/cmake";
    CTEST: "CTest", Debian(&["cmake"]), "usr/bin/ctest";
    PKG_CONFIG: "pkg-config", Debian(&["pkg-config"]), "usr/bin/pkg-config";
    GNU_TIME: "GNU time", Debian(&["time"]), "usr/bin/time";

    QEMU_AARCH64: "qemu for aarch64", Debian(&["qemu-user"]), "usr/bin/qemu-aarch64";
    GCC_AARCH64: "gcc for aarch64", Debian(&["gcc-aarch64-linux-gnu"]), "usr/bin/aarch64-linux-gnu-gcc";
    SYSROOT_AARCH64: "the C library for aarch64", Debian(&["libc6-dev-arm64-cross"]), "usr/aarch64-linux-gnu";
    CARGO_AARCH64: "cargo with aarch64's standard library", RUST_FOR_AARCH64, "bin/cargo";
    RUSTC_AARCH64: "rustc with aarch64's standard library", RUST_FOR_AARCH64, "bin/rustc";
    CARGO_MINIMUM: "the oldest supported cargo", MINIMUM_RUST, "bin/cargo";
    RUSTC_MINIMUM: "the oldest supported rustc", MINIMUM_RUST, "bin/rustc";
    // Without a display named beside it, apt would choose a graphical one.
    BOCHS: "Bochs", Debian(&["bochs", "bochs-term"]), "usr/bin/bochs-bin";
    BOCHS_DISPLAY: "Bochs's text display", Debian(&["bochs-term"]),
        "usr/lib/x86_64-linux-gnu/bochs/plugins/libbx_term_gui.so";
    VGA_BIOS: "a VGA BIOS for Bochs", Debian(&["vgabios"]), "usr/share/vgabios/vgabios.bin";
}
