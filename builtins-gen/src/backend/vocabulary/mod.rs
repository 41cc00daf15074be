//! The instructions that each target has, and their types. A mapping is taken only where it fits one.

mod glsl;
mod mlir;
mod opencl;
mod spirv;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use builtins_core::ir::Instruction;
use builtins_core::library::Builtin;
use builtins_core::suggest::did_you_mean;
use builtins_core::syntax::{InstructionSet, Means};
use builtins_core::{Scalar, Type, WIDTHS};
pub(crate) use opencl::is_beyond_values;

/// Instructions, the scalars that `T` may have, and signatures such as `Tt>T`: operands, then the results.
///
/// | Letter | Type |
/// |---|---|
/// | `T` | The subject |
/// | `V`, `S`, `C`, a digit | The subject, if it is a vector; has up to 4 lanes; has 3 or 4; has that many |
/// | `X`, `U`, `G` | As wide as the subject: any integer; the unsigned one; the float |
/// | `W` | The integer of twice the subject's width |
/// | `I`, `F`, `N`, `B` | Any integer; any float; `int`; `bool` |
/// | `R` | What OpenCL C's relational functions give |
/// | `P`, `M` | Of a shuffle: the lanes to pick from, in a number of their own; the indices |
///
/// A capital has the subject's lanes, and a small letter is its scalar.
struct Row(&'static str, fn(Scalar) -> bool, &'static str);

const FLOAT: fn(Scalar) -> bool = |it| it.is_float() && it != Scalar::BF16;
const NARROW_FLOAT: fn(Scalar) -> bool = |it| matches!(it, Scalar::F16 | Scalar::F32);
const F32: fn(Scalar) -> bool = |it| it == Scalar::F32;
const INT: fn(Scalar) -> bool = Scalar::is_int;
const SIGNED: fn(Scalar) -> bool = |it| it.is_int() && it.is_signed();
const UNSIGNED: fn(Scalar) -> bool = |it| it.is_int() && !it.is_signed();
const WORD: fn(Scalar) -> bool = |it| it.is_int() && it.bits() == 32;
const NUMBER: fn(Scalar) -> bool = |it| it.is_int() || FLOAT(it);
const BOOL: fn(Scalar) -> bool = |it| it == Scalar::Bool;
const ANY: fn(Scalar) -> bool = |it| it != Scalar::BF16;

fn stands_for(letter: char, subject: Type, ty: Type) -> bool {
    let (scalar, is_as_wide) = (ty.scalar, ty.scalar.bits() == subject.scalar.bits());
    let has_lanes = match letter {
        'P' => !matches!(ty.lanes, 1 | 3),
        'a'..='z' => ty.lanes == 1,
        _ if ty.lanes != subject.lanes => false,
        'V' => ty.is_vector(),
        'S' => ty.lanes <= 4,
        'C' => matches!(ty.lanes, 3 | 4),
        'M' => !matches!(ty.lanes, 1 | 3),
        _ => letter.to_digit(10).is_none_or(|lanes| lanes == u32::from(ty.lanes)),
    };
    has_lanes
        && match letter.to_ascii_uppercase() {
            'T' | 'V' | 'S' | 'C' | 'P' | '2'..='4' => scalar == subject.scalar,
            'R' if ty.is_vector() => scalar == subject.scalar.signed(),
            'X' => INT(scalar) && is_as_wide,
            'U' | 'M' => UNSIGNED(scalar) && is_as_wide,
            'G' => FLOAT(scalar) && is_as_wide,
            'W' => Some(scalar) == Scalar::int(2 * subject.scalar.bits(), subject.scalar.is_signed()),
            'I' => INT(scalar),
            'F' => scalar.is_float(),
            'N' | 'R' => scalar == Scalar::I32,
            'B' => scalar == Scalar::Bool,
            _ => unreachable!("`{letter}` stands for no type"),
        }
}

/// The vectors that a shuffle picks from have one type.
fn picks_evenly(letters: &str, operands: &[Type]) -> bool {
    !letters.starts_with("PP") || operands[0] == operands[1]
}

type Vocabulary = BTreeMap<&'static str, Vec<&'static Row>>;

/// `None` for a set that its own compiler checks.
fn of(set: InstructionSet) -> Option<&'static Vocabulary> {
    static ALL: LazyLock<BTreeMap<InstructionSet, Vocabulary>> = LazyLock::new(|| {
        let tables = [
            (InstructionSet::OpenCl, opencl::FUNCTIONS),
            (InstructionSet::OpenCl, opencl::SHARED),
            (InstructionSet::OpenClStd, opencl::SHARED),
            (InstructionSet::Glsl, glsl::FUNCTIONS),
            (InstructionSet::AmdTrinaryGlsl, glsl::AMD_TRINARY),
            (InstructionSet::Mlir, mlir::OPERATIONS),
            (InstructionSet::Spirv, spirv::CORE),
            (InstructionSet::OpenClStd, spirv::OPENCL_STD),
            (InstructionSet::GlslStd, spirv::GLSL_STD),
            (InstructionSet::AmdTrinary, spirv::AMD_TRINARY),
        ];
        let mut all = BTreeMap::<_, Vocabulary>::new();
        for (set, row) in tables.into_iter().flat_map(|(set, rows)| rows.iter().map(move |row| (set, row))) {
            for name in row.0.split_whitespace() {
                all.entry(set).or_default().entry(name).or_default().push(row);
            }
        }
        all
    });
    ALL.get(&set)
}

/// The names in a set's table, in order.
pub fn instruction_names(set: InstructionSet) -> Vec<&'static str> {
    let mut names = Vec::from_iter(of(set).into_iter().flat_map(BTreeMap::keys).copied());
    names.sort_unstable();
    names
}

/// Each signature of `name`: the scalars of its subject, its operands' letters, and its result's.
fn signatures(
    set: InstructionSet,
    name: &str,
) -> impl Iterator<Item = (&'static Row, &'static str, &'static str)> {
    let rows = of(set).and_then(|vocabulary| vocabulary.get(name)).into_iter().flatten();
    rows.flat_map(|&row| {
        row.2.split(' ').flat_map(|it| it.split_once('>')).map(move |(from, to)| (row, from, to))
    })
}

/// Whether the target has this instruction on these types.
pub(super) fn has(Instruction { set, name, results }: &Instruction, operands: &[Type], result: Type) -> bool {
    let results = if results.is_empty() { &[result] } else { &results[..] };
    let types = || operands.iter().chain(results).copied();
    signatures(*set, name).any(|(row, from, to)| {
        let fits =
            |subject| from.chars().chain(to.chars()).zip(types()).all(|(it, ty)| stands_for(it, subject, ty));
        (from.len(), to.len()) == (operands.len(), results.len())
            && picks_evenly(from, operands)
            && types().filter(|ty| row.1(ty.scalar)).any(fits)
    })
}

/// The parameters of each overload that OpenCL C has of a function on values.
pub(super) fn opencl_overloads(name: &str) -> Vec<Vec<Type>> {
    let all = Vec::from_iter(Scalar::ALL.into_iter().flat_map(|it| WIDTHS.map(|lanes| it.with_lanes(lanes))));
    let mut overloads = Vec::new();
    // A `bool` operand is our way to pass a mask.
    for (row, from, _) in signatures(InstructionSet::OpenCl, name).filter(|(_, from, _)| !from.contains('B'))
    {
        for &subject in all.iter().filter(|ty| row.1(ty.scalar)) {
            let extended = |lists: Vec<Vec<Type>>, letter| {
                let next = all.iter().filter(|&&ty| stands_for(letter, subject, ty));
                next.flat_map(|&ty| lists.iter().map(move |list| [list, &[ty][..]].concat())).collect()
            };
            let lists: Vec<Vec<Type>> = from.chars().fold(vec![Vec::new()], extended);
            overloads.extend(lists.into_iter().filter(|list| picks_evenly(from, list)));
        }
    }
    overloads
}

/// Whether OpenCL C has this call. A vendor's function is taken on trust.
pub(super) fn opencl_has(instruction: &Instruction, operands: &[Type], result: Type) -> bool {
    match (opencl::conversion(&instruction.name), operands) {
        _ if !instruction.results.is_empty() => has(instruction, operands, result),
        (Some(conversion), &[from]) => conversion.fits(from, result),
        _ => opencl::is_a_vendors(&instruction.name) || has(instruction, operands, result),
    }
}

fn is_known(set: InstructionSet, name: &str) -> bool {
    let name = name.replace("{type}", "int");
    let is_spelled_with_types = match set {
        InstructionSet::OpenCl => name == "int" || opencl::is_named_by_rule(&name),
        InstructionSet::Glsl => name == "int",
        InstructionSet::Spirv => name.split(' ').next() == Some("Convert"),
        _ => false,
    };
    is_spelled_with_types || of(set).is_none_or(|vocabulary| vocabulary.contains_key(&*name))
}

/// A warning for each of a definition's mappings that no types can make right.
pub(crate) fn warnings(builtin: &Builtin) -> Vec<String> {
    let native = builtin.mappings().iter().filter(|it| it.native).map(|it| (it.set, it.name.as_str()));
    let exact = builtin.substitutes().iter().filter_map(|it| match &it.means {
        Means::Instruction { set, name, .. } => Some((*set, name.as_str())),
        Means::Formula(_) => None,
    });
    let warning = |(set, name): (InstructionSet, &str)| {
        let (path, builtin, key) = (&builtin.source().path, builtin.name(), set.name());
        let hint = did_you_mean(name, instruction_names(set)).map(|hint| format!("\n  = help: {hint}"));
        format!(
            "warning: {path}: `{key} = \"{name}\"` is no instruction on values, so it is left out of `{builtin}`"
        ) + &hint.unwrap_or_default()
    };
    let mut warnings =
        Vec::from_iter(native.chain(exact).filter(|&(set, name)| !is_known(set, name)).map(warning));
    warnings.sort();
    warnings.dedup();
    warnings
}
