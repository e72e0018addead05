//! Loading, changing, pausing and closing scenes.

use super::Engine;
use super::actions::CLOSING;
use crate::base::{Error, Problem, Result};
use crate::scene::{Blueprint, LoadError};
use crate::trace::{Cause, NOBODY, Step, Verb};
use crate::world::EntityKey;
use std::sync::Arc;

pub(crate) struct SceneState {
    pub path: String,
    pub paused: bool,
    pub closing: bool,
    next: Option<(String, Arc<Blueprint>, Cause)>,
    quit: Option<Cause>,
}

impl SceneState {
    pub(super) fn new(path: String) -> Self {
        Self { path, paused: false, closing: false, next: None, quit: None }
    }
}

impl Engine {
    /// Frame 0: the autoloads, then the first scene. If one of their files is unusable, no callback runs.
    pub fn load(&self) -> Result<(), Problem> {
        let named = |path: &str| {
            let loaded = self.library.borrow_mut().blueprint(path);
            loaded.map_err(|error| error.into_problem(|error| self.project.problem_with_scene(path, error)))
        };
        let autoloads =
            self.project.settings.autoload.iter().map(|path| named(path)).collect::<Result<Vec<_>, Problem>>()?;
        let path = self.scene.borrow().path.clone();
        let scene = named(&path)?;
        self.begin_frame(0, 0.0);
        self.begin_step(Step::Load);
        self.assets.font("").problem.clone().into_iter().for_each(|problem| self.report(problem));
        let opened = self.save.borrow_mut().open();
        opened.unwrap_or_else(|problem| self.report(problem));
        let (root, lasting, top) = (self.world().root, self.world().autoloads, self.world().scene);
        self.settle(root);
        autoloads.iter().for_each(|blueprint| self.fill(lasting, blueprint, false));
        self.fill(top, &scene, true);
        self.sync_physics();
        self.end_frame();
        Ok(())
    }

    fn fill(&self, parent: EntityKey, blueprint: &Blueprint, keep_ids: bool) {
        self.reset_walks(parent);
        let entities = self.build(blueprint, parent, keep_ids);
        entities.iter().for_each(|&key| self.instantiate_scripts(key, &[]));
        self.bring_to_life(&entities, &[parent]);
    }

    /// A scene or a prefab that a script names.
    pub(super) fn blueprint(&self, path: &str) -> Result<Arc<Blueprint>> {
        self.library.borrow_mut().blueprint(path).map_err(|error| match error {
            LoadError::Unreadable(error) => error,
            LoadError::Invalid(problem) => Error::coded(problem.code, format!("`{path}` cannot be loaded: {problem}")),
        })
    }

    pub(crate) fn change_scene(&self, path: &str) -> Result {
        self.check_may_change()?;
        let (blueprint, path) = (self.blueprint(path)?, crate::base::ProjectPath::new(path)?);
        let label = self.recorder().label(&path);
        let cause = self.log_action(Verb::ChangeScene, label);
        self.scene.borrow_mut().next = Some((path.into(), blueprint, cause));
        Ok(())
    }

    pub(super) fn change_scene_if_asked(&self) {
        let Some((path, blueprint, cause)) = self.scene.borrow_mut().next.take() else { return };
        self.because(cause, || {
            let old = self.world().scene;
            self.close_subtree(old);
            self.set_paused(false);
            self.scene.borrow_mut().path = path;
            self.world.borrow_mut().open_scene();
            let new = self.world().scene;
            self.fill(new, &blueprint, true);
        });
    }

    fn close_subtree(&self, top: EntityKey) {
        self.scene.borrow_mut().closing = true;
        self.destroy_subtree(top);
        while self.reclaim() {}
        self.drop_lost_contacts();
        self.scene.borrow_mut().closing = false;
    }

    pub(super) fn is_refusal_while_closing(&self, problem: &Problem) -> bool {
        self.scene.borrow().closing && problem.message.contains(CLOSING)
    }

    pub(crate) fn set_paused(&self, paused: bool) {
        if std::mem::replace(&mut self.scene.borrow_mut().paused, paused) != paused {
            let root = self.world().root;
            self.resort_passes(root);
        }
    }

    pub(crate) fn quit(&self) {
        let cause = self.log_action(Verb::Quit, NOBODY);
        self.scene.borrow_mut().quit.get_or_insert(cause);
    }

    /// Whether a script has asked to quit, or none can run any more.
    pub fn wants_to_end(&self) -> bool {
        self.scene.borrow().quit.is_some() || self.calls.exhausted.get()
    }
}

impl super::Game {
    /// Closes the scene and the autoloads, as one more frame. Only the log and the output can be read afterwards.
    pub fn close(&self) {
        let root = self.world().root;
        if self.world().is_destroyed(root) {
            return;
        }
        self.begin_frame(self.clock().frame + 1, 0.0);
        self.begin_step(Step::Close);
        let cause = self.scene.borrow().quit.flatten();
        self.because(cause, || self.close_subtree(root));
        self.end_frame();
    }
}
