//! "Who changed this?": every change to a field, with what made it.
//!
//! A watched field is compared with its last value wherever control passes from one writer to another: at each line,
//! call and return of a script, around each piece of work, and around each system that writes. So a change is found
//! whichever way it is made, and nothing that writes a field need know of the watch.

mod compare;
mod field;
mod values;
mod watch;
mod writer;

pub use compare::StateDifference;
pub use field::{FieldPath, Owner, Whose};
pub use writer::{LineRun, Writer};

use super::Engine;
use super::debug::{Line, Probe};
use crate::base::{Error, Result};
use crate::world::EntityKey;
use std::cell::{Cell, RefCell};
use watch::FieldWatch;
use writer::RunningLines;

/// One change to a watched field.
#[derive(Clone, Debug, PartialEq)]
pub struct Write {
    /// The field's index among those that are watched.
    pub field: usize,
    pub frame: u32,
    /// The entity's path and its serial number.
    pub entity: (String, u32),
    /// Of a table, the one entry that changed, such as `[2].reserve`. It is empty if the values are the whole field's.
    pub part: String,
    pub old: String,
    pub new: String,
    pub writer: Writer,
}

impl Write {
    /// The old and the new value, each after its entry's name if it has one.
    pub fn sides(&self) -> [String; 2] {
        let part = self.part.trim_start_matches('.');
        [&self.old, &self.new].map(|value| if part.is_empty() { value.clone() } else { format!("{part} = {value}") })
    }

    /// Such as `30 → 29`.
    pub fn change(&self) -> String {
        let part =
            if self.part.is_empty() { String::new() } else { format!("{}: ", self.part.trim_start_matches('.')) };
        format!("{part}{} → {}", self.old, self.new)
    }
}

#[derive(Default)]
pub(super) struct Writes {
    is_on: Cell<bool>,
    watches: RefCell<Vec<FieldWatch>>,
    lines: RefCell<RunningLines>,
    /// The part of the engine that is writing, with the depth of the calls that it runs at.
    system: RefCell<Option<(Writer, usize)>>,
    found: RefCell<Vec<Write>>,
    /// Whether any has been found since the observer of lines was last told.
    is_untold: Cell<bool>,
}

impl Engine {
    /// Starts noting the changes to these fields, in place of any others. Lines are named only after
    /// [`Game::debug_lines`](super::Game::debug_lines).
    pub fn watch_fields(&self, fields: Vec<FieldPath>) {
        self.writes.is_on.set(!fields.is_empty());
        self.writes.watches.replace(fields.into_iter().map(FieldWatch::new).collect());
        self.writes.found.take();
        self.writes.lines.take();
        if self.is_watching_fields() {
            let world = self.world();
            for key in world.all() {
                self.offer_to_watches(key);
            }
            self.compare_fields(true);
            self.scripts.vm.interrupt_now();
        }
    }

    /// The changes since the last call, in order.
    pub fn take_writes(&self) -> Vec<Write> {
        self.compare_fields(true);
        self.writes.is_untold.set(false);
        self.writes.found.take()
    }

    /// The latest value of a watched field in words, or why it could not be followed.
    pub fn watched_value(&self, field: usize) -> Result<String> {
        self.writes.watches.borrow()[field].outcome(&self.world(), &self.scripts)
    }

    /// The index of a field that can no longer be followed, and why. Each is given once.
    pub fn take_watch_fault(&self) -> Option<(usize, Error)> {
        let mut watches = self.writes.watches.borrow_mut();
        watches.iter_mut().enumerate().find_map(|(field, watch)| Some((field, watch.take_fault()?)))
    }

    pub(super) fn is_watching_fields(&self) -> bool {
        self.writes.is_on.get()
    }

    /// An entity has been made, moved or renamed.
    pub(super) fn offer_to_watches(&self, key: EntityKey) {
        for watch in self.writes.watches.borrow_mut().iter_mut() {
            watch.consider(&self.world(), key);
        }
    }

    /// Credits what has changed since the last check to whatever is running now.
    #[inline]
    pub(super) fn check_writes(&self) {
        if self.is_watching_fields() {
            self.compare_fields(true);
            self.tell_of_writes();
            // The interrupt comes at each call and return, which tells a caller's writes from its callee's.
            self.scripts.vm.interrupt_now();
        }
    }

    /// The engine's own Luau can be interrupted while the scripts are borrowed, so no field is looked for here.
    pub(super) fn check_writes_in_interrupt(&self) {
        self.compare_fields(false);
        self.tell_of_writes();
    }

    fn tell_of_writes(&self) {
        if self.writes.is_untold.get() {
            self.probe(Probe::Written);
        }
    }

    /// Whether a field has changed since this was last asked.
    pub(super) fn has_new_writes(&self) -> bool {
        self.compare_fields(true);
        self.writes.is_untold.take()
    }

    /// A line is about to run.
    pub(super) fn begin_writing_line(&self, line: &Line) {
        self.scripts.vm.interrupt_now();
        self.writes.lines.borrow_mut().begin(line, self.clock().frame);
    }

    /// Does `work`, and credits what it changes to `writer`, unless a script or a rule inside it does the changing.
    pub(super) fn writing_as<T>(&self, writer: impl FnOnce() -> Writer, work: impl FnOnce() -> T) -> T {
        if !self.is_watching_fields() {
            return work();
        }
        self.check_writes();
        let outer = self.writes.system.replace(Some((writer(), self.depth())));
        let result = work();
        self.check_writes();
        self.writes.system.replace(outer);
        result
    }

    fn compare_fields(&self, may_locate: bool) {
        let (Ok(world), Ok(mut watches)) = (self.world.try_borrow(), self.writes.watches.try_borrow_mut()) else {
            return;
        };
        for (field, watch) in watches.iter_mut().enumerate() {
            for change in watch.changes(&world, &self.scripts, may_locate) {
                let (part, old, new) = change.in_words(&world);
                self.writes.is_untold.set(true);
                self.writes.found.borrow_mut().push(Write {
                    field,
                    frame: self.clock().frame,
                    entity: (world.path(change.entity), world[change.entity].serial),
                    part,
                    old,
                    new,
                    writer: self.writer(&world, change.entity),
                });
            }
            self.writes.is_untold.update(|is_untold| is_untold || watch.untold_fault().is_some());
        }
        if let Some(place) = self.strand_place() {
            self.writes.lines.borrow_mut().return_to(place);
        }
    }
}
