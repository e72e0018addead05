//! A stroke that lays pieces on the grid.

use super::brush::Mode;
use super::grid::{Anchor, Grid, Layout, Slot};
use super::{Laid, MAX_STROKE, Palette};
use crate::ui::panels::scene::Scope;
use crate::ui::panels::scene::contents::bounds;
use crate::ui::panels::scene::piece::{Footprint, Form, placed_piece};
use crate::ui::panels::scene::selecting::is_unlocked;
use cuelight_runtime::assets::shape::bounds_of;
use cuelight_runtime::glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use cuelight_runtime::schema::Id;
use cuelight_runtime::world::EntityKey;
use eframe::egui::Pos2;
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) struct GridStroke {
    layout: Layout,
    mode: Mode,
    from: Vec2,
    /// The last point of a freehand path that has been looked at.
    reached: Vec2,
    slots: Vec<Slot>,
    taken: FxHashSet<IVec2>,
}

impl GridStroke {
    pub fn new(layout: Layout, mode: Mode, from: Vec3) -> Self {
        let from = layout.grid.in_cells(from);
        let first = layout.single(from);
        Self { layout, mode, from, reached: from, slots: vec![first], taken: [first.key()].into_iter().collect() }
    }

    pub fn extend_to(&mut self, point: Vec3) {
        let to = self.layout.grid.in_cells(point);
        match self.mode {
            Mode::Line => self.slots = self.layout.line(self.from, to).take(MAX_STROKE + 1).collect(),
            Mode::Rectangle => self.slots = self.layout.rectangle(self.from, to).take(MAX_STROKE + 1).collect(),
            Mode::Single | Mode::Scatter => self.follow(to),
        }
    }

    fn follow(&mut self, to: Vec2) {
        const STEP: f32 = 0.25;
        let from = self.reached;
        let direction = (to - from).normalize_or_zero();
        for step in 1..=((from.distance(to) / STEP) as usize).min(MAX_STROKE * 4) {
            self.reached = from + direction * STEP * step as f32;
            // A path along one line crosses others, and must not put walls on those.
            let is_crossing = Layout::nearest_line(self.reached) != direction.abs().max_position();
            let slot = self.layout.next(self.from, self.reached);
            if !(self.layout.grid.anchor == Anchor::Edges && is_crossing) && self.taken.insert(slot.key()) {
                self.slots.push(slot);
            }
        }
    }

    /// How many cells the stroke reaches each way.
    pub fn extent(&self) -> Vec2 {
        let corners = self.slots.iter().map(|slot| [slot.centre; 2]);
        let [least, greatest] = corners.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default();
        greatest - least + if self.layout.grid.anchor == Anchor::Edges { Vec2::ZERO } else { self.layout.span() }
    }

    pub fn laid(&self, palette: &Palette) -> Vec<Laid> {
        let lay = |&slot: &Slot| {
            let key = slot.key();
            let piece =
                palette.random(u64::from(key.x as u32) << 32 | u64::from(key.y as u32)).usize(..palette.pieces.len());
            let position = self.layout.grid.position(slot, &palette.pieces[piece].footprint);
            Laid { piece, position, yaw: slot.yaw, scale: 1.0 }
        };
        self.slots.iter().map(lay).collect()
    }
}

/// The point on the grid that the pointer means. For walls, a wall under it stands for its own edge and the way that
/// it faces, and not for the floor that it hides.
pub(super) fn point_at(scope: &Scope, grid: &Grid, pointer: Pos2) -> Option<Vec3> {
    let world = scope.work.world();
    if grid.anchor == Anchor::Edges
        && let Some(hit) = scope.surfaces().hit_at(pointer, |_| true)
        && let Some((key, _)) = placed_piece(scope.work, hit.entity)
        && (world.world_position(key).y - grid.height).abs() < grid.size * 0.01
        && let footprint = Footprint::of_entity(scope.work, key)
        && footprint.form() == Form::Wall
    {
        let own_front = if footprint.size().z > footprint.size().x { Vec3::NEG_X } else { Vec3::Z };
        let front = world.world_rotation(key) * own_front;
        let off_line = (hit.point - world.world_position(key)).dot(front);
        return Some(hit.point + front * (grid.size * 0.01 - off_line));
    }
    scope.surfaces().on_level(pointer, grid.height)
}

/// For each new piece, the one in the scene that fills the same place, as a wall does where a doorway is painted.
pub(super) fn displaced(scope: &Scope, palette: &Palette, laid: &[Laid], cell_size: f32) -> Vec<Option<Id>> {
    let work = scope.work;
    let world = work.world();
    let boxes: Vec<[Vec3; 2]> = laid.iter().map(|it| it.bounds(palette)).collect();
    let region = bounds_of(boxes.iter().flatten().copied()).unwrap_or_default();
    let key_of = |[least, greatest]: [Vec3; 2]| ((least + greatest).xz() / cell_size).round().as_ivec2();

    let nearby = scope.contents.list.entities_within(region).into_iter().filter(|&key| is_unlocked(scope, key));
    let nearby: FxHashSet<EntityKey> = nearby.filter_map(|key| Some(placed_piece(work, key)?.0)).collect();
    let mut by_place: FxHashMap<IVec2, Vec<(EntityKey, [Vec3; 2])>> = FxHashMap::default();
    for key in nearby {
        // What the scene has put under a piece, such as a torch on a wall, is no part of its size.
        let is_part = |child: &EntityKey| work.scene().tree().get(&world[*child].id).is_none();
        let parts: Vec<EntityKey> = world.children(key).filter(is_part).collect();
        let own = if parts.is_empty() || !world.shapes_of(work.assets(), key).is_empty() { vec![key] } else { parts };
        if let Some(bounds) = bounds(work, &own, false) {
            by_place.entry(key_of(bounds)).or_default().push((key, bounds));
        }
    }

    let mut found = Vec::new();
    for (new, [least, greatest]) in laid.iter().zip(boxes) {
        let tolerance = (greatest - least).xz().max_element() * 0.1;
        let is_alike = |&(key, old): &(EntityKey, [Vec3; 2])| {
            (world.world_position(key).y - new.position.y).abs() < tolerance * 0.1
                && old[0].xz().abs_diff_eq(least.xz(), tolerance)
                && old[1].abs_diff_eq(greatest, tolerance)
        };
        // A grid that has been moved may put the middle of a piece at the border between two keys.
        let mut keys = (0..9).map(|index| key_of([least, greatest]) + IVec2::new(index % 3 - 1, index / 3 - 1));
        found.push(keys.find_map(|place| {
            let candidates = by_place.get_mut(&place)?;
            let (key, _) = candidates.swap_remove(candidates.iter().position(is_alike)?);
            Some(world[key].id.clone())
        }));
    }
    found
}
