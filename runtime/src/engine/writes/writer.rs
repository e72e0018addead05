//! What is writing at this moment.

use crate::components::Animator;
use crate::engine::Engine;
use crate::engine::debug::{Line, Site, StrandPlace};
use crate::engine::lifecycle::Work;
use crate::trace::Step;
use crate::world::{EntityKey, World};
use rustc_hash::FxHashMap;
use std::fmt;

/// One running of a line.
#[derive(Clone, Debug, PartialEq)]
pub struct LineRun {
    pub site: Site,
    /// The frame in which it began, and its [`Line::number`] there. A line that waits ends in a later frame.
    pub frame: u32,
    pub number: u64,
    /// These are as in [`Line`].
    pub strand: u64,
    pub depth: u32,
    pub nesting: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Writer {
    /// A callback, a task or a handler, in words. A Rust script has no line.
    Script(String, Option<LineRun>),
    Physics,
    Navigation,
    /// With the file and the line that started it, unless an action did.
    Tween(Option<(String, u32)>),
    /// With its track, or else its Animator's entity, in words.
    Clip(Option<String>),
    /// An action of a rule or of an event key, in words.
    Action(String),
    /// A LookAt or a Reach.
    Constraint,
    LiveEdit,
    /// Any other part of the engine, by the step that it ran in.
    Engine(Step),
}

impl fmt::Display for Writer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Script(work, Some(LineRun { site, .. })) => write!(f, "{}:{} in {work}", site.path, site.line),
            Self::Script(work, None) | Self::Action(work) => f.write_str(work),
            Self::Navigation => f.write_str("navigation"),
            Self::Physics => f.write_str("physics"),
            Self::Tween(Some((file, line))) => write!(f, "a tween started at {file}:{line}"),
            Self::Tween(None) => f.write_str("a tween started by an action"),
            Self::Clip(Some(place)) => write!(f, "a clip ({place})"),
            Self::Clip(None) => f.write_str("a clip"),
            Self::Constraint => f.write_str("a LookAt or a Reach"),
            Self::LiveEdit => f.write_str("a live edit"),
            Self::Engine(Step::Edit) => f.write_str("a reloaded file"),
            Self::Engine(Step::Input | Step::Pointer) => f.write_str("the player's input"),
            Self::Engine(step) => write!(f, "the engine, in the {} step", step.name()),
        }
    }
}

/// The lines that have begun and not ended in each strand, outermost first.
#[derive(Default)]
pub(super) struct RunningLines(FxHashMap<u64, Vec<LineRun>>);

impl RunningLines {
    pub fn begin(&mut self, line: &Line, frame: u32) {
        let site = Site { path: line.source.path.clone(), text: line.source.text.clone(), line: line.line };
        let lines = self.0.entry(line.strand).or_default();
        lines.retain(|running| running.depth < line.depth);
        let Line { number, strand, depth, nesting, .. } = *line;
        lines.push(LineRun { site, frame, number, strand, depth, nesting });
    }

    /// Forgets the lines of the functions that have returned.
    pub fn return_to(&mut self, place: StrandPlace) {
        let Some(lines) = self.0.get_mut(&place.strand) else { return };
        lines.retain(|running| running.depth <= place.depth);
        if lines.is_empty() {
            self.0.remove(&place.strand);
        }
    }

    pub fn forget(&mut self, strand: u64) {
        self.0.remove(&strand);
    }

    fn innermost(&self, place: StrandPlace) -> Option<&LineRun> {
        let lines = self.0.get(&place.strand)?;
        // An error may have unwound them all.
        lines.iter().rfind(|running| running.depth <= place.depth).or(lines.last())
    }
}

impl Engine {
    /// A coroutine has returned or failed.
    pub(in crate::engine) fn forget_lines_of(&self, strand: u64) {
        self.writes.lines.borrow_mut().forget(strand);
    }

    pub(super) fn writer(&self, world: &World, written: EntityKey) -> Writer {
        let system = self.writes.system.borrow().clone().filter(|(_, depth)| *depth == self.depth());
        match (system, self.lifecycle.calls.all().last()) {
            (Some((Writer::Clip(None), _)), _) => {
                let animated = world.lineage(written).find(|&key| world.in_effect::<Animator>(key).next().is_some());
                Writer::Clip(animated.map(|key| format!("the Animator of {}", world[key].name)))
            }
            (Some((writer, _)), _) => writer,
            (None, Some(Work::Rule { step, .. })) => Writer::Action(step.describe(world)),
            (None, Some(&work)) => {
                let line = self.strand_place().and_then(|place| self.writes.lines.borrow().innermost(place).cloned());
                Writer::Script(self.lifecycle.describe(world, work), line)
            }
            (None, None) if self.clock().step == Step::Physics => Writer::Physics,
            (None, None) => Writer::Engine(self.clock().step),
        }
    }
}
