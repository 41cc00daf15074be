//! Lanes by name. A vector dereferences to one of five generic types, and that to the narrower ones. So
//! each swizzle is compiled once, where a method of each vector type would double the crate's build time.

use core::ops::{Deref, DerefMut};

use crate::Scalar;
use crate::shape::Value;

/// The first two lanes of a vector, and the swizzles of those.
#[repr(C)]
pub struct Xy<T> {
    /// Lane 0.
    pub x: T,
    /// Lane 1.
    pub y: T,
}

/// The first three lanes of a vector, and the swizzles that have `z`.
#[repr(C)]
pub struct Xyz<T> {
    first: Xy<T>,
    /// Lane 2.
    pub z: T,
}

/// The first four lanes of a vector, and the swizzles that have `w`.
#[repr(C)]
pub struct Xyzw<T> {
    first: Xyz<T>,
    /// Lane 3.
    pub w: T,
}

/// The first eight lanes of a vector, and their halves.
#[repr(C)]
pub struct Eight<T> {
    first: Xyzw<T>,
    rest: [T; 4],
}

/// The sixteen lanes of a vector, and their halves.
#[repr(C)]
pub struct Sixteen<T> {
    first: Eight<T>,
    rest: [T; 8],
}

macro_rules! narrowing {
    ($($wide:ident to $narrow:ident),*) => {$(
        impl<T> Deref for $wide<T> {
            type Target = $narrow<T>;

            #[inline]
            fn deref(&self) -> &$narrow<T> {
                &self.first
            }
        }

        impl<T> DerefMut for $wide<T> {
            #[inline]
            fn deref_mut(&mut self) -> &mut $narrow<T> {
                &mut self.first
            }
        }
    )*};
}
narrowing!(Xyz to Xy, Xyzw to Xyz, Eight to Xyzw, Sixteen to Eight);

macro_rules! halves {
    ($($lanes:ident $count:literal: $half:ty,)*) => {$(
        impl<T: Scalar> $lanes<T> {
            #[inline]
            fn lanes(&self) -> &[T; $count] {
                // SAFETY: its fields are this many of the scalar, in order.
                unsafe { &*core::ptr::from_ref(self).cast() }
            }

            /// Every `step`th lane from `first` on.
            #[inline]
            fn half(&self, first: usize, step: usize) -> $half {
                Value::from_fn(|lane| self.lanes().get(first + step * lane).copied().unwrap_or_default())
            }

            /// The lower half of the lanes. In each half, three lanes count as four with a zero last.
            #[inline]
            pub fn lo(&self) -> $half {
                self.half(0, 1)
            }

            /// The upper half.
            #[inline]
            pub fn hi(&self) -> $half {
                self.half(usize::div_ceil($count, 2), 1)
            }

            /// Lanes 0, 2 and so on.
            #[inline]
            pub fn even(&self) -> $half {
                self.half(0, 2)
            }

            /// Lanes 1, 3 and so on.
            #[inline]
            pub fn odd(&self) -> $half {
                self.half(1, 2)
            }
        }
    )*};
}

halves! {
    Xy 2: T,
    Xyz 3: T::Vector2,
    Xyzw 4: T::Vector2,
    Eight 8: T::Vector4,
    Sixteen 16: T::Vector8,
}

macro_rules! swizzles {
    ($lanes:ident [$($lane:ident)*] $($vector:ident: $($name:ident)*;)*) => {
        impl<T: Scalar> $lanes<T> {
            $(
                /// The lane of this name.
                #[inline]
                pub fn $lane(&self) -> T {
                    self.$lane
                }
            )*
            $($(
                /// The lanes of these names, in this order.
                #[inline]
                pub fn $name(&self) -> T::$vector {
                    Value::swizzled(Self::lanes(self), stringify!($name))
                }
            )*)*
        }
    };
}

swizzles! {
    Xy [x y]
    Vector2:
        xx xy yx yy;
    Vector3:
        xxx xxy xyx xyy yxx yxy yyx yyy;
    Vector4:
        xxxx xxxy xxyx xxyy xyxx xyxy xyyx xyyy yxxx yxxy yxyx yxyy yyxx yyxy yyyx yyyy;
}

swizzles! {
    Xyz [z]
    Vector2:
        xz yz zx zy zz;
    Vector3:
        xxz xyz xzx xzy xzz yxz yyz yzx yzy yzz zxx zxy zxz zyx zyy zyz zzx zzy zzz;
    Vector4:
        xxxz xxyz xxzx xxzy xxzz xyxz xyyz xyzx xyzy xyzz xzxx xzxy xzxz xzyx xzyy xzyz xzzx xzzy xzzz yxxz
        yxyz yxzx yxzy yxzz yyxz yyyz yyzx yyzy yyzz yzxx yzxy yzxz yzyx yzyy yzyz yzzx yzzy yzzz zxxx zxxy
        zxxz zxyx zxyy zxyz zxzx zxzy zxzz zyxx zyxy zyxz zyyx zyyy zyyz zyzx zyzy zyzz zzxx zzxy zzxz zzyx
        zzyy zzyz zzzx zzzy zzzz;
}

swizzles! {
    Xyzw [w]
    Vector2:
        xw yw zw wx wy wz ww;
    Vector3:
        xxw xyw xzw xwx xwy xwz xww yxw yyw yzw ywx ywy ywz yww zxw zyw zzw zwx zwy zwz zww wxx wxy wxz wxw wyx
        wyy wyz wyw wzx wzy wzz wzw wwx wwy wwz www;
    Vector4:
        xxxw xxyw xxzw xxwx xxwy xxwz xxww xyxw xyyw xyzw xywx xywy xywz xyww xzxw xzyw xzzw xzwx xzwy xzwz
        xzww xwxx xwxy xwxz xwxw xwyx xwyy xwyz xwyw xwzx xwzy xwzz xwzw xwwx xwwy xwwz xwww yxxw yxyw yxzw
        yxwx yxwy yxwz yxww yyxw yyyw yyzw yywx yywy yywz yyww yzxw yzyw yzzw yzwx yzwy yzwz yzww ywxx ywxy
        ywxz ywxw ywyx ywyy ywyz ywyw ywzx ywzy ywzz ywzw ywwx ywwy ywwz ywww zxxw zxyw zxzw zxwx zxwy zxwz
        zxww zyxw zyyw zyzw zywx zywy zywz zyww zzxw zzyw zzzw zzwx zzwy zzwz zzww zwxx zwxy zwxz zwxw zwyx
        zwyy zwyz zwyw zwzx zwzy zwzz zwzw zwwx zwwy zwwz zwww wxxx wxxy wxxz wxxw wxyx wxyy wxyz wxyw wxzx
        wxzy wxzz wxzw wxwx wxwy wxwz wxww wyxx wyxy wyxz wyxw wyyx wyyy wyyz wyyw wyzx wyzy wyzz wyzw wywx
        wywy wywz wyww wzxx wzxy wzxz wzxw wzyx wzyy wzyz wzyw wzzx wzzy wzzz wzzw wzwx wzwy wzwz wzww wwxx
        wwxy wwxz wwxw wwyx wwyy wwyz wwyw wwzx wwzy wwzz wwzw wwwx wwwy wwwz wwww;
}

/// Gives a scalar's vector types their named lanes and their halves.
macro_rules! of {
    ($scalar:ident: $two:ident $three:ident $four:ident $eight:ident $sixteen:ident) => {
        swizzles::of!($scalar, $two Xy, $three Xyz, $four Xyzw, $eight Eight, $sixteen Sixteen);
    };
    ($scalar:ident, $($vector:ident $lanes:ident),*) => {$(
        impl core::ops::Deref for $vector {
            type Target = swizzles::$lanes<$scalar>;

            #[inline]
            fn deref(&self) -> &Self::Target {
                // SAFETY: the target is laid out as an array of these lanes.
                unsafe { &*(self as *const Self as *const _) }
            }
        }

        impl core::ops::DerefMut for $vector {
            #[inline]
            fn deref_mut(&mut self) -> &mut Self::Target {
                // SAFETY: as for `deref`.
                unsafe { &mut *(self as *mut Self as *mut _) }
            }
        }
    )*};
}

pub(super) use of;
