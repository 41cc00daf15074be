//! The formulas that targets get where the host has an instruction. `build.rs` prints them from the IR.

use builtins_core::Scalar;
use builtins_slices::Column;

/// One builtin at one type, as one target computes it.
pub struct Formula {
    pub builtin: &'static str,
    pub scalar: Scalar,
    pub target: &'static str,
    pub run: fn(&[&[u8]], &mut [Column]),
}

/// Every formula, or those that `BUILTINS_ONLY` named when this crate was built.
pub fn formulas() -> impl Iterator<Item = &'static Formula> {
    #[allow(unused, clippy::all, reason = "it is printed")]
    static TABLE: &[&[Formula]] = include!(concat!(env!("OUT_DIR"), "/table.rs"));
    TABLE.iter().copied().flatten()
}
