//! A running game. The editor, the player and the tests all drive it through [`Game::step`].
//!
//! Callbacks may change anything, and their own callbacks run before the change returns. So the engine is shared,
//! each part of it sits in a cell, and no borrow lasts across a call into a script.

mod actions;
mod animation;
mod calls;
mod contacts;
mod frame;
mod input;
pub mod luau;
pub mod native;
mod passes;
mod pointer;
mod report;
mod save;
mod scenes;
mod scripts;
mod sounds;
mod spawning;
mod tasks;
mod tweens;
mod walks;
pub mod why;
mod widgets;

pub(crate) use calls::{Budget, Work};
pub use calls::{Moment, Observer};
pub use frame::{Clock, Edit, FrameInput};
pub use report::Output;
pub use save::SaveSlot;
pub(crate) use scripts::Instance;
pub(crate) use spawning::SpawnOptions;
pub(crate) use tweens::{Easing, Glide, Tween};

use crate::assets::Assets;
use crate::base::{Code, Problem};
use crate::engine::luau::{Classes, Vm};
use crate::engine::native::Natives;
use crate::files::Project;
use crate::scene::{Library, SceneDef};
use crate::systems::input::InputState;
use crate::systems::physics::Physics;
use crate::trace::{Chunk, Recorder};
use crate::world::{ComponentKey, World};
use slotmap::SecondaryMap;
use std::cell::{Cell, Ref, RefCell};
use std::rc::Rc;
use std::sync::Arc;

/// With one [`FrameInput`] a frame, all that a run depends on.
#[derive(Clone)]
pub struct Setup {
    pub project: Arc<Project>,
    /// The scene to start in.
    pub scene: String,
    /// A scene to use in place of its file.
    pub unsaved: Option<Arc<SceneDef>>,
    pub seed: u64,
    pub save: SaveSlot,
    pub natives: Natives,
    /// Whether to keep the log.
    pub trace: bool,
    /// Whether recorded frames get checksums. They are made from the log.
    pub checksums: bool,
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
            trace: false,
            checksums: false,
        }
    }
}

pub struct Engine {
    pub(crate) project: Arc<Project>,
    pub(crate) world: RefCell<World>,
    pub(crate) physics: RefCell<Physics>,
    pub(crate) input: RefCell<InputState>,
    pub(crate) clock: Cell<Clock>,
    pub(crate) classes: RefCell<Classes>,
    pub(crate) scripts: RefCell<SecondaryMap<ComponentKey, Instance>>,
    pub(crate) calls: calls::Calls,
    pub(crate) save: RefCell<save::SavedGame>,
    pub(crate) scene: RefCell<scenes::SceneState>,
    pub(crate) natives: Natives,
    pub(crate) random_mark: Cell<u32>,
    /// As the run first read it, so that a replay is exact.
    pub(crate) assets: Assets,
    /// What is drawn, which may be newer.
    looks: RefCell<Assets>,
    gatherer: RefCell<crate::draw::Gatherer>,
    pub(crate) place_hasher: RefCell<crate::replay::PlaceHasher>,
    playbacks: RefCell<SecondaryMap<ComponentKey, animation::Playback>>,
    tweens: RefCell<Vec<Tween>>,
    sounds: RefCell<sounds::Sounds>,
    pub(crate) widgets: RefCell<widgets::Widgets>,
    library: RefCell<Library>,
    walks: RefCell<walks::Walks>,
    passes: RefCell<passes::Passes>,
    contacts: RefCell<contacts::Contacts>,
    pointer: RefCell<pointer::PointerState>,
    tasks: RefCell<tasks::Tasks>,
    reports: RefCell<report::Reports>,
    recorder: RefCell<Recorder>,
    watch: RefCell<Option<why::Watch>>,
    pub(crate) vm: Vm,
}

impl Engine {
    pub fn project(&self) -> &Project {
        &self.project
    }

    pub fn world(&self) -> Ref<'_, World> {
        self.world.borrow()
    }

    pub fn clock(&self) -> Clock {
        self.clock.get()
    }

    /// What has been logged since the last call.
    pub fn take_trace(&self) -> Chunk {
        self.recorder().take()
    }

    /// How many callbacks have begun in the run.
    pub fn calls_begun(&self) -> crate::trace::Seq {
        self.recorder().last_seq().map_or(0, |seq| seq + 1)
    }

    /// A script's serial number in the log.
    pub fn script_serial(&self, script: ComponentKey) -> Option<u32> {
        Some(self.scripts.borrow().get(script)?.serial)
    }

    pub fn scene_path(&self) -> String {
        self.scene.borrow().path.clone()
    }

    pub fn is_pointer_captured(&self) -> bool {
        self.input.borrow().captured
    }

    /// What the scene looks like now, with bodies placed between their last two physics steps.
    pub fn draw_list(&self) -> crate::draw::DrawList {
        let (world, assets) = (self.world(), self.looks.borrow());
        let screen = crate::systems::ui::Screen::new(
            &world,
            &assets,
            self.project.settings.window.size(),
            self.clock().view_size,
        );
        self.gatherer.borrow_mut().gather(&world, &assets, self).with_ui(&screen, &self.widgets.borrow().state)
    }

    /// Changes how models and materials look. Nodes, clips and colliders stay as the run first read them.
    pub fn draw_with(&self, assets: Assets) {
        assets.set_default_font(&self.project.settings.font);
        self.looks.replace(assets);
    }
}

impl crate::draw::Staging for Engine {
    fn matrix(&self, key: crate::world::EntityKey) -> glam::Affine3A {
        let world = self.world();
        let blend = self.physics.borrow().blend(&world, key, self.clock().between_steps());
        blend.map_or(world.matrix(key), |blend| blend * world.matrix(key))
    }

    fn is_restless(&self, key: crate::world::EntityKey) -> bool {
        self.physics.borrow().blend(&self.world(), key, 0.0).is_some()
    }
}

pub struct Game(Rc<Engine>);

impl std::ops::Deref for Game {
    type Target = Engine;
    fn deref(&self) -> &Engine {
        &self.0
    }
}

impl Game {
    /// A game with nothing in it yet; [`Engine::load`] plays frame 0.
    pub fn new(setup: Setup) -> Result<Self, Problem> {
        let Setup { project, scene, unsaved, seed, save, natives, trace, checksums } = setup;
        let no_luau =
            |error: mlua::Error| Problem::error(Code::Internal, "Luau", format!("scripts cannot start: {error}"));
        let project = Arc::new(project.remembering());
        let assets = Assets::new(project.files.clone());
        assets.set_default_font(&project.settings.font);
        let mut library = Library::new(assets.clone());
        unsaved.into_iter().for_each(|scene| library.provide(scene));
        let vm = Vm::new().map_err(no_luau)?;
        let engine = Rc::new(Engine {
            world: RefCell::default(),
            physics: RefCell::new(Physics::new(&project.settings.physics, assets.clone())),
            input: RefCell::default(),
            clock: Cell::new(Clock::new(&project.settings)),
            classes: RefCell::default(),
            scripts: RefCell::default(),
            calls: calls::Calls::default(),
            save: RefCell::new(save::SavedGame::new(save)),
            scene: RefCell::new(scenes::SceneState::new(scene)),
            natives,
            random_mark: Cell::default(),
            looks: RefCell::new(assets.clone()),
            assets,
            gatherer: RefCell::default(),
            place_hasher: RefCell::default(),
            playbacks: RefCell::default(),
            tweens: RefCell::default(),
            sounds: RefCell::default(),
            widgets: RefCell::default(),
            library: RefCell::new(library),
            walks: RefCell::default(),
            passes: RefCell::new(passes::Passes::new(&vm.lua).map_err(no_luau)?),
            contacts: RefCell::default(),
            pointer: RefCell::default(),
            tasks: RefCell::default(),
            reports: RefCell::default(),
            recorder: RefCell::new(Recorder::new(trace, checksums)),
            watch: RefCell::default(),
            vm,
            project,
        });
        Vm::install(&engine, seed).map_err(no_luau)?;
        Ok(Self(engine))
    }
}
