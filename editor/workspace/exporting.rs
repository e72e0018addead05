//! Exporting the game in the background, and serving it to a browser.

use super::Notices;
use crate::analysis::Analyser;
use crate::base::serve::Server;
use crate::base::tasks::{Ended, Progress, Task, Tasks};
use crate::project::export::{ExportedGame, Platform, Player, export, stock_player_folder};
use cuelight_runtime::base::{Code, Problem};
use cuelight_runtime::files::Project;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tempfile::TempDir;

struct ExportGame {
    project: Arc<Project>,
    player: Player,
    folder: PathBuf,
    analyser: Analyser,
}

impl Task for ExportGame {
    type Output = Result<ExportedGame, Vec<Problem>>;
    const WRITES_FILES: bool = true;

    fn label(&self) -> String {
        "Exporting the game".into()
    }

    fn run(self, progress: &Progress) -> Self::Output {
        export(&self.project, &self.player, &self.folder, &self.analyser, progress)
    }
}

/// What the Export dialog shows.
pub enum ExportStatus<'a> {
    /// How far the export is, from 0 to 1.
    Running(f32),
    Done(&'a Path),
    Failed(&'a [Problem]),
    /// The game waits for a browser at this address.
    Served(&'a str),
}

pub struct Exporter {
    player_folder: PathBuf,
    /// The game that has just been exported, or why none was.
    outcome: Option<Result<PathBuf, Vec<Problem>>>,
    /// Where Play in browser exports to.
    scratch: Option<TempDir>,
    server: Option<Server>,
    /// Whether a browser is yet to be sent to the server.
    wants_browser: bool,
    tasks: Tasks,
}

impl Exporter {
    pub(super) fn new(tasks: &Tasks) -> Self {
        Self {
            player_folder: stock_player_folder(),
            outcome: None,
            scratch: None,
            server: None,
            wants_browser: false,
            tasks: tasks.clone(),
        }
    }

    /// Says where the stock players are, for a program that embeds the editor and does not lie beside them.
    pub fn find_players_in(&mut self, folder: PathBuf) {
        self.player_folder = folder;
    }

    pub(super) fn start(&self, project: &Arc<Project>, platform: Platform, folder: PathBuf, analyser: Analyser) {
        let player = Player::Stock(platform, self.player_folder.clone());
        self.tasks.start(ExportGame { project: project.clone(), player, folder, analyser });
    }

    /// Exports for the web into a folder that lasts while the project is open, and then serves that.
    pub(super) fn play_in_browser(&mut self, project: &Arc<Project>, analyser: Analyser) {
        match self.scratch.take().map_or_else(TempDir::new, Ok) {
            Ok(scratch) => {
                self.start(project, Platform::Web, scratch.path().to_owned(), analyser);
                self.scratch = Some(scratch);
            }
            Err(error) => self.fail("no folder can be made for the game", &error),
        }
    }

    /// Serves the folder of an exported page, in place of any other, and has a browser open it.
    pub fn serve(&mut self, page: &Path) {
        let folder = page.parent().unwrap_or(page);
        self.outcome = None;
        let served = match &self.server {
            Some(server) => server.switch_to(folder),
            None => Server::start(folder, None).map(|server| self.server = Some(server)),
        };
        match served {
            Ok(()) => self.wants_browser = true,
            Err(error) => self.fail("the game cannot be served", &error),
        }
    }

    fn fail(&mut self, what: &str, error: &std::io::Error) {
        self.outcome =
            Some(Err(vec![Problem::error(Code::Unavailable, "Play in browser", format!("{what}: {error}"))]));
    }

    pub fn status(&self) -> Option<ExportStatus<'_>> {
        if self.wants_browser
            && let Some(server) = &self.server
        {
            return Some(ExportStatus::Served(server.url()));
        }
        match &self.outcome {
            Some(Ok(file)) => Some(ExportStatus::Done(file)),
            Some(Err(problems)) => Some(ExportStatus::Failed(problems)),
            None => Some(ExportStatus::Running(self.tasks.status::<ExportGame>()?.fraction_done)),
        }
    }

    /// Cancels the export, or forgets its outcome.
    pub fn dismiss(&mut self) {
        self.tasks.forget::<ExportGame>();
        self.outcome = None;
        self.wants_browser = false;
    }

    pub(super) fn take_result(&mut self, notices: &mut Notices) {
        match self.tasks.take_ended::<ExportGame>() {
            Some(Ended::Done(Ok(game))) => {
                notices.report_all(&game.warnings);
                if self.scratch.as_ref().is_some_and(|scratch| game.file.starts_with(scratch)) {
                    return self.serve(&game.file);
                }
                notices.tell(format!("Exported {}", game.file.display()));
                self.outcome = Some(Ok(game.file));
            }
            Some(Ended::Done(Err(problems))) => {
                notices.report_all(&problems);
                self.outcome = Some(Err(problems));
            }
            Some(Ended::Failed(problem)) => self.outcome = Some(Err(vec![problem])),
            Some(Ended::Cancelled) | None => {}
        }
    }
}
