//! Arguments to test an overload with. They follow from its signature, so users' builtins get them too.

mod draw;
mod floats;
mod hard;
mod known;
mod landmarks;
mod random;
mod special;

use builtins_core::overload::Overload;
use builtins_core::syntax::Passing;
use builtins_core::{Type, Value};

pub use floats::hard_cases;
pub use known::{KnownCase, known_cases};
pub use random::Random;

/// Argument lists sized for a device: every combination of special values in some lane, every special
/// value in every lane, the [known cases](known_cases), random bits, and for floats the
/// [hard cases](hard_cases). A reproducible builtin also gets the places where transcendental functions are
/// hard. The same for the same seed.
pub fn cases(overload: &Overload, seed: u64) -> Vec<Vec<Value>> {
    let size = Size { combinations: 14 * 14 * 14, in_every_lane: false, random_rows: 128 };
    Inputs::new(overload, seed).generate(&size)
}

/// As [`cases`], with more special values and random bits, and every *combination* in every lane.
pub fn thorough_cases(overload: &Overload, seed: u64) -> Vec<Vec<Value>> {
    let size = Size { combinations: 22 * 22 * 22, in_every_lane: true, random_rows: 2048 };
    Inputs::new(overload, seed).generate(&size)
}

/// The width of the widest parameter that the body sees whole, or 1.
fn array_width(overload: &Overload) -> u8 {
    let params = overload.builtin.signature().params.iter().zip(&overload.params);
    params.filter(|(declared, _)| declared.passing == Passing::Whole).map(|(_, ty)| ty.lanes).fold(1, u8::max)
}

struct Size {
    /// Special values are listed by importance, and as many are crossed as this allows: all of them
    /// for one or two parameters. The rest meet partners drawn at random.
    combinations: usize,
    in_every_lane: bool,
    random_rows: usize,
}

/// The bits of one lane of each argument.
type Row = Vec<u64>;

struct Inputs<'a> {
    overload: &'a Overload,
    /// For each parameter.
    specials: Vec<Vec<u64>>,
    random: Random,
    cases: Vec<Vec<Value>>,
}

impl<'a> Inputs<'a> {
    fn new(overload: &'a Overload, seed: u64) -> Self {
        let specials = (0..overload.params.len()).map(|param| special::values(overload, param)).collect();
        Inputs { overload, specials, random: Random::new(seed, &overload.to_string()), cases: Vec::new() }
    }

    fn generate(mut self, size: &Size) -> Vec<Vec<Value>> {
        let lanes = usize::from(self.overload.lanes);
        if array_width(self.overload) > 1 {
            self.add_arrays(size.random_rows / 4);
            self.add_known();
            self.add_floats(size.random_rows);
            return self.cases;
        }
        let step = if size.in_every_lane { 1 } else { lanes };
        let crossed = self.crossed_lengths(size.combinations);
        self.add_combinations(&crossed, step);
        let uncrossed = self.uncrossed_rows(&crossed);
        self.add_windows(&uncrossed, step, 0);
        if step > 1 {
            self.add_windows(&self.diagonal_rows(), 1, 0);
        }
        self.add_known();
        let random: Vec<Row> = (0..size.random_rows).map(|_| self.random_row()).collect();
        self.add_windows(&random, lanes, 0);
        self.add_floats(size.random_rows);
        if self.overload.builtin.signature().is_reproducible {
            self.add_landmarks(size.random_rows.clamp(256, 1024));
        }
        self.cases
    }

    fn add_known(&mut self) {
        self.cases.extend(known::cases(self.overload));
    }

    /// How many special values of each parameter to cross.
    fn crossed_lengths(&self, combinations: usize) -> Vec<usize> {
        let mut lengths: Vec<usize> = self.specials.iter().map(Vec::len).collect();
        while lengths.iter().fold(1, |product: usize, &length| product.saturating_mul(length)) > combinations
        {
            *lengths.iter_mut().max().expect("a product above one has a factor") -= 1;
        }
        lengths
    }

    /// A scalar beside vectors is the same for every lane, so each of its values gets windows of its own.
    fn add_combinations(&mut self, lengths: &[usize], step: usize) {
        let Overload { params, lanes, .. } = self.overload;
        let (varying, shared): (Vec<usize>, Vec<usize>) =
            (0..params.len()).partition(|&param| params[param].lanes == *lanes);
        for (shift, start) in self.cross(vec![0; params.len()], &shared, lengths).into_iter().enumerate() {
            self.add_windows(&self.cross(start, &varying, lengths), step, shift);
        }
    }

    /// `start` with every combination of values for `params`.
    fn cross(&self, start: Row, params: &[usize], lengths: &[usize]) -> Vec<Row> {
        params.iter().fold(vec![start], |rows, &param| {
            let mut longer = Vec::with_capacity(rows.len() * lengths[param]);
            for mut row in rows {
                for &bits in &self.specials[param][..lengths[param]] {
                    row[param] = bits;
                    longer.push(row.clone());
                }
            }
            longer
        })
    }

    fn uncrossed_rows(&mut self, lengths: &[usize]) -> Vec<Row> {
        const PARTNERS: usize = 4;
        let mut rows = Vec::new();
        for (param, &length) in lengths.iter().enumerate() {
            for &bits in &self.specials[param][length..] {
                for _ in 0..PARTNERS {
                    let mut row: Row = self.specials.iter().map(|values| self.random.pick(values)).collect();
                    row[param] = bits;
                    rows.push(row);
                }
            }
        }
        rows
    }

    /// Few rows, which between them hold each parameter's basic special values.
    fn diagonal_rows(&self) -> Vec<Row> {
        let longest = self.specials.iter().map(Vec::len).max().unwrap_or(0);
        let row = |index: usize| {
            let params = self.specials.iter().enumerate();
            params.map(|(param, values)| values[(index + param) % values.len().min(special::BASIC)]).collect()
        };
        (0..longest.min(special::BASIC)).map(row).collect()
    }

    fn random_row(&mut self) -> Row {
        let mut row = Row::new();
        for (param, ty) in self.overload.params.iter().enumerate() {
            let previous =
                row.last().copied().filter(|_| self.overload.params[param - 1].scalar == ty.scalar);
            row.push(self.random.lane(ty.scalar, &self.specials[param], previous));
        }
        row
    }

    /// One case for each `step` rows, with consecutive rows in its lanes. A step of 1 thus takes
    /// every row through every lane.
    fn add_windows(&mut self, rows: &[Row], step: usize, shift: usize) {
        let (first, params) = (self.cases.len(), &self.overload.params);
        self.cases.resize_with(first + rows.len().div_ceil(step), || Vec::with_capacity(params.len()));
        for (param, &ty) in params.iter().enumerate() {
            let column: &[u64] = &Vec::from_iter(rows.iter().map(|row| row[param]));
            for (index, case) in self.cases[first..].iter_mut().enumerate() {
                let start = shift + index * step;
                case.push(Value::from_fn(ty, |lane| column[(start + lane) % column.len()]));
            }
        }
    }

    /// For a builtin that sees vectors whole, what matters is which lane is read.
    fn add_arrays(&mut self, random_cases: usize) {
        let longest = self.specials.iter().map(Vec::len).max().unwrap_or(0);
        for start in 0..longest {
            self.add_array_case(start, |inputs, param, lane| {
                inputs.special(param, start + lane + 16 * param)
            });
            self.add_array_case(start, |inputs, _, _| inputs.random.bits());
        }
        // One lane unlike the rest, or none.
        for odd_lane in 0..=usize::from(array_width(self.overload)) {
            for (top_only, inverted) in [(false, false), (false, true), (true, false), (true, true)] {
                self.add_array_case(odd_lane, |inputs, param, lane| {
                    let scalar = inputs.overload.params[param].scalar;
                    let set = if top_only { scalar.sign_bit() } else { scalar.mask() };
                    if (lane == odd_lane) != inverted { set } else { !set }
                });
            }
        }
        for _ in 0..random_cases {
            let argument = |&ty: &Type| Value::from_fn(ty, |_| self.random.bits());
            self.cases.push(self.overload.params.iter().map(argument).collect());
        }
    }

    /// Arrays come from `element`; the other arguments are the special values from `start` on.
    fn add_array_case(&mut self, start: usize, element: impl Fn(&mut Self, usize, usize) -> u64) {
        let overload = self.overload;
        let params = overload.builtin.signature().params.iter().zip(&overload.params).enumerate();
        let case = params.map(|(param, (declared, &ty))| match declared.passing {
            Passing::Whole => Value::from_fn(ty, |lane| element(self, param, lane)),
            _ => Value::from_fn(ty, |lane| self.special(param, start + lane)),
        });
        let case = case.collect();
        self.cases.push(case);
    }

    fn special(&self, param: usize, index: usize) -> u64 {
        self.specials[param][index % self.specials[param].len()]
    }
}
