//! The question at Stop: which edits from Play to make in the scene.

use crate::ui::commands::Queue;
use crate::ui::kit::modal::Modal;
use crate::ui::kit::widgets::{from_left, paint_icon, paint_text, text_width};
use crate::ui::kit::{theme, widgets};
use crate::workspace::{PendingEdit, Workspace};
use eframe::egui::accesskit::Role;
use eframe::egui::{self, ScrollArea, Ui, WidgetInfo, pos2, vec2};
use lucide_icons::Icon;

const ROW_HEIGHT: f32 = 40.0;
const ARROW_WIDTH: f32 = 24.0;

#[derive(Clone, Copy)]
enum Answer {
    Keep,
    Discard,
}

pub(super) fn show(ctx: &egui::Context, work: &Workspace, queue: &mut Queue) {
    let edits = work.session().pending_edits().all();
    let modal = Modal::new("Keep your edits from Play?")
        .button("Keep ticked", Answer::Keep)
        .button("Discard all", Answer::Discard);
    let answer = modal.show(ctx, |ui| {
        widgets::subdued(ui, "These are your own changes. What the game itself changed is not listed.");
        ui.spacing_mut().item_spacing.y = 4.0;
        ScrollArea::vertical().max_height(300.0).show_rows(ui, ROW_HEIGHT, edits.len(), |ui, visible| {
            for index in visible {
                if row(ui, &edits[index]) {
                    queue.later(move |work| work.session_mut().pending_edits_mut().toggle(index));
                }
            }
        });
    });
    match answer {
        Some(Answer::Keep) => queue.later(Workspace::keep_ticked_edits),
        Some(Answer::Discard) => queue.later(|work| work.session_mut().pending_edits_mut().discard()),
        None => {}
    }
}

/// A checkbox that names the field, over its old and its new value. Returns whether it was clicked.
fn row(ui: &mut Ui, pending: &PendingEdit) -> bool {
    let PendingEdit { place, old, new, edit, is_ticked } = pending;
    let reason = edit.as_ref().err().map(|reason| format!("  ({reason})")).unwrap_or_default();
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
    let (top, bottom) = rect.split_top_bottom_at_fraction(0.5);
    let checkbox = |ui: &mut Ui| widgets::checkbox(ui, Some(*is_ticked), &format!("{place}{reason}"));
    let checkbox = from_left(ui, top).add_enabled_ui(edit.is_ok(), checkbox).inner;
    let whole = format!("{place}: {old} → {new}{reason}");
    checkbox.widget_info(|| WidgetInfo::selected(Role::CheckBox, edit.is_ok(), *is_ticked, &whole));

    let values = bottom.with_min_x(rect.left() + 21.0);
    let room = values.width() - ARROW_WIDTH;
    let old_room = (room - text_width(ui, new, theme::code()) - 1.0).max(room / 2.0);
    let old_end = paint_text(ui, values.with_max_x(values.left() + old_room), old, theme::code(), theme::SUBDUED);
    paint_icon(ui, pos2(old_end + ARROW_WIDTH / 2.0, values.center().y), Icon::ArrowRight, theme::FAINT);
    let color = if *is_ticked { theme::ACCENT_TEXT } else { theme::SUBDUED };
    paint_text(ui, values.with_min_x(old_end + ARROW_WIDTH), new, theme::code(), color);
    checkbox.on_hover_text(&whole).on_disabled_hover_text(&whole).clicked()
}
