//! The values of a body. Tuples and arrays exist only here: the IR gets their scalars, in order.

use std::fmt;
use std::rc::Rc;
use std::sync::Arc;

use super::{Checked, Checker, Reported};
use crate::ir::Id;
use crate::parse::Error;
use crate::syntax::{Length, Shape, Span};
use crate::{Scalar, limits};

/// A type, with nothing left generic.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Ty {
    Scalar(Scalar),
    /// A length of 0 stands for any.
    Array(Box<Ty>, usize),
    Tuple(Vec<Ty>),
}

impl Ty {
    /// The type of each scalar in it.
    pub(super) fn scalars(&self) -> Vec<Scalar> {
        match self {
            Ty::Scalar(scalar) => vec![*scalar],
            Ty::Array(element, length) => element.scalars().repeat(*length),
            Ty::Tuple(parts) => parts.iter().flat_map(Ty::scalars).collect(),
        }
    }

    pub(super) fn size(&self) -> usize {
        match self {
            Ty::Scalar(_) => 1,
            Ty::Array(element, length) => element.size().saturating_mul(*length),
            Ty::Tuple(parts) => parts.iter().map(Ty::size).fold(0, usize::saturating_add),
        }
    }

    /// Itself, without the arrays around it. A hint for an array is as good as one for its elements.
    pub(super) fn innermost(&self) -> &Ty {
        if let Ty::Array(element, _) = self { element.innermost() } else { self }
    }

    pub(super) fn as_scalar(&self) -> Option<Scalar> {
        if let Ty::Scalar(scalar) = self { Some(*scalar) } else { None }
    }

    pub(super) fn accepts(&self, found: &Ty) -> bool {
        match (self, found) {
            (Ty::Array(element, length), Ty::Array(found, count)) => {
                [0, *count].contains(length) && element.accepts(found)
            }
            (Ty::Tuple(parts), Ty::Tuple(found)) => {
                parts.len() == found.len() && parts.iter().zip(found).all(|(part, found)| part.accepts(found))
            }
            _ => self == found,
        }
    }

    /// A value of this type, from its scalars.
    pub(super) fn assemble(&self, scalars: &mut dyn Iterator<Item = Id>) -> Operand {
        match self {
            Ty::Scalar(_) => Operand::Scalar(scalars.next().expect("one for each scalar")),
            Ty::Array(element, length) => {
                Operand::Array((0..*length).map(|_| element.assemble(scalars)).collect())
            }
            Ty::Tuple(parts) => Operand::Tuple(parts.iter().map(|part| part.assemble(scalars)).collect()),
        }
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Ty::Scalar(scalar) => f.write_str(scalar.rust_name()),
            Ty::Array(element, 0) => write!(f, "[{element}; _]"),
            Ty::Array(element, length) => write!(f, "[{element}; {length}]"),
            Ty::Tuple(parts) => write!(f, "({})", Vec::from_iter(parts.iter().map(Ty::to_string)).join(", ")),
        }
    }
}

/// The value of a `const` item.
#[derive(Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct Known {
    pub(super) name: Arc<str>,
    pub(super) ty: Ty,
    /// Of each of its scalars.
    pub(super) bits: Vec<u64>,
}

impl Known {
    pub(crate) fn scalar(name: &str, scalar: Scalar, bits: u64) -> Known {
        Known { name: name.into(), ty: Ty::Scalar(scalar), bits: vec![bits] }
    }
}

#[derive(Clone)]
pub(super) enum Operand {
    Scalar(Id),
    Array(Rc<[Operand]>),
    Tuple(Rc<[Operand]>),
    /// An array that is a `const` item. Its entries become nodes only as they are read.
    Table(Arc<Known>),
    /// A variable whose type a use has yet to give.
    Untyped,
}

impl Checker<'_> {
    /// `generic` is the `N` of the definition that `shape` is from, and `items` are its constants.
    pub(super) fn type_of_shape(
        shape: &Shape,
        type_args: &[Scalar],
        generic: u8,
        items: &[Arc<Known>],
    ) -> Result<Ty, Error> {
        let of = |shape| Self::type_of_shape(shape, type_args, generic, items);
        let ty = match shape {
            Shape::Scalar(ty) => Ty::Scalar(ty.resolve(type_args)),
            Shape::Array(element, length) => {
                Ty::Array(of(element)?.into(), length_of(*length, generic, items, element.first().span)?)
            }
            Shape::Tuple(parts) => Ty::Tuple(parts.iter().map(of).collect::<Result<_, _>>()?),
        };
        within_size(ty.size(), shape.first().span).map(|()| ty)
    }

    pub(super) fn resolve_shape(&mut self, shape: &Shape) -> Checked<Ty> {
        Self::type_of_shape(shape, self.type_args, self.array_lanes, self.builtin.items())
            .or_else(|it| self.fail(it))
    }

    pub(super) fn resolve_length(&mut self, length: Length, span: Span) -> Checked<usize> {
        length_of(length, self.array_lanes, self.builtin.items(), span).or_else(|error| self.fail(error))
    }

    pub(super) fn type_of(&self, value: &Operand) -> Ty {
        match value {
            Operand::Scalar(id) => Ty::Scalar(self.scalar_of(*id)),
            Operand::Array(elements) => Ty::Array(self.type_of(&elements[0]).into(), elements.len()),
            Operand::Tuple(parts) => Ty::Tuple(parts.iter().map(|part| self.type_of(part)).collect()),
            Operand::Table(table) => table.ty.clone(),
            Operand::Untyped => unreachable!("only a variable is untyped"),
        }
    }

    /// A new tuple or array, unless it is too large.
    pub(super) fn composite(&mut self, value: Operand, span: Span) -> Checked<Operand> {
        within_size(self.type_of(&value).size(), span).map(|()| value).or_else(|error| self.fail(error))
    }

    pub(super) fn flatten(&mut self, value: &Operand) -> Checked<Vec<Id>> {
        match value {
            Operand::Scalar(id) => Ok(vec![*id]),
            Operand::Array(parts) | Operand::Tuple(parts) => {
                self.spend(parts.len())?;
                Ok(parts.iter().map(|part| self.flatten(part)).collect::<Checked<Vec<_>>>()?.concat())
            }
            Operand::Table(table) => {
                self.constants(&table.ty, &table.bits).and_then(|all| self.flatten(&all))
            }
            Operand::Untyped => Err(Reported),
        }
    }

    pub(super) fn constants(&mut self, ty: &Ty, bits: &[u64]) -> Checked<Operand> {
        self.spend(bits.len() - 1)?;
        let mut ids =
            ty.scalars().into_iter().zip(bits).map(|(scalar, &bits)| self.ir.constant(scalar.into(), bits));
        Ok(ty.assemble(&mut ids))
    }
}

fn length_of(length: Length, generic: u8, items: &[Arc<Known>], span: Span) -> Result<usize, Error> {
    match length {
        Length::Fixed(length) => Ok(length),
        Length::Generic => Ok(generic.into()),
        Length::Unchecked => Ok(0),
        Length::Item(item) => match &*items[item] {
            Known { ty: Ty::Scalar(Scalar::U32), bits, .. } if bits[0] > 0 => Ok(bits[0] as usize),
            other => Err(Error::new(span, format!("`{}` is no length: a `usize` above 0", other.name))),
        },
    }
}

fn within_size(size: usize, span: Span) -> Result<(), Error> {
    match size <= limits::TABLE_ENTRIES {
        true => Ok(()),
        false => Err(Error::new(span, format!("this holds more than {} scalars", limits::TABLE_ENTRIES))),
    }
}
