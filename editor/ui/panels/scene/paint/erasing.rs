//! A stroke that removes pieces. It takes only those of the form that it meets first, so that clearing a floor of its
//! props leaves the floor.

use super::brush::Mode;
use crate::ui::panels::scene::Scope;
use crate::ui::panels::scene::piece::{Footprint, Form, placed_piece};
use crate::ui::panels::scene::press::path_between;
use crate::ui::panels::scene::selecting::is_unlocked;
use cuelight_runtime::glam::Vec3;
use cuelight_runtime::schema::Id;
use cuelight_runtime::world::EntityKey;
use eframe::egui::Pos2;
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) struct EraseStroke {
    mode: Mode,
    from: Pos2,
    reached: Pos2,
    /// The form of the first piece that was met, and the point on it.
    first: Option<(Form, Vec3)>,
    forms: FxHashMap<EntityKey, Form>,
    pub pieces: FxHashSet<Id>,
}

impl EraseStroke {
    pub fn new(scope: &Scope, mode: Mode, from: Pos2) -> Self {
        let mut stroke =
            Self { mode, from, reached: from, first: None, forms: FxHashMap::default(), pieces: FxHashSet::default() };
        stroke.take_at(scope, from);
        stroke
    }

    pub fn extend_to(&mut self, scope: &Scope, to: Pos2) {
        let reached = std::mem::replace(&mut self.reached, to);
        if reached == to {
            return;
        }
        if self.mode == Mode::Rectangle
            && let Some((_, corner)) = self.first
        {
            let Some(opposite) = scope.surfaces().on_level(to, corner.y) else { return };
            self.pieces.clear();
            // The slab is thick enough to take in the dips of a bumpy floor.
            let region = [corner.min(opposite) - Vec3::Y * 0.05, corner.max(opposite) + Vec3::Y * 0.05];
            for key in scope.contents.list.entities_within(region) {
                self.take(scope, key, corner);
            }
            return;
        }
        if self.mode == Mode::Line {
            self.pieces.clear();
            self.take_at(scope, self.from);
        }
        for pointer in path_between(if self.mode == Mode::Line { self.from } else { reached }, to) {
            self.take_at(scope, pointer);
        }
    }

    fn take_at(&mut self, scope: &Scope, pointer: Pos2) {
        if let Some(hit) = scope.surfaces().hit_at(pointer, |key| is_unlocked(scope, key)) {
            self.take(scope, hit.entity, hit.point);
        }
    }

    fn take(&mut self, scope: &Scope, part: EntityKey, point: Vec3) {
        if !is_unlocked(scope, part) {
            return;
        }
        let Some((key, _)) = placed_piece(scope.work, part) else { return };
        let form = *self.forms.entry(key).or_insert_with(|| Footprint::of_entity(scope.work, key).form());
        if self.first.get_or_insert((form, point)).0 == form {
            self.pieces.insert(scope.work.world()[key].id.clone());
        }
    }
}
