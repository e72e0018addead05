//! What the Scene view shows of the clip that is previewed: the paths of what it moves, and that it is on.

use super::Scope;
use crate::ui::commands::Queue;
use crate::ui::kit::theme;
use crate::ui::kit::widgets::{self, Look};
use cuelight_runtime::world::EntityKey;
use eframe::egui::{Rect, StrokeKind, Ui, vec2};
use lucide_icons::Icon;

/// At most this many paths are drawn.
const MAX_PATHS: usize = 12;

pub(super) fn show(ui: &mut Ui, scope: &Scope, queue: &mut Queue) {
    let Scope { work, projector, .. } = *scope;
    let session = work.clips();
    if !session.is_previewing() || !work.is_editing() {
        return;
    }
    let Some(open) = session.open() else { return };
    let world = work.world();
    let painter = &ui.painter_at(projector.rect);

    let selected = work.selection().ids().iter().rev().filter_map(|id| world.by_id(id)).take(MAX_PATHS);
    let mut entities: Vec<EntityKey> = selected.collect();
    let selected_count = entities.len();
    for (_, binding) in open.bound().filter(|(_, binding)| binding.place.in_transform().is_some()) {
        if entities.len() < MAX_PATHS && !entities.contains(&binding.place.entity) {
            entities.push(binding.place.entity);
        }
    }
    for (index, entity) in entities.into_iter().enumerate() {
        let Some(path) = open.motion_path(world, entity) else { continue };
        let color = theme::ACCENT_TEXT.gamma_multiply(if index < selected_count { 1.0 } else { 0.5 });
        for segment in path.points.windows(2).filter_map(|pair| projector.project_segment(pair[0], pair[1])) {
            painter.line_segment(segment, (2.0, color));
        }
        for key in path.keys.iter().filter_map(|&key| projector.project(key)) {
            painter.circle(key, 4.0, color, (1.0, theme::PANEL));
        }
    }

    let (verb, color) =
        if session.is_recording() { ("Recording", theme::RECORDING) } else { ("Previewing", theme::ACCENT) };
    painter.rect_stroke(projector.rect, 0, (2.0, color), StrokeKind::Inside);
    let text = format!("{verb} {} at {:.2} s", open.file.name, session.time());
    let size = vec2(widgets::text_width(ui, &text, theme::body()) + 40.0, theme::ROW);
    let banner = Rect::from_min_size(projector.rect.center_bottom() - vec2(size.x / 2.0, size.y), size);
    painter.rect_filled(banner, theme::RADIUS, color);
    widgets::paint_text(ui, banner.with_min_x(banner.left() + 10.0), &text, theme::body(), theme::STRONG);
    if widgets::icon_button(&mut widgets::from_right(ui, banner.shrink(2.0)), Icon::X, "End the preview", Look::Plain)
        .clicked()
    {
        queue.later(|work| work.clips_mut().set_previewing(false));
    }
}
