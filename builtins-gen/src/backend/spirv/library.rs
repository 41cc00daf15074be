//! `kernel32.spv`, `kernel64.spv` and `vulkan.spv`.

use builtins_core::expand::Lowering;
use builtins_core::ir::Function;
use builtins_core::overload::Overload;
use builtins_core::{Scalar, Type};
use rspirv::binary::Assemble;
use rspirv::dr::ModuleHeader;
use rspirv::spirv::{AddressingModel, Capability, Decoration, LinkageType, MemoryModel, Op, Word};

use super::{Bodies, Convention, Environment, Flavor, Needs, Section, Writer, invoking, storage_class};
use crate::Error;
use crate::backend::frame::check_distinct;
use crate::backend::pointers::{Form, Memory, Parameter, Space};
use crate::job::{Emitted, Export, File, Job};

/// OpenCL promises no later version.
pub(crate) const KERNEL: Environment =
    Environment { flavor: Flavor::Kernel, minor_version: 0, float_controls2: false };
/// The version of Vulkan 1.1.
pub(crate) const VULKAN: Environment =
    Environment { flavor: Flavor::Shader, minor_version: 3, float_controls2: false };

/// What clang 22 declares every pointer of an import to point to. spirv-link joins only equal types.
const ANY_POINTEE: Scalar = Scalar::U8;

pub(crate) fn emit_kernel(job: &Job) -> Result<Emitted, Error> {
    let files = [
        ("spirv/kernel32.spv", AddressingModel::Physical32, Scalar::U32),
        ("spirv/kernel64.spv", AddressingModel::Physical64, Scalar::U64),
    ];
    emit(job, KERNEL, job.opencl_overloads(), &files)
}

pub(crate) fn emit_vulkan(job: &Job) -> Result<Emitted, Error> {
    let has_types = |(_, overload): &(usize, &Overload)| overload.types().all(|ty| VULKAN.has_type(ty));
    let overloads = job.overloads.iter().enumerate().filter(has_types).collect();
    emit(job, VULKAN, overloads, &[("spirv/vulkan.spv", AddressingModel::Logical, Scalar::U32)])
}

/// Each file is given by its path, its addressing model and its `size_t`.
fn emit(
    job: &Job,
    environment: Environment,
    overloads: Vec<(usize, &Overload)>,
    files: &[(&str, AddressingModel, Scalar)],
) -> Result<Emitted, Error> {
    let bodies = Bodies::for_library(environment, job);
    let (writer, lowering) = (Writer::new(environment, 1), bodies.lowering());
    let mut common = Library { job, lowering, writer, code: Section::default() };
    let (mut exports, mut with_offsets) = (Vec::new(), Vec::new());
    for (position, overload) in overloads {
        let body = environment.writable(overload, bodies.expand(overload, &[])?);
        exports.push(common.export(position, overload, &body));
        match Memory::of(overload) {
            Some(_) => with_offsets.push((overload, body)),
            None => common.add(overload, body, Scalar::U64)?,
        }
    }
    check_distinct(exports.iter().map(|it| (it.symbol.as_str(), &job.overloads[it.overload])))?;
    let file = |&(path, addressing, size_t): &(&str, AddressingModel, Scalar)| {
        let mut library = common.clone();
        with_offsets.iter().try_for_each(|(overload, body)| library.add(overload, body.clone(), size_t))?;
        Ok(library.writer.file(&library.code, path, addressing))
    };
    Ok(Emitted { files: files.iter().map(file).collect::<Result<_, Error>>()?, exports })
}

/// Exported functions.
#[derive(Clone)]
struct Library<'a> {
    job: &'a Job<'a>,
    lowering: Lowering<'static>,
    writer: Writer,
    code: Section,
}

impl Library<'_> {
    /// The manifest's row, which is about the first form.
    fn export(&self, position: usize, overload: &Overload, body: &Function) -> Export {
        let (environment, mut needs) = (self.writer.environment, Needs::default());
        let form = &environment.forms(overload)[0];
        needs.add_nodes(body.all_nodes());
        if form.space.is_some() && environment.flavor == Flavor::Kernel {
            needs.add_type(ANY_POINTEE.into());
        }
        let symbol = self.job.form_symbol(overload, form, &self.lowering, Scalar::U64);
        Export { overload: position, symbol, requires: needs.names() }
    }

    /// Writes a function for each address space. They share one copy of the body.
    fn add(&mut self, overload: &Overload, body: Function, size_t: Scalar) -> Result<(), Error> {
        let forms = self.writer.environment.forms(overload);
        let is_shared = forms.len() > 1 && body.nodes.len() > body.param_count;
        let body = if is_shared { invoking(&overload.name, body) } else { body };
        for form @ Form { params, result, .. } in &forms {
            let symbol = self.job.form_symbol(overload, form, &self.lowering, size_t);
            if symbol.len() > Section::LONGEST_STRING {
                let length = symbol.len();
                return Err(Error::input(format!("a symbol of {length} bytes is too long for SPIR-V")));
            }
            let params = Vec::from_iter(params.iter().map(|&param| self.parameter_type_id(param, size_t)));
            let result = match *result {
                Some(ty) => self.passed_type_id(ty),
                None => self.writer.void_id(),
            };
            let id = self.writer.function(&mut self.code, &body, &Convention::of(overload), &params, result);
            let linkage = [symbol.into(), LinkageType::Export.into()];
            self.writer.annotations.decorate(id, Decoration::LinkageAttributes, &linkage);
        }
        Ok(())
    }

    fn parameter_type_id(&mut self, param: Parameter, size_t: Scalar) -> Word {
        match param {
            Parameter::Value(ty) => self.passed_type_id(ty),
            Parameter::Offset => self.passed_type_id(size_t.into()),
            Parameter::Pointer { space, to, .. } => {
                let is_kernel = self.writer.environment.flavor == Flavor::Kernel;
                let pointee = self.passed_type_id(if is_kernel { ANY_POINTEE.into() } else { to });
                let generic = (space == Space::Generic).then_some(Capability::GenericPointer);
                self.writer.needs.capabilities.extend(generic);
                self.writer.pointer_type_id(storage_class(space), pointee)
            }
        }
    }

    fn passed_type_id(&mut self, ty: Type) -> Word {
        let passed = self.lowering.passed_as(ty);
        self.writer.needs.add_type(passed);
        self.writer.type_id(passed)
    }
}

impl Writer {
    /// The library of the functions in `code`.
    pub(super) fn file(&self, code: &Section, path: &str, addressing: AddressingModel) -> File {
        let Writer { environment, needs, .. } = self;
        let (base, memory): (&[Capability], _) = match environment.flavor {
            Flavor::Kernel => (&[Capability::Kernel, Capability::Addresses], MemoryModel::OpenCL),
            Flavor::Shader => (&[Capability::Shader], MemoryModel::GLSL450),
        };
        let mut header = ModuleHeader::new(self.bound);
        header.set_version(1, environment.minor_version);
        let mut module = Section { words: header.assemble() };
        for &capability in base.iter().chain(&[Capability::Linkage]) {
            module.push(Op::Capability, [capability.into()]);
        }
        let (capabilities, extensions) = needs.sections();
        for section in [&capabilities, &extensions, &self.imports] {
            module.words.extend(&section.words);
        }
        module.push(Op::MemoryModel, [addressing.into(), memory.into()]);
        let Writer { names, annotations, declarations, helpers, .. } = self;
        for section in [names, annotations, declarations, helpers, code] {
            module.words.extend(&section.words);
        }
        File { path: path.to_owned(), bytes: module.words.into_iter().flat_map(Word::to_le_bytes).collect() }
    }
}
