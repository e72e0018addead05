// A custom shader's effect on all that a camera has drawn.

@group(1) @binding(0) var<uniform> effect_values: array<vec4f, 16>;

// One pixel of a camera's view.
struct Pixel {
    color: vec3f,
    screen: vec2f,
}

@vertex
fn effect_vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(screen_corner(index), 0.0, 1.0);
}

@fragment
fn effect_fragment(@builtin(position) clip: vec4f) -> @location(0) vec4f {
    load_parameters(0u);
    let screen = clip.xy / frame.view.xy;
    return vec4f(clamp(effect_hook(Pixel(scene_color(screen, 0.0), screen)), vec3f(0.0), vec3f(1000.0)), 1.0);
}
