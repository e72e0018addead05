//! Replacing a missing file.

use crate::ui::commands::Queue;
use crate::ui::kit::picker::Choice;
use crate::ui::kit::widgets::{Look, from_right, paint_icon, paint_text};
use crate::ui::kit::{picker, theme, widgets};
use crate::workspace::Workspace;
use cuelight_runtime::base::ProjectPath;
use eframe::egui::accesskit::Role;
use eframe::egui::{Ui, vec2};
use lucide_icons::Icon;

/// Says that a file is missing, and offers others in its place.
pub fn relink_row(ui: &mut Ui, work: &Workspace, queue: &mut Queue, missing: &ProjectPath) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW + 4.0));
    let controls = rect.with_max_x(rect.right().min(rect.left() + 560.0)).shrink2(vec2(theme::PADDING, 3.0));
    let button = from_right(ui, controls)
        .add_enabled_ui(work.is_editing(), |ui| widgets::button(ui, Some(Icon::Link), "Relink…", Look::Filled))
        .inner;
    widgets::name(&button, Role::Button, &format!("Relink {missing}"));
    paint_icon(ui, rect.left_center() + vec2(theme::PADDING + 7.0, 0.0), Icon::FileX, theme::ERROR);
    let text_rect = rect.with_min_x(rect.left() + 32.0).with_max_x(button.rect.left() - 6.0);
    paint_text(ui, text_rect, &format!("{missing} is missing"), theme::body(), theme::ERROR);
    let choice = |path: &ProjectPath| {
        Choice::new(path.clone(), path.as_str()).remark(if path.file_name() == missing.file_name() {
            "same name"
        } else {
            ""
        })
    };
    if let Some(replacement) =
        picker::popup(&button, 340.0, || work.catalog().candidates_for(missing).into_iter().map(choice))
    {
        let missing = missing.clone();
        queue.later(move |work| work.actions().relink(&missing, &replacement));
    }
}
