//! Menus, shortcuts, the palette, the history, the interface's scale, input methods, and idling.

use super::*;
use cuelight::ui::commands;

#[test]
fn every_command_is_in_a_menu_and_no_shortcut_is_used_twice() {
    let folder = Folder::with_scene("");
    let mut app = App::open(&folder);
    for (title, groups) in commands::menus() {
        app.click_on(Role::Button, title);
        assert_eq!(app.texts(Role::MenuItem), groups.concat().iter().map(|it| it.spec().label).collect::<Vec<_>>());
        app.key(Key::Escape);
    }
    let shortcuts: Vec<_> = commands::in_menus().flat_map(|it| it.spec().usual_shortcuts()).collect();
    assert!(shortcuts.iter().enumerate().all(|(index, it)| !shortcuts[..index].contains(it)));
}

#[test]
fn a_shortcut_shows_in_its_own_frame_but_waits_for_other_input_in_that_frame() {
    let folder = Folder::with_scene(r#"(name: "A"), (name: "B"), (name: "C")"#);
    let mut app = App::open(&folder);
    let press_together = |app: &mut App, keys: &[Key]| {
        for &key in keys {
            for pressed in [true, false] {
                let event = Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: Modifiers::NONE };
                app.harness.input_mut().events.push(event);
            }
        }
        app.step();
    };
    app.select("A");
    press_together(&mut app, &[Key::Delete]);
    assert_eq!(app.texts(Role::TreeItem), ["B", "C"]);
    app.select("B");
    press_together(&mut app, &[Key::ArrowDown, Key::Delete]);
    assert_eq!(app.paths(), ["B"]);
    press_together(&mut app, &[Key::F5]);
    assert!(app.shows("Game view"));
}

#[test]
fn shortcuts_in_one_slow_frame_all_count_and_keep_their_order() {
    let folder = Folder::with_scene(r#"(name: "A")"#);
    let mut app = App::open(&folder);
    for key in [Key::A, Key::D, Key::D, Key::D, Key::Z, Key::S] {
        for pressed in [true, false] {
            let event = Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: CTRL };
            app.harness.input_mut().events.push(event);
        }
    }
    app.settle();
    assert_eq!(app.paths(), ["A", "A 2", "A 3"]);
    assert_eq!(folder.read(crate::support::MAIN).matches("name:").count(), 3);
}

#[test]
fn the_palette_finds_commands_and_the_history_goes_to_any_step() {
    let folder = Folder::with_scene("");
    let mut app = App::open(&folder);
    for typed in ["add sph", "point light", "show hist"] {
        app.chord(CTRL, Key::K);
        app.type_over(typed);
        app.key(Key::Enter);
    }
    assert_eq!(app.texts(Role::ListItem), ["As opened", "Add Sphere", "Add Point light"]);
    for (step, count) in [("As opened", 0), ("Add Point light", 2), ("Add Sphere", 1)] {
        app.click(step);
        assert_eq!(app.paths().len(), count);
    }
    app.chord(CTRL, Key::K);
    app.type_over("save recording");
    assert!(app.shows("greyed out in the menus"));
}

#[test]
fn the_interface_scales_and_remembers_it() {
    let folder = Folder::with_scene("");
    let mut app = App::open(&folder);
    app.chord(CTRL, Key::Plus);
    app.chord(CTRL, Key::Plus);
    assert_eq!([app.harness.ctx.zoom_factor(), App::open(&folder).harness.ctx.zoom_factor()], [1.2; 2]);
}

#[test]
fn a_chinese_name_is_typed_through_an_input_method_and_saved() {
    let folder = Folder::with_scene(r#"(name: "Hero")"#);
    // The harness has none of the system's fonts.
    let mut app = App::build(Harness::builder().allow_missing_glyphs(), &folder, true);
    app.select("Hero");
    app.key(Key::F2);
    app.send(Event::Ime(eframe::egui::ImeEvent::Commit("勇者".into())));
    app.key(Key::Enter);
    app.chord(CTRL, Key::S);
    assert!(app.texts(Role::TreeItem) == ["勇者"] && folder.read(crate::support::MAIN).contains("\"勇者\""));
}

#[test]
fn long_work_shows_its_progress_and_can_be_cancelled() {
    let folder = Folder::with_script("function S:onUpdate() for _ = 1, 1e7 do end end");
    folder.cuelight("run game --headless --frames 1 --record game.cuerec").succeeds();
    let (mut recording, _) = cuelight_runtime::replay::Recording::open(&folder.beside("game.cuerec")).unwrap();
    recording.frames.resize(200_000, recording.frames[1].clone());
    for frame in &mut recording.frames {
        frame.checksum = None;
    }
    folder.write("../game.cuerec", recording.to_bytes().unwrap());
    let mut app = App::open(&folder);
    app.menu("Run", "Open recording…");
    app.harness.key_press(Key::Enter);
    app.wait_until(|app| app.texts(Role::ProgressIndicator) == ["Replaying"]);
    app.click_on(Role::Button, "Cancel");
    assert!(app.work().is_editing() && app.run().frame() < 199_000);
}

#[test]
fn every_panel_survives_a_tiny_window() {
    let folder = Folder::sample("playground");
    let mut app = App::open(&folder);
    app.select("Camera");
    app.change(|work| {
        work.documents_mut().open_script(&path("scripts/coin.luau"));
    });
    app.play_past(5);
    for tab in [
        "Scene",
        "Assets",
        "Script",
        "Frame",
        "List",
        "Lanes",
        "Game",
        "Console",
        "Problems",
        "Breakpoints",
        "Profile",
        "History",
        "Settings",
    ] {
        app.click("Timeline tab");
        app.click(&if app.shows(&format!("{tab} tab")) { format!("{tab} tab") } else { tab.into() });
        for size in [[1.0, 1.0], [60.0, 130.0], [300.0, 900.0], [900.0, 150.0], [1440.0, 1000.0]] {
            app.harness.set_size(size.into());
            for _ in 0..2 {
                app.step();
            }
        }
        app.menu("View", "Reset layout");
        app.harness.check_accessibility();
    }
    assert_eq!(app.run().state(), PlayState::Paused);
}

#[test]
fn an_idle_editor_asks_for_no_frames() {
    let folder = Folder::sample("hello");
    let mut app = App::open(&folder);
    let is_idle = |app: &App| app.harness.output().viewport_output.values().all(|it| it.repaint_delay == Duration::MAX);
    app.select("Cube");
    app.click("Find entities");
    app.wait_until(is_idle);
    app.play_past(5);
    app.send(Event::PointerGone);
    app.wait_until(is_idle);
    app.step();
    assert!(is_idle(&app));
}

#[test]
fn the_status_bar_shows_a_task_and_cancels_it() {
    let folder = Folder::with_scene("");
    let mut app = App::open(&folder);
    let news = crate::editor::tasks::start_endless(app.work().tasks());
    app.wait_for_text("Waiting…");
    app.click_on(Role::Button, "Cancel");
    app.wait_until(|_| news.try_recv() == Ok("stopped"));
    assert!(!app.shows("Waiting…") && app.console_lines().is_empty());
}
