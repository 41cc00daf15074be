#version 450

layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Input { vec4 image[]; };
layout(binding = 1) writeonly buffer Output { vec4 smoothed[]; };

const int WIDTH = 64;

void main() {
  int i = int(gl_GlobalInvocationID.x), height = int(gl_NumWorkGroups.x);
  int x = i % WIDTH, y = i / WIDTH;
  vec4 centre = image[i], sum = vec4(0.0);
  float total = 0.0;
  for (int dy = -2; dy <= 2; dy++) {
    for (int dx = -2; dx <= 2; dx++) {
      vec4 other = image[clamp(y + dy, 0, height - 1) * WIDTH + clamp(x + dx, 0, WIDTH - 1)];
      vec4 difference = other - centre;
      float weight = exp(float(dx * dx + dy * dy) * -0.125 - dot(difference, difference) * 6.0);
      sum += other * weight;
      total += weight;
    }
  }
  smoothed[i] = sum / total;
}
