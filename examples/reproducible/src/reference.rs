//! The kernels in Rust, operation for operation. Each gives the element that work-item `i` writes.

use std::f32::consts::PI;

use builtins::prelude::*;

use crate::WIDTH;

fn with_fourth(first: Float3, fourth: f32) -> Float4 {
    Float4::from([first.x, first.y, first.z, fourth])
}

pub fn bilateral(image: &[Float4], i: usize) -> Float4 {
    let (width, height) = (WIDTH as i32, (image.len() / WIDTH) as i32);
    let (x, y) = (i as i32 % width, i as i32 / width);
    let (mut sum, mut total) = (Float4::splat(0.0), 0.0);
    for dy in -2..=2 {
        for dx in -2..=2 {
            let other = image[(clamp(y + dy, 0, height - 1) * width + clamp(x + dx, 0, width - 1)) as usize];
            let difference = other - image[i];
            let weight = exp((dx * dx + dy * dy) as f32 * -0.125 - dot(difference, difference) * 6.0);
            sum += other * weight;
            total += weight;
        }
    }
    sum / total
}

pub fn nbody(bodies: &[Float4], i: usize) -> Float4 {
    let mut pull = Float3::splat(0.0);
    for body in &bodies[i - i % WIDTH..][..WIDTH] {
        let apart = body.xyz() - bodies[i].xyz();
        let closeness = rsqrt(dot(apart, apart) + 0.01);
        pull += apart * (body.w * closeness * closeness * closeness);
    }
    with_fourth(pull, length(pull))
}

fn normal_distribution(x: f32) -> f32 {
    0.5 + 0.5 * tanh(x * (0.8 + 0.036 * x * x))
}

pub fn black_scholes(options: &[Float4], i: usize) -> Float4 {
    let option = options[i];
    let (share, strike) = (50.0 + 100.0 * option.x, 50.0 + 100.0 * option.y);
    let (years, volatility, rate) = (0.25 + 4.0 * option.z, 0.1 + 0.5 * option.w, 0.03);
    let spread = volatility * sqrt(years);
    let d = (ln(share / strike) + (rate + 0.5 * volatility * volatility) * years) / spread;
    let (discounted, delta) = (strike * exp(-rate * years), normal_distribution(d));
    let call = share * delta - discounted * normal_distribution(d - spread);
    Float4::from([call, call - share + discounted, delta, delta - 1.0])
}

pub fn softmax(scores: &[Float4], i: usize) -> Float4 {
    let row = convert::<Float8>(bytemuck::cast::<Float4, Half8>(scores[i]));
    let greater = fmax(row.lo(), row.hi());
    let powers = exp(row - fmax(fmax(greater.x, greater.y), fmax(greater.z, greater.w)));
    let sums = powers.lo() + powers.hi();
    bytemuck::cast(convert::<Half8>(powers / (sums.x + sums.y + sums.z + sums.w)))
}

pub fn trace(spheres: &[Float4], i: usize) -> Float4 {
    let ray = normalize(Float3::from([(i % WIDTH) as f32 - 31.5, (i / WIDTH % WIDTH) as f32 - 31.5, 64.0]));
    let light = Float3::from([0.48, 0.6, -0.64]);
    let (mut colour, mut nearest) = (Float3::from([0.1, 0.2, 0.3]), 100.0);
    for sphere in &spheres[..8] {
        let centre = sphere.xyz() * 4.0 + Float3::from([-2.0, -2.0, 4.0]);
        let (radius, along) = (0.5 + sphere.w, dot(centre, ray));
        let inside = radius * radius - dot(centre, centre) + along * along;
        let depth = along - sqrt(fmax(inside, 0.0));
        if inside > 0.0 && depth < nearest {
            let normal = normalize(ray * depth - centre);
            let highlight = pow(fmax(dot(normal, normalize(light - ray)), 0.25), 24.0);
            colour = sphere.xyz() * fmax(dot(normal, light), 0.0) + (highlight + 0.02);
            nearest = depth;
        }
    }
    with_fourth(pow(colour, Float3::splat(0.45)), nearest)
}

pub fn fft_stage(pairs: &[Float4], i: usize) -> Float4 {
    let angle = -PI * i as f32 / pairs.len() as f32;
    let (c, s, pair) = (cos(angle), sin(angle), pairs[i]);
    let turned = Float2::from([pair.z * c - pair.w * s, pair.z * s + pair.w * c]);
    bytemuck::cast([pair.xy() + turned, pair.xy() - turned])
}
