//! What a definition takes and gives.

use super::{InOpenCl, Name, Shape, Span, spelled};
use crate::Scalar;

/// A definition's name, types and `#[builtin(...)]` options.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "library", derive(serde::Serialize, serde::Deserialize))]
pub struct Signature {
    /// The function's name, in ASCII.
    pub name: Name,
    /// Each is the type of a [`Passing::Lanes`] or [`Passing::Whole`] parameter, or of the result.
    pub type_params: Vec<TypeParam>,
    /// The `N` of `const N: usize`, which is the length of an array parameter.
    pub array_length: Option<Name>,
    /// At least one is [`Passing::Lanes`] or [`Passing::Whole`].
    pub params: Vec<Param>,
    /// What one lane gives.
    pub result: Shape,
    /// `bools`: a `bool` stays one for callers, instead of following [`Signature::mask_source`].
    pub real_bools: bool,
    /// `widths(...)`: the widths of its vectors and arrays. All six by default.
    pub widths: Vec<u8>,
    /// `types(f32, f64)`: its first type parameter is only one of these.
    pub exported_types: Option<Vec<Scalar>>,
    /// `load` or `store`: on devices, its parameter or its result is in memory.
    pub access: Option<Access>,
    /// `reproducible`: it has float arithmetic, and yet the same bits on every device.
    pub is_reproducible: bool,
    /// `name = "convert_{type}_sat"`: its name on devices, with the result's `{type}` or `{width}` in it.
    pub device_name: Option<String>,
    /// `alias = ...`: another name for it in the standard-name header.
    pub alias: Option<String>,
    /// `defines(NAME = 1)`: the `int` macros that the standard-name header redefines along with it.
    pub defines: Vec<(String, i32)>,
    /// `also_in = ...`: a family that it belongs to besides its file's.
    pub second_family: Option<String>,
    /// `opencl = "2.0"`: where OpenCL C has its name, if that is not as for the rest of its family.
    pub in_opencl: Option<InOpenCl>,
    /// `core`: this project's suites must prove it at every type, and run it in every mode.
    pub is_core: bool,
}

/// How a definition of one parameter and one result meets memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "library", derive(serde::Serialize, serde::Deserialize))]
pub struct Access {
    /// Whether the result is stored. If not, the parameter is loaded.
    pub stores: bool,
    /// `aligned`: the address is that of a whole vector, so three lanes take the room of four.
    pub is_aligned: bool,
}

impl Signature {
    /// Whether `types(...)` lets its first type parameter be this.
    pub fn has_type(&self, first: Scalar) -> bool {
        self.exported_types.as_ref().is_none_or(|types| types.contains(&first))
    }

    /// Whether a parameter or a result is an array or within one.
    pub fn has_arrays(&self) -> bool {
        self.result.has_array() || self.params.iter().any(|param| param.shape.has_array())
    }

    /// Whether devices could have it as a function: it takes scalars and vectors, and gives one or several.
    /// Any other is a helper that only definitions call.
    pub fn fits_devices(&self) -> bool {
        let results = self.result.parts();
        let is_inferred = |index| self.is_set_by_params(index) || self.chosen_result() == Some(index);
        self.params.iter().map(|param| &param.shape).chain(results).all(Shape::is_vector_or_scalar)
            && results.len() <= crate::limits::RESULTS
            && (0..self.type_params.len()).all(is_inferred)
    }

    /// Whether this type parameter is the type of an argument that takes vectors, or of a part of one.
    pub fn is_set_by_params(&self, index: usize) -> bool {
        let params = self.params.iter().filter(|it| matches!(it.passing, Passing::Lanes | Passing::Whole));
        params.flat_map(|param| param.shape.scalars()).any(|ty| ty.as_param() == Some(index))
    }

    /// Every combination of types for the type parameters.
    pub fn type_arguments(&self) -> Vec<Vec<Scalar>> {
        let mut all = self.type_params.iter().fold(vec![Vec::new()], |prefixes, param| {
            let extend =
                |prefix: Vec<Scalar>| param.bound.types().map(move |ty| [&prefix[..], &[ty]].concat());
            prefixes.into_iter().flat_map(extend).collect()
        });
        all.retain(|args: &Vec<Scalar>| args.first().is_none_or(|&first| self.has_type(first)));
        all
    }

    /// The widths of the lane-wise parameters, or for [`Passing::Whole`] the values of `N`. Just 1 if there
    /// are none. A result that is a vector already leaves no room for lanes.
    pub fn widths_of(&self, passing: Passing) -> &[u8] {
        let varies = match passing {
            Passing::Whole => self.array_length.is_some(),
            _ => self.params.iter().any(|param| param.passing == passing) && !self.result.has_array(),
        };
        if varies { &self.widths } else { &[1] }
    }

    /// The type parameter that only the result has, so that callers name it: `convert::<Int4>(v)`.
    pub fn chosen_result(&self) -> Option<usize> {
        let written = || self.params.iter().flat_map(|param| param.shape.scalars());
        self.result.as_scalar()?.as_param().filter(|&index| written().all(|ty| ty.as_param() != Some(index)))
    }

    /// The parameter that sets the width of OpenCL's masks, which stand for `bool` in this signature:
    /// the first whose type is not written `bool`. `None` means real bools.
    ///
    /// A `bool` result is then an `int` 1 for scalars, and -1 in signed lanes of that width for
    /// vectors. A `bool` parameter is a signed or unsigned integer of that width: true if not zero
    /// for a scalar, and if its top bit is set for a lane.
    pub fn mask_source(&self) -> Option<&Param> {
        self.params.iter().find(|param| !self.real_bools && !param.ty().is_bool())
    }
}

/// `T: Float`.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "library", derive(serde::Serialize, serde::Deserialize))]
pub struct TypeParam {
    /// `T`.
    pub name: Name,
    /// `Float`.
    pub bound: Bound,
    /// Where the bound stands.
    pub bound_span: Span,
}

spelled! {
    /// A set of scalar types: a trait on the host.
    Bound {
        /// Every number, and `bool`.
        Scalar = "Scalar",
        /// Every integer and float.
        Number = "Number",
        /// `f16`, `bf16`, `f32` and `f64`.
        Float = "Float",
        /// The eight integers.
        Int = "Int",
        /// The signed integers.
        Signed = "Signed",
        /// The unsigned integers.
        Unsigned = "Unsigned",
        /// The integers below 64 bits, which have a `Wide` type.
        Narrow = "Narrow",
        /// `i32` and `u32`.
        Word = "Word",
        /// `u16`, `u32` and `u64`, which have a `Float` type.
        FloatBits = "FloatBits",
    }
}

impl Bound {
    /// Whether `scalar` is in the set.
    pub fn contains(self, scalar: Scalar) -> bool {
        match self {
            Bound::Scalar => true,
            Bound::Number => scalar != Scalar::Bool,
            Bound::Float => scalar.is_float(),
            Bound::Int => scalar.is_int(),
            Bound::Signed => scalar.is_signed(),
            Bound::Unsigned => scalar.is_int() && !scalar.is_signed(),
            Bound::Narrow => scalar.is_int() && scalar.bits() < 64,
            Bound::Word => scalar.is_int() && scalar.bits() == 32,
            Bound::FloatBits => Bound::Unsigned.contains(scalar) && scalar.bits() > 8,
        }
    }

    /// The types in the set.
    pub fn types(self) -> impl Iterator<Item = Scalar> {
        Scalar::ALL.into_iter().filter(move |&scalar| self.contains(scalar))
    }

    /// Whether every type in this set is in `other`.
    pub fn implies(self, other: Bound) -> bool {
        self.types().all(|scalar| other.contains(scalar))
    }
}

/// One parameter.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "library", derive(serde::Serialize, serde::Deserialize))]
pub struct Param {
    /// Its name.
    pub name: Name,
    /// What the body sees.
    pub shape: Shape,
    /// What a vector overload takes for it.
    pub passing: Passing,
}

impl Param {
    /// The type of one lane.
    pub fn ty(&self) -> &TypeExpr {
        self.shape.first()
    }
}

/// What a vector overload takes for a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "library", derive(serde::Serialize, serde::Deserialize))]
pub enum Passing {
    /// A vector, lane by lane.
    Lanes,
    /// `#[or_scalar]`: a vector, or in a second overload where all such parameters are, a scalar.
    OrScalar,
    /// `#[scalar]`: always a scalar.
    Scalar,
    /// `[T; N]` or `[f32; 3]`: a vector of a width of its own, which the body sees whole. Or a helper's tuple.
    Whole,
}

/// A scalar type as written: `f32`, `T` or `T::Bits`.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "library", derive(serde::Serialize, serde::Deserialize))]
pub struct TypeExpr {
    /// `f32` or `T`.
    pub base: TypeBase,
    /// `Bits`. Only a type parameter whose bound has it takes one.
    pub projection: Option<Projection>,
    /// Where it stands.
    pub span: Span,
}

impl TypeExpr {
    /// The type parameter's position, if this is one with no projection.
    pub fn as_param(&self) -> Option<usize> {
        match (self.base, self.projection) {
            (TypeBase::Param(index), None) => Some(index),
            _ => None,
        }
    }

    /// Whether this is written `bool`.
    pub fn is_bool(&self) -> bool {
        self.base == TypeBase::Concrete(Scalar::Bool)
    }

    /// The type, given one within its bound for each type parameter.
    pub fn resolve(&self, type_args: &[Scalar]) -> Scalar {
        let base = match self.base {
            TypeBase::Concrete(scalar) => scalar,
            TypeBase::Param(index) => type_args[index],
        };
        match self.projection {
            None => base,
            Some(Projection::Bits) => base.unsigned(),
            Some(Projection::Signed) => base.signed(),
            Some(Projection::Wide) => Scalar::int(base.bits() * 2, base.is_signed()).unwrap_or(base),
            Some(Projection::Float) => match base.bits() {
                16 => Scalar::F16,
                32 => Scalar::F32,
                _ => Scalar::F64,
            },
        }
    }
}

/// The first segment of a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "library", derive(serde::Serialize, serde::Deserialize))]
pub enum TypeBase {
    /// `f32`.
    Concrete(Scalar),
    /// The type parameter at this position.
    Param(usize),
}

spelled! {
    /// An associated type.
    Projection {
        /// The unsigned integer of the same width.
        Bits = "Bits",
        /// The signed integer of the same width.
        Signed = "Signed",
        /// The integer of twice the width and the same signedness.
        Wide = "Wide",
        /// The IEEE float of the same width.
        Float = "Float",
    }
}

impl Projection {
    /// The bound that has this associated type.
    pub fn owner(self) -> Bound {
        match self {
            Projection::Bits | Projection::Signed => Bound::Number,
            Projection::Wide => Bound::Narrow,
            Projection::Float => Bound::FloatBits,
        }
    }
}
