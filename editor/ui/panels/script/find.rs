//! The bar that finds text in the script, ignoring case, and replaces it.

use super::cursor::{Jump, selection};
use crate::documents::script::navigation::find_all;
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
    /// `None` while the bar only finds.
    replacement: Option<String>,
    wants_keyboard: bool,
}

/// What the bar has found, and what it asks for.
#[derive(Default)]
pub(super) struct Found {
    pub matches: Vec<Range<usize>>,
    /// The script's text after a replacement.
    pub replaced: Option<String>,
}

fn replace(text: &str, ranges: &[Range<usize>], with: &str) -> String {
    let mut replaced = String::new();
    let mut copied = 0;
    for range in ranges {
        replaced.extend([&text[copied..range.start], with]);
        copied = range.end;
    }
    replaced + &text[copied..]
}

impl FindBar {
    pub fn current_match(&self) -> Option<&Range<usize>> {
        self.current.as_ref()
    }

    /// Shows the bar if it is open, and sets `jump` to go to a match.
    pub fn ui(&mut self, ui: &mut Ui, text_box: Id, text: &str, jump: &mut Option<Jump>) -> Found {
        let selection = selection(ui, text_box, text);
        if ui.memory(|memory| memory.has_focus(text_box)) {
            self.current = None;
        }
        let Some(query) = &mut self.query else { return Found::default() };
        let rect = widgets::toolbar(ui);
        let bar = &mut from_left(ui, rect);
        let field = widgets::search_box(bar, query, Icon::Search, "Find in the script", 240.0);
        if std::mem::take(&mut self.wants_keyboard) {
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
        let replaced = self.replace_row(ui, text, &matches, selection.start, jump);
        Found { matches, replaced }
    }

    /// Returns the new text if something is replaced. Replacing one match goes on to the next.
    fn replace_row(
        &mut self,
        ui: &mut Ui,
        text: &str,
        matches: &[Range<usize>],
        cursor: usize,
        jump: &mut Option<Jump>,
    ) -> Option<String> {
        let query = self.query.as_ref()?;
        let with = self.replacement.as_mut()?;
        let rect = widgets::toolbar(ui);
        let bar = &mut from_left(ui, rect);
        let field = widgets::search_box(bar, with, Icon::Replace, "Replace with", 240.0);
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if is_entered {
            field.request_focus();
        }
        let wants_one = widgets::button(bar, None, "Replace", Look::Plain).clicked() || is_entered;
        if widgets::button(bar, None, "Replace all", Look::Plain).clicked() && !matches.is_empty() {
            self.current = None;
            return Some(replace(text, matches, with));
        }
        if !wants_one {
            return None;
        }
        let from = self.current.as_ref().map_or(cursor, |current| current.start);
        let target = matches.iter().find(|found| found.start >= from).or(matches.first())?;
        let replaced = replace(text, std::slice::from_ref(target), with);
        let left = find_all(&replaced, query);
        self.current = left.iter().find(|found| found.start >= target.start + with.len()).or(left.first()).cloned();
        *jump = self.current.clone().map(Jump::Match);
        Some(replaced)
    }

    /// Selected text within one line becomes the query.
    pub fn open(&mut self, selected: &str, replaces: bool) {
        self.wants_keyboard = true;
        self.replacement = replaces.then(|| self.replacement.take().unwrap_or_default());
        let query = self.query.get_or_insert_default();
        if !selected.is_empty() && !selected.contains('\n') {
            *query = selected.to_owned();
        }
    }
}
