//! The line debugger, through the gutter and the Debugger panel.

use super::*;
use crate::editor::travel::{GUN, guns};
use crate::support::assert_has;

const CTRL_SHIFT: Modifiers = CTRL.plus(Modifiers::SHIFT);

fn open_gun(folder: &Folder) -> App {
    let mut app = App::open(folder);
    app.change(|work| _ = work.documents_mut().open_script(&path("gun.luau")));
    app.click("Script tab");
    app
}

fn gutter(app: &App, line: u32) -> Pos2 {
    let is_line = |node: &Node| text_of(node).split(',').next() == Some(&format!("Gutter {line}"));
    app.nodes(Some(Role::Button)).find(is_line).unwrap().rect().center()
}

fn place(app: &App) -> String {
    let site = app.run().debug_stop().unwrap().site().unwrap();
    format!("{} {}:{}", app.run().shown_frame(), site.path, site.line)
}

fn play_to_stop(app: &mut App) {
    let arrivals = app.work().run().map_or(0, Run::arrivals);
    app.key(Key::F5);
    app.wait_until(|app| app.run().arrivals() > arrivals);
    app.settle();
}

#[test]
fn a_click_in_the_gutter_stops_play_with_the_stack_variables_watches_and_a_prompt() {
    let folder = guns();
    let mut app = open_gun(&folder);
    app.click_at(gutter(&app, 7), PointerButton::Primary);
    play_to_stop(&mut app);
    assert_eq!(place(&app), "1 gun.luau:7");
    let rows = app.texts(Role::ListItem).join("\n");
    assert_has(
        &rows,
        "function\na handler of Left\nonUpdate\nLeft.onUpdate\nleft = 99\nself = gun.luau on Left\nammo = 99",
    );
    app.click_on(Role::Link, "gun.luau on Left");
    assert_eq!(app.selected(), ["Left"]);

    app.fill("Evaluate an expression", "self:reload() * left");
    app.wait_for_text("self:reload() * left = 693");
    app.type_over("self.ammo + 1");
    app.click_on(Role::Button, "Watch");
    app.wait_for_text("self.ammo + 1 = 100");
    app.click_on(Role::ListItem, "onUpdate");
    assert!(app.shows("half = function"));

    for _ in 0..2 {
        app.chord(CTRL_SHIFT, Key::F10);
    }
    assert_eq!(place(&app), "1 half.luau:3");
    assert_eq!(app.work().documents().scripts().current().unwrap().path(), &path("half.luau"));
    app.click_on(Role::Button, "Step out");
    assert_eq!(place(&app), "1 gun.luau:18");
    play_to_stop(&mut app);
    play_to_stop(&mut app);
    app.wait_for_text("a handler of Right");
}

#[test]
fn a_task_leads_back_to_the_callback_that_started_it() {
    let folder = guns();
    let mut app = open_gun(&folder);
    app.click_at(gutter(&app, 11), PointerButton::Primary);
    play_to_stop(&mut app);
    assert!(app.run().shown_frame() > 1 && app.shows("a task of Left"));
    app.click_on(Role::Link, "from frame 1");
    assert_eq!(place(&app), "1 gun.luau:4");
}

#[test]
fn a_name_shows_its_value_under_the_pointer() {
    let folder = guns();
    let mut app = open_gun(&folder);
    app.click_at(gutter(&app, 16), PointerButton::Primary);
    play_to_stop(&mut app);
    let cell = app.rect(Role::Button, "Gutter 16");
    // This is on `ammo`, in `    self.ammo = left`.
    app.send(Event::PointerMoved(cell.right_center() + eframe::egui::vec2(12.0 + 11.0 * 7.5, 0.0)));
    app.wait_for_text("self.ammo = 100");
}

#[test]
fn a_finished_run_gets_counts_log_points_and_the_line_of_its_error() {
    let folder = guns();
    let mut app = open_gun(&folder);
    app.play_past(8);
    app.key(Key::F8);
    let frames = app.run().frame();
    app.click("Script tab");
    app.wait_for_text(&format!("Gutter 15, ran {} times", frames * 2));
    app.click_at(gutter(&app, 17), PointerButton::Secondary);
    app.click("Log point…");
    app.type_over("left={left}");
    app.key(Key::Enter);
    app.wait_for_text(&format!("Log point gun.luau:17 left={}", 100 - frames));

    app.click("Breakpoints tab");
    app.click("List the messages of gun.luau:17");
    app.click_on(Role::ListItem, "left=98");
    assert_eq!(place(&app), "2 gun.luau:17");

    app.click("Timeline tab");
    app.click_on(Role::Button, "List");
    app.fill("Text", "attempt");
    app.click_on(Role::ListItem, "attempt to index nil");
    app.click("Debug this event at its line");
    assert_eq!(place(&app), "6 gun.luau:21");
    assert!(app.shows("left = 94") && app.shows("Attempt to index nil with 'size'"));
    app.chord(Modifiers::SHIFT, Key::F9);
    assert!(app.run().debug_stop().is_none() && app.shows("Showing frame 5"));
}

#[test]
fn breakpoints_follow_edits_and_are_remembered() {
    let folder = guns();
    let mut app = open_gun(&folder);
    app.click_at(gutter(&app, 16), PointerButton::Secondary);
    app.click("Condition, hit count or entity…");
    app.type_over("left == 97");
    app.key(Key::Enter);
    app.fill("Hit count of gun.luau:16", "often");
    assert!(app.shows("`often` is not a hit count"));
    app.click("Script text");
    app.chord(CTRL, Key::Home);
    app.key(Key::Enter);
    assert_eq!(app.work().session().debug_settings().lines[0].line, 17);
    app.chord(CTRL, Key::S);
    for (from, to) in [("gun.luau", "rifle.luau"), ("rifle.luau", "gun.luau")] {
        app.change(|work| work.actions().move_asset(&path(from), to).unwrap());
        assert_eq!(app.work().session().debug_settings().lines[0].path, to);
    }
    app.send(Event::WindowFocused(false));
    drop(app);

    folder.write("gun.luau", format!("-- A gun\n\n\n{GUN}"));
    let mut app = App::open(&folder);
    play_to_stop(&mut app);
    assert_eq!(place(&app), "3 gun.luau:19");
}
