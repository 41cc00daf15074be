//! The lengths of the transcendental functions of one or two floats, on float and double.

use std::path::Path;
use std::sync::Arc;

use builtins_core::library::{Checking, Library as Definitions};
use builtins_core::overload::Overload;
use builtins_core::source::Source;
use builtins_gen::{Options, internal};

use super::assembly::{Assembly, is_spill};
use super::{Machine, exported, options};

/// One scalar call.
pub struct Length {
    /// As `pow(float, float)`.
    pub call: String,
    /// Its instructions, with those of its helpers.
    pub all: usize,
    /// Whether it has a branch or a call, so that not all of them need run.
    pub branches: bool,
    /// Whether it uses scratch memory.
    pub spills: bool,
}

fn narrowed(mut options: Options) -> Options {
    (options.only, options.widths) = (vec!["transcendental".to_owned()], vec![1]);
    options.types = vec!["float".to_owned(), "double".to_owned()];
    options
}

/// With our library, under the standard names. `is_whole` adds those that take or store an integer, and `sincos`.
pub fn ours(gpu: Machine, options: Options, is_whole: bool) -> Vec<Length> {
    let folder = tempfile::tempdir().expect("a temporary folder");
    lengths(gpu, &gpu.library(&narrowed(options), folder.path()), is_whole)
}

/// The same without the rare paths, and the tests that lead to them.
pub fn common_paths(gpu: Machine, options: Options) -> Vec<Length> {
    let never = |it: &Arc<Source>| match &it.family[..] {
        "transcendental" => {
            Source::new(&it.path, &it.family, &it.text.replace("if unlikely(", "if false && ("))
        }
        _ => it.clone(),
    };
    let sources = Vec::from_iter(internal::standard_sources().iter().map(never));
    let library = Definitions::default().with(&sources, Checking::OnUse).expect("it still has no mistakes");
    let (options, folder) = (narrowed(options), tempfile::tempdir().expect("a temporary folder"));
    let module = internal::library_of(library).bitcode(&options, &gpu.target());
    lengths(gpu, &gpu.write(module, &options, folder.path()), false)
}

/// With libclc.
pub fn libclc(gpu: Machine) -> Vec<Length> {
    lengths(gpu, &gpu.libclc(), false)
}

fn lengths(gpu: Machine, library: &Path, is_whole: bool) -> Vec<Length> {
    let mut overloads = exported(&narrowed(options(Default::default(), "")));
    let is_plain = |it: &Overload| it.further.is_empty() && it.params.iter().all(|ty| ty.scalar.is_float());
    overloads.retain(|overload| is_whole || is_plain(overload));
    let assembly = Assembly::compile(gpu, library, &super::counts::forwarding(&overloads), &[]);
    let length = |(index, overload): (usize, &Overload)| {
        let all = assembly.instructions(&format!("counted_{index}"));
        let branches = all
            .iter()
            .any(|line| ["branch", "swappc", "bra ", "bra\t", "call"].iter().any(|it| line.contains(it)));
        let spills = all.iter().any(|line| is_spill(line));
        Length { call: super::counts::call(overload), all: all.len(), branches, spills }
    };
    overloads.iter().enumerate().map(length).collect()
}
