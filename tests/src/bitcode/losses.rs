//! The overloads that miss the target of being no longer than libclc's, and why.

/// By the start of the call.
const REASONS: &[(&str, &str)] = &[
    ("mix", "Half works in float, so that `y - x` cannot overflow; libclc works in half"),
    ("smoothstep", "Half works in float; libclc works in half, two lanes at a time"),
    ("sign", "libclc gives -0 for a NaN whose sign bit is set, not +0"),
    ("nan", "The result is always positive; libclc lets the code's top bit become the sign"),
    ("logb", "libclc does not quiet a signalling NaN"),
    ("dot", "Half works in float and rounds once; libclc works in half"),
    ("cross", "Half works in float and rounds once; libclc works in half"),
    ("fmod", "A turn of the loop takes 19 bits of the quotient or more; libclc's shorter loop takes one"),
    ("rem", "A turn of the loop takes 19 bits of the quotient or more; libclc's shorter loop takes one"),
    ("fract", "libclc gives +0 for -0 and for negative infinity, not -0"),
    ("normalize", "libclc gives 0 for a scalar NaN, not a NaN"),
    ("fast_normalize", "libclc gives 0 for a scalar NaN, not a NaN"),
    ("frexp", "libclc does not quiet a signalling NaN"),
    ("fast_distance", "The same operations, of which fewer are issued in pairs"),
    ("vload_half", "The halves are loaded as integers, which are packed before they are converted"),
    ("hadd", "The same operations, with two more register moves"),
];

/// Why a call such as `sign(float2)` is longer than libclc's.
pub fn reason(call: &str) -> Option<&'static str> {
    REASONS.iter().find(|(start, _)| call.starts_with(start)).map(|(_, reason)| *reason)
}
