// What is the same for all that one camera draws.

override FOG = false;
override ORTHOGRAPHIC = false;
override SKY_PICTURE = false;

const PI = 3.14159265;

struct PackedLight {
    // w is the range, or 0 for a sun.
    position: vec4f,
    // w is the cosine of half a spot's angle, or -2 for no cone.
    direction: vec4f,
    color: vec4f,
    // The first layer of a lamp's shadow maps, or -1. Then the tangent of half a map's angle, and whether it has six.
    shadow: vec4f,
}

struct PackedInterior {
    // For each of the box's axes, its direction, and how far along that the world's origin is from the box's centre.
    axes: array<vec4f, 3>,
    // Half of its size. w is the width of its fade.
    half_size: vec4f,
    ambient: vec4f,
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
    // The view's size in pixels, and the game's time.
    view: vec4f,
    // The near and far distances, and half the width and height that are seen one metre ahead.
    lens: vec4f,
    // The cosine and sine of the sky picture's turn, and its brightness.
    sky_picture: vec4f,
    // The strength of ambient occlusion, its radius, and the number of its samples.
    occlusion: vec4f,
    // The table's row of the first cluster, where the slices begin, and how many there are each time distance doubles.
    clusters: vec4f,
    // The numbers of lights, of shadow cascades and of interiors.
    counts: vec4u,
    interiors: array<PackedInterior, 16>,
    lights: array<PackedLight, 32>,
}

@group(0) @binding(0) var<uniform> frame: Frame;
// From the world to the map that a pass of depths is drawing.
@group(0) @binding(1) var<uniform> map_from_world: mat4x4f;
// Joints, entities' parameters and lamps. They are in a texture, since WebGL2 has no storage buffers.
@group(0) @binding(2) var table: texture_2d<f32>;
@group(0) @binding(3) var sky_panorama: texture_2d<f32>;
// The panorama as surfaces reflect it. Each of its mipmaps is for a rougher surface.
@group(0) @binding(4) var sky_reflections: texture_2d<f32>;
@group(0) @binding(5) var sky_sampler: sampler;

fn table_row(index: u32) -> vec4f {
    return textureLoad(table, vec2u(index & 1023u, index >> 10u), 0);
}

// Like `normalize`, but it divides only once, and keeps a zero vector finite.
fn unit(v: vec3f) -> vec3f {
    return v * inverseSqrt(max(dot(v, v), 1e-30));
}

// How many metres ahead of the camera a value of the depth buffer is.
fn distance_of_depth(depth: f32) -> f32 {
    let near = frame.lens.x;
    let far = frame.lens.y;
    return select(far * near / (depth * (far - near) + near), far - depth * (far - near), ORTHOGRAPHIC);
}

// The middle of the panorama is towards -Z.
fn panorama_uv(direction: vec3f) -> vec2f {
    let turn = frame.sky_picture.xy;
    let level = vec2f(direction.x * turn.x - direction.z * turn.y, direction.x * turn.y + direction.z * turn.x);
    return vec2f(0.5 + atan2(level.x, 1e-9 - level.y) / (2.0 * PI), acos(clamp(direction.y, -1.0, 1.0)) / PI);
}

// The colour of a sky without a picture, in a direction whose Y is `height`.
fn sky_gradient(height: f32) -> vec3f {
    let above = height > 0.0;
    return mix(frame.horizon.rgb, select(frame.ground.rgb, frame.zenith.rgb, above), 1.0 - exp(-abs(height)
        * select(18.0, 4.0, above)));
}

// The sky in a direction, as a surface of this roughness reflects it. At 1, this is its diffuse light.
fn sky_color(direction: vec3f, roughness: f32) -> vec3f {
    if SKY_PICTURE {
        return textureSampleLevel(sky_reflections, sky_sampler, panorama_uv(direction), roughness * 5.0).rgb
            * frame.sky_picture.z;
    }
    let diffuse = frame.ambient[0].rgb + frame.ambient[1].rgb * direction.y;
    if roughness >= 1.0 {
        return diffuse;
    }
    return mix(sky_gradient(direction.y), diffuse, roughness);
}

// The corner of a triangle that covers the view, in clip space.
fn screen_corner(index: u32) -> vec2f {
    return vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
}
