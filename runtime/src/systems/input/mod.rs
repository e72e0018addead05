//! Keys, buttons, the pointer and gamepads, as events and as the state that scripts ask about.

mod actions;
pub mod script_file;

pub use actions::{Actions, Binding};

use crate::base::{Control, Device, Result};
use glam::Vec2;
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

/// The control characters that stand for a text entry's shortcuts. Only the window knows which keys those are.
pub mod shortcut {
    pub const SELECT_ALL: char = '\u{1}';
    pub const COPY: char = '\u{3}';
    pub const BACKSPACE: char = '\u{8}';
    pub const CUT: char = '\u{18}';
}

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
    FocusGained,
    /// A player's gamepad has been connected, or disconnected.
    Gamepad {
        player: u8,
        is_connected: bool,
    },
    /// The system has made the window fullscreen, or has ended that.
    Fullscreen(bool),
    Touch(Touch),
}

/// A finger on the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Touch {
    /// Tells it from the other fingers that are down.
    pub finger: u32,
    /// In pixels from the view's top left corner, or `None` once it has been lifted.
    pub position: Option<Vec2>,
}

/// A script's request to shake gamepads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rumble {
    /// From 0 to 1.
    pub strength: f32,
    pub seconds: f32,
    /// With `None`, every gamepad shakes.
    pub player: Option<u8>,
}

impl Event {
    pub fn button(control: Control, pressed: bool) -> Self {
        Self::Control(control, f32::from(pressed))
    }

    /// The event in a few words. It has no numbers, because the log stores each different text for good.
    pub(crate) fn summary(self) -> String {
        match self {
            Self::Control(control, strength) => {
                let text = format!("{} {}", control.name(), if is_pressed(strength) { "pressed" } else { "released" });
                if control.player() == 1 { text } else { format!("{text} by player {}", control.player()) }
            }
            Self::Pointer(_) | Self::Motion(_) => "pointer moved".to_owned(),
            Self::Text(_) => "text typed".to_owned(),
            Self::Wheel(_) => "wheel turned".to_owned(),
            Self::FocusLost => "focus lost".to_owned(),
            Self::FocusGained => "focus gained".to_owned(),
            Self::Gamepad { .. } => "gamepads changed".to_owned(),
            Self::Touch(_) => "screen touched".to_owned(),
            Self::Fullscreen(_) => "fullscreen changed".to_owned(),
        }
    }
}

pub fn is_pressed(strength: f32) -> bool {
    strength > PRESS_THRESHOLD
}

/// A press or a release.
#[derive(Clone)]
struct Edge {
    control: Control,
    /// The other controls that scripts saw as held at that moment.
    others_held: Vec<Control>,
}

impl Edge {
    /// An action goes down with the first of its controls, and up with the last.
    fn is_of(&self, binding: &Binding) -> bool {
        binding.has(self.control) && !self.others_held.iter().any(|&other| binding.has(other))
    }
}

/// The presses and releases in some span of time.
#[derive(Default)]
struct Edges {
    pressed: Vec<Edge>,
    released: Vec<Edge>,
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
    pub actions: Actions,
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
    has_lost_focus: bool,
    /// The players whose gamepads are connected.
    gamepads: BTreeSet<u8>,
    /// The latest request of this frame for each player.
    rumbles: Vec<Rumble>,
}

impl Input {
    pub fn new(actions: &BTreeMap<String, Vec<String>>) -> Self {
        Self { actions: Actions::new(actions), ..Self::default() }
    }

    pub fn begin_frame(&mut self) {
        self.frame_edges = Edges::default();
        self.pointer_delta = Vec2::ZERO;
        self.wheel = Vec2::ZERO;
        self.rumbles.clear();
    }

    pub fn begin_physics_step(&mut self) {
        self.in_physics_step = true;
    }

    pub fn end_physics_step(&mut self) {
        self.in_physics_step = false;
        self.physics_edges = Edges::default();
    }

    /// Updates the state. Returns `None` for what is no event for scripts, such as a stick that only moved a little.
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
            Event::FocusGained => {
                self.has_lost_focus = false;
                return None;
            }
            Event::Gamepad { player, is_connected } => {
                self.gamepads.retain(|&other| other != player);
                if is_connected {
                    self.gamepads.insert(player);
                }
                return None;
            }
            Event::Text(_) | Event::FocusLost | Event::Fullscreen(_) | Event::Touch(_) => return None,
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
        let edge = self.edge_of(control);
        if is_held {
            self.held.push(control);
            self.frame_edges.pressed.push(edge.clone());
            self.physics_edges.pressed.push(edge);
        } else if was_seen_held {
            self.frame_edges.released.push(edge.clone());
            self.physics_edges.released.push(edge);
        }
        true
    }

    /// Changes how hard a control is pressed, unless that would press or release it. Returns whether it did.
    pub fn lean(&mut self, control: Control, strength: f32) -> bool {
        let is_same = is_pressed(strength) == self.held.contains(&control);
        if is_same {
            self.strengths.insert(control, strength);
        }
        is_same
    }

    /// Puts the pointer somewhere without moving it there, as when a finger comes down.
    pub fn place_pointer(&mut self, position: Vec2) {
        self.pointer = Some(position);
    }

    fn edge_of(&self, control: Control) -> Edge {
        let others = self.held.iter().copied().filter(|other| *other != control && !self.consumed.contains(other));
        Edge { control, others_held: others.collect() }
    }

    /// Whether the control that has just been pressed or released has pressed or released an action.
    pub fn moves_action(&self, control: Control, binding: &Binding) -> bool {
        self.edge_of(control).is_of(binding)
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
        self.has_lost_focus = true;
    }

    pub fn has_focus(&self) -> bool {
        !self.has_lost_focus
    }

    pub fn gamepads(&self) -> impl Iterator<Item = u8> {
        self.gamepads.iter().copied()
    }

    pub fn rumble(&mut self, rumble: Rumble) {
        self.rumbles.retain(|earlier| earlier.player != rumble.player);
        self.rumbles.push(rumble);
    }

    /// What scripts have asked for in this frame.
    pub fn rumbles(&self) -> &[Rumble] {
        &self.rumbles
    }

    /// Every player's controls for an action, a key or a button.
    pub fn binding(&self, name: &str) -> Result<Binding> {
        self.actions.binding(name, None)
    }

    /// How hard a binding is pressed, from 0 to 1.
    pub fn strength(&self, binding: &Binding) -> f32 {
        let seen =
            self.strengths.iter().filter(|(control, _)| binding.has(**control) && !self.consumed.contains(control));
        seen.map(|(_, &strength)| strength).fold(0.0, f32::max)
    }

    pub fn is_down(&self, binding: &Binding) -> bool {
        is_pressed(self.strength(binding))
    }

    pub fn was_pressed(&self, binding: &Binding) -> bool {
        self.edges().pressed.iter().any(|edge| edge.is_of(binding))
    }

    pub fn was_released(&self, binding: &Binding) -> bool {
        self.edges().released.iter().any(|edge| edge.is_of(binding))
    }

    fn edges(&self) -> &Edges {
        if self.in_physics_step { &self.physics_edges } else { &self.frame_edges }
    }

    pub fn is_shift_held(&self) -> bool {
        self.held.iter().any(|control| matches!(control.name(), "ShiftLeft" | "ShiftRight"))
    }

    pub fn is_alt_held(&self) -> bool {
        self.held.iter().any(|control| matches!(control.name(), "AltLeft" | "AltRight"))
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
