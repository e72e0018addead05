//! Commands that play, step, rewind and record the game.

use super::spec::{CTRL, CTRL_SHIFT, PLAIN, SHIFT, Spec};
use crate::play::travel::Move;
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
    PlayInBrowser,
    Pause,
    Stop,
    Step(StepSize),
    /// A move of the debugger, along the run.
    Travel(Move),
    StepBackOneFrame,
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

    pub const LINE_STEPS: [Self; 3] = [Self::Travel(Move::Over), Self::Travel(Move::Into), Self::Travel(Move::Out)];
    pub const STEPS_BACK: [Self; 4] = [
        Self::Travel(Move::ContinueBack),
        Self::StepBackOneFrame,
        Self::Travel(Move::BackCallback),
        Self::Travel(Move::BackLine),
    ];

    fn spec_of_move(how: Move) -> Spec {
        match how {
            Move::Step(size) => Self::Step(size).spec(),
            Move::Continue => Spec::new("Continue", Icon::FastForward),
            Move::Over => Spec::new("Step over", Icon::Redo2).global_keys(&[(CTRL, Key::F10)]),
            Move::Into => Spec::new("Step into", Icon::CornerRightDown).global_keys(&[(CTRL, Key::F11)]),
            Move::Out => Spec::new("Step out", Icon::CornerRightUp).global_keys(&[(CTRL_SHIFT, Key::F11)]),
            Move::BackLine => Spec::new("Step back one line", Icon::Undo2).global_keys(&[(CTRL_SHIFT, Key::F10)]),
            Move::BackCallback => {
                Spec::new("Step back one callback", Icon::ArrowUpFromDot).global_keys(&[(SHIFT, Key::F11)])
            }
            Move::ContinueBack => Spec::new("Continue back", Icon::Rewind).global_keys(&[(SHIFT, Key::F7)]),
        }
    }

    pub fn spec(&self) -> Spec {
        match self {
            Self::Play => Spec::new("Play", Icon::Play).global_keys(&[(PLAIN, Key::F5)]),
            Self::PlayFromHere => Spec::new("Play from here", Icon::MapPin).keys(&[(PLAIN, Key::F4)]),
            Self::PlayMainScene => Spec::new("Play the main scene", Icon::Clapperboard).global_keys(&[(CTRL, Key::F5)]),
            Self::PlayInBrowser => Spec::new("Play in browser", Icon::Globe),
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
            Self::Travel(how) => Self::spec_of_move(*how),
            Self::StepBackOneFrame => Spec::new("Step back one frame", Icon::SkipBack).global_keys(&[(SHIFT, Key::F9)]),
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
        // A recording can be debugged while the rest of it is still being played.
        let can_step = !is_busy || run.is_some_and(|run| run.debug_stop().is_some());
        match self {
            Self::Play => can_step && run.is_none_or(|run| run.state() != PlayState::Running),
            Self::PlayFromHere | Self::PlayMainScene | Self::PlayInBrowser => work.is_editing(),
            Self::Pause => !is_busy && (work.is_playing() || run.is_some_and(|run| run.session().is_moving())),
            Self::Stop => !work.is_editing(),
            Self::Travel(how) if how.is_backwards() => Self::StepBackOneFrame.is_enabled(work),
            Self::Travel(Move::Continue) => !work.is_editing() && Self::Play.is_enabled(work),
            Self::Step(_) | Self::Travel(_) => can_step,
            Self::StepBackOneFrame => can_step && run.is_some_and(|run| run.tape().latest_frame().is_some()),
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
