//! What the player is doing with the controls, and what comes of an input event. Nothing here changes the world.

use super::Screen;
use super::text_entry::{Selection, TextEdit};
use super::touch::Touches;
use crate::base::Device;
use crate::components::{Component, ComponentType, Slider};
use crate::schema::Value;
use crate::systems::Tick;
use crate::systems::input::{Event, is_pressed};
use crate::world::{ComponentKey, EntityKey};
use glam::Vec2;
use rustc_hash::FxHashSet;

#[derive(Clone, Debug, Default)]
pub struct Interaction {
    /// The control that the keyboard and the gamepad operate.
    pub(super) focus: Option<ComponentKey>,
    /// The controls that the focus goes back to, the last one first.
    pub(super) lenders: Vec<ComponentKey>,
    /// The pointer's position in the window's pixels.
    pub(super) pointer: Option<Vec2>,
    /// The control or the Scroll that the left button went down on.
    pub(super) pressed: Option<ComponentKey>,
    /// If that is a Scroll, the axis of the bar that is held.
    pub(super) pressed_axis: usize,
    pub(super) open_list: Option<OpenList>,
    /// In the focused TextEntry.
    pub(super) selection: Selection,
    pub(super) copied: Option<String>,
    /// The elements with `autofocus` that were there at the last refresh.
    pub(super) autofocused: FxHashSet<EntityKey>,
    pub(super) touches: Touches,
}

/// A Dropdown whose list is showing.
#[derive(Clone, Copy, Debug)]
pub(super) struct OpenList {
    pub dropdown: ComponentKey,
    /// The index of the highlighted option.
    pub highlighted: usize,
}

/// Something that the player has done to a control.
pub struct UiEvent {
    pub component: ComponentKey,
    /// A field to set, and its new value.
    pub change: Option<(&'static str, Value)>,
    /// The name of the control's signal to emit, after any change has been made.
    pub signal: &'static str,
}

/// What comes of one input event.
#[derive(Default)]
pub struct Reaction {
    /// The element that has consumed the input event, if one has.
    pub consumer: Option<EntityKey>,
    pub events: Vec<UiEvent>,
}

impl Interaction {
    /// Nothing is pointed at or held.
    pub fn at_rest(shows_touch_controls: bool) -> Self {
        let mut interaction = Self::default();
        interaction.touches.is_unused = !shows_touch_controls;
        interaction
    }

    pub fn shows_touch_controls(&self) -> bool {
        !self.touches.is_unused
    }

    /// Follows the controls that have appeared and gone.
    pub(super) fn refresh(&mut self, screen: &Screen, tick: &Tick) {
        let world = screen.world;
        let is_gone = |key: ComponentKey| !world.is_in_effect(key) || tick.is_paused_for(world, world[key].entity);
        if self.pressed.is_some_and(is_gone) {
            self.pressed = None;
        }
        if self.open_list.is_some_and(|list| is_gone(list.dropdown)) {
            self.open_list = None;
        }
        self.refresh_focus(screen, tick);
    }

    pub(super) fn handle(&mut self, screen: &Screen, tick: &Tick, event: Event, is_shift_held: bool) -> Reaction {
        self.refresh(screen, tick);
        let mut handler = Handler { screen, tick, state: self, reaction: Reaction::default() };
        match event {
            Event::Pointer(pixel) => handler.move_pointer(pixel),
            Event::Wheel(turn) => handler.turn_wheel(turn, is_shift_held),
            Event::Text(character) => handler.edit_text(TextEdit::of_character(character), false),
            Event::Control(control, strength) if control.device() == Device::Mouse => {
                let is_left = control.name() == "MouseLeft";
                if is_pressed(strength) {
                    handler.press_button(is_left, is_shift_held);
                } else if is_left {
                    handler.release_left_button();
                }
            }
            Event::Control(control, strength) if is_pressed(strength) => handler.press_key(control, is_shift_held),
            _ => {}
        }
        handler.reaction
    }
}

/// Handles one input event.
pub(super) struct Handler<'a> {
    pub screen: &'a Screen<'a>,
    pub tick: &'a Tick,
    pub state: &'a mut Interaction,
    pub reaction: Reaction,
}

impl<'a> Handler<'a> {
    pub fn data<T: ComponentType>(&self, key: ComponentKey) -> Option<&'a T> {
        T::of(&self.screen.world[key].data)
    }

    pub fn consume(&mut self, key: ComponentKey) {
        self.reaction.consumer = Some(self.screen.world[key].entity);
    }

    pub fn emit(&mut self, component: ComponentKey, signal: &'static str) {
        self.reaction.events.push(UiEvent { component, change: None, signal });
    }

    /// Asks for a field to be set and for `changed` to be emitted, unless the field has this value already.
    pub fn set(&mut self, component: ComponentKey, field: &'static str, value: Value) {
        if self.screen.world[component].data.record().get(field).as_ref() != Some(&value) {
            self.reaction.events.push(UiEvent { component, change: Some((field, value)), signal: "changed" });
        }
    }

    pub fn select_option(&mut self, dropdown: ComponentKey, index: usize) {
        self.set(dropdown, "selected", Value::Integer(index as i64 + 1));
    }

    pub fn slide_to(&mut self, key: ComponentKey, slider: &Slider, value: f64) {
        let stepped = if slider.step > 0.0 {
            slider.min + ((value - slider.min) / slider.step).round() * slider.step
        } else {
            value
        };
        // Without this, three steps of 0.1 would read as 0.30000000000000004.
        let rounded = (stepped * 1e9).round() / 1e9;
        self.set(key, "value", Value::Number(rounded.min(slider.max).max(slider.min)));
    }

    /// Does what a click, or Enter, does to a control.
    pub fn activate(&mut self, component: ComponentKey) {
        match &self.screen.world[component].data {
            Component::Button(_) => self.emit(component, "clicked"),
            Component::Checkbox(checkbox) => self.set(component, "checked", Value::Bool(!checkbox.checked)),
            Component::Dropdown(dropdown) if !dropdown.options.is_empty() => {
                let highlighted = dropdown.options.len().min(dropdown.selected as usize) - 1;
                self.state.open_list = Some(OpenList { dropdown: component, highlighted });
            }
            _ => {}
        }
    }
}
