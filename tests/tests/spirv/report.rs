//! What the report says beyond what was supplied and replaced.

use builtins_gen::LinkOptions;

use crate::support::*;

#[test]
#[ignore = "needs spirv-tools; run cargo xtask test"]
fn it_lists_the_float_instructions_that_stay_the_drivers() {
    let module = Kernel {
        declarations: "%float2 = OpTypeVector %float 2  %scale = OpSpecConstant %float 2
                       %square = OpSpecConstantOp %float FMul %scale %scale
                       %whole = OpSpecConstantOp %int ConvertFToS %scale  %twice = OpSpecConstantOp %int IAdd %seven %seven",
        main: "%a = OpExtInst %float %std pow %one %one  %b = OpExtInst %float %std sqrt %a  %c = OpExtInst %float %std sqrt %b
               %v = OpCompositeConstruct %float2 %b %c  %d = OpDot %float %v %v  %e = OpExtInst %float %std fmin %d %a
               %i = OpBitcast %int %e  %j = OpIAdd %int %i %i",
        ..Kernel::default()
    };
    let linked = link(&module.assemble(), &replacing());
    let expected = [
        ("OpDot", 1),
        ("OpSpecConstantOp ConvertFToS", 1),
        ("OpSpecConstantOp FMul", 1),
        ("OpenCL.std pow", 1),
        ("OpenCL.std sqrt", 2),
    ];
    assert_eq!((replaced(&linked), left(&linked)), (vec!["OpenCL.std fmin"], expected.to_vec()));
    assert_eq!(link(&module.assemble(), &LinkOptions::default()).left, []);
}

#[test]
#[ignore = "needs spirv-tools; run cargo xtask test"]
fn it_says_when_a_replacement_has_the_drivers_quotient() {
    let body =
        "%f = OpBitcast %float %x  %r = OpExtInst %float %std SmoothStep %one %f %f  %y = OpBitcast %uint %r";
    let module = Shader { body, ..Shader::default() }.assemble();
    for (only, is_corrected) in [("", false), ("common", false), ("smoothstep,divide", true)] {
        let linked = link(&module, &replacing_only(only));
        let note = "the quotient in `smoothstep` is the driver's, unless `--only` also has `divide`";
        assert_eq!((linked.replaced.len(), linked.notes == [note]), (1, !is_corrected), "{only}");
        assert_eq!(disassemble(&linked.bytes).contains("OpIMul"), is_corrected, "{only}");
    }
}

#[test]
#[ignore = "needs spirv-tools; run cargo xtask test"]
fn it_says_when_another_modules_kernel_must_forbid_contraction() {
    for (entry, symbol, instruction, is_noted) in [
        ("", "blend", "mix", true),
        ("", "blend", "fclamp", false),
        ("OpEntryPoint Kernel %main \"main\"", "blend", "mix", true),
        // How llvm-spirv writes a kernel.
        ("OpEntryPoint Kernel %main \"main\"", "main", "mix", false),
    ] {
        let module = assemble(&format!(
            "OpCapability Addresses  OpCapability Kernel  OpCapability Linkage  %std = OpExtInstImport \"OpenCL.std\"
             OpMemoryModel Physical64 OpenCL  {entry}  OpDecorate %f LinkageAttributes \"{symbol}\" Export
             %void = OpTypeVoid  %float = OpTypeFloat 32  %action = OpTypeFunction %void  %x = OpUndef %float
             %f = OpFunction %void None %action  %l = OpLabel  %r = OpExtInst %float %std {instruction} %x %x %x
             OpReturn  OpFunctionEnd
             %main = OpFunction %void None %action  %m = OpLabel  %c = OpFunctionCall %void %f  OpReturn  OpFunctionEnd"
        ));
        let linked = link(&module, &replacing());
        assert_eq!(
            linked.notes.concat().contains("ContractionOff"),
            is_noted,
            "{entry} {symbol} {instruction}"
        );
        assert_eq!(disassemble(&linked.bytes).contains("ContractionOff"), !entry.is_empty());
    }
}
