//! The command line, exporting, and what they do with bad input.

use crate::support::{Folder, MAIN, Ran, assert_has, scene};
use cuelight::project::templates::SAMPLES;

#[test]
fn a_new_project_plays_at_once_and_has_type_definitions() {
    let folder = Folder::empty();
    folder.cuelight("new game").succeeds();
    folder.cuelight("run game --headless --frames 2 --trace trace --stats stats").succeeds();
    assert_has(&folder.read_beside("trace"), r#""frame":2,"callback":"onUpdate","entity":"Cube""#);
    let stats: serde_json::Value = serde_json::from_str(&folder.read_beside("stats")).unwrap();
    assert!(
        stats["frames"] == 2 && ["load_ms", "median_ms", "mean_ms", "p95_ms"].iter().all(|name| stats[name].is_f64())
    );
    assert_has(&folder.read("cuelight.d.luau"), "raycast");
    folder.cuelight("new game").fails_with(&["not empty"]);
}

#[test]
fn the_samples_are_canonical_and_play_without_an_error() {
    for (name, _) in SAMPLES {
        let folder = Folder::sample(name);
        assert_eq!(folder.cuelight("fmt game").succeeds(), "", "{name}");
        let warnings = if *name == "find-the-bug" { 2 } else { 0 };
        assert_eq!(folder.cuelight("check game").err.lines().count(), warnings, "{name}");
        folder.cuelight("run game --headless --frames 120").succeeds();
    }
}

#[test]
fn fmt_keeps_line_ends_and_leaves_a_read_only_file_alone() {
    let untidy = scene("(id: \"a\",   name: \"A\")");
    let folder = Folder::with_scene("").with(MAIN, untidy.replace('\n', "\r\n")).with("locked.ron", &untidy);
    folder.write("plain.ron", &untidy);
    folder.make_read_only("locked.ron");
    let ran = folder.cuelight("fmt game").fails_with(&["locked.ron", "read-only"]);
    assert_eq!(ran.out, "plain.ron\nscenes/main.ron\n");
    assert_eq!(folder.read("locked.ron"), untidy);
    assert_eq!(folder.read(MAIN), folder.read("plain.ron").replace('\n', "\r\n"));
    // A file that is canonical needs no writing, whatever its line ends and its permissions.
    std::fs::remove_file(folder.root().join("locked.ron")).unwrap();
    folder.make_read_only(MAIN);
    assert_eq!(folder.cuelight("fmt game").succeeds(), "");
}

#[test]
fn hello_turns_its_cube_and_drops_its_ball_through_the_gate() {
    let mut played = Folder::sample("hello").start();
    let world = played.frames(30).game.world();
    assert!((world.transform(world.find_path("Cube").unwrap()).euler().y.to_radians() - 1.0).abs() < 1e-3);
    drop(world);
    assert_eq!(played.frames(60).said(), "Ball entered the gate, Ball left the gate, Ball landed on Floor");
}

#[test]
fn a_screenshot_shows_the_scene_at_the_window_s_size() {
    let entities =
        r##"(position: (0, 0, 3), components: [Camera(), Light()]), (components: [Mesh(color: "#ff0000")])"##;
    let folder =
        Folder::with_scene(entities).with("project.ron", "Project(version: 1, window: (width: 64, height: 48))");
    folder.cuelight("run game --headless --frames 1 --screenshot shot.png").succeeds();
    let picture = image::open(folder.beside("shot.png")).unwrap().into_rgb8();
    let is_red = |x, y| picture[(x, y)][0] > 150 && picture[(x, y)][2] < 110;
    assert!(picture.dimensions() == (64, 48) && is_red(32, 24) && !is_red(2, 2));
}

#[test]
fn an_export_runs_anywhere_with_the_project_gone_and_gives_the_same_trace() {
    let folder = Folder::sample("playground").with("keys.jsonl", r#"{"frame":3,"key":"KeyW","pressed":true}"#);
    std::fs::rename(folder.root().join("keys.jsonl"), folder.beside("keys")).unwrap();
    let flags = "--headless --frames 90 --input keys --trace";
    let printed = folder.cuelight(&format!("run game {flags} first")).succeeds();
    let exported = folder.cuelight("export game --out out").succeeds();
    std::fs::rename(folder.beside(exported.lines().last().unwrap()), folder.beside("moved")).unwrap();
    std::fs::remove_dir_all(folder.root()).unwrap();
    assert_eq!(
        Ran::of(&mut folder.command(&folder.beside("moved"), &format!("{flags} second --record tape"))).succeeds(),
        printed
    );
    assert_has(&printed, "Score 1");
    assert_eq!(folder.cuelight("diff first second").succeeds(), "The traces are the same.\n");
    assert_eq!(Ran::of(&mut folder.command(&folder.beside("moved"), "--headless --replay tape")).succeeds(), printed);
}

#[test]
fn export_refuses_a_broken_project_and_another_s_file() {
    let folder = Folder::with_script("function (");
    folder.cuelight("export game --out out").fails_with(&["hero.luau:2"]);
    assert!(!folder.beside("out").exists());
    let name = format!("../out/Untitled{}", std::env::consts::EXE_SUFFIX);
    let folder = folder.with("hero.luau", "return {}").with(&name, "precious");
    folder.cuelight("export game --out out").fails_with(&["not an exported game"]);
    assert_eq!(folder.read(&name), "precious");
}

#[test]
fn bad_files_are_named_with_their_place_and_a_remedy() {
    Folder::empty().cuelight("run nowhere --headless").fails_with(&["nowhere", "cuelight new"]);
    for (path, text, parts) in [
        (MAIN, scene("(name: \"A\"\n position: (1, 2, 3))"), ["scenes/main.ron:3:", "comma"]),
        (MAIN, scene("(nmae: \"A\")"), ["scenes/main.ron:2:", "did you mean `name`?"]),
        (MAIN, scene("(components: [Camera(fov: 500)])"), ["scenes/main.ron:2:", "from 1 to 179"]),
        (MAIN, scene("(position: (NaN, 0, 0))"), ["scenes/main.ron:2:", "finite"]),
        (
            MAIN,
            scene("(components: [Script(source: \"Hero.luau\")])"),
            ["scenes/main.ron:2:", "did you mean `hero.luau`?"],
        ),
        (MAIN, scene("(prefab: \"scenes/main.ron\")"), ["scenes/main.ron:2:", "cannot contain itself"]),
        (MAIN, scene("(id: \"a\"),\n(id: \"a\")"), ["scenes/main.ron:3:", "used twice"]),
        (
            MAIN,
            scene(&format!("{}{}", "(children: [".repeat(999), "])".repeat(999))),
            ["scenes/main.ron:2:", "200 deep"],
        ),
        (MAIN, "Scene(version: 99)".into(), ["scenes/main.ron:1:", "newer Cuelight"]),
        (
            "project.ron",
            "Project(version: 1,\nactions: {\"go\": [\"W\"]})".into(),
            ["project.ron:2:", "did you mean `KeyW`?"],
        ),
        ("hero.luau", "local S = {}\n".into(), ["hero.luau:", "return"]),
    ] {
        let folder = Folder::with_script("").with(path, text);
        folder.cuelight("run game --headless --frames 1").fails_with(&parts);
        folder.cuelight("check game").fails_with(&parts);
    }
}

#[test]
fn wrong_flags_and_their_files_are_refused() {
    let folder = Folder::with_script("").with(
        "keys",
        "{\"frame\":1,\"key\":\"Space\",\"pressed\":true}\n{\"frame\":2,\"key\":\"Spaec\",\"pressed\":true}",
    );
    for line in ["run game --dt 0", "run game --frames -1", "run", "export game", "run game --replay a --seed 1"] {
        assert_eq!(folder.cuelight(line).status, 2, "{line}");
    }
    folder.cuelight("run game --headless --input game/keys").fails_with(&["keys:2", "did you mean `Space`?"]);
    folder.cuelight("run game --headless --scene nope.ron").fails_with(&["--scene", "nope.ron"]);
    folder.cuelight("run game --headless --trace no/where").fails_with(&["no/where", "folder"]);
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_the_message_says_what_to_do() {
    let folder = Folder::with_script("");
    folder.cuelight("run game").fails_with(&["--headless"]);
    folder.cuelight("game").fails_with(&["no display"]);
}

#[test]
fn the_scene_flag_chooses_where_to_start() {
    let folder = Folder::with_script("function S:onStart() print(self.entity.name) end");
    let folder = folder.with("other.ron", scene(&crate::support::scripted("Other", "hero.luau")));
    assert_eq!(folder.cuelight("run game --headless --frames 1 --scene other.ron").succeeds(), "Other\n");
}
