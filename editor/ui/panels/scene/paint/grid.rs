//! The grid that pieces are painted on, and the places on it that a stroke covers.

use crate::ui::panels::scene::piece::{Footprint, Form};
use cuelight_runtime::glam::{IVec2, Quat, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles};

/// Which part of the grid a piece goes on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Anchor {
    #[default]
    Cells,
    Edges,
    Corners,
}

/// A level grid. Points on it are measured in cells, with the world's Z as their Y.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Grid {
    pub size: f32,
    pub height: f32,
    /// Where the grid has a corner, in metres.
    pub origin: Vec2,
    pub anchor: Anchor,
    /// How many quarters the pieces are turned to the left.
    pub turns: i32,
}

/// A place for one piece.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Slot {
    pub centre: Vec2,
    /// In degrees.
    pub yaw: f32,
}

impl Slot {
    /// Every centre is a whole number of half cells.
    pub fn key(&self) -> IVec2 {
        (self.centre * 2.0).round().as_ivec2()
    }
}

impl Default for Grid {
    fn default() -> Self {
        Self { size: 1.0, height: 0.0, origin: Vec2::ZERO, anchor: Anchor::Cells, turns: 0 }
    }
}

impl Grid {
    pub fn in_cells(&self, point: Vec3) -> Vec2 {
        (point.xz() - self.origin) / self.size
    }

    pub fn in_world(&self, cells: Vec2) -> Vec3 {
        (cells * self.size + self.origin).extend(self.height).xzy()
    }

    /// From a piece's origin to the point of it that goes on a slot's centre, before it is turned.
    fn pivot_to_centre(&self, footprint: &Footprint) -> Vec3 {
        let size = footprint.size();
        let half_cell = self.size / 2.0;
        let mut offset = Vec3::ZERO;
        for axis in [0, 2] {
            let centre = footprint.centre()[axis];
            // A wall's origin is on its line, even where the wall itself is to one side.
            let is_across_edge =
                self.anchor == Anchor::Edges && size[axis] < size[2 - axis] && centre.abs() < half_cell * 0.6;
            if centre.abs() > size[axis] / 4.0 && !is_across_edge {
                let on_grid = (centre / half_cell).round() * half_cell;
                offset[axis] = if (on_grid - centre).abs() < size[axis] / 8.0 { on_grid } else { centre };
            }
        }
        offset
    }

    /// Where a piece's origin goes.
    pub fn position(&self, slot: Slot, footprint: &Footprint) -> Vec3 {
        self.in_world(slot.centre) - Quat::from_rotation_y(slot.yaw.to_radians()) * self.pivot_to_centre(footprint)
    }

    /// Moves the grid so that a piece which stands in the scene is in one of its slots.
    pub fn fit_to(&mut self, footprint: &Footprint, position: Vec3, yaw: f32) {
        let quarters = (yaw / 90.0).round() as i32;
        self.height = position.y;
        self.turns = if self.anchor == Anchor::Edges { 0 } else { quarters };
        if footprint.form() == Form::Prop {
            return;
        }
        let centre = position + Quat::from_rotation_y(yaw.to_radians()) * self.pivot_to_centre(footprint);
        let layout = Layout { grid: *self, footprint: *footprint };
        let at = self.in_cells(centre);
        let slot = match self.anchor {
            Anchor::Edges => layout.edge(at, usize::from((quarters % 2 != 0) != layout.is_long_in_z())),
            Anchor::Cells | Anchor::Corners => layout.single(at),
        };
        self.origin += centre.xz() - self.in_world(slot.centre).xz();
    }
}

/// Lays one size of piece out on a grid.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub grid: Grid,
    pub footprint: Footprint,
}

impl Layout {
    fn is_long_in_z(&self) -> bool {
        self.footprint.size().z > self.footprint.size().x
    }

    /// How many cells a piece covers each way, once it is turned.
    pub fn span(&self) -> Vec2 {
        let span = (self.footprint.size().xz() / self.grid.size).round().max(Vec2::ONE);
        match self.grid.anchor {
            Anchor::Edges => Vec2::splat(span.max_element()),
            _ if self.grid.turns % 2 != 0 => span.yx(),
            _ => span,
        }
    }

    /// The slot on the line that is nearest to a point, of those that run along an axis. It faces the point.
    fn edge(&self, at: Vec2, along: usize) -> Slot {
        let across = 1 - along;
        let length = self.span().x;
        let mut centre = at.round();
        centre[along] = (at[along] - length / 2.0).round() + length / 2.0;
        self.facing(centre, Vec2::AXES[across] * (at[across] - centre[across]).signum())
    }

    fn facing(&self, centre: Vec2, front: Vec2) -> Slot {
        let quarters = (front.x.atan2(front.y).to_degrees() / 90.0).round() as i32;
        // A wall must stay on its edge, so turning it turns it right round.
        slot(centre, quarters + self.grid.turns * 2 + i32::from(self.is_long_in_z()))
    }

    /// The axis of the grid line that is nearest to a point.
    pub fn nearest_line(at: Vec2) -> usize {
        let away = (at - at.round()).abs();
        usize::from(away.x < away.y)
    }

    pub fn single(&self, at: Vec2) -> Slot {
        let half = self.span() / 2.0;
        match self.grid.anchor {
            Anchor::Cells => slot((at - half).round() + half, self.grid.turns),
            Anchor::Corners => slot(at.round(), self.grid.turns),
            Anchor::Edges => self.edge(at, Self::nearest_line(at)),
        }
    }

    /// The slot at a point, in a stroke that began elsewhere. Pieces that cover several cells must not overlap.
    pub fn next(&self, from: Vec2, at: Vec2) -> Slot {
        let mut slot = self.single(at);
        if self.grid.anchor != Anchor::Edges {
            slot.centre = self.single(from).centre + self.steps(self.single(from), at) * self.span();
        } else {
            let along = Self::nearest_line(at);
            let first = self.edge(from, along);
            slot.centre[along] = first.centre[along] + self.steps(first, at)[along] * self.span().x;
        }
        slot
    }

    /// How many pieces it is from a slot to a point.
    fn steps(&self, first: Slot, to: Vec2) -> Vec2 {
        ((to - first.centre) / self.span()).round()
    }

    pub fn line(self, from: Vec2, to: Vec2) -> impl Iterator<Item = Slot> {
        let mut first = self.single(from);
        let mut steps = self.steps(first, to);
        if self.grid.anchor == Anchor::Edges {
            let along =
                if from.distance(to) < 0.5 { Self::nearest_line(from) } else { (to - from).abs().max_position() };
            first = self.edge(from, along);
            steps = self.steps(first, to) * Vec2::AXES[along];
        }
        let count = steps.abs().max_element();
        (0..=count as u32).map(move |step| Slot {
            centre: first.centre + (steps * step as f32 / count.max(1.0)).round() * self.span(),
            ..first
        })
    }

    /// A filled rectangle, or on edges the outline of one, facing in.
    pub fn rectangle(self, from: Vec2, to: Vec2) -> Box<dyn Iterator<Item = Slot>> {
        if self.grid.anchor != Anchor::Edges {
            let first = self.single(from);
            let steps = self.steps(first, to);
            let stride = steps.signum() * self.span();
            let cell =
                move |x: u32, y: u32| Slot { centre: first.centre + Vec2::new(x as f32, y as f32) * stride, ..first };
            let counts = steps.abs().as_uvec2();
            return Box::new((0..=counts.y).flat_map(move |y| (0..=counts.x).map(move |x| cell(x, y))));
        }
        if from.distance(to) < 0.5 {
            return Box::new(std::iter::once(self.single(from)));
        }
        let length = self.span().x;
        let least = from.min(to).floor();
        let counts = ((from.max(to).floor() + 1.0 - least) / length).ceil();
        let side = move |(along, is_far): (usize, bool)| {
            let inward = Vec2::AXES[1 - along];
            let (corner, front) = if is_far { (least + inward * counts * length, -inward) } else { (least, inward) };
            let centre = move |index: u32| corner + Vec2::AXES[along] * (index as f32 + 0.5) * length;
            (0..counts[along] as u32).map(move |index| self.facing(centre(index), front))
        };
        Box::new([(0, false), (1, true), (0, true), (1, false)].into_iter().flat_map(side))
    }
}

fn slot(centre: Vec2, quarters: i32) -> Slot {
    Slot { centre, yaw: [0.0, 90.0, 180.0, -90.0][quarters.rem_euclid(4) as usize] }
}
