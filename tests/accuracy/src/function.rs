//! The transcendental functions as the host computes them.

use builtins_core::expand::Lowering;
use builtins_core::ir;
use builtins_core::library::{Checking, Library};
use builtins_core::overload::Overload;
use builtins_core::source::Source;
use builtins_core::{Scalar, Type};

use crate::fingerprint::fingerprint;
use crate::precision::Precision;

/// Arguments and results, element by element. A function uses the columns that it needs.
#[derive(Clone, Default)]
pub struct Block<F> {
    pub x: Vec<F>,
    pub y: Vec<F>,
    pub n: Vec<i32>,
    pub result: Vec<F>,
    pub second: Vec<F>,
    pub sign: Vec<i32>,
}

type Run<F> = Box<dyn Fn(&mut Block<F>) + Sync>;

pub struct Function<F> {
    /// The scalar one.
    pub overload: Overload,
    pub slices: Run<F>,
}

/// A function's slice form, and a loop over its scalar form.
pub type Forms<F> = [fn(&mut Block<F>); 2];

/// A type at which the host has them.
pub trait Hosted: Copy + Default {
    /// `None` for a name that this table lacks.
    fn forms(name: &str) -> Option<Forms<Self>>;
}

macro_rules! forms {
    ($name:ident($($operand:ident),*) -> $($result:ident),*) => {[
        |block| builtins::$name::slice($(&block.$operand,)* $(&mut block.$result),*),
        |block| for at in 0..block.x.len() {
            ($(block.$result[at]),*) = builtins::$name($(block.$operand[at]),*);
        },
    ]};
}

macro_rules! table {
    ($chosen:expr; $($unary:ident)*; $($binary:ident)*; $($counted:ident)*) => {
        match $chosen {
            $(stringify!($unary) => forms!($unary(x) -> result),)*
            $(stringify!($binary) => forms!($binary(x, y) -> result),)*
            $(stringify!($counted) => forms!($counted(x, n) -> result),)*
            "sincos" => forms!(sincos(x) -> result, second),
            "lgamma_r" => forms!(lgamma_r(x) -> result, sign),
            _ => return None,
        }
    };
}

macro_rules! hosted {
    ($($float:ident)*) => {$(
        impl Hosted for $float {
            #[allow(unused_parens, reason = "one result is assigned as several are")]
            fn forms(name: &str) -> Option<Forms<$float>> {
                Some(table! {
                    name;
                    acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt cos cosh cospi erf erfc exp exp2
                    exp10 expm1 lgamma ln log2 log10 log1p rsqrt sin sinh sinpi tan tanh tanpi tgamma;
                    atan2 atan2pi hypot pow powr;
                    pown rootn
                })
            }
        }
    )*};
}

hosted!(f32 f64);

/// The standard definitions, with `edit` applied to the text of each file.
pub fn library_with(edit: impl Fn(&str) -> String) -> Library {
    let source = |(family, path, text): &(&str, &str, &str)| Source::new(path, family, &edit(text));
    let sources = Vec::from_iter(builtins::__DEFINITIONS.iter().map(source));
    Library::default().with(&sources, Checking::OnUse).expect("the definitions have no mistakes")
}

pub fn library() -> Library {
    library_with(str::to_owned)
}

pub fn names_in<'a>(library: &'a Library, family: &str) -> Vec<&'a str> {
    Vec::from_iter(library.builtins().iter().filter(|it| it.source().family == family).map(|it| it.name()))
}

pub fn scalar_overload(library: &Library, name: &str, scalar: Scalar) -> Overload {
    let mut overloads = library.get(name).expect("a standard name").overloads().into_iter();
    overloads.find(|it| it.params[0] == Type::from(scalar)).expect("an overload for the type")
}

impl<F: Precision + Hosted> Function<F> {
    pub fn all(library: &Library) -> Vec<Function<F>> {
        Vec::from_iter(names_in(library, "transcendental").iter().map(|name| Function::named(library, name)))
    }

    pub fn named(library: &Library, name: &str) -> Function<F> {
        let [slices, _] = F::forms(name).unwrap_or_else(|| panic!("`{name}` is not in function.rs"));
        Function { overload: scalar_overload(library, name, F::SCALAR), slices: Box::new(slices) }
    }
}

impl<F: Precision> Function<F> {
    pub fn name(&self) -> &str {
        self.overload.builtin.name()
    }

    pub fn is_unary(&self) -> bool {
        self.overload.params.len() == 1
    }

    pub fn takes_int(&self) -> bool {
        self.overload.params.last().is_some_and(|ty| ty.scalar.is_int())
    }

    /// The functions whose bits one with two results must repeat.
    pub fn parts(&self) -> &'static [&'static str] {
        match self.name() {
            "sincos" => &["sin", "cos"],
            "lgamma_r" => &["lgamma"],
            _ => &[],
        }
    }

    pub fn body(&self) -> ir::Function {
        self.overload.expand(&Lowering::default())
    }

    pub fn fingerprint(&self) -> String {
        fingerprint(&self.body())
    }

    /// Fills the results of the block's arguments.
    pub fn run(&self, block: &mut Block<F>) {
        block.make_room();
        (self.slices)(block);
    }

    /// The arguments at one place, as numbers. The second is 0 if there is none.
    pub fn point(&self, block: &Block<F>, at: usize) -> (f64, f64) {
        let second = match () {
            _ if self.is_unary() => 0.0,
            _ if self.takes_int() => block.n[at].into(),
            _ => block.y[at].wide(),
        };
        (block.x[at].wide(), second)
    }

    /// As Rust prints them, and reads them back.
    pub fn arguments(&self, (x, y): (f64, f64)) -> String {
        match () {
            _ if self.is_unary() => format!("{:?}", F::near(x)),
            _ if self.takes_int() => format!("{:?}, {}", F::near(x), y as i32),
            _ => format!("{:?}, {:?}", F::near(x), F::near(y)),
        }
    }
}

impl<F: Precision> Block<F> {
    pub fn make_room(&mut self) {
        let length = self.x.len();
        self.result.resize(length, F::default());
        self.second.resize(length, F::default());
        self.sign.resize(length, 0);
    }

    pub fn fill(&mut self, points: impl Iterator<Item = (f64, f64)>) {
        self.x.clear();
        self.y.clear();
        self.n.clear();
        for (x, y) in points {
            self.x.push(F::near(x));
            self.y.push(F::near(y));
            self.n.push(y as i32);
        }
    }
}
