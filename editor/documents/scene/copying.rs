//! Duplicating, copying and pasting entities.

use super::entity_edits::redirect_references;
use super::tree::{owner_of, with_owner};
use super::{Edit, Scene, SceneDocument, Slot, round_noise};
use cuelight_runtime::base::{Result, Source};
use cuelight_runtime::glam::Vec3;
use cuelight_runtime::scene::{EntityDef, SceneDef, is_scene, new_id, read_scene, write_scene};
use cuelight_runtime::schema::{Id, Value, lookup, store};
use rustc_hash::FxHashMap;

/// The entities that Duplicate made last.
pub(super) type LatestCopies = std::sync::Arc<[Duplicate]>;

/// An entity that Duplicate has made.
pub(super) struct Duplicate {
    id: Id,
    original_position: Vec3,
}

impl Scene {
    /// The entities as the text of a scene.
    pub fn copy(&self, addresses: &[Id]) -> Result<String> {
        Ok(write_scene(&self.tree.scene_of(self.movable(addresses)?.iter().map(|(id, _)| id), Vec::new())))
    }

    /// Gives new ids to the copies whose ids are taken, and points the references among the copies at them. An id that
    /// is free stays, so that cutting and pasting breaks no reference.
    fn make_ids_unique(&self, copies: &mut SceneDef) {
        let mut new_ids: FxHashMap<Id, Id> = FxHashMap::default();
        copies.for_each_entity(&mut |entity| {
            if let Some(id) = &mut entity.id
                && self.tree.get(id).is_some()
            {
                *id = new_ids.entry(id.clone()).or_insert_with(new_id).clone();
            }
        });
        let mut new_address = |address: &Id| match new_ids.get(owner_of(address)) {
            Some(owner) => Some(with_owner(address, owner)),
            None => Some(address.clone()),
        };
        copies.for_each_entity(&mut |entity| redirect_references(entity, &mut new_address));
    }

    /// Renames the copies whose names are taken under the parents that they are going to.
    pub(super) fn make_names_unique(&self, copies: &mut [EntityDef], slots: &[Slot]) {
        let mut by_parent: FxHashMap<&Id, Vec<&mut EntityDef>> = FxHashMap::default();
        for (entity, slot) in copies.iter_mut().zip(slots) {
            // An instance with no name of its own keeps following its prefab's.
            if entity.prefab().is_none() || lookup(&entity.fields, "name").is_some() {
                by_parent.entry(&slot.parent).or_default().push(entity);
            }
        }
        for (parent, siblings) in by_parent {
            let wanted: Vec<String> = siblings.iter().map(|entity| entity.name()).collect();
            for (entity, name) in siblings.into_iter().zip(self.free_names(parent, &wanted)) {
                store(&mut entity.fields, "name", Some(Value::Text(name)));
            }
        }
    }
}

impl SceneDocument {
    /// The copies go after the last of their originals under each parent. If the originals are the latest copies, and
    /// have been moved since, the new ones are offset by as much again, which lays out a row.
    pub fn duplicate(&mut self, addresses: &[Id]) -> Result {
        let originals = self.movable(addresses)?;
        let world = self.world();
        let mut slot_by_parent = FxHashMap::default();
        for (id, key) in originals.iter().rev() {
            slot_by_parent.entry(world.parent(*key)).or_insert_with(|| self.tree.slot_of(id).unwrap_or_default());
        }
        let slots = originals.iter().map(|&(_, key)| slot_by_parent[&world.parent(key)].clone()).collect();
        let mut copies = self.tree.scene_of(originals.iter().map(|(id, _)| id), Vec::new());
        let positions: Vec<Vec3> = originals.iter().map(|&(_, key)| world.transform(key).position()).collect();
        if originals.iter().map(|(id, _)| id).eq(self.latest_copies.iter().map(|copy| &copy.id)) {
            for ((entity, &position), latest) in copies.entities.iter_mut().zip(&positions).zip(&*self.latest_copies) {
                let next = round_noise(position * 2.0 - latest.original_position);
                if position != latest.original_position && next.is_finite() {
                    store(&mut entity.fields, "position", Some(Value::Vector(next)));
                }
            }
        }
        self.insert_copies("Duplicate", copies, slots)?;
        let made = self.selection.ids().iter().cloned().zip(positions);
        self.content.latest_copies = made.map(|(id, original_position)| Duplicate { id, original_position }).collect();
        Ok(())
    }

    /// The entities go after the selected one, or last if there is none.
    pub fn paste(&mut self, text: &str) -> Result {
        if !is_scene(text) {
            return Err("the clipboard holds no entities; copy some in the Hierarchy first".into());
        }
        let mut copies = read_scene(Source::new("the clipboard", text)).map_err(|problem| problem.to_string())?;
        copies.add_missing_ids();
        for entity in &copies.entities {
            self.content.check_cycles(entity)?;
        }
        let slot = self.selection.primary().and_then(|id| self.tree.slot_of(id)).unwrap_or_default();
        let slots = vec![slot; copies.entities.len()];
        self.insert_copies("Paste", copies, slots)
    }

    /// Adds each top-level entity of `copies` at its slot, and selects them.
    fn insert_copies(&mut self, label: &str, mut copies: SceneDef, slots: Vec<Slot>) -> Result {
        self.make_ids_unique(&mut copies);
        self.make_names_unique(&mut copies.entities, &slots);
        let selection = copies.entities.iter().filter_map(|entity| entity.id.clone()).collect();
        let edits = slots.into_iter().zip(copies.entities).map(|(slot, def)| Edit::Insert(slot, def)).collect();
        self.commit_edits(label, edits)?;
        self.select(selection);
        Ok(())
    }
}
