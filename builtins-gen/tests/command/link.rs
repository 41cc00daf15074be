//! `link`: its report, its flags and its files. The `spirv` suite tests the linking itself.

use std::fs;

use rspirv::binary::Assemble;
use rspirv::dr::{Builder, Operand};
use rspirv::spirv::{self, Capability, Decoration, FunctionControl};

use crate::{folder_with, run};

/// A module that imports these symbols as `double (double)`, and takes one absolute value.
fn module(symbols: &[&str]) -> Vec<u8> {
    let mut b = Builder::new();
    [Capability::Kernel, Capability::Linkage, Capability::Float64]
        .into_iter()
        .for_each(|it| b.capability(it));
    b.memory_model(spirv::AddressingModel::Logical, spirv::MemoryModel::OpenCL);
    let (set, double) = (b.ext_inst_import("OpenCL.std"), b.type_float(64, None));
    let signature = b.type_function(double, [double]);
    for symbol in symbols.iter().map(Some).chain([None]) {
        let id = b.begin_function(double, None, FunctionControl::NONE, signature).unwrap();
        let x = b.function_parameter(double).unwrap();
        if let Some(&symbol) = symbol {
            b.decorate(id, Decoration::LinkageAttributes, [symbol.into(), spirv::LinkageType::Import.into()]);
        } else {
            b.begin_block(None).unwrap();
            let fabs = spirv::OpenclStd100Op::fabs as u32;
            b.ext_inst(double, None, set, fabs, [Operand::IdRef(x)]).and_then(|it| b.ret_value(it)).unwrap();
        }
        b.end_function().unwrap();
    }
    b.module().assemble().into_iter().flat_map(u32::to_le_bytes).collect()
}

#[test]
fn it_reports_what_it_did_and_can_write_over_its_input() {
    let folder = folder_with("#[builtin] pub fn own(x: f64) -> f64 { x }");
    fs::write(folder.path().join("a.spv"), module(&["_Z5x_ownd", "\u{1b}[2J"])).unwrap();
    let arguments = "link a.spv -o a.spv --replace-builtins --prefix x_ --defs defs.rs";
    let expected = "\
supplied    _Z5x_ownd: double own(double)
replaced    OpenCL.std fabs x1: double fabs(double)
unresolved  \\u{1b}[2J: no builtin has this name
requires    Int64
Wrote a.spv (1 supplied, 1 replaced, 1 unresolved)
";
    assert_eq!(run(folder.path(), arguments).succeeds(), expected);
    assert!(run(folder.path(), arguments).succeeds().ends_with("(0 supplied, 0 replaced, 1 unresolved)\n"));
}

#[test]
fn only_leaves_the_other_instructions_to_the_driver() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.spv"), module(&["_Z10bi_degreesd"])).unwrap();
    let report =
        run(folder.path(), "link a.spv -o b.spv --replace-builtins --only common --feature ieee").succeeds();
    assert!(
        report.contains("left        OpenCL.std fabs x1: the driver's\nnote        a kernel of another"),
        "{report}"
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_dash_or_a_descriptor_is_read_and_written_through() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("in.spv"), module(&["_Z7bi_fabsd"])).unwrap();
    run(folder, "link in.spv -o expected").succeeds();
    let expected = [b"before", &fs::read(folder.join("expected")).unwrap()[..]].concat();
    for line in [
        "{ printf before; \"$0\" link - -o - <in.spv; } >out",
        "{ printf before; \"$0\" link /dev/stdin -o /dev/stdout <in.spv; } >out",
        "printf before >out; \"$0\" link in.spv -o /dev/fd/3 3>>out",
    ] {
        let outcome = crate::shell(folder, line);
        assert!(outcome.stderr.contains("1 supplied"), "{outcome:?}");
        assert!(outcome.succeeds().is_empty() && fs::read(folder.join("out")).unwrap() == expected, "{line}");
    }
    assert!(!folder.join("-").exists());
    crate::shell(folder, "\"$0\" link in.spv -o - >/dev/full").fails(1, "cannot write -");
}

#[test]
fn a_failure_leaves_the_output_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, whole) = (folder.path(), module(&["_Z7bi_fabsd"]));
    let cut = &whole[..whole.len() - 4];
    let mut boastful = whole.clone();
    boastful[12..16].copy_from_slice(&4_000_000_000_u32.to_le_bytes());
    let files =
        [("whole.spv", &whole[..]), ("cut.spv", cut), ("boastful.spv", &boastful), ("out.spv", b"old")];
    files.iter().for_each(|(name, bytes)| fs::write(folder.join(name), bytes).unwrap());

    run(folder, "link cut.spv -o cut.spv").fails(1, "the module ends inside this function");
    run(folder, "link boastful.spv -o out.spv").fails(1, "malformed SPIR-V at word 3");
    run(folder, "link out.spv -o new.spv").fails(1, "malformed SPIR-V at word 0");
    run(folder, "link missing.spv -o out.spv").fails(1, "cannot read missing.spv");
    run(folder, "link whole.spv -o missing/out.spv").fails(1, "cannot write missing/out.spv");
    run(folder, "link whole.spv -o out.spv --prefix 9").fails(2, "cannot start an identifier");
    run(folder, "link whole.spv -o out.spv --profile native --feature amd-trinary").fails(2, "Kernel module");
    run(folder, "link whole.spv -o out.spv --only fabs").fails(2, "--replace-builtins");
    run(folder, "link whole.spv -o out.spv --reproducible --only fabs").fails(2, "leave out `--only`");
    run(folder, "link whole.spv -o out.spv --replace-builtins --only fasb").fails(2, "did you mean `fabs`?");
    run(folder, "link whole.spv").fails(2, "--out ");

    assert!(files.iter().all(|(name, bytes)| fs::read(folder.join(name)).unwrap() == *bytes));
    assert_eq!(fs::read_dir(folder).unwrap().count(), files.len());
}
