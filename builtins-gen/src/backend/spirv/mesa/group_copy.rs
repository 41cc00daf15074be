//! `async_work_group_strided_copy` and `wait_group_events`, which Mesa expects of the library. The work-items
//! share the elements and copy at once, so waiting is a barrier.

use builtins_core::expand::Lowering;
use builtins_core::{Scalar, Type, WIDTHS};
use rspirv::dr::Operand::{IdRef, LiteralBit32};
use rspirv::spirv::{
    BuiltIn, Decoration, FunctionControl, LinkageType, LoopControl, MemorySemantics, Op, Scope, StorageClass,
    Word,
};

use super::Module;
use crate::backend::pointers::{Form, Parameter, Space};
use crate::backend::spirv::block::{Block, Value};
use crate::backend::spirv::{KERNEL, Writer, storage_class};

/// An `event_t` in a mangled symbol.
const EVENT: &str = "9ocl_event";

/// What the copies share.
#[derive(Clone, Copy)]
struct Shared {
    size_t: Scalar,
    event: Word,
    /// A function that gives a work-item's number in its group, and the size of the group.
    place: Word,
}

pub(super) fn add(module: &mut Module, size_t: Scalar) {
    let shared =
        Shared { size_t, event: module.writer.declare(Op::TypeEvent, []), place: place(module, size_t) };
    let numbers = Scalar::ALL.into_iter().filter(|&it| it != Scalar::Bool && KERNEL.has_type(it.into()));
    // Mesa copies three lanes as four.
    for element in numbers.flat_map(|it| WIDTHS.map(|lanes| it.with_lanes(lanes))).filter(|ty| ty.lanes != 3)
    {
        copy(module, shared, element, [Space::Local, Space::Global]);
        copy(module, shared, element, [Space::Global, Space::Local]);
    }
    wait(module, shared.event);
}

/// Writes a function's header, and then what `body` writes into its first block.
fn function(
    module: &mut Module,
    params: &[Word],
    result: Word,
    body: impl FnOnce(&mut Block, &[Value]),
) -> Word {
    let Module { writer, code } = module;
    let ((id, args), label) = (writer.header(code, FunctionControl::INLINE, params, result), writer.id());
    let mut block = Block { writer, code, label: None };
    block.begin(label);
    body(&mut block, &args);
    code.push(Op::FunctionEnd, []);
    id
}

fn lanes<const N: usize>(block: &mut Block, vector: Value, size: Word) -> [Value; N] {
    std::array::from_fn(|lane| {
        block.define(Op::CompositeExtract, size, None, [IdRef(vector.id), LiteralBit32(lane as u32)])
    })
}

fn apply(block: &mut Block, op: Op, a: Value, b: Value) -> Value {
    block.define(op, a.type_id, None, [IdRef(a.id), IdRef(b.id)])
}

fn built_in(writer: &mut Writer, built_in: BuiltIn, type_id: Word) -> Word {
    let (pointer, id) = (writer.pointer_type_id(StorageClass::Input, type_id), writer.id());
    writer.declarations.define(Op::Variable, pointer, id, [StorageClass::Input.into()]);
    writer.annotations.decorate(id, Decoration::BuiltIn, &[built_in.into()]);
    let linkage = [format!("__spirv_BuiltIn{built_in:?}").into(), LinkageType::Import.into()];
    writer.annotations.decorate(id, Decoration::LinkageAttributes, &linkage);
    id
}

fn place(module: &mut Module, size_t: Scalar) -> Word {
    let [size, pair, triple] = [1, 2, 3].map(|lanes| module.writer.type_id(size_t.with_lanes(lanes)));
    let id = function(module, &[], pair, |block, _| {
        // Beside `Shader`, `WorkgroupSize` must be a constant. Mesa's groups all have the size that was enqueued.
        let [[x, y, z], [width, height, depth]] =
            [BuiltIn::LocalInvocationId, BuiltIn::EnqueuedWorkgroupSize].map(|it| {
                let variable = built_in(block.writer, it, triple);
                let loaded = block.define(Op::Load, triple, None, [IdRef(variable)]);
                lanes(block, loaded, size)
            });
        let (mut number, mut count) = (z, depth);
        for (index, extent) in [(y, height), (x, width)] {
            let skipped = apply(block, Op::IMul, number, extent);
            (number, count) = (apply(block, Op::IAdd, skipped, index), apply(block, Op::IMul, count, extent));
        }
        let both = block.define(Op::CompositeConstruct, pair, None, [number.id, count.id].map(IdRef));
        block.code.push(Op::ReturnValue, [IdRef(both.id)]);
    });
    module.writer.name(id, "place_in_group");
    id
}

/// `spaces` are the destination's and the source's. The stride is that of global memory.
fn copy(module: &mut Module, Shared { size_t, event, place }: Shared, element: Type, spaces: [Space; 2]) {
    let writer = &mut module.writer;
    writer.needs.add_type(element);
    let [size, pair, truth, lanes_type] =
        [size_t.into(), size_t.with_lanes(2), Scalar::Bool.into(), element].map(|ty| writer.type_id(ty));
    let [to, from] = spaces.map(|space| writer.pointer_type_id(storage_class(space), lanes_type));
    let id = function(module, &[to, from, size, size, event], event, |block, args| {
        let &[to, from, count, stride, event] = args else { unreachable!("these are its parameters") };
        let ([header, turn, back, merge, next], start) = ([(); 5].map(|()| block.writer.id()), block.label);
        let place = block.define(Op::FunctionCall, pair, None, [IdRef(place)]);
        let [first, step] = lanes(block, place, size);

        block.jump_and_begin(header);
        let index =
            block.phi(None, [(first, start.expect("it has begun")), (Value { id: next, ..first }, back)]);
        let goes_on = block.define(Op::ULessThan, truth, None, [index.id, count.id].map(IdRef));
        block.code.push(Op::LoopMerge, [IdRef(merge), IdRef(back), LoopControl::NONE.into()]);
        block.code.push(Op::BranchConditional, [goes_on.id, turn, merge].map(IdRef));

        block.begin(turn);
        let strided = apply(block, Op::IMul, index, stride);
        let [to, from] = [(to, spaces[0]), (from, spaces[1])].map(|(pointer, space)| {
            block.advanced(pointer, if space == Space::Global { strided.id } else { index.id })
        });
        let value = block.define(Op::Load, lanes_type, None, [IdRef(from.id)]);
        block.code.push(Op::Store, [to.id, value.id].map(IdRef));

        block.jump_and_begin(back);
        block.define(Op::IAdd, size, Some(next), [index.id, step.id].map(IdRef));
        block.code.push(Op::Branch, [IdRef(header)]);
        block.begin(merge);
        block.code.push(Op::ReturnValue, [IdRef(event.id)]);
    });
    let pointer = |space, is_const| Parameter::Pointer { space, to: element, is_const };
    let params =
        vec![pointer(spaces[0], false), pointer(spaces[1], true), Parameter::Offset, Parameter::Offset];
    let form = Form { space: None, params, result: None };
    module.export(id, form.mangled("async_work_group_strided_copy", &Lowering::default(), size_t) + EVENT);
}

fn wait(module: &mut Module, event: Word) {
    let writer = &mut module.writer;
    let params = [writer.type_id(Scalar::I32.into()), writer.pointer_type_id(StorageClass::Function, event)];
    let memory = MemorySemantics::WORKGROUP_MEMORY | MemorySemantics::CROSS_WORKGROUP_MEMORY;
    let [group, semantics] = [Scope::Workgroup as Word, (memory | MemorySemantics::ACQUIRE_RELEASE).bits()]
        .map(|it| writer.constant_id(Scalar::U32.into(), it.into()));
    let void = writer.void_id();
    let id = function(module, &params, void, |block, _| {
        block.code.push(Op::ControlBarrier, [group, group, semantics].map(IdRef));
        block.code.push(Op::Return, []);
    });
    module.export(id, format!("_Z17wait_group_eventsiP{EVENT}"));
}
