//! The library of OpenCL C.

use builtins_core::syntax::InOpenCl;
use builtins_core::{Scalar, Type};

use super::{F32, FLOAT, INT, NUMBER, Row, SIGNED, WORD};
use crate::Library;

/// The functions that are instructions of OpenCL.std too, under the same names and types.
pub(super) const SHARED: &[Row] = &[
    Row(
        "acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi degrees erf erfc exp exp2 \
         exp10 expm1 fabs floor lgamma log log2 log10 log1p logb radians rint round rsqrt sign sin sinh sinpi \
         sqrt tan tanh tanpi tgamma trunc",
        FLOAT,
        "T>T",
    ),
    Row("atan2 atan2pi copysign fdim fmod hypot maxmag minmag nextafter pow powr remainder", FLOAT, "TT>T"),
    Row("fma mad", FLOAT, "TTT>T"),
    Row("ilogb", FLOAT, "T>N"),
    Row("pown rootn", FLOAT, "TN>T"),
    Row(
        "half_cos half_exp half_exp2 half_exp10 half_log half_log2 half_log10 half_recip half_rsqrt half_sin \
         half_sqrt half_tan native_cos native_exp native_exp2 native_exp10 native_log native_log2 native_log10 \
         native_recip native_rsqrt native_sin native_sqrt native_tan",
        F32,
        "T>T",
    ),
    Row("half_divide half_powr native_divide native_powr", F32, "TT>T"),
    Row("cross", FLOAT, "CC>C"),
    Row("length", FLOAT, "S>t"),
    Row("normalize", FLOAT, "S>S"),
    Row("fast_distance", F32, "SS>t"),
    Row("fast_length", F32, "S>t"),
    Row("fast_normalize", F32, "S>S"),
    Row("bitselect", NUMBER, "TTT>T"),
    Row("shuffle", NUMBER, "PM>T"),
    Row("shuffle2", NUMBER, "PPM>T"),
];

/// The other functions of version 1.2 that take and give values, a second one through a pointer. A runtime may
/// lack later ones.
pub(super) const FUNCTIONS: &[Row] = &[
    Row("fmax fmin", FLOAT, "TT>T Tt>T"),
    Row("ldexp", FLOAT, "TN>T Tn>T"),
    Row("nan", FLOAT, "U>T"),
    Row("fract modf sincos", FLOAT, "T>TT"),
    Row("frexp lgamma_r", FLOAT, "T>TN"),
    Row("remquo", FLOAT, "TT>TN"),
    Row("mix", FLOAT, "TTT>T TTt>T"),
    Row("step", FLOAT, "TT>T tT>T"),
    Row("smoothstep", FLOAT, "TTT>T ttT>T"),
    Row("dot distance", FLOAT, "SS>t"),
    Row("max min", NUMBER, "TT>T Tt>T"),
    Row("clamp", NUMBER, "TTT>T Ttt>T"),
    Row("select", NUMBER, "TTX>T TTB>T"),
    Row("abs", INT, "T>U"),
    Row("abs_diff", INT, "TT>U"),
    Row("clz popcount", INT, "T>T"),
    Row("add_sat hadd mul_hi rhadd rotate sub_sat", INT, "TT>T"),
    Row("mad_hi mad_sat", INT, "TTT>T"),
    Row("mul24", WORD, "TT>T"),
    Row("mad24", WORD, "TTT>T"),
    Row("upsample", |it| INT(it) && it.bits() < 64, "TU>W"),
    Row("isfinite isinf isnan isnormal signbit", FLOAT, "T>B T>R"),
    Row(
        "isequal isgreater isgreaterequal isless islessequal islessgreater isnotequal isordered isunordered",
        FLOAT,
        "TT>B TT>R",
    ),
    Row("all any", SIGNED, "T>b T>n"),
];

/// The functions of any version that take pointers or images, or ask about the work-item.
const OTHERS: &str = "async_work_group_copy async_work_group_strided_copy barrier capture_event_profiling_info \
    commit_read_pipe commit_write_pipe create_user_event enqueue_kernel enqueue_marker fract frexp get_default_queue \
    get_enqueued_local_size get_enqueued_num_sub_groups get_fence get_global_id get_global_linear_id \
    get_global_offset get_global_size get_group_id get_local_id get_local_linear_id get_local_size \
    get_max_sub_group_size get_num_groups get_num_sub_groups get_work_dim is_valid_event is_valid_reserve_id \
    lgamma_r mem_fence modf ndrange_1D ndrange_2D ndrange_3D prefetch printf read_mem_fence read_pipe release_event \
    remquo reserve_read_pipe reserve_write_pipe retain_event set_user_event_status sincos to_global to_local \
    to_private wait_group_events write_mem_fence write_pipe";
/// How the names of the rest start.
const OTHER_FAMILIES: &str = "atom_ atomic_ clock_read_ dot_4x8packed_ dot_acc_sat get_image_ get_kernel_ get_pipe_ get_sub_group_ read_image sub_group_ \
    vload vstore work_group_ write_image";
const VENDORS: &str = "__ amd_ arm_ img_ intel_ qcom_";

fn starts_with_any(name: &str, beginnings: &str) -> bool {
    beginnings.split_whitespace().any(|beginning| name.starts_with(beginning))
}

/// Whether OpenCL C has a function of this name whose overloads are not in the tables.
pub(crate) fn is_beyond_values(name: &str) -> bool {
    OTHERS.split_whitespace().any(|other| other == name)
        || starts_with_any(name, OTHER_FAMILIES)
        || conversion(name).is_some()
        || is_later(name)
}

pub(super) fn is_a_vendors(name: &str) -> bool {
    starts_with_any(name, VENDORS)
}

/// Whether a later version or an extension brings it.
fn is_later(name: &str) -> bool {
    let standard = Library::standard().definitions;
    standard.get(name).is_some_and(|it| !matches!(it.in_opencl(), InOpenCl::Version(120) | InOpenCl::No))
}

/// Whether a mapping may rightly name it, though it is not in the tables.
pub(super) fn is_named_by_rule(name: &str) -> bool {
    conversion(name).is_some() || is_a_vendors(name) || is_later(name)
}

/// `convert_int4_sat_rte`, or `as_int4`.
pub(super) struct Conversion {
    to: Type,
    saturates: bool,
    keeps_bits: bool,
}

pub(super) fn conversion(name: &str) -> Option<Conversion> {
    let words = Vec::from_iter(name.split('_'));
    let to = Type::from_name(words.get(1)?)?;
    let (saturates, modes) = words[2..].strip_prefix(&["sat"]).map_or((false, &words[2..]), |it| (true, it));
    let is_valid = match words[0] {
        "convert" => matches!(modes, [] | ["rte" | "rtz" | "rtp" | "rtn"]),
        "as" => words.len() == 2,
        _ => false,
    };
    is_valid.then_some(Conversion { to, saturates, keeps_bits: words[0] == "as" })
}

impl Conversion {
    pub(super) fn fits(&self, from: Type, result: Type) -> bool {
        let size = |ty: Type| ty.scalar.bits() * u32::from(ty.lanes.next_power_of_two());
        let has_shape = if self.keeps_bits { size(from) == size(result) } else { from.lanes == result.lanes };
        let are_numbers = from.scalar != Scalar::Bool && result.scalar != Scalar::Bool;
        self.to == result && has_shape && are_numbers && !(self.saturates && result.scalar.is_float())
    }
}
