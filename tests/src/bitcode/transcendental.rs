//! The lengths of the transcendental functions of one or two floats, on float and double.

use std::path::Path;

use builtins_core::overload::Overload;
use builtins_gen::Options;

use super::assembly::{Assembly, is_spill};
use super::{Machine, exported, options};

/// One scalar call.
pub struct Length {
    /// As `pow(float, float)`.
    pub call: String,
    /// Its instructions, with those of its helpers.
    pub all: usize,
    /// Those that run where every branch goes the shorter way.
    pub shortest: usize,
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

/// With libclc.
pub fn libclc(gpu: Machine) -> Vec<Length> {
    lengths(gpu, &gpu.libclc(), false)
}

fn lengths(gpu: Machine, library: &Path, is_whole: bool) -> Vec<Length> {
    let mut overloads = exported(&narrowed(options(Default::default(), "")));
    let is_plain = |it: &Overload| it.further.is_empty() && it.params.iter().all(|ty| ty.scalar.is_float());
    overloads.retain(|overload| is_whole || is_plain(overload));
    // Alone in its module, as in a kernel that calls nothing else.
    let length = |overload: &Overload| {
        let source = super::counts::forwarding(std::slice::from_ref(overload));
        let assembly = Assembly::compile(gpu, library, &source, &[]);
        let all = assembly.instructions("counted_0");
        let (shortest, spills) = (assembly.shortest_path("counted_0"), all.iter().any(|line| is_spill(line)));
        Length { call: super::counts::call(overload), all: all.len(), shortest, spills }
    };
    overloads.iter().map(length).collect()
}
