//! "Who changed this?", and breaking on a change.

use super::*;
use crate::support::assert_has;
use cuelight::play::travel::Move;

const GUN: &str = "function S:onInit() self.ammo = { { reserve = 5 }, { reserve = 30, loaded = 6 } } end
function S:onUpdate()
    self.ammo[2].loaded -= 1
    if Time.frame == 3 or Time.frame == 6 then
        local taken = Time.frame
        self.ammo[2].reserve -= taken
    end
end";

/// Plays for a while, and opens the Inspector's rows down to `ammo[2].reserve`.
fn paused_with_ammo_open(folder: &Folder) -> App {
    let mut app = App::open(folder);
    app.select("Hero");
    app.play_past(8);
    app.click("hero.luau Ammo");
    app.click("hero.luau Ammo [2]");
    app
}

fn line(app: &App) -> Option<u32> {
    Some(app.run().debug_stop()?.site()?.line)
}

fn changes(app: &App) -> Vec<String> {
    app.texts(Role::ListItem).into_iter().filter(|text| text.starts_with("Frame ")).collect()
}

#[test]
fn a_deep_field_lists_its_changes_and_a_click_goes_to_one() {
    let folder = Folder::with_script(GUN);
    let mut app = paused_with_ammo_open(&folder);
    app.context_menu(None, "hero.luau Ammo [2] reserve label", "Who changed this?");
    app.wait_for_text("3 changes up to frame");
    assert_eq!(app.value("Field"), "hero.ammo[2].reserve");
    let expected = [
        "Frame 0: nil → 30, by hero.luau:2 in Hero.onInit",
        "Frame 3: 30 → 27, by hero.luau:7 in Hero.onUpdate",
        "Frame 6: 27 → 21, by hero.luau:7 in Hero.onUpdate",
    ];
    assert_eq!(changes(&app), expected);

    app.fill("hero.luau Ammo [2] reserve", "50");
    app.wait_for_text("4 changes up to frame");
    assert_has(&changes(&app)[3], "21 → 50, by a live edit");

    app.click_on(Role::ListItem, expected[1]);
    app.wait_until(|app| app.run().debug_stop().is_some());
    assert_eq!((app.run().shown_frame(), line(&app)), (3, Some(7)));
    app.click("Inspector tab");
    assert_eq!(app.value("hero.luau Ammo [2] reserve"), "30");
}

#[test]
fn break_on_change_stops_at_the_line_that_changed_only_that_entry_forwards_and_back() {
    let folder = Folder::with_script(GUN);
    let mut app = paused_with_ammo_open(&folder);
    app.context_menu(None, "hero.luau Ammo [2] reserve label", "Break on change");
    let mut go = |how| {
        let arrivals = app.run().arrivals();
        app.change(|work| work.travel(how));
        app.wait_until(|app| app.run().arrivals() != arrivals);
        app.click("Inspector tab");
        let reason = app.run().debug_stop().unwrap().reason.clone();
        (app.run().shown_frame(), line(&app), app.value("hero.luau Ammo [2] reserve"), reason)
    };
    let reason = "after hero.luau:7 in Hero.onUpdate changed Hero's hero.ammo[2].reserve from 27 to 21";
    assert_eq!(go(Move::ContinueBack), (6, Some(7), "21".into(), reason.into()));
    assert_eq!(go(Move::BackLine), (6, Some(7), "27".into(), "at a line".into()));
    assert_eq!(go(Move::ContinueBack).0, 3);
    assert_eq!(go(Move::Over).1, Some(4));
    assert_eq!(go(Move::Continue), (6, Some(7), "21".into(), reason.into()));
}

#[test]
fn break_on_change_stops_a_game_that_is_played_when_physics_moves_its_entity() {
    let folder = Folder::with_scene(r#"(name: "Ball", components: [Collider(), RigidBody()])"#);
    let mut app = App::open(&folder);
    app.select("Ball");
    app.context_menu(None, "Position label", "Break on change");
    app.key(Key::F5);
    app.wait_until(|app| app.work().run().is_some_and(|run| run.debug_stop().is_some()));
    assert_has(
        &app.run().debug_stop().unwrap().reason,
        "after physics changed Ball's position from (0, 0, 0) to (0, -",
    );
}

#[test]
fn a_field_can_be_asked_about_before_play_and_another_can_be_typed() {
    let folder = Folder::with_script(GUN);
    let mut app = App::open(&folder);
    app.select("Hero");
    app.context_menu(None, "Position label", "Who changed this?");
    app.wait_for_text("Play, or open a recording");
    app.play_past(4);
    app.click("Changes tab");
    app.wait_for_text("Nothing has changed it. It is (0, 0, 0).");
    app.fill("Field", "hero.ammo[1].reserv");
    app.wait_for_text("did you mean");
    app.fill("Field", "hero.ammo[1]");
    app.wait_for_text("1 change up to frame");
}

#[test]
fn the_checkboxes_in_the_headings_say_who_turned_them_off() {
    let folder = Folder::with_script("function S:onStart()\n self.enabled = false\n self.entity.isActive = false end");
    let mut app = App::open(&folder);
    app.select("Hero");
    app.play_past(2);
    for (checkbox, line) in [("Active", 4), ("hero.luau enabled", 3)] {
        app.context_menu(Role::CheckBox, checkbox, "Who changed this?");
        app.wait_for_text(&format!("Frame 1: true → false, by hero.luau:{line} in Hero.onStart"));
    }
}

#[test]
fn break_on_change_says_so_when_a_table_has_grown_too_large_to_watch() {
    let text = "function S:onInit() self.grid = {} end function S:onStart() task.delay(self, 0.5, function() self.grid = table.create(3000, 0) end) end";
    let folder = Folder::with_script(text);
    let mut app = App::open(&folder);
    app.select("Hero");
    app.click("Step one frame");
    app.context_menu(None, "hero.luau Grid label", "Break on change");
    app.key(Key::F5);
    app.wait_until(|app| app.run().debug_stop().is_some());
    assert_has(
        &app.run().debug_stop().unwrap().reason,
        "Hero's hero.grid cannot be watched: this holds over 2000 values",
    );
}
