//! How a body's values come and go: as arguments, through pointers, in a structure or in memory.

use builtins_core::ir::{Function, Node};
use builtins_core::overload::Overload;
use builtins_core::{Scalar, Type};
use rspirv::dr::Operand::{IdRef, LiteralBit32};
use rspirv::spirv::{MemoryAccess, Op, StorageClass, Word};

use super::block::{Block, Value, ids, passes_floats};
use super::{Environment, Flavor};
use crate::backend::pointers::{self, Form, Memory, Space};

/// What a function or an instruction makes of a body's parameters and results. Its types may differ from
/// the body's in signedness, and in a kernel its pointers may point to anything.
#[derive(Clone)]
pub(crate) enum Convention {
    /// It takes each parameter or a pointer to it, as glslang passes them. It gives the first result, and
    /// takes a pointer for each further one.
    Direct,
    /// It takes the parameters, and gives the results in a structure with members of these types.
    Structure(Vec<Word>),
    /// It ends with an offset and a pointer, where it loads the parameter or stores the result.
    Memory(Memory),
}

impl Convention {
    /// That of each of an overload's [forms](Environment::forms).
    pub(crate) fn of(overload: &Overload) -> Convention {
        Memory::of(overload).map_or(Convention::Direct, Convention::Memory)
    }
}

impl Environment {
    /// The functions that an overload becomes.
    pub(crate) fn forms(self, overload: &Overload) -> Vec<Form> {
        match (self.flavor, Memory::of(overload)) {
            (Flavor::Kernel, _) => pointers::forms(overload),
            (Flavor::Shader, None) => vec![Form::new(overload, Space::Private)],
            (Flavor::Shader, Some(_)) => Vec::new(),
        }
    }
}

pub(crate) fn storage_class(space: Space) -> StorageClass {
    match space {
        Space::Global => StorageClass::CrossWorkgroup,
        Space::Local => StorageClass::Workgroup,
        Space::Private => StorageClass::Function,
        Space::Generic => StorageClass::Generic,
        Space::Constant => StorageClass::UniformConstant,
    }
}

impl Block<'_> {
    /// The values of the body's parameters.
    pub(super) fn receive(&mut self, ir: &Function, convention: &Convention, args: &[Value]) -> Vec<Value> {
        if let Convention::Memory(memory @ Memory { stores: false, .. }) = convention {
            return vec![self.load_lanes(memory, args, ir.params()[0].ty)];
        }
        let receive = |(param, &arg): (&Node, &Value)| {
            let type_id = self.writer.type_id(param.ty);
            let is_pointer = self.writer.pointees.contains_key(&arg.type_id);
            let value = if is_pointer { self.load(arg, param.ty.scalar) } else { arg };
            self.bitcast(value, type_id)
        };
        ir.params().iter().zip(args).map(receive).collect()
    }

    /// Stores those of the body's `results` that go through pointers. What is left to give may still differ
    /// from `result_type` in signedness.
    pub(super) fn deliver(
        &mut self,
        ir: &Function,
        convention: &Convention,
        args: &[Value],
        results: &[Value],
        result_type: Word,
    ) -> Option<Value> {
        match convention {
            Convention::Direct => {
                for ((&pointer, &value), &id) in
                    args[ir.param_count..].iter().zip(&results[1..]).zip(&ir.results[1..])
                {
                    self.store_result(pointer, value, ir[id].ty);
                }
                Some(results[0])
            }
            Convention::Structure(members) => {
                let members =
                    Vec::from_iter(results.iter().zip(members).map(|(&it, &ty)| self.bitcast(it, ty)));
                let structure =
                    self.define(Op::CompositeConstruct, result_type, None, Vec::from_iter(ids(&members)));
                Some(self.forbid_fast_math(structure, passes_floats(ir)))
            }
            Convention::Memory(memory) if memory.stores => {
                self.store_lanes(memory, args, results[0], ir[ir.result()].ty);
                None
            }
            Convention::Memory(_) => Some(results[0]),
        }
    }

    fn load(&mut self, pointer: Value, scalar: Scalar) -> Value {
        let (_, pointee) = self.writer.pointees[&pointer.type_id];
        let value = self.define(Op::Load, pointee, None, [IdRef(pointer.id)]);
        self.forbid_fast_math(value, scalar.is_float())
    }

    fn store_result(&mut self, mut pointer: Value, mut value: Value, ty: Type) {
        let (storage, pointee) = self.writer.pointees[&pointer.type_id];
        if self.writer.environment.flavor == Flavor::Shader {
            value = self.bitcast(value, pointee);
        } else if value.type_id != pointee {
            // In OpenCL C's memory a bool is a byte.
            if ty == Scalar::Bool.into() {
                let byte = Scalar::U8.into();
                self.writer.needs.add_type(byte);
                let (type_id, [one, zero]) =
                    (self.writer.type_id(byte), [1, 0].map(|it| self.writer.constant_id(byte, it)));
                value = self.define(Op::Select, type_id, None, [value.id, one, zero].map(IdRef));
            }
            pointer = self.pointing_to(pointer, value.type_id);
        }
        // Vulkan wants every access through a buffer's address to state its alignment.
        let alignment = (storage == StorageClass::PhysicalStorageBuffer)
            .then(|| [MemoryAccess::ALIGNED.into(), LiteralBit32(ty.scalar.bits() / 8)]);
        let operands = [pointer.id, value.id].map(IdRef).into_iter().chain(alignment.into_iter().flatten());
        self.code.push(Op::Store, Vec::from_iter(operands));
    }

    fn pointing_to(&mut self, pointer: Value, wanted: Word) -> Value {
        match self.writer.pointees[&pointer.type_id] {
            (_, pointee) if pointee == wanted => pointer,
            (storage, _) => {
                let type_id = self.writer.pointer_type_id(storage, wanted);
                self.bitcast(pointer, type_id)
            }
        }
    }

    /// A pointer to each lane's element. A vector in memory would need the alignment of its type, and one of
    /// three lanes would take the room of four.
    fn elements(&mut self, memory: &Memory, args: &[Value], element: Scalar) -> Vec<Value> {
        let &[.., offset, pointer] = args else {
            unreachable!("a load or a store has an offset and a pointer")
        };
        let is_wide = self.writer.type_ids.get(&Scalar::U64.into()) == Some(&offset.type_id);
        let size_t = Type::from(if is_wide { Scalar::U64 } else { Scalar::U32 });
        let element = self.writer.type_id(element.into());
        let (pointer, mut skipped) = (self.pointing_to(pointer, element), offset);
        if memory.stride > 1 {
            let stride = self.writer.constant_id(size_t, memory.stride.into());
            skipped = self.define(Op::IMul, offset.type_id, None, [offset.id, stride].map(IdRef));
        }
        let first = self.advanced(pointer, skipped.id);
        let further = |lane: u8| {
            let lane = self.writer.constant_id(size_t, lane.into());
            self.advanced(first, lane)
        };
        [first].into_iter().chain((1..memory.lanes).map(further)).collect()
    }

    pub(super) fn advanced(&mut self, pointer: Value, elements: Word) -> Value {
        self.define(Op::InBoundsPtrAccessChain, pointer.type_id, None, [pointer.id, elements].map(IdRef))
    }

    fn load_lanes(&mut self, memory: &Memory, args: &[Value], ty: Type) -> Value {
        let elements = self.elements(memory, args, ty.scalar);
        let lanes = Vec::from_iter(elements.into_iter().map(|pointer| self.load(pointer, ty.scalar)));
        if !ty.is_vector() {
            return lanes[0];
        }
        let type_id = self.writer.type_id(ty);
        let vector = self.define(Op::CompositeConstruct, type_id, None, Vec::from_iter(ids(&lanes)));
        self.forbid_fast_math(vector, ty.scalar.is_float())
    }

    fn store_lanes(&mut self, memory: &Memory, args: &[Value], value: Value, ty: Type) {
        let type_id = self.writer.type_id(ty.scalar.into());
        for (index, pointer) in (0..).zip(self.elements(memory, args, ty.scalar)) {
            let mut lane = value;
            if ty.is_vector() {
                lane =
                    self.define(Op::CompositeExtract, type_id, None, [IdRef(value.id), LiteralBit32(index)]);
                self.forbid_fast_math(lane, ty.scalar.is_float());
            }
            self.code.push(Op::Store, [pointer.id, lane.id].map(IdRef));
        }
    }
}
