// Water that ripples, bends what is under it, darkens with depth and foams at the shore.

// The colour of deep water.
parameter deep = "#0b4a63";
// What shallow water multiplies the ground's colour by.
parameter shallow = "#a8f0e6";
// How many metres can be seen into it.
parameter clarity = 1.5, range(0.1, 20);
// How steep the ripples are.
parameter ripples = 0.3, range(0, 1);
// How far the foam reaches from the shore, in metres.
parameter foam = 0.16, range(0, 2);
// How far the surface rises and falls, in metres. Give the material at least this cull margin.
parameter swell = 0.02, range(0, 2);

fn vertex(original: Vertex) -> Vertex {
    var v = original;
    v.position.y += sin(game_time() * 1.3 + v.position.x * 0.7 + v.position.z * 0.4) * parameters.swell;
    return v;
}

fn ripple(place: vec2f) -> f32 {
    let time = game_time();
    return noise(vec3f(place * 2.0 + time * 0.3, time * 0.5)) + 0.4 * noise(vec3f(place * 5.0 - time * 0.5, time));
}

fn surface(original: Surface) -> Surface {
    var s = original;
    let height = ripple(s.position.xz);
    let slope = vec2f(ripple(s.position.xz + vec2f(0.02, 0.0)), ripple(s.position.xz + vec2f(0.0, 0.02))) - height;
    let tilt = slope * 12.0 * parameters.ripples;
    s.normal = normalize(s.normal - vec3f(tilt.x, 0.0, tilt.y));

    let thickness = max(scene_depth(s.screen) - s.depth, 0.0);
    // Something that stands in front of the water must not be bent into it.
    let bent = s.screen + tilt * 0.5 * saturate(thickness) / s.depth;
    let under = scene_color(select(s.screen, bent, scene_depth(bent) > s.depth), 0.0);
    let clear = exp(-thickness / parameters.clarity);
    let froth = 1.0 - smoothstep(0.5, 0.7, thickness / max(parameters.foam, 0.001) + (height - 0.7) * 0.6);

    s.color = vec4f(mix(parameters.deep.rgb * (1.0 - clear), vec3f(0.9), froth), 1.0);
    s.emission = under * parameters.shallow.rgb * clear * (1.0 - froth);
    s.roughness = mix(0.06, 0.8, froth);
    return s;
}
