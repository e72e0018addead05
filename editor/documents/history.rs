//! Undo and redo, for any kind of change. Applying a change yields its inverse, so a step holds only the change that
//! takes it back, or once it is undone, the change that brings it again.

use crate::base::next_serial;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Undo,
    Redo,
}

/// An interaction that makes many small changes, which undo as one step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Gesture {
    /// Dragging a handle in the Scene view.
    Gizmo,
    /// Dragging the value of the field with this name.
    Field(String),
    /// Dragging any value of the settings, a material or a clip.
    AssetValue,
    /// Moving or resizing an element of the game's UI.
    UiElement,
    Typing,
}

/// Whether a change joins the step that is still open.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Merge {
    Never,
    WithSame(Gesture),
    Always,
}

/// What the user did to cause a change: its name in the history, and whether it begins a new step.
#[derive(Clone, Debug)]
pub struct Action {
    label: String,
    merge: Merge,
}

impl Action {
    /// An action that is a step of its own.
    pub fn new(label: impl Into<String>) -> Self {
        Self { label: label.into(), merge: Merge::Never }
    }

    /// An action that joins the open step if the same gesture began it.
    pub fn in_gesture(label: impl Into<String>, gesture: Gesture) -> Self {
        Self { label: label.into(), merge: Merge::WithSame(gesture) }
    }

    /// A later part of whatever began the open step. The label is used only if no step is open.
    pub fn continuing(label: impl Into<String>) -> Self {
        Self { label: label.into(), merge: Merge::Always }
    }

    /// The same action under another name.
    pub fn labelled(self, label: &str) -> Self {
        Self { label: label.into(), ..self }
    }

    pub fn is_in(&self, gesture: &Gesture) -> bool {
        matches!(&self.merge, Merge::WithSame(own) if own == gesture)
    }
}

impl From<&str> for Action {
    fn from(label: &str) -> Self {
        Self::new(label)
    }
}

#[derive(Clone, Debug)]
pub struct StepInfo {
    pub label: String,
    /// What the step was done to, such as an entity's name.
    pub subject: String,
    /// Identifies the state after the step. Later steps have higher serials, across all histories.
    pub serial: u64,
}

pub struct Step<C> {
    pub info: StepInfo,
    pub change: C,
}

/// The latest step, while more changes may join it and it can be cancelled.
struct OpenStep<C> {
    merge: Merge,
    /// What could be redone before the step began, and can be again if it is cancelled.
    undone: Vec<Step<C>>,
}

pub struct History<C> {
    done: Vec<Step<C>>,
    undone: Vec<Step<C>>,
    open: Option<OpenStep<C>>,
}

impl<C> Default for History<C> {
    fn default() -> Self {
        Self { done: Vec::new(), undone: Vec::new(), open: None }
    }
}

impl<C> History<C> {
    /// The steps that can be taken in a direction. The next one is last.
    pub fn steps(&self, direction: Direction) -> &[Step<C>] {
        match direction {
            Direction::Undo => &self.done,
            Direction::Redo => &self.undone,
        }
    }

    pub fn done_count(&self) -> usize {
        self.done.len()
    }

    pub fn next(&self, direction: Direction) -> Option<&StepInfo> {
        Some(&self.steps(direction).last()?.info)
    }

    /// Identifies the present state. Undoing and redoing bring earlier numbers back.
    pub fn state(&self) -> u64 {
        self.done.last().map_or(0, |step| step.info.serial)
    }

    pub fn changes_mut(&mut self) -> impl Iterator<Item = &mut C> {
        self.done.iter_mut().chain(&mut self.undone).map(|step| &mut step.change)
    }

    /// Notes the inverse of a change that has just been made. If the action joins the open step, `merge` adds the
    /// inverse to the one that the step holds.
    pub fn record(&mut self, action: Action, subject: String, inverse: C, merge: impl FnOnce(&mut C, C)) {
        let joins = self.open.as_ref().is_some_and(|open| match action.merge {
            Merge::Never => false,
            Merge::WithSame(_) => open.merge == action.merge,
            Merge::Always => true,
        });
        if joins && let Some(step) = self.done.last_mut() {
            step.info.serial = next_serial();
            merge(&mut step.change, inverse);
        } else {
            self.open = Some(OpenStep { merge: action.merge, undone: std::mem::take(&mut self.undone) });
            let info = StepInfo { label: action.label, subject, serial: next_serial() };
            self.done.push(Step { info, change: inverse });
        }
    }

    /// Adds a finished step, which nothing can join.
    pub fn push(&mut self, step: Step<C>) {
        self.close_step();
        self.clear_redo();
        self.done.push(step);
    }

    pub fn has_open_step(&self) -> bool {
        self.open.is_some()
    }

    pub fn close_step(&mut self) {
        self.open = None;
    }

    /// Removes the open step without a trace, and gives the change that takes it back.
    pub fn cancel_open_step(&mut self) -> Option<C> {
        self.undone = self.open.take()?.undone;
        Some(self.done.pop()?.change)
    }

    pub fn clear_redo(&mut self) {
        self.undone.clear();
        if let Some(open) = &mut self.open {
            open.undone.clear();
        }
    }

    /// Undoes or redoes the step at an index of [`Self::steps`]. If `apply` fails, the step is dropped.
    pub fn take_step<E>(
        &mut self,
        direction: Direction,
        index: usize,
        apply: impl FnOnce(C) -> Result<C, E>,
    ) -> Result<(), E> {
        self.close_step();
        let (from, to) = match direction {
            Direction::Undo => (&mut self.done, &mut self.undone),
            Direction::Redo => (&mut self.undone, &mut self.done),
        };
        let Step { info, change } = from.remove(index);
        to.push(Step { info, change: apply(change)? });
        Ok(())
    }
}
