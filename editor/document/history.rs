//! Undo and redo. A step holds the edits that take it back; applying them yields those that bring it again.

use super::{Document, Edit, Selection};
use crate::stage::next_serial;
use cuelight_runtime::Result;
use cuelight_runtime::schema::Id;
use rustc_hash::FxHashSet;

/// Past this many changes to the tree at once, building the preview afresh is the quicker way.
const MAX_FOLLOWED: usize = 32;

pub struct Step {
    pub label: String,
    /// What it was done to.
    pub subject: String,
    /// Names the state after this step. Later steps have higher ones.
    pub serial: u64,
    /// To be applied last to first.
    edits: Vec<Edit>,
    selection: Selection,
}

#[derive(Default)]
pub struct History {
    pub done: Vec<Step>,
    /// The next to redo is last.
    pub undone: Vec<Step>,
    gesture: Option<Gesture>,
}

/// The latest step, while more may join it.
struct Gesture {
    /// The entities whose old state it holds already.
    replaced: FxHashSet<Id>,
    /// What could be redone before it, and can be again if it is cancelled.
    undone: Vec<Step>,
}

impl History {
    pub(super) fn edits_mut(&mut self) -> impl Iterator<Item = &mut Edit> {
        self.done.iter_mut().chain(&mut self.undone).flat_map(|step| &mut step.edits)
    }

    pub fn state(&self) -> u64 {
        self.done.last().map_or(0, |step| step.serial)
    }
}

impl Document {
    /// Applies all the edits or none, and gives their inverses.
    fn apply(&mut self, edits: Vec<Edit>) -> Result<Vec<Edit>> {
        let mut in_step = edits.iter().filter(|edit| !matches!(edit, Edit::Replace(..))).count() <= MAX_FOLLOWED;
        let (mut inverses, mut failure) = (Vec::new(), None);
        for edit in edits {
            match self.tree.apply(edit) {
                Ok(inverse) => {
                    in_step = in_step && self.preview.follow(&self.tree, &inverse).is_some();
                    inverses.push(inverse);
                }
                Err(error) => {
                    in_step &= inverses.is_empty();
                    inverses.drain(..).rev().for_each(|inverse| _ = self.tree.apply(inverse));
                    failure = Some(error);
                    break;
                }
            }
        }
        if !in_step {
            self.preview.rebuild(&self.tree);
        }
        self.preview.stage.settle();
        failure.map_or(Ok(inverses), Err)
    }

    /// Makes the edits as one step. Until [`Self::end_gesture`], later ones with the same label join it.
    pub fn commit(&mut self, label: &str, edits: Vec<Edit>) -> Result {
        if let Some(problem) = &self.unreadable {
            return Err(format!("{} cannot be edited until it is mended: {}", problem.place(), problem.message).into());
        }
        if edits.is_empty() {
            return Ok(());
        }
        let subject = self.subject_of(&edits);
        let (inverses, history) = (self.apply(edits)?, &mut self.history);
        if history.gesture.is_none() || history.done.last().is_none_or(|step| step.label != label) {
            history.gesture =
                Some(Gesture { replaced: FxHashSet::default(), undone: std::mem::take(&mut history.undone) });
            history.done.push(Step {
                label: label.into(),
                subject,
                serial: 0,
                edits: Vec::new(),
                selection: self.selection.clone(),
            });
        }
        if let Some((step, gesture)) = history.done.last_mut().zip(history.gesture.as_mut()) {
            step.serial = next_serial();
            for inverse in inverses {
                match &inverse {
                    Edit::Replace(id, _) if !gesture.replaced.insert(id.clone()) => continue,
                    Edit::Replace(..) => {}
                    _ => gesture.replaced.clear(),
                }
                step.edits.push(inverse);
            }
        }
        Ok(())
    }

    fn subject_of(&self, edits: &[Edit]) -> String {
        let name = match edits.first() {
            Some(Edit::Insert(_, def)) => def.name(),
            Some(Edit::Remove(id) | Edit::Move(id, _) | Edit::Replace(id, _)) => {
                self.world().by_id(id).map(|key| self.world()[key].name.to_string()).unwrap_or_default()
            }
            _ => String::new(),
        };
        let is_one = edits.len() == 1 || matches!(edits, [Edit::Move(a, _), Edit::Replace(b, _)] if a == b);
        if is_one { name } else { format!("{name} and more") }
    }

    pub fn end_gesture(&mut self) {
        self.history.gesture = None;
    }

    pub fn is_in_gesture(&self) -> bool {
        self.history.gesture.is_some()
    }

    /// Takes back the step in progress, and leaves no trace of it.
    pub fn cancel_gesture(&mut self) {
        if let Some(gesture) = self.history.gesture.take() {
            self.undo();
            self.history.undone = gesture.undone;
        }
    }

    fn reverse(&mut self, step: Step) -> Step {
        self.end_gesture();
        let edits = self.apply(step.edits.into_iter().rev().collect()).unwrap_or_default();
        Step { edits, selection: std::mem::replace(&mut self.selection, step.selection), ..step }
    }

    pub fn undo(&mut self) {
        let step = self.history.done.pop().map(|step| self.reverse(step));
        self.history.undone.extend(step);
    }

    pub fn redo(&mut self) {
        let step = self.history.undone.pop().map(|step| self.reverse(step));
        self.history.done.extend(step);
    }

    /// Undoes or redoes until this many steps are done.
    pub fn travel(&mut self, steps: usize) {
        (steps..self.history.done.len()).for_each(|_| self.undo());
        (self.history.done.len()..steps).for_each(|_| self.redo());
    }
}
