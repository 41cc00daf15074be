//! What each target's instructions give, in SMT-LIB, by the target's own specification.
//!
//! Whatever a specification leaves open is a free constant, so a proof holds for every conformant
//! device. The tables are keyed as definitions spell instructions, and each row cites its rule. They
//! use the operations of [`integer`], [`float`] and [`conversion`].

mod conversion;
mod float;
mod gpu;
mod integer;
mod llvm;
mod opencl;
mod rust;
mod spirv;
mod step;
mod vulkan;

use builtins_core::Scalar;
use builtins_core::ir::{Binary, Instruction, Node, Op};
use builtins_core::syntax::InstructionSet;
use builtins_gen::internal::smt::{self, Bindings, Operation};

use step::{Freedom, Step};

/// Whose rules a device's floats follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Platform {
    Llvm,
    Nvptx,
    OpenCl,
    Vulkan,
    Rust,
}

/// What an instruction on floats may do, besides giving any NaN for a NaN.
#[derive(Clone, Copy)]
struct Rules {
    /// An operand or result that is denormal before rounding may count as either zero.
    flushes: bool,
    /// A zero may have either sign, and the result is open where a NaN or an infinity is involved.
    fast_math: bool,
    rounding: Rounding,
}

/// How an instruction rounds if it names no mode.
#[derive(Clone, Copy)]
enum Rounding {
    NearestEven,
    /// Nearest even, but half may round toward zero.
    HalfMayTruncate,
    EitherNeighbour,
}

impl Rules {
    /// What the feature `ieee` declares.
    const IEEE: Rules = Rules { flushes: false, fast_math: false, rounding: Rounding::NearestEven };
}

/// Any device that conforms to a platform's specifications.
pub(super) struct Conformant<'a> {
    pub(super) platform: Platform,
    rules: Rules,
    /// Whether an instruction may be handed any NaN in place of a NaN operand.
    takes_any_nan: &'a dyn Fn(&Instruction, &Node) -> bool,
    freedom: Freedom,
    /// What had no meaning.
    pub(super) unknown: Option<String>,
}

impl<'a> Conformant<'a> {
    pub(super) fn new(
        platform: Platform,
        ieee: bool,
        takes_any_nan: &'a dyn Fn(&Instruction, &Node) -> bool,
    ) -> Conformant<'a> {
        let rules = match platform {
            _ if ieee => Rules::IEEE,
            Platform::Llvm | Platform::Nvptx => llvm::RULES,
            Platform::OpenCl => opencl::RULES,
            Platform::Vulkan => vulkan::RULES,
            Platform::Rust => Rules::IEEE,
        };
        Conformant { platform, rules, takes_any_nan, freedom: Freedom::default(), unknown: None }
    }

    /// The declarations of the choices that the device has had so far.
    pub(super) fn choices(&self) -> &str {
        &self.freedom.declarations
    }

    /// Whether any instruction so far has undefined behaviour. Not selecting its result is no excuse:
    /// a selection may be compiled to masks, through which poison spreads.
    pub(super) fn misbehaves(&self) -> String {
        format!("(or false {})", self.freedom.undefined.join(" "))
    }
}

impl smt::Device for Conformant<'_> {
    fn reads_whole(&self, instruction: &Instruction, position: usize, count: usize) -> bool {
        matches!(instruction.name.as_str(), "shuffle" | "shuffle2" | "extract") && position + 1 < count
    }

    fn other_lanes(&mut self) -> Option<String> {
        Some(self.freedom.choice(Scalar::Bool))
    }

    fn lane(
        &mut self,
        Operation { node, result, operands, .. }: Operation<'_>,
        bindings: &mut Bindings,
    ) -> Option<String> {
        let types = Vec::from_iter(operands.iter().map(|operand| operand.scalar.rust_name())).join(", ");
        let mut step = Step::new(operands, result, self.rules, &mut self.freedom, bindings);
        let (term, what) = match &node.op {
            Op::Call(instruction, _) => {
                if (self.takes_any_nan)(instruction, node) {
                    step.exchange_nans();
                }
                let what = format!("`{} = {:?}`", instruction.set.name(), instruction.name);
                let has_one_result = instruction.results.is_empty();
                (of_instruction(instruction, self.platform, &mut step).filter(|_| has_one_result), what)
            }
            Op::Binary(op, ..) => {
                (of_operator(*op, self.platform, &mut step), format!("the operation {op:?}"))
            }
            Op::Compare(op, ..) => (step.compare_as_c(op.name()), format!("the comparison {op:?}")),
            op => unreachable!("the IR defines {op:?}"),
        };
        if term.is_none() {
            self.unknown = Some(format!("{what} from ({types}) to {}", result.rust_name()));
        }
        term.map(|term| step.finish(term))
    }
}

fn of_instruction(
    Instruction { set, name, .. }: &Instruction,
    platform: Platform,
    step: &mut Step,
) -> Option<String> {
    let words = Vec::from_iter(name.split_whitespace());
    match set {
        InstructionSet::Clang => gpu::departure(&words, platform, step).or_else(|| llvm::clang(&words, step)),
        InstructionSet::Amdgcn => gpu::amdgcn(&words, step),
        InstructionSet::Nvptx => gpu::nvptx(&words, step),
        InstructionSet::Mlir => match name.split_once('.')? {
            ("arith", name) => llvm::arith(name, step),
            ("math", name) => llvm::math(name, step),
            _ => None,
        },
        InstructionSet::OpenCl => opencl::function(name, step),
        InstructionSet::OpenClStd => opencl::extended(name, step),
        InstructionSet::Spirv => spirv::core(&words, platform, step),
        InstructionSet::GlslStd => vulkan::extended(name, step),
        InstructionSet::Glsl => vulkan::glsl(name, step),
        InstructionSet::Host => rust::method(name, step),
        // An operator becomes the IR's own operation, and the exact profile refuses AMD's extension.
        InstructionSet::Operator | InstructionSet::AmdTrinary | InstructionSet::AmdTrinaryGlsl => None,
    }
}

/// Sums and products are correctly rounded everywhere: see each platform's rules. So is a quotient in Rust, and
/// LLVM's `fdiv` where no metadata allows an error. OpenCL allows 2.5 ulp except to double. Vulkan allows
/// them to every type, and for double they are those of float.
fn of_operator(op: Binary, platform: Platform, step: &mut Step) -> Option<String> {
    match op {
        Binary::Add => step.arithmetic::<2>("fp.add"),
        Binary::Sub => step.arithmetic::<2>("fp.sub"),
        Binary::Mul => step.arithmetic::<2>("fp.mul"),
        Binary::Div => match (platform, step.result) {
            (Platform::Vulkan, Scalar::F64) => step.rough_quotient(Scalar::F32),
            (Platform::Vulkan, float) | (Platform::OpenCl, float @ (Scalar::F16 | Scalar::F32)) => {
                step.rough_quotient(float)
            }
            _ => step.arithmetic::<2>("fp.div"),
        },
        _ => None,
    }
}
