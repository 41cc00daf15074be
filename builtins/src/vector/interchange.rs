//! Vectors to and from other crates' types, each behind the feature of that crate's name.

#[cfg(any(feature = "glam", feature = "mint"))]
macro_rules! through_an_array {
    ($ours:ident, $theirs:ty) => {
        impl From<$theirs> for $ours {
            #[inline]
            fn from(vector: $theirs) -> Self {
                Self::from_array(vector.into())
            }
        }

        impl From<$ours> for $theirs {
            #[inline]
            fn from(vector: $ours) -> Self {
                vector.to_array().into()
            }
        }
    };
}

#[cfg(feature = "glam")]
mod with_glam {
    use crate::vector::types::*;

    macro_rules! pairs {
        ($($($ours:ident $theirs:ident),*;)*) => {$($(through_an_array!($ours, glam::$theirs);)*)*};
    }

    pairs! {
        Bool2 BVec2, Bool3 BVec3, Bool4 BVec4;
        Char2 I8Vec2, Char3 I8Vec3, Char4 I8Vec4;
        Uchar2 U8Vec2, Uchar3 U8Vec3, Uchar4 U8Vec4;
        Short2 I16Vec2, Short3 I16Vec3, Short4 I16Vec4;
        Ushort2 U16Vec2, Ushort3 U16Vec3, Ushort4 U16Vec4;
        Int2 IVec2, Int3 IVec3, Int4 IVec4;
        Uint2 UVec2, Uint3 UVec3, Uint4 UVec4;
        Long2 I64Vec2, Long3 I64Vec3, Long4 I64Vec4;
        Ulong2 U64Vec2, Ulong3 U64Vec3, Ulong4 U64Vec4;
        Float2 Vec2, Float3 Vec3, Float3 Vec3A, Float4 Vec4;
        Double2 DVec2, Double3 DVec3, Double4 DVec4;
    }
}

#[cfg(feature = "mint")]
macro_rules! with_mint {
    ($scalar:ident: $two:ident $three:ident $four:ident) => {
        interchange::with_mint!($scalar, $two Vector2, $three Vector3, $four Vector4);
        interchange::through_an_array!($two, mint::Point2<$scalar>);
        interchange::through_an_array!($three, mint::Point3<$scalar>);
    };
    ($scalar:ident, $($ours:ident $theirs:ident),*) => {$(
        interchange::through_an_array!($ours, mint::$theirs<$scalar>);

        impl mint::IntoMint for $ours {
            type MintType = mint::$theirs<$scalar>;
        }
    )*};
}

/// A vector is stored as the array of its lanes, so three have no padding.
#[cfg(feature = "serde")]
macro_rules! with_serde {
    ($scalar:ident: $($vector:ident $lanes:literal),*) => {$(
        impl serde::Serialize for $vector {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                self.to_array().serialize(serializer)
            }
        }

        impl<'de> serde::Deserialize<'de> for $vector {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                <[$scalar; $lanes]>::deserialize(deserializer).map(Self::from_array)
            }
        }
    )*};
}

#[cfg(feature = "serde")]
pub(super) use with_serde;
#[cfg(feature = "mint")]
pub(super) use {through_an_array, with_mint};
