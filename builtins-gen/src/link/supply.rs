//! Which overload an import or a stub stands for.

use builtins_core::expand::Lowering;
use builtins_core::overload::Overload;
use builtins_core::{Scalar, Type, limits};
use rspirv::spirv::{Op, Word};

use super::catalog::{Catalog, same_but_for_sign};
use super::module::{Function, Module};
use crate::backend::pointers::{Form, Parameter, Space};
use crate::backend::spirv::{Flavor, Value, storage_class};

/// A function's parameters and result, as its module declares them.
pub(super) struct Signature<'a> {
    module: &'a Module<'a>,
    pub(super) args: Vec<Value>,
    result_type: Word,
}

impl<'a> Signature<'a> {
    pub(super) fn of(function: &Function, module: &'a Module<'a>) -> Signature<'a> {
        let params = module.instructions(function.start..function.body);
        let args = Vec::from_iter(params.filter_map(|param| {
            let (Some(Op::FunctionParameter), &[type_id, id]) = param.parts() else { return None };
            Some(Value { id, type_id })
        }));
        Signature { module, args, result_type: function.result_type }
    }

    /// The type of a value, or of what a pointer points to. `None` if it is not one that builtins have.
    fn passed(&self, type_id: Word) -> Option<Type> {
        let id = self.module.pointer_type(type_id).map_or(type_id, |(_, pointee)| pointee);
        self.module.value_type(id).filter(|&ty| self.module.environment.has_type(ty))
    }

    /// Whether it is that of `form`, with vectors of bool passed so.
    fn is_of(&self, form: &Form, passing: &Lowering) -> bool {
        let module = self.module;
        let is = |ours, type_id| {
            self.passed(type_id)
                .is_some_and(|theirs| same_but_for_sign([passing.passed_as(ours)].into_iter(), &[theirs]))
        };
        // clang 22 says that an import's pointers point to bytes, so there the symbol alone has their types.
        let may_be_cast = |ty: Type| {
            let is_in_memory = passing.passed_as(ty).scalar != Scalar::Bool || !ty.is_vector();
            module.environment.flavor == Flavor::Kernel && module.environment.has_type(ty) && is_in_memory
        };
        let fits = |(&ours, &Value { type_id, .. }): (&Parameter, &Value)| match ours {
            Parameter::Value(ty) => is(ty, type_id),
            Parameter::Offset => module.is_size(type_id),
            Parameter::Pointer { space, to, .. } => {
                module.pointer_type(type_id).is_some_and(|(storage, _)| storage == storage_class(space))
                    && (is(to, type_id) || may_be_cast(to))
            }
        };
        let gives = |ty| module.pointer_type(self.result_type).is_none() && is(ty, self.result_type);
        form.params.len() == self.args.len()
            && form.params.iter().zip(&self.args).all(fits)
            && form.result.map_or(module.is_void(self.result_type), gives)
    }
}

/// An overload, and how its vectors of bool are passed.
pub(super) struct Match {
    pub(super) overload: Overload,
    pub(super) char_bool_vectors: bool,
}

/// The overload, or why there is none.
pub(super) type Resolution = Result<Match, String>;

/// Resolves a mangled or a flat symbol, whose name may have the prefix or not.
pub(super) fn import(catalog: &mut Catalog, prefix: &str, symbol: &str, signature: &Signature) -> Resolution {
    let mut reason = "no builtin has this name".to_owned();
    for spelled in names_in(symbol) {
        for name in spelled.strip_prefix(prefix).into_iter().chain([spelled]) {
            let Some(builtin) = catalog.library.get(name) else { continue };
            let named = catalog.overloads(builtin).iter().filter(|overload| overload.is_named(name));
            let forms = named.flat_map(|overload| {
                signature.module.environment.forms(overload).into_iter().map(move |form| (overload, form))
            });
            let mut spelled_so = forms.filter(|(_, form)| has_symbol(form, spelled, symbol)).peekable();
            reason = match spelled_so.peek() {
                Some((overload, _)) => format!("its type is not that of `{overload}`"),
                None => format!("the symbol names no overload of `{name}`"),
            };
            if let Some(found) = spelled_so.find_map(|(overload, form)| fit(overload, &form, signature)) {
                return Ok(found);
            }
        }
    }
    Err(reason)
}

/// Resolves a shader's function by its debug name: `bi_fmin(vf4;f1;` from glslang, or `bi_fmin`.
/// `None` if it is no stub. The prefix is what tells one from a function of the shader's own.
pub(super) fn stub(
    catalog: &mut Catalog,
    prefix: &str,
    debug_name: &str,
    signature: &Signature,
) -> Option<Resolution> {
    let spelled = debug_name.split_once('(').map_or(debug_name, |(name, _)| name);
    let name = spelled.strip_prefix(prefix)?;
    let Some(builtin) = catalog.library.get(name) else {
        return import(catalog, prefix, spelled, signature).ok().map(Ok);
    };
    if builtin.signature().access.is_some() {
        return Some(Err(format!("only kernels have `{name}`")));
    }
    let params = signature.args.iter().map(|arg| signature.passed(arg.type_id)).collect::<Option<Vec<_>>>();
    let (Some(params), Some(_)) = (params, signature.passed(signature.result_type)) else {
        return Some(Err("it has a type that no builtin has".to_owned()));
    };
    let (inputs, outputs) = params.split_at(params.len().min(builtin.signature().params.len()));
    let Some(overload) =
        builtin.overload_for(name, inputs).filter(|it| outputs.is_empty() || !it.further.is_empty())
    else {
        let params: Vec<String> = params.iter().map(Type::to_string).collect();
        return Some(Err(format!("no overload of `{name}` takes ({})", params.join(", "))));
    };
    let forms = signature.module.environment.forms(&overload);
    Some(forms.iter().find_map(|form| fit(&overload, form, signature)).ok_or_else(
        || match overload.further[..] {
            [] => format!("its result is not that of `{overload}`"),
            _ => format!("its result and `out` parameters are not the results of `{overload}`"),
        },
    ))
}

/// Where the name in a symbol may end. A name can itself end like a flat symbol's parameter.
pub(crate) fn names_in(symbol: &str) -> Vec<&str> {
    if let Some(name) = mangled_name(symbol) {
        return vec![name];
    }
    let shorter = |text: &&'_ str| -> Option<usize> {
        let (name, param) = text.rsplit_once('_')?;
        let is_type = Scalar::from_name(param.trim_start_matches(|c: char| c.is_ascii_digit())).is_some();
        (is_type || param == "size" || Space::ALL.iter().any(|space| space.name() == param))
            .then_some(name.len())
    };
    // A pointer is spelled in two parts.
    let most_parts = limits::PARAMS + 2 * limits::RESULTS;
    std::iter::successors(Some(symbol), |text| Some(&symbol[..shorter(text)?])).take(most_parts + 1).collect()
}

fn mangled_name(symbol: &str) -> Option<&str> {
    let counted = symbol.strip_prefix("_Z")?;
    let rest = counted.trim_start_matches(|c: char| c.is_ascii_digit());
    rest.get(..counted.strip_suffix(rest)?.parse().ok()?)
}

fn lowerings() -> impl Iterator<Item = Lowering<'static>> {
    [false, true].into_iter().map(|char_bool_vectors| Lowering { char_bool_vectors, machine: None })
}

fn has_symbol(form: &Form, name: &str, symbol: &str) -> bool {
    let sizes: &[Scalar] =
        if form.params.contains(&Parameter::Offset) { &[Scalar::U64, Scalar::U32] } else { &[Scalar::U64] };
    symbol == form.flat(name)
        || lowerings()
            .any(|passing| sizes.iter().any(|&size_t| symbol == form.mangled(name, &passing, size_t)))
}

fn fit(overload: &Overload, form: &Form, signature: &Signature) -> Option<Match> {
    let Lowering { char_bool_vectors, .. } = lowerings().find(|passing| signature.is_of(form, passing))?;
    Some(Match { overload: overload.clone(), char_bool_vectors })
}
