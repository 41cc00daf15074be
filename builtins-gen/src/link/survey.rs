//! Finds the instructions to replace, and counts those that stay.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use builtins_core::ir;
use rspirv::spirv::Word;

use super::binary::Instruction;
use super::left::Leftovers;
use super::module::{Decorated, Function, Modes, Module};
use super::operands::{self, Types};
use super::verdict::{Form, Judge, Replacement, Verdict};
use super::{Linked, Replaced, notes};
use crate::Error;
use crate::backend::spirv::grammar::{self, Opcode};
use crate::backend::spirv::{Convention, Conversion, invoking};
use crate::describe;

/// Each variant holds a body, so beyond this many a group's constants count as any other operands.
const MOST_VARIANTS: usize = 64;

/// An instruction to replace.
pub(super) struct Site {
    pub(super) offset: usize,
    pub(super) group: usize,
    pub(super) variant: usize,
}

/// The sites that one function could serve.
pub(super) struct Group {
    pub(super) replacement: Rc<Replacement>,
    pub(super) convention: Convention,
    pub(super) operand_types: Vec<Word>,
    pub(super) result_type: Word,
    /// The first has no constants, and may have no sites.
    pub(super) variants: Vec<Variant>,
}

impl Group {
    /// Whether results go through pointers. A shader cannot pass most pointers to a function, so each site
    /// calls for the results, and stores them itself.
    pub(super) fn stores_results(&self) -> bool {
        matches!(self.convention, Convention::Direct) && !self.replacement.overload.further.is_empty()
    }

    /// Whether the instruction makes one value of others.
    fn is_plain(&self) -> bool {
        matches!(self.convention, Convention::Direct) && !self.stores_results()
    }
}

/// The sites of a group that have the same constant operands.
pub(super) struct Variant {
    constants: Vec<Option<u64>>,
    pub(super) body: ir::Function,
    pub(super) may_inline: bool,
    pub(super) has_arithmetic: bool,
    pub(super) sites: usize,
}

/// An instruction as its module spells it.
#[derive(PartialEq, Eq, Hash)]
struct Spelling {
    opcode: Opcode,
    operand_types: Vec<Word>,
    result_type: Word,
    conversion: Conversion,
    modes: Modes,
    has_relaxed_precision: bool,
}

#[derive(Clone, Copy)]
enum Outcome {
    Left,
    Kept { row: usize },
    Replaced { row: usize, group: usize },
}

pub(super) struct Survey<'a> {
    module: &'a Module<'a>,
    judge: Judge<'a>,
    outcomes: HashMap<Spelling, Outcome>,
    groups: Vec<Group>,
    leftovers: Leftovers,
    replaced: Vec<Replaced>,
    kept: Vec<Replaced>,
}

impl<'a> Survey<'a> {
    pub(super) fn new(module: &'a Module<'a>, judge: Judge<'a>, is_pinned: bool) -> Survey<'a> {
        let mut leftovers = Leftovers::new(is_pinned);
        module.instructions(module.preamble.clone()).for_each(|it| leftovers.add_constant(it, module));
        let (outcomes, groups, replaced, kept) = Default::default();
        Survey { module, judge, outcomes, groups, leftovers, replaced, kept }
    }

    /// The function's sites, in order.
    pub(super) fn function(&mut self, function: &Function, modes: Modes) -> Result<Vec<Site>, Error> {
        let mut sites = Vec::new();
        for instruction in self.module.instructions(function.body..function.end) {
            let Some((spelling, operands)) = self.spelling(instruction, modes) else {
                self.leftovers.add(instruction, self.module);
                continue;
            };
            // On an instruction that works on a float's bits, the decoration would allow them to be cut.
            let may_inline = !spelling.has_relaxed_precision;
            match self.outcome(spelling, may_inline)? {
                Outcome::Left => self.leftovers.add(instruction, self.module),
                Outcome::Kept { row } => self.kept[row].count += 1,
                Outcome::Replaced { row, group } => {
                    self.replaced[row].count += 1;
                    let constants = operands.iter().map(|&id| self.module.constant(id)).collect();
                    let is_plain = self.groups[group].is_plain();
                    let variant = if is_plain { self.variant(group, constants, may_inline)? } else { 0 };
                    self.groups[group].variants[variant].sites += 1;
                    sites.push(Site { offset: instruction.offset, group, variant });
                }
            }
        }
        Ok(sites)
    }

    /// Writes its part of the report.
    pub(super) fn finish(self, report: &mut Linked) -> Vec<Group> {
        (report.replaced, report.kept, report.left) = (self.replaced, self.kept, self.leftovers.rows());
        let dividing = self.groups.iter().map(|it| &it.replacement).filter(|it| it.has_drivers_division);
        let names = BTreeSet::from_iter(dividing.map(|it| it.overload.name.as_str()));
        report.notes.extend(names.into_iter().map(notes::drivers_division));
        self.groups
    }

    /// `None` if no definition names the instruction, or the type of an operand is unknown.
    fn spelling<'m>(&self, instruction: Instruction<'m>, modes: Modes) -> Option<(Spelling, &'m [Word])> {
        let operation = self.module.operation(instruction).filter(|it| self.judge.knows(it.opcode))?;
        let (opcode, result_type) = (operation.opcode, operation.result_type);
        let (operands, rounding) = operands::split(operation.operands, self.judge.access(opcode))?;
        let operand_types = operands.iter().map(|&id| self.module.type_of(id)).collect::<Option<_>>()?;
        let plain = Decorated::default();
        let &Decorated { mut conversion, fast_math, has_relaxed_precision, .. } =
            self.module.declared.decorations.of(operation.result).unwrap_or(&plain);
        conversion.rounding = rounding.or(conversion.rounding);
        let modes = fast_math.map_or(modes, |flags| modes.with_flags(flags));
        Some((
            Spelling { opcode, operand_types, result_type, conversion, modes, has_relaxed_precision },
            operands,
        ))
    }

    fn outcome(&mut self, spelling: Spelling, may_inline: bool) -> Result<Outcome, Error> {
        if let Some(&known) = self.outcomes.get(&spelling) {
            return Ok(known);
        }
        let Spelling { opcode, ref operand_types, result_type, conversion, modes, .. } = spelling;
        let verdict = match Types::of(self.module, operand_types, result_type, self.judge.access(opcode)) {
            Some(types) => self.judge.verdict(Form { opcode, conversion, types, modes })?,
            None => Verdict::Left,
        };
        let outcome = match verdict {
            Verdict::Left => Outcome::Left,
            Verdict::Kept(overload) => {
                Outcome::Kept { row: row(&mut self.kept, opcode, describe::signature(&overload)) }
            }
            Verdict::Replaced(replacement) => {
                let row = row(&mut self.replaced, opcode, describe::signature(&replacement.overload));
                let convention = match self.module.members(result_type) {
                    Some(members) => Convention::Structure(members.to_vec()),
                    None => Convention::of(&replacement.overload),
                };
                let (operand_types, group) = (operand_types.clone(), self.groups.len());
                let no_constants = vec![None; replacement.overload.params.len()];
                self.groups.push(Group {
                    replacement,
                    convention,
                    operand_types,
                    result_type,
                    variants: Vec::new(),
                });
                self.variant(group, no_constants, may_inline)?;
                Outcome::Replaced { row, group }
            }
        };
        self.outcomes.insert(spelling, outcome);
        Ok(outcome)
    }

    fn variant(
        &mut self,
        group: usize,
        constants: Vec<Option<u64>>,
        may_inline: bool,
    ) -> Result<usize, Error> {
        let (is_plain, stores_results) = (self.groups[group].is_plain(), self.groups[group].stores_results());
        let Group { replacement, variants, .. } = &mut self.groups[group];
        if let Some(known) = variants.iter().position(|variant| variant.constants == constants) {
            return Ok(known);
        }
        if variants.len() == MOST_VARIANTS {
            return Ok(0);
        }
        let body = self.judge.body(replacement, &constants)?;
        let is_straight =
            !body.nodes.iter().any(|node| matches!(node.op, ir::Op::Branch(_) | ir::Op::Repeat(_)));
        let may_inline =
            may_inline && is_plain && is_straight && self.judge.would_stay(&body, replacement)?;
        let has_arithmetic = self.judge.lowerer.has_arithmetic(&replacement.overload, &body);
        let body = if stores_results { invoking(&replacement.overload.name, body) } else { body };
        variants.push(Variant { constants, body, may_inline, has_arithmetic, sites: 0 });
        Ok(variants.len() - 1)
    }
}

/// The position of a row of the report, which is added if it is new.
fn row(rows: &mut Vec<Replaced>, opcode: Opcode, overload: String) -> usize {
    let instruction = grammar::full_name(opcode);
    rows.iter().position(|row| row.instruction == instruction && row.overload == overload).unwrap_or_else(
        || {
            rows.push(Replaced { instruction, overload, count: 0 });
            rows.len() - 1
        },
    )
}
