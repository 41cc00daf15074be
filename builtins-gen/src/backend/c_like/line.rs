//! One line of the IR. A value stays an expression until it is needed twice, has a name or grows long.

use std::collections::{HashMap, HashSet};

use builtins_core::ir::{Binary, Function, Id, Instruction, Op};
use builtins_core::{Scalar, Type};

use super::{Dialect, Expr, Module, Operand, Scope};

/// Operands go into variables until together they are no longer than this. That also bounds nesting.
const OPERAND_COLUMNS: usize = 72;
/// An operand this short gains nothing from a variable.
const SHORT_COLUMNS: usize = 24;

/// Whether this reads better written out at each use than in a variable.
fn is_repeated_freely(op: &Op) -> bool {
    matches!(op, Op::Const(_) | Op::Splat(_) | Op::Extract(..) | Op::Output(..))
}

/// How often each node's text appears. What a held line reads counts twice, so it is computed outside.
pub(super) fn count_uses(function: &Function) -> Vec<usize> {
    let mut uses = vec![0; function.nodes.len()];
    function.results.iter().for_each(|id| uses[id.index()] += 1);
    for (index, node) in function.nodes.iter().enumerate().rev() {
        let copies = if is_repeated_freely(&node.op) { uses[index] } else { 1 };
        let held = match &node.op {
            Op::Branch(branch) => &branch.args[..],
            Op::Repeat(repeat) => &repeat.args,
            _ => &[],
        };
        node.op.operands().iter().chain(held).for_each(|id| uses[id.index()] += copies);
    }
    uses
}

/// The values that are returned or start a variable, which need none of their own for a name's sake.
fn ends(function: &Function) -> HashSet<Id> {
    let first_values = function.nodes.iter().flat_map(|node| match &node.op {
        Op::Branch(branch) => &branch.otherwise[..],
        Op::Repeat(repeat) => &repeat.state,
        _ => &[],
    });
    first_values.chain(&function.results).copied().collect()
}

pub(super) struct Line<'a, 'd, D> {
    pub(super) function: &'a Function,
    pub(super) scope: &'a mut Scope<'d, D>,
    pub(super) module: &'a Module,
    /// The node that reads an output of another, if one does.
    pub(super) readers: HashMap<(Id, usize), Id>,
    /// Of each node so far.
    values: Vec<Operand>,
    outputs: HashMap<Id, Vec<Operand>>,
}

impl<'a, 'd, D: Dialect> Line<'a, 'd, D> {
    /// Adds the line's statements to `scope`, and gives its results. Each of `args` is cheap to repeat.
    pub(super) fn print(
        function: &'a Function,
        args: Vec<Operand>,
        scope: &'a mut Scope<'d, D>,
        module: &'a Module,
    ) -> Vec<Operand> {
        let readers = function.iter().filter_map(|(id, node)| match node.op {
            Op::Output(of, index) => Some(((of, index), id)),
            _ => None,
        });
        let mut line = Line {
            function,
            scope,
            module,
            readers: readers.collect(),
            values: args,
            outputs: HashMap::new(),
        };
        let ends = ends(function);
        for ((id, node), uses) in function.iter().zip(count_uses(function)).skip(function.param_count) {
            line.shorten_operands(id);
            if let Some(outputs) = line.statement(id) {
                // It has no value of its own.
                line.values.push(Operand::new(Expr::atom(""), node.ty));
                line.outputs.insert(id, outputs);
                continue;
            }
            let value = line.value(id);
            line.values.push(value);
            if (uses > 1 || node.name.is_some() && !ends.contains(&id)) && !is_repeated_freely(&node.op) {
                line.bind(id);
            }
        }
        function.results.iter().for_each(|&id| line.seal_float_arithmetic(id));
        line.operands(&function.results)
    }

    fn value(&mut self, id: Id) -> Operand {
        let (function, dialect) = (self.function, self.scope.dialect);
        match &function[id].op {
            Op::Any(a) => match &self.values[a.index()] {
                Operand { lane: Some(lane), .. } => Operand::clone(lane),
                bools => dialect.any(bools, &mut |it| self.scope.variable_of("lanes", it)),
            },
            Op::Call(instruction, args) if !D::outputs(instruction).is_empty() => {
                self.call_for_outputs(instruction, args, function[id].ty)
            }
            _ => self.expression(id),
        }
    }

    fn expression(&self, id: Id) -> Operand {
        let (dialect, ty) = (self.scope.dialect, self.function[id].ty);
        let of = |id: Id| &self.values[id.index()];
        let all = |ids: &[Id]| ids.iter().map(|&id| of(id)).collect::<Vec<_>>();
        let uniform = |vector: Operand, lane: Operand| Operand { lane: Some(lane.into()), ..vector };
        match self.function[id].op {
            Op::Param(_) => unreachable!("parameters come first"),
            Op::Any(_) | Op::Branch(_) | Op::Repeat(_) | Op::Invoke(..) => {
                unreachable!("it takes statements")
            }
            Op::Output(node, index) => self.outputs[&node][index].clone(),
            ref load @ Op::Load(_, index) => Operand::new(D::load(self.name_of(load), &of(index).expr), ty),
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

    /// A call that has [`Dialect::outputs`], as a statement.
    fn call_for_outputs(&mut self, instruction: &Instruction, args: &[Id], ty: Type) -> Operand {
        let outputs = Vec::from_iter(D::outputs(instruction).iter().map(|it| self.scope.fresh(it)));
        let (inputs, list) = (self.list(args), outputs.join(", "));
        self.scope.push(format!("{} {list};", D::type_name(ty)));
        self.scope.push(format!("{}({inputs}, {list});", instruction.name));
        Operand::new(Expr::atom(&outputs[0]), ty)
    }

    pub(super) fn operands(&self, ids: &[Id]) -> Vec<Operand> {
        ids.iter().map(|id| self.values[id.index()].clone()).collect()
    }

    pub(super) fn list(&self, ids: &[Id]) -> String {
        Vec::from_iter(ids.iter().map(|id| self.values[id.index()].expr.as_str())).join(", ")
    }

    /// Of the table that `op` reads, or the helper that it invokes.
    pub(super) fn name_of(&self, op: &Op) -> &'a str {
        &self.module.item(op).expect("the module has it").name
    }

    /// Puts into variables those operands of `id` that would make its line long, or be contracted.
    fn shorten_operands(&mut self, id: Id) {
        let mut operands = self.function[id].op.operands();
        if !self.is_float_arithmetic(id) {
            operands.iter().for_each(|&operand| self.seal_float_arithmetic(operand));
        }
        if matches!(self.function[id].op, Op::Branch(_) | Op::Repeat(_)) {
            // Each of their operands has a statement to itself.
            return;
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
        if self.scope.is_variable(value) {
            return;
        }
        let wanted = match (&node.name, &node.op) {
            (Some(name), _) => name.to_string(),
            (None, _) if self.function.results.contains(&id) => {
                if self.scope.is_in_block() { "next" } else { "result" }.to_owned()
            }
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
        self.values[id.index()] = self.scope.declare(&wanted, value, self.is_float_arithmetic(id));
    }
}
