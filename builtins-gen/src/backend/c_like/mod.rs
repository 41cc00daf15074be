//! The printer that OpenCL C, GLSL and C share. It decides which values get a variable and what they
//! are called; a [`Dialect`] spells each operation.

mod code;
mod control;
mod expr;
mod line;
mod module;
mod scope;

use builtins_core::ir::{Binary, Comparison, Function, Instruction, Op};
use builtins_core::{Scalar, Type};
pub(super) use code::{Code, Twins};
pub(super) use expr::Expr;
use line::{Line, count_uses};
pub(super) use module::{Item, Module};
use scope::Scope;

use super::names::Names;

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
    /// What a helper's definition starts with.
    const HELPER_QUALIFIERS: &'static str;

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
    /// `variable` puts a vector where it can be read more than once.
    fn any(&self, bools: &Operand, variable: &mut dyn FnMut(&Operand) -> Operand) -> Operand;
    /// The definition of a table, whose `entries` are in braces.
    fn table(name: &str, scalar: Scalar, length: usize, entries: &str) -> String;
    fn load(table: &str, index: &Expr) -> Expr;
    /// The definition of the struct type `name`, whose `members` are in braces.
    fn struct_type(name: &str, members: &str) -> String;

    /// What a function's block starts with.
    fn prologue(_function: &Function) -> Option<String> {
        None
    }

    /// A statement that keeps the compiler from warning that a variable is never read.
    fn discard(_variable: &str) -> Option<String> {
        None
    }

    /// The right side of an assignment to `variable`.
    fn assigned(value: &Operand, _variable: &Operand) -> Expr {
        value.expr.clone()
    }

    /// The argument through which an instruction writes a further result to `variable`.
    fn written(variable: &Operand) -> Operand {
        variable.clone()
    }

    /// The condition of a rare path.
    fn unlikely(condition: &Expr) -> Expr {
        condition.clone()
    }

    /// What goes before a loop that may stop early, or is too long to unroll.
    fn keep_loop() -> Option<&'static str> {
        None
    }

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

/// A parameter.
pub(super) struct Variable {
    pub(super) ty: String,
    pub(super) name: String,
}

/// A result, which has its value once the statements have run.
pub(super) struct Returned {
    pub(super) ty: String,
    pub(super) value: Expr,
}

/// A function's text, without its name and the way that its results leave it.
pub(super) struct Printed {
    pub(super) params: Vec<Variable>,
    pub(super) results: Vec<Returned>,
    prologue: Option<String>,
    /// One line each, indented within the block.
    statements: Vec<String>,
    names: Names,
    is_reserved: fn(&str) -> bool,
}

impl Printed {
    /// An identifier like `wanted` that the function does not use.
    pub(super) fn fresh(&mut self, wanted: &str) -> String {
        self.names.fresh(wanted, self.is_reserved)
    }

    /// An identifier for each result after the first.
    pub(super) fn further_names(&mut self) -> Vec<String> {
        (1..self.results.len()).map(|_| self.fresh("further")).collect()
    }

    /// Each parameter's declaration.
    pub(super) fn declarations(&self) -> Vec<String> {
        self.params.iter().map(|Variable { ty, name }| format!("{ty} {name}")).collect()
    }

    /// The braces, and in them the statements between `before` and `after`, which must return.
    pub(super) fn block(&self, before: &[String], after: &[String]) -> String {
        let lines = self.prologue.iter().chain(before).chain(&self.statements).chain(after);
        lines.fold("{\n".to_owned(), |block, line| block + "  " + line + "\n") + "}"
    }
}

/// `module` has the tables and helpers of `function`.
fn print<D: Dialect>(function: &Function, dialect: &D, module: &Module) -> Printed {
    let mut scope = Scope::new(dialect);
    for node in function.all_nodes() {
        match &node.op {
            Op::Call(instruction, _) => scope.names.reserve(&instruction.name),
            op => {
                module.item(op).into_iter().flat_map(Item::names).for_each(|name| scope.names.reserve(&name))
            }
        }
    }
    let (mut params, mut args) = (Vec::new(), Vec::new());
    for (param, uses) in function.params().iter().zip(count_uses(function)) {
        let name = scope.fresh(param.name.as_deref().unwrap_or_default());
        if uses == 0 {
            scope.discard(&name);
        }
        args.push(Operand::new(Expr::atom(&name), param.ty));
        params.push(Variable { ty: D::type_name(param.ty), name });
    }
    let returned = |value: Operand| Returned { ty: D::type_name(value.ty), value: value.expr };
    let results = Line::print(function, args, &mut scope, module).into_iter().map(returned).collect();
    let Scope { names, statements, .. } = scope;
    Printed {
        params,
        results,
        prologue: D::prologue(function),
        statements,
        names,
        is_reserved: D::is_reserved,
    }
}
