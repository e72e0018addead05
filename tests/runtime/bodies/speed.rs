//! Fast bodies.

use super::{holds, holds_at_step_rates, sweep};

#[test]
fn speed_and_spin_are_not_limited() {
    holds_at_step_rates(
        &[30, 60],
        r#"
        local all = {}
        for _, kind in { "Dynamic", "Kinematic" } do for _, speed in { 500, 3000, 20000 } do
            local entity, rigid = body(v(0, 0, #all * 5), { kind = kind, gravityScale = 0, angularDamping = 0,
                velocity = v(speed, 0, 0), angularVelocity = v(0, speed, 0) })
            table.insert(all, { entity = entity, rigid = rigid, speed = speed, what = `{kind} at {speed}` })
        end end
        task.wait(0.5)
        for _, it in all do
            local flown = it.entity.transform.position.x
            expect(it.what, flown, it.speed / 2, it.speed / 25)
            expect(`{it.what}, spin`, it.rigid.angularVelocity.y, it.speed, 1)
            -- It turns a degree for each metre.
            expect(`{it.what}, heading`, it.entity.transform.right, v(math.cos(math.rad(flown)), 0, -math.sin(math.rad(flown))), 0.02)
        end
    "#,
    );
}

#[test]
fn a_fast_ball_rolls_on_without_sinking() {
    holds_at_step_rates(
        &[30, 60],
        r#"
        local all = {}
        for _, kind in { "Box", "Mesh" } do for _, radius in { 0.02, 0.05, 0.3 } do for _, speed in { 3, 8, 40 } do
            local z = #all * 4
            block(v(40, -0.1, z), v(100, 0.2, 3), { shape = { kind = kind } })
            local ball, rigid = body(v(0, radius, z), { angularDamping = 0, velocity = v(speed, 0, 0),
                angularVelocity = v(0, 0, -math.deg(speed / radius)) }, { shape = sphere(radius) })
            table.insert(all, { ball = ball, rigid = rigid, radius = radius, speed = speed, what = `radius {radius} at {speed} m/s on a {kind}` })
        end end end
        task.wait(2)
        for _, it in all do
            expect(it.what, it.ball.transform.position.x, it.speed * 2, it.speed * 0.1)
            expect(`{it.what}, spin`, math.rad(it.rigid.angularVelocity.z) * it.radius, -it.speed, it.speed * 0.1)
            expect(`{it.what}, height`, it.ball.transform.position.y, it.radius, 0.03)
        end
    "#,
    );
}

#[test]
fn a_heavy_car_stays_on_its_wheels_at_speed() {
    holds_at_step_rates(
        &[60, 120],
        r#"
        local all = {}
        for _, wheel in { sphere(0.4), { kind = "Cylinder", radius = 0.4, height = 0.25 }, { kind = "Cylinder", radius = 0.3, height = 0.25 } } do
            for _, push in { 600, 900 } do
                local at = v(-100, wheel.radius, #all * 100)
                block(v(0, -0.5, at.z), v(300, 1, 90), { friction = 1 })
                local car, rigid = body(at + v(0, 0.2, 0), { mass = 800 }, { shape = cuboid(3.6, 0.5, 1.4) })
                local it = { rigid = rigid, push = push, jolt = 0, most = if wheel.height then 0.3 else 0.06, what = `{wheel.kind}s of {wheel.radius} m, pushing {push} N` }
                for x = -1, 1, 2 do for z = -1, 1, 2 do
                    local entity, spinning = body(at + v(x * 1.3, 0, z * 0.9), { mass = 20 }, { shape = wheel, friction = 1 })
                    entity.transform.rotation = v(90, 0, 0)
                    entity:addComponent("Joint", { kind = { kind = "Hinge" }, connected = car })
                    on(entity, "onPhysicsUpdate", function()
                        spinning:applyTorque(v(0, 0, -push * wheel.radius))
                        it.jolt = math.max(it.jolt, math.abs(entity.transform.position.y - wheel.radius))
                    end)
                end end
                table.insert(all, it)
            end
        end
        task.wait(5)
        for _, it in all do
            expect(it.what, it.rigid.velocity.x, it.push * 4 / 920 * 5, 1)
            expect(`{it.what}, wheels' height`, it.jolt, 0, it.most)
        end
    "#,
    );
}

#[test]
fn a_continuous_bullet_hits_whatever_crosses_its_path() {
    holds_at_step_rates(
        &[30, 60],
        r#"
        local all = {}
        local targets = {
            resting = { continuous = true }, oncoming = { continuous = true, velocity = v(-90, 0, 0) },
            crossing = { continuous = true, velocity = v(0, 70, 0) }, dynamic = { velocity = v(-25, 0, 0) },
            kinematic = { kind = "Kinematic", velocity = v(-25, 0, 0) },
        }
        for name, fields in targets do for _, speed in { 60, 900 } do for _, trigger in { false, true } do for shot = 1, 5 do
            -- They are due to meet here.
            local meeting, time = v(0, 0, #all * 3), 0.1 + shot * 0.0071
            fields.gravityScale = 0
            body(meeting - (fields.velocity or O) * time, fields, { shape = if shot % 2 == 0 then sphere(0.1) else cuboid(0.05, 0.5, 0.5) })
            local bullet = body(meeting - v(speed * time, 0, 0), { continuous = true, gravityScale = 0, mass = 0.02, velocity = v(speed, 0, 0) },
                { shape = sphere(0.03), trigger = trigger })
            local it = { hits = 0, what = `shot {shot} at {speed} m/s, {name}, as a trigger: {trigger}` }
            on(bullet, if trigger then "onTriggerEnter" else "onCollisionEnter", function() it.hits += 1 bullet:destroy() end)
            table.insert(all, it)
        end end end end
        task.wait(0.4)
        for _, it in all do expect(it.what, it.hits, 1, 0) end
    "#,
    );
}

#[test]
fn continuous_bodies_bounce_off_each_other_and_fire_no_trigger_beyond() {
    holds(
        r#"
        local function ball(x, y, speed) return body(v(x, y, 0), { continuous = true, gravityScale = 0, velocity = v(speed, 0, 0) }, { shape = sphere(0.1), bounce = 1 }) end
        local _, left = ball(-10, 0, 200)
        local _, right = ball(11, 0, -200)
        local _, missing = ball(-10, 0.25, 200)
        local paddle = body(v(10, 9, 0), { continuous = true, gravityScale = 0, mass = 1e4 }, { shape = cuboid(0.1, 2, 2) })
        spy(block(v(11, 9, 0), v(0.5, 2, 2), { trigger = true }), "TriggerEnter")
        task.wait(1)
        local _, served = ball(-0.3, 9, 200)
        task.wait(0.3)
        near(left.velocity, v(-200, 0, 0), 2) near(right.velocity, v(200, 0, 0), 2)
        near(missing.velocity, v(200, 0, 0)) near(served.velocity, v(-200, 0, 0), 2)
        same(heard(), "")
    "#,
    );
}

#[test]
fn absurd_speeds_harm_nothing_else() {
    let folder = sweep(
        60,
        r#"
        block(v(0, -0.5, 0), v(40, 1, 40), { shape = { kind = "Mesh" } })
        local bystander = body(v(0, 0.5, -9))
        for lane, size in { 1e7, 1e18, 3e38 } do
            body(v(0, 0.5, lane * 3), { continuous = true, velocity = v(size, 0, 0) })
            body(v(5, 0.5, lane * 3), { continuous = true, angularVelocity = v(0, 0, size) }, { shape = sphere(0.5) })
        end
        task.wait(0.5)
        near(bystander.transform.position, v(0, 0.5, -9), 0.01)
    "#,
    );
    let mut played = folder.start();
    played.frames(40).problems.retain(|it| !it.message.contains("too great to compute"));
    assert_eq!(played.said(), "done");
}
