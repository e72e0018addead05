// Ambient occlusion, from the depths of the opaque things. It is drawn at half the view's size, and then blurred.

@group(1) @binding(0) var source: texture_2d<f32>;
@group(1) @binding(1) var texel_sampler: sampler;

@vertex
fn occlusion_vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(screen_corner(index), 0.0, 1.0);
}

// The point that a pixel shows, in metres to the right of the camera, below it and ahead of it.
fn point_at(wanted: vec2f) -> vec3f {
    let pixel = floor(clamp(wanted, vec2f(0.0), frame.view.xy - 1.0));
    let ahead = distance_of_depth(textureSampleLevel(source, texel_sampler, (pixel + 0.5) / frame.view.xy, 0.0).r);
    return vec3f(((pixel + 0.5) / frame.view.xy * 2.0 - 1.0) * frame.lens.zw * select(ahead, 1.0, ORTHOGRAPHIC), ahead);
}

// The step to the next pixel of the same surface. At an outline, that is the neighbour that is nearer in depth.
fn slope(pixel: vec2f, here: vec3f, step: vec2f) -> vec3f {
    let after = point_at(pixel + step) - here;
    let before = here - point_at(pixel - step);
    let is_last = any(pixel + step >= frame.view.xy);
    let is_first = any(pixel - step < vec2f(0.0));
    return select(after, before, is_last || (!is_first && abs(before.z) < abs(after.z)));
}

@fragment
fn occlusion_fragment(@builtin(position) clip: vec4f) -> @location(0) vec4f {
    let pixel = floor(clip.xy) * 2.0;
    let here = point_at(pixel);
    let normal = unit(cross(slope(pixel, here, vec2f(0.0, 1.0)), slope(pixel, here, vec2f(1.0, 0.0))));
    let pixels_a_metre = frame.view.y / (2.0 * frame.lens.w * select(here.z, 1.0, ORTHOGRAPHIC));
    let reach = min(frame.occlusion.y * pixels_a_metre, frame.view.y * 0.2);
    let radius = reach / pixels_a_metre;
    // Each texel of a square of 4 by 4 turns the spiral of samples differently, and the blur takes in one such square.
    let cell = vec2u(clip.xy) & vec2u(3u);
    let variant = (f32(cell.x * 4u + cell.y) + 0.5) / 16.0;
    let start = f32(((cell.x * 4u + cell.y) * 7u) & 15u) * PI / 8.0;
    var direction = vec2f(cos(start), sin(start));
    // Turns by the golden angle.
    let turn = mat2x2f(-0.737369, 0.67549, -0.67549, -0.737369);
    var hidden = 0.0;
    for (var index = 0.0; index < frame.occlusion.z; index += 1.0) {
        let offset = point_at(pixel + 0.5 + direction * (1.5 + reach * (index + variant) / frame.occlusion.z)) - here;
        let squared = max(dot(offset, offset), 1e-10);
        let rise = (dot(offset, normal) - here.z * 0.0005) * inverseSqrt(squared);
        hidden += saturate(rise - 0.1) * saturate(1.5 - squared / (radius * radius));
        direction = turn * direction;
    }
    let openness = exp(-hidden / frame.occlusion.z * 4.0 * frame.occlusion.x);
    return vec4f(openness, min(here.z, 60000.0), 0.0, 1.0);
}

@fragment
fn blur_fragment(@builtin(position) clip: vec4f) -> @location(0) vec4f {
    let last = vec2i(textureDimensions(source)) - 1;
    let ahead = textureLoad(source, vec2i(clip.xy), 0).g;
    let tolerance = frame.occlusion.y * 0.25 + ahead * 0.02;
    var sum = vec2f(0.0);
    for (var index = 0; index < 16; index++) {
        let place = vec2i(clip.xy) + vec2i(index & 3, index >> 2u) - 2;
        let texel = textureLoad(source, clamp(place, vec2i(0), last), 0).rg;
        sum += vec2f(texel.r, 1.0) * saturate(1.0 - abs(texel.g - ahead) / tolerance);
    }
    return vec4f(sum.x / sum.y, ahead, 0.0, 1.0);
}
