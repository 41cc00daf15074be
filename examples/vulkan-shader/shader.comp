#version 450
#extension GL_AMD_shader_trinary_minmax : require

layout(binding = 0) buffer Samples { vec4 samples[]; };
layout(binding = 1) buffer Filtered { vec4 filtered[]; };

// GLSL has no isnormal and cannot import one, so this is a stub: the linker replaces its body.
bvec4 bi_op_is_normal(vec4 x) { return bvec4(false); }

void main() {
    uint i = gl_GlobalInvocationID.x;
    vec4 median = mid3(samples[3 * i], samples[3 * i + 1], samples[3 * i + 2]);
    filtered[i] = mix(vec4(0.0), median, bi_op_is_normal(median));
}
