//! Blocks: their colliders are the shapes that are drawn, and a character can use them.

use super::{check, check_at_each_rate};

const SOLID: &str = r#"local function solid(at, size, shape)
    return K.make("Solid", at, "Block", { size = size, shape = shape }, "Collider", { shape = { kind = "Mesh" } })
end"#;

#[test]
fn rays_meet_each_shape_where_it_is_drawn_and_follow_a_change() {
    check(&format!(
        r#"{SOLID}
        local function top(x, z)
            local hit = Physics.raycast(v(x, 9, z), v(0, -1, 0))
            return hit and 9 - hit.distance
        end
        local entity = solid(O, v(4, 2, 4), {{ kind = "Box" }})
        local block = entity:getComponent("Block")
        near(top(1.9, 1.9), 2) same(top(2.1, 0), nil)
        block.shape = {{ kind = "Wedge" }}
        near(top(0, 1), 0.5) near(top(1, -1), 1.5)
        block.shape = {{ kind = "Stairs", stepHeight = 0.5 }}
        near(top(0, 1.1), 0.5) near(top(0, 0.9), 1) near(top(0, -1.9), 2)
        block.shape = {{ kind = "Cone" }}
        near(top(1, 0), 1, 0.01) same(top(1.9, 1.9), nil)
        block.shape = {{ kind = "Wall", openingWidth = 1, openingHeight = 1, sill = 0.5, offset = 1 }}
        frames(2)
        for _, it in {{ {{ 1, 1, false }}, {{ 0.4, 1, true }}, {{ 1, 0.4, true }}, {{ 1, 1.6, true }} }} do
            same(Physics.raycast(v(it[1], it[2], 9), v(0, 0, -1)) ~= nil, it[3])
        end
        block.size = v(4, 3, 4)
        entity.transform.scale = v(-1, 2, 1)
        frames(2)
        near(top(0, 0), 6) same(Physics.raycast(v(-1, 2, 9), v(0, 0, -1)), nil)"#
    ));
}

#[test]
fn a_character_passes_a_doorway_and_climbs_stairs_and_a_wedge() {
    check(&format!(
        r#"{SOLID}
        K.sweep({{ {{ 30, 60, 144 }}, {{ "Stairs", "Wedge" }}, {{ 0, 1.2 }} }}, function(rate, kind, x)
            solid(v(0, -1, 0), v(30, 1, 30), {{ kind = "Box" }})
            solid(v(0, 0, 4), v(4, 3, 0.25), {{ kind = "Wall" }})
            solid(O, v(2, 2, 3), {{ kind = kind }})
            solid(v(0, 0, -11.5), v(2, 2, 20), {{ kind = "Box" }})
            local it = walker(v(x, 0.01, 6))
            it.walk(v(0, 0, -3), 4, rate)
            if x == 0 then near(it.at().y, 2.01, 0.02) else near(it.at().z, 4.635, 0.02) end
        end)"#
    ));
}

#[test]
fn a_convex_block_is_solid_so_a_body_can_be_one() {
    check_at_each_rate(&format!(
        r#"{SOLID}
        solid(v(0, -1, 0), v(30, 1, 30), {{ kind = "Box" }})
        local wedge = solid(v(0, 1, 0), v(2, 1, 2), {{ kind = "Wedge" }})
        wedge:addComponent("RigidBody")
        task.wait(2)
        near(wedge.transform.position, O, 0.02)"#
    ));
}
