//! One undoable change to a scene: a batch of edits to its tree.

use super::copying::LatestCopies;
use super::{Edit, Scene};
use crate::base::Selection;
use cuelight_runtime::base::Result;
use cuelight_runtime::schema::Id;
use cuelight_runtime::world::World;
use rustc_hash::FxHashSet;

/// The preview follows this many changes to the tree's shape one by one, and one more for each so many entities. Past
/// that, building it afresh is quicker.
const ALWAYS_FOLLOWED: usize = 32;
const ENTITIES_PER_FOLLOWED: usize = 16;

pub struct SceneChange {
    /// The edits are applied last to first, so that the inverse of a later change can be appended.
    pub(super) edits: Vec<Edit>,
    /// What to bring back if this undoes or redoes a step: the selection, and the row that Duplicate was laying out.
    selection: Option<(Selection, LatestCopies)>,
    /// The entities whose earlier state `edits` already holds. It is worked out when another change first joins.
    restored: Option<FxHashSet<Id>>,
}

impl SceneChange {
    /// The change that makes these edits in order.
    pub(super) fn new(mut edits: Vec<Edit>) -> Self {
        edits.reverse();
        Self { edits, selection: None, restored: None }
    }

    /// Applies all the edits or none, and gives the inverse.
    pub(super) fn apply_to(self, scene: &mut Scene) -> Result<Self> {
        let reshapings = self.edits.iter().filter(|edit| !matches!(edit, Edit::Replace(..))).count();
        let mut preview_follows = reshapings <= ALWAYS_FOLLOWED + scene.tree.entity_count() / ENTITIES_PER_FOLLOWED;
        let mut inverses = Vec::new();
        for edit in self.edits.into_iter().rev() {
            match scene.tree.apply(edit) {
                Ok(inverse) => {
                    preview_follows = preview_follows && scene.preview.follow(&scene.tree, &inverse).is_some();
                    inverses.push(inverse);
                }
                Err(error) => {
                    roll_back(scene, inverses);
                    return Err(error);
                }
            }
        }
        if !preview_follows {
            scene.preview.rebuild(&scene.tree);
        }
        scene.preview.shown.finish_changes();
        let old_selection = (scene.selection.clone(), scene.latest_copies.clone());
        if let Some((selection, latest_copies)) = self.selection {
            scene.selection = selection;
            scene.latest_copies = latest_copies;
        }
        Ok(Self { edits: inverses, selection: Some(old_selection), restored: None })
    }

    /// Appends a later inverse. A drag replaces the same entities in every frame, and only their first state is kept.
    pub(super) fn merge(&mut self, later: Self) {
        let restored = self.restored.get_or_insert_with(|| {
            let replaced_id = |edit: &Edit| if let Edit::Replace(id, _) = edit { Some(id.clone()) } else { None };
            self.edits.iter().rev().map_while(replaced_id).collect()
        });
        for inverse in later.edits {
            match &inverse {
                Edit::Replace(id, _) if restored.contains(id) => continue,
                Edit::Replace(id, _) => _ = restored.insert(id.clone()),
                _ => restored.clear(),
            }
            self.edits.push(inverse);
        }
    }

    /// The name of the entity that the first edit is about, with "and more" if the change is about others too.
    pub(super) fn subject_in(&self, world: &World) -> String {
        let name = match self.edits.last() {
            Some(Edit::Insert(_, def)) => def.name(),
            Some(Edit::Remove(id) | Edit::Move(id, _) | Edit::Replace(id, _)) => {
                world.by_id(id).map(|key| world[key].name.to_string()).unwrap_or_default()
            }
            Some(Edit::Reset(_)) | None => String::new(),
        };
        match &self.edits[..] {
            [_] => name,
            [Edit::Replace(replaced, _), Edit::Move(moved, _)] if replaced == moved => name,
            _ => format!("{name} and more"),
        }
    }
}

fn roll_back(scene: &mut Scene, inverses: Vec<Edit>) {
    if inverses.is_empty() {
        return;
    }
    for inverse in inverses.into_iter().rev() {
        _ = scene.tree.apply(inverse);
    }
    scene.rebuild_preview();
}
