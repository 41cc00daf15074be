//! Six kernels in OpenCL C, in GLSL and in Rust, and running them with the driver's builtins and with ours.

mod reference;
pub mod routes;

use builtins::{Float4, Half8, f16};

/// The work-items of a group, and the width of an image.
pub const WIDTH: usize = 64;

/// One algorithm. Each work-item reads and writes elements of 16 bytes.
pub struct Kernel {
    /// That of its kernel, and of its shader's file.
    pub name: &'static str,
    /// As glslang compiled it.
    pub shader: &'static [u8],
    /// The element that one work-item writes, from the whole input.
    reference: fn(&[Float4], usize) -> Float4,
    reads_halves: bool,
}

macro_rules! kernels {
    ($($name:ident: $reads_halves:literal),*) => {
        [$(Kernel {
            name: stringify!($name),
            shader: include_bytes!(concat!("../spirv/", stringify!($name), ".spv")),
            reference: reference::$name,
            reads_halves: $reads_halves,
        }),*]
    };
}

/// All six.
pub const KERNELS: [Kernel; 6] = kernels!(bilateral: false, nbody: false, black_scholes: false, softmax: true, trace: false, fft_stage: false);

impl Kernel {
    /// Random floats from 0 to 1, or halves from -4 to 4. They are the same in every run.
    pub fn input(&self, items: usize) -> Vec<Float4> {
        let mut state = 1u64;
        let mut draw = move || {
            state = (state ^ state >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(1);
            (state >> 40) as f32 / (1 << 24) as f32
        };
        let element = |_| match self.reads_halves {
            true => bytemuck::cast(Half8::from([(); 8].map(|()| f16::from_f32(draw() * 8.0 - 4.0)))),
            false => Float4::from([(); 4].map(|()| draw())),
        };
        (0..items).map(element).collect()
    }

    /// What the Rust reference makes of `input`.
    pub fn expected(&self, input: &[Float4]) -> Vec<Float4> {
        (0..input.len()).map(|item| (self.reference)(input, item)).collect()
    }
}
