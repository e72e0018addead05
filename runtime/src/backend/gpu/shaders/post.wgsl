// Bloom, exposure and tone mapping.

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var smooth_sampler: sampler;
// x is the exposure, and y the strength of bloom.
@group(0) @binding(2) var<uniform> settings: vec4f;
@group(1) @binding(0) var bloom: texture_2d<f32>;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn fullscreen_vertex(@builtin(vertex_index) index: u32) -> Corner {
    let at = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0;
    return Corner(vec4f(at * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0), at);
}

// The mean of four samples, each this many of the source's texels away along both axes.
fn box_sample(uv: vec2f, texels: f32) -> vec3f {
    let step = texels / vec2f(textureDimensions(source));
    var sum = textureSampleLevel(source, smooth_sampler, uv + step, 0.0);
    sum += textureSampleLevel(source, smooth_sampler, uv - step, 0.0);
    sum += textureSampleLevel(source, smooth_sampler, uv + vec2f(step.x, -step.y), 0.0);
    sum += textureSampleLevel(source, smooth_sampler, uv + vec2f(-step.x, step.y), 0.0);
    return sum.rgb / 4.0;
}

fn peak_of(color: vec3f) -> f32 {
    return max(color.r, max(color.g, color.b));
}

// Only what is brighter than sunlit white glows. A cap keeps one bright texel from flashing.
@fragment
fn threshold(in: Corner) -> @location(0) vec4f {
    let light = box_sample(in.uv, 1.0) * settings.x;
    return vec4f(light * clamp(peak_of(light) - 1.3, 0.0, 16.0) / max(peak_of(light), 1e-4), 1.0);
}

@fragment
fn downsample(in: Corner) -> @location(0) vec4f {
    return vec4f(box_sample(in.uv, 1.0), 1.0);
}

@fragment
fn upsample(in: Corner) -> @location(0) vec4f {
    return vec4f(box_sample(in.uv, 0.75), 1.0);
}

// Up to a knee, colours are kept as the artist chose them. Past it they approach white without clipping.
fn tone_mapped(light: vec3f) -> vec3f {
    const KNEE = 0.76;
    let peak = max(peak_of(light), KNEE);
    let kept = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    return mix(vec3f(kept), light * kept / peak, 1.0 / (1.0 + 0.15 * (peak - kept)));
}

@fragment
fn tone_map(in: Corner) -> @location(0) vec4f {
    let scene = textureLoad(source, vec2u(in.uv * vec2f(textureDimensions(source))), 0).rgb * settings.x;
    let c = max(tone_mapped(scene + textureSampleLevel(bloom, smooth_sampler, in.uv, 0.0).rgb * settings.y),
        vec3f(0.0));
    return vec4f(select(1.055 * pow(c, vec3f(1.0 / 2.4)) - 0.055, 12.92 * c, c <= vec3f(0.0031308)), 1.0);
}
