//! Decides which of the instructions before a module's functions still hold.

use std::collections::{HashMap, HashSet};

use builtins_core::syntax::InstructionSet;
use rspirv::dr::Operand::IdRef;
use rspirv::spirv::{Capability, Decoration, Op, Word};

use super::LinkOptions;
use super::binary::{self, Instruction};
use super::functions::{Changes, Fate};
use super::module::Module;
use crate::Error;
use crate::backend::spirv::{Section, grammar};

pub(super) struct Filter<'a> {
    module: &'a Module<'a>,
    fates: &'a HashMap<Word, Fate>,
    /// What each entry point's interface gains.
    variables: &'a [Word],
    drops_linkage: bool,
    drops_amd_trinary: bool,
    /// The decorations of each decoration group.
    groups: HashMap<Word, Vec<Instruction<'a>>>,
    /// The groups that applied to imports which are all supplied.
    supplied_groups: HashSet<Word>,
    /// The group, if any, with those of a group's decorations that outlast a fate.
    heirs: HashMap<(Word, Fate), Option<Word>>,
    /// The next free id.
    pub(super) bound: Word,
}

impl<'a> Filter<'a> {
    pub(super) fn new(module: &'a Module, changes: &'a Changes, options: &LinkOptions) -> Filter<'a> {
        let (declared, fates) = (&module.declared, &changes.fates);
        let is_supplied = |id: &Word| fates.get(id) == Some(&Fate::Supplied);
        let mut with_linkage = declared.decorations.with_linkage().map(|(id, _)| id).peekable();
        // Vulkan has no Linkage, but a module with no entry point must keep it.
        let drops_linkage = with_linkage.peek().is_some()
            && with_linkage.all(|id| is_supplied(&id))
            && !declared.entry_points.is_empty();

        let code = &changes.code.words;
        let is_trinary = |instruction: Instruction| match instruction.parts() {
            (Some(Op::ExtInst), [_, _, set, ..]) => {
                declared.imports.get(set) == Some(&InstructionSet::AmdTrinary)
            }
            _ => false,
        };
        let drops_amd_trinary = options.replace_builtins
            && declared.amd_trinary
            && !changes.writer.needs.amd_trinary
            && !binary::instructions(code, 0..code.len()).any(is_trinary);

        let (mut groups, mut all_supplied) = (HashMap::<_, Vec<_>>::new(), HashMap::new());
        for instruction in module.instructions(module.preamble.clone()) {
            match instruction.parts() {
                (Some(Op::Decorate | Op::DecorateId | Op::DecorateString), &[id, _, ..])
                    if module.is_decoration_group(id) =>
                {
                    groups.entry(id).or_default().push(instruction);
                }
                (Some(Op::GroupDecorate), [group, targets @ ..]) if !targets.is_empty() => {
                    *all_supplied.entry(*group).or_insert(true) &= targets.iter().all(is_supplied);
                }
                _ => {}
            }
        }
        Filter {
            module,
            fates,
            // Before SPIR-V 1.4 an interface has only inputs and outputs. It may have more than is used.
            variables: if module.environment.minor_version < 4 { &[] } else { &changes.writer.variables },
            drops_linkage,
            drops_amd_trinary,
            groups,
            supplied_groups: all_supplied.into_iter().filter_map(|(id, all)| all.then_some(id)).collect(),
            heirs: HashMap::new(),
            bound: changes.writer.bound,
        }
    }

    fn fate(&self, id: Word) -> Option<Fate> {
        let is_trinary = || self.module.declared.imports.get(&id) == Some(&InstructionSet::AmdTrinary);
        if self.drops_amd_trinary && is_trinary() {
            Some(Fate::Removed)
        } else {
            self.fates.get(&id).copied()
        }
    }

    pub(super) fn copy(&mut self, instruction: Instruction, to: &mut Section) -> Result<(), Error> {
        let keeps = match instruction.parts() {
            (Some(Op::Capability), &[capability]) => {
                !self.drops_linkage || capability != Capability::Linkage as Word
            }
            (Some(Op::Extension), _) if self.drops_amd_trinary => {
                !instruction.string(1).is_ok_and(|(name, _)| name == grammar::AMD_TRINARY)
            }
            (Some(Op::ExtInstImport | Op::Name), &[id, ..]) => {
                matches!(self.fate(id), None | Some(Fate::Replaced))
            }
            (Some(Op::Decorate | Op::DecorateId | Op::DecorateString), &[id, decoration, ..]) => {
                let is_unlinked = self.drops_linkage || self.supplied_groups.contains(&id);
                !(is_unlinked && decoration == Decoration::LinkageAttributes as Word)
                    && self.fate(id).is_none_or(|fate| outlasts(decoration, fate))
            }
            (Some(Op::GroupDecorate), [group, targets @ ..]) => {
                self.regroup(*group, targets, to);
                false
            }
            (Some(Op::EntryPoint), operands) => {
                let count = u16::try_from(instruction.words.len() + self.variables.len())
                    .map_err(|_| Error::input("an entry point's interface has no room for our tables"))?;
                to.words.push(Word::from(count) << 16 | instruction.opcode());
                to.words.extend(operands.iter().chain(self.variables));
                false
            }
            _ => true,
        };
        if keeps {
            to.words.extend_from_slice(instruction.words);
        }
        Ok(())
    }

    /// Applies a group to its targets. Those that must lose some of its decorations get the rest from another.
    fn regroup(&mut self, group: Word, targets: &[Word], to: &mut Section) {
        let mut lists = vec![vec![group]];
        for &target in targets {
            let heir = self.fate(target).map_or(Some(group), |fate| self.heir(group, fate, to));
            match lists.iter_mut().find(|list| Some(list[0]) == heir) {
                Some(list) => list.push(target),
                None => lists.extend(heir.map(|heir| vec![heir, target])),
            }
        }
        for list in lists {
            to.push(Op::GroupDecorate, Vec::from_iter(list.into_iter().map(IdRef)));
        }
    }

    fn heir(&mut self, group: Word, fate: Fate, to: &mut Section) -> Option<Word> {
        *self.heirs.entry((group, fate)).or_insert_with(|| {
            let all = self.groups.get(&group).map_or(&[][..], Vec::as_slice);
            let kept = Vec::from_iter(all.iter().filter(|it| outlasts(it.words[2], fate)));
            if kept.is_empty() || kept.len() == all.len() {
                return (!kept.is_empty()).then_some(group);
            }
            let heir = self.bound;
            self.bound += 1;
            kept.iter().for_each(|it| to.words.extend([it.words[0], heir].iter().chain(&it.words[2..])));
            to.declare(Op::DecorationGroup, heir, []);
            Some(heir)
        })
    }
}

fn outlasts(decoration: Word, fate: Fate) -> bool {
    use Decoration::*;
    match fate {
        Fate::Removed => false,
        Fate::Rewritten => true,
        Fate::Supplied => decoration != LinkageAttributes as Word,
        // These say how one instruction computes. Our code follows the first two, and is stricter than the rest.
        Fate::Replaced => !matches!(
            Decoration::from_u32(decoration),
            Some(
                SaturatedConversion
                    | FPRoundingMode
                    | FPFastMathMode
                    | NoContraction
                    | NoSignedWrap
                    | NoUnsignedWrap
                    | FPMaxErrorDecorationINTEL
            )
        ),
    }
}
