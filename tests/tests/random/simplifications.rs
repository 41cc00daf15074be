//! Every operator beside every operand that the IR builder treats specially, which random
//! definitions meet too seldom.

use builtins::prelude::*;

/// An odd factor loses no bit of the digest so far.
#[builtin]
fn then<T: Int>(digest: u64, value: T) -> u64 {
    digest * 0x9e37_79b9_7f4a_7c15 + value as u64
}

#[builtin]
fn comparisons<T: Number>(a: T, b: T) -> u64 {
    let mut digest = then((a == b) as u64, (a != b) as u8);
    digest = then(then(digest, (a < b) as u8), (a <= b) as u8);
    digest = then(then(digest, (a > b) as u8), (a >= b) as u8);
    digest = then(then(digest, !(a == b) as u8), !(a != b) as u8);
    digest = then(then(digest, !(a < b) as u8), !(a <= b) as u8);
    then(then(digest, !(a > b) as u8), !(a >= b) as u8)
}

#[builtin]
fn float_bits<T: Float>(x: T) -> T::Bits {
    (if isnan(x) { T::NAN } else { x }).to_bits()
}

#[builtin]
fn operators<T: Number>(a: T, b: T) -> u64 {
    if T::IS_FLOAT {
        let digest = then(then(comparisons(a, b), float_bits(a + b)), float_bits(a - b));
        then(then(then(digest, float_bits(a * b)), float_bits(a / b)), (-a).to_bits())
    } else {
        let mut digest = then(then(then(comparisons(a, b), a + b), a - b), a * b);
        digest = then(then(then(digest, a / b), a % b), -a);
        digest = then(then(then(digest, a & b), a | b), a ^ b);
        then(then(then(digest, a << b), a >> b), !!a)
    }
}

#[builtin]
fn on_each_side<T: Number>(x: T, constant: T) -> u64 {
    then(operators(x, constant), operators(constant, x))
}

#[builtin]
pub fn beside_constants<T: Number>(x: T) -> u64 {
    let mut digest = then(operators(x, x), on_each_side(x, T::ZERO));
    digest = then(then(digest, on_each_side(x, T::ONE)), on_each_side(x, -T::ONE));
    digest = then(then(digest, on_each_side(x, T::MIN)), on_each_side(x, T::MAX));
    then(digest, on_each_side(x, T::from_bits(T::Signed::MIN.to_bits())))
}

#[builtin]
pub fn folded_or_not<T: Number>(x: T, y: T) -> u64 {
    then(then(operators(x, y), on_each_side(T::MIN, -T::ONE)), on_each_side(T::MAX, T::ZERO))
}

#[builtin]
fn logic(a: bool, b: bool, c: bool) -> u64 {
    let mut digest = then(then((a & b) as u64, (a | b) as u8), (a ^ b) as u8);
    digest = then(then(then(digest, (a == b) as u8), (a != b) as u8), !!a as u8);
    digest = then(then(digest, (a && b) as i8), (a || b) as i64);
    digest = then(digest, (if a { b } else { c }) as u8);
    then(then(digest, if !a { 3u8 } else { 5 }), if a { b as u8 } else { b as u8 })
}

#[builtin(bools)]
pub fn truths(x: bool, y: bool, z: bool) -> u64 {
    let mut digest = then(then(logic(x, y, z), logic(x, x, y)), logic(x, y, y));
    digest = then(then(digest, logic(x, true, false)), logic(x, false, true));
    then(then(digest, logic(true, x, y)), logic(false, x, y))
}

#[builtin]
fn casts<T: Int>(x: T) -> u64 {
    let mut digest = then(then(then(x as u64, x as i8), x as u8), x as i16);
    digest = then(then(then(digest, x as u16), x as i32), x as u32);
    then(then(digest, x as i64), T::from_bits(x.to_bits()) >> 1)
}

#[builtin]
pub fn chains_of_casts<T: Int>(x: T) -> u64 {
    let mut digest = then(then(casts(x), casts(x as i8)), casts(x as u8));
    digest = then(then(digest, casts(x as i32)), casts(x as u32));
    digest = then(then(digest, casts(T::MIN)), casts(!T::ZERO));
    // Two floats of one width, which no single cast may join.
    then(digest, bf16::from_bits(f16::from_bits(x as u16).to_bits()).to_bits())
}

calls! {
    beside_constants(i8); beside_constants(u8); beside_constants(i16); beside_constants(u16);
    beside_constants(i32); beside_constants(u32); beside_constants(i64); beside_constants(u64);
    beside_constants(f16); beside_constants(bf16); beside_constants(f32); beside_constants(f64);
    beside_constants(Short3); beside_constants(Float2);
    folded_or_not(i8, i8); folded_or_not(u16, u16); folded_or_not(i32, i32); folded_or_not(u32, u32);
    folded_or_not(i64, i64); folded_or_not(u64, u64); folded_or_not(Char4, Char4);
    folded_or_not(f16, f16); folded_or_not(bf16, bf16); folded_or_not(f32, f32); folded_or_not(f64, f64);
    truths(bool, bool, bool); truths(Bool3, Bool3, Bool3);
    chains_of_casts(i8); chains_of_casts(u8); chains_of_casts(i16); chains_of_casts(u16);
    chains_of_casts(i32); chains_of_casts(u32); chains_of_casts(i64); chains_of_casts(Ulong2);
}
