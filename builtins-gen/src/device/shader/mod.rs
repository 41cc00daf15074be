//! The compute shader that calls any one of many overloads.
//!
//! It is added to the generated library itself, so running one takes no compiler and no linker. Its
//! three buffers are arrays of `uvec4`: a header, then arguments and results in [`Layout::Words`].

mod slots;

use std::collections::HashMap;
use std::ops::Range;

use builtins_core::Scalar;
use builtins_core::overload::Overload;
use rspirv::binary::Assemble;
use rspirv::dr::{self, Builder, Operand};
use rspirv::spirv::{self, Capability, Decoration, StorageClass, Word};

use super::vulkan::{Device, Pipeline};
use super::watchdog::watched;
use super::{Generated, Launch, Layout, Tally, Tolerance, Trial};
use crate::Error;

/// The invocations in a work-group.
pub const GROUP_SIZE: usize = 32;
/// The header, the input and the output.
pub const BUFFERS: usize = 3;

/// The capability that `device` lacks for `scalar`, if any.
pub(super) fn lacks(device: &Device, scalar: Scalar) -> Option<&'static str> {
    // Definitions work on the bits of a float, so it needs the integer of its size.
    let needs = match (scalar.bits(), scalar.is_float()) {
        (8, _) => &["Int8"][..],
        (16, false) => &["Int16"],
        (16, true) => &["Float16", "Int16"],
        (64, false) => &["Int64"],
        (64, true) => &["Float64", "Int64"],
        _ => &[],
    };
    needs.iter().copied().find(|capability| !device.capabilities.contains(capability))
}

/// Runs and judges `trials`, which are of the shader's overloads, in that order.
pub fn check(
    pipeline: &Pipeline<'_>,
    trials: &[&Trial],
    tolerance: &Tolerance<'_>,
) -> Result<Vec<Tally>, Error> {
    let judge = |(index, trial): (u32, &&Trial)| {
        let doing = format!("running `{}`", trial.overload);
        tally(index, trial, tolerance, |launch| watched(&doing, || run(pipeline, launch)))
    };
    (0..).zip(trials).map(judge).collect()
}

/// Has `run` launch the overload at `index` in the batch's shader, and judges its output.
pub(super) fn tally<E>(
    index: u32,
    trial: &Trial,
    tolerance: &Tolerance<'_>,
    run: impl FnOnce(Launch) -> Result<Vec<u8>, E>,
) -> Result<Tally, E> {
    let batch = tolerance.generated.overloads();
    let (groups, params) = (trial.cases().div_ceil(GROUP_SIZE), trial.overload.params.len());
    let header = [index, 2 * params as u32, 0, 0].map(u32::to_le_bytes).concat();
    let mut input = trial.input.clone();
    input.resize((groups * GROUP_SIZE * params + most_params(batch)) * Layout::WORDS_SLOT, 0);
    let (row, wide_row) =
        (Layout::Words.output_row(&trial.overload), most_results(batch) * Layout::WORDS_SLOT);
    let mut output = vec![0; groups * GROUP_SIZE * wide_row];
    for (wide, prefilled) in output.chunks_exact_mut(wide_row).zip(trial.prefilled_output().chunks_exact(row))
    {
        wide[..row].copy_from_slice(prefilled);
    }
    let output = run(Launch { count: groups, buffers: [header, input, output] })?;
    let rows = Vec::from_iter(output.chunks_exact(wide_row).map(|wide| &wide[..row]));
    Ok(tolerance.judge(trial, &rows.concat()))
}

/// The output buffer after the launch.
pub(super) fn run(pipeline: &Pipeline<'_>, Launch { count, buffers }: Launch) -> Result<Vec<u8>, Error> {
    let [mut header, mut input, mut output] = buffers;
    pipeline.run(count as u32, &mut [&mut header, &mut input, &mut output])?;
    Ok(output)
}

/// The most parameters that one of `overloads` has. A shader loads that many slots for every case.
pub fn most_params(overloads: &[Overload]) -> usize {
    overloads.iter().map(|overload| overload.params.len()).max().unwrap_or(0)
}

/// The most results that one of `overloads` has. A shader stores that many slots for every case.
pub fn most_results(overloads: &[Overload]) -> usize {
    1 + overloads.iter().map(|overload| overload.further.len()).max().unwrap_or(0)
}

/// The batch's `spirv/vulkan.spv`, with an entry point in place of its exports.
pub fn module(generated: &Generated<'_>) -> Result<Vec<u8>, Error> {
    let failed =
        |cause: &dyn std::fmt::Display| Error::input(format!("cannot build the test shader: {cause}"));
    let mut library = dr::load_bytes(generated.bytes("spirv/vulkan.spv")).map_err(|cause| failed(&cause))?;
    let exports = take_exports(&mut library);
    let callees = Vec::from_iter(generated.symbols().iter().map(|symbol| &exports[symbol]));
    let mut shader = Shader { builder: Builder::new_from_module(library) };
    shader.entry_point(generated.overloads(), &callees).map_err(|cause| failed(&cause))?;
    Ok(shader.builder.module().assemble().into_iter().flat_map(u32::to_le_bytes).collect())
}

/// An exported function, with the ids of its types.
struct Callee {
    id: Word,
    params: Vec<Word>,
    /// Of each `out` parameter: the pointer, and what it points to.
    outs: Vec<[Word; 2]>,
    result: Word,
}

/// Removes the library's linkage, which Vulkan does not allow, and returns what it exported.
fn take_exports(library: &mut dr::Module) -> HashMap<String, Callee> {
    let mut symbols = HashMap::new();
    library.annotations.retain(|annotation| match &annotation.operands[..] {
        [
            Operand::IdRef(id),
            Operand::Decoration(Decoration::LinkageAttributes),
            Operand::LiteralString(symbol),
            _,
        ] => {
            symbols.insert(*id, symbol.clone());
            false
        }
        _ => true,
    });
    library.capabilities.retain(|declared| declared.operands != [Operand::Capability(Capability::Linkage)]);
    let pointee = |ty: Word| {
        let declared = library.types_global_values.iter().find(|it| it.result_id == Some(ty))?;
        (declared.class.opcode == spirv::Op::TypePointer).then(|| declared.operands[1].unwrap_id_ref())
    };
    let export = |function: &dr::Function| {
        let (id, result) = (function.def_id()?, function.def.as_ref()?.result_type?);
        let params = Vec::from_iter(function.parameters.iter().filter_map(|param| param.result_type));
        let outs = params.iter().filter_map(|&param| Some([param, pointee(param)?])).collect();
        Some((symbols.remove(&id)?, Callee { id, params, outs, result }))
    };
    library.functions.iter().filter_map(export).collect()
}

struct Shader {
    builder: Builder,
}

type Built<T> = Result<T, dr::Error>;
/// The two `uvec4` of a slot.
type Slot = [Word; 2];

impl Shader {
    fn entry_point(&mut self, overloads: &[Overload], callees: &[&Callee]) -> Built<()> {
        let [header, input, output] = self.buffers();
        let (uint, uvec3, uvec4) = (self.unsigned(32, 1), self.unsigned(32, 3), self.unsigned(32, 4));
        let width = most_results(overloads);
        let (zero, output_stride) = (self.constant(0), self.constant(2 * width as u32));
        let b = &mut self.builder;
        let nothing = b.constant_null(uvec4);
        let pointer = b.type_pointer(None, StorageClass::Input, uvec3);
        let invocation = b.variable(pointer, None, StorageClass::Input, None);
        b.decorate(invocation, Decoration::BuiltIn, [Operand::BuiltIn(spirv::BuiltIn::GlobalInvocationId)]);
        let void = b.type_void();
        let signature = b.type_function(void, []);
        let main = b.begin_function(void, None, spirv::FunctionControl::NONE, signature)?;
        b.entry_point(spirv::ExecutionModel::GLCompute, main, "main", [invocation]);
        b.execution_mode(main, spirv::ExecutionMode::LocalSize, [GROUP_SIZE as u32, 1, 1]);

        // Loads and stores are shared by the whole batch, because drivers for CPUs compile them slowly.
        let start = b.begin_block(None)?;
        let mut variable =
            |&[pointer, _]: &[Word; 2]| b.variable(pointer, None, StorageClass::Function, None);
        let variables =
            Vec::from_iter(callees.iter().map(|it| Vec::from_iter(it.outs.iter().map(&mut variable))));
        let invocation = b.load(uvec3, None, invocation, None, [])?;
        let item = b.composite_extract(uint, None, invocation, [0])?;
        let header = self.load(header, zero, 0)?;
        let which = self.builder.composite_extract(uint, None, header, [0])?;
        let stride = self.builder.composite_extract(uint, None, header, [1])?;
        let row = self.builder.i_mul(uint, None, item, stride)?;
        let output_row = self.builder.i_mul(uint, None, item, output_stride)?;
        let args = self.slots(input, row, 0..most_params(overloads))?;
        let prefilled = self.slots(output, output_row, 1..width)?;

        let (merge, labels) =
            (self.builder.id(), Vec::from_iter(overloads.iter().map(|_| self.builder.id())));
        self.builder.selection_merge(merge, spirv::SelectionControl::NONE)?;
        self.builder.switch(which, merge, (0..).map(Operand::LiteralBit32).zip(labels.iter().copied()))?;
        let mut results = vec![(Vec::new(), start)];
        for (((overload, callee), variables), label) in
            overloads.iter().zip(callees).zip(&variables).zip(labels)
        {
            self.builder.begin_block(Some(label))?;
            results.push((self.call(overload, callee, &args, variables, &prefilled)?.concat(), label));
            self.builder.branch(merge)?;
        }

        self.builder.begin_block(Some(merge))?;
        let merged = |offset: usize| {
            let sources = results.iter().map(|(row, from)| (*row.get(offset).unwrap_or(&nothing), *from));
            self.builder.phi(uvec4, None, sources)
        };
        for (offset, words) in (0..2 * width).map(merged).collect::<Built<Vec<_>>>()?.into_iter().enumerate()
        {
            let element = self.element(output, output_row, offset)?;
            self.builder.store(element, words, None, [])?;
        }
        self.builder.ret()?;
        self.builder.end_function()
    }

    fn buffers(&mut self) -> [Word; BUFFERS] {
        let (uvec4, b) = (self.unsigned(32, 4), &mut self.builder);
        let array = b.type_runtime_array(uvec4);
        b.decorate(array, Decoration::ArrayStride, [Operand::LiteralBit32(16)]);
        let block = b.type_struct([array]);
        b.decorate(block, Decoration::Block, []);
        b.member_decorate(block, 0, Decoration::Offset, [Operand::LiteralBit32(0)]);
        let pointer = b.type_pointer(None, StorageClass::StorageBuffer, block);
        [0, 1, 2].map(|binding| {
            let buffer = b.variable(pointer, None, StorageClass::StorageBuffer, None);
            b.decorate(buffer, Decoration::DescriptorSet, [Operand::LiteralBit32(0)]);
            b.decorate(buffer, Decoration::Binding, [Operand::LiteralBit32(binding)]);
            buffer
        })
    }

    fn element(&mut self, buffer: Word, row: Word, offset: usize) -> Built<Word> {
        let (uint, uvec4) = (self.unsigned(32, 1), self.unsigned(32, 4));
        let (zero, offset) = (self.constant(0), self.constant(offset as u32));
        let pointer = self.builder.type_pointer(None, StorageClass::StorageBuffer, uvec4);
        let index = self.builder.i_add(uint, None, row, offset)?;
        self.builder.access_chain(pointer, None, buffer, [zero, index])
    }

    fn load(&mut self, buffer: Word, row: Word, offset: usize) -> Built<Word> {
        let (uvec4, element) = (self.unsigned(32, 4), self.element(buffer, row, offset)?);
        self.builder.load(uvec4, None, element, None, [])
    }

    fn slots(&mut self, buffer: Word, row: Word, positions: Range<usize>) -> Built<Vec<Slot>> {
        positions
            .map(|at| Ok([self.load(buffer, row, 2 * at)?, self.load(buffer, row, 2 * at + 1)?]))
            .collect()
    }

    /// Each of `variables` takes a further result, and starts with the wrong value in `prefilled`.
    fn call(
        &mut self,
        overload: &Overload,
        callee: &Callee,
        slots: &[Slot],
        variables: &[Word],
        prefilled: &[Slot],
    ) -> Built<Vec<Slot>> {
        let params = overload.params.iter().zip(&callee.params).zip(slots);
        let args = params.map(|((&ty, &id), &slot)| self.unpack(slot, ty, id)).collect::<Built<Vec<_>>>()?;
        let outs = || overload.further.iter().zip(&callee.outs).zip(variables);
        for (((&ty, &[_, id]), &variable), &slot) in outs().zip(prefilled) {
            let wrong = self.unpack(slot, ty, id)?;
            self.builder.store(variable, wrong, None, [])?;
        }
        let first =
            self.builder.function_call(callee.result, None, callee.id, [&args, variables].concat())?;
        let mut results = vec![self.pack(first, overload.result, callee.result)?];
        for ((&ty, &[_, id]), &variable) in outs() {
            let value = self.builder.load(id, None, variable, None, [])?;
            results.push(self.pack(value, ty, id)?);
        }
        Ok(results)
    }

    /// A library that only moves halves or doubles about may not have declared their integers.
    fn unsigned(&mut self, bits: u32, lanes: u8) -> Word {
        let capability = match bits {
            16 => Capability::Int16,
            64 => Capability::Int64,
            _ => Capability::Shader,
        };
        let declared = &self.builder.module_ref().capabilities;
        if !declared.iter().any(|declared| declared.operands == [Operand::Capability(capability)]) {
            self.builder.capability(capability);
        }
        let scalar = self.builder.type_int(bits, 0);
        if lanes == 1 { scalar } else { self.builder.type_vector(scalar, lanes.into()) }
    }

    fn constant(&mut self, value: u32) -> Word {
        let uint = self.unsigned(32, 1);
        self.builder.constant_bit32(uint, value)
    }
}
