//! What the text back ends hand to their frames: code grouped by builtin, under safe comments.

use std::collections::{BTreeMap, HashMap};

use builtins_core::library::Builtin;
use builtins_core::overload::Overload;
use serde::Serialize;

use crate::Error;
use crate::job::File;

/// The code of one builtin.
#[derive(Serialize)]
pub(super) struct Entry {
    /// Lines that are safe after `//`.
    comment: Vec<String>,
    groups: Vec<Group>,
}

/// Overloads that need the same of the compiler.
#[derive(Serialize)]
struct Group {
    /// For `#if`. Empty if there is none.
    condition: String,
    code: String,
}

impl Entry {
    /// `overloads` gives each one's condition and code.
    pub(super) fn new<'a>(
        builtin: &Builtin,
        overloads: impl IntoIterator<Item = (&'a str, String)>,
    ) -> Entry {
        let mut groups: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        for (condition, code) in overloads {
            groups.entry(condition).or_default().push(code);
        }
        let group = |(condition, code): (&str, Vec<String>)| Group {
            condition: condition.to_owned(),
            code: code.join("\n"),
        };
        Entry { comment: prose(builtin.docs()), groups: groups.into_iter().map(group).collect() }
    }
}

/// A doc comment up to its first heading or example, which are about Rust.
pub(crate) fn prose(docs: &[String]) -> Vec<String> {
    let is_prose = |line: &&String| !["```", "~~~", "# "].iter().any(|start| line.starts_with(start));
    let mut lines: Vec<String> = docs.iter().take_while(is_prose).map(|line| comment_line(line)).collect();
    while lines.pop_if(|line| line.is_empty()).is_some() {}
    lines
}

/// `text` as what follows `//`, changed only where it could end the comment, prolong it or reorder it.
fn comment_line(text: &str) -> String {
    let breaks_line =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let line = format!(" {text}").replace(breaks_line, " ").replace("??/", "?? /").replace("*/", "* /");
    let line = line.trim_end();
    if line.ends_with('\\') { format!("{line} .") } else { line.to_owned() }
}

/// Runs of overloads of one builtin. `overload` gives an item's overload.
pub(super) fn by_builtin<T>(items: &[T], overload: impl Fn(&T) -> &Overload) -> impl Iterator<Item = &[T]> {
    items.chunk_by(move |a, b| std::sync::Arc::ptr_eq(&overload(a).builtin, &overload(b).builtin))
}

/// `f_i32(i32)` and `f(i32, i32)` have one flat symbol.
pub(super) fn check_distinct<'a>(
    symbols: impl IntoIterator<Item = (&'a str, &'a Overload)>,
) -> Result<(), Error> {
    let mut seen = HashMap::new();
    for (symbol, overload) in symbols {
        if let Some(earlier) = seen.insert(symbol, overload) {
            let hint = if std::sync::Arc::ptr_eq(&earlier.builtin, &overload.builtin)
                && overload.builtin.signature().access.is_some()
            {
                "callers of a load tell its widths apart by name, as with `name = \"get{width}\"`"
            } else {
                "rename one of them"
            };
            return Err(Error::input(format!(
                "`{earlier}` and `{overload}` both have the symbol `{symbol}`"
            ))
            .hint(hint.to_owned()));
        }
    }
    Ok(())
}

/// Fills in one of the frames of `builtins-templates`.
pub(crate) fn render(frame: &str, values: &impl Serialize) -> String {
    let mut tera = tera::Tera::new();
    let rendered = tera
        .add_raw_templates(builtins_templates::INCLUDES.into_iter().chain([("frame", frame)]))
        .and_then(|()| tera::Context::from_serialize(values))
        .and_then(|context| tera.render("frame", &context));
    rendered.expect("the frames are fixed, and every one is rendered by a test")
}

/// As [`render`], for an output file.
pub(super) fn file(path: &str, frame: &str, values: &impl Serialize) -> File {
    File { path: path.to_owned(), bytes: render(frame, values).into_bytes() }
}

/// A list with as many of `entries` on a line as fit, each line after `indent`.
pub(super) fn wrapped(entries: impl IntoIterator<Item = String>, indent: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for entry in entries {
        match lines.last_mut() {
            Some(line) if line.len() + entry.len() < 100 => line.extend([", ", &entry]),
            _ => lines.push(format!("{indent}{entry}")),
        }
    }
    lines.join(",\n")
}
