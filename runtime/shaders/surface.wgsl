// The pixels of meshes, with metallic-roughness materials.

override COLOR_MAP = false;
override OTHER_MAPS = false;
override MASKED = false;
override TRANSPARENT = false;
override GLASS = false;
// Whether it is drawn after the opaque things, and so is not among their depths.
override LATE = false;
override LACKS_NORMALS = false;
override DOUBLE_SIDED = false;
override UNLIT = false;
override EMISSIVE = false;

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

// One pixel of a mesh, before it is lit.
struct Surface {
    color: vec4f,
    emission: vec3f,
    metallic: f32,
    roughness: f32,
    transmission: f32,
    occlusion: f32,
    normal: vec3f,
    position: vec3f,
    local: vec3f,
    uv: vec2f,
    to_eye: vec3f,
    screen: vec2f,
    depth: f32,
    is_front: bool,
}

fn sample_color_map(uv: vec2f) -> vec4f {
    return textureSample(color_map, color_sampler, uv);
}

fn sample_emission_map(uv: vec2f) -> vec4f {
    return textureSample(emission_map, emission_sampler, uv);
}

fn sample_normal_map(uv: vec2f) -> vec4f {
    return textureSample(normal_map, normal_sampler, uv);
}

fn uv_of(in: Varyings, map: u32) -> vec2f {
    let turn = material.uv_transforms[map * 2u];
    let rest = material.uv_transforms[map * 2u + 1u];
    let tiling = select(1.0, material_value(in.row, 2u).z, OWN_VALUES);
    return mat2x2f(turn.xy, turn.zw) * select(in.uvs.xy, in.uvs.zw, rest.z > 0.5) * tiling + rest.xy;
}

// The directions of U and V come from how they change across the screen, so meshes need no tangents.
fn mapped_normal(in: Varyings, normal: vec3f, side: f32) -> vec3f {
    let uv = uv_of(in, 3u);
    let bump = textureSample(normal_map, normal_sampler, uv).xyz * 2.0 - 1.0;
    let winding = sign(dpdx(uv).x * dpdy(uv).y - dpdy(uv).x * dpdx(uv).y) * side;
    let along_u = (dpdx(in.world) * dpdy(uv).y - dpdy(in.world) * dpdx(uv).y) * winding;
    let along_v = (dpdy(in.world) * dpdx(uv).x - dpdx(in.world) * dpdy(uv).x) * winding;
    if material.factors.x == 0.0 || winding == 0.0 {
        return normal;
    }
    let right = normalize(along_u - normal * dot(normal, along_u));
    // V runs down the picture, and a normal map's green points up it.
    let up = -normalize(along_v - normal * dot(normal, along_v));
    return normalize((right * bump.x + up * bump.y) * material.factors.x + normal * bump.z);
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

// The normal of the mesh itself, on the side that is seen.
fn facing_of(in: Varyings, is_front: bool) -> vec3f {
    let normal = in.normal * select(1.0, -1.0, DOUBLE_SIDED && !is_front);
    if LACKS_NORMALS {
        return unit(select(cross(dpdy(in.world), dpdx(in.world)), normal, dot(in.normal, in.normal) > 1e-8));
    }
    return unit(normal);
}

// The surface as its material and its custom shader describe it. Where it is cut away, this discards the pixel.
fn described(in: Varyings, facing: vec3f, is_front: bool) -> Surface {
    let glow = material_value(in.row, 1u);
    let factors = material_value(in.row, 2u);
    var s: Surface;
    s.color = in.color;
    s.emission = select(vec3f(0.0), glow.rgb, EMISSIVE);
    s.metallic = factors.x;
    s.roughness = factors.y;
    s.transmission = select(0.0, factors.w, GLASS);
    s.occlusion = 1.0;
    s.normal = facing;
    s.position = in.world;
    s.local = in.local;
    s.uv = in.uvs.xy;
    s.to_eye = select(unit(frame.eye.xyz - in.world), -frame.forward.xyz, ORTHOGRAPHIC);
    s.screen = in.clip.xy / frame.view.xy;
    s.depth = dot(in.world - frame.eye.xyz, frame.forward.xyz);
    s.is_front = is_front;
    if COLOR_MAP {
        s.color *= sample_color_map(uv_of(in, 0u));
    }
    if METRE_GRID {
        s.color = vec4f(s.color.rgb * metre_grid(in.metres), s.color.a);
    }
    if OTHER_MAPS {
        s.emission *= sample_emission_map(uv_of(in, 1u)).rgb;
        let metal_rough = textureSample(metal_map, metal_sampler, uv_of(in, 2u)).bg;
        s.metallic *= metal_rough.x;
        s.roughness *= metal_rough.y;
        s.occlusion = mix(1.0, textureSample(occlusion_map, occlusion_sampler, uv_of(in, 4u)).r, material.factors.y);
        s.normal = mapped_normal(in, facing, select(1.0, -1.0, DOUBLE_SIDED && !is_front));
    }
    load_parameters(in.row);
    s = surface_hook(s);
    if MASKED && s.color.a < glow.w {
        discard;
    }
    return s;
}

// What is seen through glass: the scene behind it, bent by its thickness and blurred by its roughness.
fn transmitted_light(s: Surface) -> vec3f {
    let bent = refract(-s.to_eye, s.normal, 1.0 / material.factors.z);
    let clip = frame.clip_from_world * vec4f(s.position + bent * material.factors.w, 1.0);
    let screen = clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5;
    let blur = log2(max(frame.view.y * s.roughness * s.roughness * 0.1, 1.0));
    return scene_color(screen, blur) * s.color.rgb * (1.0 - s.metallic) * s.transmission * (1.0 - sky_reflectance(s));
}

@fragment
fn depth_fragment(in: Varyings, @builtin(front_facing) is_front: bool) {
    _ = described(in, facing_of(in, is_front), is_front);
}

@fragment
fn mesh_fragment(in: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let facing = facing_of(in, is_front);
    let s = described(in, facing, is_front);
    var lit = s.color.rgb;
    if !UNLIT {
        lit = reflected_light(s, facing, !LATE) + s.emission;
        if GLASS {
            lit += transmitted_light(s);
        }
    }
    if FOG {
        lit = mix(frame.fog.rgb, lit, exp(-frame.fog.w * distance(frame.eye.xyz, in.world)));
    }
    // The light is kept within the range of a half float.
    return vec4f(clamp(lit, vec3f(0.0), vec3f(1000.0)), select(1.0, saturate(s.color.a), TRANSPARENT));
}
