//! The designer's changes to a running game: undoing them, making them again after a rewind, and listing them at Stop.

use super::history::Mirror;
use crate::base::{FieldEdit, part_of};
use crate::documents::{Action, Direction, History};
use cuelight_runtime::schema::{Id, Value};
use cuelight_runtime::world::World;
use rustc_hash::FxHashMap;
use std::convert::Infallible;

/// A change that the designer made to the running game.
#[derive(Clone, Debug)]
pub struct LiveEdit {
    pub edit: FieldEdit,
    /// What the game had there before.
    pub old: Option<Value>,
    /// Finds the component in the scene's document, where its index may differ.
    pub component_id: Option<Id>,
    pub entity_path: String,
    /// The frame in which it was made. It has none while it waits to be made again, after the run has been rewound.
    pub frame: Option<u32>,
}

/// An edit that took another back. A rewind to between the two has to make it again.
struct Reversal {
    live: LiveEdit,
    frame_of_original: u32,
}

/// The designer's changes to one run.
#[derive(Default)]
pub struct LiveEdits {
    steps: History<Vec<LiveEdit>>,
    reversals: Vec<Reversal>,
}

/// Only the latest edit of each value, in order. One that replaces an edit of the same value takes over its `old`.
fn latest(edits: impl Iterator<Item = LiveEdit>) -> Vec<LiveEdit> {
    let mut kept: Vec<Option<LiveEdit>> = Vec::new();
    let mut by_entity: FxHashMap<Id, Vec<usize>> = FxHashMap::default();
    for mut live in edits {
        let indices = by_entity.entry(live.edit.entity.clone()).or_default();
        indices.retain(|&index| {
            if let Some(earlier) = kept[index].take_if(|earlier| live.edit.replaces(&earlier.edit))
                && earlier.edit.path == live.edit.path
            {
                live.old = earlier.old;
            }
            kept[index].is_some()
        });
        indices.push(kept.len());
        kept.push(Some(live));
    }
    kept.into_iter().flatten().collect()
}

impl LiveEdits {
    pub(super) fn record(&mut self, action: Action, edits: &[FieldEdit], game: &Mirror, frame: u32) {
        let world = game.world();
        let mut step = Vec::new();
        for edit in edits {
            let Some(key) = world.by_id(&edit.entity) else { continue };
            let whole = game.value_of(&edit.entity, edit.component, &edit.field);
            step.push(LiveEdit {
                edit: edit.clone(),
                old: whole.and_then(|whole| part_of(whole, &edit.path)),
                component_id: edit.component.and_then(|index| world[*world[key].components().get(index)?].id.clone()),
                entity_path: world.path(key),
                frame: Some(frame),
            });
        }
        if !step.is_empty() {
            self.steps.record(action, String::new(), step, |open, later| *open = latest(open.drain(..).chain(later)));
        }
    }

    /// Ends the step that a drag has been adding to.
    pub(super) fn end_gesture(&mut self) {
        self.steps.close_step();
    }

    pub fn is_empty(&self) -> bool {
        self.steps.done_count() == 0
    }

    /// The edits that have not been undone, with only the latest for each value.
    pub fn in_effect(&self) -> Vec<LiveEdit> {
        latest(self.steps.steps(Direction::Undo).iter().flat_map(|step| &step.change).cloned())
    }

    /// The label of the step that Undo or Redo would take.
    pub fn next_step(&self, direction: Direction) -> Option<&str> {
        Some(&self.steps.next(direction)?.label)
    }

    /// Undoes or redoes a step, and gives the edits that do so in `world`.
    pub(super) fn take_step(&mut self, direction: Direction, world: &World, frame: u32) -> Vec<FieldEdit> {
        let mut edits = Vec::new();
        let Some(last) = self.steps.steps(direction).len().checked_sub(1) else { return edits };
        let Ok(()) = self.steps.take_step::<Infallible>(direction, last, |mut step| {
            if direction == Direction::Redo {
                edits.extend(step.iter_mut().filter_map(|live| live.make_in(world, frame)));
                return Ok(step);
            }
            for live in step.iter_mut().rev() {
                let Some(frame_of_original) = live.frame.take() else { continue };
                let Some(value) = live.old.clone() else { continue };
                let mut live =
                    LiveEdit { edit: FieldEdit { value, resets: false, ..live.edit.clone() }, ..live.clone() };
                edits.extend(live.make_in(world, frame));
                self.reversals.push(Reversal { live, frame_of_original });
            }
            Ok(step)
        });
        edits
    }

    /// Notes that the run has been cut off after a frame, and so no longer has the edits that were made later.
    pub fn rewind_to(&mut self, frame: u32) {
        self.reversals.retain(|reversal| reversal.frame_of_original <= frame);
        let reversals = self.reversals.iter_mut().map(|reversal| &mut reversal.live);
        for live in reversals.chain(self.steps.changes_mut().flatten()) {
            live.frame.take_if(|made| *made > frame);
        }
    }

    /// Gives the edits that the run no longer has and `world` can take. The others go on waiting.
    pub(super) fn carry_over(&mut self, world: &World, frame: u32) -> Vec<FieldEdit> {
        let done = self.steps.done_count();
        let reversals = self.reversals.iter_mut().map(|reversal| &mut reversal.live);
        let all = reversals.chain(self.steps.changes_mut().take(done).flatten());
        all.filter(|live| live.frame.is_none()).filter_map(|live| live.make_in(world, frame)).collect()
    }
}

impl LiveEdit {
    /// Such as "Level/Player  ·  speed".
    pub fn place(&self) -> String {
        format!("{}  ·  {}", self.entity_path, self.edit.field_path())
    }

    /// Notes that the edit is made in this frame, and gives it, if `world` has what it changes.
    fn make_in(&mut self, world: &World, frame: u32) -> Option<FieldEdit> {
        self.edit = self.retargeted(world)?;
        self.frame = Some(frame);
        Some(self.edit.clone())
    }

    /// The same edit for the world of another frame, if that has its entity and its component.
    fn retargeted(&self, world: &World) -> Option<FieldEdit> {
        let key = world.by_id(&self.edit.entity)?;
        // An id that begins with `#` was made up by the game, and may go to another entity when the run differs.
        if self.edit.entity.starts_with('#') && world.path(key) != self.entity_path {
            return None;
        }
        let components = world[key].components();
        let component = match self.edit.component {
            None => None,
            Some(_) if self.component_id.is_some() => {
                Some(components.iter().position(|&component| world[component].id == self.component_id)?)
            }
            Some(index) if world[*components.get(index)?].id.is_none() => Some(index),
            Some(_) => return None,
        };
        Some(FieldEdit { component, ..self.edit.clone() })
    }
}
