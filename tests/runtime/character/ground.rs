//! Floors and slopes.

use super::check;

#[test]
fn it_stays_level_and_keeps_its_speed_on_any_flat_floor() {
    check(
        "sweep({ K.FLOORS, { 12, 4000 }, { O, v(5000, 300, -7000) }, { 30, 144 } }, function(kind, size, origin, rate)
            K.origin = origin
            K.floor(kind, size)
            for _, degrees in { 0, 45, 200 } do
                local w, velocity = walker(v(0, 0.02, 0), { radius = 0.3 }), K.heading(degrees) * 5
                w.walk(velocity, 0.4, rate, function()
                    assert(w.controller.isGrounded and not w.controller.hitWall)
                    near(w.at().y, 0.01, 2e-4)
                    near(w.controller.groundNormal, v(0, 1, 0), 1e-5)
                end)
                near(w.at(), velocity * math.ceil(0.4 * rate) / rate + v(0, 0.01, 0), 2e-3)
            end
        end)",
    );
}

#[test]
fn it_stands_on_a_walkable_slope_and_follows_it_up_and_down() {
    check(
        "sweep({ { 5, 30, 45 }, { 'Box', 'Mesh' }, { 0.2, 1 }, { 0, 0.3 }, { 2, 30 } }, function(degrees, kind, radius, step, speed)
            K.slope(degrees, kind)
            local w = walker(v(0, 0.5, 0), { radius = radius, stepHeight = step })
            w.walk(O, 0.3, 30)
            local start = w.at()
            w.walk(O, 0.3, 30, function(moved) same(moved, O) end)
            for _, heading in { 0, 180, 120, 300 } do
                w.walk(K.heading(heading) * speed, 0.1, 30, function(moved)
                    assert(w.controller.isGrounded and not w.controller.hitWall)
                    near(moved * v(1, 0, 1), K.heading(heading) * speed / 30)
                    near(w.controller.groundNormal, v(-math.sin(math.rad(degrees)), math.cos(math.rad(degrees)), 0))
                end)
            end
            near(w.at(), start)
        end)",
    );
}

#[test]
fn it_slides_off_a_slope_that_is_too_steep_and_cannot_climb_it() {
    check(
        "sweep({ { 20, 45, 70 }, { 2, 15 }, { 'Box', 'Mesh' }, { 0, 6 } }, function(limit, excess, kind, jump)
            K.floor('Box', 40)
            K.slope(limit + excess, kind)
            local w = walker(v(0, 2, 0), { maxSlope = limit, radius = 0.3 })
            w.entity.transform.position = v(0.5, 0.5 * math.tan(math.rad(limit + excess)) + 3, 0)
            w.walk(v(4, 0, 1), 2, 30)
            w.jump = jump
            w.walk(v(4, 0, 1), 1, 30, function() assert(not w.controller.isGrounded or w.at().y < 0.02) end)
            w.jump = 0
            w.walk(v(4, 0, 1), 1, 30)
            assert(w.controller.isGrounded and w.controller.hitWall)
            near(w.at().y, 0.01)
        end)",
    );
}

#[test]
fn it_falls_off_a_ledge_and_is_not_pulled_down_it() {
    check(
        "sweep({ { 0.5, 5 }, { 0.2, 0.5 }, { 0.5, 8 }, { 30, 144 } }, function(height, radius, speed, rate)
            K.floor('Box', 40)
            block(v(-2, height / 2, 0), v(4, height, 4))
            local w, airborne = walker(v(0, height + 0.01, 0), { radius = radius }), 0
            w.walk(v(speed, 0, 0), 1.6, rate, function(moved)
                airborne += if w.controller.isGrounded then 0 else 1
                assert(-moved.y < w.fall / rate + speed / rate + 0.051, `dropped by {-moved.y}`)
            end)
            assert(airborne > 0 and w.controller.isGrounded)
            near(w.at().y, 0.01)
        end)",
    );
}

#[test]
fn it_can_jump_out_of_a_crevice() {
    check(
        "K.slope(60) K.slope(-70)
        local w = walker(v(0.1, 3, 0))
        w.walk(O, 1, 60)
        w.walk(v(0, 0, 2), 0.5, 60, function(moved)
            assert(w.controller.isGrounded)
            near(moved, v(0, 0, 2 / 60))
        end)
        w.jump = 6
        near(w.step(O, 0.1).y, 0.4)",
    );
}

#[test]
fn any_scale_or_mirror_leaves_it_on_the_floor_and_out_of_the_wall() {
    check(
        "sweep({ { v(-1, 1, 1), v(2, 2, -2), v(1, 0.3, 1), v(0.2, 0.2, 0.2) }, { 0, 90 } }, function(scale, yaw)
            local parent = K.make('Parent', O)
            K.floor('Mesh', 20)
            block(v(3, 2, 0), v(2, 4, 20))
            local w = walker(v(0, 0.1, 0))
            w.entity:setParent(parent)
            parent.transform.scale, parent.transform.rotation = scale, v(0, yaw, 0)
            w.walk(v(3, 0, 0), 1, 60)
            near(w.at(), v(1.99 - math.min(math.abs(scale.x) / 2, scale.y), 0.01, 0))
        end)",
    );
}
