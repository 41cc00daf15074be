//! Definitions with rare paths, as slices and in a plain loop.

use crate::samples::{bounded_square, series_exp, table_exp};
use crate::{Author, Group, Row};

pub fn rows() -> Vec<Row> {
    macro_rules! of {
        ($name:ident) => {
            Row::new::<f32, f32>(Group::Rare, stringify!($name), 1, |x, _, _, out| $name::slice(x, out))
                .beside(Author::OurScalars, each!(f32 => f32, |x| $name(x)))
        };
    }
    let beside_std = |row: Row| row.beside(Author::Std, each!(f32 => f32, |x| x.exp()));
    vec![beside_std(of!(table_exp)), beside_std(of!(series_exp)), of!(bounded_square)]
}
