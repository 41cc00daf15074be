//! From the IR's operations to instructions.

use builtins_core::Scalar;
use builtins_core::ir::{self, Binary, Comparison, Function, Node};
use rspirv::dr::Operand::{IdRef, LiteralBit32, LiteralExtInstInteger};
use rspirv::spirv::{Decoration, FPFastMathMode, FunctionControl, Op, Word};

use super::grammar::Opcode;
use super::{Conversion, Environment, Flavor, Section, Writer, native};

/// A parameter of the function that a body goes into.
#[derive(Clone, Copy)]
pub(crate) struct Argument {
    pub(crate) id: Word,
    /// The type of its value. That is the IR's, or else differs from it in signedness.
    pub(crate) type_id: Word,
    /// Whether `id` points to the value, as glslang's parameters do.
    pub(crate) is_pointer: bool,
}

impl Writer {
    /// Writes a whole function with these types, which may differ from the IR's in signedness.
    pub(crate) fn function(
        &mut self,
        code: &mut Section,
        ir: &Function,
        params: &[Word],
        result: Word,
    ) -> Word {
        let (signature, id) = (self.function_type_id(result, params), self.id());
        code.define(Op::Function, result, id, [FunctionControl::INLINE.into(), IdRef(signature)]);
        let param = |&type_id: &Word| {
            let id = self.id();
            code.define(Op::FunctionParameter, type_id, id, []);
            Argument { id, type_id, is_pointer: false }
        };
        let args: Vec<Argument> = params.iter().map(param).collect();
        self.body(code, ir, &args, result);
        id
    }

    /// Writes what follows a function's parameters.
    pub(crate) fn body(&mut self, code: &mut Section, ir: &Function, args: &[Argument], result: Word) {
        code.declare(Op::Label, self.id(), []);
        let mut body = Body::write(self, code, ir, args, None);
        let returned = body.bitcast(body.values[ir.result().index()], result);
        code.push(Op::ReturnValue, [IdRef(returned.id)]);
        code.push(Op::FunctionEnd, []);
    }

    /// Writes a body into the current block. `result` is the type and the id that its value must have.
    pub(crate) fn inline(
        &mut self,
        code: &mut Section,
        ir: &Function,
        args: &[Argument],
        result: (Word, Word),
    ) {
        let (type_id, id) = result;
        let mut last = ir.result();
        // A change of signedness is no instruction where the module has one type for both.
        while let ir::Op::Bitcast(source) = ir[last].op
            && self.environment.stored_as(ir[source].ty) == self.environment.stored_as(ir[last].ty)
        {
            last = source;
        }
        let named = (self.type_id(ir[last].ty) == type_id).then_some((last, id));
        let value = Body::write(self, code, ir, args, named).values[ir.result().index()];
        if value.id != id {
            let op = if value.type_id == type_id { Op::CopyObject } else { Op::Bitcast };
            code.define(op, type_id, id, [IdRef(value.id)]);
            self.forbid_fast_math(id, op, value.is_float);
        }
    }

    /// Writes a call to a function with the body `ir`. `result` is as for [`Writer::inline`].
    pub(crate) fn call(
        &mut self,
        code: &mut Section,
        callee: Word,
        ir: &Function,
        args: &[Argument],
        (type_id, id): (Word, Word),
    ) {
        let operands = [callee].into_iter().chain(args.iter().map(|arg| arg.id));
        code.define(Op::FunctionCall, type_id, id, Vec::from_iter(operands.map(IdRef)));
        let has_floats = ir.params().iter().chain([&ir[ir.result()]]).any(|node| node.ty.scalar.is_float());
        self.forbid_fast_math(id, Op::FunctionCall, has_floats);
    }

    /// `has_floats` says whether the instruction takes or gives any.
    fn forbid_fast_math(&mut self, id: Word, op: Op, has_floats: bool) {
        // Under float_controls2 the default flags reach even what only moves a float. A kernel without it
        // forbids contraction at its entry point.
        if self.environment.float_controls2 {
            if has_floats {
                self.annotations.decorate(id, Decoration::FPFastMathMode, &[FPFastMathMode::NONE.into()]);
            }
        } else if self.environment.flavor == Flavor::Shader
            && matches!(op, Op::FAdd | Op::FSub | Op::FMul | Op::FDiv)
        {
            self.annotations.decorate(id, Decoration::NoContraction, &[]);
        }
    }
}

#[derive(Clone, Copy)]
struct Value {
    id: Word,
    type_id: Word,
    is_float: bool,
}

struct Body<'a> {
    writer: &'a mut Writer,
    code: &'a mut Section,
    ir: &'a Function,
    /// One for each node so far.
    values: Vec<Value>,
}

impl<'a> Body<'a> {
    /// `named` is a node that computes something, and the id for it.
    fn write(
        writer: &'a mut Writer,
        code: &'a mut Section,
        ir: &'a Function,
        args: &[Argument],
        named: Option<(ir::Id, Word)>,
    ) -> Body<'a> {
        writer.needs.add_function(ir);
        let mut body = Body { writer, code, ir, values: Vec::with_capacity(ir.nodes.len()) };
        for (position, node) in ir.iter() {
            let id = named.filter(|&(named, _)| named == position).map(|(_, id)| id);
            let value = body.node(node, args, id);
            body.values.push(value);
        }
        body
    }

    fn node(&mut self, node: &Node, args: &[Argument], id: Option<Word>) -> Value {
        let (type_id, is_float) = (self.writer.type_id(node.ty), node.ty.scalar.is_float());
        let value = |id: ir::Id| IdRef(self.values[id.index()].id);
        let mut operands = match node.op {
            ir::Op::Param(index) => return self.argument(args[index], type_id, is_float),
            ir::Op::Const(bits) => {
                return Value { id: self.writer.constant_id(node.ty, bits), type_id, is_float };
            }
            ir::Op::Bitcast(a) if self.values[a.index()].type_id == type_id => return self.values[a.index()],
            ir::Op::Splat(a) => vec![value(a); node.ty.lanes.into()],
            ir::Op::Extract(a, lane) => vec![value(a), LiteralBit32(lane.into())],
            ref op => op.operands().into_iter().map(value).collect(),
        };
        let (opcode, conversion) =
            instruction(self.writer.environment, self.ir, node).expect("the node computes something");
        let op = match self.writer.import_id(opcode.set) {
            Some(set) => {
                operands.splice(..0, [IdRef(set), LiteralExtInstInteger(opcode.number)]);
                Op::ExtInst
            }
            None => Op::from_u32(opcode.number).expect("an opcode from the grammar"),
        };
        if let (Op::BitFieldSExtract | Op::BitFieldUExtract, ir::Op::Call(_, args)) = (op, &node.op) {
            // Unlike other instructions on integers, these want the base in the result's signedness.
            operands[0] = IdRef(self.bitcast(self.values[args[0].index()], type_id).id);
        }
        let op = if matches!(op, Op::SMulExtended | Op::UMulExtended) {
            // A definition that names one of these means the high half.
            let (halves, product) = (self.writer.pair_type_id(type_id), self.writer.id());
            let high = vec![IdRef(product), LiteralBit32(1)];
            self.code.define(op, halves, product, std::mem::replace(&mut operands, high));
            Op::CompositeExtract
        } else {
            op
        };
        let id = id.unwrap_or_else(|| self.writer.id());
        self.code.define(op, type_id, id, operands);
        if conversion.saturated {
            self.writer.annotations.decorate(id, Decoration::SaturatedConversion, &[]);
        }
        if let Some(mode) = conversion.rounding {
            self.writer.annotations.decorate(id, Decoration::FPRoundingMode, &[mode.into()]);
        }
        let takes_floats = node.op.operands().iter().any(|id| self.values[id.index()].is_float);
        self.writer.forbid_fast_math(id, op, is_float || takes_floats);
        Value { id, type_id, is_float }
    }

    fn argument(
        &mut self,
        Argument { mut id, type_id, is_pointer }: Argument,
        wanted: Word,
        is_float: bool,
    ) -> Value {
        if is_pointer {
            let pointer = std::mem::replace(&mut id, self.writer.id());
            self.code.define(Op::Load, type_id, id, [IdRef(pointer)]);
            self.writer.forbid_fast_math(id, Op::Load, is_float);
        }
        self.bitcast(Value { id, type_id, is_float }, wanted)
    }

    /// An integer in the other signedness, if that is another type.
    fn bitcast(&mut self, value: Value, type_id: Word) -> Value {
        if value.type_id == type_id {
            return value;
        }
        let id = self.writer.id();
        self.code.define(Op::Bitcast, type_id, id, [IdRef(value.id)]);
        Value { id, type_id, ..value }
    }
}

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

/// The instruction for a node. A parameter and a constant have none.
pub(crate) fn instruction(
    environment: Environment,
    ir: &Function,
    node: &Node,
) -> Option<(Opcode, Conversion)> {
    let scalar = node.ty.scalar;
    let op = match node.op {
        ir::Op::Any(_)
        | ir::Op::Load(..)
        | ir::Op::Branch(_)
        | ir::Op::Repeat(_)
        | ir::Op::Invoke(..)
        | ir::Op::Output(..) => todo!(),
        ir::Op::Param(_) | ir::Op::Const(_) => return None,
        ir::Op::Not(_) if scalar == Scalar::Bool => Op::LogicalNot,
        ir::Op::Not(_) => Op::Not,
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
