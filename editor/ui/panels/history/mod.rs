//! The History panel: the scene's undo steps. Clicking one undoes or redoes up to it.

use crate::documents::Direction;
use crate::ui::commands::Queue;
use crate::ui::kit::{theme, widgets};
use crate::workspace::Workspace;
use eframe::egui::{ScrollArea, Ui};
use lucide_icons::Icon;

pub fn ui(ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
    let history = work.scene().history();
    let steps = history.steps(Direction::Undo).iter().chain(history.steps(Direction::Redo).iter().rev());
    let mut rows = vec![("As opened", "")];
    rows.extend(steps.map(|step| (&*step.info.label, &*step.info.subject)));
    let current = history.done_count();
    widgets::rows(ui, ScrollArea::vertical().stick_to_bottom(true), rows.len(), |ui, index| {
        let (label, subject) = rows[index];
        let is_undone = index > current;
        let icon = if is_undone { Icon::CircleDashed } else { Icon::CircleDot };
        let remark = if is_undone { "undone" } else { subject };
        if widgets::item(ui, Some((icon, theme::SUBDUED)), label, remark, index == current).clicked() {
            queue.later(move |work| {
                if work.is_editing() {
                    work.actions().go_to_step(index);
                }
            });
        }
    });
}
