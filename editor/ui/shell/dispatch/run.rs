//! Carries out the commands that play, step, rewind and record the game.

use super::ProjectContext;
use crate::play::PlayState;
use crate::play::travel::Move;
use crate::project::naming::first_usable;
use crate::ui::commands::{RunCommand, Tab};
use crate::ui::shell::dialogs::Purpose;
use cuelight_runtime::base::ProjectPath;
use cuelight_runtime::replay::EXTENSION;
use cuelight_runtime::testing::SUFFIX;

pub(super) fn perform(project: &mut ProjectContext, command: RunCommand) {
    let work = &mut *project.work;
    let state = work.session().state();
    match command {
        RunCommand::Play | RunCommand::Travel(Move::Continue) => play(project),
        RunCommand::PlayFromHere => {
            let place = project.panels.scene.start_place(work);
            work.play_from(place);
            show_game(project, true);
        }
        RunCommand::PlayMainScene => {
            work.play_main_scene();
            show_game(project, true);
        }
        RunCommand::PlayInBrowser => work.play_in_browser(),
        RunCommand::Pause => {
            work.session_mut().steer(if state == PlayState::Paused { PlayState::Running } else { PlayState::Paused })
        }
        RunCommand::Stop => work.session_mut().stop(),
        RunCommand::Step(step) => work.step(step),
        RunCommand::Travel(how) => work.travel(how),
        RunCommand::StepBackOneFrame => {
            if let Some(run) = work.session_mut().run_mut() {
                run.step_back_one_frame();
            }
        }
        RunCommand::ToggleRepeatable => work.session_mut().toggle_repeatable(),
        RunCommand::ResumeFromHere => work.resume_from_playhead(),
        RunCommand::ReplayWithChanges => work.replay_with_changes(),
        RunCommand::BackToPresent => {
            if let Some(run) = work.session_mut().run_mut() {
                run.return_to_present();
            }
        }
        RunCommand::WhyNotState => {
            if let Some((entity, state)) = project.panels.states.selected_state(work) {
                project.panels.timeline.ask_about_state(work, entity, state);
                project.layout.show(Tab::Timeline);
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
        RunCommand::RunTests => {
            work.run_tests(None);
            project.layout.show(Tab::Tests);
        }
        RunCommand::SaveAsTest => {
            let wanted = ProjectPath::new(&format!("tests/playthrough{SUFFIX}")).unwrap_or_default();
            let suggestion = first_usable(&wanted, |path| !path.on_disk(work.root()).exists());
            project.ask_for_path(Purpose::SaveAsTest, suggestion.into());
        }
    }
}

/// Starts the game, or goes on from the moment that is shown, and gives the game the keyboard.
fn play(project: &mut ProjectContext) {
    let is_new_run = project.work.is_editing();
    if is_new_run {
        project.work.play();
    } else {
        project.work.session_mut().steer(PlayState::Running);
    }
    show_game(project, is_new_run);
}

fn show_game(project: &mut ProjectContext, is_new_run: bool) {
    if project.work.is_playing() && !project.work.is_in_past() {
        if is_new_run {
            project.layout.show(Tab::Game);
        }
        project.panels.game.input.request_keyboard();
    }
}
