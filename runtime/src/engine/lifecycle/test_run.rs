//! A gameplay test, which runs inside the game as a task. So its run is recorded and replayed like any other.

use super::tasks::TaskId;
use crate::base::{Code, Problem, Result, refuse};
use crate::components::{Component, Script};
use crate::engine::Engine;
use crate::engine::luau::ClassLoader;
use crate::systems::input::Event;
use mlua::{MultiValue, Thread, Value};
use serde::{Deserialize, Serialize};

/// A test that has not ended after this much time never will.
const MAX_MINUTES: f64 = 30.0;

/// One test of a project.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TestCase {
    pub file: String,
    pub name: String,
    /// The line at which its function begins.
    pub line: u32,
}

/// The test that a game is to run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TestSetup {
    pub case: TestCase,
    /// Whether the test starts in an empty game, and chooses the first scene. If not, it starts in the main scene.
    pub chooses_scene: bool,
}

pub(crate) struct RunningTest {
    pub setup: TestSetup,
    task: Option<(TaskId, Thread)>,
    /// The input that the test has asked for, which comes in the next frame.
    pub input: Vec<Event>,
    pub has_loaded_scene: bool,
    /// Whether the game had asked to quit by the end of the last frame.
    has_seen_quit: bool,
}

impl RunningTest {
    pub fn new(setup: TestSetup) -> Self {
        Self { setup, task: None, input: Vec::new(), has_loaded_scene: false, has_seen_quit: false }
    }

    pub fn has_returned(&self) -> bool {
        self.task.as_ref().is_some_and(|(_, thread)| !thread.is_resumable())
    }
}

impl TestCase {
    fn problem(&self, message: impl std::fmt::Display) -> Problem {
        Problem::error(Code::TestFailed, &self.file, message).at_line(Some(self.line))
    }
}

impl Engine {
    pub(crate) fn test_setup(&self) -> Option<TestSetup> {
        Some(self.lifecycle.test.borrow().as_ref()?.setup.clone())
    }

    /// Starts the test on an entity of its own, which lasts like an autoload and runs while the scene is paused.
    pub(crate) fn start_test(&self, setup: &TestSetup) {
        if let Err(error) = self.try_start_test(setup) {
            self.report(setup.case.problem(error));
        }
    }

    fn try_start_test(&self, TestSetup { case, chooses_scene }: &TestSetup) -> Result {
        let tests = ClassLoader::of(self).tests_in(&case.file).unwrap_or_default();
        let Some((_, function)) = tests.into_iter().find(|(other, _)| other.name == case.name) else {
            refuse!("this file no longer has the test {:?}; run `cuelight test` again", case.name);
        };
        let autoloads = self.world().autoloads;
        let entity = self.create(case.file.rsplit('/').next().unwrap_or_default(), Some(autoloads))?;
        self.world.borrow_mut().set_runs_when_paused(entity, true);
        let script = Script { source: case.file.as_str().into(), ..Script::default() };
        let owner = self.add_component(entity, Component::Script(script), &[])?;

        let vm = &self.scripts.vm;
        let thread = vm.lua.create_thread(function).map_err(|error| error.to_string())?;
        let arguments = MultiValue::from_vec(vec![Value::Table(vm.api().test.clone())]);
        // In the main scene it waits for frame 1, so that every script has started.
        let delay = if *chooses_scene { None } else { Some(super::Wait::seconds(0.0)) };
        let task = self.start_task(owner, thread.clone(), arguments, delay)?;
        if let Some(test) = &mut *self.lifecycle.test.borrow_mut() {
            test.task = Some((task, thread));
        }
        Ok(())
    }

    pub(crate) fn take_test_input(&self) -> Vec<Event> {
        self.lifecycle.test.borrow_mut().as_mut().map(|test| std::mem::take(&mut test.input)).unwrap_or_default()
    }

    /// Fails a test that can no longer reach its end. It has one frame in which to see that the game has quit.
    pub(crate) fn check_test(&self) {
        let mut running = self.lifecycle.test.borrow_mut();
        let Some(test) = running.as_mut().filter(|test| !test.has_returned()) else { return };
        let has_quit = self.lifecycle.scene.borrow().quit_request.is_some();
        let is_cancelled = test.task.as_ref().is_some_and(|(task, _)| !self.lifecycle.tasks.borrow().contains(*task));
        let reason = if std::mem::replace(&mut test.has_seen_quit, has_quit) {
            "the game quit before the test ended; wait for `t:hasQuit()`, and then end the test".to_owned()
        } else if is_cancelled {
            "the test was stopped before its end; look for a script that destroys or deactivates the autoloads".into()
        } else if self.clock().unscaled_total > MAX_MINUTES * 60.0 {
            format!("the test has not ended after {MAX_MINUTES} minutes of play; look for a loop that waits for ever")
        } else {
            return;
        };
        let problem = test.setup.case.problem(reason);
        drop(running);
        if !self.log.reports.borrow().had_error() {
            self.report(problem);
        }
    }
}
