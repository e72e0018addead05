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
    shadow_from_world: mat4x4f,
    // The rays through the view's centre, and from there to its right and top edges.
    forward: vec4f,
    right: vec4f,
    up: vec4f,
    // w is the width of a shadow texel in metres.
    eye: vec4f,
    lamp_count: vec4u,
    lamps: array<Lamp, 32>,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(1) @binding(0) var shadow_map: texture_depth_2d;
@group(1) @binding(1) var shadow_sampler: sampler_comparison;

const ZENITH = vec3f(0.055, 0.11, 0.24);
const HORIZON = vec3f(0.26, 0.33, 0.43);
const NADIR = vec3f(0.035, 0.04, 0.05);

fn encode(linear: vec3f) -> vec3f {
    // Bright colours roll off instead of clipping.
    let over = max(linear - 0.8, vec3f(0.0));
    let c = max(linear - over + 0.2 * over / (over + 0.2), vec3f(0.0));
    return select(1.055 * pow(c, vec3f(1.0 / 2.4)) - 0.055, 12.92 * c, c <= vec3f(0.0031308));
}

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) x: vec3f,
    @location(3) y: vec3f,
    @location(4) z: vec3f,
    @location(5) origin: vec3f,
    @location(6) color: vec3f,
}

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    @location(1) normal: vec3f,
    @location(2) @interpolate(flat) color: vec3f,
}

// A mirrored primitive would be inside out. Each is symmetric in X, so mirroring that too puts it right.
fn axes(in: Vertex) -> mat3x3f {
    return mat3x3f(select(in.x, -in.x, dot(cross(in.x, in.y), in.z) < 0.0), in.y, in.z);
}

@vertex
fn shadow_vertex(in: Vertex) -> @builtin(position) vec4f {
    return frame.shadow_from_world * vec4f(axes(in) * in.position + in.origin, 1.0);
}

@vertex
fn mesh_vertex(in: Vertex) -> Surface {
    let m = axes(in);
    let world = m * in.position + in.origin;
    let normal = mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])) * in.normal;
    return Surface(frame.clip_from_world * vec4f(world, 1.0), world, normalize(normal), in.color);
}

fn sunlight(world: vec3f, normal: vec3f) -> f32 {
    let at = frame.shadow_from_world * vec4f(world + normal * frame.eye.w * 2.5, 1.0);
    let uv = at.xy * vec2f(0.5, -0.5) + 0.5;
    let step = 0.6 / vec2f(textureDimensions(shadow_map));
    var lit = textureSampleCompareLevel(shadow_map, shadow_sampler, uv + step, at.z);
    lit += textureSampleCompareLevel(shadow_map, shadow_sampler, uv - step, at.z);
    lit += textureSampleCompareLevel(shadow_map, shadow_sampler, uv + vec2f(step.x, -step.y), at.z);
    lit += textureSampleCompareLevel(shadow_map, shadow_sampler, uv + vec2f(-step.x, step.y), at.z);
    return mix(lit / 4.0, 1.0, smoothstep(0.9, 1.0, max(abs(at.x), abs(at.y))));
}

@fragment
fn mesh_fragment(in: Surface) -> @location(0) vec4f {
    let normal = normalize(in.normal);
    let to_eye = normalize(frame.eye.xyz - in.world);
    var diffuse = mix(vec3f(0.09, 0.085, 0.08), vec3f(0.2, 0.23, 0.29), normal.y * 0.5 + 0.5);
    var shine = vec3f(0.0);
    for (var index = 0u; index < frame.lamp_count.x; index++) {
        let lamp = frame.lamps[index];
        var to_lamp = -lamp.direction.xyz;
        var strength = 1.0;
        if lamp.position.w > 0.0 {
            let offset = lamp.position.xyz - in.world;
            let squared = max(dot(offset, offset), 0.01);
            let reach = squared / (lamp.position.w * lamp.position.w);
            let window = saturate(1.0 - reach * reach);
            to_lamp = offset * inverseSqrt(squared);
            let cone = smoothstep(lamp.direction.w, mix(lamp.direction.w, 1.0, 0.2), dot(-to_lamp, lamp.direction.xyz));
            strength = window * window * cone / squared;
        } else if lamp.color.w > 0.0 {
            strength = sunlight(in.world, normal);
        }
        let light = lamp.color.rgb * strength * saturate(dot(normal, to_lamp));
        diffuse += light;
        shine += light * 0.15 * pow(saturate(dot(normal, normalize(to_lamp + to_eye))), 48.0);
    }
    return vec4f(encode(in.color * diffuse + shine), 1.0);
}

struct Screen {
    @builtin(position) clip: vec4f,
    @location(0) ray: vec3f,
}

@vertex
fn screen_vertex(@builtin(vertex_index) index: u32) -> Screen {
    let at = vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
    return Screen(vec4f(at, 0.0, 1.0), frame.forward.xyz + frame.right.xyz * at.x + frame.up.xyz * at.y);
}

@fragment
fn sky_fragment(in: Screen) -> @location(0) vec4f {
    let height = normalize(in.ray).y;
    let sky = mix(HORIZON, select(NADIR, ZENITH, height > 0.0), 1.0 - exp(-abs(height) * select(18.0, 4.0, height > 0.0)));
    return vec4f(encode(sky), 1.0);
}

struct GridPixel {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

fn lines(at: vec2f, pixel: vec2f, spacing: f32) -> f32 {
    let distance = abs(fract(at / spacing + 0.5) - 0.5) * spacing / pixel;
    return (1.0 - saturate(min(distance.x, distance.y))) * (1.0 - smoothstep(0.04, 0.25, max(pixel.x, pixel.y) / spacing));
}

@fragment
fn grid_fragment(in: Screen) -> GridPixel {
    let along = -frame.eye.y / in.ray.y;
    let world = frame.eye.xyz + in.ray * along;
    let pixel = max(fwidth(world.xz), vec2f(1e-6));
    let alpha = max(lines(world.xz, pixel, 1.0) * 0.13, max(lines(world.xz, pixel, 10.0), lines(world.xz, pixel, 100.0)) * 0.24);
    let axis = (1.0 - saturate(abs(world.xz) / pixel / 1.2)) * 0.7;
    var color = vec4f(0.85, 0.88, 0.95, alpha);
    color = select(color, vec4f(0.93, 0.33, 0.33, axis.y), axis.y > alpha);
    color = select(color, vec4f(0.3, 0.55, 1.0, axis.x), axis.x > color.a);
    color.a *= select(0.0, smoothstep(0.0, 0.12, abs(normalize(in.ray).y)), along > 0.0);
    // A little nearer than it is, so that it does not flicker against a floor at the same height.
    let clip = frame.clip_from_world * vec4f(frame.eye.xyz + in.ray * along * 0.996, 1.0);
    return GridPixel(color, saturate(clip.z / clip.w));
}
