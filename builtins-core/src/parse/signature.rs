//! Signatures.

use quote::ToTokens;

use super::types::{Generics, rust_scalar};
use super::{Error, Parser};
use crate::syntax::{Bound, LocalKind, Name, Param, Passing, Shape, Signature, TypeParam};
use crate::{WIDTHS, limits};

impl Parser<'_> {
    pub(super) fn signature(&mut self, sig: &syn::Signature, exported: bool) -> Option<Signature> {
        let name = self.function_name(sig);
        let name = self.report(name);
        let generics = self.generics(&sig.generics);
        let (type_params, array_length) = self.report(generics)?;
        let generics = Generics { types: &type_params, length: array_length.as_ref() };
        let mut params = Vec::new();
        for input in &sig.inputs {
            let param = self.param(input, generics, exported);
            params.push(self.report(param));
        }
        let result = match &sig.output {
            syn::ReturnType::Type(_, ty) => self.outward_shape(ty, generics, exported),
            syn::ReturnType::Default => {
                Err(self.error(&sig.ident, "a builtin returns a value").help("add a result type: `-> T`"))
            }
        };
        let result = self.report(result)?;
        let params = params.into_iter().collect::<Option<_>>()?;
        let signature = Signature { type_params, array_length, params, ..plain_signature(name?, result) };
        self.report(expandable(&signature, exported).map(|()| signature))
    }

    /// A type that callers see.
    fn outward_shape(&mut self, ty: &syn::Type, generics: Generics, exported: bool) -> Result<Shape, Error> {
        let shape = self.shape(ty, generics)?;
        let is_usize = |it: &&syn::Type| it.to_token_stream().to_string() == "usize";
        let parts = match ty {
            syn::Type::Tuple(tuple) => Vec::from_iter(&tuple.elems),
            syn::Type::Array(array) => vec![&*array.elem],
            _ => vec![ty],
        };
        match parts.into_iter().find(is_usize).filter(|_| exported) {
            Some(ty) => Err(self.error(ty, "`usize` differs between machines").help("write `u32`")),
            None => Ok(shape),
        }
    }

    fn function_name(&mut self, sig: &syn::Signature) -> Result<Name, Error> {
        let name = self.spans.name(&sig.ident);
        let qualified = sig.constness.is_some() || sig.asyncness.is_some() || sig.unsafety.is_some();
        if qualified || sig.abi.is_some() || sig.variadic.is_some() {
            Err(Error::new(name.span, "a builtin is a plain `fn`")
                .help("remove `const`, `async`, `unsafe`, `extern` or `...`"))
        } else if !name.text.is_ascii() {
            Err(Error::new(name.span, "a builtin's name must be ASCII")
                .help("it becomes a symbol in OpenCL C, GLSL and MLIR"))
        } else {
            Ok(name)
        }
    }

    fn generics(&mut self, generics: &syn::Generics) -> Result<(Vec<TypeParam>, Option<Name>), Error> {
        if let Some(clause) = &generics.where_clause {
            return Err(self.error(clause, "a definition has no `where` clause").help("write `<T: Float>`"));
        }
        let (mut type_params, mut array_length) = (Vec::<TypeParam>::new(), None);
        for generic in &generics.params {
            match generic {
                syn::GenericParam::Type(param) => {
                    let param = self.type_param(param)?;
                    let taken = type_params.iter().any(|other| other.name.text == param.name.text);
                    if taken || rust_scalar(&param.name.text).is_some() {
                        return Err(Error::new(param.name.span, "another type has this name"));
                    }
                    type_params.push(param);
                }
                syn::GenericParam::Const(param) if array_length.is_none() => {
                    array_length = Some(self.spans.name(&param.ident));
                }
                _ => {
                    let message = "a definition takes type parameters and at most one `const N: usize`";
                    return Err(self.error(generic, message));
                }
            }
        }
        if type_params.len() > limits::TYPE_PARAMS {
            return Err(self.error(generics, format!("more than {} type parameters", limits::TYPE_PARAMS)));
        }
        Ok((type_params, array_length))
    }

    fn type_param(&mut self, param: &syn::TypeParam) -> Result<TypeParam, Error> {
        let written = match param.bounds.first() {
            Some(syn::TypeParamBound::Trait(bound)) if param.bounds.len() == 1 && param.default.is_none() => {
                bound.path.get_ident()
            }
            _ => None,
        };
        let choices = format!("the bounds are {}", Bound::NAMES.join(", "));
        let Some(written) = written else {
            return Err(self
                .error(param, "a type parameter has exactly one bound, by its name")
                .hint(choices));
        };
        let Name { text, span } = self.spans.name(written);
        let bound = Bound::from_name(&text)
            .ok_or(Error::new(span, format!("unknown bound `{text}`")).hint(choices))?;
        Ok(TypeParam { name: self.spans.name(&param.ident), bound, bound_span: span })
    }

    fn param(&mut self, input: &syn::FnArg, generics: Generics, exported: bool) -> Result<Param, Error> {
        let syn::FnArg::Typed(param) = input else {
            return Err(self.error(input, "a builtin is a free function, with no `self`"));
        };
        let (name, _) = self.binding(&param.pat)?;
        let shape = self.outward_shape(&param.ty, generics, exported)?;
        let mut passing = if shape.as_scalar().is_some() { Passing::Lanes } else { Passing::Whole };
        for attr in &param.attrs {
            passing = match &attr.meta {
                syn::Meta::Path(path) if passing == Passing::Lanes && path.is_ident("scalar") => {
                    Passing::Scalar
                }
                syn::Meta::Path(path) if passing == Passing::Lanes && path.is_ident("or_scalar") => {
                    Passing::OrScalar
                }
                _ => {
                    let message = "a parameter that is no array takes one of `#[scalar]` and `#[or_scalar]`";
                    return Err(self.error(attr, message));
                }
            };
        }
        Ok(Param { name, shape, passing })
    }

    /// The name in `x`, `mut x` or `_`.
    pub(super) fn binding(&mut self, pattern: &syn::Pat) -> Result<(Name, LocalKind), Error> {
        match pattern {
            syn::Pat::Ident(pat) if pat.by_ref.is_none() && pat.subpat.is_none() => {
                let kind = if pat.mutability.is_some() { LocalKind::Mutable } else { LocalKind::Fixed };
                Ok((self.spans.name(&pat.ident), kind))
            }
            syn::Pat::Wild(_) => {
                Ok((Name { text: "_".into(), span: self.spans.of(pattern) }, LocalKind::Fixed))
            }
            _ => Err(self
                .error(pattern, "a definition has no such pattern here")
                .help("bind one name; `let` takes tuples and arrays apart")),
        }
    }
}

/// With no parameter and no option.
pub(super) fn plain_signature(name: Name, result: Shape) -> Signature {
    Signature {
        name,
        type_params: Vec::new(),
        array_length: None,
        params: Vec::new(),
        result,
        real_bools: false,
        widths: WIDTHS.to_vec(),
        exported_types: None,
        access: None,
        is_reproducible: false,
        device_name: None,
        alias: None,
        defines: Vec::new(),
        second_family: None,
        in_opencl: None,
        is_core: false,
    }
}

/// Checks that callers can pick an overload from the arguments and the result.
fn expandable(signature: &Signature, exported: bool) -> Result<(), Error> {
    let Signature { name, params, .. } = signature;
    let has = |passing| params.iter().any(|param| param.passing == passing);
    if params.len() > limits::PARAMS {
        return Err(Error::new(name.span, format!("more than {} parameters", limits::PARAMS)));
    }
    if !has(Passing::Lanes) && (!has(Passing::Whole) || has(Passing::OrScalar)) {
        return Err(Error::new(name.span, "a builtin needs a parameter that sets its width")
            .help("give it one without `#[scalar]` or `#[or_scalar]`"));
    }
    let sets_length = params.iter().any(|param| param.shape.has_generic_length());
    if let Some(length) = signature.array_length.as_ref().filter(|_| !sets_length) {
        return Err(Error::new(length.span, "no array parameter has this length"));
    }
    for (index, param) in params.iter().enumerate() {
        if param.name.text == "_" || params[..index].iter().any(|other| other.name.text == param.name.text) {
            return Err(Error::new(param.name.span, "each parameter needs a name of its own"));
        }
    }
    for (index, type_param) in signature.type_params.iter().enumerate() {
        let is_within = |shape: &Shape| shape.scalars().iter().any(|ty| ty.as_param() == Some(index));
        let from_result = match signature.result {
            Shape::Scalar(_) => signature.chosen_result() == Some(index),
            ref several => !exported && is_within(several),
        };
        if !signature.is_set_by_params(index) && !from_result {
            let name = &type_param.name;
            return Err(Error::new(name.span, format!("a call cannot tell what `{}` is", name.text))
                .help("make it the type of a parameter that takes vectors, or of the result alone"));
        }
    }
    if exported && !signature.fits_devices() {
        let most = limits::RESULTS;
        let message = format!("a `pub` definition takes scalars and vectors, and gives up to {most} of them");
        return Err(Error::new(name.span, message).help(
            "a vector is an array of 1, 2, 3, 4, 8, 16 or `N` scalars; a helper that is not `pub` may have any type",
        ));
    }
    Ok(())
}
