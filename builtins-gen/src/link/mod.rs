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
mod rewrite;
mod supply;
mod survey;
mod verdict;

pub use binary::LARGEST_MODULE_BYTES;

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
}

impl Default for LinkOptions {
    fn default() -> LinkOptions {
        LinkOptions {
            prefix: DEFAULT_PREFIX.to_owned(),
            profile: Profile::default(),
            features: Vec::new(),
            replace_builtins: false,
            only: Vec::new(),
        }
    }
}

/// A linked module, and what was done to it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Linked {
    /// The module, in the version and byte order that it came in.
    pub bytes: Vec<u8>,
    /// The imports and stubs that now have our bodies.
    pub supplied: Vec<Supplied>,
    /// The instructions that our code stands in for.
    pub replaced: Vec<Replaced>,
    /// The instructions that stay because they are bound to give the definition's result.
    pub kept: Vec<Replaced>,
    /// With [`LinkOptions::replace_builtins`], the float instructions whose results stay the driver's.
    pub left: Vec<Left>,
    /// The imported functions and the stubs that are as they were.
    pub unresolved: Vec<Unresolved>,
    /// The capabilities and extensions that were added, as SPIR-V spells them: `Int64`.
    pub requires: Vec<String>,
    /// What else the user should know, a sentence each.
    pub notes: Vec<String>,
}

/// An import or a stub that was given a body.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Supplied {
    /// What the module called it: `_Z7bi_fminDv4_ff`.
    pub symbol: String,
    /// What it is: `float4 fmin(float4, float)`.
    pub overload: String,
}

/// An instruction that has a definition's results, wherever it had these types.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Replaced {
    /// `OpIsNan`, or `GLSL.std.450 NMin`.
    pub instruction: String,
    /// Whose results: `float4 fmin(float4, float4)`.
    pub overload: String,
    /// In how many places.
    pub count: usize,
}

/// A float instruction that nothing stands in for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Left {
    /// `OpDot`, `OpenCL.std pow`, or `OpSpecConstantOp FConvert`.
    pub instruction: String,
    /// In how many places.
    pub count: usize,
}

/// An import or a stub that was not given a body.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unresolved {
    /// What the module calls it.
    pub symbol: String,
    /// Why not, for the user.
    pub reason: String,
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
    /// What stays unresolved is no error.
    pub fn link(&self, module: &[u8], options: &LinkOptions) -> Result<Linked, Error> {
        check_prefix(&options.prefix)?;
        check_features(options.profile, &options.features)?;
        if !options.only.is_empty() && !options.replace_builtins {
            return Err(Error::arguments("`--only` chooses the instructions to replace")
                .hint("add `--replace-builtins`; imports and stubs find any builtin".to_owned()));
        }
        let binary = binary::Binary::read(module)?;
        let mut module = module::Module::read(&binary)?;
        if let (Some(feature), Flavor::Kernel) =
            (options.features.iter().find(|&&it| it == Feature::AmdTrinary), module.environment.flavor)
        {
            return Err(Error::arguments(format!(
                "the feature `{}` does not apply to a Kernel module: it is an extension of shaders",
                spelling(feature)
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
