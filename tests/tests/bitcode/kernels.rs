//! Whole kernels need no libclc, and are about as short as with it.

use builtins_gen::Profile::{Exact, Native};
use builtins_tests::bitcode::kernels::{libclc, ours, total};
use builtins_tests::bitcode::{GFX1100, SM_80, ieee_options, options};

#[test]
#[ignore = "needs clang, libclc and ptxas; run cargo xtask test"]
fn six_kernels_have_nothing_unresolved_and_keep_to_their_lengths() {
    for gpu in [GFX1100, SM_80] {
        let [_, ieee, native] =
            [options(Exact, ""), ieee_options(""), options(Native, "")].map(|it| total(&ours(gpu, it)));
        let theirs = total(&libclc(gpu));
        assert!(
            theirs > 600 && native <= theirs && ieee * 10 <= theirs * 12,
            "{gpu:?}: {ieee}, {native}, {theirs}"
        );
    }
}
