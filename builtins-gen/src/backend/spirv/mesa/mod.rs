//! The two modules that Mesa's OpenCL drivers load in place of libclc's.

mod group_copy;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use builtins_core::expand::Lowering;
use builtins_core::ir::{self, Builder, Function, Helper, Id, Instruction};
use builtins_core::overload::Overload;
use builtins_core::syntax::InstructionSet;
use builtins_core::{Scalar, Type};
use rspirv::dr::Operand::IdRef;
use rspirv::spirv::{AddressingModel, Capability, Decoration, LinkageType, Op, Word};

use super::{Bodies, Convention, Conversion, KERNEL, Section, Writer, storage_class};
use crate::backend::pointers::{self, Form, Parameter, Space};
use crate::job::{Emitted, Export, Job};
use crate::{Error, Library};

/// The functions that Mesa's `vtn_opencl.c` may call by name. It has code of its own for the rest of OpenCL.std.
const CALLED: &[&str] = &[
    "acos",
    "acosh",
    "acospi",
    "asin",
    "asinh",
    "asinpi",
    "atan",
    "atan2",
    "atan2pi",
    "atanh",
    "atanpi",
    "cbrt",
    "cos",
    "cosh",
    "cospi",
    "degrees",
    "distance",
    "erf",
    "erfc",
    "exp",
    "exp10",
    "exp2",
    "expm1",
    "fast_distance",
    "fast_length",
    "fast_normalize",
    "fma",
    "fmod",
    "fract",
    "frexp",
    "half_rsqrt",
    "half_sqrt",
    "hypot",
    "ilogb",
    "ldexp",
    "length",
    "lgamma",
    "lgamma_r",
    "log",
    "log10",
    "log1p",
    "log2",
    "logb",
    "mad_sat",
    "modf",
    "normalize",
    "pow",
    "pown",
    "powr",
    "radians",
    "remainder",
    "remquo",
    "rootn",
    "rotate",
    "sin",
    "sincos",
    "sinh",
    "sinpi",
    "smoothstep",
    "step",
    "tan",
    "tanh",
    "tanpi",
    "tgamma",
];

/// Whether Mesa may call it.
pub(crate) fn takes(overload: &Overload) -> bool {
    CALLED.contains(&overload.name.as_str()) && overload.types().all(|ty| KERNEL.has_type(ty))
}

pub(crate) fn bodies(Job { options, .. }: &Job) -> Bodies {
    // A module with the capability `Shader` may not round its conversions by a decoration.
    let refuses = |it: &Instruction, conversion: Conversion| leads_back(it) || conversion.rounding.is_some();
    Bodies { refuses, ..Bodies::new(KERNEL, options.profile, &options.features) }
}

/// Whether Mesa would turn the instruction into a call of this very module.
fn leads_back(Instruction { set, name, .. }: &Instruction) -> bool {
    // The name has a sign before it where SPIR-V's integers have none, and `half_exp` is `exp`.
    let mut names = ["", "s_", "u_", "half_"].into_iter().filter_map(|start| name.strip_prefix(start));
    *set == InstructionSet::OpenClStd && names.any(|name| CALLED.contains(&name))
}

pub(crate) fn emit(job: &Job) -> Result<Emitted, Error> {
    check_whole(job)?;
    let bodies = bodies(job);
    let mut common = Module { writer: Writer::new(KERNEL, 1), code: Section::default() };
    // With no entry point there is no `ContractionOff`. Mesa heeds the shaders' decoration in a kernel too.
    common.writer.decorates_arithmetic = true;
    common.writer.needs.capabilities.insert(Capability::Shader);
    let (mut scalars, mut exports) = (HashMap::new(), Vec::new());
    for (position, overload) in job.overloads.iter().enumerate() {
        let body = body(&bodies, overload, &mut scalars)?;
        // Mesa makes the generic forms from the global ones.
        for form in pointers::forms(overload).iter().filter(|form| form.space != Some(Space::Generic)) {
            common.add(overload, form, &body);
        }
        let symbol = symbol(overload, &Form::new(overload, Space::Global));
        exports.push(Export { overload: position, symbol, requires: Vec::new() });
    }
    let files = [
        ("mesa/spirv-mesa3d-.spv", AddressingModel::Physical32, Scalar::U32),
        ("mesa/spirv64-mesa3d-.spv", AddressingModel::Physical64, Scalar::U64),
    ];
    let files = files.map(|(path, addressing, size_t)| {
        let mut module = common.clone();
        group_copy::add(&mut module, size_t);
        module.writer.file(&module.code, path, addressing)
    });
    Ok(Emitted { files: files.into(), exports })
}

/// A function that is missing aborts the process that calls it.
fn check_whole(job: &Job) -> Result<(), Error> {
    let ours = HashSet::<String>::from_iter(job.overloads.iter().map(Overload::to_string));
    let standard = Library::standard().definitions;
    let mut wanted =
        CALLED.iter().filter_map(|name| standard.get(name)).flat_map(|builtin| builtin.overloads());
    match wanted.find(|overload| takes(overload) && !ours.contains(&overload.to_string())) {
        Some(missing) => Err(Error::input(format!(
            "the target `mesa` needs all that Mesa may call, and lacks `{missing}`"
        ))
        .hint(
            "select nothing narrower, and give a definition of a standard name all of its overloads"
                .to_owned(),
        )),
        None => Ok(()),
    }
}

fn symbol(overload: &Overload, form: &Form) -> String {
    form.mangled(&overload.name, &Lowering::default(), Scalar::U64)
}

/// Mesa translates the whole module in each process, and splits vectors in any case. So all the widths of a builtin
/// call one scalar body, which `scalars` keeps.
fn body(
    bodies: &Bodies,
    overload: &Overload,
    scalars: &mut HashMap<(String, Vec<Type>), Arc<Helper>>,
) -> Result<Function, Error> {
    let lanes_apart = |ty: &Type| if overload.lanes > 1 { ty.scalar.into() } else { *ty };
    let key = (overload.name.clone(), Vec::from_iter(overload.params.iter().map(lanes_apart)));
    if !scalars.contains_key(&key) {
        let scalar = overload.builtin.overload_for(&key.0, &key.1).unwrap_or_else(|| overload.clone());
        let function = KERNEL.writable(&scalar, bodies.expand(&scalar, &[])?);
        scalars.insert(key.clone(), Arc::new(Helper { name: overload.name.clone(), function }));
    }
    Ok(for_each_lane(overload, &scalars[&key]))
}

fn for_each_lane(overload: &Overload, scalar: &Arc<Helper>) -> Function {
    let (mut ir, types) = (Builder::default(), scalar.function.result_types());
    let params = Vec::from_iter(overload.params.iter().map(|&ty| (ir.param(ty, ""), ty)));
    let by_lane = Vec::from_iter((0..overload.lanes).map(|lane| {
        let argument = |&(id, ty): &(Id, Type)| match overload.lanes > 1 && ty.is_vector() {
            true => ir.add(ty.scalar.into(), ir::Op::Extract(id, lane)),
            false => id,
        };
        let args = params.iter().map(argument).collect();
        ir.outputs(ir::Op::Invoke(scalar.clone(), args), &types)
    }));
    let results = Vec::from_iter(overload.results().enumerate().map(|(at, ty)| match &by_lane[..] {
        [only] => only[at],
        _ => ir.add(ty, ir::Op::Construct(by_lane.iter().map(|results| results[at]).collect())),
    }));
    ir.finish(&results)
}

#[derive(Clone)]
struct Module {
    writer: Writer,
    code: Section,
}

impl Module {
    fn add(&mut self, overload: &Overload, form: &Form, body: &Function) {
        let writer = &mut self.writer;
        let params = Vec::from_iter(form.params.iter().map(|&param| match param {
            Parameter::Value(ty) => writer.type_id(ty),
            Parameter::Pointer { space, to, .. } => {
                let pointee = writer.type_id(to);
                writer.pointer_type_id(storage_class(space), pointee)
            }
            Parameter::Offset => unreachable!("Mesa loads and stores by itself"),
        }));
        let result = writer.type_id(overload.result);
        let id = writer.function(&mut self.code, body, &Convention::Direct, &params, result);
        self.export(id, symbol(overload, form));
    }

    /// Mesa finds a function by its debug name.
    fn export(&mut self, id: Word, symbol: String) {
        self.writer.names.push(Op::Name, [IdRef(id), symbol.clone().into()]);
        let linkage = [symbol.into(), LinkageType::Export.into()];
        self.writer.annotations.decorate(id, Decoration::LinkageAttributes, &linkage);
    }
}
