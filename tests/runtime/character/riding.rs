//! Platforms and dynamic bodies that carry a character.

use super::check_at_each_rate;

#[test]
fn a_dynamic_body_carries_it_and_is_not_held_back() {
    check_at_each_rate(
        "sweep({ { v(2, 0, 0), v(0, 4, 0), v(-20, -5, 9) }, { 'onPhysicsUpdate', 'onUpdate' } }, function(velocity, callback)
            local boat = K.make('Boat', O, 'RigidBody', { mass = 50, gravityScale = 0 },
                'Collider', { shape = { kind = 'Box', size = v(5, 0.5, 5) }, offset = v(0, -0.25, 0) },
                'Collider', { offset = v(1.01, 0.5, 0) })
            local w, body = walker(v(0, 0.01, 0)), boat:getComponent('RigidBody')
            w.drive(callback, O)
            task.wait(0.1)
            body.velocity = velocity
            for _ = 1, 15 do
                frames(1)
                near(w.at() - boat.transform.position, v(0, 0.01, 0), 0.005)
                assert(w.controller.groundEntity == boat)
            end
            near(body.velocity, velocity, 0.01)
            near(w.controller.velocity, O, 0.05)
        end)",
    );
}

#[test]
fn a_platform_carries_it_however_the_platform_is_moved() {
    check_at_each_rate(
        "sweep({ { 'tween', 'onUpdate', 'onPhysicsUpdate' }, { 'onPhysicsUpdate', 'onUpdate' }, { true, false } }, function(mover, callback, hasBody)
            local w, platform = walker(v(2, 0.01, 0)), block(v(0, -0.05, 0), v(-6, 0.1, 6))
            if hasBody then platform:addComponent('RigidBody', { kind = 'Kinematic' }) end
            w.drive(callback, O)
            task.wait(0.1)
            local t, time, goal = platform.transform, 0, v(3, if hasBody then 4 else -4, 0)
            if mover == 'tween' then
                Tween.to(t, { position = goal, rotation = v(0, 90, 0) }, 0.3)
            else
                spy(platform, '', { [mover] = function(_, dt)
                    time = math.min(time + dt / 0.3, 1)
                    t.position, t.rotation = goal * time - v(0, 0.05 * (1 - time), 0), v(0, 90 * time, 0)
                end })
            end
            for _ = 1, 0.4 / Time.delta do
                frames(1)
                assert(w.controller.groundEntity == platform)
            end
            near(w.at(), goal + v(0, 0.06, -2), 0.005)
        end)",
    );
}

#[test]
fn it_pushes_as_hard_at_any_frame_rate() {
    check_at_each_rate(
        "K.floor('Box', 40)
        local crates = {}
        for lane, mass in { 20, 5000 } do
            crates[lane] = K.make('Crate', v(0, 0.5, lane * 4), 'RigidBody', { mass = mass }, 'Collider', {})
            walker(v(-1.1, 0.01, lane * 4)).drive('onUpdate', v(3, 0, 0))
        end
        task.wait(1)
        near(crates[1].transform.position.x, 2.6, 0.5)
        near(crates[2].transform.position.x, 0, 0.05)",
    );
}
