//! The game's own UI. Its layout, focus and hit-testing are part of the simulation, and need no window or GPU.
//!
//! Lengths are pixels of the project's window size. In a window of another size, all is scaled to fit.

mod input;
mod layout;
mod paint;

pub use input::{Notice, Reaction};
pub use layout::{Element, Screen};
pub use paint::{Content, Quad};

use crate::world::{ComponentKey, EntityKey};
use glam::Vec2;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Area {
    pub corner: Vec2,
    pub size: Vec2,
}

impl Area {
    pub fn end(self) -> Vec2 {
        self.corner + self.size
    }

    pub fn centre(self) -> Vec2 {
        self.corner + self.size / 2.0
    }

    pub fn contains(self, point: Vec2) -> bool {
        point.cmpge(self.corner).all() && point.cmplt(self.end()).all()
    }

    fn shrunk(self, by: Vec2) -> Self {
        Self { corner: self.corner + by, size: (self.size - by * 2.0).max(Vec2::ZERO) }
    }

    fn cut_to(self, other: Self) -> Self {
        let corner = self.corner.max(other.corner);
        Self { corner, size: (self.end().min(other.end()) - corner).max(Vec2::ZERO) }
    }

    /// An area of this size inside it. `share` is 0 at the top left, and 1 at the bottom right.
    fn place(self, size: Vec2, share: Vec2) -> Self {
        Self { corner: self.corner + (self.size - size) * share, size }
    }
}

/// What the player is doing with it.
#[derive(Clone, Debug, Default)]
pub struct State {
    /// The control that has the keyboard and the gamepad.
    pub focus: Option<ComponentKey>,
    pointer: Option<Vec2>,
    pressed: Option<ComponentKey>,
    /// The Dropdown whose list is showing, and the row that is marked.
    open: Option<(ComponentKey, usize)>,
    /// In letters from the end of the TextEntry that has the focus.
    caret: usize,
    /// Those with `autofocus` that were there in the last frame.
    seen: Vec<EntityKey>,
}
