use builtins::prelude::*;

#[builtin]
fn mixed_operands(x: f32, y: f64) -> f32 {
    x + y // error
}

#[builtin]
fn integer_literal<T: Float>(x: T) -> T {
    x * 2 // error
}

#[builtin]
fn float_literal(x: u32) -> u32 {
    x * 0.5 // error
}

#[builtin]
fn mask_of_a_float(x: f32, y: f32) -> f32 {
    x & y // error
}

#[builtin]
fn complement_of_a_float(x: f32) -> f32 {
    !x // error
}

#[builtin]
fn too_wide_a_bound<T: Number>(x: T) -> T {
    fabs(x) // error
}

#[builtin]
fn missing_constant<T: Int>(x: T) -> T {
    max(x, T::INFINITY) // error
}

#[builtin]
fn relational_as_int(x: f32) -> i32 {
    isnan(x) // error
}

#[builtin]
fn int_as_condition(x: i32) -> i32 {
    if x { 1 } else { 0 } // error
}

#[builtin]
fn too_few_arguments(x: i32) -> i32 {
    clamp(x, 0) // error
}

fn ordinary(x: i32) -> i32 {
    x
}

#[builtin]
fn calls_no_builtin(x: i32) -> i32 {
    ordinary(x) // error and advice
}

fn main() {}
