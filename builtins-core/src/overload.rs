//! The overload matrix: every signature that a definition is exported under.

use std::fmt;
use std::sync::Arc;

use crate::library::Builtin;
use crate::syntax::{Passing, Shape, Signature, TypeExpr};
use crate::{Scalar, Type};

/// One exported signature of a builtin. Displays as `float4 fmin(float4, float)`.
#[derive(Clone, Debug)]
pub struct Overload {
    /// What it is an overload of.
    pub builtin: Arc<Builtin>,
    /// Its name on devices, without a prefix: `fmin`, `convert_int4_sat`.
    pub name: String,
    /// What callers pass. Masks are integers here, so a `Bool` is a real one.
    pub params: Vec<Type>,
    /// What callers get, or of several results the first.
    pub result: Type,
    /// The results after the first.
    pub further: Vec<Type>,
    /// The type of each type parameter.
    pub type_args: Vec<Scalar>,
    /// The width of the lane-wise parameters; 1 if there are none.
    pub lanes: u8,
    /// Its `N`; 1 if it has none.
    pub array_lanes: u8,
}

impl Overload {
    /// The parameters' types, then the results'.
    pub fn types(&self) -> impl Iterator<Item = Type> + '_ {
        self.params.iter().copied().chain(self.results())
    }

    /// The type of each result.
    pub fn results(&self) -> impl Iterator<Item = Type> + '_ {
        [self.result].into_iter().chain(self.further.iter().copied())
    }

    /// Whether `name` is its name on devices, or its builtin's alias.
    pub fn is_named(&self, name: &str) -> bool {
        self.name == name || self.builtin.signature().alias.as_deref() == Some(name)
    }
}

impl fmt::Display for Overload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let params: Vec<String> = self.params.iter().map(Type::to_string).collect();
        let results = Vec::from_iter(self.results().map(|ty| ty.to_string())).join(", ");
        let results = if self.further.is_empty() { results } else { format!("({results})") };
        write!(f, "{results} {}({})", self.name, params.join(", "))
    }
}

/// One point of the matrix, for given type arguments.
#[derive(Clone, Copy)]
struct Form {
    lanes: u8,
    array_lanes: u8,
    scalar_arguments: bool,
    unsigned_masks: bool,
}

fn forms(signature: &Signature) -> Vec<Form> {
    let params = &signature.params;
    let takes_scalars = params.iter().any(|param| param.passing == Passing::OrScalar);
    let takes_masks = signature.mask_source().is_some() && params.iter().any(|param| param.ty().is_bool());
    let choices = |both: bool| if both { &[false, true][..] } else { &[false] };
    let mut forms = Vec::new();
    for &array_lanes in signature.widths_of(Passing::Whole) {
        for &lanes in signature.widths_of(Passing::Lanes) {
            for &scalar_arguments in choices(takes_scalars && lanes > 1) {
                for &unsigned_masks in choices(takes_masks) {
                    forms.push(Form { lanes, array_lanes, scalar_arguments, unsigned_masks });
                }
            }
        }
    }
    forms
}

/// None for a helper that devices could not have.
fn exported_type_arguments(signature: &Signature) -> Vec<Vec<Scalar>> {
    if signature.fits_devices() { signature.type_arguments() } else { Vec::new() }
}

impl Builtin {
    /// Every overload, ordered by type and then by width. Those on `bf16` are included.
    pub fn overloads(self: &Arc<Self>) -> Vec<Overload> {
        let forms = forms(self.signature());
        let instances = exported_type_arguments(self.signature());
        let all = instances.iter().flat_map(|args| forms.iter().map(|&form| self.overload(args, form)));
        all.filter(|overload| !self.has_given_up(&overload.name)).collect()
    }

    /// The overload that a call to `name` with these argument types means.
    pub fn overload_for(self: &Arc<Self>, name: &str, args: &[Type]) -> Option<Overload> {
        let params = || self.signature().params.iter().zip(args);
        // Most of the matrix is ruled out before an overload is built.
        let has_types = |type_args: &Vec<Scalar>| {
            params().all(|(param, arg)| param.ty().is_bool() || param.ty().resolve(type_args) == arg.scalar)
        };
        let mut forms = forms(self.signature());
        forms.retain(|form| {
            params().all(|(param, arg)| param.passing != Passing::Lanes || arg.lanes == form.lanes)
        });
        exported_type_arguments(self.signature()).into_iter().filter(has_types).find_map(|type_args| {
            let mut candidates = forms.iter().map(|&form| self.overload(&type_args, form));
            candidates.find(|it| it.params == args && it.is_named(name) && !self.has_given_up(&it.name))
        })
    }

    fn overload(self: &Arc<Self>, type_args: &[Scalar], form: Form) -> Overload {
        let signature = self.signature();
        let mask_source = signature.mask_source().map(|param| param.ty().resolve(type_args));
        let lane_type = |ty: &TypeExpr, mask: &dyn Fn(Scalar) -> Scalar| {
            mask_source.filter(|_| ty.is_bool()).map_or(ty.resolve(type_args), mask)
        };
        let params = signature.params.iter().map(|param| {
            let lanes = match param.passing {
                Passing::Whole => param.shape.vector_width(form.array_lanes).expect("it fits devices"),
                Passing::Scalar => 1,
                Passing::OrScalar if form.scalar_arguments => 1,
                Passing::OrScalar | Passing::Lanes => form.lanes,
            };
            let mask = if form.unsigned_masks { Scalar::unsigned } else { Scalar::signed };
            lane_type(param.ty(), &mask).with_lanes(lanes)
        });
        let mut results = signature.result.parts().iter().map(|shape: &Shape| {
            let lanes = shape.vector_width(form.array_lanes).unwrap_or(form.lanes);
            let truth = |source: Scalar| if lanes == 1 { Scalar::I32 } else { source.signed() };
            lane_type(shape.first(), &truth).with_lanes(lanes)
        });
        let result = results.next().expect("a definition has a result");
        Overload {
            builtin: self.clone(),
            name: self.device_name(result),
            params: params.collect(),
            result,
            further: results.collect(),
            type_args: type_args.to_vec(),
            lanes: form.lanes,
            array_lanes: form.array_lanes,
        }
    }
}
