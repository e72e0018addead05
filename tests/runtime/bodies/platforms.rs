//! Kinematic bodies carry their loads.

use super::{holds, play, sweep};
use crate::support::gltf::Gltf;

/// Steady frames, uneven ones, and a stall among smooth ones.
fn frame_patterns() -> Vec<Vec<f64>> {
    let mut stalling = vec![1.0 / 60.0; 50];
    stalling.push(0.1);
    let steady = [20.0, 30.0, 50.0, 60.0, 75.0, 144.0, 240.0].map(|rate| vec![1.0 / rate]);
    [&steady[..], &[vec![0.011, 0.023, 0.016, 0.031, 0.007], stalling]].concat()
}

#[test]
fn a_platform_carries_its_load_at_any_frame_rate_whatever_moves_it() {
    let body = r#"
        local all = {}
        for _, mover in { "tween", "onUpdate", "onPhysicsUpdate", "parent" } do for _, way in { v(6, 0, 0), v(0, 6, 0), v(3, -5, 2) } do
            local from = v(0, 0, #all * 10)
            local deck = body(from, { kind = "Kinematic" }, { shape = cuboid(3, 0.1, 3) })
            local crate = body(from + v(0, 0.2, 0), {}, { shape = cuboid(0.3, 0.3, 0.3) })
            table.insert(all, { mover = mover, way = way, from = from, deck = deck, crate = crate, worst = 0 })
        end end
        task.wait(1.2)
        for _, it in all do
            local moved, time = it.deck, 0
            if it.mover == "parent" then
                moved = make("Arm", it.from)
                it.deck:setParent(moved)
            end
            if it.mover == "tween" or it.mover == "parent" then
                Tween.to(moved.transform, { position = it.from + it.way }, 3.5, "sineInOut")
            else
                on(moved, it.mover, function(dt)
                    time = math.min(time + dt, 3.5)
                    moved.transform.position = it.from + it.way * (1 - math.cos(time / 3.5 * math.pi)) / 2
                end)
            end
            on(it.crate, "onLateUpdate", function()
                it.off = it.crate.transform.visualPosition - it.deck.transform.visualPosition - v(0, 0.2, 0)
                it.worst = math.max(it.worst, vector.magnitude(it.off))
            end)
        end
        task.wait(4.5)
        for _, it in all do
            expect(`{it.mover} by {it.way}, as drawn`, it.worst, 0, 0.1)
            expect(`{it.mover} by {it.way}, at the end`, it.crate.transform.position, it.from + it.way + v(0, 0.2, 0), 0.08)
        end
    "#;
    let folder = sweep(60, body);
    for frames in frame_patterns() {
        play(&folder, &frames);
    }
    play(&sweep(30, body), &[1.0 / 144.0]);
    play(&sweep(120, body), &[1.0 / 50.0]);
}

#[test]
fn a_clip_moves_a_platform_with_its_load() {
    let body = r#"
        local lift = make("Lift", O, "Model", { source = "arm.glb" }, "Animator", { playing = false })
        local arm = Scene.findByName("Arm")
        arm:addComponent("RigidBody", { kind = "Kinematic" })
        arm:addComponent("Collider", { shape = cuboid(3, 0.2, 3), friction = 1 })
        local crate = body(v(0, 0.6, 0), {}, { friction = 1 })
        task.wait(1)
        lift:getComponent("Animator").speed = 0.2
        lift:getComponent("Animator"):play("linear")
        task.wait(3)
        near(arm.transform.worldPosition.x, 2.4, 0.1)
        near(crate.transform.position, arm.transform.worldPosition + v(0, 0.6, 0), 0.12)
    "#;
    let folder = sweep(60, body).with("arm.glb", Gltf::animated().glb());
    for rate in [30.0, 144.0] {
        play(&folder, &[1.0 / rate]);
    }
}

#[test]
fn a_turntable_keeps_its_load_on_its_spot() {
    let body = r#"
        local all = {}
        for _, mover in { "onPhysicsUpdate", "onUpdate", "angularVelocity", "hinge" } do for _, case in { { 10, 3 }, { 40, 1.5 }, { 90, 0.8 } } do
            local at, spin, radius = v(0, 0, #all * 12), case[1], case[2]
            local deck, rigid = body(at - v(0, 0.25, 0), { kind = "Kinematic" }, { shape = cuboid(8, 0.5, 8) })
            if mover == "hinge" then
                rigid.kind, rigid.mass, rigid.angularDamping = "Dynamic", 1000, 0
                deck:addComponent("Joint", { kind = { kind = "Hinge" } })
            end
            if mover == "onPhysicsUpdate" or mover == "onUpdate" then on(deck, mover, function(dt) deck.transform:rotate(0, spin * dt, 0) end)
            else rigid.angularVelocity = v(0, spin, 0) end
            table.insert(all, { at = at, crate = body(at + v(radius, 0.5, 0)), what = `{mover} at {spin} degrees a second` })
        end end
        local function radius(it) return vector.magnitude((it.crate.transform.position - it.at) * v(1, 0, 1)) end
        task.wait(1.5)
        for _, it in all do it.radius = radius(it) end
        task.wait(10)
        for _, it in all do expect(it.what, radius(it), it.radius, 0.03) end
    "#;
    for (steps, frames) in [(60, 60.0), (60, 144.0), (30, 24.0), (120, 60.0)] {
        play(&sweep(steps, body), &[1.0 / frames]);
    }
}

#[test]
fn a_train_carries_its_load_at_any_speed() {
    holds(
        r#"
        local deck = body(O, { kind = "Kinematic" }, { shape = cuboid(6, 0.5, 3), friction = 4 })
        local crate, speed = body(v(0, 0.35, 0), {}, { shape = cuboid(2, 0.2, 2), friction = 4 }), 0
        task.wait(0.2)
        on(deck, "onPhysicsUpdate", function(dt)
            speed += 15 * dt
            deck.transform.position += v(speed * dt, 0, 0)
        end)
        task.wait(6)
        near(crate.transform.position, deck.transform.position + v(0, 0.35, 0), 0.5)
    "#,
    );
}

#[test]
fn a_teleported_platform_leaves_its_load_behind() {
    holds(
        r#"
        local deck = body(O, { kind = "Kinematic" }, { shape = cuboid(3, 0.5, 3) })
        local crate = body(v(0, 0.75, 0))
        task.wait(0.3)
        deck.transform.position = v(0, 10, 0)
        task.wait(0.5)
        near(crate.transform.position, v(0, -0.5, 0), 0.1)
    "#,
    );
}
