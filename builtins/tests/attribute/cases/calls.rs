use builtins::prelude::*;

fn wrong_kind(v: Int4) {
    isnan(v); // error
}

fn wrong_width(v: Float4, w: Float2) {
    fmin(v, w); // error
}

fn wrong_scalar(v: Float4) {
    fmin(v, 2.0f64); // error
}

fn scalar_where_opencl_has_none(v: Float4) {
    med3(v, v, 1.0); // error
}

fn slice_for_a_vector(xs: &[f32]) {
    fabs(xs); // error
}

fn narrow_mask(v: Float4, mask: Short4) {
    select(v, v, mask); // error
}

fn conversion_to_another_width(v: Float4) {
    convert::<Int2>(v); // error
}

fn width_that_does_not_exist(v: Float3, mask: Uint4) {
    shuffle(v, mask); // error
}

fn mixed_slices(xs: &[f32], ys: &[f64], out: &mut [f32]) {
    fmin::slice(xs, ys, out); // error
}

fn in_place_of_another_type(xs: &mut [f32]) {
    isnan::in_place(xs); // error
}

fn main() {}
