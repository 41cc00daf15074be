// Declared and never defined, so these become imports. builtins_decl.h declares them all.
float4 __attribute__((overloadable)) bi_med3(float4, float4, float4);
float4 __attribute__((overloadable)) bi_fmin(float4, float);

kernel void filter(global const float4 *samples, global float4 *filtered) {
    size_t i = get_global_id(0);
    filtered[i] = bi_fmin(bi_med3(samples[3 * i], samples[3 * i + 1], samples[3 * i + 2]), 1.0f);
}
