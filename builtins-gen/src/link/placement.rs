//! Where each replacement's code goes, so that the module grows least.

use super::rewrite::length;
use super::survey::{Group, Variant};

/// What a function's frame and name weigh, in instructions of the usual size.
const FRAME: usize = 7;

/// What stands at the sites of a variant.
#[derive(Clone, Copy)]
pub(super) enum Placement {
    /// Its own body.
    Inline,
    /// A call to a function with the body of this variant.
    Call(usize),
}

/// One for each variant. Those that are not inlined all get their own function, or all share one.
pub(super) fn choose(group: &Group) -> Vec<Placement> {
    if group.stores_results() {
        return vec![Placement::Inline; group.variants.len()];
    }
    let function = |variant: &Variant| FRAME + length(&variant.body);
    let cheaper = |variant: &Variant, callee: usize, callee_cost: usize| {
        let (inlined, called) = (variant.sites * length(&variant.body), variant.sites + callee_cost);
        let inlines = variant.sites == 0 || variant.may_inline && inlined <= called;
        if inlines { (Placement::Inline, inlined) } else { (Placement::Call(callee), called) }
    };
    let variants = || group.variants.iter();
    let (apart, apart_costs): (Vec<_>, Vec<_>) =
        variants().enumerate().map(|(own, variant)| cheaper(variant, own, function(variant))).unzip();
    let (shared, shared_costs): (Vec<_>, Vec<_>) = variants().map(|variant| cheaper(variant, 0, 0)).unzip();
    let shared_cost = function(&group.variants[0]) + shared_costs.iter().sum::<usize>();
    if apart_costs.iter().sum::<usize>() <= shared_cost { apart } else { shared }
}
