//! Every instruction that a definition names, at every type: replaced, then run against the oracle.
//!
//! A batch is the device harness's module, with one instruction as the body of each function.

use std::collections::{BTreeMap, HashSet};
use std::sync::LazyLock;

use builtins_core::Scalar;
use builtins_core::overload::Overload;
use builtins_core::syntax::{InstructionSet, Mapping};
use builtins_gen::internal::definitions;
use builtins_gen::internal::device::vulkan::Denormals;
use builtins_gen::internal::device::{Context, Generated, shader};
use builtins_gen::internal::pointers::{self, Form, Memory, Parameter, Space};
use builtins_gen::{Feature, Library, Options, Target};
use builtins_tests::device::{Device, linked_kernel};
use builtins_tests::tools::Runtime;
use rspirv::binary::Assemble;
use rspirv::dr::{self, Operand};
use rspirv::grammar::{INSTRUCTION_TABLE, OperandKind, ext_inst_table};
use rspirv::spirv::{Capability, Decoration, FPRoundingMode, Op, Word};

use crate::running::wrong_results;
use crate::support::{bytes, link, replacing_only, validate};

const BATCH: usize = 250;

/// An instruction, and the overload that it must become.
struct Case {
    overload: Overload,
    op: Op,
    /// For `OpExtInst`: the set, and the instruction in it.
    extended: Option<(&'static str, u32)>,
    decorations: Vec<Vec<Operand>>,
    /// What follows the ids: a load's width, or a store's rounding mode.
    literal: Option<Operand>,
    /// Whether it gives its results in a structure.
    has_structure: bool,
}

impl Case {
    /// `None` if this kind of module cannot hold the instruction.
    fn new(overload: &Overload, mapping: &Mapping, is_kernel: bool) -> Option<Case> {
        let case = |op, extended| Case {
            overload: overload.clone(),
            op,
            extended,
            decorations: Vec::new(),
            literal: None,
            has_structure: mapping.name.ends_with("Struct"),
        };
        let set = match (mapping.set, is_kernel) {
            (InstructionSet::OpenClStd, true) => "OpenCL.std",
            (InstructionSet::GlslStd, false) => "GLSL.std.450",
            (InstructionSet::AmdTrinary, false) => "SPV_AMD_shader_trinary_minmax",
            (InstructionSet::Spirv, _) if mapping.name.split(' ').next() == Some("Convert") => {
                let (op, decorations) = conversion(overload, &mapping.name)?;
                return (is_kernel || mapping.name == "Convert")
                    .then(|| Case { decorations, ..case(op, None) });
            }
            // These give both halves of a product, so the linker has no definition to replace them by.
            (InstructionSet::Spirv, _) if mapping.name.ends_with("MulExtended") => return None,
            (InstructionSet::Spirv, _) => {
                let class = INSTRUCTION_TABLE.iter().find(|class| class.opname == mapping.name).unwrap();
                let base = if is_kernel { Capability::Kernel } else { Capability::Shader };
                // The harness passes a kernel's vectors of bool as chars.
                let as_chars =
                    is_kernel && overload.types().any(|ty| ty.scalar == Scalar::Bool && ty.is_vector());
                let is_enabled = class.capabilities.is_empty() || class.capabilities.contains(&base);
                return (is_enabled && !as_chars).then(|| case(class.opcode, None));
            }
            _ => return None,
        };
        let (name, mode) = mapping.name.split_once(' ').unwrap_or((&mapping.name, ""));
        let class = ext_inst_table(set).unwrap().iter().find(|class| class.opname == name).unwrap();
        let literal = match class.operands.last().unwrap().kind {
            OperandKind::LiteralInteger => Some(Operand::LiteralBit32(overload.lanes.into())),
            OperandKind::FPRoundingMode => {
                Some(Operand::FPRoundingMode(mode.to_uppercase().parse().unwrap()))
            }
            _ => None,
        };
        Some(Case { literal, ..case(Op::ExtInst, Some((set, class.opcode.into()))) })
    }
}

/// What a compiler emits for a conversion, if anything.
fn conversion(overload: &Overload, name: &str) -> Option<(Op, Vec<Vec<Operand>>)> {
    let (from, to) = (overload.params[0].scalar, overload.result.scalar);
    let letter = |scalar: Scalar| {
        if scalar.is_float() {
            'F'
        } else if scalar.is_signed() {
            'S'
        } else {
            'U'
        }
    };
    let opname = match (letter(from), letter(to)) {
        _ if from == to => return None,
        (from, to) if from == to => format!("{from}Convert"),
        (from, to) if from == 'F' || to == 'F' => format!("Convert{from}To{to}"),
        (from, to) => format!("SatConvert{from}To{to}"),
    };
    let decoration = |word: &str| match word {
        "sat" => (!opname.starts_with("Sat")).then(|| vec![Decoration::SaturatedConversion.into()]),
        mode => {
            let mode: FPRoundingMode = mode.to_uppercase().parse().unwrap();
            Some(vec![Decoration::FPRoundingMode.into(), mode.into()])
        }
    };
    let op = INSTRUCTION_TABLE.iter().find(|class| class.opname == opname).unwrap().opcode;
    Some((op, name.split(' ').skip(1).filter_map(decoration).collect()))
}

/// Whether another definition has the instruction's own meaning. `shaders` runs the one that is no builtin.
fn is_outranked(mapping: &Mapping) -> bool {
    static REPLACED: LazyLock<HashSet<(InstructionSet, String)>> = LazyLock::new(|| {
        let library = Library::standard();
        let mappings = definitions(&library).with_mappings().iter().flat_map(|builtin| builtin.mappings());
        mappings.filter(|it| !it.native).map(|it| (it.set, it.name.clone())).collect()
    });
    mapping.native && REPLACED.contains(&(mapping.set, mapping.name.clone()))
}

/// A case for each mapping at each type. The widths take turns, and no batch has an overload twice.
fn batches(overloads: Vec<Overload>, is_kernel: bool) -> Vec<Vec<Case>> {
    let mut forms = BTreeMap::<_, Vec<Case>>::new();
    for overload in overloads {
        for (index, mapping) in overload.builtin.mappings().iter().enumerate() {
            let applies = mapping.covers(&overload.type_args) && !is_outranked(mapping);
            if let Some(case) = applies.then(|| Case::new(&overload, mapping, is_kernel)) {
                let key = (overload.builtin.name().to_owned(), index, overload.type_args.clone());
                forms.entry(key).or_default().extend(case);
            }
        }
    }
    let mut batches: Vec<Vec<Case>> = Vec::new();
    for (turn, mut cases) in forms.into_values().filter(|cases| !cases.is_empty()).enumerate() {
        let case = cases.swap_remove(turn % cases.len());
        let is_same = |other: &Case| {
            other.overload.name == case.overload.name && other.overload.params == case.overload.params
        };
        match batches.iter_mut().find(|batch| batch.len() < BATCH && !batch.iter().any(is_same)) {
            Some(batch) => batch.push(case),
            None => batches.push(vec![case]),
        }
    }
    batches
}

/// The library's functions for some cases, in its order.
fn functions(cases: &[Case], is_kernel: bool) -> Vec<(&Case, Form)> {
    let forms = |it| if is_kernel { pointers::forms(it) } else { vec![Form::new(it, Space::Private)] };
    let all = cases.iter().flat_map(|case| forms(&case.overload).into_iter().map(move |form| (case, form)));
    let mut all = Vec::from_iter(all);
    all.sort_by_key(|(case, _)| Memory::of(&case.overload).is_some());
    all
}

/// The operands of a pointer type's declaration: where it points, and to what.
fn pointer_type(builder: &dr::Builder, id: Word) -> (Operand, Word) {
    let declared =
        builder.module_ref().types_global_values.iter().find(|it| it.result_id == Some(id)).unwrap();
    (declared.operands[0].clone(), declared.operands[1].unwrap_id_ref())
}

/// The library's pointers point to bytes, and those of OpenCL.std to their own types.
fn typed(builder: &mut dr::Builder, param: &dr::Instruction, to: builtins_core::Type) -> Word {
    let bits = to.scalar.bits();
    let scalar =
        if to.scalar.is_float() { builder.type_float(bits, None) } else { builder.type_int(bits, 0) };
    let pointee = if to.is_vector() { builder.type_vector(scalar, to.lanes.into()) } else { scalar };
    let (storage, _) = pointer_type(builder, param.result_type.unwrap());
    let pointer = builder.type_pointer(None, storage.unwrap_storage_class(), pointee);
    builder.bitcast(pointer, None, param.result_id.unwrap()).unwrap()
}

/// Makes a case's instruction the body of the selected function.
fn write_body(builder: &mut dr::Builder, case: &Case, form: &Form, set: Option<Word>, is_kernel: bool) {
    let function = &builder.module_ref().functions[builder.selected_function().unwrap()];
    let (params, returned) =
        (function.parameters.clone(), function.def.as_ref().unwrap().result_type.unwrap());
    builder.begin_block(None).unwrap();
    let mut args = Vec::from_iter(params.iter().zip(&form.params).map(|(param, &kind)| match kind {
        Parameter::Pointer { to, .. } if is_kernel => typed(builder, param, to),
        _ => param.result_id.unwrap(),
    }));
    let out = case
        .has_structure
        .then(|| (args.pop().unwrap(), pointer_type(builder, params.last().unwrap().result_type.unwrap()).1));
    let result_type = out.map_or(returned, |(_, second)| builder.type_struct([returned, second]));
    let extended = set
        .zip(case.extended)
        .map(|(set, (_, it))| [Operand::IdRef(set), Operand::LiteralExtInstInteger(it)]);
    let operands = extended
        .into_iter()
        .flatten()
        .chain(args.into_iter().map(Operand::IdRef))
        .chain(case.literal.clone());
    let mut id = builder.id();
    let instruction = dr::Instruction::new(case.op, Some(result_type), Some(id), operands.collect());
    builder.insert_into_block(dr::InsertPoint::End, instruction).unwrap();
    case.decorations.iter().for_each(|it| builder.decorate(id, it[0].unwrap_decoration(), it[1..].to_vec()));
    if let Some((pointer, second)) = out {
        let second = builder.composite_extract(second, None, id, [1]).unwrap();
        builder.store(pointer, second, None, []).unwrap();
        id = builder.composite_extract(returned, None, id, [0]).unwrap();
    }
    if form.result.is_some() { builder.ret_value(id) } else { builder.ret() }.unwrap();
}

/// Puts each case's instruction in place of the library's bodies.
fn with_instructions(harness: &[u8], functions: &[(&Case, Form)], is_kernel: bool) -> Vec<u8> {
    let mut builder = dr::Builder::new_from_module(dr::load_bytes(harness).unwrap());
    // A shader's entry point comes after them.
    let first = builder.module_ref().functions.len() - functions.len() - usize::from(!is_kernel);
    let (mut imports, mut removed) = (BTreeMap::new(), HashSet::new());
    for (index, (case, form)) in (first..).zip(functions) {
        let old = std::mem::take(&mut builder.module_mut().functions[index].blocks);
        removed.extend(old.into_iter().flat_map(|block| block.instructions).filter_map(|it| it.result_id));
        let set =
            case.extended.map(|(set, _)| *imports.entry(set).or_insert_with(|| builder.ext_inst_import(set)));
        builder.select_function(Some(index)).unwrap();
        write_body(&mut builder, case, form, set, is_kernel);
    }
    if imports.contains_key("SPV_AMD_shader_trinary_minmax") {
        builder.extension("SPV_AMD_shader_trinary_minmax");
    }
    if is_kernel {
        builder.capability(Capability::Float16Buffer);
    }
    let mut module = builder.module();
    module.annotations.retain(|annotation| !removed.contains(&annotation.operands[0].unwrap_id_ref()));
    bytes(&module.assemble())
}

/// Those on floats. Of the conversions, only the plain ones to or from float.
fn changed_by_ieee(mut overloads: Vec<Overload>) -> Vec<Overload> {
    overloads.retain(|overload| {
        let floats = Vec::from_iter(overload.types().map(|ty| ty.scalar).filter(|scalar| scalar.is_float()));
        let is_sampled = !overload.name.starts_with("convert_")
            || overload.builtin.name() == "convert" && floats.contains(&Scalar::F32);
        is_sampled && !floats.is_empty()
    });
    overloads
}

fn replace_and_run(runtime: Runtime, is_ieee: bool) {
    let (device, options, mut linking) =
        (Device::open(runtime), Options::default(), replacing_only("everything"));
    linking.features.extend(is_ieee.then_some(Feature::Ieee));
    let is_kernel = matches!(device.0, Context::OpenCl(_));
    let (mut wrong, mut count) = (Vec::new(), 0);
    let overloads = device.supported(builtins_tests::overloads());
    for cases in batches(if is_ieee { changed_by_ieee(overloads) } else { overloads }, is_kernel) {
        let target = if is_kernel { Target::SpirvKernel } else { Target::SpirvVulkan };
        let overloads = Vec::from_iter(cases.iter().map(|case| case.overload.clone()));
        let generated = &Generated::new(target, &options, overloads).unwrap();
        let harness =
            if is_kernel { linked_kernel(generated, 64) } else { shader::module(generated).unwrap() };
        let functions = functions(&cases, is_kernel);
        let linked = link(&with_instructions(&harness, &functions, is_kernel), &linking);
        let replaced: usize = linked.replaced.iter().chain(&linked.kept).map(|row| row.count).sum();
        assert_eq!(replaced, functions.len(), "{:?}", linked.left);
        validate(&linked.bytes, if is_kernel { "spv1.0" } else { "vulkan1.1" });

        let controls = device.0.description().float_controls;
        let with_modes =
            (is_ieee && !is_kernel).then(|| controls.declared_in(&linked.bytes, Denormals::Keep).unwrap());
        wrong.extend(wrong_results(&device, generated, &with_modes.unwrap_or(linked.bytes)));
        count += cases.len();
    }
    println!("{count} instructions");
    assert!(count > 0 && wrong.is_empty(), "of {count}: {wrong:#?}");
}

#[test]
#[ignore = "needs clang, spirv-tools and Intel's runtime; run cargo xtask test"]
fn in_kernels() {
    print!("{}", Runtime::Intel.enter(|| replace_and_run(Runtime::Intel, false)));
}

#[test]
#[ignore = "needs spirv-val and lavapipe; run cargo xtask test"]
fn in_shaders() {
    print!("{}", Runtime::Lavapipe.enter(|| replace_and_run(Runtime::Lavapipe, false)));
}

#[test]
#[ignore = "needs clang, spirv-tools, Intel's runtime and lavapipe; run cargo xtask test"]
fn with_the_feature_ieee() {
    for runtime in [Runtime::Intel, Runtime::Lavapipe] {
        print!("{}", runtime.enter(|| replace_and_run(runtime, true)));
    }
}
