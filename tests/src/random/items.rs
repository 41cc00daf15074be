//! Random `const` items: scalars and tables, which stand before the definition that reads them.

use builtins_core::Scalar;
use builtins_core::syntax::Bound;

use super::Writer;
use super::ty::{BOOL, Ty};

impl Writer<'_> {
    /// A constant or a table's entry, as a `ty`.
    pub(super) fn item(&mut self, ty: Ty, depth: usize) -> Option<String> {
        let scalar = match ty {
            Ty::Concrete(scalar) => scalar,
            _ if ty.is(Bound::Int) => self.dice.among(Bound::Int.types())?,
            _ if ty.is(Bound::Float) => Scalar::F32,
            _ => return None,
        };
        let (name, stored) =
            (format!("{}_{}", self.name.to_uppercase(), self.items.len()), Ty::Concrete(scalar));
        let length = self.dice.pick(&[1, 2, 3, 4, 5, 8, 13, 64]);
        let entries = Vec::from_iter((0..length).map(|_| self.entry(scalar)));
        // Its place is taken before the index may add items of its own.
        let at = self.items.len();
        self.items.push(String::new());
        let (item, read) = match self.dice.below(6) {
            0 => (format!("const {name}: {stored} = {};", entries[0]), name),
            1 if length < 8 => {
                let pairs =
                    Vec::from_iter(entries.iter().zip(0..).map(|(entry, at)| format!("({at}, {entry})")));
                let item = format!("static {name}: [(u8, {stored}); {length}] = [{}];", pairs.join(", "));
                (item, format!("{name}[{}].1", self.any_integer(depth)))
            }
            _ => {
                let item = format!("const {name}: [{stored}; {length}] = [{}];", entries.join(", "));
                (item, format!("{name}[{}]", self.any_integer(depth)))
            }
        };
        self.items[at] = item;
        Some(if ty == stored { read } else { format!("({read} as {ty})") })
    }

    /// A constant expression that rustc evaluates without overflow.
    fn entry(&mut self, scalar: Scalar) -> String {
        let (ty, bits) = (Ty::Concrete(scalar), self.dice.0.bits() & scalar.mask());
        match (scalar, self.dice.below(4)) {
            _ if ty == BOOL => (bits == 1).to_string(),
            (Scalar::F32 | Scalar::F64, 0) => format!("core::{ty}::consts::PI / {}.0", bits % 100 + 1),
            _ if scalar.is_float() => format!("{ty}::from_bits({bits:#x})"),
            (_, 0) => format!("{ty}::MAX / {}", bits % 100 + 1),
            _ => self.literal(ty).expect("an integer has literals"),
        }
    }
}
