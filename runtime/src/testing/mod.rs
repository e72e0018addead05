//! Finds and runs a project's gameplay tests.

mod from_recording;

pub use crate::engine::TestCase;
pub use from_recording::test_from_recording;

use crate::base::{Problem, ProjectPath};
use crate::engine::{FrameInput, Game, Output, Setup, TestSetup};
use crate::files::Project;
use crate::replay::{RecordedFrame, Recording, Start};
use std::sync::Arc;

/// How the name of a file of tests ends.
pub const SUFFIX: &str = ".test.luau";
/// The length of each frame of a test.
const DT: f64 = 1.0 / 60.0;

pub fn is_test_file(path: &str) -> bool {
    path.to_lowercase().ends_with(SUFFIX)
}

/// The tests of one file, or why it has none.
pub type TestFile = (ProjectPath, Result<Vec<TestCase>, Problem>);

/// Call this, and [`run`], on a thread whose stack is large enough for a game.
pub fn find(project: &Arc<Project>) -> Vec<TestFile> {
    let tests_in = |path: ProjectPath| {
        let tests = Game::new(Setup::new(project.clone())).and_then(|game| game.tests_in(&path));
        (path, tests)
    };
    project.files.list().into_iter().filter(|path| is_test_file(path)).map(tests_in).collect()
}

/// How one test went.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// The errors of the frame in which the test failed. It passed if there are none.
    pub errors: Vec<Problem>,
    /// What was printed, and the warnings, in order.
    pub output: Vec<String>,
    pub frames: u32,
    /// The run, unless the game could not start.
    pub recording: Option<Recording>,
}

impl Outcome {
    pub fn has_passed(&self) -> bool {
        self.errors.is_empty()
    }

    fn listen(&mut self, game: &Game) {
        game.take_trace();
        for output in game.take_output() {
            match output {
                Output::Print(text, _) => self.output.push(text),
                Output::Problem { problem, .. } if problem.is_error() => self.errors.push(problem),
                Output::Problem { problem, .. } => self.output.push(problem.to_string()),
                Output::Repeat { .. } => {}
            }
        }
    }
}

/// Plays one test in a fresh game with an empty saved game. Gives `None` if it was cancelled.
pub fn run(project: &Arc<Project>, case: &TestCase, is_cancelled: impl Fn() -> bool) -> Option<Outcome> {
    let (game, mut recording) = match start(project, case) {
        Ok(started) => started,
        Err(problem) => return Some(Outcome { errors: vec![problem], ..Outcome::default() }),
    };
    let mut outcome = Outcome::default();
    while !game.wants_to_end() {
        if is_cancelled() {
            return None;
        }
        outcome.listen(&game);
        recording.frames.extend(RecordedFrame::perform(&game, Some(FrameInput::lasting(DT))));
    }
    outcome.frames = game.clock().frame;
    outcome.listen(&game);
    if outcome.has_passed() {
        game.close();
        outcome.listen(&game);
    }
    Some(Outcome { recording: Some(recording), ..outcome })
}

/// Plays frame 0. Only starting a test shows whether it begins with `t:load`, so one that does not is started again.
fn start(project: &Arc<Project>, case: &TestCase) -> Result<(Game, Recording), Problem> {
    let attempt = |chooses_scene| {
        let test = Some(TestSetup { case: case.clone(), chooses_scene });
        let setup = Setup { test, trace: true, checksums: true, ..Setup::new(project.clone()) };
        let start = Start::of(&setup);
        let game = Game::new(setup)?;
        let frames = vec![RecordedFrame::perform(&game, None)?];
        Ok((game, Recording { start, frames }))
    };
    match attempt(true)? {
        (game, recording) if game.has_test_loaded_scene() => Ok((game, recording)),
        _ => attempt(false),
    }
}
