//! The bar under the dock: the state of the run, the latest message, and the progress of background work.

use super::bars::bar;
use crate::play::console::Level;
use crate::play::{PlayState, Run};
use crate::ui::commands::{Queue, Tab, WindowCommand};
use crate::ui::kit::format::grouped;
use crate::ui::kit::widgets::{Look, from_left, from_right};
use crate::ui::kit::{theme, widgets};
use crate::workspace::Workspace;
use eframe::egui::{Color32, Label, Panel, ProgressBar, Response, RichText, Sense, Ui, vec2};

pub(super) fn show(ui: &mut Ui, work: &Workspace, queue: &mut Queue, hint: Option<String>) {
    bar(ui, work, Panel::bottom("status"), 26.0, |ui, rect| {
        let right = &mut from_right(ui, rect.shrink2(vec2(0.0, 2.0)));
        if work.is_playing()
            && let Some(hint) = hint
        {
            right.add_space(4.0);
            right.label(hint);
        }
        show_activity(right, work, queue);
        let left = &mut from_left(ui, rect.with_min_x(rect.left() + 4.0).with_max_x(right.cursor().right() - 8.0));
        left.spacing_mut().item_spacing.x = 16.0;
        if let Some(state) = work.run().and_then(run_state) {
            status_text(left, &state, if work.is_in_past() { theme::WARNING } else { theme::PLAYING });
        }
        if let Some((text, color)) = latest_message(work)
            && status_text(left, text.lines().next().unwrap_or_default(), color).clicked()
        {
            queue.push(WindowCommand::Show(Tab::Console));
        }
    });
}

fn status_text(ui: &mut Ui, text: &str, color: Color32) -> Response {
    ui.add(Label::new(RichText::new(text).color(color)).truncate().sense(Sense::CLICK))
}

fn run_state(run: &Run) -> Option<String> {
    let frame = grouped(run.frame().into());
    if let Some(stop) = run.debug_stop() {
        return Some(format!("Paused in frame {} of {frame}, {}", grouped(stop.spot().frame.into()), stop.reason));
    }
    if let Some(past) = run.past_frame() {
        return Some(format!("Showing frame {} of {frame}", grouped(past.into())));
    }
    match (run.state(), run.pause()) {
        (PlayState::Ended | PlayState::CatchingUp(_), _) => None,
        (PlayState::Paused, Some(pause)) => Some(format!("Paused in frame {frame}, {}", pause.reason)),
        (PlayState::Paused, None) => Some(format!("Paused after frame {frame}")),
        (PlayState::Stopping, _) => Some("Stopping".to_owned()),
        _ => Some(format!("Playing frame {frame}")),
    }
}

/// The editor's own notice comes first. During a run, a replay's difference or the game's last error follows.
fn latest_message(work: &Workspace) -> Option<(&str, Color32)> {
    if let Some(notice) = work.notices().status() {
        return Some((&notice.text, if notice.is_error { theme::ERROR } else { theme::SUBDUED }));
    }
    if work.is_editing() {
        return None;
    }
    if let Some(divergence) = work.run().and_then(|run| run.tape().divergence()) {
        return Some((&divergence.description, theme::WARNING));
    }
    let error =
        work.notices().console().lines().iter().rfind(|line| line.level == Level::Error && line.frame.is_some())?;
    Some((&error.text, theme::ERROR))
}

/// Shows a replay that is catching up, or else the background task that matters most.
fn show_activity(ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
    if let Some(run) = work.run()
        && let PlayState::CatchingUp(frames) = run.state()
    {
        if progress_row(ui, "Replaying", Some(run.frame() as f32 / frames as f32)) {
            queue.later(|work| work.session_mut().stop());
        }
    } else if let Some(progress) = work.run().and_then(|run| run.session().progress()) {
        if progress_row(ui, "Replaying line by line", Some(progress)) {
            queue.later(|work| work.session_mut().steer(PlayState::Paused));
        }
    } else if let Some(task) = work.tasks().most_visible()
        && progress_row(ui, &task.label, (task.fraction_done > 0.0).then_some(task.fraction_done))
    {
        queue.later(move |work| work.tasks().cancel(task.id));
    }
}

/// Work whose `progress` is known gets a bar and a Cancel button. Returns whether that was clicked.
fn progress_row(ui: &mut Ui, label: &str, progress: Option<f32>) -> bool {
    let mut is_cancelled = false;
    if let Some(progress) = progress {
        is_cancelled = widgets::button(ui, None, "Cancel", Look::Filled).clicked();
        ui.add(ProgressBar::new(progress).desired_width(120.0).desired_height(6.0)).accessible_name(label);
    }
    ui.weak(format!("{label}…"));
    ui.ctx().request_repaint_after_secs(0.1);
    is_cancelled
}
