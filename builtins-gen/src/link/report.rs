//! What a link did, as data and as text.

use std::fmt;

use super::NeededMode;

/// A linked module, and what was done to it. It displays as the command's report, a line for each entry.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Linked {
    /// The module, in the version and byte order that it came in.
    pub bytes: Vec<u8>,
    /// The imports and stubs that now have our bodies.
    pub supplied: Vec<Supplied>,
    /// The instructions that our code stands in for.
    pub replaced: Vec<Replaced>,
    /// The instructions that stay because they are bound to give the definition's result.
    pub kept: Vec<Replaced>,
    /// Where instructions are replaced, the float instructions whose results stay the driver's.
    pub left: Vec<Left>,
    /// The imported functions and the stubs that are as they were.
    pub unresolved: Vec<Unresolved>,
    /// The capabilities and extensions that were added, as SPIR-V spells them: `Int64`.
    pub requires: Vec<String>,
    /// With [`LinkOptions::reproducible`](super::LinkOptions::reproducible), what the device must do.
    pub modes: Vec<NeededMode>,
    /// With that option, why results could differ besides `left` and `unresolved`, a sentence each.
    pub caveats: Vec<String>,
    /// What else the user should know, a sentence each.
    pub notes: Vec<String>,
}

/// An import or a stub that was given a body.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Supplied {
    /// What the module called it: `_Z7bi_fminDv4_ff`.
    pub symbol: String,
    /// What it is: `float4 fmin(float4, float)`.
    pub overload: String,
}

/// An instruction that has a definition's results, wherever it had these types.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Replaced {
    /// `OpIsNan`, or `GLSL.std.450 NMin`.
    pub instruction: String,
    /// Whose results: `float4 fmin(float4, float4)`.
    pub overload: String,
    /// In how many places.
    pub count: usize,
}

/// A float instruction that nothing stands in for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Left {
    /// `OpDot`, `OpenCL.std pow`, or `OpSpecConstantOp FConvert`.
    pub instruction: String,
    /// In how many places.
    pub count: usize,
}

/// An import or a stub that was not given a body.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unresolved {
    /// What the module calls it.
    pub symbol: String,
    /// Why not, for the user.
    pub reason: String,
}

impl fmt::Display for Linked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut line = |verb: &str, text: String| writeln!(f, "{verb:12}{text}");
        // A symbol may hold anything, a terminal's control codes included.
        for Supplied { symbol, overload } in &self.supplied {
            line("supplied", format!("{}: {overload}", symbol.escape_debug()))?;
        }
        for (verb, rows) in [("replaced", &self.replaced), ("kept", &self.kept)] {
            rows.iter().try_for_each(|it| {
                line(verb, format!("{} x{}: {}", it.instruction, it.count, it.overload))
            })?;
        }
        for Left { instruction, count } in &self.left {
            line("left", format!("{instruction} x{count}: the driver's"))?;
        }
        for Unresolved { symbol, reason } in &self.unresolved {
            line("unresolved", format!("{}: {reason}", symbol.escape_debug()))?;
        }
        self.caveats.iter().try_for_each(|caveat| line("differs", caveat.clone()))?;
        for NeededMode { mode, bits, is_declared } in &self.modes {
            let state = if *is_declared { "declared" } else { "up to the device; `--add-modes` declares it" };
            line("needs", format!("{mode:?} {bits}: {state}"))?;
        }
        self.requires.iter().try_for_each(|name| line("requires", name.clone()))?;
        self.notes.iter().try_for_each(|note| line("note", note.clone()))
    }
}
