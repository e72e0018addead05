// The sky, and the editor's grid.

struct Screen {
    @builtin(position) clip: vec4f,
    @location(0) ray: vec3f,
}

@vertex
fn screen_vertex(@builtin(vertex_index) index: u32) -> Screen {
    let at = screen_corner(index);
    return Screen(vec4f(at, 0.0, 1.0), frame.forward.xyz + frame.right.xyz * at.x + frame.up.xyz * at.y);
}

@fragment
fn sky_fragment(in: Screen) -> @location(0) vec4f {
    let direction = unit(in.ray);
    let height = direction.y;
    var color = sky_gradient(height);
    if SKY_PICTURE {
        // The mipmap is chosen here, since the GPU would choose the smallest along the panorama's seam.
        let texels_a_pixel = length(dpdy(direction)) / PI * f32(textureDimensions(sky_panorama).y);
        color = textureSampleLevel(sky_panorama, sky_sampler, panorama_uv(direction), log2(max(texels_a_pixel, 1.0))).rgb;
        color = min(color * frame.sky_picture.z, vec3f(1000.0));
    }
    if !FOG {
        return vec4f(color, 1.0);
    }
    // Fog lies low, and hides the horizon first.
    let haze = 1.0 - exp(-frame.fog.w * 10.0 / max(abs(height), 0.02));
    return vec4f(mix(color, frame.fog.rgb, haze), 1.0);
}

struct GridPixel {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

fn lines(at: vec2f, pixel: vec2f, spacing: f32) -> f32 {
    let distance = abs(fract(at / spacing + 0.5) - 0.5) * spacing / pixel;
    return (1.0 - saturate(min(distance.x, distance.y))) * (1.0 - smoothstep(0.04, 0.25, max(pixel.x,
        pixel.y) / spacing));
}

@fragment
fn grid_fragment(in: Screen) -> GridPixel {
    let along = -frame.eye.y / in.ray.y;
    let world = frame.eye.xyz + in.ray * along;
    let pixel = max(fwidth(world.xz), vec2f(1e-6));
    let alpha = max(lines(world.xz, pixel, 1.0) * 0.07, max(lines(world.xz, pixel, 10.0), lines(world.xz,
        pixel, 100.0)) * 0.15);
    let axis = (1.0 - saturate(abs(world.xz) / pixel / 1.2)) * 0.7;
    var color = vec4f(0.85, 0.88, 0.95, alpha);
    color = select(color, vec4f(0.8, 0.08, 0.08, axis.y), axis.y > alpha);
    color = select(color, vec4f(0.07, 0.25, 0.95, axis.x), axis.x > color.a);
    color.a *= select(0.0, smoothstep(0.0, 0.12, abs(normalize(in.ray).y)), along > 0.0);
    // A little nearer than it is, so that it does not flicker against a floor at the same height.
    let clip = frame.clip_from_world * vec4f(frame.eye.xyz + in.ray * along * 0.996, 1.0);
    return GridPixel(color, saturate(clip.z / clip.w));
}
