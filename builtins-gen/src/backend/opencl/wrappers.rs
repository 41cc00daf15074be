//! The functions that give a body its pointers. The body is printed once, and each address space has a
//! few lines around a call of it.

use builtins_core::Type;

use crate::backend::c_like::{Code, Printed};
use crate::backend::pointers::{Memory, Space};

impl Code {
    /// The body itself. Its further results leave through pointers to private memory.
    pub(super) fn of_body(printed: &mut Printed) -> Code {
        let (mut params, mut last) = (printed.declarations(), Vec::new());
        for (name, result) in printed.further_names().iter().zip(&printed.results[1..]) {
            params.push(format!("private {} *{name}", result.ty));
            last.push(format!("*{name} = {};", result.value));
        }
        last.push(format!("return {};", printed.results[0].value));
        Code { result: printed.results[0].ty.clone(), params, block: printed.block(&[], &last) }
    }

    fn new(result: &str, params: Vec<String>, statements: Vec<String>) -> Code {
        Code { result: result.to_owned(), params, block: format!("{{\n  {}\n}}", statements.join("\n  ")) }
    }
}

/// What the wrappers of one overload have in common.
pub(super) struct Wrapper<'a> {
    /// Its parameters and results are those of `inner`.
    pub(super) body: &'a Printed,
    /// The name of the body's function. `None` if that would only give back its parameter.
    pub(super) inner: Option<&'a str>,
}

impl Wrapper<'_> {
    /// `wanted`, unless a parameter of the body has that name.
    fn name(&self, wanted: &str) -> String {
        let is_taken = |name: &String| self.body.params.iter().any(|param| param.name == *name);
        let mut names = std::iter::successors(Some(wanted.to_owned()), |name| Some(format!("{name}_v")));
        names.find(|name| !is_taken(name)).expect("the names do not end")
    }

    fn call(&self, args: &[String]) -> String {
        self.inner.map_or_else(|| args[0].clone(), |inner| format!("{inner}({})", args.join(", ")))
    }

    /// The function that stores the further results in `space`.
    pub(super) fn further(&self, space: Space) -> Code {
        let (first, result) = (&self.body.results[0].ty, self.name("result"));
        let mut args = Vec::from_iter(self.body.params.iter().map(|param| param.name.clone()));
        let (mut params, mut statements, mut stores) = (self.body.declarations(), Vec::new(), Vec::new());
        for (number, further) in (1..).zip(&self.body.results).skip(1) {
            let [pointer, value] = ["out", "result"].map(|name| self.name(&format!("{name}{number}")));
            params.push(format!("{} {} *{pointer}", space.name(), further.ty));
            statements.push(format!("{} {value};", further.ty));
            args.push(format!("&{value}"));
            stores.push(format!("*{pointer} = {value};"));
        }
        statements.push(format!("{first} {result} = {};", self.call(&args)));
        Code::new(first, params, [statements, stores, vec![format!("return {result};")]].concat())
    }

    /// The function that loads from `space`, or stores there. `stored` is what the body takes or gives for that.
    pub(super) fn access(&self, space: Space, memory: &Memory, stored: Type) -> Code {
        let [offset, p, value] = ["offset", "p", "value"].map(|name| self.name(name));
        let qualifiers = format!("{}{}", if memory.stores { "" } else { "const " }, space.name());
        let element = memory.element.opencl_name();
        let mut params = vec![format!("size_t {offset}"), format!("{qualifiers} {element} *{p}")];

        // C gives a vector of three the room of four, so that goes as a pair and a lane.
        let pieces = match stored.lanes {
            3 => vec![("pair", 2, 0, ".s01"), ("last", 1, 2, ".s2")],
            lanes => vec![("lanes", lanes, 0, "")],
        };
        let (mut statements, mut places) = (Vec::new(), Vec::new());
        for (name, lanes, start, swizzle) in pieces {
            let (name, ty) = (self.name(name), stored.scalar.with_lanes(lanes));
            let (address, alignment) = match start {
                0 => (p.clone(), memory.alignment),
                _ => (format!("({p} + {start})"), memory.alignment.min(2 * ty.scalar.bits().div_ceil(8))),
            };
            statements.push(format!("typedef {ty} __attribute__((aligned({alignment}), may_alias)) {name};"));
            places.push((format!("*({qualifiers} {name} *){address}"), swizzle));
        }
        statements.push(format!("{p} += {offset} * {};", memory.stride));

        if memory.stores {
            params.splice(..0, self.body.declarations());
            statements
                .push(format!("{stored} {value} = {};", self.call(&[self.body.params[0].name.clone()])));
            statements.extend(places.iter().map(|(place, swizzle)| format!("{place} = {value}{swizzle};")));
            return Code::new("void", params, statements);
        }
        let loaded = match &places[..] {
            [(pair, _), (last, _)] => format!("({stored})({pair}, {last})"),
            _ => places[0].0.clone(),
        };
        statements.push(format!("return {};", self.call(&[loaded])));
        Code::new(&self.body.results[0].ty, params, statements)
    }
}
