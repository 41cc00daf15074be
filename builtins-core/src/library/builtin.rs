//! One definition of a library.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use crate::check::{self, Instance, Known, Resolved};
use crate::parse::Error;
use crate::source::Source;
use crate::syntax::{Definition, Family, InOpenCl, Mapping, Passing, Signature, Substitute};
use crate::{Scalar, Type};

type Checked = Result<Arc<Instance>, Vec<Error>>;

/// The definitions of the family `language`, by name.
pub(super) type Language = Arc<HashMap<String, Arc<Builtin>>>;

/// What the names in a definition stand for.
#[derive(Clone, Default)]
pub(super) struct Bindings {
    /// A callee with mistakes of its own is missing.
    pub(super) callees: HashMap<String, Arc<Builtin>>,
    pub(super) items: Vec<Arc<Known>>,
    /// For what that family itself calls, only its earlier definitions, so that no call can come back.
    pub(super) language: Language,
}

/// A definition whose calls have been resolved.
pub struct Builtin {
    definition: Definition,
    source: Arc<Source>,
    pub(super) family: Family,
    pub(super) bindings: Bindings,
    /// Names on devices that later definitions have taken.
    given_up: Vec<String>,
    instances: Mutex<HashMap<(Vec<Scalar>, u8), Checked>>,
}

impl Builtin {
    pub(super) fn new(
        definition: Definition,
        source: Arc<Source>,
        family: Family,
        bindings: Bindings,
    ) -> Builtin {
        Builtin { definition, source, family, bindings, given_up: Vec::new(), instances: Mutex::default() }
    }

    /// Its name in the definition.
    pub fn name(&self) -> &str {
        &self.signature().name.text
    }

    /// Its types and options.
    pub fn signature(&self) -> &Signature {
        &self.definition.signature
    }

    /// Whether it is plain `pub`, and so no helper.
    pub fn is_exported(&self) -> bool {
        self.definition.exported
    }

    /// The lines of its doc comment. Any text: a back end must keep it inside its comments.
    pub fn docs(&self) -> &[String] {
        &self.definition.docs
    }

    /// Its `#[native]` and `#[replaces]` declarations.
    pub fn mappings(&self) -> &[Mapping] {
        &self.definition.mappings
    }

    /// What may stand in for its body.
    pub fn substitutes(&self) -> &[Substitute] {
        &self.definition.substitutes
    }

    /// The file that defines it.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// Its file's family, then any other that it is in.
    pub fn families(&self) -> impl Iterator<Item = &str> {
        [self.source.family.as_str()].into_iter().chain(self.signature().second_family.as_deref())
    }

    /// Whether its file's family is left out unless `--only` names it.
    pub fn is_on_request(&self) -> bool {
        self.family.on_request
    }

    /// Whether `link --replace-builtins` leaves its instructions alone unless `--only` names it.
    pub fn is_replaced_on_request(&self) -> bool {
        self.family.on_request && !self.family.always_replaced
    }

    /// Whether the suites must prove it at every type, and run it in every mode.
    pub fn is_core(&self) -> bool {
        self.signature().is_core
    }

    /// Where OpenCL C has a function of its name, as the definition or its family declares.
    pub fn in_opencl(&self) -> &InOpenCl {
        self.signature().in_opencl.as_ref().unwrap_or(&self.family.in_opencl)
    }

    /// The builtins and helpers that its body calls, in no order.
    pub fn callees(&self) -> impl Iterator<Item = &Arc<Builtin>> {
        self.bindings.callees.values()
    }

    /// The definitions that its methods, `as` and `/` may call besides, in no order.
    pub fn language(&self) -> impl Iterator<Item = &Arc<Builtin>> {
        self.bindings.language.values()
    }

    /// The name on devices of the overloads with this result. C cannot overload on the result, so
    /// a result that the caller chooses is part of the name.
    pub fn device_name(&self, result: Type) -> String {
        let signature = self.signature();
        match (&signature.device_name, signature.chosen_result()) {
            (Some(pattern), _) => {
                let width = if result.is_vector() { result.lanes.to_string() } else { String::new() };
                pattern.replace("{type}", &result.to_string()).replace("{width}", &width)
            }
            (None, Some(_)) => format!("{}_{result}", self.name()),
            (None, None) => self.name().to_owned(),
        }
    }

    /// Every name that this builtin has on devices.
    pub fn device_names(&self) -> Vec<String> {
        let signature = self.signature();
        let types = match (signature.chosen_result(), &signature.device_name) {
            (Some(chosen), _) => signature.type_params[chosen].bound.types().collect(),
            // Only the width is in the name.
            (None, Some(pattern)) if pattern.contains("{width}") => vec![Scalar::Bool],
            (None, name) => return vec![name.as_deref().unwrap_or(self.name()).to_owned()],
        };
        let widths = signature.widths_of(Passing::Lanes);
        let names =
            |scalar: Scalar| widths.iter().map(move |&lanes| self.device_name(scalar.with_lanes(lanes)));
        let names = types.into_iter().flat_map(names);
        names.filter(|name| !self.has_given_up(name)).collect()
    }

    pub(crate) fn has_given_up(&self, device_name: &str) -> bool {
        self.given_up.iter().any(|name| name == device_name)
    }

    /// The same builtin without its alias or name on devices `name`.
    pub(super) fn without_name(&self, name: &str) -> Builtin {
        let mut definition = self.definition.clone();
        definition.signature.alias.take_if(|alias| alias == name);
        Builtin {
            given_up: [&self.given_up[..], &[name.to_owned()]].concat(),
            ..Builtin::new(definition, self.source.clone(), self.family.clone(), self.bindings.clone())
        }
    }
}

impl Resolved for Builtin {
    fn definition(&self) -> &Definition {
        &self.definition
    }

    fn callee(&self, name: &str) -> Option<&dyn Resolved> {
        Some(self.bindings.callees.get(name)?.as_ref())
    }

    fn of_language(&self, name: &str) -> Option<&dyn Resolved> {
        Some(self.bindings.language.get(name)?.as_ref())
    }

    fn items(&self) -> &[Arc<Known>] {
        &self.bindings.items
    }

    fn instance(&self, type_args: &[Scalar], array_lanes: u8) -> Checked {
        // Calls form no cycle, so holding the lock while callees take theirs cannot deadlock.
        let mut instances = self.instances.lock().unwrap_or_else(PoisonError::into_inner);
        let check = || check::instance(self, type_args, array_lanes).map(Arc::new);
        instances.entry((type_args.to_vec(), array_lanes)).or_insert_with(check).clone()
    }
}

impl std::fmt::Debug for Builtin {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}
