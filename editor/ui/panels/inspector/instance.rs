//! What the Inspector says about a prefab instance as a whole.

use crate::documents::scene::{DifferenceRow, owner_of};
use crate::ui::commands::{EditCommand, FileCommand, Queue};
use crate::ui::kit::widgets::{Look, from_left, from_right, paint_text};
use crate::ui::kit::{theme, widgets};
use crate::workspace::Workspace;
use cuelight_runtime::base::ProjectPath;
use cuelight_runtime::schema::Id;
use eframe::egui::accesskit::Role;
use eframe::egui::{Sense, Ui, vec2};
use lucide_icons::Icon;

/// A link to the prefab that an entity is an instance of, or a part of.
pub(super) fn header(ui: &mut Ui, work: &Workspace, queue: &mut Queue, id: &str) {
    let instance = owner_of(id);
    let Some(prefab) = work.scene().tree().get(instance).and_then(|def| def.prefab()) else { return };
    let is_root = instance == id;
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), 30.0));
    let right = &mut from_right(ui, rect.shrink2(vec2(3.0, 3.0)));
    if is_root {
        queue.icon_button(right, work, EditCommand::Unpack, Look::Plain);
    }
    let left = &mut from_left(ui, rect.shrink2(vec2(2.0, 3.0)).with_max_x(right.cursor().right()));
    let path = ProjectPath::new(prefab);
    let name = path.as_ref().map_or(prefab, ProjectPath::file_name);
    let label = format!("{} of {}", if is_root { "An instance" } else { "A part" }, name);
    if widgets::button(left, Some(Icon::Package), &label, Look::Link).on_hover_text(format!("Open {prefab}")).clicked()
    {
        queue.push(FileCommand::OpenScene(prefab.into()));
    }
}

/// Lists every way in which an instance and its parts differ from their prefab.
pub(super) fn overrides(ui: &mut Ui, work: &Workspace, queue: &mut Queue, id: &Id) {
    let differences = work.scene().differences(id);
    if !differences.is_empty() {
        widgets::section(ui, Icon::GitCompareArrows, "Overrides");
    }
    for (index, DifferenceRow { difference, text, has_effect }) in differences.into_iter().enumerate() {
        let text = if has_effect { text } else { format!("Target gone: {text}") };
        let color = if has_effect { theme::TEXT } else { theme::WARNING };
        let icon = if has_effect { Icon::Undo2 } else { Icon::Trash };
        let rect = widgets::row(ui, &text, false, Sense::hover()).on_hover_text(&text).rect;
        let text_rect = rect.shrink2(vec2(theme::PADDING, 0.0)).with_max_x(rect.right() - 28.0);
        paint_text(ui, text_rect, &text, theme::body(), color);
        let end = &mut from_right(ui, rect.shrink2(vec2(3.0, 2.0)));
        let button = end.push_id(index, |ui| widgets::icon_button(ui, icon, "Remove this override", Look::Plain)).inner;
        widgets::name(&button, Role::Button, &format!("Give up {text}"));
        if button.clicked() {
            let id = id.clone();
            queue.edit(move |document| document.discard_difference(&id, difference));
        }
    }
}
