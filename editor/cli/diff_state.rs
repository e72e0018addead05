//! `cuelight diff --state`: the first field that differs between two recorded runs.

use super::report;
use cuelight_runtime::base::{Code, Problem};
use cuelight_runtime::engine::Game;
use cuelight_runtime::engine::writes::StateDifference;
use cuelight_runtime::files::Project;
use cuelight_runtime::replay::{Recording, Replayer};
use std::path::Path;
use std::rc::Rc;

/// One of the two runs, being played again.
struct Replay<'a> {
    path: &'a Path,
    recording: Recording,
    game: Game,
    replayer: Rc<Replayer>,
    has_drifted: bool,
}

impl<'a> Replay<'a> {
    fn open(project: &Project, path: &'a Path) -> Result<Self, Problem> {
        let (recording, fault) = Recording::open(path)?;
        report(fault.as_slice());
        let game = Game::new(recording.setup(project)?)?;
        let replayer = Replayer::attached_to(&game);
        Ok(Self { path, recording, game, replayer, has_drifted: false })
    }

    fn has_frame(&self, number: usize) -> bool {
        number < self.recording.frames.len() && !self.game.wants_to_end()
    }

    fn play(&mut self, number: usize) -> Result<(), Problem> {
        let checksum = self.replayer.play(&self.game, number, &self.recording.frames[number], None)?;
        self.game.take_output();
        self.game.take_trace();
        if !self.has_drifted
            && let Some(drift) = checksum.and_then(|it| self.recording.drift(number, it, self.game.project()))
        {
            self.has_drifted = true;
            report(&[Problem::warning(Code::ReplayDrift, self.path.display(), drift)]);
        }
        Ok(())
    }

    /// Says so if what is compared is not the run as it was recorded.
    fn caveat(&self, frames_played: usize) -> Option<String> {
        let changed = self.recording.changed_files(frames_played.checked_sub(1)?, self.game.project());
        (!changed.is_empty()).then(|| {
            format!(
                "{} was recorded before a change to {}. What is compared is its input played with the files as they \
                 are now, since a recording holds no state.",
                self.path.display(),
                changed.join(", ")
            )
        })
    }
}

fn describe(difference: &StateDifference, frame: usize, replays: &[Replay; 2]) -> String {
    let StateDifference { entity, field, values } = difference;
    let place = field.as_ref().map_or_else(|| format!("the entity {entity}"), |field| format!("`{field}` of {entity}"));
    let mut text = format!("The runs first differ in frame {frame}, in {place}.");
    for (replay, value) in replays.iter().zip(values) {
        text += &format!("\n{}: {value}", replay.path.display());
    }
    text
}

/// Plays both recordings side by side. Returns what to print, and whether the runs are the same.
pub fn compare_runs(project: &Project, paths: [&Path; 2]) -> Result<(String, bool), Problem> {
    let mut replays = [Replay::open(project, paths[0])?, Replay::open(project, paths[1])?];
    let mut played = 0;
    let difference = loop {
        match replays.iter().filter(|replay| !replay.has_frame(played)).collect::<Vec<_>>()[..] {
            [] => {}
            [ended] => {
                let last = played.saturating_sub(1);
                break Some(format!("The runs are the same up to frame {last}, where {} ends.", ended.path.display()));
            }
            _ => break None,
        }
        for replay in &mut replays {
            replay.play(played)?;
        }
        played += 1;
        if let Some(difference) = replays[0].game.first_difference_from(&replays[1].game) {
            break Some(describe(&difference, played - 1, &replays));
        }
    };
    let are_same = difference.is_none();
    let mut lines = vec![difference.unwrap_or_else(|| "The runs have the same state in every frame.".to_owned())];
    lines.extend(replays.iter().filter_map(|replay| replay.caveat(played)));
    Ok((lines.join("\n"), are_same))
}
