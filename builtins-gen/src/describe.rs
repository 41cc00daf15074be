//! What `list`, the reference and the linker's report say of an overload.

use builtins_core::Scalar;
use builtins_core::overload::Overload;
use clap::ValueEnum;

use crate::Target;
use crate::backend::pointers::{Form, Memory, Parameter, Space};
use crate::backend::spirv;
use crate::manifest::Promise;

/// Its signatures: on values unless it loads or stores, and with pointers if OpenCL C gives it any.
pub fn signatures(overload: &Overload, with_names: bool) -> Vec<String> {
    let declared = &overload.builtin.signature().params;
    let named = |ty: String, name: &str| match with_names {
        true if ty.ends_with('*') => ty + name,
        true => format!("{ty} {name}").trim_end().to_owned(),
        false => ty,
    };
    let (form, is_memory) = (Form::new(overload, Space::Global), Memory::of(overload).is_some());
    let params = form.params.iter().enumerate().map(|(position, param)| match *param {
        Parameter::Value(ty) => named(ty.to_string(), &declared[position].name.text),
        Parameter::Offset => named("size_t".to_owned(), "offset"),
        Parameter::Pointer { to, is_const, .. } => {
            named(format!("{}{to} *", if is_const { "const " } else { "" }), if is_memory { "p" } else { "" })
        }
    });
    let (params, name) = (Vec::from_iter(params), &overload.name);
    let returned = form.result.map_or("void".to_owned(), |ty| ty.to_string());
    let tuple = (!overload.further.is_empty()).then(|| {
        let results = Vec::from_iter(overload.results().map(|ty| ty.to_string())).join(", ");
        format!("({results}) {name}({})", params[..overload.params.len()].join(", "))
    });
    let is_in_opencl = targets(overload).contains(&Target::OpenCl);
    let called =
        (tuple.is_none() || is_in_opencl).then(|| format!("{returned} {name}({})", params.join(", ")));
    tuple.into_iter().chain(called).collect()
}

/// The first of its [`signatures`].
pub fn signature(overload: &Overload) -> String {
    signatures(overload, false).remove(0)
}

/// The targets of `generate` that have it.
pub fn targets(overload: &Overload) -> Vec<Target> {
    let has_types = |target: &Target| match target {
        Target::Mlir | Target::Mesa | Target::C => true,
        Target::OpenCl | Target::SpirvKernel => overload.types().all(|ty| ty.scalar != Scalar::BF16),
        Target::SpirvVulkan | Target::Glsl => overload.types().all(|ty| spirv::VULKAN.has_type(ty)),
    };
    let all = Target::value_variants().iter().copied();
    all.filter(|target| target.takes(overload)).filter(has_types).collect()
}

/// `same-bits`, `same-formula` or `reproducible`.
pub fn promise(overload: &Overload) -> &'static str {
    match Promise::of(overload) {
        Promise::SameBits => "same-bits",
        Promise::SameFormula if overload.builtin.signature().is_reproducible => "reproducible",
        Promise::SameFormula => "same-formula",
    }
}
