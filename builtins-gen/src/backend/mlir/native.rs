//! The syntax of the operations of arith and math that a definition may name.

use builtins_core::ir::Instruction;
use builtins_core::{Scalar, Type};

use super::function::type_name;
use crate::backend::vocabulary;

enum Syntax<'a> {
    /// `arith.minsi %a, %b : i32`.
    Uniform,
    /// `arith.cmpf ult, %a, %b : f32`, which a definition names `arith.cmpf.ult`.
    Predicate { operation: &'a str, predicate: &'a str },
    /// `arith.fptosi %a : f32 to i32`.
    Cast,
    /// `%low, %high = arith.mulsi_extended %a, %b : i32`, of which a definition means the high half.
    Extended,
}

fn syntax(name: &str) -> Syntax<'_> {
    match name.trim_start_matches("arith.") {
        "extf" | "truncf" | "fptosi" | "fptoui" | "sitofp" | "uitofp" => Syntax::Cast,
        "mulsi_extended" | "mului_extended" => Syntax::Extended,
        _ => match name.rsplit_once('.') {
            Some((operation, predicate)) if operation.contains('.') => {
                Syntax::Predicate { operation, predicate }
            }
            _ => Syntax::Uniform,
        },
    }
}

pub(super) fn accepts(instruction: &Instruction, operands: &[Type], result: Type) -> bool {
    let (from, to) = (operands[0].scalar, result.scalar);
    // LLVM reaches bf16 through f32, so it rounds twice what an f32 cannot hold.
    let rounds_twice = to == Scalar::BF16 && from.bits() >= 32 && from != Scalar::F32;
    let goes_the_right_way = match instruction.name.as_str() {
        "arith.extf" => from.bits() < to.bits(),
        "arith.truncf" => from.bits() > to.bits(),
        _ => true,
    };
    instruction.results.is_empty()
        && vocabulary::has(instruction, operands, result)
        && goes_the_right_way
        && !rounds_twice
}

/// The operation's text, and whether a low half comes before the result that is meant.
pub(super) fn call(instruction: &Instruction, args: &str, operands: &[Type], result: Type) -> (String, bool) {
    let (name, from) = (&instruction.name, type_name(operands[0]));
    match syntax(name) {
        Syntax::Uniform => (format!("{name} {args} : {from}"), false),
        Syntax::Extended => (format!("{name} {args} : {from}"), true),
        Syntax::Predicate { operation, predicate } => {
            (format!("{operation} {predicate}, {args} : {from}"), false)
        }
        Syntax::Cast => (format!("{name} {args} : {from} to {}", type_name(result)), false),
    }
}
