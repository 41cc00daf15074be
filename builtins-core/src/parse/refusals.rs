//! Rust that a definition does not have, and what to write in its place.

use super::Error;
use super::stmt::BodyParser;

impl BodyParser<'_, '_> {
    pub(super) fn macro_call(&mut self, call: &syn::Macro) -> Error {
        let hint = match call.path.get_ident().map(ToString::to_string).unwrap_or_default().as_str() {
            "matches" => "use `match`, with `true` and `false` as its arms",
            "unreachable" | "panic" | "todo" | "unimplemented" => {
                "a device cannot panic; give any value here"
            }
            "assert" | "assert_eq" | "debug_assert" | "debug_assert_eq" => {
                "a device cannot panic; check it in a test, or give a value for that case too"
            }
            _ => "the generator cannot expand it; write out what it stands for",
        };
        self.parser.error(&call.path, "a definition has no macros").help(hint)
    }

    pub(super) fn unsupported(&mut self, expr: &syn::Expr) -> Error {
        use syn::Expr::*;
        let (what, hint) = match expr {
            Macro(call) => return self.macro_call(&call.mac),
            While(_) | Loop(_) if self.parser.in_constant => {
                ("loops in its constants", "write the entries out")
            }
            While(_) | Loop(_) => {
                ("unbounded loops", "give it a limit: `for _ in 0..1000 { if done { break; } ... }`")
            }
            Break(syn::ExprBreak { label: Some(_), .. })
            | Continue(syn::ExprContinue { label: Some(_), .. })
            | Block(_) => ("labels", "set a flag and `break`, then test the flag in the outer loop"),
            Break(_) | Continue(_) => {
                ("`break` or `continue` here", "make it a statement of a `for` loop, with no value")
            }
            Let(_) => ("`if let`", "use `match` on an integer, or compare"),
            Return(_) => (
                "`return` here",
                "return early from the top level, `if c { return x; }`; in a loop, set a variable and `break`",
            ),
            Assign(_) | Binary(_) | ForLoop(_) => {
                ("statement in the place of a value", "end the block with an expression")
            }
            Reference(_) | Unary(_) => {
                ("references", "pass values, and return several as a tuple; in a loop, write `for &x in`")
            }
            Closure(_) => {
                ("closures, except in `array.map(|x| ...)`", "make it a private `#[builtin]` function")
            }
            Struct(_) | Field(_) => ("structs", "use a tuple, and an array for a vector: `v[0]`"),
            Range(_) => {
                ("ranges, except in `for` and `match`", "compare with both ends, or index each element")
            }
            Tuple(_) | Array(_) => ("empty array, or tuple of less than two", "use the value itself"),
            _ => (
                "expression of this kind",
                "it has literals, variables, operators, `as`, calls, `if` and `match`",
            ),
        };
        self.parser.error(expr, format!("a definition has no {what}")).help(hint)
    }
}
