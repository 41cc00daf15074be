//! One function in MLIR's custom syntax.

use std::collections::HashMap;

use builtins_core::ir::{Binary, Comparison, Function, Id, Node, Op};
use builtins_core::{Scalar, Type};

use super::module::{Module, memref_type};
use super::native;
use crate::backend::names::Names;

pub(super) fn type_name(ty: Type) -> String {
    let scalar = match ty.scalar {
        scalar if scalar.is_float() => scalar.rust_name().to_owned(),
        scalar => format!("i{}", scalar.bits()),
    };
    if ty.is_vector() { format!("vector<{}x{scalar}>", ty.lanes) } else { scalar }
}

/// Types as the results of a function or an operation.
pub(super) fn result_types(types: &[Type]) -> String {
    if let [ty] = types { type_name(*ty) } else { format!("({})", type_list(types)) }
}

pub(super) fn type_list(types: &[Type]) -> String {
    Vec::from_iter(types.iter().copied().map(type_name)).join(", ")
}

/// One lane of a constant.
pub(super) fn literal(scalar: Scalar, bits: u64) -> String {
    match (scalar, scalar.sign_extend(bits)) {
        (Scalar::Bool, _) => (bits != 0).to_string(),
        (scalar, value) if scalar.is_int() && value.unsigned_abs() < 4096 => value.to_string(),
        // For a float, this is its bits.
        _ => format!("{bits:#x}"),
    }
}

/// What follows a function's symbol. `module` has its tables and helpers.
pub(super) fn print(function: &Function, attributes: &str, module: &Module) -> String {
    let mut printer = Printer {
        module,
        names: Names::default(),
        numbered: 0,
        constants: HashMap::new(),
        depth: 1,
        has_blocks: function.nodes.iter().any(|node| matches!(node.op, Op::Branch(_) | Op::Repeat(_))),
        body: String::new(),
    };
    let args = Vec::from_iter(function.params().iter().map(|param| printer.fresh(param.name.as_deref())));
    let declared =
        args.iter().zip(function.params()).map(|(name, it)| format!("{name}: {}", type_name(it.ty)));
    let (params, types) = (Vec::from_iter(declared).join(", "), function.result_types());
    let args = args.into_iter().zip(function.params()).map(|(name, it)| printer.kept(name, it.ty)).collect();
    let results = printer.line(function, args).into_iter().zip(&types);
    let results = Vec::from_iter(results.map(|(name, &ty)| printer.typed(name, ty))).join(", ");
    printer.push(&format!("return {results} : {}", type_list(&types)));
    format!("({params}) -> {}{attributes} {{\n{}}}", result_types(&types), printer.body)
}

pub(super) struct Printer<'a> {
    pub(super) module: &'a Module,
    names: Names,
    numbered: usize,
    /// Those in scope, by their text, since a signed and an unsigned constant may be one here.
    constants: HashMap<String, String>,
    depth: usize,
    has_blocks: bool,
    body: String,
}

impl Printer<'_> {
    pub(super) fn fresh(&mut self, wanted: Option<&str>) -> String {
        let Some(wanted) = wanted else {
            self.numbered += 1;
            return format!("%{}", self.numbered - 1);
        };
        format!("%{}", self.names.fresh(wanted, |_| false))
    }

    pub(super) fn push(&mut self, text: &str) {
        self.body.extend([&"  ".repeat(self.depth), text, "\n"]);
    }

    pub(super) fn define(&mut self, wanted: Option<&str>, operation: &str) -> String {
        let name = self.fresh(wanted);
        self.push(&format!("{name} = {operation}"));
        name
    }

    /// What is between the braces of a region.
    pub(super) fn region(&mut self, inside: impl FnOnce(&mut Self)) {
        let outside = self.constants.clone();
        self.depth += 1;
        inside(self);
        self.depth -= 1;
        self.constants = outside;
    }

    /// Writes a line whose parameters are the SSA names `values`, and gives the names of its results.
    pub(super) fn line(&mut self, line: &Function, mut values: Vec<String>) -> Vec<String> {
        let mut outputs = HashMap::<Id, Vec<String>>::new();
        for (id, node) in line.iter().skip(line.param_count) {
            let operands = Vec::from_iter(node.op.operands().iter().map(|id| values[id.index()].clone()));
            values.push(match node.op {
                Op::Output(of, index) => outputs[&of][index].clone(),
                Op::Branch(_) | Op::Repeat(_) | Op::Invoke(..) => {
                    outputs.insert(id, self.outputs(line, id, &operands));
                    String::new()
                }
                Op::Bitcast(a) if self.is_kept_as_bits(node.ty) || self.is_kept_as_bits(line[a].ty) => {
                    operands.join("")
                }
                _ => {
                    let operands = operands.into_iter().zip(node.op.operands());
                    let operands = Vec::from_iter(operands.map(|(name, id)| self.typed(name, line[id].ty)));
                    let value = self.value(line, node, operands.join(", "));
                    self.kept(value, node.ty)
                }
            });
        }
        line.results.iter().map(|id| values[id.index()].clone()).collect()
    }

    /// For x86, LLVM widens a `bf16` that passes from one block to another and rounds it back, which quiets a NaN.
    fn is_kept_as_bits(&self, ty: Type) -> bool {
        self.has_blocks && ty.scalar == Scalar::BF16
    }

    /// A value as it is kept between operations.
    fn kept(&mut self, value: String, ty: Type) -> String {
        if self.is_kept_as_bits(ty) { self.bitcast(&value, ty, ty.with_scalar(Scalar::U16)) } else { value }
    }

    /// A value that is kept, in its own type.
    fn typed(&mut self, value: String, ty: Type) -> String {
        if self.is_kept_as_bits(ty) { self.bitcast(&value, ty.with_scalar(Scalar::U16), ty) } else { value }
    }

    fn bitcast(&mut self, value: &str, from: Type, to: Type) -> String {
        self.define(None, &format!("arith.bitcast {value} : {} to {}", type_name(from), type_name(to)))
    }

    fn value(&mut self, function: &Function, node: &Node, args: String) -> String {
        let ty = type_name(node.ty);
        let cast = |name: &str, a: Id| format!("{name} {args} : {} to {ty}", type_name(function[a].ty));
        let operation = match node.op {
            Op::Branch(_) | Op::Repeat(_) | Op::Invoke(..) | Op::Output(..) => {
                unreachable!("it has no operation here")
            }
            Op::Any(a) => format!("vector.reduction <or>, {args} : {} into i1", type_name(function[a].ty)),
            Op::Load(ref table, _) => {
                let (symbol, memref) = (self.module.table(table), memref_type(table));
                let entries = self.once(format!("memref.get_global @{symbol} : {memref}"));
                let index = self.define(None, &format!("arith.index_castui {args} : i32 to index"));
                format!("memref.load {entries}[{index}] : {memref}")
            }
            Op::Param(_) => unreachable!("parameters come first"),
            Op::Const(bits) => return self.constant(node.ty, bits),
            Op::Not(_) => {
                format!("arith.xori {args}, {} : {ty}", self.constant(node.ty, node.ty.scalar.mask()))
            }
            Op::Binary(op, ..) => format!("arith.{} {args} : {ty}", binary(op, node.ty.scalar)),
            Op::Compare(op, a, _) => {
                format!(
                    "arith.{}, {args} : {}",
                    comparison(op, function[a].ty.scalar),
                    type_name(function[a].ty)
                )
            }
            Op::Select(condition, ..) if node.ty.is_vector() => {
                format!("arith.select {args} : {}, {ty}", type_name(function[condition].ty))
            }
            Op::Select(..) => format!("arith.select {args} : {ty}"),
            Op::Bitcast(a) if function[a].ty.scalar.is_int() && node.ty.scalar.is_int() => return args,
            Op::Bitcast(a) => cast("arith.bitcast", a),
            Op::Resize(a) if function[a].ty.scalar.bits() > node.ty.scalar.bits() => cast("arith.trunci", a),
            Op::Resize(a) if function[a].ty.scalar.is_signed() => cast("arith.extsi", a),
            Op::Resize(a) => cast("arith.extui", a),
            Op::Splat(a) => cast("vector.broadcast", a),
            Op::Extract(a, lane) => {
                format!("vector.extract {args}[{lane}] : {ty} from {}", type_name(function[a].ty))
            }
            Op::Construct(_) => format!("vector.from_elements {args} : {ty}"),
            Op::Call(ref instruction, ref operands) => {
                let types: Vec<Type> = operands.iter().map(|&id| function[id].ty).collect();
                let (operation, has_low_half) = native::call(instruction, &args, &types, node.ty);
                if has_low_half {
                    let (low, high) = (self.fresh(Some("low")), self.fresh(Some("high")));
                    self.push(&format!("{low}, {high} = {operation}"));
                    return high;
                }
                operation
            }
        };
        self.define(node.name.as_deref(), &operation)
    }

    pub(super) fn constant(&mut self, ty: Type, bits: u64) -> String {
        let lane = literal(ty.scalar, bits);
        self.once(match ty.scalar {
            _ if ty.is_vector() => format!("arith.constant dense<{lane}> : {}", type_name(ty)),
            Scalar::Bool => format!("arith.constant {lane}"),
            _ => format!("arith.constant {lane} : {}", type_name(ty)),
        })
    }

    /// The value of an operation that has no operands.
    fn once(&mut self, operation: String) -> String {
        if let Some(name) = self.constants.get(&operation) {
            return name.clone();
        }
        let name = self.define(None, &operation);
        self.constants.insert(operation, name.clone());
        name
    }
}

fn binary(op: Binary, scalar: Scalar) -> &'static str {
    match (op, scalar.is_float()) {
        (Binary::Add, true) => "addf",
        (Binary::Sub, true) => "subf",
        (Binary::Mul, true) => "mulf",
        (Binary::Div, true) => "divf",
        (Binary::Add, false) => "addi",
        (Binary::Sub, false) => "subi",
        (Binary::Mul, false) => "muli",
        (Binary::Div, false) => "divui",
        (Binary::And, _) => "andi",
        (Binary::Or, _) => "ori",
        (Binary::Xor, _) => "xori",
        (Binary::Shl, _) => "shli",
        (Binary::Shr, _) if scalar.is_signed() => "shrsi",
        (Binary::Shr, _) => "shrui",
    }
}

/// The operation and its predicate.
fn comparison(op: Comparison, scalar: Scalar) -> String {
    let relation = match op {
        Comparison::Eq => "eq",
        Comparison::Ne => "ne",
        Comparison::Lt => "lt",
        Comparison::Le => "le",
        Comparison::Gt => "gt",
        Comparison::Ge => "ge",
    };
    let kind = match op {
        Comparison::Ne if scalar.is_float() => "cmpf u",
        _ if scalar.is_float() => "cmpf o",
        Comparison::Eq | Comparison::Ne => "cmpi ",
        _ if scalar.is_signed() => "cmpi s",
        _ => "cmpi u",
    };
    format!("{kind}{relation}")
}
