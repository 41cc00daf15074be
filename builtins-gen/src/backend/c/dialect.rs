//! How C spells the IR, on scalars alone. A `char` or a `short` may be held as the `int` that C promotes it to,
//! always with a value in its own range. A half or a bfloat is its bits.

use builtins_core::float::Format;
use builtins_core::ir::{Binary, Comparison, Instruction};
use builtins_core::{Scalar, Type};

use super::instructions::{self, Spelling};
use super::reserved;
use crate::backend::barriers;
use crate::backend::c_like::{Dialect, Expr, Operand};

pub(super) struct C;

fn is_real(scalar: Scalar) -> bool {
    matches!(scalar, Scalar::F32 | Scalar::F64)
}

fn cast(expr: &Expr, to: Scalar) -> Expr {
    expr.prefixed(&format!("({})", C::type_name(to.into())))
}

/// One of the frame's functions: `builtins_add_f32`.
fn ours(name: &str, types: &[Scalar], args: &[&Expr]) -> Expr {
    Expr::call(&types.iter().fold(format!("builtins_{name}"), |name, it| name + "_" + it.rust_name()), args)
}

impl Dialect for C {
    const FLOAT_ARITHMETIC_NEEDS_VARIABLE: bool = false;
    const HELPER_QUALIFIERS: &'static str = "BUILTINS_SHARED ";

    fn is_reserved(name: &str) -> bool {
        reserved::is_reserved(name)
    }

    fn type_name(ty: Type) -> String {
        let name = match ty.scalar {
            Scalar::I8 => "signed char",
            Scalar::U8 => "unsigned char",
            Scalar::U16 | Scalar::F16 | Scalar::BF16 => "unsigned short",
            Scalar::U32 => "unsigned",
            Scalar::I64 => "builtins_long",
            Scalar::U64 => "builtins_ulong",
            Scalar::Bool => "builtins_bool",
            scalar => scalar.opencl_name(),
        };
        name.to_owned()
    }

    fn variable(value: &Operand, _: bool) -> (String, Scalar) {
        (C::type_name(value.ty), value.ty.scalar)
    }

    fn constant(&self, scalar: Scalar, bits: u64) -> Operand {
        let expr = match Format::of(scalar).filter(|_| is_real(scalar)).map(|format| format.decode(bits)) {
            // C++ has had hexadecimal floats only since 2017.
            Some(value) if (value as f32).is_normal() || bits == 0 => match scalar {
                Scalar::F32 => Expr::decimal(value as f32, "f"),
                _ => Expr::decimal(value, ""),
            },
            Some(_) => self.bitcast(&self.constant(scalar.unsigned(), bits), scalar.into()).expr,
            None if scalar.bits() == 64 => Expr::integer(scalar, bits).with_long_long_suffix(),
            None => Expr::integer(scalar, bits),
        };
        Operand::new(expr, scalar.into())
    }

    fn vector(&self, _: Type, _: &[&Operand]) -> Operand {
        unreachable!("a scalar overload has no vectors")
    }

    fn extract(&self, _: &Operand, _: u8) -> Operand {
        unreachable!("a scalar overload has no vectors")
    }

    fn any(&self, _: &Operand, _: &mut dyn FnMut(&Operand) -> Operand) -> Operand {
        unreachable!("a scalar overload has no vectors")
    }

    fn not(&self, a: &Operand) -> Operand {
        let expr = match a.ty.scalar {
            Scalar::Bool => a.expr.negated(),
            scalar @ (Scalar::U8 | Scalar::U16) => {
                a.expr.binary(Binary::Xor, &Expr::integer(scalar, scalar.mask()))
            }
            _ => a.expr.prefixed("~"),
        };
        Operand::new(expr, a.ty)
    }

    fn binary(&self, ty: Type, op: Binary, a: &Operand, b: &Operand) -> Operand {
        let wraps = matches!(ty.scalar, Scalar::U32 | Scalar::U64);
        let expr = match op {
            _ if ty.scalar == Scalar::Bool => a.expr.logical(op, &b.expr),
            // A signed or promoted integer must not overflow, nor be shifted left if it is negative.
            Binary::Add | Binary::Sub | Binary::Mul | Binary::Shl if !wraps => {
                let unsigned = if ty.scalar.bits() == 64 { Scalar::U64 } else { Scalar::U32 };
                cast(&cast(&a.expr, unsigned).binary(op, &cast(&b.expr, unsigned)), ty.scalar)
            }
            _ => a.expr.binary(op, &b.expr),
        };
        Operand::new(expr, ty)
    }

    fn compare(&self, op: Comparison, a: &Operand, b: &Operand) -> Operand {
        Operand::new(a.expr.compare(op, &b.expr), Scalar::Bool.into())
    }

    fn select(&self, condition: &Operand, a: &Operand, b: &Operand) -> Operand {
        Operand::new(condition.expr.choose(&a.expr, &b.expr), a.ty)
    }

    fn bitcast(&self, a: &Operand, to: Type) -> Operand {
        let (from, bits) = (a.ty.scalar, to.scalar.unsigned());
        let as_bits = |expr: Expr, held: Scalar, wanted: Scalar| match held.is_signed() == wanted.is_signed()
        {
            true => expr,
            false => cast(&expr, wanted),
        };
        let expr = match (is_real(from), is_real(to.scalar)) {
            (true, _) => as_bits(ours("bits_of", &[from], &[&a.expr]), bits, to.scalar),
            (_, true) => ours("bits_as", &[to.scalar], &[&as_bits(a.expr.clone(), from, bits)]),
            _ => as_bits(a.expr.clone(), from, to.scalar),
        };
        Operand::new(expr, to)
    }

    fn resize(&self, a: &Operand, to: Type) -> Operand {
        Operand::new(cast(&a.expr, to.scalar), to)
    }

    fn call(&self, instruction: &Instruction, args: &[&Operand], result: Type) -> Operand {
        let (from, exprs) = (args[0].ty.scalar, Vec::from_iter(args.iter().map(|arg| &arg.expr)));
        let expr = match instructions::spelling(instruction) {
            // C never sees a half as a float.
            _ if instruction.set == barriers::MACROS && from.bits() == 16 => args[0].expr.clone(),
            None => ours(&instruction.name.trim_start_matches("BUILTINS_").to_lowercase(), &[from], &exprs),
            Some(Spelling::Cast) => cast(exprs[0], result.scalar),
            Some(Spelling::Function(name)) if from == result.scalar => ours(name, &[from], &exprs),
            Some(Spelling::Function(name)) => ours(name, &[from, result.scalar], &exprs),
        };
        Operand::new(expr, result)
    }

    // Only inside a function is an array there for both a GPU and its host.
    fn table(name: &str, scalar: Scalar, length: usize, entries: &str) -> String {
        let (ty, entries) = (C::type_name(scalar.into()), entries.replace('\n', "\n  "));
        format!(
            "BUILTINS_FUNCTION {ty} {name}(unsigned index) {{\n  \
             static const {ty} entries[{length}] = {entries};\n  return entries[index];\n}}"
        )
    }

    fn load(table: &str, index: &Expr) -> Expr {
        Expr::call(table, &[index])
    }

    fn struct_type(name: &str, members: &str) -> String {
        format!("typedef struct {members} {name};")
    }

    fn discard(variable: &str) -> Option<String> {
        Some(format!("(void){variable};"))
    }

    fn unlikely(condition: &Expr) -> Expr {
        Expr::call("BUILTINS_RARE", &[condition])
    }
}
