//! Calls of the families `arithmetic`, `geometric` and `memory` that have a limit on their length on gfx1100.

use std::path::Path;

use builtins_gen::{Options, Profile};

use super::counts::compiled;
use super::{GFX1100, ieee_options, options};

/// What a call is measured against.
#[derive(Clone, Copy)]
pub enum Peer {
    /// The same call of libclc. Ours may have two more instructions for each lane.
    Libclc,
    /// The same call of libclc. Ours may be twice as long.
    TwiceLibclc,
    /// This expression, which clang is told to round correctly. Ours may be no longer.
    Clang(&'static str),
}

/// A call on `x`, `y` and `z` of one type, or on an offset `n` and a pointer `p` to `operand`.
pub struct Call {
    /// Its text.
    pub text: &'static str,
    /// The type of its operands.
    pub operand: String,
    result: String,
    lanes: usize,
    profile: Profile,
    /// What it is measured against.
    pub peer: Peer,
}

/// A call, with its instructions and its peer's.
pub struct Measured {
    /// What was compiled.
    pub call: Call,
    /// Our instructions.
    pub ours: Vec<String>,
    /// The number of the peer's.
    pub theirs: usize,
}

impl Measured {
    /// The most instructions that the call may have.
    pub fn limit(&self) -> usize {
        match self.call.peer {
            Peer::Libclc => self.theirs + 2 * self.call.lanes,
            Peer::TwiceLibclc => 2 * self.theirs,
            Peer::Clang(_) => self.theirs,
        }
    }
}

fn vector(scalar: &str, lanes: usize) -> String {
    if lanes == 1 { scalar.to_owned() } else { format!("{scalar}{lanes}") }
}

fn calls() -> Vec<Call> {
    let on_values = [
        ("fma(x, y, z)", Profile::Exact, Peer::Libclc),
        ("mad(x, y, z)", Profile::Native, Peer::Libclc),
        ("dot(x, y)", Profile::Exact, Peer::Libclc),
        ("sqrt(x)", Profile::Exact, Peer::Clang("__builtin_elementwise_sqrt(x)")),
        ("divide(x, y)", Profile::Exact, Peer::Clang("x / y")),
        ("fmod(x, y)", Profile::Exact, Peer::TwiceLibclc),
    ];
    let mut calls = Vec::new();
    for (text, profile, peer) in on_values {
        for (scalar, lanes) in ["half", "float", "double"].into_iter().flat_map(|it| [(it, 1), (it, 4)]) {
            let result = vector(scalar, if text.starts_with("dot") { 1 } else { lanes });
            calls.push(Call { text, operand: vector(scalar, lanes), result, lanes, profile, peer });
        }
    }
    let loads = [
        ("vload4(n, p)", "half", "half", 4),
        ("vload4(n, p)", "float", "float", 4),
        ("vload4(n, p)", "double", "double", 4),
        ("vload_half(n, p)", "half", "float", 1),
        ("vload_half4(n, p)", "half", "float", 4),
    ];
    calls.extend(loads.map(|(text, operand, result, lanes)| Call {
        text,
        operand: operand.to_owned(),
        result: vector(result, lanes),
        lanes,
        profile: Profile::Exact,
        peer: Peer::Libclc,
    }));
    calls
}

/// Every call: with `ieee`, but for those of the native profile.
pub fn measure() -> Vec<Measured> {
    let (calls, folder) = (calls(), tempfile::tempdir().expect("a temporary folder"));
    let ours = |mut options: Options| {
        let calls = Vec::from_iter(calls.iter().filter(|call| call.profile == options.profile));
        options.only =
            calls.iter().filter_map(|call| call.text.split('(').next()).map(str::to_owned).collect();
        options.widths = vec![1, 4];
        instructions(&GFX1100.library(&options, folder.path()), calls.iter().map(|&it| (it, it.text)))
            .into_iter()
    };
    let (mut exact, mut native) = (ours(ieee_options("")), ours(options(Profile::Native, "")));
    let of_peer = |call: &Call| if let Peer::Clang(text) = call.peer { text } else { call.text };
    let theirs = instructions(&GFX1100.libclc(), calls.iter().map(|call| (call, of_peer(call))));
    let measured = |(call, theirs): (Call, Vec<String>)| {
        let ours = if call.profile == Profile::Native { native.next() } else { exact.next() };
        Measured { call, ours: ours.expect("every function is in the assembly"), theirs: theirs.len() }
    };
    assert_eq!(theirs.len(), calls.len(), "every function is in the assembly");
    calls.into_iter().zip(theirs).map(measured).collect()
}

fn instructions<'a>(library: &Path, calls: impl Iterator<Item = (&'a Call, &'a str)>) -> Vec<Vec<String>> {
    let mut source = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n".to_owned();
    for (index, (Call { operand: ty, result, .. }, text)) in calls.enumerate() {
        source += &format!(
            "__attribute__((overloadable)) {ty} divide({ty}, {ty});\n\
             {result} counted_{index}({ty} x, {ty} y, {ty} z, size_t n, const global {ty} *p) {{ return {text}; }}\n"
        );
    }
    compiled(GFX1100, library, &source)
}
