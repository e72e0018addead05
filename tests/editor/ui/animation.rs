//! The Animation panel, Record and key buttons.

use super::{App, CTRL};
use crate::support::{Folder, MAIN, assert_has, scene, script};
use cuelight::base::Selection;
use cuelight::documents::AnyDocument;
use cuelight_runtime::assets::clip::{Clip, Ease, Track};
use cuelight_runtime::base::Source;
use cuelight_runtime::glam::Vec3;
use cuelight_runtime::schema::Value;
use eframe::egui::accesskit::Role;
use eframe::egui::{Event, Key, PointerButton, Pos2, vec2};

const CLIP: &str = "clips/chest.clip.ron";
const RISE: &str = r#"Clip(version: 1, name: "chest", length: 4, tracks: [
    (target: "Lid", field: "position.y", keys: [(value: 0), (time: 1, value: 2), (time: 2, value: 1)]),
    (target: "Lid", component: "Light", field: "intensity", keys: [(value: 0), (time: 1, value: 8)]),
])"#;

fn chest(components: &str) -> Folder {
    Folder::with_scene(&format!(
        r#"(id: "chest", name: "Chest", position: (2, 0, 0), rotation: (0, 90, 0), components: [{components}], children: [
            (id: "lid", name: "Lid", components: [Light(id: "l", intensity: 3), Script(id: "s", source: "s.luau")]),
            (id: "box", name: "Box"),
        ]),
        (id: "other", name: "Other")"#
    ))
    .with("s.luau", script("S.properties = { stats = { power = 1, range = 2 } }"))
}

fn opened(folder: &Folder) -> App {
    let mut app = App::open(folder);
    app.click("Animation tab");
    app.select("Chest");
    app
}

fn animated() -> (Folder, App) {
    let folder = chest(&format!(r#"Animator(id: "a", clip_files: [{CLIP:?}])"#)).with(CLIP, RISE);
    let app = opened(&folder);
    (folder, app)
}

fn saved(folder: &Folder) -> Clip {
    Clip::parse(&Source::new(CLIP, folder.read(CLIP))).unwrap()
}

/// Each track's title, with its keys as `time=value`.
fn keys(folder: &Folder) -> Vec<String> {
    let describe = |track: &Track| {
        let keys = track.keys.iter().map(|key| format!(" {}={}", key.time, key.value));
        format!("{}:{}", track.title(), keys.collect::<String>())
    };
    saved(folder).tracks.iter().map(describe).collect()
}

fn times(folder: &Folder, track: usize) -> Vec<f64> {
    saved(folder).tracks[track].keys.iter().map(|key| key.time).collect()
}

impl App {
    fn key_mark(&self, time: &str) -> Pos2 {
        self.rect(Role::Image, &format!("Key of Lid › Position Y at {time} s")).center()
    }

    /// How far a second reaches on the screen.
    fn second(&self) -> f32 {
        let x = |time| self.rect(Role::Image, &format!("Key of Lid › Light intensity at {time} s")).center().x;
        x(1) - x(0)
    }
}

#[test]
fn record_turns_edits_into_keys_and_leaves_the_scene_alone() {
    let folder = chest("");
    let mut app = opened(&folder);
    app.click("New clip");
    assert_has(&app.text(), r#"clip_files: ["clips/chest.clip.ron"]"#);
    let scene = app.text();
    app.click_on(Role::Button, "Record");
    app.fill("Clip playhead", "2");
    app.fill("Position X", "5");
    app.select("Lid");
    app.fill("Light Intensity", "9");
    app.fill("s.luau Stats Power", "4");
    app.click_on(Role::CheckBox, "Light enabled");
    let recorded = [
        "position: 0=(0.0, 0.0, 0.0) 2=(0.0, 0.0, 3.0)",
        "Lid › Light › intensity: 0=3.0 2=9.0",
        "Lid › s.luau › stats.power: 0=1.0 2=4.0",
        "Lid › Light › enabled: 0=true 2=false",
    ];
    assert_eq!(keys(&folder), recorded);

    app.fill("Clip playhead", "1");
    assert!(app.props("Chest").position.abs_diff_eq(Vec3::X * 3.5, 1e-4));
    assert_eq!(app.value("Light Intensity"), "6");
    app.chord(CTRL, Key::S);
    assert_eq!((app.text(), folder.read(MAIN)), (scene.clone(), scene));
    app.click("End the preview");
    assert_eq!((app.props("Chest").position, &*app.value("Light Intensity")), (Vec3::X * 2.0, "3"));

    for _ in 0..5 {
        app.chord(CTRL, Key::Z);
    }
    // The saved scene still names the file, so that stays.
    assert!(keys(&folder).is_empty() && !app.text().contains("Animator"));
    for _ in 0..5 {
        app.chord(CTRL, Key::Y);
    }
    assert_eq!(keys(&folder), recorded);
}

#[test]
fn a_gizmo_drag_is_one_step_and_edits_of_the_scene_never_take_up_the_pose() {
    let (folder, mut app) = animated();
    app.select("Lid");
    app.fill("Clip playhead", "1");
    // Only Y is animated, so X goes to the scene, without the pose's Y.
    app.fill("Position X", "0.5");
    assert_has(&app.text(), "position: (0.5, 0.0, 0.0)");
    app.select("Box");
    app.click_on(Role::Button, "Record");
    app.key(Key::F);
    let grip = app.rect(None, "Move Y handle").center();
    app.drag(grip, grip - vec2(0.0, 40.0));
    assert!(app.props("Chest/Box").position.y > 0.01 && times(&folder, 2) == [0.0, 1.0], "{:?}", keys(&folder));
    app.chord(CTRL, Key::Z);
    assert_eq!((folder.read(CLIP).as_str(), app.props("Chest/Box").position), (RISE, Vec3::ZERO));
    app.select("Lid");
    app.chord(CTRL, Key::D);
    assert!(!app.text().contains("2.0, 0.0)") && !app.text().contains("8.0"), "{}", app.text());
}

#[test]
fn a_key_button_sets_and_deletes_keys_and_shows_what_is_animated() {
    let (folder, mut app) = animated();
    app.select("Lid");
    app.click_on(Role::Button, "Animate Scale");
    app.fill("Clip playhead", "0.5");
    app.click_on(Role::Button, "Key Light Intensity");
    // Without Record, an edit of what is animated is a key too.
    app.fill("Scale Z", "3");
    assert_eq!(
        keys(&folder)[1..],
        ["Lid › Light › intensity: 0=0 0.5=4.0 1=8", "Lid › scale: 0=(1.0, 1.0, 1.0) 0.5=(1.0, 1.0, 3.0)"]
    );
    app.click_on(Role::Button, "Unkey Light Intensity");
    app.click_on(Role::Button, "Animate Active");
    app.choose("Add track", "Rotation Z");
    assert_eq!(times(&folder, 1), [0.0, 1.0]);
    assert_eq!(keys(&folder)[3..], ["Lid › active: 0.5=true", "Lid › rotation.z: 0.5=0.0"]);
    assert!(!app.work().scene().is_modified());
    app.select("Other");
    assert!(!app.shows("Animate Scale") && !app.work().clips().is_previewing());
}

#[test]
fn keys_are_boxed_dragged_stretched_copied_and_deleted() {
    let (folder, mut app) = animated();
    let second = vec2(app.second(), 0.0);
    // A key that passes over another leaves it there, and lands on a whole frame.
    app.drag(app.key_mark("1"), app.key_mark("1") + second * 1.51);
    assert_eq!(times(&folder, 0), [0.0, 2.0, 2.5]);
    app.chord(CTRL, Key::Z);
    app.start_drag(app.key_mark("1"), app.key_mark("2"), PointerButton::Primary);
    app.key(Key::Escape);
    app.button(app.key_mark("2"), PointerButton::Primary, false);
    app.settle();
    assert_eq!(folder.read(CLIP), RISE);

    app.drag(app.key_mark("2") + vec2(40.0, 8.0), app.key_mark("1") - vec2(20.0, 8.0));
    let end = app.rect(Role::Image, "End of the selection").center();
    app.drag(end, end + second * 0.5);
    assert_eq!((times(&folder, 0), times(&folder, 1)), (vec![0.0, 1.0, 2.5], vec![0.0, 1.0]));

    app.send(Event::Copy);
    app.settle();
    app.fill("Clip playhead", "2");
    app.send(Event::Paste(app.clipboard.clone()));
    app.settle();
    assert_eq!(keys(&folder)[0], "Lid › position.y: 0=0 1=2 2=2 2.5=1 3.5=1");
    app.key(Key::Delete);
    assert_eq!(times(&folder, 0), [0.0, 1.0, 2.5]);
    assert!(app.paths().contains(&"Chest".to_owned()));
}

#[test]
fn the_ruler_scrubs_and_the_view_zooms_pans_and_fits() {
    let (_folder, mut app) = animated();
    let second = app.second();
    let ruler = app.rect(Role::Canvas, "Clip ruler").center().y;
    let start = app.key_mark("0");
    app.click_at(Pos2::new(start.x + second * 0.505, ruler), PointerButton::Primary);
    assert_eq!(app.props("Chest/Lid").position.y, 1.0);
    let world = app.work().world();
    let path = app.work().clips().open().unwrap().motion_path(world, world.by_id("lid").unwrap()).unwrap();
    assert_eq!(Vec::from_iter(path.keys.iter().map(|key| (key.x, key.y))), [(2.0, 0.0), (2.0, 2.0), (2.0, 1.0)]);

    app.send(Event::PointerMoved(start));
    app.send(Event::Zoom(2.0));
    app.settle();
    assert!((app.second() - second * 2.0).abs() < 1.0 && app.key_mark("0").distance(start) < 1.0);
    app.drag_with(start + vec2(50.0, 60.0), start + vec2(80.0, 60.0), PointerButton::Middle);
    assert!(app.key_mark("0").distance(start + vec2(30.0, 0.0)) < 1.0);
    app.key(Key::F);
    assert_eq!(app.key_mark("0"), start);
}

#[test]
fn a_curve_takes_presets_and_its_values_and_handles_are_dragged() {
    let (folder, mut app) = animated();
    app.click("Show curves");
    app.click_on(Role::ListItem, "Lid › Position Y");
    app.click_at(app.key_mark("0"), PointerButton::Primary);
    app.choose("Key Ease", "Ease in");
    app.fill("Clip playhead", "0.5");
    assert_eq!(app.props("Chest/Lid").position.y, 0.5);

    let unit = app.key_mark("0").y - app.key_mark("2").y;
    let handle = app.rect(Role::Image, "Handle out of Lid › Position Y").center();
    app.drag(handle, handle - vec2(0.0, unit));
    assert_eq!(saved(&folder).tracks[0].keys[0].ease, Ease::Bezier);
    assert!((app.props("Chest/Lid").position.y - 0.875).abs() < 0.02, "{}", folder.read(CLIP));

    let last = app.key_mark("2");
    app.drag(last, last + vec2(0.0, unit / 2.0));
    let key = &saved(&folder).tracks[0].keys[2];
    assert!(key.time == 2.0 && (key.value.as_number().unwrap() - 0.5).abs() < 0.03, "{key:?}");
    app.fill("Key Value", "7");
    assert_eq!(saved(&folder).tracks[0].keys[2].value, Value::Number(7.0));
}

#[test]
fn renaming_moving_and_copying_keep_tracks_and_a_lost_one_can_be_given_an_entity() {
    let (folder, mut app) = animated();
    let before = app.text();
    app.select("Lid");
    app.fill("Name", "Top");
    app.drag(app.row("Top"), app.row("Box"));
    app.fill("Clip playhead", "1");
    assert_eq!((app.props("Chest/Box/Top").position.y, folder.read(CLIP).as_str()), (2.0, RISE));

    app.select("Chest");
    app.chord(CTRL, Key::D);
    app.chord(CTRL, Key::P);
    app.chord(CTRL, Key::S);
    let mut played = folder.start();
    assert_eq!(played.frames(60).said(), "");
    for path in ["Chest/Box/Top", "Chest 2/Box/Top"] {
        let world = played.game.world();
        assert!((world.transform(world.find_path(path).unwrap()).position().y - 2.0).abs() < 1e-3, "{path}");
    }
    for _ in 0..4 {
        app.chord(CTRL, Key::Z);
    }
    assert_eq!(app.text(), before);

    app.select("Lid");
    app.key(Key::Delete);
    app.select("Chest");
    app.choose("Choose an entity for Lid", "Box");
    app.click("Preview the clip");
    assert_eq!((app.props("Chest/Box").position.y, folder.read(CLIP).as_str()), (2.0, RISE));
}

#[test]
fn a_track_of_an_entity_inside_another_prefab_outlives_a_rename_there() {
    let part = |name: &str| scene(&format!(r#"(id: "top", name: "Arm", children: [(id: "hand", name: {name:?})])"#));
    let entities = format!(
        r#"(id: "chest", name: "Chest", components: [Animator(id: "a", clip_files: [{CLIP:?}])], children: [(id: "arm", prefab: "arm.ron")])"#
    );
    let folder = Folder::with_scene(&entities).with("arm.ron", part("Hand")).with(CLIP, "Clip(version: 1)");
    let mut app = opened(&folder);
    app.change(|work| work.select(Selection::of(&"arm/hand".into())));
    app.click_on(Role::Button, "Record");
    app.fill("Position Y", "4");
    app.chord(CTRL, Key::S);
    folder.write("arm.ron", part("Claw"));
    let mut played = folder.start();
    assert_eq!(played.frames(1).said(), "");
    let world = played.game.world();
    assert_eq!(world.world_position(world.find_path("Chest/Arm/Claw").unwrap()).y, 4.0);
}

#[test]
fn a_namesake_gets_a_track_of_its_own_in_one_step() {
    let (folder, mut app) = animated();
    app.select("Box");
    app.fill("Name", "Lid");
    let before = app.text();
    app.click_on(Role::Button, "Animate Scale");
    assert_eq!(keys(&folder)[2], "Lid 2 › scale: 0=(1.0, 1.0, 1.0)");
    assert_has(&app.text(), r#""Lid 2": Entity(["box"])"#);
    app.chord(CTRL, Key::Z);
    assert_eq!((app.text(), folder.read(CLIP).as_str()), (before, RISE));
    app.chord(CTRL, Key::Y);
    assert!(app.text().contains("Lid 2") && keys(&folder).len() == 3);
}

#[test]
fn an_event_key_is_given_actions() {
    let (folder, mut app) = animated();
    app.fill("Clip playhead", "0.5");
    app.click("Add event key");
    app.choose("Event Add action", "Print");
    app.fill("Event Action 1 Text", "thud");
    assert_eq!(folder.start().frames(31).said(), "thud");
}

#[test]
fn a_clip_follows_its_file_and_a_broken_one_is_never_written_over() {
    let (folder, mut app) = animated();
    app.select("Lid");
    app.click_on(Role::Button, "Animate s.luau Stats");
    app.change(|work| work.actions().move_asset(&super::path("s.luau"), "lib/s.luau").unwrap());
    assert_eq!(keys(&folder)[2..], ["Lid › lib/s.luau › stats.power: 0=1.0", "Lid › lib/s.luau › stats.range: 0=2.0"]);
    app.change(|work| work.actions().move_asset(&super::path(CLIP), "lid.clip.ron").unwrap());
    app.change(|work| work.clips_mut().keys.clear());
    app.fill("Clip Length", "3");
    assert_has(&folder.read("lid.clip.ron"), "length: 3.0");
    folder.write("lid.clip.ron", "Clip(tracks: [");
    app.wait_for_text("Mend the file");
    assert!(!app.shows("Animate Scale"));
    app.send(Event::Paste(RISE.into()));
    app.settle();
    assert_eq!(folder.read("lid.clip.ron"), "Clip(tracks: [");
}
