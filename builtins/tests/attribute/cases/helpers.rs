use builtins::prelude::*;

fn plain(x: f32) -> f32 {
    x + x
}

#[builtin]
fn calls_a_plain_function(x: f32) -> f32 {
    plain(x) // error and advice
}

fn main() {
    fn local(x: f32) -> f32 {
        x + x
    }

    #[builtin]
    fn calls_a_local_function(x: f32) -> f32 {
        local(x) // error and advice
    }

    // This one hides the plain function, so nothing is wrong.
    #[builtin]
    fn plain(x: f32) -> f32 {
        x * x
    }

    #[builtin]
    fn calls_a_local_builtin(x: f32) -> f32 {
        plain(x)
    }
}
