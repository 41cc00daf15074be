//! A stack deep enough to parse on, which asks for no more address space than the files need.

use std::sync::Arc;

use proc_macro2::{TokenStream, TokenTree};

use super::Checking;
use super::scan::scan;
use crate::limits;
use crate::source::{Diagnostic, Source};

/// syn recurses once per token at worst, with frames of several kilobytes in a debug build.
const BYTES_PER_TOKEN: usize = 32 << 10;
const LEAST_BYTES: usize = 16 << 20;

/// Runs `load` on a thread of its own, which also frees the copy of the text that proc-macro2 keeps per thread.
pub(super) fn deep_enough_for<T: Send>(
    sources: &[Arc<Source>],
    checking: Checking,
    load: impl FnOnce() -> Result<T, Vec<Diagnostic>> + Send,
) -> Result<T, Vec<Diagnostic>> {
    let Some(first) = sources.first() else { return load() };
    let longest = || {
        let definitions = sources.iter().flat_map(|source| scan(&source.text).marked);
        definitions.map(|marked| count([marked.options, marked.item])).max().unwrap_or(0)
    };
    let tokens = match checking {
        Checking::Now => on_least_stack(first, longest)?,
        Checking::OnUse => 0,
    };
    on_stack(LEAST_BYTES.max(BYTES_PER_TOKEN * tokens.min(limits::DEFINITION_TOKENS)), first, load)?
}

/// Enough to scan a file, and to parse a constant.
pub(super) fn on_least_stack<T: Send>(
    blamed: &Arc<Source>,
    work: impl FnOnce() -> T + Send,
) -> Result<T, Vec<Diagnostic>> {
    on_stack(LEAST_BYTES, blamed, work)
}

fn count(streams: [TokenStream; 2]) -> usize {
    let (mut pending, mut tokens) = (Vec::from(streams), 0);
    while let Some(stream) = pending.pop() {
        for token in stream {
            tokens += 1;
            if let TokenTree::Group(group) = token {
                pending.push(group.stream());
            }
        }
    }
    tokens
}

fn on_stack<T: Send>(
    bytes: usize,
    blamed: &Arc<Source>,
    work: impl FnOnce() -> T + Send,
) -> Result<T, Vec<Diagnostic>> {
    std::thread::scope(|scope| {
        match std::thread::Builder::new().stack_size(bytes).spawn_scoped(scope, work) {
            Ok(thread) => Ok(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))),
            Err(cause) => Err(vec![Diagnostic {
                source: blamed.clone(),
                range: 0..0,
                message: format!(
                    "cannot start a thread with {} MiB of stack to parse on: {cause}",
                    bytes >> 20
                ),
                hint: Some("raise `ulimit -v`, or split the longest definition".to_owned()),
            }]),
        }
    })
}
