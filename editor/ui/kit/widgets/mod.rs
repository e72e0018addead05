//! The few widgets that every panel is made of. Each has a name for screen readers and tests.

mod buttons;
mod inputs;
mod layout;
mod rows;
mod text;

pub use buttons::{Look, button, checkbox, icon_button, link, unlabelled_checkbox};
pub use inputs::{focus_and_select, focus_and_select_part, search_box, text_box, text_field};
pub use layout::{
    FoldingSection, Section, divider, folding_section, from_left, from_right, padded, pane, section, toolbar,
};
pub use rows::{disclosure_arrow, item, linked_item, menu_item, row, rows};
pub use text::{callout, chip, empty_state, paint_icon, paint_text, prose, subdued, text_width};

use eframe::egui::accesskit::Role;
use eframe::egui::{Response, WidgetInfo};

/// Gives a widget the role and the name by which screen readers and tests find it.
pub fn name(response: &Response, role: Role, label: &str) {
    response.widget_info(|| WidgetInfo::labeled(role, response.enabled(), label));
}

/// Whether the pointer or the keyboard's focus is on a widget.
pub fn is_highlighted(response: &Response) -> bool {
    response.hovered() || response.has_focus()
}

/// The value that all of `values` share, or `None` if they differ or there are none.
pub fn common_value<T: PartialEq>(mut values: impl Iterator<Item = T>) -> Option<T> {
    let first = values.next()?;
    values.all(|value| value == first).then_some(first)
}
