// Meshes, with metallic-roughness materials.

override COLOR_MAP = false;
override OTHER_MAPS = false;
override MASKED = false;
override TRANSPARENT = false;
override FACES_CAMERA = false;
override LACKS_NORMALS = false;
override DOUBLE_SIDED = false;
override UNLIT = false;
override EMISSIVE = false;
override METRE_GRID = false;

struct Material {
    color: vec4f,
    // w is the alpha below which a masked surface is cut away.
    emission: vec4f,
    // Metal, roughness, and the strengths of the normal and occlusion maps.
    factors: vec4f,
    // For each map, a 2×2 matrix, then an offset and the index of its set of texture coordinates.
    uv_transforms: array<vec4f, 10>,
}

@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var color_map: texture_2d<f32>;
@group(1) @binding(2) var color_sampler: sampler;
@group(1) @binding(3) var emission_map: texture_2d<f32>;
@group(1) @binding(4) var emission_sampler: sampler;
@group(1) @binding(5) var metal_map: texture_2d<f32>;
@group(1) @binding(6) var metal_sampler: sampler;
@group(1) @binding(7) var normal_map: texture_2d<f32>;
@group(1) @binding(8) var normal_sampler: sampler;
@group(1) @binding(9) var occlusion_map: texture_2d<f32>;
@group(1) @binding(10) var occlusion_sampler: sampler;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uvs: vec4f,
    @location(3) color: vec4f,
    @location(4) x: vec3f,
    @location(5) y: vec3f,
    @location(6) z: vec3f,
    @location(7) origin: vec3f,
    @location(8) tint: vec4f,
}

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    @location(1) normal: vec3f,
    @location(2) uvs: vec4f,
    @location(3) color: vec4f,
    // In metres along the mesh's own axes, from where a Cube has a corner.
    @location(4) metres: vec3f,
}

fn transformed(in: Vertex, clip_from_world: mat4x4f) -> Surface {
    var world = mat3x3f(in.x, in.y, in.z) * in.position + in.origin;
    if FACES_CAMERA {
        let across = in.position.xy * vec2f(length(in.x), length(in.y));
        world = in.origin + normalize(frame.right.xyz) * across.x + normalize(frame.up.xyz) * across.y;
    }
    let cofactors = mat3x3f(cross(in.y, in.z), cross(in.z, in.x), cross(in.x, in.y));
    let normal = cofactors * in.normal * select(1.0, -1.0, dot(cofactors[2], in.z) < 0.0);
    var metres = vec3f(0.0);
    if METRE_GRID {
        metres = (in.position + 0.5) * vec3f(length(in.x), length(in.y), length(in.z));
    }
    return Surface(clip_from_world * vec4f(world, 1.0), world, unit(normal), in.uvs,
        in.color * in.tint * material.color, metres);
}

@vertex
fn mesh_vertex(in: Vertex) -> Surface {
    return transformed(in, frame.clip_from_world);
}

@vertex
fn shadow_vertex(in: Vertex) -> Surface {
    return transformed(in, cascade_from_world);
}

fn uv_of(in: Surface, map: u32) -> vec2f {
    let turn = material.uv_transforms[map * 2u];
    let rest = material.uv_transforms[map * 2u + 1u];
    return mat2x2f(turn.xy, turn.zw) * select(in.uvs.xy, in.uvs.zw, rest.z > 0.5) + rest.xy;
}

fn color_of(in: Surface) -> vec4f {
    if COLOR_MAP {
        return in.color * textureSample(color_map, color_sampler, uv_of(in, 0u));
    }
    return in.color;
}

@fragment
fn shadow_fragment(in: Surface) {
    if color_of(in).a < material.emission.w {
        discard;
    }
}

// The directions of U and V come from how they change across the screen, so meshes need no tangents.
fn mapped_normal(in: Surface, normal: vec3f, side: f32) -> vec3f {
    let uv = uv_of(in, 3u);
    let bump = textureSample(normal_map, normal_sampler, uv).xyz * 2.0 - 1.0;
    let winding = sign(dpdx(uv).x * dpdy(uv).y - dpdy(uv).x * dpdx(uv).y) * side;
    let along_u = (dpdx(in.world) * dpdy(uv).y - dpdy(in.world) * dpdx(uv).y) * winding;
    let along_v = (dpdy(in.world) * dpdx(uv).x - dpdx(in.world) * dpdy(uv).x) * winding;
    if material.factors.z == 0.0 || winding == 0.0 {
        return normal;
    }
    let right = normalize(along_u - normal * dot(normal, along_u));
    // V runs down the picture, and a normal map's green points up it.
    let up = -normalize(along_v - normal * dot(normal, along_v));
    return normalize((right * bump.x + up * bump.y) * material.factors.z + normal * bump.z);
}

// GGX, with the height-correlated Smith term approximated. It is multiplied by π, so that a light of 1 gives white.
fn specular(normal: vec3f, to_eye: vec3f, to_light: vec3f, roughness: f32, f0: vec3f) -> vec3f {
    let half = unit(to_eye + to_light);
    let width = max(roughness * roughness, 0.004);
    let facing = saturate(dot(normal, half));
    let distribution = facing * facing * (width * width - 1.0) + 1.0;
    let angles = vec2f(saturate(dot(normal, to_eye)), saturate(dot(normal, to_light)));
    let occluded = 2.0 * max(mix(2.0 * angles.x * angles.y, angles.x + angles.y, width), 1e-4);
    return mix(f0, vec3f(1.0), fifth_power(1.0 - saturate(dot(to_eye, half))))
        * (width * width / (distribution * distribution * occluded));
}

fn fifth_power(x: f32) -> f32 {
    return x * x * x * x * x;
}

// How much of a pixel is covered by lines that are `spacing` apart. They fade out before they are too close to draw.
fn grid_lines(place: vec2f, pixel: vec2f, spacing: f32, width: f32) -> f32 {
    let away = abs(fract(place / spacing + 0.5) - 0.5) * spacing;
    let drawn = max(vec2f(width), pixel);
    let cover = saturate((drawn / 2.0 - away) / pixel + 0.5) * sqrt(width / drawn);
    let faded = cover * saturate(2.0 - pixel / spacing * 6.0);
    return max(faded.x, faded.y);
}

// Squares of a metre, ruled in quarters, on the two axes that lie most nearly in the surface.
fn metre_grid(metres: vec3f) -> f32 {
    // The weights settle which axes a slope of 45 degrees gets.
    let facing = abs(cross(dpdx(metres), dpdy(metres))) * vec3f(1.0, 1.1, 1.05);
    let is_level = facing.y >= max(facing.x, facing.z);
    let faces_x = facing.x > facing.z;
    let change = max(fwidth(metres), vec3f(1e-6));
    let place = select(select(metres.xy, metres.zy, faces_x), metres.xz, is_level);
    let pixel = select(select(change.xy, change.zy, faces_x), change.xz, is_level);
    let wave = clamp((abs(fract(place / 2.0 - 0.25) - 0.5) - 0.25) * 4.0 / pixel, vec2f(-1.0), vec2f(1.0));
    let squares = 0.93 + 0.07 * wave.x * wave.y;
    return squares * (1.0 - max(0.6 * grid_lines(place, pixel, 1.0, 0.025), 0.25 * grid_lines(place, pixel, 0.25, 0.008)));
}

@fragment
fn mesh_fragment(in: Surface, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    var color = color_of(in);
    if METRE_GRID {
        color = vec4f(color.rgb * metre_grid(in.metres), color.a);
    }
    let side = select(1.0, -1.0, DOUBLE_SIDED && !is_front);
    var smooth_normal = in.normal * side;
    if LACKS_NORMALS {
        smooth_normal = select(cross(dpdy(in.world), dpdx(in.world)), smooth_normal, dot(in.normal, in.normal) > 1e-8);
    }
    smooth_normal = unit(smooth_normal);
    var normal = smooth_normal;
    var emission = select(vec3f(0.0), material.emission.rgb, EMISSIVE);
    var metal_rough = material.factors.xy;
    var occlusion = 1.0;
    if OTHER_MAPS {
        emission *= textureSample(emission_map, emission_sampler, uv_of(in, 1u)).rgb;
        metal_rough *= textureSample(metal_map, metal_sampler, uv_of(in, 2u)).bg;
        occlusion = mix(1.0, textureSample(occlusion_map, occlusion_sampler, uv_of(in, 4u)).r, material.factors.w);
        normal = mapped_normal(in, normal, side);
    }
    if MASKED && color.a < material.emission.w {
        discard;
    }
    let to_eye = select(unit(frame.eye.xyz - in.world), -frame.forward.xyz, ORTHOGRAPHIC);
    let diffuse = color.rgb * (1.0 - metal_rough.x);
    let f0 = mix(vec3f(0.04), color.rgb, metal_rough.x);
    let height = reflect(-to_eye, normal).y;
    let fresnel = mix(f0, max(f0, vec3f(1.0 - metal_rough.y)), fifth_power(1.0 - saturate(dot(normal, to_eye))));
    var light = (diffuse * ambient(normal.y) + fresnel * mix(sky(height), ambient(height), metal_rough.y))
        * frame.eye.w * occlusion;
    var sun = frame.lights[0].color.rgb;
    if SHADOWS {
        sun *= shadow_factor(in.world, smooth_normal);
    }
    let to_sun = -frame.lights[0].direction.xyz;
    light += sun * saturate(dot(normal, to_sun)) * (diffuse + specular(normal, to_eye, to_sun, metal_rough.y, f0));
    for (var index = 1u; MORE_LIGHTS && index < frame.counts.x; index++) {
        let source = frame.lights[index];
        var to_light = -source.direction.xyz;
        var strength = 1.0;
        if source.position.w > 0.0 {
            let offset = source.position.xyz - in.world;
            let squared = max(dot(offset, offset), 0.01);
            let reach = squared / (source.position.w * source.position.w);
            let window = saturate(1.0 - reach * reach);
            to_light = offset * inverseSqrt(squared);
            let cone = smoothstep(source.direction.w, mix(source.direction.w, 1.0, 0.2), dot(-to_light,
                source.direction.xyz));
            strength = window * window * cone / squared;
        }
        light += source.color.rgb * strength * saturate(dot(normal, to_light)) * (diffuse + specular(normal,
            to_eye, to_light, metal_rough.y, f0));
    }
    var lit = select(light + emission, color.rgb, UNLIT);
    if FOG {
        lit = mix(frame.fog.rgb, lit, exp(-frame.fog.w * distance(frame.eye.xyz, in.world)));
    }
    // The light is kept within the range of a half float.
    return vec4f(clamp(lit, vec3f(0.0), vec3f(1000.0)), select(1.0, color.a, TRANSPARENT));
}

