//! Random well-typed definitions, as source text, over the whole definition language.
//!
//! Each has one right answer for every input: a NaN that arithmetic makes, whose bits a device
//! chooses, is replaced before anything can read them.

mod block;
mod call;
mod composite;
mod control;
mod expression;
mod items;
mod statement;
mod ty;

use builtins_core::Scalar;
use builtins_core::library::Checking;
use builtins_core::overload::Overload;
use builtins_core::source::{Diagnostic, Source};
use builtins_core::syntax::{Bound, Projection};
use builtins_gen::Library;
use builtins_gen::internal::{definitions, inputs::Random, library_of};

use ty::{BOOL, Ty};

const FAMILY: &str = "user";

/// What every batch starts with.
const SETTLED: &str = "#[builtin]
fn settled<T: Float>(x: T) -> T {
    if isnan(x) { T::NAN } else { x }
}
";

/// A file of `count` definitions named `random0`, `random1` and so on, and its library. The first quarter
/// call the standard builtins, and the rest call those as well.
pub fn draw(seed: u64, count: usize) -> (String, Library) {
    let mut dice = Dice(Random::new(seed, "definitions"));
    let mut drawn = (SETTLED.to_owned(), load(SETTLED));
    for numbers in [0..count / 4, count / 4..count] {
        let callees = call::Callees::of(definitions(&drawn.1));
        let names = Vec::from_iter(numbers.map(|number| format!("random{number}")));
        drawn =
            extended(&drawn.0, &names, |name| indented(&Writer::new(&mut dice, &callees, name).definition()));
    }
    drawn
}

/// `earlier` and a definition for each name, which `write` is asked for until it is within the limits on
/// operations. Only the checker knows what a definition's calls and loops come to.
///
/// # Panics
/// The checker refuses one for another reason.
pub fn extended(earlier: &str, names: &[String], mut write: impl FnMut(&str) -> String) -> (String, Library) {
    let mut written = Vec::from_iter(names.iter().map(|name| write(name)));
    loop {
        let text = earlier.to_owned() + &written.concat();
        let sources = [Source::new("random.rs", FAMILY, &text)];
        let mistakes = match definitions(&Library::standard()).with(&sources, Checking::Now) {
            Ok(library) => return (text, library_of(library)),
            Err(mistakes) => mistakes,
        };
        for Diagnostic { range, message, .. } in mistakes {
            let defined = text[..range.end].rsplit("pub fn ").next().unwrap_or_default();
            let name = defined.split(['<', '(']).next();
            let too_large = names.iter().position(|it| Some(it.as_str()) == name);
            let Some(position) = too_large.filter(|_| message.ends_with(" operations")) else {
                panic!("`{}` at byte {}: {message}", &text[range.clone()], range.start)
            };
            written[position] = write(&names[position]);
        }
    }
}

fn indented(definition: &str) -> String {
    let mut depth = 0;
    let line = |line: &str| {
        depth -= usize::from(line.starts_with('}'));
        let indented = format!("{}{line}\n", "    ".repeat(depth));
        depth += usize::from(line.ends_with('{'));
        indented
    };
    definition.lines().map(line).collect()
}

/// The standard builtins and those in `text`.
///
/// # Panics
/// The checker refuses the text.
pub fn load(text: &str) -> Library {
    Library::standard().with_source("random.rs", text).unwrap_or_else(|error| panic!("{error}"))
}

/// Of each builtin that [`load`] added, up to `count` of the overloads that `usable` keeps, drawn at random.
pub fn sample(
    library: &Library,
    count: usize,
    usable: impl Fn(Vec<Overload>) -> Vec<Overload>,
) -> Vec<Overload> {
    let mut sample = Vec::new();
    for builtin in definitions(library).builtins().iter().filter(|builtin| builtin.source().family == FAMILY)
    {
        let (mut dice, mut left) = (Dice(Random::new(0, builtin.name())), usable(builtin.overloads()));
        for _ in 0..count.min(left.len()) {
            sample.push(left.swap_remove(dice.below(left.len())));
        }
    }
    sample
}

struct Dice(Random);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        (self.0.bits() % limit as u64) as usize
    }

    fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == 0
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    fn among<T: Clone>(&mut self, choices: impl IntoIterator<Item = T>) -> Option<T> {
        let choices = Vec::from_iter(choices);
        (!choices.is_empty()).then(|| self.pick(&choices))
    }
}

#[derive(Clone)]
struct Variable {
    name: String,
    ty: Ty,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Fixed,
    Mutable,
    /// Of the length `N`.
    Array,
    /// A mutable array.
    Row {
        length: usize,
    },
    /// `let half = 0.5;`, which has no type of its own. It is known to fit `ty`.
    Open,
}

/// Writes one definition.
struct Writer<'a> {
    dice: &'a mut Dice,
    callees: &'a call::Callees,
    /// The types that this definition uses. They are few, so that its values meet.
    palette: Vec<Ty>,
    /// Whether it may have float arithmetic.
    arithmetic: bool,
    /// No two have one name: a shadowed variable is dropped.
    scope: Vec<Variable>,
    names: usize,
    name: &'a str,
    /// The constants that stand before it.
    items: Vec<String>,
    extras: composite::Extras,
    /// How many loops are around the present statement.
    loops: usize,
}

impl<'a> Writer<'a> {
    fn new(dice: &'a mut Dice, callees: &'a call::Callees, name: &'a str) -> Writer<'a> {
        let arithmetic = dice.one_in(3);
        let (scope, names, items, extras, loops) = Default::default();
        Writer { dice, callees, palette: vec![BOOL], arithmetic, scope, names, name, items, extras, loops }
    }

    fn definition(mut self) -> String {
        let has_arrays = self.dice.one_in(5);
        let type_params = self.choose_types();
        let mut generics =
            Vec::from_iter(type_params.iter().map(|(name, bound)| format!("{name}: {}", bound.name())));
        generics.extend(has_arrays.then(|| "const N: usize".to_owned()));
        let generics = if generics.is_empty() { String::new() } else { format!("<{}>", generics.join(", ")) };

        // Each type parameter needs a parameter that takes vectors, and so does the width.
        let mut params = Vec::new();
        for &(name, bound) in &type_params {
            params.push(self.param(Ty::Param(name, bound), ""));
        }
        for _ in 0..2 + self.dice.below(2) {
            let passing = if params.is_empty() {
                ""
            } else {
                self.dice.pick(&["", "", "", "#[scalar] ", "#[or_scalar] "])
            };
            let ty = self.ty(Bound::Scalar);
            params.push(self.param(ty, passing));
        }
        if has_arrays {
            let ty = self.ty(Bound::Scalar);
            params.push(format!("{}: [{ty}; N]", self.declare(ty, Kind::Array)));
        }
        if self.dice.one_in(8) {
            let (ty, length) = (self.ty(Bound::Scalar), self.dice.pick(&[2, 3, 4]));
            params.push(format!("mut {}: [{ty}; {length}]", self.declare(ty, Kind::Row { length })));
        }

        let may_be_bool = type_params.iter().any(|(_, bound)| *bound == Bound::Scalar);
        let options = if may_be_bool || self.dice.one_in(4) { "(bools)" } else { "" };
        let result = self.ty(Bound::Scalar);
        let (params, results, body) = (params.join(", "), self.result_type(result), self.body(result));
        let shared = if self.dice.one_in(2) { "#[inline(never)]\n" } else { "" };
        let (name, items) = (self.name, String::from_iter(self.items.iter().map(|item| format!("{item}\n"))));
        format!(
            "\n{items}#[builtin{options}]\n{shared}pub fn {name}{generics}({params}) -> {results} {{\n{body}\n}}\n"
        )
    }

    /// Fills the palette, and gives the type parameters.
    fn choose_types(&mut self) -> Vec<(char, Bound)> {
        let names = self.dice.pick(&["", "", "T", "T", "T", "T", "TU"]);
        let likely = [Bound::ALL, &[Bound::Float, Bound::Float, Bound::Int]].concat();
        let type_params = Vec::from_iter(names.chars().map(|name| (name, self.dice.pick(&likely))));
        for &(name, bound) in &type_params {
            let param = Ty::Param(name, bound);
            self.palette.extend([param, param]);
            self.palette.extend(Projection::ALL.iter().filter_map(|&projection| param.project(projection)));
        }
        let bounds: &[Bound] =
            if names.is_empty() { &[Bound::Int, Bound::Number, Bound::Number] } else { &[Bound::Int] };
        for bound in bounds {
            let scalars = bound.types().filter(|&scalar| scalar != Scalar::BF16);
            self.palette.extend(self.dice.among(scalars).map(Ty::Concrete));
        }
        type_params
    }

    fn param(&mut self, ty: Ty, passing: &str) -> String {
        let (kind, keyword) = if self.dice.one_in(4) { (Kind::Mutable, "mut ") } else { (Kind::Fixed, "") };
        format!("{passing}{keyword}{}: {ty}", self.declare(ty, kind))
    }

    /// A type of the palette within `bound`, which is one that every integer meets.
    fn ty(&mut self, bound: Bound) -> Ty {
        self.dice.among(self.palette.iter().copied().filter(|ty| ty.is(bound))).expect("it has an integer")
    }

    fn declare(&mut self, ty: Ty, kind: Kind) -> String {
        self.names += 1;
        let name = format!("v{}", self.names);
        self.scope.push(Variable { name: name.clone(), ty, kind });
        name
    }

    fn variable(&mut self, wanted: impl Fn(&Variable) -> bool) -> Option<Variable> {
        self.dice.among(self.scope.iter().filter(|variable| wanted(variable))).cloned()
    }

    fn has_arrays(&self) -> bool {
        self.scope.iter().any(|variable| variable.kind == Kind::Array)
    }

    /// Forgets the variables that `write` declares.
    fn scoped<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.clone();
        let written = write(self);
        self.scope = outer;
        written
    }
}
