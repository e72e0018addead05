// What is the same for all that one camera draws, and the light that reaches a place.

struct Lamp {
    // w is the range, or 0 for a sun.
    position: vec4f,
    // w is the cosine of half a spot's angle, or -2 for no cone.
    direction: vec4f,
    // w is 1 if it casts the shadows.
    color: vec4f,
}

struct Frame {
    clip_from_world: mat4x4f,
    shadow_from_world: array<mat4x4f, 3>,
    // The width of each cascade's texels in metres.
    shadow_texels: vec4f,
    // The rays through the view's centre, and from there to its right and top edges. w is 1 if it is orthographic.
    forward: vec4f,
    right: vec4f,
    up: vec4f,
    // w is the strength of ambient light.
    eye: vec4f,
    zenith: vec4f,
    horizon: vec4f,
    ground: vec4f,
    // w is its density.
    fog: vec4f,
    // Of lamps, and of cascades.
    counts: vec4u,
    lamps: array<Lamp, 32>,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<uniform> cascade_from_world: mat4x4f;
@group(2) @binding(0) var shadow_maps: texture_depth_2d_array;
@group(2) @binding(1) var shadow_sampler: sampler_comparison;

// `height` is the Y of a direction.
fn sky(height: f32) -> vec3f {
    let above = height > 0.0;
    return mix(frame.horizon.rgb, select(frame.ground.rgb, frame.zenith.rgb, above), 1.0 - exp(-abs(height) * select(18.0, 4.0, above)));
}

// The sky's light on a matte surface. Some of the ground's is that of sunlit things, so it is not quite the sky's mean.
fn ambient(height: f32) -> vec3f {
    let above = mix(frame.horizon.rgb, frame.zenith.rgb, 0.35);
    return mix(mix(frame.ground.rgb, frame.horizon.rgb, 0.25), above, height * 0.5 + 0.5);
}

fn sunlight(world: vec3f, normal: vec3f) -> f32 {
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

