//! The flags that say what to generate and how to link. The command and the C interface both take them.
#![allow(missing_docs, reason = "clap would print them")]

use std::path::PathBuf;

use clap::{Args, FromArgMatches};

use crate::{Error, Feature, FloatMode, LinkOptions, Options, Profile, Symbols, Target};

/// Reads flags as the command would.
pub fn parse<'a, Flags: Args + FromArgMatches>(
    flags: impl IntoIterator<Item = &'a str>,
) -> Result<Flags, Error> {
    let command =
        Flags::augment_args(clap::Command::new("flags").no_binary_name(true).disable_help_flag(true));
    let parsed = command.try_get_matches_from(flags).and_then(|matches| Flags::from_arg_matches(&matches));
    parsed.map_err(|error| Error::arguments(error.to_string().trim_start_matches("error: ").trim_end()))
}

#[derive(Args)]
pub struct Selection {
    /// Builtins or families, or `everything` [default: the families that are not on request]
    ///
    /// The families are relational, common, integer, math, trinary, logical, and user for those of
    /// --defs; and on request convert, shuffle, arithmetic, geometric, memory, transcendental
    /// and approximate.
    #[arg(long, value_name = "NAMES_OR_FAMILIES", value_delimiter = ',')]
    only: Vec<String>,
    /// Scalar types, as `float` or as `f32` [default: all]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    types: Vec<String>,
    /// Vector widths among 1, 2, 3, 4, 8 and 16 [default: all]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    widths: Vec<u32>,
}

impl Selection {
    /// The default options, narrowed to this selection.
    pub fn options(self) -> Options {
        Options { only: self.only, types: self.types, widths: self.widths, ..Options::default() }
    }
}

#[derive(Args)]
pub struct Bodies {
    /// What a builtin's body is made of
    #[arg(long, value_enum, default_value_t)]
    pub profile: Profile,
    /// What bodies may rely on
    #[arg(long = "feature", value_name = "FEATURE", value_enum, value_delimiter = ',')]
    pub features: Vec<Feature>,
}

#[derive(Args)]
pub struct Prefix {
    /// Put before every name; '' gives the standard names, except in OpenCL C, GLSL and C
    #[arg(long, default_value_t = Options::default().prefix)]
    pub prefix: String,
}

#[derive(Args)]
pub struct Generate {
    /// What to generate [default: all but mesa and c]
    #[arg(long = "target", value_name = "LIST", value_enum, value_delimiter = ',')]
    targets: Vec<Target>,
    #[command(flatten)]
    selection: Selection,
    /// Only the builtins that this source or its quoted includes name, of any family (repeatable)
    #[arg(long, value_name = "FILE")]
    used_by: Vec<PathBuf>,
    /// Where else --used-by looks for an included file (repeatable)
    #[arg(short = 'I', long = "include-dir", value_name = "DIR", requires = "used_by")]
    include_dirs: Vec<PathBuf>,
    /// Leave out the standard builtins that OpenCL C lacks, and redirect only the names that a kernel's version has
    #[arg(long)]
    standard_only: bool,
    /// Also leave out the overloads that give or use an 8, 16 or 64-bit type that --types does not list
    #[arg(long, requires = "types")]
    strict_types: bool,
    #[command(flatten)]
    prefix: Prefix,
    /// How the symbols of overloads are spelled
    #[arg(long, value_enum, default_value_t)]
    symbols: Symbols,
    #[command(flatten)]
    bodies: Bodies,
}

impl Generate {
    pub fn options(self) -> Options {
        let Generate { targets, used_by, include_dirs, standard_only, strict_types, symbols, .. } = self;
        let (Prefix { prefix }, Bodies { profile, features }) = (self.prefix, self.bodies);
        let selected = self.selection.options();
        Options {
            targets,
            used_by,
            include_dirs,
            standard_only,
            strict_types,
            prefix,
            symbols,
            profile,
            features,
            ..selected
        }
    }
}

#[derive(Args)]
#[command(group = clap::ArgGroup::new("replacing").args(["replace_builtins", "reproducible"]).multiple(true))]
pub struct Link {
    /// Also put the definitions in place of OpenCL.std, GLSL.std.450, AMD trinary and core instructions
    #[arg(long)]
    replace_builtins: bool,
    /// Replace only the instructions of these builtins or families, or `everything`
    ///
    /// Imports and stubs find any builtin. [default: generate's families, and convert and shuffle]
    #[arg(long, value_name = "NAMES_OR_FAMILIES", value_delimiter = ',', requires = "replacing")]
    only: Vec<String>,
    /// Make the whole module give the same bits on every device: replace every builtin, division and the matrix
    /// products, forbid contraction and drop fast math
    #[arg(long)]
    reproducible: bool,
    /// Fail, and write nothing, if a result could still differ
    #[arg(long, requires = "reproducible")]
    strict: bool,
    /// Declare the execution modes that the result needs, or with `=` only those listed. The device must have them
    #[arg(long, value_name = "MODES", value_enum, value_delimiter = ',', requires = "reproducible")]
    #[arg(num_args = 0..=1, require_equals = true)]
    add_modes: Option<Vec<FloatMode>>,
    #[command(flatten)]
    prefix: Prefix,
    #[command(flatten)]
    bodies: Bodies,
}

impl Link {
    pub fn options(self) -> LinkOptions {
        let Link {
            replace_builtins,
            only,
            reproducible,
            strict,
            add_modes,
            prefix: Prefix { prefix },
            bodies,
        } = self;
        let all = || <FloatMode as clap::ValueEnum>::value_variants().to_vec();
        let add_modes = add_modes.map_or(Vec::new(), |listed| if listed.is_empty() { all() } else { listed });
        let Bodies { profile, features } = bodies;
        LinkOptions { prefix, profile, features, replace_builtins, only, reproducible, strict, add_modes }
    }
}
