//! Steps and stairs.

use super::check;

#[test]
fn step_height_is_the_step_that_it_climbs() {
    check(
        "sweep({ { 0, 0.1, 0.3, 0.6 }, { 0.1, 0.3, 1 }, { 'Box', 'Mesh' }, { 0, 0.01 } }, function(step, radius, kind, excess)
            local height = step + excess
            K.floor('Box', 100)
            block(v(20, height - 0.5, 0), v(40, 1, 100), nil, kind)
            for index, stride in { v(0.03, 0, 0), v(0.6, 0, 0), v(0.04, 0, 0.2) } do
                local w = walker(v(-radius - 0.05, 0.01, index * 15 - 40), { radius = radius, stepHeight = step })
                w.walk(stride * 60, (radius + 0.2) / stride.x / 60, 60, function(moved)
                    assert(w.controller.isGrounded, `left the ground at {w.at()}`)
                    near(moved.z, stride.z)
                    if excess == 0 then near(moved.x, stride.x) end
                end)
                near(w.at().y, if excess == 0 then height + 0.01 else 0.01)
                same(w.controller.hitWall, excess > 0)
            end
        end)",
    );
}

#[test]
fn it_goes_up_and_down_stairs_on_the_ground_at_full_speed() {
    check(
        "sweep({ { v(0.3, 0.17, 0), v(0.2, 0.29, 0), v(0.6, 0.3, 0) }, { 0.15, 0.5 }, { 0.02, 0.12, 0.7 }, { 0, 50 } },
        function(stair, radius, stride, degrees)
            K.floor('Box', 40)
            for index = 0, 3 do
                block(v(index * stair.x + 4, (index + 0.5) * stair.y, 0), v(8, stair.y, 40), nil, if degrees > 0 then 'Mesh' else 'Box')
            end
            local w = walker(v(-0.6, 0.01, 0), { radius = radius })
            for _, way in { 1, -1 } do
                local velocity = K.heading(degrees) * stride * 60 * way
                w.walk(velocity, (3 * stair.x + 0.7) / math.abs(velocity.x), 60, function(moved)
                    assert(w.controller.isGrounded and not w.controller.hitWall, `going {way}, at {w.at()}`)
                    near(moved * v(1, 0, 1), velocity / 60)
                    near(w.controller.groundNormal, v(0, 1, 0))
                end)
                near(w.at().y, math.max(way, 0) * 4 * stair.y + 0.01)
            end
        end)",
    );
}

#[test]
fn it_rests_half_way_up_a_step() {
    check(
        "K.floor('Box', 20) block(v(2, 0.15, 0), v(4, 0.3, 4))
        local w = walker(v(-1, 0.01, 0))
        w.walk(v(0.6, 0, 0), 1, 60)
        assert(w.at().y > 0.05 and w.at().y < 0.25)
        w.walk(O, 1, 60, function(moved) assert(moved == O and w.controller.isGrounded) end)",
    );
}

#[test]
fn it_crosses_logs_rails_and_bevelled_kerbs() {
    check(
        "sweep({ { 'log', 'rail', 'bevel' }, { 0.15, 0.5 }, { 0.5, 6 }, { 0.28, 0.38 } }, function(kind, radius, speed, height)
            K.floor('Box', 20)
            if kind == 'log' then
                K.make('Log', v(0, height - 0.2, 0), 'Collider', { shape = { kind = 'Cylinder', radius = 0.2, height = 9 } }).transform.rotation = v(90, 0, 0)
            elseif kind == 'rail' then
                block(v(0, height / 2, 0), v(0.004, height, 9))
            else
                block(v(1, height / 2, 0), v(2, height, 9))
                block(v(0, height, 0) + v(-0.5, -math.sqrt(0.75), 0) / 2 + v(math.sqrt(0.75), -0.5, 0) / 20, v(1, 0.1, 9), v(0, 0, 60))
            end
            local w = walker(v(-0.9, 0.01, 0), { radius = radius })
            w.walk(v(speed, 0, 0), 1.5 / speed, 60, function() assert(w.controller.isGrounded, `at {w.at()}`) end)
            assert(if height < 0.3 then w.at().x > 0.59 else w.at().y < 0.011 and w.at().x < 0, `at {w.at()}`)
        end)",
    );
}

#[test]
fn it_steps_over_a_sill_under_a_low_lintel() {
    check(
        "sweep({ { 0.3, 0.8 }, { 0, 0.05, 0.25 }, { 0.15, 0.5 }, { 1.5, 15 }, { 0.025, -0.02 } }, function(step, sill, radius, speed, room)
            K.floor('Box', 20)
            block(v(0.5, sill - 0.5, 0), v(1, 1, 4))
            block(v(0.5, sill + 1.8 + room + 0.5, 0), v(1, 1, 4))
            local w = walker(v(-0.6, 0.01, 0), { radius = radius, height = 1.8, stepHeight = step })
            w.walk(v(speed, 0, 0), 2.2 / speed, 30, function() assert(w.controller.isGrounded) end)
            assert(if room > 0 then w.at().x > 1.55 else w.at().x < 0, `at {w.at()}`)
        end)",
    );
}

#[test]
fn it_steps_onto_a_loose_plank_but_kicks_a_ball() {
    check(
        "sweep({ { 2, 2000 } }, function(mass)
            K.floor('Box', 40)
            local plank = K.make('Plank', v(2, 0.1, 0), 'RigidBody', { mass = mass }, 'Collider', { shape = { kind = 'Box', size = v(4, 0.2, 1) } })
            local ball = K.make('Ball', v(0, 0.12, 5), 'RigidBody', {}, 'Collider', { shape = { kind = 'Sphere', radius = 0.12 } })
            local climber, kicker = walker(v(-1, 0.01, 0)), walker(v(-1, 0.01, 5))
            climber.drive('onPhysicsUpdate', v(3, 0, 0))
            kicker.drive('onPhysicsUpdate', v(3, 0, 0))
            frames(60)
            near(climber.at(), v(2, 0.21, 0), 0.06)
            near(plank.transform.position, v(2, 0.1, 0), 0.01)
            assert(climber.controller.groundEntity == plank and ball.transform.position.x > kicker.at().x and kicker.at().x > 1)
        end)",
    );
}
