//! Instruction counts on GPUs, ours beside libclc's.
//!
//! Each overload is called from a function that does nothing else. One clang compiles the same source
//! against either library, so only the library differs.

use std::collections::HashSet;
use std::path::Path;

use builtins_core::Type;
use builtins_core::overload::Overload;
use builtins_gen::internal::pointers::{Form, Space};
use builtins_gen::{Options, Profile};

use super::{
    GFX900, GFX1030, GFX1100, Machine, SM_80, exported, options, parameter_types, result_type, source,
    symbol, symbols,
};
use crate::tools;

/// The processors that are compared.
pub const GPUS: [Machine; 4] = [GFX900, GFX1030, GFX1100, SM_80];

/// The widths that are compared.
pub const WIDTHS: [u32; 3] = [1, 2, 4];

/// Waits, scheduling hints, and what the calling convention adds to every function.
const NOT_COUNTED: [&str; 7] =
    ["s_waitcnt", "s_delay_alu", "s_nop", "s_setpc", "ld.param", "st.param", "ret"];

/// One overload that both libraries have.
pub struct Row {
    /// Its name and parameters: `fmin(float4, float)`.
    pub call: String,
    /// Instructions in our library.
    pub ours: usize,
    /// Instructions in libclc.
    pub libclc: usize,
}

/// Our instructions and libclc's over all the rows.
pub fn totals(rows: &[Row]) -> (usize, usize) {
    rows.iter().fold((0, 0), |(ours, libclc), row| (ours + row.ours, libclc + row.libclc))
}

/// Our library with these options beside libclc, for each overload of `widths` that libclc has.
pub fn compare(gpu: Machine, options: Options, widths: &[u32]) -> Vec<Row> {
    compare_some(gpu, options, widths, |all| all)
}

/// An overload as [`Row::call`] has it.
pub fn call(overload: &Overload) -> String {
    format!("{}({})", overload.name, Vec::from_iter(overload.params.iter().map(Type::to_string)).join(", "))
}

/// As [`compare`], for the overloads that `pick` keeps.
pub fn compare_some(
    gpu: Machine,
    mut options: Options,
    widths: &[u32],
    pick: impl FnOnce(Vec<Overload>) -> Vec<Overload>,
) -> Vec<Row> {
    let folder = tempfile::tempdir().expect("a temporary folder");
    options.widths = widths.to_vec();
    let in_libclc: HashSet<String> = symbols(&gpu.libclc(), "--defined-only").into_iter().collect();
    let mut overloads = exported(&options);
    overloads.retain(|overload| in_libclc.contains(&symbol("", overload)));
    let overloads = pick(overloads);
    let [ours, libclc] = std::thread::scope(|scope| {
        let libclc = scope.spawn(|| instructions(gpu, &gpu.libclc(), &overloads));
        let ours = instructions(gpu, &gpu.library_of(&overloads, &options, folder.path()), &overloads);
        [ours, libclc.join().expect("libclc's side compiles")]
    });
    let row = |((overload, ours), libclc): ((&Overload, Vec<String>), Vec<String>)| Row {
        call: call(overload),
        ours: ours.len(),
        libclc: libclc.len(),
    };
    overloads.iter().zip(ours).zip(libclc).map(row).collect()
}

/// The overloads of some builtins at one type, each with its instructions.
pub fn count(
    gpu: Machine,
    profile: Profile,
    names: &[&str],
    ty: &str,
    widths: &[u32],
) -> Vec<(Overload, Vec<String>)> {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let mut options = options(profile, "");
    options.only = names.iter().map(|&name| name.to_owned()).collect();
    (options.types, options.widths) = (vec![ty.to_owned()], widths.to_vec());
    let overloads = exported(&options);
    let instructions = instructions(gpu, &gpu.library(&options, folder.path()), &overloads);
    overloads.into_iter().zip(instructions).collect()
}

/// The instructions of each overload under its standard name in `library`.
fn instructions(gpu: Machine, library: &Path, overloads: &[Overload]) -> Vec<Vec<String>> {
    let forward = |index: usize, name: &str, overload: &Overload| {
        let form = Form::new(overload, Space::Global);
        let args = Vec::from_iter((0..form.params.len()).map(|at| format!("a{at}")));
        let params = parameter_types(&form).into_iter().zip(&args).map(|(ty, arg)| format!("{ty} {arg}"));
        let (result, params) = (result_type(&form), Vec::from_iter(params).join(", "));
        format!("{result} counted_{index}({params}) {{ return {name}({}); }}\n", args.join(", "))
    };
    let functions = compiled(gpu, library, &source("", overloads, forward));
    assert_eq!(functions.len(), overloads.len(), "every function is in the assembly");
    functions
}

/// The instructions of the functions `counted_0`, `counted_1` and so on in `source`, built with `library`.
///
/// # Panics
/// One of them has a call, which would hide its length.
pub(super) fn compiled(gpu: Machine, library: &Path, source: &str) -> Vec<Vec<String>> {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let file = folder.path().join("counted.cl");
    std::fs::write(&file, source).expect("a writable folder");
    let flags = ["-O2", "-S", "-fno-verbose-asm", "-cl-fp32-correctly-rounded-divide-sqrt", "-o", "-"];
    let assembly = tools::run(gpu.clang(&[library]).args(flags).arg(file));
    let functions = functions(&assembly);
    for function in &functions {
        let calls = function.iter().any(|line| line.starts_with("s_getpc") || line.starts_with("call"));
        assert!(!calls, "a builtin is not inlined from {}: {function:#?}", library.display());
    }
    functions
}

/// The counted lines of each function of [`compiled`], in AMD's assembly or in PTX.
fn functions(assembly: &str) -> Vec<Vec<String>> {
    let (mut functions, mut inside) = (Vec::<Vec<String>>::new(), false);
    for line in assembly.lines() {
        let name = format!("counted_{}", functions.len());
        let text = line.trim();
        if line.starts_with(&format!("{name}:"))
            || line.starts_with(".visible") && line.contains(&format!("{name}("))
        {
            functions.push(Vec::new());
            inside = true;
        } else if line == "}" || line.starts_with(".Lfunc_end") {
            inside = false;
        } else if let Some(function) = functions.last_mut().filter(|_| inside) {
            // PTX puts the moves that unpack a vector between braces, after a declaration.
            let statements = text.split([';', '{']).map(str::trim);
            let is_instruction = |statement: &&str| {
                statement.starts_with(|c: char| c.is_ascii_lowercase() || c == '@')
                    && statement.contains(['_', '.'])
                    && !NOT_COUNTED.iter().any(|start| statement.starts_with(start))
            };
            function.extend(statements.filter(is_instruction).take(1).map(|_| text.to_owned()));
        }
    }
    functions
}
