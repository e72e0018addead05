//! Keys, buttons, the pointer and gamepads, as events and as the state that scripts ask about.

pub mod script_file;

use crate::base::{Control, Device, Result, nearest, refuse};
use crate::files::PROJECT_FILE;
use glam::Vec2;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// Past this strength, a stick or a trigger counts as pressed.
const PRESS_THRESHOLD: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// A control's new strength. A key or a button is 0 or 1; one direction of a stick is anything between.
    Control(Control, f32),
    /// The pointer's new position, in pixels from the view's top left corner.
    Pointer(Vec2),
    /// Movement of a captured mouse, which has no position.
    Motion(Vec2),
    /// A turn of the wheel in notches. Up and right are positive.
    Wheel(Vec2),
    /// A character that has been typed. Only the game's UI receives it.
    Text(char),
    FocusLost,
}

impl Event {
    pub fn button(control: Control, pressed: bool) -> Self {
        Self::Control(control, f32::from(pressed))
    }

    /// The event in a few words. It has no numbers, because the log stores each different text for good.
    pub(crate) fn summary(self) -> String {
        match self {
            Self::Control(control, strength) => {
                format!("{} {}", control.name(), if is_pressed(strength) { "pressed" } else { "released" })
            }
            Self::Pointer(_) | Self::Motion(_) => "pointer moved".to_owned(),
            Self::Text(_) => "text typed".to_owned(),
            Self::Wheel(_) => "wheel turned".to_owned(),
            Self::FocusLost => "focus lost".to_owned(),
        }
    }
}

pub fn is_pressed(strength: f32) -> bool {
    strength > PRESS_THRESHOLD
}

/// The presses and releases in some span of time.
#[derive(Default)]
struct Edges {
    pressed: Vec<Control>,
    released: Vec<Control>,
}

/// The pointer at the time of an event, in pixels.
#[derive(Clone, Copy)]
pub struct PointerChange {
    pub position: Vec2,
    /// How far the event moved the pointer.
    pub delta: Vec2,
}

#[derive(Default)]
pub struct Input {
    /// The names of the controls that each of the project's actions stands for.
    actions: BTreeMap<String, Vec<String>>,
    strengths: FxHashMap<Control, f32>,
    /// Held controls whose press was consumed, and which scripts therefore do not see as held.
    consumed: Vec<Control>,
    /// In the order in which they were pressed.
    held: Vec<Control>,
    frame_edges: Edges,
    /// Kept until a physics step has seen them, since a frame may have no physics step.
    physics_edges: Edges,
    in_physics_step: bool,
    pointer: Option<Vec2>,
    pointer_delta: Vec2,
    wheel: Vec2,
    is_captured: bool,
}

impl Input {
    pub fn new(actions: BTreeMap<String, Vec<String>>) -> Self {
        Self { actions, ..Self::default() }
    }

    pub fn begin_frame(&mut self) {
        self.frame_edges = Edges::default();
        self.pointer_delta = Vec2::ZERO;
        self.wheel = Vec2::ZERO;
    }

    pub fn begin_physics_step(&mut self) {
        self.in_physics_step = true;
    }

    pub fn end_physics_step(&mut self) {
        self.in_physics_step = false;
        self.physics_edges = Edges::default();
    }

    /// Updates the state. Returns `None` if a stick only moved a little, which is no event for scripts.
    pub fn apply(&mut self, event: Event) -> Option<PointerChange> {
        let mut delta = Vec2::ZERO;
        match event {
            Event::Control(control, strength) => {
                if !self.set_strength(control, strength) {
                    return None;
                }
            }
            Event::Pointer(position) => delta = position - self.pointer.replace(position).unwrap_or(position),
            Event::Motion(motion) => delta = motion,
            Event::Wheel(turn) => self.wheel += turn,
            Event::Text(_) | Event::FocusLost => {}
        }
        self.pointer_delta += delta;
        Some(PointerChange { position: self.pointer(), delta })
    }

    /// Returns whether this is a press or a release, rather than a stick moving a little.
    fn set_strength(&mut self, control: Control, strength: f32) -> bool {
        self.strengths.insert(control, strength);
        let is_held = is_pressed(strength);
        let was_held = self.held.contains(&control);
        if is_held == was_held && control.device() == Device::Gamepad {
            return false;
        }
        let was_seen_held = was_held && !self.consumed.contains(&control);
        self.consumed.retain(|&other| other != control);
        self.held.retain(|&other| other != control);
        if is_held {
            self.held.push(control);
            self.frame_edges.pressed.push(control);
            self.physics_edges.pressed.push(control);
        } else if was_seen_held {
            self.frame_edges.released.push(control);
            self.physics_edges.released.push(control);
        }
        true
    }

    /// Hides the latest press from scripts, and its release too.
    pub fn consume_press(&mut self, control: Control) {
        self.consumed.push(control);
        self.frame_edges.pressed.pop();
        self.physics_edges.pressed.pop();
    }

    pub fn consume_wheel(&mut self, turn: Vec2) {
        self.wheel -= turn;
    }

    /// An event that releases each control that is held.
    pub fn releases(&self) -> Vec<Event> {
        self.held.iter().map(|&control| Event::button(control, false)).collect()
    }

    /// Frees the pointer, and centres the sticks that lean too little to count as held.
    pub fn lose_focus(&mut self) {
        self.strengths.retain(|_, strength| is_pressed(*strength));
        self.is_captured = false;
    }

    /// The controls of an action, or the one key or button of this name.
    pub fn controls(&self, name: &str) -> Result<Vec<Control>> {
        if let Some(names) = self.actions.get(name) {
            return Ok(names.iter().filter_map(|name| Control::find(name)).collect());
        }
        if let Some(control) = Control::find(name) {
            return Ok(vec![control]);
        }
        match nearest(name, self.actions.keys().map(String::as_str)).or_else(|| Control::nearest(name)) {
            Some(other) => refuse!(UnknownControl: "there is no action or key `{name}`; did you mean `{other}`?"),
            None => refuse!(UnknownControl:
                "there is no action or key `{name}`; add it to `actions` in {PROJECT_FILE}, or name a key, such as KeyW"
            ),
        }
    }

    /// How hard an action or a control is pressed, from 0 to 1.
    pub fn strength(&self, name: &str) -> Result<f32> {
        let seen = self.controls(name)?.into_iter().filter(|control| !self.consumed.contains(control));
        Ok(seen.filter_map(|control| self.strengths.get(&control).copied()).fold(0.0, f32::max))
    }

    pub fn is_down(&self, name: &str) -> Result<bool> {
        self.strength(name).map(is_pressed)
    }

    pub fn was_pressed(&self, name: &str) -> Result<bool> {
        Ok(self.controls(name)?.iter().any(|control| self.edges().pressed.contains(control)))
    }

    pub fn was_released(&self, name: &str) -> Result<bool> {
        Ok(self.controls(name)?.iter().any(|control| self.edges().released.contains(control)))
    }

    fn edges(&self) -> &Edges {
        if self.in_physics_step { &self.physics_edges } else { &self.frame_edges }
    }

    pub fn is_shift_held(&self) -> bool {
        self.held.iter().any(|control| matches!(control.name(), "ShiftLeft" | "ShiftRight"))
    }

    pub fn pointer(&self) -> Vec2 {
        self.pointer.unwrap_or_default()
    }

    /// How far the pointer has moved in this frame.
    pub fn pointer_delta(&self) -> Vec2 {
        self.pointer_delta
    }

    /// How far the wheel has turned in this frame.
    pub fn wheel(&self) -> Vec2 {
        self.wheel
    }

    pub fn is_captured(&self) -> bool {
        self.is_captured
    }

    pub fn set_captured(&mut self, is_captured: bool) {
        self.is_captured = is_captured;
    }
}
