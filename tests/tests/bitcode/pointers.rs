//! Functions with pointers, as a kernel's compiler links and optimises them. `running` runs them.

use builtins_gen::Profile;
use builtins_tests::bitcode::{GFX1100, Machine, SM_80, X86_64, options};
use builtins_tests::tools;

/// Every call folds, and the sum is right only if each store is seen by the load after it.
const KERNEL: &str = "
#define TRIP(space, memory) { \
    space float *p = (space float *)(memory); \
    vstore2((float2)(48.0f, 1.0f), 0, p); \
    float2 first = vload2(0, p); \
    frexp(first, (space int2 *)p); \
    sum += as_int(vload2(0, p).x); \
    vstore_half(2.0f, 1, (space half *)p); \
    sum += 10 * (int)vload_half(1, (space half *)p); }
int trips(global float *everywhere, local float *shared) {
    int sum = 0;
    float own[2] __attribute__((aligned(8)));
    TRIP(global, everywhere) TRIP(local, shared) TRIP(private, own)
    return sum;
}";

#[test]
#[ignore = "needs clang 22; run cargo xtask test"]
fn a_kernel_of_any_version_finds_its_symbols_and_keeps_its_stores() {
    for machine in [GFX1100, SM_80, X86_64, Machine { triple: "spir64", cpu: None }] {
        let (folder, mut options) = (tempfile::tempdir().unwrap(), options(Profile::Exact, ""));
        options.only = ["vstore2", "vload2", "frexp", "vstore_half", "vload_half"].map(str::to_owned).into();
        (options.types, options.widths) = (vec!["float".to_owned()], vec![1, 2]);
        let (library, kernel) = (machine.library(&options, folder.path()), folder.path().join("kernel.cl"));
        std::fs::write(&kernel, KERNEL).unwrap();
        for version in ["-cl-std=CL1.2", "-cl-std=CL2.0", "-cl-std=CL3.0"] {
            let flags = [version, "-O2", "-S", "-emit-llvm", "-o", "-"];
            let llvm = tools::run(machine.clang(&[&library]).args(flags).arg(&kernel));
            assert!(llvm.contains("ret i32 78\n") && !llvm.contains("@_Z"), "{machine:?} {version}: {llvm}");
        }
    }
}
