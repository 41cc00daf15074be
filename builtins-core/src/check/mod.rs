//! The type checker. It checks a definition at one choice of types, and gives its scalar IR.
//!
//! Checking each instance apart lets a branch on the type be folded first: in `if T::IS_FLOAT`, only
//! the side that `T` takes has to make sense for it.

mod arrays;
mod branches;
mod call;
mod cost;
mod expr;
mod inference;
mod loops;
mod operators;
mod statements;
mod substitute;
mod value;

use std::collections::HashSet;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use cost::{Cost, too_many_steps};
use inference::Inference;
pub(crate) use value::Known;
use value::{Operand, Ty};

use crate::ir::{Builder, Callable, Function, Id, Interpreter};
use crate::parse::Error;
use crate::syntax::{Body, Definition, Mapping, Passing, Signature, Span, Substitute, TypeExpr};
use crate::{Scalar, limits};

/// A shared helper that comes to no more than this on a target is inlined there, since a call costs as much.
pub(crate) const INLINED_HELPER_NODES: usize = 8;

/// A definition whose calls have been bound, which is all that the checker needs of a library.
pub(crate) trait Resolved {
    fn definition(&self) -> &Definition;

    /// `None` for a callee that has mistakes of its own.
    fn callee(&self, name: &str) -> Option<&dyn Resolved>;

    /// A standard definition that a method or an operator stands for.
    fn of_language(&self, name: &str) -> Option<&dyn Resolved>;

    /// The value of each of [`Body::items`].
    fn items(&self) -> &[Arc<Known>];

    /// The result of [`instance`], which may have been kept.
    fn instance(&self, type_args: &[Scalar], array_lanes: u8) -> Result<Arc<Instance>, Vec<Error>>;

    fn signature(&self) -> &Signature {
        &self.definition().signature
    }
}

/// A definition at one choice of types. Its function takes and gives each scalar of an array or tuple apart.
#[derive(Debug)]
pub(crate) struct Instance {
    pub(crate) function: Function<Callee>,
    /// The definition's name and these types, unless it is a helper.
    pub(crate) exported_as: Option<(String, Vec<Scalar>)>,
    /// Its name with these types, if callers share one copy of it.
    pub(crate) shared_as: Option<String>,
    /// For each declared parameter, how it is passed and how many scalars it has.
    pub(crate) passing: Vec<(Passing, usize)>,
    /// How many scalars each result has.
    pub(crate) result_sizes: Vec<usize>,
    result: Ty,
    /// The definition's native mappings that cover these types.
    pub(crate) natives: Vec<Mapping>,
    /// Likewise, its substitutes.
    pub(crate) substitutes: Vec<Substitute<Callee>>,
    /// The widths at which instructions hold: those that it exports, where a caller may have any.
    pub(crate) native_widths: Vec<u8>,
    /// About how many operations it has once calls are inlined.
    expanded_size: usize,
    cost: Cost,
    /// Whether a branch around a call of it may pay.
    is_costly: bool,
}

/// An instance, compared by identity.
#[derive(Clone, Debug)]
pub(crate) struct Callee(pub(crate) Arc<Instance>);

impl PartialEq for Callee {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Callee {}

impl Hash for Callee {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

impl Callable for Callee {
    fn body(&self) -> Option<&Function<Callee>> {
        Some(&self.0.function)
    }
}

/// The errors are empty where only a callee is at fault.
pub(crate) fn instance(
    builtin: &dyn Resolved,
    type_args: &[Scalar],
    array_lanes: u8,
) -> Result<Instance, Vec<Error>> {
    let Definition { signature, mappings, substitutes, exported, is_shared, .. } = builtin.definition();
    let (mut inference, mut round) = (Inference::default(), 0);
    let (mut checker, lowered) = loop {
        let mut checker = Checker::new(builtin, type_args, array_lanes, inference);
        let lowered = checker.function();
        round += 1;
        if !checker.inference.needs_round(round < limits::INFERENCE_ROUNDS) {
            break (checker, lowered);
        }
        inference = checker.inference;
    };
    let has_array_width = signature.widths_of(Passing::Whole).contains(&array_lanes);
    let substitutes = checker.substitutes(if has_array_width { substitutes } else { &[] });
    if checker.expanded_size > limits::EXPANDED_OPERATIONS {
        checker.errors.push(cost::too_many_operations(signature.name.span));
    }
    let (Ok((params, result, ids)), [], false) = (lowered, &checker.errors[..], checker.callee_failed) else {
        return Err(checker.errors);
    };
    let is_native = |mapping: &&Mapping| mapping.native && has_array_width && mapping.covers(type_args);
    let function = checker.ir.finish(&ids);
    let cost = Cost::of(&function, &substitutes).within_limits(signature.name.span).map_err(|it| vec![it])?;
    let has_costly_helper = substitutes.iter().flat_map(Substitute::helpers).any(|helper| helper.0.is_costly);
    let types = type_args.iter().map(|scalar| scalar.rust_name());
    let name_and_types = Vec::from_iter([signature.name.text.as_str()].into_iter().chain(types)).join("_");
    Ok(Instance {
        is_costly: *is_shared || has_costly_helper || function.nodes.iter().any(branches::is_costly),
        function,
        exported_as: exported.then(|| (signature.name.text.clone(), type_args.to_vec())),
        shared_as: is_shared.then_some(name_and_types),
        passing: signature.params.iter().zip(params).map(|(param, ty)| (param.passing, ty.size())).collect(),
        result_sizes: if let Ty::Tuple(parts) = &result {
            parts.iter().map(Ty::size).collect()
        } else {
            vec![ids.len()]
        },
        result,
        natives: mappings.iter().filter(is_native).cloned().collect(),
        substitutes,
        native_widths: signature.widths_of(Passing::Lanes).to_vec(),
        expanded_size: checker.expanded_size,
        cost,
    })
}

/// The value of a `const` item, which is a definition with no parameters.
pub(crate) fn constant(item: &dyn Resolved) -> Result<Known, Vec<Error>> {
    let instance = instance(item, &[], 1)?;
    let bits =
        Interpreter::new(&instance.function).run_all(&[]).iter().map(|value| value.lanes()[0]).collect();
    Ok(Known { name: item.signature().name.text.as_str().into(), ty: instance.result, bits })
}

/// Stands for the value of an expression whose mistake is already on record.
#[derive(Clone, Copy)]
struct Reported;

type Checked<T> = Result<T, Reported>;

struct Checker<'a> {
    builtin: &'a dyn Resolved,
    body: &'a Body,
    type_args: &'a [Scalar],
    array_lanes: u8,
    ir: Builder<Callee>,
    /// The present value of each local, and then the flags of the innermost loop.
    variables: Vec<Checked<Operand>>,
    inference: Inference,
    /// How many copies of the present statement the unrolled loops around it make.
    unrolled_turns: u64,
    expanded_size: usize,
    shared_callees: HashSet<Callee>,
    callee_failed: bool,
    errors: Vec<Error>,
}

impl<'a> Checker<'a> {
    fn new(
        builtin: &'a dyn Resolved,
        type_args: &'a [Scalar],
        array_lanes: u8,
        inference: Inference,
    ) -> Self {
        let body = &builtin.definition().body;
        Checker {
            builtin,
            body,
            type_args,
            array_lanes,
            ir: Builder::default(),
            variables: vec![Err(Reported); body.locals.len() + 2],
            inference,
            unrolled_turns: 1,
            expanded_size: 0,
            shared_callees: HashSet::new(),
            callee_failed: false,
            errors: Vec::new(),
        }
    }

    /// The types of the parameters and of the result, and the result's scalars.
    fn function(&mut self) -> Checked<(Vec<Ty>, Ty, Vec<Id>)> {
        let (signature, mut params) = (self.builtin.signature(), Vec::new());
        for (local, param) in signature.params.iter().enumerate() {
            let ty = self.resolve_shape(&param.shape)?;
            let mut ids =
                ty.scalars().into_iter().map(|scalar| self.ir.param(scalar.into(), &param.name.text));
            self.variables[local] = Ok(ty.assemble(&mut ids));
            params.push(ty);
        }
        let expected = self.resolve_shape(&signature.result)?;
        let result = self.expect_value(&self.body.value, &expected)?;
        Ok((params, self.type_of(&result), self.flatten(&result)?))
    }

    fn fail<T>(&mut self, error: Error) -> Checked<T> {
        self.errors.push(error);
        Err(Reported)
    }

    /// Counts operations against the limit, and stops the work once it is passed.
    fn spend(&mut self, operations: usize) -> Checked<()> {
        self.expanded_size += operations;
        if self.expanded_size > limits::EXPANDED_OPERATIONS { Err(Reported) } else { Ok(()) }
    }

    fn resolve(&self, ty: &TypeExpr) -> Scalar {
        ty.resolve(self.type_args)
    }

    fn scalar_of(&self, id: Id) -> Scalar {
        self.ir.ty(id).scalar
    }

    /// An error about types, which says what the type parameters were.
    fn type_error(&self, span: Span, message: String) -> Error {
        let params = self.builtin.signature().type_params.iter().zip(self.type_args);
        let given: Vec<String> =
            params.map(|(p, arg)| format!("`{}` is `{}`", p.name.text, arg.rust_name())).collect();
        let context =
            if given.is_empty() { String::new() } else { format!(" (where {})", given.join(" and ")) };
        Error::new(span, message + &context)
    }
}
