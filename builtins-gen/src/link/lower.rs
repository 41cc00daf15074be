//! An overload's body for one place in a module, with only the instructions that can be trusted there.

use builtins_core::Scalar;
use builtins_core::expand::{Lowering, Tier};
use builtins_core::ir::{self, Binary, Function};
use builtins_core::overload::Overload;
use builtins_core::syntax::InstructionSet;
use rspirv::spirv::{FPRoundingMode, Word};

use super::LinkOptions;
use super::module::{Asked, Modes, Module, Trust};
use crate::backend::spirv::Bodies;
use crate::{Error, Feature, Profile};

#[derive(Clone, Copy)]
pub(super) struct Lowerer<'a> {
    module: &'a Module<'a>,
    options: &'a LinkOptions,
}

/// How a body is called.
#[derive(Clone, Copy, Default)]
pub(super) struct Call<'a> {
    pub(super) char_bool_vectors: bool,
    /// The bits of the leading arguments, where all their lanes have the same constant.
    pub(super) constants: &'a [Option<u64>],
    pub(super) has_drivers_division: bool,
}

impl<'a> Lowerer<'a> {
    pub(super) fn new(module: &'a Module<'a>, options: &'a LinkOptions) -> Lowerer<'a> {
        Lowerer { module, options }
    }

    pub(super) fn modes_in(self, function: Word) -> Modes {
        let modes = self.module.modes_in(function);
        if self.options.features.contains(&Feature::Ieee) { modes.declared_ieee() } else { modes }
    }

    pub(super) fn body(self, overload: &Overload, call: Call, modes: Modes) -> Result<Function, Error> {
        Ok(self.module.environment.writable(overload, self.expanded(overload, call, modes)?))
    }

    fn expanded(self, overload: &Overload, call: Call, modes: Modes) -> Result<Function, Error> {
        let bodies = Bodies::new(self.module.environment, self.options.profile, &self.options.features);
        let Call { char_bool_vectors, has_drivers_division, .. } = call;
        let bodies = Bodies { char_bool_vectors, has_drivers_division, ..bodies };
        let expand = |tier| Bodies { tier, ..bodies }.expand(overload, call.constants);
        if self.options.profile == Profile::Native {
            return expand(Some(Tier::Native));
        }
        let own_types = overload.types().map(|ty| ty.scalar);
        if least_trust(own_types, modes).is_some_and(|trust| trust >= Trust::IeeeInCore) {
            let body = expand(Some(Tier::Ieee))?;
            let needed = if has_glsl_floats(&body) { Trust::Ieee } else { Trust::IeeeInCore };
            if is_trusted(&body, modes, needed) {
                return Ok(body);
            }
        }
        let body = expand(Some(Tier::Exact))?;
        if is_trusted(&body, modes, Trust::Usual) {
            return Ok(body);
        }
        // A bare body divides as the device does. The formula that mends that needs only rounding to nearest.
        let bare = expand(None)?;
        if !has_drivers_division && divides_floats(&bare) && rounds_to_nearest(&body, modes) {
            return Bodies { sets: &[], tier: Some(Tier::Exact), ..bodies }.expand(overload, call.constants);
        }
        Ok(bare)
    }

    /// Whether a kernel that reaches this body must forbid contraction. An exact mapping needs no such mode.
    pub(super) fn has_arithmetic(self, overload: &Overload, body: &Function) -> bool {
        let computes = |function: &Function| {
            function
                .all_nodes()
                .any(|node| matches!(node.op, ir::Op::Binary(..)) && node.ty.scalar.is_float())
        };
        computes(body)
            && (self.options.profile == Profile::Native || computes(&overload.expand(&Lowering::default())))
    }
}

/// `None` if none of the types is a float.
fn least_trust(scalars: impl Iterator<Item = Scalar>, modes: Modes) -> Option<Trust> {
    scalars.filter_map(|scalar| modes.of(scalar)).map(|mode| mode.trust()).min()
}

/// A body may work in other float types than it takes and gives.
pub(super) fn is_trusted(body: &Function, modes: Modes, needed: Trust) -> bool {
    least_trust(body.all_nodes().map(|node| node.ty.scalar), modes).is_none_or(|trust| trust >= needed)
}

fn rounds_to_nearest(body: &Function, modes: Modes) -> bool {
    let mut floats = body.all_nodes().filter_map(|node| modes.of(node.ty.scalar));
    floats.all(|mode| mode.rounding == Asked::ByAll(FPRoundingMode::RTE))
}

pub(super) fn divides_floats(body: &Function) -> bool {
    body.all_nodes()
        .any(|node| matches!(node.op, ir::Op::Binary(Binary::Div, ..)) && node.ty.scalar.is_float())
}

fn has_glsl_floats(body: &Function) -> bool {
    body.lines().into_iter().any(|line| {
        line.nodes.iter().any(|node| match &node.op {
            ir::Op::Call(called, args) if called.set == InstructionSet::GlslStd => {
                args.iter().any(|&arg| line[arg].ty.scalar.is_float())
            }
            _ => false,
        })
    })
}
