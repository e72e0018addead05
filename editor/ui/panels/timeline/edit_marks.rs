//! The marks on the ruler that show where the designer has edited the running game.

use super::ruler::Axis;
use crate::play::Run;
use crate::ui::kit::format::grouped;
use crate::ui::kit::{theme, widgets};
use eframe::egui::accesskit::Role;
use eframe::egui::{Rect, Response, Sense, Shape, Ui, pos2, vec2};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

const RADIUS: f32 = 4.5;
const MAX_LISTED: usize = 12;

/// Marks that would overlap are drawn as one. Returns whether the pointer is over a mark.
pub(super) fn show(ui: &Ui, run: &Run, ruler: &Response, axis: Axis) -> bool {
    let painter = ui.painter_at(ruler.rect);
    let mut is_hovered = false;
    let mut next = axis.from.max(0.0) as u32;
    while let Some(frame) = run.tape().first_edited_frame(next..=axis.to as u32) {
        let centre = pos2(axis.middle_of_frame(frame), ruler.rect.bottom() - RADIUS);
        let last_covered = frame.max(axis.time(centre.x + RADIUS * 2.0) as u32);
        let corners = [vec2(0.0, -RADIUS), vec2(RADIUS, 0.0), vec2(0.0, RADIUS), vec2(-RADIUS, 0.0)];
        let corners = corners.map(|corner| centre + corner).into();
        painter.add(Shape::convex_polygon(corners, theme::PLAYING, (1.0, theme::BAR)));
        let area = Rect::from_center_size(centre, vec2(RADIUS, RADIUS) * 3.0);
        let mark = ui.interact(area, ruler.id.with(("edit", frame)), Sense::hover());
        let title = format!("Live edit, frame {}", grouped(frame.into()));
        widgets::name(&mark, Role::Image, &title);
        is_hovered |= mark.contains_pointer();
        mark.on_hover_ui(|ui| {
            ui.strong(title);
            list_edits(ui, run, frame..=last_covered);
        });
        next = last_covered.saturating_add(1);
    }
    is_hovered
}

/// A drag sets one value many times, so only the last is listed.
fn list_edits(ui: &mut Ui, run: &Run, frames: RangeInclusive<u32>) {
    let latest: BTreeMap<_, _> =
        run.tape().edits_in(frames).map(|edit| ((&edit.entity, edit.component, &edit.path), edit)).collect();
    let world = run.history().present().world();
    for edit in latest.values().take(MAX_LISTED) {
        let entity = world.by_id(&edit.entity).map_or("A destroyed entity".into(), |key| world.path(key));
        ui.label(format!("{entity}  ·  {} = {}", edit.path.join("."), edit.value));
    }
    if latest.len() > MAX_LISTED {
        ui.weak(format!("and {} more", latest.len() - MAX_LISTED));
    }
}
