//! Reads AMD's assembly, PTX and x86-64 assembly, and says what each instruction does to floats.

use builtins_tests::bitcode::Machine;

/// What an instruction does with a float as a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Sum,
    Product,
    /// A division, or a step of one.
    Quotient,
    /// A square root, or an estimate of it or of its reciprocal.
    Root,
    Fused,
    /// A sum or a product of PTX that names no rounding, which ptxas may fuse.
    Fusable,
    Comparison,
    /// A minimum, a maximum or a median.
    Extremum,
    /// To a whole number.
    Rounding,
    Conversion,
    /// `ldexp`, or a part of `frexp`.
    Scaling,
    /// PTX's `abs` and `neg`, which flush, and may change a NaN.
    SignChange,
    Call,
    /// Not in the lists below. Nothing asks for it.
    Unknown,
}

/// The instructions of the kernels `kernel_0`, `kernel_1` and so on.
pub fn kernels(assembly: &str) -> Vec<Vec<&str>> {
    let (mut kernels, mut inside) = (Vec::<Vec<&str>>::new(), false);
    for line in assembly.lines() {
        // For amdgcn, clang may also write each kernel as a function, under a longer name.
        let name = line.trim_start_matches(".visible .entry ").trim_start_matches(".visible .func ");
        if name
            .strip_prefix(&format!("kernel_{}", kernels.len()))
            .is_some_and(|it| it.starts_with([':', '(']))
        {
            kernels.push(Vec::new());
            inside = true;
        } else if line == "}" || line.starts_with(".Lfunc_end") {
            inside = false;
        } else if let Some(kernel) = kernels.last_mut().filter(|_| inside) {
            // PTX has blocks on one line, and AMD issues two instructions as `a :: b`.
            let statements = line.split(';').flat_map(|it| it.split(" :: "));
            let statements = statements.map(|it| it.trim_matches([' ', '\t', '{', '}']));
            let is_instruction = |it: &&str| it.starts_with(|c: char| c.is_ascii_lowercase() || c == '@');
            kernel.extend(statements.filter(is_instruction).filter(|it| !it.ends_with(':')));
        }
    }
    kernels
}

/// `None` if its manual says that it works on integers, or only moves or classifies bits.
pub fn kind(machine: Machine, instruction: &str) -> Option<Kind> {
    let mnemonic = instruction.split_whitespace().find(|word| !word.starts_with('@')).unwrap_or_default();
    match machine.triple.split('-').next() {
        Some("amdgcn") => amd(mnemonic),
        Some("nvptx64") => ptx(mnemonic),
        // The compiler's runtime stands in for the one conversion that the processor lacks.
        _ if instruction.contains("__truncdfhf2") => Some(Kind::Conversion),
        _ => x86(mnemonic),
    }
}

fn is_in(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|it| it == word)
}

fn starts_with_any(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|it| word.starts_with(it))
}

/// The kind of the first row that has a beginning of `operation`.
fn by_beginning(table: &[(&str, Option<Kind>)], operation: &str) -> Option<Kind> {
    let row = table.iter().find(|(beginnings, _)| starts_with_any(beginnings, operation));
    row.map_or(Some(Kind::Unknown), |&(_, kind)| kind)
}

/// AMD names the type in each instruction that computes.
fn amd(mnemonic: &str) -> Option<Kind> {
    let words = Vec::from_iter(mnemonic.split('_'));
    let has = |types: &str| words.iter().any(|word| is_in(types, word));
    if !has("f16 f32 f64 bf16") {
        let integers = "b8 b16 b32 b64 b96 b128 b256 b512 i8 i16 i24 i32 i64 u8 u16 u24 u32 u64";
        let untyped = "global_ s_load_ s_endpgm s_waitcnt s_delay_alu s_nop s_clause s_sendmsg s_branch \
            s_cbranch_ s_denorm_mode s_setprio s_set_inst_prefetch s_inst_prefetch buffer_load_ buffer_store_ scratch_load_ scratch_store_";
        return match mnemonic {
            "s_swappc_b64" => Some(Kind::Call),
            _ => (!has(integers) && !starts_with_any(untyped, mnemonic)).then_some(Kind::Unknown),
        };
    }
    let operation = mnemonic[2..].trim_start_matches("dual_").trim_start_matches("pk_");
    let table = [
        ("cmp_class_ cmpx_class_", None),
        ("add_ sub_ subrev_", Some(Kind::Sum)),
        ("mul_", Some(Kind::Product)),
        ("div_ rcp_", Some(Kind::Quotient)),
        ("sqrt_ rsq_", Some(Kind::Root)),
        ("fma mad mac_", Some(Kind::Fused)),
        ("cmp_ cmpx_", Some(Kind::Comparison)),
        ("min max med3_", Some(Kind::Extremum)),
        ("floor_ ceil_ trunc_ rndne_", Some(Kind::Rounding)),
        // Packing two halves flushes them.
        ("cvt_ pack_", Some(Kind::Conversion)),
        ("ldexp_ frexp_", Some(Kind::Scaling)),
    ];
    by_beginning(&table, operation)
}

fn ptx(mnemonic: &str) -> Option<Kind> {
    let words = Vec::from_iter(mnemonic.split('.'));
    let floats = Vec::from_iter(words.iter().filter(|word| starts_with_any("f16 f32 f64 bf16", word)));
    let on_integers = "add addc sub subc mul mad madc mul24 mad24 sad div rem abs neg min max popc clz bfind brev \
        bfe bfi szext and or xor not shl shr shf prmt lop3 setp cvt cvta bra ret";
    Some(match words[0] {
        "mov" | "ld" | "st" | "selp" | "testp" | "copysign" => return None,
        "call" => Kind::Call,
        operation if floats.is_empty() => return (!is_in(on_integers, operation)).then_some(Kind::Unknown),
        "add" | "sub" | "mul" if !words.contains(&"rn") => Kind::Fusable,
        "add" | "sub" => Kind::Sum,
        "mul" => Kind::Product,
        "div" | "rcp" => Kind::Quotient,
        "sqrt" => Kind::Root,
        "fma" | "mad" => Kind::Fused,
        "setp" | "set" => Kind::Comparison,
        "min" | "max" => Kind::Extremum,
        "cvt" if floats.len() == 2 && floats[0] == floats[1] => Kind::Rounding,
        "cvt" => Kind::Conversion,
        "abs" | "neg" => Kind::SignChange,
        _ => Kind::Unknown,
    })
}

/// In Intel's syntax.
fn x86(mnemonic: &str) -> Option<Kind> {
    let on_integers = "add adc sub sbb imul mul mulx div idiv neg not inc dec and andn or xor test cmp lea shl shr \
        sar shlx shrx sarx shld shrd rol ror rorx bt btc btr bts bsf bsr bswap bzhi bextr blsi blsr lzcnt tzcnt \
        xchg cdq cdqe cqo cwde ret rep nop vzeroupper";
    let operation = mnemonic.strip_prefix('v').unwrap_or(mnemonic);
    // Every `p` is on packed integers or moves lanes, and every `k` is on masks.
    let moving = "p k j set cmov mov andp andnp orp xorp blend shuf unpck insert extract broadcast align testp \
        fpclass maskmov";
    let table = [
        (moving, None),
        ("addp adds subp subs hadd hsub", Some(Kind::Sum)),
        ("mulp muls", Some(Kind::Product)),
        ("divp divs", Some(Kind::Quotient)),
        ("sqrt", Some(Kind::Root)),
        ("fmadd fmsub fnmadd fnmsub", Some(Kind::Fused)),
        ("cmp comis ucomis", Some(Kind::Comparison)),
        ("minp mins maxp maxs", Some(Kind::Extremum)),
        ("round rndscale", Some(Kind::Rounding)),
        ("cvt", Some(Kind::Conversion)),
        ("scalef", Some(Kind::Scaling)),
        ("call", Some(Kind::Call)),
    ];
    if is_in(on_integers, mnemonic) { None } else { by_beginning(&table, operation) }
}
