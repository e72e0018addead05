// Flat bands of light, a hard highlight, and a dark edge.

// How many steps there are from dark to fully lit.
parameter bands = 2, range(1, 8);
// The width of the highlight.
parameter highlight = 0.02, range(0, 0.2);
// The width of the dark edge, on round things.
parameter outline = 0.28, range(0, 1);

fn ink(s: Surface) -> f32 {
    return smoothstep(-0.02, 0.02, dot(s.normal, s.to_eye) - parameters.outline);
}

fn surface(original: Surface) -> Surface {
    var s = original;
    s.color = vec4f(s.color.rgb * ink(s), s.color.a);
    s.roughness = 1.0;
    return s;
}

// This is called for each light that reaches the surface.
fn light(s: Surface, l: Light) -> vec3f {
    let lit = saturate(dot(s.normal, l.direction)) * l.shadow;
    let band = saturate(ceil(lit * parameters.bands - 0.1) / parameters.bands);
    let glint = step(1.0 - parameters.highlight, dot(s.normal, normalize(l.direction + s.to_eye)));
    return l.color * band * (s.color.rgb + 0.5 * glint * ink(s));
}
