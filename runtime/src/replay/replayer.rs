use super::{Checksum, RecordedFrame};
use crate::base::Problem;
use crate::engine::{Engine, FrameInput, Game, Moment, Observer};
use crate::trace::Seq;
use serde::{Deserialize, Serialize};
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

/// A place inside a frame at which the game was held. It is the same in every playing of the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    calls: Seq,
    depth: u32,
    /// The physics steps and errors of the run so far, since no callback need lie between two of them.
    others: u64,
    before_call: bool,
}

/// Something to do at a position.
pub type Visit = Box<dyn FnOnce(&Engine)>;

/// Plays recorded frames. It has to be the game's observer, or be shown each moment by the one that is.
#[derive(Default)]
pub struct Replayer {
    others: Cell<u64>,
    due: RefCell<VecDeque<(Position, Visit)>>,
}

impl RecordedFrame {
    /// Plays a frame for the first time, and notes what a replay needs. Frame 0 is played without `input`.
    pub fn perform(game: &Game, input: Option<FrameInput>) -> Result<Self, Problem> {
        let reloaded = input.iter().flat_map(|input| &input.reloaded).map(|(path, _)| path.clone());
        let originals = game.project().files.read_reloadable(reloaded);
        let stops = game.calls.stops.get();
        match &input {
            Some(input) => game.step(input),
            None => game.load()?,
        }
        let (had_stop, checksum) = (game.calls.stops.get() > stops, game.checksum());
        Ok(Self { input: input.unwrap_or_default(), edits: Vec::new(), originals, had_stop, checksum })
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
        game.calls.is_patient.set(!frame.had_stop);
        let played = RecordedFrame::perform(game, (number > 0).then(|| frame.input.clone()));
        game.calls.is_patient.set(false);
        // With changed scripts a position may never come. Its edit is still made.
        self.due.take().into_iter().for_each(|(_, visit)| visit(game));
        frame
            .edits
            .iter()
            .filter(|(position, _)| position.is_none())
            .for_each(|(_, edit)| game.edit_between_frames(edit));
        played.map(|frame| frame.checksum)
    }

    /// Makes the visits that are due at this moment, and says where it is.
    pub fn pass(&self, engine: &Engine, moment: Moment) -> Position {
        self.others.update(|count| count + u64::from(matches!(moment, Moment::AfterPhysicsStep | Moment::Error)));
        let (others, before_call) = (self.others.get(), matches!(moment, Moment::BeforeCall(..)));
        let position = Position { calls: engine.calls_begun(), depth: engine.depth() as u32, others, before_call };
        // All are taken first, since an edit's own callbacks come through here too.
        let due: Vec<_> = std::iter::from_fn(|| self.due.borrow_mut().pop_front_if(|it| it.0 == position)).collect();
        due.into_iter().for_each(|(_, visit)| visit(engine));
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
