//! Random expressions. Each is an operand as it stands, in brackets if it needs them.

use builtins_core::Scalar;
use builtins_core::syntax::{Bound, Comparison, Constant, Projection};

use super::ty::{BOOL, Ty};
use super::{Kind, Writer};

const INT_OPERATORS: [&str; 11] = ["+", "+", "-", "-", "*", "/", "%", "&", "|", "^", "^"];
const FLOAT_OPERATORS: [&str; 4] = ["+", "-", "*", "/"];

impl Writer<'_> {
    /// An expression for a place that gives it the type `ty`.
    pub(super) fn value(&mut self, ty: Ty, depth: usize) -> String {
        let open = self.dice.one_in(4).then(|| self.open(ty, depth)).flatten();
        open.unwrap_or_else(|| self.closed(ty, depth))
    }

    /// An expression that has the type `ty` by itself.
    pub(super) fn closed(&mut self, ty: Ty, depth: usize) -> String {
        let Some(depth) = depth.checked_sub(1).filter(|_| !self.dice.one_in(6)) else { return self.leaf(ty) };
        let written = match self.dice.below(16) {
            0 => {
                let (condition, (a, b)) = (self.condition(depth), self.pair(ty, depth));
                Some(format!("(if {condition} {{ {a} }} else {{ {b} }})"))
            }
            1..=3 => self.call(ty, depth),
            4 if self.dice.one_in(2) => Some(self.block_with_value(ty, depth)),
            4..=5 => self.element(ty, depth),
            6 => self.item(ty, depth),
            7 if self.dice.one_in(3) => {
                Some(format!("({})", self.matching(|writer| writer.closed(ty, depth.min(1)))))
            }
            7 if ty.is(Bound::Number) => {
                let source = self.ty(Bound::Number);
                Some(format!("({} as {ty})", self.closed(source, depth)))
            }
            _ => None,
        };
        written.unwrap_or_else(|| match ty {
            BOOL => self.truth(depth),
            _ if ty.is(Bound::Int) => self.integer(ty, depth),
            _ if ty.is(Bound::Number) => self.number(ty, depth),
            _ => self.leaf(ty),
        })
    }

    /// Two operands of one type. At times they are the same, which the compiler may simplify.
    fn pair(&mut self, ty: Ty, depth: usize) -> (String, String) {
        let typed = self.closed(ty, depth);
        let other = if self.dice.one_in(16) { typed.clone() } else { self.companion(ty, depth) };
        if self.dice.one_in(3) { (other, typed) } else { (typed, other) }
    }

    /// An expression that may take its type from the one beside it, even through a call.
    pub(super) fn companion(&mut self, ty: Ty, depth: usize) -> String {
        let Some(literal) = (ty.is(Bound::Int) && self.dice.one_in(6)).then(|| self.literal(ty)).flatten()
        else {
            return self.value(ty, depth);
        };
        let source = self.ty(Bound::Int);
        let converted = format!("convert({})", self.closed(source, depth.min(1)));
        match self.dice.below(5) {
            0 => converted,
            1 => format!("max({literal}, {converted})"),
            2 => format!("(if {} {{ {literal} }} else {{ (!{converted}) }})", self.condition(0)),
            _ => format!("({literal} {} {converted})", self.dice.pick(&INT_OPERATORS)),
        }
    }

    /// Often one that the checker folds for each type, where the host leaves that to the optimiser.
    pub(super) fn condition(&mut self, depth: usize) -> String {
        let ty = self.ty(Bound::Number);
        match self.dice.below(8) {
            0 => format!("{ty}::IS_SIGNED"),
            1 => format!("(!{ty}::IS_FLOAT)"),
            2 => format!("({ty}::BITS {} 32)", self.dice.pick(Comparison::NAMES)),
            _ => self.test(depth),
        }
    }

    /// At times it leads to a rare path.
    pub(super) fn test(&mut self, depth: usize) -> String {
        let test = self.closed(BOOL, depth);
        if self.dice.one_in(3) { format!("unlikely({test})") } else { test }
    }

    fn infix(&mut self, operators: &[&str], ty: Ty, depth: usize) -> String {
        let (a, b) = self.pair(ty, depth);
        format!("({a} {} {b})", self.dice.pick(operators))
    }

    fn truth(&mut self, depth: usize) -> String {
        match self.dice.below(8) {
            0 => format!("(!{})", self.closed(BOOL, depth + 1)),
            1..=2 => self.infix(&["&&", "||", "&", "|", "^", "==", "!="], BOOL, depth),
            _ => self.comparison(depth),
        }
    }

    fn comparison(&mut self, depth: usize) -> String {
        let ty = self.ty(if self.arithmetic { Bound::Number } else { Bound::Int });
        self.infix(Comparison::NAMES, ty, depth)
    }

    fn integer(&mut self, ty: Ty, depth: usize) -> String {
        match self.dice.below(12) {
            0 => {
                let operand = self.closed(ty, depth);
                // A minus sign before a literal is part of it, and the two may not fit the type.
                let may_be_literal = operand.ends_with(&format!("{ty})"));
                format!("({}{operand})", if may_be_literal { "!" } else { self.dice.pick(&["-", "-", "!"]) })
            }
            1..=2 => {
                let amount = if self.dice.one_in(2) { self.open(ty, 0) } else { None };
                let amount = amount.unwrap_or_else(|| self.any_integer(depth));
                format!("({} {} {amount})", self.closed(ty, depth), self.dice.pick(&["<<", ">>", ">>"]))
            }
            3..=4 => format!("({} as {ty})", self.any_integer(depth)),
            5 => format!("({} as {ty})", self.closed(BOOL, depth)),
            6 => {
                let sources =
                    self.palette.iter().filter(|source| source.project(Projection::Bits) == Some(ty));
                match self.dice.among(sources.copied()) {
                    Some(source) => format!("{}.to_bits()", self.closed(source, depth)),
                    None => self.reinterpreted(ty, depth),
                }
            }
            _ => self.infix(&INT_OPERATORS, ty, depth),
        }
    }

    pub(super) fn any_integer(&mut self, depth: usize) -> String {
        // With nothing to give it a type, an open integer is an `i64`.
        let open = self.dice.one_in(12).then(|| self.open(Ty::Projected('T', Projection::Wide), 1)).flatten();
        let ty = self.ty(Bound::Int);
        open.unwrap_or_else(|| self.closed(ty, depth))
    }

    /// A float, or a type that may be one.
    fn number(&mut self, ty: Ty, depth: usize) -> String {
        match self.dice.below(6) {
            0 => format!("(-{})", self.closed(ty, depth)),
            1..=4 if self.arithmetic && ty.is(Bound::Float) => {
                let mut chain = self.infix(&FLOAT_OPERATORS, ty, depth);
                if self.dice.one_in(2) {
                    chain = format!("{chain} {} {}", self.dice.pick(&FLOAT_OPERATORS), self.value(ty, depth));
                }
                format!("settled({chain})")
            }
            _ => self.reinterpreted(ty, depth),
        }
    }

    fn reinterpreted(&mut self, ty: Ty, depth: usize) -> String {
        match ty.project(Projection::Bits) {
            Some(bits) => format!("{ty}::from_bits({})", self.value(bits, depth)),
            None => self.leaf(ty),
        }
    }

    fn element(&mut self, ty: Ty, depth: usize) -> Option<String> {
        let row = self.variable(|variable| matches!(variable.kind, Kind::Row { .. }) && variable.ty == ty);
        let array = row.map(|row| row.name).or_else(|| self.array(ty, depth))?;
        Some(format!("{array}[{}]", self.any_integer(depth)))
    }

    /// An array of `ty`, if the definition has any array.
    pub(super) fn array(&mut self, ty: Ty, depth: usize) -> Option<String> {
        match self.variable(|variable| variable.kind == Kind::Array && variable.ty == ty) {
            Some(array) => Some(array.name),
            None => self.map_to(ty, depth.min(1)),
        }
    }

    pub(super) fn mapped_array(&mut self, depth: usize) -> (Ty, String) {
        let ty = self.ty(Bound::Scalar);
        (ty, self.map_to(ty, depth).expect("the definition has an array"))
    }

    fn map_to(&mut self, ty: Ty, depth: usize) -> Option<String> {
        let array = self.variable(|variable| variable.kind == Kind::Array)?;
        Some(self.scoped(|writer| {
            // An array in here would square the size of the expansion.
            writer.scope.retain(|variable| variable.kind != Kind::Array);
            let lane = writer.declare(array.ty, Kind::Fixed);
            format!("{}.map(|{lane}| {})", array.name, writer.closed(ty, depth))
        }))
    }

    /// A variable where there is one, as `ty` if it has another type, and at times a constant.
    fn leaf(&mut self, ty: Ty) -> String {
        let is_scalar = |kind: Kind| matches!(kind, Kind::Fixed | Kind::Mutable);
        if let Some(constant) = self.dice.one_in(7).then(|| self.constant(ty)).flatten() {
            return constant;
        }
        if let Some(variable) = self.variable(|variable| is_scalar(variable.kind) && variable.ty == ty) {
            return variable.name;
        }
        let number = self.variable(|variable| is_scalar(variable.kind) && variable.ty.is(Bound::Number));
        match (number.map(|variable| variable.name), ty.project(Projection::Bits)) {
            (Some(name), _) if ty == BOOL => {
                format!("({name}.to_bits() & {} == 0)", self.dice.pick(&[1, 2, 64]))
            }
            (Some(name), _) if ty.is(Bound::Int) => format!("({name}.to_bits() as {ty})"),
            (Some(name), Some(bits)) => format!("{ty}::from_bits({name}.to_bits() as {bits})"),
            _ => self.constant(ty).expect("a type with no constants is a parameter's, which nothing shadows"),
        }
    }

    fn constant(&mut self, ty: Ty) -> Option<String> {
        match ty {
            BOOL if self.dice.one_in(2) => Some(self.dice.one_in(2).to_string()),
            BOOL => {
                Some(format!("{}::{}", self.ty(Bound::Number), self.dice.pick(&["IS_FLOAT", "IS_SIGNED"])))
            }
            // rustc keeps the suffix `f16` for its own type.
            Ty::Concrete(scalar) if scalar.bits() != 16 && self.dice.one_in(2) => {
                self.literal(ty).map(|literal| format!("({literal}{ty})"))
            }
            _ => {
                let is_value =
                    |constant: &&Constant| !constant.is_open() && !constant.name().starts_with("IS_");
                let constants =
                    Constant::ALL.iter().filter(is_value).filter(|constant| ty.is(constant.owner()));
                self.dice.among(constants).map(|constant| format!("{ty}::{}", constant.name()))
            }
        }
    }

    /// An expression with no type of its own that can have `ty`, if there is one.
    fn open(&mut self, ty: Ty, depth: usize) -> Option<String> {
        let (literal, is_int) = (self.literal(ty)?, ty.is(Bound::Int));
        let named = self.variable(|variable| variable.kind == Kind::Open && variable.ty == ty);
        Some(match self.dice.below(10) {
            0 if depth > 0 => {
                format!(
                    "(if {} {{ {literal} }} else {{ {} }})",
                    self.closed(BOOL, depth - 1),
                    self.open(ty, 0)?
                )
            }
            1 if depth > 0 && is_int => {
                format!("({} {} {literal})", self.open(ty, depth - 1)?, self.dice.pick(&INT_OPERATORS))
            }
            2 if depth > 0 && is_int => {
                format!("({literal} {} {})", self.dice.pick(&["<<", ">>"]), self.any_integer(depth - 1))
            }
            3 if is_int => format!("(!{literal})"),
            4 if is_int => {
                let owner = self.ty(Bound::Number);
                let names =
                    if owner.is(Bound::Float) { &["MANTISSA_BITS", "EXPONENT_BIAS"][..] } else { &["BITS"] };
                format!("{owner}::{}", self.dice.pick(names))
            }
            5 if is_int && self.has_arrays() => "N".to_owned(),
            _ => named.map_or(literal, |variable| variable.name),
        })
    }

    /// A literal with no suffix that fits every type that `ty` may be.
    pub(super) fn literal(&mut self, ty: Ty) -> Option<String> {
        const FLOATS: [&str; 10] =
            ["0.0", "-0.0", "1.0", "-1.0", "0.5", "2.0", "0.1", "3.0e4", "1.0e-7", "-2.75"];
        if !ty.is(Bound::Int) {
            return ty.is(Bound::Float).then(|| self.dice.pick(&FLOATS).to_owned());
        }
        let narrowest = if let Ty::Concrete(scalar) = ty { scalar } else { Scalar::I8 };
        let highest = narrowest.mask() >> u32::from(narrowest.is_signed());
        let anything = self.dice.0.bits() & highest;
        let magnitude = self.dice.pick(&[0, 0, 1, 1, 2, 3, 7, 8, 31, 32, 64, highest, anything, anything]);
        Some(if ty.is(Bound::Signed) && self.dice.one_in(3) {
            (-1 - i128::from(magnitude)).to_string()
        } else {
            magnitude.to_string()
        })
    }
}
