//! The button that keys a field in the open clip, and shows whether the field is animated.

use crate::ui::kit::{theme, widgets};
use crate::workspace::KeyState;
use eframe::egui::accesskit::Role;
use eframe::egui::{Color32, Rect, Sense, Shape, Ui, vec2};

/// Shows the button over the right end of `beside`. Returns whether it was clicked.
pub fn key_button(ui: &Ui, beside: Rect, name: &str, state: KeyState) -> bool {
    let rect = beside.with_min_x(beside.right() - 18.0);
    let response = ui.interact(rect, ui.make_persistent_id(("key", name)), Sense::CLICK);
    let (verb, tooltip, fill, line) = match state {
        KeyState::Still => {
            ("Animate", "Animate this field, with a key at the playhead", Color32::TRANSPARENT, theme::FAINT)
        }
        KeyState::Animated => ("Key", "Animated. Set a key at the playhead", Color32::TRANSPARENT, theme::OUTLINE),
        KeyState::OnKey => ("Unkey", "Delete the key at the playhead", theme::OUTLINE, theme::OUTLINE),
    };
    widgets::name(&response, Role::Button, &format!("{verb} {name}"));
    let line = if response.hovered() { theme::STRONG } else { line };
    let corners =
        [vec2(0.0, -4.5), vec2(4.5, 0.0), vec2(0.0, 4.5), vec2(-4.5, 0.0)].map(|corner| rect.center() + corner);
    ui.painter().add(Shape::convex_polygon(corners.into(), fill, (1.2, line)));
    response.on_hover_text(tooltip).clicked()
}
