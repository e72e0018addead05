//! Clip files.

use crate::support::gltf::Gltf;
use crate::support::{DT, Folder, Played, Ran, assert_has, scene, script};
use cuelight_runtime::assets::clip::{Clip, Curve, Ease, Handles, Key};
use cuelight_runtime::base::{ProjectPath, Source};
use cuelight_runtime::engine::FrameInput;
use cuelight_runtime::glam::Vec3;
use cuelight_runtime::scene::paths::rewrite_ron;
use cuelight_runtime::schema::Value;
use cuelight_runtime::trace::{NoteKind, Verb};

const SAMPLE: &str = include_str!("../data/clips/version-1.clip.ron");
const CHEST: &str = r#"(id: "top", name: "Chest", components: [
        Animator(clip_files: ["open.clip.ron"], looping: false), Script(source: "chest.luau")],
    children: [(name: "Hinge", children: [(name: "Lid")]), (name: "Glow", components: [Light()])])"#;

fn clip(tracks: &str) -> String {
    format!("Clip(version: 1, tracks: [\n{tracks}\n])")
}

/// A track that takes one second from one value to another.
fn ramp(head: &str, from: &str, to: &str) -> String {
    format!("({head}, keys: [(value: {from}), (time: 1, value: {to})]),")
}

fn with_chest(folder: Folder) -> Folder {
    folder
        .with("open.clip.ron", SAMPLE)
        .with("chest.ron", scene(CHEST))
        .with("chest.luau", script("S.properties = { gold = Property.integer(7) }"))
}

fn position(played: &Played, path: &str) -> Vec3 {
    let world = played.game.world();
    world.world_position(world.find_path(path).unwrap())
}

#[track_caller]
fn assert_near(got: Vec3, wanted: [f32; 3]) {
    assert!(got.abs_diff_eq(wanted.into(), 1e-3), "{got} is not {wanted:?}");
}

#[test]
fn the_first_version_plays_and_is_written_as_it_was() {
    assert_eq!(Clip::parse(&Source::new("a.clip.ron", SAMPLE)).unwrap().to_ron(SAMPLE), SAMPLE);
    with_chest(Folder::luau(
        "local e = Scene.spawn('chest.ron') local a, glow = e:getComponent('Animator'), e:findByName('Glow')
        same(a.clips[1], 'open') same(a.length, 2)
        frames(6) same(glow.isActive, false)
        frames(24) same(glow.isActive, true) near(e.transform.position, v(0, 0, 1))
        near(e:findByName('Lid').transform.rotation, v(-60, 0, 0))
        near(glow:getComponent('Light').color.r, 0.25) same(e:getComponent('chest.luau').gold, 25)
        frames(60) near(e.transform.position, v(0, 0, 2)) same(a.playing, true) same(e:findByName('Hinge').isActive, true)
        frames(20) same(e:findByName('Hinge').isActive, false)",
    ))
    .passes();
}

#[test]
fn one_clip_serves_instances_that_are_moved_turned_and_mirrored() {
    let instances = r#"(name: "A", prefab: "chest.ron", position: (5, 0, 0)),
        (name: "B", prefab: "chest.ron", position: (0, 1, 0), rotation: (0, 90, 0)),
        (name: "C", prefab: "chest.ron", scale: (1, 1, -3))"#;
    let mut played = with_chest(Folder::with_scene(instances)).start();
    for _ in 0..144 {
        played.step(&FrameInput::lasting(1.0 / 144.0));
    }
    assert_eq!(played.said(), "");
    assert_near(position(&played, "A"), [5.0, 0.0, 2.0]);
    assert_near(position(&played, "B"), [2.0, 1.0, 0.0]);
    assert_near(position(&played, "C"), [0.0, 0.0, -2.0]);
}

#[test]
fn a_relative_track_goes_along_with_its_entity_and_starts_again_from_where_it_is_put() {
    with_chest(Folder::luau(
        "local e = Scene.spawn('chest.ron') local a, t = e:getComponent('Animator'), e.transform
        frames(15) t.position += v(3, 0, 0) frames(15) near(t.position, v(3, 0, 1))
        frames(100) a:play('open') frames(30) near(t.position, v(3, 0, 1))
        frames(100) t.position = v(0, 9, 0) a:play('open') frames(30) near(t.position, v(0, 9, 1))",
    ))
    .passes();
}

#[test]
fn any_field_or_part_of_one_can_be_keyed() {
    let tracks = [
        ramp(r#"component: "Camera", field: "viewport.width""#, "1", "0.5"),
        ramp(r#"component: "Collider", field: "shape.size.x""#, "1", "3"),
        ramp(r#"component: "Light", nth: 2, field: "intensity""#, "0", "8"),
        ramp(r#"component: "Light", field: "enabled""#, "true", "false"),
        ramp(r#"component: "Text", field: "text""#, r##""#123""##, r##""#456""##),
        ramp(r#"component: "Mesh", field: "shape""#, "Cube", "Sphere"),
        ramp(r#"component: "s.luau", field: "stats.tint""#, r##""#000""##, r##""#fff""##),
        ramp(r#"component: "s.luau", field: "friend""#, "None", r#"Entity(["Kid"])"#),
    ];
    Folder::luau(
        "local e = Scene.create('E') local kid = e:createChild('Kid') local function add(kind) return e:addComponent(kind) end
        local camera, box, first, second, text, mesh, s = add('Camera'), add('Collider'), add('Light'), add('Light'), add('Text'), add('Mesh'), add('s.luau')
        local intensity = first.intensity
        e:addComponent('Animator', { clipFiles = { 'all.clip.ron' }, looping = false })
        frames(30) near(camera.viewport.width, 0.75) near(box.shape.size, v(2, 1, 1)) near(second.intensity, 4)
        same(first.intensity, intensity) same(first.enabled, true) same(text.text, '#123') near(s.stats.tint.g, 0.5) same(s.stats.size, 2)
        frames(31) same(first.enabled, false) same(text.text, '#456') same(mesh.shape, 'Sphere') same(s.friend, kid)",
    )
    .with("all.clip.ron", clip(&tracks.concat()))
    .with("s.luau", script("S.properties = { stats = { tint = Property.color('#f00'), size = 2 }, friend = Property.entity() }"))
    .passes();
}

/// `a` plays `left`, `right` and `glow` from files, and the clips of a model whose Arm they all move.
fn mixed(body: &str) {
    let arm = r#"target: "Arm", field: "position""#;
    let setup = "local e = Scene.create('E') e:addComponent('Model', { source = 'm.glb' }) local light = e:addComponent('Light', { intensity = 2 }) \
        local a = e:addComponent('Animator', { clip = 'left', clipFiles = { 'left.clip.ron', 'right.clip.ron', 'glow.clip.ron' } }) \
        local arm = e:findByName('Arm') arm:setParent(e) arm = arm.transform ";
    let glow = ramp(r#"component: "Light", field: "intensity""#, "10", "10")
        + &ramp(r#"component: "Light", field: "enabled""#, "false", "false");
    Folder::luau(&format!("{setup}{body}"))
        .with("m.glb", Gltf::animated().glb())
        .with("left.clip.ron", clip(&ramp(arm, "(-1, 0, 0)", "(-1, 0, 0)")))
        .with("right.clip.ron", clip(&ramp(arm, "(1, 0, 0)", "(1, 0, 0)")))
        .with("glow.clip.ron", clip(&glow))
        .passes();
}

#[test]
fn files_cross_fade_and_what_a_clip_lets_go_of_returns_to_rest() {
    mixed(
        "frames(1) near(arm.position.x, -1) a:play('right', 1) frames(15) near(arm.position.x, -0.5)
        frames(50) a:play('glow', 0.5) frames(15) near(arm.position.x, 0.5) near(light.intensity, 6) same(light.enabled, false)
        frames(20) near(arm.position, O) arm.position = v(0, 7, 0) frames(2) near(arm.position.y, 7)
        a.clip = 'left' frames(1) same(light.intensity, 2) same(light.enabled, true)",
    );
}

#[test]
fn no_run_of_interrupted_fades_makes_a_pose_jump() {
    // No two poses are more than 5.4 m apart, and a model's clip moves the arm by at most 0.07 m in a frame.
    mixed(
        "frames(1) local names, last = { 'left', 'right', 'glow', 'linear', 'up' }, arm.position
        for _ = 1, 300 do
            for _ = 1, math.random(2) do a:play(names[math.random(#names)], 1) end
            for _ = 1, math.random(5) do
                a.time = math.min(a.time, 0.8) frames(1)
                assert(vector.magnitude(arm.position - last) < 0.25, `it jumped from {last} to {arm.position}`)
                last = arm.position
            end
        end",
    );
}

#[test]
fn a_fade_that_is_asked_for_before_the_first_frame_begins_from_the_first_clip() {
    mixed("a:play('right', 1) frames(15) near(arm.position.x, -0.5)");
}

#[test]
fn a_fade_turns_the_shortest_way() {
    let turn = |angle| clip(&ramp(r#"field: "rotation""#, angle, angle));
    Folder::luau(
        "local e = Scene.create('E') local a = e:addComponent('Animator', { clipFiles = { 'a.clip.ron', 'b.clip.ron' } })
        frames(1) near(e.transform.rotation.y, 700) a:play('b', 1) frames(30) near(e.transform.rotation.y, 10)",
    )
    .with("a.clip.ron", turn("(0, 700, 0)"))
    .with("b.clip.ron", turn("(0, 40, 0)"))
    .passes();
}

#[test]
fn ended_is_emitted_once_for_a_clip_that_does_not_loop() {
    mixed(
        "local ended = {} a.ended:connect(self, function(name) table.insert(ended, name) end)
        frames(130) same(#ended, 0) a.looping = false frames(130) a.speed = -2 a:play('up') frames(40)
        same(table.concat(ended, ' '), 'left up')",
    );
}

fn printing_events(animator: &str) -> Folder {
    let events = ["0", "0.5", "1"].map(|time| format!("(time: {time}, actions: [Print(text: {time:?})]),")).concat();
    let rules = r#"Actions(rules: [(when: ClipEnded(clip: "a"), actions: [Print(text: "end")])])"#;
    Folder::with_scene(&format!(r#"(components: [Animator(clip_files: ["a.clip.ron"], {animator}), {rules}])"#))
        .with("a.clip.ron", format!("Clip(version: 1, events: [{events}])"))
}

#[test]
fn each_event_key_runs_once_as_it_is_passed_at_any_rate_and_in_either_direction() {
    for (animator, said) in [
        ("looping: false", "0, 0.5, 1, end"),
        ("looping: true", "0, 0.5, 1, 0, 0.5, 1, 0"),
        ("speed: -1, time: 0.75", "0.5, 0, 1, 0.5, 0, 1, 0.5"),
        ("time: 0.5, looping: false", "0.5, 1, end"),
        ("playing: false", ""),
    ] {
        for rate in [5, 30, 60, 145] {
            let mut played = printing_events(animator).start();
            for _ in 0..rate * 12 / 5 {
                played.step(&FrameInput::lasting(1.0 / f64::from(rate)));
            }
            assert_eq!(played.said(), said, "{animator} at {rate} Hz");
        }
    }
    assert_eq!(printing_events("speed: 135").start().frames(1).said(), "0, 0.5, 1, 0, 0.5, 1, 0");
}

#[test]
fn check_reads_the_actions_of_event_keys() {
    let events = r#"Clip(version: 1, events: [
        (actions: [Destroy(target: Chosen(entity: Entity(["Gone"])))]),
        (time: 2, actions: [Wait(), PlaySound(sound: "lost.wav")])])"#;
    printing_events("").with("a.clip.ron", events).cuelight("check game").fails_with(&[
        "a.clip.ron:2:9: warning: there is no `Gone`",
        "a.clip.ron:3:9: ",
        "in action 2 of the event key at 2 s, there is no file `lost.wav`",
    ]);
}

#[test]
fn a_run_may_rename_move_copy_or_destroy_what_a_clip_drives() {
    with_chest(Folder::luau(
        "local e = Scene.spawn('chest.ron') local a, lid = e:getComponent('Animator'), e:findByName('Lid')
        local copy = e:clone()
        frames(1) lid.name = 'Top' lid:setParent(e) e:findByName('Glow'):destroy()
        frames(130) a:play('open') frames(30) near(lid.transform.rotation.x, -60)
        near(copy:findByName('Lid').transform.rotation.x, -90)",
    ))
    .passes();
}

#[test]
fn the_animator_s_targets_say_which_entity_a_name_means() {
    let renamed = CHEST
        .replace(r#"(name: "Lid")"#, r#"(id: "lid", name: "Top", children: [(name: "Tip", position: (0, 0, 1))])"#)
        .replace("looping: false", r#"looping: false, targets: {"Hinge/Lid": Entity(["lid"])}"#);
    let folder = with_chest(Folder::with_scene(r#"(prefab: "chest.ron")"#)).with("chest.ron", scene(&renamed));
    let mut played = folder.start();
    assert_eq!(played.frames(70).said(), "");
    assert_near(position(&played, "Chest/Hinge/Top/Tip"), [0.0, 1.0, 2.0]);
}

#[test]
fn a_changed_clip_is_taken_up_where_it_is_and_a_broken_one_is_reported() {
    let rise = |to| clip(&ramp(r#"field: "position.y""#, "0", to));
    let folder = Folder::with_scene(r#"(name: "E", components: [Animator(clip_files: ["a.clip.ron"])])"#);
    let mut played = folder.with("a.clip.ron", rise("6")).start();
    assert_near(position(played.frames(9).reload("a.clip.ron", &rise("60")), "E"), [0.0, 10.0, 0.0]);
    assert_has(&played.reload("a.clip.ron", "Clip(\ntrcks: [])").complaints(), "did you mean `tracks`?");
    assert_near(position(played.reload("a.clip.ron", &rise("-60")), "E"), [0.0, -11.0, 0.0]);
}

#[test]
fn the_log_has_a_clip_s_start_and_end_and_the_track_that_caused_a_callback() {
    let mut played = with_chest(Folder::with_scene(CHEST)).start();
    let chunk = played.frames(125).game.take_trace();
    let notes = chunk.notes.iter().map(|note| if let NoteKind::Clip(text) = &note.kind { text.as_str() } else { "" });
    assert_eq!(
        Vec::from_iter(notes.filter(|text| !text.is_empty())),
        ["Chest's clip `open` started", "Chest's clip `open` ended"]
    );
    let activation = chunk.actions.iter().find(|action| action.verb == Verb::Activate).unwrap();
    assert_eq!(&*chunk.labels[activation.site as usize], "open.clip.ron:23");
}

#[test]
fn a_faulty_track_is_named_at_its_line_and_the_others_play() {
    for (track, message) in [
        (ramp(r#"target: "Gone", field: "scale""#, "1", "2"), "there is no `Gone` under `E`"),
        (ramp(r#"component: "Ligt", field: "range""#, "1", "2"), "did you mean `Light`?"),
        (ramp(r#"component: "Light", nth: 2, field: "range""#, "1", "2"), "has no Light number 2"),
        (ramp(r#"component: "Light", field: "rnge""#, "1", "2"), "did you mean `range`?"),
        (ramp(r#"component: "Light", field: "intensity""#, "1", "-2"), "key at 1 s, `intensity` must be"),
        (ramp(r#"component: "Light", field: "range", relative: true"#, "1", "2"), "can be relative"),
        (ramp(r#"field: "scale""#, "1", "2"), "must be a vector"),
        (ramp(r#"field: "scale.w""#, "1", "2"), "`scale` has no part `w`"),
        (ramp(r#"component: "s.luau", field: "speed""#, "1", "2"), "s.luau has no property `speed`"),
    ] {
        let entity =
            r#"(name: "E", components: [Animator(clip_files: ["a.clip.ron"]), Light(), Script(source: "s.luau")])"#;
        let tracks = ramp(r#"field: "position.x""#, "0", "60") + "\n" + &track;
        let folder = Folder::with_scene(entity).with("s.luau", script("")).with("a.clip.ron", clip(&tracks));
        let mut played = folder.start();
        let said = played.step(&FrameInput::lasting(DT)).complaints();
        assert_has(&said, "a.clip.ron:3:1: warning: ");
        assert_has(&said, message);
        assert_near(position(&played, "E"), [1.0, 0.0, 0.0]);
        let checked = cuelight_runtime::check::check(&folder.project());
        assert_eq!(Vec::from_iter(checked.iter().map(ToString::to_string)), [said]);
    }
}

#[test]
fn check_refuses_a_clip_that_is_missing_or_too_new_or_names_a_missing_file() {
    let entity = r#"(components: [Sprite(), Animator(clip_files: ["gone.clip.ron", "new.clip.ron", "a.clip.ron", "b/a.clip.ron"])])"#;
    Folder::with_scene(entity)
        .with("new.clip.ron", "Clip(version: 2)")
        .with("a.clip.ron", clip(&ramp(r#"component: "Sprite", field: "source""#, r#""""#, r#""lost.png""#)))
        .with("b/a.clip.ron", clip(""))
        .cuelight("check game")
        .fails_with(&["no file `gone.clip.ron`", "has version 2", "no file `lost.png`", "two clips are called `a`"]);
}

#[test]
fn a_run_with_clips_replays_and_the_exported_game_plays_them_alike() {
    let folder = with_chest(Folder::with_scene(r#"(prefab: "chest.ron", rotation: (0, 30, 0))"#));
    folder.cuelight("run game --headless --frames 130 --record run.cuerec --trace played").succeeds();
    folder.cuelight("run game --headless --replay run.cuerec").succeeds();
    let game = folder.beside(folder.cuelight("export game --out out").succeeds().trim());
    folder.replace("open.clip.ron", "(0.0, 0.0, 2.0)", "(0.0, 0.0, 3.0)");
    folder.cuelight("run game --headless --replay run.cuerec").fails_with(&["entities are in other places"]);
    Ran::of(&mut folder.command(&game, "--headless --frames 130 --trace exported")).succeeds();
    assert_has(&folder.read_beside("exported"), "Chest's clip `open` ended");
    assert_eq!(folder.read_beside("exported"), folder.read_beside("played"));
}

#[test]
fn a_clip_follows_the_files_that_it_names() {
    let text = r#"Clip(name: "a.png", tracks: [
        (target: "a.png", component: "Sprite", field: "source", keys: [(value: "PATH"), (time: 1, value: "PATH")]),
        (component: "Text", field: "text", keys: [(value: "a.png")]), (field: "name", keys: [(value: "a.png")]),
        (component: "PATH", field: "next", keys: [(value: Asset("PATH"))]),
    ], events: [(actions: [PlaySound(sound: "PATH"), Print(text: "a.png")])])"#;
    let mut moved = |path: &ProjectPath| (*path == "a.png").then(|| ProjectPath::new("b.png").unwrap());
    assert_eq!(rewrite_ron("c.clip.ron", &text.replace("PATH", "a.png"), &mut moved), text.replace("PATH", "b.png"));
}

fn key(time: f64, value: f64, ease: Ease) -> Key {
    Key { time, value: Value::Number(value), ease, handles: Vec::new() }
}

#[test]
fn each_ease_has_its_value_half_way_and_its_handles_give_the_same_curve() {
    use Ease::*;
    for (ease, half) in [
        (Step, 0.0),
        (Linear, 0.5),
        (Smooth, 0.5),
        (EaseIn, 0.25),
        (EaseOut, 0.75),
        (EaseInOut, 0.5),
        (Anticipate, -0.0875),
        (Overshoot, 1.0875),
        (Bounce, 0.765625),
    ] {
        let curve = Curve::of(&[key(1.0, 0.0, ease), key(3.0, 1.0, ease)]).unwrap();
        assert!((curve.sample(2.0).x - half).abs() < 1e-9, "{ease:?} gives {}", curve.sample(2.0).x);
        assert_eq!([0.0, 1.0, 3.0, 9.0].map(|time| curve.sample(time).x), [0.0, 0.0, 1.0, 1.0]);
        if let Some(handles) = curve.handles(0, 0) {
            let same = Curve::of(&[Key { handles: vec![handles], ..key(1.0, 0.0, Bezier) }, key(3.0, 1.0, ease)]);
            assert!((same.unwrap().sample(1.3).x - curve.sample(1.3).x).abs() < 1e-6, "{ease:?}");
        }
    }
}

#[test]
fn smooth_keys_are_never_overshot_and_flat_handles_never_turn_back() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let times = [0.0, 0.1 + random.f64(), 1.2 + random.f64(), 3.0];
        let mut values = [(); 4].map(|()| random.f64().powi(4));
        values.sort_by(f64::total_cmp);
        let mut keys = [0, 1, 2, 3].map(|index| key(times[index], values[index], Ease::Smooth));
        keys[2].ease = Ease::Bezier;
        let mut reach = || [0.0, 1.0, random.f64()][random.usize(..3)];
        keys[2].handles = vec![Handles { out_time: reach(), in_time: reach(), ..Handles::default() }];
        let curve = Curve::of(&keys).unwrap();
        let samples: Vec<f64> = (0..=300).map(|step| curve.sample(f64::from(step) / 100.0).x).collect();
        assert!(samples.windows(2).all(|pair| pair[1] >= pair[0] - 1e-6), "{keys:?}");
    }
}
