// The light that reaches a surface.

// The first light is always a sun, black if the scene has none. No other sun casts shadows.
override NO_SUN = false;
override SUN_SHADOWS = false;
override LAMP_SHADOWS = false;
override MORE_LIGHTS = false;
override CLUSTERS = false;
override INTERIORS = false;
override AMBIENT_OCCLUSION = false;

const CLUSTER_GRID = vec3f(16.0, 9.0, 24.0);
const LAMP_NEAR = 0.05;

// One light, as it arrives at a surface.
struct Light {
    direction: vec3f,
    color: vec3f,
    shadow: f32,
}

// How much of the sun reaches a point: 0 in shadow, and 1 in full light.
fn sun_shadow(world: vec3f, normal: vec3f) -> f32 {
    for (var index = 0u; index < frame.counts.y; index++) {
        let at = frame.shadow_from_world[index] * vec4f(world + normal * frame.shadow_texels[index] * 2.5, 1.0);
        let edge = max(abs(at.x), abs(at.y));
        if edge < 0.9 || index + 1u == frame.counts.y {
            let uv = at.xy * vec2f(0.5, -0.5) + 0.5;
            let step = 0.6 / vec2f(textureDimensions(sun_maps));
            var lit = textureSampleCompareLevel(sun_maps, shadow_sampler, uv + step, index, at.z);
            lit += textureSampleCompareLevel(sun_maps, shadow_sampler, uv - step, index, at.z);
            lit += textureSampleCompareLevel(sun_maps, shadow_sampler, uv + vec2f(step.x, -step.y), index, at.z);
            lit += textureSampleCompareLevel(sun_maps, shadow_sampler, uv + vec2f(-step.x, step.y), index, at.z);
            return mix(lit / 4.0, 1.0, smoothstep(0.9, 1.0, edge));
        }
    }
    return 1.0;
}

// The same for a lamp. Its maps lie as `lamp_shadows.rs` draws them.
fn lamp_shadow(lamp: PackedLight, world: vec3f, normal: vec3f) -> f32 {
    let texel = 1.0 / f32(textureDimensions(lamp_maps).x);
    let straight = world - lamp.position.xyz;
    let offset = straight + normal * length(straight) * lamp.shadow.y * texel * 4.5;
    var axis = lamp.direction.xyz;
    var layer = lamp.shadow.x;
    if lamp.shadow.z > 0.5 {
        let size = abs(offset);
        let major = select(select(vec3f(0.0, 0.0, 1.0), vec3f(0.0, 1.0, 0.0), size.y >= size.z), vec3f(1.0, 0.0, 0.0),
            size.x >= max(size.y, size.z));
        let is_negative = dot(major, offset) < 0.0;
        axis = select(major, -major, is_negative);
        layer += dot(major, vec3f(0.0, 2.0, 4.0)) + f32(is_negative);
    }
    let right = unit(cross(axis, select(vec3f(0.0, 1.0, 0.0), vec3f(0.0, 0.0, 1.0), abs(axis.y) > 0.9)));
    let closeness = 1.0 / max(dot(offset, axis), LAMP_NEAR);
    let uv = vec2f(dot(offset, right), dot(offset, cross(axis, right))) * closeness * 0.5 / lamp.shadow.y + 0.5;
    let depth = LAMP_NEAR * closeness;
    let index = u32(layer);
    var lit = textureSampleCompareLevel(lamp_maps, shadow_sampler, uv + vec2f(0.9, 0.35) * texel, index, depth);
    lit += textureSampleCompareLevel(lamp_maps, shadow_sampler, uv + vec2f(-0.35, 0.9) * texel, index, depth);
    lit += textureSampleCompareLevel(lamp_maps, shadow_sampler, uv + vec2f(-0.9, -0.35) * texel, index, depth);
    lit += textureSampleCompareLevel(lamp_maps, shadow_sampler, uv + vec2f(0.35, -0.9) * texel, index, depth);
    return lit / 4.0;
}

// GGX, with the height-correlated Smith term approximated. It is multiplied by π, so that a light of 1 gives white.
fn ggx_specular(normal: vec3f, to_eye: vec3f, to_light: vec3f, roughness: f32, f0: vec3f) -> vec3f {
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

fn diffuse_color(s: Surface) -> vec3f {
    return s.color.rgb * (1.0 - s.metallic) * (1.0 - s.transmission);
}

fn head_on_reflectance(s: Surface) -> vec3f {
    return mix(vec3f(0.04), s.color.rgb, s.metallic);
}

fn sky_reflectance(s: Surface) -> vec3f {
    let f0 = head_on_reflectance(s);
    return mix(f0, max(f0, vec3f(1.0 - s.roughness)), fifth_power(1.0 - saturate(dot(s.normal, s.to_eye))));
}

fn standard_light(s: Surface, l: Light) -> vec3f {
    return l.color * l.shadow * saturate(dot(s.normal, l.direction))
        * (diffuse_color(s) + ggx_specular(s.normal, s.to_eye, l.direction, s.roughness, head_on_reflectance(s)));
}

fn arriving_light(source: PackedLight, world: vec3f) -> Light {
    if source.position.w <= 0.0 {
        return Light(-source.direction.xyz, source.color.rgb, 1.0);
    }
    let offset = source.position.xyz - world;
    let squared = max(dot(offset, offset), 0.01);
    let reach = squared / (source.position.w * source.position.w);
    let window = saturate(1.0 - reach * reach);
    let to_light = offset * inverseSqrt(squared);
    let cone = smoothstep(source.direction.w, mix(source.direction.w, 1.0, 0.2), dot(-to_light, source.direction.xyz));
    return Light(to_light, source.color.rgb * (window * window * cone / squared), 1.0);
}

// `facing` is the normal of the mesh itself, without bumps.
fn direct_light(s: Surface, facing: vec3f) -> vec3f {
    var sun = Light(-frame.lights[0].direction.xyz, frame.lights[0].color.rgb, 1.0);
    if SUN_SHADOWS {
        sun.shadow = sun_shadow(s.position, facing);
    }
    var sum = vec3f(0.0);
    if !NO_SUN {
        sum = light_hook(s, sun);
    }
    if MORE_LIGHTS && frame.counts.x > 1u {
        var index = 1u;
        loop {
            let source = frame.lights[index];
            var arriving = arriving_light(source, s.position);
            if LAMP_SHADOWS && source.shadow.x >= 0.0 && any(arriving.color > vec3f(0.0)) {
                arriving.shadow = lamp_shadow(source, s.position, facing);
            }
            sum += light_hook(s, arriving);
            // With the test at the top, a software driver would run the body once more, for no pixel.
            continuing {
                index++;
                break if index >= frame.counts.x;
            }
        }
    }
    if CLUSTERS {
        let slice = log2(max(s.depth / frame.clusters.y, 1.0)) * frame.clusters.z;
        let cell = clamp(floor(vec3f(s.screen * CLUSTER_GRID.xy, slice)), vec3f(0.0), CLUSTER_GRID - 1.0);
        // Where the cluster's list of lamps begins and ends, counted in numbers. A row has four.
        let list = table_row(u32(frame.clusters.x + (cell.z * CLUSTER_GRID.y + cell.y) * CLUSTER_GRID.x + cell.x));
        for (var index = u32(list.x); index < u32(list.y); index++) {
            let row = u32(table_row(index >> 2u)[index & 3u]);
            let source = PackedLight(table_row(row), table_row(row + 1u), table_row(row + 2u), vec4f(-1.0));
            sum += light_hook(s, arriving_light(source, s.position));
        }
    }
    return sum;
}

// The light of the sky, or of the interior that the surface is in.
fn ambient_light(s: Surface, facing: vec3f) -> vec3f {
    var diffuse = sky_color(s.normal, 1.0) * frame.eye.w;
    var reflected = sky_color(reflect(-s.to_eye, s.normal), s.roughness) * frame.eye.w;
    for (var index = 0u; INTERIORS && index < frame.counts.z; index++) {
        let room = frame.interiors[index];
        // What counts is the air in front of a surface, so that a thin wall has the sky on one side only.
        let air = vec4f(s.position + facing * room.half_size.w, 1.0);
        let beyond = abs(vec3f(dot(room.axes[0], air), dot(room.axes[1], air), dot(room.axes[2], air)))
            - room.half_size.xyz;
        let inside = 1.0 - smoothstep(0.0, room.half_size.w, length(max(beyond, vec3f(0.0))));
        diffuse = mix(diffuse, room.ambient.rgb, inside);
        reflected = mix(reflected, room.ambient.rgb, inside);
    }
    return diffuse_color(s) * diffuse + sky_reflectance(s) * reflected;
}

// Of the four nearest texels, those at another distance are of another surface, and hardly count.
fn openness_at(s: Surface) -> f32 {
    let place = s.screen * frame.view.xy / 2.0 - 0.25;
    let last = vec2i(textureDimensions(openness_map)) - 1;
    var sum = vec2f(0.0);
    for (var index = 0; index < 4; index++) {
        let corner = vec2i(index & 1, index >> 1u);
        let texel = textureLoad(openness_map, clamp(vec2i(floor(place)) + corner, vec2i(0), last), 0).rg;
        let nearness = 1.01 - abs(fract(place) - vec2f(corner));
        sum += vec2f(texel.r, 1.0) * nearness.x * nearness.y / (abs(texel.g - s.depth) + s.depth * 0.004);
    }
    return sum.x / max(sum.y, 1e-12);
}

fn reflected_light(s: Surface, facing: vec3f, is_opaque: bool) -> vec3f {
    var openness = 1.0;
    if AMBIENT_OCCLUSION && is_opaque {
        openness = openness_at(s);
    }
    // Lamps are dimmed in corners too. Indoors they give nearly all the light, and the effect would not show.
    return ambient_light(s, facing) * s.occlusion * openness + direct_light(s, facing) * mix(1.0, openness, 0.6);
}
