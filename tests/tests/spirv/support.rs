//! The SPIR-V tools on bytes, and short ways to link.

use std::fs;
use std::process::Command;

use builtins_gen::internal::device::vulkan;
use builtins_gen::{Feature, Library, LinkOptions, Linked, Options, Profile, Target};
use builtins_tests::tools::{
    self, CLANG, CLANG_15, GLSLANG, LLVM_SPIRV_15, RECENT_SPIRV_AS, RECENT_SPIRV_VAL, SPIRV_AS, SPIRV_DIS,
    SPIRV_VAL, Tool,
};
use rspirv::spirv::Op;

/// Runs a tool on a file called `name` with this content, and returns what it writes to `-o`.
#[track_caller]
pub fn translate(command: &mut Command, name: &str, input: impl AsRef<[u8]>) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), input).unwrap();
    tools::run(command.current_dir(&folder).args([name, "-o", "output"]));
    fs::read(folder.path().join("output")).unwrap()
}

#[track_caller]
pub fn assemble(text: &str) -> Vec<u8> {
    translate(SPIRV_AS.command().args(["--target-env", "spv1.3"]), "module.spvasm", text)
}

/// One instruction a line, with no header and no indentation.
#[track_caller]
pub fn disassemble(module: &[u8]) -> String {
    let text = translate(SPIRV_DIS.command().args(["--no-header", "--no-indent"]), "module.spv", module);
    String::from_utf8(text).unwrap()
}

#[track_caller]
pub fn with_clang_22(source: &str, flags: &str) -> Vec<u8> {
    translate(CLANG.command().arg("-c").args(flags.split_whitespace()), "kernel.cl", source)
}

#[track_caller]
pub fn with_clang_15(source: &str, flags: &str) -> Vec<u8> {
    let mut clang = CLANG_15.command();
    let bitcode =
        translate(clang.args(["-c", "-emit-llvm"]).args(flags.split_whitespace()), "kernel.cl", source);
    translate(&mut LLVM_SPIRV_15.command(), "kernel.bc", bitcode)
}

#[track_caller]
pub fn compile_shader(source: &str, flags: &[&str]) -> Vec<u8> {
    translate(GLSLANG.command().arg("-V").args(flags), "shader.comp", source)
}

#[track_caller]
pub fn validate(module: &[u8], environment: &str) {
    if let Err(failure) = try_validate(module, environment) {
        panic!("{failure}");
    }
}

/// For a module with `SPV_KHR_float_controls2`, which Debian's validator does not know.
#[track_caller]
pub fn validate_recent(module: &[u8], environment: &str) {
    validate_with(RECENT_SPIRV_VAL, module, environment).unwrap();
}

pub fn try_validate(module: &[u8], environment: &str) -> Result<String, String> {
    validate_with(SPIRV_VAL, module, environment)
}

fn validate_with(validator: Tool, module: &[u8], environment: &str) -> Result<String, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, module).unwrap();
    tools::try_run(validator.command().args(["--target-env", environment]).arg(file.path()))
}

pub fn minor_version(module: &[u8]) -> u8 {
    module[5]
}

pub fn words(module: &[u8]) -> Vec<u32> {
    module.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

pub fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// Each instruction's words.
pub fn instructions(module: &[u8]) -> Vec<Vec<u32>> {
    let words = words(module);
    let mut rest = &words[5..];
    std::iter::from_fn(|| rest.split_off(..(rest.first()? >> 16) as usize).map(Vec::from)).collect()
}

/// An instruction's opcode; `Nop` for one that does not exist.
pub fn op(instruction: &[u32]) -> Op {
    Op::from_u32(instruction[0] & 0xffff).unwrap_or(Op::Nop)
}

pub fn replacing() -> LinkOptions {
    let mut options = LinkOptions::default();
    options.replace_builtins = true;
    options
}

/// `only` is comma-separated.
pub fn replacing_only(only: &str) -> LinkOptions {
    let mut options = replacing();
    options.only = only.split_terminator(',').map(String::from).collect();
    options
}

pub fn with_ieee() -> LinkOptions {
    let mut options = replacing();
    options.features = vec![Feature::Ieee];
    options
}

/// Links, and checks that linking again changes nothing.
#[track_caller]
pub fn link_with(library: &Library, module: &[u8], options: &LinkOptions) -> Linked {
    let linked = library.link(module, options).unwrap();
    let again = library.link(&linked.bytes, options).unwrap();
    assert!(again.bytes == linked.bytes, "a second link changed the module: {:?}", again.replaced);
    assert_eq!((again.supplied.len(), again.replaced.len()), (0, 0));
    assert_eq!(again.unresolved, linked.unresolved);
    linked
}

#[track_caller]
pub fn link(module: &[u8], options: &LinkOptions) -> Linked {
    link_with(&Library::standard(), module, options)
}

pub fn supplied(linked: &Linked) -> Vec<&str> {
    linked.supplied.iter().map(|supplied| supplied.overload.as_str()).collect()
}

pub fn replaced(linked: &Linked) -> Vec<&str> {
    linked.replaced.iter().map(|replaced| replaced.instruction.as_str()).collect()
}

pub fn left(linked: &Linked) -> Vec<(&str, usize)> {
    linked.left.iter().map(|left| (left.instruction.as_str(), left.count)).collect()
}

/// Options for both SPIR-V targets. `only` is comma-separated, and empty for the default families.
pub fn options(profile: Profile, only: &str) -> Options {
    let mut options = Options::default();
    options.targets = vec![Target::SpirvKernel, Target::SpirvVulkan];
    options.only = builtins_tests::only(only);
    options.profile = profile;
    options
}

/// One generated file under `spirv/`.
pub fn library(options: &Options, file: &str) -> Vec<u8> {
    Library::standard().generate(options).unwrap().file(&format!("spirv/{file}")).unwrap().to_vec()
}

/// A Kernel module in assembly, with the usual types and the entry point `%main`.
#[derive(Default)]
pub struct Kernel<'a> {
    pub capabilities: &'a str,
    /// More entry points, then names and decorations.
    pub annotations: &'a str,
    pub declarations: &'a str,
    /// What comes before `%main`.
    pub functions: &'a str,
    pub main: &'a str,
}

impl Kernel<'_> {
    pub fn assemble(&self) -> Vec<u8> {
        let Kernel { capabilities, annotations, declarations, functions, main } = self;
        assemble(&format!(
            "OpCapability Addresses OpCapability Kernel OpCapability Linkage {capabilities}
             %std = OpExtInstImport \"OpenCL.std\"
             OpMemoryModel Physical32 OpenCL
             OpEntryPoint Kernel %main \"main\"
             {annotations}
             %void = OpTypeVoid  %bool = OpTypeBool  %int = OpTypeInt 32 0  %float = OpTypeFloat 32
             %action = OpTypeFunction %void  %one = OpConstant %float 1  %seven = OpConstant %int 7
             {declarations}
             {functions}
             %main = OpFunction %void None %action  %start = OpLabel  {main}  OpReturn  OpFunctionEnd"
        ))
    }
}

/// A compute shader in assembly that maps each word `%x` of its buffer to `%y`, in a function that its entry
/// points call. It has the capabilities for every float mode.
#[derive(Default)]
pub struct Shader<'a> {
    /// Whether `%other` is an entry point beside `%main`.
    pub has_other: bool,
    pub modes: &'a str,
    pub annotations: &'a str,
    pub declarations: &'a str,
    pub body: &'a str,
}

impl Shader<'_> {
    pub fn assemble(&self) -> Vec<u8> {
        let Shader { has_other, modes, annotations, declarations, body } = self;
        let names = ["main", "other"];
        let each = |text: &str| {
            String::from_iter(names[..1 + usize::from(*has_other)].iter().map(|it| text.replace('@', it)))
        };
        let entries =
            each("OpEntryPoint GLCompute %@ \"@\" %id\n") + &each("OpExecutionMode %@ LocalSize 1 1 1\n");
        let callers = each(
            "%@ = OpFunction %void None %action  %@1 = OpLabel  %@2 = OpFunctionCall %void %map  OpReturn  OpFunctionEnd\n",
        );
        let controls2 = match modes.contains("FPFastMath") || annotations.contains("FPFastMath") {
            true => "OpCapability FloatControls2  OpExtension \"SPV_KHR_float_controls2\"",
            false => "",
        };
        let text = format!(
            "OpCapability Shader  OpCapability Float16  OpCapability Int16  OpCapability RoundingModeRTZ
             OpCapability RoundingModeRTE  OpCapability DenormFlushToZero  OpCapability DenormPreserve
             OpCapability SignedZeroInfNanPreserve  {controls2}  OpExtension \"SPV_KHR_float_controls\"
             %std = OpExtInstImport \"GLSL.std.450\"  OpMemoryModel Logical GLSL450  {entries}  {modes}
             OpDecorate %id BuiltIn GlobalInvocationId  OpDecorate %words ArrayStride 4  OpDecorate %block Block
             OpMemberDecorate %block 0 Offset 0  OpDecorate %data DescriptorSet 0  OpDecorate %data Binding 0  {annotations}
             %void = OpTypeVoid  %action = OpTypeFunction %void  %bool = OpTypeBool  %uint = OpTypeInt 32 0
             %ushort = OpTypeInt 16 0  %float = OpTypeFloat 32  %half = OpTypeFloat 16  %uint3 = OpTypeVector %uint 3
             %words = OpTypeRuntimeArray %uint  %block = OpTypeStruct %words  %to_block = OpTypePointer StorageBuffer %block
             %to_word = OpTypePointer StorageBuffer %uint  %to_id = OpTypePointer Input %uint3
             %data = OpVariable %to_block StorageBuffer  %id = OpVariable %to_id Input
             %first = OpConstant %uint 0  %unit = OpConstant %uint 1
             %fast = OpConstant %uint 0x7000f  %one = OpConstant %float 1  {declarations}
             %map = OpFunction %void None %action  %start = OpLabel  %place = OpLoad %uint3 %id
             %index = OpCompositeExtract %uint %place 0  %word = OpAccessChain %to_word %data %first %index
             %x = OpLoad %uint %word  {body}  OpStore %word %y  OpReturn  OpFunctionEnd  {callers}"
        );
        translate(RECENT_SPIRV_AS.command().args(["--target-env", "spv1.3"]), "module.spvasm", text)
    }
}

/// What a [`Shader`] makes of these words.
pub fn run_shader(context: &vulkan::Context, module: &[u8], given: &[u32]) -> Vec<u32> {
    let mut words = given.to_vec();
    context.run(module, given.len() as u32, &mut [bytemuck::cast_slice_mut(&mut words)]).unwrap();
    words
}
