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
    let (group_size, width) = (shader::GROUP_SIZE, shader::most_results(generated.overloads()));
    let mut text = format!(
        "#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
{library}
layout(local_size_x = {group_size}) in;
layout(binding = 0) buffer Header {{ uvec4 header; }};
layout(binding = 1) buffer Arguments {{ uvec4 arguments[]; }};
layout(binding = 2) buffer Results {{ uvec4 results[]; }};
void main() {{
    uint item = gl_GlobalInvocationID.x, row = item * header.y, place = item * 2 * {width};\n"
    );
    for result in 0..width {
        let (low, high) = (2 * result, 2 * result + 1);
        text += &format!(
            "    uvec4 low_of{result} = results[place + {low}], high_of{result} = results[place + {high}];\n"
        );
    }
    for param in 0..shader::most_params(generated.overloads()) {
        let (low, high) = (2 * param, 2 * param + 1);
        text += &format!(
            "    uvec4 low{param} = arguments[row + {low}], high{param} = arguments[row + {high}];\n"
        );
    }
    text += "    switch (header.x) {\n";
    for (index, (overload, name)) in generated.overloads().iter().zip(generated.names()).enumerate() {
        let args = overload.params.iter().enumerate().map(|(param, &ty)| unpack(&param.to_string(), ty));
        let outs = (1..=overload.further.len()).map(|result| format!("result{result}"));
        let args = Vec::from_iter(args.chain(outs)).join(", ");
        // Each starts with its prefilled, wrong value.
        let declare = |(result, ty)| {
            format!("{} result{result} = {}; ", type_name(ty), unpack(&format!("_of{result}"), ty))
        };
        let declared = String::from_iter(overload.results().enumerate().map(declare));
        let packed = String::from_iter(overload.results().enumerate().map(|(result, ty)| pack(result, ty)));
        text += &format!("    case {index}: {{ {declared}result0 = {name}({args}); {packed} break; }}\n");
    }
    text += "    }\n";
    for result in 0..width {
        let (low, high) = (2 * result, 2 * result + 1);
        text += &format!(
            "    results[place + {low}] = low_of{result}; results[place + {high}] = high_of{result};\n"
        );
    }
    text + "}\n"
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

fn unpack(suffix: &str, ty: Type) -> String {
    let words = match ty.scalar.bits() {
        64 => Vec::from_iter((0..ty.lanes).map(|lane| format!("packUint2x32({})", pair(lane, suffix))))
            .join(", "),
        _ => format!("low{suffix}.{}", &"xyzw"[..ty.lanes.into()]),
    };
    format!("{}({}({words}))", bitcasts(ty)[0], type_name(unsigned(ty)))
}

fn pack(result: usize, ty: Type) -> String {
    let (bits, suffix) = (format!("{}(result{result})", bitcasts(ty)[1]), &format!("_of{result}"));
    if ty.scalar.bits() < 64 {
        return format!(
            "low{suffix}.{} = {}({bits});",
            &"xyzw"[..ty.lanes.into()],
            type_name(ty.with_scalar(Scalar::U32))
        );
    }
    let store = |lane: u8| {
        format!("{} = unpackUint2x32({bits}.{});", pair(lane, suffix), &"xyzw"[lane.into()..][..1])
    };
    (0..ty.lanes).map(store).collect()
}
