//! Colliders, `lookAt` and `setParent` under mirrored and unevenly scaled parents.

use crate::support::{Folder, gltf::Gltf, luau};

/// `nest` makes an entity under two turned parents, the outer of which has one of `SCALES`.
const NESTS: &str = r#"
    math.randomseed(1)
    local SCALES = { v(1, 1, 1), v(-1, 1, 1), v(2, -2, 2), v(1, 1, -1), v(-1, -1, 1), v(-1, -1, -1), v(3, 1, 1), v(0.5, -2, 1.5) }
    local function any(size) return v(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5) * 2 * size end
    local function child(parent, position, rotation, scale)
        local it = parent:createChild("Child")
        it.transform.position, it.transform.rotation, it.transform.scale = position, rotation or O, scale or vector.one
        return it
    end
    local function nest(scale, own)
        local top = make("Top", any(3))
        top.transform.rotation, top.transform.scale = any(180), scale
        return child(child(top, any(1), any(180)), any(1), any(180), own), top
    end
    local function drawn(entity, point) return child(entity, point).transform.worldPosition end
"#;

#[test]
fn every_shape_is_solid_where_it_is_drawn_with_or_without_a_body() {
    let body = r#"
        local SURFACES = { Box = v(0.3, 0.5, -0.2), Sphere = v(0, 0.5, 0), Capsule = v(0, 1, 0), Cylinder = v(0.2, 0.5, 0.1),
            Convex = v(0.3, 0.5, -0.2), Mesh = v(0.3, 0.2, 0) }
        for _, scale in SCALES do for kind, surface in SURFACES do for carrier = 1, 3 do
            local it, top = nest(scale, v(1, 0.5, -2))
            if carrier > 1 then (if carrier == 2 then it else it.parent):addComponent("RigidBody", { kind = "Kinematic" }) end
            if kind == "Mesh" then it:addComponent("Model", { source = "tile.glb" }) else it:addComponent("Mesh") end
            local offset = any(1)
            it:addComponent("Collider", { shape = { kind = kind }, offset = offset })
            local from = drawn(it, offset + surface + (if kind == "Mesh" then v(0, 0, 2) else v(0, 2, 0)))
            local to = drawn(it, offset + surface)
            -- The second time, it is the simulation's collider that answers.
            for _ = 1, 2 do
                near(Physics.raycast(from, to - from).point, to, 0.005)
                frames(1)
            end
            top:destroy()
        end end end
    "#;
    Folder::luau(&format!("{NESTS}{body}")).with("tile.glb", Gltf::tile().glb()).passes();
}

#[test]
fn look_at_and_the_directions_follow_the_axes_as_they_are_drawn() {
    luau(&format!(
        r#"{NESTS}
        for _, scale in SCALES do for _, own in SCALES do
            local it = nest(scale, own)
            local at, target = it.transform.worldPosition, any(20)
            it.transform:lookAt(target)
            near(vector.normalize(drawn(it, v(0, 0, -1)) - at), vector.normalize(target - at))
            for name, axis in {{ forward = v(0, 0, -1), right = v(1, 0, 0), up = v(0, 1, 0) }} do
                near(it.transform[name], vector.normalize(drawn(it, axis) - at))
            end
            local side = vector.normalize(vector.cross(it.transform.forward, v(0, 1, 0)))
            near(vector.dot(it.transform.up, side), 0)
            assert(vector.dot(it.transform.up, vector.cross(side, it.transform.forward)) > 0, "it is upside down")
            it.transform.worldRotation = v(10, 20, 30)
            near(it.transform.worldRotation, v(10, 20, 30), 0.01)
        end end
    "#
    ));
}

#[test]
fn set_parent_keeps_an_entity_as_it_is_drawn_or_as_nearly_as_shear_allows() {
    luau(&format!(
        r#"{NESTS}
        for from, scale in SCALES do for to, other in SCALES do
            local it = nest(scale, v(1, -1, 1))
            local home, forward = it.parent, it.transform.forward
            local at, corner = it.transform.worldPosition, drawn(it, vector.one)
            it:setParent((nest(other)))
            near(it.transform.worldPosition, at)
            near(it.transform.forward, forward)
            if from < 7 and to < 7 then near(drawn(it, vector.one), corner) end
            it:setParent(home)
            near(drawn(it, vector.one), corner)
        end end
        local group = make("Group", O)
        group.transform.scale = v(3, 1, 1)
        local plank = child(group, O, v(0, 0, 30), v(4, 0.2, 2))
        local corner = drawn(plank, v(0.5, 0, 0.5))
        plank:setParent(nil)
        near(drawn(plank, v(0.5, 0, 0.5)), corner)
    "#
    ));
}

#[test]
fn a_tilted_crate_comes_to_rest_on_the_floor_as_it_is_drawn() {
    luau(&format!(
        r#"{NESTS}
        make("Floor", v(0, -0.5, 0), "Collider", {{ shape = {{ kind = "Box", size = v(300, 1, 300) }} }})
        local crates = {{}}
        for index, scale in {{ v(-1, 1, 1), v(2, -2, 2), v(3, 1, 1), v(1, 3, 1), v(0.5, -2, 1.5) }} do
            local group = make("Group", v(index * 15, 3, 0))
            group.transform.scale = scale
            crates[index] = child(group, O, v(10, 20, 25))
            crates[index]:addComponent("RigidBody")
            crates[index]:addComponent("Collider", {{ offset = v(0.2, 0, 0) }})
        end
        frames(700)
        for index, crate in crates do
            local heights = {{}}
            for x = -1, 1, 2 do for y = -1, 1, 2 do for z = -1, 1, 2 do
                table.insert(heights, drawn(crate, v(0.2, 0, 0) + v(x, y, z) / 2).y)
            end end end
            table.sort(heights)
            near(heights[1], 0, 0.02) near(heights[4], 0, 0.02)
            assert(crate:getComponent("RigidBody").isSleeping, `crate {{index}} is restless`)
        end
    "#
    ));
}
