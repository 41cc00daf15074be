//! `c/builtins.h` under the compilers for CUDA and HIP. Nothing here is run.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::ptr::{null, null_mut};

use builtins_core::overload::Overload;
use builtins_gen::Library;
use builtins_tests::c::{WARNINGS, callers, compiler, exported};
use builtins_tests::tools::{self, repository};
use builtins_tests::{is_full_run, overload, overloads, sample};

/// No header of the system's is there for a GPU.
const PRELUDE: &str = "#include \"builtins.h\"
typedef signed char int8_t; typedef unsigned char uint8_t; typedef short int16_t; typedef unsigned short uint16_t;
typedef int int32_t; typedef unsigned uint32_t; typedef builtins_long int64_t; typedef builtins_ulong uint64_t;
#ifdef __clang__
#define memcpy __builtin_memcpy
#define KERNEL extern \"C\" __attribute__((global))
#else
#define KERNEL extern \"C\" __global__
#endif
";

const CUDA: &str =
    "clang -x cuda --cuda-gpu-arch=sm_80 --cuda-device-only --cuda-feature=+ptx78 --cuda-path=/nonexistent";
const HIP: &str = "clang -x hip --offload-arch=gfx1100 --offload-device-only";

/// Products and sums of every kind, and not `fma`.
const UNFUSED: &str = "KERNEL void unfused(float *f, double *d) {
  f[0] = bi_mad(f[1], f[2], f[3]) + bi_pow(f[4], f[5]) + bi_sin(f[6]) + bi_fdim(f[7] * f[8], f[9]);
  d[0] = bi_radians(d[1]) + bi_exp(d[2]) + bi_mix(d[3], d[4], d[5]);
}\n";
const FUSED: &str = "KERNEL void fused(float *f) { f[0] = f[1] * f[2] + f[3]; }\n";

fn sampled(subject: &str) -> String {
    let mut all = exported(overloads());
    all.retain(|it: &Overload| is_full_run() || it.types().any(|ty| ty.scalar.is_float()));
    let library = Library::standard();
    let mut chosen = sample(all, subject, 0);
    chosen.extend(
        [("fma", &["half"; 3][..]), ("sqrt", &["double"])]
            .map(|(name, params)| overload(&library, name, params)),
    );
    callers(&chosen, "KERNEL")
}

fn with_clang(line: &str, source: &str) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, format!("{PRELUDE}{source}")).unwrap();
    let mut clang = compiler(line);
    clang.args(["-nogpuinc", "-nogpulib", "-O2", "-ffp-contract=fast", "-S", "-o", "-"]).args(WARNINGS);
    tools::run(clang.arg("-I").arg(repository().join("generated/c")).arg(file.path()))
}

/// The PTX, or else the log. A warning is an error.
fn with_nvrtc(source: &str, flags: &[&str]) -> Result<String, String> {
    type Program = *mut c_void;
    type Texts = *const *const c_char;
    type Create =
        unsafe extern "C" fn(*mut Program, *const c_char, *const c_char, c_int, Texts, Texts) -> c_int;
    let source = CString::new(format!("{PRELUDE}{source}")).unwrap();
    let include = format!("-I{}", repository().join("generated/c").display());
    let flags = Vec::from_iter(
        [&include, "-arch=compute_80"].iter().chain(flags).map(|&it| CString::new(it).unwrap()),
    );
    let flags = Vec::from_iter(flags.iter().map(|flag| flag.as_ptr()));
    // SAFETY: these are the signatures of nvrtc.h, and each buffer has the size that NVRTC asks for.
    unsafe {
        // It leaves threads behind, so it is never unloaded.
        let nvrtc = Box::leak(Box::new(libloading::Library::new(tools::NVRTC.path()).unwrap()));
        let mut program: Program = null_mut();
        let create = nvrtc.get::<Create>(b"nvrtcCreateProgram").unwrap();
        assert_eq!(create(&mut program, source.as_ptr(), null(), 0, null(), null()), 0);
        let compile = nvrtc
            .get::<unsafe extern "C" fn(Program, c_int, Texts) -> c_int>(b"nvrtcCompileProgram")
            .unwrap();
        let status = compile(program, flags.len() as c_int, flags.as_ptr());
        let text = |name: &str| {
            let get = |name: String| {
                nvrtc.get::<unsafe extern "C" fn(Program, *mut c_void) -> c_int>(name.as_bytes()).unwrap()
            };
            let mut size = 0usize;
            get(format!("{name}Size"))(program, (&raw mut size).cast());
            let mut bytes = vec![0u8; size + 1];
            get(name.to_owned())(program, bytes.as_mut_ptr().cast());
            CStr::from_bytes_until_nul(&bytes).unwrap().to_string_lossy().into_owned()
        };
        let log = text("nvrtcGetProgramLog");
        if status == 0 && log.is_empty() { Ok(text("nvrtcGetPTX")) } else { Err(log) }
    }
}

/// ptxas may fuse a product and a sum if neither names its rounding. The callers here have some of each.
#[track_caller]
fn assert_fuses_only_theirs(compile: impl Fn(&str) -> String) {
    let ptx = compile(UNFUSED);
    let count = |start: &str| ptx.split_whitespace().filter(|word| word.starts_with(start)).count();
    assert!(count("mul.rn.f32") > 20 && count("add.rn.f64") > 5, "{ptx}");
    assert_eq!(["fma.", "mad.rn", "mul.f64", "sub.f"].map(count), [0; 4], "{ptx}");
    assert!(count("mul.f32") <= 1 && count("add.f32") <= 3 && count("add.f64") <= 2, "{ptx}");
    assert!(compile(FUSED).contains("fma.rn.f32"));
}

#[test]
#[ignore = "needs NVRTC; run cargo xtask test"]
fn nvrtc_compiles_it_with_cudas_own_halves_or_with_none() {
    let headers = format!("-I{}", tools::CUDA_HEADERS.path().display());
    let own_types =
        "KERNEL void own(__half *h, __nv_bfloat16 *b) { h[0] = bi_exp(h[1]); b[0] = bi_fmin(b[1], b[2]); }\n";
    let ptx = with_nvrtc(&(sampled("nvrtc") + own_types), &[&headers]).unwrap_or_else(|log| panic!("{log}"));
    assert!(ptx.contains("sqrt.rn.f64") && !ptx.contains(".extern .func"));
    assert_fuses_only_theirs(|source| with_nvrtc(source, &[]).unwrap_or_else(|log| panic!("{log}")));
}

#[test]
#[ignore = "needs NVRTC; run cargo xtask test"]
fn nvrtcs_fast_math_is_refused() {
    assert!(with_nvrtc(FUSED, &["--use_fast_math"]).unwrap_err().contains("under fast math"));
}

#[test]
#[ignore = "needs clang; run cargo xtask test"]
fn clang_compiles_it_as_cuda() {
    assert!(!with_clang(CUDA, &sampled("cuda")).contains(".extern .func"));
    assert_fuses_only_theirs(|source| with_clang(CUDA, source));
}

#[test]
#[ignore = "needs clang; run cargo xtask test"]
fn clang_compiles_it_as_hip() {
    let own_types =
        "KERNEL void own(_Float16 *h, __bf16 *b) { h[0] = bi_exp(h[1]); b[0] = bi_fmin(b[1], b[2]); }\n";
    with_clang(HIP, &(sampled("hip") + own_types));
    let fuses =
        |source| ["v_fma", "v_dual_fma", "v_mad_f"].iter().any(|it| with_clang(HIP, source).contains(it));
    assert_eq!([UNFUSED, FUSED].map(fuses), [false, true]);
}
