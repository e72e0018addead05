//! The log of a run: every callback, why it came, and a checksum of each frame.
//!
//! Ten thousand scripts make two billion updates an hour, so a pass is not logged call by call. The log holds the
//! edits to each pass's list of recipients, and a [`Event::Run`] names a stretch of that list.

mod checksum;
mod jsonl;
mod reader;
mod recorder;

pub use checksum::Checksum;
pub use jsonl::JsonlWriter;
pub use reader::{Call, Lists, Names, PackedLists};
pub(crate) use recorder::{Doer, Recorder};

use crate::base::{Callback, Problem};
use glam::Vec3;
use std::num::NonZeroU32;
use std::sync::Arc;

/// A callback's number in the run, from 0, in the order in which they began.
pub type Seq = u64;

/// A text that is stored once: an index into all the chunks' labels.
pub type Label = u32;

/// The action that led to a callback, if any did: one more than an index into all the chunks' actions.
pub type Cause = Option<NonZeroU32>;

/// Stands for no entity, script or label.
pub const NOBODY: u32 = u32::MAX;

/// A part of a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Step {
    #[default]
    Load,
    Start,
    Input,
    Physics,
    Pointer,
    Update,
    Animation,
    LateUpdate,
    Render,
    Destroy,
    Close,
    /// Reloaded scripts before a frame's first step, and live edits after its last.
    Edit,
}

impl Step {
    pub fn name(self) -> &'static str {
        match self {
            Self::Load => "load",
            Self::Start => "start",
            Self::Input => "input",
            Self::Physics => "physics",
            Self::Pointer => "pointer",
            Self::Update => "update",
            Self::Animation => "animation",
            Self::LateUpdate => "late update",
            Self::Render => "render",
            Self::Destroy => "destroy",
            Self::Close => "close",
            Self::Edit => "edit",
        }
    }
}

/// A stage of a script's life, whether or not it defines the callback that goes with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Life {
    Created,
    Awake,
    Live,
    Disabled,
    Destroyed,
}

/// One entry of the log. Entities and scripts are named by their serial numbers. A long run has millions of events,
/// so each is kept to 16 bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    Frame {
        frame: u32,
        dt: f32,
        total: f32,
    },
    Step(Step),
    /// An entity was made, moved or renamed.
    Entity {
        entity: u32,
        parent: u32,
        name: Label,
    },
    /// The id that an entity has in the scene's file.
    FileId {
        entity: u32,
        id: Label,
    },
    /// A script was made. Scripts are numbered in the order of these events.
    Script {
        entity: u32,
        source: Label,
    },
    Life {
        script: u32,
        life: Life,
    },
    /// A script was put in a pass's list.
    Join {
        pass: Callback,
        index: u32,
        script: u32,
    },
    /// A script was taken out of a pass's list.
    Leave {
        pass: Callback,
        index: u32,
    },
    /// A pass's list was emptied.
    Clear {
        pass: Callback,
    },
    /// The scripts from `from` up to `to` in the pass's list were called in turn. `other` is a camera's entity.
    Run {
        pass: Callback,
        from: u32,
        to: u32,
        other: u32,
    },
    /// One callback outside a pass. `other` is the other entity of a contact, or a camera's entity.
    Call {
        callback: Callback,
        depth: u8,
        script: u32,
        other: u32,
        cause: Cause,
    },
    /// A task was resumed, or a signal's handler or a group's method was called.
    Code {
        script: u32,
        depth: u8,
        is_task: bool,
        /// The action that started the task.
        cause: Cause,
    },
    /// This and the next three describe the arguments of the `Call` that they follow.
    Argument(Label),
    Point(Vec3),
    Normal(Vec3),
    /// The force that broke a joint, and the most that it could bear, in newtons.
    Load {
        force: f32,
        break_force: f32,
    },
    /// An index into all the chunks' notes.
    Note(u32),
}

const _: () = assert!(size_of::<Event>() == 16);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Spawn,
    Clone,
    Create,
    AddComponent,
    Activate,
    Deactivate,
    Enable,
    Disable,
    SetParent,
    Destroy,
    DestroyComponent,
    ChangeScene,
    Quit,
    StartTask,
    /// A rule began to wait.
    Wait,
    /// A NavAgent was given a goal.
    SendAgent,
    /// A parameter or the state of a state machine was set. The subject is the label of that in words.
    SteerMachine,
    Reload,
}

/// Something that a script or the designer did, which led to callbacks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Action {
    pub verb: Verb,
    /// The entity acted on. For a spawn, a change of scene or a reload, the label of the file.
    pub subject: u32,
    /// The label of the `file:line` that did it.
    pub site: Label,
    /// Whether it was done in a task that `by` began.
    pub in_task: bool,
    /// The note of the rule's action that did it, if one did.
    pub row: Option<u32>,
    /// One more than the number of the callback in which the action was done.
    by: Option<std::num::NonZeroU64>,
}

impl Action {
    pub fn by(&self) -> Option<Seq> {
        self.by.map(|seq| seq.get() - 1)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum NoteKind {
    Print(String),
    Problem(Box<Problem>),
    /// A signal was emitted. These are the labels of the `file:line` that did it, and of its name, if it has one.
    Signal {
        site: Label,
        name: Label,
    },
    Reload(String),
    /// A rule was set off, or went on after a wait. `rule` is its index, or `NOBODY` for an event key of a clip.
    Rule {
        text: Label,
        rule: u32,
        /// Whether its conditions held.
        has_run: bool,
        cause: Cause,
    },
    /// An action was done, a variable changed, or a script sent an event.
    Action {
        text: Label,
    },
    /// A clip has started or ended, in words.
    Clip(String),
}

/// Something that happened besides a callback.
#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    pub kind: NoteKind,
    pub script: u32,
    /// How many callbacks were running.
    pub depth: u8,
}

/// A stretch of the log. Chunks are read in order, since each refers to the ones before it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Chunk {
    pub events: Vec<Event>,
    pub labels: Vec<Arc<str>>,
    pub actions: Vec<Action>,
    pub notes: Vec<Note>,
}

impl Chunk {
    pub fn append(&mut self, mut later: Self) {
        self.events.append(&mut later.events);
        self.labels.append(&mut later.labels);
        self.actions.append(&mut later.actions);
        self.notes.append(&mut later.notes);
    }
}
