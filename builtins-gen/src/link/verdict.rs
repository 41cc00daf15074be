//! What becomes of an instruction, by its types, its decorations and the modes that it runs under.

use std::collections::HashMap;
use std::rc::Rc;

use builtins_core::Scalar;
use builtins_core::expand::Lowering;
use builtins_core::ir::{self, Function};
use builtins_core::library::Library;
use builtins_core::overload::Overload;
use builtins_core::syntax::{Access, InstructionSet};
use rspirv::spirv::{FPRoundingMode, GlslStd450Op, Op, OpenclStd100Op, Word};

use super::catalog::Catalog;
use super::claims::Claims;
use super::lower::{self, Call, Lowerer};
use super::module::{Asked, Modes, Module, Trust};
use super::operands::Types;
use super::{LinkOptions, rewrite};
use crate::backend::spirv::grammar::Opcode;
use crate::backend::spirv::{Conversion, Flavor, instruction, sole_instruction};
use crate::library::USER_FAMILY;
use crate::{Error, Profile};

/// All that decides about an instruction.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Form {
    pub(super) opcode: Opcode,
    pub(super) conversion: Conversion,
    pub(super) types: Types,
    pub(super) modes: Modes,
}

#[derive(Clone)]
pub(super) enum Verdict {
    /// It stays the driver's.
    Left,
    /// It stays, since it is the overload's body.
    Kept(Rc<Overload>),
    Replaced(Rc<Replacement>),
}

#[derive(Clone)]
pub(super) struct Replacement {
    pub(super) overload: Overload,
    modes: Modes,
    flushes: bool,
    pub(super) has_drivers_division: bool,
}

pub(super) struct Judge<'a> {
    module: &'a Module<'a>,
    profile: Profile,
    pub(super) lowerer: Lowerer<'a>,
    claims: Claims<'a>,
    catalog: Catalog<'a>,
    verdicts: HashMap<Form, Verdict>,
}

impl<'a> Judge<'a> {
    pub(super) fn new(
        library: &'a Library,
        module: &'a Module<'a>,
        options: &'a LinkOptions,
    ) -> Result<Judge<'a>, Error> {
        Ok(Judge {
            module,
            profile: options.profile,
            lowerer: Lowerer::new(module, options),
            claims: Claims::new(library, options)?,
            catalog: Catalog::new(library),
            verdicts: HashMap::new(),
        })
    }

    /// Whether any definition names the instruction.
    pub(super) fn knows(&self, opcode: Opcode) -> bool {
        self.claims.has(opcode)
    }

    /// How an instruction meets memory, if it is a load or a store that a definition names.
    pub(super) fn access(&self, opcode: Opcode) -> Option<Access> {
        self.claims.access(opcode)
    }

    pub(super) fn verdict(&mut self, form: Form) -> Result<Verdict, Error> {
        if let Some(known) = self.verdicts.get(&form) {
            return Ok(known.clone());
        }
        let verdict = match self.replacement(&form) {
            None => Verdict::Left,
            Some(replacement) => {
                let (replacement, body) = self.with_division(replacement)?;
                let sole = sole_instruction(self.module.environment, &body).filter(|it| it.0 == form.opcode);
                let spreads = body.nodes.iter().any(|node| matches!(node.op, ir::Op::Splat(_)));
                match (sole, self.profile) {
                    (Some(_), Profile::Native) => Verdict::Left,
                    // Under such modes nothing binds it.
                    (Some(_), _) if !lower::is_trusted(&body, form.modes, Trust::Usual) => Verdict::Left,
                    // An exact body may add a decoration, or spread a scalar that stands beside vectors.
                    (Some((_, needed)), _) if needed.is_among(form.conversion) && !spreads => {
                        Verdict::Kept(replacement.overload.into())
                    }
                    _ => Verdict::Replaced(replacement.into()),
                }
            }
        };
        self.verdicts.insert(form, verdict.clone());
        Ok(verdict)
    }

    /// `None` if no definition can stand in, under every entry point that reaches the instruction.
    fn replacement(&mut self, Form { opcode, conversion, types, modes }: &Form) -> Option<Replacement> {
        if !types.params.iter().chain(&types.results).all(|&ty| self.module.can_compute_with(ty)) {
            return None;
        }
        let (mut conversion, mut flushes) = (*conversion, false);
        if let Some(mode) = modes.of(types.results[0].scalar) {
            let converts =
                [Op::FConvert, Op::ConvertSToF, Op::ConvertUToF].map(Opcode::from).contains(opcode);
            let stores_rounded =
                self.access(*opcode).is_some_and(|it| it.stores) && types.params != types.results;
            match mode.rounding {
                Asked::ByAll(FPRoundingMode::RTE) => {}
                _ if conversion.rounding.is_some() => {}
                Asked::ByAll(directed) if converts && self.profile == Profile::Exact => {
                    conversion.rounding = Some(directed);
                }
                _ if converts || stores_rounded || scales(*opcode) => return None,
                _ => {}
            }
            // OpenCL.std has instructions that only move bits, and Vulkan's list has none.
            if self.module.environment.flavor == Flavor::Shader || converts {
                let Asked::ByAll(asked) = mode.flushes else { return None };
                flushes = asked;
            }
        }
        // In a kernel it is LLVM's `frem`, which is exact.
        let is_exact_remainder =
            self.module.environment.flavor == Flavor::Kernel && *opcode == Op::FRem.into();
        let fmod = Opcode { set: InstructionSet::OpenClStd, number: OpenclStd100Op::fmod as Word };
        let overload = self.claims.find(
            if is_exact_remainder { fmod } else { *opcode },
            conversion,
            types,
            &mut self.catalog,
        )?;
        // These promise a result that is rounded to nearest, which some of their bodies would give in any mode.
        let is_directed = modes
            .of(overload.result.scalar)
            .is_some_and(|it| it.rounding != Asked::ByAll(FPRoundingMode::RTE));
        if is_directed
            && overload.builtin.is_replaced_on_request()
            && overload.expand(&Lowering::default()).has_float_arithmetic()
        {
            return None;
        }
        Some(Replacement { overload, modes: *modes, flushes, has_drivers_division: false })
    }

    /// The replacement and its body. A correctly rounded quotient can be as large as a whole shader, so the
    /// default families have one only where the module's own divisions are replaced too.
    fn with_division(&mut self, replacement: Replacement) -> Result<(Replacement, Function), Error> {
        let (body, builtin) = (self.body(&replacement, &[])?, &replacement.overload.builtin);
        let is_default = !builtin.is_replaced_on_request() && builtin.source().family != USER_FAMILY;
        if is_default && lower::divides_floats(&body) && !self.replaces_division() {
            let plain = Replacement { has_drivers_division: true, ..replacement.clone() };
            let plain_body = self.body(&plain, &[])?;
            if rewrite::length(&plain_body) < rewrite::length(&body) {
                return Ok((plain, plain_body));
            }
        }
        Ok((replacement, body))
    }

    fn replaces_division(&mut self) -> bool {
        let types = Types { params: vec![Scalar::F32.into(); 2], results: vec![Scalar::F32.into()] };
        self.claims.find(Op::FDiv.into(), Conversion::default(), &types, &mut self.catalog).is_some()
    }

    /// What stands in for an instruction with these constant operands.
    pub(super) fn body(&self, of: &Replacement, constants: &[Option<u64>]) -> Result<Function, Error> {
        let lower = |constants| {
            self.lowerer.body(
                &of.overload,
                Call { constants, has_drivers_division: of.has_drivers_division, ..Call::default() },
                of.modes,
            )
        };
        let mut body = lower(&[])?;
        // Constants fold to nearest even and keep their denormals.
        if constants.iter().any(Option::is_some) && lower::is_trusted(&body, of.modes, Trust::Usual) {
            body = lower(constants)?;
        }
        if self.module.environment.flavor == Flavor::Shader
            && lower::is_trusted(&body, of.modes, Trust::IeeeInCore)
        {
            body = rewrite::selecting_floats(body);
        }
        Ok(if of.flushes { rewrite::flushed(body) } else { body })
    }

    /// Whether a second link would leave each instruction of a body alone, in a function of the module's own.
    pub(super) fn would_stay(&mut self, body: &Function, of: &Replacement) -> Result<bool, Error> {
        const NO_FLAGS: Word = 0;
        let environment = self.module.environment;
        for node in &body.nodes {
            let Some((opcode, conversion)) = instruction(environment, body, node) else { continue };
            if !self.knows(opcode) {
                continue;
            }
            let params =
                node.op.operands().into_iter().map(|id| environment.stored_as(body[id].ty)).collect();
            let types = Types { params, results: vec![environment.stored_as(node.ty)] };
            let form = Form { opcode, conversion, types, modes: of.modes.with_flags(NO_FLAGS) };
            if matches!(self.verdict(form)?, Verdict::Replaced(_)) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// Whether it is `ldexp`, which rounds a denormal result as the entry point says.
fn scales(opcode: Opcode) -> bool {
    opcode == Opcode { set: InstructionSet::GlslStd, number: GlslStd450Op::Ldexp as Word }
        || opcode == Opcode { set: InstructionSet::OpenClStd, number: OpenclStd100Op::ldexp as Word }
}
