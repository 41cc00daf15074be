#version 450

layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Input { uvec4 scores[]; };
layout(binding = 1) writeonly buffer Output { uvec4 probabilities[]; };

void main() {
  uvec4 row = scores[gl_GlobalInvocationID.x];
  vec4 low = vec4(unpackHalf2x16(row.x), unpackHalf2x16(row.y));
  vec4 high = vec4(unpackHalf2x16(row.z), unpackHalf2x16(row.w));
  vec4 greater = max(low, high);
  float greatest = max(max(greater.x, greater.y), max(greater.z, greater.w));
  low = exp(low - greatest);
  high = exp(high - greatest);
  vec4 sums = low + high;
  float total = sums.x + sums.y + sums.z + sums.w;
  low /= total;
  high /= total;
  probabilities[gl_GlobalInvocationID.x] =
      uvec4(packHalf2x16(low.xy), packHalf2x16(low.zw), packHalf2x16(high.xy), packHalf2x16(high.zw));
}
