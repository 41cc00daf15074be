//! What the linker knows of a module. It checks what it relies on, and is no validator.

mod declared;
mod decorations;
mod definitions;
mod modes;
mod structure;

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use builtins_core::{Scalar, Type, WIDTHS};
pub(super) use declared::{Declared, EntryPoint, FLOAT_CONTROLS, Part};
pub(super) use decorations::Decorated;
use definitions::Definitions;
pub(super) use modes::{Asked, FLOATS, Modes, Trust};
use rspirv::spirv::{Capability, MemoryModel, Op, StorageClass, Word};
pub(super) use structure::{Function, result_of};

use super::binary::{self, Binary, HEADER_WORDS, Instruction, malformed};
use crate::Error;
use crate::backend::spirv::grammar::Opcode;
use crate::backend::spirv::{Environment, Flavor, Needs, Writer};

pub(super) struct Module<'a> {
    pub(super) words: &'a [Word],
    pub(super) environment: Environment,
    pub(super) functions: Vec<Function>,
    /// Each call's caller and callee.
    pub(super) calls: Vec<(Word, Word)>,
    /// Everything between the header and the first function.
    pub(super) preamble: Range<usize>,
    pub(super) declared: Declared,
    definitions: Definitions<'a>,
    /// By function. One that is missing has the default.
    modes: HashMap<Word, Modes>,
    /// The capabilities that linking adds to a shader.
    gained: BTreeSet<Capability>,
}

impl<'a> Module<'a> {
    pub(super) fn read(binary: &'a Binary) -> Result<Module<'a>, Error> {
        let words = &binary.words[..];
        let structure::Structure { definitions, functions, calls } = structure::read(binary)?;
        let preamble = HEADER_WORDS..functions.first().map_or(words.len(), |first| first.start);
        let declared = Declared::read(binary::instructions(words, preamble.clone()), &definitions)?;
        let flavor = match declared.memory_model {
            None => return Err(malformed(declared.end_of(Part::Imports), "no OpMemoryModel")),
            Some(model) if model == MemoryModel::OpenCL as Word => Flavor::Kernel,
            Some(_) => Flavor::Shader,
        };
        // A kernel has the decoration without the capability, and clang 22 leaves that out.
        let float_controls2 = declared.has(Capability::FloatControls2)
            || declared.requests.values().any(|requests| requests.has_default_flags)
            || flavor == Flavor::Kernel && declared.float_controls2;
        // Another module's entry point, with modes that we cannot know, may call an export.
        let entries =
            declared.entry_points.iter().map(|entry| (entry.function, declared.modes_of(entry.function)));
        let exports = declared.decorations.exports().map(|(id, _)| (id, Modes::default()));
        let modes = modes::spread(entries.chain(exports).collect(), &calls);
        let environment = Environment { flavor, minor_version: binary.minor_version(), float_controls2 };
        Ok(Module {
            words,
            environment,
            functions,
            calls,
            preamble,
            declared,
            definitions,
            modes,
            gained: BTreeSet::new(),
        })
    }

    pub(super) fn instructions(
        &self,
        range: Range<usize>,
    ) -> impl Iterator<Item = Instruction<'a>> + use<'a> {
        binary::instructions(self.words, range)
    }

    /// A writer that goes on from this module's ids, and knows the types, constants and imports that it has.
    pub(super) fn writer(&self) -> Writer {
        let mut writer = Writer::new(self.environment, self.words[binary::BOUND_AT]);
        writer.import_ids.extend(self.declared.imports.iter().map(|(&id, &set)| (set, id)));
        for instruction in self.instructions(self.preamble.clone()) {
            match instruction.parts() {
                (Some(Op::TypeFunction), [id, types @ ..]) => {
                    writer.function_type_ids.insert(types.to_vec(), *id);
                }
                (Some(Op::TypeBool | Op::TypeInt | Op::TypeFloat | Op::TypeVector), &[id, ..]) => {
                    writer.type_ids.extend(self.value_type(id).map(|ty| (ty, id)));
                }
                (Some(Op::TypePointer), &[id, ..]) => {
                    self.pointer_type(id)
                        .into_iter()
                        .for_each(|(storage, to)| writer.enter_pointer_type(id, storage, to));
                }
                (Some(Op::Constant | Op::ConstantComposite), &[ty, id, ..]) => {
                    writer.constant_ids.extend(self.constant(id).map(|bits| ((ty, bits), id)));
                }
                _ => {}
            }
        }
        writer
    }

    /// A shader may only store and convert 8-bit and 16-bit types, on a device that has nothing more.
    pub(super) fn can_compute_with(&self, ty: Type) -> bool {
        let mut needs = Needs::default();
        needs.add_type(ty);
        let may_be_storage_only = self.environment.flavor == Flavor::Shader && ty.scalar.bits() < 32;
        let has = |needed: &Capability| self.declared.has(*needed) || self.gained.contains(needed);
        self.environment.has_type(ty) && (!may_be_storage_only || needs.capabilities.iter().all(has))
    }

    /// Notes what linking adds, and says whether [`Module::can_compute_with`] may now allow more.
    pub(super) fn gain(&mut self, needs: &Needs) -> bool {
        let before = self.gained.len();
        self.gained.extend(needs.capabilities.iter().filter(|&&needed| !self.declared.has(needed)));
        self.environment.flavor == Flavor::Shader && self.gained.len() > before
    }

    /// The id of a value's type.
    pub(super) fn type_of(&self, value: Word) -> Option<Word> {
        result_of(self.definitions.get(value)?)?.0
    }

    /// The type with this id, if builtins are defined on it. A signless integer is unsigned.
    pub(super) fn value_type(&self, id: Word) -> Option<Type> {
        match self.definitions.get(id)?.parts() {
            (Some(Op::TypeVector), &[_, lane, lanes]) => {
                let lanes = WIDTHS[1..].iter().find(|&&width| Word::from(width) == lanes)?;
                Some(self.definitions.scalar_type(lane)?.with_lanes(*lanes))
            }
            _ => self.definitions.scalar_type(id).map(Type::from),
        }
    }

    /// Whether a type is a float, or a vector or matrix of them.
    pub(super) fn holds_floats(&self, type_id: Word) -> bool {
        self.float_type_in(type_id).is_some()
    }

    /// That float, if it is one that builtins have.
    pub(super) fn float_of(&self, type_id: Word) -> Option<Scalar> {
        self.definitions.scalar_type(self.float_type_in(type_id)?)
    }

    fn float_type_in(&self, type_id: Word) -> Option<Word> {
        let part = |&id: &Word| match self.definitions.get(id)?.parts() {
            (Some(Op::TypeVector | Op::TypeMatrix | Op::TypeCooperativeMatrixKHR), &[_, part, ..]) => {
                Some(part)
            }
            _ => None,
        };
        std::iter::successors(Some(type_id), part).take(3).find(|&id| self.definitions.is(id, Op::TypeFloat))
    }

    /// The matrix with this id, if it has one of Vulkan's shapes.
    pub(super) fn matrix(&self, type_id: Word) -> Option<Matrix> {
        let (Some(Op::TypeMatrix), &[_, column, columns @ 2..=4]) = self.declaration(type_id)? else {
            return None;
        };
        let (Some(Op::TypeVector), &[_, scalar, rows @ 2..=4]) = self.declaration(column)? else {
            return None;
        };
        Some(Matrix { scalar, column, columns, rows })
    }

    /// The bits of a value whose lanes are all the same constant.
    pub(super) fn constant(&self, id: Word) -> Option<u64> {
        match self.definitions.get(id)?.parts() {
            // The second is how glslang spreads a scalar argument.
            (Some(Op::ConstantComposite | Op::CompositeConstruct), [_, _, first, rest @ ..]) => {
                self.definitions.scalar_constant(*first).filter(|_| rest.iter().all(|lane| lane == first))
            }
            _ => self.definitions.scalar_constant(id),
        }
    }

    pub(super) fn is_decoration_group(&self, id: Word) -> bool {
        self.definitions.is(id, Op::DecorationGroup)
    }

    pub(super) fn modes_in(&self, function: Word) -> Modes {
        self.modes.get(&function).copied().unwrap_or_default()
    }

    /// An instruction's parts, if it has the shape of one that makes a value. `None` in an unknown set.
    pub(super) fn operation<'m>(&self, instruction: Instruction<'m>) -> Option<Operation<'m>> {
        let (opcode, &result_type, &result, operands) = match instruction.parts() {
            (Some(Op::ExtInst), [ty, id, set, number, operands @ ..]) => {
                (Opcode { set: *self.declared.imports.get(set)?, number: *number }, ty, id, operands)
            }
            (Some(op), [ty, id, operands @ ..]) => (op.into(), ty, id, operands),
            _ => return None,
        };
        Some(Operation { opcode, result_type, result, operands })
    }

    /// The instruction that declares a type, which comes before the functions.
    fn declaration(&self, type_id: Word) -> Option<(Option<Op>, &'a [Word])> {
        Some(self.definitions.get(type_id).filter(|it| self.preamble.contains(&it.offset))?.parts())
    }

    /// Where a pointer type points, and to what.
    pub(super) fn pointer_type(&self, type_id: Word) -> Option<(StorageClass, Word)> {
        let (Some(Op::TypePointer), &[_, storage, pointee]) = self.declaration(type_id)? else { return None };
        Some((StorageClass::from_u32(storage)?, pointee))
    }

    /// The types of a structure's members.
    pub(super) fn members(&self, type_id: Word) -> Option<&'a [Word]> {
        let (Some(Op::TypeStruct), [_, members @ ..]) = self.declaration(type_id)? else { return None };
        Some(members)
    }

    pub(super) fn is_void(&self, type_id: Word) -> bool {
        self.definitions.is(type_id, Op::TypeVoid)
    }

    /// Whether a type may be `size_t`.
    pub(super) fn is_size(&self, type_id: Word) -> bool {
        matches!(self.definitions.scalar_type(type_id), Some(Scalar::U32 | Scalar::U64))
            && self.environment.flavor == Flavor::Kernel
    }
}

/// The ids of the types of a matrix's parts, and its shape.
#[derive(Clone, Copy)]
pub(super) struct Matrix {
    pub(super) scalar: Word,
    pub(super) column: Word,
    pub(super) columns: Word,
    pub(super) rows: Word,
}

impl Matrix {
    pub(super) fn is_square(&self) -> bool {
        self.columns == self.rows
    }
}

/// A core or an extended instruction that makes a value.
pub(super) struct Operation<'a> {
    pub(super) opcode: Opcode,
    pub(super) result_type: Word,
    pub(super) result: Word,
    pub(super) operands: &'a [Word],
}
