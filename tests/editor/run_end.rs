//! How a run ends, and writing it to files.

use super::{open_workspace, settle};
use crate::support::{Folder, MAIN, assert_has};
use cuelight::base::Home;
use cuelight::base::tasks::Tasks;
use cuelight::play::{BreakCondition, Breakpoint, StepSize};
use cuelight::workspace::{RunFormat, Workspace};
use cuelight_runtime::Callback;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub const COUNTER: &str = "function S:onUpdate() print('update', Time.frame) end
function S:onLateUpdate() end
function S:onDestroy() print('destroyed') end";

fn step_to(work: &mut Workspace, frame: u32) {
    while work.run().is_none_or(|run| run.frame() < frame) {
        work.step(StepSize::Frame);
        settle(work);
    }
}

/// A workspace whose game has panicked between `onUpdate` and `onLateUpdate` of frame 4. It must have [`COUNTER`].
pub fn crashed(folder: &Folder) -> Workspace {
    // The game wakes the editor when it reaches a breakpoint, which gives a way to panic inside a frame.
    let is_armed = Arc::new(AtomicBool::new(false));
    let trigger = is_armed.clone();
    let tasks = Tasks::new(move || {
        if std::thread::current().name() == Some("game") && trigger.swap(false, Relaxed) {
            panic!("a fault on purpose");
        }
    });
    let mut work = Workspace::open(&folder.root(), &Home(folder.beside("home")), &tasks).unwrap();
    let condition = BreakCondition::Call { callback: Some(Callback::LateUpdate), entity: None };
    work.session_mut().debug_settings_mut().breakpoints.push(Breakpoint {
        condition,
        label: String::new(),
        enabled: true,
    });
    step_to(&mut work, 4);
    is_armed.store(true, Relaxed);
    // An edit is answered from inside the frame that is paused.
    work.session_mut().run_mut().unwrap().edit("Set".into(), Vec::new());
    while work.is_playing() {
        std::thread::yield_now();
        work.tick(false);
    }
    work
}

#[test]
fn after_stop_the_last_frame_is_the_last_that_was_played() {
    let folder = Folder::with_script(COUNTER);
    let mut work = open_workspace(&folder);
    step_to(&mut work, 3);
    work.session_mut().stop();
    settle(&mut work);
    assert_eq!(work.run().unwrap().frame(), 3);
    work.session_mut().scrub_to(9);
    settle(&mut work);
    assert_eq!(work.run().unwrap().past_frame(), Some(3));
    assert!(work.world().find_path("Hero").is_some());
}

#[test]
fn a_panic_in_the_game_leaves_its_log_and_a_recording_with_the_frame_of_the_fault() {
    let folder = Folder::with_script(COUNTER);
    let mut work = crashed(&folder);
    assert_has(&work.run().unwrap().crash().unwrap().message, "a fault on purpose");
    assert_eq!(work.run().unwrap().frame(), 4);
    work.save_run(RunFormat::Recording, folder.beside("tape"));
    settle(&mut work);
    assert!(folder.cuelight("run game --headless --replay tape").succeeds().ends_with("update\t4\ndestroyed\n"));
    work.play();
    step_to(&mut work, 1);
    assert!(work.is_playing() && work.run().unwrap().crash().is_none());
}

#[test]
fn writes_that_overlap_are_all_finished_even_if_the_project_closes() {
    let folder = Folder::with_script(COUNTER);
    let mut work = open_workspace(&folder);
    step_to(&mut work, 3);
    let outputs = [(RunFormat::Trace, "trace"), (RunFormat::ChromeTrace, "chrome"), (RunFormat::Recording, "tape")];
    for (format, name) in outputs {
        work.save_run(format, folder.beside(name));
    }
    drop(work);
    assert_has(&folder.read_beside("trace"), r#""frame":3,"callback":"onLateUpdate""#);
    assert_has(&folder.read_beside("chrome"), "onLateUpdate");
    folder.cuelight("run game --headless --replay tape").succeeds();
}

#[test]
fn a_trace_never_replaces_a_recording_or_a_file_of_the_project() {
    let folder = Folder::with_script(COUNTER);
    let mut work = open_workspace(&folder);
    step_to(&mut work, 1);
    work.save_run(RunFormat::Recording, folder.beside("tape"));
    settle(&mut work);
    for (file, cause) in [("../tape", "write over a recording"), (MAIN, "part of the project")] {
        let before = folder.read_bytes(file);
        work.save_run(RunFormat::Trace, folder.root().join(file));
        settle(&mut work);
        assert_has(&work.notices().status().unwrap().text, cause);
        assert_eq!(folder.read_bytes(file), before);
    }
}
