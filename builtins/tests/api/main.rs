//! The host interface as a user's crate sees it. The results themselves are checked against the
//! oracles in the `tests` package.
#![forbid(unsafe_code)]
#![deny(warnings)]

mod arrivals;
mod calls;
mod exact;
mod language;
mod rare;
mod reproducible;
mod results;
mod shortcuts;
mod signatures;
mod slices;
mod vectors;

use std::sync::Mutex;

use builtins::__private::InstructionSet;

/// The instruction set is the whole process's, so the tests that force one take turns.
fn on_each_set(check: impl Fn(InstructionSet)) {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock();
    for set in InstructionSet::available() {
        set.force();
        check(set);
    }
}
