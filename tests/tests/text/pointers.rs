//! Loads, stores and further results in OpenCL C, in every address space.

use builtins_gen::internal::device::opencl::Context;
use builtins_gen::{Feature, Profile, Symbols, Target};
use builtins_tests::tools::{self, Runtime};

use crate::opencl::{TO_LLVM, compile, compile_with, llvm};
use crate::{Generated, options, with_definitions};

const OWN: &str = "
    #[builtin(store, name = \"put_low{width}\")] pub fn put_low(offset: u32) -> u8 { offset as u8 }
    #[builtin(load, name = \"get_low{width}\")] pub fn get_low(p: u8) -> u32 { p as u32 }
    #[builtin(widths(2))] pub fn around(result: i32) -> (i32, i32, i32) { (result, result - 1, result + 1) }";

const ROOM: usize = 64;
const GUARD: u8 = 0xa5;

/// A store of the lanes 1, 2, 3 at offset 1, and the load that reads them back.
struct Trip {
    functions: [&'static str; 2],
    /// The type of a lane, and of an element.
    types: [&'static str; 2],
    /// The pointer, and where the elements must then be, in bytes from an aligned address.
    places: [usize; 2],
    bytes: &'static [u8],
}

const HALVES: &[u8] = &[0, 0x3c, 0, 0x40, 0, 0x42];
const FLOATS: &[u8] = &[0, 0, 0x80, 0x3f, 0, 0, 0, 0x40, 0, 0, 0x40, 0x40];
const TRIPS: [Trip; 5] = [
    Trip { functions: ["vstore3", "vload3"], types: ["uchar"; 2], places: [2, 5], bytes: &[1, 2, 3] },
    Trip { functions: ["vstore3", "vload3"], types: ["float"; 2], places: [8, 20], bytes: FLOATS },
    Trip {
        functions: ["vstore_half3", "vload_half3"],
        types: ["float", "half"],
        places: [4, 10],
        bytes: HALVES,
    },
    Trip {
        functions: ["vstorea_half3", "vloada_half3"],
        types: ["float", "half"],
        places: [16, 24],
        bytes: HALVES,
    },
    Trip { functions: ["put_low3", "get_low3"], types: ["uint", "uchar"], places: [0, 3], bytes: &[1, 2, 3] },
];

/// A kernel, and what it must leave in its first two buffers. It also reads the first from constant memory.
fn kernel(spaces: &[&str]) -> (String, Vec<u8>, Vec<i32>) {
    let (mut body, mut rooms, mut numbers) = (String::new(), Vec::new(), Vec::new());
    for &space in spaces {
        let room = match space {
            "global" => format!("rooms + {}", rooms.len()),
            "local" => "shared".to_owned(),
            _ => "own".to_owned(),
        };
        for Trip { functions: [store, load], types: [lane, element], places: [pointer, start], bytes } in
            TRIPS
        {
            let (here, at) = (rooms.len(), numbers.len());
            let room = if space == "global" { format!("rooms + {here}") } else { room.clone() };
            body += &format!(
                "{{ {space} uchar *room = {room};
                   for (int i = 0; i < {ROOM}; i++) room[i] = {GUARD};
                   {store}(({lane}3)(1, 2, 3), one, ({space} {element} *)(room + {pointer}));
                   for (int i = 0; i < {ROOM}; i++) rooms[{here} + i] = room[i];
                   {lane}3 back = {load}(one, ({space} {element} *)(room + {pointer}));
                   {lane}3 read = {load}(one, (constant {element} *)(expected + {here} + {pointer}));
                   out[{at}] = back.x + 10 * back.y + 100 * back.z;
                   out[{at} + 1] = read.x + 10 * read.y + 100 * read.z; }}\n"
            );
            rooms.resize(here + ROOM, GUARD);
            rooms[here + start..][..bytes.len()].copy_from_slice(bytes);
            numbers.extend([321, 321]);
        }
        let room = if space == "global" { "out + 128" } else { &room };
        body += &format!(
            "{{ {space} int2 *further = ({space} int2 *)({room});
               float2 mantissa = frexp((float2)(48.0f, 0.125f) * (float)one, further);
               int2 middle = around((int2)(20, 30), further + 1, further + 2);
               out[{0}] = mantissa.x * 100; out[{0} + 1] = middle.y;
               for (int i = 0; i < 3; i++) {{ out[{0} + 2 + 2 * i] = further[i].x; out[{0} + 3 + 2 * i] = further[i].y; }} }}\n",
            numbers.len()
        );
        numbers.extend([75, 30, 6, -2, 19, 29, 21, 31]);
    }
    let source = format!(
        "kernel void k(global uchar *rooms, global int *out, constant uchar *expected) {{
           local uchar shared[{ROOM}] __attribute__((aligned(16)));
           uchar own[{ROOM}] __attribute__((aligned(16)));
           size_t one = get_global_size(0);\n{body}}}"
    );
    (source, rooms, numbers)
}

#[test]
#[ignore = "needs OpenCL runtimes; run cargo xtask test"]
fn three_lanes_leave_the_next_element_alone_at_any_alignment_and_in_every_space() {
    let named = ["global", "local", "private"];
    let all = ["global", "local", "private", "generic"];
    let ways: [(Runtime, &str, &[&str]); 6] = [
        (Runtime::Intel, "-cl-std=CL1.2", &named),
        (Runtime::Intel, "-cl-std=CL2.0", &all),
        (Runtime::Pocl7, "-cl-std=CL3.0", &all),
        (Runtime::Pocl, "-cl-std=CL3.0", &named),
        (Runtime::Rusticl, "-cl-std=CL3.0", &named),
        (Runtime::Oclgrind, "-cl-std=CL1.2", &named),
    ];
    for (runtime, version, spaces) in ways {
        runtime.enter(|| {
            let only = "user,frexp,dot,vstore3,vload3,vstore_half3,vload_half3,vstorea_half3,vloada_half3";
            let generated =
                Generated::new(&with_definitions(OWN), &options(Target::OpenCl, Profile::Exact, only));
            let names = generated.text("opencl/builtins_std.h").replace("#include \"builtins.h\"", "");
            assert!(
                TRIPS.iter().flat_map(|it| it.functions).all(|it| names.contains(&format!("{it} bi_{it}\n")))
            );
            let (kernel, mut expected, numbers) = kernel(spaces);
            // Its compiler has this macro, though its device has no half.
            let start = if runtime == Runtime::Oclgrind { "#undef cl_khr_fp16\n" } else { "" };
            let source = [start, generated.text("opencl/builtins.h"), &names, &kernel].concat();
            let (mut rooms, mut out) = (vec![0; expected.len()], [0; 1024]);
            let context = Context::first().unwrap();
            let program = context.build(&source, version).unwrap_or_else(|error| panic!("{error}"));
            program.run("k", 1, &mut [&mut rooms, &mut out, &mut expected]).unwrap();
            assert_eq!(rooms, expected, "{runtime:?}");
            let out = Vec::from_iter(out.as_chunks().0.iter().map(|&bytes| i32::from_ne_bytes(bytes)));
            assert_eq!(out[..numbers.len()], numbers, "{runtime:?}");
        });
    }
}

#[test]
#[ignore = "needs OpenCL runtimes; run cargo xtask test"]
fn flat_external_definitions_have_a_name_for_each_space() {
    Runtime::Intel.enter(|| {
        let mut options = options(Target::OpenCl, Profile::Exact, "modf,vstore_half2_rtz");
        (options.symbols, options.types, options.widths) = (Symbols::Flat, vec!["float".into()], vec![2]);
        let generated = Generated::standard(&options);
        let kernel = generated.text("opencl/builtins_decl.h").to_owned()
            + "kernel void k(global half *out) {
                 float2 whole, part = bi_modf_2f32_private_2f32((float2)(1.5f, 2.25f), &whole);
                 bi_vstore_half2_rtz_2f32_size_global_f16(whole, 0, out);
                 bi_vstore_half2_rtz_2f32_size_generic_f16(part, 1, out);
               }";
        let (context, mut out) = (Context::first().unwrap(), [0; 8]);
        let sources = [&kernel, generated.text("opencl/builtins.cl")];
        context.compile_and_link(&sources, "-cl-std=CL2.0").unwrap().run("k", 1, &mut [&mut out]).unwrap();
        assert_eq!(out, [0, 0x3c, 0, 0x40, 0, 0x38, 0, 0x34]);
    });
}

#[test]
#[ignore = "needs clang; run cargo xtask test"]
fn a_load_reads_only_its_elements_and_claims_only_their_alignment() {
    let generated =
        Generated::standard(&options(Target::OpenCl, Profile::Exact, "vload,vload_half,vloada_half"));
    for (result, call, element, loads) in [
        ("float4", "vload4", "float", "<4 x float> 4"),
        ("long16", "vload16", "long", "<16 x i64> 8"),
        ("int3", "vload3", "int", "<2 x i32> 4, i32 4"),
        ("float3", "vload_half3", "half", "<2 x i16> 2, i16 2"),
        ("float3", "vloada_half3", "half", "<2 x i16> 8, i16 4"),
        ("float8", "vloada_half8", "half", "<8 x i16> 16"),
    ] {
        let source =
            format!("#include \"builtins.h\"\n{result} f(local {element} *p) {{ return bi_{call}(1, p); }}");
        let load = |line: &str| {
            let (ty, rest) = line.split_once("= load ")?.1.split_once(',')?;
            Some(format!("{ty} {}", rest.split_once("align ")?.1.split(',').next()?))
        };
        assert_eq!(
            Vec::from_iter(llvm(&generated, &source).lines().filter_map(load)).join(", "),
            loads,
            "{call}"
        );
    }
}

#[test]
#[ignore = "needs clang; run cargo xtask test"]
fn memory_of_any_type_is_seen_to_change() {
    let generated = Generated::standard(&options(Target::OpenCl, Profile::Exact, "vstore_half,vstore3"));
    for (store, stored) in [
        ("bi_vstore_half(1.0f, 0, (global half *)q)", 0x3c00),
        ("bi_vstore3((int3)(9), 0, (global int *)q)", 9),
    ] {
        let source = format!(
            "#include \"builtins.h\"\nlong f(global long *p, global char *q) {{ *p = 7; {store}; return *p; }}"
        );
        let llvm = llvm(&generated, &source);
        assert!(llvm.contains("load i64") && llvm.contains(&format!(" {stored}, ")), "{llvm}");
    }
}

#[test]
#[ignore = "needs clang; run cargo xtask test"]
fn half_in_memory_needs_no_extension_and_no_version_has_a_warning() {
    let calls =
        "void copy(global half *to, constant half *from) { vstorea_half3_rtp(vload_half3(1, from), 1, to); }";
    for (profile, features) in
        [(Profile::Exact, &[][..]), (Profile::Exact, &[Feature::Ieee]), (Profile::Native, &[])]
    {
        let mut options = options(Target::OpenCl, profile, "memory,arithmetic,geometric");
        options.features = features.to_vec();
        options.widths = if builtins_tests::is_full_run() { Vec::new() } else { vec![3] };
        let generated = Generated::standard(&options);
        let mut halves = generated.exports();
        halves.retain(|row| row["name"].as_str().unwrap().contains("_half"));
        assert!(halves.len() >= 22 && halves.iter().all(|row| !row["targets"].to_string().contains("fp16")));

        // Pasted rather than included, since clang keeps quiet about a system header.
        let header = format!("{}#include \"builtins_std.h\"\n{calls}", generated.text("opencl/builtins.h"));
        let without = [
            "-Xclang",
            "-cl-ext=-cl_khr_fp16,-__opencl_c_generic_address_space,-__opencl_c_pipes,-__opencl_c_device_enqueue",
        ];
        for flags in [
            &["-cl-std=CL1.2"][..],
            &["-cl-std=CL2.0"],
            &["-cl-std=CL3.0"],
            &["-cl-std=CL3.0", without[0], without[1]],
        ] {
            compile(&generated, &header, &[flags, &["-fsyntax-only"]].concat());
        }
        let external = "#include \"builtins_decl.h\"\n#include \"builtins.cl\"\n";
        compile_with(
            tools::CLANG_15,
            &generated,
            external,
            &["-cl-std=CL2.0", "-fsyntax-only", "-Wmissing-prototypes"],
        )
        .unwrap();
    }
}

#[test]
#[ignore = "needs clang; run cargo xtask test"]
fn external_definitions_compile_where_private_and_generic_pointers_are_one() {
    let generated = Generated::standard(&options(Target::OpenCl, Profile::Exact, "vload_half2"));
    for version in ["-cl-std=CL1.2", "-cl-std=CL2.0"] {
        let flags = [&TO_LLVM[..], &["--target=nvptx64-nvidia-cuda", "-nogpulib", version]].concat();
        assert!(
            compile(&generated, "#include \"builtins.cl\"", &flags).contains("@_Z14bi_vload_half2mPKDh(")
        );
    }
}
