//! Makes, reads and changes arrays and tuples. Back ends index nothing but constant tables.

use std::rc::Rc;
use std::sync::Arc;

use super::operators::GUARDED_DIVISION_OPERATIONS;
use super::value::{Known, Operand, Ty};
use super::{Checked, Checker, Reported};
use crate::Scalar;
use crate::ir::{Binary, Comparison, Id, Op, Table};
use crate::parse::Error;
use crate::syntax::{Bound, Expr, ExprKind, Span};

/// Copying this many entries of a table counts as one operation.
const ENTRIES_AN_OPERATION: usize = 256;

impl Checker<'_> {
    /// `[a, b]`. The first element that has a type of its own gives the others theirs.
    pub(super) fn listed(&mut self, elements: &[Expr], hint: Option<&Ty>, span: Span) -> Checked<Operand> {
        let typed = elements.iter().position(|element| !self.needs_hint(element)).unwrap_or(0);
        let leader = self.operand(&elements[typed], hint.map(Ty::innermost))?;
        let ty = self.type_of(&leader);
        let lower =
            |(at, element)| if at == typed { Ok(leader.clone()) } else { self.expect_value(element, &ty) };
        let all = Vec::from_iter(elements.iter().enumerate().map(lower));
        self.composite(Operand::Array(all.into_iter().collect::<Checked<_>>()?), span)
    }

    pub(super) fn tuple(&mut self, parts: &[Expr], hint: Option<&Ty>, span: Span) -> Checked<Operand> {
        let hints = if let Some(Ty::Tuple(hints)) = hint { &hints[..] } else { &[] };
        let all =
            Vec::from_iter(parts.iter().enumerate().map(|(at, part)| self.operand(part, hints.get(at))));
        self.composite(Operand::Tuple(all.into_iter().collect::<Checked<_>>()?), span)
    }

    pub(super) fn elements(&mut self, array: Operand, span: Span) -> Checked<Rc<[Operand]>> {
        match array {
            Operand::Array(elements) => Ok(elements),
            Operand::Table(table) => {
                self.constants(&table.ty, &table.bits).and_then(|all| self.elements(all, span))
            }
            other => self.misshapen("an array", &other, span),
        }
    }

    pub(super) fn parts(&mut self, tuple: Operand, fewest: usize, span: Span) -> Checked<Rc<[Operand]>> {
        match tuple {
            Operand::Tuple(parts) if parts.len() >= fewest => Ok(parts),
            other => self.misshapen(&format!("a tuple with a field {}", fewest.max(1) - 1), &other, span),
        }
    }

    pub(super) fn misshapen<T>(&mut self, expected: &str, found: &Operand, span: Span) -> Checked<T> {
        let found = match self.type_of(found) {
            Ty::Scalar(_) => "a scalar".to_owned(),
            other => format!("`{other}`"),
        };
        self.fail(Error::new(span, format!("expected {expected}, found {found}")))
    }

    pub(super) fn length(&mut self, array: &Expr) -> Checked<Id> {
        let value = self.operand(array, None).or_else(|reported| match self.is_inferring() {
            true => Ok(Operand::Array([Operand::Scalar(self.ir.unknown(Scalar::U32.into()))].into())),
            false => Err(reported),
        })?;
        match self.type_of(&value) {
            Ty::Array(_, length) => Ok(self.ir.constant(Scalar::U32.into(), length as u64)),
            _ => self.misshapen("an array", &value, array.span),
        }
    }

    /// An index, as an unsigned integer.
    pub(super) fn position(&mut self, index: &Expr) -> Checked<Id> {
        let index = self.within(index, None, Bound::Int, "an index");
        let index = self.despite_inference(index, Scalar::U32)?;
        Ok(self.ir.bitcast(index, self.scalar_of(index).unsigned()))
    }

    /// `index` modulo `length`.
    fn wrapped(&mut self, index: Id, length: usize) -> Checked<Id> {
        let is_narrow = !self.scalar_of(index).holds(length as i128);
        let index = if is_narrow { self.ir.cast(index, Scalar::U32) } else { index };
        if length.is_power_of_two() {
            return Ok(self.ir.binary_with(Binary::And, index, length as u64 - 1));
        }
        self.spend(GUARDED_DIVISION_OPERATIONS)?;
        let length = self.ir.constant(self.ir.ty(index), length as u64);
        Ok(self.remainder(index, length))
    }

    pub(super) fn index(&mut self, array: &Expr, index: &Expr, hint: Option<&Ty>) -> Checked<Operand> {
        let (value, index) = (self.operand(array, hint), self.position(index));
        let (value, index) = (value?, index?);
        if let Operand::Table(table) = &value {
            return self.load(table, index);
        }
        let elements = self.elements(value, array.span)?;
        if let Some(bits) = self.ir.as_constant(index) {
            return Ok(elements[(bits % elements.len() as u64) as usize].clone());
        }
        let ty = self.type_of(&elements[0]);
        let scalars = self.flatten(&Operand::Array(elements.clone()))?;
        if let Some(bits) = scalars.iter().map(|&id| self.ir.as_constant(id)).collect() {
            let name = match array.kind {
                ExprKind::Local(local) => self.body.locals[local].name.text.as_str(),
                _ => "table",
            };
            return self
                .load(&Known { name: name.into(), ty: Ty::Array(ty.into(), elements.len()), bits }, index);
        }
        // The tree reads only the bits that a power of two needs.
        let index =
            if elements.len().is_power_of_two() { index } else { self.wrapped(index, elements.len())? };
        let size = ty.size();
        let mut chosen =
            (0..size).map(|at| self.chosen(scalars[at..].iter().copied().step_by(size).collect(), index));
        Ok(ty.assemble(&mut chosen))
    }

    /// A tree of selects on the bits of the index.
    fn chosen(&mut self, mut candidates: Vec<Id>, index: Id) -> Id {
        let mut bit = 1;
        while candidates.len() > 1 {
            let masked = self.ir.binary_with(Binary::And, index, bit);
            let is_odd = self.ir.compare_with(Comparison::Ne, masked, 0);
            let chosen =
                candidates.chunks(2).map(|pair| self.ir.select(is_odd, pair[pair.len() - 1], pair[0]));
            candidates = chosen.collect();
            bit *= 2;
        }
        candidates[0]
    }

    /// An entry of several scalars comes from a table for each.
    fn load(&mut self, table: &Known, index: Id) -> Checked<Operand> {
        let Ty::Array(entry, length) = &table.ty else { unreachable!("a table is an array") };
        let (index, size) = (self.wrapped(index, *length)?, entry.size());
        if let Some(at) = self.ir.as_constant(index) {
            return self.constants(entry, &table.bits[at as usize * size..][..size]);
        }
        self.spend(size + table.bits.len() / ENTRIES_AN_OPERATION)?;
        let index = self.ir.cast(index, Scalar::U32);
        let mut loaded = entry.scalars().into_iter().enumerate().map(|(column, scalar)| {
            let name = if size == 1 { table.name.clone() } else { format!("{}_{column}", table.name).into() };
            let held_as = match scalar {
                Scalar::Bool => Scalar::U32,
                _ if scalar.is_float() => scalar.unsigned(),
                _ => scalar,
            };
            let entries = table.bits[column..].iter().copied().step_by(size).collect();
            let held = self
                .ir
                .add(held_as.into(), Op::Load(Arc::new(Table { name, scalar: held_as, entries }), index));
            match scalar {
                Scalar::Bool => self.ir.compare_with(Comparison::Ne, held, 0),
                _ => self.ir.bitcast(held, scalar),
            }
        });
        Ok(entry.assemble(&mut loaded))
    }

    /// Gives a place a value of its type.
    pub(super) fn store(&mut self, place: &Expr, value: Operand) -> Checked<()> {
        match &place.kind {
            ExprKind::Local(local) => self.bind(*local, Ok(value)),
            ExprKind::Field(tuple, field) => {
                let whole = self.operand(tuple, None)?;
                let mut parts = self.parts(whole, field + 1, tuple.span)?.to_vec();
                parts[*field] = value;
                self.store(tuple, Operand::Tuple(parts.into()))?;
            }
            ExprKind::Index(array, index) => {
                let whole = self.operand(array, None)?;
                let mut elements = self.elements(whole, array.span)?.to_vec();
                let index = self.position(index).and_then(|index| self.wrapped(index, elements.len()))?;
                match self.ir.as_constant(index) {
                    Some(at) => elements[at as usize] = value,
                    None => {
                        for (at, element) in (0..).zip(&mut elements) {
                            let is_it = self.ir.compare_with(Comparison::Eq, index, at);
                            *element = self.select(is_it, &value, element)?;
                        }
                    }
                }
                self.store(array, Operand::Array(elements.into()))?;
            }
            _ => return Err(Reported),
        }
        Ok(())
    }

    fn select(&mut self, condition: Id, a: &Operand, b: &Operand) -> Checked<Operand> {
        let (ty, a, b) = (self.type_of(a), self.flatten(a)?, self.flatten(b)?);
        self.spend(2 * a.len())?;
        Ok(ty.assemble(&mut a.into_iter().zip(b).map(|(a, b)| self.ir.select(condition, a, b))))
    }
}
