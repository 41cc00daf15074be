//! A function's text apart from its name, so that it can be declared, defined, or found to be another's.

use std::collections::HashMap;

/// A function without its name.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(in crate::backend) struct Code {
    pub(in crate::backend) result: String,
    /// Each ends in the parameter's name.
    pub(in crate::backend) params: Vec<String>,
    pub(in crate::backend) block: String,
}

impl Code {
    pub(in crate::backend) fn prototype(&self, qualifier: &str, name: &str) -> String {
        format!("{qualifier} {} {name}({})", self.result, self.params.join(", "))
    }

    pub(in crate::backend) fn definition(&self, qualifier: &str, name: &str) -> String {
        format!("{} {}", self.prototype(qualifier, name), self.block)
    }

    pub(in crate::backend) fn param_names(&self) -> impl Iterator<Item = &str> {
        self.params.iter().flat_map(|param| param.rsplit([' ', '*']).next())
    }

    /// The function of this signature that passes its arguments on to `callee`.
    pub(in crate::backend) fn calling(&self, callee: &str) -> Code {
        let block = format!("{{ return {callee}({}); }}", Vec::from_iter(self.param_names()).join(", "));
        Code { result: self.result.clone(), params: self.params.clone(), block }
    }
}

/// The long functions of a header so far. Many conversions have one body, and so have `half_exp` and `native_exp`.
#[derive(Default)]
pub(in crate::backend) struct Twins(HashMap<Code, String>);

impl Twins {
    /// `code`, or a call of an earlier function that has it.
    pub(in crate::backend) fn shortest(&mut self, name: &str, code: &Code) -> Code {
        const SHORT_LINES: usize = 4;
        match self.0.get(code) {
            Some(twin) => return code.calling(twin),
            None if code.block.lines().count() > SHORT_LINES => {
                drop(self.0.insert(code.clone(), name.to_owned()))
            }
            None => {}
        }
        code.clone()
    }
}
