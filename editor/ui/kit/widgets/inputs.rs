//! Boxes for one line of text.

use super::{name, paint_icon};
use crate::ui::kit::theme;
use crate::ui::kit::theme::{CONTROL, RADIUS};
use eframe::egui::accesskit::Role;
use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::{Align2, Key, Margin, Response, RichText, Sense, TextEdit, Ui};
use lucide_icons::Icon;
use std::ops::Range;

fn line_edit(text: &mut String, width: f32) -> TextEdit<'_> {
    TextEdit::singleline(text).desired_width(width).margin(Margin::symmetric(6, 3)).align(Align2::LEFT_CENTER)
}

/// A box with an icon and a button that clears it. `text` changes with each key.
pub fn search_box(ui: &mut Ui, text: &mut String, icon: Icon, label: &str, width: f32) -> Response {
    let prefix = RichText::new(icon.unicode()).font(theme::icons(12.0)).color(theme::SUBDUED);
    let mut response = ui.add(line_edit(text, width).prefix(prefix).hint_text(label.to_owned())).accessible_name(label);
    if !text.is_empty() {
        let rect = response.rect.with_min_x(response.rect.right() - CONTROL).shrink(2.0);
        let clear = ui.interact(rect, response.id.with("clear"), Sense::CLICK);
        name(&clear, Role::Button, &format!("Clear {label}"));
        ui.painter().rect_filled(clear.rect, RADIUS, theme::RAISED);
        paint_icon(ui, clear.rect.center(), Icon::X, if clear.hovered() { theme::STRONG } else { theme::SUBDUED });
        if clear.clicked() {
            text.clear();
            response.mark_changed();
        }
    }
    response
}

/// A plain box. `text` changes with each key.
pub fn text_box(ui: &mut Ui, text: &mut String, label: &str, width: f32) -> Response {
    ui.add(line_edit(text, width)).accessible_name(label)
}

pub struct TextField {
    pub response: Response,
    /// The new text, in the frame in which it is committed.
    pub committed: Option<String>,
}

/// A box whose text is committed by Enter or by a click elsewhere. Escape discards what was typed.
pub fn text_field(ui: &mut Ui, text: &str, label: &str, hint: &str, width: f32) -> TextField {
    let id = ui.make_persistent_id(label);
    let mut typed = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| text.to_owned());
    let response = ui.add(line_edit(&mut typed, width).id(id).hint_text(hint.to_owned())).accessible_name(label);
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, typed.clone()));
    }
    let is_committed = response.lost_focus() && typed != text && !ui.input(|input| input.key_pressed(Key::Escape));
    TextField { response, committed: is_committed.then_some(typed) }
}

/// Focuses a text box and selects all of its text.
pub fn focus_and_select(response: &Response, text: &str) {
    focus_and_select_part(response, text, 0..text.len());
}

pub fn focus_and_select_part(response: &Response, text: &str, bytes: Range<usize>) {
    response.request_focus();
    let mut state = TextEdit::load_state(&response.ctx, response.id).unwrap_or_default();
    let cursor_at = |byte: usize| CCursor::new(text[..byte].chars().count());
    state.cursor.set_char_range(Some(CCursorRange::two(cursor_at(bytes.start), cursor_at(bytes.end))));
    state.store(&response.ctx, response.id);
}
