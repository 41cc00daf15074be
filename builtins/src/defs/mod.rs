//! The definitions, a file per family.

/// Each family's name and source text, which is how `builtins-gen` has the definitions.
#[doc(hidden)]
pub const __DEFINITIONS: &[(&str, &str)] = &[
    ("relational", include_str!("relational.rs")),
    ("common", include_str!("common.rs")),
    ("integer", include_str!("integer.rs")),
    ("math", include_str!("math.rs")),
    ("trinary", include_str!("trinary.rs")),
    ("logical", include_str!("logical.rs")),
    ("convert", include_str!("convert.rs")),
    ("shuffle", include_str!("shuffle.rs")),
    ("encoding", include_str!("encoding.rs")),
];
