//! Help with typing: completion, and indentation.

use super::{select, selection};
use crate::scripts::completion::{Suggestion, suggest};
use crate::scripts::lexer::{Token, tokens};
use crate::ui::widgets;
use eframe::egui::accesskit::Role;
use eframe::egui::{self, Event, EventFilter, Id, Key, Rect, Response, Ui};

const INDENT: &str = "    ";
const MAX_SHOWN: usize = 8;

#[derive(Default)]
pub(super) struct Completion {
    /// The word that they would replace.
    word: std::ops::Range<usize>,
    suggestions: Vec<Suggestion>,
    chosen: usize,
    is_clicked: bool,
    /// Events that have been left for the next frame.
    backlog: Vec<Event>,
}

fn opens_block(line: &str) -> bool {
    let words: Vec<&str> = tokens(line)
        .filter(|it| it.0 != Token::Comment)
        .map(|it| line[it.1].trim())
        .filter(|it| !it.is_empty())
        .collect();
    matches!(words.last(), Some(&("then" | "do" | "else" | "repeat" | "{" | "(")))
        || words.contains(&"function") && !words.contains(&"end")
}

impl Completion {
    pub fn has_backlog(&self) -> bool {
        !self.backlog.is_empty()
    }

    /// Acts on the keys that the text box must not get. Returns whether the text has changed.
    pub fn take_keys(&mut self, ui: &Ui, id: Id, text: &mut String) -> bool {
        self.put_keys_first(ui);
        let (chosen, count) = (selection(ui, id, text), self.suggestions.len());
        let is_press = |event: &Event, wanted| matches!(event, Event::Key { key, pressed: true, modifiers, .. } if *key == wanted && modifiers.is_none());
        let pressed = |key| ui.input_mut(|input| input.events.extract_if(.., |it| is_press(it, key)).count() > 0);
        let start = text[..chosen.start].rfind('\n').map_or(0, |at| at + 1);
        let line = &text[start..chosen.start];
        let (indent, step) =
            (&line[..line.len() - line.trim_start().len()], if text.contains("\n\t") { "\t" } else { INDENT });
        let is_open = count > 0 && chosen.end == self.word.end;
        let (range, [before, after]) = match () {
            _ if is_open && (std::mem::take(&mut self.is_clicked) || pressed(Key::Enter) || pressed(Key::Tab)) => (
                self.word.clone(),
                self.suggestions[self.chosen]
                    .parts
                    .clone()
                    .map(|it| it.replace(INDENT, step).replace('\n', &format!("\n{indent}"))),
            ),
            _ if is_open => {
                self.chosen = (self.chosen + count + usize::from(pressed(Key::ArrowDown))
                    - usize::from(pressed(Key::ArrowUp)))
                    % count;
                self.suggestions.truncate(if pressed(Key::Escape) { 0 } else { count });
                return false;
            }
            _ if pressed(Key::Enter) => {
                (chosen, [format!("\n{indent}{}", if opens_block(line) { step } else { "" }), String::new()])
            }
            _ if pressed(Key::Tab) => {
                let lines = text[start..chosen.end].split_inclusive('\n').map(|it| format!("{step}{it}")).collect();
                if chosen.is_empty() {
                    (chosen, [step.into(), String::new()])
                } else {
                    (start..chosen.end, [lines, String::new()])
                }
            }
            _ => return false,
        };
        let cursor = range.start + before.len();
        text.replace_range(range, &(before + &after));
        select(ui, id, text, cursor..cursor);
        self.suggestions.clear();
        true
    }

    /// Its keys are acted on before the text box sees the rest. So one that comes after other typing waits a frame.
    fn put_keys_first(&mut self, ui: &Ui) {
        let is_own = |it: &Event| {
            matches!(it, Event::Key { key: Key::Enter | Key::Tab | Key::ArrowUp | Key::ArrowDown, pressed: true, .. })
        };
        ui.input_mut(|input| {
            input.events.splice(..0, self.backlog.drain(..));
            let first =
                input.events.iter().position(|it| matches!(it, Event::Text(_) | Event::Key { pressed: true, .. }));
            let late =
                first.and_then(|first| input.events.iter().skip(first + 1).position(is_own).map(|it| it + first + 1));
            self.backlog = late.map(|at| input.events.split_off(at)).unwrap_or_default();
        });
        if !self.backlog.is_empty() {
            ui.ctx().request_repaint();
        }
    }

    /// A word that closes a block goes back to the depth of the line that opened it.
    fn outdent(ui: &Ui, id: Id, text: &mut String) {
        let end = selection(ui, id, text).end;
        let mut lines = text[..end].rsplit('\n');
        let (line, depth) = (lines.next().unwrap_or_default(), |line: &str| line.len() - line.trim_start().len());
        let Some(above) = lines
            .find(|it| !it.trim().is_empty())
            .filter(|_| matches!(line.trim_start(), "end" | "else" | "until" | "}"))
        else {
            return;
        };
        let step = if line.starts_with('\t') { 1 } else { INDENT.len() };
        let extra = depth(line).saturating_sub(depth(above).saturating_sub(if opens_block(above) { 0 } else { step }));
        let start = end - line.len();
        if line.is_char_boundary(extra) {
            text.replace_range(start..start + extra, "");
            select(ui, id, text, end - extra..end - extra);
        }
    }

    pub fn show(&mut self, ui: &Ui, id: Id, text: &mut String, editor: &Response, cursor: Rect) {
        let filter = EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, escape: true };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(id, filter));
        let has_typed =
            editor.changed() && ui.input(|input| input.events.iter().any(|it| matches!(it, Event::Text(_))));
        if has_typed {
            Self::outdent(ui, id, text);
        }
        let end = selection(ui, id, text).end;
        if has_typed || editor.changed() && !self.suggestions.is_empty() {
            let (start, suggestions) = suggest(text, end);
            (self.word, self.suggestions, self.chosen) = (start..end, suggestions, 0);
        }
        if self.suggestions.is_empty() || end != self.word.end {
            return self.suggestions.clear();
        }
        let area =
            egui::Area::new(id.with("completion")).order(egui::Order::Foreground).fixed_pos(cursor.left_bottom());
        let shown = area.show(ui.ctx(), |ui| egui::Frame::menu(ui.style()).show(ui, |ui| self.list(ui)));
        if self.is_clicked {
            editor.request_focus();
            ui.ctx().request_repaint();
        } else if !editor.has_focus()
            && !ui.ctx().pointer_latest_pos().is_some_and(|it| shown.response.rect.contains(it))
        {
            self.suggestions.clear();
        }
    }

    fn list(&mut self, ui: &mut Ui) {
        ui.set_width(380.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        for (index, it) in
            self.suggestions.iter().enumerate().skip((self.chosen + 1).saturating_sub(MAX_SHOWN)).take(MAX_SHOWN)
        {
            let row = widgets::item(ui, None, &it.name, &it.detail, index == self.chosen);
            widgets::name(&row, Role::ListBoxOption, &it.name);
            if row.clicked() {
                (self.chosen, self.is_clicked) = (index, true);
            }
        }
    }
}
