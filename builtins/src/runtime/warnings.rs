//! Checks that rustc decides for `#[builtin]`. Where one fails, the call finds another function,
//! which is deprecated or cannot be called.

use core::marker::PhantomData;

pub struct Calls<const ENDLESS: bool>;

impl Calls<false> {
    pub fn check() {}
}

impl Calls<true> {
    #[deprecated(
        note = "its calls lead to definitions that call each other; that may overflow the stack, and the generator refuses it"
    )]
    pub fn check() {}
}

/// The type that a name has in the user's scope, and the one that it has in the definition language.
pub struct TypeName<Written, Meant>(PhantomData<(Written, Meant)>);

impl<T> TypeName<T, T> {
    pub fn check() {}
}

pub trait Aliased {
    #[deprecated(
        note = "this name is an alias of another type, which the generator does not follow; write that type's own name"
    )]
    fn check() {}
}

impl<Written, Meant> Aliased for TypeName<Written, Meant> {}

/// `T` is a struct around a callee's `Body`, which is not `Send`. It passes for `Send` only if rustc has failed
/// to find that, so the check adds its advice to an error, and never refuses a program of its own accord.
pub struct Callee<T>(PhantomData<T>);

impl<T: Send> Callee<T> {
    pub fn check<Function: Builtin>() {}
}

pub trait Found {
    fn check<Function>() {}
}

impl<T> Found for Callee<T> {}

#[diagnostic::on_unimplemented(
    message = "a definition can only call builtins; mark this function `#[builtin]`",
    label = "no builtin of this name is in scope",
    note = "a helper is a `#[builtin]` function without `pub`"
)]
pub trait Builtin {}

// With no implementation, rustc would advise adding one.
#[diagnostic::do_not_recommend]
impl Builtin for () {}
