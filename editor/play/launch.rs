//! The ways in which a run begins.

use crate::documents::scene::Tree;
use cuelight_runtime::assets::Assets;
use cuelight_runtime::base::{Problem, ProjectPath};
use cuelight_runtime::engine::{SaveSlot, Setup};
use cuelight_runtime::files::Project;
use cuelight_runtime::replay::Recording;
use std::sync::Arc;
use std::sync::mpsc::Receiver;

pub enum LaunchMode {
    Fresh {
        scene: ProjectPath,
        /// Uses fixed frames, seed 0 and an empty saved game, as a headless run does.
        is_repeatable: bool,
    },
    /// Plays the recording as it was, and then hands control to the designer.
    Resume(Recording),
    /// Plays the recording's input against the project as it is now.
    WithChanges(Recording),
}

pub struct Launch {
    /// The project must remember its files, so that the run can be played again after they have changed.
    pub project: Arc<Project>,
    pub mode: LaunchMode,
    /// The game is drawn with the editor's assets, so that changes to them show in Play.
    pub assets: Assets,
    /// The first scene, if it has edits that are not in its file.
    pub unsaved: Option<Tree>,
    /// Gets a message once the recovery copies are written. No script runs before that, in case one crashes the editor.
    pub recovery_written: Receiver<()>,
}

/// Recorded frames to play before the designer gets control.
pub(super) struct CatchUp {
    pub recording: Recording,
    /// The project is meant to differ from the recorded one, so only differing callbacks are worth reporting.
    pub expects_changes: bool,
}

impl Launch {
    /// Runs on the game's thread, since it waits for the recovery copies and may assemble a large scene.
    pub(super) fn prepare(self) -> Result<(Setup, Option<CatchUp>), Problem> {
        let unsaved = self.unsaved.map(|tree| Arc::new(tree.to_scene()));
        _ = self.recovery_written.recv();
        Ok(match self.mode {
            LaunchMode::Fresh { scene, is_repeatable } => {
                let scene = scene.into();
                let mut setup = Setup { scene, unsaved, trace: true, checksums: true, ..Setup::new(self.project) };
                if !is_repeatable {
                    setup.seed = fastrand::u64(..);
                    setup.save = SaveSlot::of_user(&setup.project.settings);
                }
                (setup, None)
            }
            LaunchMode::Resume(recording) => {
                (recording.setup(&self.project)?, Some(CatchUp { recording, expects_changes: false }))
            }
            LaunchMode::WithChanges(mut recording) => {
                // The files hold the latest text already, so the recorded reloads must not bring older text back.
                for frame in &mut recording.frames {
                    frame.input.reloaded.clear();
                    frame.originals.clear();
                }
                let setup = Setup { unsaved, ..recording.start.setup(self.project) };
                (setup, Some(CatchUp { recording, expects_changes: true }))
            }
        })
    }
}
