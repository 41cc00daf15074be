//! Which float instructions an overload's IR asks for.

use builtins_core::Scalar;
use builtins_core::ir::{Binary, Function, Op};
use builtins_core::syntax::InstructionSet;
use builtins_tests::bitcode::Machine;

use super::listing::Kind::{self, *};
use super::listing::kind;

/// What LLVM may make of a mapping's instruction. One that is not listed gets no float instruction.
fn of_call(name: &str) -> &'static [Kind] {
    let name = name.trim_start_matches("__builtin_").trim_start_matches("elementwise_");
    match name.split(' ').next().unwrap_or_default() {
        "isfpclass" | "islessgreater" => &[Comparison],
        "floor" | "ceil" | "trunc" | "rint" | "roundeven" => &[Rounding],
        "minimumnum" | "maximumnum" | "minimum" | "maximum" => &[Extremum, Comparison],
        "ldexp" => &[Scaling],
        // LLVM drops a factor of 1, or a term of -0.
        "fma" => &[Fused, Sum, Product],
        "sqrt" => &[Root],
        "v_cvt" | "cvt" => &[Conversion],
        // LLVM saturates by comparing, and puts 64-bit integers together from halves.
        "convert" => &[Conversion, Comparison, Extremum, Scaling, Sum],
        name if name.starts_with("amdgcn_frexp") => &[Scaling],
        _ => &[],
    }
}

fn asked(machine: Machine, function: &Function, is_ieee: bool) -> Vec<Kind> {
    // With IEEE arithmetic, a float comparison is as good as the integer test that LLVM makes it from.
    let mut kinds = if is_ieee { vec![Comparison] } else { Vec::new() };
    for (function, node) in
        function.lines().into_iter().flat_map(|line| line.nodes.iter().map(move |it| (line, it)))
    {
        let types = node.op.operands().into_iter().map(|id| function[id].ty).chain([node.ty]);
        let floats = Vec::from_iter(types.map(|ty| ty.scalar).filter(|scalar| scalar.is_float()));
        let own: &[Kind] = match &node.op {
            Op::Call(instruction, _) if instruction.set == InstructionSet::OpenCl => {
                let is_cast = instruction.name == node.ty.to_string();
                if is_cast { of_call("convert") } else { &[Call] }
            }
            Op::Invoke(..) => &[Call],
            _ if floats.is_empty() => &[],
            Op::Binary(Binary::Add | Binary::Sub, ..) => &[Sum],
            // Twice a number is a sum.
            Op::Binary(Binary::Mul, ..) => &[Product, Sum],
            Op::Binary(..) => &[Quotient, Product],
            // x86's minimum and maximum are a comparison and a selection.
            Op::Compare(..) => &[Comparison, Extremum],
            Op::Call(instruction, _) => of_call(&instruction.name),
            _ => &[],
        };
        kinds.extend(own);
        // AMD converts to a 64-bit integer a word at a time, and finds the low word with a fused remainder.
        if machine.is_amd()
            && own.contains(&Conversion)
            && node.ty.scalar.is_int()
            && node.ty.scalar.bits() == 64
        {
            kinds.extend([Rounding, Product, Fused]);
        }
        // Its quotient of halves ends with a correction that is added.
        let is_of_halves = floats.contains(&Scalar::F16);
        kinds.extend((machine.is_amd() && own.contains(&Quotient) && is_of_halves).then_some(Sum));
        // AMD's root is an estimate, which LLVM scales and corrects.
        if machine.is_amd() && own.contains(&Root) {
            kinds.extend([Product, Fused, Comparison, Scaling]);
        }
        // A processor that lacks an operation on half does it in float.
        kinds.extend((!own.is_empty() && is_of_halves).then_some(Conversion));
    }
    kinds
}

/// The fused instructions in AMD's sequence for a quotient, which ends with `v_div_fixup`.
fn fused_in_division(instruction: &&str) -> usize {
    match instruction.strip_prefix("v_div_fixup_f") {
        Some(rest) if rest.starts_with("16") => 3,
        Some(_) => 5,
        None => 0,
    }
}

/// The registers that an instruction of PTX writes, and those that it reads.
fn registers(instruction: &str) -> [Vec<&str>; 2] {
    let is_unpacking = instruction.split_whitespace().nth(1).is_some_and(|word| word.starts_with('{'));
    let (written, read) = instruction.split_once(if is_unpacking { '}' } else { ',' }).unwrap_or_default();
    let (written, read) = if instruction.starts_with("st.") { ("", instruction) } else { (written, read) };
    [written, read]
        .map(|text| text.split([' ', '\t', ',', '{', '}']).filter(|word| word.starts_with('%')).collect())
}

/// Whether nothing but float comparisons read its result, perhaps after moves. So it is with the `abs` in
/// PTX's test for infinity.
fn is_only_compared(instruction: &str, kernel: &[&str]) -> bool {
    let [written, _] = registers(instruction);
    let mut readers = kernel.iter().filter(|it| registers(it)[1].iter().any(|read| written.contains(read)));
    readers.all(|it| {
        it.starts_with("setp.") && it.contains(".f") || it.starts_with("mov.") && is_only_compared(it, kernel)
    })
}

/// The float instructions of `kernel` that neither `function` nor the kernel's `own` arithmetic accounts for.
pub fn unasked<'a>(
    machine: Machine,
    function: &Function,
    is_ieee: bool,
    own: &[Kind],
    kernel: &[&'a str],
) -> Vec<&'a str> {
    let mut allowed = [&asked(machine, function, is_ieee), own].concat();
    let fused = kernel.iter().filter(|it| kind(machine, it) == Some(Fused)).count();
    allowed.extend((fused <= kernel.iter().map(fused_in_division).sum()).then_some(Fused));
    let kind = |it| {
        if str::starts_with(it, "abs.f") && is_only_compared(it, kernel) {
            Some(Comparison)
        } else {
            kind(machine, it)
        }
    };
    kernel.iter().copied().filter(|&it| kind(it).is_some_and(|kind| !allowed.contains(&kind))).collect()
}
