// kernel.spv is this file after: clang-22 --target=spirv64v1.2 -cl-std=CL1.2 -O2 -c kernel.cl -o kernel.spv

__attribute__((overloadable)) float bi_med3(float, float, float);

kernel void smooth(global const float *samples, global float *medians) {
  size_t i = get_global_id(0);
  medians[i] = bi_med3(samples[i], samples[i + 1], samples[i + 2]);
}
