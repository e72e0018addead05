//! The ways in which a run begins.

use crate::document::Tree;
use cuelight_runtime::format::Project;
use cuelight_runtime::game::{SaveSlot, Setup};
use cuelight_runtime::problem::Problem;
use cuelight_runtime::replay::Recording;
use std::sync::Arc;
use std::sync::mpsc::Receiver;

pub enum Origin {
    Fresh {
        scene: String,
        /// Seed 0 and an empty saved game, as in a headless run.
        is_repeatable: bool,
    },
    /// Plays the recording as it was, and then hands over.
    Resume(Recording),
    /// Plays the recording's input against the project as it is now.
    WithChanges(Recording),
}

pub struct Launch {
    /// It remembers its files, so that the run can be played again after they have changed.
    pub project: Arc<Project>,
    pub origin: Origin,
    /// What the game is drawn with, so that changes to art show in Play.
    pub art: cuelight_runtime::art::Art,
    /// The first scene, if it has edits that are not in its file.
    pub unsaved: Option<Tree>,
    /// No script runs until this has a message: the recovery copies are written then.
    pub go_ahead: Receiver<()>,
}

impl Launch {
    /// The setup, and the frames to catch up with and whether the project has changed under them.
    pub(super) fn prepare(self) -> Result<(Setup, Option<(Recording, bool)>), Problem> {
        let unsaved = self.unsaved.map(|tree| Arc::new(tree.to_scene()));
        _ = self.go_ahead.recv();
        Ok(match self.origin {
            Origin::Fresh { scene, is_repeatable } => {
                let mut setup = Setup { scene, unsaved, trace: true, checksums: true, ..Setup::new(self.project) };
                if !is_repeatable {
                    (setup.seed, setup.save) = (fastrand::u64(..), SaveSlot::of_user(&setup.project.settings));
                }
                (setup, None)
            }
            Origin::Resume(recording) => (recording.setup(&self.project)?, Some((recording, false))),
            Origin::WithChanges(mut recording) => {
                // The files hold the latest text already.
                for frame in &mut recording.frames {
                    (frame.input.reloaded, frame.originals) = Default::default();
                }
                (Setup { unsaved, ..recording.start.setup(self.project) }, Some((recording, true)))
            }
        })
    }
}
