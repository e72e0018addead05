//! Starting and ending a run.

use super::lifecycle::Lifecycle;
use super::log::Log;
use super::luau::{ClassInfo, ClassLoader, Vm};
use super::native::Natives;
use super::scripts::Scripts;
use super::systems::Systems;
use super::why::{Question, Watch};
use super::{Clock, Engine, Observer, SaveSlot, TestCase, TestSetup};
use crate::assets::Assets;
use crate::base::{Code, Problem};
use crate::files::Project;
use crate::scene::{Library, SceneDef};
use crate::trace::{Checksum, Step};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

/// A run depends on this, on one [`FrameInput`](super::FrameInput) for each frame, and on nothing else.
#[derive(Clone)]
pub struct Setup {
    pub project: Arc<Project>,
    /// The path of the scene to start in.
    pub scene: String,
    /// A scene to use in place of its file.
    pub unsaved: Option<Arc<SceneDef>>,
    pub seed: u64,
    pub save: SaveSlot,
    pub natives: Natives,
    /// A gameplay test to run in the game.
    pub test: Option<TestSetup>,
    /// Whether to keep the log.
    pub trace: bool,
    /// Whether recorded frames get checksums. They are made from the log.
    pub checksums: bool,
    /// Whether to keep what scripts draw with `Debug`.
    pub draws_debug: bool,
}

impl Setup {
    pub fn new(project: Arc<Project>) -> Self {
        let scene = project.settings.main_scene.to_string();
        Self {
            project,
            scene,
            unsaved: None,
            seed: 0,
            save: SaveSlot::default(),
            natives: Natives::default(),
            test: None,
            trace: false,
            checksums: false,
            draws_debug: false,
        }
    }
}

/// The owner of an [`Engine`]. Its own methods are those that may be used only between frames.
pub struct Game(Rc<Engine>);

impl std::ops::Deref for Game {
    type Target = Engine;

    fn deref(&self) -> &Engine {
        &self.0
    }
}

impl Game {
    /// A game with nothing in it yet. [`Self::load`] plays frame 0.
    pub fn new(setup: Setup) -> Result<Self, Problem> {
        let no_luau =
            |error: mlua::Error| Problem::error(Code::Internal, "Luau", format!("scripts cannot start: {error}"));
        let project = Arc::new(setup.project.remembering());
        let assets = Assets::new(project.files.clone());
        assets.set_fonts(&project.settings);
        let mut library = Library::new(assets.clone());
        if let Some(scene) = setup.unsaved {
            library.provide(scene);
        }
        let vm = Vm::new().map_err(no_luau)?;
        let engine = Rc::new(Engine {
            library: RefCell::new(library),
            world: RefCell::default(),
            clock: Cell::new(Clock::new(&project.settings)),
            systems: Systems::new(&project.settings, &assets, setup.save, setup.draws_debug),
            lifecycle: Lifecycle::new(&vm, setup.scene, setup.test).map_err(no_luau)?,
            log: Log::new(setup.trace, setup.checksums),
            scripts: Scripts::new(vm, setup.natives),
            rules: Default::default(),
            writes: Default::default(),
            assets,
            project,
        });
        Vm::install(&engine, setup.seed).map_err(no_luau)?;
        Ok(Self(engine))
    }

    pub fn set_observer(&self, observer: Rc<dyn Observer>) {
        self.lifecycle.calls.set_observer(observer);
    }

    /// Lowers each limit on entities, components, scripts, tasks, tweens and connections to `most`.
    pub fn lower_limits(&self, most: usize) {
        self.lifecycle.limit_cap.set(most);
    }

    /// Starts noting what bears on a question, for [`Engine::answer`]. Call this before [`Self::load`].
    pub fn ask(&self, question: Question) {
        self.log.watch.replace(Some(Watch::for_question(question)));
    }

    /// Starts noting what bears on any question, for [`Engine::recall`]. Call this before [`Self::load`].
    pub fn keep_notes(&self) {
        self.log.watch.replace(Some(Watch::for_everything()));
    }

    /// Plays frame 0: the autoloads, then the first scene. If one of their files is unusable, no callback runs.
    pub fn load(&self) -> Result<(), Problem> {
        let blueprint = |path: &str| {
            let loaded = self.library.borrow_mut().blueprint(path);
            loaded.map_err(|error| error.into_problem(|error| self.project.problem_with_scene(path, error)))
        };
        let autoloads =
            self.project.settings.autoload.iter().map(|path| blueprint(path)).collect::<Result<Vec<_>, Problem>>()?;
        let test = self.test_setup();
        let test_chooses_scene = test.as_ref().is_some_and(|test| test.chooses_scene);
        let mut scene = if test_chooses_scene { None } else { Some(blueprint(&self.scene_path())?) };

        self.begin_frame(0, 0.0);
        self.begin_step(Step::Load);
        for problem in self.assets.font_problems() {
            self.report(problem);
        }
        if let Err(problem) = self.systems.save.borrow_mut().open() {
            self.report(problem);
        }
        let root = self.world().root;
        self.settle(root);
        if let Some(test) = &test
            && test.chooses_scene
        {
            self.start_test(test);
            scene = self.lifecycle.scene.borrow_mut().begin_with_requested();
        }
        if let Some(scene) = scene {
            self.load_game_variables();
            let autoloads_parent = self.world().autoloads;
            for autoload in &autoloads {
                self.populate(autoloads_parent, autoload, false);
            }
            let scene_parent = self.world().scene;
            self.populate(scene_parent, &scene, true);
        }
        if let Some(test) = &test
            && !test.chooses_scene
        {
            self.start_test(test);
        }
        self.sync_physics();
        self.end_frame();
        Ok(())
    }

    /// Closes the scene and the autoloads, as one more frame. Only the log and the output can be read afterwards.
    pub fn close(&self) {
        let root = self.world().root;
        if self.world().is_destroyed(root) {
            return;
        }
        self.begin_frame(self.clock().frame + 1, 0.0);
        self.begin_step(Step::Close);
        let cause = self.lifecycle.scene.borrow().quit_request.flatten();
        self.lifecycle.calls.because(cause, || self.close_subtree(root));
        self.end_frame();
        if let Err(problem) = self.systems.save.borrow_mut().finish() {
            self.report(problem);
        }
    }

    /// Whether a script has asked to quit, or none can run any more. With a test, whether that has passed or failed.
    pub fn wants_to_end(&self) -> bool {
        if let Some(test) = &*self.lifecycle.test.borrow() {
            return test.has_returned() || self.had_error();
        }
        self.lifecycle.scene.borrow().quit_request.is_some() || self.scripts.is_stopped()
    }

    /// The status that the game asked the program to exit with, or 0.
    pub fn exit_status(&self) -> u8 {
        self.lifecycle.scene.borrow().exit_status
    }

    /// Whether the test that the game runs has called `t:load`.
    pub fn has_test_loaded_scene(&self) -> bool {
        self.lifecycle.test.borrow().as_ref().is_some_and(|test| test.has_loaded_scene)
    }

    /// Runs a file of tests, and lists them in the order in which they are written.
    pub fn tests_in(&self, path: &str) -> Result<Vec<TestCase>, Problem> {
        Ok(ClassLoader::of(self).tests_in(path)?.into_iter().map(|(case, _)| case).collect())
    }

    pub fn had_error(&self) -> bool {
        self.log.reports.borrow().had_error()
    }

    /// Loads a script's file without attaching it to anything.
    pub fn describe_script(&self, path: &str) -> ClassInfo {
        ClassLoader::of(self).describe(path)
    }

    /// Runs a file, whether it is a script or a module, and reports what is wrong with it.
    pub fn check_file(&self, path: &str) {
        ClassLoader::of(self).check(path);
    }

    /// The checksum of all that has happened since the last one, if the setup asked for checksums.
    pub(crate) fn take_checksum(&self) -> Option<Checksum> {
        self.recorder().take_checksum(&self.world())
    }

    /// Starts looking for loops whose order differs from run to run. Call this before [`Self::load`].
    pub(crate) fn find_unordered_loops(&self) {
        self.scripts.vm.loops.turn_on();
    }

    /// The file and the line of each such loop that has run.
    pub(crate) fn unordered_loops(&self) -> Vec<(String, u32)> {
        self.scripts.vm.loops.found()
    }

    /// How many calls the watchdog has stopped.
    pub(crate) fn timeouts(&self) -> u32 {
        self.lifecycle.calls.timeouts()
    }

    /// Gives each call several times its usual time budget, or takes that away again.
    pub(crate) fn extend_time_budget(&self, is_extended: bool) {
        self.lifecycle.calls.extend_budget(is_extended);
    }
}
