//! The meaning of each operation, on bits.

use super::{Binary, Comparison, Function, Hostile, Id, Instruction, Node, Op};
use crate::float::Format;
use crate::{Scalar, Type, Value};

/// What a call names.
pub trait Callable: Sized {
    /// What it computes, if that is known.
    fn body(&self) -> Option<&Function<Self>>;
}

impl Callable for Instruction {
    fn body(&self) -> Option<&Function> {
        None
    }
}

type Lanes = [u64; 16];

/// Runs one function that has no instruction, any number of times.
pub struct Interpreter<'a, C = Instruction> {
    function: &'a Function<C>,
    registers: Vec<Lanes>,
    /// For each node that has run a line of its own.
    inner: Vec<Option<Box<Interpreter<'a, C>>>>,
    /// Those of the last run.
    results: Vec<Lanes>,
    hostile: Option<&'a Hostile<'a, C>>,
}

impl<'a, C: Callable> Interpreter<'a, C> {
    /// Prepares to run `function`.
    pub fn new(function: &'a Function<C>) -> Self {
        Interpreter {
            function,
            registers: vec![[0; 16]; function.nodes.len()],
            inner: function.nodes.iter().map(|_| None).collect(),
            results: vec![[0; 16]; function.results.len()],
            hostile: None,
        }
    }

    /// Prepares to run it as `hostile` would. It may then have instructions on floats.
    pub fn hostile(function: &'a Function<C>, hostile: &'a Hostile<'a, C>) -> Self {
        Interpreter { hostile: Some(hostile), ..Interpreter::new(function) }
    }

    /// The function's first result for `args`.
    ///
    /// # Panics
    /// If the arguments do not have the parameters' types, or the function has an instruction.
    pub fn run(&mut self, args: &[Value]) -> Value {
        let expected = self.function.params().iter().map(|param| param.ty);
        assert!(args.iter().map(Value::ty).eq(expected), "{args:?} do not fit the parameters");
        for (register, arg) in self.registers.iter_mut().zip(args) {
            register[..arg.lanes().len()].copy_from_slice(arg.lanes());
        }
        self.execute();
        self.result(0)
    }

    /// As [`Interpreter::run`], with every result.
    pub fn run_all(&mut self, args: &[Value]) -> Vec<Value> {
        self.run(args);
        (0..self.results.len()).map(|index| self.result(index)).collect()
    }

    fn result(&self, index: usize) -> Value {
        Value::from_fn(self.function[self.function.results[index]].ty, |lane| self.results[index][lane])
    }

    /// The parameters' registers have been set.
    fn execute(&mut self) {
        let function = self.function;
        for (id, node) in function.iter().skip(function.param_count) {
            match &node.op {
                _ if self.hostile.is_some_and(|hostile| self.spoil(hostile, id, node)) => {}
                Op::Call(..) | Op::Invoke(..) | Op::Branch(_) | Op::Repeat(_) => self.enter(id, &node.op),
                Op::Output(of, index) => {
                    let inner = self.inner[of.index()].as_ref().expect("it comes before its outputs");
                    self.registers[id.index()] = inner.results[*index];
                }
                _ => self.compute(id, node),
            }
        }
        for (result, id) in self.results.iter_mut().zip(&function.results) {
            *result = self.registers[id.index()];
        }
    }

    /// Whether the node is one that `hostile` has computed.
    fn spoil(&mut self, hostile: &Hostile<C>, id: Id, node: &Node<C>) -> bool {
        let is_float = |id: Id| self.function[id].ty.scalar.is_float();
        let may_spoil = matches!(node.op, Op::Binary(_, a, _) | Op::Compare(_, a, _) if is_float(a));
        if !may_spoil && !matches!(node.op, Op::Call(..)) {
            return false;
        }
        for lane in 0..usize::from(node.ty.lanes) {
            let operand = |id: Id| (self.function[id].ty.scalar, self.registers[id.index()][lane]);
            let operands = Vec::from_iter(node.op.operands().into_iter().map(operand));
            self.registers[id.index()][lane] = hostile.result(node, &operands);
        }
        true
    }

    #[inline]
    fn compute(&mut self, id: Id, node: &Node<C>) {
        let function = self.function;
        for lane in 0..usize::from(node.ty.lanes) {
            let operand = |id: Id| (function[id].ty.scalar, self.registers[id.index()][lane]);
            self.registers[id.index()][lane] = match &node.op {
                Op::Splat(a) => self.registers[a.index()][0],
                Op::Extract(a, from) => self.registers[a.index()][usize::from(*from)],
                Op::Construct(lanes) => self.registers[lanes[lane].index()][0],
                Op::Any(a) => self.registers[a.index()][..function[*a].ty.lanes.into()].contains(&1).into(),
                op => lane_result(node.ty, op, operand).expect("the rest work lane by lane"),
            };
        }
    }

    fn enter(&mut self, id: Id, op: &'a Op<C>) {
        let line = match op {
            Op::Call(callee, _) => callee.body().expect("only bodies are interpreted"),
            _ => op.line().expect("it holds a line"),
        };
        let fresh = || Box::new(Interpreter { hostile: self.hostile, ..Interpreter::new(line) });
        let inner = self.inner[id.index()].get_or_insert_with(fresh);
        let copy = |to: &mut [Lanes], from: &[Id]| {
            to.iter_mut().zip(from).for_each(|(to, id)| *to = self.registers[id.index()]);
        };
        match op {
            Op::Branch(branch) if self.registers[branch.condition.index()][0] == 0 => {
                copy(&mut inner.results, &branch.otherwise);
            }
            Op::Repeat(repeat) => {
                let carried = repeat.state.len();
                copy(&mut inner.results, &repeat.state);
                copy(&mut inner.registers[1 + carried..], &repeat.args);
                for turn in 0..repeat.turns {
                    inner.registers[0][0] = turn.into();
                    inner.registers[1..=carried].copy_from_slice(&inner.results[..carried]);
                    inner.execute();
                    if inner.results[carried][0] != 0 {
                        break;
                    }
                }
            }
            Op::Branch(branch) => {
                copy(&mut inner.registers, &branch.args);
                inner.execute();
            }
            _ => {
                copy(&mut inner.registers, &op.operands());
                inner.execute();
            }
        }
        self.registers[id.index()] = inner.results[0];
    }
}

/// One lane of a lane-wise primitive, given that lane of its operands.
pub fn lane_result<C>(ty: Type, op: &Op<C>, operand: impl Fn(Id) -> (Scalar, u64)) -> Option<u64> {
    let bits = |id: Id| operand(id).1;
    let result = match *op {
        Op::Const(bits) => bits,
        Op::Not(a) => !bits(a),
        Op::Binary(op, a, b) => binary(op, ty.scalar, bits(a), bits(b)),
        Op::Compare(op, a, b) => compare(op, operand(a).0, bits(a), bits(b)).into(),
        Op::Select(condition, a, b) => bits(if bits(condition) != 0 { a } else { b }),
        Op::Bitcast(a) => bits(a),
        Op::Resize(a) => match operand(a) {
            (from, bits) if from.is_signed() => from.sign_extend(bits) as u64,
            (_, bits) => bits,
        },
        Op::Load(ref table, index) => table.entries[bits(index) as usize],
        Op::Param(_) | Op::Splat(_) | Op::Extract(..) | Op::Construct(_) | Op::Any(_) => return None,
        Op::Call(..) | Op::Invoke(..) | Op::Branch(_) | Op::Repeat(_) | Op::Output(..) => return None,
    };
    Some(result & ty.scalar.mask())
}

fn binary(op: Binary, scalar: Scalar, a: u64, b: u64) -> u64 {
    // An f64 has more than twice the precision of the narrower formats, so rounding twice is exact.
    let arithmetic = |float: fn(f64, f64) -> f64, int: fn(u64, u64) -> u64| match Format::of(scalar) {
        Some(format) => format.encode(float(format.decode(a), format.decode(b))),
        None => int(a, b),
    };
    match op {
        Binary::Add => arithmetic(|a, b| a + b, u64::wrapping_add),
        Binary::Sub => arithmetic(|a, b| a - b, u64::wrapping_sub),
        Binary::Mul => arithmetic(|a, b| a * b, u64::wrapping_mul),
        Binary::Div => arithmetic(|a, b| a / b, |a, b| a / b),
        Binary::And => a & b,
        Binary::Or => a | b,
        Binary::Xor => a ^ b,
        Binary::Shl => a << b,
        Binary::Shr if scalar.is_signed() => (scalar.sign_extend(a) >> b) as u64,
        Binary::Shr => a >> b,
    }
}

fn compare(op: Comparison, scalar: Scalar, a: u64, b: u64) -> bool {
    let order = match Format::of(scalar) {
        Some(format) => format.decode(a).partial_cmp(&format.decode(b)),
        None if scalar.is_signed() => Some(scalar.sign_extend(a).cmp(&scalar.sign_extend(b))),
        None => Some(a.cmp(&b)),
    };
    order.map_or(op == Comparison::Ne, |order| match op {
        Comparison::Eq => order.is_eq(),
        Comparison::Ne => order.is_ne(),
        Comparison::Lt => order.is_lt(),
        Comparison::Le => order.is_le(),
        Comparison::Gt => order.is_gt(),
        Comparison::Ge => order.is_ge(),
    })
}
