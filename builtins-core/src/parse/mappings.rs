//! `#[native]`, `#[exact]` and `#[replaces]`.

use syn::meta::ParseNestedMeta;
use syn::punctuated::Punctuated;
use syn::{Ident, LitStr, Token};

use super::attributes::is_plain_name;
use super::types::rust_scalar;
use super::{Error, Parser};
use crate::Scalar;
use crate::suggest::did_you_mean;
use crate::syntax::{Bound, Comparison, InstructionSet, Mapping, Means, Signature, Substitute, TypeExpr};

const OPTIONS: [&str; 7] = ["ieee", "native", "each_lane", "on", "via", "fix", "any_nan"];

#[derive(Default)]
pub(super) struct Mappings {
    pub(super) mappings: Vec<Mapping>,
    pub(super) substitutes: Vec<Substitute>,
}

/// One attribute, as it is written.
#[derive(Default)]
struct Line {
    types: Vec<Vec<Scalar>>,
    instructions: Vec<(InstructionSet, LitStr)>,
    ieee: bool,
    also_native: bool,
    each_lane: bool,
    on: Vec<InstructionSet>,
    via: Option<Ident>,
    fix: Option<Ident>,
    any_nan: bool,
    nan_fix: Option<Ident>,
}

impl Line {
    fn read(attr: &syn::Attribute, signature: &Signature) -> syn::Result<Line> {
        let params = &signature.type_params;
        let types = params.iter().map(|param| param.bound.types().collect()).collect();
        let mut line = Line { types, ..Line::default() };
        attr.parse_nested_meta(|meta| {
            let key = meta.path.require_ident()?.to_string();
            if let Some(index) = params.iter().position(|param| param.name.text == key) {
                line.types[index] = type_set(&meta)?;
                return Ok(());
            }
            let is_exact = attr.path().is_ident("exact");
            match (key.as_str(), InstructionSet::from_name(&key)) {
                ("ieee" | "native" | "fix" | "any_nan" | "host", _) if !is_exact => {
                    return Err(meta.error(format!("`{key}` belongs in `#[exact(...)]`")));
                }
                ("via" | "on", _) if attr.path().is_ident("replaces") => {
                    return Err(meta.error(format!("`{key}` belongs in `#[exact(...)]` or `#[native(...)]`")));
                }
                (_, Some(set)) => {
                    line.instructions.push((set, instruction_name(meta.value()?.parse()?, set, signature)?));
                }
                ("ieee", _) => line.ieee = true,
                ("native", _) => line.also_native = true,
                ("each_lane", _) => line.each_lane = true,
                ("on", _) => line.on = instruction_sets(&meta)?,
                ("via", _) => line.via = Some(meta.value()?.parse()?),
                ("fix", _) => line.fix = Some(meta.value()?.parse()?),
                ("any_nan", _) => {
                    line.any_nan = true;
                    line.nan_fix = meta.input.peek(Token![=]).then(|| meta.value()?.parse()).transpose()?;
                }
                _ => {
                    let known = InstructionSet::NAMES.iter().copied().chain(OPTIONS);
                    let hint = did_you_mean(&key, known).map(|hint| format!("; {hint}")).unwrap_or_default();
                    return Err(meta.error(format!("`{key}` is no instruction set or type parameter{hint}")));
                }
            }
            Ok(())
        })?;
        let has_fixes = line.fix.is_some() || line.any_nan;
        let problem = match (&line.via, line.instructions.is_empty()) {
            (Some(_), false) => "`via` and an instruction each need an attribute of their own",
            (Some(_), true) if has_fixes => "`fix` and `any_nan` go with an instruction, not with `via`",
            (None, _) if line.also_native => "`native` goes with `via`; an instruction has `#[native(...)]`",
            (None, _) if line.each_lane => "`each_lane` goes with `via`",
            (None, true) if attr.path().is_ident("exact") => "name an instruction, or a formula with `via`",
            (None, _) if !line.on.is_empty() && attr.path().is_ident("native") => "here `on` goes with `via`",
            (None, false) if !signature.fits_devices() => {
                "an instruction takes and gives scalars and vectors"
            }
            _ if (line.fix.is_some() || line.nan_fix.is_some()) && signature.result.as_scalar().is_none() => {
                "a fix is for a single scalar result; use `via`"
            }
            _ => return Ok(line),
        };
        Err(syn::Error::new_spanned(attr.path(), problem))
    }
}

impl Parser<'_> {
    pub(super) fn mappings(
        &mut self,
        attr: &syn::Attribute,
        signature: &Signature,
        found: &mut Mappings,
    ) -> Result<(), Error> {
        let line = Line::read(attr, signature).map_err(|error| self.syntax_error(&error))?;
        let [via, fix, nan_fix] = [&line.via, &line.fix, &line.nan_fix]
            .map(|helper| helper.as_ref().map(|helper| self.spans.name(helper)));
        let is_exact = attr.path().is_ident("exact");
        let substitute = |span, means| Substitute {
            span,
            means,
            exact: is_exact,
            native: !is_exact || line.also_native,
            each_lane: line.each_lane,
            ieee: line.ieee,
            on: line.on.clone(),
            types: line.types.clone(),
        };
        found.substitutes.extend(via.map(|formula| substitute(formula.span, Means::Formula(formula))));
        let stands_alone = !line.ieee && line.on.is_empty() && fix.is_none() && nan_fix.is_none();
        for &(set, ref name) in &line.instructions {
            let span = self.spans.token(name.span());
            if is_exact {
                let (name, fix, any_nan, nan_fix) =
                    (name.value(), fix.clone(), line.any_nan, nan_fix.clone());
                found
                    .substitutes
                    .push(substitute(span, Means::Instruction { set, name, fix, any_nan, nan_fix }));
            }
            if stands_alone && set != InstructionSet::Host {
                found.mappings.push(Mapping {
                    set,
                    name: name.value(),
                    native: !attr.path().is_ident("replaces"),
                    types: line.types.clone(),
                    span,
                });
            }
        }
        Ok(())
    }
}

/// `amdgcn | host`.
fn instruction_sets(meta: &ParseNestedMeta) -> syn::Result<Vec<InstructionSet>> {
    let set = |name: Ident| {
        let set = InstructionSet::from_name(&name.to_string()).filter(|&set| set != InstructionSet::Operator);
        set.ok_or_else(|| {
            syn::Error::new(name.span(), "expected an instruction set, such as `clang` or `host`")
        })
    };
    Punctuated::<Ident, Token![|]>::parse_separated_nonempty(meta.value()?)?.into_iter().map(set).collect()
}

/// `Signed | f32`.
fn type_set(meta: &ParseNestedMeta) -> syn::Result<Vec<Scalar>> {
    scalar_types(Punctuated::<Ident, Token![|]>::parse_separated_nonempty(meta.value()?)?)
}

pub(super) fn scalar_types(names: impl IntoIterator<Item = Ident>) -> syn::Result<Vec<Scalar>> {
    let mut types = Vec::new();
    for name in names {
        match (Bound::from_name(&name.to_string()), rust_scalar(&name.to_string())) {
            (Some(bound), _) => types.extend(bound.types()),
            (_, Some(scalar)) => types.push(scalar),
            _ => return Err(syn::Error::new(name.span(), "expected a bound or a scalar type")),
        }
    }
    Ok(types)
}

/// Back ends print the name as code, so it may hold nothing but a name.
fn instruction_name(name: LitStr, set: InstructionSet, signature: &Signature) -> syn::Result<LitStr> {
    let text = name.value();
    let (valid, expected) = match set {
        InstructionSet::Operator => {
            let alike = |a: &TypeExpr, b: &TypeExpr| a.base == b.base && a.projection == b.projection;
            let fits = match (&signature.params[..], signature.result.as_scalar()) {
                ([a, b], Some(result)) if alike(a.ty(), b.ty()) && !signature.has_arrays() => match &text[..]
                {
                    "/" => alike(a.ty(), result),
                    _ => Comparison::from_name(&text).is_some() && result.is_bool(),
                },
                _ => false,
            };
            (fits, "a comparison or `/`, on two parameters of one type")
        }
        InstructionSet::Spirv => (is_plain_name(&text, " "), "an opcode's name"),
        InstructionSet::OpenClStd if signature.access.is_some() => {
            (is_plain_name(&text, "_ "), "an instruction's name, and perhaps a rounding mode")
        }
        InstructionSet::Clang | InstructionSet::Amdgcn | InstructionSet::Nvptx => (
            is_clang_operation(&text),
            "one of clang's builtins, `convert` and its modes, `mul_high`, `extract`, `v_cvt` or `cvt` and its mode",
        ),
        InstructionSet::Mlir => (is_plain_name(&text, "_."), "an operation's name"),
        _ => (is_plain_name(&text, "_"), "an identifier"),
    };
    if valid { Ok(name) } else { Err(syn::Error::new(name.span(), format!("expected {expected}"))) }
}

/// A word that the back end does not know would silently leave the definition in use.
fn is_clang_operation(text: &str) -> bool {
    match Vec::from_iter(text.split(' '))[..] {
        ["mul_high" | "extract" | "v_cvt"]
        | ["cvt", "rtz" | "rtp" | "rtn"]
        | ["convert"]
        | ["convert", "sat"] => true,
        ["convert", mode] | ["convert", "sat", mode] => matches!(mode, "rte" | "rtz" | "rtp" | "rtn"),
        [builtin] | [builtin, "bits" | "nan" | "inf" | "normal" | "finite"] => {
            builtin.starts_with("__") && is_plain_name(builtin, "_")
        }
        _ => false,
    }
}
