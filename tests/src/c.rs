//! Runs the functions of `c/builtins.h` in a program, against the interpreter.

use std::fs;
use std::process::Command;

use builtins_core::expand::Lowering;
use builtins_core::float::Format;
use builtins_core::ir::Interpreter;
use builtins_core::overload::Overload;
use builtins_core::{Scalar, Type, Value};
use builtins_gen::internal::{flat, pointers::Memory};
use builtins_gen::{Library, Options, Target};
use tempfile::TempDir;

use crate::tools;

/// Every warning that a careful project turns on.
pub const WARNINGS: [&str; 4] = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"];

/// Those that the header has.
pub fn exported(mut overloads: Vec<Overload>) -> Vec<Overload> {
    overloads.retain(|it| it.types().all(|ty| !ty.is_vector()) && Memory::of(it).is_none());
    overloads
}

/// The type that a user would write.
pub fn type_name(ty: Type) -> String {
    match ty.scalar {
        Scalar::F16 | Scalar::BF16 | Scalar::Bool => format!("builtins_{ty}"),
        Scalar::F32 | Scalar::F64 => ty.to_string(),
        integer => format!("{}int{}_t", if integer.is_signed() { "" } else { "u" }, integer.bits()),
    }
}

/// `gcc`, `g++`, `clang` or `aarch64-gcc`, and then its flags.
pub fn compiler(line: &str) -> Command {
    let (name, flags) = line.split_once(' ').unwrap_or((line, ""));
    let tool = match name {
        "gcc" => tools::CC,
        "g++" => tools::CXX,
        "aarch64-gcc" => tools::GCC_AARCH64,
        _ => tools::CLANG,
    };
    let mut command = tool.command();
    command.args(flags.split_whitespace());
    command
}

/// A function `call_N(in, out)` for each overload, with each value in the low bytes of a word. C++ calls the
/// overloaded name, wherever the types are its own.
pub fn callers(overloads: &[Overload], qualifiers: &str) -> String {
    let caller = |(index, overload): (usize, &Overload)| {
        let name = format!("bi_{}", overload.name);
        let flat_name = flat(&name, overload.params.iter().copied());
        let is_overloaded = overload.params.iter().all(|ty| ty.scalar.bits() != 16 || ty.scalar.is_int());
        let callee = if is_overloaded { format!("IN_CPP({name}, {flat_name})") } else { flat_name };
        let (mut before, mut args, mut after) = (String::new(), Vec::new(), String::new());
        for (at, &ty) in overload.params.iter().enumerate() {
            before += &format!("{} a{at}; BUILTINS_COPY(a{at}, in[{at}]); ", type_name(ty));
            args.push(format!("a{at}"));
        }
        for (at, ty) in overload.results().enumerate() {
            before += &format!("{} r{at}; ", type_name(ty));
            args.extend((at > 0).then(|| format!("&r{at}")));
            after += &format!("memcpy(out + {at}, (void *)&r{at}, sizeof r{at}); ");
        }
        let call = format!("r0 = {callee}({});", args.join(", "));
        format!(
            "{qualifiers} void call_{index}(const uint64_t *in, uint64_t *out) {{ {before}{call} {after}}}\n"
        )
    };
    let names = "#ifdef __cplusplus\n#define IN_CPP(name, flat) name\n#else\n#define IN_CPP(name, flat) flat\n#endif\n";
    overloads.iter().enumerate().map(caller).fold(names.to_owned(), |source, caller| source + &caller)
}

/// It reads rows of words, each a caller's number and its arguments, and writes a row of results for each.
const MAIN: &str = r#"
int main(int argc, char **argv) {
  uint64_t row[WORDS];
  FILE *from = fopen(argv[argc - 2], "rb"), *to = fopen(argv[argc - 1], "wb");
  while (fread(row, sizeof row, 1, from)) {
    uint64_t results[WORDS] = {0};
    callers[row[0]](row + 1, results);
    fwrite(results, sizeof results, 1, to);
  }
  return fclose(from) || fclose(to);
}
"#;

const WORDS: usize = builtins_core::limits::PARAMS + 1;

struct Case {
    overload: usize,
    args: Vec<Value>,
    expected: Vec<Value>,
    takes_any_nan: bool,
}

/// The source of a program, its input, and what it must give.
pub struct Program {
    folder: TempDir,
    overloads: Vec<Overload>,
    cases: Vec<Case>,
}

impl Program {
    /// With the header of those builtins alone.
    pub fn new(
        library: &Library,
        overloads: &[Overload],
        inputs: impl Fn(&Overload) -> Vec<Vec<Value>>,
    ) -> Program {
        let (mut options, folder) = (Options::default(), tempfile::tempdir().expect("a temporary folder"));
        (options.targets, options.only) =
            (vec![Target::C], overloads.iter().map(|it| it.name.clone()).collect());
        library.generate(&options).and_then(|output| output.write(&folder)).expect("the header is written");

        let mut cases = Vec::new();
        for (index, overload) in overloads.iter().enumerate() {
            let function = overload.expand(&Lowering::default());
            let takes_any_nan =
                function.has_float_arithmetic() && !overload.builtin.signature().is_reproducible;
            let mut interpreter = Interpreter::new(&function);
            let case = |args: Vec<Value>| Case {
                overload: index,
                expected: interpreter.run_all(&args),
                args,
                takes_any_nan,
            };
            cases.extend(inputs(overload).into_iter().map(case));
        }
        let row = |case: &Case| {
            let words = [case.overload as u64].into_iter().chain(case.args.iter().map(|arg| arg.lanes()[0]));
            Vec::from_iter(words.chain([0; WORDS]).take(WORDS).flat_map(u64::to_le_bytes))
        };
        let table = Vec::from_iter((0..overloads.len()).map(|index| format!("call_{index}"))).join(", ");
        let source = format!(
            "#include \"c/builtins.h\"\n#include <stdint.h>\n#include <stdio.h>\n#include <string.h>\n#define WORDS {WORDS}\n{}\
             static void (*const callers[])(const uint64_t *, uint64_t *) = {{{table}}};{MAIN}",
            callers(overloads, "static")
        );
        for (name, bytes) in
            [("main.c", source.into_bytes()), ("input", cases.iter().flat_map(row).collect())]
        {
            fs::write(folder.path().join(name), bytes).expect("a writable folder");
        }
        Program { folder, overloads: overloads.to_vec(), cases }
    }

    /// Changes the header's text.
    pub fn plant(&self, right: &str, wrong: &str) {
        let path = self.folder.path().join("c/builtins.h");
        fs::write(&path, fs::read_to_string(&path).expect("it is there").replace(right, wrong))
            .expect("it is ours");
    }

    /// Builds it with this [`compiler`], with no warning and no library but C's own, and runs it. Each overload
    /// gives its first wrong case.
    pub fn mismatches(&self, line: &str) -> Vec<String> {
        let path = |name| self.folder.path().join(name);
        tools::run(compiler(line).args(WARNINGS).arg(path("main.c")).arg("-o").arg(path("main")));
        let mut program =
            if line.starts_with("aarch64") { tools::QEMU_AARCH64.command() } else { Command::new("env") };
        tools::run(program.args(["main", "input", "output"].map(path)));
        let output = fs::read(path("output")).expect("the program writes it");
        let rows = output.as_chunks::<8>().0.chunks(WORDS);
        assert_eq!(rows.len(), self.cases.len());

        let is_right = |case: &Case, expected: &Value, actual: u64| {
            let is_nan = |bits| Format::of(expected.ty().scalar).is_some_and(|it| it.decode(bits).is_nan());
            expected.lanes()[0] == actual
                || case.takes_any_nan && is_nan(expected.lanes()[0]) && is_nan(actual)
        };
        let mut wrong = Vec::from_iter(self.cases.iter().zip(rows).filter_map(|(case, row)| {
            let actual = Vec::from_iter(row[..case.expected.len()].iter().copied().map(u64::from_le_bytes));
            (!case.expected.iter().zip(&actual).all(|(it, &actual)| is_right(case, it, actual)))
                .then_some((case, actual))
        }));
        wrong.dedup_by_key(|(case, _)| case.overload);
        let describe = |(Case { overload, args, expected, .. }, actual): (&Case, Vec<u64>)| {
            format!("{line}: `{}` of {args:?} gives {actual:x?}, not {expected:?}", self.overloads[*overload])
        };
        wrong.into_iter().map(describe).collect()
    }
}
