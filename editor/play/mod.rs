//! Play: a game on its own thread, and all that the editor keeps of its run.

mod debugger;
pub mod differ;
mod driver;
pub mod history;
mod launch;
mod live_edit;
pub mod mirror;
pub mod profile;
mod revisit;
mod scrub;

pub use debugger::{Breakpoint, Stride, Trigger, Wishes};
pub use driver::Hold;
pub use launch::{Launch, Origin};
pub use revisit::Revisit;
pub use scrub::Past;

use crate::console::Console;
use crate::document::Selection;
use crate::field_edit::FieldEdit;
use crate::job::{self, Job, Wake};
use crate::timeline::Log;
use cuelight_runtime::audio::Voice;
use cuelight_runtime::format::Project;
use cuelight_runtime::game::FrameInput;
use cuelight_runtime::player::FIXED_DT;
use cuelight_runtime::render::DrawList;
use cuelight_runtime::replay::Recording;
use cuelight_runtime::schema::Id;
use driver::{Channels, Command, Update};
use history::{Plot, StateHistory};
use mirror::{Delta, Mirror};
use profile::Profile;
use rustc_hash::FxHashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel, sync_channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

const HURRIED_START: Duration = Duration::from_millis(40);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// Replaying this many recorded frames as fast as they go.
    CatchingUp(usize),
    Running,
    Stepping(Stride),
    Paused,
    Stopping,
    Ended,
}

/// A change that the designer made to the running game.
#[derive(Clone, Debug)]
pub struct LiveEdit {
    pub edit: FieldEdit,
    /// A component's place may differ in the document.
    pub component_id: Option<Id>,
    pub entity_path: String,
    pub frame: u32,
}

pub struct Run {
    /// Differs between runs.
    pub serial: u64,
    pub pace: Pace,
    pub hold: Option<Hold>,
    /// The latest frame that has begun.
    pub frame: u32,
    pub log: Log,
    pub mirror: Mirror,
    pub draw_list: DrawList,
    pub history: StateHistory,
    pub recording: Recording,
    pub profile: Profile,
    pub plots: Vec<Plot>,
    pub edits: Vec<LiveEdit>,
    /// The earlier frame that the playhead shows.
    pub past: Option<Past>,
    /// Where a replay first differed from what it replays.
    pub difference: Option<(u32, String)>,
    pub is_pointer_captured: bool,
    pub is_typing: bool,
    voices: Vec<Voice>,
    /// What the next frame will get.
    pub input: FrameInput,
    pub project: Arc<Project>,
    /// The replay that is fetching the playhead's frame.
    pub seeking: Option<Job<(u32, Result<Delta, String>)>>,
    /// What it set out to replay, until it has played all of that or has gone its own way.
    unplayed: Option<Recording>,
    is_repeatable: bool,
    is_advancing: bool,
    began: Instant,
    last_advance: Option<Instant>,
    wanted: (Wishes, Selection),
    commands: Sender<Command>,
    updates: Receiver<Update>,
    is_stopping: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
    wake: Wake,
}

impl Run {
    pub fn start(launch: Launch, wishes: &Wishes, wake: &Wake) -> Self {
        let (pace, is_repeatable, unplayed) = match &launch.origin {
            Origin::Fresh { is_repeatable, .. } => (Pace::Running, *is_repeatable, None),
            Origin::Resume(it) | Origin::WithChanges(it) => {
                (Pace::CatchingUp(it.frames.len()), false, Some(it.clone()))
            }
        };
        // Catching up must not outrun the editor without bound.
        let ((commands, inbox), (outbox, updates)) = (channel(), sync_channel(64));
        let (project, is_stopping, first_wishes) =
            (launch.project.clone(), Arc::<AtomicBool>::default(), wishes.clone());
        let channels =
            Channels { commands: inbox, updates: outbox, wake: wake.clone(), is_stopping: is_stopping.clone() };
        Self {
            serial: crate::stage::next_serial(),
            is_advancing: pace != Pace::Running,
            pace,
            hold: None,
            frame: 0,
            log: Log::default(),
            mirror: Mirror::default(),
            draw_list: DrawList::default(),
            history: StateHistory::new(history::BUDGET_BYTES),
            recording: Recording::default(),
            profile: Profile::default(),
            plots: Vec::new(),
            edits: Vec::new(),
            past: None,
            difference: None,
            is_pointer_captured: false,
            is_typing: false,
            voices: Vec::new(),
            input: FrameInput::default(),
            project,
            seeking: None,
            unplayed,
            is_repeatable,
            began: Instant::now(),
            last_advance: None,
            wanted: (wishes.clone(), Selection::default()),
            commands,
            updates,
            is_stopping,
            thread: job::spawn("game", move || driver::run(launch, first_wishes, channels)),
            wake: wake.clone(),
        }
    }

    /// A replay that has failed or been cancelled still has all that it was given.
    pub fn whole_recording(&self) -> &Recording {
        self.unplayed.as_ref().filter(|it| it.frames.len() > self.recording.frames.len()).unwrap_or(&self.recording)
    }

    /// Nothing is heard while it is paused, stepping or catching up.
    pub fn audible(&self) -> &[Voice] {
        if self.pace == Pace::Running { &self.voices } else { &[] }
    }

    pub fn is_live(&self) -> bool {
        self.pace != Pace::Ended
    }

    /// Whether the game has yet to answer or to end.
    pub fn is_busy(&self) -> bool {
        self.seeking.is_some() || self.is_live() && (self.is_advancing || self.pace != Pace::Paused)
    }

    /// Runs, steps or pauses. Running and stepping go on from the present, wherever the playhead is.
    pub fn set_pace(&mut self, pace: Pace) {
        if matches!(self.pace, Pace::Running | Pace::Stepping(_) | Pace::Paused) {
            (self.pace, self.last_advance) = (pace, None);
            if pace != Pace::Paused {
                self.return_to_present();
            }
        }
    }

    pub fn stop(&mut self) {
        if self.is_live() {
            self.pace = Pace::Stopping;
            self.is_stopping.store(true, Relaxed);
            _ = self.commands.send(Command::Stop);
        }
        self.return_to_present();
    }

    pub fn edit(&mut self, edits: Vec<FieldEdit>) {
        let mut by_entity: FxHashMap<&Id, Vec<&FieldEdit>> = FxHashMap::default();
        edits.iter().for_each(|edit| by_entity.entry(&edit.entity).or_default().push(edit));
        self.edits.retain(|old| {
            !by_entity.get(&old.edit.entity).is_some_and(|all| all.iter().any(|it| it.replaces(&old.edit)))
        });
        let world = &self.mirror.stage.world;
        self.edits.extend(edits.iter().filter_map(|edit| {
            let key = world.by_id(&edit.entity)?;
            let component_id = edit.component.and_then(|index| world[*world[key].components().get(index)?].id.clone());
            Some(LiveEdit { edit: edit.clone(), component_id, entity_path: world.path(key), frame: self.frame })
        }));
        _ = self.commands.send(Command::Edit(edits));
    }

    pub fn want(&mut self, wishes: &Wishes, inspected: &Selection) {
        let has_begun = !self.recording.frames.is_empty();
        if has_begun && (wishes, inspected) != (&self.wanted.0, &self.wanted.1) {
            self.wanted = (wishes.clone(), inspected.clone());
            _ = self.commands.send(Command::Want(wishes.clone(), inspected.clone()));
        }
    }

    /// Takes what the game has sent.
    pub fn receive(&mut self, console: &mut Console) {
        while self.is_live() {
            match self.updates.try_recv() {
                Ok(update) => self.take(update, console),
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => self.pace = Pace::Ended,
            }
        }
        self.finish_seeking(console);
    }

    /// Waits briefly for the loading and the first frame, since each would otherwise cost a whole frame of the editor.
    pub fn hurry_start(&mut self, console: &mut Console) {
        while self.pace == Pace::Running
            && self.frame == 0
            && let Some(left) = HURRIED_START.checked_sub(self.began.elapsed())
        {
            self.advance();
            self.updates.recv_timeout(left).into_iter().for_each(|update| self.take(update, console));
        }
    }

    /// Asks for the next frame, if one is due. The editor's own frames set the game's pace.
    pub fn advance(&mut self) {
        let stride = match self.pace {
            Pace::Running if !self.is_advancing => None,
            Pace::Stepping(stride) if !self.is_advancing => Some(stride),
            _ => return,
        };
        // A held frame has had its input, and the loading takes none.
        let begins_frame = !self.recording.frames.is_empty() && self.held_at().is_none();
        let mut input = if begins_frame { std::mem::take(&mut self.input) } else { FrameInput::default() };
        let last = self.last_advance.replace(Instant::now()).filter(|_| stride.is_none() && !self.is_repeatable);
        input.dt = last.filter(|_| self.frame > 0).map_or(FIXED_DT, |last| FrameInput::measured(last.elapsed()));
        (self.is_advancing, self.hold, self.unplayed) = (true, None, None);
        _ = self.commands.send(Command::Advance(input, stride));
    }

    fn held_at(&self) -> Option<cuelight_runtime::replay::Position> {
        self.hold.as_ref()?.position
    }

    fn take(&mut self, update: Update, console: &mut Console) {
        self.log.append(update.chunk);
        self.profile.add(update.timings);
        update.output.into_iter().for_each(|(frame, output)| console.hear(output, frame));
        update.start.into_iter().for_each(|start| self.recording.start = start);
        for (number, frame) in update.recorded {
            self.recording.frames.truncate(number);
            self.recording.frames.push(frame);
            self.frame = number as u32;
        }
        for (frame, change, whole) in update.states {
            self.mirror.apply(&change);
            self.plots.iter_mut().for_each(|plot| plot.follow(frame, &change));
            self.history.push(frame, change, whole);
        }
        if let Some(list) = update.draw_list {
            (self.draw_list, self.is_pointer_captured) = (list, update.is_pointer_captured);
            (self.is_typing, self.voices) = (update.is_typing, update.voices);
        }
        self.difference = self.difference.take().or(update.difference);
        if update.has_advanced {
            let has_arrived = matches!(self.pace, Pace::Stepping(Stride::Frame) | Pace::CatchingUp(_));
            if self.pace != Pace::Stopping && (has_arrived || update.hold.is_some()) {
                (self.pace, self.last_advance) = (Pace::Paused, None);
            }
            (self.is_advancing, self.hold) = (false, update.hold);
        }
        if update.has_ended {
            (self.pace, self.hold, self.is_pointer_captured) = (Pace::Ended, None, false);
        }
    }
}

impl Drop for Run {
    /// Lets the scene close, since its scripts may still save the game.
    fn drop(&mut self) {
        self.stop();
        self.updates.iter().for_each(drop);
        _ = self.thread.take().map(JoinHandle::join);
    }
}
