//! The vector types.

use builtins::prelude::*;
use builtins::shape::{Count, Value, Width};

#[test]
fn every_type_has_opencls_size_and_alignment() {
    fn check<T: Scalar, W: Width>(stored: usize) {
        let bytes = stored * size_of::<T>();
        assert_eq!((size_of::<W::Of<T>>(), align_of::<W::Of<T>>()), (bytes, bytes));
    }
    macro_rules! check {
        ($($scalar:ty)*) => {$(
            check::<$scalar, Count<2>>(2);
            check::<$scalar, Count<3>>(4);
            check::<$scalar, Count<4>>(4);
            check::<$scalar, Count<8>>(8);
            check::<$scalar, Count<16>>(16);
        )*};
    }
    check!(bool i8 u8 i16 u16 i32 u32 i64 u64 f16 bf16 f32 f64);
}

#[test]
fn vectors_go_into_buffers_as_they_are() {
    let vectors = [Ushort3::from([1, 2, 3]), Ushort3::from([4, 5, 6])];
    assert_eq!(bytemuck::cast_slice::<_, u16>(&vectors), [1, 2, 3, 0, 4, 5, 6, 0]);
    assert_eq!(bytemuck::cast::<_, Half2>([0x3c00u16; 2]), Half2::splat(f16::ONE));
    assert_eq!(bytemuck::bytes_of(&Bool2::from([true, false])), [1, 0]);
}

#[test]
fn the_fourth_lane_of_three_does_not_show() {
    let padded: Int3 = bytemuck::cast([1, 2, 3, -1]);
    assert_eq!(padded, Int3::from([1, 2, 3]));
    assert_eq!(format!("{padded:?}"), "Int3([1, 2, 3])");
    assert_eq!(any(padded), 0);
    assert!(std::panic::catch_unwind(|| padded[3]).is_err());
    assert!(std::panic::catch_unwind(|| padded.lane(3)).is_err());
}

#[test]
fn lanes_are_read_and_written_by_index() {
    let mut v = Long4::from_fn(|lane| lane as i64);
    v[1] = v[3] + 4;
    assert_eq!(<[i64; 4]>::from(v), [0, 7, 2, 3]);
    assert_ne!(Float2::splat(f32::NAN), Float2::splat(f32::NAN));
}

#[test]
fn operators_take_a_vector_or_a_scalar_on_either_side() {
    let (a, b) = (Float3::from([1.0, -6.0, 7.5]), Float3::from([2.0, 4.0, 0.0]));
    assert_eq!(
        [a + b, a - 1.0, 2.0 * a].map(Float3::to_array),
        [[3.0, -2.0, 7.5], [0.0, -7.0, 6.5], [2.0, -12.0, 15.0]]
    );
    assert_eq!(
        [a / b, a % 4.0, 3.0 - a].map(Float3::to_array),
        [[0.5, -1.5, f32::INFINITY], [1.0, -2.0, 3.5], [2.0, 9.0, -4.5]]
    );
    assert_eq!((-b).to_bits(), Uint3::from([0xc000_0000, 0xc080_0000, 0x8000_0000]));
    let mut sum = a;
    sum += b;
    sum *= 2.0;
    assert_eq!(sum.to_array(), [6.0, -4.0, 15.0]);
    // The sum is a tie, which goes to the even half.
    assert_eq!(Half2::splat(f16::from_f32(2048.0)) + f16::ONE, Half2::splat(f16::from_f32(2048.0)));
    assert_eq!(!Bool2::from([true, false]) ^ Bool2::splat(true) & true, Bool2::from([true, false]));
}

#[test]
fn integers_wrap_and_nothing_panics() {
    let (edges, divisors) = (Int4::from([i32::MIN, i32::MAX, 7, -7]), Int4::from([-1, 0, 0, 2]));
    assert_eq!((edges / divisors).to_array(), [i32::MIN, 0, 0, -3]);
    assert_eq!((edges % divisors).to_array(), [0, i32::MAX, 7, -1]);
    assert_eq!(
        [edges + 1, -edges].map(|it| it.xy().to_array()),
        [[i32::MIN + 1, i32::MIN], [i32::MIN, -i32::MAX]]
    );
    let mut bytes = Uchar2::from([200, 3]) * 2;
    bytes <<= 9;
    assert_eq!((bytes.to_array(), (edges >> Uchar4::splat(33)).w), ([32, 12], -4));
    assert_eq!(1 << Uint3::from([0, 31, 32]), Uint3::from([1, 1 << 31, 1]));
}

#[test]
fn swizzles_name_lanes() {
    let mut v = Int4::from([1, 2, 3, 4]);
    assert_eq!(
        (v.wzyx().to_array(), v.xyz().to_array(), v.zx().to_array()),
        ([4, 3, 2, 1], [1, 2, 3], [3, 1])
    );
    assert_eq!(
        (v.xy().yyxx().to_array(), v.xyz().zzy().to_array(), v.y(), v.w),
        ([2, 2, 1, 1], [3, 3, 2], 2, 4)
    );
    (v.x, v.w) = (v.w, 9);
    assert_eq!([v.lo(), v.hi(), v.even(), v.odd()].map(Int2::to_array), [[4, 2], [3, 9], [4, 3], [2, 9]]);
    assert_eq!([Int3::splat(5).hi(), Int3::splat(5).odd()].map(Int2::to_array), [[5, 0]; 2]);
    let wide = Uchar16::from_fn(|lane| lane as u8);
    assert_eq!(
        (wide.hi().odd().to_array(), wide.hi().lo().hi().lo(), wide.wx().to_array()),
        ([9, 11, 13, 15], 10, [3, 0])
    );
}

#[test]
fn map_and_bits_change_the_type_of_the_lanes() {
    let mut calls = 0;
    let counted = Float3::from([0.5, 1.5, 2.5]).map(|lane| {
        calls += 1;
        lane as u8 + calls
    });
    assert_eq!((counted, calls), (Uchar3::from([1, 3, 5]), 3));
    let signalling = Ushort2::from([0x7c01, 0x8000]);
    assert_eq!(
        (Half2::from_bits(signalling).to_bits(), Char2::splat(-1).to_bits()),
        (signalling, Uchar2::splat(255))
    );
}
