//! A stroke that drops props on whatever surfaces it passes over.

use super::brush::ScatterSettings;
use super::{Laid, MAX_STROKE, Palette};
use crate::ui::panels::scene::Scope;
use crate::ui::panels::scene::press::path_between;
use crate::ui::panels::scene::surfaces::Spot;
use cuelight_runtime::glam::{Vec2, Vec3, Vec3Swizzles};
use eframe::egui::Pos2;

pub(super) struct ScatterStroke {
    settings: ScatterSettings,
    reached: Pos2,
    /// A stroke keeps to walls or to floors, as it began.
    is_on_walls: Option<bool>,
    pub laid: Vec<Laid>,
    /// Where the pointer was for the last prop.
    last_point: Option<Vec3>,
}

fn radius_of(palette: &Palette, prop: &Laid) -> f32 {
    palette.pieces[prop.piece].footprint.size().xz().max_element() * prop.scale / 2.0
}

impl ScatterStroke {
    pub fn new(scope: &Scope, palette: &Palette, settings: ScatterSettings, from: Pos2) -> Self {
        let mut stroke = Self { settings, reached: from, is_on_walls: None, laid: Vec::new(), last_point: None };
        stroke.try_at(scope, palette, from);
        stroke
    }

    pub fn extend_to(&mut self, scope: &Scope, palette: &Palette, to: Pos2) {
        if to != self.reached {
            for pointer in path_between(std::mem::replace(&mut self.reached, to), to) {
                self.try_at(scope, palette, pointer);
            }
        }
    }

    fn try_at(&mut self, scope: &Scope, palette: &Palette, pointer: Pos2) {
        let Some(mut spot) = scope.surfaces().spot_at(pointer, |_| true) else { return };
        let point = spot.point;
        let is_on_wall = spot.is_on_wall();
        if *self.is_on_walls.get_or_insert(is_on_wall) != is_on_wall || self.laid.len() >= MAX_STROKE {
            return;
        }
        let ScatterSettings { sizes: [least, greatest], spread, gap } = self.settings;
        let mut random = palette.random(self.laid.len() as u64);
        let piece = random.usize(..palette.pieces.len());
        let scale = ((least + (greatest - least) * random.f32()) * 100.0).round() / 100.0;
        // What hangs on a wall is a fitting, which keeps its size and its line.
        let scale = if is_on_wall { 1.0 } else { scale };
        let mut prop = Laid { piece, position: point, yaw: random.i32(-179..=180) as f32, scale };
        let radius = radius_of(palette, &prop);
        if let Some(last) = self.last_point {
            if last.distance(point) < radius + gap {
                return;
            }
            let offset = Vec2::from_angle(random.f32() * std::f32::consts::TAU) * random.f32().sqrt() * spread;
            if !is_on_wall && let Some(beside) = spot_beside(scope, &spot, offset) {
                spot = beside;
            }
        }
        let footprint = &palette.pieces[piece].footprint;
        let landing = spot.landing(&[footprint.least * scale, footprint.greatest * scale].into(), None, true);
        prop.position = landing.position;
        prop.yaw = landing.yaw.unwrap_or(prop.yaw);
        let is_clear =
            |other: &Laid| other.position.distance(prop.position) >= radius + radius_of(palette, other) + gap;
        if self.laid.iter().all(is_clear) {
            self.laid.push(prop);
            self.last_point = Some(point);
        }
    }
}

/// The spot a little way along the same surface, unless a wall, a ledge or a drop is in the way.
fn spot_beside(scope: &Scope, spot: &Spot, offset: Vec2) -> Option<Spot> {
    const HEADROOM: f32 = 0.5;
    let list = &scope.contents.list;
    let along = offset.extend(0.0).xzy().reject_from(spot.normal);
    let above = spot.point + Vec3::Y * HEADROOM;
    if list.cast(above, along.try_normalize()?, |_| true).is_some_and(|hit| hit.distance < along.length() + HEADROOM) {
        return None;
    }
    let beside = match list.cast(above + along, Vec3::NEG_Y, |_| true) {
        Some(hit) => scope.surfaces().spot_of(&hit, Vec3::NEG_Y),
        None => Spot::on_ground((above + along).with_y(0.0)),
    };
    ((beside.point.y - (spot.point + along).y).abs() < HEADROOM && !beside.is_on_wall()).then_some(beside)
}
