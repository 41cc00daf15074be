//! The instruction for each of the IR's operations.

use builtins_core::Scalar;
use builtins_core::ir::{self, Binary, Comparison, Function, Node};
use rspirv::spirv::Op;

use super::grammar::Opcode;
use super::{Conversion, Environment, Flavor, native};

/// The instruction that a function amounts to, if it does nothing else but change signedness.
pub(crate) fn sole_instruction(environment: Environment, ir: &Function) -> Option<(Opcode, Conversion)> {
    let mut computing = ir.nodes.iter().filter(|node| match node.op {
        ir::Op::Param(_) => false,
        ir::Op::Bitcast(a) => node.ty.scalar.is_float() || ir[a].ty.scalar.is_float(),
        ir::Op::Splat(a) => !matches!(ir[a].op, ir::Op::Param(_)),
        _ => true,
    });
    let (node, None) = (computing.next()?, computing.next()) else { return None };
    let parameter = |id: ir::Id| match ir[id].op {
        ir::Op::Bitcast(source) | ir::Op::Splat(source) => source.index(),
        _ => id.index(),
    };
    let takes_them_in_order = node.op.operands().into_iter().map(parameter).eq(0..ir.param_count);
    instruction(environment, ir, node).filter(|_| takes_them_in_order)
}

/// The instruction for a node, if it is exactly one.
pub(crate) fn instruction(
    environment: Environment,
    ir: &Function,
    node: &Node,
) -> Option<(Opcode, Conversion)> {
    let scalar = node.ty.scalar;
    let op = match node.op {
        ir::Op::Param(_) | ir::Op::Const(_) | ir::Op::Load(..) | ir::Op::Output(..) => return None,
        ir::Op::Branch(_) | ir::Op::Repeat(_) | ir::Op::Invoke(..) => return None,
        ir::Op::Any(_) => Op::Any,
        ir::Op::Not(_) if scalar == Scalar::Bool => Op::LogicalNot,
        ir::Op::Not(_) => Op::Not,
        // naga, which takes shaders on to WGSL and Metal, refuses OpLogicalAnd and OpLogicalOr on vectors.
        ir::Op::Binary(Binary::And | Binary::Or, ..)
            if environment.flavor == Flavor::Shader && scalar == Scalar::Bool && node.ty.is_vector() =>
        {
            Op::Select
        }
        ir::Op::Binary(op, ..) => binary(op, scalar),
        ir::Op::Compare(op, a, _) => comparison(op, ir[a].ty.scalar),
        ir::Op::Select(..) => Op::Select,
        ir::Op::Bitcast(_) => Op::Bitcast,
        ir::Op::Resize(_) if scalar.is_signed() => Op::SConvert,
        ir::Op::Resize(_) => Op::UConvert,
        ir::Op::Splat(_) | ir::Op::Construct(_) => Op::CompositeConstruct,
        ir::Op::Extract(..) => Op::CompositeExtract,
        ir::Op::Call(ref called, ref operands) => {
            let types: Vec<_> = operands.iter().map(|&id| ir[id].ty).collect();
            return native::resolve(environment, called, &types, node.ty).ok()?;
        }
    };
    Some((op.into(), Conversion::default()))
}

fn binary(op: Binary, scalar: Scalar) -> Op {
    let (is_float, is_bool) = (scalar.is_float(), scalar == Scalar::Bool);
    match op {
        Binary::Add if is_float => Op::FAdd,
        Binary::Add => Op::IAdd,
        Binary::Sub if is_float => Op::FSub,
        Binary::Sub => Op::ISub,
        Binary::Mul if is_float => Op::FMul,
        Binary::Mul => Op::IMul,
        Binary::Div if is_float => Op::FDiv,
        Binary::Div => Op::UDiv,
        Binary::And if is_bool => Op::LogicalAnd,
        Binary::And => Op::BitwiseAnd,
        Binary::Or if is_bool => Op::LogicalOr,
        Binary::Or => Op::BitwiseOr,
        Binary::Xor if is_bool => Op::LogicalNotEqual,
        Binary::Xor => Op::BitwiseXor,
        Binary::Shl => Op::ShiftLeftLogical,
        Binary::Shr if scalar.is_signed() => Op::ShiftRightArithmetic,
        Binary::Shr => Op::ShiftRightLogical,
    }
}

fn comparison(op: Comparison, operands: Scalar) -> Op {
    let (float, signed, unsigned) = match op {
        Comparison::Eq => (Op::FOrdEqual, Op::IEqual, Op::IEqual),
        Comparison::Ne => (Op::FUnordNotEqual, Op::INotEqual, Op::INotEqual),
        Comparison::Lt => (Op::FOrdLessThan, Op::SLessThan, Op::ULessThan),
        Comparison::Le => (Op::FOrdLessThanEqual, Op::SLessThanEqual, Op::ULessThanEqual),
        Comparison::Gt => (Op::FOrdGreaterThan, Op::SGreaterThan, Op::UGreaterThan),
        Comparison::Ge => (Op::FOrdGreaterThanEqual, Op::SGreaterThanEqual, Op::UGreaterThanEqual),
    };
    match operands {
        _ if operands.is_float() => float,
        _ if operands.is_signed() => signed,
        _ => unsigned,
    }
}
