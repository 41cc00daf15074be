//! How OpenCL C spells the IR.
//!
//! A vector of bool is a mask of -1 or 0, as wide as the comparison that made it, and is converted
//! where a use needs another width. A scalar `char` or `short` may be held as the `int` that C
//! promotes it to, always with a value in its own range. Nothing here calls the runtime's library:
//! `as_type` is an operator, and integers are resized by the compiler.

use builtins_core::ir::{Binary, Comparison, Function, Instruction, Op};
use builtins_core::syntax::InstructionSet;
use builtins_core::{Scalar, Type};

use super::Instructions;
use super::reserved::is_reserved;
use crate::backend::barriers;
use crate::backend::c_like::{Dialect, Expr, Operand};

pub(super) struct OpenCl<'a>(pub(super) &'a dyn Instructions);

/// The macro that [`Dialect::unlikely`] writes.
pub(super) const UNLIKELY: &str = "
#ifndef BUILTINS_UNLIKELY
// SPIR's consumers do not all take LLVM's intrinsic for this.
#if defined(__SPIR__) || defined(__SPIRV__)
#define BUILTINS_UNLIKELY(condition) (condition)
#else
#define BUILTINS_UNLIKELY(condition) __builtin_expect(condition, 0)
#endif
#endif
";

/// Whether this is `opencl = "{type}"`: C's own conversion, which calls no library.
pub(super) fn is_cast(instruction: &Instruction, result: Type) -> bool {
    instruction.set == InstructionSet::OpenCl && instruction.name == result.to_string()
}

fn is_promoted(ty: Type) -> bool {
    !ty.is_vector() && !ty.scalar.is_float() && ty.scalar.bits() < 32
}

/// The result of one of C's operators, which is in the range of `ty`.
fn computed(expr: Expr, ty: Type) -> Operand {
    Operand::new(expr, ty).held_as(if is_promoted(ty) { Scalar::I32 } else { ty.scalar })
}

fn cast(expr: &Expr, to: Scalar) -> Expr {
    expr.prefixed(&format!("({})", to.opencl_name()))
}

/// A number with exactly its own type, for where overloading or a vector's rules look at it.
fn typed(a: &Operand) -> Expr {
    if a.held_as == a.ty.scalar { a.expr.clone() } else { cast(&a.expr, a.ty.scalar) }
}

/// Two vectors, one of them as a scalar if that is all it holds.
fn beside_each_other(a: &Operand, b: &Operand) -> (Expr, Expr) {
    match (&a.lane, &b.lane) {
        (_, Some(b)) => (a.expr.clone(), typed(b)),
        (Some(a), _) => (typed(a), b.expr.clone()),
        _ => (a.expr.clone(), b.expr.clone()),
    }
}

fn convert_vector(expr: &Expr, to: Type) -> Expr {
    Expr::call("__builtin_convertvector", &[expr, &Expr::atom(to.to_string())])
}

fn all_ones_if(condition: &Operand) -> Expr {
    let [ones, zero] = [Scalar::I32.mask(), 0].map(|bits| Expr::integer(Scalar::I32, bits));
    match condition.expr.as_str() {
        "true" => ones,
        "false" => zero,
        _ => condition.expr.choose(&ones, &zero),
    }
}

/// A vector of bool as a mask with lanes of the signed type `lanes`.
fn mask(bools: &Operand, lanes: Scalar) -> Expr {
    match &bools.lane {
        _ if bools.held_as == lanes => bools.expr.clone(),
        Some(lane) => Expr::vector_literal(bools.ty.with_scalar(lanes), &[&all_ones_if(lane)]),
        // rusticl 22.3 misses the top bit of a mask that was widened to `long`.
        None if lanes == Scalar::I64 => convert_vector(&bools.expr, bools.ty.with_scalar(lanes))
            .compare(Comparison::Ne, &Expr::atom("0l")),
        None => convert_vector(&bools.expr, bools.ty.with_scalar(lanes)),
    }
}

impl Dialect for OpenCl<'_> {
    const FLOAT_ARITHMETIC_NEEDS_VARIABLE: bool = false;
    const HELPER_QUALIFIERS: &'static str = "static __attribute__((noinline, unused)) ";

    fn is_reserved(name: &str) -> bool {
        is_reserved(name)
    }

    fn type_name(ty: Type) -> String {
        ty.to_string()
    }

    fn variable(value: &Operand, _: bool) -> (String, Scalar) {
        let held_as = if value.ty.is_vector() { value.held_as } else { value.ty.scalar };
        (value.ty.with_scalar(held_as).to_string(), held_as)
    }

    fn constant(&self, scalar: Scalar, bits: u64) -> Operand {
        let from_bits = || self.bitcast(&self.constant(scalar.unsigned(), bits), scalar.into()).expr;
        let expr = match scalar {
            Scalar::Bool => Expr::atom((bits != 0).to_string()),
            Scalar::F16 => Expr::float(scalar, bits, "h", from_bits),
            // A literal is quicker to parse than a cast, and clang rounds it correctly. One of double would follow
            // `-cl-single-precision-constant`.
            Scalar::F32 if f32::from_bits(bits as u32).is_normal() => {
                Expr::decimal(f32::from_bits(bits as u32), "f")
            }
            Scalar::F32 => Expr::float(scalar, bits, "f", from_bits),
            Scalar::F64 => Expr::float(scalar, bits, "", from_bits),
            _ => Expr::integer(scalar, bits),
        };
        computed(expr, scalar.into())
    }

    fn vector(&self, ty: Type, lanes: &[&Operand]) -> Operand {
        let is_mask = ty.scalar == Scalar::Bool;
        let held_as = if is_mask { Scalar::I32 } else { ty.scalar };
        let lanes: Vec<Expr> =
            lanes.iter().map(|lane| if is_mask { all_ones_if(lane) } else { lane.expr.clone() }).collect();
        let literal = Expr::vector_literal(ty.with_scalar(held_as), &Vec::from_iter(&lanes));
        Operand::new(literal, ty).held_as(held_as)
    }

    // The scalar overload shows the digits. Repeating them at five widths would add 300 KB to the header.
    fn vector_constant(&self, ty: Type, bits: u64) -> Operand {
        let lane = self.constant(ty.scalar, bits);
        self.vector(ty, &[&Operand { expr: lane.expr.without_comment(), ..lane }])
    }

    fn extract(&self, vector: &Operand, lane: u8) -> Operand {
        let (expr, ty) = (vector.expr.member(format_args!("s{lane:x}")), vector.ty.scalar.into());
        match vector.ty.scalar {
            Scalar::Bool => computed(expr.compare(Comparison::Ne, &Expr::atom("0")), ty),
            _ => Operand::new(expr, ty),
        }
    }

    fn not(&self, a: &Operand) -> Operand {
        match a.ty.scalar {
            Scalar::Bool if !a.ty.is_vector() => computed(a.expr.negated(), a.ty),
            scalar if is_promoted(a.ty) => Operand::new(cast(&a.expr.prefixed("~"), scalar), a.ty),
            _ => Operand::new(a.expr.prefixed("~"), a.ty).held_as(a.held_as),
        }
    }

    fn binary(&self, ty: Type, op: Binary, a: &Operand, b: &Operand) -> Operand {
        match op {
            _ if ty == Scalar::Bool.into() => computed(a.expr.logical(op, &b.expr), ty),
            _ if ty.scalar == Scalar::Bool => {
                let lanes = if a.lane.is_some() { b.held_as } else { a.held_as };
                Operand::new(mask(a, lanes).binary(op, &mask(b, lanes)), ty).held_as(lanes)
            }
            // The product of two promoted `ushort`s can overflow an `int`.
            Binary::Mul if ty == Scalar::U16.into() => {
                Operand::new(cast(&cast(&a.expr, Scalar::U32).binary(op, &b.expr), ty.scalar), ty)
            }
            Binary::Add | Binary::Sub | Binary::Mul | Binary::Shl if is_promoted(ty) => {
                Operand::new(cast(&a.expr.binary(op, &b.expr), ty.scalar), ty)
            }
            Binary::Shl | Binary::Shr => computed(a.expr.binary(op, &b.expr), ty),
            _ if ty.is_vector() => Operand::new(typed(a).binary(op, &typed(b)), ty),
            _ => computed(a.expr.binary(op, &b.expr), ty),
        }
    }

    fn compare(&self, op: Comparison, a: &Operand, b: &Operand) -> Operand {
        let ty = a.ty.with_scalar(Scalar::Bool);
        if !ty.is_vector() {
            return computed(a.expr.compare(op, &b.expr), ty);
        }
        let (left, right) = beside_each_other(a, b);
        Operand::new(left.compare(op, &right), ty).held_as(a.ty.scalar.signed())
    }

    fn select(&self, condition: &Operand, a: &Operand, b: &Operand) -> Operand {
        let expr = match condition.lane.as_deref().unwrap_or(condition) {
            condition if condition.ty.is_vector() => {
                let (a_expr, b_expr) = beside_each_other(a, b);
                mask(condition, a.ty.scalar.signed()).choose(&a_expr, &b_expr)
            }
            condition => condition.expr.choose(&a.expr, &b.expr),
        };
        computed(expr, a.ty)
    }

    fn truth_value(&self, condition: &Operand, ty: Type, truth: u64) -> Option<Operand> {
        let signed = ty.with_scalar(ty.scalar.signed());
        let expr = match truth {
            _ if !ty.is_vector() => return None,
            1 => mask(condition, signed.scalar).prefixed("-"),
            _ if truth == ty.scalar.mask() => mask(condition, signed.scalar),
            _ => return None,
        };
        let value = Operand::new(expr, signed);
        Some(if ty == signed { value } else { self.bitcast(&value, ty) })
    }

    fn bitcast(&self, a: &Operand, to: Type) -> Operand {
        if !to.is_vector() && to.scalar.is_int() && a.ty.scalar.is_int() {
            return self.resize(a, to);
        }
        Operand::new(Expr::call(&format!("as_{to}"), &[&typed(a)]), to)
    }

    fn resize(&self, a: &Operand, to: Type) -> Operand {
        Operand::new(if to.is_vector() { convert_vector(&a.expr, to) } else { cast(&a.expr, to.scalar) }, to)
    }

    fn call(&self, instruction: &Instruction, args: &[&Operand], result: Type) -> Operand {
        if is_cast(instruction, result) {
            return self.resize(args[0], result);
        }
        if instruction.set == barriers::MACROS {
            return Operand::new(
                Expr::call(&instruction.name, &Vec::from_iter(args.iter().map(|arg| &arg.expr))),
                result,
            );
        }
        let first_number = args.iter().map(|arg| arg.ty.scalar).find(|&scalar| scalar != Scalar::Bool);
        let truth = first_number.unwrap_or(Scalar::Bool).signed();
        let argument = |arg: &&Operand| match arg.ty.scalar {
            Scalar::Bool if arg.ty.is_vector() => (mask(arg, truth), arg.ty),
            Scalar::Bool => (cast(&arg.expr, truth), arg.ty),
            _ => (typed(arg), arg.ty),
        };
        let enclosed = |(expr, ty): (Expr, Type)| (expr.enclosed(), ty);
        let args: Vec<(String, Type)> = args.iter().map(argument).map(enclosed).collect();
        let value = Operand::new(Expr::atom(self.0.call(instruction, &args, result)), result);
        match result.scalar {
            Scalar::Bool => value.held_as(if result.is_vector() { truth } else { Scalar::I32 }),
            _ => value,
        }
    }

    fn any(&self, bools: &Operand, variable: &mut dyn FnMut(&Operand) -> Operand) -> Operand {
        let mut rest = variable(bools);
        while rest.ty.lanes > 4 {
            let either = rest.expr.member("lo").binary(Binary::Or, &rest.expr.member("hi"));
            let ty = Scalar::Bool.with_lanes(rest.ty.lanes / 2);
            rest = variable(&Operand::new(either, ty).held_as(rest.held_as));
        }
        let lanes = (0..rest.ty.lanes).map(|lane| rest.expr.member(format_args!("s{lane}")));
        let either = lanes.reduce(|a, b| a.binary(Binary::Or, &b)).expect("a vector has lanes");
        computed(either.compare(Comparison::Ne, &Expr::atom("0")), Scalar::Bool.into())
    }

    fn table(name: &str, scalar: Scalar, length: usize, entries: &str) -> String {
        let ty = scalar.opencl_name();
        format!("static __attribute__((unused)) __constant {ty} {name}[{length}] = {entries};")
    }

    fn load(table: &str, index: &Expr) -> Expr {
        Expr::atom(format!("{table}[{index}]"))
    }

    fn struct_type(name: &str, members: &str) -> String {
        format!("typedef struct {members} {name};")
    }

    // Within the braces, the pragma ends with them and leaves the user's own code alone.
    fn prologue(function: &Function) -> Option<String> {
        let computes = function.has_float_arithmetic() || function.all_nodes().any(barriers::is_arithmetic);
        computes.then(|| "#pragma OPENCL FP_CONTRACT OFF".to_owned())
    }

    fn discard(variable: &str) -> Option<String> {
        Some(format!("(void){variable};"))
    }

    fn assigned(value: &Operand, variable: &Operand) -> Expr {
        let is_mask = value.ty.scalar == Scalar::Bool && value.ty.is_vector();
        if is_mask { mask(value, variable.held_as) } else { value.expr.clone() }
    }

    fn written(variable: &Operand) -> Operand {
        Operand::new(Expr::atom(format!("&{}", variable.expr)), variable.ty)
    }

    fn unlikely(condition: &Expr) -> Expr {
        Expr::call("BUILTINS_UNLIKELY", &[condition])
    }

    fn keep_loop() -> Option<&'static str> {
        Some("#pragma nounroll")
    }
}

/// The same line with no signed sum, difference or product that C would let overflow.
pub(super) fn without_signed_overflow(function: Function) -> Function {
    let may_overflow = |ty: Type, op: &Op| {
        matches!(op, Op::Binary(Binary::Add | Binary::Sub | Binary::Mul, ..))
            && ty.scalar.is_signed()
            && !is_promoted(ty)
    };
    if !function.nodes.iter().any(|node| may_overflow(node.ty, &node.op)) {
        return function;
    }
    function.rebuilt(|ir, id, op| match (function[id].ty, op) {
        (ty, ref op @ Op::Binary(binary, a, b)) if may_overflow(ty, op) => {
            let [a, b] = [a, b].map(|id| ir.bitcast(id, ty.scalar.unsigned()));
            let wrapped = ir.binary(binary, a, b);
            ir.bitcast(wrapped, ty.scalar)
        }
        (ty, op) => ir.add(ty, op),
    })
}
