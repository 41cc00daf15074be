// Six ordinary kernels. They know nothing of this project. Each .comp file has one of them in GLSL.

#define WIDTH 64

// Smooths an image, but not across its edges.
kernel void bilateral(global const float4 *image, global float4 *smoothed) {
  int i = get_global_id(0), height = get_global_size(0) / WIDTH;
  int x = i % WIDTH, y = i / WIDTH;
  float4 centre = image[i], sum = 0.0f;
  float total = 0.0f;
  for (int dy = -2; dy <= 2; dy++) {
    for (int dx = -2; dx <= 2; dx++) {
      float4 other = image[clamp(y + dy, 0, height - 1) * WIDTH + clamp(x + dx, 0, WIDTH - 1)];
      float4 difference = other - centre;
      float weight = exp((float)(dx * dx + dy * dy) * -0.125f - dot(difference, difference) * 6.0f);
      sum += other * weight;
      total += weight;
    }
  }
  smoothed[i] = sum / total;
}

// The pull on each body from the others of its cluster. A body is a position and a mass.
kernel void nbody(global const float4 *bodies, global float4 *accelerations) {
  int i = get_global_id(0), first = i - i % WIDTH;
  float3 here = bodies[i].xyz, pull = 0.0f;
  for (int j = 0; j < WIDTH; j++) {
    float4 body = bodies[first + j];
    float3 apart = body.xyz - here;
    float closeness = rsqrt(dot(apart, apart) + 0.01f);
    pull += apart * (body.w * closeness * closeness * closeness);
  }
  accelerations[i] = (float4)(pull, length(pull));
}

static float normal_distribution(float x) {
  return 0.5f + 0.5f * tanh(x * (0.8f + 0.036f * x * x));
}

// The prices of a European call and put, and how each follows the share's.
kernel void black_scholes(global const float4 *options, global float4 *prices) {
  float4 option = options[get_global_id(0)];
  float share = 50.0f + 100.0f * option.x, strike = 50.0f + 100.0f * option.y;
  float years = 0.25f + 4.0f * option.z, volatility = 0.1f + 0.5f * option.w, rate = 0.03f;
  float spread = volatility * sqrt(years);
  float d = (log(share / strike) + (rate + 0.5f * volatility * volatility) * years) / spread;
  float discounted = strike * exp(-rate * years), delta = normal_distribution(d);
  float call = share * delta - discounted * normal_distribution(d - spread);
  prices[get_global_id(0)] = (float4)(call, call - share + discounted, delta, delta - 1.0f);
}

// Each row of eight scores, stored as halves, becomes probabilities.
kernel void softmax(global const half *scores, global half *probabilities) {
  size_t row = get_global_id(0);
  float4 low = vload_half4(2 * row, scores), high = vload_half4(2 * row + 1, scores);
  float4 greater = fmax(low, high);
  float greatest = fmax(fmax(greater.x, greater.y), fmax(greater.z, greater.w));
  low = exp(low - greatest);
  high = exp(high - greatest);
  float4 sums = low + high;
  float total = sums.x + sums.y + sums.z + sums.w;
  vstore_half4(low / total, 2 * row, probabilities);
  vstore_half4(high / total, 2 * row + 1, probabilities);
}

// One ray for each pixel, against eight spheres, with a highlight and gamma.
kernel void trace(global const float4 *spheres, global float4 *image) {
  int i = get_global_id(0);
  float3 ray = normalize((float3)((float)(i % WIDTH) - 31.5f, (float)(i / WIDTH % WIDTH) - 31.5f, 64.0f));
  float3 light = (float3)(0.48f, 0.6f, -0.64f), colour = (float3)(0.1f, 0.2f, 0.3f);
  float nearest = 100.0f;
  for (int j = 0; j < 8; j++) {
    float4 sphere = spheres[j];
    float3 centre = sphere.xyz * 4.0f + (float3)(-2.0f, -2.0f, 4.0f);
    float radius = 0.5f + sphere.w, along = dot(centre, ray);
    float inside = radius * radius - dot(centre, centre) + along * along;
    float depth = along - sqrt(fmax(inside, 0.0f));
    if (inside > 0.0f && depth < nearest) {
      float3 normal = normalize(ray * depth - centre);
      float highlight = pow(fmax(dot(normal, normalize(light - ray)), 0.25f), 24.0f);
      colour = sphere.xyz * fmax(dot(normal, light), 0.0f) + (highlight + 0.02f);
      nearest = depth;
    }
  }
  image[i] = (float4)(pow(colour, (float3)(0.45f)), nearest);
}

// The last stage of a radix-2 FFT. An element has the two complex numbers of one butterfly.
kernel void fft_stage(global const float4 *pairs, global float4 *results) {
  int i = get_global_id(0);
  float angle = -3.14159274f * (float)i / (float)(int)get_global_size(0);
  float c = cos(angle), s = sin(angle);
  float4 pair = pairs[i];
  float2 turned = (float2)(pair.z * c - pair.w * s, pair.z * s + pair.w * c);
  results[i] = (float4)(pair.xy + turned, pair.xy - turned);
}
