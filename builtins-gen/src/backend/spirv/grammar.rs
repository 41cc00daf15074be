//! rspirv's grammar, indexed.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use builtins_core::suggest::did_you_mean;
use builtins_core::syntax::InstructionSet;
use rspirv::grammar::{self, BaseInstruction, LogicalOperand};
use rspirv::spirv::{Capability, Word};

use crate::Error;

/// The extended instruction sets that definitions can name, and what a module imports them as.
pub(crate) const EXTENDED_SETS: [(InstructionSet, &str); 3] = [
    (InstructionSet::OpenClStd, "OpenCL.std"),
    (InstructionSet::GlslStd, "GLSL.std.450"),
    (InstructionSet::AmdTrinary, AMD_TRINARY),
];

/// The name of both the extension and its instruction set.
pub(crate) const AMD_TRINARY: &str = "SPV_AMD_shader_trinary_minmax";

/// A core or an extended instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Opcode {
    pub(crate) set: InstructionSet,
    pub(crate) number: Word,
}

/// What the grammar says of an instruction.
pub(crate) struct Entry {
    pub(crate) opcode: Opcode,
    /// Any one of them enables it.
    pub(crate) capabilities: &'static [Capability],
    pub(crate) operands: &'static [LogicalOperand],
}

/// The core instruction with this opcode, unless it is newer than rspirv.
pub(crate) fn core(opcode: Word) -> Option<&'static grammar::Instruction<'static>> {
    static BY_OPCODE: LazyLock<Vec<Option<&grammar::Instruction>>> = LazyLock::new(|| {
        let mut table = Vec::new();
        for instruction in grammar::INSTRUCTION_TABLE.iter() {
            let index = instruction.opcode as usize;
            table.resize(table.len().max(index + 1), None);
            table[index].get_or_insert(instruction);
        }
        table
    });
    *BY_OPCODE.get(opcode as usize)?
}

/// The instruction that a definition names.
pub(crate) fn named(set: InstructionSet, name: &str) -> Result<&'static Entry, Error> {
    // No hash table: valgrind takes one that outlives `main` for possibly lost.
    static BY_NAME: LazyLock<BTreeMap<InstructionSet, BTreeMap<&str, Entry>>> = LazyLock::new(|| {
        let extended = EXTENDED_SETS.map(|(set, import)| {
            (set, entries(set, grammar::ext_inst_table(import).expect("a set that rspirv has").iter()))
        });
        let core = (InstructionSet::Spirv, entries(InstructionSet::Spirv, grammar::INSTRUCTION_TABLE.iter()));
        extended.into_iter().chain([core]).collect()
    });
    let entries = &BY_NAME[&set];
    entries.get(name).ok_or_else(|| {
        Error::input(format!("`{}` has no instruction named `{name}`", set.name()))
            .hint(did_you_mean(name, entries.keys().copied()))
    })
}

fn entries<Op: Copy + Into<Word> + 'static>(
    set: InstructionSet,
    table: impl Iterator<Item = &'static BaseInstruction<'static, Op>>,
) -> BTreeMap<&'static str, Entry> {
    let entry =
        |&BaseInstruction { opname, opcode, capabilities, operands, .. }: &BaseInstruction<'static, Op>| {
            let opcode = Opcode { set, number: Op::into(opcode) };
            (opname, Entry { opcode, capabilities, operands })
        };
    table.map(entry).collect()
}

/// What a module imports an extended set as. `None` for the core instructions.
pub(crate) fn import_name(set: InstructionSet) -> Option<&'static str> {
    EXTENDED_SETS.into_iter().find_map(|(own, name)| (own == set).then_some(name))
}

/// `OpIsNan`, or `GLSL.std.450 NMin`.
pub(crate) fn full_name(Opcode { set, number }: Opcode) -> String {
    let Some(import) = import_name(set) else {
        return format!("Op{}", core(number).map_or("", |class| class.opname));
    };
    let table = grammar::ext_inst_table(import).expect("a set that rspirv has");
    match table.iter().find(|class| Word::from(class.opcode) == number) {
        Some(class) => format!("{import} {}", class.opname),
        None => format!("{import} {number}"),
    }
}

impl From<rspirv::spirv::Op> for Opcode {
    fn from(op: rspirv::spirv::Op) -> Opcode {
        Opcode { set: InstructionSet::Spirv, number: op as Word }
    }
}
