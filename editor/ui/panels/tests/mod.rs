//! The Tests panel: the project's gameplay tests, and how each went.

use crate::play::log::short_place;
use crate::ui::commands::{FileCommand, Queue, RunCommand, Tab, WindowCommand};
use crate::ui::kit::format::grouped;
use crate::ui::kit::widgets::{Look, from_left, from_right};
use crate::ui::kit::{theme, widgets};
use crate::workspace::Workspace;
use cuelight_runtime::base::Problem;
use cuelight_runtime::testing::{Outcome, TestCase};
use eframe::egui::{self, RichText, ScrollArea, Ui};
use lucide_icons::Icon;

#[derive(Default)]
pub struct TestsPanel {
    selected: Option<TestCase>,
}

/// A test, or a file whose tests cannot be read.
type Row<'a> = Result<&'a TestCase, &'a Problem>;

fn rows_of(work: &Workspace) -> Vec<Row<'_>> {
    let mut rows = Vec::new();
    for (_, tests) in &work.catalog().tests {
        match tests {
            Ok(cases) => rows.extend(cases.iter().map(Ok)),
            Err(problem) => rows.push(Err(problem)),
        }
    }
    rows
}

fn outcome_of<'a>(work: &'a Workspace, case: &TestCase) -> Option<&'a Outcome> {
    work.tests().result(case).map(|result| &result.outcome)
}

impl TestsPanel {
    pub fn ui(&mut self, ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
        let rows = rows_of(work);
        toolbar(ui, work, queue, &rows);
        if rows.is_empty() {
            let text = "Play the game and choose Save as test, or write a file whose name ends in .test.luau.";
            return widgets::empty_state(ui, Icon::FlaskConical, text);
        }
        if let Some(case) = rows.iter().flatten().find(|case| self.is_selected(case)) {
            let side = egui::Panel::right("test").resizable(false).exact_size(ui.available_width() * 0.5);
            side.frame(egui::Frame::new().fill(theme::BAR)).show(ui, |ui| details(ui, work, queue, case));
        }
        widgets::rows(ui, ScrollArea::vertical(), rows.len(), |ui, index| match rows[index] {
            Ok(case) => self.test_row(ui, work, queue, case),
            Err(problem) => {
                let row =
                    widgets::item(ui, Some((Icon::FileX, theme::ERROR)), &problem.message, &problem.place(), false);
                if row.on_hover_text(problem.to_string()).clicked() {
                    queue.push(FileCommand::OpenSource(problem.file.clone(), problem.line));
                }
            }
        });
    }

    fn is_selected(&self, case: &TestCase) -> bool {
        self.selected.as_ref().is_some_and(|selected| selected.file == case.file && selected.name == case.name)
    }

    fn test_row(&mut self, ui: &mut Ui, work: &Workspace, queue: &mut Queue, case: &TestCase) {
        let (icon, remark) = match outcome_of(work, case) {
            Some(outcome) if outcome.has_passed() => ((Icon::CircleCheck, theme::PLAYING), "passed"),
            Some(_) => ((Icon::CircleX, theme::ERROR), "failed"),
            None if work.tests().is_running_test(case) => ((Icon::Loader, theme::ACCENT_TEXT), "running…"),
            None => ((Icon::CircleDashed, theme::FAINT), ""),
        };
        let link = format!("{}:{}", short_place(&case.file), case.line);
        let item = widgets::linked_item(ui, Some(icon), &case.name, remark, &link, self.is_selected(case));
        if item.is_link_clicked {
            queue.push(FileCommand::OpenSource(case.file.clone(), Some(case.line)));
        } else if item.row.clicked() {
            self.selected = Some(case.clone());
        }
    }
}

fn toolbar(ui: &mut Ui, work: &Workspace, queue: &mut Queue, rows: &[Row]) {
    let rect = widgets::toolbar(ui);
    let bar = &mut from_left(ui, rect);
    if !work.tests().is_running() {
        queue.button(bar, work, RunCommand::RunTests, Look::Plain);
    } else if widgets::button(bar, Some(Icon::Square), "Stop the tests", Look::Plain).clicked() {
        queue.later(|work| work.tests().stop());
    }
    queue.button(bar, work, RunCommand::SaveAsTest, Look::Plain);
    let outcomes = rows.iter().flatten().filter_map(|case| outcome_of(work, case));
    let (passed, failed): (Vec<_>, Vec<_>) = outcomes.partition(|outcome| outcome.has_passed());
    if !passed.is_empty() || !failed.is_empty() {
        widgets::subdued(&mut from_right(ui, rect), format!("{} passed, {} failed", passed.len(), failed.len()));
    }
}

fn details(ui: &mut Ui, work: &Workspace, queue: &mut Queue, case: &TestCase) {
    let outcome = outcome_of(work, case);
    let rect = widgets::toolbar(ui);
    let bar = &mut from_left(ui, rect);
    if widgets::button(bar, Some(Icon::Play), "Run this test", Look::Plain).clicked() {
        let case = case.clone();
        queue.later(move |work| work.run_tests(Some(&case)));
    }
    // A game with live edits must be stopped first, so that they are offered.
    if outcome.is_some_and(|outcome| outcome.recording.is_some())
        && !work.run().is_some_and(|run| run.has_live_edits())
        && widgets::button(bar, Some(Icon::ChartGantt), "Show on the timeline", Look::Plain).clicked()
    {
        let case = case.clone();
        queue.later(move |work| work.show_test_run(&case));
        queue.push(WindowCommand::Show(Tab::Timeline));
    }
    ScrollArea::vertical().id_salt("test details").auto_shrink(false).show(ui, |ui| {
        widgets::padded(ui, |ui| match outcome {
            Some(outcome) => report(ui, queue, outcome),
            None => _ = widgets::subdued(ui, "This test has no result yet."),
        });
    });
}

fn report(ui: &mut Ui, queue: &mut Queue, outcome: &Outcome) {
    let verdict = if outcome.has_passed() { "Passed" } else { "Failed" };
    widgets::subdued(ui, format!("{verdict} in frame {}", grouped(outcome.frames.into())));
    for error in &outcome.errors {
        widgets::callout(ui, Icon::CircleX, theme::ERROR, &error.message);
        if widgets::link(ui, &error.place()).clicked() {
            queue.push(FileCommand::OpenSource(error.file.clone(), error.line));
        }
    }
    // A test that prints in every frame would otherwise lay out thousands of lines.
    const MAX_LINES: usize = 200;
    let latest = &outcome.output[outcome.output.len().saturating_sub(MAX_LINES)..];
    if !latest.is_empty() {
        ui.add(egui::Label::new(RichText::new(latest.join("\n")).monospace()).selectable(true).wrap());
    }
}
