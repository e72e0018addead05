//! A running game. The editor, the player and the tests all drive it through [`Engine::step`].
//!
//! Callbacks may change anything, and the callbacks that a change causes run before it returns. So the engine is
//! shared, each part of it sits in a cell, and no borrow lasts across a call into a script.

mod clock;
mod dispatch;
mod edit;
mod game;
mod lifecycle;
mod log;
pub mod luau;
pub mod native;
mod parameters;
mod query_log;
mod reports;
mod rules;
mod scripts;
mod step;
mod stopwatch;
mod systems;
pub mod why;
pub mod writes;

pub use crate::systems::save::SaveSlot;
pub use clock::Clock;
pub(crate) use clock::MAX_DT;
pub use edit::Edit;
pub use game::{Game, Setup};
pub use lifecycle::{Moment, Observer, TestCase, TestSetup};
pub use luau::debug;
pub use reports::Output;
pub use rules::RuleStep;
pub(crate) use rules::check_chosen;
pub use step::FrameInput;
pub use stopwatch::{Subsystem, SubsystemTimes};

use crate::assets::Assets;
use crate::components::Component;
use crate::draw::DrawList;
use crate::files::Project;
use crate::scene::Library;
use crate::schema::Field;
use crate::systems::Tick;
use crate::systems::debug::DebugShape;
use crate::systems::input::Rumble;
use crate::systems::navigation::Trip;
use crate::systems::particles::Emitters;
use crate::systems::physics::{Contact, JointPose, QueryRecord};
use crate::systems::sound::Voice;
use crate::systems::window::WindowState;
use crate::trace::{Chunk, Seq};
use crate::world::{ComponentKey, World};
use std::cell::{Cell, Ref, RefCell};
use std::sync::Arc;

/// Plays frames, and makes the callbacks that go with them. The methods here let a host read the game.
pub struct Engine {
    project: Arc<Project>,
    /// Each asset as the run first read it, so that a replay is exact.
    assets: Assets,
    library: RefCell<Library>,
    world: RefCell<World>,
    clock: Cell<Clock>,
    systems: systems::Systems,
    lifecycle: lifecycle::Lifecycle,
    log: log::Log,
    scripts: scripts::Scripts,
    rules: rules::Rules,
    writes: writes::Writes,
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

    /// What the systems may know about this moment. A callback may pause the scene, so do not keep it across one.
    fn tick(&self) -> Tick {
        self.clock().tick(self.lifecycle.scene.borrow().is_paused)
    }

    pub fn scene_path(&self) -> String {
        self.lifecycle.scene.borrow().path.clone()
    }

    /// What has been logged since the last call.
    pub fn take_trace(&self) -> Chunk {
        self.recorder().take()
    }

    /// What has been printed and reported since the last call.
    pub fn take_output(&self) -> Vec<Output> {
        self.log.reports.borrow_mut().take_output()
    }

    /// How many callbacks have begun in the run.
    pub fn calls_begun(&self) -> Seq {
        self.recorder().last_seq().map_or(0, |seq| seq + 1)
    }

    /// How many callbacks, tasks and handlers are running.
    pub fn depth(&self) -> usize {
        self.lifecycle.calls.depth()
    }

    /// What is running, outermost first.
    pub fn call_chain(&self) -> Vec<String> {
        self.lifecycle.call_chain(&self.world())
    }

    /// A script's serial number in the log.
    pub fn script_serial(&self, script: ComponentKey) -> Option<u32> {
        self.scripts.serial(script)
    }

    /// A script's declared properties in their order, then its other fields by name. Each `default` is the
    /// current value.
    pub fn script_fields(&self, script: ComponentKey) -> Vec<Field> {
        luau::Inspector::new(&self.world(), &self.scripts).fields(script)
    }

    /// What a component shows only while the game runs: a script's fields, a character's last move, an agent's status.
    pub fn live_fields(&self, component: ComponentKey) -> Vec<Field> {
        let world = self.world();
        match world.component(component) {
            Some(it) if matches!(it.data, Component::CharacterController(_)) => {
                luau::character_fields(&world, &self.systems.physics.borrow().last_move(it.entity))
            }
            Some(it) if matches!(it.data, Component::NavAgent(_)) => {
                luau::agent_fields(&world, &self.systems.agents.borrow(), component)
            }
            _ => self.script_fields(component),
        }
    }

    pub fn is_pointer_captured(&self) -> bool {
        self.systems.input.borrow().is_captured()
    }

    /// Whether a text entry has the keyboard, so that the window should offer an input method.
    pub fn is_typing(&self) -> bool {
        self.systems.ui.borrow().is_typing(&self.world())
    }

    /// Whether the on-screen sticks and buttons show.
    pub fn is_using_touch(&self) -> bool {
        self.systems.ui.borrow().interaction().shows_touch_controls()
    }

    /// What the player has copied from a text entry since the last call.
    pub fn take_copied_text(&self) -> Option<String> {
        self.systems.ui.borrow_mut().take_copied()
    }

    /// Whether a script or a rule has asked for the kept recording to be saved, since the last call.
    pub fn take_request_to_save_recording(&self) -> bool {
        self.log.is_recording_wanted.take()
    }

    /// How the game wants its window to be.
    pub fn window(&self) -> WindowState {
        *self.systems.window.borrow()
    }

    /// The rumbles that scripts have asked for in the last frame.
    pub fn rumbles(&self) -> Vec<Rumble> {
        self.systems.input.borrow().rumbles().to_vec()
    }

    /// Where solids touch, with their normals.
    pub fn contact_points(&self) -> Vec<Contact> {
        self.systems.contacts.borrow().points()
    }

    /// The rest poses that are needed to draw joints.
    pub fn joint_poses(&self) -> Vec<JointPose> {
        self.systems.physics.borrow().joint_poses(&self.world()).collect()
    }

    /// Keeps this many of each frame's physics queries for [`Self::queries`].
    pub fn keep_queries(&self, count: usize) {
        self.log.queries.borrow_mut().capacity = count;
    }

    /// The first physics queries that scripts have made in this frame.
    pub fn queries(&self) -> Vec<QueryRecord> {
        self.log.queries.borrow().all()
    }

    /// What scripts have drawn with `Debug`, if the setup asked for that to be kept.
    pub fn debug_shapes(&self) -> Vec<DebugShape> {
        self.systems.debug.borrow().shapes()
    }

    /// The ways that the agents have yet to go.
    pub fn trips(&self) -> Vec<Trip> {
        self.systems.agents.borrow().trips(&self.world())
    }

    pub fn emitters(&self) -> Ref<'_, Emitters> {
        self.systems.particles.borrow()
    }

    /// What can be heard.
    pub fn voices(&self) -> Vec<Voice> {
        self.systems.sounds.borrow().voices(&self.world(), &self.assets, &self.tick())
    }

    /// What the scene looks like, with bodies placed between their last two physics steps.
    pub fn draw_list(&self) -> DrawList {
        self.systems.draw_list(&self.world(), &self.project.settings, &self.clock())
    }

    /// Draws with other copies of the assets. Nodes, clips and colliders stay as the run first read them.
    pub fn draw_with(&self, assets: Assets) {
        assets.set_fonts(&self.project.settings);
        assets.keep_shaders_of(&self.assets);
        self.systems.render_assets.replace(assets);
    }
}
