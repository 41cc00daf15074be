//! Which lanes of which steps reach one lane of a result.

use std::ops::Range;

use builtins_core::ir::Op;

use super::Device;
use super::unroll::{Kind, Step};

/// A lane of a step that reaches the result.
pub(super) struct Needed {
    pub(super) at: usize,
    pub(super) lane: u8,
    /// The steps that it reads, and which of their lanes.
    pub(super) sources: Vec<(usize, Range<u8>)>,
    pub(super) other_lanes: Option<String>,
}

/// What reaches the lane `printed` of the step `result`, each after what it reads.
pub(super) fn needed(device: &mut dyn Device, steps: &[Step<'_>], result: usize, printed: u8) -> Vec<Needed> {
    let (mut wanted, mut needed) = (vec![0_u16; steps.len()], Vec::new());
    wanted[result] = 1 << printed;
    for (at, Step { ty, kind, operands }) in steps.iter().enumerate().rev() {
        let lanes = wanted[at];
        for lane in (0..ty.lanes).rev().filter(|lane| lanes >> lane & 1 == 1) {
            let (one, all) =
                (|at: usize, lane: u8| (at, lane..lane + 1), |at: usize| (at, 0..steps[at].ty.lanes));
            let own = |&at: &usize| one(at, if steps[at].ty.is_vector() { lane } else { 0 });
            let mut other_lanes = None;
            let op = if let Kind::Node(node, _) = kind { Some(&node.op) } else { None };
            let sources = match op {
                Some(Op::Extract(_, from)) => vec![one(operands[0], *from)],
                Some(Op::Construct(_)) => vec![one(operands[usize::from(lane)], 0)],
                Some(Op::Any(_)) => {
                    other_lanes =
                        (printed < steps[operands[0]].ty.lanes).then(|| device.other_lanes()).flatten();
                    vec![if other_lanes.is_some() { one(operands[0], printed) } else { all(operands[0]) }]
                }
                Some(Op::Call(instruction, _)) => {
                    let source = |(position, &at): (usize, &usize)| {
                        let is_whole = steps[at].ty.lanes != ty.lanes
                            || device.reads_whole(instruction, position, operands.len());
                        if is_whole { all(at) } else { one(at, lane) }
                    };
                    operands.iter().enumerate().map(source).collect()
                }
                _ => operands.iter().map(own).collect(),
            };
            for (source, read) in &sources {
                read.clone().for_each(|lane| wanted[*source] |= 1 << lane);
            }
            needed.push(Needed { at, lane, sources, other_lanes });
        }
    }
    needed.reverse();
    needed
}
