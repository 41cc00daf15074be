//! MPFR 4.2, which has each of these functions under nearly the same name.

use std::cell::RefCell;
use std::ffi::{c_int, c_long, c_void};
use std::sync::LazyLock;

use libloading::Library;

use crate::precision::Precision;

/// One word, which is quickest, and enough to measure a double's error to a thousandth of its last place.
const DIGITS: c_long = 64;
const TO_NEAREST: c_int = 0;
const TOWARD_ZERO: c_int = 1;
const AWAY_FROM_ZERO: c_int = 4;

/// `mpfr_t`: its precision, sign, exponent and digits.
#[repr(C)]
struct Number(c_long, c_int, c_long, *mut c_void);

type Place = *mut Number;

// SAFETY: loading MPFR runs nothing but its own initialisers.
static LIBRARY: LazyLock<Library> =
    LazyLock::new(|| unsafe { Library::new(builtins_tools::MPFR.path()) }.expect("MPFR loads"));

/// # Safety
/// `T` is the type that `mpfr.h` gives the function.
unsafe fn function<T: Copy>(name: &str) -> T {
    // SAFETY: the caller knows the type, and the library is never unloaded.
    *unsafe { LIBRARY.get::<T>(format!("mpfr_{name}").as_bytes()) }.expect(name)
}

enum Shape {
    Unary(unsafe extern "C" fn(Place, Place, c_int) -> c_int),
    Binary(unsafe extern "C" fn(Place, Place, Place, c_int) -> c_int),
    Counted(unsafe extern "C" fn(Place, Place, c_long, c_int) -> c_int),
    WithSign(unsafe extern "C" fn(Place, *mut c_int, Place, c_int) -> c_int),
}

/// A real function, with room for its result and arguments, which is never freed.
pub struct Exact {
    shape: Shape,
    numbers: RefCell<[Number; 3]>,
    set: unsafe extern "C" fn(Place, f64, c_int) -> c_int,
    get: unsafe extern "C" fn(Place, c_int) -> f64,
    subtract: unsafe extern "C" fn(Place, Place, f64, c_int) -> c_int,
    scale: unsafe extern "C" fn(Place, Place, c_long, c_int) -> c_int,
}

impl Exact {
    /// For the builtin with this name.
    pub fn new(name: &str) -> Exact {
        let mut numbers = [(); 3].map(|()| Number(0, 0, 0, std::ptr::null_mut()));
        // SAFETY: the types are those of `mpfr.h`.
        unsafe {
            let initialise: unsafe extern "C" fn(Place, c_long) = function("init2");
            numbers.iter_mut().for_each(|number| initialise(number, DIGITS));
            let shape = match name {
                "atan2" | "atan2pi" | "hypot" | "pow" | "powr" => Shape::Binary(function(name)),
                "pown" => Shape::Counted(function("pow_si")),
                "rootn" => Shape::Counted(function("rootn_si")),
                "lgamma" => Shape::WithSign(function(name)),
                "ln" => Shape::Unary(function("log")),
                "tgamma" => Shape::Unary(function("gamma")),
                _ => Shape::Unary(function(name)),
            };
            let (set, get) = (function("set_d"), function("get_d"));
            Exact {
                shape,
                numbers: numbers.into(),
                set,
                get,
                subtract: function("sub_d"),
                scale: function("mul_2si"),
            }
        }
    }

    /// How far `actual` is above the function's value, in units of two to the power that `unit` gives for
    /// that value, when it is rounded toward zero. A value that `F` holds allows no other.
    pub fn excess<F: Precision>(&self, (x, y): (f64, f64), actual: f64, unit: impl Fn(f64) -> i32) -> f64 {
        let [value, first, second] = self.numbers.borrow_mut().each_mut().map(|number| number as Place);
        // SAFETY: the numbers are initialised, and nothing else uses them during this call.
        unsafe {
            (self.set)(first, x, TO_NEAREST);
            (self.set)(second, y, TO_NEAREST);
            let rounding = match self.shape {
                Shape::Unary(function) => function(value, first, TO_NEAREST),
                Shape::Binary(function) => function(value, first, second, TO_NEAREST),
                Shape::Counted(function) => function(value, first, y as c_long, TO_NEAREST),
                Shape::WithSign(function) => function(value, &mut 0, first, TO_NEAREST),
            };
            let [inner, outer] = [TOWARD_ZERO, AWAY_FROM_ZERO].map(|mode| (self.get)(value, mode));
            if rounding == 0 && inner == outer && F::near(inner).wide() == inner && inner != actual {
                return f64::INFINITY;
            }
            let unit = unit(inner);
            (self.subtract)(value, value, actual, TO_NEAREST);
            (self.scale)(value, value, (-unit).into(), TO_NEAREST);
            -(self.get)(value, TO_NEAREST)
        }
    }
}
