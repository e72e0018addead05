// The game's UI: rounded rectangles, pictures and text, in the target's pixels.

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var smooth_sampler: sampler;

struct Quad {
    // `area` and `clip` are each a corner and a size.
    @location(0) area: vec4f,
    @location(1) clip: vec4f,
    @location(2) color: vec4f,
    // The corners' radius, a ring's width, and the target's size.
    @location(3) edge_and_target: vec4f,
}

struct Pixel {
    @builtin(position) at: vec4f,
    @location(0) @interpolate(flat) area: vec4f,
    @location(1) @interpolate(flat) color: vec4f,
    @location(2) @interpolate(flat) edge: vec2f,
}

@vertex
fn corner(@builtin(vertex_index) index: u32, quad: Quad) -> Pixel {
    let wanted = quad.area.xy + quad.area.zw * vec2f(f32(index & 1u), f32(index >> 1u));
    let kept = clamp(wanted, quad.clip.xy, quad.clip.xy + quad.clip.zw);
    return Pixel(vec4f((kept / quad.edge_and_target.zw * 2.0 - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0), quad.area,
        quad.color, quad.edge_and_target.xy);
}

@fragment
fn paint(in: Pixel) -> @location(0) vec4f {
    let half = in.area.zw / 2.0;
    let radius = min(in.edge.x, min(half.x, half.y));
    let beyond = abs(in.at.xy - in.area.xy - half) - half + radius;
    let outside = length(max(beyond, vec2f(0.0))) + min(max(beyond.x, beyond.y), 0.0) - radius;
    let cover = saturate(0.5 - outside) * select(1.0, saturate(0.5 + outside + in.edge.y), in.edge.y > 0.0);
    return in.color * textureSample(picture, smooth_sampler, (in.at.xy - in.area.xy) / in.area.zw)
        * vec4f(1.0, 1.0, 1.0, cover);
}
