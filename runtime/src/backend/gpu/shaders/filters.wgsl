// Makes mipmaps: plain ones, and those of a sky that show it as rougher and rougher surfaces reflect it.

const PI = 3.14159265;
const SAMPLES = 256u;

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var smooth_sampler: sampler;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat, either) level: u32,
}

// Each mipmap is drawn with three vertices of its own, which is how the shader knows its level.
@vertex
fn fullscreen_vertex(@builtin(vertex_index) index: u32) -> Corner {
    let at = vec2f(f32((index % 3u) & 1u), f32((index % 3u) >> 1u)) * 2.0;
    return Corner(vec4f(at * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0), at, index / 3u);
}

@fragment
fn copy(in: Corner) -> @location(0) vec4f {
    return textureSampleLevel(source, smooth_sampler, in.uv, 0.0);
}

// Wider than the four texels that it replaces, so that a small mipmap does not look blocky when it is enlarged.
@fragment
fn halve(in: Corner) -> @location(0) vec4f {
    let step = 0.75 / vec2f(textureDimensions(source));
    var sum = textureSampleLevel(source, smooth_sampler, in.uv + step, 0.0);
    sum += textureSampleLevel(source, smooth_sampler, in.uv - step, 0.0);
    sum += textureSampleLevel(source, smooth_sampler, in.uv + vec2f(step.x, -step.y), 0.0);
    sum += textureSampleLevel(source, smooth_sampler, in.uv + vec2f(-step.x, step.y), 0.0);
    return sum / 4.0;
}

// Samples the GGX lobe around a direction. Each sample reads the mipmap whose texels are as large as its share.
@fragment
fn roughen(in: Corner) -> @location(0) vec4f {
    let source_size = vec2f(textureDimensions(source));
    let finest = log2(max(dpdx(in.uv.x) * source_size.x, 1.0));
    if in.level == 0u {
        return textureSampleLevel(source, smooth_sampler, in.uv, finest);
    }
    let angles = in.uv * vec2f(2.0 * PI, PI);
    let normal = vec3f(cos(angles.x) * sin(angles.y), cos(angles.y), sin(angles.x) * sin(angles.y));
    let tangent = vec3f(-sin(angles.x), 0.0, cos(angles.x));
    let basis = mat3x3f(tangent, cross(normal, tangent), normal);
    let width_squared = pow(f32(in.level) / 5.0, 4.0);
    let texel_area = 2.0 * PI * PI / (source_size.x * source_size.y);
    let count = min(SAMPLES, 16u << in.level);
    var sum = vec4f(0.0);
    for (var index = 0u; index < count; index++) {
        let share = (f32(index) + 0.5) / f32(count);
        let cosine_squared = (1.0 - share) / (1.0 + (width_squared - 1.0) * share);
        let around = f32(index) * 2.39996;
        let half = vec3f(vec2f(cos(around), sin(around)) * sqrt(saturate(1.0 - cosine_squared)), sqrt(cosine_squared));
        let mirrored = reflect(vec3f(0.0, 0.0, -1.0), half);
        let direction = basis * mirrored;
        let spread = cosine_squared * (width_squared - 1.0) + 1.0;
        let area = 4.0 * PI * spread * spread / (width_squared * f32(count));
        let uv = vec2f(atan2(direction.z, direction.x) / (2.0 * PI), acos(clamp(direction.y, -1.0, 1.0)) / PI);
        let color = textureSampleLevel(source, smooth_sampler, uv, 0.5 * log2(area / texel_area) + 0.5).rgb;
        sum += vec4f(color, 1.0) * max(mirrored.z, 0.0);
    }
    return sum / sum.a;
}
