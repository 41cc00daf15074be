//! Values from the words of a slot, and back.

use builtins_core::{Scalar, Type};
use rspirv::spirv::Word;

use super::{Built, Shader, Slot};

impl Shader {
    /// `id` is the library's id for `ty`.
    pub(super) fn unpack(&mut self, slot: Slot, ty: Type, id: Word) -> Built<Word> {
        let bits = ty.scalar.bits();
        if bits == 64 {
            let (ulong, all) = (self.unsigned(64, 1), self.unsigned(64, ty.lanes));
            let lane = |lane: u8| {
                let words = self.words(slot, 2 * lane, 2)?;
                self.builder.bitcast(ulong, None, words)
            };
            let lanes = (0..ty.lanes).map(lane).collect::<Built<Vec<_>>>()?;
            let value =
                if ty.is_vector() { self.builder.composite_construct(all, None, lanes)? } else { lanes[0] };
            return self.cast(value, all, id);
        }
        let (words, wide) = (self.words(slot, 0, ty.lanes)?, self.unsigned(32, ty.lanes));
        if ty.scalar == Scalar::Bool {
            let zero = self.builder.constant_null(wide);
            return self.builder.i_not_equal(id, None, words, zero);
        }
        let narrow = self.unsigned(bits, ty.lanes);
        let value = if bits == 32 { words } else { self.builder.u_convert(narrow, None, words)? };
        self.cast(value, narrow, id)
    }

    pub(super) fn pack(&mut self, value: Word, ty: Type, id: Word) -> Built<Slot> {
        let (bits, uvec4, zero) = (ty.scalar.bits(), self.unsigned(32, 4), self.constant(0));
        let (lanes, padding) = (usize::from(ty.lanes), |count| std::iter::repeat_n(zero, count));
        if bits == 64 {
            let (uvec2, ulong, all) =
                (self.unsigned(32, 2), self.unsigned(64, 1), self.unsigned(64, ty.lanes));
            let (value, b) = (self.cast(value, id, all)?, &mut self.builder);
            let mut pairs = [b.constant_null(uvec2); 4];
            for (pair, lane) in pairs[..lanes].iter_mut().zip(0..) {
                let lane =
                    if ty.is_vector() { b.composite_extract(ulong, None, value, [lane])? } else { value };
                *pair = b.bitcast(uvec2, None, lane)?;
            }
            let low = b.composite_construct(uvec4, None, [pairs[0], pairs[1]])?;
            return Ok([low, b.composite_construct(uvec4, None, [pairs[2], pairs[3]])?]);
        }
        let wide = self.unsigned(32, ty.lanes);
        let words = if ty.scalar == Scalar::Bool {
            let (one, b) = (self.constant(1), &mut self.builder);
            let ones = if ty.is_vector() { b.constant_composite(wide, vec![one; lanes]) } else { one };
            let zeros = b.constant_null(wide);
            b.select(wide, None, value, ones, zeros)?
        } else {
            let narrow = self.unsigned(bits, ty.lanes);
            let value = self.cast(value, id, narrow)?;
            if bits == 32 { value } else { self.builder.u_convert(wide, None, value)? }
        };
        let b = &mut self.builder;
        let parts = std::iter::once(words).chain(padding(4 - lanes));
        Ok([
            if lanes == 4 { words } else { b.composite_construct(uvec4, None, parts)? },
            b.constant_null(uvec4),
        ])
    }

    /// Some consecutive words of a slot.
    fn words(&mut self, [low, high]: Slot, first: u8, count: u8) -> Built<Word> {
        let (ty, first) = (self.unsigned(32, count), u32::from(first));
        match count {
            1 => self.builder.composite_extract(ty, None, low, [first]),
            _ => self.builder.vector_shuffle(ty, None, low, high, first..first + u32::from(count)),
        }
    }

    fn cast(&mut self, value: Word, from: Word, to: Word) -> Built<Word> {
        if from == to { Ok(value) } else { self.builder.bitcast(to, None, value) }
    }
}
