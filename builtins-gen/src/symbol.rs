//! The two ways to spell an overload as a symbol.

use builtins_core::{Scalar, Type};

/// What clang for spir64 calls an `overloadable` function: `_Z7bi_fminDv4_fS_`.
pub fn mangled(name: &str, params: impl IntoIterator<Item = Type>) -> String {
    let mut symbol = format!("_Z{}{name}", name.len());
    // The Itanium ABI abbreviates a vector type that it has seen, but never a scalar.
    let mut vectors = Vec::new();
    for ty in params {
        match vectors.iter().position(|&seen| seen == ty) {
            Some(0) => symbol += "S_",
            Some(index) => symbol += &format!("S{:X}_", index - 1),
            None if ty.is_vector() => {
                vectors.push(ty);
                symbol += &format!("Dv{}_{}", ty.lanes, itanium_code(ty.scalar));
            }
            None => symbol += itanium_code(ty.scalar),
        }
    }
    symbol
}

fn itanium_code(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::I8 => "c",
        Scalar::U8 => "h",
        Scalar::I16 => "s",
        Scalar::U16 => "t",
        Scalar::I32 => "i",
        Scalar::U32 => "j",
        Scalar::I64 => "l",
        Scalar::U64 => "m",
        Scalar::F16 => "Dh",
        Scalar::BF16 => "DF16b",
        Scalar::F32 => "f",
        Scalar::F64 => "d",
        Scalar::Bool => "b",
    }
}

/// The name, then each parameter's width and Rust type: `bi_fmin_4f32_f32`.
pub fn flat(name: &str, params: impl IntoIterator<Item = Type>) -> String {
    params.into_iter().fold(name.to_owned(), |symbol, ty| match ty.lanes {
        1 => format!("{symbol}_{}", ty.scalar.rust_name()),
        lanes => format!("{symbol}_{lanes}{}", ty.scalar.rust_name()),
    })
}
