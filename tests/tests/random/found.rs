//! Faults that random definitions have found, each as its smallest case.

use builtins_core::expand::{Lowering, Machine, Tier};
use builtins_core::ir::Op;
use builtins_core::syntax::InstructionSet;
use builtins_gen::internal::inputs;
use builtins_tests::{overload, random};

#[test]
fn an_instruction_is_used_only_at_the_widths_that_its_builtin_has() {
    let library = random::load(
        "#[builtin] pub fn pick<T: Number, const N: usize>(x: [T; N], at: T::Bits) -> T { shuffle(x, at) }",
    );
    let machine = Machine { tier: Tier::Native, sets: &[InstructionSet::OpenCl], accepts: &|_, _, _| true };
    let calls_shuffle = |params: [&str; 2]| {
        let lowering = Lowering { machine: Some(machine), ..Lowering::default() };
        let function = overload(&library, "pick", &params).expand(&lowering);
        function.nodes.iter().any(|node| matches!(node.op, Op::Call(..)))
    };
    assert!(calls_shuffle(["float4", "uint2"]));
    for params in [["float4", "uint"], ["float4", "uint3"], ["float3", "uint2"], ["float", "uint2"]] {
        assert!(!calls_shuffle(params), "OpenCL has no shuffle{params:?}");
    }
}

#[test]
fn there_are_inputs_for_a_scalar_count_after_a_bool() {
    let library = random::load("#[builtin] pub fn both(a: bool, #[scalar] n: u8) -> bool { a && n > 0 }");
    assert!(!inputs::cases(&overload(&library, "both", &["char", "uchar"]), 1).is_empty());
}

#[test]
fn a_definition_past_the_limit_on_operations_is_drawn_again() {
    let mut rounds = [300_000_000, 2, 300_000_000, 3].into_iter();
    let write = |name: &str| {
        let rounds = rounds.next().unwrap();
        format!("#[builtin] pub fn {name}(mut x: u32) -> u32 {{ for _ in 0..{rounds} {{ x += 1; }} x }}\n")
    };
    let (_, library) = random::extended("", &["a".into(), "b".into()], write);
    let counted = |name| library.eval(name, &["uint:0".parse().unwrap()]).unwrap().lanes()[0];
    assert_eq!([counted("a"), counted("b")], [3, 2]);
}
