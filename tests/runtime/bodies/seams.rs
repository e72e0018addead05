//! Flush colliders and flat meshes act as one surface.

use super::{holds, play, sweep};
use crate::support::DT;
use crate::support::gltf::Gltf;
use serde_json::json;

/// Sends each of `movers` along one box and along each of `floors`, which lay 12 m of floor under a parent, and
/// compares their paths.
const RACE: &str = r#"
    local all = {}
    local function lane(mover, speed, slope, lay)
        local frame = make("Lane", v(0, #all // 12 * 8, #all % 12 * 5))
        frame.transform.rotation = v(0, 0, -slope)
        lay(function(piece) piece:setParent(frame, false) end)
        local locked = mover.shape.kind == "Capsule"
        local entity, rigid = body(v(0.8, mover.height, 0.13), { lockRotation = { x = locked, y = locked, z = locked } },
            { shape = mover.shape, friction = mover.friction or 0.05 })
        entity.transform.rotation = mover.rotation or O
        entity.transform.scale *= mover.scale or 1
        entity:setParent(frame, false)
        table.insert(all, { entity = entity, rigid = rigid, push = frame.transform.right * speed, top = 0 })
        return all[#all]
    end
    -- Building takes many frames, in which no time passes.
    Time.scale = 0
    for name, mover in movers do for _, speed in speeds do for _, slope in slopes do
        frames(1)
        local plain = lane(mover, speed, slope, function(add) add(block(v(6, -0.5, 0), v(40, 1, 3), { friction = 0.05 })) end)
        for floor, lay in floors do
            local it = lane(mover, speed, slope, lay)
            it.plain, it.what = plain, `{name} at {speed} m/s on {floor}, sloping {slope}`
        end
    end end end
    Time.scale = 1
    task.wait(0.2)
    for _, it in all do it.rigid.velocity = it.push end
    on(make("Judge", O), "onPhysicsUpdate", function()
        for _, it in all do
            if it.plain and it.plain.entity.transform.position.x < 10.5 then
                it.off = it.entity.transform.position - it.plain.entity.transform.position
                it.top = math.max(it.top, it.off.y)
            end
        end
    end)
    task.wait(1.5)
    for _, it in all do
        if it.plain then
            expect(`{it.what}, hop`, it.top, 0, 0.01)
            expect(`{it.what}, place`, it.off, O, 0.15)
        end
    end
"#;

const MOVERS: &str = r#"
    local movers = {
        crate = { shape = cuboid(0.8, 0.8, 0.8), height = 0.4 },
        skewed = { shape = cuboid(0.3, 0.2, 0.3), height = 0.1, rotation = v(0, 30, 0) },
        ball = { shape = sphere(0.5), height = 0.5, friction = 1 },
        marble = { shape = sphere(0.1), height = 0.1, friction = 1 },
        puck = { shape = { kind = "Cylinder", radius = 0.4, height = 0.3 }, height = 0.15 },
        barrel = { shape = { kind = "Cylinder", radius = 0.4, height = 0.8 }, height = 0.4, rotation = v(90, 0, 0), friction = 1 },
        capsule = { shape = { kind = "Capsule", radius = 0.3, height = 1 }, height = 0.5 },
        hull = { shape = { kind = "Convex" }, height = 0.25, scale = 0.5 },
    }
    local function tiles(kind, length, primitive)
        return function(add)
            for x = length / 2, 12, length do for z = -0.5, 0.5 do
                local tile = block(v(x, if primitive then 0 else -0.25, z * 2), v(length, 0.5, 2), { shape = { kind = kind }, friction = 0.05 })
                tile:getComponent("Mesh").shape = primitive or "Cube"
                add(tile)
            end end
        end
    end
"#;

/// A flat floor of 12 m by 2 m, in squares of a quarter of a metre.
fn grid() -> Vec<u8> {
    let mut points = Vec::new();
    for square in 0..48 * 8 {
        for [x, z] in [[0, 0], [0, 1], [1, 0], [1, 0], [0, 1], [1, 1]] {
            points.extend([(square / 8 + x) as f32 / 4.0, 0.0, (square % 8 + z) as f32 / 4.0 - 1.0]);
        }
    }
    let mut model = Gltf::tile();
    let positions = model.floats("VEC3", &points);
    model.json["accessors"][positions]["min"] = json!([0, 0, -1]);
    model.json["accessors"][positions]["max"] = json!([12, 0, 1]);
    *model.primitive() = json!({"attributes": {"POSITION": positions}});
    model.glb()
}

fn race(steps_per_second: u32, choices: &str) {
    play(&sweep(steps_per_second, &format!("{MOVERS} {choices} {RACE}")).with("grid.glb", grid()), &[DT]);
}

#[test]
fn bodies_cross_box_tiles_as_they_do_one_box() {
    race(60, r#"local speeds, slopes, floors = { 1.5, 6, 25 }, { 0, 15 }, { boxes = tiles("Box", 1) }"#);
}

#[test]
fn bodies_cross_mesh_tiles_as_they_do_one_box() {
    race(
        60,
        r#"local speeds, slopes, floors = { 3, 12 }, { 0 }, { cubes = tiles("Mesh", 1), planes = tiles("Mesh", 2, "Plane") }"#,
    );
}

#[test]
fn bodies_cross_a_mesh_s_inner_edges_as_they_do_one_box() {
    race(
        60,
        r#"local speeds, slopes, floors = { 2, 9 }, { 0, 15 }, { grid = function(add)
        add(make("Grid", O, "Model", { source = "grid.glb" }, "Collider", { shape = { kind = "Mesh" }, friction = 0.05 }))
    end }"#,
    );
}

#[test]
fn a_puck_that_spans_many_triangles_never_loses_its_support() {
    let body = r#"
        local all = {}
        for lane = 0, 11 do
            make("Grid", v(0, 0, lane * 5), "Model", { source = "grid.glb" }, "Collider", { shape = { kind = "Mesh" }, friction = 0.05 })
            local shape = { kind = "Cylinder", radius = 0.4, height = 0.3 }
            local _, rigid = body(v(0.8, 0.15, lane * 5.01 + 0.13), {}, { shape = shape, friction = 0.05 })
            table.insert(all, rigid)
        end
        task.wait(0.2)
        for lane, rigid in all do rigid.velocity = v(1.5 + lane % 4 / 2, 0, 0) end
        for _ = 1, 90 do
            frames(1)
            for lane, rigid in all do expect(`puck {lane}`, rigid.velocity.y, 0, 0.05) end
        end
    "#;
    play(&sweep(60, body).with("grid.glb", grid()), &[DT]);
}

#[test]
fn seams_are_smooth_at_other_step_rates() {
    for rate in [30, 120] {
        race(rate, r#"local speeds, slopes, floors = { 7 }, { 0 }, { boxes = tiles("Box", 0.5) }"#);
    }
}

#[test]
fn hulls_kinematic_tiles_and_walls_have_no_seams() {
    holds(
        r#"
        local ice, all = { friction = 0 }, {}
        for _, kind in { "hulls", "kinematic", "one kinematic", "wall" } do for _, shape in { cuboid(0.6, 0.6, 0.6), sphere(0.3) } do
            local z = #all * 6
            local deck = make("Deck", O, "RigidBody", { kind = "Kinematic" })
            for x = 0, 11 do
                local tile = block(v(x, -0.5, z), v(1, 1, 1), ice)
                if kind == "hulls" then
                    -- Cylinders overlap to make a level strip.
                    tile.transform.scale = v(2, 1, 2)
                    tile:getComponent("Mesh").shape = "Cylinder"
                    tile:getComponent("Collider").shape = { kind = "Convex" }
                elseif kind == "kinematic" then tile:addComponent("RigidBody", { kind = "Kinematic" })
                elseif kind == "one kinematic" then tile:setParent(deck)
                else block(v(x, 0.5, z + 0.8), v(1, 1, 1), ice) end
            end
            local entity, rigid = body(v(0, 0.3, z), { velocity = v(5, 0, 0) }, { shape = shape })
            if kind == "wall" then on(entity, "onPhysicsUpdate", function() rigid:applyForce(0, 0, 10) end) end
            table.insert(all, { entity = entity, rigid = rigid, z = z, what = `{shape.kind} on {kind}` })
        end end
        task.wait(2)
        for _, it in all do
            expect(it.what, it.entity.transform.position, v(10, 0.3, it.z), 0.15)
            expect(`{it.what}, velocity`, it.rigid.velocity.x, 5, 0.05)
        end
    "#,
    );
}

#[test]
fn a_crate_that_lands_on_a_seam_keeps_its_speed_along_the_floor() {
    holds(
        r#"
        local all = {}
        for _, kind in { "Box", "Mesh" } do for shift = 0, 9 do
            local z = #all * 4
            for x = 0, 8 do block(v(x, -0.5, z), v(1, 1, 2), { shape = { kind = kind }, friction = 0 }) end
            local _, rigid = body(v(shift / 10, 1.5 + shift / 70, z), { velocity = v(4, -5, 0) })
            table.insert(all, rigid)
        end end
        task.wait(1)
        for index, rigid in all do expect(`crate {index}`, rigid.velocity, v(4, 0, 0), 0.1) end
    "#,
    );
}

#[test]
fn a_real_step_a_wall_and_an_edge_still_act() {
    holds(
        r#"
        for lane, kind in { "Box", "Mesh" } do
            local function floor(z) for x = 0, 3 do block(v(x, -0.5, z), v(1, 1, 2), { shape = { kind = kind }, friction = 0 }) end end
            local z = lane * 20
            floor(z) floor(z + 4) floor(z + 8)
            block(v(4, -0.47, z), v(1, 1, 2), { shape = { kind = kind } })
            block(v(3.55, 0.5, z + 4), v(0.1, 1, 2), { shape = { kind = kind } })
            local upright = { x = true, y = true, z = true }
            local crate = body(v(0, 0.5, z), { velocity = v(2, 0, 0), lockRotation = upright })
            local shot = body(v(0, 0.1, z + 4), { velocity = v(60, 0, 0) }, { shape = cuboid(0.2, 0.2, 0.2) })
            local ball = body(v(3, 0.5, z + 8), { velocity = v(0.6, 0, 0) }, { shape = sphere(0.5) })
            task.wait(2.2)
            expect(`{kind}: a crate at a step of 3 cm`, crate.transform.position.x, 3, 0.03)
            assert(shot.transform.position.x < 3.45, `{kind}: a fast crate passed the wall`)
            assert(ball.transform.position.y < -1, `{kind}: a ball hung on the edge`)
        end
    "#,
    );
}

#[test]
fn a_crate_slides_from_a_ramp_to_the_floor_and_up_another() {
    holds(
        r#"
        local all = {}
        for _, kind in { "Box", "Mesh" } do for _, shape in { cuboid(0.5, 0.5, 0.5), sphere(0.25) } do for _, speed in { 3, 4.3, 6 } do
            local z, ice = #all * 4, { shape = { kind = kind }, friction = 0 }
            block(v(0, -0.5, z), v(4, 1, 2), ice)
            for side = -1, 1, 2 do
                local foot = make("Foot", v(side * 2, 0, z))
                foot.transform.rotation = v(0, 0, side * 10)
                block(v(side * 10, -0.5, 0), v(20, 1, 2), ice):setParent(foot, false)
            end
            local entity, rigid = body(v(0, 0.25, z), { velocity = v(speed, 0, 0) }, { shape = shape })
            local it = { back = 0, speed = speed, what = `{shape.kind} on {kind} at {speed} m/s` }
            on(entity, "onPhysicsUpdate", function()
                if math.abs(entity.transform.position.x) < 1 then it.back = math.min(it.back, rigid.velocity.x) end
            end)
            table.insert(all, it)
        end end end
        task.wait(8)
        for _, it in all do expect(it.what, it.back, -it.speed * 0.95, it.speed * 0.07) end
    "#,
    );
}
