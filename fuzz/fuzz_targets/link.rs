//! The linker refuses a module or links it once and for all, and never panics.
//!
//! ```sh
//! mkdir -p fuzz/corpus/link && cargo +nightly fuzz run link fuzz/corpus/link fuzz/seeds/link
//! ```
//!
//! Keep what this finds in `fuzz/seeds/link`, where the tests replay it.

#![no_main]

use std::sync::LazyLock;

use builtins_gen::{Library, LinkOptions, Profile};

static LIBRARY: LazyLock<Library> = LazyLock::new(Library::standard);

libfuzzer_sys::fuzz_target!(|module: &[u8]| {
    // The header's word for the generator means nothing to the linker, so it chooses the options.
    let choices = module.get(8).copied().unwrap_or(0);
    let mut options = LinkOptions::default();
    options.replace_builtins = choices & 1 == 0;
    options.profile = if choices & 16 == 0 { Profile::Exact } else { Profile::Native };
    if let Ok(linked) = LIBRARY.link(module, &options) {
        let again = LIBRARY.link(&linked.bytes, &options).expect("the linker reads its own output");
        assert!(again.bytes == linked.bytes, "a second link changed the module");
    }
});
