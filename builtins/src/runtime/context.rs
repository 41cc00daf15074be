//! What a loop tells the body that it runs, and every body tells those that it calls.
//!
//! It is a value and no type, so that a body is instantiated once for all loops. Each loop's is a constant,
//! which folds away when the bodies are inlined.

use core::cell::Cell;

/// The circumstances of one lane.
#[derive(Clone, Copy, Debug)]
pub struct Context<'a> {
    pass: &'a Pass<'a>,
    /// False on the side of an `if` that is computed and not chosen, and in the lane that pads three.
    is_needed: bool,
}

#[derive(Debug)]
struct Pass<'a> {
    /// If there is one, a rare path is noted here and not taken.
    has_met_rare_path: Option<&'a Cell<bool>>,
    /// Whether the machine has a fused multiply-add.
    fuses: bool,
}

impl<'a> Context<'a> {
    /// For code that is compiled with the build's flags.
    pub const PLAIN: Self = Context {
        pass: &Pass {
            has_met_rare_path: None,
            fuses: cfg!(any(
                all(target_arch = "x86_64", target_feature = "fma"),
                all(target_arch = "aarch64", target_feature = "neon")
            )),
        },
        is_needed: true,
    };

    /// Only for a machine that has FMA.
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    pub(super) const FUSING: Self =
        Context { pass: &Pass { has_met_rare_path: None, fuses: true }, is_needed: true };

    /// For a value that is only used if `condition` holds.
    #[inline(always)]
    pub fn when(self, condition: bool) -> Self {
        Context { pass: self.pass, is_needed: self.is_needed & condition }
    }

    /// Whether to go down a rare path that has this condition.
    #[inline(always)]
    pub fn takes_rare_path(self, condition: bool) -> bool {
        let is_rare = condition & self.is_needed;
        if let Some(has_met) = self.pass.has_met_rare_path {
            has_met.set(has_met.get() | is_rare);
            return false;
        }
        if is_rare {
            cold();
        }
        is_rare
    }

    /// Runs `body` without its rare paths, and says whether it needed one. Its result is of no use then.
    #[inline(always)]
    pub(super) fn on_common_path<Args, R>(self, body: impl Fn(Context, Args) -> R, args: Args) -> (R, bool) {
        let has_met = Cell::new(false);
        let pass = Pass { has_met_rare_path: Some(&has_met), fuses: self.pass.fuses };
        (body(Context { pass: &pass, is_needed: self.is_needed }, args), has_met.get())
    }

    #[inline(always)]
    pub(super) fn fuses(self) -> bool {
        self.pass.fuses
    }
}

/// Moves the branch that calls it out of the way.
#[cold]
#[inline]
fn cold() {}
