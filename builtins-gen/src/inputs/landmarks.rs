//! Further cases for a reproducible builtin: the places where transcendental functions change their method,
//! lose digits or leave the type's range.

use std::f64::consts::{FRAC_PI_2, LN_2, LOG10_2};

use builtins_core::float::Format;
use builtins_core::{Scalar, Type, Value};

use super::draw::Draw;
use super::{Inputs, Row, special};

impl Inputs<'_> {
    pub(super) fn add_landmarks(&mut self, rows: usize) {
        let (params, lanes) = (&self.overload.params, usize::from(self.overload.lanes));
        let Some(&Type { scalar, .. }) = params.first() else { return };
        let Some(format) = Format::of(scalar) else { return };
        let mut draw = Draw { random: &mut self.random, scalar, format };
        let mut drawn = Vec::from_iter((0..rows).map(|_| draw.landmark_row(params)));

        // Whole vectors again, in each of which one lane is such a row or a special value.
        drawn.truncate(rows / lanes * lanes);
        for index in 0..if lanes > 1 { rows / 8 } else { 0 } {
            let mut rare = draw.landmark_row(params);
            if draw.random.below(4) == 0 {
                rare[0] = draw.random.pick(&self.specials[0][..special::MOST_TELLING]);
            }
            let mut vector = Vec::from_iter((0..lanes).map(|_| draw.ordinary_row(params)));
            vector[index % lanes] = rare;
            drawn.extend(vector);
        }
        for rows in drawn.chunks(lanes) {
            let argument = |(param, &ty): (usize, _)| Value::from_fn(ty, |lane| rows[lane][param]);
            self.cases.push(params.iter().enumerate().map(argument).collect());
        }
    }
}

impl Draw<'_> {
    fn ordinary_row(&mut self, params: &[Type]) -> Row {
        let numbers = Vec::from_iter(params.iter().map(|_| 1.0 + 3.0 * self.fraction()));
        params.iter().zip(numbers).map(|(ty, number)| bits_of(ty.scalar, number)).collect()
    }

    /// Half of the time, a further argument is the power that takes the first to an end of the range.
    fn landmark_row(&mut self, params: &[Type]) -> Row {
        let is_power = params.len() > 1 && self.random.below(2) == 0;
        let first = self.landmark();
        let first = self.format.decode(self.format.encode(if is_power { first.abs() } else { first }));
        let number = |(param, ty): (usize, &Type)| match param {
            0 => bits_of(ty.scalar, first),
            _ if is_power => bits_of(ty.scalar, self.last_exponent() / first.log2()),
            _ => bits_of(ty.scalar, self.landmark()),
        };
        params.iter().enumerate().map(number).collect()
    }

    fn landmark(&mut self) -> f64 {
        let (precision, (least, most)) = (self.precision() as i32, self.range());
        let length = self.between(1, precision);
        let whole = self.digits(length as u32) as f64;
        let slightly = (self.fraction() - 0.5) * 2f64.powi(-self.between(0, precision));
        let size = match self.random.below(9) {
            0 | 1 => 6.0 * self.fraction(),
            2 => f64::from(-least) * self.fraction().powi(2),
            3 => self.last_exponent() * [1.0, LN_2, LOG10_2][self.random.below(3) as usize],
            4 => whole * FRAC_PI_2,
            5 => whole / 2.0 + slightly,
            6 => 1.0 + slightly,
            7 => (1.0 + self.fraction()) * 2f64.powi(self.between(-precision - 8, precision + 8)),
            _ => (1.0 + self.fraction()) * 2f64.powi(self.between(least, most)),
        };
        if self.random.below(2) == 0 { size } else { -size }
    }

    /// The binary logarithm of a number that is denormal, or next to overflow.
    fn last_exponent(&mut self) -> f64 {
        let ((least, most), precision) = (self.range(), self.precision() as i32);
        let whole = match self.random.below(2) {
            0 => self.between(least - 2, least + precision),
            _ => self.between(most - 2, most + 1),
        };
        f64::from(whole) + self.fraction()
    }

    /// From 0 up to 1.
    fn fraction(&mut self) -> f64 {
        self.random.bits() as f64 / 2f64.powi(64)
    }
}

fn bits_of(scalar: Scalar, number: f64) -> u64 {
    Format::of(scalar).map_or((number as i64).cast_unsigned() & scalar.mask(), |format| format.encode(number))
}
