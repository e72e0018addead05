//! Placing the game's UI in the Game view, and previewing particles.

use super::*;
use cuelight_runtime::components::Particles;
use eframe::egui::vec2;

#[test]
fn an_element_is_added_dragged_resized_and_then_typed_into_in_play() {
    let folder = Folder::with_scene("");
    let mut app = App::open(&folder);
    app.menu("UI", "Add panel");
    let view = app.rect(Role::Canvas, "Game view");
    let scale = view.width() / 1280.0;
    app.drag(view.center(), view.center() + vec2(100.0, -50.0) * scale);
    let corner = app.rect(None, "Resize from the top left").center();
    app.drag(corner, corner - vec2(40.0, 60.0) * scale);
    assert_eq!(["X", "Y", "Width", "Height"].map(|it| app.value(&format!("Rect {it}"))), ["80", "-80", "400", "300"]);
    assert_eq!(app.steps(), 3);
    app.menu("UI", "Add text entry");
    app.select("Panel");
    let entry = view.center() + vec2(80.0, -80.0) * scale;
    app.click_at(entry, PointerButton::Primary);
    assert!(app.paths() == ["Panel", "Panel/Text entry"] && app.selected() == ["Text entry"]);
    app.key(Key::F5);
    app.click_at(entry, PointerButton::Primary);
    app.wait_until(|app| app.run().output().is_typing);
    for letter in "hé".chars() {
        app.send_to_game(cuelight_runtime::systems::input::Event::Text(letter));
    }
    app.wait_until(|app| app.value("TextEntry Text") == "hé");
}

#[test]
fn particles_are_previewed_and_are_there_when_a_run_is_rewound() {
    let folder = Folder::with_scene("");
    let mut app = App::open(&folder);
    let drawn = |app: &App| app.harness.state().panels.scene.draw_list().bounds;
    app.menu("Add", "Add particles");
    assert_eq!(drawn(&app), None);
    app.click("Preview animation");
    app.wait_until(|app| drawn(app).is_some());
    app.play_past(20);
    app.click("Scene tab");
    let frame = app.run().frame();
    let then = app.run().output().draw_list.bounds;
    for _ in 0..9 {
        app.key(Key::F9);
    }
    app.change(|work| work.session_mut().run_mut().unwrap().scrub_to(frame));
    assert!(then.is_some() && drawn(&app) == then && app.work().world().every::<Particles>().len() == 1);
}
