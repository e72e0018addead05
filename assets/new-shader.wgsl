// Changes the surface that its material describes. The engine then adds light, shadows and fog.

// The colour of the glow around the edges.
parameter rim = "#40a0ff";
// How strongly the edges glow.
parameter strength = 1, range(0, 10);

fn surface(original: Surface) -> Surface {
    var s = original;
    let edge = 1.0 - saturate(dot(s.normal, s.to_eye));
    s.emission += parameters.rim.rgb * parameters.strength * edge * edge;
    return s;
}
