//! The gutter: line numbers, breakpoints, how often each line ran, and where the debugger is stopped.

use super::Helper;
use crate::documents::script::ScriptDocument;
use crate::play::console::Level;
use crate::play::debugger::moved_line;
use crate::play::travel::LineCounts;
use crate::play::{LineBreakpoint, PlayState, Run};
use crate::ui::kit::format::count;
use crate::ui::kit::widgets::{Look, from_left, from_right};
use crate::ui::kit::{icons, theme, widgets};
use crate::ui::shared::line_breakpoints;
use crate::workspace::Workspace;
use cuelight_runtime::base::ProjectPath;
use eframe::egui::accesskit::Role;
use eframe::egui::text_edit::TextEditOutput;
use eframe::egui::{Align2, Color32, CursorIcon, Rect, Response, Sense, Shape, Stroke, Ui, pos2, vec2};
use lucide_icons::Icon;

const MARKERS_WIDTH: f32 = 18.0;
const NUMBERS_WIDTH: f32 = 32.0;
const COUNTS_WIDTH: f32 = 38.0;
const GAP: f32 = 12.0;

/// Which box of the bar takes the keyboard.
#[derive(Clone, Copy, PartialEq)]
enum Focus {
    Condition,
    Message,
}

#[derive(Default)]
pub(super) struct Gutter {
    /// The line whose breakpoint is in the bar above the text.
    edited: Option<(ProjectPath, u32)>,
    focus: Option<Focus>,
}

/// The counts of a script's lines, unless it has been edited since they were counted.
fn counts_of<'a>(work: &'a Workspace, script: &ScriptDocument) -> Option<&'a LineCounts> {
    let files = &work.run()?.session().findings()?.files;
    files.iter().find(|file| *file.path == **script.path() && file.text.lines().eq(script.text().lines()))
}

/// The line of a script that the chosen row of the stack is at, and the colour for it.
fn stopped_line(run: &Run, script: &ScriptDocument) -> Option<(u32, Color32)> {
    let stop = run.debug_stop()?;
    let site = stop.stack.get(run.chosen_frame())?.site.as_ref().filter(|site| *site.path == **script.path())?;
    let color = match run.chosen_frame() == stop.innermost_function() {
        true if stop.error.is_some() => theme::ERROR,
        true => theme::WARNING,
        false => theme::PLAYING,
    };
    Some((moved_line(&site.text, script.text(), site.line), color))
}

/// A count in at most four characters.
fn short_count(count: u64) -> String {
    match count {
        ..10_000 => count.to_string(),
        10_000..1_000_000 => format!("{}k", count / 1000),
        1_000_000..1_000_000_000 => format!("{}M", count / 1_000_000),
        _ => format!("{}G", count / 1_000_000_000),
    }
}

fn point_at(helper: &Helper, line: u32) -> Option<LineBreakpoint> {
    helper.work.session().debug_settings().line_at(helper.script.path(), line).cloned()
}

fn new_point(script: &ScriptDocument, line: u32) -> LineBreakpoint {
    LineBreakpoint::new(script.path(), line, script.text().into())
}

impl Gutter {
    /// There is room for counts for as long as there is a run, so that the text does not jump when they come.
    pub fn width(work: &Workspace) -> f32 {
        MARKERS_WIDTH + NUMBERS_WIDTH + GAP + if work.run().is_some() { COUNTS_WIDTH } else { 0.0 }
    }

    /// The bar for a breakpoint's condition and message, if one is being edited.
    pub fn bar(&mut self, ui: &mut Ui, helper: &mut Helper) {
        self.edited.take_if(|(path, _)| path != helper.script.path());
        let Some((_, line)) = self.edited else { return };
        let rect = widgets::toolbar(ui);
        let right = &mut from_right(ui, rect);
        if widgets::icon_button(right, Icon::X, "Close the breakpoint's bar", Look::Plain).clicked() {
            self.edited = None;
        }
        let left = &mut from_left(ui, rect.with_min_x(rect.left() + 4.0).with_max_x(right.cursor().right()));
        left.label(format!("Line {line}"));
        let point = point_at(helper, line).unwrap_or_else(|| new_point(helper.script, line));
        let boxes = line_breakpoints::fields(left, helper.work, helper.queue, &point);
        match self.focus.take() {
            Some(Focus::Condition) => widgets::focus_and_select(&boxes.condition, &point.condition),
            Some(Focus::Message) => widgets::focus_and_select(&boxes.message, &point.message),
            None => {}
        }
    }

    /// Shows the gutter. Returns the backgrounds of the lines that have one.
    pub fn ui(&mut self, ui: &Ui, helper: &mut Helper, output: &TextEditOutput, left: f32, cursor: Rect) -> Vec<Shape> {
        let Helper { work, script, .. } = *helper;
        if work.run().is_some_and(|run| !run.counts_lines() && run.state() != PlayState::Running) {
            helper.queue.change_run(Run::count_lines);
        }
        let counts = counts_of(work, script).map_or(&[][..], |file| &file.counts);
        let stopped = work.run().and_then(|run| stopped_line(run, script));
        let right = left + Self::width(work) - GAP;
        let mut backgrounds = Vec::new();
        for (line, row) in (1..).zip(&output.galley.rows) {
            let y_range = row.rect().translate(output.galley_pos.to_vec2()).y_range();
            let rect = Rect::from_x_y_ranges(ui.clip_rect().x_range(), y_range);
            if !ui.is_rect_visible(rect) {
                continue;
            }
            let problem =
                script.problems().iter().find(|it| it.file == script.path().as_str() && it.line == Some(line));
            let stop_color = stopped.filter(|(at, _)| *at == line).map(|(_, color)| color);
            let number_color = if let Some(color) = stop_color.or(problem.map(|it| icons::of_level(Level::of(it)).1)) {
                backgrounds.push(Shape::rect_filled(rect, 0, color.gamma_multiply(0.16)));
                color
            } else if y_range.contains(cursor.center().y) {
                backgrounds.push(Shape::rect_filled(rect, 0, theme::BAR));
                theme::TEXT
            } else {
                theme::FAINT
            };
            let y = rect.center().y;
            let number_end = pos2(left + MARKERS_WIDTH + NUMBERS_WIDTH, y);
            ui.painter().text(number_end, Align2::RIGHT_CENTER, line, theme::code(), number_color);
            let runs = counts.binary_search_by_key(&line, |(line, _)| *line).ok().map(|index| counts[index].1);
            if let Some(runs) = runs {
                let color = if runs == 0 { theme::WARNING } else { theme::MARK_SIGNAL.gamma_multiply(0.7) };
                ui.painter().text(pos2(right, y), Align2::RIGHT_CENTER, short_count(runs), theme::small(), color);
            }
            self.cell(ui, helper, Rect::from_x_y_ranges(left..=right, y_range), line, runs);
            if let Some(color) = stop_color {
                let arrow =
                    [vec2(-3.0, -4.5), vec2(3.0, 0.0), vec2(-3.0, 4.5)].map(|it| pos2(right + GAP / 2.0, y) + it);
                ui.painter().add(Shape::convex_polygon(arrow.into(), color, Stroke::NONE));
            }
        }
        backgrounds
    }

    /// One line's part of the gutter. A click adds a breakpoint or removes one.
    fn cell(&mut self, ui: &Ui, helper: &mut Helper, rect: Rect, line: u32, runs: Option<u64>) {
        let cell = ui.interact(rect, ui.make_persistent_id(("gutter", line)), Sense::CLICK | Sense::DRAG);
        let ran =
            runs.map(|runs| if runs == 0 { "never ran".to_owned() } else { format!("ran {}", count(runs, "time")) });
        widgets::name(
            &cell,
            Role::Button,
            &format!("Gutter {line}{}", ran.as_ref().map_or(String::new(), |ran| format!(", {ran}"))),
        );
        let centre = rect.left_center() + vec2(MARKERS_WIDTH / 2.0 + 2.0, 0.0);
        let point = point_at(helper, line);
        match &point {
            Some(point) => line_breakpoints::paint_marker(ui.painter(), centre, point),
            None if cell.hovered() => _ = ui.painter().circle_filled(centre, 4.5, theme::ERROR.gamma_multiply(0.35)),
            None => {}
        }
        match &point {
            Some(point) if cell.clicked() => line_breakpoints::remove(helper.queue, point),
            None if cell.clicked() => line_breakpoints::set(helper.queue, new_point(helper.script, line)),
            _ => {}
        }
        self.menu(&cell, helper, line, point);
        let tip = "Click for a breakpoint. Right-click for a condition or a log point.";
        let tip = ran.map_or(tip.to_owned(), |ran| format!("This line {ran}.\n{tip}"));
        cell.on_hover_cursor(CursorIcon::PointingHand).on_hover_text(tip);
    }

    fn menu(&mut self, cell: &Response, helper: &mut Helper, line: u32, point: Option<LineBreakpoint>) {
        cell.context_menu(|ui| {
            ui.set_width(260.0);
            ui.spacing_mut().item_spacing.y = 0.0;
            for (icon, label, focus) in [
                (Icon::OctagonPause, "Condition, hit count or entity…", Focus::Condition),
                (Icon::Diamond, "Log point…", Focus::Message),
            ] {
                if widgets::menu_item(ui, icon, label, true).clicked() {
                    self.edited = Some((helper.script.path().clone(), line));
                    self.focus = Some(focus);
                }
            }
            let Some(point) = point else { return };
            if widgets::menu_item(ui, Icon::Trash, "Remove", true).clicked() {
                line_breakpoints::remove(helper.queue, &point);
            }
            if widgets::menu_item(ui, Icon::Power, if point.enabled { "Turn off" } else { "Turn on" }, true).clicked() {
                line_breakpoints::set(helper.queue, LineBreakpoint { enabled: !point.enabled, ..point });
            }
        });
    }
}
