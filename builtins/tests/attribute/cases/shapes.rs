use builtins::prelude::*;

const TABLE: [u32; 4] = [0, 1, 4, 9];
const TEXT: &str = "text";

#[builtin]
fn wrong_part(x: f32) -> (f32, i32) {
    (x, x) // error
}

#[builtin]
fn wrong_pattern(x: f32) -> f32 {
    let (fraction, _, _) = frexp(x); // error
    fraction
}

#[builtin]
fn missing_field(x: f32) -> f32 {
    frexp(x).2 // error
}

#[builtin]
fn short_array(x: f32) -> [f32; 3] {
    [x, x] // error
}

#[builtin]
fn entry_of_another_type(x: u32) -> f32 {
    TABLE[x] // error
}

#[builtin]
fn float_for_an_index(x: f32) -> u32 {
    TABLE[x] // error
}

#[builtin]
fn constant_of_another_kind(x: u32) -> u32 {
    let _text = TEXT; // error
    x
}

#[builtin]
fn missing_constant(x: u32) -> u32 {
    x + GAIN // error
}

#[builtin]
fn method_of_integers(x: f32) -> u32 {
    x.count_ones() // error
}

#[builtin]
fn number_for_a_rare_condition(x: u32) -> u32 {
    if unlikely(x) { 0 } else { x } // error
}

#[builtin]
fn number_for_a_condition(x: u32) -> u32 {
    if x { popcount(x) } else { x } // error
}

#[builtin]
fn arm_of_another_type(x: u32, y: f32) -> u32 {
    match x {
        0 => clz(x),
        _ => y, // error
    }
}

#[builtin]
fn assigns_to_a_fixed_array(x: u32) -> u32 {
    let pair = [x, x];
    pair[x] = 0; // error
    pair[0]
}

#[builtin(types(f32))]
fn single<T: Float>(x: T) -> T {
    x
}

fn calls(v: Float2, xs: &mut [f64]) {
    cross(v, v); // error
    single(1.0f64); // error
    single::in_place(xs); // error
    frexp::slice(&[1.0], xs); // error
}

fn main() {}
