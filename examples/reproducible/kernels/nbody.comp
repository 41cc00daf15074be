#version 450

layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Input { vec4 bodies[]; };
layout(binding = 1) writeonly buffer Output { vec4 accelerations[]; };

const int WIDTH = 64;

void main() {
  int i = int(gl_GlobalInvocationID.x), first = i - i % WIDTH;
  vec3 here = bodies[i].xyz, pull = vec3(0.0);
  for (int j = 0; j < WIDTH; j++) {
    vec4 body = bodies[first + j];
    vec3 apart = body.xyz - here;
    float closeness = inversesqrt(dot(apart, apart) + 0.01);
    pull += apart * (body.w * closeness * closeness * closeness);
  }
  accelerations[i] = vec4(pull, length(pull));
}
