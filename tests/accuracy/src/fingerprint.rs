//! A hash of what an overload computes. Names, the order of statements and the division into helpers do not count.

use std::fmt::Debug;

use builtins_core::ir::{Function, Id, Op};

use crate::random::digest_of_text;

pub fn fingerprint(body: &Function) -> String {
    format!("{:016x}", hash(unapplied(body)))
}

fn hash(value: impl Debug) -> u64 {
    digest_of_text(&format!("{value:?}"))
}

fn unapplied(function: &Function) -> Vec<u64> {
    results(function, &Vec::from_iter(0..function.param_count as u64))
}

/// The hash of each result, from those of the arguments.
fn results(function: &Function, args: &[u64]) -> Vec<u64> {
    // Each node's value, or its outputs.
    let mut hashes: Vec<Vec<u64>> = Vec::new();
    let (first, _) = function.iter().next().expect("a function has a result");
    for node in &function.nodes {
        let of = |ids: &[Id]| Vec::from_iter(ids.iter().map(|id| hashes[id.index()][0]));
        let operands = of(&node.op.operands());
        hashes.push(match &node.op {
            Op::Param(position) => vec![args[*position]],
            Op::Output(of, position) => vec![hashes[of.index()][*position]],
            Op::Invoke(helper, _) => results(&helper.function, &operands),
            Op::Branch(branch) => {
                let sides = results(&branch.line, &of(&branch.args)).into_iter().zip(of(&branch.otherwise));
                sides.map(|sides| hash((operands[0], sides))).collect()
            }
            Op::Repeat(repeat) => {
                let whole = hash((repeat.turns, unapplied(&repeat.line), operands));
                (0..repeat.state.len()).map(|position| hash((whole, position))).collect()
            }
            Op::Load(table, _) => vec![hash((&table.entries, operands))],
            op => vec![hash((node.ty.to_string(), op.map(|_| first), operands))],
        });
    }
    function.results.iter().map(|id| hashes[id.index()][0]).collect()
}
