//! Lanes, the flame chart, the list, "Why?" and "Why not?".

use super::*;
use crate::support::{scene, script, scripted};
use cuelight::ui::panels::timeline::Mode;

/// In frame 3 the player destroys the coin and fires five bullets.
pub fn coin_game() -> Folder {
    let player = "S.properties = { speed = 1 }
function S:onInit() self.bag = { coins = 0, deep = { word = 'a' } } end
function S:onUpdate(dt)
    self.entity.transform:translate(self.speed * dt, 0, 0)
    if Time.frame == 3 then
        Scene.findByName('Coin'):destroy()
        self.bag.coins += 1
        for _ = 1, 5 do Scene.spawn('bullet.ron') end
        print('taken')
    end
end";
    let entities = format!(
        r#"(name: "Level", children: [{} {}]), (name: "Eye", components: [Camera()])"#,
        scripted("Player", "player.luau"),
        scripted("Coin", "coin.luau")
    );
    Folder::with_scene(&entities)
        .with("player.luau", script(player))
        .with(
            "coin.luau",
            script("function S:onLateUpdate() end function S:onDisable() end function S:onDestroy() end"),
        )
        .with("bullet.ron", scene(&scripted("Bullet", "bullet.luau")))
        .with("bullet.luau", script("function S:onAwake() end"))
}

fn played() -> (Folder, App) {
    let folder = coin_game();
    let mut app = App::open(&folder);
    app.play_past(40);
    (folder, app)
}

#[test]
fn lanes_follow_the_hierarchy_group_namesakes_and_take_filters() {
    let (_folder, mut app) = played();
    let lanes = |app: &App| app.texts(Role::ListItem).join(", ").replace("Lane ", "");
    assert_eq!(lanes(&app), "Level, Player, Coin, Bullet × 5");
    app.click("Collapse lane Level");
    app.click("Expand lane Bullet × 5");
    assert_eq!(lanes(&app), "Level, Bullet × 5, Bullet, Bullet, Bullet, Bullet, Bullet");
    app.fill("Entity", "level/pl");
    assert_eq!(lanes(&app), "Level, Player");
    app.click("Clear the filters");
    app.choose("All scripts", "bullet.luau");
    assert_eq!(lanes(&app), "Bullet × 5");
    app.click("Clear the filters");
    app.choose("All callbacks", "onLateUpdate");
    assert_eq!(lanes(&app), "Level, Coin");
    app.click("Clear the filters");
    app.fill("Text", "TAKEN");
    assert_eq!(lanes(&app), "Level, Player");
    app.click("Lane Player");
    assert_eq!(app.selected(), ["Player"]);
}

#[test]
fn a_mark_in_a_lane_is_clicked_and_zoom_goes_down_to_one_frame() {
    let (_folder, mut app) = played();
    let chart = app.rect(Role::Canvas, "Lanes chart");
    let log = app.run().log();
    let event = (0..log.events.len() as u32)
        .find(|&it| matches!(log.kind_of(it), Some(cuelight::play::log::SpanKind::Note(_))))
        .unwrap();
    let across = (log.time_of(event) / log.frames.len() as f64 + 0.012) / 1.024;
    app.click_at(
        Pos2::new(chart.left() + chart.width() * across as f32, app.rect(None, "Lane Player").center().y),
        PointerButton::Primary,
    );
    assert!(app.shows("print: taken") && app.selected() == ["Player"]);
    while app.harness.state().panels.timeline.view.mode == Mode::Lanes {
        app.click("Zoom in");
    }
    let step = app.rect(Role::Image, "Step update");
    let outer = app.rect(Role::Image, "Player.onUpdate");
    let inner = app.rect(Role::Image, "Coin.onDisable");
    let deferred = app.rect(Role::Image, "Coin.onDestroy");
    for (above, below) in [(step, outer), (outer, inner)] {
        assert!(above.bottom() < below.top() && above.left() <= below.left() && below.right() <= above.right() + 0.1);
    }
    assert!(deferred.top() == outer.top() && deferred.left() > outer.right());
    app.click("Zoom out");
    app.wait_for_text("Lane Player");
}

#[test]
fn the_list_folds_per_frame_callbacks_and_unfolds_them() {
    let (_folder, mut app) = played();
    app.key(Key::F8);
    app.click_on(Role::Button, "List");
    app.fill("Entity", "coin");
    let rows = app.texts(Role::ListItem);
    assert_eq!(
        rows[..3],
        [
            "6 other callbacks in frames 0 to 3",
            "Frame 3, update, depth 1: Coin.onDisable",
            "Frame 3, destroy, depth 0: Coin.onDestroy"
        ]
    );
    app.click("Clear the filters");
    app.click("per-frame callbacks in frames 0 to 3");
    assert_eq!(
        app.texts(Role::ListItem),
        ["Frame 1, update, depth 0: Player.onUpdate", "Frame 1, late update, depth 0: Coin.onLateUpdate"]
    );
}

#[test]
fn why_shows_the_arguments_and_the_chain_of_causes() {
    let (_folder, mut app) = played();
    app.click_on(Role::Button, "List");
    app.choose("All callbacks", "onDestroy");
    app.click("Coin.onDestroy");
    app.click("Copy as one line");
    assert!(
        app.clipboard
            .starts_with("Coin.onDestroy, because Coin:destroy() at player.luau:7, in Player.onUpdate, frame 3"),
        "{}",
        app.clipboard
    );
    app.wait_for_text("because Coin:destroy() at player.luau:7");
    app.click("in Player.onUpdate, frame 3");
    assert!(app.shows("0.0167") && app.shows("0.050") && app.selected() == ["Player"]);
}

#[test]
fn why_not_names_the_culprit_and_leaves_the_run_alone() {
    let folder = Folder::sample("find-the-bug");
    let mut app = App::open(&folder);
    app.play_past(30);
    let events = app.run().log().events.len();
    app.click("Why not?");
    app.choose("Choose an entity", "Lane 3/Goal 3");
    app.choose("Choose a callback", "onTriggerEnter");
    app.choose("Anything", "Lane 3/Ball 3");
    assert!(app.shows("Neither Lane 3/Goal 3 nor Lane 3/Ball 3 has a body") && app.shows("Add a RigidBody"));
    app.click("Select Ball 3");
    assert_eq!((app.selected(), app.run().log().events.len()), (vec!["Ball 3".to_owned()], events));
    app.click("Lane Goal 2");
    app.wait_for_text("The callback is misspelt");
}
