//! Plays frames, for the first time or again.

use super::fingerprint::fingerprint_of_read;
use super::{FileRead, RecordedFrame};
use crate::base::Problem;
use crate::engine::{Engine, FrameInput, Game, Moment, Observer};
use crate::trace::{Checksum, Seq};
use serde::{Deserialize, Serialize};
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

/// A place inside a frame at which the game was held. It is the same in every playing of the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    calls: Seq,
    depth: u32,
    /// The physics steps, errors, rules and actions of the run so far, since no callback need lie between two of them.
    other_moments: u64,
    before_call: bool,
}

/// Something to do at a position.
pub type Visit = Box<dyn FnOnce(&Engine)>;

/// Plays recorded frames. It has to be the game's observer, or be shown each moment by the one that is.
#[derive(Default)]
pub struct Replayer {
    other_moments: Cell<u64>,
    due: RefCell<VecDeque<(Position, Visit)>>,
    files_read: RefCell<Vec<FileRead>>,
}

impl RecordedFrame {
    /// Plays a frame for the first time, and notes what a replay needs. Frame 0 is played without `input`.
    pub fn perform(game: &Game, input: Option<FrameInput>) -> Result<Self, Problem> {
        let reloaded = input.as_ref().map_or(&[][..], |input| &input.reloaded).iter().map(|(path, _)| path.clone());
        let originals = game.project().files.read_reloadable(reloaded);
        let timeouts = game.timeouts();
        match &input {
            Some(input) => game.step(input),
            None => game.load()?,
        }
        let had_stop = game.timeouts() > timeouts;
        let checksum = game.take_checksum();
        // With no checksum there is no drift to explain.
        let files = &game.project().files;
        let paths = if checksum.is_some() { files.take_first_reads() } else { Vec::new() };
        let files_read = paths.iter().map(|path| (path.to_string(), fingerprint_of_read(files, path))).collect();
        Ok(Self { input: input.unwrap_or_default(), edits: Vec::new(), originals, files_read, had_stop, checksum })
    }
}

impl Replayer {
    pub fn attached_to(game: &Game) -> Rc<Self> {
        let replayer = Rc::new(Self::default());
        game.set_observer(replayer.clone());
        replayer
    }

    /// Plays the frame of this number, and makes the `visit` on the way.
    pub fn play(
        &self,
        game: &Game,
        number: usize,
        frame: &RecordedFrame,
        visit: Option<(Position, Visit)>,
    ) -> Result<Option<Checksum>, Problem> {
        let held = frame.edits.iter().filter_map(|(position, edit)| {
            let edit = edit.clone();
            Some(((*position)?, Box::new(move |engine: &Engine| engine.apply_edit(&edit)) as Visit))
        });
        self.due.replace(held.chain(visit).collect());
        // A slower machine must not stop a call that the recording let finish.
        game.extend_time_budget(!frame.had_stop);
        let played = RecordedFrame::perform(game, if number == 0 { None } else { Some(frame.input.clone()) });
        game.extend_time_budget(false);
        // With changed scripts a position may never come. Its edit is still made.
        for (_, visit) in self.due.take() {
            visit(game);
        }
        for (position, edit) in &frame.edits {
            if position.is_none() {
                game.edit_between_frames(edit);
            }
        }
        let played = played?;
        self.files_read.replace(played.files_read);
        Ok(played.checksum)
    }

    /// What the frame that was last played read for the first time, which may differ from what its recording read.
    pub fn take_files_read(&self) -> Vec<FileRead> {
        self.files_read.take()
    }

    /// Makes the visits that are due at this moment, and says where it is.
    pub fn pass(&self, engine: &Engine, moment: Moment) -> Position {
        if matches!(moment, Moment::AfterPhysicsStep | Moment::Error | Moment::BeforeRule(_)) {
            self.other_moments.update(|count| count + 1);
        }
        let other_moments = self.other_moments.get();
        let before_call = matches!(moment, Moment::BeforeCall(..));
        let position =
            Position { calls: engine.calls_begun(), depth: engine.depth() as u32, other_moments, before_call };
        // The visits are all taken before any is made, since an edit's own callbacks come through here too.
        let due: Vec<_> = std::iter::from_fn(|| self.due.borrow_mut().pop_front_if(|it| it.0 == position)).collect();
        for (_, visit) in due {
            visit(engine);
        }
        position
    }
}

impl Observer for Replayer {
    fn wants_calls(&self) -> bool {
        !self.due.borrow().is_empty()
    }

    fn observe(&self, engine: &Engine, moment: Moment) -> bool {
        self.pass(engine, moment);
        false
    }
}
