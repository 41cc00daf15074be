//! The syntax tree of a definition. The attribute macro prints it as Rust, and the checker types it.

mod constant;
mod expression;
mod family;
mod mapping;
mod shape;
mod signature;
mod statement;
mod walk;

pub use constant::Constant;
pub use expression::{BinaryOp, Comparison, Expr, ExprKind, Openness, UnaryOp};
pub use family::{Family, InOpenCl};
pub use mapping::{InstructionSet, Mapping, Means, Substitute};
pub use shape::{Length, Shape};
pub use signature::{Access, Bound, Param, Passing, Projection, Signature, TypeBase, TypeExpr, TypeParam};
pub use statement::{ItemId, ItemPath, Local, LocalId, LocalKind, Loop, Pattern, Stmt};

/// What the name of a method's definition starts with: `x.count_ones()` calls `rust_count_ones`.
pub const METHOD_PREFIX: &str = "rust_";

/// A place in a definition's source: an index into the [`Spans`](crate::parse::Spans) it was parsed with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "library", derive(serde::Serialize, serde::Deserialize))]
pub struct Span(pub(crate) u32);

/// An identifier, without any `r#`.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "library", derive(serde::Serialize, serde::Deserialize))]
pub struct Name {
    /// The identifier.
    pub text: String,
    /// Where it stands.
    pub span: Span,
}

/// One `#[builtin]` function.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "library", derive(serde::Serialize, serde::Deserialize))]
pub struct Definition {
    /// What callers see.
    pub signature: Signature,
    /// Whether it is plain `pub`. Anything else is a helper, which devices do not export.
    pub exported: bool,
    /// `#[inline(never)]`: its callers share one copy of it.
    pub is_shared: bool,
    /// The lines of its doc comment.
    pub docs: Vec<String>,
    /// Its `#[native]` and `#[replaces]` declarations.
    pub mappings: Vec<Mapping>,
    /// What may stand in for its body. The first that applies is taken.
    pub substitutes: Vec<Substitute>,
    /// What it computes.
    pub body: Body,
}

/// The body of a definition.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "library", derive(serde::Serialize, serde::Deserialize))]
pub struct Body {
    /// The parameters in order, then every other variable.
    pub locals: Vec<Local>,
    /// The name in every call, including those in branches that no type takes, and the substitutes' helpers.
    pub callees: Vec<Name>,
    /// Every mention of a `const` or `static` item, in the signature too.
    pub items: Vec<ItemPath>,
    /// The result.
    pub value: Expr,
}

impl Body {
    /// If the whole body is `if T::IS_FLOAT { a } else { b }`: the position of `T` among the type
    /// parameters, then `a`, in which `T` is a `Float`, and `b`, in which it is an `Int`.
    pub fn branch_on_kind(&self) -> Option<(usize, &Expr, &Expr)> {
        let ExprKind::If(condition, float, int) = &self.value.kind else { return None };
        match condition.kind {
            ExprKind::Constant(
                TypeExpr { base: TypeBase::Param(param), projection: None, .. },
                Constant::IsFloat,
            ) => Some((param, float, int)),
            _ => None,
        }
    }
}

/// Declares an enum whose variants have fixed spellings in a definition.
macro_rules! spelled {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[cfg_attr(feature = "library", derive(serde::Serialize, serde::Deserialize))]
        pub enum $name {
            $(#[doc = concat!("`", $text, "`.")] $(#[$variant_doc])* $variant,)*
        }

        impl $name {
            /// Every variant.
            pub const ALL: &[$name] = &[$($name::$variant),*];
            /// The spelling of every variant.
            pub const NAMES: &[&str] = &[$($text),*];

            /// How a definition spells this.
            pub fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }

            /// The variant with this spelling.
            pub fn from_name(name: &str) -> Option<$name> {
                Self::ALL.iter().copied().find(|variant| variant.name() == name)
            }
        }
    };
}
use spelled;
