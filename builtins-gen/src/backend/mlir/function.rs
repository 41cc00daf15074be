//! One function in MLIR's custom syntax.

use std::collections::HashMap;

use builtins_core::ir::{Binary, Comparison, Function, Id, Node, Op};
use builtins_core::{Scalar, Type};

use super::native;
use crate::backend::names::Names;

pub(super) fn type_name(ty: Type) -> String {
    let scalar = match ty.scalar {
        scalar if scalar.is_float() => scalar.rust_name().to_owned(),
        scalar => format!("i{}", scalar.bits()),
    };
    if ty.is_vector() { format!("vector<{}x{scalar}>", ty.lanes) } else { scalar }
}

pub(super) fn print(symbol: &str, function: &Function) -> String {
    let mut printer = Printer {
        function,
        names: Names::default(),
        numbered: 0,
        constants: HashMap::new(),
        values: Vec::new(),
        body: String::new(),
    };
    let mut params = Vec::new();
    for param in function.params() {
        let name = printer.fresh(param.name.as_deref());
        params.push(format!("{name}: {}", type_name(param.ty)));
        printer.values.push(name);
    }
    for node in &function.nodes[function.param_count..] {
        let value = printer.value(node);
        printer.values.push(value);
    }
    let (params, ty) = (params.join(", "), type_name(function[function.result()].ty));
    let (body, result) = (printer.body, &printer.values[function.result().index()]);
    format!("func.func @{symbol}({params}) -> {ty} {{\n{body}  return {result} : {ty}\n}}")
}

struct Printer<'a> {
    function: &'a Function,
    names: Names,
    numbered: usize,
    /// By their text, since a signed and an unsigned constant may be one here.
    constants: HashMap<String, String>,
    /// The SSA name of each node so far.
    values: Vec<String>,
    body: String,
}

impl Printer<'_> {
    fn fresh(&mut self, wanted: Option<&str>) -> String {
        let Some(wanted) = wanted else {
            self.numbered += 1;
            return format!("%{}", self.numbered - 1);
        };
        format!("%{}", self.names.fresh(wanted, |_| false))
    }

    fn define(&mut self, wanted: Option<&str>, operation: &str) -> String {
        let name = self.fresh(wanted);
        self.body.extend(["  ", &name, " = ", operation, "\n"]);
        name
    }

    fn list(&self, ids: &[Id]) -> String {
        ids.iter().map(|id| self.values[id.index()].as_str()).collect::<Vec<_>>().join(", ")
    }

    fn value(&mut self, node: &Node) -> String {
        let (function, ty) = (self.function, type_name(node.ty));
        let args = self.list(&node.op.operands());
        let cast = |name: &str, a: Id| format!("{name} {args} : {} to {ty}", type_name(function[a].ty));
        let operation = match node.op {
            Op::Any(_) | Op::Load(..) | Op::Branch(_) | Op::Repeat(_) | Op::Invoke(..) | Op::Output(..) => {
                todo!()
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
                    self.body += &format!("  {low}, {high} = {operation}\n");
                    return high;
                }
                operation
            }
        };
        self.define(node.name.as_deref(), &operation)
    }

    fn constant(&mut self, ty: Type, bits: u64) -> String {
        let lane = match (ty.scalar, ty.scalar.sign_extend(bits)) {
            (Scalar::Bool, _) => (bits != 0).to_string(),
            (scalar, value) if scalar.is_int() && value.unsigned_abs() < 4096 => value.to_string(),
            // For a float, this is its bits.
            _ => format!("{bits:#x}"),
        };
        let operation = match ty.scalar {
            _ if ty.is_vector() => format!("arith.constant dense<{lane}> : {}", type_name(ty)),
            Scalar::Bool => format!("arith.constant {lane}"),
            _ => format!("arith.constant {lane} : {}", type_name(ty)),
        };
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
