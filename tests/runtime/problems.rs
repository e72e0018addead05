//! A problem has a code, and points at the text that is at fault.

use crate::support::gltf::Gltf;
use crate::support::{Folder, MAIN, scene, script};
use cuelight_runtime::base::{Code, Problem};
use cuelight_runtime::check::check;
use cuelight_runtime::files::Project;

/// Holds every word that a search for a field or a value might stop at.
const DECOY: &str = r#"/* clip prefab id source Asset "gone.ron" "gone.png" "gone.luau" "speed" "nobody" twin */"#;

/// The text without its `^`, and the line and column that the `^` stood at.
fn marked(text: &str) -> (String, [Option<u32>; 2]) {
    let (before, after) = text.split_once('^').unwrap();
    let line = before.split('\n').count();
    let column = before.rsplit('\n').next().unwrap().chars().count() + 1;
    (format!("{before}{after}"), [Some(line as u32), Some(column as u32)])
}

fn project_with(main: &str) -> Folder {
    let prefab = r#"(id: "top", components: [Model(source: "m.glb"), Animator(id: "a", clip: "up"), Sprite(id: "p"),
        Script(id: "s", source: "s.luau", properties: {"speed": 2})])"#;
    Folder::with_scene("")
        .with(MAIN, main)
        .with("m.glb", Gltf::animated().glb())
        .with("s.luau", script("S.properties = { speed = 1, aim = Property.entity(), next = Property.asset() }"))
        .with("prefab.ron", scene(prefab))
}

fn summary(problem: &Problem) -> (Code, &str, [Option<u32>; 2]) {
    (problem.code, &problem.file, [problem.line, problem.column])
}

#[test]
fn each_problem_in_a_scene_points_at_its_cause_whatever_stands_near_it() {
    // Each `~` is a decoy on a line of its own.
    let overriding = |rest: &str| format!(r#"(prefab: "prefab.ron", overrides: [(target: [], ~ {rest})])"#);
    let with_script =
        |properties: &str| format!(r#"(components: [Script(~ source: "s.luau", properties: {{{properties}}})])"#);
    let cases = [
        (Code::MissingComponent, "(components: [^Animator()]), ~ ()".to_owned()),
        (Code::UnknownClip, r#"(components: [Model(source: "m.glb"), Animator(~ ^clip: "run")])"#.into()),
        (Code::MissingFile, r#"(name: "prefab", ~ ^prefab: "gone.ron")"#.into()),
        (Code::PrefabCycle, r#"(name: "x", ~ ^prefab: "scenes/main.ron")"#.into()),
        (Code::MissingFile, r#"(name: "gone.png", components: [Sprite(~ source: ^"gone.png")])"#.into()),
        (Code::MissingFile, r#"(components: [Script(id: "gone.luau", ~ source: ^"gone.luau")])"#.into()),
        (Code::DuplicateId, r#"(id: "twin"), (name: "twin", ~ id: ^"twin")"#.into()),
        (Code::UnknownComponent, "(components: [~ ^Mash()])".into()),
        (Code::UnknownLayer, r#"(components: [~ ^Collider(layer: "Wall")])"#.into()),
        (Code::InvalidProperty, with_script(r#"~ ^"speed": "fast""#)),
        (Code::UnknownProperty, with_script(r#""speed": 1, ~ ^"sped": 2"#)),
        (Code::DanglingReference, with_script(r#"~ "aim": Entity([^"nobody"])"#)),
        (Code::MissingFile, with_script(r#"~ "next": Asset(^"gone.ron")"#)),
        (Code::UnknownClip, overriding(r#"component: "a", field: "clip", ^value: "run""#)),
        (Code::InvalidProperty, overriding(r#"component: "s", field: "speed", ^value: "fast""#)),
        (Code::MissingFile, overriding(r#"component: "p", field: "source", value: ^"gone.png""#)),
    ];
    for (code, entities) in cases {
        for line_end in ["\n", "\r\n"] {
            let (text, position) =
                marked(&scene(&entities.replace('~', &format!("\n{DECOY}\n/* é */"))).replace('\n', line_end));
            let problems = check(&project_with(&text).project());
            assert_eq!(Vec::from_iter(problems.iter().map(summary)), [(code, MAIN, position)], "{text}");
        }
    }
}

#[test]
fn a_running_game_reports_a_problem_where_check_does() {
    let entities = r#"(components: [Mash()]),
        (components: [Model(source: "m.glb"),
            Animator(clip: "run")]),
        (prefab: "prefab.ron", overrides: [(target: [], component: "s", field: "speed", value: "fast")]),
        (components: [Joint(), Collider(shape: Convex), Script(source: "gone.luau"), Script(native: "Spin"), Script()])"#;
    let folder = project_with(&scene(entities));
    let mut played = folder.start();
    played.frames(1).problems.sort_by_key(|problem| (problem.line, problem.column));
    assert_eq!(played.problems, check(&folder.project()));
    assert_eq!(Vec::from_iter(played.problems.iter().flat_map(|problem| problem.line)), [2, 4, 5, 6, 6, 6, 6, 6]);
}

#[test]
fn a_problem_in_the_settings_points_at_its_own_setting() {
    let cases = [
        (Code::UnknownControl, "Project(name: \"Jump\",\n actions: {\"Jump\": [\"Space\"],\n \"fire\": [^\"Jump\"]})"),
        (Code::UnknownLayer, "Project(buses: [\"Wall\"],\n physics: (ignore: {^\"Wall\": []}))"),
        (Code::MissingFile, "Project(name: \"gone.ron\",\n autoload: [^\"gone.ron\"])"),
        (Code::MissingFile, "Project(name: \"gone.ron\",\n main_scene: ^\"gone.ron\")"),
    ];
    for (code, settings) in cases {
        let (text, position) = marked(settings);
        let folder = Folder::with_scene("").with("project.ron", text);
        let problem =
            Project::open(&folder.root()).map_or_else(|problem| problem, |project| check(&project.into()).remove(0));
        assert_eq!(summary(&problem), (code, "project.ron", position));
    }
}

#[test]
fn a_missing_asset_is_reported_once_and_a_collider_that_is_switched_off_stops_no_export() {
    let folder = project_with(&scene(&r#"(active: false, components: [Sprite(source: "gone.png")]),"#.repeat(3)));
    assert_eq!(check(&folder.project()).len(), 1);
    for (active, is_error) in [(true, true), (false, false)] {
        folder.write(MAIN, scene(&format!("(active: {active}, components: [Collider(shape: Mesh)])")));
        assert_eq!(Vec::from_iter(check(&folder.project()).iter().map(Problem::is_error)), [is_error]);
    }
}
