//! The words that C, C++ and their usual headers keep for themselves.

use std::collections::HashSet;
use std::sync::LazyLock;

const KEYWORDS: &str = "\
    alignas alignof and and_eq asm auto bitand bitor bool break case catch char class co_await co_return co_yield \
    compl concept const const_cast consteval constexpr constinit continue decltype default defined delete do double \
    dynamic_cast else enum explicit export extern false float for friend goto if inline int long mutable namespace \
    new noexcept not not_eq nullptr operator or or_eq private protected public register reinterpret_cast requires \
    restrict return short signed sizeof static static_assert static_cast struct switch template this thread_local \
    throw true try typedef typeid typename typeof typeof_unqual union unsigned using virtual void volatile while xor \
    xor_eq";

/// Macros without parameters, of the C library, of compilers and of Windows.
const MACROS: &str = "complex errno far i386 imaginary interface linux math_errhandling near noreturn small stderr \
    stdin stdout unix";

/// Whether a function of this name cannot be declared.
pub(super) fn is_keyword(name: &str) -> bool {
    static WORDS: LazyLock<HashSet<&str>> =
        LazyLock::new(|| KEYWORDS.split(' ').chain(MACROS.split(' ')).collect());
    WORDS.contains(name)
}

/// Whether a variable of this name could clash with a compiler's own, or hide one of the header's functions.
pub(super) fn is_reserved(name: &str) -> bool {
    is_keyword(name) || name.starts_with("builtins_") || name.ends_with("_t")
}
