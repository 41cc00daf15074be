//! Short bodies for the widths that a kernel seems not to use. A macro from `-D` could still reach one, so it must
//! exist and be right; but a kernel pays for every line that it parses.

use builtins_core::Type;
use builtins_core::syntax::Passing;

use super::function::Function;
use crate::backend::c_like::Code;

/// `function` as a call of its scalar overload for each lane, if one of `siblings` is that and the result is shorter.
pub(super) fn code(name: &str, function: &Function, siblings: &[Function]) -> Option<Code> {
    let (overload, [form]) = (function.overload, &function.forms[..]) else { return None };
    let signature = overload.builtin.signature();
    // A scalar's truth is 1, and a lane's is its top bit.
    let is_lane_wise = !signature.result.first().is_bool()
        && signature.params.iter().all(|param| !param.ty().is_bool() && param.passing != Passing::Whole);
    let is_its_scalar = |other: &Function| {
        other.overload.name == overload.name
            && other.overload.types().eq(overload.types().map(|ty| Type::from(ty.scalar)))
            && other.requires == function.requires
    };
    if !is_lane_wise || !siblings.iter().any(is_its_scalar) {
        return None;
    }
    let call = |lane: u8| {
        let argument = |(name, ty): (&str, &Type)| match ty.is_vector() {
            true => format!("{name}.s{lane:x}"),
            false => name.to_owned(),
        };
        let arguments = form.code.param_names().zip(&overload.params).map(argument);
        format!("{name}({})", Vec::from_iter(arguments).join(", "))
    };
    let calls = Vec::from_iter((0..overload.lanes).map(call)).join(", ");
    let block = format!("{{ return ({})({calls}); }}", overload.result);
    (block.len() < form.code.block.len()).then(|| Code { block, ..form.code.clone() })
}
