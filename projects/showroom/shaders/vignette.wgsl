// Darkens the corners of a camera's view. Put it in a ScreenEffect on the camera's entity.

// How much of the colour the corners get.
parameter strength = 0.6, range(0, 1);
// Where it begins: 0 is the middle of the view, and 1 a corner.
parameter start = 0.4, range(0, 0.95);
// The colour that the corners fade to. Make it red for a moment when the player is hurt.
parameter color = "#000000";

fn effect(p: Pixel) -> vec3f {
    let from_middle = length(p.screen - 0.5) / length(vec2f(0.5));
    return mix(p.color, parameters.color.rgb, smoothstep(parameters.start, 1.0, from_middle) * parameters.strength);
}
