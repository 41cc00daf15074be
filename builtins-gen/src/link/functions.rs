//! Goes through a module's functions: copies them, gives them bodies, or replaces their instructions.

use std::collections::HashMap;
use std::ops::Range;

use builtins_core::library::Library;
use rspirv::spirv::Word;

use super::binary::{Instruction, MOST_IDS};
use super::catalog::Catalog;
use super::lower::{Call, Lowerer};
use super::module::{Function, Module, result_of};
use super::placement::{self, Placement};
use super::supply::{self, Match, Signature};
use super::survey::{Group, Site, Survey};
use super::verdict::Judge;
use super::{LinkOptions, Linked, Supplied, Unresolved};
use crate::Error;
use crate::backend::spirv::{Convention, Flavor, OUR_NAMES, Section, Value, Writer};
use crate::describe;

/// The new functions, and what the rest of the module must do to suit them.
pub(super) struct Changes {
    /// Everything from the first function on.
    pub(super) code: Section,
    pub(super) writer: Writer,
    pub(super) fates: HashMap<Word, Fate>,
    /// The functions that have float arithmetic of ours in them, or call it in place of an instruction.
    pub(super) arithmetic: Vec<Word>,
}

/// What became of an id.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Fate {
    /// It was in a stub's body.
    Removed,
    /// It was an imported function, and has our body.
    Supplied,
    /// It was a stub, and has our body.
    Rewritten,
    /// It is the result of our code, and was that of an instruction.
    Replaced,
}

/// What to do with a function.
enum Task<'a> {
    Supply(Match, Signature<'a>),
    /// With no sites, it is copied.
    Replace(Vec<Site>),
}

pub(super) fn link<'a>(
    library: &'a Library,
    module: &'a Module<'a>,
    options: &'a LinkOptions,
) -> Result<(Changes, Linked), Error> {
    let (lowerer, mut report) = (Lowerer::new(module, options), Linked::default());
    let judge = options.replace_builtins.then(|| Judge::new(library, module, options)).transpose()?;
    let (mut survey, mut catalog) =
        (judge.map(|judge| Survey::new(module, judge, options.reproducible)), Catalog::new(library));
    let mut task = |function: &Function| {
        let name = module.declared.function_names.get(&function.id).map_or("", String::as_str);
        if !function.is_declaration && name.starts_with(OUR_NAMES) {
            return Ok(Task::Replace(Vec::new()));
        }
        let signature = Signature::of(function, module);
        let resolved = match module.declared.decorations.import(function.id) {
            Some(symbol) if function.is_declaration => {
                Some((symbol, supply::import(&mut catalog, &options.prefix, symbol, &signature)))
            }
            _ if module.environment.flavor == Flavor::Shader && !function.is_declaration => {
                supply::stub(&mut catalog, &options.prefix, name, &signature).map(|found| (name, found))
            }
            _ => None,
        };
        match resolved.map(|(symbol, resolution)| (symbol.to_owned(), resolution)) {
            Some((symbol, Ok(found))) => {
                report.supplied.push(Supplied { symbol, overload: describe::signature(&found.overload) });
                return Ok(Task::Supply(found, signature));
            }
            Some((symbol, Err(reason))) => report.unresolved.push(Unresolved { symbol, reason }),
            None => {}
        }
        let sites = survey.as_mut().map(|survey| survey.function(function, lowerer.modes_in(function.id)));
        sites.unwrap_or(Ok(Vec::new())).map(Task::Replace)
    };
    let tasks = module.functions.iter().map(&mut task).collect::<Result<Vec<_>, Error>>()?;
    let groups = survey.map_or(Vec::new(), |survey| survey.finish(&mut report));

    let mut linker = Linker {
        module,
        lowerer,
        groups: &groups,
        placements: groups.iter().map(placement::choose).collect(),
        callees: HashMap::new(),
        appended: Section::default(),
        changes: Changes {
            code: Section::default(),
            writer: module.writer(),
            fates: HashMap::new(),
            arithmetic: Vec::new(),
        },
    };
    let mut done = module.preamble.end;
    for (function, task) in module.functions.iter().zip(tasks) {
        linker.copy(done..function.start);
        match task {
            Task::Supply(found, signature) => linker.supply(function, &found, &signature)?,
            Task::Replace(sites) => linker.replace_in(function, &sites)?,
        }
        done = function.end;
    }
    linker.changes.code.words.append(&mut linker.appended.words);
    linker.changes.code.words.append(&mut linker.changes.writer.helpers.words);
    linker.copy(done..module.words.len());
    Ok((linker.changes, report))
}

struct Linker<'a> {
    module: &'a Module<'a>,
    lowerer: Lowerer<'a>,
    groups: &'a [Group],
    /// By group, then variant.
    placements: Vec<Vec<Placement>>,
    /// The function that has the body of a group's variant.
    callees: HashMap<(usize, usize), Word>,
    /// Functions that go after the module's own, since declarations must come before all definitions.
    appended: Section,
    changes: Changes,
}

impl Linker<'_> {
    fn copy(&mut self, range: Range<usize>) {
        self.changes.code.words.extend_from_slice(&self.module.words[range]);
    }

    /// Writes an import or a stub with our body.
    fn supply(&mut self, function: &Function, found: &Match, signature: &Signature) -> Result<(), Error> {
        let call = Call { char_bool_vectors: found.char_bool_vectors, ..Call::default() };
        let body = self.lowerer.body(&found.overload, call, self.lowerer.modes_in(function.id))?;
        let Changes { code, writer, fates, arithmetic, .. } = &mut self.changes;
        let code = if function.is_declaration { &mut self.appended } else { code };
        // Its own first instructions keep its ids, and with them its parameters' decorations.
        code.words.extend_from_slice(&self.module.words[function.start..function.body]);
        writer.body(code, &body, &Convention::of(&found.overload), &signature.args, function.result_type);
        let old_ids = self.module.instructions(function.body..function.end).filter_map(result_of);
        fates.extend(old_ids.map(|(_, id)| (id, Fate::Removed)));
        fates.insert(function.id, if function.is_declaration { Fate::Supplied } else { Fate::Rewritten });
        arithmetic.extend(self.lowerer.has_arithmetic(&found.overload, &body).then_some(function.id));
        writer.name(function.id, &found.overload.name);
        check_bound(writer.bound)
    }

    fn replace_in(&mut self, function: &Function, sites: &[Site]) -> Result<(), Error> {
        let mut done = function.start;
        for site in sites {
            let instruction = Instruction::at(self.module.words, site.offset);
            self.copy(done..site.offset);
            done = instruction.end();
            let operation = self.module.operation(instruction).expect("the survey has read it");
            let group = &self.groups[site.group];
            let result = Value { id: operation.result, type_id: operation.result_type };
            let args = operation.operands.iter().zip(&group.operand_types);
            let args = Vec::from_iter(args.map(|(&id, &type_id)| Value { id, type_id }));
            let written = match self.placements[site.group][site.variant] {
                Placement::Inline => {
                    let body = &group.variants[site.variant].body;
                    self.changes.writer.inline(&mut self.changes.code, body, &args, result);
                    site.variant
                }
                Placement::Call(variant) => {
                    let (callee, body) = (self.callee(site.group, variant), &group.variants[variant].body);
                    self.changes.writer.call(&mut self.changes.code, callee, body, &args, result);
                    variant
                }
            };
            self.changes.fates.insert(operation.result, Fate::Replaced);
            if self.changes.arithmetic.last() != Some(&function.id) && group.variants[written].has_arithmetic
            {
                self.changes.arithmetic.push(function.id);
            }
            check_bound(self.changes.writer.bound)?;
        }
        self.copy(done..function.end);
        Ok(())
    }

    fn callee(&mut self, group: usize, variant: usize) -> Word {
        if let Some(&known) = self.callees.get(&(group, variant)) {
            return known;
        }
        let Group { replacement, convention, operand_types, result_type, variants } = &self.groups[group];
        let (writer, body) = (&mut self.changes.writer, &variants[variant].body);
        let id = writer.function(&mut self.appended, body, convention, operand_types, *result_type);
        writer.name(id, &replacement.overload.name);
        self.callees.insert((group, variant), id);
        id
    }
}

pub(super) fn check_bound(bound: Word) -> Result<(), Error> {
    if bound > MOST_IDS {
        return Err(Error::input(format!("the linked module would have more than {MOST_IDS} ids")));
    }
    Ok(())
}
