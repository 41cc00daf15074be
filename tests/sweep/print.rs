//! IR as Rust, with every value held as its bits. `src/calls.rs` has the functions that it calls.

use std::collections::BTreeSet;

use builtins_core::Scalar;
use builtins_core::ir::{Binary, Comparison, Function, Id, Node, Op, Repeat};

/// The width of the overloads that are printed. On scalars, the formulas with a loop would not vectorise.
pub const LANES: u8 = 16;

pub struct Printer {
    /// Whether a float quotient is only as good as a device must make it.
    pub divides_roughly: bool,
}

impl Printer {
    /// A closure from the operands' bytes to the results' columns, whose lengths are multiples of [`LANES`].
    pub fn over_columns(&self, function: &Function) -> String {
        let (mut code, mut stores) = (String::new(), String::new());
        for (index, param) in function.params().iter().enumerate() {
            code +=
                &format!("let x{index}: &[[{}; {LANES}]] = cast_slice(x[{index}]);\n", bits(param.ty.scalar));
        }
        for (index, ty) in function.result_types().iter().enumerate() {
            code += &format!("let out{index} = next_output::<[{}; {LANES}]>(&mut out);\n", bits(ty.scalar));
            stores += &format!("out{index}[at] = results.{index};\n");
        }
        let line = self.line(function, (0..function.param_count).map(|index| format!("x{index}[at]")));
        format!(
            "|x, out| vectorised(#[inline(always)] move || {{\nlet mut out = out.iter_mut();\n{code}\
             for at in 0..x0.len() {{\nlet results = {line};\n{stores}}}\n}})"
        )
    }

    /// A block that gives a tuple. A line is closed, so its variables may hide those around it.
    fn line(&self, line: &Function, args: impl Iterator<Item = String>) -> String {
        let ids = Vec::from_iter(line.iter().map(|(id, _)| id));
        let (params, rest) = ids.split_at(line.param_count);
        let is_lanewise =
            |id: Id| line[id].ty.is_vector() && !matches!(line[id].op, Op::Construct(_) | Op::Output(..));
        let mut code = format!("{{\nlet {} = {};\n", tuple(params.iter().map(variable)), tuple(args));
        for run in rest.chunk_by(|&a, &b| is_lanewise(a) == is_lanewise(b)) {
            code +=
                &if is_lanewise(run[0]) { self.lane_by_lane(line, run) } else { self.statements(line, run) };
        }
        code + &tuple(line.results.iter().map(variable)) + "}"
    }

    fn statements(&self, line: &Function, run: &[Id]) -> String {
        let statement = |id| format!("let {} = {};\n", variable(id), self.value(line, &line[*id]));
        run.iter().map(statement).collect()
    }

    /// One loop for a run of nodes, which the compiler vectorises. Within it a variable is one lane.
    fn lane_by_lane(&self, line: &Function, run: &[Id]) -> String {
        let later = line.nodes[run[run.len() - 1].index() + 1..].iter().flat_map(|node| node.op.operands());
        let kept = BTreeSet::from_iter(later.chain(line.results.clone()).filter(|id| run.contains(id)));
        let read = BTreeSet::from_iter(run.iter().flat_map(|&id| line[id].op.operands()));
        let (mut arrays, mut loads, mut stores) = (String::new(), String::new(), String::new());
        for id in read.iter().filter(|&&id| id < run[0] && line[id].ty.is_vector()) {
            loads += &format!("let {0} = {0}[lane];\n", variable(id));
        }
        for id in &kept {
            arrays += &format!(
                "let mut {}_lanes = [{}::default(); {LANES}];\n",
                variable(id),
                bits(line[*id].ty.scalar)
            );
            stores += &format!("{0}_lanes[lane] = {0};\n", variable(id));
        }
        let renamed =
            String::from_iter(kept.iter().map(|id| format!("let {0} = {0}_lanes;\n", variable(id))));
        format!(
            "{arrays}for lane in 0..{LANES} {{\n{loads}{}{stores}}}\n{renamed}",
            self.statements(line, run)
        )
    }

    fn value(&self, line: &Function, node: &Node) -> String {
        let scalar = node.ty.scalar;
        let number = |id: &Id| match line[*id].ty.scalar {
            float if float.is_float() => format!("read_{}({})", float.rust_name(), variable(id)),
            other => format!("({} as {})", variable(id), other.rust_name()),
        };
        let ty = bits(scalar);
        match &node.op {
            Op::Const(value) if scalar == Scalar::Bool => (*value != 0).to_string(),
            Op::Const(value) => format!("{value}{ty}"),
            Op::Not(a) => format!("!{}", variable(a)),
            Op::Binary(op, a, b) if scalar.is_float() => {
                let name = scalar.rust_name();
                let result = format!("write_{name}({} {} {})", number(a), operator(*op), number(b));
                let is_rough = *op == Binary::Div && self.divides_roughly;
                if is_rough { format!("rough_{name}({result})") } else { result }
            }
            Op::Binary(op @ (Binary::Add | Binary::Sub | Binary::Mul), a, b) => {
                format!("{}.wrapping_{}({})", variable(a), format!("{op:?}").to_lowercase(), variable(b))
            }
            Op::Binary(op, a, b) => format!("({} {} {}) as {ty}", number(a), operator(*op), number(b)),
            Op::Compare(op, a, b) => format!("{} {} {}", number(a), comparison(*op), number(b)),
            Op::Select(condition, a, b) => {
                format!("if {} {{ {} }} else {{ {} }}", variable(condition), variable(a), variable(b))
            }
            Op::Bitcast(a) | Op::Splat(a) => variable(a),
            Op::Extract(a, lane) => format!("{}[{lane}]", variable(a)),
            Op::Construct(lanes) => format!("[{}]", Vec::from_iter(lanes.iter().map(variable)).join(", ")),
            Op::Any(a) => format!("{} != [false; {LANES}]", variable(a)),
            Op::Resize(a) => format!("{} as {ty}", number(a)),
            Op::Load(table, index) => {
                format!(
                    "{{ const TABLE: &[{ty}] = &{:?}; TABLE[{} as usize] }}",
                    table.entries,
                    variable(index)
                )
            }
            Op::Branch(branch) => {
                let taken = self.line(&branch.line, branch.args.iter().map(variable));
                let otherwise = tuple(branch.otherwise.iter().map(variable));
                format!("if {} {taken} else {{ {otherwise} }}", variable(&branch.condition))
            }
            Op::Repeat(repeat) => self.repeat(repeat),
            Op::Invoke(helper, args) => self.line(&helper.function, args.iter().map(variable)),
            Op::Output(node, index) => format!("{}.{index}", variable(node)),
            Op::Param(_) | Op::Call(..) => {
                unreachable!("parameters come first, and no instruction is accepted")
            }
        }
    }

    fn repeat(&self, Repeat { turns, line, state, args }: &Repeat) -> String {
        let count = state.len();
        let fields = |of: &'static str| (0..count).map(move |index| format!("{of}.{index}"));
        let operands =
            ["turn".to_owned()].into_iter().chain(fields("state")).chain(args.iter().map(variable));
        let (first, turn, next) =
            (tuple(state.iter().map(variable)), self.line(line, operands), tuple(fields("next")));
        format!(
            "{{\nlet mut state = {first};\nfor turn in 0..{turns}u32 {{\nlet next = {turn};\n\
             state = {next};\nif next.{count} {{ break; }}\n}}\nstate }}"
        )
    }
}

fn variable(id: &Id) -> String {
    format!("v{}", id.index())
}

fn tuple(items: impl Iterator<Item = String>) -> String {
    format!("({})", String::from_iter(items.map(|item| item + ", ")))
}

/// The type that holds a value's bits.
fn bits(scalar: Scalar) -> &'static str {
    if scalar == Scalar::Bool { "bool" } else { scalar.unsigned().rust_name() }
}

fn operator(op: Binary) -> &'static str {
    match op {
        Binary::Add => "+",
        Binary::Sub => "-",
        Binary::Mul => "*",
        Binary::Div => "/",
        Binary::And => "&",
        Binary::Or => "|",
        Binary::Xor => "^",
        Binary::Shl => "<<",
        Binary::Shr => ">>",
    }
}

fn comparison(op: Comparison) -> &'static str {
    match op {
        Comparison::Eq => "==",
        Comparison::Ne => "!=",
        Comparison::Lt => "<",
        Comparison::Le => "<=",
        Comparison::Gt => ">",
        Comparison::Ge => ">=",
    }
}
