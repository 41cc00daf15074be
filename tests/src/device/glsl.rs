//! The shader of `builtins_gen`'s `shader` module, written in GLSL.

use std::fs;

use builtins_core::{Scalar, Type};
use builtins_gen::internal::device::{Generated, shader};

use crate::tools;

/// The batch's shader on top of the text of its `library`, compiled by glslang.
pub fn module(generated: &Generated<'_>, library: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("trial.comp"), source(generated, library)).unwrap();
    let mut glslang = tools::GLSLANG.command();
    tools::run(
        glslang.args(["--target-env", "vulkan1.1", "trial.comp", "-o", "trial.spv"]).current_dir(&folder),
    );
    fs::read(folder.path().join("trial.spv")).unwrap()
}

fn source(generated: &Generated<'_>, library: &str) -> String {
    let group_size = shader::GROUP_SIZE;
    let mut text = format!(
        "#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
{library}
layout(local_size_x = {group_size}) in;
layout(binding = 0) buffer Header {{ uvec4 header; }};
layout(binding = 1) buffer Arguments {{ uvec4 arguments[]; }};
layout(binding = 2) buffer Results {{ uvec4 results[]; }};
void main() {{
    uint item = gl_GlobalInvocationID.x, row = item * header.y;
    uvec4 low = uvec4(0), high = uvec4(0);\n"
    );
    for param in 0..shader::most_params(generated.overloads()) {
        let (low, high) = (2 * param, 2 * param + 1);
        text += &format!(
            "    uvec4 low{param} = arguments[row + {low}], high{param} = arguments[row + {high}];\n"
        );
    }
    text += "    switch (header.x) {\n";
    for (index, (overload, name)) in generated.overloads().iter().zip(generated.names()).enumerate() {
        let args = Vec::from_iter(overload.params.iter().enumerate().map(|(param, &ty)| unpack(param, ty)));
        let call = format!("{} result = {name}({});", type_name(overload.result), args.join(", "));
        text += &format!("    case {index}: {{ {call} {} break; }}\n", pack(overload.result));
    }
    text + "    }\n    results[2 * item] = low;\n    results[2 * item + 1] = high;\n}\n"
}

fn type_name(Type { scalar, lanes }: Type) -> String {
    match (scalar, lanes, scalar.bits()) {
        (Scalar::Bool, 1, _) => "bool".to_owned(),
        (Scalar::Bool, ..) => format!("bvec{lanes}"),
        (_, 1, bits) if scalar.is_float() => format!("float{bits}_t"),
        (_, 1, bits) => format!("{}int{bits}_t", if scalar.is_signed() { "" } else { "u" }),
        _ => format!("{}vec{lanes}", scalar.rust_name()),
    }
}

/// The functions from a float's bits and to them. For another type, the constructors do it.
fn bitcasts(ty: Type) -> [String; 2] {
    match ty.scalar {
        Scalar::F16 => ["uint16BitsToFloat16", "float16BitsToUint16"].map(String::from),
        Scalar::F32 => ["uintBitsToFloat", "floatBitsToUint"].map(String::from),
        Scalar::F64 => ["uint64BitsToDouble", "doubleBitsToUint64"].map(String::from),
        _ => [type_name(ty), type_name(unsigned(ty))],
    }
}

fn unsigned(ty: Type) -> Type {
    ty.with_scalar(if ty.scalar == Scalar::Bool { Scalar::U32 } else { ty.scalar.unsigned() })
}

/// The two words of a 64-bit lane, in the slot whose variables end in `suffix`.
fn pair(lane: u8, suffix: &str) -> String {
    format!(
        "{}{suffix}.{}",
        if lane < 2 { "low" } else { "high" },
        if lane.is_multiple_of(2) { "xy" } else { "zw" }
    )
}

fn unpack(param: usize, ty: Type) -> String {
    let words = match ty.scalar.bits() {
        64 => Vec::from_iter(
            (0..ty.lanes).map(|lane| format!("packUint2x32({})", pair(lane, &param.to_string()))),
        )
        .join(", "),
        _ => format!("low{param}.{}", &"xyzw"[..ty.lanes.into()]),
    };
    format!("{}({}({words}))", bitcasts(ty)[0], type_name(unsigned(ty)))
}

fn pack(ty: Type) -> String {
    let bits = format!("{}(result)", bitcasts(ty)[1]);
    if ty.scalar.bits() < 64 {
        return format!(
            "low.{} = {}({bits});",
            &"xyzw"[..ty.lanes.into()],
            type_name(ty.with_scalar(Scalar::U32))
        );
    }
    let store =
        |lane: u8| format!("{} = unpackUint2x32({bits}.{});", pair(lane, ""), &"xyzw"[lane.into()..][..1]);
    (0..ty.lanes).map(store).collect()
}
