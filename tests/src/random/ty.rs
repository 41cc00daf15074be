//! Types as a generic definition sees them.

use std::fmt;

use builtins_core::Scalar;
use builtins_core::syntax::{Bound, Projection};

/// `f32`, `T` or `T::Bits`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ty {
    Concrete(Scalar),
    /// A type parameter's name and bound.
    Param(char, Bound),
    Projected(char, Projection),
}

pub(super) const BOOL: Ty = Ty::Concrete(Scalar::Bool);

impl Ty {
    /// Whether rustc, which knows only the declared bounds, accepts this as a `bound`.
    pub(super) fn is(self, bound: Bound) -> bool {
        match self {
            Ty::Concrete(scalar) => bound.contains(scalar),
            Ty::Param(_, declared) => declared.implies(bound),
            Ty::Projected(_, Projection::Bits) => Bound::Unsigned.implies(bound),
            Ty::Projected(_, Projection::Signed) => Bound::Signed.implies(bound),
            Ty::Projected(_, Projection::Wide) => Bound::Int.implies(bound),
            Ty::Projected(_, Projection::Float) => Bound::Float.implies(bound),
        }
    }

    /// The associated type, if there is one and a definition can write it.
    pub(super) fn project(self, projection: Projection) -> Option<Ty> {
        use Projection::{Bits, Float, Signed, Wide};
        match (self, projection) {
            _ if !self.is(projection.owner()) => None,
            (Ty::Concrete(scalar), Bits) => Some(Ty::Concrete(scalar.unsigned())),
            (Ty::Concrete(scalar), Signed) => Some(Ty::Concrete(scalar.signed())),
            (Ty::Concrete(scalar), Wide) => {
                Scalar::int(2 * scalar.bits(), scalar.is_signed()).map(Ty::Concrete)
            }
            (Ty::Concrete(scalar), Float) => {
                Bound::Float.types().find(|float| float.bits() == scalar.bits()).map(Ty::Concrete)
            }
            (Ty::Param(name, _), _) | (Ty::Projected(name, Bits | Signed), Bits | Signed) => {
                Some(Ty::Projected(name, projection))
            }
            (Ty::Projected(..), _) => None,
        }
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Ty::Concrete(scalar) => f.write_str(scalar.rust_name()),
            Ty::Param(name, _) => write!(f, "{name}"),
            Ty::Projected(name, projection) => write!(f, "{name}::{}", projection.name()),
        }
    }
}
