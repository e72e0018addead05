//! Buttons and checkboxes.

use super::{is_highlighted, name, paint_icon, paint_text, text_width};
use crate::ui::kit::theme;
use crate::ui::kit::theme::{CONTROL, RADIUS, ROW};
use eframe::egui::accesskit::Role;
use eframe::egui::{Align2, Color32, CursorIcon, Label, Rect, Response, RichText, Sense, Ui, Vec2, WidgetInfo, vec2};
use lucide_icons::Icon;

#[derive(Clone, Copy, PartialEq)]
pub enum Look {
    /// No fill until it is hovered.
    Plain,
    Filled,
    /// Coloured as a link, for a button that opens something else.
    Link,
    Primary,
    Toggle(bool),
}

/// Paints a button's background and names it. Returns the colour for its text and icon.
fn paint_button(ui: &Ui, response: &Response, look: Look, label: &str) -> Color32 {
    let (fill, color) = match (look, is_highlighted(response)) {
        (Look::Primary, true) => (theme::ACCENT.lerp_to_gamma(theme::STRONG, 0.12), theme::STRONG),
        (Look::Primary, false) => (theme::ACCENT, theme::STRONG),
        (Look::Toggle(true), _) => (theme::SELECTED, theme::STRONG),
        (_, true) => (theme::PRESSED, theme::STRONG),
        (Look::Link, false) => (Color32::TRANSPARENT, theme::ACCENT_TEXT),
        (Look::Filled, false) => (theme::HOVER, theme::TEXT),
        (Look::Plain | Look::Toggle(false), false) => (Color32::TRANSPARENT, theme::TEXT),
    };
    ui.painter().rect_filled(response.rect, RADIUS, fill);
    match look {
        Look::Toggle(on) => response.widget_info(|| WidgetInfo::selected(Role::Button, response.enabled(), on, label)),
        _ => name(response, Role::Button, label),
    }
    color
}

fn button_height(ui: &Ui) -> f32 {
    ROW.min(ui.max_rect().height().max(CONTROL))
}

/// A square button that shows its label as a tooltip.
pub fn icon_button(ui: &mut Ui, icon: Icon, label: &str, look: Look) -> Response {
    let response = ui.allocate_response(Vec2::splat(button_height(ui)), Sense::click());
    let color = paint_button(ui, &response, look, label);
    paint_icon(ui, response.rect.center(), icon, color);
    response.on_hover_text(label).on_disabled_hover_text(label)
}

pub fn button(ui: &mut Ui, icon: Option<Icon>, label: &str, look: Look) -> Response {
    let text_offset = if icon.is_some() { 27.0 } else { 10.0 };
    let size = vec2(text_offset + text_width(ui, label, theme::body()) + 10.0, button_height(ui));
    let response = ui.allocate_response(size, Sense::click());
    let rect = response.rect;
    let color = paint_button(ui, &response, look, label);
    if let Some(icon) = icon {
        paint_icon(ui, rect.left_center() + vec2(15.0, 0.0), icon, color);
    }
    paint_text(ui, rect.with_min_x(rect.left() + text_offset), label, theme::body(), color);
    response
}

/// Wrapped text that can be clicked.
pub fn link(ui: &mut Ui, text: &str) -> Response {
    let label = Label::new(RichText::new(text).color(theme::ACCENT_TEXT)).wrap().sense(Sense::click());
    ui.add(label).on_hover_cursor(CursorIcon::PointingHand)
}

/// A checkbox followed by its label. `None` shows a mix of checked and unchecked.
pub fn checkbox(ui: &mut Ui, is_checked: Option<bool>, label: &str) -> Response {
    let label_width = text_width(ui, label, theme::body()) + 8.0;
    sized_checkbox(ui, is_checked, label, label_width)
}

/// A checkbox whose label is only for screen readers.
pub fn unlabelled_checkbox(ui: &mut Ui, is_checked: Option<bool>, label: &str) -> Response {
    sized_checkbox(ui, is_checked, label, 0.0)
}

fn sized_checkbox(ui: &mut Ui, is_checked: Option<bool>, label: &str, label_width: f32) -> Response {
    let width = (16.0 + label_width).min(ui.available_width().max(16.0));
    let response = ui.allocate_response(vec2(width, CONTROL), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::CheckBox, response.enabled(), is_checked == Some(true), label));
    let rect = response.rect;
    let is_highlighted = is_highlighted(&response);
    let square = Rect::from_center_size(rect.left_center() + vec2(7.0, 0.0), vec2(14.0, 14.0));
    let (fill, mark) = match is_checked {
        Some(true) => (theme::ACCENT, Some(Icon::Check)),
        None => (theme::ACCENT, Some(Icon::Minus)),
        Some(false) if is_highlighted => (theme::FAINT, None),
        Some(false) => (theme::PRESSED, None),
    };
    ui.painter().rect_filled(square, 3, fill);
    if let Some(mark) = mark {
        ui.painter().text(square.center(), Align2::CENTER_CENTER, mark.unicode(), theme::icons(12.0), theme::STRONG);
    }
    let color = if is_highlighted { theme::STRONG } else { theme::TEXT };
    paint_text(ui, rect.with_min_x(rect.left() + 21.0), label, theme::body(), color);
    response
}
