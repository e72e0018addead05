//! Carries out the commands that play, step, rewind and record the game.

use super::ProjectContext;
use crate::play::Pace;
use crate::ui::commands::{RunCommand, Tab};
use crate::ui::shell::dialogs::Purpose;
use cuelight_runtime::replay::EXTENSION;

pub(super) fn perform(project: &mut ProjectContext, command: RunCommand) {
    let work = &mut *project.work;
    let pace = work.run.as_ref().map_or(Pace::Ended, |run| run.pace);
    match command {
        RunCommand::Play => play(project, pace),
        RunCommand::Pause => work.set_pace(if pace == Pace::Paused { Pace::Running } else { Pace::Paused }),
        RunCommand::Stop => {
            if let Some(run) = &mut work.run {
                run.stop();
            }
        }
        RunCommand::Step(stride) => work.step(stride),
        RunCommand::ToggleRepeatable => work.is_repeatable ^= true,
        RunCommand::ResumeFromHere => work.resume_from_playhead(),
        RunCommand::ReplayWithChanges => work.replay_with_changes(),
        RunCommand::BackToPresent => {
            if let Some(run) = &mut work.run {
                run.return_to_present();
            }
        }
        RunCommand::OpenRecording => {
            project.ask_for_path_beside_project(Purpose::OpenRecording, &format!(".{EXTENSION}"));
        }
        RunCommand::SaveRecording => {
            project.ask_for_path_beside_project(Purpose::SaveRecording, &format!(".{EXTENSION}"));
        }
        RunCommand::SaveTrace => project.ask_for_path_beside_project(Purpose::SaveTrace, "-trace.jsonl"),
        RunCommand::SaveChromeTrace => project.ask_for_path_beside_project(Purpose::SaveChromeTrace, "-profile.json"),
    }
}

/// Starts the game, or lets a paused one go on, and gives it the keyboard.
fn play(project: &mut ProjectContext, pace: Pace) {
    let is_new_run = pace == Pace::Ended;
    if is_new_run {
        project.work.play();
    } else {
        project.work.set_pace(Pace::Running);
    }
    if project.work.is_playing() {
        if is_new_run {
            project.layout.show(Tab::Game);
        }
        project.panels.game.input.request_keyboard();
    }
}
