//! Exporting the game in the background.

use super::Notices;
use crate::analysis::Analyser;
use crate::base::tasks::{Ended, Progress, Task, Tasks};
use crate::project::export::{ExportedGame, Platform, Player, export, stock_player_folder};
use cuelight_runtime::base::Problem;
use cuelight_runtime::files::Project;
use std::path::{Path, PathBuf};
use std::sync::Arc;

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
}

pub struct Exporter {
    player_folder: PathBuf,
    /// The game that has just been exported, or why none was.
    outcome: Option<Result<PathBuf, Vec<Problem>>>,
    tasks: Tasks,
}

impl Exporter {
    pub(super) fn new(tasks: &Tasks) -> Self {
        Self { player_folder: stock_player_folder(), outcome: None, tasks: tasks.clone() }
    }

    /// Says where the stock players are, for a program that embeds the editor and does not lie beside them.
    pub fn find_players_in(&mut self, folder: PathBuf) {
        self.player_folder = folder;
    }

    pub(super) fn start(&self, project: &Arc<Project>, platform: Platform, folder: PathBuf, analyser: Analyser) {
        let player = Player::Stock(platform, self.player_folder.clone());
        self.tasks.start(ExportGame { project: project.clone(), player, folder, analyser });
    }

    pub fn status(&self) -> Option<ExportStatus<'_>> {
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
    }

    pub(super) fn take_result(&mut self, notices: &mut Notices) {
        match self.tasks.take_ended::<ExportGame>() {
            Some(Ended::Done(Ok(game))) => {
                notices.report_all(&game.warnings);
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
