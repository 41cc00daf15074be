// An ordinary kernel. It knows nothing of the header.
kernel void limit(global const float *x, global const float *bound, global float *result) {
    size_t i = get_global_id(0);
    result[i] = fmin(x[i], bound[i]);
}
