// Imports, and standard builtins. Variables have basic types, because spirv-val refuses both compilers'
// debug information for any other.
#define IMPORT __attribute__((overloadable))
float4 IMPORT bi_fmin(float4, float);
int4 IMPORT bi_isnan(float4);
float4 IMPORT bi_mix(float4, float4, float4);
char IMPORT bi_clamp(char, char, char);
ushort IMPORT bi_add_sat(ushort, ushort);
bool IMPORT bi_op_is_inf(float);

#define BITS(n) vload4(3 * item + n, input)
#define ANY(n) as_float4(BITS(n))
#define TAME(n) as_float4((BITS(n) * 2654435761u + item * 40503u) >> 9 | 0x3f800000u)
#define OUT(n, value) vstore4(as_uint4(value), 8 * item + n, output)

kernel void run(global unsigned *input, global unsigned *output) {
    unsigned item = get_global_id(0);
    OUT(0, bi_fmin(ANY(0), ANY(1).x));
    OUT(1, bi_isnan(ANY(0)));
    OUT(2, bi_mix(TAME(0), TAME(1), TAME(2)));
    output[32 * item + 12] = bi_clamp(BITS(0).x >> 24, BITS(1).x >> 24, BITS(2).x >> 24);
    output[32 * item + 13] = bi_add_sat(BITS(0).y >> 16, BITS(1).y >> 16);
    output[32 * item + 14] = bi_op_is_inf(ANY(0).z);
    output[32 * item + 15] = 0;
    OUT(4, fmax(ANY(0), ANY(1)));
    OUT(5, clamp(ANY(0), ANY(1), ANY(2)));
    OUT(6, convert_int4_sat_rtp(ANY(0)));
    OUT(7, isless(ANY(0), ANY(1)));
}
