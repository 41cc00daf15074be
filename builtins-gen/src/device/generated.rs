//! One target's output for a batch of overloads. A driver compiles a batch far faster than everything.

use builtins_core::expand::{Lowering, Native};
use builtins_core::ir::Function;
use builtins_core::overload::Overload;
use builtins_core::syntax::InstructionSet;

use crate::job::{Emitted, Job};
use crate::{Error, Options, Target};

/// What a back end wrote for some overloads.
pub struct Generated<'a> {
    pub(super) target: Target,
    pub(super) job: Job<'a>,
    /// `None` where the functions are the driver's.
    emitted: Option<Emitted>,
    symbols: Vec<String>,
}

impl<'a> Generated<'a> {
    /// Runs the back end. Of the options, the selection is ignored.
    ///
    /// # Errors
    /// The back end fails, or leaves out one of the overloads.
    pub fn new(target: Target, options: &'a Options, overloads: Vec<Overload>) -> Result<Self, Error> {
        let job = Job { options, overloads };
        let emitted = target.emit(&job)?;
        let mut symbols = vec![None; job.overloads.len()];
        for export in &emitted.exports {
            symbols[export.overload] = Some(export.symbol.clone());
        }
        let exported = |(symbol, overload): (Option<String>, &Overload)| {
            symbol.ok_or_else(|| Error::input(format!("`{overload}` is not in the output for {target:?}")))
        };
        let symbols = symbols.into_iter().zip(&job.overloads).map(exported).collect::<Result<_, _>>()?;
        Ok(Generated { target, job, emitted: Some(emitted), symbols })
    }

    /// No output: the overloads stand for an OpenCL driver's own functions of those names.
    pub fn by_driver(options: &'a Options, overloads: Vec<Overload>) -> Self {
        Generated {
            target: Target::OpenCl,
            job: Job { options, overloads },
            emitted: None,
            symbols: Vec::new(),
        }
    }

    /// The batch.
    pub fn overloads(&self) -> &[Overload] {
        &self.job.overloads
    }

    /// Each overload's prefixed name.
    pub fn names(&self) -> Vec<String> {
        self.overloads().iter().map(|overload| self.job.name(overload)).collect()
    }

    /// Each overload's name without the prefix.
    pub fn standard_names(&self) -> Vec<String> {
        self.overloads().iter().map(|overload| overload.name.clone()).collect()
    }

    /// Each overload's symbol.
    pub fn symbols(&self) -> &[String] {
        &self.symbols
    }

    /// The content of a file, such as `spirv/vulkan.spv`.
    ///
    /// # Panics
    /// The target has no such file.
    pub fn bytes(&self, path: &str) -> &[u8] {
        let file = self.emitted.iter().flat_map(|emitted| &emitted.files).find(|file| file.path == path);
        &file.unwrap_or_else(|| panic!("{:?} has no {path}", self.target)).bytes
    }

    /// A text file, with the files beside it in place of its `#include` lines.
    pub fn text(&self, path: &str) -> String {
        let folder = path.split_inclusive('/').next().unwrap_or_default();
        let expand = |line: &str| match line.strip_prefix("#include \"").and_then(|rest| rest.split_once('"'))
        {
            Some((name, _)) => self.text(&format!("{folder}{name}")),
            None => line.to_owned(),
        };
        String::from_utf8_lossy(self.bytes(path)).split_inclusive('\n').map(expand).collect()
    }

    /// The IR that the back end printed for an overload, with the instructions that it chose.
    pub fn function(&self, overload: &Overload) -> Function {
        if self.emitted.is_none() {
            let native = Some(Native { sets: &[InstructionSet::OpenCl], accepts: &|_, _, _| true });
            return overload.expand(&Lowering { native, char_bool_vectors: true });
        }
        self.target.expand(&self.job, overload).expect("it has been emitted")
    }
}
