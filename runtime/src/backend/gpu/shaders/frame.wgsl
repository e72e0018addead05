// What is the same for all that one camera draws, and the light that reaches a place.

// The first light is always a sun, black if the scene has none. Only that light casts shadows.
override SHADOWS = false;
override MORE_LIGHTS = false;
override FOG = false;
override ORTHOGRAPHIC = false;

struct Light {
    // w is the range, or 0 for a sun.
    position: vec4f,
    // w is the cosine of half a spot's angle, or -2 for no cone.
    direction: vec4f,
    color: vec4f,
}

struct Frame {
    clip_from_world: mat4x4f,
    shadow_from_world: array<mat4x4f, 3>,
    // The width of each cascade's texels in metres.
    shadow_texels: vec4f,
    // The rays through the view's centre, and from there to its right and top edges.
    forward: vec4f,
    right: vec4f,
    up: vec4f,
    // The camera's position. w is the strength of ambient light.
    eye: vec4f,
    zenith: vec4f,
    horizon: vec4f,
    ground: vec4f,
    // The sky's light on a diffuse surface that is upright, and what facing up adds to it.
    ambient: array<vec4f, 2>,
    // The fog's colour. w is its density.
    fog: vec4f,
    // x is the number of lights, and y the number of shadow cascades.
    counts: vec4u,
    lights: array<Light, 32>,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<uniform> cascade_from_world: mat4x4f;
@group(2) @binding(0) var shadow_maps: texture_depth_2d_array;
@group(2) @binding(1) var shadow_sampler: sampler_comparison;

// The sky's colour in a direction whose Y is `height`.
fn sky(height: f32) -> vec3f {
    let above = height > 0.0;
    return mix(frame.horizon.rgb, select(frame.ground.rgb, frame.zenith.rgb, above), 1.0 - exp(-abs(height)
        * select(18.0, 4.0, above)));
}

fn ambient(height: f32) -> vec3f {
    return frame.ambient[0].rgb + frame.ambient[1].rgb * height;
}

// Like `normalize`, but it divides only once, and keeps a zero vector finite.
fn unit(v: vec3f) -> vec3f {
    return v * inverseSqrt(max(dot(v, v), 1e-30));
}

// How much of the sun reaches a point: 0 in shadow, and 1 in full light.
fn shadow_factor(world: vec3f, normal: vec3f) -> f32 {
    for (var index = 0u; index < frame.counts.y; index++) {
        let at = frame.shadow_from_world[index] * vec4f(world + normal * frame.shadow_texels[index] * 2.5, 1.0);
        let edge = max(abs(at.x), abs(at.y));
        if edge < 0.9 || index + 1u == frame.counts.y {
            let uv = at.xy * vec2f(0.5, -0.5) + 0.5;
            let step = 0.6 / vec2f(textureDimensions(shadow_maps));
            var lit = textureSampleCompareLevel(shadow_maps, shadow_sampler, uv + step, index, at.z);
            lit += textureSampleCompareLevel(shadow_maps, shadow_sampler, uv - step, index, at.z);
            lit += textureSampleCompareLevel(shadow_maps, shadow_sampler, uv + vec2f(step.x, -step.y), index, at.z);
            lit += textureSampleCompareLevel(shadow_maps, shadow_sampler, uv + vec2f(-step.x, step.y), index, at.z);
            return mix(lit / 4.0, 1.0, smoothstep(0.9, 1.0, edge));
        }
    }
    return 1.0;
}

