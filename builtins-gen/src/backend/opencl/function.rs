//! One overload as OpenCL C.

use builtins_core::expand::{Lowering, Tier};
use builtins_core::ir::{self, Instruction};
use builtins_core::overload::Overload;
use builtins_core::syntax::InstructionSet;
use builtins_core::{Scalar, Type};

use super::Instructions;
use super::body::{Bodies, Body, condition};
use super::dialect::is_cast;
use super::wrappers::Wrapper;
use crate::backend::c_like::Code;
use crate::backend::pointers::{self, Memory, Space};
use crate::backend::without_inner_bfloat;
use crate::job::Job;
use crate::{Error, symbol};

const PASSING: Lowering = Lowering { machine: None, char_bool_vectors: true };

pub(super) struct Function<'a> {
    /// In [`Job::overloads`].
    pub(super) position: usize,
    pub(super) overload: &'a Overload,
    pub(super) requires: Vec<String>,
    pub(super) calls_library: bool,
    pub(super) has_barriers: bool,
    /// The name and definition of a static function that the forms call.
    pub(super) inner: Option<(String, String)>,
    /// One for each of [`pointers::forms`].
    pub(super) forms: Vec<Form>,
}

pub(super) struct Form {
    pub(super) space: Option<Space>,
    pub(super) symbol: String,
    pub(super) code: Code,
}

pub(super) fn expanded(job: &Job, instructions: &dyn Instructions, overload: &Overload) -> ir::Function {
    expanded_without(None, job, instructions, overload)
}

/// With no instruction that takes or gives the `lacking` type.
fn expanded_without(
    lacking: Option<Scalar>,
    job: &Job,
    instructions: &dyn Instructions,
    overload: &Overload,
) -> ir::Function {
    let accepts = |instruction: &Instruction, operands: &[Type], result: Type| {
        match operands {
            _ if operands.iter().chain([&result]).any(|ty| Some(ty.scalar) == lacking) => false,
            [from] if is_cast(instruction, result) => {
                from.scalar != Scalar::Bool && from.lanes == result.lanes
            }
            // The default output serves compilers that have no library to call.
            _ if instruction.set == InstructionSet::OpenCl && job.tier() == Tier::Exact => false,
            _ => instructions.accepts(instruction, operands, result),
        }
    };
    overload.expand(&Lowering { machine: job.machine(instructions.sets(), &accepts), ..PASSING })
}

impl<'a> Function<'a> {
    /// Every overload of `job` that OpenCL has the types for. `bodies` then has what they share.
    pub(super) fn all(
        job: &'a Job,
        instructions: &dyn Instructions,
        bodies: &mut Bodies,
    ) -> Result<Vec<Function<'a>>, Error> {
        let overloads = job.opencl_overloads().into_iter();
        overloads.map(|(position, _)| Function::new(job, position, instructions, bodies)).collect()
    }

    fn new(
        job: &'a Job,
        position: usize,
        instructions: &dyn Instructions,
        bodies: &mut Bodies,
    ) -> Result<Function<'a>, Error> {
        let overload = &job.overloads[position];
        let memory = Memory::of(overload);
        let lower = |lacking| {
            let ir = without_inner_bfloat(overload, expanded_without(lacking, job, instructions, overload))?;
            Ok::<_, Error>(memory.iter().fold(ir, pointers::half_as_bits))
        };
        let ir = lower(None)?;
        // Where only memory has a half, a device with that type gets its instructions, and others go without.
        let plain = memory.filter(|it| it.is_half_as_bits).map(|_| lower(Some(Scalar::F16))).transpose()?;
        let plain = plain.filter(|plain| *plain != ir).map(|plain| bodies.print(overload, plain));
        let stored = if memory.is_some_and(|it| it.stores) { ir[ir.result()].ty } else { ir.params()[0].ty };
        let is_needed = memory.map_or(!overload.further.is_empty(), |_| ir.nodes.len() > 1);
        let mut body = bodies.print(overload, ir);

        let name = symbol::flat(&format!("BUILTINS_BODY_{}", job.name(overload)), overload.params.clone());
        let form = |form: &pointers::Form, code| Form {
            space: form.space,
            symbol: job.form_symbol(overload, form, &PASSING, Scalar::U64),
            code,
        };
        let forms = Vec::from_iter(pointers::forms(overload).iter().map(|it| {
            let wrapper = Wrapper { body: &body.printed, inner: is_needed.then_some(&name) };
            match (it.space, &memory) {
                (Some(space), Some(memory)) => form(it, wrapper.access(space, memory, stored)),
                (Some(space), None) => form(it, wrapper.further(space)),
                (None, _) => form(it, Code::of_body(&mut body.printed)),
            }
        }));
        Ok(Function {
            position,
            overload,
            requires: plain.as_ref().unwrap_or(&body).requires.clone(),
            calls_library: body.calls_library,
            has_barriers: body.has_barriers || plain.as_ref().is_some_and(|it| it.has_barriers),
            inner: is_needed.then(|| (name.clone(), inner(&name, body, plain))),
            forms,
        })
    }
}

/// The definition of `body`, and of `plain` for the devices that lack a type of that.
fn inner(name: &str, body: Body, plain: Option<Body>) -> String {
    let has_types = condition(&body.requires);
    let definition = |mut body: Body| {
        Code::of_body(&mut body.printed)
            .definition("static inline __attribute__((always_inline, unused))", name)
    };
    match plain.filter(|_| !has_types.is_empty()) {
        Some(plain) => format!("#if {has_types}\n{}\n#else\n{}\n#endif", definition(body), definition(plain)),
        None => definition(body),
    }
}
