//! The bar under the dock: the state of the run, the latest message, and the progress of background work.

use super::bars::bar;
use crate::console::Level;
use crate::job::Job;
use crate::play::{Pace, Run};
use crate::ui::commands::{Queue, Tab, WindowCommand};
use crate::ui::kit::format::grouped;
use crate::ui::kit::theme;
use crate::ui::kit::widgets::{self, Look, from_left, from_right};
use crate::workspace::Workspace;
use eframe::egui::{Color32, Label, Panel, ProgressBar, Response, RichText, Sense, Ui, vec2};

pub(super) fn show(ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
    bar(ui, work, Panel::bottom("status"), 26.0, |ui, rect| {
        let right = &mut from_right(ui, rect.shrink2(vec2(0.0, 2.0)));
        if let Some(activity) = current_activity(work) {
            show_activity(right, queue, &activity);
        }
        let left = &mut from_left(ui, rect.with_min_x(rect.left() + 4.0).with_max_x(right.cursor().right() - 8.0));
        left.spacing_mut().item_spacing.x = 16.0;
        if let Some(state) = work.run.as_ref().and_then(run_state) {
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
    let frame = grouped(run.frame.into());
    if let Some(past) = &run.past {
        return Some(format!("Showing frame {} of {frame}", grouped(past.frame.into())));
    }
    match (run.pace, &run.hold) {
        (Pace::Ended | Pace::CatchingUp(_), _) => None,
        (Pace::Paused, Some(hold)) => Some(format!("Paused in frame {frame}, {}", hold.reason)),
        (Pace::Paused, None) => Some(format!("Paused after frame {frame}")),
        (Pace::Stopping, _) => Some("Stopping".to_owned()),
        _ => Some(format!("Playing frame {frame}")),
    }
}

/// The editor's own notice comes first. During a run, a replay's difference or the game's last error follows.
fn latest_message(work: &Workspace) -> Option<(&str, Color32)> {
    if let Some(notice) = &work.notice {
        return Some((&notice.text, if notice.is_error { theme::ERROR } else { theme::SUBDUED }));
    }
    if work.is_editing() {
        return None;
    }
    if let Some((_, difference)) = work.run.as_ref().and_then(|run| run.difference.as_ref()) {
        return Some((difference, theme::WARNING));
    }
    let error = work.console.lines.iter().rfind(|line| line.level == Level::Error && line.frame.is_some())?;
    Some((&error.text, theme::ERROR))
}

/// Background work that is going on.
struct Activity {
    label: String,
    /// From 0 to 1, if it is known. Only then does the work get a progress bar and a Cancel button.
    progress: Option<f32>,
    cancel: fn(&mut Workspace),
}

impl Activity {
    fn of<T>(job: &Option<Job<T>>, cancel: fn(&mut Workspace)) -> Option<Self> {
        let job = job.as_ref()?;
        let share = job.progress.share();
        Some(Self { label: job.label.clone(), progress: (share > 0.0).then_some(share), cancel })
    }

    fn of_run(run: &Run) -> Option<Self> {
        if let Pace::CatchingUp(frames) = run.pace {
            let cancel = |work: &mut Workspace| {
                if let Some(run) = &mut work.run {
                    run.stop();
                }
            };
            return Some(Self { label: "Replaying".into(), progress: Some(run.frame as f32 / frames as f32), cancel });
        }
        Self::of(&run.seeking, |work| {
            if let Some(run) = &mut work.run {
                run.return_to_present();
            }
        })
    }
}

fn current_activity(work: &Workspace) -> Option<Activity> {
    (work.run.as_ref().and_then(Activity::of_run))
        .or_else(|| Activity::of(&work.writing, |work| work.writing = None))
        .or_else(|| Activity::of(&work.importing, |work| work.importing = None))
        .or_else(|| Activity::of(&work.inquiry.job, |work| work.inquiry = Default::default()))
        .or_else(|| Activity::of(&work.checking, |work| work.checking = None))
}

fn show_activity(ui: &mut Ui, queue: &mut Queue, activity: &Activity) {
    if let Some(progress) = activity.progress {
        if widgets::button(ui, None, "Cancel", Look::Filled).clicked() {
            queue.later(activity.cancel);
        }
        ui.add(ProgressBar::new(progress).desired_width(120.0).desired_height(6.0)).accessible_name(&activity.label);
    }
    ui.weak(format!("{}…", activity.label));
    ui.ctx().request_repaint_after_secs(0.1);
}
