//! The systems of one run.

use super::Clock;
use super::dispatch::machines::MachineCauses;
use super::luau::ScriptTween;
use super::rules::FieldTween;
use crate::assets::Assets;
use crate::draw::{DrawList, Gatherer, Interpolated};
use crate::files::{RenderSettings, Settings};
use crate::systems::animation::{Animation, Constraints};
use crate::systems::debug::DebugShapes;
use crate::systems::input::Input;
use crate::systems::navigation::{Agents, Surfaces};
use crate::systems::particles::Emitters;
use crate::systems::paths::Curves;
use crate::systems::physics::{Contacts, Physics};
use crate::systems::pointer::{Pointer, PointerRay};
use crate::systems::save::{SaveSlot, SavedGame};
use crate::systems::sound::Sounds;
use crate::systems::tweens::Tweens;
use crate::systems::ui::{Screen, Ui};
use crate::systems::window::WindowState;
use crate::trace::Cause;
use crate::world::{ComponentKey, World};
use glam::Vec2;
use slotmap::SecondaryMap;
use std::cell::RefCell;

/// Each system has a cell of its own, so that a script can use one while another is waiting for its callback.
pub(super) struct Systems {
    pub input: RefCell<Input>,
    pub window: RefCell<WindowState>,
    pub pointer: RefCell<Pointer>,
    pub physics: RefCell<Physics>,
    pub contacts: RefCell<Contacts<Cause>>,
    pub animation: RefCell<Animation>,
    pub machine_causes: RefCell<MachineCauses>,
    pub constraints: RefCell<Constraints>,
    pub tweens: RefCell<Tweens<ScriptTween>>,
    pub field_tweens: RefCell<Tweens<FieldTween>>,
    pub particles: RefCell<Emitters>,
    pub curves: RefCell<Curves>,
    pub surfaces: RefCell<Surfaces>,
    pub agents: RefCell<Agents>,
    /// The order that each agent is walking on.
    pub walk_causes: RefCell<SecondaryMap<ComponentKey, Cause>>,
    pub sounds: RefCell<Sounds>,
    pub ui: RefCell<Ui>,
    pub save: RefCell<SavedGame>,
    pub debug: RefCell<DebugShapes>,
    /// The assets that are drawn, which may be newer than those that the simulation uses.
    pub render_assets: RefCell<Assets>,
    gatherer: RefCell<Gatherer>,
}

impl Systems {
    pub fn new(settings: &Settings, assets: &Assets, save: SaveSlot, draws_debug: bool) -> Self {
        Self {
            input: RefCell::new(Input::new(&settings.actions)),
            window: RefCell::new(WindowState::of(settings)),
            pointer: RefCell::default(),
            physics: RefCell::new(Physics::new(&settings.physics, assets.clone())),
            contacts: RefCell::default(),
            animation: RefCell::default(),
            machine_causes: RefCell::default(),
            constraints: RefCell::default(),
            tweens: RefCell::default(),
            field_tweens: RefCell::default(),
            particles: RefCell::default(),
            curves: RefCell::default(),
            surfaces: RefCell::default(),
            agents: RefCell::default(),
            walk_causes: RefCell::default(),
            sounds: RefCell::default(),
            ui: RefCell::new(Ui::new(assets.clone(), settings.window.size())),
            save: RefCell::new(SavedGame::new(save)),
            debug: RefCell::new(DebugShapes::new(draws_debug)),
            render_assets: RefCell::new(assets.clone()),
            gatherer: RefCell::default(),
        }
    }

    pub fn pointer_ray(&self, world: &World, view_size: Vec2) -> Option<PointerRay> {
        self.pointer.borrow().ray(world, view_size, self.input.borrow().is_captured())
    }

    /// Calls `read` with the world as it is drawn at this moment.
    pub fn as_drawn<T>(&self, world: &World, clock: &Clock, read: impl FnOnce(&Interpolated) -> T) -> T {
        read(&Interpolated {
            world,
            emitters: &self.particles.borrow(),
            physics: &self.physics.borrow(),
            alpha: clock.between_steps(),
        })
    }

    pub fn draw_list(&self, world: &World, settings: &Settings, clock: &Clock) -> DrawList {
        let assets = self.render_assets.borrow();
        let screen = Screen::new(world, &assets, settings.window.size(), clock.view_size);
        let list = self.as_drawn(world, clock, |drawn| self.gatherer.borrow_mut().gather(world, &assets, drawn));
        let render = RenderSettings { quality: self.window.borrow().quality, ..settings.render.clone() };
        DrawList { render, time: clock.total, ..list }.with_ui(&screen, self.ui.borrow().interaction())
    }
}
