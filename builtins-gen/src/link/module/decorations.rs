//! What the linker needs of an id's decorations, whether it has them directly or through a group.

use std::collections::HashMap;
use std::rc::Rc;

use rspirv::spirv::{Decoration, FPRoundingMode, LinkageType, Word};

use crate::Error;
use crate::backend::spirv::Conversion;
use crate::link::LARGEST_MODULE_BYTES;
use crate::link::binary::Instruction;

#[derive(Clone, Default)]
pub(in crate::link) struct Decorated {
    pub(in crate::link) conversion: Conversion,
    /// The flags of `FPFastMathMode`.
    pub(in crate::link) fast_math: Option<Word>,
    pub(in crate::link) is_uncontracted: bool,
    pub(in crate::link) has_relaxed_precision: bool,
    pub(in crate::link) linkage: Option<Linkage>,
}

#[derive(Clone)]
pub(in crate::link) enum Linkage {
    Import(Rc<str>),
    Export(Rc<str>),
}

#[derive(Default)]
pub(in crate::link) struct Decorations {
    by_id: HashMap<Word, Decorated>,
    /// What a group says, which is not about the group itself.
    by_group: HashMap<Word, Decorated>,
    /// A group can repeat a long symbol for one word each time.
    repeated_symbol_bytes: usize,
}

impl Decorations {
    /// Notes an `OpDecorate`.
    pub(super) fn add(&mut self, instruction: Instruction, is_group: bool) -> Result<(), Error> {
        let (id, decoration) = (instruction.word(1)?, instruction.word(2)?);
        let mut added = Decorated::default();
        match Decoration::from_u32(decoration) {
            Some(Decoration::LinkageAttributes) => {
                let (symbol, next) = instruction.string(3)?;
                let is_import = instruction.word(next)? == LinkageType::Import as Word;
                let linkage = if is_import { Linkage::Import } else { Linkage::Export };
                added.linkage = Some(linkage(symbol.into()));
            }
            Some(Decoration::SaturatedConversion) => added.conversion.saturated = true,
            Some(Decoration::FPRoundingMode) => {
                let mode = FPRoundingMode::from_u32(instruction.word(3)?);
                added.conversion.rounding =
                    Some(mode.ok_or_else(|| instruction.error("has an unknown rounding mode"))?);
            }
            Some(Decoration::FPFastMathMode) => added.fast_math = Some(instruction.word(3)?),
            Some(Decoration::NoContraction) => added.is_uncontracted = true,
            Some(Decoration::RelaxedPrecision) => added.has_relaxed_precision = true,
            _ => return Ok(()),
        }
        let known = if is_group { &mut self.by_group } else { &mut self.by_id };
        known.entry(id).or_default().merge(&added);
        Ok(())
    }

    /// Notes an `OpGroupDecorate`.
    pub(super) fn share(&mut self, instruction: Instruction) -> Result<(), Error> {
        let Some(shared) = self.by_group.get(&instruction.word(1)?) else { return Ok(()) };
        let targets = &instruction.words[2..];
        if let Some(Linkage::Import(symbol) | Linkage::Export(symbol)) = &shared.linkage {
            self.repeated_symbol_bytes += symbol.len().saturating_mul(targets.len());
            if self.repeated_symbol_bytes > LARGEST_MODULE_BYTES {
                return Err(instruction.error("repeats more bytes of symbols than a module may have"));
            }
        }
        targets.iter().for_each(|&target| self.by_id.entry(target).or_default().merge(shared));
        Ok(())
    }

    pub(in crate::link) fn of(&self, id: Word) -> Option<&Decorated> {
        self.by_id.get(&id)
    }

    /// The symbol that an id is imported by.
    pub(in crate::link) fn import(&self, id: Word) -> Option<&str> {
        match self.of(id)?.linkage.as_ref()? {
            Linkage::Import(symbol) => Some(symbol),
            Linkage::Export(_) => None,
        }
    }

    /// Everything that is imported or exported, in no order.
    pub(in crate::link) fn with_linkage(&self) -> impl Iterator<Item = (Word, &Linkage)> {
        self.by_id.iter().filter_map(|(&id, decorated)| Some((id, decorated.linkage.as_ref()?)))
    }

    /// Everything that is exported, with its symbol, in no order.
    pub(in crate::link) fn exports(&self) -> impl Iterator<Item = (Word, &str)> {
        self.with_linkage().filter_map(|(id, linkage)| match linkage {
            Linkage::Import(_) => None,
            Linkage::Export(symbol) => Some((id, &**symbol)),
        })
    }
}

impl Decorated {
    fn merge(&mut self, other: &Decorated) {
        self.conversion.saturated |= other.conversion.saturated;
        self.conversion.rounding = self.conversion.rounding.or(other.conversion.rounding);
        self.fast_math = self.fast_math.or(other.fast_math);
        self.is_uncontracted |= other.is_uncontracted;
        self.has_relaxed_precision |= other.has_relaxed_precision;
        self.linkage = self.linkage.take().or_else(|| other.linkage.clone());
    }
}
