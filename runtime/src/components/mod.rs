//! The fields of an entity, and every built-in component. Released defaults never change: files leave them out.

mod actions;
mod animation;
mod audio;
mod blocks;
mod comparison;
mod declare;
mod entity;
mod lines;
mod navigation;
mod parameters;
mod particles;
mod path;
mod physics;
mod rendering;
mod script;
mod ui;

pub use actions::*;
pub use animation::*;
pub use audio::*;
pub use blocks::*;
pub(crate) use comparison::quoted;
pub use entity::*;
pub use lines::*;
pub use navigation::*;
pub use parameters::*;
pub use particles::*;
pub use path::*;
pub use physics::*;
pub use rendering::*;
pub use script::*;
pub use ui::*;

use crate::schema::{Field, Record};
use declare::{component, component_enum};

pub const DEFAULT_LAYER: &str = "Default";

// In the order of Add component and of the reference. Every component takes the room of the largest kind, so a kind
// that is much larger than the rest is `in Box`.
component_enum! {
    Mesh, Block, Model, ModelPart, Animator in Box, LookAt, Reach, Camera, ScreenEffect, Environment in Box, Interior, Light,
    RigidBody, Collider, CharacterController, Joint,
    NavMesh, NavAgent, NavObstacle, NavLink,
    Sprite, Label3D, Particles in Box, Line, Trail in Box, AudioSource,
    Rect, Layout, Theme, Panel, Text, Image, Button, Checkbox, Slider, Dropdown, TextEntry, Scroll,
    TouchStick, TouchButton,
    Path, Actions, Variables, Script,
}

/// How the world and the systems find the components of one kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Found through its entity.
    Plain,
    /// Physics is told of each change to it.
    Physical,
    /// The world keeps a list of them, for a system that visits them all in each frame.
    Indexed,
    /// Part of the game's UI. It is indexed too.
    Ui,
    /// Part of the game's UI that can have the focus.
    Control,
}

/// A kind of component that the world can list without a search. Its declared [`Role`] gives it this trait.
#[diagnostic::on_unimplemented(note = "declare the component as `{Self}: Indexed {{ … }}`")]
pub trait Indexed: ComponentType {}

/// A struct that is one of [`Component`]'s variants.
pub trait ComponentType: Sized {
    fn of(component: &Component) -> Option<&Self>;
    fn of_mut(component: &mut Component) -> Option<&mut Self>;
}

/// One kind of component, as Add component lists it.
pub struct ComponentInfo {
    pub name: &'static str,
    pub about: &'static str,
    pub fields: fn() -> &'static [Field],
    pub create: fn() -> Component,
}

impl ComponentInfo {
    pub fn find(name: &str) -> Option<&'static Self> {
        COMPONENTS.iter().find(|info| info.name == name)
    }

    pub fn suggest(name: &str) -> String {
        crate::base::suggest(name, COMPONENTS.iter().map(|info| info.name))
    }
}

impl Component {
    /// What an action calls the component: its kind, or a script's file name without its extension.
    pub fn name(&self) -> &str {
        let Self::Script(script) = self else { return self.kind() };
        let file = script.label().rsplit('/').next().unwrap_or_default();
        file.strip_suffix(".luau").unwrap_or(file)
    }

    pub fn is_indexed(&self) -> bool {
        matches!(self.role(), Role::Indexed | Role::Ui | Role::Control)
    }

    pub fn is_ui(&self) -> bool {
        matches!(self.role(), Role::Ui | Role::Control)
    }

    pub fn is_control(&self) -> bool {
        self.role() == Role::Control
    }

    pub fn is_physical(&self) -> bool {
        self.role() == Role::Physical
    }
}
