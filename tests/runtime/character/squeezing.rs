//! Overlaps, and places with too little room.

use super::check;

#[test]
fn it_comes_out_on_top_of_a_floor_that_it_is_put_into() {
    check(
        "sweep({ K.FLOORS, { 0.05, 0.6, 1, 1.3 }, { O, v(0.5, 0, 0.5) } }, function(kind, depth, at)
            K.floor(kind, 20)
            local w = walker(at - v(0, depth, 0), { radius = 0.3 })
            w.step(O, 1 / 60)
            near(w.at(), at + v(0, 0.01, 0))
            assert(w.controller.isGrounded)
        end)",
    );
}

#[test]
fn standing_up_under_a_roof_leaves_it_on_the_floor() {
    check(
        "sweep({ K.FLOORS, { 0.05, 1 }, { 0.85, 1.5 }, { true, false } }, function(kind, thickness, roof, isCentred)
            K.floor(kind, 20)
            block(v(0, roof + thickness / 2, 0), v(4, thickness, 4))
            local w = walker(v(0, 0.01, 0), { height = 0.8, radius = 0.3 })
            w.step(O, 1 / 60)
            w.controller.height = 2
            if not isCentred then w.controller.centerHeight = 1 end
            w.walk(O, 0.1, 60, function()
                near(w.at(), v(0, if isCentred then 0.61 else 0.01, 0))
                assert(w.controller.isGrounded)
            end)
        end)",
    );
}

#[test]
fn a_lift_that_comes_down_does_not_press_it_through_the_floor() {
    check(
        "sweep({ K.FLOORS, { 0.05, 0.4 }, { 0.1, 3 }, { 0, 20 } }, function(kind, stride, thickness, tilt)
            K.floor(kind, 20)
            local lift = block(v(0, 5, 0), v(3, thickness, 3), v(0, 0, tilt))
            lift:addComponent('RigidBody', { kind = 'Kinematic' })
            local w = walker(v(0, 0.01, 0))
            for travel = -2.5, 2.5, stride do
                lift.transform.position = v(0, math.abs(travel) + thickness / 2, 0)
                w.step(O, 1 / 60)
                assert(w.at().y > 0.009, `at {w.at()}`)
            end
        end)",
    );
}

#[test]
fn a_lift_that_takes_it_up_to_a_ceiling_does_not_lose_it() {
    check(
        "sweep({ { 'Box', 'Mesh' }, { 0.02, 0.2 } }, function(kind, stride)
            block(v(0, 4, 0), v(20, 3, 20))
            local lift = block(v(0, -0.05, 0), v(3, 0.1, 3), nil, kind)
            local w = walker(v(0, 0.01, 0))
            for travel = -1.5, 1.5, stride do
                lift.transform.position = v(0, 1.45 - math.abs(travel), 0)
                w.step(O, 1 / 60)
                near(w.at() - lift.transform.position, v(0, 0.06, 0))
            end
        end)",
    );
}

#[test]
fn a_sloping_ceiling_stops_it_and_lets_it_out_again() {
    check(
        "sweep({ { 3, 25, 45, 70 }, { 0, 7 }, { 'Box', 'plane' }, { 30, 144 } }, function(degrees, jump, kind, rate)
            K.floor(kind, 60)
            block(v(0, 2 + 0.1 / math.cos(math.rad(degrees)), 0), v(30, 0.2, 9), v(0, 0, -degrees))
            local w = walker(v(-3, 0.01, 0))
            w.jump = jump
            w.walk(v(9, 0, 0), 0.8, rate, function() assert(w.at().y > 0.009 and w.at().x < 0) end)
            w.jump = 0
            w.walk(v(9, 0, 0), 0.8, rate)
            assert(w.controller.isGrounded and w.controller.hitWall)
            near(w.step(v(-3, 0, 0), 0.1), v(-0.3, 0, 0))
        end)",
    );
}

#[test]
fn a_moving_wall_pushes_it_but_not_through_another() {
    check(
        "K.floor('Box', 20)
        block(v(2.05, 2, 0), v(0.1, 4, 20))
        local ram, w = block(v(-3, 2, 0), v(4, 4, 20)), walker(v(0, 0.01, 0))
        for face = -1, 1.4, 0.05 do
            ram.transform.position = v(face - 2, 2, 0)
            w.step(O, 1 / 60)
            near(w.at(), v(math.clamp(face + 0.51, 0, 1.49), 0.01, 0))
        end",
    );
}

#[test]
fn characters_that_are_put_in_one_place_part_on_the_floor() {
    check(
        "sweep({ { O, v(0, 0.3, 0), v(0.01, 0, 0) } }, function(apart)
            K.floor('plane', 20)
            local first, second = walker(v(0, 0.01, 0)), walker(v(0, 0.01, 0) + apart)
            for _ = 1, 20 do first.step(O, 1 / 60) second.step(O, 1 / 60) end
            near(vector.magnitude(first.at() - second.at()), 1.01)
            near(first.at().y + second.at().y, 0.02)
        end)",
    );
}
