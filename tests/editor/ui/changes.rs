//! "Who changed this?", and breaking on a change.

use super::*;
use crate::support::assert_has;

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
    app.wait_until(|app| app.run().shown_frame() == 3);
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
