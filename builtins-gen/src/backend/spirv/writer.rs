//! Ids, and the declarations that functions refer to.

use std::collections::HashMap;
use std::sync::Arc;

use builtins_core::ir::{Helper, Table};
use builtins_core::syntax::InstructionSet;
use builtins_core::{Scalar, Type};
use rspirv::dr::Operand::{self, IdRef, LiteralBit32, LiteralBit64};
use rspirv::spirv::{Decoration, Op, StorageClass, Word};

use super::{Environment, Flavor, Needs, Section, grammar};

/// Starts each debug name that we give, by which a second link knows to leave a function alone. It also
/// keeps a driver from taking a function that was imported as `_Z4fminff` for its own builtin.
pub(crate) const OUR_NAMES: &str = "builtins.";

/// What is being added to a module. Each type, constant, import, table and helper is written once, on first use.
#[derive(Clone)]
pub(crate) struct Writer {
    pub(crate) environment: Environment,
    /// Whether float arithmetic gets `NoContraction`. A kernel forbids contraction at its entry point instead.
    pub(super) decorates_arithmetic: bool,
    /// The next free id.
    pub(crate) bound: Word,
    /// What the functions so far need.
    pub(crate) needs: Needs,
    pub(crate) imports: Section,
    pub(crate) names: Section,
    pub(crate) annotations: Section,
    pub(crate) declarations: Section,
    /// The variables among the declarations.
    pub(crate) variables: Vec<Word>,
    /// The functions that bodies invoke.
    pub(crate) helpers: Section,
    /// A module may declare these once only, so a linker enters those that are there already.
    pub(crate) type_ids: HashMap<Type, Word>,
    /// By the ids of the result's type and then the parameters'.
    pub(crate) function_type_ids: HashMap<Vec<Word>, Word>,
    pub(crate) import_ids: HashMap<InstructionSet, Word>,
    /// By the id of the type, and the bits of every lane.
    pub(crate) constant_ids: HashMap<(Word, u64), Word>,
    /// Where each pointer type points, and to what.
    pub(super) pointees: HashMap<Word, (StorageClass, Word)>,
    pointer_type_ids: HashMap<(StorageClass, Word), Word>,
    struct_type_ids: HashMap<Vec<Word>, Word>,
    void_id: Option<Word>,
    table_ids: HashMap<Arc<Table>, Word>,
    pub(super) helper_ids: HashMap<Arc<Helper>, Word>,
}

impl Writer {
    /// For a module whose ids are below `bound`.
    pub(crate) fn new(environment: Environment, bound: Word) -> Writer {
        Writer {
            environment,
            decorates_arithmetic: environment.flavor == Flavor::Shader && !environment.float_controls2,
            bound,
            needs: Needs::default(),
            imports: Section::default(),
            names: Section::default(),
            annotations: Section::default(),
            declarations: Section::default(),
            variables: Vec::new(),
            helpers: Section::default(),
            type_ids: HashMap::new(),
            function_type_ids: HashMap::new(),
            import_ids: HashMap::new(),
            constant_ids: HashMap::new(),
            pointees: HashMap::new(),
            pointer_type_ids: HashMap::new(),
            struct_type_ids: HashMap::new(),
            void_id: None,
            table_ids: HashMap::new(),
            helper_ids: HashMap::new(),
        }
    }

    pub(super) fn id(&mut self) -> Word {
        self.bound += 1;
        self.bound - 1
    }

    /// Gives something that we wrote a debug name. `name` may be any text.
    pub(crate) fn name(&mut self, id: Word, name: &str) {
        // Translators look functions and variables up by name, so the id makes it unique.
        self.names.push(Op::Name, [IdRef(id), format!("{OUR_NAMES}{name:.255}.{id}").into()]);
    }

    pub(super) fn declare(&mut self, op: Op, operands: impl Into<Vec<Operand>>) -> Word {
        let id = self.id();
        self.declarations.declare(op, id, operands);
        id
    }

    pub(super) fn type_id(&mut self, ty: Type) -> Word {
        let ty = self.environment.stored_as(ty);
        if let Some(&id) = self.type_ids.get(&ty) {
            return id;
        }
        let bits = LiteralBit32(ty.scalar.bits());
        let (op, operands) = if ty.is_vector() {
            (Op::TypeVector, vec![IdRef(self.type_id(ty.scalar.into())), LiteralBit32(ty.lanes.into())])
        } else if ty.scalar.is_int() {
            (Op::TypeInt, vec![bits, LiteralBit32(ty.scalar.is_signed().into())])
        } else if ty.scalar.is_float() {
            (Op::TypeFloat, vec![bits])
        } else {
            (Op::TypeBool, Vec::new())
        };
        let id = self.declare(op, operands);
        self.type_ids.insert(ty, id);
        id
    }

    pub(super) fn function_type_id(&mut self, result: Word, params: &[Word]) -> Word {
        let types = [&[result], params].concat();
        if let Some(&id) = self.function_type_ids.get(&types) {
            return id;
        }
        let id = self.declare(Op::TypeFunction, Vec::from_iter(types.iter().copied().map(IdRef)));
        self.function_type_ids.insert(types, id);
        id
    }

    pub(super) fn struct_type_id(&mut self, members: &[Word]) -> Word {
        if let Some(&id) = self.struct_type_ids.get(members) {
            return id;
        }
        let id = self.declare(Op::TypeStruct, Vec::from_iter(members.iter().copied().map(IdRef)));
        self.struct_type_ids.insert(members.to_vec(), id);
        id
    }

    pub(super) fn pointer_type_id(&mut self, storage: StorageClass, pointee: Word) -> Word {
        if let Some(&id) = self.pointer_type_ids.get(&(storage, pointee)) {
            return id;
        }
        let id = self.declare(Op::TypePointer, [storage.into(), IdRef(pointee)]);
        self.enter_pointer_type(id, storage, pointee);
        id
    }

    /// Notes a pointer type that the module has.
    pub(crate) fn enter_pointer_type(&mut self, id: Word, storage: StorageClass, pointee: Word) {
        self.pointer_type_ids.entry((storage, pointee)).or_insert(id);
        self.pointees.insert(id, (storage, pointee));
    }

    /// Only for a library: a module that is linked spells its own functions' results.
    pub(super) fn void_id(&mut self) -> Word {
        let id = self.void_id.unwrap_or_else(|| self.declare(Op::TypeVoid, []));
        *self.void_id.insert(id)
    }

    /// Vulkan has no constant memory that a module can fill, but drivers see that nothing writes to a table.
    pub(super) fn table_storage(&self) -> StorageClass {
        match self.environment.flavor {
            Flavor::Kernel => StorageClass::UniformConstant,
            Flavor::Shader => StorageClass::Private,
        }
    }

    /// The variable that holds a table.
    pub(super) fn table_id(&mut self, table: &Arc<Table>) -> Word {
        if let Some(&id) = self.table_ids.get(table) {
            return id;
        }
        let (entry, storage) = (Type::from(table.scalar), self.table_storage());
        let length = self.constant_id(Scalar::U32.into(), table.entries.len() as u64);
        let entries = Vec::from_iter(table.entries.iter().map(|&bits| IdRef(self.constant_id(entry, bits))));
        let entry = self.type_id(entry);
        let array = self.declare(Op::TypeArray, [IdRef(entry), IdRef(length)]);
        let (pointer, content, id) = (self.pointer_type_id(storage, array), self.id(), self.id());
        self.declarations.define(Op::ConstantComposite, array, content, entries);
        self.declarations.define(Op::Variable, pointer, id, [storage.into(), IdRef(content)]);
        if self.environment.flavor == Flavor::Kernel {
            self.annotations.decorate(id, Decoration::Constant, &[]);
        }
        self.name(id, &table.name);
        self.variables.push(id);
        self.table_ids.insert(table.clone(), id);
        id
    }

    /// `bits` in every lane.
    pub(crate) fn constant_id(&mut self, ty: Type, bits: u64) -> Word {
        let (ty, type_id) = (self.environment.stored_as(ty), self.type_id(ty));
        if let Some(&id) = self.constant_ids.get(&(type_id, bits)) {
            return id;
        }
        let (op, operands): (Op, Vec<Operand>) = match ty.scalar {
            _ if ty.is_vector() => {
                let lane = IdRef(self.constant_id(ty.scalar.into(), bits));
                (Op::ConstantComposite, vec![lane; ty.lanes.into()])
            }
            Scalar::Bool => (if bits == 0 { Op::ConstantFalse } else { Op::ConstantTrue }, Vec::new()),
            scalar if scalar.bits() == 64 => (Op::Constant, vec![LiteralBit64(bits)]),
            // A narrow literal fills its word as its type's signedness says.
            scalar if scalar.is_signed() => {
                (Op::Constant, vec![LiteralBit32(scalar.sign_extend(bits) as u32)])
            }
            _ => (Op::Constant, vec![LiteralBit32(bits as u32)]),
        };
        let id = self.id();
        self.declarations.define(op, type_id, id, operands);
        self.constant_ids.insert((type_id, bits), id);
        id
    }

    /// `None` for the core instructions.
    pub(super) fn import_id(&mut self, set: InstructionSet) -> Option<Word> {
        let name = grammar::import_name(set)?;
        if !self.import_ids.contains_key(&set) {
            let id = self.id();
            self.imports.declare(Op::ExtInstImport, id, [name.into()]);
            self.import_ids.insert(set, id);
        }
        self.import_ids.get(&set).copied()
    }
}
