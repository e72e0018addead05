//! Friction, and the insides of triggers.

use super::holds;

#[test]
fn frictions_combine_by_the_stronger_rule_and_ice_beats_all() {
    holds(
        r#"
        local all = {}
        for lane, case in {
            { 0.1, "Average", 0.5, "Average", 0.3 }, { 0.1, "Minimum", 0.5, "Average", 0.1 },
            { 0.4, "Multiply", 0.5, "Minimum", 0.2 }, { 0.1, "Maximum", 0.5, "Multiply", 0.5 },
            { 0, "Average", 1, "Average", 0 }, { 0, "Average", 1, "Maximum", 0 }, { 0, "Maximum", 1, "Maximum", 0 },
        } do for swap = 0, 1 do
            local pair = { { friction = case[1], frictionCombine = case[2] }, { friction = case[3], frictionCombine = case[4] } }
            block(v(0, -0.5, #all * 4), v(40, 1, 3), pair[1 + swap])
            local _, rigid = body(v(0, 0.5, #all * 4), { velocity = v(8, 0, 0) }, pair[2 - swap])
            table.insert(all, { rigid = rigid, friction = case[5], what = `case {lane}, swapped {swap}` })
        end end
        task.wait(1)
        for _, it in all do expect(it.what, (8 - it.rigid.velocity.x) / 9.81, it.friction, 0.02) end
    "#,
    );
}

#[test]
fn a_closed_mesh_trigger_is_solid_inside() {
    holds(
        r#"
        local all = {}
        for _, primitive in { "Cube", "Sphere", "Cylinder", "Capsule" } do for _, mirror in { 1, -1 } do
            for _, kind in { "Box", "Sphere", "Mesh", "character" } do
                local at = v(0, 0, #all * 12)
                local lake = block(at, v(8 * mirror, 6, 8), { shape = { kind = "Mesh" }, trigger = true })
                lake:getComponent("Mesh").shape = primitive
                local it = { log = "", what = `{kind} in a {primitive}`, at = at }
                on(lake, "onTriggerEnter", function() it.log ..= "in " end)
                on(lake, "onTriggerExit", function() it.log ..= "out " end)
                it.swimmer = if kind == "character" then make("Swimmer", at - v(8, 0, 0), "CharacterController", {})
                    else body(at - v(8, 0, 0), { kind = "Kinematic" }, { shape = { kind = kind } })
                on(it.swimmer, "onPhysicsUpdate", function(dt) it.swimmer.transform.position += v(16 * dt, 0, 0) end)
                table.insert(all, it)
            end
        end end
        task.wait(0.5)
        for _, it in all do same(`{it.what}: {it.log}`, `{it.what}: in `) end
        same(#Physics.overlapSphere(v(0, 2, 0), 0.1, { triggers = true }), 1)
        same(Physics.raycast(v(0, 2, 0), v(0, 1, 0), { triggers = true }), nil)
        block(v(0, 50, 0), v(8, 8, 8), { shape = { kind = "Mesh" }, trigger = true })
        same(#Physics.overlapBox(v(0, 50, 0), vector.one, { triggers = true }), 1)
        task.wait(0.5)
        for _, it in all do same(`{it.what}: {it.log}`, `{it.what}: in out `) end
    "#,
    );
}

#[test]
fn a_solid_mesh_is_hollow_and_an_open_trigger_has_no_inside() {
    holds(
        r#"
        block(O, v(8, 8, 8), { shape = { kind = "Mesh" } })
        spy(body(O, { gravityScale = 0 }, { trigger = true }), "TriggerEnter")
        local sheet = block(v(20, 0, 0), v(8, 1, 8), { shape = { kind = "Mesh" }, trigger = true })
        sheet:getComponent("Mesh").shape = "Plane"
        sheet.transform.rotation = v(0, 0, 45)
        spy(body(v(21, -1, 0), { gravityScale = 0 }, { shape = sphere(0.2) }), "TriggerEnter")
        frames(5)
        same(heard(), "")
    "#,
    );
}
