//! Our overloads against those that clang declares, and against the SPIR-V grammar.

use std::collections::{BTreeMap, BTreeSet};

use builtins_core::Scalar;
use builtins_core::overload::Overload;
use builtins_core::syntax::InOpenCl;
use builtins_gen::internal::pointers::{self, Form, Parameter, Space};
use builtins_tests::tools;

use crate::every_overload;

/// Sections of the OpenCL C specification, with the number of overloads and the names in each.
/// A final `*` stands for any ending.
const SECTIONS: [(&str, usize, &str); 11] = [
    (
        "relational",
        498,
        "isequal isnotequal isgreater isgreaterequal isless islessequal islessgreater isfinite isinf isnan \
         isnormal isordered isunordered signbit any all bitselect select",
    ),
    (
        "common and integer",
        1200,
        "clamp degrees max min mix radians sign smoothstep step abs abs_diff add_sat clz ctz hadd mad24 \
         mad_hi mad_sat mul24 mul_hi popcount rhadd rotate sub_sat upsample",
    ),
    ("bit operations", 192, "bitfield_insert bitfield_extract_signed bitfield_extract_unsigned bit_reverse"),
    (
        "exact math",
        351,
        "ceil copysign fabs fdim floor fmax fmin ilogb ldexp logb maxmag minmag nan nextafter rint round trunc",
    ),
    ("conversions", 6270, "convert_*"),
    ("shuffles", 352, "shuffle shuffle2"),
    ("arithmetic", 180, "fma fmod fract frexp mad modf remainder remquo rsqrt sqrt"),
    ("geometric", 66, "cross distance dot fast_distance fast_length fast_normalize length normalize"),
    ("vector loads and stores", 242, "vload* vstore*"),
    ("transcendental", 720, TRANSCENDENTAL),
    ("half and native", 168, "half_* native_*"),
];

const TRANSCENDENTAL: &str = "acos acosh acospi asin asinh asinpi atan atan2 atan2pi atanh atanpi cbrt cos cosh \
    cospi erf erfc exp exp10 exp2 expm1 hypot lgamma lgamma_r log log10 log1p log2 pow pown powr rootn sin \
    sincos sinh sinpi tan tanh tanpi tgamma";

/// OpenCL C 1.2 lets these move one half, but clang declares them only for vectors.
const NOT_IN_CLANG: &str =
    "vloada_half vstorea_half vstorea_half_rte vstorea_half_rtz vstorea_half_rtp vstorea_half_rtn";

/// What belongs to a target and not to a library: work-items and their groups, barriers, atomics, images, events,
/// pipes, clocks, address spaces and printing.
const OF_A_TARGET: &str = "get_* work_group_* sub_group_* async_work_group_* wait_group_events prefetch barrier \
    mem_fence read_mem_fence write_mem_fence atom_* atomic_* read_image* write_image* ndrange_* enqueue_marker \
    create_user_event retain_event release_event set_user_event_status is_valid_* capture_event_profiling_info \
    clock_read_* printf";

/// Vendors' extensions, and cl_khr_integer_dot_product.
const OF_AN_EXTENSION: &str = "amd_* arm_* intel_* dot_4x8packed_* dot_acc_sat*";

fn is_among(name: &str, names: &str) -> bool {
    names
        .split(' ')
        .any(|listed| listed.strip_suffix('*').map_or(listed == name, |start| name.starts_with(start)))
}

fn device_overloads() -> impl Iterator<Item = Overload> {
    every_overload().into_iter().filter(|overload| overload.types().all(|ty| ty.scalar != Scalar::BF16))
}

/// One for each address space, spelled as in clang's header.
fn declarations(overload: &Overload) -> Vec<String> {
    let param = |param: &Parameter| match *param {
        Parameter::Value(ty) => ty.to_string(),
        Parameter::Offset => "size_t".to_owned(),
        Parameter::Pointer { space, to, is_const } => {
            let space = if space == Space::Generic { String::new() } else { format!("__{} ", space.name()) };
            format!("{}{space}{to} *", if is_const { "const " } else { "" })
        }
    };
    let declaration = |form: &Form| {
        let result = form.result.map_or("void".to_owned(), |ty| ty.to_string());
        format!("{result} {}({})", overload.name, Vec::from_iter(form.params.iter().map(param)).join(", "))
    };
    pointers::forms(overload).iter().map(declaration).collect()
}

/// Each name in clang's header, with its declaration.
fn clang_declarations(flags: &[&str]) -> Vec<(String, String)> {
    let mut clang = tools::CLANG.command();
    clang.args(["-x", "cl", "-cl-no-stdinc", "-E", "-P"]).args(flags);
    let header = tools::run(clang.args(["-include", "opencl-c.h", "/dev/null"]));
    let declaration = |statement: &str| {
        let (before, after) = statement.split_once("__attribute__((overloadable))")?;
        let without = |text: String, word| text.replace(&format!("__attribute__(({word}))"), "");
        let after = ["const", "pure", "convergent"].into_iter().fold(after.to_owned(), without);
        let (name, params) = after.split_once('(')?;
        let types = params.trim_end_matches(')').split(',').filter_map(|param| match param.find('*') {
            Some(star) => Some(param[..=star].trim()),
            None => param.split_whitespace().next(),
        });
        let (name, params) = (name.trim().to_owned(), Vec::from_iter(types).join(", "));
        let signature = format!("{} {name}({params})", before.split_whitespace().last()?);
        Some((name, signature))
    };
    header.split(';').filter_map(declaration).collect()
}

#[test]
fn the_core_builtins_have_457_overloads() {
    let core: Vec<String> =
        device_overloads().filter(|overload| overload.builtin.is_core()).map(|o| o.to_string()).collect();
    assert_eq!((core.len(), BTreeSet::from_iter(&core).len()), (457, 457));
}

#[test]
fn each_section_has_its_number_of_overloads() {
    let names: Vec<String> = device_overloads().map(|overload| overload.name).collect();
    for (section, count, listed) in SECTIONS {
        assert_eq!(names.iter().filter(|name| is_among(name, listed)).count(), count, "{section}");
    }
}

#[test]
#[ignore = "needs clang; run cargo xtask test"]
fn every_function_that_clang_declares_is_ours_with_exactly_its_overloads() {
    let ours: Vec<Overload> = device_overloads().collect();
    // The first has the named address spaces, and the second the generic one.
    let versions = ["-cl-std=CL1.2", "-cl-std=CL3.0"];
    let declared = versions.map(|version| clang_declarations(&[version, "-target", "spir64"])).concat();
    let declared_names: BTreeSet<&str> = declared.iter().map(|(name, _)| name.as_str()).collect();
    let is_wanted = |name: &str| !is_among(name, OF_A_TARGET) && !is_among(name, OF_AN_EXTENSION);

    // cl_khr_integer_dot_product adds these to a name of the geometric family.
    let is_extension = |name: &str, signature: &str| name == "dot" && signature.contains("char4");
    let theirs =
        declared.iter().filter(|(name, signature)| is_wanted(name) && !is_extension(name, signature));
    let theirs: BTreeSet<String> = theirs.map(|(_, signature)| signature.clone()).collect();
    let standard = ours.iter().filter(|overload| declared_names.contains(overload.name.as_str()));
    let standard: BTreeSet<String> = standard.flat_map(declarations).collect();
    assert_eq!(Vec::from_iter(theirs.difference(&standard)), [""; 0], "we lack these");
    assert_eq!(Vec::from_iter(standard.difference(&theirs)), [""; 0], "clang lacks these");
    assert!(theirs.len() >= SECTIONS.iter().map(|(_, count, _)| count).sum(), "the header was misread");
}

#[test]
#[ignore = "needs clang; run cargo xtask test"]
fn each_definition_says_truly_where_opencl_c_has_its_name() {
    let names = |version: &str, extension: &str| {
        let enabled = format!("-cl-ext=-all,+cl_khr_fp16,+cl_khr_fp64,+__opencl_c_fp64,+{extension}");
        let flags = ["-target", "x86_64", &format!("-cl-std=CL{version}"), "-Xclang", &enabled];
        BTreeSet::from_iter(clang_declarations(&flags).into_iter().map(|(name, _)| name))
    };
    let versions =
        [(120, "1.2"), (200, "2.0"), (300, "3.0")].map(|(number, it)| (number, names(it, "cl_khr_fp16")));
    let mut extensions = BTreeMap::new();
    for Overload { name, builtin, .. } in device_overloads() {
        let first = versions.iter().find(|(_, names)| names.contains(&name)).map(|(number, _)| *number);
        match builtin.in_opencl() {
            InOpenCl::Version(120) if is_among(&name, NOT_IN_CLANG) => assert_eq!(first, None, "{name}"),
            InOpenCl::Version(number) => assert_eq!(first, Some(*number), "{name}"),
            InOpenCl::No => assert_eq!(first, None, "{name}"),
            InOpenCl::Extension(extension) => {
                let with = extensions.entry(extension.clone()).or_insert_with(|| names("3.0", extension));
                assert!(first.is_none() && with.contains(&name), "{name}");
            }
        }
    }
}

#[test]
#[ignore = "needs the SPIR-V headers; run cargo xtask test"]
fn the_logical_family_is_the_grammars_relational_and_logical_instructions() {
    let grammar = std::fs::read(tools::SPIRV_GRAMMARS.path().join("spirv.core.grammar.json")).unwrap();
    let grammar: serde_json::Value = serde_json::from_slice(&grammar).unwrap();
    let snake_case = |name: &str| {
        let word_start = |(index, c): (usize, char)| (index > 0 && c.is_uppercase()).then_some('_');
        let letters = name.char_indices().flat_map(|letter| word_start(letter).into_iter().chain([letter.1]));
        letters.collect::<String>().to_lowercase()
    };
    // An instruction's first two operands are its result's type and id.
    let theirs: BTreeSet<(String, usize)> = (grammar["instructions"].as_array().unwrap().iter())
        .filter(|instruction| (154..=191).contains(&instruction["opcode"].as_u64().unwrap()))
        .map(|op| (snake_case(op["opname"].as_str().unwrap()), op["operands"].as_array().unwrap().len() - 2))
        .collect();
    let ours: BTreeSet<(String, usize)> = device_overloads()
        .filter(|overload| overload.builtin.families().any(|family| family == "logical"))
        .map(|overload| (overload.name, overload.params.len()))
        .collect();
    assert_eq!(theirs.len(), 38);
    assert_eq!(ours, theirs);
}
