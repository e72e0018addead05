//! The built-in script editor.

mod comment;
mod completion;
mod cursor;
mod find;
mod gutter;
mod highlight;
mod hover_value;
mod indent;
mod names;
mod search;
mod tools;
mod typing;

use crate::base::next_serial;
use crate::documents::AnyDocument;
use crate::documents::Direction;
use crate::documents::script::ScriptDocument;
use crate::play::console::Level;
use crate::play::log::short_place;
use crate::ui::commands::{AppCommand, FileCommand, Queue};
use crate::ui::kit::widgets::{Look, from_left, from_right};
use crate::ui::kit::{icons, theme, widgets};
use crate::workspace::{Lookup, Workspace};
use cuelight_runtime::base::ProjectPath;
use cursor::{Jump, cursor_at, select, selection};
use eframe::egui::text_edit::TextEditOutput;
use eframe::egui::{self, Align, Id, Rect, ScrollArea, Shape, TextEdit, Ui, pos2};
use find::FindBar;
use gutter::Gutter;
use lucide_icons::Icon;
use names::{Names, pointed_offset};
use search::ProjectSearch;
use std::ops::Range;
use tools::Tool;
use typing::{Handled, TypingAid};

#[derive(Default)]
pub struct ScriptEditor {
    find: FindBar,
    gutter: Gutter,
    search: ProjectSearch,
    names: Names,
    typing: TypingAid,
    /// A tool that was chosen from the context menu, for the next frame.
    chosen_tool: Option<Tool>,
    /// Where to put the cursor next.
    jump: Option<Jump>,
    /// An undo or a redo has been queued, and the cursor has yet to go to what it changed.
    is_undoing: bool,
    /// The id of the text box that was shown last.
    text_box: Option<Id>,
}

/// What the editor's parts work from in one frame.
struct Helper<'a> {
    work: &'a Workspace,
    queue: &'a mut Queue,
    script: &'a ScriptDocument,
    /// Lookups start at the end of the frame, after what has been typed in it has reached the script.
    lookups: Vec<(u64, Lookup)>,
}

impl Helper<'_> {
    /// Gives the ticket that the answer will have. `lookup` is handed the script's path.
    fn look_up(&mut self, lookup: impl FnOnce(ProjectPath) -> Lookup) -> u64 {
        let ticket = next_serial();
        self.lookups.push((ticket, lookup(self.script.path().clone())));
        ticket
    }

    /// Queues the script's new text, as typing unless it has a label, and then the lookups.
    fn finish(self, text: String, label: Option<&'static str>) {
        let Self { queue, script, lookups, .. } = self;
        if text != script.text() {
            let path = script.path().clone();
            queue.later(move |work| {
                let Some(script) = work.documents_mut().script_mut(&path) else { return };
                let changed = match label {
                    Some(label) => script.replace_text(label, &text),
                    None => script.type_text(&text),
                };
                if let Err(error) = changed {
                    work.notices_mut().refuse(error);
                }
            });
        }
        for (ticket, lookup) in lookups {
            queue.later(move |work| work.look_up(ticket, lookup));
        }
    }
}

fn text_box_id(script: &ScriptDocument) -> Id {
    Id::unique(("script", script.path()))
}

impl ScriptEditor {
    pub fn has_keyboard(&self, ctx: &egui::Context) -> bool {
        self.text_box.is_some_and(|id| ctx.memory(|memory| memory.has_focus(id)))
    }

    /// Whether some typed keys have yet to reach the text.
    pub fn has_pending_keys(&self) -> bool {
        self.typing.has_backlog()
    }

    pub fn go_to(&mut self, line: Option<u32>) {
        self.jump = line.map(Jump::Line);
    }

    pub fn ui(&mut self, ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
        let Some(script) = work.documents().scripts().current() else {
            let text = "Double-click a script in Assets, or choose File, then New script.";
            return widgets::empty_state(ui, Icon::FileCode, text);
        };
        let id = text_box_id(script);
        self.text_box = Some(id);
        let clicked_tool = toolbar(ui, work, queue, script);
        let tool = clicked_tool.or(self.chosen_tool.take()).or(Tool::from_keys(ui, self.has_keyboard(ui.ctx())));
        let mut helper = Helper { work, queue, script, lookups: Vec::new() };
        let mut text = script.text().to_owned();
        let mut label = tool.and_then(|tool| self.use_tool(ui, &mut helper, tool, &mut text));
        self.gutter.bar(ui, &mut helper);
        let mut found = self.find.ui(ui, id, &text, &mut self.jump);
        if let Some(replaced) = found.replaced.take() {
            text = replaced;
            label = Some("Replace");
        }
        egui::Panel::bottom("script problems")
            .resizable(false)
            .frame(egui::Frame::new().fill(theme::BAR))
            .show(ui, |ui| problem_line(ui, helper.queue, script));
        self.search.ui(ui, &mut helper);
        let size = ui.available_size();
        ScrollArea::both()
            .id_salt(script.path())
            .auto_shrink(false)
            .show(ui, |ui| self.edit_text(ui, &mut helper, &mut text, &found.matches, size));
        self.names.go_to_definition_if_found(&mut helper);
        helper.finish(text, label);
    }

    /// Returns the label of the undo step, if the tool changes the text.
    fn use_tool(&mut self, ui: &Ui, helper: &mut Helper, tool: Tool, text: &mut String) -> Option<&'static str> {
        let id = text_box_id(helper.script);
        let selected = selection(ui, id, text);
        match tool {
            Tool::Find | Tool::Replace => self.find.open(&text[selected], tool == Tool::Replace),
            Tool::FindInProject => self.search.open(&text[selected]),
            Tool::GoToDefinition => self.names.ask_for_definition(helper, selected.start),
            Tool::ToggleComment => {
                let (toggled, selected) = comment::toggle(text, selected);
                *text = toggled;
                select(ui, id, text, selected);
                ui.memory_mut(|memory| memory.request_focus(id));
                return Some("Toggle comment");
            }
        }
        None
    }

    /// Moves the cursor if a jump is waiting. Returns whether it did.
    fn take_jump(&mut self, ui: &Ui, id: Id, text: &str) -> bool {
        // Nothing can take the keyboard in the frame after a dialog, so the jump waits for the next.
        if self.jump.is_some() && ui.memory(|memory| memory.top_modal_layer().is_some()) {
            ui.ctx().request_repaint();
            return false;
        }
        match self.jump.take() {
            Some(Jump::Match(range)) => select(ui, id, text, range),
            Some(Jump::Line(line)) => {
                ui.memory_mut(|memory| memory.request_focus(id));
                let end = cursor::end_of_line(text, line);
                select(ui, id, text, end..end);
            }
            None => return false,
        }
        true
    }

    fn take_step(&mut self, queue: &mut Queue, script: &ScriptDocument, direction: Direction) {
        self.is_undoing = script.next_step(direction).is_some();
        let path = script.path().clone();
        queue.later(move |work| {
            if let Some(script) = work.documents_mut().script_mut(&path)
                && let Err(problem) = script.take_step(direction)
            {
                work.notices_mut().report(&problem);
            }
        });
    }

    fn edit_text(
        &mut self,
        ui: &mut Ui,
        helper: &mut Helper,
        text: &mut String,
        matches: &[Range<usize>],
        size: egui::Vec2,
    ) {
        let script = helper.script;
        let id = text_box_id(script);
        let goes_to_line = matches!(self.jump, Some(Jump::Line(_)));
        let has_jumped = self.take_jump(ui, id, text);
        let mut has_changed = std::mem::take(&mut self.is_undoing);
        if has_changed {
            select(ui, id, text, script.end_of_change()..script.end_of_change());
        }
        if ui.memory(|memory| memory.has_focus(id)) {
            match self.typing.before_text_box(ui, id, text) {
                Some(Handled::Inserted) => has_changed = true,
                Some(Handled::Step(direction)) => self.take_step(helper.queue, script, direction),
                None => {}
            }
        }
        // The lines' backgrounds go under the text, but their places are known only once it is laid out.
        let backgrounds = ui.painter().add(Shape::Noop);
        let left = ui.max_rect().left();
        let mut layouter = |ui: &Ui, text: &dyn egui::TextBuffer, _| {
            ui.painter().layout_job(highlight::job(text.as_str(), matches, self.find.current_match()))
        };
        let margin = egui::Margin { left: Gutter::width(helper.work) as i8, right: 12, top: 6, bottom: 6 };
        let output = TextEdit::multiline(text)
            .id(id)
            .code_editor()
            .frame(egui::Frame::new().inner_margin(margin))
            .desired_width(f32::INFINITY)
            .min_size(size)
            .layouter(&mut layouter)
            .show(ui);
        output.response.response.clone().accessible_name("Script text");
        let cursor = output
            .galley
            .pos_from_cursor(cursor_at(text, selection(ui, id, text).end))
            .translate(output.galley_pos.to_vec2());
        if has_jumped {
            // Centring the cursor itself would scroll sideways, and hide the start of the line.
            let view = ui.clip_rect().size();
            let is_in_first_view = goes_to_line || cursor.right() + 20.0 < left + view.x;
            let x = if is_in_first_view { left + view.x / 2.0 } else { cursor.center().x };
            ui.scroll_to_rect(Rect::from_center_size(pos2(x, cursor.center().y), cursor.size()), Some(Align::Center));
        } else if has_changed {
            ui.scroll_to_rect(cursor.expand(20.0), None);
        }
        ui.painter().set(backgrounds, self.gutter.ui(ui, helper, &output, left, cursor));
        self.typing.after_text_box(ui, helper, text, &output.response.response, cursor);
        self.follow_pointer(ui, helper, &output, text);
    }

    /// The value or the manual on hover, Ctrl+click to go to a definition, and the context menu.
    fn follow_pointer(&mut self, ui: &Ui, helper: &mut Helper, output: &TextEditOutput, text: &str) {
        let response = &output.response.response;
        if hover_value::show(ui, helper, output, text).is_none() {
            self.names.hover(ui, helper, output, text);
        }
        if response.clicked()
            && ui.input(|input| input.modifiers.command)
            && let Some(offset) = pointed_offset(output, text)
        {
            self.names.ask_for_definition(helper, offset);
        }
        response.context_menu(|ui| self.chosen_tool = Tool::from_menu(ui));
        if self.chosen_tool.is_some() {
            ui.ctx().request_repaint();
        }
    }
}

/// Shows the script's first problem. It is always one line high, so that the text does not jump while it is typed.
fn problem_line(ui: &mut Ui, queue: &mut Queue, script: &ScriptDocument) {
    let Some((problem, others)) = script.problems().split_first() else {
        widgets::item(ui, Some((Icon::CircleCheck, theme::SUBDUED)), "No problems in this script", "", false);
        return;
    };
    let more = if others.is_empty() { String::new() } else { format!(", and {} more", others.len()) };
    let remark = format!("{}{more}", short_place(&problem.place()));
    let row = widgets::item(ui, Some(icons::of_level(Level::of(problem))), &problem.message, &remark, false);
    if row.on_hover_text(problem.to_string()).clicked() {
        queue.push(FileCommand::OpenSource(problem.file.clone(), problem.line));
    }
}

/// Shows the tabs of the open scripts, and the buttons for the shown one. Gives the tool that was clicked.
fn toolbar(ui: &mut Ui, work: &Workspace, queue: &mut Queue, shown: &ScriptDocument) -> Option<Tool> {
    let rect = widgets::toolbar(ui);
    let right = &mut from_right(ui, rect);
    queue.icon_button(right, work, AppCommand::CloseScript(shown.path().clone()), Look::Plain);
    queue.icon_button(right, work, FileCommand::OpenExternally(shown.path().clone()), Look::Plain);
    let tool = Tool::from_buttons(right);
    let tabs = &mut from_left(ui, rect.with_max_x(right.cursor().right()));
    ScrollArea::horizontal().id_salt("open scripts").show(tabs, |ui| {
        for script in work.documents().scripts().all() {
            let label = format!("{}{}", script.file().title(), if script.is_modified() { " •" } else { "" });
            let tab = widgets::button(ui, Some(Icon::FileCode), &label, Look::Toggle(script.path() == shown.path()))
                .on_hover_text(script.path().as_str());
            if tab.middle_clicked() {
                queue.push(AppCommand::CloseScript(script.path().clone()));
            }
            if tab.clicked() {
                let path = script.path().clone();
                queue.later(move |work| {
                    work.documents_mut().open_script(&path);
                });
            }
        }
    });
    tool
}
