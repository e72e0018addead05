//! Walls and corners.

use super::check;

const WALL: &str = "local function wall(kind)
    if kind ~= 'blocks' then return block(v(1, 0, 0), v(1, 9, 9), nil, kind) end
    for y = -8, 8 do for z = -1, 3 do block(v(1, y / 4, z), v(1, 0.25, 1)) end end
end ";

#[test]
fn it_slides_along_a_wall_and_falls_beside_it_as_if_it_were_not_there() {
    check(&format!(
        "{WALL} sweep({{ {{ 'Box', 'Mesh', 'blocks' }}, {{ 0.2, 0.5 }}, {{ 0.5, 9 }}, {{ 30, 144 }} }}, function(kind, radius, push, rate)
            wall(kind)
            block(v(0, -2.5, 0), v(9, 1, 9))
            local w = walker(v(0.49 - radius, 0, 0), {{ radius = radius }})
            w.walk(v(push, 0, 4), 0.4, rate, function(moved)
                near(moved, v(0, -w.fall, 4) / rate, 2e-4)
                assert(w.controller.hitWall and not w.controller.isGrounded)
            end)
            w.walk(O, 0.1, rate)
            w.walk(v(push, 0, -4), 0.3, rate, function(moved)
                near(moved, v(0, 0, -4) / rate, 2e-4)
                assert(w.controller.hitWall and w.controller.isGrounded)
            end)
        end)"
    ));
}

#[test]
fn it_comes_to_rest_in_a_corner() {
    check(
        "sweep({ { 20, 90, 160 }, { -15, 0, 15 }, { 0.3, 0.6 }, { 30, 144 } }, function(degrees, lean, radius, rate)
            K.floor('Box', 40)
            for side = -1, 1, 2 do block(O, v(20, 8, 0.1), v(lean * side, side * degrees / 2, 0)) end
            local w = walker(v(-8, 0.01, 0.05), { radius = radius })
            w.walk(v(20, 0, 0), 0.6, rate)
            w.walk(v(20, 0, 0), 0.1, rate, function(moved)
                near(moved, O, 1e-5)
                assert(w.controller.isGrounded and w.controller.hitWall)
            end)
            near(w.at() * v(0, 1, 1), v(0, 0.01, 0))
            assert(w.at().x < 0)
            near(w.step(v(-3, 0, 0), 0.1), v(-0.3, 0, 0))
        end)",
    );
}

#[test]
fn a_random_walk_through_clutter_never_enters_a_solid_or_leaves_the_room() {
    check(
        "sweep({ { 1, 2, 3, 4, 5, 6 } }, function(seed)
            math.randomseed(seed)
            local function random(size) return v(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5) * size end
            K.floor('plane', 12)
            for degrees = 0, 270, 90 do block(K.heading(degrees) * 4, v(0.01, 40, 9), v(0, degrees, 0)) end
            for index = 1, 24 do
                local kind = ({ 'Box', 'Mesh', 'Sphere', 'Cylinder' })[index % 4 + 1]
                local size = if index % 3 == 0 then vector.one else vector.abs(random(4)) + vector.one / 10
                block(random(v(8, 3, 8)) + v(0, 0.5, 0), size, random(180), kind)
            end
            local radius = 0.15 + seed / 20
            local w, travelled = walker(v(0, 5, 0), { radius = radius, height = 1.5 }), 0
            for _ = 1, 40 do
                frames(1)
                w.jump = if math.random() < 0.3 then 7 else 0
                w.walk(random(v(1, 0, 1) * if math.random() < 0.2 then 200 else 12), 0.3, 30, function(moved)
                    travelled += vector.magnitude(moved)
                    local at = w.at()
                    assert(at.y > 0 and math.max(math.abs(at.x), math.abs(at.z)) < 4, `left the room at {at}`)
                    for _, height in { radius, 0.75, 1.5 - radius } do
                        same(#Physics.overlapSphere(at + v(0, height, 0), radius, { ignore = w.entity }), 0)
                    end
                end)
            end
            assert(travelled > 20, `stuck after {travelled} m`)
        end)",
    );
}

#[test]
fn a_move_of_any_length_stops_at_the_first_wall() {
    check(
        "sweep({ { 10, 1e4, 1e12, 1e30 } }, function(length)
            K.floor('plane', 20)
            block(v(5, 2, 0), v(0.002, 4, 20), nil, 'Mesh')
            local w = walker(v(0, 0.01, 0))
            w.controller:move(length, -length, 0)
            near(w.at(), v(4.489, 0.01, 0))
        end)",
    );
}
