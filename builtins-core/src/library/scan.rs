//! Finds the `#[builtin]` functions of a file among its other items, which are not parsed.

use std::ops::Range;

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

use super::modules::{ConstantItem, InFile};
use super::scope::{ModuleId, Scopes};
use crate::limits;

/// A `#[builtin]` function, without that attribute.
pub(super) struct Marked {
    pub(super) options: TokenStream,
    pub(super) item: TokenStream,
    pub(super) module: ModuleId,
    /// Whether it is `pub` or `pub(crate)`, so that other families may call it.
    pub(super) is_shared: bool,
}

/// A mistake outside any definition.
pub(super) struct Problem {
    pub(super) range: Range<usize>,
    pub(super) message: String,
    pub(super) hint: &'static str,
}

#[derive(Default)]
pub(super) struct Scan {
    pub(super) marked: Vec<Marked>,
    pub(super) scopes: Scopes,
    /// The options of `family!(...);`.
    pub(super) family: Option<TokenStream>,
    pub(super) problems: Vec<Problem>,
}

pub(super) fn scan(text: &str) -> Scan {
    let mut scan = Scan::default();
    if text.len() > limits::FILE_BYTES {
        let message = format!("this file is larger than {} MiB", limits::FILE_BYTES >> 20);
        scan.problems.push(Problem { range: 0..0, message, hint: "split it" });
        return scan;
    }
    if let Some(at) = text.find('\r').filter(|_| !text.contains('\n')) {
        let message = "the lines of this file end with a carriage return alone".to_owned();
        scan.problems.push(Problem {
            range: at..at,
            message,
            hint: "save it with LF or CRLF, as rustc needs",
        });
        return scan;
    }
    match text.parse() {
        Ok(tokens) => scan.module(tokens, 0, None, 0),
        Err(error) => {
            let error: proc_macro2::LexError = error;
            let hint = "look for a bracket, string or comment that is not closed, or a stray character";
            scan.problem(error.span(), "this is not Rust's syntax", hint);
        }
    }
    scan
}

impl Scan {
    fn problem(&mut self, span: proc_macro2::Span, message: &str, hint: &'static str) {
        self.problems.push(Problem { range: span.byte_range(), message: message.to_owned(), hint });
    }

    /// `condition` is a `#[cfg]` on an enclosing module.
    fn module(&mut self, tokens: TokenStream, module: ModuleId, condition: Option<&Group>, depth: usize) {
        let mut tokens = tokens.into_iter().peekable();
        let mut condition = condition.cloned();
        while tokens.peek().is_some() {
            let mut item = Item::take(&mut tokens);
            if item.module_condition.as_ref().is_some_and(is_test_only) {
                return;
            }
            condition = item.module_condition.take().or(condition);
            let own_condition =
                item.attributes.iter().map(|(_, group)| group).find(|group| is_condition(group));
            if own_condition.is_some_and(is_test_only) {
                continue;
            }
            let condition = own_condition.or(condition.as_ref());
            if item.attributes.iter().any(|(_, group)| builtin_options(group).is_some()) {
                if let Some(condition) = condition {
                    let hint = "the generator cannot know which configuration the host is built with";
                    self.problem(condition.span(), "a builtin cannot depend on `cfg`", hint);
                }
                self.marked.push(item.without_marker(module));
            } else if let Some(constant) = constant_item(&item.tokens, condition.is_some()) {
                self.scopes.add_constant(module, constant);
            } else {
                self.ordinary_item(&item, module, condition, depth);
            }
        }
    }

    fn ordinary_item(&mut self, item: &Item, module: ModuleId, condition: Option<&Group>, depth: usize) {
        let tokens = &item.tokens;
        let keywords = ["use", "mod", "fn", "type", "impl", "trait", "struct", "enum", "family"];
        let Some(at) = tokens.iter().position(|token| keywords.iter().any(|word| is_word(token, word)))
        else {
            return;
        };
        match (tokens[at].to_string().as_str(), &tokens[at + 1..]) {
            ("use", tree) => self.scopes.add_imports(module, tree),
            ("mod", [name, TokenTree::Group(_)]) if depth == limits::BRACKET_DEPTH => {
                self.problem(name.span(), "modules are nested too deeply", "flatten them");
            }
            ("mod", [TokenTree::Ident(name), body]) => {
                let in_file = is_punct(body, ';').then(|| InFile {
                    path: item.attributes.iter().find_map(|(_, attribute)| path_option(attribute)),
                    is_conditional: condition.is_some(),
                });
                let inner = self.scopes.add_module(module, name, in_file);
                if let TokenTree::Group(body) = body {
                    self.module(body.stream(), inner, condition, depth + 1);
                }
            }
            ("fn", [TokenTree::Ident(name), ..]) => self.scopes.add_function(module, name),
            ("type", [TokenTree::Ident(name), .., TokenTree::Ident(target), _]) => {
                self.scopes.add_type(module, name, Some(target));
            }
            ("type" | "struct", [TokenTree::Ident(name), ..]) => self.scopes.add_type(module, name, None),
            ("family", [_, TokenTree::Group(options), _]) => self.family = Some(options.stream()),
            _ => {}
        }
    }
}

/// The tokens up to a `;`, or except in a constant a `{ ... }`. An item may be cut short, but the next starts cleanly.
struct Item {
    /// Each outer attribute's `#` and brackets.
    attributes: Vec<(TokenTree, Group)>,
    /// A `#![cfg]` before it, which is about the whole module.
    module_condition: Option<Group>,
    tokens: Vec<TokenTree>,
}

impl Item {
    fn take(tokens: &mut std::iter::Peekable<proc_macro2::token_stream::IntoIter>) -> Item {
        let mut item = Item { attributes: Vec::new(), module_condition: None, tokens: Vec::new() };
        while let Some(hash) = tokens.next_if(|token| is_punct(token, '#')) {
            let inner = tokens.next_if(|token| is_punct(token, '!')).is_some();
            match tokens.next_if(|token| matches!(token, TokenTree::Group(_))) {
                Some(TokenTree::Group(group)) if !inner => item.attributes.push((hash, group)),
                Some(TokenTree::Group(group)) if is_condition(&group) => item.module_condition = Some(group),
                _ => {}
            }
        }
        // Stopping at `#` keeps a definition from hiding behind an item that lacks its `;`.
        while let Some(token) = tokens.next_if(|token| !is_punct(token, '#')) {
            let is_body = matches!(&token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace);
            let ends = is_body && constant_name(&item.tokens).is_none() || is_punct(&token, ';');
            item.tokens.push(token);
            if ends {
                break;
            }
        }
        item
    }

    fn without_marker(self, module: ModuleId) -> Marked {
        let is_shared = match &self.tokens[..] {
            [_, TokenTree::Group(scope), ..] => {
                scope.stream().into_iter().all(|word| is_word(&word, "crate"))
            }
            tokens => tokens.first().is_some_and(|word| is_word(word, "pub")),
        };
        let mut marked = Marked { options: TokenStream::new(), item: TokenStream::new(), module, is_shared };
        for (hash, group) in self.attributes {
            match builtin_options(&group) {
                Some(options) => marked.options = options,
                None => marked.item.extend([hash, group.into()]),
            }
        }
        marked.item.extend(self.tokens);
        marked
    }
}

/// The options of `[builtin]`, `[builtin(options)]` or `[builtins::builtin]`.
fn builtin_options(attribute: &Group) -> Option<TokenStream> {
    let tokens: Vec<TokenTree> = attribute.stream().into_iter().collect();
    let (path, options) = match tokens.split_last()? {
        (TokenTree::Group(options), path) => (path, options.stream()),
        _ => (&tokens[..], TokenStream::new()),
    };
    let is_path = path.iter().all(|token| matches!(token, TokenTree::Ident(_)) || is_punct(token, ':'));
    (is_path && is_word(path.last()?, "builtin")).then_some(options)
}

/// The position of the name in `pub(crate) const NAME: ...`. A `static mut` has none.
fn constant_name(tokens: &[TokenTree]) -> Option<usize> {
    let is_head = |head: &[TokenTree]| {
        (is_word(&head[0], "const") || is_word(&head[0], "static")) && is_punct(&head[2], ':')
    };
    tokens.windows(3).take(3).position(is_head).map(|at| at + 1)
}

fn constant_item(tokens: &[TokenTree], is_uncertain: bool) -> Option<ConstantItem> {
    let at = constant_name(tokens)?;
    let [TokenTree::Ident(name), _, rest @ .., _] = &tokens[at..] else { return None };
    let (ty, value) = rest.split_at(rest.iter().position(|token| is_punct(token, '='))?);
    let [ty, value] = [ty, &value[1..]].map(|part| part.iter().cloned().collect());
    Some(ConstantItem { name: name.clone(), ty, value, is_uncertain })
}

/// The text of `[path = "..."]`.
fn path_option(attribute: &Group) -> Option<String> {
    match &Vec::from_iter(attribute.stream())[..] {
        [name, _, path @ TokenTree::Literal(_)] if is_word(name, "path") => {
            syn::parse2::<syn::LitStr>(path.clone().into()).ok().map(|path| path.value())
        }
        _ => None,
    }
}

fn is_condition(attribute: &Group) -> bool {
    attribute.stream().into_iter().next().is_some_and(|name| is_word(&name, "cfg"))
}

fn is_test_only(condition: &Group) -> bool {
    let Some(TokenTree::Group(predicate)) = condition.stream().into_iter().nth(1) else { return false };
    predicate.stream().into_iter().all(|token| is_word(&token, "test"))
}

fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == word)
}

fn is_punct(token: &TokenTree, character: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == character)
}
