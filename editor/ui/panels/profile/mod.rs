//! The Profile panel: where the time of a run goes.

mod calls;
mod graph;

use crate::ui::commands::{Queue, RunCommand};
use crate::ui::kit::widgets::{self, Look, from_left, from_right};
use crate::workspace::Workspace;
use eframe::egui::{Ui, vec2};
use lucide_icons::Icon;

pub fn ui(ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
    let rect = widgets::toolbar(ui).shrink2(vec2(4.0, 0.0));
    let is_timing_calls = work.session().debug_settings().is_profiling;
    let checkbox = widgets::checkbox(&mut from_left(ui, rect), Some(is_timing_calls), "Time each call");
    if checkbox.on_hover_text("Lists the slowest scripts. It makes scripts several times slower").clicked() {
        queue.later(|work| work.session_mut().debug_settings_mut().is_profiling ^= true);
    }
    queue.button(&mut from_right(ui, rect), work, RunCommand::SaveChromeTrace, Look::Plain);
    let Some(run) = work.run() else {
        return widgets::empty_state(ui, Icon::Gauge, "Play to see where the time of each frame goes.");
    };
    let has_calls = !run.profile().ranking().is_empty();
    if !run.costs().all().is_empty() {
        graph::ui(ui, run, queue, ui.available_height() * if has_calls { 0.5 } else { 1.0 });
    } else if !has_calls {
        return widgets::empty_state(ui, Icon::Gauge, "Only frames that are played here are timed, and not a replay.");
    }
    calls::ui(ui, run.profile());
}
