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
