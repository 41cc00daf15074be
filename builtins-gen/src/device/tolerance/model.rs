//! One overload as a device may compute it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use builtins_core::Scalar;
use builtins_core::expand::Lowering;
use builtins_core::ir::Function;
use builtins_core::overload::Overload;

use super::Tolerance;
use super::callee::Callees;
use super::line::{Line, Part, Slicer};
use crate::Profile;
use crate::device::Arithmetic;

pub(super) struct Model<'a> {
    function: Function,
    callees: Callees<'a>,
    pub(super) arithmetic: Arithmetic,
    /// Whether `/` is the device's own. If not, it is correctly rounded whatever the device does.
    pub(super) has_native_division: bool,
    /// The most steps that one run takes.
    pub(super) longest_run: usize,
    is_reproducible: bool,
    lines: RefCell<HashMap<Part, Rc<Line<'a>>>>,
}

impl<'a> Model<'a> {
    pub(super) fn new(tolerance: &Tolerance<'a>, overload: &Overload, function: Function) -> Self {
        let (callees, function) = match Callees::of(tolerance, &overload.builtin, &function) {
            Some(callees) => (callees, function),
            // An instruction that cannot be traced to its definition is held to the exact result.
            None => (Callees::default(), overload.expand(&Lowering::default())),
        };
        Model {
            longest_run: function.steps(&|_| 1).try_into().unwrap_or(usize::MAX),
            function,
            callees,
            arithmetic: tolerance.arithmetic,
            has_native_division: tolerance.generated.job.options.profile == Profile::Native,
            is_reproducible: overload.builtin.signature().is_reproducible,
            lines: RefCell::default(),
        }
    }

    /// The steps behind one lane of one result.
    pub(super) fn line(&self, part @ (_, lane): Part) -> Rc<Line<'a>> {
        let slice = || Slicer::new(&self.callees, lane, self.is_reproducible).line(&self.function, &[part]);
        self.lines.borrow_mut().entry(part).or_insert_with(slice).clone()
    }

    pub(super) fn result_type(&self, (result, _): Part) -> Scalar {
        self.function[self.function.results[result]].ty.scalar
    }
}
