//! The second pass: what the instructions before the first function say.

use std::collections::{BTreeMap, HashMap, HashSet};

use builtins_core::syntax::InstructionSet;
use rspirv::spirv::{Capability, ExecutionMode, Op, Word};

use super::Definitions;
use super::decorations::Decorations;
use super::modes::{Modes, Requests};
use crate::Error;
use crate::backend::spirv::grammar;
use crate::link::binary::{HEADER_WORDS, Instruction};

pub(in crate::link) const FLOAT_CONTROLS: &str = "SPV_KHR_float_controls";

/// The parts of a module that the linker adds to, in their order.
#[derive(Clone, Copy)]
pub(in crate::link) enum Part {
    Capabilities,
    Extensions,
    Imports,
    ExecutionModes,
    Names,
    Annotations,
}

impl Part {
    /// The first of them that does not come before an instruction.
    fn of(op: Op) -> Option<Part> {
        Some(match op {
            Op::Capability => Part::Capabilities,
            Op::Extension => Part::Extensions,
            Op::ExtInstImport => Part::Imports,
            Op::MemoryModel | Op::EntryPoint | Op::ExecutionMode | Op::ExecutionModeId => {
                Part::ExecutionModes
            }
            Op::Line | Op::NoLine => return None,
            _ if op == Op::ModuleProcessed || op.is_annotation() => Part::Annotations,
            _ if op.is_debug() => Part::Names,
            _ => return None,
        })
    }
}

pub(in crate::link) struct EntryPoint {
    /// Its `ExecutionModel`.
    pub(in crate::link) model: Word,
    pub(in crate::link) function: Word,
    pub(in crate::link) name: String,
}

#[derive(Default)]
pub(in crate::link) struct Declared {
    pub(super) memory_model: Option<Word>,
    capabilities: HashSet<Word>,
    ends: [usize; Part::Annotations as usize + 1],
    /// Whether it declares the AMD extension.
    pub(in crate::link) amd_trinary: bool,
    /// Whether it declares [`FLOAT_CONTROLS`].
    pub(in crate::link) float_controls: bool,
    /// Whether it declares `SPV_KHR_float_controls2`.
    pub(super) float_controls2: bool,
    /// The extended instruction sets that definitions can name.
    pub(in crate::link) imports: BTreeMap<Word, InstructionSet>,
    pub(in crate::link) entry_points: Vec<EntryPoint>,
    /// By entry point.
    pub(super) requests: HashMap<Word, Requests>,
    /// The entry points that forbid contraction.
    pub(in crate::link) uncontracted: HashSet<Word>,
    pub(in crate::link) function_names: HashMap<Word, String>,
    pub(in crate::link) decorations: Decorations,
}

impl Declared {
    pub(super) fn read<'a>(
        preamble: impl Iterator<Item = Instruction<'a>>,
        definitions: &Definitions,
    ) -> Result<Declared, Error> {
        let mut declared = Declared::default();
        declared.ends.fill(HEADER_WORDS);
        for instruction in preamble {
            if let Some(part) = instruction.parts().0.and_then(Part::of) {
                declared.ends[part as usize..].fill(instruction.end());
            }
            declared.note(instruction, definitions)?;
        }
        Ok(declared)
    }

    fn note(&mut self, instruction: Instruction, definitions: &Definitions) -> Result<(), Error> {
        let (Some(op), operands) = instruction.parts() else { return Ok(()) };
        match (op, operands) {
            (Op::Capability, &[capability]) => drop(self.capabilities.insert(capability)),
            (Op::Extension, _) => {
                let (name, _) = instruction.string(1)?;
                self.amd_trinary |= name == grammar::AMD_TRINARY;
                self.float_controls |= name == FLOAT_CONTROLS;
                self.float_controls2 |= name == "SPV_KHR_float_controls2";
            }
            (Op::ExtInstImport, &[id, ..]) => {
                let (name, _) = instruction.string(2)?;
                let known = grammar::EXTENDED_SETS.into_iter().find(|(_, import)| *import == name);
                self.imports.extend(known.map(|(set, _)| (id, set)));
            }
            (Op::MemoryModel, &[_, model]) => self.memory_model = Some(model),
            (Op::EntryPoint, _) => self.entry_points.push(EntryPoint {
                model: instruction.word(1)?,
                function: definitions.function(instruction, 2)?,
                name: instruction.string(3)?.0,
            }),
            (Op::ExecutionMode, &[entry, mode]) if mode == ExecutionMode::ContractionOff as Word => {
                self.uncontracted.insert(entry);
            }
            (Op::ExecutionMode, &[entry, mode, bits]) => {
                if let Some(mode) = ExecutionMode::from_u32(mode) {
                    self.requests.entry(entry).or_default().add(mode, bits);
                }
            }
            (Op::ExecutionMode | Op::ExecutionModeId, &[entry, mode, target, flags])
                if mode == ExecutionMode::FPFastMathDefault as Word =>
            {
                let has_any = definitions.scalar_constant(flags) != Some(0);
                self.requests
                    .entry(entry)
                    .or_default()
                    .add_default_flags(definitions.scalar_type(target), has_any);
            }
            (Op::Name, &[id, ..]) if definitions.is(id, Op::Function) => {
                self.function_names.insert(id, instruction.string(2)?.0);
            }
            (Op::Decorate, &[id, ..]) => {
                self.decorations.add(instruction, definitions.is(id, Op::DecorationGroup))?;
            }
            (Op::GroupDecorate, _) => self.decorations.share(instruction)?,
            _ => {}
        }
        Ok(())
    }

    /// The modes that an entry point declares.
    pub(in crate::link) fn modes_of(&self, entry: Word) -> Modes {
        self.requests_of(entry).modes()
    }

    pub(in crate::link) fn requests_of(&self, entry: Word) -> Requests {
        self.requests.get(&entry).copied().unwrap_or_default()
    }

    pub(in crate::link) fn has(&self, capability: Capability) -> bool {
        self.capabilities.contains(&(capability as Word))
    }

    /// Where to insert into a part.
    pub(in crate::link) fn end_of(&self, part: Part) -> usize {
        self.ends[part as usize]
    }
}
