//! How GLSL spells the IR. It promotes nothing and its signed integers wrap, but its operators on
//! bools and its comparisons take scalars only.

use builtins_core::ir::{Binary, Comparison, Instruction};
use builtins_core::{Scalar, Type};

use super::{native, reserved};
use crate::backend::c_like::{Dialect, Expr, Operand};

pub(super) struct Glsl;

/// A scalar's name, what its vectors' names start with, and what the bit-cast functions call it.
fn names(scalar: Scalar) -> [&'static str; 3] {
    match scalar {
        Scalar::I8 => ["int8_t", "i8", "Int8"],
        Scalar::U8 => ["uint8_t", "u8", "Uint8"],
        Scalar::I16 => ["int16_t", "i16", "Int16"],
        Scalar::U16 => ["uint16_t", "u16", "Uint16"],
        Scalar::I32 => ["int", "i", "Int"],
        Scalar::U32 => ["uint", "u", "Uint"],
        Scalar::I64 => ["int64_t", "i64", "Int64"],
        Scalar::U64 => ["uint64_t", "u64", "Uint64"],
        Scalar::F16 => ["float16_t", "f16", "Float16"],
        Scalar::BF16 => unreachable!("GLSL has no overloads on bf16"),
        Scalar::F32 => ["float", "", "Float"],
        Scalar::F64 => ["double", "d", "Double"],
        Scalar::Bool => ["bool", "b", "Bool"],
    }
}

/// `ty(args)`.
pub(super) fn construct(ty: Type, args: &[&Expr]) -> Operand {
    Operand::new(Expr::call(&Glsl::type_name(ty), args), ty)
}

impl Dialect for Glsl {
    // `precise` reaches back from a variable to the operations that give it its value.
    const FLOAT_ARITHMETIC_NEEDS_VARIABLE: bool = true;
    const HELPER_QUALIFIERS: &'static str = "";

    fn is_reserved(name: &str) -> bool {
        reserved::is_reserved(name)
    }

    fn type_name(ty: Type) -> String {
        let [scalar, stem, _] = names(ty.scalar);
        if ty.is_vector() { format!("{stem}vec{}", ty.lanes) } else { scalar.to_owned() }
    }

    fn variable(value: &Operand, is_float_arithmetic: bool) -> (String, Scalar) {
        let qualifier = if is_float_arithmetic { "precise " } else { "" };
        (format!("{qualifier}{}", Glsl::type_name(value.ty)), value.ty.scalar)
    }

    fn constant(&self, scalar: Scalar, bits: u64) -> Operand {
        let from_bits = || self.bitcast(&self.constant(scalar.unsigned(), bits), scalar.into()).expr;
        let expr = match scalar {
            Scalar::Bool => Expr::atom((bits != 0).to_string()),
            Scalar::F16 => Expr::float(scalar, bits, "hf", from_bits),
            Scalar::F32 => Expr::float(scalar, bits, "", from_bits),
            Scalar::F64 => Expr::float(scalar, bits, "lf", from_bits),
            _ if scalar.bits() < 32 => construct(scalar.into(), &[&Expr::integer(scalar, bits)]).expr,
            _ => Expr::integer(scalar, bits),
        };
        Operand::new(expr, scalar.into())
    }

    fn vector_constant(&self, ty: Type, bits: u64) -> Operand {
        match ty.scalar {
            scalar if scalar.is_int() => construct(ty, &[&Expr::integer(scalar, bits)]),
            scalar => construct(ty, &[&self.constant(scalar, bits).expr]),
        }
    }

    fn vector(&self, ty: Type, lanes: &[&Operand]) -> Operand {
        construct(ty, &Vec::from_iter(lanes.iter().map(|lane| &lane.expr)))
    }

    fn extract(&self, vector: &Operand, lane: u8) -> Operand {
        Operand::new(vector.expr.member(['x', 'y', 'z', 'w'][usize::from(lane)]), vector.ty.scalar.into())
    }

    fn not(&self, a: &Operand) -> Operand {
        let expr = match a.ty.scalar {
            Scalar::Bool if a.ty.is_vector() => Expr::call("not", &[&a.expr]),
            Scalar::Bool => a.expr.prefixed("!"),
            _ => a.expr.prefixed("~"),
        };
        Operand::new(expr, a.ty)
    }

    fn binary(&self, ty: Type, op: Binary, a: &Operand, b: &Operand) -> Operand {
        match (ty.scalar, op) {
            (Scalar::Bool, _) if !ty.is_vector() => Operand::new(a.expr.logical(op, &b.expr), ty),
            (Scalar::Bool, Binary::And) => self.select(a, b, &self.vector_constant(ty, 0)),
            (Scalar::Bool, Binary::Or) => self.select(a, &self.vector_constant(ty, 1), b),
            (Scalar::Bool, _) => self.compare(Comparison::Ne, a, b),
            _ => Operand::new(a.expr.binary(op, &b.expr), ty),
        }
    }

    fn compare(&self, op: Comparison, a: &Operand, b: &Operand) -> Operand {
        let function = match op {
            Comparison::Eq => "equal",
            Comparison::Ne => "notEqual",
            Comparison::Lt => "lessThan",
            Comparison::Le => "lessThanEqual",
            Comparison::Gt => "greaterThan",
            Comparison::Ge => "greaterThanEqual",
        };
        let expr = if a.ty.is_vector() {
            Expr::call(function, &[&a.expr, &b.expr])
        } else {
            a.expr.compare(op, &b.expr)
        };
        Operand::new(expr, a.ty.with_scalar(Scalar::Bool))
    }

    fn select(&self, condition: &Operand, a: &Operand, b: &Operand) -> Operand {
        let expr = match condition.lane.as_deref().unwrap_or(condition) {
            condition if condition.ty.is_vector() => Expr::call("mix", &[&b.expr, &a.expr, &condition.expr]),
            condition => condition.expr.choose(&a.expr, &b.expr),
        };
        Operand::new(expr, a.ty)
    }

    fn bitcast(&self, a: &Operand, to: Type) -> Operand {
        if a.ty.scalar.is_int() && to.scalar.is_int() {
            return construct(to, &[&a.expr]);
        }
        let function = format!("{}BitsTo{}", names(a.ty.scalar)[2].to_ascii_lowercase(), names(to.scalar)[2]);
        Operand::new(Expr::call(&function, &[&a.expr]), to)
    }

    fn resize(&self, a: &Operand, to: Type) -> Operand {
        construct(to, &[&a.expr])
    }

    fn call(&self, instruction: &Instruction, args: &[&Operand], result: Type) -> Operand {
        native::call(instruction, args, result)
    }

    fn any(&self, bools: &Operand, _: &mut dyn FnMut(&Operand) -> Operand) -> Operand {
        Operand::new(Expr::call("any", &[&bools.expr]), Scalar::Bool.into())
    }

    // glslang keeps a global constant that nothing reads, and asks for its type's capability.
    fn table(name: &str, scalar: Scalar, length: usize, entries: &str) -> String {
        let (ty, entries) = (Glsl::type_name(scalar.into()), entries.replace('\n', "\n  "));
        format!(
            "{ty} {name}(uint index) {{\n  const {ty} entries[{length}] = {entries};\n  return entries[index];\n}}"
        )
    }

    fn load(table: &str, index: &Expr) -> Expr {
        Expr::call(table, &[index])
    }

    fn struct_type(name: &str, members: &str) -> String {
        format!("struct {name} {members};")
    }

    fn outputs(instruction: &Instruction) -> &'static [&'static str] {
        if native::PRODUCTS.contains(&instruction.name.as_str()) { &["high", "low"] } else { &[] }
    }
}
