//! Loads and stores, which only devices have. Each is written as what it does to a value on its way
//! from or to memory, and the generator adds the offset and the pointer.

use crate::defs::prelude::*;

family!(on_request, opencl = "1.2");

/// The `n` elements at `p + offset * n`, which need only be aligned as one element is.
#[builtin(load, widths(2, 3, 4, 8, 16), name = "vload{width}")]
#[replaces(opencl_std = "vloadn")]
pub fn vload<T: Number>(stored: T) -> T {
    stored
}

/// Writes the `n` lanes of `data` to `p + offset * n`, which need only be aligned as one element is.
#[builtin(store, widths(2, 3, 4, 8, 16), name = "vstore{width}")]
#[replaces(opencl_std = "vstoren")]
pub fn vstore<T: Number>(data: T) -> T {
    data
}

/// The `n` halves at `p + offset * n`, as `convert` makes floats of them. The device needs no half type.
#[builtin(load, name = "vload_half{width}")]
#[replaces(opencl_std = "vload_half")]
#[replaces(opencl_std = "vload_halfn")]
pub fn vload_half(stored: f16) -> f32 {
    convert(stored)
}

/// As `vload_half`, from an address that is aligned as the whole vector is. Three lanes are four apart.
#[builtin(load, aligned, name = "vloada_half{width}")]
#[replaces(opencl_std = "vloada_halfn")]
pub fn vloada_half(stored: f16) -> f32 {
    convert(stored)
}

/// Writes the `n` lanes of `data` to `p + offset * n` as halves, rounded once to nearest even. The device
/// needs no half type.
#[builtin(store, types(f32, f64), name = "vstore_half{width}")]
#[replaces(opencl_std = "vstore_half")]
#[replaces(opencl_std = "vstore_halfn")]
pub fn vstore_half<T: Float>(data: T) -> f16 {
    convert(data)
}

/// As `vstore_half`, rounded to nearest even.
#[builtin(store, types(f32, f64), name = "vstore_half{width}_rte")]
#[replaces(opencl_std = "vstore_half_r rte")]
#[replaces(opencl_std = "vstore_halfn_r rte")]
pub fn vstore_half_rte<T: Float>(data: T) -> f16 {
    convert_rte(data)
}

/// As `vstore_half`, rounded toward zero.
#[builtin(store, types(f32, f64), name = "vstore_half{width}_rtz")]
#[replaces(opencl_std = "vstore_half_r rtz")]
#[replaces(opencl_std = "vstore_halfn_r rtz")]
pub fn vstore_half_rtz<T: Float>(data: T) -> f16 {
    convert_rtz(data)
}

/// As `vstore_half`, rounded toward positive infinity.
#[builtin(store, types(f32, f64), name = "vstore_half{width}_rtp")]
#[replaces(opencl_std = "vstore_half_r rtp")]
#[replaces(opencl_std = "vstore_halfn_r rtp")]
pub fn vstore_half_rtp<T: Float>(data: T) -> f16 {
    convert_rtp(data)
}

/// As `vstore_half`, rounded toward negative infinity.
#[builtin(store, types(f32, f64), name = "vstore_half{width}_rtn")]
#[replaces(opencl_std = "vstore_half_r rtn")]
#[replaces(opencl_std = "vstore_halfn_r rtn")]
pub fn vstore_half_rtn<T: Float>(data: T) -> f16 {
    convert_rtn(data)
}

/// As `vstore_half`, to an address that is aligned as the whole vector is. Three lanes are four apart, and
/// the fourth half is left alone.
#[builtin(store, aligned, types(f32, f64), name = "vstorea_half{width}")]
#[replaces(opencl_std = "vstorea_halfn")]
pub fn vstorea_half<T: Float>(data: T) -> f16 {
    convert(data)
}

/// As `vstorea_half`, rounded to nearest even.
#[builtin(store, aligned, types(f32, f64), name = "vstorea_half{width}_rte")]
#[replaces(opencl_std = "vstorea_halfn_r rte")]
pub fn vstorea_half_rte<T: Float>(data: T) -> f16 {
    convert_rte(data)
}

/// As `vstorea_half`, rounded toward zero.
#[builtin(store, aligned, types(f32, f64), name = "vstorea_half{width}_rtz")]
#[replaces(opencl_std = "vstorea_halfn_r rtz")]
pub fn vstorea_half_rtz<T: Float>(data: T) -> f16 {
    convert_rtz(data)
}

/// As `vstorea_half`, rounded toward positive infinity.
#[builtin(store, aligned, types(f32, f64), name = "vstorea_half{width}_rtp")]
#[replaces(opencl_std = "vstorea_halfn_r rtp")]
pub fn vstorea_half_rtp<T: Float>(data: T) -> f16 {
    convert_rtp(data)
}

/// As `vstorea_half`, rounded toward negative infinity.
#[builtin(store, aligned, types(f32, f64), name = "vstorea_half{width}_rtn")]
#[replaces(opencl_std = "vstorea_halfn_r rtn")]
pub fn vstorea_half_rtn<T: Float>(data: T) -> f16 {
    convert_rtn(data)
}
