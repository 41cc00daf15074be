//! Products, determinants and inverses of matrices as instructions on their columns, in a fixed order.

use std::collections::{BTreeMap, HashMap};

use builtins_core::syntax::InstructionSet::{GlslStd, Spirv};
use rspirv::dr::Operand::{self, IdRef, LiteralBit32};
use rspirv::spirv::{GlslStd450Op, Op, Word};

use crate::backend::spirv::{Section, grammar};
use crate::link::binary::BOUND_AT;
use crate::link::functions::check_bound;
use crate::link::module::{Matrix, Module, Operation};
use crate::{Error, Replaced};

/// The module with none of those instructions, and the report's rows for them.
pub(super) fn expand(module: &Module) -> Result<(Vec<Word>, Vec<Replaced>), Error> {
    let code = Section { words: module.words[..module.preamble.end].to_vec() };
    let mut expander = Expander { module, code, bound: module.words[BOUND_AT], last: 0 };
    let mut counts = BTreeMap::<String, usize>::new();
    for instruction in module.instructions(module.preamble.end..module.words.len()) {
        match module.operation(instruction).filter(|operation| expander.expand(operation).is_some()) {
            Some(Operation { opcode, result, .. }) => {
                expander.rename_last(result);
                *counts.entry(grammar::full_name(opcode)).or_default() += 1;
                check_bound(expander.bound)?;
            }
            None => expander.code.words.extend_from_slice(instruction.words),
        }
    }
    expander.code.words[BOUND_AT] = expander.bound;
    let row = |(instruction, count)| Replaced { instruction, overload: "its formula".to_owned(), count };
    Ok((expander.code.words, counts.into_iter().map(row).collect()))
}

struct Expander<'a> {
    module: &'a Module<'a>,
    code: Section,
    bound: Word,
    /// Where the last instruction that was written starts.
    last: usize,
}

impl Expander<'_> {
    /// Writes instructions of which the last has the operation's value. `None` writes nothing.
    fn expand(&mut self, &Operation { opcode, result_type, operands, .. }: &Operation) -> Option<Word> {
        let module = self.module;
        let shape = |value: Word| module.matrix(module.type_of(value)?);
        if opcode.set == GlslStd {
            return match (GlslStd450Op::from_u32(opcode.number)?, operands) {
                (GlslStd450Op::Determinant, &[m]) => {
                    Some(Minors::of(self, m, shape(m).filter(Matrix::is_square)?).determinant(self))
                }
                (GlslStd450Op::MatrixInverse, &[m]) => {
                    Some(self.inverse(m, shape(m).filter(Matrix::is_square)?, result_type))
                }
                _ => None,
            };
        }
        let (op, &[a, b]) = (Op::from_u32(opcode.number).filter(|_| opcode.set == Spirv)?, operands) else {
            return None;
        };
        let parts = match op {
            Op::MatrixTimesVector => return Some(self.transform(a, shape(a)?, b)),
            Op::VectorTimesMatrix => {
                let matrix = shape(b)?;
                self.each_column(b, matrix, |it, column| it.apply(Op::Dot, matrix.scalar, &[a, column]))
            }
            Op::MatrixTimesScalar => {
                let matrix = shape(a)?;
                self.each_column(a, matrix, |it, column| {
                    it.apply(Op::VectorTimesScalar, matrix.column, &[column, b])
                })
            }
            Op::MatrixTimesMatrix => {
                let left = shape(a)?;
                self.each_column(b, shape(b)?, |it, column| it.transform(a, left, column))
            }
            Op::OuterProduct => {
                let Matrix { scalar, column, columns, .. } = module.matrix(result_type)?;
                let factors = self.parts(b, scalar, columns).into_iter();
                factors.map(|factor| self.apply(Op::VectorTimesScalar, column, &[a, factor])).collect()
            }
            _ => return None,
        };
        Some(self.apply(Op::CompositeConstruct, result_type, &parts))
    }

    fn rename_last(&mut self, id: Word) {
        const RESULT_AT: usize = 2;
        self.code.words[self.last + RESULT_AT] = id;
    }

    fn write(&mut self, op: Op, type_id: Word, operands: Vec<Operand>) -> Word {
        (self.last, self.bound) = (self.code.words.len(), self.bound + 1);
        self.code.define(op, type_id, self.bound - 1, operands);
        self.bound - 1
    }

    fn apply(&mut self, op: Op, type_id: Word, args: &[Word]) -> Word {
        self.write(op, type_id, args.iter().copied().map(IdRef).collect())
    }

    fn parts(&mut self, whole: Word, part_type: Word, count: Word) -> Vec<Word> {
        let part =
            |index| self.write(Op::CompositeExtract, part_type, vec![IdRef(whole), LiteralBit32(index)]);
        (0..count).map(part).collect()
    }

    fn each_column(
        &mut self,
        m: Word,
        matrix: Matrix,
        mut each: impl FnMut(&mut Self, Word) -> Word,
    ) -> Vec<Word> {
        self.parts(m, matrix.column, matrix.columns).into_iter().map(|column| each(self, column)).collect()
    }

    /// Each column times its lane of `vector`, added from the first on.
    fn transform(&mut self, m: Word, Matrix { scalar, column, columns, .. }: Matrix, vector: Word) -> Word {
        let pairs = self.parts(m, column, columns).into_iter().zip(self.parts(vector, scalar, columns));
        let terms = Vec::from_iter(pairs.map(|(a, b)| self.apply(Op::VectorTimesScalar, column, &[a, b])));
        terms
            .into_iter()
            .reduce(|sum, term| self.apply(Op::FAdd, column, &[sum, term]))
            .expect("it has columns")
    }

    /// Each cofactor over the determinant.
    fn inverse(&mut self, m: Word, matrix: Matrix, result_type: Word) -> Word {
        let mut minors = Minors::of(self, m, matrix);
        let determinant = vec![minors.determinant(self); matrix.rows as usize];
        let divisor = self.apply(Op::CompositeConstruct, matrix.column, &determinant);
        let columns = Vec::from_iter((0..matrix.columns).map(|column| {
            let cofactors = Vec::from_iter((0..matrix.rows).map(|row| minors.cofactor(self, row, column)));
            let cofactors = self.apply(Op::CompositeConstruct, matrix.column, &cofactors);
            self.apply(Op::FDiv, matrix.column, &[cofactors, divisor])
        }));
        self.apply(Op::CompositeConstruct, result_type, &columns)
    }
}

/// The determinants of a square matrix's parts. Sets of columns and of rows are masks.
struct Minors {
    scalar: Word,
    /// By column, then row.
    elements: Vec<Vec<Word>>,
    all: u32,
    known: HashMap<(u32, u32), Word>,
}

impl Minors {
    fn of(expander: &mut Expander, m: Word, Matrix { scalar, column, columns, rows }: Matrix) -> Minors {
        let elements =
            expander.parts(m, column, columns).into_iter().map(|it| expander.parts(it, scalar, rows));
        Minors { scalar, elements: elements.collect(), all: (1 << rows) - 1, known: HashMap::new() }
    }

    fn determinant(&mut self, expander: &mut Expander) -> Word {
        self.minor(expander, self.all, self.all)
    }

    fn cofactor(&mut self, expander: &mut Expander, column: u32, row: u32) -> Word {
        let minor = self.minor(expander, self.all ^ 1 << column, self.all ^ 1 << row);
        if (column + row) % 2 == 1 { expander.apply(Op::FNegate, self.scalar, &[minor]) } else { minor }
    }

    /// Laplace's expansion down the first column.
    fn minor(&mut self, expander: &mut Expander, columns: u32, rows: u32) -> Word {
        let first = columns.trailing_zeros();
        if columns.is_power_of_two() {
            return self.elements[first as usize][rows.trailing_zeros() as usize];
        } else if let Some(&known) = self.known.get(&(columns, rows)) {
            return known;
        }
        let mut terms = Vec::new();
        for row in (0..self.elements.len()).filter(|row| rows >> row & 1 == 1) {
            let rest = self.minor(expander, columns ^ 1 << first, rows ^ 1 << row);
            terms.push(expander.apply(Op::FMul, self.scalar, &[self.elements[first as usize][row], rest]));
        }
        let signed = terms[1..].iter().zip([Op::FSub, Op::FAdd].into_iter().cycle());
        let sum = signed.fold(terms[0], |sum, (&term, op)| expander.apply(op, self.scalar, &[sum, term]));
        self.known.insert((columns, rows), sum);
        sum
    }
}
