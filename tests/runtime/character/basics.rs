//! The character controller, with its default settings.

use crate::support::{Folder, luau, press};

/// `walk(velocity, frames)` moves Hero in each physics step, with gravity.
fn on_a_floor(body: &str) {
    luau(&format!(
        r#"
        local function block(name, at, size) return make(name, at, "Collider", {{ shape = {{ kind = "Box", size = size }} }}) end
        block("Floor", v(0, -0.5, 0), v(100, 1, 100))
        local hero, way, fall = make("Hero", v(0, 1.02, 0), "CharacterController", {{}}), O, 0
        local controller, t = hero:getComponent("CharacterController"), hero.transform
        spy(hero, "", {{ onPhysicsUpdate = function(_, dt)
            fall = (if controller.isGrounded then 0 else fall) + 20 * dt
            controller:move((way - v(0, fall, 0)) * dt)
        end }})
        local function walk(velocity, count) way = velocity frames(count) end
        {body}"#
    ));
}

#[test]
fn it_walks_at_its_speed_and_knows_the_ground() {
    on_a_floor(
        "
        walk(O, 5)
        assert(controller.isGrounded)
        walk(v(3, 0, 0), 60)
        near(t.position, v(3, 1.01, 0), 0.03)
        t.position = v(0, 4, 0)
        walk(O, 2)
        assert(not controller.isGrounded)
        walk(O, 60)
        assert(controller.isGrounded)
        near(t.position, v(0, 1.01, 0), 0.03)
    ",
    );
}

#[test]
fn it_climbs_gentle_slopes_and_low_steps_but_not_steep_or_high_ones() {
    on_a_floor(
        r#"
        local function height(obstacle)
            t.position = v(0, 1.02, 0)
            walk(v(2, 0, 0), 120)
            local reached = t.position
            walk(O, 30)
            near(t.position, reached, 0.1)
            obstacle:destroy()
            return reached.y - 1
        end
        local function slope(degrees) local it = block("Slope", v(2, 0, 0), v(20, 0.1, 5)) it.transform:setRotation(0, 0, degrees) return it end
        assert(height(slope(30)) > 0.8)
        near(height(slope(60)), 0, 0.35)
        near(height(block("Step", v(6, 0, 0), v(9, 0.5, 5))), 0.25, 0.03)
        near(height(block("Ledge", v(6, 0, 0), v(9, 1.2, 5))), 0, 0.03)
    "#,
    );
}

#[test]
fn it_fires_triggers_hears_of_walls_and_pushes_bodies() {
    on_a_floor(
        r#"
        walk(O, 3)
        spy(make("Coin", v(2, 1, 0), "Collider", { trigger = true }), "TriggerEnter TriggerExit")
        block("Wall", v(6, 1, 0), v(1, 4, 9))
        spy(hero, "TriggerEnter CollisionEnter CollisionExit")
        walk(v(3, 0, 0), 150)
        same(heard(), "Hero.onTriggerEnter(Coin), Coin.onTriggerEnter(Hero), Coin.onTriggerExit(Hero), Hero.onCollisionEnter(Wall)")
        near(t.position.x, 5, 0.03)
        t.position = v(0, 1.02, 20)
        local crate = make("Crate", v(2, 0.5, 20), "RigidBody", {}, "Collider", {})
        walk(v(2, 0, 0), 120)
        assert(crate.transform.position.x > 4 and t.position.x > 3, `{crate.transform.position} {t.position}`)
    "#,
    );
}

#[test]
fn it_rides_platforms_sideways_and_up() {
    for velocity in ["v(2, 0, 0)", "v(0, 2, 0)", "v(0, -1, 1)"] {
        on_a_floor(&format!(
            r#"
            local lift, moves = block("Lift", v(0, 5, 0), v(3, 0.5, 3)), false
            lift:addComponent("RigidBody", {{ kind = "Kinematic" }})
            spy(lift, "", {{ onPhysicsUpdate = function(_, dt) if moves then lift.transform.position += {velocity} * dt end end }})
            t.position = v(0, 6.3, 0)
            walk(O, 20)
            moves = true
            for _ = 1, 120 do
                walk(O, 1)
                assert(controller.isGrounded)
            end
            near(t.position - lift.transform.position, v(0, 1.26, 0), 0.08)
        "#
        ));
    }
}

#[test]
fn the_playground_s_player_takes_a_coin() {
    let mut played = Folder::sample("playground").start();
    assert_eq!(played.frames(5).send(&[press("KeyW", true)]).frames(45).said(), "Score 1, best 1");
}

#[test]
fn a_character_with_its_centre_raised_stands_on_its_origin() {
    crate::support::luau(
        "Scene.create('Floor'):addComponent('Collider', { offset = v(0, -0.5, 0) })
        local e = Scene.create('E') e.transform.position = v(0, 2, 0)
        local c = e:addComponent('CharacterController', { centerHeight = 1 })
        for _ = 1, 30 do c:move(0, -0.1, 0) frames(1) end
        near(e.transform.position.y, 0, 0.05) near(Physics.raycast(v(0, 5, 0), v(0, -1, 0)).distance, 3, 0.05)",
    );
}

#[test]
fn a_character_can_walk_on_a_platform_that_has_risen_into_it() {
    crate::support::luau(
        "local lift = Scene.create('Lift') lift:addComponent('RigidBody', { kind = 'Kinematic' })
        lift:addComponent('Collider', { shape = { kind = 'Box', size = v(20, 1, 20) } })
        local e = Scene.create('E') e.transform.position = v(0, 3, 0)
        local c = e:addComponent('CharacterController')
        Tween.to(lift.transform, { position = v(3, 6, 0) }, 1, 'sineInOut')
        for _ = 1, 70 do c:move(0, -0.05, 0.1) frames(1) end
        near(e.transform.position.y, 7.5, 0.05) near(e.transform.position.z, 7, 0.05)",
    );
}
