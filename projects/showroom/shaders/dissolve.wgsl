// Burns a mesh away, along a glowing edge. Its shadow goes with it.

// How much has gone: 0 is whole, and 1 is nothing.
parameter amount = 0, range(0, 1);
// The colour of the burning edge.
parameter edge = "#ff7a1a";
// The width of the edge.
parameter edge_width = 0.06, range(0.001, 0.5);
// How many holes there are in a metre.
parameter grain = 5, range(0.1, 50);

fn surface(original: Surface) -> Surface {
    var s = original;
    let place = s.local * parameters.grain;
    let strength = noise(place) * 0.7 + noise(place * 2.7) * 0.3;
    let left = strength - mix(-parameters.edge_width, 1.0, parameters.amount);
    if left < 0.0 {
        discard;
    }
    s.emission += parameters.edge.rgb * 3.0 * saturate(1.0 - left / parameters.edge_width);
    return s;
}
