//! Says why a replay differs from its recording.

use super::fingerprint::{current_fingerprint, fingerprint_of_read};
use super::{Recording, Replayer, SIMULATION, this_build};
use crate::base::Problem;
use crate::engine::{Game, Setup};
use crate::files::{PROJECT_FILE, Project};
use crate::schema::AssetKind;
use crate::trace::Checksum;
use rustc_hash::FxHashSet;

const MAX_NAMED_FILES: usize = 5;

impl Recording {
    /// A message, if the game wants to end after this frame, and the recording goes on.
    pub fn early_end(&self, frame: usize, game: &Game) -> Option<String> {
        let last = self.frames.len().saturating_sub(1);
        if !game.wants_to_end() || frame >= last {
            return None;
        }
        let cause = self.known_cause(frame, game.project()).unwrap_or_else(|| "a new `Scene.quit()`".into());
        Some(format!(
            "the replay drifts from the recording in frame {frame}: the game ends there, and the recording goes on to \
             frame {last}. The likely cause is {cause}"
        ))
    }

    /// Says how a frame that was played again differs from the recorded one, if it does, and why it might.
    pub fn drift(&self, frame: usize, played: Checksum, project: &Project) -> Option<String> {
        let difference = self.frames.get(frame)?.checksum?.difference(played)?;
        let cause = self.known_cause(frame, project).unwrap_or_else(|| self.unordered_loop(frame, project));
        Some(format!(
            "the replay drifts from the recording in frame {frame}: {difference}. The likely cause is {cause}"
        ))
    }

    /// Names the loops over tables with no fixed order that run up to this frame, by playing that far once more.
    fn unordered_loop(&self, frame: usize, project: &Project) -> String {
        let mut loops = self.unordered_loops(frame, project).unwrap_or_default();
        loops.truncate(MAX_NAMED_FILES);
        let places: Vec<String> = loops.iter().map(|(file, line)| format!("{file}:{line}")).collect();
        if places.is_empty() {
            return "a Rust script that reads something outside the game, since no file has changed and no loop over a \
                    table keyed by tables or functions was found; with no such script, report this as a fault of Cuelight"
                .to_owned();
        }
        format!(
            "the loop at {}, over a table whose keys are tables or functions; key it by entities, numbers or strings",
            places.join(" or ")
        )
    }

    fn unordered_loops(&self, last_frame: usize, project: &Project) -> Result<Vec<(String, u32)>, Problem> {
        let game = Game::new(Setup { trace: false, checksums: false, ..self.setup(project)? })?;
        game.find_unordered_loops();
        let replayer = Replayer::attached_to(&game);
        for (number, frame) in self.frames[..=last_frame].iter().enumerate() {
            replayer.play(&game, number, frame, None)?;
            game.take_output();
        }
        Ok(game.unordered_loops())
    }

    /// Everything that is known to differ from the recorded run by this frame, each with its remedy.
    fn known_cause(&self, frame: usize, project: &Project) -> Option<String> {
        let mut causes = Vec::new();
        let changed = self.changed_files(frame, project);
        if !changed.is_empty() {
            let mut names = changed[..changed.len().min(MAX_NAMED_FILES)].join(", ");
            if changed.len() > MAX_NAMED_FILES {
                names += &format!(" and {} more", changed.len() - MAX_NAMED_FILES);
            }
            causes.push(format!("a change to {names} since it was recorded; undo that, or record again"));
        }
        if self.start.simulation != SIMULATION {
            let age = if self.start.simulation < SIMULATION { "an earlier" } else { "a later" };
            causes.push(format!(
                "that it was made by {age} version of Cuelight, {}, whose physics or maths gives other results \
                 (simulation {}, and this is {SIMULATION}); record again, or replay it in that version",
                self.start.build, self.start.simulation
            ));
        } else if self.start.build.split(' ').next() != Some(env!("CARGO_PKG_VERSION")) {
            // The platform is no cause, since a run is the same on all of them.
            let recorded = &self.start.build;
            let current = this_build();
            causes.push(format!("that it was recorded by {recorded}, and this is {current}; use that build"));
        }
        if let Some(stop) = self.frames[..=frame].iter().position(|it| it.had_stop) {
            causes.push(format!("the script that ran past its time budget in frame {stop}; mend its loop"));
        }
        if causes.is_empty() { None } else { Some(causes.join(". Another is ")) }
    }

    /// The files that the run had used by this frame, and that have changed since.
    pub fn changed_files(&self, frame: usize, project: &Project) -> Vec<&str> {
        let reads: Vec<_> = self.frames[..=frame].iter().flat_map(|it| &it.files_read).collect();
        let mut changed = Vec::new();
        for (path, fingerprint) in &self.start.fingerprints {
            // A recording that lists no reads may have used any file. The settings are read before a run.
            let may_be_used = reads.is_empty() || path == PROJECT_FILE;
            if may_be_used && current_fingerprint(&project.files, path) != Some(*fingerprint) {
                changed.push(path.as_str());
            }
        }
        for (path, fingerprint) in reads {
            if fingerprint_of_read(&project.files, path) != *fingerprint {
                changed.push(path);
            }
        }
        let pinned = self.pinned_files();
        changed.retain(|path| !pinned.contains(path));
        // A picture seldom changes what happens, so it must not crowd out the file that did.
        changed.sort_by_key(|path| AssetKind::of(path) == Some(AssetKind::Picture));
        changed
    }

    /// The files whose text a replay takes from the recording.
    fn pinned_files(&self) -> FxHashSet<&str> {
        let originals = self.frames.iter().flat_map(|frame| &frame.originals);
        let mut pinned: FxHashSet<&str> = originals.map(|(path, _)| path.as_str()).collect();
        if self.start.unsaved.is_some() {
            pinned.insert(&self.start.scene);
        }
        pinned
    }
}
