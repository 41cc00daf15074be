//! `generate --used-by`: the names that some sources mention, and the files that they include.
//!
//! No macro is expanded and no condition is tested, so the answer holds under any `-D` that names no builtin.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use builtins_core::overload::Overload;
use builtins_core::{Scalar, WIDTHS};

use crate::files::read_at_most;
use crate::job::BANNER_START;
use crate::link::names_in;
use crate::{Error, Options};

/// Our own largest header has a third of this.
const LARGEST_SOURCE_BYTES: usize = 32 << 20;

#[derive(Default)]
pub(crate) struct Usage {
    /// Each identifier, and each with the prefix and any flat symbol's types taken off.
    names: HashSet<String>,
    /// Whether there is any `##`.
    pastes: bool,
    /// The identifiers that one follows.
    pasted: HashSet<String>,
    /// The identifiers that follow a `.`.
    members: HashSet<String>,
    /// Those that were read.
    pub(crate) files: Vec<PathBuf>,
    pub(crate) warnings: Vec<String>,
}

impl Usage {
    pub(crate) fn of(options: &Options) -> Result<Usage, Error> {
        let (mut usage, mut seen) = (Usage::default(), HashSet::new());
        let mut waiting = Vec::from_iter(options.used_by.iter().rev().cloned());
        while let Some(path) = waiting.pop() {
            if !seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())) {
                continue;
            }
            let text = read(&path)?;
            // A header of ours names every builtin.
            if text.lines().next().is_some_and(|line| line.contains(BANNER_START)) {
                continue;
            }
            for included in usage.scan(&text, &options.prefix) {
                let folders =
                    path.parent().into_iter().chain(options.include_dirs.iter().map(PathBuf::as_path));
                match folders.map(|folder| folder.join(&included)).find(|it| it.is_file()) {
                    Some(found) => waiting.push(found),
                    None if is_yet_to_be_written(&included) => {}
                    None => usage.warnings.push(format!(
                        "warning: {}: cannot find {included:?}, so the builtins that it calls may be left out\n  \
                         = help: name its folder with `-I`",
                        path.display()
                    )),
                }
            }
            usage.files.push(path);
        }
        Ok(usage)
    }

    /// Notes the identifiers of `text`, and gives its quoted includes.
    fn scan(&mut self, text: &str, prefix: &str) -> BTreeSet<String> {
        let (mut includes, mut before) = (BTreeSet::new(), ["", ""]);
        // Those of the last macro, which stand for other words.
        let (mut parameters, mut is_in_list) = (HashSet::new(), false);
        for token in tokens(text) {
            if before[0] == "define" {
                (parameters, is_in_list) = (HashSet::new(), token == "(");
            }
            is_in_list &= token != ")";
            parameters.extend(is_in_list.then_some(token));
            self.members.extend((before[1] == ".").then(|| token.to_owned()));
            let unprefixed = |word: &str| word.strip_prefix(prefix).unwrap_or(word).to_owned();
            match before {
                ["#", "include"] if token.starts_with('"') => {
                    includes.insert(token.trim_matches('"').replace('\\', "/"));
                }
                [_, word] if token == "##" => {
                    self.pastes = true;
                    self.pasted.extend((!parameters.contains(word)).then(|| unprefixed(word)));
                }
                _ if token.starts_with(is_in_word) && !self.names.contains(token) => {
                    let ours = token.strip_prefix(prefix).into_iter().flat_map(names_in);
                    self.names.extend(ours.chain([token]).map(str::to_owned));
                }
                _ => {}
            }
            before = [before[1], token];
        }
        includes
    }

    /// The vector widths that no type, load or swizzle of the sources has. This is a guess, and may decide only speed.
    pub(crate) fn spare_widths(&self) -> Vec<u8> {
        let is_named = |width: u8| {
            let stems = Scalar::ALL.into_iter().map(Scalar::opencl_name).chain(["vload"]);
            let mut words = stems.map(|stem| format!("{stem}{width}"));
            words.any(|word| self.names.iter().any(|name| name.contains(&word)))
        };
        let is_swizzle = |member: &str, width: u8| match member.strip_prefix(['s', 'S']) {
            Some(digits) => {
                digits.len() == usize::from(width) && digits.bytes().all(|it| it.is_ascii_hexdigit())
            }
            None => member.len() == usize::from(width) && member.chars().all(|it| "xyzwrgba".contains(it)),
        };
        let halves = ["lo", "hi", "even", "odd"].iter().any(|&half| self.members.contains(half));
        let is_used = |width: u8| {
            is_named(width)
                || self.members.iter().any(|member| is_swizzle(member, width))
                || halves && WIDTHS.into_iter().any(|wider| wider > width && is_named(wider))
        };
        WIDTHS.into_iter().filter(|&width| width > 1 && !self.pastes && !is_used(width)).collect()
    }

    /// Whether the sources name this overload, or could paste its name together.
    pub(crate) fn may_call(&self, overload: &Overload) -> bool {
        let name = overload.name.as_str();
        let may_be_pasted = |at: usize| {
            let (start, end) = name.split_at(at);
            // As in `JOIN(convert_, T)` and `JOIN(vload, N)`, where the `##` is in another macro.
            let is_stem = start.ends_with('_') || end.starts_with(|c: char| c.is_ascii_digit() || c == '_');
            self.pasted.contains(start) || is_stem && self.names.contains(start)
        };
        let alias = overload.builtin.signature().alias.as_ref();
        self.names.contains(name)
            || alias.is_some_and(|it| self.names.contains(it))
            || self.pastes && name.char_indices().skip(1).any(|(at, _)| may_be_pasted(at))
    }
}

fn is_yet_to_be_written(included: &str) -> bool {
    included
        .rsplit('/')
        .next()
        .is_some_and(|name| name.starts_with("builtins.") || name.starts_with("builtins_"))
}

/// A file's text with its lines joined where they end in a backslash. Only ASCII matters, so its encoding does not.
fn read(path: &Path) -> Result<String, Error> {
    let bytes = read_at_most(path, LARGEST_SOURCE_BYTES)?;
    if bytes.contains(&0) {
        return Err(Error::io("read", path, "it has zero bytes, as UTF-16 and binary files have")
            .hint("give the source text, saved as UTF-8".to_owned()));
    }
    Ok(String::from_utf8_lossy(&bytes).replace("\r\n", "\n").replace('\r', "\n").replace("\\\n", ""))
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// Words, literals, `##` and other single characters, without comments and spaces.
fn tokens(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        loop {
            rest = rest.trim_start();
            let past = |end: &str, from: usize| {
                rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len())
            };
            let (length, is_comment) = match rest.chars().next()? {
                _ if rest.starts_with("//") => (past("\n", 2), true),
                _ if rest.starts_with("/*") => (past("*/", 2), true),
                _ if rest.starts_with("##") => (2, false),
                quote @ ('"' | '\'') => (literal_length(rest, quote), false),
                c if is_in_word(c) => (rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()), false),
                c => (c.len_utf8(), false),
            };
            let token;
            (token, rest) = rest.split_at(length);
            if !is_comment {
                return Some(token);
            }
        }
    })
}

/// One that is not closed, as after `#error don't`, ends with its line.
fn literal_length(text: &str, quote: char) -> usize {
    let mut is_escaped = false;
    let ends = |&(_, c): &(usize, char)| {
        let ends = c == '\n' || c == quote && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        ends
    };
    text.char_indices().skip(1).find(ends).map_or(text.len(), |(at, _)| at + 1)
}
