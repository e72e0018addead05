//! What the Inspector says about a prefab instance as a whole.

use super::commands::Command;
use super::queue::Queue;
use super::widgets::{self, Look, from_left, from_right, paint_text};
use super::{inspector, theme};
use crate::document::owner_of;
use crate::timeline::file_name;
use crate::workspace::Workspace;
use cuelight_runtime::schema::Id;
use eframe::egui::accesskit::Role;
use eframe::egui::{Sense, Ui, vec2};
use lucide_icons::Icon;

/// The prefab that an entity is, or is a part of.
pub fn header(ui: &mut Ui, work: &Workspace, queue: &mut Queue, id: &str) {
    let owner = owner_of(id);
    let Some(prefab) = work.document().tree().get(owner).and_then(|def| def.prefab()) else { return };
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), 30.0));
    let right = &mut from_right(ui, rect.shrink2(vec2(3.0, 3.0)));
    if owner == id {
        queue.icon_button(right, work, Command::Unpack, Look::Plain);
    }
    let left = &mut from_left(ui, rect.shrink2(vec2(2.0, 3.0)).with_max_x(right.cursor().right()));
    let label = format!("{} of {}", if owner == id { "An instance" } else { "A part" }, file_name(prefab));
    let open = widgets::button(left, Some(Icon::Package), &label, Look::Link).on_hover_text(format!("Open {prefab}"));
    queue.commands.extend(open.clicked().then(|| Command::OpenScene(prefab.into())));
}

/// Every difference, wherever in the instance it is.
pub fn differences(ui: &mut Ui, work: &Workspace, queue: &mut Queue, id: &Id) {
    let all = work.document().differences(id);
    if !all.is_empty() {
        inspector::section(ui, Icon::GitCompareArrows, "Overrides");
    }
    for (index, (difference, text, has_effect)) in all.into_iter().enumerate() {
        let text = if has_effect { text } else { format!("Target gone: {text}") };
        let row = widgets::row(ui, &text, false, Sense::hover()).on_hover_text(&text);
        paint_text(
            ui,
            row.rect.shrink2(vec2(theme::PADDING, 0.0)).with_max_x(row.rect.right() - 28.0),
            &text,
            theme::body(),
            if has_effect { theme::TEXT } else { theme::WARNING },
        );
        let end = &mut from_right(ui, row.rect.shrink2(vec2(3.0, 2.0)));
        let button = end
            .push_id(index, |ui| {
                widgets::icon_button(
                    ui,
                    if has_effect { Icon::Undo2 } else { Icon::Trash },
                    "Give up this override",
                    Look::Plain,
                )
            })
            .inner;
        widgets::name(&button, Role::Button, &format!("Give up {text}"));
        if let Some(id) = button.clicked().then(|| id.clone()) {
            queue.edit(move |document| document.discard_difference(&id, difference));
        }
    }
}
