//! `--record` and `--replay`.

use super::Options;
use super::session::unwritable;
use crate::base::{Code, Problem};
use crate::engine::{FrameInput, Game, Setup};
use crate::replay::{RecordedFrame, Recording, Replayer, Start, Writer};
use std::fs::File;
use std::path::PathBuf;
use std::rc::Rc;

pub(super) enum RecordingMode {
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
    /// The damage and the drift, until they have been told.
    faults: Vec<Problem>,
}

impl RecordingMode {
    /// Opens the file that the options name. A replay replaces `setup` with the recorded one.
    pub fn prepare(setup: &mut Setup, options: &Options) -> Result<Self, Problem> {
        if let Some(path) = &options.record {
            let writer = File::create(path).and_then(|file| Writer::new(file, &Start::of(setup)));
            return Ok(Self::Record(path.clone(), writer.map_err(|error| unwritable(path, error))?));
        }
        let Some(path) = options.replay.clone() else { return Ok(Self::Off) };
        let (recording, fault) = Recording::open(&path)?;
        *setup = Setup { natives: setup.natives.clone(), ..recording.setup(&setup.project)? };
        let is_damaged = fault.as_ref().is_some_and(Problem::is_error);
        Ok(Self::Replay(Box::new(Replay {
            path,
            recording,
            replayer: Rc::default(),
            played: 0,
            is_damaged,
            has_drifted: false,
            faults: fault.into_iter().collect(),
        })))
    }

    /// Plays a frame, or frame 0 if there is no input. A replay ignores `input`, and uses what was recorded.
    /// Returns the frame, unless a replay has none left.
    pub fn play(&mut self, game: &Game, input: Option<FrameInput>) -> Result<Option<RecordedFrame>, Problem> {
        match self {
            Self::Off => RecordedFrame::perform(game, input).map(Some),
            Self::Record(path, writer) => {
                let frame = RecordedFrame::perform(game, input)?;
                writer.frame(&frame).map_err(|error| unwritable(path, error))?;
                Ok(Some(frame))
            }
            Self::Replay(replay) => replay.play(game),
        }
    }

    pub fn take_faults(&mut self) -> Vec<Problem> {
        if let Self::Replay(replay) = self { std::mem::take(&mut replay.faults) } else { Vec::new() }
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
    fn play(&mut self, game: &Game) -> Result<Option<RecordedFrame>, Problem> {
        let number = self.played;
        let Some(frame) = self.recording.frames.get(number) else { return Ok(None) };
        game.set_observer(self.replayer.clone());
        let checksum = self.replayer.play(game, number, frame, None)?;
        self.played += 1;
        // Only the first drift is reported, since every later frame differs because of it.
        if !self.has_drifted
            && let Some(checksum) = checksum
            && let Some(drift) = self
                .recording
                .drift(number, checksum, game.project())
                .or_else(|| self.recording.early_end(number, game))
        {
            self.has_drifted = true;
            self.faults.push(Problem::error(Code::ReplayDrift, self.path.display(), drift));
        }
        Ok(Some(frame.clone()))
    }
}
