//! The printer that OpenCL C and GLSL share. It decides which values get a variable and what they
//! are called; a [`Dialect`] spells each operation.

mod expr;

use builtins_core::ir::{Binary, Comparison, Function, Id, Instruction, Op};
use builtins_core::{Scalar, Type};
pub(super) use expr::Expr;

use super::names::Names;

/// Operands go into variables until together they are no longer than this. That also bounds nesting.
const OPERAND_COLUMNS: usize = 72;
/// An operand this short gains nothing from a variable.
const SHORT_COLUMNS: usize = 24;

/// An IR value as source text.
#[derive(Clone)]
pub(super) struct Operand {
    pub(super) expr: Expr,
    /// Its type in the IR.
    pub(super) ty: Type,
    /// The lane type that the language gives the text. In C, `uchar & uchar` is an `int`.
    pub(super) held_as: Scalar,
    /// The scalar that is in every lane, if there is one.
    pub(super) lane: Option<Box<Operand>>,
}

impl Operand {
    pub(super) fn new(expr: Expr, ty: Type) -> Operand {
        Operand { expr, ty, held_as: ty.scalar, lane: None }
    }

    pub(super) fn held_as(self, held_as: Scalar) -> Operand {
        Operand { held_as, ..self }
    }
}

/// One language's spelling of the IR. See [`Op`] for what each method must compute.
pub(super) trait Dialect {
    /// Whether a variable or function may not have this name.
    fn is_reserved(name: &str) -> bool;
    fn type_name(ty: Type) -> String;
    /// The type and qualifiers of a variable that holds `value`, and how it then holds it.
    fn variable(value: &Operand, is_float_arithmetic: bool) -> (String, Scalar);
    /// Whether a float sum, product or quotient stays uncontracted only within a variable's initialiser.
    const FLOAT_ARITHMETIC_NEEDS_VARIABLE: bool;

    fn constant(&self, scalar: Scalar, bits: u64) -> Operand;
    /// A vector from its lanes, or from one scalar for all of them.
    fn vector(&self, ty: Type, lanes: &[&Operand]) -> Operand;
    fn extract(&self, vector: &Operand, lane: u8) -> Operand;
    fn not(&self, a: &Operand) -> Operand;
    /// At most one operand is a scalar beside a vector, and never the value that is shifted.
    fn binary(&self, ty: Type, op: Binary, a: &Operand, b: &Operand) -> Operand;
    fn compare(&self, op: Comparison, a: &Operand, b: &Operand) -> Operand;
    fn select(&self, condition: &Operand, a: &Operand, b: &Operand) -> Operand;
    fn bitcast(&self, a: &Operand, to: Type) -> Operand;
    fn resize(&self, a: &Operand, to: Type) -> Operand;
    fn call(&self, instruction: &Instruction, args: &[&Operand], result: Type) -> Operand;

    /// Names for the variables that `instruction` takes last and writes, if it returns nothing. The first is its value.
    fn outputs(_instruction: &Instruction) -> &'static [&'static str] {
        &[]
    }

    fn vector_constant(&self, ty: Type, bits: u64) -> Operand {
        self.vector(ty, &[&self.constant(ty.scalar, bits)])
    }

    /// A shorter form of `condition ? a : 0` for a constant `a`, if there is one.
    fn truth_value(&self, _condition: &Operand, _ty: Type, _a: u64) -> Option<Operand> {
        None
    }
}

/// A function's text, without its name.
pub(super) struct Printed {
    pub(super) result: String,
    /// What goes between the parentheses.
    pub(super) params: String,
    pub(super) unused_params: Vec<String>,
    /// One statement each, the `return` last.
    pub(super) statements: Vec<String>,
}

impl Printed {
    /// The braces and what is between them, starting with the lines of `prologue`.
    pub(super) fn block(&self, prologue: &[String]) -> String {
        let lines = prologue.iter().chain(&self.statements);
        lines.fold("{\n".to_owned(), |block, line| block + "  " + line + "\n") + "}"
    }
}

pub(super) fn print<D: Dialect>(function: &Function, dialect: &D) -> Printed {
    let mut printer =
        Printer { function, dialect, names: Names::default(), values: Vec::new(), statements: Vec::new() };
    for node in &function.nodes {
        if let Op::Call(instruction, _) = &node.op {
            printer.names.reserve(&instruction.name);
        }
    }
    let uses = count_uses(function);
    let (mut params, mut unused_params) = (Vec::new(), Vec::new());
    for (param, &uses) in function.params().iter().zip(&uses) {
        let name = printer.names.fresh(param.name.as_deref().unwrap_or_default(), D::is_reserved);
        params.push(format!("{} {name}", D::type_name(param.ty)));
        unused_params.extend((uses == 0).then(|| name.clone()));
        printer.values.push(Operand::new(Expr::atom(name), param.ty));
    }
    for (id, node) in function.iter().skip(function.param_count) {
        printer.shorten_operands(id);
        let value = printer.call_for_outputs(id).unwrap_or_else(|| printer.value(id));
        printer.values.push(value);
        let is_wanted = uses[id.index()] > 1 || node.name.is_some();
        if is_wanted && id != function.result() && !is_repeated_freely(&node.op) {
            printer.bind(id);
        }
    }
    printer.seal_float_arithmetic(function.result());
    let Printer { values, mut statements, .. } = printer;
    statements.push(format!("return {};", values[function.result().index()].expr));
    let result = D::type_name(function[function.result()].ty);
    Printed { result, params: params.join(", "), unused_params, statements }
}

/// Whether this reads better written out at each use than in a variable.
fn is_repeated_freely(op: &Op) -> bool {
    matches!(op, Op::Const(_) | Op::Splat(_) | Op::Extract(..))
}

/// How often each node's text appears.
fn count_uses(function: &Function) -> Vec<usize> {
    let mut uses = vec![0; function.nodes.len()];
    uses[function.result().index()] = 1;
    for (index, node) in function.nodes.iter().enumerate().rev() {
        let copies = if is_repeated_freely(&node.op) { uses[index] } else { 1 };
        node.op.operands().into_iter().for_each(|id| uses[id.index()] += copies);
    }
    uses
}

struct Printer<'a, D> {
    function: &'a Function,
    dialect: &'a D,
    names: Names,
    /// Of each node so far.
    values: Vec<Operand>,
    statements: Vec<String>,
}

impl<D: Dialect> Printer<'_, D> {
    fn value(&self, id: Id) -> Operand {
        let (dialect, ty) = (self.dialect, self.function[id].ty);
        let of = |id: Id| &self.values[id.index()];
        let all = |ids: &[Id]| ids.iter().map(|&id| of(id)).collect::<Vec<_>>();
        let uniform = |vector: Operand, lane: Operand| Operand { lane: Some(lane.into()), ..vector };
        match self.function[id].op {
            Op::Any(_) | Op::Load(..) | Op::Branch(_) | Op::Repeat(_) | Op::Invoke(..) | Op::Output(..) => {
                todo!()
            }
            Op::Param(_) => unreachable!("parameters come first"),
            Op::Const(bits) if ty.is_vector() => {
                uniform(dialect.vector_constant(ty, bits), dialect.constant(ty.scalar, bits))
            }
            Op::Const(bits) => dialect.constant(ty.scalar, bits),
            Op::Splat(a) => uniform(dialect.vector(ty, &[of(a)]), of(a).clone()),
            Op::Construct(ref lanes) => dialect.vector(ty, &all(lanes)),
            Op::Extract(a, lane) => dialect.extract(of(a), lane),
            Op::Not(a) => dialect.not(of(a)),
            Op::Binary(op, a, b) => match (&of(a).lane, &of(b).lane) {
                _ if ty.scalar == Scalar::Bool => dialect.binary(ty, op, of(a), of(b)),
                (_, Some(b)) => dialect.binary(ty, op, of(a), b),
                (Some(a), _) if !matches!(op, Binary::Shl | Binary::Shr) => dialect.binary(ty, op, a, of(b)),
                _ => dialect.binary(ty, op, of(a), of(b)),
            },
            Op::Compare(op, a, b) => dialect.compare(op, of(a), of(b)),
            Op::Select(condition, a, b) => match (&self.function[a].op, &self.function[b].op) {
                (&Op::Const(truth), Op::Const(0)) => dialect.truth_value(of(condition), ty, truth),
                _ => None,
            }
            .unwrap_or_else(|| dialect.select(of(condition), of(a), of(b))),
            Op::Bitcast(a) => dialect.bitcast(of(a), ty),
            Op::Resize(a) => dialect.resize(of(a), ty),
            Op::Call(ref instruction, ref args) => dialect.call(instruction, &all(args), ty),
        }
    }

    /// Writes a call that has [`Dialect::outputs`] as a statement. `None` for any other node.
    fn call_for_outputs(&mut self, id: Id) -> Option<Operand> {
        let node = &self.function[id];
        let Op::Call(instruction, args) = &node.op else { return None };
        let outputs =
            Vec::from_iter(D::outputs(instruction).iter().map(|it| self.names.fresh(it, D::is_reserved)));
        let value = Operand::new(Expr::atom(outputs.first()?.clone()), node.ty);
        let inputs = Vec::from_iter(args.iter().map(|arg| self.values[arg.index()].expr.as_str())).join(", ");
        let outputs = outputs.join(", ");
        self.statements.push(format!("{} {outputs};", D::type_name(node.ty)));
        self.statements.push(format!("{}({inputs}, {outputs});", instruction.name));
        Some(value)
    }

    /// Puts into variables those operands of `id` that would make its line long, or be contracted.
    fn shorten_operands(&mut self, id: Id) {
        let mut operands = self.function[id].op.operands();
        if !self.is_float_arithmetic(id) {
            operands.iter().for_each(|&operand| self.seal_float_arithmetic(operand));
        }
        let length = |values: &[Operand], id: &Id| {
            let value = &values[id.index()];
            value.lane.as_deref().unwrap_or(value).expr.as_str().len()
        };
        let mut columns: usize = operands.iter().map(|id| length(&self.values, id)).sum();
        operands.retain(|&id| !matches!(self.function[id].op, Op::Const(_)));
        operands.sort_by_key(|id| length(&self.values, id));
        while columns > OPERAND_COLUMNS
            && let Some(longest) = operands.pop_if(|id| length(&self.values, id) > SHORT_COLUMNS)
        {
            columns -= length(&self.values, &longest);
            self.bind(longest);
        }
    }

    fn is_float_arithmetic(&self, id: Id) -> bool {
        matches!(self.function[id].op, Op::Binary(..)) && self.function[id].ty.scalar.is_float()
    }

    fn seal_float_arithmetic(&mut self, id: Id) {
        if D::FLOAT_ARITHMETIC_NEEDS_VARIABLE && self.is_float_arithmetic(id) {
            self.bind(id);
        }
    }

    /// Puts a value into a variable, unless it is in one.
    fn bind(&mut self, id: Id) {
        let (node, value) = (&self.function[id], &self.values[id.index()]);
        if self.names.is_taken(value.expr.as_str()) {
            return;
        }
        let wanted = match (&node.name, &node.op) {
            (Some(name), _) => name.to_string(),
            (None, _) if id == self.function.result() => "result".to_owned(),
            (None, &Op::Bitcast(a)) if node.ty.scalar.is_int() && self.function[a].name.is_some() => {
                let view = match self.function[a].ty.scalar {
                    from if from.is_float() => "bits",
                    from if from.is_signed() => "unsigned",
                    _ => "signed",
                };
                format!("{}_{view}", self.function[a].name.as_deref().unwrap_or_default())
            }
            (None, _) => String::new(),
        };
        let name = self.names.fresh(&wanted, D::is_reserved);
        let (declared, held_as) = D::variable(value, self.is_float_arithmetic(id));
        self.statements.push(format!("{declared} {name} = {};", value.expr));
        self.values[id.index()] = Operand::new(Expr::atom(name), node.ty).held_as(held_as);
    }
}
