//! The `#[builtin]` attribute. Use it through the `builtins` crate, which documents it.
//!
//! An attribute sees one function, so it cannot type a call. It prints the definition as generic Rust
//! and leaves the checking to rustc. `fn f` becomes three items:
//!
//! | Item | Module | What it is |
//! |---|---|---|
//! | `impl f::Body { fn call }` | `body`, `statements`, `expressions`, `exact`, `calls` | The scalar body behind its host mappings, which other definitions call |
//! | `fn f` | `lift` | The function on scalars and vectors |
//! | `mod f` | `slice`, `limits` | The slice forms, and the type `Body` |

mod body;
mod calls;
mod exact;
mod expressions;
mod lift;
mod limits;
mod literals;
mod printer;
mod slice;
mod statements;
mod stub;
mod warnings;

use builtins_core::parse::{self, Error, Spans};
use builtins_core::syntax::{Definition, METHOD_PREFIX};
use proc_macro2::TokenStream;
use quote::quote;

use printer::Printer;

/// Turns a scalar function into a builtin: a function on scalars and vectors, and a module of the
/// same name with its slice forms.
#[proc_macro_attribute]
pub fn builtin(options: proc_macro::TokenStream, item: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand(options.into(), item.into(), true).into()
}

/// `#[builtin]` within the `builtins` crate. Only other definitions call its helpers, which are half of its
/// definitions, so those get nothing but a body.
#[doc(hidden)]
#[proc_macro_attribute]
pub fn standard_builtin(
    options: proc_macro::TokenStream,
    item: proc_macro::TokenStream,
) -> proc_macro::TokenStream {
    expand(options.into(), item.into(), false).into()
}

fn expand(options: TokenStream, item: TokenStream, is_users: bool) -> TokenStream {
    let mut spans = Spans::default();
    let head = syn::parse::Parser::parse2(Head::parse, item.clone()).unwrap_or_default();
    let definition = match parse::definition(options, item, &mut spans) {
        Ok(definition) => definition,
        Err(rejected) => {
            return stub::stub(&rejected.errors, rejected.name.as_ref(), &head.visibility, &spans);
        }
    };
    if let Some(error) = calls_itself(&definition) {
        return stub::stub(&[error], Some(&definition.signature.name), &head.visibility, &spans);
    }

    let printer =
        Printer { signature: &definition.signature, spans: &spans, is_shared: definition.is_shared };
    let (visibility, name) = (&head.visibility, printer.name());
    let body = body::functions(&printer, &definition);
    let for_callers =
        head.attributes(|name| !["native", "exact", "replaces", "inline", "expect"].contains(&name));
    let signature = &definition.signature;
    let is_called = is_users || definition.exported && !signature.name.text.starts_with(METHOD_PREFIX);
    let (lifted, limits, slices) = if is_called && signature.fits_devices() {
        let lifted = lift::function(&printer);
        let lifted = quote!(#for_callers #[allow(dead_code)] #[inline(always)] #visibility #lifted);
        (lifted, limits::traits(signature), slice::functions(&printer))
    } else {
        Default::default()
    };
    let lint_levels = head.attributes(|name| ["allow", "warn", "deny", "expect"].contains(&name));
    let levels = head.attributes(|name| ["allow", "warn", "deny"].contains(&name));
    // The generator checks the standard definitions.
    let warnings = is_users.then(|| warnings::items(&printer, &definition, &levels));
    let calls = calls::items(&printer, &definition, is_users);
    let summary = format!("The slice forms of [`{0}()`].", definition.signature.name.text);
    let documentation = if slices.is_empty() { quote!(#[doc(hidden)]) } else { quote!(#[doc = #summary]) };
    quote! {
        #lifted

        #documentation
        #[allow(dead_code, non_snake_case)]
        #visibility mod #name {
            #[doc(hidden)]
            #[derive(::core::fmt::Debug, ::core::clone::Clone, ::core::marker::Copy)]
            pub struct Body<'a>(pub ::builtins::__private::Context<'a>);
            #limits
            #slices
        }

        // Beside the module, the body sees the definition's own scope, even within a function.
        // Clippy would take the printed form for the user's writing.
        #[allow(dead_code, clippy::all, clippy::pedantic, clippy::nursery)]
        #lint_levels
        impl #name::Body<'_> {
            #body
            #calls
        }

        #warnings
    }
}

/// The one cycle that an attribute can see. A longer one gets a warning.
fn calls_itself(definition: &Definition) -> Option<Error> {
    let name = &definition.signature.name.text;
    let call = definition.body.callees.iter().find(|callee| callee.text == *name)?;
    let hint = "devices have no recursion; use `for` over a constant range".to_owned();
    Some(Error { span: call.span, message: format!("`{name}` calls itself"), hint: Some(hint) })
}

/// What stands before `fn`, which concerns the host alone.
#[derive(Default)]
struct Head {
    attributes: Vec<syn::Attribute>,
    visibility: TokenStream,
}

impl Head {
    fn parse(input: syn::parse::ParseStream) -> syn::Result<Head> {
        let attributes = input.call(syn::Attribute::parse_outer)?;
        let visibility: syn::Visibility = input.parse()?;
        input.parse::<TokenStream>()?;
        Ok(Head { attributes, visibility: quote!(#visibility) })
    }

    fn attributes(&self, keep: impl Fn(&str) -> bool) -> TokenStream {
        let name = |attribute: &syn::Attribute| attribute.path().get_ident().map(ToString::to_string);
        let kept = self.attributes.iter().filter(|attribute| keep(&name(attribute).unwrap_or_default()));
        quote!(#(#kept)*)
    }
}
