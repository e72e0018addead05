//! A replay that drifts names what has changed since it was recorded.

use crate::support::gltf::{Gltf, png};
use crate::support::{Folder, assert_has, scene, script};
use cuelight_runtime::replay::Recording;
use std::path::Path;

const ENTITIES: &str = r#"
    (name: "Arm", components: [Model(source: "m.gltf"), Animator(clip: "linear")]),
    (name: "Bell", components: [AudioSource(source: "bell.wav"), Script(source: "bell.luau")]),"#;

const BELL: &str = "function S:onUpdate()
    if self.entity:getComponent('AudioSource').playing then math.random() end
    if Time.frame == 20 then pcall(Scene.spawn, 'late.ron') end
end";

/// Silence, in a file whose size does not depend on its rate.
fn wave(rate: u32) -> Vec<u8> {
    let format = [&b"WAVEfmt \x10\0\0\0\x01\0\x01\0"[..], &rate.to_le_bytes(), &(rate * 2).to_le_bytes()].concat();
    [b"RIFF", &4036u32.to_le_bytes()[..], &format, b"\x02\0\x10\0data", &4000u32.to_le_bytes(), &[0; 4000]].concat()
}

fn model(distance: f32) -> Gltf {
    let mut model = Gltf::tile().with_picture("skin.png");
    model.clip("linear", 2, "translation", "LINEAR", &[0.0, 0.0, 0.0, distance, 0.0, 0.0]);
    model
}

fn recorded() -> Folder {
    let folder = Folder::with_scene(ENTITIES)
        .with("m.gltf", model(4.0).text("m.bin") + "\n")
        .with("m.bin", model(4.0).data)
        .with("skin.png", png(&[[0; 4]]))
        .with("bell.wav", wave(8000))
        .with("bell.luau", script(BELL))
        .with("unused.luau", "return 1");
    folder.cuelight("run game --headless --frames 30 --record tape").succeeds();
    folder
}

#[test]
fn the_file_that_changed_is_named_whatever_its_kind_and_no_other_is() {
    let mut moved = model(4.0);
    moved.json["nodes"][1]["translation"] = serde_json::json!([0, 1, 0]);
    for (path, bytes) in [
        ("m.gltf", moved.text("m.bin").into_bytes()),
        ("m.bin", model(5.0).data),
        ("bell.wav", wave(16000)),
        ("late.ron", scene("(position: (1, 2, 3))").into_bytes()),
    ] {
        let folder = recorded().with("unused.luau", "return 2");
        folder.replace("m.gltf", "\n", "\r\n");
        folder.replace("bell.luau", "\n", "\r\n");
        folder.write(path, bytes);
        let cause = format!("cause is a change to {path} since it was recorded; undo that, or record again\n");
        folder.cuelight("run game --headless --replay tape").fails_with(&[&cause]);
    }
}

#[test]
fn a_file_that_is_gone_is_named_and_a_picture_comes_last() {
    let folder = recorded().with("skin.png", png(&[[9; 4]]));
    folder.cuelight("run game --headless --replay tape").succeeds();
    std::fs::remove_file(folder.root().join("bell.wav")).unwrap();
    folder.cuelight("run game --headless --replay tape").fails_with(&["a change to bell.wav, skin.png since"]);
}

fn sample(version: u32) -> Recording {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/data/version-{version}/run.cuerec"));
    let (recording, fault) = Recording::open(&path).unwrap();
    assert_eq!(fault, None);
    recording
}

#[test]
fn a_recording_of_an_earlier_version_says_so_but_only_if_it_drifts() {
    let folder = recorded();
    let (mut recording, _) = Recording::open(&folder.beside("tape")).unwrap();
    recording.start.simulation = sample(1).start.simulation;
    folder.write("../tape", recording.to_bytes().unwrap());
    folder.cuelight("run game --headless --replay tape").succeeds();

    recording.frames[9].checksum = recording.frames[8].checksum;
    folder.write("../tape", recording.to_bytes().unwrap());
    let ran = folder.cuelight("run game --headless --replay tape").fails_with(&["in frame 9"]);
    assert_has(&ran.err, "cause is that it was made by an earlier version of Cuelight, 0.1.0 on ");
}

#[test]
fn a_recording_of_the_second_format_opens() {
    let recording = sample(2);
    assert_eq!((recording.start.simulation, recording.start.seed, recording.frames.len()), (2, 7, 11));
    assert!(recording.frames[0].files_read.iter().any(|(path, sum)| path == "thing.luau" && sum.is_some()));
}
