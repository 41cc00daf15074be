//! Reads the functions of AMD's assembly or of PTX.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::Machine;
use crate::tools;

/// Waits, scheduling hints, and what the calling convention adds to every function.
const NOT_COUNTED: [&str; 7] =
    ["s_waitcnt", "s_delay_alu", "s_nop", "s_setpc", "ld.param", "st.param", "ret"];

/// The lines of each function, trimmed, and the whole text.
pub struct Assembly(BTreeMap<String, Vec<String>>, String);

impl Assembly {
    /// `source`, built with `library` and these further flags.
    pub fn compile(gpu: Machine, library: &Path, source: &str, flags: &[&str]) -> Assembly {
        let folder = tempfile::tempdir().expect("a temporary folder");
        let file = folder.path().join("counted.cl");
        std::fs::write(&file, source).expect("a writable folder");
        let plain = ["-O2", "-S", "-fno-verbose-asm", "-o", "-"];
        Assembly::parse(&tools::run(gpu.clang(&[library]).args(plain).args(flags).arg(file)))
    }

    fn parse(text: &str) -> Assembly {
        let (mut functions, mut current) = (BTreeMap::<String, Vec<String>>::new(), None);
        for line in text.lines() {
            let of_amd = line.trim().strip_prefix(".type\t").and_then(|rest| rest.strip_suffix(",@function"));
            let of_ptx = (line.contains(".func ") || line.contains(".entry "))
                .then(|| line.strip_suffix('(')?.rsplit(' ').next())
                .flatten();
            if let Some(name) = of_amd.or(of_ptx) {
                current = Some(functions.entry(name.to_owned()).or_default());
            } else if line == "}" || line == ";" || line.starts_with(".Lfunc_end") {
                current = None;
            } else if let Some(lines) = &mut current {
                lines.push(line.trim().to_owned());
            }
        }
        Assembly(functions, text.to_owned())
    }

    /// Those of the function and of every helper that it may call, each once.
    pub fn instructions(&self, name: &str) -> Vec<String> {
        let (mut reached, mut waiting) = (BTreeSet::new(), vec![name]);
        while let Some(name) = waiting.pop() {
            if reached.insert(name) {
                waiting.extend(self.0[name].iter().filter_map(|line| self.named_in(line)));
            }
        }
        reached.iter().flat_map(|&name| &self.0[name]).filter(|line| is_counted(line)).cloned().collect()
    }

    /// All of it, as the compiler wrote it.
    pub fn text(&self) -> &str {
        &self.1
    }

    fn named_in<'a>(&self, line: &'a str) -> Option<&'a str> {
        line.split([' ', '\t', ',', '@']).find(|word| self.0.contains_key(*word))
    }
}

fn is_counted(line: &str) -> bool {
    // PTX puts the moves that unpack a vector between braces, after a declaration.
    let is_instruction = |statement: &str| {
        statement.starts_with(|c: char| c.is_ascii_lowercase() || c == '@')
            && statement.contains(['_', '.'])
            && line.contains([' ', '\t'])
            && !NOT_COUNTED.iter().any(|start| statement.starts_with(start))
    };
    line.split([';', '{']).map(str::trim).any(is_instruction)
}

/// Whether this instruction of AMD's goes to scratch memory, or saves a register in another's lanes.
pub fn is_spill(line: &str) -> bool {
    ["scratch_", "buffer_", "v_writelane"].iter().any(|it| line.starts_with(it))
}
