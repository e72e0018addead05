//! The list of completions for the word that is being typed.

use super::Helper;
use super::indent::{Replacement, fit_snippet};
use super::typing::take_press;
use crate::documents::script::completion::{Suggestion, needs_type, suggest, word_start};
use crate::ui::kit::widgets;
use crate::workspace::Lookup;
use eframe::egui::accesskit::Role;
use eframe::egui::{self, Key, Rect, Response, Ui};
use std::ops::Range;

const MAX_SHOWN: usize = 8;

#[derive(Default)]
pub(super) struct Completion {
    /// The word that a suggestion would replace.
    word: Range<usize>,
    suggestions: Vec<Suggestion>,
    highlighted: usize,
    /// The highlighted suggestion was clicked, and is inserted in the next frame.
    is_clicked: bool,
    /// The ticket of the lookup of members, and the text before the word that it was made for.
    lookup: Option<(u64, String)>,
    /// The list opens when that lookup is answered, unless the cursor has moved on.
    is_waiting: bool,
}

impl Completion {
    pub fn is_open(&self) -> bool {
        !self.suggestions.is_empty()
    }

    /// Whether the list is open for the word that ends at `cursor`.
    pub fn is_open_at(&self, cursor: usize) -> bool {
        self.is_open() && cursor == self.word.end
    }

    pub fn close(&mut self) {
        self.suggestions.clear();
        self.is_waiting = false;
    }

    pub fn is_waiting_at(&self, cursor: usize) -> bool {
        self.is_waiting && cursor == self.word.end
    }

    pub fn suggest(&mut self, helper: &mut Helper, text: &str, cursor: usize) {
        self.word = word_start(text, cursor)..cursor;
        self.highlighted = 0;
        let work = helper.work;
        let typed = if needs_type(text, cursor) && work.index().analyser().is_available() {
            let before = &text[..self.word.start];
            self.lookup.take_if(|(_, asked_for)| asked_for != before);
            let ask = || (helper.look_up(|path| Lookup::Members(path, before.len())), before.to_owned());
            let (ticket, _) = self.lookup.get_or_insert_with(ask);
            work.script_help().members.answer_to(*ticket).map(Vec::as_slice)
        } else {
            Some(&[][..])
        };
        self.is_waiting = typed.is_none();
        self.suggestions = typed.map(|typed| suggest(text, cursor, typed)).unwrap_or_default();
    }

    /// Returns the change to the text if a suggestion is accepted.
    pub fn handle_keys(&mut self, ui: &Ui, text: &str, cursor: usize) -> Option<Replacement> {
        if std::mem::take(&mut self.is_clicked) || take_press(ui, Key::Enter) || take_press(ui, Key::Tab) {
            let suggestion = &self.suggestions[self.highlighted];
            return Some(Replacement {
                range: self.word.clone(),
                before_cursor: fit_snippet(text, cursor, &suggestion.before_cursor),
                after_cursor: fit_snippet(text, cursor, &suggestion.after_cursor),
            });
        }
        let count = self.suggestions.len();
        if take_press(ui, Key::ArrowDown) {
            self.highlighted = (self.highlighted + 1) % count;
        }
        if take_press(ui, Key::ArrowUp) {
            self.highlighted = (self.highlighted + count - 1) % count;
        }
        if take_press(ui, Key::Escape) {
            self.close();
        }
        None
    }

    pub fn show(&mut self, ui: &Ui, text_box: &Response, cursor: Rect) {
        let area = egui::Area::new(text_box.id.with("completion"))
            .order(egui::Order::Foreground)
            .fixed_pos(cursor.left_bottom());
        let shown = area.show(ui.ctx(), |ui| egui::Frame::menu(ui.style()).show(ui, |ui| self.list(ui)));
        let is_hovered = ui.ctx().pointer_latest_pos().is_some_and(|pointer| shown.response.rect.contains(pointer));
        if self.is_clicked {
            text_box.request_focus();
            ui.ctx().request_repaint();
        } else if !text_box.has_focus() && !is_hovered {
            self.close();
        }
    }

    fn list(&mut self, ui: &mut Ui) {
        ui.set_width(380.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        let first = (self.highlighted + 1).saturating_sub(MAX_SHOWN);
        for (index, suggestion) in self.suggestions.iter().enumerate().skip(first).take(MAX_SHOWN) {
            let row = widgets::item(ui, None, &suggestion.name, &suggestion.detail, index == self.highlighted);
            widgets::name(&row, Role::ListBoxOption, &suggestion.name);
            if row.clicked() {
                self.highlighted = index;
                self.is_clicked = true;
            }
        }
    }
}
