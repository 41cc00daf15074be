//! A definition's exact mappings for the host, printed in front of its body.
//!
//! Each becomes `if const { T is f32 } { return ...; }` for every type that it covers, so that rustc checks
//! a method or a helper at that type, and compiles nothing of the body there.

use builtins_core::Scalar;
use builtins_core::syntax::{Comparison, InstructionSet, Means, Name, Substitute, TypeBase, TypeExpr};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};

use crate::body::renamed;
use crate::expressions::comparison;
use crate::printer::{Printer, context, hidden, ident, scalar};

/// Statements that return the result wherever a mapping applies. `args` are the parameters' names.
pub fn early_returns(printer: &Printer, substitutes: &[Substitute], args: &[Ident]) -> TokenStream {
    let mut statements = TokenStream::new();
    for substitute in substitutes.iter().filter(|it| !it.native && it.is_for(&[InstructionSet::Host])) {
        let span = printer.spans.tokens(substitute.span).0;
        for types in choices(printer, substitute) {
            statements.extend(Case { printer, types, span }.statement(&substitute.means, args));
        }
    }
    statements
}

/// Every choice of the covered types. A parameter stays generic, as `None`, where nothing needs its type.
fn choices(printer: &Printer, substitute: &Substitute) -> Vec<Vec<Option<Scalar>>> {
    let needs_types = matches!(substitute.means, Means::Instruction { set: InstructionSet::Host, .. });
    let mut choices = vec![Vec::new()];
    for (param, listed) in printer.signature.type_params.iter().zip(&substitute.types) {
        let mut covered = Vec::from_iter(param.bound.types().filter(|ty| listed.contains(ty)).map(Some));
        if !needs_types && covered.len() == param.bound.types().count() {
            covered = vec![None];
        }
        let longer =
            |choice: &Vec<_>| Vec::from_iter(covered.iter().map(|&ty| [&choice[..], &[ty]].concat()));
        choices = choices.iter().flat_map(longer).collect();
    }
    choices
}

/// One mapping at one choice of types.
struct Case<'a> {
    printer: &'a Printer<'a>,
    types: Vec<Option<Scalar>>,
    /// The name of the instruction or formula, at which rustc reports what does not type.
    span: Span,
}

impl Case<'_> {
    fn statement(&self, means: &Means, args: &[Ident]) -> TokenStream {
        let (signature, runtime) =
            (self.printer.signature, quote_spanned!(self.span=> ::builtins::__private));
        let tests = self.types.iter().enumerate().filter_map(|(index, ty)| {
            let (param, ty) = (self.printer.type_param(index), scalar((*ty)?, self.span));
            Some(quote!(#runtime::is::<#param, #ty>()))
        });
        let args = Vec::from_iter(signature.params.iter().zip(args).map(|(param, arg)| {
            renamed(&param.shape, quote!(#arg), &|ty, value| {
                let ty = self.ty(ty);
                quote_spanned!(self.span=> #runtime::same::<_, #ty>(#value))
            })
        }));
        let (context, given) = (context(), hidden("given"));
        let (guard, value) = match means {
            Means::Formula(formula) => {
                let body = self.body_of(formula);
                (None, quote_spanned!(self.span=> #body(#context).call(#(#args),*)))
            }
            Means::Instruction { set, name, fix, nan_fix, .. } => {
                let guard = self.float_instruction(name, &args);
                let given =
                    if guard.is_some() { quote!(#given) } else { self.instruction(*set, name, &args) };
                let fixes = [fix, nan_fix].into_iter().flatten();
                (guard, fixes.fold(given, |value, fix| self.fixed(fix, &value, &args)))
            }
        };
        let result = renamed(&signature.result, value, &|ty, value| {
            let ty = self.ty(ty);
            quote_spanned!(self.span=> #runtime::same::<#ty, _>(#value))
        });
        let mut exit = quote_spanned!(self.span=> return #result;);
        if let Some(attempt) = guard {
            exit =
                quote_spanned!(self.span=> if let ::core::option::Option::Some(#given) = #attempt { #exit });
        }
        quote_spanned!(self.span=> if const { true #(&& #tests)* } { #exit })
    }

    /// For the methods of `f32` and `f64` that need `std`: the instruction's result, if the machine has it.
    fn float_instruction(&self, name: &str, args: &[TokenStream]) -> Option<TokenStream> {
        let float = self.concrete(self.printer.signature.params[0].ty())?;
        let is_known = matches!(float, Scalar::F32 | Scalar::F64) && matches!(name, "sqrt" | "mul_add");
        let (float, name, context) =
            (scalar(float, self.span), ident(is_known.then_some(name)?, self.span), context());
        Some(
            quote_spanned!(self.span=> <#float as ::builtins::__private::FloatInstructions>::#name(#context, #(#args),*)),
        )
    }

    fn instruction(&self, set: InstructionSet, name: &str, args: &[TokenStream]) -> TokenStream {
        let (result, runtime) =
            (self.printer.signature.result.first(), quote_spanned!(self.span=> ::builtins::__private));
        if set == InstructionSet::Operator {
            let function = Ident::new(Comparison::from_name(name).map_or("div", comparison), self.span);
            return quote_spanned!(self.span=> #runtime::#function(#(#args),*));
        }
        let name = name.replace("{type}", self.concrete(result).map_or("", Scalar::rust_name));
        let (result, method, first, rest) = (self.ty(result), ident(&name, self.span), &args[0], &args[1..]);
        match &name[..] {
            "as" => quote_spanned!(self.span=> #runtime::rust_cast::<#result, _>(#(#args),*)),
            "mul_high" => quote_spanned!(self.span=> #runtime::mul_high(#(#args),*)),
            _ => {
                let value = quote_spanned!(self.span=> #first.#method(#(#runtime::fit(#rest)),*));
                let is_scalar = self.printer.signature.result.as_scalar().is_some();
                if is_scalar {
                    quote_spanned!(self.span=> #runtime::fit::<#result, _>(#value))
                } else {
                    value
                }
            }
        }
    }

    /// The attribute cannot see how many arguments a fix takes, so it offers them all.
    fn fixed(&self, fix: &Name, value: &TokenStream, args: &[TokenStream]) -> TokenStream {
        let span = self.printer.spans.tokens(fix.span).0;
        let result = self.printer.signature.result.as_scalar().map_or(quote!(_), |result| self.ty(result));
        let offered = args.iter().rev().fold(quote!(()), |rest, arg| quote!((#arg, #rest)));
        let (body, context) = (self.body_of(fix), context());
        quote_spanned!(span=> ::builtins::__private::fix::<#result, _, _, _>(<#body<'_>>::call, #body(#context), #value, #offered))
    }

    fn body_of(&self, name: &Name) -> TokenStream {
        let name = ident(&name.text, self.printer.spans.tokens(name.span).0);
        quote_spanned!(name.span()=> #name::Body)
    }

    fn concrete(&self, ty: &TypeExpr) -> Option<Scalar> {
        let base = match ty.base {
            TypeBase::Concrete(scalar) => scalar,
            TypeBase::Param(index) => self.types[index]?,
        };
        Some(TypeExpr { base: TypeBase::Concrete(base), ..*ty }.resolve(&[]))
    }

    fn ty(&self, ty: &TypeExpr) -> TokenStream {
        self.concrete(ty).map_or_else(|| self.printer.ty(ty), |concrete| scalar(concrete, self.span))
    }
}
