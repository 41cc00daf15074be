//! How the mappings of the sets `clang`, `amdgcn` and `nvptx` are printed.
//!
//! A mapping names one of clang's builtins, followed by any constant arguments, or one of the few
//! operations of LLVM that C spells with operators.

use std::cell::RefCell;
use std::collections::HashMap;

use builtins_core::ir::Instruction;
use builtins_core::syntax::InstructionSet;
use builtins_core::{Scalar, Type};

use super::clang::Architecture;
use super::convert::{Conversion, Helpers};
use crate::backend::opencl::{Instructions, RuntimeLibrary};

/// The builtins that start like this take vectors. Any other is called once for each lane.
const ELEMENTWISE: &str = "__builtin_elementwise_";
const REDUCTIONS: &str = "__builtin_reduce_";
const FUSED: &str = "__builtin_elementwise_fma";
/// A builtin that comes with AMD's arithmetic on half.
const ON_AMDS_HALF: &str = "__builtin_amdgcn_rcph";

/// The masks of `__builtin_isfpclass`.
const FLOAT_CLASSES: [(&str, u32); 4] =
    [("nan", 0x003), ("inf", 0x204), ("normal", 0x108), ("finite", 0x1f8)];

enum Operation<'a> {
    /// A builtin, and the constants that follow the operands.
    Builtin(&'a str, Vec<u32>),
    /// `convert`, `v_cvt` or `cvt`, and its modes.
    Convert(Conversion),
    /// `mul_high`: the high half of a product, which LLVM finds in a multiplication of twice the width.
    MulHigh,
    /// `extract`: a lane of a vector, by an index modulo its width.
    Extract,
}

impl Operation<'_> {
    /// `None` if `name` is not an operation on these types.
    fn parse<'a>(name: &'a str, operands: &[Type], result: Type, on: Architecture) -> Option<Operation<'a>> {
        let words: Vec<&str> = name.split_whitespace().collect();
        let constant = |word: &&str| match *word {
            "bits" => Some(operands[0].scalar.bits()),
            _ => FLOAT_CLASSES.iter().find(|(class, _)| class == word).map(|&(_, mask)| mask),
        };
        match (&words[..], operands) {
            (["convert" | "v_cvt" | "cvt", ..], &[from]) => {
                Conversion::new(&words, from, result, on).map(Operation::Convert)
            }
            (["mul_high"], &[a, b]) if a == result && b == result && a.scalar.is_int() => {
                Some(Operation::MulHigh)
            }
            (["extract"], &[vector, index]) => {
                let is_index = index.scalar == index.scalar.unsigned();
                let fits =
                    vector.is_vector() && vector.scalar == result.scalar && vector.scalar != Scalar::Bool;
                (fits && is_index).then_some(Operation::Extract)
            }
            ([builtin], &[scalar]) if builtin.starts_with(REDUCTIONS) && !scalar.is_vector() => None,
            ([builtin, constants @ ..], _) if builtin.starts_with("__") => {
                Some(Operation::Builtin(builtin, constants.iter().map(constant).collect::<Option<_>>()?))
            }
            _ => None,
        }
    }
}

pub(super) struct ClangInstructions<'a> {
    architecture: Architecture,
    /// Whether bodies stay as they are.
    is_plain: bool,
    has_builtin: &'a dyn Fn(&str) -> bool,
    /// Whether the processor has each of its architecture's builtins that has come up.
    available: RefCell<HashMap<String, bool>>,
    helpers: RefCell<Helpers>,
}

impl<'a> ClangInstructions<'a> {
    pub(super) fn new(
        architecture: Architecture,
        is_plain: bool,
        has_builtin: &'a dyn Fn(&str) -> bool,
    ) -> Self {
        let (available, helpers) = Default::default();
        ClangInstructions { architecture, is_plain, has_builtin, available, helpers }
    }

    fn has(&self, builtin: &str) -> bool {
        *self.available.borrow_mut().entry(builtin.to_owned()).or_insert_with(|| (self.has_builtin)(builtin))
    }

    /// What must come before the definitions.
    pub(super) fn into_declarations(self) -> String {
        self.helpers.into_inner().source
    }
}

impl Instructions for ClangInstructions<'_> {
    fn sets(&self) -> &[InstructionSet] {
        match self.architecture {
            _ if self.is_plain => &[],
            Architecture::Amdgcn => &[InstructionSet::Amdgcn, InstructionSet::Clang],
            Architecture::Nvptx => &[InstructionSet::Nvptx, InstructionSet::Clang],
            Architecture::X86 => &[InstructionSet::Clang],
            Architecture::Spir => RuntimeLibrary.sets(),
        }
    }

    fn accepts(&self, instruction: &Instruction, operands: &[Type], result: Type) -> bool {
        if self.architecture == Architecture::Spir {
            return RuntimeLibrary.accepts(instruction, operands, result);
        }
        match Operation::parse(&instruction.name, operands, result, self.architecture) {
            _ if !instruction.results.is_empty() => false,
            // Any other builtin that clang lacks is a mistake, which clang reports.
            Some(Operation::Builtin(name, _)) if instruction.set != InstructionSet::Clang => self.has(name),
            // For an AMD processor with no arithmetic on half, LLVM fuses in float and so rounds twice.
            Some(Operation::Builtin(FUSED, _)) if result.scalar == Scalar::F16 => {
                self.architecture != Architecture::Amdgcn || self.has(ON_AMDS_HALF)
            }
            // AMD multiplies 32 bits at a time, which the definition does in fewer steps.
            Some(Operation::MulHigh) => {
                result.scalar.bits() < 64 || self.architecture != Architecture::Amdgcn
            }
            operation => operation.is_some(),
        }
    }

    fn call(&self, instruction: &Instruction, args: &[(String, Type)], result: Type) -> String {
        if self.architecture == Architecture::Spir {
            return RuntimeLibrary.call(instruction, args, result);
        }
        let types: Vec<Type> = args.iter().map(|&(_, ty)| ty).collect();
        match Operation::parse(&instruction.name, &types, result, self.architecture).expect("it was accepted")
        {
            Operation::Builtin(name, constants) => call_builtin(name, args, &constants, result),
            Operation::Convert(conversion) => conversion.print(&args[0].0, &mut self.helpers.borrow_mut()),
            Operation::MulHigh => high_half_of_product(&args[0], &args[1]),
            Operation::Extract => {
                let ((vector, Type { lanes, .. }), (index, index_type)) = (&args[0], &args[1]);
                let index = (format!("({index} % ({index_type})({lanes}))"), *index_type);
                // AMD holds two 16-bit lanes in a register, and packs those of one selection best.
                if *lanes == 2 && [index_type, &result].iter().all(|ty| ty.scalar.bits() == 16) {
                    let [first, second] = [0, 1].map(|at| format!("({result})({vector}.s{at})"));
                    return format!("(({result})({} != ({index_type})(0) ? {second} : {first}))", index.0);
                }
                by_lane(result, |at| match lanes {
                    2 => format!("({} ? {vector}.s1 : {vector}.s0)", lane(&index, at)),
                    _ => format!("{vector}[{}]", lane(&index, at)),
                })
            }
        }
    }
}

fn high_half_of_product(a: &(String, Type), b: &(String, Type)) -> String {
    let (ty, bits) = (a.1, a.1.scalar.bits());
    match Scalar::int(2 * bits, ty.scalar.is_signed()).map(|wide| ty.with_scalar(wide)) {
        Some(wide) => cast(&format!("({} * {} >> {bits})", cast(&a.0, wide), cast(&b.0, wide)), ty),
        None => {
            let sign = if ty.scalar.is_signed() { "signed" } else { "unsigned" };
            by_lane(ty, |at| format!("(({sign} __int128){} * {} >> {bits})", lane(a, at), lane(b, at)))
        }
    }
}

fn call_builtin(name: &str, args: &[(String, Type)], constants: &[u32], result: Type) -> String {
    let call = |args: Vec<String>, constant_type: Type| {
        let constants = constants.iter().map(|constant| format!("({constant_type})({constant})"));
        format!("{name}({})", Vec::from_iter(args.into_iter().chain(constants)).join(", "))
    };
    let whole = || args.iter().map(|(text, _)| text.clone()).collect();
    let first = args[0].1;
    let mask = result.with_scalar(first.scalar.signed());
    match result.scalar {
        // It takes vectors too, and gives 1 in a true lane.
        Scalar::Bool if name == "__builtin_isfpclass" && result.is_vector() => {
            format!("(-{})", call(whole(), Scalar::I32.into()))
        }
        // The lanes are read as a mask's are: by their top bit.
        Scalar::Bool if name.starts_with(REDUCTIONS) => format!("({} < 0)", call(whole(), first)),
        _ if name.starts_with(REDUCTIONS) || name.starts_with(ELEMENTWISE) => {
            cast(&call(whole(), first), result)
        }
        _ => {
            let of_lane = |index| call(args.iter().map(|arg| lane(arg, index)).collect(), Scalar::I32.into());
            match result.scalar {
                Scalar::Bool if result.is_vector() => by_lane(mask, |index| format!("-!!{}", of_lane(index))),
                Scalar::Bool => format!("({} != 0)", of_lane(0)),
                _ => by_lane(result, of_lane),
            }
        }
    }
}

/// One lane of a vector. A scalar stands for all of them.
pub(super) fn lane((text, ty): &(String, Type), index: u8) -> String {
    if ty.is_vector() { format!("{text}.s{index:x}") } else { text.clone() }
}

/// A value from an expression for each of its lanes.
pub(super) fn by_lane(ty: Type, lane: impl Fn(u8) -> String) -> String {
    let lanes = (0..ty.lanes).map(|index| format!("({}){}", ty.scalar.opencl_name(), lane(index)));
    format!("(({ty})({}))", Vec::from_iter(lanes).join(", "))
}

/// C's conversion, lane by lane.
pub(super) fn cast(value: &str, to: Type) -> String {
    if to.is_vector() {
        format!("__builtin_convertvector({value}, {to})")
    } else {
        format!("(({to}){value})")
    }
}
