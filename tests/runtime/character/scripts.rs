//! What scripts read and hear.

use super::{check, check_at_each_rate};

#[test]
fn it_reports_its_ground_and_what_it_hit() {
    check(
        "local floor = block(v(0, -0.5, 0), v(20, 1, 20))
        block(v(2, 1, 0), v(1, 2, 9)) block(v(0, 3, 0), v(9, 1, 9))
        local c = walker(v(0, 0.3, 0)).controller
        local function reads(...) same({ c.isGrounded, c.groundNormal, c.groundEntity == floor, c.hitWall, c.hitCeiling }, { ... }) end
        reads(false, O, false, false, false)
        c:move(0, -1, 0) reads(true, v(0, 1, 0), true, false, false)
        c:move(2, 0, 0) reads(true, v(0, 1, 0), true, true, false)
        c:move(0, 2, 0) reads(false, O, false, false, true)
        c:move(0, -2, 0)
        floor:destroy()
        same(c.groundEntity, nil)
        fails('can only be read', function() c.velocity = O end)",
    );
}

#[test]
fn its_velocity_is_what_it_achieved_from_either_callback() {
    check_at_each_rate(
        "sweep({ { 'onPhysicsUpdate', 'onUpdate' } }, function(callback)
            K.floor('Box', 20)
            block(v(1.5, 1, 0), v(1, 2, 20))
            local w = walker(v(0, 0.01, 0))
            w.drive(callback, v(2, 0, 3))
            task.wait(0.1)
            near(w.controller.velocity, v(2, 0, 3))
            task.wait(0.3)
            near(w.controller.velocity, v(0, 0, 3))
        end)",
    );
}

#[test]
fn it_fires_each_trigger_on_its_way_and_no_other() {
    check_at_each_rate(
        "sweep({ { v(9, 0, 0), v(0, -300, 0), v(40, 40, -40) }, { 'Box', 'Sphere', 'Mesh' } }, function(dash, kind)
            local function trigger(name, at)
                local it = K.make(name, at + v(0, 1, 0), 'Mesh', {}, 'Collider', { trigger = true, shape = { kind = kind } })
                it.transform.scale = vector.one / 10
            end
            trigger('Near', dash * 0.3) trigger('Far', dash * 0.6) trigger('Beyond', dash * 1.2) trigger('Aside', dash / 2 + v(0, 0, 2))
            local w = walker(O)
            spy(w.entity, 'Trigger')
            frames(1)
            w.controller:move(dash)
            task.wait(0.1)
            same(heard(), 'Walker.onTriggerEnter(Near), Walker.onTriggerEnter(Far), Walker.onTriggerExit(Near), Walker.onTriggerExit(Far)')
        end)",
    );
}

#[test]
fn a_teleport_crosses_nothing_and_leaving_a_trigger_is_heard_at_once() {
    check(
        "K.make('Zone', v(0, 1, 0), 'Collider', { trigger = true })
        local w = walker(v(-5, 0, 0))
        spy(w.entity, 'Trigger')
        w.controller:move(0.1, 0, 0)
        w.entity.transform.position = v(5, 0, 0)
        w.controller:move(0.1, 0, 0)
        frames(2)
        same(heard(), '')
        w.controller:move(-5, 0, 0)
        frames(1)
        w.controller:move(-5, 0, 0)
        frames(1)
        same(heard(), 'Walker.onTriggerEnter(Zone), Walker.onTriggerExit(Zone)')",
    );
}

#[test]
fn every_flush_tile_under_it_gives_an_upright_contact() {
    check(
        "K.floor('tiles')
        local w, count = walker(v(-2, 0.01, 0.4)), 0
        spy(w.entity, '', { onCollisionEnter = function(_, _, contact) count += 1 near(contact.normal, v(0, 1, 0)) end })
        w.drive('onPhysicsUpdate', v(4, 0, 0))
        frames(60)
        same(count, 10)",
    );
}
