use builtins::prelude::*;

#[builtin]
fn unbounded<T: Int>(mut x: T) -> T {
    while x > 0 {} // error
    x
}

#[builtin]
fn method<T: Float>(x: T) -> T {
    x.to_string() // error
}

#[builtin]
fn two_mistakes(value: f32) -> f32 {
    let twice = valeu * 2.0; // error
    twice + f32::INFINTY // error
}

#[builtin]
fn unknown_bound<T: Copy>(x: T) -> T { // error
    x
}

#[builtin]
fn on_vectors(x: Float4) -> f32 { // error
    x
}

#[builtin]
const fn constant(x: i32) -> i32 { // error
    x
}

#[builtin(width(2))] // error
fn unknown_option(x: i32) -> i32 {
    x
}

#[builtin]
fn recursive(x: u32) -> u32 {
    if x == 0 { 1 } else { x * recursive(x - 1) } // error
}

#[builtin]
struct NotAFunction; // error

// None of the uses of a wrong definition adds an error.
#[builtin]
fn caller<T: Float>(x: T) -> T {
    fmin(method(x), unknown_bound(x))
}

fn main() {
    let _: Float4 = method(Float4::splat(1.0));
    let _ = on_vectors(1.0);
    let mut xs = [1, 2];
    unbounded::in_place(&mut xs);
    constant::slice(&[1, 2], &mut xs);
}
