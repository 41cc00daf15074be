#version 450
#extension GL_AMD_shader_trinary_minmax : require

layout(std430, binding = 0) buffer Input { uvec4 given[]; };
layout(std430, binding = 1) buffer Output { uvec4 results[]; };

// Stubs, with parameters by pointer, by value and both. An optimiser would inline them.
#ifndef WITHOUT_STUBS
vec4 bi_fmin(vec4 x, float y) { return x; }
ivec4 bi_isnan(const vec4 x) { return ivec4(0); }
vec4 bi_mix(const vec4 x, vec4 y, const vec4 a) { precise vec4 sum = x + y; return sum; }
int bi_clamp(int x, int lo, int hi) { int result = lo; if (x > hi) { result = hi; } return result; }
uint bi_add_sat(uint x, uint y) { return 0; }
bool bi_op_is_inf(float x) { return false; }
#endif

void main() {
    uint item = gl_GlobalInvocationID.x;
    uvec4 a = given[3 * item], b = given[3 * item + 1], c = given[3 * item + 2];
    vec4 x = uintBitsToFloat(a), y = uintBitsToFloat(b), z = uintBitsToFloat(c);
#ifndef WITHOUT_STUBS
#define TAME(bits) uintBitsToFloat((bits * 2654435761u + item * 40503u) >> 9 | 0x3f800000u)
    results[8 * item] = floatBitsToUint(bi_fmin(x, y.x));
    results[8 * item + 1] = uvec4(bi_isnan(x));
    results[8 * item + 2] = floatBitsToUint(bi_mix(TAME(a), TAME(b), TAME(c)));
    results[8 * item + 3] = uvec4(bi_clamp(int(a.x), int(b.x), int(c.x)), bi_add_sat(a.y, b.y), bi_op_is_inf(x.z), 0);
#endif
    results[8 * item + 4] = floatBitsToUint(mid3(x, y, z));
    results[8 * item + 5] = floatBitsToUint(clamp(x, y, z));
    results[8 * item + 6] = uvec4(ivec4(x));
    results[8 * item + 7] = uvec4(lessThan(x, y));
}
