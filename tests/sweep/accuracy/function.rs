//! A transcendental function of a float, as the host's slices compute it.

use builtins_core::Scalar;
use builtins_core::overload::Overload;
use builtins_gen::{Library, internal};
use builtins_oracle::{self as oracle, Real};
use builtins_slices::kernels;
use bytemuck::{cast_slice, cast_slice_mut};

use crate::fingerprint::fingerprint;

/// Takes the bits of each operand's elements, and writes those of each result.
type Run = dyn Fn(&[&[u32]], &mut [Vec<u32>]) + Sync;

pub struct Function {
    /// The scalar overload for float.
    pub overload: Overload,
    pub run: Box<Run>,
    /// One for each result.
    pub reals: Vec<Real>,
    /// The functions whose bits a function with two results must repeat.
    pub parts: Vec<Function>,
}

impl Function {
    /// Those that `BUILTINS_ONLY` named when the slices were built, if it was set.
    pub fn all() -> Vec<Function> {
        let library = Library::standard();
        let builtins = internal::definitions(&library).builtins().iter();
        let family = builtins.filter(|builtin| builtin.source().family == "transcendental");
        family.filter_map(|builtin| Function::named(&library, builtin.name())).collect()
    }

    fn named(library: &Library, name: &str) -> Option<Function> {
        let signature = of_float(library, name, 2).to_string();
        let kernel = kernels().find(|kernel| kernel.signature == signature && kernel.scalars.is_empty())?;
        let run = move |operands: &[&[u32]], results: &mut [Vec<u32>]| {
            let mut results = Vec::from_iter(results.iter_mut().map(|bits| cast_slice_mut(bits)));
            kernel.call(&Vec::from_iter(operands.iter().map(|bits| cast_slice(bits))), &mut results);
        };
        let parts: &[&str] = match name {
            "sincos" => &["sin", "cos"],
            "lgamma_r" => &["lgamma"],
            _ => &[],
        };
        Some(Function {
            overload: of_float(library, name, 1),
            run: Box::new(run),
            reals: oracle::reals(name),
            parts: parts.iter().map(|part| Function::named(library, part)).collect::<Option<_>>()?,
        })
    }

    pub fn name(&self) -> &str {
        self.overload.builtin.name()
    }

    pub fn is_unary(&self) -> bool {
        self.overload.params.len() == 1
    }

    pub fn takes_int(&self) -> bool {
        self.overload.params.last().is_some_and(|ty| ty.scalar.is_int())
    }

    /// The number that these bits stand for as the last argument.
    pub fn last_argument(&self, bits: u32) -> f64 {
        if self.takes_int() { bits.cast_signed().into() } else { f32::from_bits(bits).into() }
    }

    /// It covers the parts too, since the record says that they are equal.
    pub fn fingerprint(&self) -> String {
        fingerprint([self].into_iter().chain(&self.parts).map(|function| &function.overload))
    }
}

pub fn of_float(library: &Library, name: &str, lanes: u8) -> Overload {
    let overloads = internal::definitions(library).get(name).expect("a standard name").overloads();
    let mut overloads = overloads.into_iter();
    overloads.find(|it| it.params[0] == Scalar::F32.with_lanes(lanes)).expect("an overload for float")
}
