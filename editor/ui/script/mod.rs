//! The built-in script editor.

mod highlight;
mod typing;

use super::commands::Command;
use super::console::look_of;
use super::queue::Queue;
use super::theme;
use super::widgets::{self, Look, from_left, from_right, icon_button};
use crate::console::Level;
use crate::scripts::ScriptFile;
use crate::timeline::file_name;
use crate::workspace::Workspace;
use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::text_edit::{TextEditOutput, TextEditState};
use eframe::egui::{self, Align, Align2, Id, Key, Modifiers, Rect, ScrollArea, TextEdit, Ui, pos2};
use lucide_icons::Icon;
use std::ops::Range;

const GUTTER: f32 = 46.0;

#[derive(Default)]
pub struct ScriptPanel {
    /// What is being looked for, while the find bar is open.
    query: Option<String>,
    /// The match that was gone to last. A text box keeps no selection without the keyboard.
    current: Option<Range<usize>>,
    /// Where to put the cursor next.
    jump: Option<Jump>,
    completion: typing::Completion,
    /// Of the text box that was shown last.
    shown: Option<Id>,
}

enum Jump {
    Line(u32),
    Match(Range<usize>),
}

/// The selection, in bytes.
fn selection(ui: &Ui, id: Id, text: &str) -> Range<usize> {
    let chars = TextEditState::load(ui.ctx(), id)
        .and_then(|it| it.cursor.char_range())
        .unwrap_or_default()
        .as_sorted_char_range();
    let [start, end] = [chars.start, chars.end].map(|it| text.char_indices().nth(it.0).map_or(text.len(), |it| it.0));
    start..end
}

fn cursor_at(text: &str, byte: usize) -> CCursor {
    CCursor::new(text[..text.floor_char_boundary(byte)].chars().count())
}

fn select(ui: &Ui, id: Id, text: &str, range: Range<usize>) {
    let mut state = TextEditState::load(ui.ctx(), id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(cursor_at(text, range.start), cursor_at(text, range.end))));
    state.store(ui.ctx(), id);
}

impl ScriptPanel {
    pub fn has_keyboard(&self, ctx: &egui::Context) -> bool {
        self.shown.is_some_and(|id| ctx.memory(|memory| memory.has_focus(id)))
    }

    pub fn is_catching_up(&self) -> bool {
        self.completion.has_backlog()
    }

    pub fn go_to(&mut self, line: Option<u32>) {
        self.jump = line.map(Jump::Line);
    }

    pub fn ui(&mut self, ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
        let Some(script) = work.shown_script() else {
            return widgets::empty_state(
                ui,
                Icon::FileCode,
                "Double-click a script in Assets, or choose File, then New script.",
            );
        };
        let id = Id::unique(("script", &script.path));
        self.shown = Some(id);
        let wants_find =
            toolbar(ui, work, queue, script) || ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::F));
        let matches = self.find_bar(ui, id, script, wants_find);
        egui::Panel::bottom("script problems")
            .resizable(false)
            .frame(egui::Frame::new().fill(theme::BAR))
            .show(ui, |ui| self.problems(ui, queue, script));
        let mut text = script.text.clone();
        let size = ui.available_size();
        ScrollArea::both()
            .id_salt(&script.path)
            .auto_shrink(false)
            .show(ui, |ui| self.text(ui, id, script, &mut text, &matches, size));
        if let Some(path) = (text != script.text).then(|| script.path.clone()) {
            queue.later(move |work| {
                work.scripts.iter_mut().find(|it| it.path == path).into_iter().for_each(|it| it.set_text(text.clone()))
            });
        }
    }

    /// Gives the places that match, in any case.
    fn find_bar(&mut self, ui: &mut Ui, id: Id, script: &ScriptFile, opens: bool) -> Vec<Range<usize>> {
        let (text, chosen) = (&script.text, selection(ui, id, &script.text));
        self.current.take_if(|_| ui.memory(|memory| memory.has_focus(id)));
        let selected = Some(&text[chosen.clone()]).filter(|it| opens && !it.is_empty() && !it.contains('\n'));
        self.query = selected.map(str::to_owned).or(self.query.take()).or(opens.then(String::new));
        let Some(query) = &mut self.query else { return Vec::new() };
        let rect = widgets::toolbar(ui);
        let bar = &mut from_left(ui, rect);
        let field = widgets::search_box(bar, query, Icon::Search, "Find in the script", 240.0);
        if opens {
            widgets::focus_and_select(&field, query);
        }
        let found: Vec<Range<usize>> = text
            .to_ascii_lowercase()
            .match_indices(&query.to_ascii_lowercase())
            .filter(|it| !it.1.is_empty())
            .map(|(at, it)| at..at + it.len())
            .collect();
        let (is_entered, shift) = (
            field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)),
            ui.input(|input| input.modifiers.shift),
        );
        let back = icon_button(bar, Icon::ChevronUp, "Previous match", Look::Plain).clicked() || is_entered && shift;
        let on = icon_button(bar, Icon::ChevronDown, "Next match", Look::Plain).clicked() || is_entered;
        let chosen = self.current.clone().unwrap_or(chosen);
        let next = match () {
            _ if back => found.iter().rfind(|it| it.start < chosen.start).or(found.last()),
            _ => found
                .iter()
                .find(|it| it.start >= chosen.start + usize::from(on))
                .or(found.first())
                .filter(|_| on || field.changed()),
        };
        if is_entered {
            field.request_focus();
        }
        let place = found.iter().position(|it| it == next.unwrap_or(&chosen)).map(|index| format!("{} of ", index + 1));
        bar.weak(format!("{}{} found", place.unwrap_or_default(), found.len()));
        self.jump = next.cloned().map(Jump::Match).or(self.jump.take());
        self.current = next.cloned().or(self.current.take());
        if icon_button(&mut from_right(ui, rect), Icon::X, "Close the find bar", Look::Plain).clicked()
            || ui.input(|input| input.key_pressed(Key::Escape))
        {
            (self.query, self.jump) = (None, self.current.take().map(Jump::Match));
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        found
    }

    /// One line always, so that the text does not jump while it is typed.
    fn problems(&mut self, ui: &mut Ui, queue: &mut Queue, script: &ScriptFile) {
        let Some(problem) = script.problems.first() else {
            return drop(widgets::item(
                ui,
                Some((Icon::CircleCheck, theme::SUBDUED)),
                "No problems in this script",
                "",
                false,
            ));
        };
        let more =
            if script.problems.len() > 1 { format!(", and {} more", script.problems.len() - 1) } else { String::new() };
        let row = widgets::item(
            ui,
            Some(look_of(Level::of(problem))),
            &problem.message,
            &format!("{}{more}", file_name(&problem.place())),
            false,
        );
        queue.commands.extend(
            row.on_hover_text(problem.to_string())
                .clicked()
                .then(|| Command::OpenSource(problem.file.clone(), problem.line)),
        );
    }

    fn text(
        &mut self,
        ui: &mut Ui,
        id: Id,
        script: &ScriptFile,
        text: &mut String,
        matches: &[Range<usize>],
        size: egui::Vec2,
    ) {
        // Nothing can take the keyboard in the frame after a dialog.
        let target =
            self.jump.take_if(|_| ui.memory(|memory| memory.top_modal_layer().is_none())).map(|jump| match jump {
                Jump::Match(range) => range,
                Jump::Line(line) => {
                    ui.memory_mut(|memory| memory.request_focus(id));
                    let start: usize =
                        text.split_inclusive('\n').take(line.saturating_sub(1) as usize).map(str::len).sum();
                    let end = start + text[start..].find('\n').unwrap_or(text.len() - start);
                    end..end
                }
            });
        if self.jump.is_some() {
            ui.ctx().request_repaint();
        }
        target.iter().for_each(|range| select(ui, id, text, range.clone()));
        let has_moved = ui.memory(|memory| memory.has_focus(id)) && self.completion.take_keys(ui, id, text);
        let (backdrop, left) = (ui.painter().add(egui::Shape::Noop), ui.max_rect().left());
        let mut layouter = |ui: &Ui, text: &dyn egui::TextBuffer, _| {
            ui.painter().layout_job(highlight::job(text.as_str(), matches, self.current.as_ref()))
        };
        let frame = egui::Frame::new().inner_margin(egui::Margin { left: GUTTER as i8, right: 12, top: 6, bottom: 6 });
        let editor = TextEdit::multiline(text)
            .id(id)
            .code_editor()
            .frame(frame)
            .desired_width(f32::INFINITY)
            .min_size(size)
            .layouter(&mut layouter);
        let output = editor.show(ui);
        output.response.response.clone().accessible_name("Script text");
        let cursor = output
            .galley
            .pos_from_cursor(cursor_at(text, selection(ui, id, text).end))
            .translate(output.galley_pos.to_vec2());
        if target.is_some() || has_moved {
            ui.scroll_to_rect(cursor.expand(20.0), target.is_some().then_some(Align::Center));
        }
        ui.painter().set(backdrop, margins(ui, &output, script, left, cursor));
        self.completion.show(ui, id, text, &output.response.response, cursor);
    }
}

/// Paints the lines' numbers. Gives the bands behind the cursor's line and those that have problems.
fn margins(ui: &Ui, output: &TextEditOutput, script: &ScriptFile, left: f32, cursor: Rect) -> Vec<egui::Shape> {
    let rows = output.galley.rows.iter().map(|row| {
        Rect::from_x_y_ranges(ui.clip_rect().x_range(), row.rect().translate(output.galley_pos.to_vec2()).y_range())
    });
    let band = |(line, rect): (u32, Rect)| {
        let problem = script
            .problems
            .iter()
            .find(|it| it.file == script.path && it.line == Some(line))
            .map(|it| look_of(Level::of(it)).1);
        let is_current = rect.y_range().contains(cursor.center().y);
        let color = problem.unwrap_or(if is_current { theme::TEXT } else { theme::FAINT });
        ui.painter().text(
            pos2(left + GUTTER - 12.0, rect.center().y),
            Align2::RIGHT_CENTER,
            line,
            theme::code(),
            color,
        );
        Some(egui::Shape::rect_filled(
            rect,
            0,
            problem.map(|it| it.gamma_multiply(0.16)).or(is_current.then_some(theme::BAR))?,
        ))
    };
    (1..).zip(rows).filter(|(_, rect)| ui.is_rect_visible(*rect)).filter_map(band).collect()
}

/// Returns whether Find was clicked.
fn toolbar(ui: &mut Ui, work: &Workspace, queue: &mut Queue, shown: &ScriptFile) -> bool {
    let rect = widgets::toolbar(ui);
    let right = &mut from_right(ui, rect);
    queue.icon_button(right, work, Command::CloseScript(shown.path.clone()), Look::Plain);
    queue.icon_button(right, work, Command::OpenOutside(shown.path.clone()), Look::Plain);
    let wants_find = icon_button(right, Icon::Search, "Find", Look::Plain).clicked();
    let tabs = &mut from_left(ui, rect.with_max_x(right.cursor().right()));
    ScrollArea::horizontal().id_salt("open scripts").show(tabs, |ui| {
        for script in &work.scripts {
            let label = format!("{}{}", file_name(&script.path), if script.is_modified() { " •" } else { "" });
            let tab = widgets::button(ui, Some(Icon::FileCode), &label, Look::Toggle(script.path == shown.path))
                .on_hover_text(&script.path);
            queue.commands.extend(tab.middle_clicked().then(|| Command::CloseScript(script.path.clone())));
            if let Some(path) = tab.clicked().then(|| script.path.clone()) {
                queue.later(move |work| _ = work.open_script(&path));
            }
        }
    });
    wants_find
}
