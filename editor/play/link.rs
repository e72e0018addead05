//! The editor's end of the game's thread, and the messages that pass between the two.

use super::debugger::{DebugSettings, FrameCost, StepSize, Timing};
use super::history::StateChange;
use super::tape::Divergence;
use crate::base::tasks::{Wake, describe_panic, spawn_thread};
use crate::base::{FieldEdit, Selection};
use cuelight_runtime::base::{Code, Problem};
use cuelight_runtime::draw::DrawList;
use cuelight_runtime::engine::{FrameInput, Output};
use cuelight_runtime::player::STACK_BYTES;
use cuelight_runtime::replay::{Position, RecordedFrame, Start};
use cuelight_runtime::systems::input::Rumble;
use cuelight_runtime::systems::sound::Voice;
use cuelight_runtime::trace::Chunk;
use std::any::Any;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, SyncSender, TryRecvError, channel, sync_channel};
use std::thread::JoinHandle;
use std::time::Duration;

/// A game that is catching up waits once it is this many updates ahead of the editor.
const MAX_QUEUED_UPDATES: usize = 64;

pub(super) enum Command {
    /// Plays to the end of the frame or of the step, unless a breakpoint comes first. A game that is paused inside a
    /// frame ignores the input.
    Advance(FrameInput, Option<StepSize>),
    Edit(Vec<FieldEdit>),
    /// Sets the debugger's settings, and the entities whose script fields are always sent.
    Configure(DebugSettings, Selection),
    Stop,
}

/// Where the debugger has paused the game, and why.
#[derive(Clone, Debug)]
pub struct Pause {
    /// Words for the status bar, such as "before Coin.onDisable".
    pub reason: String,
    /// The callbacks that are running, outermost first.
    pub call_stack: Vec<String>,
    /// The place inside the frame. A pause between frames has none.
    pub position: Option<Position>,
}

/// What the game's latest frame gives to the screen, the speakers and the input devices.
#[derive(Default)]
pub struct FrameOutput {
    pub draw_list: DrawList,
    pub voices: Vec<Voice>,
    pub is_pointer_captured: bool,
    /// Whether a text entry of the game has the keyboard.
    pub is_typing: bool,
    /// The path of the scene that is playing.
    pub scene: String,
}

/// What the game has asked of the clipboard and the gamepads. Each request is carried out once.
#[derive(Default)]
pub struct DeviceRequests {
    pub copied_text: Option<String>,
    pub rumbles: Vec<Rumble>,
}

/// All that has happened in the game since its last update.
#[derive(Default)]
pub(super) struct Update {
    pub trace: Chunk,
    /// Prints and problems, each with its frame.
    pub messages: Vec<(u32, Output)>,
    pub timings: Vec<Timing>,
    pub states: Vec<StateChange>,
    pub output: Option<FrameOutput>,
    pub requests: Option<DeviceRequests>,
    pub start: Option<Start>,
    /// Frames by their numbers. A frame that was unfinished is sent again.
    pub recorded: Vec<(usize, RecordedFrame)>,
    pub pause: Option<Pause>,
    pub divergence: Option<Divergence>,
    /// Whether this answers a [`Command::Advance`].
    pub has_advanced: bool,
    /// Whether a frame has just been played to its end for the first time, and what that took.
    pub ends_frame: bool,
    pub cost: FrameCost,
    pub has_ended: bool,
    /// The panic that has ended the run.
    pub crash: Option<Problem>,
}

impl Update {
    /// Adds a problem that ends the run.
    pub fn fail(&mut self, problem: Problem) {
        self.messages.push((0, Output::Problem { number: usize::MAX, problem }));
        self.has_ended = true;
    }

    /// Ends the run because its thread has panicked with this payload.
    pub fn fail_with_panic(&mut self, payload: &(dyn Any + Send)) {
        let problem = Problem::error(Code::Internal, "Play", describe_panic(payload));
        self.crash = Some(problem.clone());
        self.fail(problem);
    }
}

/// The game's end of the link.
pub(super) struct EditorLink {
    commands: Receiver<Command>,
    updates: SyncSender<Update>,
    wake: Wake,
    is_stopping: Arc<AtomicBool>,
}

impl EditorLink {
    /// Stop sets a flag besides sending a command, because a game that is catching up reads no commands.
    pub fn is_stopping(&self) -> bool {
        self.is_stopping.load(Relaxed)
    }

    /// Waits for the next command. Gives nothing once the editor has gone.
    pub fn next_command(&self) -> Option<Command> {
        self.commands.recv().ok()
    }

    pub fn send(&self, update: Update) {
        _ = self.updates.send(update);
        (self.wake)();
    }
}

/// The editor's end of the link. Dropping it stops the game and waits for the thread.
pub(super) struct GameLink {
    commands: Sender<Command>,
    updates: Receiver<Update>,
    is_stopping: Arc<AtomicBool>,
    /// The thread, or why it did not start, until its end has been reported.
    thread: Option<io::Result<JoinHandle<()>>>,
}

impl GameLink {
    pub fn start(wake: &Wake, play: impl FnOnce(EditorLink) + Send + 'static) -> Self {
        let (commands, inbox) = channel();
        let (outbox, updates) = sync_channel(MAX_QUEUED_UPDATES);
        let is_stopping = Arc::<AtomicBool>::default();
        let editor =
            EditorLink { commands: inbox, updates: outbox, wake: wake.clone(), is_stopping: is_stopping.clone() };
        let thread = spawn_thread("game", STACK_BYTES, move || play(editor));
        Self { commands, updates, is_stopping, thread: Some(thread) }
    }

    pub fn send(&self, command: Command) {
        _ = self.commands.send(command);
    }

    pub fn stop(&self) {
        self.is_stopping.store(true, Relaxed);
        self.send(Command::Stop);
    }

    /// The next update, if one has come.
    pub fn try_receive(&mut self) -> Option<Update> {
        match self.updates.try_recv() {
            Ok(update) => Some(update),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => Some(self.last_update()),
        }
    }

    pub fn receive_within(&mut self, timeout: Duration) -> Option<Update> {
        match self.updates.recv_timeout(timeout) {
            Ok(update) => Some(update),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => Some(self.last_update()),
        }
    }

    /// Ends the run on behalf of a thread that panicked or never started.
    fn last_update(&mut self) -> Update {
        let mut update = Update { has_ended: true, ..Update::default() };
        match self.thread.take().map(|thread| thread.map(JoinHandle::join)) {
            Some(Err(error)) => {
                let message = format!("the game could not be started: {error}; close other programs, and try again");
                update.fail(Problem::error(Code::Unavailable, "Play", message));
            }
            Some(Ok(Err(panic))) => update.fail_with_panic(&*panic),
            Some(Ok(Ok(()))) | None => {}
        }
        update
    }
}

impl Drop for GameLink {
    /// Lets the scene close, since its scripts may still save the game.
    fn drop(&mut self) {
        self.stop();
        while self.updates.recv().is_ok() {}
        if let Some(Ok(thread)) = self.thread.take() {
            _ = thread.join();
        }
    }
}
