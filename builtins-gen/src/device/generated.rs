//! One target's output for a batch of overloads. A driver compiles a batch far faster than everything.

use builtins_core::expand::Lowering;
use builtins_core::ir::Function;
use builtins_core::overload::Overload;

use crate::job::{Emitted, Job};
use crate::{Error, Options, Profile, Target};

/// What a back end wrote for some overloads.
pub struct Generated<'a> {
    pub(super) target: Target,
    pub(super) job: Job<'a>,
    emitted: Emitted,
    symbols: Vec<String>,
}

impl<'a> Generated<'a> {
    /// Runs the back end. Of the options, the selection is ignored.
    ///
    /// # Errors
    /// The back end fails, or leaves out one of the overloads.
    pub fn new(target: Target, options: &'a Options, overloads: Vec<Overload>) -> Result<Self, Error> {
        let job = Job::of(options, overloads);
        let emitted = target.emit(&job)?;
        let mut symbols = vec![None; job.overloads.len()];
        for export in &emitted.exports {
            symbols[export.overload] = Some(export.symbol.clone());
        }
        let exported = |(symbol, overload): (Option<String>, &Overload)| {
            symbol.ok_or_else(|| Error::input(format!("`{overload}` is not in the output for {target:?}")))
        };
        let symbols = symbols.into_iter().zip(&job.overloads).map(exported).collect::<Result<_, _>>()?;
        Ok(Generated { target, job, emitted, symbols })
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
        let file = self.emitted.files.iter().find(|file| file.path == path);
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
        self.target.expand(&self.job, overload).expect("it has been emitted")
    }

    /// The IR whose operations earn an overload its tolerance.
    pub fn model(&self, overload: &Overload) -> Function {
        match self.job.options.profile {
            // An exact mapping promises the body's bits, so its instruction earns none.
            Profile::Exact => overload.expand(&Lowering::default()),
            Profile::Native => self.function(overload),
        }
    }
}
