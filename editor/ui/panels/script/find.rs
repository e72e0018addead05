//! The bar that finds text in the script, ignoring case.

use super::cursor::{Jump, selection};
use crate::ui::kit::widgets;
use crate::ui::kit::widgets::{Look, from_left, from_right, icon_button};
use eframe::egui::{Id, Key, Ui};
use lucide_icons::Icon;
use std::ops::Range;

#[derive(Default)]
pub(super) struct FindBar {
    /// `None` while the bar is closed.
    query: Option<String>,
    /// The match that was last gone to. The text box cannot show it, since it keeps no selection without the keyboard.
    current: Option<Range<usize>>,
}

fn find_all(text: &str, query: &str) -> Vec<Range<usize>> {
    if query.is_empty() {
        return Vec::new();
    }
    let text = text.to_ascii_lowercase();
    text.match_indices(&query.to_ascii_lowercase()).map(|(start, found)| start..start + found.len()).collect()
}

impl FindBar {
    pub fn current_match(&self) -> Option<&Range<usize>> {
        self.current.as_ref()
    }

    /// Shows the bar if it is open, or if `opens` asks for it. Returns all the matches, and sets `jump` to go to one.
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        text_box: Id,
        text: &str,
        opens: bool,
        jump: &mut Option<Jump>,
    ) -> Vec<Range<usize>> {
        let selection = selection(ui, text_box, text);
        if ui.memory(|memory| memory.has_focus(text_box)) {
            self.current = None;
        }
        if opens {
            self.open(&text[selection.clone()]);
        }
        let Some(query) = &mut self.query else { return Vec::new() };
        let rect = widgets::toolbar(ui);
        let bar = &mut from_left(ui, rect);
        let field = widgets::search_box(bar, query, Icon::Search, "Find in the script", 240.0);
        if opens {
            widgets::focus_and_select(&field, query);
        }
        let matches = find_all(text, query);
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if is_entered {
            field.request_focus();
        }
        let wants_previous = icon_button(bar, Icon::ChevronUp, "Previous match", Look::Plain).clicked()
            || is_entered && ui.input(|input| input.modifiers.shift);
        let wants_next = icon_button(bar, Icon::ChevronDown, "Next match", Look::Plain).clicked() || is_entered;

        let from = self.current.as_ref().unwrap_or(&selection).start;
        let target = if wants_previous {
            matches.iter().rfind(|found| found.start < from).or(matches.last())
        } else if wants_next {
            matches.iter().find(|found| found.start > from).or(matches.first())
        } else if field.changed() {
            matches.iter().find(|found| found.start >= from).or(matches.first())
        } else {
            None
        };
        if let Some(target) = target {
            self.current = Some(target.clone());
            *jump = Some(Jump::Match(target.clone()));
        }
        let current = self.current.as_ref().unwrap_or(&selection);
        match matches.iter().position(|found| found == current) {
            Some(index) => bar.weak(format!("{} of {} found", index + 1, matches.len())),
            None => bar.weak(format!("{} found", matches.len())),
        };

        if icon_button(&mut from_right(ui, rect), Icon::X, "Close the find bar", Look::Plain).clicked()
            || ui.input(|input| input.key_pressed(Key::Escape))
        {
            self.query = None;
            *jump = self.current.take().map(Jump::Match);
            ui.memory_mut(|memory| memory.request_focus(text_box));
        }
        matches
    }

    /// Selected text within one line becomes the query.
    fn open(&mut self, selected: &str) {
        let query = self.query.get_or_insert_default();
        if !selected.is_empty() && !selected.contains('\n') {
            *query = selected.to_owned();
        }
    }
}
