//! Keys, buttons, the pointer and gamepads, as events and as the state that scripts ask about.

pub mod script_file;

use crate::base::{Control, Device};

use glam::Vec2;
use rustc_hash::FxHashMap;

/// Past this, a stick or a trigger counts as pressed.
const PRESS_THRESHOLD: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// A key or a button is 0 or 1; one direction of a stick is anything between.
    Control(Control, f32),
    /// In pixels from the view's top left corner.
    Pointer(Vec2),
    /// Movement of a captured mouse, which has no position.
    Motion(Vec2),
    /// In notches; up and right are positive.
    Wheel(Vec2),
    /// A letter that has been typed. Only the game's UI hears it.
    Text(char),
    FocusLost,
}

impl Event {
    pub fn button(control: Control, pressed: bool) -> Self {
        Self::Control(control, f32::from(pressed))
    }
}

pub fn is_pressed(strength: f32) -> bool {
    strength > PRESS_THRESHOLD
}

/// What changed since an observer last looked.
#[derive(Clone, Default)]
pub struct Edges {
    pub pressed: Vec<Control>,
    pub released: Vec<Control>,
}

#[derive(Clone, Default)]
pub struct InputState {
    strengths: FxHashMap<Control, f32>,
    /// Held controls whose press was consumed.
    hidden: Vec<Control>,
    /// In order of pressing.
    held: Vec<Control>,
    frame: Edges,
    /// Kept until a physics step has seen them, since a frame may have none.
    physics: Edges,
    pub in_physics_step: bool,
    pub pointer: Option<Vec2>,
    pub pointer_delta: Vec2,
    pub wheel: Vec2,
    pub captured: bool,
}

impl InputState {
    pub fn begin_frame(&mut self) {
        self.frame = Edges::default();
        (self.pointer_delta, self.wheel) = (Vec2::ZERO, Vec2::ZERO);
    }

    pub fn end_physics_step(&mut self) {
        self.physics = Edges::default();
    }

    pub fn edges(&self) -> &Edges {
        if self.in_physics_step { &self.physics } else { &self.frame }
    }

    pub fn held(&self) -> &[Control] {
        &self.held
    }

    pub fn strength(&self, control: Control) -> f32 {
        self.strengths.get(&control).copied().filter(|_| !self.hidden.contains(&control)).unwrap_or(0.0)
    }

    /// Returns whether this is a press or a release, rather than a stick moving a little.
    pub fn set(&mut self, control: Control, strength: f32) -> bool {
        self.strengths.insert(control, strength);
        let (pressed, was_held) = (is_pressed(strength), self.held.contains(&control));
        if pressed == was_held && control.device() == Device::Gamepad {
            return false;
        }
        let was_visible = was_held && !self.hidden.contains(&control);
        self.hidden.retain(|&other| other != control);
        self.held.retain(|&other| other != control);
        self.held.extend(pressed.then_some(control));
        for edges in [&mut self.frame, &mut self.physics] {
            edges.pressed.extend(pressed.then_some(control));
            edges.released.extend((!pressed && was_visible).then_some(control));
        }
        true
    }

    /// Takes back the latest press, which has been consumed. Its release is hidden too.
    pub fn hide_press(&mut self, control: Control) {
        self.hidden.push(control);
        self.frame.pressed.pop();
        self.physics.pressed.pop();
    }

    /// Forgets sticks that lean too little to count as held.
    pub fn centre_sticks(&mut self) {
        self.strengths.retain(|_, strength| is_pressed(*strength));
    }
}
