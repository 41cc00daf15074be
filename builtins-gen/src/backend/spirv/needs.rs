//! Capabilities and extensions.

use std::collections::BTreeSet;

use builtins_core::ir::{self, Node};
use builtins_core::syntax::InstructionSet;
use builtins_core::{Scalar, Type};
use rspirv::spirv::{Capability, Op};

use super::{Section, grammar};

/// What a module must declare to hold some functions, beyond `Kernel` or `Shader`.
#[derive(Clone, Default)]
pub(crate) struct Needs {
    pub(crate) capabilities: BTreeSet<Capability>,
    pub(crate) amd_trinary: bool,
}

impl Needs {
    /// For these nodes, and not for the lines that they hold.
    pub(crate) fn add_nodes<'a>(&mut self, nodes: impl IntoIterator<Item = &'a Node>) {
        let mut previous = None;
        for node in nodes {
            if previous.replace(node.ty) != Some(node.ty) {
                self.add_type(node.ty);
            }
            self.amd_trinary |=
                matches!(&node.op, ir::Op::Call(called, _) if called.set == InstructionSet::AmdTrinary);
        }
    }

    /// For computing with `ty`.
    pub(crate) fn add_type(&mut self, ty: Type) {
        self.capabilities.extend(match ty.scalar {
            Scalar::I8 | Scalar::U8 => Some(Capability::Int8),
            Scalar::I16 | Scalar::U16 => Some(Capability::Int16),
            Scalar::I64 | Scalar::U64 => Some(Capability::Int64),
            Scalar::F16 => Some(Capability::Float16),
            Scalar::F64 => Some(Capability::Float64),
            _ => None,
        });
        self.capabilities.extend((ty.lanes > 4).then_some(Capability::Vector16));
    }

    /// The instructions that declare the capabilities, and those for the extension.
    pub(crate) fn sections(&self) -> (Section, Section) {
        let (mut capabilities, mut extensions) = (Section::default(), Section::default());
        self.capabilities.iter().for_each(|&needed| capabilities.push(Op::Capability, [needed.into()]));
        if self.amd_trinary {
            extensions.push(Op::Extension, [grammar::AMD_TRINARY.into()]);
        }
        (capabilities, extensions)
    }

    /// The capabilities, then the extension, as the specification spells them.
    pub(crate) fn names(&self) -> Vec<String> {
        let capabilities = self.capabilities.iter().map(|capability| format!("{capability:?}"));
        capabilities.chain(self.amd_trinary.then(|| grammar::AMD_TRINARY.to_owned())).collect()
    }
}
