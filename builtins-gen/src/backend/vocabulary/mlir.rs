//! MLIR's arith dialect, whose integers have no sign, and what LLVM has an instruction for of its math dialect.

use builtins_core::Scalar;

use super::{BOOL, INT, Row};

pub(super) const OPERATIONS: &[Row] = &[
    Row(
        "arith.addi arith.andi arith.ceildivsi arith.ceildivui arith.divsi arith.divui arith.floordivsi arith.maxsi \
         arith.maxui arith.minsi arith.minui arith.muli arith.mulsi_extended arith.mului_extended arith.ori \
         arith.remsi arith.remui arith.shli arith.shrsi arith.shrui arith.subi arith.xori",
        INT,
        "XX>T",
    ),
    Row("arith.andi arith.ori arith.xori arith.cmpi.eq arith.cmpi.ne", BOOL, "TT>T"),
    Row(
        "arith.cmpi.eq arith.cmpi.ne arith.cmpi.sge arith.cmpi.sgt arith.cmpi.sle arith.cmpi.slt arith.cmpi.uge \
         arith.cmpi.ugt arith.cmpi.ule arith.cmpi.ult",
        INT,
        "TX>B",
    ),
    Row("arith.negf", Scalar::is_float, "T>T"),
    Row(
        "arith.addf arith.divf arith.maximumf arith.maxnumf arith.minimumf arith.minnumf arith.mulf arith.remf \
         arith.subf",
        Scalar::is_float,
        "TT>T",
    ),
    Row(
        "arith.cmpf.oeq arith.cmpf.oge arith.cmpf.ogt arith.cmpf.ole arith.cmpf.olt arith.cmpf.one arith.cmpf.ord \
         arith.cmpf.ueq arith.cmpf.uge arith.cmpf.ugt arith.cmpf.ule arith.cmpf.ult arith.cmpf.une arith.cmpf.uno",
        Scalar::is_float,
        "TT>B",
    ),
    Row("arith.extf arith.truncf", Scalar::is_float, "T>F"),
    Row("arith.fptosi arith.fptoui", Scalar::is_float, "T>I"),
    Row("arith.sitofp arith.uitofp", Scalar::is_float, "I>T"),
    Row("math.sqrt", Scalar::is_float, "T>T"),
    Row("math.fma", Scalar::is_float, "TTT>T"),
];
