//! LLVM's instructions, as clang's builtins and MLIR's arith dialect reach them.
//!
//! Sources: the LLVM Language Reference (LangRef); Clang Language Extensions, "Elementwise Builtins" and
//! "Reduction Builtins"; and the descriptions of the operations in MLIR's `ArithOps.td`.

use super::conversion::{Excess, Modes};
use super::float::Order;
use super::integer::End::{Greatest, Least};
use super::step::Step;
use super::{Rounding, Rules};
use crate::proofs::terms;

/// LangRef, `denormal_fpenv`: a function's mode may have operands read as zero and results flushed, with
/// their sign or to +0. The default floating-point environment rounds to nearest even. A NaN result may be
/// one of several, and those that depend on the target are not listed.
pub(super) const RULES: Rules = Rules { flushes: true, fast_math: false, rounding: Rounding::NearestEven };

pub(super) fn clang(words: &[&str], step: &mut Step) -> Option<String> {
    match *words {
        // `llvm.is.fpclass` does not depend on the floating-point environment.
        ["__builtin_isfpclass", class] => step.is_in_class(class),
        // `fcmp one`.
        ["__builtin_islessgreater"] => step.is_related("<>"),
        // "Reduction Builtins". The back end reads the result by its top bit.
        ["__builtin_reduce_or"] => step.reduced("or"),
        ["__builtin_reduce_and"] => step.reduced("and"),
        // `mul` of operands that are extended to twice their width.
        ["mul_high"] => step.high_product(),
        // `extractelement`, at an index that the back end has reduced.
        ["extract"] => step.numbered_lane(),
        ["convert", ref modes @ ..] => cast(Modes::parse(modes)?, step),
        [builtin, ref constants @ ..] => {
            elementwise(builtin.strip_prefix("__builtin_elementwise_")?, constants, step)
        }
        [] => None,
    }
}

/// `sitofp`, `uitofp`, `fptrunc` and `fpext` use the default rounding. `fptosi` and `fptoui` round toward zero
/// and give poison for a value that does not fit. `llvm.fptosi.sat` and `llvm.fptoui.sat` saturate, and give 0
/// for any NaN. LLVM has no instruction for any other mode.
fn cast(modes: Modes, step: &mut Step) -> Option<String> {
    let own_mode = if step.result.is_float() { "RNE" } else { "RTZ" };
    modes.rounding.is_none_or(|mode| mode == own_mode).then(|| step.converted(modes, Excess::Undefined))?
}

fn elementwise(name: &str, constants: &[&str], step: &mut Step) -> Option<String> {
    match (name, constants) {
        // "Elementwise Builtins": the second argument is the count for 0. Without it, 0 is undefined.
        ("clzg", ["bits"]) => step.of_bits(terms::leading_zeros),
        ("ctzg", ["bits"]) => step.of_bits(terms::trailing_zeros),
        (_, [_, ..]) => None,
        // "Elementwise Builtins", each under its name. The most negative integer is its own `abs`.
        ("popcount", _) => step.of_bits(terms::ones),
        ("bitreverse", _) => step.of_bits(terms::reversed),
        ("add_sat", _) => step.saturating("bvadd"),
        ("sub_sat", _) => step.saturating("bvsub"),
        ("fshl", _) => step.funnel_left(),
        ("abs", _) if step.first().is_int() => step.integer_magnitude(),
        ("fma", _) => step.arithmetic::<3>("fp.fma"),
        // `llvm.sqrt` gives what IEEE 754's does, where no metadata or flag allows an error.
        ("sqrt", _) => step.arithmetic::<1>("fp.sqrt"),
        // `llvm.fabs` and `llvm.copysign` keep every bit but the sign, of a NaN too.
        ("abs", _) => step.with_sign_bit::<1>(),
        ("copysign", _) => step.with_sign_bit::<2>(),
        // `llvm.floor` and its relatives give what C's functions do.
        ("floor", _) => step.integral("RTN"),
        ("ceil", _) => step.integral("RTP"),
        ("trunc", _) => step.integral("RTZ"),
        ("rint" | "roundeven", _) => step.integral("RNE"),
        ("round", _) => step.integral("RNA"),
        // `llvm.ldexp`.
        ("ldexp", _) => step.scaled(),
        // "Floating-point min/max intrinsics comparison". Under `llvm.minnum`, LangRef warns that some back
        // ends do not order the zeros.
        ("minimumnum", _) => step.float_extreme(Least, Order::Number),
        ("maximumnum", _) => step.float_extreme(Greatest, Order::Number),
        ("minimum", _) => step.float_extreme(Least, Order::Propagating),
        ("maximum", _) => step.float_extreme(Greatest, Order::Propagating),
        ("min" | "minnum", _) => step.extreme(Least, Order::Loose),
        ("max" | "maxnum", _) => step.extreme(Greatest, Order::Loose),
        _ => None,
    }
}

/// Each is described under its name in `ArithOps.td`. Where that is silent, the LLVM instruction that it
/// is lowered to decides.
pub(super) fn arith(name: &str, step: &mut Step) -> Option<String> {
    match name {
        "minsi" | "minui" => step.reading(name == "minsi").integer_extreme(Least),
        "maxsi" | "maxui" => step.reading(name == "maxsi").integer_extreme(Greatest),
        "mulsi_extended" | "mului_extended" => step.reading(name == "mulsi_extended").high_product(),
        // -0 is below +0, and a NaN gives a NaN.
        "minimumf" => step.float_extreme(Least, Order::Propagating),
        "maximumf" => step.float_extreme(Greatest, Order::Propagating),
        // Of two zeros, either.
        "minnumf" => step.float_extreme(Least, Order::Loose),
        "maxnumf" => step.float_extreme(Greatest, Order::Loose),
        // The default rounding, and toward zero for an integer.
        "extf" | "truncf" => step.converted(Modes::default(), Excess::Undefined),
        "sitofp" | "fptosi" => step.converted_as(true, Excess::Undefined),
        "uitofp" | "fptoui" => step.converted_as(false, Excess::Undefined),
        _ => step.is_related(&relations(name.strip_prefix("cmpf.")?)?),
    }
}

/// The math dialect's operations are lowered to LLVM's intrinsics of the same names.
pub(super) fn math(name: &str, step: &mut Step) -> Option<String> {
    matches!(name, "fma" | "sqrt").then(|| elementwise(name, &[], step))?
}

/// The predicates of `fcmp`. One that starts with `u` also holds for a NaN.
fn relations(predicate: &str) -> Option<String> {
    let (kind, relation) = predicate.split_at_checked(1)?;
    let ordered = match (kind, relation) {
        ("o", "rd") => "<=>",
        ("u", "no") => "",
        ("o" | "u", "eq") => "=",
        ("o" | "u", "ne") => "<>",
        ("o" | "u", "lt") => "<",
        ("o" | "u", "le") => "<=",
        ("o" | "u", "gt") => ">",
        ("o" | "u", "ge") => ">=",
        _ => return None,
    };
    Some(format!("{ordered}{}", if kind == "u" { "?" } else { "" }))
}
