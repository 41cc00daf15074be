//! Rare lanes among ordinary ones. The usual cases are so awkward that packed code seldom gets to keep a result.

use builtins_core::expand::Lowering;
use builtins_core::ir::{Interpreter, Op};
use builtins_core::overload::Overload;
use builtins_core::{Type, Value};
use builtins_gen::internal::inputs;
use builtins_slices::Workspace;

use crate::{Case, assert_all_pass, overloads, slices, values, with_results};

/// The elements in the longest stride of a slice loop.
const STRIDE: usize = 256;

/// Scalar arguments, by whether the interpreter goes down a rare path for them.
struct Lanes {
    rare: Vec<Vec<Value>>,
    ordinary: Vec<Vec<Value>>,
}

impl Lanes {
    /// `None` unless this is a scalar overload with a rare path.
    fn of(overload: &Overload) -> Option<Lanes> {
        if overload.lanes > 1 || overload.builtin.signature().has_arrays() {
            return None;
        }
        let mut function = overload.expand(&Lowering::default());
        let condition = |op: &Op| match op {
            Op::Branch(branch) if branch.is_rare => Some(branch.condition),
            _ => None,
        };
        function.results = function.nodes.iter().filter_map(|node| condition(&node.op)).collect();
        function.results.first()?;
        let mut interpreter = Interpreter::new(&function);
        let is_rare = |args: &Vec<Value>| interpreter.run_all(args).iter().any(|holds| holds.lanes() == [1]);
        let (rare, ordinary): (Vec<_>, Vec<_>) = inputs::cases(overload, 2).into_iter().partition(is_rare);
        // Such a body is that of float, whose rare arguments a half may not reach.
        if rare.is_empty()
            && overload.builtin.signature().is_reproducible
            && overload.result.scalar.bits() == 16
        {
            return None;
        }
        assert!(!rare.is_empty() && !ordinary.is_empty(), "the cases of {overload} all take one path");
        Some(Lanes { rare, ordinary })
    }

    /// Cases of a vector overload that, end to end, have rare lanes where `pattern` says.
    fn mixed(&self, overload: &Overload, pattern: impl Iterator<Item = bool>) -> Vec<Case> {
        let (mut rare, mut ordinary) = (self.rare.iter().cycle(), self.ordinary.iter().cycle());
        let lanes =
            Vec::from_iter(pattern.filter_map(|is_rare| if is_rare { rare.next() } else { ordinary.next() }));
        let args = |lanes: &[&Vec<Value>]| {
            let arg = |(param, &ty): (usize, &Type)| Value::from_fn(ty, |lane| lanes[lane][param].lanes()[0]);
            overload.params.iter().enumerate().map(arg).collect()
        };
        with_results(overload, lanes.chunks_exact(overload.lanes.into()).map(args))
    }
}

/// Runs `check` on each vector overload of a builtin that has a rare path.
fn with_each_vector_overload(mut check: impl FnMut(&Overload, &Lanes) -> Result<(), String>) {
    let (overloads, mut outcomes) = (overloads(), Vec::new());
    for (scalar, lanes) in overloads.iter().filter_map(|overload| Some((overload, Lanes::of(overload)?))) {
        let is_wider = |overload: &&Overload| {
            let params = overload.params.iter().map(|ty| ty.scalar.with_lanes(1));
            overload.builtin.name() == scalar.builtin.name()
                && overload.type_args == scalar.type_args
                && overload.params.iter().all(|ty| ty.is_vector())
                && params.eq(scalar.params.iter().copied())
        };
        outcomes.extend(overloads.iter().filter(is_wider).map(|overload| check(overload, &lanes)));
    }
    let is_narrowed = std::env::var_os(builtins_oracle::ONLY_VARIABLE).is_some();
    assert!(is_narrowed || !outcomes.is_empty(), "no builtin has a rare path");
    assert_all_pass(outcomes.into_iter());
}

#[test]
fn a_vector_may_have_a_rare_lane_at_any_position_or_none() {
    with_each_vector_overload(|overload, lanes| {
        let width = usize::from(overload.lanes);
        // The rare lane moves on by one in each vector, and every so often a vector has none.
        let pattern = (0..8 * width * (width + 1)).map(|at| at % (width + 1) == 0);
        values::check(overload, &lanes.mixed(overload, pattern))
    });
}

#[test]
fn a_slice_may_have_a_rare_element_at_any_position_or_a_stretch_of_them() {
    let (forms, mut workspace) = (Vec::from_iter(slices::forms()), Workspace::default());
    with_each_vector_overload(|overload, lanes| {
        let stretch = |is_rare| std::iter::repeat_n(is_rare, 2 * STRIDE);
        let scattered = (0..7 * STRIDE).map(|at| at % 7 == 0);
        let pattern = stretch(false).chain(scattered).chain(stretch(true)).chain(stretch(false));
        let signature = overload.to_string();
        let mut kernels = forms.iter().map(|&(_, kernel)| kernel);
        kernels
            .find(|kernel| kernel.signature == signature && kernel.scalars.is_empty())
            .map_or(Ok(()), |kernel| {
                slices::check(overload, kernel, &lanes.mixed(overload, pattern), &mut workspace)
            })
    });
}
