//! SLEEF and the C library, as Debian builds them.

use std::arch::x86_64::{__m256, __m512};
use std::sync::LazyLock;

use libloading::Library;

use crate::rows::{Column, LENGTH, Loop, Row, Shape, calls_of_one, calls_of_two};

// SAFETY: loading these runs nothing but their own initialisers.
static SLEEF: LazyLock<Library> =
    LazyLock::new(|| unsafe { Library::new(builtins_tools::SLEEF.path()) }.expect("SLEEF loads"));
// SAFETY: likewise.
static LIBM: LazyLock<Library> = LazyLock::new(|| unsafe { Library::new("libm.so.6") }.expect("glibc loads"));

pub fn name_in_c<F>(row: &Row<F>) -> &'static str {
    if row.name == "ln" { "log" } else { row.name }
}

/// It chooses its code for the processor, and so uses fused multiply-adds.
pub fn c_library<F: Copy + 'static>(row: &Row<F>) -> Option<Loop<F>> {
    let name = format!("{}{}", name_in_c(row), if size_of::<F>() == 4 { "f" } else { "" });
    // SAFETY: these are the types of `math.h`.
    unsafe {
        match row.shape {
            Shape::Unary => Some(calls_of_one(*LIBM.get(name.as_bytes()).ok()?)),
            Shape::Binary => Some(calls_of_two(*LIBM.get(name.as_bytes()).ok()?)),
            Shape::TwoResults => None,
        }
    }
}

#[repr(C)]
struct Two<V>(V, V);

macro_rules! sleef {
    ($($function:ident: $register:ident, $feature:literal;)*) => {$(
        /// # Safety
        /// The machine has the instruction set.
        pub unsafe fn $function<F: 'static>(row: &Row<F>) -> Loop<F> {
            #[target_feature(enable = $feature)]
            #[allow(improper_ctypes_definitions, reason = "both sides have the instruction set")]
            unsafe fn each<F>(shape: Shape, code: *const (), operands: &[Column<F>; 2], results: &mut [Column<F>; 2]) {
                use std::mem::transmute;
                type V = $register;
                let [x, y] = operands.each_ref().map(|column| column.0.as_ptr().cast::<V>());
                let [first, second] = results.each_mut().map(|column| column.0.as_mut_ptr().cast::<V>());
                let registers = 0..LENGTH * size_of::<F>() / size_of::<V>();
                // SAFETY: a column is aligned, and holds so many registers. The types are those of `sleef.h`, where
                // floats and doubles go in the same registers.
                unsafe {
                    match shape {
                        Shape::Unary => for at in registers {
                            *first.add(at) = transmute::<*const (), extern "C" fn(V) -> V>(code)(*x.add(at));
                        },
                        Shape::Binary => for at in registers {
                            *first.add(at) = transmute::<*const (), extern "C" fn(V, V) -> V>(code)(*x.add(at), *y.add(at));
                        },
                        Shape::TwoResults => for at in registers {
                            Two(*first.add(at), *second.add(at)) = transmute::<*const (), extern "C" fn(V) -> Two<V>>(code)(*x.add(at));
                        },
                    }
                }
            }
            let (letter, lanes) = (if size_of::<F>() == 4 { 'f' } else { 'd' }, size_of::<$register>() / size_of::<F>());
            let (name, shape) = (format!("Sleef_{}{letter}{lanes}_u{}{}", name_in_c(row), row.grade, $feature), row.shape);
            // SAFETY: any symbol has an address.
            let code = *unsafe { SLEEF.get::<*const ()>(name.as_bytes()) }.expect(&name);
            // SAFETY: the caller knows the machine, and the name has the shape.
            Box::new(move |operands, results| unsafe { each(shape, code, operands, results) })
        }
    )*};
}

sleef!(sleef_avx2: __m256, "avx2"; sleef_avx512: __m512, "avx512f";);
