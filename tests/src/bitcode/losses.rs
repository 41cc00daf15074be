//! The overloads that miss the target of being no longer than libclc's, and why.

/// By the start of the call.
const REASONS: &[(&str, &str)] = &[
    ("sign", "libclc gives -0 for a NaN whose sign bit is set, not +0"),
    ("hadd", "The same operations, with two more register moves"),
];

/// Why a call such as `sign(float2)` is longer than libclc's.
pub fn reason(call: &str) -> Option<&'static str> {
    REASONS.iter().find(|(start, _)| call.starts_with(start)).map(|(_, reason)| *reason)
}
