// kernel.cl
kernel void shade(global float *values) {
  float x = values[get_global_id(0)];
  values[get_global_id(0)] = exp(-x) * sin(x) + 0.1f * pow(x, 1.5f);
}
