//! The mapping `convert`: LLVM's conversion for the types, with what its modes add to it.

use std::collections::HashSet;

use builtins_core::float::Format;
use builtins_core::{Scalar, Type};

use super::clang::Architecture;
use super::instructions::{by_lane, cast, lane};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Rounding {
    ToNearestEven,
    TowardZero,
    Upward,
    Downward,
}

/// A conversion with a float on at least one side.
pub(super) struct Conversion {
    from: Type,
    to: Type,
    saturates: bool,
    rounding: Rounding,
}

impl Conversion {
    /// `None` if the modes are not `sat` and a rounding, or no instruction helps.
    pub(super) fn new(modes: &[&str], from: Type, to: Type, on: Architecture) -> Option<Conversion> {
        let (saturates, modes) = modes.strip_prefix(&["sat"]).map_or((false, modes), |rest| (true, rest));
        let mut rounding = match modes {
            [] if to.scalar.is_float() => Rounding::ToNearestEven,
            ["rte"] => Rounding::ToNearestEven,
            [] | ["rtz"] => Rounding::TowardZero,
            ["rtp"] => Rounding::Upward,
            ["rtn"] => Rounding::Downward,
            _ => return None,
        };
        let digits =
            |ty: Type| Format::of(ty.scalar).map_or(ty.scalar.bits(), |format| format.mantissa_bits + 1);
        if to.scalar.is_float() && digits(from) <= digits(to) {
            rounding = Rounding::ToNearestEven;
        }
        let is_to_nearest_float = to.scalar.is_float() && rounding == Rounding::ToNearestEven;
        // On its way to half an integer can stop at float, which holds every one in range.
        let is_directed_well =
            to.scalar == Scalar::F16 || (on == Architecture::Nvptx && to.scalar.is_float());
        let helps = from.scalar.is_float() || is_to_nearest_float || is_directed_well;
        let are_numbers = [from, to].iter().all(|ty| !matches!(ty.scalar, Scalar::Bool | Scalar::BF16));
        let fits = are_numbers && from.lanes == to.lanes && from != to;
        (helps && fits).then_some(Conversion { from, to, saturates, rounding })
    }

    pub(super) fn print(&self, value: &str, helpers: &mut Helpers) -> String {
        let (from, to) = (self.from.scalar, self.to.scalar);
        let each_lane = |function: String, value: String| {
            let value = (value, self.from);
            by_lane(self.to, |index| format!("{function}({})", lane(&value, index)))
        };
        let whole = match self.rounding {
            Rounding::ToNearestEven if to.is_float() => return cast(value, self.to),
            directed if to.is_float() => {
                let from = if from.is_int() && to == Scalar::F16 { Scalar::F32 } else { from };
                return each_lane(helpers.directed(from, to, directed), value.to_owned());
            }
            Rounding::TowardZero => value.to_owned(),
            Rounding::ToNearestEven => format!("__builtin_elementwise_rint({value})"),
            Rounding::Upward => format!("__builtin_elementwise_ceil({value})"),
            Rounding::Downward => format!("__builtin_elementwise_floor({value})"),
        };
        if self.saturates { each_lane(helpers.saturating(from, to), whole) } else { cast(&whole, self.to) }
    }
}

/// Scalar conversions that C has no cast for. Each method defines one, once, and gives its name.
pub(super) struct Helpers {
    architecture: Architecture,
    names: HashSet<String>,
    pub(super) source: String,
}

impl Helpers {
    pub(super) fn new(architecture: Architecture) -> Helpers {
        let source = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n".to_owned();
        Helpers { architecture, names: HashSet::new(), source }
    }

    /// A function of `x`, from `signature`'s first type to its second. `rest` follows the parameter.
    fn declare(&mut self, prefix: &str, kind: &str, signature: [Scalar; 2], rest: &str) -> String {
        let name = format!("__conversion_{kind}_{}", signature.map(Scalar::rust_name).join("_"));
        if self.names.insert(name.clone()) {
            let [from, to] = signature.map(c_type);
            self.source += &format!("{prefix}{to} {name}({from} x) {rest}\n");
        }
        name
    }

    fn define(&mut self, kind: &str, signature: [Scalar; 2], body: &str) -> String {
        self.declare("static __attribute__((always_inline)) ", kind, signature, &format!("{{ {body} }}"))
    }

    fn intrinsic(&mut self, name: &str, signature: [Scalar; 2]) -> String {
        self.declare("", &name.replace('.', "_"), signature, &format!("__asm(\"llvm.{name}\");"))
    }

    /// PTX's `cvt`, between types of 32 and 64 bits.
    fn ptx_conversion(&mut self, from: Scalar, to: Scalar, mode: &str) -> String {
        let [source, result] = [from, to].map(|scalar| match scalar {
            Scalar::F32 => "f",
            Scalar::F64 => "d",
            Scalar::I32 => "i",
            Scalar::U32 => "ui",
            Scalar::I64 => "ll",
            _ => "ull",
        });
        self.intrinsic(&format!("nvvm.{source}2{result}.{mode}"), [from, to])
    }

    /// Where there is no such instruction: to the nearest float, and then to its neighbour if that was the wrong way.
    fn directed(&mut self, from: Scalar, to: Scalar, rounding: Rounding) -> String {
        if self.architecture == Architecture::Nvptx && to != Scalar::F16 {
            let mode = match rounding {
                Rounding::Upward => "rp",
                Rounding::Downward => "rm",
                _ => "rz",
            };
            return self.ptx_conversion(from, to, mode);
        }
        let (float, int) = (c_type(to), c_type(to.signed()));
        let (overshot, step) = match rounding {
            Rounding::Upward => ("near < x", "(bits < 0 ? -1 : 1)"),
            Rounding::Downward => ("near > x", "(bits < 0 ? 1 : -1)"),
            _ => ("__builtin_elementwise_abs(near) > __builtin_elementwise_abs(x)", "-1"),
        };
        let body = format!(
            "{} near = ({float})x; {int} bits = __builtin_astype(({float})x, {int}), step = {step}; \
             return __builtin_astype(({int})(bits + ({overshot} ? step : 0)), {float});",
            c_type(from)
        );
        self.define(&format!("{rounding:?}"), [from, to], &body)
    }

    /// Toward zero, limited to the range, and 0 for a NaN.
    fn saturating(&mut self, from: Scalar, to: Scalar) -> String {
        let word = if to.is_signed() { Scalar::I32 } else { Scalar::U32 };
        match (self.architecture, from, to.bits()) {
            // A double holds both limits, so LLVM needs only a minimum and a maximum.
            (Architecture::Nvptx, Scalar::F64, ..32) => return self.saturating_intrinsic(from, to),
            (Architecture::Amdgcn, _, 64) => return self.saturating_by_words(from, to),
            (_, _, 32 | 64) => {
                return self.saturating_instruction(if from == Scalar::F16 { Scalar::F32 } else { from }, to);
            }
            _ => {}
        }
        let to_word = self.saturating(from, word);
        let body = if to.is_signed() {
            let highest = to.sign_bit() - 1;
            format!(
                "return __builtin_elementwise_min(__builtin_elementwise_max({to_word}(x), ~{highest}), {highest});"
            )
        } else {
            format!("return __builtin_elementwise_min({to_word}(x), {}u);", to.mask())
        };
        self.define("saturating", [from, to], &body)
    }

    /// AMD converts to 32 bits only. Each word is converted apart, and saturates by itself.
    fn saturating_by_words(&mut self, from: Scalar, to: Scalar) -> String {
        let to_high = self.saturating(from, if to.is_signed() { Scalar::I32 } else { Scalar::U32 });
        let to_low = self.saturating(from, Scalar::U32);
        let words = match (from, to.is_signed()) {
            // Only an infinity is beyond one word.
            (Scalar::F16, false) => format!("unsigned low = {to_high}(x), high = (int)low >> 31;"),
            (Scalar::F16, true) => format!(
                "int word = {to_high}(x), is_infinite = __builtin_isinf(x); \
                 unsigned high = is_infinite ? word : word >> 31, low = is_infinite ? -(word & 1) : word;"
            ),
            // A double holds what the high word leaves. Out of range, that is beyond the low word too.
            (Scalar::F64, false) => format!(
                "unsigned high = {to_high}(x * 0x1p-32), low = {to_low}(__builtin_fma(high, -0x1p32, x));"
            ),
            (Scalar::F64, true) => format!(
                "x = __builtin_trunc(x); int high = {to_high}(__builtin_floor(x * 0x1p-32)); \
                 unsigned low = {to_low}(__builtin_fma(high, -0x1p32, x));"
            ),
            // A float holds only a remainder of its own sign. The limit makes a large one beyond the range.
            (_, false) => format!(
                "float upper = __builtin_truncf(x * 0x1p-32f), \
                 rest = __builtin_fmaf(__builtin_fminf(upper, 0x1.fffffep31f), -0x1p32f, x); \
                 unsigned high = {to_high}(upper), low = {to_low}(rest);"
            ),
            (_, true) => format!(
                "x = __builtin_truncf(x); float upper = x * 0x1p-32f, \
                 rest = __builtin_fmaf(__builtin_fminf(__builtin_truncf(upper), 0x1.fffffep30f), -0x1p32f, x); \
                 unsigned high = {to_high}(__builtin_floorf(upper)), low = {to_low}(rest) - {to_low}(-rest);"
            ),
        };
        self.define("saturating", [from, to], &format!("{words} return (unsigned long)high << 32 | low;"))
    }

    fn saturating_intrinsic(&mut self, from: Scalar, to: Scalar) -> String {
        let opcode = if to.is_signed() { "fptosi" } else { "fptoui" };
        self.intrinsic(&format!("{opcode}.sat.i{}.f{}", to.bits(), from.bits()), [from, to])
    }

    /// A GPU's conversion saturates by itself. LLVM 22 does not know that, and adds three comparisons.
    fn saturating_instruction(&mut self, from: Scalar, to: Scalar) -> String {
        let body = match self.architecture {
            Architecture::Amdgcn => {
                let instruction = format!("v_cvt_{}_{}", to.rust_name(), from.rust_name());
                format!("int word; __asm(\"{instruction} %0, %1\" : \"=v\"(word) : \"v\"(x)); return word;")
            }
            Architecture::Nvptx => {
                let convert = self.ptx_conversion(from, to, "rz");
                // PTX makes a NaN 0 only where both sides have 32 bits.
                let guard = if from.bits() == 64 || to.bits() == 64 { "x != x ? 0 : " } else { "" };
                format!("{} whole = {convert}(x); return {guard}whole;", c_type(to))
            }
            Architecture::Spir | Architecture::X86 => return self.saturating_intrinsic(from, to),
        };
        self.define("saturating", [from, to], &body)
    }
}

/// The helpers come before OpenCL's short names for the unsigned types.
fn c_type(scalar: Scalar) -> String {
    if scalar.is_int() && !scalar.is_signed() {
        format!("unsigned {}", scalar.signed().opencl_name())
    } else {
        scalar.opencl_name().to_owned()
    }
}
