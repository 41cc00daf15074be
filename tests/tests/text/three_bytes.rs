//! Intel's compiler for AVX-512 finishes on `char3`. It builds for that on any processor, and nothing runs.

use builtins_core::overload::Overload;
use builtins_gen::internal::device::{Generated, opencl::Context};
use builtins_gen::{Options, Target};
use builtins_tests::bitcode::{exported, options, passed_as};
use builtins_tests::tools::{self, Runtime};

use crate::PROFILES;

/// Each of these never finishes on lanes of 8 bits.
const KNOWN: [&str; 6] = ["abs_diff", "bitfield_insert", "convert_uchar3_sat", "hadd", "med3", "rhadd"];

/// The runtime vectorises across work-items only such a plain kernel.
fn kernel((index, overload): (usize, &Overload)) -> String {
    let params =
        overload.params.iter().enumerate().map(|(at, &ty)| format!(", global {} *a{at}", passed_as(ty)));
    let args = Vec::from_iter((0..overload.params.len()).map(|at| format!("a{at}[g]"))).join(", ");
    let (result, params, name) = (passed_as(overload.result), String::from_iter(params), &overload.name);
    format!(
        "kernel void k{index}(global {result} *o{params}) {{ size_t g = get_global_id(0); o[g] = bi_{name}({args}); }}\n"
    )
}

fn builds(options: &Options, overloads: &[Overload]) {
    let (context, folder) = (Context::first().unwrap(), tempfile::tempdir().unwrap());
    let generate = |target| Generated::new(target, options, overloads.to_vec()).unwrap();
    let (text, kernels) =
        (generate(Target::OpenCl), String::from_iter(overloads.iter().enumerate().map(kernel)));
    println!("{}", Vec::from_iter(overloads.iter().map(Overload::to_string)).join("; "));
    context.build(&(text.text("opencl/builtins.h") + &kernels), "").unwrap();

    std::fs::write(folder.path().join("k.cl"), text.text("opencl/builtins_decl.h") + &kernels).unwrap();
    std::fs::write(
        folder.path().join("library.spv"),
        generate(Target::SpirvKernel).bytes("spirv/kernel64.spv"),
    )
    .unwrap();
    let flags = ["--target=spirv64v1.0", "-cl-std=CL1.2", "-O1", "-c", "k.cl", "-o", "k.spv"];
    tools::run(tools::CLANG.command().args(flags).current_dir(&folder));
    tools::run(
        tools::SPIRV_LINK.command().args(["k.spv", "library.spv", "-o", "linked.spv"]).current_dir(&folder),
    );
    context.build_spirv(&std::fs::read(folder.path().join("linked.spv")).unwrap(), "").unwrap();
}

#[test]
#[ignore = "needs clang, spirv-link and Intel's runtime; run cargo xtask test"]
fn kernels_build_for_avx512() {
    let is_full = builtins_tests::is_thorough_run();
    Runtime::Intel.enter_with(
        &[("CL_CONFIG_CPU_TARGET_ARCH", "icelake-server"), (tools::TIME_LIMIT_VARIABLE, "60")],
        || {
            for profile in PROFILES {
                let mut options = options(profile, "bi_");
                options.widths = vec![3];
                let mut overloads = exported(&options);
                overloads
                    .retain(|it| it.types().map(passed_as).any(|ty| ty.lanes == 3 && ty.scalar.bits() == 8));
                let is_known =
                    |it: &Overload| KNOWN.contains(&&*it.name) && it.params[0].to_string() == "char3";
                overloads.retain(|it| is_full || is_known(it));
                overloads.chunks(16).for_each(|batch| builds(&options, batch));
            }
        },
    );
}
