//! Opening, changing, pausing and closing scenes.

use crate::base::{Error, ProjectPath, Result};
use crate::engine::Engine;
use crate::scene::{Blueprint, Library, LoadError};
use crate::trace::{Cause, NOBODY, Verb};
use crate::world::{Census, EntityKey};
use std::sync::Arc;

pub(crate) struct SceneState {
    pub path: String,
    pub is_paused: bool,
    pub is_closing: bool,
    /// The first call of `Scene.quit`, if there has been one.
    pub quit_request: Option<Cause>,
    /// The exit status that that call gave.
    pub exit_status: u8,
    change_request: Option<SceneChange>,
    /// What the autoloads' files and the scene's file brought. It does not count against the limits.
    from_autoloads: Census,
    from_scene: Census,
}

/// A scene to go to at the end of the frame.
struct SceneChange {
    path: String,
    blueprint: Arc<Blueprint>,
    cause: Cause,
}

impl SceneState {
    pub(super) fn new(path: String) -> Self {
        Self {
            path,
            is_paused: false,
            is_closing: false,
            quit_request: None,
            exit_status: 0,
            change_request: None,
            from_autoloads: Census::default(),
            from_scene: Census::default(),
        }
    }

    /// Makes the scene that has been asked for, if any has, the first one.
    pub fn begin_with_requested(&mut self) -> Option<Arc<Blueprint>> {
        let change = self.change_request.take()?;
        self.path = change.path;
        Some(change.blueprint)
    }

    pub(super) fn loaded(&self) -> Census {
        self.from_autoloads + self.from_scene
    }
}

/// A scene or a prefab that a script names.
pub(super) fn load_blueprint(library: &mut Library, path: &str) -> Result<Arc<Blueprint>> {
    library.blueprint(path).map_err(|error| match error {
        LoadError::Unreadable(error) => error,
        LoadError::Invalid(problem) => Error::coded(problem.code, format!("`{path}` cannot be loaded: {problem}")),
    })
}

impl Engine {
    /// Makes a scene's entities under one of the hidden parents, and brings them to life.
    pub(crate) fn populate(&self, parent: EntityKey, blueprint: &Blueprint, keep_ids: bool) {
        self.lifecycle.walks.borrow_mut().reset(parent);
        let before = self.world().census();
        let entities = self.build(blueprint, parent, keep_ids);
        let loaded = self.world().census() - before;
        let mut scene = self.lifecycle.scene.borrow_mut();
        if parent == self.world().scene {
            scene.from_scene = loaded;
        } else {
            scene.from_autoloads = scene.from_autoloads + loaded;
        }
        drop(scene);
        for &key in &entities {
            self.instantiate_scripts(key, &[]);
        }
        self.bring_to_life(&entities, &[parent]);
        self.refresh_surfaces(None);
    }

    /// Asks to go to another scene at the end of the frame.
    pub(crate) fn change_scene(&self, path: &str) -> Result {
        self.lifecycle.check_may_change(&self.world())?;
        let blueprint = load_blueprint(&mut self.library.borrow_mut(), path)?;
        let path = ProjectPath::new(path)?;
        let label = self.recorder().label(&path);
        let cause = self.log_action(Verb::ChangeScene, label);
        self.lifecycle.scene.borrow_mut().change_request = Some(SceneChange { path: path.into(), blueprint, cause });
        Ok(())
    }

    pub(crate) fn change_scene_if_asked(&self) {
        let Some(change) = self.lifecycle.scene.borrow_mut().change_request.take() else { return };
        self.lifecycle.calls.because(change.cause, || {
            let old = self.world().scene;
            self.close_subtree(old);
            self.set_paused(false);
            self.lifecycle.scene.borrow_mut().path = change.path;
            self.world.borrow_mut().open_scene();
            let new = self.world().scene;
            self.populate(new, &change.blueprint, true);
        });
    }

    /// Destroys and frees all that is under a hidden parent. Contacts that this breaks get no Exit.
    pub(crate) fn close_subtree(&self, top: EntityKey) {
        self.lifecycle.scene.borrow_mut().is_closing = true;
        self.destroy_subtree(top);
        while self.free_destroyed() {}
        self.systems.contacts.borrow_mut().discard_broken();
        self.lifecycle.scene.borrow_mut().is_closing = false;
    }

    pub(crate) fn set_paused(&self, is_paused: bool) {
        let was_paused = std::mem::replace(&mut self.lifecycle.scene.borrow_mut().is_paused, is_paused);
        if is_paused != was_paused {
            let world = self.world();
            self.lifecycle.passes.borrow_mut().mark_subtree_dirty(&world, &self.scripts, world.root);
        }
    }

    /// Asks to end the game after this frame.
    pub(crate) fn quit(&self, exit_status: u8) {
        let cause = self.log_action(Verb::Quit, NOBODY);
        let mut scene = self.lifecycle.scene.borrow_mut();
        if scene.quit_request.is_none() {
            scene.quit_request = Some(cause);
            scene.exit_status = exit_status;
        }
    }
}
