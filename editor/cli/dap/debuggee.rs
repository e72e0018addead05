//! The game that has been launched, and the session that moves along its run.

use super::console::Console;
use super::{Refusal, wire::Client};
use crate::play::travel::Session;
use cuelight_runtime::base::Problem;
use cuelight_runtime::engine::Setup;
use cuelight_runtime::engine::native::Natives;
use cuelight_runtime::files::Project;
use cuelight_runtime::player::{Inquiry, Options, Remote, Report, play_for};
use cuelight_runtime::replay::Recording;
use serde::Deserialize;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::Thread;

/// docs/other-editors.md describes each.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct LaunchArguments {
    project: Option<PathBuf>,
    replay: Option<PathBuf>,
    scene: Option<String>,
    headless: Option<bool>,
    frames: Option<u32>,
    pub stop_on_entry: bool,
    pub stop_at_end: bool,
    pub no_debug: bool,
}

enum News {
    Report(Box<Report>),
    /// With the exit status.
    Ended(Result<u8, Problem>),
}

/// A game for the main thread to play.
pub(super) struct Launch {
    setup: Setup,
    options: Options,
    turns: Receiver<()>,
    news: Sender<News>,
    adapter: Thread,
}

impl Launch {
    pub fn play(self) {
        let Self { setup, options, turns, news, adapter } = self;
        let tell = move |message| {
            _ = news.send(message);
            adapter.unpark();
        };
        let forward = tell.clone();
        let remote = Remote { turns, report: Box::new(move |report| forward(News::Report(Box::new(report)))) };
        tell(News::Ended(play_for(Some(Inquiry::Debug(remote)), setup, &options)));
    }
}

pub(super) struct Debuggee {
    /// The project as it is on disk.
    pub project: Project,
    pub arguments: LaunchArguments,
    pub session: Session,
    pub console: Console,
    /// How many frames have been played, counting the loading.
    pub frames: u32,
    /// The game's exit status, once it has ended.
    pub status: Option<u8>,
    turns: Sender<()>,
    is_waiting_for_frame: bool,
    has_told_of_drift: bool,
    news: Receiver<News>,
}

impl Debuggee {
    /// The game plays nothing until the launch is handed to the main thread.
    pub fn prepare(arguments: LaunchArguments) -> Result<(Self, Launch), Refusal> {
        let folder = arguments.project.as_ref().ok_or("`project` is missing; give the folder that has project.ron")?;
        let folder = std::path::absolute(folder).map_err(|error| format!("`project` is not a folder: {error}"))?;
        let project = Project::open(&folder).map_err(|problem| problem.to_string())?;
        // An editor may start the adapter in any folder, so a recording is looked for in the project's too.
        let replay = arguments.replay.as_ref().map(|path| if path.exists() { path.clone() } else { folder.join(path) });
        // The game and its replicas must all read each file as it first was.
        let remembering = match &replay {
            Some(path) => {
                let setup = Recording::open(path).and_then(|(recording, _)| recording.setup(&project));
                setup.map_err(|problem| problem.to_string())?.project
            }
            None => Arc::new(project.remembering()),
        };
        let options = Options {
            replay,
            scene: arguments.scene.clone(),
            headless: arguments.headless.unwrap_or(arguments.replay.is_some()),
            frames: arguments.frames,
            ..Options::default()
        };
        let setup = options.setup(remembering.clone(), Natives::default()).map_err(|problem| problem.to_string())?;
        let (turn_sender, turns) = channel();
        let (news_sender, news) = channel();
        let adapter = std::thread::current();
        let setup = Setup { trace: true, checksums: true, ..setup };
        let launch = Launch { setup, options, turns, news: news_sender, adapter: adapter.clone() };
        let debuggee = Self {
            project,
            arguments,
            session: Session::new(remembering, Arc::new(move || adapter.unpark())),
            console: Console::default(),
            frames: 0,
            status: None,
            turns: turn_sender,
            is_waiting_for_frame: true,
            has_told_of_drift: false,
            news,
        };
        Ok((debuggee, launch))
    }

    /// Gives the session the frames that have been played, and asks for another if its move needs one.
    pub fn exchange_frames(&mut self, client: &mut Client) {
        for news in self.news.try_iter() {
            match news {
                News::Report(report) => match *report {
                    Report::Began(start) => self.session.begin(start),
                    Report::Said(output) => self.console.hold(self.frames, output),
                    Report::Played(frame) => {
                        self.session.record(self.frames as usize, &frame);
                        self.frames += 1;
                        self.is_waiting_for_frame = false;
                    }
                },
                News::Ended(Ok(status)) => self.status = Some(status),
                News::Ended(Err(problem)) => {
                    super::console::say(client, "stderr", &problem.to_string());
                    self.status = Some(1);
                }
            }
        }
        // A replay's own game says why it drifts.
        if let Some(frame) = self.session.drift()
            && self.arguments.replay.is_none()
            && !std::mem::replace(&mut self.has_told_of_drift, true)
        {
            let text = format!(
                "frame {frame} went otherwise in the debugger than in the game; look for a loop over a table whose \
                 keys are tables or functions"
            );
            super::console::say(client, "important", &text);
        }
        if self.session.wants_frame() && !std::mem::replace(&mut self.is_waiting_for_frame, true) {
            _ = self.turns.send(());
        }
        if self.session.settings().log_points().next().is_some() {
            self.session.survey();
        }
    }
}
