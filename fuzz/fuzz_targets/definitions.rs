//! A definition file is refused or goes through every back end, and never panics.
//!
//! ```sh
//! mkdir -p fuzz/corpus/definitions
//! cargo +nightly fuzz run definitions fuzz/corpus/definitions fuzz/seeds/definitions -- -dict=fuzz/definitions.dict
//! ```
//!
//! Keep what this finds in `fuzz/seeds/definitions`, where the tests replay it: as `valid_*` if it
//! should generate, and as `invalid_*` if not.

#![no_main]

use builtins_gen::{Library, Options, Profile};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(library) = Library::standard().with_source("defs.rs", text) {
        let mut options = Options::default();
        (options.only, options.widths) = (vec!["user".into()], vec![1, 3]);
        options.profile = if text.len() % 2 == 0 { Profile::Exact } else { Profile::Native };
        let _ = library.generate(&options);
    }
});
