//! Commands that play, step, rewind and record the game.

use super::spec::{CTRL, PLAIN, SHIFT, Spec};
use crate::play::{PlayState, StepSize};
use crate::workspace::Workspace;
use eframe::egui::Key;
use lucide_icons::Icon;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RunCommand {
    Play,
    /// Plays the current scene with the player where the Scene view points.
    PlayFromHere,
    PlayMainScene,
    Pause,
    Stop,
    Step(StepSize),
    ToggleRepeatable,
    ResumeFromHere,
    ReplayWithChanges,
    BackToPresent,
    OpenRecording,
    SaveRecording,
    SaveTrace,
    SaveChromeTrace,
    /// Asks about the state that is selected in the States panel.
    WhyNotState,
    RunTests,
    SaveAsTest,
}

impl RunCommand {
    pub const STEPS: [Self; 3] =
        [Self::Step(StepSize::Frame), Self::Step(StepSize::PhysicsStep), Self::Step(StepSize::Callback)];

    pub fn spec(&self) -> Spec {
        match self {
            Self::Play => Spec::new("Play", Icon::Play).global_keys(&[(PLAIN, Key::F5)]),
            Self::PlayFromHere => Spec::new("Play from here", Icon::MapPin).keys(&[(PLAIN, Key::F4)]),
            Self::PlayMainScene => Spec::new("Play the main scene", Icon::Clapperboard).global_keys(&[(CTRL, Key::F5)]),
            Self::Pause => Spec::new("Pause", Icon::Pause).global_keys(&[(PLAIN, Key::F7)]),
            Self::Stop => Spec::new("Stop", Icon::Square).global_keys(&[(PLAIN, Key::F8), (SHIFT, Key::F5)]),
            Self::Step(StepSize::Frame) => {
                Spec::new("Step one frame", Icon::SkipForward).global_keys(&[(PLAIN, Key::F9)])
            }
            Self::Step(StepSize::PhysicsStep) => {
                Spec::new("Step one physics step", Icon::RedoDot).global_keys(&[(PLAIN, Key::F10)])
            }
            Self::Step(StepSize::Callback) => {
                Spec::new("Step one callback", Icon::ArrowDownToDot).global_keys(&[(PLAIN, Key::F11)])
            }
            Self::ToggleRepeatable => Spec::new("Repeatable play", Icon::Repeat),
            Self::ResumeFromHere => Spec::new("Resume from here", Icon::StepForward),
            Self::ReplayWithChanges => Spec::new("Replay with my changes", Icon::RefreshCw),
            Self::BackToPresent => Spec::new("Back to the present", Icon::ArrowRightToLine),
            Self::OpenRecording => Spec::new("Open recording…", Icon::FolderOpen),
            Self::SaveRecording => Spec::new("Save recording…", Icon::CassetteTape),
            Self::SaveTrace => Spec::new("Save trace…", Icon::FileText),
            Self::SaveChromeTrace => Spec::new("Save Chrome trace…", Icon::ChartGantt),
            Self::WhyNotState => Spec::new("Why not this state?", Icon::CircleQuestionMark),
            Self::RunTests => Spec::new("Run all tests", Icon::FlaskConical),
            Self::SaveAsTest => Spec::new("Save as test…", Icon::FilePlus),
        }
    }

    pub fn is_enabled(&self, work: &Workspace) -> bool {
        let run = work.run();
        let is_busy = run.is_some_and(|run| matches!(run.state(), PlayState::CatchingUp(_) | PlayState::Stopping));
        match self {
            Self::Play => !is_busy && run.is_none_or(|run| run.state() != PlayState::Running),
            Self::PlayFromHere | Self::PlayMainScene => work.is_editing(),
            Self::Pause => !is_busy && work.is_playing(),
            Self::Stop => !work.is_editing(),
            Self::Step(_) => !is_busy,
            Self::ToggleRepeatable => !work.is_playing(),
            Self::ResumeFromHere | Self::BackToPresent => work.is_in_past(),
            Self::OpenRecording => work.is_editing(),
            Self::WhyNotState => run.is_some(),
            Self::RunTests => !work.tests().is_running(),
            Self::ReplayWithChanges
            | Self::SaveAsTest
            | Self::SaveRecording
            | Self::SaveTrace
            | Self::SaveChromeTrace => {
                !is_busy && run.is_some_and(|run| !run.tape().whole_recording().frames.is_empty())
            }
        }
    }
}
