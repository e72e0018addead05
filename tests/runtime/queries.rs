//! Rays, casts and overlaps.

use crate::support::{DT, Folder, gltf::Gltf, luau};
use cuelight_runtime::engine::{FrameInput, Game, Setup};
use cuelight_runtime::replay::RecordedFrame;
use cuelight_runtime::systems::physics::QueryRecord;

const ROW: &str = r#"
    local X, ONE = v(1, 0, 0), vector.one
    local wall = make("Wall", v(9, 0, 0), "Collider", { layer = "Wall" })
    local zone = make("Zone", v(2, 0, 0), "Collider", { trigger = true })
    local crate = make("Crate", v(5, 0, 0), "RigidBody", { kind = "Kinematic" })
    make("Part", O, "Collider", {}):setParent(crate, false)
"#;

#[test]
fn every_query_takes_the_same_options_before_and_after_a_step() {
    luau(&format!(
        r#"{ROW}
        local gone = make("Gone", O)
        gone:destroy()
        local function entities(hits) local list = {{}} for index, hit in hits do list[index] = hit.entity end return list end
        for _ = 1, 3 do
            for _, cast in {{
                function(options) return Physics.raycast(O, X, nil, options) end,
                function(options) return Physics.linecast(O, X * 20, options) end,
                function(options) return Physics.raycastAll(O, X, options)[1] end,
                function(options) return Physics.sphereCast(O, 0.3, X, 20, options) end,
                function(options) return Physics.boxCast(O, ONE, X, options) end,
            }} do
                same(entities({{ cast(), cast({{ triggers = true }}), cast({{ layers = "Wall" }}) }}), {{ crate, zone, wall }})
                same(entities({{ cast({{ ignore = {{ gone, crate }} }}), cast({{ ignore = gone }}) }}), {{ wall, crate }})
                near(cast().point, v(4.5, 0, 0)) near(cast().normal, -X)
                fails("needs an entity", function() cast({{ ignore = "Crate" }}) end)
            end
            same(entities(Physics.raycastAll(O, X, {{ triggers = true }})), {{ zone, crate, wall }})
            for _, overlap in {{
                function(options) return Physics.overlapSphere(X * 5, 4, options) end,
                function(options) return Physics.overlapBox(X * 5, v(8, 1, 1), options) end,
                function(options) return Physics.overlapCapsule(X * 2, X * 8, 0.6, options) end,
            }} do
                same({{ overlap(), overlap({{ triggers = true }}) }}, {{ {{ wall, crate }}, {{ wall, zone, crate }} }})
                same({{ overlap({{ layers = "Wall" }}), overlap({{ ignore = {{ gone, wall }} }}) }}, {{ {{ wall }}, {{ crate }} }})
            end
            frames(1)
        end
        same(Physics.overlapBox(X * 5, v(8, 1, 1), {{ rotation = v(0, 90, 0) }}), {{ crate }})
        same(Physics.overlapCapsule(X * 2, X * 8, 0.4), {{ crate }})
        near(Physics.boxCast(O, ONE, X, {{ rotation = v(0, 45, 0) }}).distance, 4.5 - math.sqrt(0.5))
        fails("needs a size", function() Physics.overlapBox(O, -ONE) end)
    "#
    ));
}

#[test]
fn a_cast_of_no_length_misses_and_one_that_just_arrives_hits() {
    luau(&format!(
        r#"{ROW}
        for _, at in {{ O, X * 4.5, X * 5 }} do
            same({{ Physics.raycast(at, O), Physics.raycast(at, X, 0), Physics.linecast(at, at) }}, {{}})
            same({{ Physics.sphereCast(at, 1, O), Physics.boxCast(at, ONE, X, 0), Physics.raycastAll(at, O)[1] }}, {{}})
        end
        same({{ Physics.linecast(O, X * 4.5).entity, Physics.linecast(O, X * 4.49) }}, {{ crate }})
        same({{ Physics.raycast(O, X * 1e-30).entity, Physics.raycast(O, X * 1e30).entity }}, {{ crate, crate }})
        -- Each passes over the collider that it starts in.
        same({{ Physics.raycast(X * 5, X).entity, Physics.sphereCast(X * 5, 1, X).entity }}, {{ wall, wall }})
        same(Physics.sphereCast(X * 4, 1, X).distance, 0)
        same(Physics.boxCast(X * 4.2, ONE, X).distance, 0)
        same({{ Physics.sphereCast(X * 4, 1, -X), Physics.boxCast(X * 4.2, ONE, -X) }}, {{}})
    "#
    ));
}

#[test]
fn spheres_and_boxes_stop_at_the_surface_of_every_shape_at_any_size() {
    luau(
        r#"
        math.randomseed(1)
        for _, case in { { "Box", "Cube" }, { "Convex", "Cylinder" }, { "Mesh", "Cube" }, { "Cylinder", "Cube" } } do
            for _, size in { 10, 100, 2000 } do
                local floor = make("Floor", v(0, -0.5, 0), "Mesh", { shape = case[2] }, "Collider", { shape = { kind = case[1] } })
                floor.transform.scale = v(size, 1, size)
                for _ = 1, 20 do
                    local from = v(math.random() * size / 8, 2, math.random() * size / 8)
                    local way = vector.normalize(v(math.random() - 0.5, -1, math.random() - 0.5))
                    local radius = 0.05 + math.random()
                    local sphere, box = Physics.sphereCast(from, radius, way), Physics.boxCast(from, vector.one * radius * 2, way)
                    for name, hit in { sphere = sphere or false, box = box or false } do
                        local what = `a {name} on a {case[1]} of {size} m`
                        assert(hit, `{what} missed`)
                        local off = math.abs((from + way * hit.distance).y - radius)
                        assert(off < 0.003 and hit.normal.y > 0.999, `{what} is {off} off, with the normal {hit.normal}`)
                        near(hit.point.y, 0, 0.003)
                    end
                end
                floor:destroy()
            end
        end
        make("Ball", O, "Collider", { shape = { kind = "Sphere" } })
        near(Physics.sphereCast(v(-5, 0.6, 0), 0.5, v(1, 0, 0)).distance, 4.2)
        near(Physics.boxCast(v(-5, 0.8, 0), vector.one, v(1, 0, 0)).distance, 4.1)
    "#,
    );
}

#[test]
fn nothing_slips_through_a_seam_or_catches_on_one() {
    let body = r#"
        for _, place in { { O, 0, 1 }, { v(40, 3, -70), 37, 1.3 }, { v(-900, 20, 500), 90, 4 } } do
            for _, kind in { "Box", "Convex", "Mesh", "Sheet" } do
                local floor = make("Floor", place[1])
                floor.transform.rotation, floor.transform.scale = v(0, place[2], 0), vector.one * place[3]
                for x = -2, 2 do for z = -2, 2 do
                    local tile = make("Tile", v(x, if kind == "Sheet" then 0 else -0.5, z))
                    tile:setParent(floor, false)
                    tile.transform.rotation = v(if kind == "Sheet" then -90 else 0, (x + z) % 4 * 90, 0)
                    if kind == "Sheet" then tile:addComponent("Model", { source = "tile.glb" }) else tile:addComponent("Mesh") end
                    tile:addComponent("Collider", { shape = { kind = if kind == "Sheet" then "Mesh" else kind } })
                end end
                frames(1)
                local mark = floor:createChild("Mark").transform
                for x = -1, 1, 0.5 do for z = -1, 1, 0.5 do
                    mark.position = v(x, 0, z)
                    local at = mark.worldPosition
                    for _, way in { v(0, -1, 0), v(1, -1, 0), v(-3, -1, 2), v(0.01, -1, -0.3), floor.transform.right - v(0, 1, 0) } do
                        local hit = Physics.raycast(at - way * 5, way)
                        assert(hit and hit.normal.y > 0.999, `a ray along {way} at {at} on {kind}: {hit and hit.normal}`)
                        near(hit.point, at, 0.002)
                    end
                    local above = at + v(0, 0.5, 0)
                    for _, way in { floor.transform.right, floor.transform.forward, v(1, 0, 2) } do
                        assert(not Physics.sphereCast(above, 0.5, way), `a sphere caught at {at} on {kind}`)
                        assert(not Physics.boxCast(above, vector.one, way), `a box caught at {at} on {kind}`)
                    end
                    near(Physics.sphereCast(above, 0.5, v(0, -1, 0)).distance, 0)
                    near(Physics.boxCast(above, vector.one, v(0, -1, 0)).distance, 0)
                end end
                floor:destroy()
            end
        end
    "#;
    Folder::luau(body).with("tile.glb", Gltf::tile().glb()).passes();
}

#[test]
fn hits_that_are_as_near_come_in_tree_order() {
    luau(
        r#"
        local twins = {}
        for index = 1, 9 do twins[index] = make(`Twin {index}`, v(5, 0, 0), "Collider", {}) end
        for _, twin in twins do
            twin:setSiblingIndex(1)
            for _ = 1, 2 do
                same({ Physics.raycast(O, v(1, 0, 0)).entity, Physics.raycastAll(O, v(1, 0, 0))[1].entity }, { twin, twin })
                frames(1)
            end
        end
    "#,
    );
}

/// A pile that a script keeps stirring, and that calls `ask` between any two changes.
const STIRRED: &str = r#"
    local function any() return v(math.random() * 4, 1 + math.random() * 3, math.random() * 4) end
    make("Floor", v(0, -0.5, 0), "Collider", { shape = { kind = "Box", size = v(100, 1, 100) } })
    local all = {}
    for frame = 1, 150 do
        if frame < 40 then
            table.insert(all, make("Crate", O, "RigidBody", {}, "Collider", {})) ask()
            if frame % 5 == 0 then all[#all]:addComponent("Joint", { kind = { kind = "Ball" }, anchor = v(0, 1, 0) }) ask() end
            all[#all].transform.position = any() ask()
        end
        local one = all[math.random(#all)]
        local place = one.transform.position
        one.transform.position = any() ask()
        one.transform.position = place ask()
        one:getComponent("RigidBody").enabled = false ask()
        one:getComponent("RigidBody").enabled = true ask()
        one.transform.scale *= 2 ask()
        one.transform.scale /= 2 ask()
        frames(1)
    end
"#;

#[test]
fn a_query_changes_nothing() {
    let checksums = |ask: &str| {
        let folder = Folder::luau(&format!("local function ask() {ask} end {STIRRED}"));
        let game = Game::new(Setup { trace: true, checksums: true, ..Setup::new(folder.project()) }).unwrap();
        let inputs = std::iter::once(None).chain(std::iter::repeat_n(Some(FrameInput::lasting(DT)), 200));
        let frames: Vec<_> =
            inputs.map(|input| RecordedFrame::perform(&game, input).unwrap().checksum.unwrap()).collect();
        assert!(!game.had_error() && frames[100] != frames[101]);
        frames
    };
    let asking = "local up, down = v(2, 9, 2), v(0, -1, 0)
        assert(Physics.raycast(up, down) and Physics.sphereCast(up, 1, down) and Physics.overlapBox(O, vector.one)[1])";
    assert_eq!(checksums("").iter().zip(checksums(asking)).position(|(a, b)| *a != b), None);
}

#[test]
fn a_frame_s_queries_are_kept_only_for_a_host_that_asks() {
    let script = "
        function S:onPhysicsUpdate() Physics.overlapSphere(vector.zero, 1) end
        function S:onUpdate() if Time.frame % 2 == 0 then Physics.raycast(vector.create(0, 9, 0), vector.create(0, -1, 0)) end end
        function S:onStart() self.entity:addComponent('Collider') end";
    let mut played = Folder::with_script(script).start();
    assert_eq!(played.frames(2).game.queries(), []);
    played.game.keep_queries(9);
    let queries = played.frames(2).game.queries();
    let [QueryRecord::Overlap { hits: touched, .. }, QueryRecord::Cast { cast, hits }] = &queries[..] else {
        panic!("{queries:?}");
    };
    assert_eq!((touched.len(), cast.length, hits[0][0].y), (1, 8.5, 0.5));
    // A frame with no physics step still shows the queries of the last one.
    assert_eq!(played.step(&FrameInput::lasting(0.001)).game.queries(), queries[..1]);
}
