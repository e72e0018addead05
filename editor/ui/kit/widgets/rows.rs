//! The rows of lists and trees.

use super::{name, paint_icon, paint_text, text_width};
use crate::ui::kit::theme;
use crate::ui::kit::theme::{INDENT, PADDING, ROW};
use eframe::egui::accesskit::Role;
use eframe::egui::{Color32, CursorIcon, Rect, Response, ScrollArea, Sense, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;

/// A scrolling list of rows of one height. Only the visible ones are laid out.
pub fn rows(ui: &mut Ui, area: ScrollArea, count: usize, mut row: impl FnMut(&mut Ui, usize)) {
    ui.spacing_mut().item_spacing.y = 0.0;
    area.auto_shrink(false).min_scrolled_height(0.0).show_rows(ui, ROW, count, |ui, visible| {
        for index in visible {
            row(ui, index);
        }
    });
}

/// The background of a row, as wide as its panel.
pub fn row(ui: &mut Ui, label: &str, is_selected: bool, sense: Sense) -> Response {
    let response = ui.allocate_response(vec2(ui.available_width(), ROW), sense);
    response.widget_info(|| WidgetInfo::selected(Role::ListItem, response.enabled(), is_selected, label));
    if is_selected {
        ui.painter().rect_filled(response.rect, 0, theme::SELECTED);
    } else if sense.senses_click() && (response.contains_pointer() || response.has_focus()) {
        ui.painter().rect_filled(response.rect, 0, theme::RAISED);
    }
    response
}

/// A row with an icon, its text, and a remark at the right.
pub fn item(ui: &mut Ui, icon: Option<(Icon, Color32)>, text: &str, remark: &str, is_selected: bool) -> Response {
    linked_item(ui, icon, text, remark, "", is_selected).row
}

/// An item of a menu that has no command behind it.
pub fn menu_item(ui: &mut Ui, icon: Icon, text: &str, is_enabled: bool) -> Response {
    let response = ui.add_enabled_ui(is_enabled, |ui| item(ui, Some((icon, theme::SUBDUED)), text, "", false)).inner;
    name(&response, Role::MenuItem, text);
    response
}

pub struct LinkedItem {
    pub row: Response,
    pub is_link_clicked: bool,
}

/// An [`item`] with a link at its right end, unless `link` is empty.
pub fn linked_item(
    ui: &mut Ui,
    icon: Option<(Icon, Color32)>,
    text: &str,
    remark: &str,
    link: &str,
    is_selected: bool,
) -> LinkedItem {
    let row = row(ui, text, is_selected, Sense::click());
    let mut rect = row.rect.shrink2(vec2(PADDING, 0.0));
    let mut is_link_clicked = false;
    if !link.is_empty() {
        let end = rect.with_min_x(rect.right() - (text_width(ui, link, theme::small()) + 1.0).min(rect.width() * 0.4));
        let anchor = ui.interact(end, row.id.with("link"), Sense::CLICK).on_hover_cursor(CursorIcon::PointingHand);
        name(&anchor, Role::Link, link);
        paint_text(ui, end, link, theme::small(), if anchor.hovered() { theme::STRONG } else { theme::ACCENT_TEXT });
        rect.max.x = end.left() - 12.0;
        is_link_clicked = anchor.clicked();
    }
    if let Some((icon, color)) = icon {
        paint_icon(ui, rect.left_center() + vec2(7.0, 0.0), icon, color);
        rect.min.x += 22.0;
    }
    let first_line = text.lines().next().unwrap_or_default();
    let remark_room = (rect.width() - text_width(ui, first_line, theme::body()) - 12.0).max(rect.width() * 0.3);
    let split = rect.right() - text_width(ui, remark, theme::small()).min(remark_room) - 1.0;
    // One letter, as many a shortcut is, needs less room than `paint_text` asks for.
    paint_text(
        ui,
        rect.with_min_x(split).with_max_x(rect.right().max(split + 10.0)),
        remark,
        theme::small(),
        theme::SUBDUED,
    );
    let color = if is_selected { theme::STRONG } else { theme::TEXT };
    paint_text(ui, rect.with_max_x(split - 6.0), text, theme::body(), color);
    LinkedItem { row, is_link_clicked }
}

pub struct DisclosureArrow {
    pub is_clicked: bool,
    /// Where the rest of the row begins.
    pub right: f32,
}

/// The arrow that expands a row of a tree. `is_open` is `None` for a row without children, which is only indented.
pub fn disclosure_arrow(ui: &Ui, row: &Response, depth: usize, is_open: Option<bool>, label: &str) -> DisclosureArrow {
    let left = row.rect.left() + 4.0 + (depth as f32 * INDENT).min(row.rect.width() * 0.5);
    let rect = Rect::from_x_y_ranges(left..=left + 16.0, row.rect.y_range());
    let Some(is_open) = is_open else { return DisclosureArrow { is_clicked: false, right: rect.right() } };
    let response = ui.interact(rect, row.id.with("arrow"), Sense::CLICK);
    name(&response, Role::Button, &format!("{} {label}", if is_open { "Collapse" } else { "Expand" }));
    let color = if response.hovered() { theme::STRONG } else { theme::SUBDUED };
    paint_icon(ui, rect.center(), if is_open { Icon::ChevronDown } else { Icon::ChevronRight }, color);
    DisclosureArrow { is_clicked: response.clicked(), right: rect.right() }
}
