//! The transcendental functions give one set of bits, on every processor that runs these tests. `tests/accuracy`
//! shows that they are good ones.

/// Of every kind: one in four is any bits, and the rest are between -16 and 16.
fn arguments() -> impl Iterator<Item = (f32, f64)> {
    let bits = (1..=512u64).map(|index| index.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    bits.map(|bits| match (bits >> 20 & 3, bits as i64 as f64 / (1u64 << 59) as f64) {
        (0, _) => (f32::from_bits((bits >> 32) as u32), f64::from_bits(bits)),
        (_, number) => (number as f32, number),
    })
}

fn sum_of(float: impl Fn(f32, f32) -> f32, double: impl Fn(f64, f64) -> f64) -> u64 {
    let pairs = arguments().zip(arguments().skip(7));
    let results = pairs.flat_map(|(x, y)| [float(x.0, y.0).to_bits().into(), double(x.1, y.1).to_bits()]);
    results.fold(0, |sum, bits| sum.wrapping_mul(31).wrapping_add(bits))
}

macro_rules! sums {
    ($($unary:ident)*; $($binary:ident)*; $($counted:ident)*) => {[
        $(sum_of(|x, _| builtins::$unary(x), |x, _| builtins::$unary(x)),)*
        $(sum_of(builtins::$binary, builtins::$binary),)*
        $(sum_of(|x, n| builtins::$counted(x, n as i32), |x, n| builtins::$counted(x, n as i32)),)*
    ]};
}

#[test]
fn the_bits_are_those_of_revision_1() {
    let sums = sums! {
        acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt cos cosh cospi erf erfc exp exp2 exp10 expm1 lgamma
        ln log2 log10 log1p sin sinh sinpi tan tanh tanpi tgamma;
        atan2 atan2pi hypot pow powr;
        pown rootn
    };
    assert_eq!((builtins::REVISION, sums.into_iter().fold(0, u64::wrapping_add)), (1, 0x74fa_5c3c_826d_2a20));
}
