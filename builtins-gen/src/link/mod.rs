//! The linker: writes the builtins that a SPIR-V module uses into that module.
//!
//! It never renumbers an id, so whatever it has no reason to change is copied word for word.

mod binary;
mod catalog;
mod claims;
mod contraction;
mod filter;
mod functions;
mod left;
mod lower;
mod module;
mod notes;
mod operands;
mod placement;
mod preamble;
mod report;
mod reproducible;
mod rewrite;
mod supply;
mod survey;
mod verdict;

pub use binary::LARGEST_MODULE_BYTES;
pub use report::{Left, Linked, Replaced, Supplied, Unresolved};
pub use reproducible::{FloatMode, NeededMode};
pub(crate) use supply::names_in;

use crate::backend::spirv::Flavor;
use crate::job::{check_features, check_prefix};
use crate::options::{DEFAULT_PREFIX, spelling};
use crate::{Error, Feature, Library, Profile};

/// What [`Library::link`] does. Start from the default and set fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LinkOptions {
    /// What the names of stubs start with. Imports may have it or not. `bi_` by default.
    pub prefix: String,
    /// Whether bodies are the definitions or SPIR-V's own instructions.
    pub profile: Profile,
    /// What bodies may rely on. [`Feature::Ieee`] is also taken from the module's execution modes.
    pub features: Vec<Feature>,
    /// Whether instructions that have a definition are replaced by it.
    pub replace_builtins: bool,
    /// The builtins or families whose instructions are replaced, or `everything`. Empty means every family
    /// that is not replaced on request only. Imports and stubs find any builtin.
    pub only: Vec<String>,
    /// Whether the whole module is made to give the same bits on every device. Every builtin is then replaced,
    /// and so are division and the matrix products. Contraction is forbidden, and fast math dropped.
    pub reproducible: bool,
    /// With `reproducible`: whether it is an error that a result could still differ.
    pub strict: bool,
    /// With `reproducible`: the modes to declare, for each width that needs them.
    pub add_modes: Vec<FloatMode>,
}

impl Default for LinkOptions {
    fn default() -> LinkOptions {
        LinkOptions {
            prefix: DEFAULT_PREFIX.to_owned(),
            profile: Profile::default(),
            features: Vec::new(),
            replace_builtins: false,
            only: Vec::new(),
            reproducible: false,
            strict: false,
            add_modes: Vec::new(),
        }
    }
}

impl Library {
    /// Writes the builtins that a Kernel or Shader module uses into it.
    ///
    /// Imports are resolved by their mangled or flat symbols, and a shader's stubs by their names and
    /// types. Linking the result again changes nothing.
    ///
    /// ```no_run
    /// use builtins_gen::{Library, LinkOptions};
    ///
    /// let mut options = LinkOptions::default();
    /// options.replace_builtins = true;
    /// let linked = Library::standard().link(&std::fs::read("kernel.spv")?, &options)?;
    /// assert!(linked.unresolved.is_empty());
    /// std::fs::write("linked.spv", linked.bytes)?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// The module is malformed, at the word that the error names, or the options do not apply to it.
    /// What stays unresolved is an error only with [`LinkOptions::strict`].
    pub fn link(&self, module: &[u8], options: &LinkOptions) -> Result<Linked, Error> {
        check_prefix(&options.prefix)?;
        check_features(options.profile, &options.features)?;
        reproducible::check(options)?;
        if !options.only.is_empty() && !options.replace_builtins && !options.reproducible {
            return Err(Error::arguments("`--only` chooses the instructions to replace")
                .hint("add `--replace-builtins`; imports and stubs find any builtin".to_owned()));
        }
        let binary = binary::Binary::read(module)?;
        if options.reproducible {
            reproducible::link(self, binary, options)
        } else {
            self.link_binary(&binary, options)
        }
    }

    fn link_binary(&self, binary: &binary::Binary, options: &LinkOptions) -> Result<Linked, Error> {
        let mut module = module::Module::read(binary)?;
        let of_shaders = options.features.iter().find_map(|it| Some((spelling(it), it.why_only_shaders()?)));
        if let (Some((feature, reason)), Flavor::Kernel) = (of_shaders, module.environment.flavor) {
            return Err(Error::arguments(format!(
                "the feature `{feature}` does not apply to a Kernel module: {reason}"
            )));
        }
        // A capability that one body adds can let more be replaced, which a second link must not find.
        let (changes, mut linked) = loop {
            let (changes, linked) = functions::link(&self.definitions, &module, options)?;
            let gained = module.gain(&changes.writer.needs);
            if !(gained && options.replace_builtins) {
                break (changes, linked);
            }
        };
        let guard = contraction::guard(&module, &changes.arithmetic);
        let (preamble, added) = preamble::write(&module, &changes, &guard.modes, options)?;
        linked.notes.extend(notes::notes(&module, options, &guard));
        linked.requires = added.names();
        linked.bytes = binary.encode(&[&preamble.words, &changes.code.words]);
        Ok(linked)
    }
}
