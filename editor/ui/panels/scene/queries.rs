//! Draws the physics queries of a frame, and what they found.

use super::overlay::Overlay;
use crate::ui::kit::theme;
use crate::ui::kit::wireframe::{cuboid, round};
use cuelight_runtime::glam::{Affine3A, Quat, Vec3};
use cuelight_runtime::systems::physics::{Cast, QueryRecord, Volume};
use eframe::egui::Color32;

/// A cast that goes on without end is drawn this many metres long.
const MAX_LENGTH: f32 = 1000.0;
/// The length of a hit's normal on screen, in points.
const NORMAL_LENGTH: f32 = 24.0;

pub(super) fn paint(overlay: &Overlay, query: &QueryRecord) {
    let color = |has_hit: bool| if has_hit { theme::QUERY_HIT } else { theme::QUERY_MISS };
    match query {
        QueryRecord::Cast { cast, hits } => {
            path(overlay, cast, color(!hits.is_empty()));
            for &[point, normal] in hits {
                let length = overlay.projector.metres_per_point(point) * NORMAL_LENGTH;
                overlay.bold_lines(vec![vec![point, point + normal * length]], Affine3A::IDENTITY, theme::STRONG);
                mark(overlay, point);
            }
        }
        QueryRecord::Overlap { center, volume, hits } => {
            outline(overlay, *volume, *center, color(!hits.is_empty()));
            for &point in hits {
                mark(overlay, point);
            }
        }
    }
}

fn mark(overlay: &Overlay, point: Vec3) {
    if let Some(center) = overlay.projector.project(point) {
        overlay.painter.circle(center, 3.0, theme::QUERY_HIT, (1.0, theme::PANEL));
    }
}

/// The ray, and a cast's volume where it began and where it stopped.
fn path(overlay: &Overlay, cast: &Cast, color: Color32) {
    let end = cast.origin + cast.direction * cast.length.min(MAX_LENGTH);
    overlay.bold_lines(vec![vec![cast.origin, end]], Affine3A::IDENTITY, color);
    if let Some(volume) = cast.volume {
        outline(overlay, volume, cast.origin, color.gamma_multiply(0.45));
        outline(overlay, volume, end, color);
    }
}

fn outline(overlay: &Overlay, volume: Volume, center: Vec3, color: Color32) {
    let (lines, rotation) = match volume {
        Volume::Sphere { radius } => (round(radius, 0.0, true), Quat::IDENTITY),
        Volume::Box { size, rotation } => (cuboid(size / 2.0), rotation),
        Volume::Capsule { to_cap, radius } => {
            (round(radius, to_cap.length(), true), Quat::from_rotation_arc(Vec3::Y, to_cap.normalize_or(Vec3::Y)))
        }
    };
    overlay.lines(lines, Affine3A::from_rotation_translation(rotation, center), color);
}
