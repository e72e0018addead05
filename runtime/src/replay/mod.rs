//! All that reached a run from outside, so that it can be played again.

mod file;
mod replayer;

pub use file::{EXTENSION, Writer};
pub use replayer::{Position, Replayer, Visit};

use crate::base::{Problem, Source};
use crate::engine::{Edit, FrameInput, Game, SaveSlot, Setup};
use crate::files::Project;
use crate::scene::{read_scene, write_scene};
use crate::schema::Fields;
use crate::trace::Checksum;
use std::collections::BTreeMap;
use std::sync::Arc;

/// What a run began with, besides the project.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Start {
    /// The version and the platform that made the recording. A replay is exact only on the same ones.
    pub build: String,
    pub scene: String,
    /// The scene's text, if it had unsaved edits.
    pub unsaved: Option<String>,
    pub seed: u64,
    pub save: Fields,
    /// A checksum of each scene, script and model, to name the one that has changed.
    pub fingerprints: BTreeMap<String, u32>,
}

/// What reached the game in one frame. Frame 0, the loading, has no input.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RecordedFrame {
    pub input: FrameInput,
    /// The designer's edits, each with the position at which the game was held for it, or `None` if it came
    /// after the frame.
    pub edits: Vec<(Option<Position>, Edit)>,
    /// What the files that this frame reloads held before, since the project no longer has that text.
    pub originals: Vec<(String, String)>,
    /// Whether the watchdog stopped a script.
    pub had_stop: bool,
    /// `None` while the frame is unfinished.
    pub checksum: Option<Checksum>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recording {
    pub start: Start,
    pub frames: Vec<RecordedFrame>,
}

fn this_build() -> String {
    format!("{} on {} {}", env!("CARGO_PKG_VERSION"), std::env::consts::OS, std::env::consts::ARCH)
}

fn fingerprints(project: &Project) -> BTreeMap<String, u32> {
    let texts =
        project.files.read_reloadable(project.files.list().into_iter().filter(|path| !path.ends_with(".d.luau")));
    // Git may have changed the line endings.
    let texts = texts.into_iter().map(|(path, text)| (path, crc32fast::hash(text.replace('\r', "").as_bytes())));
    // Models go by their sizes, since reading them all would hold up Play.
    let models = project.files.list().into_iter().filter(|path| crate::base::has_extension(path, &["glb", "bin"]));
    texts.chain(models.filter_map(|path| project.files.size(&path).map(|size| (path.into(), size as u32)))).collect()
}

impl Start {
    pub fn of(setup: &Setup) -> Self {
        Self {
            build: this_build(),
            scene: setup.scene.clone(),
            unsaved: setup.unsaved.as_deref().map(write_scene),
            seed: setup.seed,
            save: setup.save.read().unwrap_or_default(),
            fingerprints: fingerprints(&setup.project),
        }
    }

    /// The setup that begins the same run in the project's current files. The saved game stays in memory.
    pub fn setup(&self, project: Arc<Project>) -> Setup {
        Setup {
            scene: self.scene.clone(),
            seed: self.seed,
            save: SaveSlot::Memory(self.save.clone()),
            trace: true,
            checksums: true,
            ..Setup::new(project)
        }
    }
}

impl Recording {
    /// The setup that the recorded run had: with the unsaved scene, and the first text of each file that was reloaded.
    pub fn setup(&self, project: &Project) -> Result<Setup, Problem> {
        let project = project.remembering();
        let originals = self.frames.iter().rev().flat_map(|frame| &frame.originals);
        for (path, text) in originals {
            project.files.remember(path, text);
        }
        let unsaved = self.start.unsaved.as_ref().map(|text| read_scene(Source::new(&self.start.scene, text)));
        Ok(Setup { unsaved: unsaved.transpose()?.map(Arc::new), ..self.start.setup(Arc::new(project)) })
    }

    /// Makes the recording begin with these texts of files, except where it already has an earlier text.
    pub fn keep_originals(&mut self, texts: impl IntoIterator<Item = (String, String)>) {
        for (path, text) in texts {
            let is_new = self.frames.iter().flat_map(|frame| &frame.originals).all(|it| it.0 != path);
            if is_new && let Some(first) = self.frames.first_mut() {
                first.originals.push((path, text));
            }
        }
    }

    /// What a file holds for the game at the end of the recording.
    pub fn last_text(&self, project: &Project, path: &str) -> Option<String> {
        let reloaded = self.frames.iter().flat_map(|frame| &frame.input.reloaded).rev();
        let mut texts = reloaded.chain(self.frames.iter().flat_map(|frame| &frame.originals));
        texts.find(|it| it.0 == path).map(|it| it.1.clone()).or_else(|| project.files.read_text(path).ok())
    }

    /// A message, if the game wants to end after this frame, and the recording goes on.
    pub fn early_end(&self, frame: usize, game: &Game) -> Option<String> {
        let last = self.frames.len().saturating_sub(1);
        if !game.wants_to_end() || frame >= last {
            return None;
        }
        Some(format!(
            "the replay drifts from the recording in frame {frame}: the game ends there, and the recording goes on to \
             frame {last}. Look for a new `Scene.quit()`"
        ))
    }

    /// Says how a frame that was played again differs from the recorded one, if it does, and why it might.
    pub fn drift(&self, frame: usize, played: Checksum, project: &Project) -> Option<String> {
        let difference = self.frames.get(frame)?.checksum?.difference(played)?;
        let then = &self.start.fingerprints;
        let now = fingerprints(project);
        let is_pinned = |path: &String| self.start.unsaved.is_some() && *path == self.start.scene;
        let changed = then.iter().filter(|&(path, sum)| now.get(path) != Some(sum) && !is_pinned(path));
        let changed: Vec<&str> = changed.map(|(path, _)| path.as_str()).take(5).collect();
        let cause = match self.frames[..=frame].iter().position(|it| it.had_stop) {
            _ if !changed.is_empty() => {
                format!("a change to {} since it was recorded; undo that, or record again", changed.join(", "))
            }
            _ if self.start.build != this_build() => {
                format!("that it was recorded by {}, and this is {}; use that build", self.start.build, this_build())
            }
            Some(stop) => format!("the script that ran past its time budget in frame {stop}; mend its loop"),
            None => {
                "a loop over a table whose keys are tables or functions; key it by entities, numbers or strings".into()
            }
        };
        Some(format!(
            "the replay drifts from the recording in frame {frame}: {difference}. The likely cause is {cause}"
        ))
    }
}
