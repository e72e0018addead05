//! Rectangles.

use glam::Vec2;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Area {
    /// The top left corner.
    pub corner: Vec2,
    pub size: Vec2,
}

impl Area {
    /// The bottom right corner.
    pub fn end(self) -> Vec2 {
        self.corner + self.size
    }

    pub fn centre(self) -> Vec2 {
        self.corner + self.size / 2.0
    }

    pub fn contains(self, point: Vec2) -> bool {
        point.cmpge(self.corner).all() && point.cmplt(self.end()).all()
    }

    pub(super) fn shrunk(self, by: Vec2) -> Self {
        Self { corner: self.corner + by, size: (self.size - by * 2.0).max(Vec2::ZERO) }
    }

    pub(super) fn intersection(self, other: Self) -> Self {
        let corner = self.corner.max(other.corner);
        Self { corner, size: (self.end().min(other.end()) - corner).max(Vec2::ZERO) }
    }

    /// An area of `size` inside this one. `alignment` is 0 for the top left, and 1 for the bottom right.
    pub(super) fn align(self, size: Vec2, alignment: Vec2) -> Self {
        Self { corner: self.corner + (self.size - size) * alignment, size }
    }
}
