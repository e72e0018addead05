//! What wakes a body, and what keeps it awake.

use super::{holds, holds_at_step_rates};

#[test]
fn each_change_that_should_move_a_sleeper_wakes_it() {
    holds_at_step_rates(
        &[30, 60],
        r#"
        local changes = {
            gravityScale = function(it) it.rigid.gravityScale = -1 end,
            velocity = function(it) it.rigid.velocity = v(0, 0, 9) end,
            spin = function(it) it.rigid.angularVelocity = v(2000, 0, 0) end,
            impulse = function(it) it.rigid:applyImpulse(0, 0, 9) end,
            force = function(it) it.rigid:applyForce(0, 0, 500) end,
            ownFriction = function(it) it.collider.friction = 0 end,
            ownRule = function(it) it.collider.frictionCombine = "Minimum" end,
            ownLayer = function(it) it.collider.layer = "Ghost" end,
            ownTrigger = function(it) it.collider.trigger = true end,
            ownColliderOff = function(it) it.collider.enabled = false end,
            ownShape = function(it) it.collider.shape = sphere(0.5) end,
            ownOffset = function(it) it.collider.offset = v(0, 0, 9) end,
            friction = function(it) it.ground.friction = 0 end,
            layer = function(it) it.ground.layer = "Ghost" end,
            trigger = function(it) it.ground.trigger = true end,
            disabled = function(it) it.ground.enabled = false end,
            inactive = function(it) it.ramp:setActive(false) end,
            destroyed = function(it) it.ramp:destroy() end,
            lowered = function(it) it.ramp.transform.position -= v(0, 1, 0) end,
            removed = function(it) it.ramp.transform.position -= v(0, 100, 0) end,
            tilted = function(it) it.ramp.transform.rotation = v(0, 0, -50) end,
            thinned = function(it) it.ramp.transform.scale = v(6, 0.1, 3) end,
            dynamic = function(it) (it.ramp:getComponent("RigidBody") or it.ramp:addComponent("RigidBody")).kind = "Dynamic" end,
        }
        local all = {}
        for name, change in changes do for _, isKinematic in { false, true } do
            local at = v(#all * 20, 0, 0)
            local ramp = block(at, v(6, 1, 3), { friction = 1 })
            ramp.transform.rotation = v(0, 0, -15)
            if isKinematic then ramp:addComponent("RigidBody", { kind = "Kinematic" }) end
            local crate, rigid = body(at + ramp.transform.up, {}, { friction = 0.05 })
            crate.transform.rotation = v(0, 0, -15)
            table.insert(all, { what = `{name}, on a kinematic ramp: {isKinematic}`, change = change, ramp = ramp, crate = crate, rigid = rigid,
                collider = crate:getComponent("Collider"), ground = ramp:getComponent("Collider") })
        end end
        task.wait(2)
        for _, it in all do
            assert(it.rigid.isSleeping, `{it.what} never slept`)
            it.slept = it.crate.transform.position
            it.change(it)
        end
        task.wait(1)
        for _, it in all do expect(it.what, math.min(vector.magnitude(it.crate.transform.position - it.slept), 0.3), 0.3, 0.001) end
    "#,
    );
}

#[test]
fn gravity_wakes_a_weightless_sleeper_however_weak_it_is() {
    holds(
        r#"
        Physics.gravity = O
        local first, sleeper = body(O)
        local second, scaled = body(v(5, 0, 0), { gravityScale = 0 })
        task.wait(1)
        assert(sleeper.isSleeping and scaled.isSleeping)
        Physics.gravity = v(0, -0.01, 0)
        task.wait(2)
        assert(scaled.isSleeping)
        scaled.gravityScale = 100
        task.wait(2)
        near(first.transform.position.y, -0.08, 0.005)
        near(second.transform.position.y, -2, 0.1)
    "#,
    );
}

#[test]
fn slow_drift_goes_on_and_what_has_stopped_sleeps() {
    holds_at_step_rates(
        &[10, 60, 144],
        r#"
        block(v(0, -0.5, 0), v(40, 1, 40), { friction = 0 })
        block(v(0, -0.5, 60), v(40, 1, 40))
        local all = {}
        for lane, speed in { 0.01, 0.03, 0.09 } do
            local push = { velocity = v(speed, 0, 0) }
            table.insert(all, { speed, (body(v(0, 0.5, lane * 3), push)) })
            table.insert(all, { speed, (body(v(0, 0.5, 60 + lane * 3), { velocity = push.velocity, angularDamping = 0,
                angularVelocity = v(0, 0, -math.deg(speed * 2)) }, { shape = sphere(0.5) })) })
            table.insert(all, { speed / 10, (body(v(0, 9, lane * 3), { gravityScale = 0, velocity = push.velocity / 10 })) })
        end
        local spinner = body(v(9, 9, 0), { gravityScale = 0, angularDamping = 0, angularVelocity = v(0, 0.5, 0) })
        local _, damped = body(v(19, 9, 0), { gravityScale = 0, linearDamping = 5, velocity = v(1, 0, 0) })
        local _, stopped = body(v(0, 0.5, 50), { velocity = v(2, 0, 0) })
        task.wait(5)
        for index, it in all do expect(`body {index}`, it[2].transform.position.x, it[1] * 5, it[1] * 0.3) end
        expect("spin", spinner.transform.rotation.y, 2.5, 0.1)
        assert(damped.isSleeping and stopped.isSleeping)
    "#,
    );
}

#[test]
fn a_heap_on_tiles_falls_asleep() {
    holds(
        r#"
        for x = -6, 6 do for z = -6, 6 do block(v(x * 2, -0.5, z * 2), v(2, 1, 2)) end end
        local all = {}
        for index = 0, 47 do
            local crate, rigid = body(v(index % 4 * 1.3 + index / 90 - 2, 1 + index // 12 * 1.5, index // 4 % 3 * 1.3))
            crate.transform.rotation = v(index * 7, index * 31, 0)
            table.insert(all, rigid)
        end
        task.wait(6)
        for index, rigid in all do assert(rigid.isSleeping, `crate {index} is awake`) end
    "#,
    );
}

#[test]
fn a_body_that_is_made_kinematic_stops_unless_it_is_then_given_a_velocity() {
    holds(
        r#"
        local function thrown(z) return body(v(0, 0, z), { gravityScale = 0, velocity = v(5, 0, 0), angularVelocity = v(0, 90, 0) }) end
        local caught, stopped = thrown(0)
        local pooled, hidden = thrown(5)
        local steered, driven = thrown(10)
        task.wait(0.2)
        local at, angles = caught.transform.position, caught.transform.rotation
        pooled:setActive(false)
        stopped.kind, hidden.kind, driven.kind = "Kinematic", "Kinematic", "Kinematic"
        pooled:setActive(true)
        driven.velocity = v(5, 0, 0)
        same({ stopped.velocity, stopped.angularVelocity }, { O, O })
        task.wait(1)
        near(caught.transform.position, at) near(caught.transform.rotation, angles)
        near(pooled.transform.position.x, at.x)
        near(steered.transform.position.x, at.x + 5, 0.1)
    "#,
    );
}
