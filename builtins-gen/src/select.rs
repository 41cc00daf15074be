//! `--only`, `--types` and `--widths`: which overloads are wanted.

use std::collections::{BTreeSet, HashSet};

use builtins_core::library::{Builtin, Library};
use builtins_core::overload::Overload;
use builtins_core::suggest::did_you_mean;
use builtins_core::syntax::{InOpenCl, Passing, Projection};
use builtins_core::{Scalar, WIDTHS};

use crate::backend::pointers::Memory;
use crate::job::Job;
use crate::library::USER_FAMILY;
use crate::{Error, Options, Target};

/// What `--only` takes for every family.
pub const EVERYTHING: &str = "everything";

pub(crate) fn overloads(library: &Library, options: &Options) -> Result<Vec<Overload>, Error> {
    let types = options.types.iter().map(|name| scalar_named(name)).collect::<Result<Vec<_>, _>>()?;
    options.widths.iter().try_for_each(|&width| check_width(width))?;
    let mut selected = named(library, &options.only, options.has_every_family(&options.targets))?;
    selected.retain(|overload| {
        let builtin = &overload.builtin;
        (!options.standard_only
            || *builtin.in_opencl() != InOpenCl::No
            || builtin.source().family == USER_FAMILY)
            && (types.is_empty() || subject_types(overload).iter().all(|ty| types.contains(ty)))
            && (options.widths.is_empty()
                || widths(overload).iter().all(|&width| options.widths.contains(&width.into())))
    });
    if selected.is_empty() {
        let hint = match options.standard_only {
            true => "`--standard-only` leaves out the builtins that OpenCL C lacks",
            false => "`builtins-gen list` shows the signatures",
        };
        return Err(
            Error::arguments("no overload has these names, types and widths together").hint(hint.to_owned())
        );
    }
    Ok(selected)
}

/// The overloads of `job` that need, on these targets, no optional type but those that it lists.
pub(crate) fn within_types(job: &Job, targets: &[Target]) -> Result<Vec<Overload>, Error> {
    let listed = job.options.types.iter().map(|name| scalar_named(name)).collect::<Result<Vec<_>, _>>()?;
    // A device that has an integer has it with and without a sign.
    let is_same = |a: Scalar, b: Scalar| a == b || a.is_int() && b.is_int() && a.bits() == b.bits();
    let is_there = |scalar: Scalar| {
        scalar == Scalar::Bool
            || scalar.bits() == 32
            || listed.is_empty()
            || listed.iter().any(|&it| is_same(it, scalar))
    };
    let mut kept = Vec::new();
    for overload in &job.overloads {
        let bodies = targets.iter().filter(|it| it.takes(overload)).map(|it| it.expand(job, overload));
        let bodies = bodies.collect::<Result<Vec<_>, _>>()?;
        let is_only_stored = Memory::of(overload).is_some_and(|it| it.is_half_as_bits);
        let used = bodies.iter().flat_map(|body| body.all_nodes()).map(|node| node.ty.scalar);
        if used.map(|it| if is_only_stored && it == Scalar::F16 { Scalar::U16 } else { it }).all(is_there) {
            kept.push(overload.clone());
        }
    }
    if kept.is_empty() && !job.overloads.is_empty() {
        return Err(Error::arguments("every selected overload needs a type that `--types` does not list")
            .hint(
                "list the integer of a float's width too: `long` with `double`, `short` with `half`"
                    .to_owned(),
            ));
    }
    Ok(kept)
}

/// The names that `--only` lists, all of them known.
pub(crate) struct Only<'a>(HashSet<&'a str>);

impl<'a> Only<'a> {
    pub(crate) fn new(library: &Library, only: &'a [String]) -> Result<Only<'a>, Error> {
        let families: BTreeSet<&str> = library.builtins().iter().flat_map(|it| it.families()).collect();
        let is_known =
            |name: &str| name == EVERYTHING || families.contains(name) || library.get(name).is_some();
        let Some(unknown) = only.iter().find(|name| !is_known(name)) else {
            return Ok(Only(only.iter().map(String::as_str).collect()));
        };
        let hint = unexported(library, unknown).or_else(|| {
            did_you_mean(unknown, families.into_iter().chain(library.names()).chain([EVERYTHING]))
        });
        Err(Error::arguments(format!("no builtin or family is named `{unknown}`")).hint(hint))
    }

    pub(crate) fn names(&self, overload: &Overload) -> bool {
        self.names_all_of(&overload.builtin) || self.0.contains(overload.name.as_str())
    }

    fn names_all_of(&self, builtin: &Builtin) -> bool {
        let own = [EVERYTHING, builtin.name()].into_iter().chain(builtin.signature().alias.as_deref());
        own.chain(builtin.families()).any(|name| self.0.contains(name))
    }
}

/// Why a name that the user has reason to expect is not there.
pub(crate) fn unexported(library: &Library, name: &str) -> Option<String> {
    const RULE: &str = "only a plain `pub fn` with `#[builtin]` is exported";
    let mut own_helpers = library.helpers().iter().filter(|it| it.source().family == USER_FAMILY).peekable();
    if name != USER_FAMILY {
        let helper = own_helpers.find(|helper| helper.name() == name)?;
        Some(format!("in {}, `{name}` is a helper: {RULE}", helper.source().path))
    } else if own_helpers.peek().is_some() {
        Some(format!("your definitions are all helpers: {RULE}"))
    } else {
        Some(format!("that family holds the builtins of `--defs`, and there are none: {RULE}"))
    }
}

fn named(library: &Library, names: &[String], has_every_family: bool) -> Result<Vec<Overload>, Error> {
    let only = Only::new(library, names)?;
    let partly_wanted: HashSet<&str> =
        names.iter().filter_map(|name| Some(library.get(name)?.name())).collect();
    let mut selected = Vec::new();
    for builtin in library.builtins() {
        if names.is_empty() && (has_every_family || !builtin.is_on_request()) || only.names_all_of(builtin) {
            selected.extend(builtin.overloads());
        } else if partly_wanted.contains(builtin.name()) {
            selected.extend(builtin.overloads().into_iter().filter(|overload| only.names(overload)));
        }
    }
    Ok(selected)
}

pub(crate) fn scalar_named(name: &str) -> Result<Scalar, Error> {
    Scalar::from_name(name).ok_or_else(|| {
        let names = Scalar::ALL.into_iter().flat_map(|scalar| [scalar.opencl_name(), scalar.rust_name()]);
        Error::arguments(format!("no scalar type is named `{name}`")).hint(did_you_mean(name, names))
    })
}

fn check_width(width: u32) -> Result<(), Error> {
    match WIDTHS.into_iter().map(u32::from).min_by_key(|valid| valid.abs_diff(width)) {
        Some(nearest) if nearest != width => {
            Err(Error::arguments(format!("no vector has the width {width}"))
                .hint(format!("did you mean `{nearest}`? The widths are 1, 2, 3, 4, 8 and 16")))
        }
        _ => Ok(()),
    }
}

/// The types that an overload is *of*: `isnan(float)` is one of float, not of int, and so are `nan(uint)`
/// and `vload_half`.
fn subject_types(overload: &Overload) -> Vec<Scalar> {
    let makes_a_float = overload.builtin.signature().result.first().projection == Some(Projection::Float);
    if makes_a_float || Memory::of(overload).is_some_and(|it| !it.stores && it.is_half_as_bits) {
        vec![overload.result.scalar]
    } else if overload.type_args.is_empty() {
        vec![overload.params[0].scalar]
    } else {
        overload.type_args.clone()
    }
}

/// Those of its arrays, and of its lane-wise parameters unless an array result keeps them scalars.
fn widths(overload: &Overload) -> Vec<u8> {
    let signature = overload.builtin.signature();
    let shapes = signature.params.iter().map(|param| &param.shape).chain(signature.result.parts());
    let has_lanes = signature.params.iter().any(|param| param.passing == Passing::Lanes);
    let lanes = (has_lanes && !signature.result.has_array()).then_some(overload.lanes);
    shapes.filter_map(|shape| shape.vector_width(overload.array_lanes)).chain(lanes).collect()
}
