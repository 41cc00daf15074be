//! Kernels compile against the bitcode to machine code, with nothing unresolved and with our bodies.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use builtins_core::overload::Overload;
use builtins_gen::internal::device::opencl;
use builtins_gen::internal::pointers::{Form, Space};
use builtins_gen::{BitcodeOptions, Library, Options, Profile, Symbols};
use builtins_tests::bitcode::{
    GFX900, GFX1100, Machine, SM_80, X86_64, call_on, exported, options, passed_as, source, symbol, symbols,
};
use builtins_tests::tools::{self, Runtime};

const SPIR64: Machine = Machine { triple: "spir64", cpu: None };

/// Each builtin at one width and on the types with the most special cases, as `counts` does the rest.
fn sample(profile: Profile, prefix: &str) -> Options {
    let mut options = options(profile, prefix);
    (options.types, options.widths) =
        (["char", "ulong", "half", "double"].map(str::to_owned).into(), vec![3]);
    options
}

/// A file with one kernel for each overload.
fn kernels(options: &Options, folder: &Path) -> PathBuf {
    let kernel = |index: usize, name: &str, overload: &Overload| {
        let read = |(at, &ty)| format!("*(global {} *)(data + {at})", passed_as(ty));
        let values = Vec::from_iter(overload.params.iter().enumerate().map(read));
        let call = call_on(name, overload, &values, "(global uchar *)data");
        format!("kernel void kernel_{index}(global ulong16 *data) {{ {call} }}\n")
    };
    write(folder, &source(&options.prefix, &exported(options), kernel))
}

fn write(folder: &Path, source: &str) -> PathBuf {
    let path = folder.join("kernel.cl");
    std::fs::write(&path, source).unwrap();
    path
}

#[test]
#[ignore = "needs clang 22; run cargo xtask test"]
fn kernels_for_gpus_have_nothing_unresolved() {
    // gfx803 has no median of halves, so that mapping must be passed over.
    let gfx803 = Machine { cpu: Some("gfx803"), ..GFX900 };
    for (machine, profile, prefix) in [
        (GFX1100, Profile::Exact, ""),
        (gfx803, Profile::Native, "bi_"),
        (SM_80, Profile::Exact, "bi_"),
        (SM_80, Profile::Native, ""),
    ] {
        let (folder, options) = (tempfile::tempdir().unwrap(), sample(profile, prefix));
        let (library, kernels) = (machine.library(&options, folder.path()), kernels(&options, folder.path()));
        let (mut clang, count) = (machine.clang(&[&library]), exported(&options).len());
        clang.arg("-O1").arg(kernels);
        if machine.is_amd() {
            let object = folder.path().join("kernel.o");
            tools::run(clang.args(["-c", "-o"]).arg(&object));
            assert_eq!(symbols(&object, "--undefined-only"), [""; 0]);
            assert_eq!(
                symbols(&object, "--defined-only").iter().filter(|name| name.ends_with(".kd")).count(),
                count
            );
        } else {
            let ptx = tools::run(clang.args(["-S", "-o", "-"]));
            assert_eq!((ptx.matches(".extern").count(), ptx.matches(".entry").count()), (0, count));
        }
    }
}

#[test]
#[ignore = "needs clang 22 and libclc; run cargo xtask test"]
fn it_stands_in_front_of_libclc() {
    // libclc gives -0 for this NaN, and it alone has `hypot`.
    let text = "kernel void both(global uint *bits, global float *x) { \
        bits[0] = as_uint(sign(as_float(0xffc00000))) + 1234567; x[0] = hypot(x[0], x[1]); }";
    for (machine, profile) in [(GFX1100, Profile::Exact), (GFX1100, Profile::Native), (SM_80, Profile::Exact)]
    {
        let (folder, mut options) = (tempfile::tempdir().unwrap(), options(profile, ""));
        options.only = vec!["sign".to_owned()];
        let (ours, libclc, kernel) =
            (machine.library(&options, folder.path()), machine.libclc(), write(folder.path(), text));
        let compile = |libraries: &[&Path]| {
            tools::run(machine.clang(libraries).args(["-O2", "-S", "-emit-llvm", "-o", "-"]).arg(&kernel))
        };
        let in_front = compile(&[&ours, &libclc]);
        assert!(in_front.contains("store i32 1234567,") && !in_front.contains("@_Z"), "{in_front}");
        assert!(compile(&[&libclc, &ours]).contains(&format!("store i32 {},", i32::MIN + 1234567)));
    }
}

fn by_name(overloads: Vec<Overload>) -> Vec<Vec<Overload>> {
    let mut named = BTreeMap::<String, Vec<Overload>>::new();
    overloads.into_iter().for_each(|overload| named.entry(overload.name.clone()).or_default().push(overload));
    named.into_values().collect()
}

#[test]
#[ignore = "needs clang 22 and libclc; run cargo xtask test"]
fn a_standard_name_has_exactly_libclcs_overloads() {
    let name = |symbol: &str| {
        let rest = symbol.strip_prefix("_Z")?;
        let start = rest.find(|c: char| !c.is_ascii_digit())?;
        Some(rest.get(start..start + rest[..start].parse::<usize>().ok()?)?.to_owned())
    };
    // SPIR's is the quickest to build, and without pointers its symbols are every triple's.
    let (folder, options) = (tempfile::tempdir().unwrap(), options(Profile::Exact, ""));
    let (on_values, with_pointers): (Vec<_>, Vec<_>) =
        exported(&options).into_iter().partition(|it| Form::new(it, Space::Global).space.is_none());
    let defined = |machine: Machine, overloads: &[Overload]| {
        symbols(&machine.library_of(overloads, &options, folder.path()), "--defined-only")
    };
    let mut ours = BTreeSet::from_iter(defined(SPIR64, &on_values));
    assert_eq!(ours, on_values.iter().map(|overload| symbol("", overload)).collect());
    let with_pointers = builtins_tests::sample_by(by_name(with_pointers), |named| &named[0], "libclc", 30);
    ours.extend(defined(GFX1100, &with_pointers.concat()));
    let libclc = BTreeSet::from_iter(symbols(&GFX1100.libclc(), "--defined-only"));
    let [our_names, its_names] =
        [&ours, &libclc].map(|all| BTreeSet::from_iter(all.iter().filter_map(|it| name(it))));
    let is_shared =
        |symbol: &&String| name(symbol).is_some_and(|it| our_names.contains(&it) && its_names.contains(&it));
    assert_eq!(Vec::from_iter(ours.symmetric_difference(&libclc).filter(is_shared)), [""; 0]);
}

#[test]
#[ignore = "needs clang 15, llvm-spirv and Intel's runtime; run cargo xtask test"]
fn spir_bitcode_from_clang_15_becomes_a_module_that_runs() {
    let module = |options: &Options, kernel: &dyn Fn(&Path) -> PathBuf| {
        let folder = tempfile::tempdir().unwrap();
        let [library, linked, module] =
            ["library.bc", "linked.bc", "linked.spv"].map(|name| folder.path().join(name));
        let mut machine = BitcodeOptions::new(SPIR64.triple);
        machine.clang = Some(tools::CLANG_15.path());
        std::fs::write(&library, Library::standard().bitcode(options, &machine).unwrap()).unwrap();
        let mut clang = tools::CLANG_15.command();
        clang.args([
            "--target=spir64",
            "-O0",
            "-fno-builtin",
            "-c",
            "-emit-llvm",
            "-Xclang",
            "-no-opaque-pointers",
        ]);
        clang.args(["-Xclang", "-mlink-builtin-bitcode", "-Xclang"]).arg(&library);
        tools::run(clang.arg(kernel(folder.path())).arg("-o").arg(&linked));
        tools::run(tools::LLVM_SPIRV_15.command().arg(&linked).arg("-o").arg(&module));
        tools::run(tools::SPIRV_VAL.command().arg(&module));
        let text = tools::run(tools::SPIRV_DIS.command().arg(&module));
        assert!(!text.contains(" Import\n"), "something is unresolved");
        (std::fs::read(module).unwrap(), text.contains("OpExtInst "))
    };
    Runtime::Intel.enter(|| {
        for (profile, prefix) in [(Profile::Exact, ""), (Profile::Native, "bi_")] {
            let options = sample(profile, prefix);
            let (_, calls_library) = module(&options, &|folder| kernels(&options, folder));
            assert_eq!(calls_library, profile == Profile::Native);
        }
        let mut options = options(Profile::Exact, "");
        options.only = vec!["fmin".to_owned()];
        let text = "kernel void run(global float4 *x) { x[0] = fmin(x[0], x[1]); }";
        let (module, _) = module(&options, &|folder| write(folder, text));
        let (nan, signalling) = (0x7fc0_0001_u32, 0x7f80_0001);
        let mut data = [0, nan, signalling, 2, 1 << 31, nan, 7, 1].map(u32::to_le_bytes).concat();
        let context = opencl::Context::first().unwrap();
        context.build_spirv(&module, "").unwrap().run("run", 1, &mut [&mut data]).unwrap();
        assert_eq!(data[..16], [1_u32 << 31, 0x7fff_ffff, 7, 1].map(u32::to_le_bytes).concat());
    });
}

#[test]
#[ignore = "needs clang 22; run cargo xtask test"]
fn a_users_builtin_gets_flat_symbols_and_the_same_bytes_each_time() {
    let text = "#[builtin] #[native(clang = \"__builtin_elementwise_rint\")] pub fn whole<T: Float>(x: T) -> T { rint(x) }";
    let library = Library::standard().with_source("defs.rs", text).unwrap();
    let mut options = options(Profile::Native, "__");
    (options.only, options.widths, options.symbols) = (vec!["user".to_owned()], vec![4], Symbols::Flat);
    let mut machine = BitcodeOptions::new("x86_64-linux-gnu");
    (machine.cpu, machine.clang) = (Some("x86-64-v3".to_owned()), Some(tools::CLANG.path()));
    let [module, again] = [(); 2].map(|()| library.bitcode(&options, &machine).unwrap());
    assert!(module == again);
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, module).unwrap();
    assert_eq!(symbols(file.path(), "--defined-only"), ["__whole_4f16", "__whole_4f32", "__whole_4f64"]);
}

/// A library of `mix` and `fabs` on scalars, and a kernel that calls both.
fn small(machine: Machine, folder: &Path) -> (PathBuf, PathBuf) {
    let mut options = options(Profile::Exact, "bi_");
    (options.only, options.widths) = (vec!["mix".to_owned(), "fabs".to_owned()], vec![1]);
    (machine.library(&options, folder), kernels(&options, folder))
}

#[test]
#[ignore = "needs clang 22; run cargo xtask test"]
fn every_nvptx_processor_gets_a_module() {
    let listed =
        tools::CLANG.command().args(["--target=nvptx64-nvidia-cuda", "--print-supported-cpus"]).output();
    let listed: &'static str = String::from_utf8(listed.unwrap().stderr).unwrap().leak();
    // The list is LLVM's. For some of them clang itself compiles nothing.
    let is_clangs = |cpu: &&'static str| {
        let mut clang = Machine { cpu: Some(cpu), ..SM_80 }.clang(&[]);
        tools::try_run(clang.args(["-xcl", "-fsyntax-only", "/dev/null"])).is_ok()
    };
    let cpus = Vec::from_iter(listed.lines().map(str::trim).filter(|line| line.starts_with("sm_")));
    assert!(cpus.len() > 30, "{listed}");
    let is_full = builtins_tests::is_full_run();
    for cpu in cpus
        .into_iter()
        .filter(|cpu| is_full || ["sm_20", "sm_90a", "sm_103a", "sm_120"].contains(cpu))
        .filter(is_clangs)
    {
        let (machine, folder) = (Machine { cpu: Some(cpu), ..SM_80 }, tempfile::tempdir().unwrap());
        let (library, kernels) = small(machine, folder.path());
        let mut clang = machine.clang(&[&library]);
        let newest_ptx = ["-Xclang", "-target-feature", "-Xclang", "+ptx90"];
        let ptx = tools::run(clang.args(newest_ptx).args(["-O1", "-S", "-o", "-"]).arg(kernels));
        assert!(ptx.contains(&format!(".target {cpu}\n")) && !ptx.contains(".extern"), "{ptx}");
    }
}

#[test]
#[ignore = "needs clang 22; run cargo xtask test"]
fn amdgcn_bitcode_links_with_every_code_object_version() {
    let folder = tempfile::tempdir().unwrap();
    let (library, kernels) = small(GFX1100, folder.path());
    for version in [4, 5, 6] {
        let flags = [&format!("-mcode-object-version={version}"), "-O1", "-S", "-o", "-"];
        let assembly = tools::run(GFX1100.clang(&[&library]).args(flags).arg(&kernels));
        assert!(
            assembly.contains(&format!(".amdhsa_code_object_version {version}")) && !assembly.contains("bi_")
        );
    }
}

#[test]
#[ignore = "needs clang 22; run cargo xtask test"]
fn cuda_hip_and_c_keep_the_product_and_the_sum_apart() {
    let text = "#if defined(__CUDA__) || defined(__HIP__)
        #define DEVICE extern \"C\" __attribute__((device, used))
        #else
        #define DEVICE
        #endif
        DEVICE float mix(float, float, float) __asm(\"_Z6bi_mixfff\");
        DEVICE float magnitude(float) __asm(\"_Z7bi_fabsf\");
        DEVICE float blend(float x, float y, float a) { return mix(x * a, magnitude(y), a) * 3.0f; }";
    let cuda = "-xcuda --cuda-device-only --offload-arch=sm_80 --cuda-feature=+ptx78 -nogpuinc -nogpulib";
    let hip = "-xhip --cuda-device-only --offload-arch=gfx1100 -nogpuinc -nogpulib";
    let c = "-xc -march=x86-64-v3 -ffp-contract=fast";
    let x86 = Machine { cpu: Some("x86-64-v3"), ..X86_64 };
    for (machine, language, sum) in
        [(SM_80, cuda, "add.rn.f32"), (GFX1100, hip, "v_add_f32"), (x86, c, "vaddss")]
    {
        let folder = tempfile::tempdir().unwrap();
        let (library, _) = small(machine, folder.path());
        for more in ["-ffp-contract=fast", "-fgpu-flush-denormals-to-zero"] {
            let mut clang = tools::CLANG.command();
            clang.args(language.split(' ')).args([
                more,
                "-w",
                "-O2",
                "-S",
                "-o",
                "-",
                "-Xclang",
                "-mlink-builtin-bitcode",
            ]);
            let assembly = tools::run(clang.arg("-Xclang").arg(&library).arg(write(folder.path(), text)));
            let has_other = ["\tfma.", "\tv_fma", "\tv_mad_f", "\tvfmadd", "\tabs."]
                .iter()
                .any(|it| assembly.contains(it));
            assert!(assembly.contains(sum) && !has_other, "{assembly}");
        }
    }
}
