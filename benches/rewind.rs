//! Going back near the end of ten minutes of coin-run, beside the time that a full replay takes.
//!
//! A number after `--` gives another count of frames.

mod common;

use common::{Scores, median, milliseconds, resident_megabytes};
use cuelight::base::Home;
use cuelight::base::tasks::Tasks;
use cuelight::play::Run;
use cuelight::play::travel::Move;
use cuelight::project::templates;
use cuelight::workspace::Workspace;
use cuelight_runtime::Callback;
use cuelight_runtime::base::Control;
use cuelight_runtime::engine::why::{Question, Subject};
use cuelight_runtime::engine::{FrameInput, Game, Setup};
use cuelight_runtime::files::Project;
use cuelight_runtime::player::FIXED_DT;
use cuelight_runtime::replay::{RecordedFrame, Recording, Replayer, Start};
use cuelight_runtime::systems::input::Event;
use std::sync::Arc;
use std::time::Duration;

const TEN_MINUTES: usize = 36_000;
/// The most that a press may take, as a percentage of a full replay.
const LIMIT: f64 = 5.0;

/// The player walks in a square.
fn record(project: Arc<Project>, frames: usize) -> Recording {
    let setup = Setup { trace: true, checksums: true, ..Setup::new(project) };
    let start = Start::of(&setup);
    let game = Game::new(setup).unwrap();
    let play = |frame: usize| {
        let key = Control::parse(["KeyW", "KeyD", "KeyS", "KeyA"][frame / 20 % 4]).unwrap();
        let events = [(1, 1.0), (19, 0.0)].into_iter().filter(|(at, _)| frame % 20 == *at);
        let events = events.map(|(_, strength)| Event::Control(key, strength)).collect();
        game.take_trace();
        RecordedFrame::perform(&game, (frame > 0).then(|| FrameInput { events, ..FrameInput::lasting(FIXED_DT) }))
            .unwrap()
    };
    Recording { start, frames: (0..=frames).map(play).collect() }
}

/// As quick as a replay can be: native code, with no log and no checksums.
fn replay(project: &Project, recording: &Recording) {
    let game = Game::new(Setup { trace: false, checksums: false, ..recording.setup(project).unwrap() }).unwrap();
    let replayer = Replayer::attached_to(&game);
    for (number, frame) in recording.frames.iter().enumerate() {
        replayer.play(&game, number, frame, None).unwrap();
    }
}

struct Rewinding {
    work: Workspace,
    scores: Scores,
    full_replay: f64,
    longest_tick: f64,
}

impl Rewinding {
    fn run(&mut self) -> &mut Run {
        self.work.session_mut().run_mut().unwrap()
    }

    fn tick_until(&mut self, is_done: impl Fn(&Workspace) -> bool) {
        loop {
            self.longest_tick = self.longest_tick.max(milliseconds(|| _ = self.work.tick(false)));
            if is_done(&self.work) {
                return;
            }
            std::thread::sleep(Duration::from_micros(200));
        }
    }

    fn wait_for_spares(&mut self) {
        self.tick_until(|work| !work.is_busy());
        self.tick_until(|work| !work.run().unwrap().session().is_refilling());
    }

    /// Times presses that each follow the last one's answer at once.
    fn presses(&mut self, name: &str, count: usize, press: impl Fn(&mut Self, usize), is_done: fn(&Workspace) -> bool) {
        self.wait_for_spares();
        let time = |index| {
            milliseconds(|| {
                press(self, index);
                self.tick_until(is_done);
            })
        };
        let times: Vec<f64> = (0..count).map(time).collect();
        let slowest = times.iter().copied().fold(0.0, f64::max) / self.full_replay * 100.0;
        self.scores.report(&format!("{name}: the slowest of {count}"), slowest, "%", Some(LIMIT));
        self.scores.report(&format!("{name}: the median"), median(times), "ms", None);
    }
}

fn main() -> std::process::ExitCode {
    let frames = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(TEN_MINUTES);
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().join("game");
    templates::create(&root, Some("coin-run")).unwrap();
    let work = Workspace::open(&root, &Home(folder.path().join("home")), &Tasks::new(|| ())).unwrap();
    let recording = record(work.project().clone(), frames);
    let full_replay = milliseconds(|| replay(work.project(), &recording));
    let tape = folder.path().join("run.cuerec");
    std::fs::write(&tape, recording.to_bytes().unwrap()).unwrap();

    let mut bench = Rewinding { work, scores: Scores::default(), full_replay, longest_tick: 0.0 };
    bench.scores.report(&format!("A full replay of {frames} frames"), full_replay, "ms", None);
    let before = resident_megabytes();
    bench.work.open_recording(&tape);
    bench.wait_for_spares();
    assert_eq!(bench.run().frame() as usize, frames);
    bench.longest_tick = 0.0;

    let is_idle = |work: &Workspace| !work.is_busy();
    bench.presses("Step back one line", 500, |bench, _| bench.work.travel(Move::BackLine), is_idle);
    bench.presses("Step back one callback", 100, |bench, _| bench.work.travel(Move::BackCallback), is_idle);
    assert!(bench.run().debug_stop().is_some() && bench.run().session().drift().is_none());
    bench.presses("Step back one frame", 100, |bench, _| bench.run().step_back_one_frame(), is_idle);

    let names = &bench.run().log().names;
    let hero =
        (0..names.entity_count()).find(|&serial| names.is_entity(serial) && names.name(serial) == "Hero").unwrap();
    let ask = |bench: &mut Rewinding, index: usize| {
        let question = Question {
            entity: Subject::Serial(hero),
            callback: Callback::ALL[index],
            other: None,
            rule: None,
            state: None,
        };
        bench.work.session_mut().ask(question);
    };
    bench.presses("Why not, a new question", Callback::ALL.len(), ask, is_idle);
    bench.presses("Why not, a frame earlier", 100, |bench, _| bench.run().step_back_one_frame(), is_idle);
    assert!(bench.work.session().why_not().answer().unwrap().is_ok());

    bench.scores.report("The longest that the editor waited", bench.longest_tick, "ms", Some(50.0));
    bench.scores.report("The run with its history and its replicas", resident_megabytes() - before, "MB", None);
    bench.scores.finish()
}
