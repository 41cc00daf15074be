#version 450

layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Input { vec4 options[]; };
layout(binding = 1) writeonly buffer Output { vec4 prices[]; };

float normal_distribution(float x) {
  return 0.5 + 0.5 * tanh(x * (0.8 + 0.036 * x * x));
}

void main() {
  vec4 option = options[gl_GlobalInvocationID.x];
  float share = 50.0 + 100.0 * option.x, strike = 50.0 + 100.0 * option.y;
  float years = 0.25 + 4.0 * option.z, volatility = 0.1 + 0.5 * option.w, rate = 0.03;
  float spread = volatility * sqrt(years);
  float d = (log(share / strike) + (rate + 0.5 * volatility * volatility) * years) / spread;
  float discounted = strike * exp(-rate * years), delta = normal_distribution(d);
  float call = share * delta - discounted * normal_distribution(d - spread);
  prices[gl_GlobalInvocationID.x] = vec4(call, call - share + discounted, delta, delta - 1.0);
}
