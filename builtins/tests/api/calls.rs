//! Standard builtins on scalars and vectors: what infers, and what comes back.

use builtins::prelude::*;

#[test]
fn relationals_give_one_for_scalars_and_masks_for_vectors() {
    let v = Float4::from([1.0, f32::NAN, -0.0, 4.0]);
    let mask: Int4 = isnan(v);
    assert_eq!(mask.to_array(), [0, -1, 0, 0]);
    let truths: [i32; 3] = [isnan(f64::NAN), isnan(f16::NAN), isnan(bf16::NAN)];
    assert_eq!(truths, [1; 3]);
    assert_eq!(isinf(Double3::splat(f64::INFINITY)), Long3::splat(-1));
    assert_eq!(isnormal(Half2::splat(f16::ONE)), Short2::splat(-1));
    assert_eq!(op_is_nan(v).to_array(), [false, true, false, false]);
}

#[test]
fn literals_take_the_type_of_the_other_arguments() {
    let v = Float4::from([1.0, f32::NAN, -0.0, 4.0]);
    assert_eq!(fmin(v, 2.0).to_array(), [1.0, 2.0, -0.0, 2.0]);
    assert_eq!(fmin(1.0, 2.0f32), 1.0);
    assert_eq!(fmax(1.0, 2.0), 2.0);
    assert_eq!(clamp(Uchar2::from([1, 200]), 5, 100).to_array(), [5, 100]);
    assert_eq!(step(1.0, Double2::from([0.0, 1.0])).to_array(), [0.0, 1.0]);
    assert_eq!(ldexp(Float2::splat(1.0), 3), ldexp(Float2::splat(1.0), Int2::splat(3)));
    assert_eq!(upsample(1u8, 2), 0x102);
    assert_eq!(bitfield_extract_unsigned(Int2::from([0x1f0, -1]), 4, 4).to_array(), [15u32, 15]);
}

#[test]
fn masks_are_signed_or_unsigned_and_lanes_go_by_the_top_bit() {
    assert_eq!(select(1.0f32, 2.0, 1), 2.0);
    assert_eq!(select(1.0f64, 2.0, 0u64), 1.0);
    let (a, b) = (Short2::splat(1), Short2::splat(2));
    assert_eq!(select(a, b, Short2::from([1, -1])).to_array(), [1, 2]);
    assert_eq!(select(a, b, Ushort2::from([1, 0x8000])).to_array(), [1, 2]);
    assert_eq!(op_select(true, a, b), a);
    assert_eq!(op_select(Bool2::from([true, false]), a, b).to_array(), [1, 2]);
}

#[test]
fn whole_vectors_have_a_width_of_their_own() {
    let v = Int3::from([-1, -2, -3]);
    assert_eq!((any(v), all(v), any(1), all(-1i8)), (1, 1, 0, 1));
    assert!(op_all(Bool3::from([true; 3])));
    assert_eq!(shuffle(Float4::from([0.0, 1.0, 2.0, 3.0]), Uint2::from([3, 5])).to_array(), [3.0, 1.0]);
}

#[test]
fn a_conversion_names_its_result_or_infers_it() {
    let v = Float2::from([1.5, -300.0]);
    assert_eq!(convert::<Int2>(v).to_array(), [1, -300]);
    let saturated: Char2 = convert_sat_rte(v);
    assert_eq!(saturated.to_array(), [2, -128]);
    assert_eq!(convert::<f16>(1u8), f16::ONE);
}

#[test]
fn generic_code_passes_scalars_and_vectors() {
    fn relu<T: Float, V: builtins::shape::Lanes<T>>(x: V) -> V {
        fmin(fmax(x, T::ZERO), fabs(x))
    }
    fn is_nan_or_low<T: Float>(x: T) -> i32 {
        isnan(x) | isless(fmin(x, T::ONE), T::ZERO)
    }
    assert_eq!(relu(Float2::from([-1.0, 2.0])).to_array(), [0.0, 2.0]);
    assert_eq!((is_nan_or_low(-1.0), isnan(1.0), clamp(7, 0, 5)), (1, 0, 5));
}
