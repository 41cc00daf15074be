//! Typed bits, and their spelling as text.

use std::fmt;
use std::str::FromStr;

use builtins_core::float::Format;
use builtins_core::suggest::did_you_mean;
use builtins_core::{Scalar, Type, WIDTHS};

use crate::{Error, literal};

macro_rules! scalar_types {
    ($($name:ident = $doc:literal,)*) => {
        /// The type of a scalar, or of each lane of a vector.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum ScalarType {
            $(#[doc = $doc] $name,)*
        }

        impl ScalarType {
            fn to_core(self) -> Scalar {
                match self { $(ScalarType::$name => Scalar::$name,)* }
            }

            fn from_core(scalar: Scalar) -> ScalarType {
                match scalar { $(Scalar::$name => ScalarType::$name,)* }
            }
        }
    };
}

scalar_types! {
    Bool = "`bool`, whose bits are 0 or 1.",
    I8 = "`char`.",
    U8 = "`uchar`.",
    I16 = "`short`.",
    U16 = "`ushort`.",
    I32 = "`int`.",
    U32 = "`uint`.",
    I64 = "`long`.",
    U64 = "`ulong`.",
    F16 = "`half`.",
    BF16 = "`bfloat`: the top half of a `float`.",
    F32 = "`float`.",
    F64 = "`double`.",
}

/// A scalar or a vector, as a type and bits. Equality compares bits, so a NaN equals itself.
///
/// It parses from `TYPE:VALUE`, such as `float:1.5`, `f32:nan`, `int:0xff` (bits) or `uchar4:1,2,3,4`,
/// with numbers as C spells them (`float:0x1.8p3f`), and displays as its bits, a space and its value: `0x3fc00000 1.5`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Value(pub(crate) builtins_core::Value);

impl Value {
    /// A scalar from one lane's bits, or a vector from 2, 3, 4, 8 or 16.
    ///
    /// # Errors
    /// There is another number of lanes, or a lane has a bit set above the width of the type.
    pub fn new(scalar_type: ScalarType, lanes: &[u64]) -> Result<Value, Error> {
        let scalar = scalar_type.to_core();
        let Some(width) = WIDTHS.into_iter().find(|&width| usize::from(width) == lanes.len()) else {
            return Err(Error::arguments(format!(
                "a value has 1, 2, 3, 4, 8 or 16 lanes, not {}",
                lanes.len()
            )));
        };
        if let Some(bits) = lanes.iter().find(|&&bits| bits > scalar.mask()) {
            return Err(Error::arguments(format!("{bits:#x} has more bits than `{}`", scalar.opencl_name())));
        }
        Ok(Value(builtins_core::Value::from_fn(scalar.with_lanes(width), |lane| lanes[lane])))
    }

    /// The type of each lane.
    pub fn scalar_type(&self) -> ScalarType {
        ScalarType::from_core(self.0.ty().scalar)
    }

    /// The bits of each lane, zero-extended. A scalar has one.
    pub fn lanes(&self) -> &[u64] {
        self.0.lanes()
    }
}

impl FromStr for Value {
    type Err = Error;

    fn from_str(text: &str) -> Result<Value, Error> {
        let Some((name, lanes)) = text.split_once(':') else {
            return Err(Error::arguments(format!("`{text}` has no type"))
                .hint("write TYPE:VALUE, such as float:1.5, int:0xff or uchar4:1,2,3,4".to_owned()));
        };
        let ty = type_named(name)?;
        let mut lanes =
            lanes.split(',').map(|lane| parse_lane(ty.scalar, lane.trim())).collect::<Result<Vec<_>, _>>()?;
        match lanes[..] {
            [bits] => lanes.resize(ty.lanes.into(), bits),
            _ if lanes.len() == usize::from(ty.lanes) => {}
            _ => {
                return Err(Error::arguments(format!(
                    "`{ty}` takes {} values, not {}",
                    ty.lanes,
                    lanes.len()
                )));
            }
        }
        Value::new(ScalarType::from_core(ty.scalar), &lanes)
    }
}

pub(crate) fn type_named(name: &str) -> Result<Type, Error> {
    Type::from_name(&name.trim().to_ascii_lowercase()).ok_or_else(|| unknown_type(name))
}

fn unknown_type(name: &str) -> Error {
    let types =
        Scalar::ALL.into_iter().flat_map(|scalar| WIDTHS.map(|lanes| scalar.with_lanes(lanes).to_string()));
    let types: Vec<String> = types.collect();
    let names = types.iter().map(String::as_str).chain(Scalar::ALL.map(Scalar::rust_name));
    Error::arguments(format!("no type is named `{name}`")).hint(did_you_mean(name, names))
}

fn parse_lane(scalar: Scalar, text: &str) -> Result<u64, Error> {
    literal::parse(scalar, text).ok_or_else(|| {
        Error::arguments(format!("`{text}` is not a value of `{}`", scalar.opencl_name()))
            .hint("write a number as in C, within the type's range, or its bits as 0x...".to_owned())
    })
}

fn lane_text(scalar: Scalar, bits: u64) -> String {
    match Format::of(scalar).map(|format| format.decode(bits)) {
        Some(value) if value.is_nan() => "nan".to_owned(),
        Some(value) => {
            // The shortest digits that read back as the same bits; a float holds every 16-bit value.
            let digits =
                if scalar == Scalar::F64 { format!("{value:?}") } else { format!("{:?}", value as f32) };
            digits.trim_end_matches(".0").to_owned()
        }
        None if scalar == Scalar::Bool => (bits == 1).to_string(),
        None if scalar.is_signed() => scalar.sign_extend(bits).to_string(),
        None => bits.to_string(),
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let values: Vec<String> =
            self.lanes().iter().map(|&bits| lane_text(self.0.ty().scalar, bits)).collect();
        write!(f, "{} {}", self.0.hex(), values.join(","))
    }
}

/// Its type and bits, in the form that it parses from.
impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
