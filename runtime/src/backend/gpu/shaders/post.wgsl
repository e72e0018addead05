// Bloom, exposure and tone mapping.

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var smooth_sampler: sampler;
// The exposure, the strength of bloom, the contrast and the saturation.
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

// The exposed light, with its bloom, contrast and saturation.
fn graded(uv: vec2f) -> vec3f {
    const MIDDLE_GREY = 0.18;
    var light = textureLoad(source, vec2u(uv * vec2f(textureDimensions(source))), 0).rgb * settings.x;
    if settings.y > 0.0 {
        light += textureSampleLevel(bloom, smooth_sampler, uv, 0.0).rgb * settings.y;
    }
    if settings.z != 1.0 {
        light = MIDDLE_GREY * pow(max(light / MIDDLE_GREY, vec3f(1e-9)), vec3f(settings.z));
    }
    return max(mix(vec3f(dot(light, vec3f(0.2126, 0.7152, 0.0722))), light, settings.w), vec3f(0.0));
}

fn encoded(linear: vec3f) -> vec4f {
    let c = max(linear, vec3f(0.0));
    return vec4f(select(1.055 * pow(c, vec3f(1.0 / 2.4)) - 0.055, 12.92 * c, c <= vec3f(0.0031308)), 1.0);
}

// Up to a knee, colours are kept as the artist chose them. Past it they approach white without clipping.
fn rolled_off(light: vec3f) -> vec3f {
    const KNEE = 0.76;
    let peak = max(peak_of(light), KNEE);
    let kept = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    return mix(vec3f(kept), light * kept / peak, 1.0 / (1.0 + 0.15 * (peak - kept)));
}

@fragment
fn classic(in: Corner) -> @location(0) vec4f {
    return encoded(rolled_off(graded(in.uv)));
}

// Khronos's PBR Neutral. It first takes away the 4% of white that every surface reflects, and less than that in the dark.
@fragment
fn neutral(in: Corner) -> @location(0) vec4f {
    let light = graded(in.uv);
    let least = min(min(light.r, light.g), min(light.b, 0.08));
    return encoded(rolled_off(light - least * (1.0 - least / 0.16)));
}

// AgX draws the primaries in towards white, and puts 16.5 stops through an S-shaped curve that gives display values.
@fragment
fn agx(in: Corner) -> @location(0) vec4f {
    let inset = mat3x3f(0.842479, 0.042328, 0.042376, 0.078434, 0.878469, 0.078434, 0.079224, 0.079166, 0.879143);
    let outset = mat3x3f(1.196879, -0.052897, -0.052972, -0.098021, 1.151903, -0.098043, -0.09903, -0.098961, 1.151074);
    let x = saturate((log2(max(inset * graded(in.uv), vec3f(1e-9))) + 12.47393) / 16.5);
    let curved = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
    return encoded(pow(max(outset * curved, vec3f(1e-9)), vec3f(2.2)));
}

// Stephen Hill's fit of the ACES output transform. The light is scaled so that middle grey stays about as bright.
@fragment
fn aces(in: Corner) -> @location(0) vec4f {
    let into = mat3x3f(0.59719, 0.076, 0.0284, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777);
    let back = mat3x3f(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602);
    let v = into * graded(in.uv) * 1.5;
    return encoded(back * ((v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.432951) + 0.238081)));
}
