//! The game's own UI. Its layout, focus and hit-testing are part of the simulation, and need no window or GPU.
//!
//! Lengths are pixels of the project's window size. In a window of another size, everything is scaled to fit.

mod area;
mod arrange;
mod entry_line;
mod focus;
mod interaction;
mod keyboard;
mod layout;
mod mouse;
mod paint;
mod scrolling;
mod text_entry;
mod touch;
mod tracks;
mod tree;

pub use area::Area;
pub use interaction::{Interaction, Reaction, UiEvent};
pub use layout::{Element, Screen};
pub use paint::{Content, Quad};
pub use touch::{Effect as TouchEffect, MOUSE_FINGER, Touches};

use super::Tick;
use super::input::{Event, Input, Touch};
use crate::assets::Assets;
use crate::base::Device;
use crate::components::{ComponentType, TextEntry};
use crate::world::{ComponentKey, EntityKey, World};
use arrange::Arranger;
use glam::Vec2;
use tree::ElementTree;

/// The layout of a text is dropped once it has gone unused for between this many frames and twice as many.
const TEXT_SWEEP_FRAMES: u32 = 120;

/// The UI of a running game.
pub struct Ui {
    /// The fonts and pictures that elements are measured with.
    assets: Assets,
    /// The project's window size.
    design_size: Vec2,
    interaction: Interaction,
    /// Kept between scripts' questions about single elements, so that each costs only what has changed.
    tree: ElementTree,
}

impl Ui {
    pub fn new(assets: Assets, design_size: Vec2) -> Self {
        Self { assets, design_size, interaction: Interaction::at_rest(false), tree: ElementTree::default() }
    }

    pub fn interaction(&self) -> &Interaction {
        &self.interaction
    }

    pub fn lay_out<'a>(&'a self, world: &'a World, tick: &Tick) -> Screen<'a> {
        Screen::new(world, &self.assets, self.design_size, tick.view_size)
    }

    /// An element's top left corner, in the window's pixels.
    pub fn position_of(&mut self, world: &World, tick: &Tick, key: EntityKey) -> Option<Vec2> {
        let screen = Screen::empty(world, &self.assets, self.design_size, tick.view_size);
        Some(Arranger::new(&screen, &mut self.tree).area_of(key)?.corner * screen.scale)
    }

    /// An element's size, in the window's pixels.
    pub fn size_of(&mut self, world: &World, tick: &Tick, key: EntityKey) -> Option<Vec2> {
        let screen = Screen::empty(world, &self.assets, self.design_size, tick.view_size);
        Some(Arranger::new(&screen, &mut self.tree).size_of(key)? * screen.scale)
    }

    /// Follows the controls that have appeared and gone. Call it after each frame.
    pub fn refresh(&mut self, world: &World, tick: &Tick) {
        self.interaction.refresh(&Screen::new(world, &self.assets, self.design_size, tick.view_size), tick);
        if tick.frame.is_multiple_of(TEXT_SWEEP_FRAMES) {
            self.assets.forget_unused_text();
        }
    }

    /// Offers an input event to the controls. A captured mouse does not reach them.
    pub fn handle(&mut self, world: &World, tick: &Tick, input: &Input, event: Event) -> Reaction {
        if input.is_captured() && matches!(event, Event::Control(control, _) if control.device() == Device::Mouse) {
            return Reaction::default();
        }
        let screen = Screen::new(world, &self.assets, self.design_size, tick.view_size);
        self.interaction.handle(&screen, tick, event, input.is_shift_held())
    }

    pub fn touch(&mut self, world: &World, tick: &Tick, input: &Input, touch: Touch) -> Vec<TouchEffect> {
        let screen = Screen::new(world, &self.assets, self.design_size, tick.view_size);
        self.interaction.touches.handle(&screen, tick, &input.actions, touch)
    }

    pub fn touches(&mut self) -> &mut Touches {
        &mut self.interaction.touches
    }

    /// Whether a TouchStick or a TouchButton is showing at a pixel.
    pub fn has_touch_control_at(&self, world: &World, tick: &Tick, pixel: Vec2) -> bool {
        self.interaction.touches.control_at(&self.lay_out(world, tick), tick, pixel).is_some()
    }

    /// The topmost element that stops the pointer at a pixel, apart from `ignore` and all that is under it.
    pub fn element_at(&self, world: &World, tick: &Tick, pixel: Vec2, ignore: Option<EntityKey>) -> Option<EntityKey> {
        let may_hit = |key| !tick.is_paused_for(world, key) && world.lineage(key).all(|it| Some(it) != ignore);
        Some(self.lay_out(world, tick).hit(pixel, may_hit)?.entity)
    }

    pub fn has_focus(&self, control: ComponentKey) -> bool {
        self.interaction.focus == Some(control)
    }

    pub fn set_focus(&mut self, control: ComponentKey, has_focus: bool) {
        if has_focus {
            self.interaction.lend_focus(Some(control));
        } else if self.has_focus(control) {
            self.interaction.give_focus(None);
        }
    }

    /// The text that the player has copied or cut since the last call, for the clipboard.
    pub fn take_copied(&mut self) -> Option<String> {
        self.interaction.copied.take()
    }

    /// Whether a text entry has the focus.
    pub fn is_typing(&self, world: &World) -> bool {
        let focused = self.interaction.focus.and_then(|key| world.component(key));
        focused.is_some_and(|component| TextEntry::of(&component.data).is_some())
    }
}
