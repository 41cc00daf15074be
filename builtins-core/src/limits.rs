//! What a definition file may cost. Input past a limit is refused before the work is done.

/// Bytes in one file.
pub const FILE_BYTES: usize = 8 << 20;
/// Tokens in one definition.
pub const DEFINITION_TOKENS: usize = 8192;
/// Brackets open at once in a definition.
pub const BRACKET_DEPTH: usize = 64;
/// Levels of an expression tree. Each operator of `a + b + c` adds one.
pub const EXPRESSION_DEPTH: usize = 256;
/// Parameters of one definition.
pub const PARAMS: usize = 16;
/// Type parameters of one definition.
pub const TYPE_PARAMS: usize = 3;
/// Definitions in one chain of calls.
pub const CALL_DEPTH: usize = 64;
/// Scalars in a result or a constant, or in an array that a body makes.
pub const TABLE_ENTRIES: usize = 4096;
/// Tokens in a constant, or in one entry of its array.
pub const CONSTANT_TOKENS: usize = 500;
/// Results of an exported definition.
pub const RESULTS: usize = 8;
/// A loop with no `break` or `continue` is unrolled if it has no more turns than this, counting those of
/// the unrolled loops around it.
pub const UNROLLED_TURNS: u64 = 32;
/// Loops and rare paths within each other, through calls too.
pub const NESTED_LINES: usize = 32;
/// Operations that one call runs, if every loop goes to its end.
pub const STEPS: u64 = 100_000_000;
/// Times that a definition is checked to find the types of its untyped variables.
pub const INFERENCE_ROUNDS: usize = 16;
/// Operations in one definition, once its short loops are unrolled and its calls inlined.
pub const EXPANDED_OPERATIONS: usize = 20_000;
/// The same on any target, with the formulas and fixes of the mappings that it reaches.
pub const MAPPED_OPERATIONS: usize = 10 * EXPANDED_OPERATIONS;
