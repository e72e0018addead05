//! `--record`, `--replay` and `diff`.

use crate::support::{DT, Folder, Played, assert_has, press};
use cuelight_runtime::engine::{FrameInput, Game, Setup};
use cuelight_runtime::replay::{RecordedFrame, Recording, Start};
use cuelight_runtime::systems::input::Event;

const HERO: &str = "
function S:onStart() print(Save.get('runs', 0)) Save.set('runs', Save.get('runs', 0) + 1) end
function S:onUpdate()
    if Time.frame == 7 then --[[HERE]] end
    if Input.wasPressed('Space') then print(Time.frame, math.random(1000)) end
end
function S:onDisable() end";

/// `tape` has twenty frames, with a press in frame 9.
fn recorded() -> (Folder, String) {
    let folder = Folder::with_script(HERO).with("../keys", r#"{"frame":9,"key":"Space","pressed":true}"#);
    let folder = folder.with("../save", r#"Save(version: 1, values: {"runs": 4})"#);
    let printed = folder
        .cuelight(
            "run game --headless --frames 20 --seed 77 --dt 0.02 --input keys --save save --record tape --trace first",
        )
        .succeeds();
    (folder, printed)
}

#[test]
fn a_replay_is_the_same_run_and_writes_no_saved_game() {
    let (folder, printed) = recorded();
    let saved = folder.read_beside("save");
    assert_eq!(folder.cuelight("run game --headless --replay tape --trace second").succeeds(), printed);
    assert!(printed.starts_with("4\n9\t"), "{printed}");
    assert_eq!((folder.read_beside("first"), folder.read_beside("save")), (folder.read_beside("second"), saved));
    assert!(!folder.beside("data").exists());
}

#[test]
fn a_drift_names_its_first_frame_its_kind_and_the_changed_file() {
    for (change, kind) in [
        ("self.enabled = false", "the callbacks differ"),
        ("math.random()", "other random numbers"),
        ("self.entity.transform:translate(0.001, 0, 0)", "other places"),
    ] {
        let (folder, _) = recorded();
        folder.replace("hero.luau", "--[[HERE]]", change);
        let ran = folder.cuelight("run game --headless --replay tape").fails_with(&[
            "in frame 7",
            kind,
            "a change to hero.luau",
        ]);
        assert_eq!(ran.err.lines().count(), 1);
    }
}

#[test]
fn diff_shows_where_two_traces_part() {
    let (folder, _) = recorded();
    folder.replace("hero.luau", "--[[HERE]]", "self.enabled = false");
    folder.cuelight("run game --headless --replay tape --trace second");
    let ran = folder.cuelight("diff first second").fails_with(&[]);
    for it in ["first differ in frame 7", "frame 8, Hero.onUpdate()", "frame 7, Hero.onDisable()"].iter() {
        assert_has(&ran.out, it);
    }
    folder.cuelight("diff first game/hero.luau").fails_with(&["hero.luau:1", "not a line of a trace"]);
    folder.cuelight("diff first nothing").fails_with(&["nothing: cannot read"]);
}

#[test]
fn a_cut_damaged_or_newer_recording_plays_as_far_as_it_can() {
    let (folder, printed) = recorded();
    let whole = std::fs::read(folder.beside("tape")).unwrap();
    let changed = |at: usize, to: u8| [&whole[..at], &[to], &whole[at + 1..]].concat();
    let late = whole.len() - 8;
    for (bytes, status, message) in [
        (whole[..late].to_vec(), 0, "cut short, as when the game is killed. It plays up to frame 19"),
        (changed(late, !whole[late]), 1, "is damaged. It plays up to frame 19"),
        (changed(19, 99), 0, "has version 99"),
    ] {
        folder.write("../tape", bytes);
        let ran = folder.cuelight("run game --headless --replay tape");
        assert_has(&ran.err, message);
        assert_eq!((ran.status, ran.out), (status, printed.clone()));
    }
    folder.cuelight("run game --headless --replay keys").fails_with(&["not a recording"]);
}

#[test]
fn no_cut_or_changed_byte_gives_a_wrong_frame() {
    let (folder, _) = recorded();
    let path = folder.beside("tape");
    let whole = std::fs::read(folder.beside("tape")).unwrap();
    let frames = Recording::open(&path).unwrap().0.frames;
    for at in 0..whole.len() {
        for bytes in [whole[..at].to_vec(), [&whole[..at], &[whole[at] ^ 0x55], &whole[at + 1..]].concat()] {
            std::fs::write(&path, bytes).unwrap();
            if let Ok((read, fault)) = Recording::open(&path) {
                assert!(fault.is_some() && frames.starts_with(&read.frames), "byte {at}");
            }
        }
    }
}

#[test]
fn a_recording_survives_a_kill() {
    let folder = Folder::with_script("function S:onUpdate() print(Time.frame) end");
    let mut command = folder.command(env!("CARGO_BIN_EXE_cuelight").as_ref(), "run game --headless --record tape");
    let mut child = command.stdout(std::process::Stdio::piped()).spawn().unwrap();
    let mut lines = std::io::BufRead::lines(std::io::BufReader::new(child.stdout.take().unwrap()));
    assert!(lines.any(|line| line.unwrap() == "50"));
    child.kill().unwrap();
    child.wait().unwrap();
    assert_has(&folder.cuelight("run game --headless --replay tape").succeeds(), "\n50\n");
}

#[test]
fn a_reload_replays_though_the_file_has_only_its_new_text() {
    let folder = Folder::with_script("function S:onUpdate() print('old') end");
    let setup = Setup { trace: true, checksums: true, ..Setup::new(folder.project()) };
    let start = Start::of(&setup);
    let game = Game::new(setup).unwrap();
    let mut frames = vec![
        RecordedFrame::perform(&game, None).unwrap(),
        RecordedFrame::perform(&game, Some(FrameInput::lasting(DT))).unwrap(),
    ];
    folder.replace("hero.luau", "old", "new");
    let reloaded = vec![("hero.luau".into(), folder.read("hero.luau"))];
    frames.push(RecordedFrame::perform(&game, Some(FrameInput { reloaded, ..FrameInput::lasting(DT) })).unwrap());
    folder.write("../tape", Recording { start, frames }.to_bytes().unwrap());
    assert_eq!(folder.cuelight("run game --headless --replay tape").succeeds(), "old\nnew\n");
}

#[test]
fn an_hour_of_busy_input_takes_a_few_megabytes_and_reads_back_exactly() {
    let folder = Folder::with_script("");
    let mut random = fastrand::Rng::with_seed(1);
    let setup = Setup { trace: true, checksums: true, ..Setup::new(folder.project()) };
    let start = Start::of(&setup);
    let played = Played::start(setup);
    let model = RecordedFrame::perform(&played.game, Some(FrameInput::lasting(DT))).unwrap();
    let frame = |number: u32| {
        let mut input = FrameInput::lasting(FrameInput::measured(std::time::Duration::from_nanos(
            random.u64(15_000_000..18_000_000),
        )));
        for _ in 0..8 {
            input.push(Event::Pointer([random.f32() * 1280.0, random.f32() * 720.0].into()));
        }
        if number.is_multiple_of(10) {
            input.events.push(press("KeyW", random.bool()));
        }
        RecordedFrame { input, files_read: Vec::new(), ..model.clone() }
    };
    let recording = Recording { start, frames: (0..216_000).map(frame).collect() };
    let bytes = recording.to_bytes().unwrap();
    assert!(bytes.len() < 6_000_000, "{}", bytes.len());
    folder.write("../tape", bytes);
    assert!(Recording::open(&folder.beside("tape")).unwrap() == (recording, None));
}

#[test]
fn a_recording_of_the_first_format_opens() {
    let (recording, fault) =
        Recording::open(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/version-1/run.cuerec").as_ref()).unwrap();
    assert_eq!((fault, recording.start.seed, recording.frames.len()), (None, 7, 61));
    assert_eq!(recording.frames[3].input.events, [press("KeyW", true)]);
}

#[test]
fn a_replay_that_ends_early_fails() {
    let folder = Folder::with_script("function S:onUpdate() end");
    folder.cuelight("run game --headless --frames 20 --record tape").succeeds();
    folder.replace("hero.luau", " end", " if Time.frame == 9 then Scene.quit() end end");
    folder.cuelight("run game --headless --replay tape").fails_with(&["in frame 9: the game ends there"]);
}
