//! What an instance may come to on any target, and the limits on that.

use std::collections::{HashMap, HashSet};

use super::{Callee, INLINED_HELPER_NODES};
use crate::ir::{Function, Node, Op};
use crate::limits;
use crate::parse::Error;
use crate::syntax::{Span, Substitute};

/// Each figure is that of the body or of a substitute, whichever is more.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cost {
    /// Operations in the output.
    size: usize,
    /// Operations that one call runs.
    steps: u64,
    /// Lines within each other.
    depth: usize,
}

impl Cost {
    pub(super) fn of(function: &Function<Callee>, substitutes: &[Substitute<Callee>]) -> Cost {
        let mut shared = HashSet::new();
        let size = |node: &Node<Callee>| match &node.op {
            Op::Call(callee, _) if callee.0.shared_as.is_some() && !shared.insert(callee.clone()) => {
                INLINED_HELPER_NODES
            }
            Op::Call(callee, _) => callee.0.cost.size,
            _ => 1,
        };
        let size = function.all_nodes().map(size).sum();
        let body =
            Cost { size, steps: function.steps(&|callee| callee.0.cost.steps), depth: depth(function) };
        substitutes.iter().fold(body, |most, substitute| {
            let costs = || substitute.helpers().map(|helper| helper.0.cost);
            Cost {
                size: most.size.max(costs().map(|it| it.size).sum()),
                steps: most.steps.max(costs().map(|it| it.steps).sum()),
                depth: costs().map(|it| it.depth).fold(most.depth, usize::max),
            }
        })
    }

    pub(super) fn within_limits(self, span: Span) -> Result<Cost, Error> {
        if self.steps > limits::STEPS {
            Err(too_many_steps(span))
        } else if self.size > limits::MAPPED_OPERATIONS {
            let message = format!(
                "this definition's mappings expand to more than {} operations",
                limits::MAPPED_OPERATIONS
            );
            Err(Error::new(span, message).help("formulas and fixes are inlined"))
        } else if self.depth > limits::NESTED_LINES {
            let message =
                format!("loops and rare paths are nested more than {} deep here", limits::NESTED_LINES);
            Err(Error::new(span, message).help("those of the definitions that it calls count too"))
        } else {
            Ok(self)
        }
    }
}

fn depth(function: &Function<Callee>) -> usize {
    let mut known = HashMap::<*const Function<Callee>, usize>::new();
    for line in function.lines() {
        let depth = |node: &Node<Callee>| match &node.op {
            Op::Call(callee, _) => callee.0.cost.depth,
            op => op.line().map_or(0, |held| known[&(held as _)] + 1),
        };
        let deepest = line.nodes.iter().map(depth).max();
        known.insert(line, deepest.unwrap_or(0));
    }
    known[&(function as _)]
}

pub(super) fn too_many_operations(span: Span) -> Error {
    Error::new(
        span,
        format!("this definition expands to more than {} operations", limits::EXPANDED_OPERATIONS),
    )
    .help("calls are inlined and short loops unrolled; callers share a helper that is `#[inline(never)]`")
}

pub(super) fn too_many_steps(span: Span) -> Error {
    Error::new(span, format!("one call may run more than {} operations", limits::STEPS))
        .help("every loop counts to its last turn; lower its bound")
}
