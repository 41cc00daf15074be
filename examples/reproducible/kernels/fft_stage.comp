#version 450

layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Input { vec4 pairs[]; };
layout(binding = 1) writeonly buffer Output { vec4 results[]; };

void main() {
  int i = int(gl_GlobalInvocationID.x);
  float angle = -3.14159274 * float(i) / float(gl_NumWorkGroups.x * gl_WorkGroupSize.x);
  float c = cos(angle), s = sin(angle);
  vec4 pair = pairs[i];
  vec2 turned = vec2(pair.z * c - pair.w * s, pair.z * s + pair.w * c);
  results[i] = vec4(pair.xy + turned, pair.xy - turned);
}
