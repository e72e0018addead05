//! The Debugger panel: the steps, and at a stop its stack, its variables, the watches and a prompt.

mod tree;

use crate::base::Selection;
use crate::play::Run;
use crate::play::log::short_place;
use crate::play::travel::{Move, Query, Root, Stop, Target};
use crate::project::naming::capitalized;
use crate::ui::commands::{Queue, RunCommand};
use crate::ui::kit::format::grouped;
use crate::ui::kit::theme::{self, PADDING};
use crate::ui::kit::widgets::{self, Look, from_left, from_right};
use crate::ui::shared::values;
use crate::workspace::Workspace;
use cuelight_runtime::engine::debug::StackFrame;
use eframe::egui::{self, Align, Key, Label, RichText, ScrollArea, Ui, vec2};
use lucide_icons::Icon;
use tree::{Toggled, Tree};

#[derive(Default)]
pub struct DebuggerPanel {
    toggled: Toggled,
    /// What is being typed at the prompt.
    typed: String,
    /// What has been entered at the prompt at this stop.
    entered: Vec<Query>,
    /// The run and the stop that those belong to.
    entered_at: (u64, u64),
    scrolls_to_answer: bool,
}

impl DebuggerPanel {
    pub fn ui(&mut self, ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
        toolbar(ui, work, queue);
        let Some((run, stop)) = work.run().and_then(|run| Some((run, run.debug_stop()?))) else {
            let text = "Click a script's gutter for a breakpoint, or step into a line. Both work in a recording and \
                        behind the playhead, forwards and back.";
            return widgets::empty_state(ui, Icon::Bug, text);
        };
        if std::mem::replace(&mut self.entered_at, (run.serial(), run.arrivals())) != self.entered_at {
            self.entered.clear();
        }
        let frame = egui::Frame::new().fill(theme::BAR);
        egui::Panel::bottom("prompt").resizable(false).frame(frame).show(ui, |ui| self.prompt(ui, run, queue));
        ScrollArea::vertical().id_salt("debugger").auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            if run.session().progress().is_some() {
                ui.multiply_opacity(0.5);
            }
            heading(ui, stop);
            stack(ui, run, stop, queue);
            let tree = &mut Tree { run, queue, toggled: &mut self.toggled };
            variables(ui, tree, stop);
            watches(ui, tree, work);
            if !self.entered.is_empty() {
                widgets::section(ui, Icon::ChevronRight, "Prompt");
            }
            for query in &self.entered {
                if let Root::Prompt(text) = &query.root {
                    tree.root(ui, text, query);
                }
            }
            if self.scrolls_to_answer {
                ui.scroll_to_cursor(Some(Align::BOTTOM));
                self.scrolls_to_answer = self.entered.last().is_some_and(|last| run.session().answer(last).is_none());
            }
        });
    }

    fn prompt(&mut self, ui: &mut Ui, run: &Run, queue: &mut Queue) {
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::TOOLBAR));
        let rect = rect.shrink2(vec2(6.0, 2.0));
        let right = &mut from_right(ui, rect);
        let watches = widgets::button(right, Some(Icon::Eye), "Watch", Look::Plain);
        let watches = watches.on_hover_text("Shows this expression's value at every stop").clicked();
        let left = &mut from_left(ui, rect.with_max_x(right.cursor().right()));
        let width = left.available_width();
        let input = widgets::search_box(left, &mut self.typed, Icon::ChevronRight, "Evaluate an expression", width);
        let is_entered = input.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if is_entered || watches {
            input.request_focus();
        }
        if self.typed.trim().is_empty() || !is_entered && !watches {
            return;
        }
        let text = std::mem::take(&mut self.typed).trim().to_owned();
        if watches {
            queue.later(|work| work.session_mut().debug_settings_mut().watches.push(text));
        } else {
            self.entered.push(Query::new(run.chosen_frame(), Root::Prompt(text)));
        }
        self.scrolls_to_answer = true;
    }
}

fn toolbar(ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
    let rect = widgets::toolbar(ui);
    let bar = &mut from_left(ui, rect);
    for command in RunCommand::STEPS_BACK {
        queue.icon_button(bar, work, command, Look::Plain);
    }
    widgets::divider(bar);
    for command in RunCommand::LINE_STEPS.into_iter().chain([RunCommand::Travel(Move::Continue)]) {
        queue.icon_button(bar, work, command, Look::Plain);
    }
}

/// Why the debugger has stopped, and the line itself, since a stock script cannot be opened.
fn heading(ui: &mut Ui, stop: &Stop) {
    let place = format!("Frame {}, {}", grouped(stop.spot().frame.into()), stop.reason);
    widgets::callout(ui, Icon::Pause, theme::WARNING, &place);
    if let Some(error) = &stop.error {
        let message = error.split_once(": ").filter(|(start, _)| start.contains(".luau:")).map_or(&**error, |it| it.1);
        widgets::callout(ui, Icon::CircleX, theme::ERROR, &capitalized(message));
    }
    if let Some(line) = stop.site().and_then(|site| site.text.lines().nth(site.line.checked_sub(1)? as usize)) {
        let code = RichText::new(line.trim()).font(theme::code()).color(theme::TEXT);
        widgets::padded(ui, |ui| ui.add(Label::new(code).truncate()));
    }
}

fn stack(ui: &mut Ui, run: &Run, stop: &Stop, queue: &mut Queue) {
    if !stop.stack.is_empty() {
        widgets::section(ui, Icon::Layers, "Stack");
    }
    for (index, StackFrame { name, site, entity, origin }) in stop.stack.iter().enumerate() {
        let Some(site) = site else {
            let origin = origin.map(|seq| (run.log().frame_of_call(seq), seq));
            let link = origin.map(|(frame, _)| format!("from frame {}", grouped(frame.into()))).unwrap_or_default();
            let item = widgets::linked_item(ui, Some((Icon::Zap, theme::MARK_LIFECYCLE)), name, "", &link, false);
            if let Some((frame, seq)) = origin
                && item.is_link_clicked
            {
                queue.change_run(move |run| run.travel_to(Target::Call(frame, seq)));
            } else if let Some(entity) = entity.as_ref()
                && item.row.clicked()
            {
                queue.select(Selection::of(entity));
            }
            continue;
        };
        let place = format!("{}:{}", short_place(&site.path), site.line);
        let icon = Some((Icon::SquareFunction, theme::SUBDUED));
        if widgets::item(ui, icon, name, &place, index == run.chosen_frame()).clicked() {
            queue.change_run(move |run| run.choose_frame(index));
        }
    }
}

fn variables(ui: &mut Ui, tree: &mut Tree, stop: &Stop) {
    if stop.site().is_none() {
        return widgets::callout(ui, Icon::Info, theme::SUBDUED, "No line is running. Step into goes to the next one.");
    }
    let query = Query::new(tree.run.chosen_frame(), Root::Variables);
    let Some(Ok(all)) = values::answer(tree.run, tree.queue, &query) else { return };
    for (title, icon, are_upvalues) in [("Locals", Icon::Variable, false), ("Upvalues", Icon::Braces, true)] {
        let mut variables = all.children.iter().filter(|variable| variable.is_upvalue == are_upvalues).peekable();
        if variables.peek().is_some() {
            widgets::section(ui, icon, title);
        }
        for variable in variables {
            tree.value(ui, &variable.name, variable, &query.child(&variable.name), 0);
        }
    }
}

fn watches(ui: &mut Ui, tree: &mut Tree, work: &Workspace) {
    let watches = &work.session().debug_settings().watches;
    if !watches.is_empty() {
        widgets::section(ui, Icon::Eye, "Watches");
    }
    for (index, text) in watches.iter().enumerate() {
        let rect = tree.root(ui, text, &Query::new(tree.run.chosen_frame(), Root::Expression(text.clone())));
        let end = &mut from_right(ui, rect.shrink2(vec2(PADDING / 2.0, 2.0)));
        if widgets::icon_button(end, Icon::X, &format!("Remove watch {text}"), Look::Plain).clicked() {
            tree.queue.later(move |work| _ = work.session_mut().debug_settings_mut().watches.remove(index));
        }
    }
}
