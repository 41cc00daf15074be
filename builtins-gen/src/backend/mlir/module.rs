//! The tables and helpers that the functions of one output share.

use std::collections::HashMap;
use std::sync::Arc;

use builtins_core::ir::{Function, Helper, Op, Table};

use super::function::{self, literal, type_name};
use crate::backend::frame::wrapped;
use crate::backend::names::SharedNames;

pub(super) fn memref_type(table: &Table) -> String {
    format!("memref<{}x{}>", table.entries.len(), type_name(table.scalar.into()))
}

pub(super) struct Module {
    names: SharedNames,
    tables: HashMap<Arc<Table>, String>,
    helpers: HashMap<Arc<Helper>, String>,
    /// Their definitions.
    pub(super) shared: String,
}

impl Module {
    pub(super) fn new(prefix: &str, exports: impl IntoIterator<Item = String>) -> Module {
        let names = SharedNames::new(prefix, exports).private_to_these_exports();
        Module { names, tables: HashMap::new(), helpers: HashMap::new(), shared: String::new() }
    }

    /// Prints a public function, and takes in the tables and helpers that it uses.
    pub(super) fn print(&mut self, symbol: &str, function: &Function) -> String {
        for node in function.all_nodes() {
            match &node.op {
                Op::Load(table, _) if !self.tables.contains_key(table) => {
                    let entries =
                        wrapped(table.entries.iter().map(|&bits| literal(table.scalar, bits)), "  ");
                    let content = format!(" : {} = dense<[\n{entries}\n]>", memref_type(table));
                    let symbol =
                        self.add("table", &table.name, "memref.global \"private\" constant", &content);
                    self.tables.insert(table.clone(), symbol);
                }
                Op::Invoke(helper, _) if !self.helpers.contains_key(helper) => {
                    let content = function::print(&helper.function, " attributes {no_inline}", self);
                    let symbol = self.add("helper", &helper.name, "func.func private", &content);
                    self.helpers.insert(helper.clone(), symbol);
                }
                _ => {}
            }
        }
        format!("func.func @{symbol}{}", function::print(function, "", self))
    }

    fn add(&mut self, kind: &str, wanted: &str, operation: &str, content: &str) -> String {
        let (symbol, is_new) = self.names.of(kind, wanted, content);
        if is_new {
            self.shared += &format!("\n{operation} @{symbol}{content}\n");
        }
        symbol
    }

    pub(super) fn table(&self, table: &Arc<Table>) -> &str {
        &self.tables[table]
    }

    pub(super) fn helper(&self, helper: &Arc<Helper>) -> &str {
        &self.helpers[helper]
    }
}
