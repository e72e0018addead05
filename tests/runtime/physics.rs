//! Bodies, colliders, joints and queries.

use crate::support::luau;

const FLOOR: &str =
    r#"local floor = make("Floor", v(0, -0.5, 0), "Collider", { shape = { kind = "Box", size = v(100, 1, 100) } })"#;

#[test]
fn every_shape_respects_scale() {
    luau(
        r#"
        for index, case in {
            { "Box", "Cube", 0.5 }, { "Sphere", "Sphere", 0.5 }, { "Capsule", "Capsule", 1 },
            { "Cylinder", "Cylinder", 0.5 }, { "Convex", "Cylinder", 0.5 }, { "Mesh", "Capsule", 1 },
        } do
            local at = v(index * 20, 0, 0)
            make(case[1], at, "Mesh", { shape = case[2] }, "Collider", { shape = { kind = case[1] } }).transform.scale = v(2, 3, 4)
            near(Physics.raycast(at + v(0.001, 10, 0.001), v(0, -1, 0)).point.y, case[3] * 3, 0.03)
            near(Physics.raycast(at + v(0.001, 0.001, 10), v(0, 0, -1)).point.z, 2, 0.05)
        end
    "#,
    );
}

#[test]
fn forces_impulses_and_velocity_follow_the_mass() {
    luau(
        r#"
        Physics.gravity = O
        same(Physics.gravity, O)
        local box = make("Box", O, "RigidBody", { mass = 2, angularDamping = 0 }, "Collider", {})
        local body = box:getComponent("RigidBody")
        body:applyImpulse(4, 0, 0)
        near(body.velocity, v(2, 0, 0))
        body:applyForce(v(0, 120, 0))
        frames(3)
        near(body.velocity, v(2, 1, 0))
        body.velocity, box.transform.position = v(0, 0, 3), O
        frames(60)
        near(box.transform.position, v(0, 0, 3), 0.06)
        -- A cube's inertia is a sixth of its mass.
        body:applyTorqueImpulse(0, 1, 0)
        near(body.angularVelocity, v(0, math.deg(3), 0), 0.1)
        body:applyTorque(0, -60, 0)
        frames(3)
        near(body.angularVelocity, O, 0.1)
    "#,
    );
}

#[test]
fn friction_bounce_damping_and_locks_have_their_effects() {
    luau(&format!(
        r#"{FLOOR}
        local function box(z, y, body, collider) return make("Box", v(0, y, z), "RigidBody", body, "Collider", collider) end
        local rough, icy = box(0, 0.5, {{ velocity = v(4, 0, 0) }}, {{ friction = 1 }}), box(5, 0.5, {{ velocity = v(4, 0, 0) }}, {{ friction = 0 }})
        local dull, lively = box(10, 3, {{}}, {{ shape = {{ kind = "Sphere" }} }}), box(15, 3, {{}}, {{ shape = {{ kind = "Sphere" }}, bounce = 0.9 }})
        local damped = box(20, 9, {{ gravityScale = 0, linearDamping = 5, velocity = v(5, 0, 0) }}, {{}})
        local locked = box(25, 9, {{ lockPosition = {{ y = true }}, lockRotation = {{ x = true, y = true, z = true }} }}, {{}})
        locked:getComponent("RigidBody"):applyImpulse(v(1, 1, 0), v(0, 9.5, 25.5))
        frames(80)
        assert(icy.transform.position.x > rough.transform.position.x * 2)
        near(dull.transform.position.y, 0.5, 0.02)
        assert(lively.transform.position.y > 2)
        near(damped.transform.position.x, 1, 0.1)
        near(locked.transform.position.y, 9) near(locked.transform.rotation, O)
        frames(200)
        assert(dull:getComponent("RigidBody").isSleeping and not locked:getComponent("RigidBody").isSleeping)
    "#
    ));
}

#[test]
fn a_continuous_bullet_misses_neither_a_trigger_nor_a_thin_wall() {
    luau(
        r#"
        local thin = { kind = "Box", size = v(0.05, 5, 5) }
        spy(make("Gate", v(12, 0, 0), "Collider", { shape = thin, trigger = true }), "TriggerEnter")
        make("Wall", v(22, 0, 0), "Collider", { shape = thin })
        local bullet = make("Bullet", O, "RigidBody", { continuous = true, gravityScale = 0, velocity = v(300, 0, 0) },
            "Collider", { shape = { kind = "Sphere", radius = 0.05 } })
        frames(30)
        assert(bullet.transform.position.x < 22)
        same(heard(), "Gate.onTriggerEnter(Bullet)")
    "#,
    );
}

#[test]
fn a_collision_gives_its_point_normal_and_impulse() {
    luau(&format!(
        r#"{FLOOR}
        local got
        local ball = make("Ball", v(3, 1, 0), "RigidBody", {{}}, "Collider", {{ shape = {{ kind = "Sphere" }} }})
        spy(ball, "CollisionEnter CollisionExit", {{ onCollisionEnter = function(_, _, contact) got = contact end }})
        frames(40)
        near(got.point, v(3, 0, 0), 0.06) near(got.normal, v(0, 1, 0))
        assert(got.impulse > 0.5, `impulse {{got.impulse}}`)
        ball.transform.position = v(0, 9, 0)
        frames(1)
        same(heard(), "Ball.onCollisionEnter(Floor), Ball.onCollisionExit(Floor)")
    "#
    ));
}

#[test]
fn contacts_that_no_script_heard_are_up_to_date_for_one_that_comes_later() {
    luau(&format!(
        r#"{FLOOR}
        local function box(name, x) return make(name, v(x, 0.5, 0), "RigidBody", {{ canSleep = false }}, "Collider", {{}}) end
        local resting, lifted, got = box("Resting", 0), box("Lifted", 5), nil
        frames(60)
        lifted.transform.position = v(5, 1, 0)
        resting.transform.position = v(-9, 0.5, 0)
        frames(5)
        spy(lifted, "CollisionEnter CollisionExit")
        spy(resting, "CollisionEnter CollisionExit", {{ onCollisionExit = function(_, _, contact) got = contact end }})
        resting.transform.position = v(0, 90, 0)
        frames(30)
        same(heard(), "Resting.onCollisionExit(Floor), Lifted.onCollisionEnter(Floor)")
        near(got.point, v(-9, 0, 0), 0.75)
        near(got.impulse, 9.81 / 60, 0.05)
    "#
    ));
}

#[test]
fn joints_hold_swing_and_stretch() {
    luau(
        r#"
        local function hung(z, joint) return make("Weight", v(2, 0, z), "RigidBody", { canSleep = false }, "Collider", {}, "Joint", joint) end
        local fixed = hung(0, {})
        local hinged = hung(10, { kind = { kind = "Hinge", axis = v(0, 0, 1) }, anchor = v(-2, 0, 0) })
        local hook = make("Hook", v(2, 1, 20), "RigidBody", { kind = "Kinematic" })
        local sprung = hung(20, { kind = { kind = "Spring", restLength = 1, stiffness = 20, damping = 5 }, connected = hook })
        frames(45)
        near(fixed.transform.position, v(2, 0, 0), 0.01)
        near(vector.magnitude(hinged.transform.position - v(0, 0, 10)), 2, 0.02)
        assert(hinged.transform.position.y < -1)
        frames(200)
        near(sprung.transform.position.y, -9.81 / 20, 0.03)
        fixed:getComponent("Joint"):destroy()
        frames(30)
        assert(fixed.transform.position.y < -1)
    "#,
    );
}

#[test]
fn queries_see_this_frame_s_changes_and_take_filters() {
    luau(
        r#"
        local zone = make("Zone", v(2, 0, 0), "Collider", { trigger = true })
        local crate = make("Crate", v(5, 0, 0), "RigidBody", {}, "Collider", {})
        local wall = make("Wall", v(9, 0, 0), "Collider", { layer = "Wall" })
        local function first(options) local hit = Physics.raycast(O, v(1, 0, 0), 20, options) return hit and hit.entity end
        local hit = Physics.raycast(O, v(2, 0, 0))
        same({ hit.entity, hit.collider }, { crate, crate:getComponent("Collider") })
        near(hit.distance, 4.5) near(hit.point, v(4.5, 0, 0)) near(hit.normal, v(-1, 0, 0))
        same({ first({ triggers = true }), first({ layers = "Wall" }), first({ ignore = crate }) }, { zone, wall, wall })
        same(Physics.raycast(O, v(1, 0, 0), 4), nil)
        same(Physics.overlapSphere(v(7, 0, 0), 2), { crate, wall })
        crate.transform.position = v(5, 9, 0)
        same(first(), wall)
        wall:destroy()
        same(first(), nil)
    "#,
    );
}

#[test]
fn a_ray_hits_a_body_spawned_in_the_same_frame() {
    let body = r#"
        frames(2)
        local crate = Scene.spawn("crate.ron", { position = v(0, 5, 0) })
        same(Physics.raycast(O, v(0, 1, 0)).entity, crate)
        frames(30)
        assert(crate.transform.position.y < 4.5, "the query froze the body")
    "#;
    crate::support::Folder::luau(body)
        .with("crate.ron", crate::support::scene("(components: [RigidBody(), Collider()])"))
        .passes();
}

const MOVER: &str = r#"local mover = make("Mover", O, "RigidBody", { kind = "Kinematic" }, "Collider", {})"#;

#[test]
fn a_coin_that_disables_its_collider_is_collected_once() {
    luau(&format!(
        r#"{MOVER}
        make("Rival", O, "RigidBody", {{ kind = "Kinematic" }}, "Collider", {{}})
        local coin = make("Coin", O, "Collider", {{ trigger = true }})
        spy(coin, "TriggerEnter TriggerStay", {{ onTriggerEnter = function() coin:getComponent("Collider").enabled = false end }})
        frames(5)
        same(heard(), "Coin.onTriggerEnter(Mover)")
    "#
    ));
}

#[test]
fn reparenting_inside_a_trigger_callback_repeats_no_event() {
    luau(&format!(
        r#"{MOVER}
        local lift = make("Lift", O, "Collider", {{ trigger = true }})
        spy(mover, "TriggerEnter TriggerExit")
        spy(lift, "TriggerEnter TriggerExit", {{ onTriggerEnter = function(_, other) other:setParent(lift) end }})
        frames(5)
        same(heard(), "Mover.onTriggerEnter(Lift), Lift.onTriggerEnter(Mover)")
        same(mover.parent, lift)
    "#
    ));
}

#[test]
fn changing_layer_while_overlapping_gives_enter_or_exit_at_the_next_step() {
    luau(&format!(
        r#"{MOVER}
        spy(make("Zone", O, "Collider", {{ trigger = true, layer = "Wall" }}), "TriggerEnter TriggerExit")
        for _, case in {{ {{ "Default", "Enter" }}, {{ "Ghost", "Exit" }}, {{ "Wall", "Enter" }} }} do
            mover:getComponent("Collider").layer = case[1]
            frames(1)
            same(heard(), `Zone.onTrigger{{case[2]}}(Mover)`)
            frames(2)
            same(heard(), "")
        end
    "#
    ));
}

#[test]
fn a_body_with_three_colliders_enters_a_trigger_once_and_moves_as_one() {
    luau(
        r#"
        local body = make("Body", v(0, 4, 0), "RigidBody", {})
        for y = -1, 1 do make("Part", v(0, y, 0), "Collider", {}):setParent(body, false) end
        spy(make("Zone", O, "Collider", { trigger = true }), "TriggerEnter TriggerExit")
        frames(120)
        same(heard(), "Zone.onTriggerEnter(Body), Zone.onTriggerExit(Body)")
        near(body:getChild(3).transform.worldPosition, body.transform.position + v(0, 1, 0))
    "#,
    );
}

#[test]
fn a_pooled_bullet_fired_again_in_one_frame_exits_and_enters() {
    luau(&format!(
        r#"{MOVER}
        spy(make("Zone", O, "Collider", {{ trigger = true }}), "TriggerEnter TriggerExit")
        frames(2)
        heard()
        mover:setActive(false)
        mover:setActive(true)
        frames(2)
        same(heard(), "Zone.onTriggerExit(Mover), Zone.onTriggerEnter(Mover)")
    "#
    ));
}

#[test]
fn drawing_is_interpolated_between_steps() {
    let mover = "(components: [RigidBody(gravity_scale: 0, velocity: (6, 0, 0)), Mesh()])";
    let folder = crate::support::Folder::with_scene(mover)
        .with("project.ron", "Project(version: 1, physics: (steps_per_second: 10))");
    let mut played = folder.start();
    played.frames(12);
    let drawn: Vec<f32> = (0..12).map(|_| played.frames(1).game.draw_list().bounds.unwrap()[0].x).collect();
    assert!(drawn.windows(2).all(|pair| (pair[1] - pair[0] - 0.1).abs() < 1e-3), "{drawn:?}");
}
