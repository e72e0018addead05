//! Libraries, one-shots, event keys on a model's clips, and layers.

use super::*;
use crate::support::assert_has;
use crate::support::rig::Change;

fn library(prefix: &str, size: f32, clip: &str) -> Vec<u8> {
    Rig::bare(prefix, size).with(clip, 1.0, &[("Hips", Change::Move([0.0; 3], [0.0, 2.0, 0.0]))]).gltf.glb()
}

#[test]
fn a_librarys_clip_plays_alike_whatever_its_exporter_named_and_scaled() {
    for (prefix, size, clip) in
        [("", 1.0, "hop"), ("", 1.0, "Rig|hop"), ("mixamorig:", 100.0, "mixamo.com"), ("mixamorig9_", 0.5, "hop")]
    {
        let body = "same(a.clips[#a.clips], 'hop') a:play('hop') frames(15) near(bone('Hips').position, v(0, 1.5, 0))";
        figure("libraries = { 'clips/hop.glb' }", body).with("clips/hop.glb", library(prefix, size, clip)).passes();
    }
}

#[test]
fn a_name_that_both_files_have_twice_is_matched_in_order() {
    let mut model = Rig::bare("", 1.0);
    model.gltf.json["nodes"][7]["name"] = "Hips".into();
    let mut library = Rig::bare("", 1.0).with("kick", 1.0, &[("Leg", Change::Move([0.0; 3], [4.0, 0.0, 0.0]))]);
    library.gltf.json["nodes"][7]["name"] = "Unused".into();
    library.gltf.add("nodes", serde_json::json!({"name": "Hips", "translation": [0, -1, 0]}));
    library.gltf.json["nodes"][1]["children"] = serde_json::json!([2, 8]);
    library.gltf.json["animations"][0]["channels"][0]["target"]["node"] = 8.into();
    let body = "local e = Scene.create('E') e:addComponent('Model', { source = 'm.glb' })
        e:addComponent('Animator', { libraries = { 'l.glb' } }) frames(15) near(e:findByName('Hips (7)').transform.position.x, 1)";
    Folder::luau(body).with("m.glb", model.gltf.glb()).with("l.glb", library.gltf.glb()).passes();
}

#[test]
fn the_bones_of_a_library_that_did_not_match_are_named() {
    let mut tailed = Rig::bare("", 1.0).with("wag", 1.0, &[("Leg", Change::Turn(9.0)), ("Head", Change::Turn(9.0))]);
    tailed.gltf.json["nodes"][7]["name"] = "Tail".into();
    let folder = scene_with(r#"Animator(libraries: ["tail.glb", "cat.glb"])"#)
        .with("tail.glb", tailed.gltf.glb())
        .with("cat.glb", library("Cat", 1.0, "hop"));
    for said in [folder.cuelight("check game").err, folder.start().frames(1).complaints()] {
        assert_has(&said, "tail.glb also moves `Tail`, which the model lacks");
        assert_has(&said, "the model has none of the bones that cat.glb moves (`CatHips`)");
    }
}

#[test]
fn a_held_one_shot_keeps_its_last_pose_and_a_plain_one_starts_again() {
    figure(
        "",
        "for _ = 1, 50 do a:play('wave', 0, { hold = true }) frames(1) end
        near(hand.position.y, 4) same(a.playing, false)
        a:play('wave') frames(15) near(hand.position.y, 3)
        frames(20) same(a.playing, true)
        fails('did you mean `hold`', function() a:play('wave', 0, { holt = true }) end)",
    )
    .passes();
}

#[test]
fn the_clip_that_an_animator_begins_with_can_be_asked_to_play_once() {
    figure("clip = 'wave'", "a:play('wave', 0, { once = true }) frames(40) same(a.playing, false)").passes();
}

#[test]
fn a_task_waits_for_a_clips_end_and_is_told_if_it_never_came() {
    figure(
        "",
        "local began = Time.frame
        a:play('wave', 0, { once = true }) same(task.waitForClip(a), true) near(Time.frame - began, 30, 1.5)
        same(task.waitForClip(a), true) near(Time.frame - began, 30, 1.5)
        began = Time.frame a.clip, a.time, a.playing = 'walk', 0, true
        same(task.waitForClip(a), true) near(Time.frame - began, 60, 1.5)
        task.delay(self, 0.1, function() a:play('idle') end) same(task.waitForClip(a), false)
        task.delay(self, 0.1, function() e:destroy() end) same(task.waitForClip(a), false)
        fails('an Animator', function() task.waitForClip(self.entity) end)",
    )
    .passes();
}

fn steps(clip: &str) -> String {
    format!(r#"Clip(version: 1, model_clip: "{clip}", events: [(time: 0.25, actions: [Print(text: "{clip}")])])"#)
}

#[test]
fn a_file_puts_event_keys_on_a_models_clip_and_in_a_blend_only_the_heaviest_runs_them() {
    let files = r#"clip_files: ["w.clip.ron", "r.clip.ron"]"#;
    let in_blend = |speed| format!(r#"machine: "a.machine.ron", parameters: {{"speed": {speed}}}"#);
    for (animator, said) in [
        (r#"clip: "walk""#.to_owned(), "walk, walk"),
        (in_blend(1.5), "walk, walk, walk"),
        (in_blend(2.5), "run, run, run"),
    ] {
        let folder = scene_with(&format!("Animator({files}, {animator})"));
        let folder = folder.with("w.clip.ron", steps("walk")).with("r.clip.ron", steps("run"));
        assert_eq!(folder.start().frames(125).said(), said, "{animator}");
        assert_eq!(folder.cuelight("check game").err, "");
    }
    let folder = scene_with(r#"Animator(clip_files: ["w.clip.ron"])"#).with("w.clip.ron", steps("wakl"));
    assert_has(&folder.cuelight("check game").err, "did you mean `walk`?");
}

#[test]
fn a_layer_waves_the_arm_while_the_legs_run_and_then_lets_go() {
    figure(
        "clip = 'run', layers = { { name = 'arms', mask = { 'Arm' } } }",
        "frames(1) a:play('wave', 0, { layer = 'arms', once = true }) frames(15)
        near(hand.position.y, 3) near(leg.position.x, 2)
        a:setLayerWeight('arms', 0.5) frames(3) near(hand.position.y, (1 + 3.2) / 2)
        same(task.waitForClip(a, 'arms'), true) frames(2) near(hand.position.y, 1) same(a.layers[1].clip, '')

        a:setLayerWeight('arms', 1) a:play('wave', 0, { layer = 'arms', hold = true }) frames(60) near(hand.position.y, 4)
        a:stopLayer('arms', 0.5) frames(15) near(hand.position.y, 2.5) frames(16) near(hand.position.y, 1)

        a:play('idle') a:play('wave', 0, { layer = 'arms' }) frames(15) near(hand.position.y, 3)
        a.layers = {} frames(1) near(hand.position.y, 0)
        fails('no layer `legs`', function() a:play('wave', 0, { layer = 'legs' }) end)",
    )
    .passes();
}

#[test]
fn an_adding_layer_adds_what_its_clip_has_moved_since_its_first_frame() {
    figure(
        "clip = 'run', layers = { { name = 'a', mode = 'Add', clip = 'wave', mask = { 'Hand' } },
            { name = 'b', mode = 'Add', clip = 'spin', weight = 0.5 } }",
        "frames(15) near(hand.position.y, 2) near(leg.position.x, 2) near(bone('Root').rotation.y, 11.25, 0.01)",
    )
    .passes();
}

#[test]
fn check_names_a_wrong_bone_layer_or_parameter() {
    let folder = scene_with(
        r#"Animator(root_motion: Move, root_bone: "Rot", layers: [(name: "a", mask: ["Arn"], clip: "wav"), (name: "a")]),
        LookAt(bone: "Hed"), Reach(bone: "Hips"), Actions(rules: [(actions: [PlayClip(layer: "b"), SetParameter(parameter: "x")])])"#,
    );
    let said = folder.cuelight("check game").err;
    for part in [
        "mean `Root`",
        "mean `Arm`",
        "mean `wave`",
        "layer 2 needs a name",
        "mean `Head`",
        "2 bones above `Hips`",
        "no layer `b`",
        "no parameter `x`",
    ] {
        assert_has(&said, part);
    }
}
