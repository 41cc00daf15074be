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

use super::assembly::Assembly;
use super::{
    GFX900, GFX1030, GFX1100, Machine, SM_80, exported, options, parameter_types, result_type, source,
    symbol, symbols,
};

/// The processors that are compared.
pub const GPUS: [Machine; 4] = [GFX900, GFX1030, GFX1100, SM_80];

/// The widths that are compared.
pub const WIDTHS: [u32; 3] = [1, 2, 4];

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
    // The transcendental functions are compared as a whole, since ours promise far more.
    overloads.retain(|it| !crate::is_long(&it.builtin) && in_libclc.contains(&symbol("", it)));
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
    compiled(gpu, library, &forwarding(overloads))
}

/// A function `counted_0` and so on for each overload, which calls it.
pub(super) fn forwarding(overloads: &[Overload]) -> String {
    let forward = |index: usize, name: &str, overload: &Overload| {
        let form = Form::new(overload, Space::Global);
        let args = Vec::from_iter((0..form.params.len()).map(|at| format!("a{at}")));
        let params = parameter_types(&form).into_iter().zip(&args).map(|(ty, arg)| format!("{ty} {arg}"));
        let (result, params) = (result_type(&form), Vec::from_iter(params).join(", "));
        format!("{result} counted_{index}({params}) {{ return {name}({}); }}\n", args.join(", "))
    };
    source("", overloads, forward)
}

/// The instructions of the functions `counted_0`, `counted_1` and so on in `source`, built with `library`.
pub(super) fn compiled(gpu: Machine, library: &Path, source: &str) -> Vec<Vec<String>> {
    let assembly = Assembly::compile(gpu, library, source, &["-cl-fp32-correctly-rounded-divide-sqrt"]);
    (0..source.matches(" counted_").count())
        .map(|index| assembly.instructions(&format!("counted_{index}")))
        .collect()
}
