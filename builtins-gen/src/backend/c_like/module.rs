//! The tables and helpers that the functions of one output share.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use builtins_core::Scalar;
use builtins_core::ir::{Function, Helper, Instruction, Op, Table};
use builtins_core::overload::Overload;

use super::{Dialect, Printed, Returned, print};
use crate::backend::frame::wrapped;
use crate::backend::names::{SharedNames, results_type};
use crate::job::Job;

/// A table or a helper.
pub(crate) struct Item {
    pub(super) name: String,
    code: String,
    /// Every type that it computes in.
    pub(crate) scalars: Vec<Scalar>,
    /// Those that it calls, through other helpers too.
    pub(crate) instructions: Vec<Instruction>,
    /// Those of the builtins that use it.
    pub(crate) families: BTreeSet<String>,
}

impl Item {
    /// The identifiers that it may declare.
    pub(super) fn names(&self) -> [String; 2] {
        [self.name.clone(), results_type(&self.name)]
    }

    /// Its definition, for where all of `conditions` hold and no other file has defined it.
    pub(crate) fn guarded(&self, conditions: impl IntoIterator<Item = String>) -> String {
        let guard = format!("BUILTINS_DEFINED_{}", self.name);
        let conditions = Vec::from_iter([format!("!defined({guard})")].into_iter().chain(conditions));
        format!("\n#if {}\n#define {guard}\n{}\n#endif\n", conditions.join(" && "), self.code)
    }
}

pub(crate) struct Module {
    names: SharedNames,
    /// Each comes after those that it uses.
    items: Vec<Item>,
    tables: HashMap<Arc<Table>, usize>,
    helpers: HashMap<Arc<Helper>, usize>,
}

impl Module {
    pub(crate) fn new(job: &Job) -> Module {
        let names = SharedNames::new(&job.options.prefix, job.overloads.iter().map(|it| job.name(it)));
        Module { names, items: Vec::new(), tables: HashMap::new(), helpers: HashMap::new() }
    }

    pub(crate) fn items(&self) -> &[Item] {
        &self.items
    }

    /// Prints the function of `overload`, and takes in the tables and helpers that it uses.
    pub(in crate::backend) fn print<D: Dialect>(
        &mut self,
        overload: &Overload,
        function: &Function,
        dialect: &D,
    ) -> Printed {
        for node in function.all_nodes() {
            let position = match (self.position(&node.op), &node.op) {
                (Some(position), _) => position,
                (None, Op::Load(table, _)) => self.add_table(table, dialect),
                (None, Op::Invoke(helper, _)) => self.add_helper(helper, dialect),
                (None, _) => continue,
            };
            self.items[position].families.extend(overload.builtin.families().map(str::to_owned));
        }
        print(function, dialect, self)
    }

    /// The table that `op` reads, or the helper that it invokes.
    pub(super) fn item(&self, op: &Op) -> Option<&Item> {
        Some(&self.items[self.position(op)?])
    }

    fn position(&self, op: &Op) -> Option<usize> {
        match op {
            Op::Load(table, _) => self.tables.get(table).copied(),
            Op::Invoke(helper, _) => self.helpers.get(helper).copied(),
            _ => None,
        }
    }

    /// `code` gives the definition under a name.
    fn add(
        &mut self,
        kind: &str,
        wanted: &str,
        scalars: Vec<Scalar>,
        code: impl Fn(&str) -> String,
    ) -> usize {
        let (name, is_new) = self.names.of(kind, wanted, &code(""));
        if !is_new {
            return self.items.iter().position(|item| item.name == name).expect("a name has its item");
        }
        self.items.push(Item {
            code: code(&name),
            name,
            scalars,
            instructions: Vec::new(),
            families: BTreeSet::new(),
        });
        self.items.len() - 1
    }

    fn add_table<D: Dialect>(&mut self, table: &Arc<Table>, dialect: &D) -> usize {
        let entries = table.entries.iter().map(|&bits| dialect.constant(table.scalar, bits).expr.to_string());
        let entries = format!("{{\n{}\n}}", wrapped(entries, "  "));
        let code = |name: &str| D::table(name, table.scalar, table.entries.len(), &entries);
        let position = self.add("table", &table.name, vec![table.scalar], code);
        *self.tables.entry(table.clone()).or_insert(position)
    }

    /// Several results come back as a struct, which stays in registers where a pointer would need a stack.
    fn add_helper<D: Dialect>(&mut self, helper: &Arc<Helper>, dialect: &D) -> usize {
        let mut printed = print(&helper.function, dialect, self);
        let (params, variable) = (printed.declarations().join(", "), printed.fresh("results"));
        let definition = |name: &str, result: &str, ending: &[String]| {
            format!("{}{result} {name}({params}) {}", D::HELPER_QUALIFIERS, printed.block(&[], ending))
        };
        let code = |name: &str| {
            if let [Returned { ty, value }] = &printed.results[..] {
                return definition(name, ty, &[format!("return {value};")]);
            }
            // For a struct's literal, clang would call `memset` on the padding.
            let ty = results_type(name);
            let (mut members, mut ending) = (String::new(), vec![format!("{ty} {variable};")]);
            for (index, Returned { ty, value }) in printed.results.iter().enumerate() {
                members += &format!("{ty} r{index}; ");
                ending.push(format!("{variable}.r{index} = {value};"));
            }
            ending.push(format!("return {variable};"));
            format!("{}\n{}", D::struct_type(&ty, &format!("{{ {members}}}")), definition(name, &ty, &ending))
        };
        let position = self.add("helper", &helper.name, crate::backend::scalars(&helper.function), code);
        self.items[position].instructions = helper.function.instructions().cloned().collect();
        *self.helpers.entry(helper.clone()).or_insert(position)
    }
}
