//! The main job: edit a scene, play it, read its callbacks, export it.

use super::*;
use crate::support::{MAIN, Ran, assert_has, script};

/// Counts the pixels of a view in which one channel dominates: 0 for red, 1 for green and 2 for blue.
fn count_pixels(app: &mut App, label: &str, hue: usize) -> usize {
    let rect = app.rect(Role::Canvas, label);
    let picture = app.harness.render().unwrap();
    let inside = picture.enumerate_pixels().filter(|(x, y, _)| rect.contains(Pos2::new(*x as f32, *y as f32)));
    inside
        .filter(|(.., it)| (0..3).all(|other| other == hue || u32::from(it[hue]) > u32::from(it[other]) * 2 + 30))
        .count()
}

#[test]
fn edit_play_read_and_export() {
    let folder = Folder::sample("hello");
    let mut app = App::build(Harness::builder().wgpu(), &folder, true);
    let original = app.text();

    // Every kind of edit, undone and done again.
    app.choose("Add entity", "Cylinder");
    app.fill("Name", "Pillar");
    app.fill("Position X", "0");
    app.fill("Position Y", "1");
    app.fill("Position Z", "2");
    app.fill("Mesh Color", "#00ff00");
    app.choose("Add component", "rotate.luau");
    app.fill("rotate.luau Speed", "3");
    app.click("Remove Collider");
    app.drag(app.row("Pillar"), app.row("Gate"));
    app.drag(app.row("Sun"), app.row("Camera") - eframe::egui::vec2(0.0, 9.0));
    app.select("Post");
    app.key(Key::Delete);
    app.select("Hoop");
    app.click_on(Role::CheckBox, "Active");
    assert_eq!(app.paths(), ["Sun", "Camera", "Floor", "Cube", "Ball", "Gate", "Gate/Hoop", "Gate/Pillar"]);
    let edited = app.text();
    let steps = app.steps();
    for _ in 0..steps {
        app.chord(CTRL, Key::Z);
    }
    assert_eq!(app.text(), original);
    for _ in 0..steps {
        app.chord(CTRL | Modifiers::SHIFT, Key::Z);
    }
    app.menu("File", "Save");
    assert_eq!((folder.read(MAIN), folder.cuelight("fmt game").succeeds()), (edited.clone(), String::new()));
    for it in [r#""speed": 3.0"#, "active: false"] {
        assert_has(&edited, it);
    }

    // The Scene view draws it, and a click selects it.
    assert!(count_pixels(&mut app, "Scene view", 1) > 300);
    app.click_at(app.on_screen(Vec3::new(0.0, 1.0, 2.0)), PointerButton::Primary);
    assert_eq!(app.selected(), ["Pillar"]);

    // Play shows the live world, and Stop leaves the document.
    app.select("Ball");
    app.play_past(100);
    assert!(count_pixels(&mut app, "Game view", 1) > 1000);
    assert!(app.value("Position Y").parse::<f32>().unwrap() < 1.0);
    let frame = app.run().frame();
    app.click("Step one frame");
    assert_eq!(app.run().frame(), frame + 1);
    app.click_on(Role::Button, "Stop");
    assert_eq!((app.text(), app.value("Position Y"), app.work().scene().is_modified()), (edited, "4.4".into(), false));

    // The timeline is still there, and a click on a callback selects its entity.
    assert_eq!(app.texts(Role::ListItem), ["Lane Cube", "Lane Ball", "Lane Gate", "Lane Pillar"]);
    app.click_on(Role::Button, "List");
    app.choose("All callbacks", "onTriggerEnter");
    app.click("physics, depth 0: Gate.onTriggerEnter(Ball)");
    assert_eq!(app.selected(), ["Gate"]);
    app.click("Console tab");
    app.wait_for_text("Ball entered the gate");

    // The exported game gives the trace that Play gave.
    app.menu("Run", "Save trace…");
    app.key(Key::Enter);
    let players = std::path::Path::new(env!("CARGO_BIN_EXE_cuelight-player")).parent().unwrap();
    app.change(|work| work.exporter_mut().find_players_in(players.into()));
    app.menu("File", "Export game…");
    app.click_on(Role::Button, "Export");
    app.wait_for_text("Exported");
    app.wait_for_text("Run it");
    drop(app);
    std::fs::remove_dir_all(folder.root()).unwrap();
    Ran::of(
        &mut folder.command(
            &folder.beside("game-export/Hello"),
            &format!("--headless --frames {} --trace exported", frame + 1),
        ),
    )
    .succeeds();
    assert_eq!(folder.read_beside("exported"), folder.read_beside("game-trace.jsonl"));
    assert_has(&folder.read_beside("exported"), r#""callback":"onUpdate","entity":"Gate/Pillar""#);
}

#[test]
fn play_in_browser_serves_the_game_and_leaves_no_files_behind() {
    let folder = Folder::with_script("").with_web_player();
    let mut app = App::open(&folder);
    app.change(|work| work.exporter_mut().find_players_in(folder.beside("players")));
    app.menu("Run", "Play in browser");
    app.wait_for_text("The game is at http://127.0.0.1:");
    assert!(!folder.beside("game-export").exists());
    let address = app.texts(None).into_iter().find(|text| text.contains("The game is at")).unwrap();

    app.menu("File", "Export game…");
    app.click_on(Role::Button, "For the web");
    app.click_on(Role::Button, "Export");
    app.wait_for_text("itch.io");
    app.click_on(Role::Button, "Play in browser");
    app.wait_for_text(&address);
    assert!(folder.beside("game-export/game.zip").exists());
}

#[test]
fn a_missing_project_and_broken_ron_leave_the_editor_open() {
    App::open(&Folder::empty()).wait_for_text("there is no project here");
    let folder = Folder::with_scene("(name: ");
    let mut app = App::open(&folder);
    app.wait_for_text("scenes/main.ron:3:");
    app.key(Key::F5);
    app.chord(CTRL, Key::S);
    assert!(app.work().run().is_none() && folder.read(MAIN).contains("(name: \n"));
    folder.replace(MAIN, "(name: ", "(name: \"Mended\")");
    app.wait_until(|app| app.paths() == ["Mended"]);
    assert!(app.work().notices().status().is_none());
}

#[test]
fn the_editor_survives_errors_loops_recursion_and_runaway_memory() {
    let folder = Folder::with_script("");
    for (text, message) in [
        ("function (", "hero.luau:2: this script does not compile"),
        ("function S:onUpdate() error('oops') end", "hero.luau:2: oops"),
        ("function S:onUpdate() while true do end end", "hero.luau:2: Hero.onUpdate ran for over a second"),
        ("function S:onAwake() self.entity:clone() end", "more than 64 callbacks are nested"),
        ("local t = {} function S:onUpdate() table.insert(t, buffer.create(2 ^ 24)) end", "out of memory"),
    ] {
        folder.write("hero.luau", script(text));
        let mut app = App::open(&folder);
        app.key(Key::F5);
        app.wait_for_text(message);
        app.key(Key::F8);
        app.wait_until(|app| app.work().is_editing());
        app.choose("Add entity", "Empty");
        assert_eq!(app.paths(), ["Hero", "Empty"]);
    }
}

#[test]
fn the_game_view_takes_keys_and_the_pointer_and_saving_a_script_reloads_it() {
    let text = "function S:onInput(e) if e.kind ~= 'pointer' then print('old', e.key or e.button, e.pressed, e.position.x) end end";
    let folder = Folder::with_scene(r#"(name: "Hero", components: [Camera(), Script(source: "hero.luau")])"#)
        .with("hero.luau", script(text));
    let mut app = App::open(&folder);
    app.key(Key::F5);
    app.wait_until(|app| app.run().frame() > 2);
    for is_down in [true, false] {
        app.send_to_game(crate::support::press("Delete", is_down));
    }
    app.click_on(Role::Canvas, "Game view");
    app.send_to_game(crate::support::press("KeyW", true));
    assert!(app.shows("F6 gives the keyboard to the editor"));
    app.select("Hero");
    assert!(!app.shows("F6 gives"));
    let frame = app.run().frame();
    app.wait_until(|app| app.run().frame() > frame + 2);
    let heard =
        ["Delete true 0", "Delete false 0", "Left true 640", "Left false 640", "KeyW true 640", "KeyW false 640"];
    assert_eq!(app.console_lines(), heard.map(|it| format!("old {it}").replace(' ', "\t")));
    folder.replace("hero.luau", "old", "new");
    app.wait_for_text("Lane The game");
    app.click_on(Role::Canvas, "Game view");
    app.wait_until(|app| app.console_lines().last().unwrap().starts_with("new"));
}
