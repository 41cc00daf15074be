//! `kernel32.spv`, `kernel64.spv` and `vulkan.spv`.

use builtins_core::expand::Lowering;
use builtins_core::overload::Overload;
use rspirv::binary::Assemble;
use rspirv::dr::ModuleHeader;
use rspirv::spirv::{AddressingModel, Capability, Decoration, LinkageType, MemoryModel, Op, Word};

use super::{Bodies, Environment, Flavor, Needs, Section, Writer};
use crate::Error;
use crate::job::{Emitted, Export, File, Job};

/// OpenCL promises no later version.
pub(crate) const KERNEL: Environment =
    Environment { flavor: Flavor::Kernel, minor_version: 0, float_controls2: false };
/// The version of Vulkan 1.1.
pub(crate) const VULKAN: Environment =
    Environment { flavor: Flavor::Shader, minor_version: 3, float_controls2: false };

pub(crate) fn emit_kernel(job: &Job) -> Result<Emitted, Error> {
    let library = Library::new(job, KERNEL, job.opencl_overloads())?;
    let files = vec![
        library.file("spirv/kernel32.spv", AddressingModel::Physical32),
        library.file("spirv/kernel64.spv", AddressingModel::Physical64),
    ];
    Ok(Emitted { files, exports: library.exports })
}

pub(crate) fn emit_vulkan(job: &Job) -> Result<Emitted, Error> {
    let has_types = |(_, overload): &(usize, &Overload)| overload.types().all(|ty| VULKAN.has_type(ty));
    let library = Library::new(job, VULKAN, job.overloads.iter().enumerate().filter(has_types))?;
    let files = vec![library.file("spirv/vulkan.spv", AddressingModel::Logical)];
    Ok(Emitted { files, exports: library.exports })
}

/// Exported functions, which are the same under every addressing model.
struct Library {
    writer: Writer,
    code: Section,
    exports: Vec<Export>,
}

impl Library {
    fn new<'a>(
        job: &Job,
        environment: Environment,
        overloads: impl IntoIterator<Item = (usize, &'a Overload)>,
    ) -> Result<Library, Error> {
        let bodies = Bodies::new(environment, job.options.profile, &job.options.features);
        let bodies = if job.options.prefix.is_empty() { bodies.under_standard_names() } else { bodies };
        let char_bool_vectors = environment.flavor == Flavor::Kernel;
        let (mut writer, mut code, mut exports) =
            (Writer::new(environment, 1), Section::default(), Vec::new());
        for (position, overload) in overloads {
            let symbol = job.symbol(overload, &Lowering { char_bool_vectors, ..Lowering::default() });
            if symbol.len() > Section::LONGEST_STRING {
                return Err(Error::input(format!(
                    "a symbol of {} bytes is too long for SPIR-V",
                    symbol.len()
                )));
            }
            let function = bodies.expand(overload, char_bool_vectors)?;
            let params: Vec<Word> = function.params().iter().map(|param| writer.type_id(param.ty)).collect();
            let result = writer.type_id(function[function.result()].ty);
            let id = writer.function(&mut code, &function, &params, result);
            let linkage = [symbol.as_str().into(), LinkageType::Export.into()];
            writer.annotations.decorate(id, Decoration::LinkageAttributes, &linkage);

            let mut needs = Needs::default();
            needs.add_function(&function);
            exports.push(Export { overload: position, symbol, requires: needs.names() });
        }
        crate::backend::frame::check_distinct(
            exports.iter().map(|it| (it.symbol.as_str(), &job.overloads[it.overload])),
        )?;
        Ok(Library { writer, code, exports })
    }

    fn file(&self, path: &str, addressing: AddressingModel) -> File {
        let Writer { environment, needs, .. } = &self.writer;
        let (base, memory): (&[Capability], _) = match environment.flavor {
            Flavor::Kernel => (&[Capability::Kernel, Capability::Addresses], MemoryModel::OpenCL),
            Flavor::Shader => (&[Capability::Shader], MemoryModel::GLSL450),
        };
        let mut header = ModuleHeader::new(self.writer.bound);
        header.set_version(1, environment.minor_version);
        let mut module = Section { words: header.assemble() };
        for &capability in base.iter().chain(&[Capability::Linkage]) {
            module.push(Op::Capability, [capability.into()]);
        }
        let (capabilities, extensions) = needs.sections();
        for section in [&capabilities, &extensions, &self.writer.imports] {
            module.words.extend(&section.words);
        }
        module.push(Op::MemoryModel, [addressing.into(), memory.into()]);
        for section in [&self.writer.annotations, &self.writer.declarations, &self.code] {
            module.words.extend(&section.words);
        }
        File { path: path.to_owned(), bytes: module.words.into_iter().flat_map(Word::to_le_bytes).collect() }
    }
}
