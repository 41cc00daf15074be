//! Types as written: scalars, and arrays and tuples of them.

use super::{ItemId, TypeExpr};
use crate::WIDTHS;

/// A type as written.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "library", derive(serde::Serialize, serde::Deserialize))]
pub enum Shape {
    /// `f32`.
    Scalar(TypeExpr),
    /// `[f32; 3]`.
    Array(Box<Shape>, Length),
    /// `(T, i32)`, with two or more parts.
    Tuple(Vec<Shape>),
}

/// The length of an array, as written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "library", derive(serde::Serialize, serde::Deserialize))]
pub enum Length {
    /// A number, which is not 0.
    Fixed(usize),
    /// The definition's `N`.
    Generic,
    /// A constant.
    Item(ItemId),
    /// Any other expression, in the type of a `const` item. Its value has the length.
    Unchecked,
}

impl Shape {
    /// The type, if it is a scalar.
    pub fn as_scalar(&self) -> Option<&TypeExpr> {
        if let Shape::Scalar(ty) = self { Some(ty) } else { None }
    }

    /// The first of [`Shape::scalars`]: the type of a lane, and of a tuple that of its first part.
    pub fn first(&self) -> &TypeExpr {
        match self {
            Shape::Scalar(ty) => ty,
            Shape::Array(element, _) => element.first(),
            Shape::Tuple(parts) => parts[0].first(),
        }
    }

    /// The scalar types that it spells out, in the order of the text.
    pub fn scalars(&self) -> Vec<&TypeExpr> {
        match self {
            Shape::Scalar(ty) => vec![ty],
            Shape::Array(element, _) => element.scalars(),
            Shape::Tuple(parts) => parts.iter().flat_map(Shape::scalars).collect(),
        }
    }

    /// A tuple's parts, or else itself alone.
    pub fn parts(&self) -> &[Shape] {
        if let Shape::Tuple(parts) = self { parts } else { std::slice::from_ref(self) }
    }

    /// Whether it is or holds an array.
    pub fn has_array(&self) -> bool {
        self.has_length(&|_| true)
    }

    /// Whether it is or holds an array of the length `N`.
    pub fn has_generic_length(&self) -> bool {
        self.has_length(&|length| length == Length::Generic)
    }

    fn has_length(&self, is_sought: &dyn Fn(Length) -> bool) -> bool {
        match self {
            Shape::Scalar(_) => false,
            Shape::Array(element, length) => is_sought(*length) || element.has_length(is_sought),
            Shape::Tuple(parts) => parts.iter().any(|part| part.has_length(is_sought)),
        }
    }

    /// The width of the vector that this array is on devices, where `N` is `generic`. `None` for any other type.
    pub fn vector_width(&self, generic: u8) -> Option<u8> {
        match *self {
            Shape::Array(ref element, _) if element.as_scalar().is_none() => None,
            Shape::Array(_, Length::Generic) => Some(generic),
            Shape::Array(_, Length::Fixed(length)) => {
                u8::try_from(length).ok().filter(|it| WIDTHS.contains(it))
            }
            _ => None,
        }
    }

    pub(super) fn is_vector_or_scalar(&self) -> bool {
        self.as_scalar().is_some() || self.vector_width(1).is_some()
    }
}
