//! Building the surface: in random levels, in any order, past its limit, and for an export.

use crate::support::{Folder, Ran, assert_has, script};
use cuelight_runtime::assets::Assets;
use cuelight_runtime::files::pack;
use cuelight_runtime::glam::{Vec2, Vec3, Vec3Swizzles};
use cuelight_runtime::systems::navigation::{Surface, Surfaces, use_shipped_tiles};

const LEVEL: &str = "(position: (0, -0.5, 0), scale: (30, 1, 30), components: [Collider(), NavMesh()]),";

/// Round pillars, each a centre and a radius.
fn pillars(rng: &mut fastrand::Rng) -> Vec<(Vec2, f32)> {
    (0..rng.usize(5..45)).map(|_| (Vec2::new(rng.f32(), rng.f32()) * 28.0 - 14.0, 0.1 + rng.f32() * 1.5)).collect()
}

fn entity_of(&(centre, radius): &(Vec2, f32)) -> String {
    let Vec2 { x, y } = centre;
    format!("(position: ({x}, 1.5, {y}), components: [Collider(shape: Cylinder(radius: {radius}, height: 3))]),")
}

fn surface_of(entities: &str) -> Surface {
    let folder = Folder::with_scene(entities);
    let played = folder.start();
    let project = folder.project();
    let mut surfaces = Surfaces::default();
    let world = played.game.world();
    assert!(surfaces.refresh(&world, &Assets::new(project.files.clone()), &project.settings.physics, None).is_empty());
    surfaces.of(&world, None).unwrap().clone()
}

/// The least distance from a segment to a pillar's side.
fn clearance(pillars: &[(Vec2, f32)], from: Vec2, to: Vec2) -> f32 {
    let along = to - from;
    let gap = |&(centre, radius): &(Vec2, f32)| {
        let share = ((centre - from).dot(along) / along.length_squared().max(1e-9)).clamp(0.0, 1.0);
        centre.distance(from + along * share) - radius
    };
    pillars.iter().map(gap).fold(f32::INFINITY, f32::min)
}

/// The length of the shortest way from the first point to each other, by straight lines between them that keep well clear.
fn distances_among(pillars: &[(Vec2, f32)], points: &[Vec2]) -> Vec<f32> {
    let mut distances = vec![f32::INFINITY; points.len()];
    distances[0] = 0.0;
    let mut open: Vec<usize> = (0..points.len()).collect();
    while let Some(next) = (0..open.len()).min_by(|&a, &b| distances[open[a]].total_cmp(&distances[open[b]])) {
        let from = open.swap_remove(next);
        for &to in &open {
            let length = distances[from] + points[from].distance(points[to]);
            if length < distances[to] && clearance(pillars, points[from], points[to]) > 0.95 {
                distances[to] = length;
            }
        }
    }
    distances
}

#[test]
fn among_random_pillars_every_clear_way_is_found_and_is_clear_and_short() {
    let mut compared = 0;
    for seed in 0..12 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let pillars = pillars(rng);
        let surface = surface_of(&(LEVEL.to_owned() + &pillars.iter().map(entity_of).collect::<String>()));
        let points = std::iter::repeat_with(|| Vec2::new(rng.f32(), rng.f32()) * 28.0 - 14.0);
        let points: Vec<Vec2> = points.filter(|&point| clearance(&pillars, point, point) > 0.95).take(60).collect();
        let place = |point: Vec2| surface.locate(Vec3::new(point.x, 0.0, point.y)).unwrap();
        for (&goal, known) in points.iter().zip(distances_among(&pillars, &points)) {
            assert!(place(goal).point.distance(Vec3::new(goal.x, 0.0, goal.y)) < 0.01, "seed {seed}: a hole at {goal}");
            let route = surface.route(place(points[0]), place(goal));
            let mut length = 0.0;
            for pair in route.waypoints.windows(2) {
                let [from, to] = [pair[0].place, pair[1].place];
                length += from.point.distance(to.point);
                let gap = clearance(&pillars, from.point.xz(), to.point.xz());
                assert!(gap > 0.3 && surface.can_walk(from, to), "seed {seed}: {gap} from {from:?} to {to:?}");
            }
            if known.is_finite() {
                assert!(
                    route.is_complete && length <= known * 1.08 + 0.01,
                    "seed {seed}: {length} for {known}, to {goal}"
                );
                compared += 1;
            }
        }
    }
    assert!(compared > 400, "{compared}");
}

/// Boxes and balls of all sizes and at all angles, which overlap.
fn rubble(rng: &mut fastrand::Rng) -> Vec<String> {
    let piece = |_| {
        let mut vector = |size: Vec3| Vec3::new(rng.f32() - 0.5, rng.f32() - 0.5, rng.f32() - 0.5) * size;
        let [position, rotation, scale] =
            [Vec3::new(28.0, 6.0, 28.0), Vec3::new(70.0, 360.0, 70.0), Vec3::new(18.0, 3.0, 18.0)]
                .map(|size| <(f32, f32, f32)>::from(vector(size)));
        let shape = ["Box()", "Box()", "Sphere()", "Mesh"][rng.usize(..4)];
        format!(
            "(position: {position:?}, rotation: {rotation:?}, scale: {scale:?}, components: [Mesh(), Collider(shape: {shape})]),"
        )
    };
    (0..40).map(piece).collect()
}

#[test]
fn rubble_leaves_no_tile_out_and_its_routes_can_be_walked() {
    for seed in 0..8 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        // Nothing reaches the roof, so it shows whether each tile was made.
        let roof = "(position: (0, 19.5, 0), scale: (30, 1, 30), components: [Collider()]),";
        let surface = surface_of(&(rubble(rng).concat() + LEVEL + roof));
        for _ in 0..60 {
            let on_roof = Vec3::new(rng.f32() * 28.0 - 14.0, 20.0, rng.f32() * 28.0 - 14.0);
            assert!(surface.nearest(on_roof, 0.05).is_some(), "seed {seed}: a hole at {on_roof}");
            let [from, to] =
                [(); 2].map(|()| surface.nearest(surface.random_point(|| rng.f32()).unwrap(), 0.1).unwrap());
            for pair in surface.route(from, to).waypoints.windows(2) {
                assert!(surface.walk(pair[0].place, pair[1].place.point.xz()).is_some(), "seed {seed}: {pair:?}");
            }
        }
    }
}

#[test]
fn separate_processes_build_the_same_bits_whatever_the_order_of_the_scene() {
    let mut pieces = rubble(&mut fastrand::Rng::with_seed(99));
    let tiles_of = |pieces: &[String]| {
        let folder = Folder::with_scene(&(pieces.concat() + LEVEL));
        let game = folder.beside(folder.cuelight("export game --out out").succeeds().trim());
        pack::read(&game).unwrap().unwrap().read(pack::NAVIGATION).unwrap()
    };
    let first = tiles_of(&pieces);
    pieces.reverse();
    assert!(first.len() > 10_000 && first == tiles_of(&pieces));
    assert!(use_shipped_tiles(&first) >= 16);
    let mut damaged = first.clone();
    damaged[500] ^= 1;
    assert_eq!([&damaged[..], &first[..first.len() - 1], &[]].map(use_shipped_tiles), [0; 3]);
}

#[test]
fn an_exported_game_replays_a_crowd_that_was_recorded_without_its_tiles() {
    let walker = |index| {
        format!(
            r#"(position: ({index}, 1, -14), components: [CharacterController(), NavAgent(), Script(source: "roam.luau")]),"#
        )
    };
    let pillars: String = pillars(&mut fastrand::Rng::with_seed(5)).iter().map(entity_of).collect();
    let roam = "function S:onUpdate()
        local agent = self.entity:getComponent('NavAgent')
        if agent.status ~= 'Walking' then agent:goTo(Navigation.randomPoint(self.entity.transform.position, 9)) end
        if Time.frame == 200 then print(self.entity.transform.position) end
    end";
    let folder = Folder::with_scene(&[LEVEL.to_owned(), pillars, [-4, -2, 0, 2, 4].map(walker).concat()].concat());
    folder.write("roam.luau", script(roam));
    let printed = folder.cuelight("run game --headless --frames 200 --seed 3 --record tape").succeeds();
    assert!(printed.lines().count() == 5 && !printed.contains("-14"), "{printed}");
    let game = folder.beside(folder.cuelight("export game --out out").succeeds().trim());
    assert_eq!(Ran::of(&mut folder.command(&game, "--headless --replay tape")).succeeds(), printed);
}

#[test]
fn a_level_past_the_limit_is_refused_at_its_nav_mesh_and_an_extent_mends_it() {
    let folder = Folder::with_scene(&LEVEL.replace("30", "50000"));
    assert_has(&folder.start().frames(2).complaints(), "make its `extent` a Box");
    folder.cuelight("export game --out out").fails_with(&["scenes/main.ron:2", "a square of 1067 m"]);
    folder.replace(crate::support::MAIN, "NavMesh()", "NavMesh(extent: Box(size: (20, 9, 20)))");
    assert_eq!(folder.start().frames(2).said(), "");
}

#[test]
fn sixty_floors_are_built_and_a_hundred_are_refused_with_the_place() {
    let tower = |floors: usize| {
        let floor = |index| format!("(position: (5, {}, 5), scale: (3, 0.2, 3), components: [Collider()]),", index * 3);
        (0..floors).map(floor).collect::<String>() + "(components: [NavMesh()])"
    };
    let surface = surface_of(&tower(60));
    assert!((0..60).all(|index| surface.nearest(Vec3::new(5.0, index as f32 * 3.0 + 0.1, 5.0), 0.03).is_some()));
    assert_has(&Folder::with_scene(&tower(100)).start().complaints(), "round X 5, Z 5 has more than 60 floors");
}

#[test]
fn an_agent_that_cannot_work_is_warned_of() {
    for (components, level, words) in [
        ("NavAgent()", LEVEL, "through a CharacterController, and there is none"),
        ("CharacterController(), NavAgent()", "(),", "has nothing to walk on"),
        ("CharacterController(radius: 0.8), NavAgent()", LEVEL, "radius is 0.80 m and its NavMesh's is 0.5 m"),
        ("Actions(rules: [(actions: [StopWalking()])])", LEVEL, "has no NavAgent"),
    ] {
        let folder = Folder::with_scene(&format!("{level} (components: [{components}])"));
        let problems = cuelight_runtime::check::check(&folder.project());
        assert_eq!(problems.len(), 1, "{problems:?}");
        assert_has(&problems[0].message, words);
    }
}
