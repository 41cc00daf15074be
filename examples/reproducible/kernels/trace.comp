#version 450

layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Input { vec4 spheres[]; };
layout(binding = 1) writeonly buffer Output { vec4 image[]; };

const int WIDTH = 64;

void main() {
  int i = int(gl_GlobalInvocationID.x);
  vec3 ray = normalize(vec3(float(i % WIDTH) - 31.5, float(i / WIDTH % WIDTH) - 31.5, 64.0));
  vec3 light = vec3(0.48, 0.6, -0.64), colour = vec3(0.1, 0.2, 0.3);
  float nearest = 100.0;
  for (int j = 0; j < 8; j++) {
    vec4 sphere = spheres[j];
    vec3 centre = sphere.xyz * 4.0 + vec3(-2.0, -2.0, 4.0);
    float radius = 0.5 + sphere.w, along = dot(centre, ray);
    float inside = radius * radius - dot(centre, centre) + along * along;
    float depth = along - sqrt(max(inside, 0.0));
    if (inside > 0.0 && depth < nearest) {
      vec3 normal = normalize(ray * depth - centre);
      float highlight = pow(max(dot(normal, normalize(light - ray)), 0.25), 24.0);
      colour = sphere.xyz * max(dot(normal, light), 0.0) + (highlight + 0.02);
      nearest = depth;
    }
  }
  image[i] = vec4(pow(colour, vec3(0.45)), nearest);
}
