// What earlier passes have drawn, and the functions that surfaces and screen effects share.

@group(2) @binding(0) var sun_maps: texture_depth_2d_array;
@group(2) @binding(1) var lamp_maps: texture_depth_2d_array;
@group(2) @binding(2) var shadow_sampler: sampler_comparison;
// At half the view's size: how open each place is, and its distance from the camera.
@group(2) @binding(3) var openness_map: texture_2d<f32>;
@group(2) @binding(4) var opaque_depths: texture_2d<f32>;
// A copy of the light that has been drawn so far, with mipmaps.
@group(2) @binding(5) var scene_copy: texture_2d<f32>;
@group(2) @binding(6) var scene_sampler: sampler;
@group(2) @binding(7) var texel_sampler: sampler;

fn game_time() -> f32 {
    return frame.view.z;
}

fn view_size() -> vec2f {
    return frame.view.xy;
}

fn camera_position() -> vec3f {
    return frame.eye.xyz;
}

fn scene_color(screen: vec2f, blur: f32) -> vec3f {
    return textureSampleLevel(scene_copy, scene_sampler, screen, blur).rgb;
}

fn scene_depth(screen: vec2f) -> f32 {
    return distance_of_depth(textureSampleLevel(opaque_depths, texel_sampler, screen, 0.0).r);
}

// It uses only whole numbers, so that every GPU gives the same pattern.
fn lattice_value(cell: vec3i) -> f32 {
    let parts = bitcast<vec3u>(cell) * vec3u(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du);
    var mixed = parts.x ^ parts.y ^ parts.z;
    mixed = (mixed ^ (mixed >> 15u)) * 0x2c1b3c6du;
    mixed = (mixed ^ (mixed >> 13u)) * 0x297a2d39u;
    return f32(mixed >> 8u) / 16777216.0;
}

fn lattice_square(cell: vec3i, blend: vec2f) -> f32 {
    return mix(mix(lattice_value(cell), lattice_value(cell + vec3i(1, 0, 0)), blend.x),
        mix(lattice_value(cell + vec3i(0, 1, 0)), lattice_value(cell + vec3i(1, 1, 0)), blend.x), blend.y);
}

fn noise(place: vec3f) -> f32 {
    let cell = vec3i(floor(place));
    let blend = smoothstep(vec3f(0.0), vec3f(1.0), fract(place));
    return mix(lattice_square(cell, blend.xy), lattice_square(cell + vec3i(0, 0, 1), blend.xy), blend.z);
}
