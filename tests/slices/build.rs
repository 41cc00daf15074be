//! Writes a call of each slice form.

mod table;

use builtins_core::overload::Overload;
use builtins_core::syntax::Passing;
use builtins_core::{Scalar, Type};

fn main() {
    assert_eq!(std::env::var("OPT_LEVEL").as_deref(), Ok("3"), "only optimised loops are vectorised");
    table::write("Kernel", kernels);
}

/// The overloads of two lanes stand for the slice forms: they have the same masks and scalar arguments.
fn kernels(overload: &Overload) -> Vec<String> {
    if overload.builtin.signature().has_arrays() {
        let is_sweepable = overload.types().count() == 2 && overload.types().all(|ty| !ty.is_vector());
        return Vec::from_iter(is_sweepable.then(|| scalar_loop(overload)));
    }
    if overload.lanes != 2 {
        return Vec::new();
    }
    // Any operand may be a scalar. That changes which loop runs only where the loops are written by hand.
    let is_all = |scalar: Scalar| overload.types().all(|ty| ty == scalar.with_lanes(2));
    let may_have_own_loops =
        !overload.builtin.is_on_request() && (is_all(Scalar::F32) || is_all(Scalar::F64));
    let choices = if may_have_own_loops { (1 << overload.params.len()) - 1 } else { 1 };
    let scalars =
        |choice: usize| Vec::from_iter((0..overload.params.len()).filter(|param| choice >> param & 1 == 1));
    (0..choices).map(|choice| kernel(overload, &scalars(choice))).collect()
}

fn kernel(overload: &Overload, scalars: &[usize]) -> String {
    let (name, signature) = (overload.builtin.name(), overload.builtin.signature());
    let is_slice = |param: usize| overload.params[param].is_vector() && !scalars.contains(&param);
    let operand = |(param, ty): (usize, &Type)| {
        format!(
            "{}::elements(x[{param}]){}, ",
            ty.scalar.rust_name(),
            if is_slice(param) { "" } else { "[0]" }
        )
    };
    let operands: Vec<String> = overload.params.iter().enumerate().map(operand).collect();
    let output =
        |(at, ty): (usize, Type)| format!("{}::elements_mut(output(out, {at})), ", ty.scalar.rust_name());
    let out: String = overload.results().enumerate().map(output).collect();

    let (first, result) = (&signature.params[0], &signature.result);
    let gives_first_type = result
        .as_scalar()
        .is_some_and(|result| (first.ty().base, first.ty().projection) == (result.base, result.projection));
    // Long bodies take most of this crate's build, and the loop that works in place is the same for all.
    let is_left_out = signature.is_reproducible && name != "sin";
    let in_place = if gives_first_type && !is_left_out && first.passing != Passing::Scalar && is_slice(0) {
        format!("Some(|x, out| builtins::{name}::in_place({out}{}))", operands[1..].concat())
    } else {
        "None".to_owned()
    };
    entry(overload, scalars, &format!("builtins::{name}::slice({}{out})", operands.concat()), &in_place)
}

/// For a builtin that has no slice form.
fn scalar_loop(overload: &Overload) -> String {
    let (from, to) = (overload.params[0].scalar.rust_name(), overload.result.scalar.rust_name());
    let call = format!("each::<{from}, {to}>(x[0], out[0], builtins::{})", overload.builtin.name());
    entry(overload, &[], &call, "None")
}

fn entry(overload: &Overload, scalars: &[usize], slice: &str, in_place: &str) -> String {
    format!(
        "Kernel {{ signature: \"{overload}\", scalars: &{scalars:?}, slice: |x, out| {slice}, in_place: {in_place} }}"
    )
}
