//! `--record` and `--replay`.

use super::Options;
use super::log::complain;
use super::session::unwritable;
use crate::base::Code;
use crate::base::Problem;
use crate::engine::{FrameInput, Game, Setup};
use crate::replay::{RecordedFrame, Recording, Replayer, Start, Writer};
use std::fs::File;
use std::path::PathBuf;
use std::rc::Rc;

pub(super) enum Tape {
    Off,
    Record(PathBuf, Writer<File>),
    Replay(Box<Replay>),
}

pub(super) struct Replay {
    path: PathBuf,
    recording: Recording,
    replayer: Rc<Replayer>,
    played: usize,
    is_damaged: bool,
    has_drifted: bool,
}

impl Tape {
    /// A replay brings its own setup.
    pub fn prepare(setup: &mut Setup, options: &Options) -> Result<Self, Problem> {
        if let Some(path) = &options.record {
            let writer = File::create(path).and_then(|file| Writer::new(file, &Start::of(setup)));
            return Ok(Self::Record(path.clone(), writer.map_err(|error| unwritable(path, error))?));
        }
        let Some(path) = options.replay.clone() else { return Ok(Self::Off) };
        let (recording, fault) = Recording::open(&path)?;
        *setup = Setup { natives: setup.natives.clone(), ..recording.setup(&setup.project)? };
        let is_damaged = fault.inspect(|fault| complain(fault)).is_some_and(|fault| fault.is_error());
        Ok(Self::Replay(Box::new(Replay {
            path,
            recording,
            replayer: Rc::default(),
            played: 0,
            is_damaged,
            has_drifted: false,
        })))
    }

    /// Plays a frame; with no input, frame 0. A replay has its own input.
    pub fn play(&mut self, game: &Game, input: Option<FrameInput>) -> Result<(), Problem> {
        match self {
            Self::Off => RecordedFrame::perform(game, input).map(drop),
            Self::Record(path, writer) => {
                writer.frame(&RecordedFrame::perform(game, input)?).map_err(|error| unwritable(path, error))
            }
            Self::Replay(replay) => replay.play(game),
        }
    }

    pub fn has_run_out(&self) -> bool {
        matches!(self, Self::Replay(replay) if replay.played == replay.recording.frames.len())
    }

    /// Returns false after a replay that was damaged or drifted.
    pub fn finish(self) -> Result<bool, Problem> {
        match self {
            Self::Off => Ok(true),
            Self::Record(path, writer) => writer.finish().map(|_| true).map_err(|error| unwritable(&path, error)),
            Self::Replay(replay) => Ok(!replay.is_damaged && !replay.has_drifted),
        }
    }
}

impl Replay {
    fn play(&mut self, game: &Game) -> Result<(), Problem> {
        let number = self.played;
        let Some(frame) = self.recording.frames.get(number) else { return Ok(()) };
        game.set_observer(self.replayer.clone());
        let checksum = self.replayer.play(game, number, frame, None)?.filter(|_| !self.has_drifted);
        self.played += 1;
        let drift = |checksum| {
            self.recording.drift(number, checksum, game.project()).or_else(|| self.recording.early_end(number, game))
        };
        if let Some(drift) = checksum.and_then(drift) {
            self.has_drifted = true;
            complain(Problem::error(Code::ReplayDrift, self.path.display(), drift));
        }
        Ok(())
    }
}
