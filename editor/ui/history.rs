//! The list of the document's undo steps. A click goes to the state after one.

use super::queue::Queue;
use super::{theme, widgets};
use crate::workspace::Workspace;
use eframe::egui::{ScrollArea, Ui};
use lucide_icons::Icon;

pub fn ui(ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
    let history = &work.document().history;
    let labels: Vec<(&str, &str)> = [("As opened", "")]
        .into_iter()
        .chain(history.done.iter().chain(history.undone.iter().rev()).map(|it| (&*it.label, &*it.subject)))
        .collect();
    widgets::rows(ui, ScrollArea::vertical().stick_to_bottom(true), labels.len(), |ui, steps| {
        let (icon, remark) = if steps > history.done.len() {
            (Icon::CircleDashed, "undone")
        } else {
            (Icon::CircleDot, labels[steps].1)
        };
        if widgets::item(ui, Some((icon, theme::SUBDUED)), labels[steps].0, remark, steps == history.done.len())
            .clicked()
        {
            queue.later(move |work| {
                if work.is_editing() {
                    work.travel(steps)
                }
            });
        }
    });
}
