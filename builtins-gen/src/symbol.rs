//! The two ways to spell an overload as a symbol.

use builtins_core::{Scalar, Type};

use crate::backend::pointers::{Parameter, Space};

/// What clang for spir64 calls an `overloadable` function: `_Z7bi_fminDv4_fS_`.
pub fn mangled(name: &str, params: impl IntoIterator<Item = Type>) -> String {
    mangled_with_pointers(name, params.into_iter().map(Parameter::Value), Scalar::U64)
}

pub(crate) fn mangled_with_pointers(
    name: &str,
    params: impl Iterator<Item = Parameter>,
    size_t: Scalar,
) -> String {
    let mut seen = Substitutions::default();
    params.fold(format!("_Z{}{name}", name.len()), |symbol, param| {
        symbol
            + &match param {
                Parameter::Value(ty) => seen.value(ty),
                Parameter::Offset => seen.value(size_t.into()),
                Parameter::Pointer { space, to, is_const } => seen.pointer(space, to, is_const),
            }
    })
}

/// The types that the Itanium ABI abbreviates when they come again: vectors and pointers, but never a
/// scalar. `None` is a type with its address space, which takes a number too, even if that is private.
#[derive(Default)]
struct Substitutions(Vec<Option<Parameter>>);

impl Substitutions {
    fn value(&mut self, ty: Type) -> String {
        let code = itanium_code(ty.scalar);
        if !ty.is_vector() {
            return code.to_owned();
        }
        self.once(Parameter::Value(ty), |_| format!("Dv{}_{code}", ty.lanes))
    }

    fn pointer(&mut self, space: Space, to: Type, is_const: bool) -> String {
        let qualifier = match space {
            Space::Private => "",
            Space::Global => "U3AS1",
            Space::Constant => "U3AS2",
            Space::Local => "U3AS3",
            Space::Generic => "U3AS4",
        };
        self.once(Parameter::Pointer { space, to, is_const }, |seen| {
            let to = seen.value(to);
            seen.0.push(None);
            format!("P{qualifier}{}{to}", if is_const { "K" } else { "" })
        })
    }

    fn once(&mut self, ty: Parameter, spell: impl FnOnce(&mut Self) -> String) -> String {
        match self.0.iter().position(|&seen| seen == Some(ty)) {
            Some(0) => "S_".to_owned(),
            Some(index) => format!("S{}_", base_36(index - 1)),
            None => {
                let spelled = spell(self);
                self.0.push(Some(ty));
                spelled
            }
        }
    }
}

fn base_36(number: usize) -> String {
    let digit = char::from(b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[number % 36]);
    if number < 36 { digit.into() } else { format!("{}{digit}", base_36(number / 36)) }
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
