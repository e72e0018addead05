//! Edits to the shape of the tree: making, deleting, moving, grouping and copying entities.

use super::fields::{Drafts, component_def};
use super::{Document, Edit, PRESETS, Preset, Selection, Slot};
use crate::stage::topmost;
use cuelight_runtime::Result;
use cuelight_runtime::components::{Component, LightKind};
use cuelight_runtime::format::{EntityDef, Removal, SceneDef, is_scene, new_id, read_scene, write_scene};
use cuelight_runtime::glam::Vec3;
use cuelight_runtime::problem::Source;
use cuelight_runtime::schema::{EntityRef, Id, Value, store};
use cuelight_runtime::world::{EntityKey, quat_to_euler};
use rustc_hash::{FxHashMap, FxHashSet};

/// Where dragged entities go.
#[derive(Clone, Debug, PartialEq)]
pub enum Destination {
    /// Last under this entity, or at the top level.
    Under(Option<Id>),
    Before(Id),
    After(Id),
}

/// Rounds away the noise of arithmetic, which would otherwise reach the file.
pub fn tidy(vector: Vec3) -> Vec3 {
    vector.map(|it| ((f64::from(it) * 1e4).round() / 1e4) as f32 + 0.0)
}

/// "Cube 2" gives "Cube" and 2. A name with no number is the first of its kind.
fn split_number(name: &str) -> (&str, u64) {
    let numbered = name.rsplit_once(' ').and_then(|(stem, number)| Some((stem, number.parse::<u32>().ok()?.into())));
    numbered.unwrap_or((name, 1))
}

impl Document {
    /// Each name as it is if no sibling has it, or else numbered past them all: Cube, Cube 2, Cube 3.
    pub(super) fn free_names(&self, parent: &Id, wanted: &[String]) -> Vec<String> {
        let world = self.world();
        let mut is_taken: FxHashMap<&str, bool> = wanted.iter().map(|name| (name.as_str(), false)).collect();
        let mut highest: FxHashMap<&str, u64> = FxHashMap::default();
        for (stem, number) in wanted.iter().map(|name| split_number(name)) {
            highest.entry(stem).and_modify(|it| *it = number.max(*it)).or_insert(number);
        }
        for name in world.children(world.by_id(parent).unwrap_or(world.scene)).map(|key| &*world[key].name) {
            let (stem, number) = split_number(name);
            highest.get_mut(stem).into_iter().for_each(|it| *it = number.max(*it));
            is_taken.get_mut(name).into_iter().for_each(|it| *it = true);
        }
        let mut names = Vec::new();
        for name in wanted {
            let stem = split_number(name).0;
            names.push(match is_taken.insert(name, true) {
                Some(true) => format!("{stem} {}", highest.entry(stem).and_modify(|it| *it += 1).or_default()),
                _ => name.clone(),
            });
        }
        names
    }

    /// The topmost of the entities, none of which may be a prefab's own.
    fn movable(&self, addresses: &[Id]) -> Result<Vec<(Id, EntityKey)>> {
        let own = |key: EntityKey| match &self.world()[key] {
            entity if self.tree.get(&entity.id).is_some() => Ok((entity.id.clone(), key)),
            entity => {
                Err(format!("`{}` is part of a prefab or a model; open its file to move or copy it", entity.name)
                    .into())
            }
        };
        topmost(self.world(), addresses).into_iter().map(own).collect()
    }

    pub(super) fn slot(&self, destination: &Destination) -> Result<Slot> {
        let beside = |id: &Id| {
            self.tree.slot_of(id).ok_or("nothing can go between a prefab's or a model's own entities; drop it onto one")
        };
        Ok(match destination {
            Destination::Under(parent) => Slot { parent: parent.clone().unwrap_or_default(), before: None },
            Destination::Before(id) => Slot { before: Some(id.clone()), ..beside(id)? },
            Destination::After(id) => beside(id)?,
        })
    }

    /// A new scene, with a camera and a sun.
    pub fn starter(art: &cuelight_runtime::art::Art, path: &str) -> Result<Self> {
        let mut document = Self::empty(art, path);
        for (name, position) in [("Camera", Vec3::new(0.0, 1.5, 6.0)), ("Sun", Vec3::Y * 6.0)] {
            PRESETS
                .iter()
                .filter(|it| it.name == name)
                .try_for_each(|it| document.create(it, &Destination::Under(None), position).map(drop))?;
        }
        (document.history, document.selection) = Default::default();
        Ok(document)
    }

    /// `position` is in the world.
    pub fn create(&mut self, preset: &Preset, destination: &Destination, position: Vec3) -> Result<Id> {
        let components = (preset.components)();
        let rotation = match components.first() {
            Some(Component::Light(light)) if light.kind == LightKind::Spot => Vec3::X * -90.0,
            Some(Component::Light(light)) if light.kind == LightKind::Directional => Vec3::new(-50.0, 35.0, 0.0),
            _ => Vec3::ZERO,
        };
        let (fields, components) =
            (vec![("rotation".into(), Value::Vector(rotation))], components.iter().map(component_def).collect());
        self.insert_new(EntityDef { fields, components, ..EntityDef::default() }, preset.name, destination, position)
    }

    pub fn delete(&mut self, addresses: &[Id]) -> Result {
        let (mut drafts, mut removals) = (Drafts::new(self), Vec::new());
        // Last first, since the tree finds a sibling from the end.
        for address in topmost(self.world(), addresses).into_iter().rev().map(|key| &self.world()[key].id) {
            if self.tree.get(address).is_some() {
                removals.push(Edit::Remove(address.clone()));
            } else {
                let (def, target) = drafts.of(address)?;
                let removal = Removal { offset: def.offset, target: target.into(), component: None };
                def.differences().removed.push(removal);
            }
        }
        removals.extend(drafts.into_edits());
        self.commit("Delete", removals)?;
        self.selection = Selection::default();
        Ok(())
    }

    /// They stay where they are in the world.
    pub fn reparent(&mut self, addresses: &[Id], destination: &Destination) -> Result {
        let edits = self.moves(addresses, self.slot(destination)?)?;
        self.latest_copies.clear();
        self.commit("Move in hierarchy", edits)
    }

    fn moves(&self, addresses: &[Id], mut slot: Slot) -> Result<Vec<Edit>> {
        let (world, moved) = (self.world(), self.movable(addresses)?);
        let is_moved: FxHashSet<&Id> = moved.iter().map(|(id, _)| id).collect();
        let onward = self.tree.children(&slot.parent).iter().skip_while(|&id| Some(id) != slot.before.as_ref());
        slot.before = onward.into_iter().find(|id| !is_moved.contains(id)).cloned();
        let (parent, mut drafts) = (world.by_id(&slot.parent).unwrap_or(world.scene), Drafts::new(self));
        for (id, key) in moved.iter().filter(|(_, key)| world.parent(*key) != Some(parent)) {
            let Some((scale, rotation, position)) = world.placement_under(*key, parent) else { continue };
            let old = world.props(*key);
            let is_turned = cuelight_runtime::world::euler_to_quat(old.rotation).dot(rotation).abs() < 1.0 - 1e-7;
            let rotation = if is_turned { quat_to_euler(rotation) } else { old.rotation };
            for (field, old, new) in [
                ("position", old.position, position),
                ("rotation", old.rotation, rotation),
                ("scale", old.scale, scale),
            ] {
                if old != new {
                    drafts.set(id, field, Value::Vector(tidy(new)))?;
                }
            }
        }
        Ok(moved.iter().map(|(id, _)| Edit::Move(id.clone(), slot.clone())).chain(drafts.into_edits()).collect())
    }

    /// Puts them under a new entity at their centre.
    pub fn group(&mut self, addresses: &[Id]) -> Result {
        let members = self.movable(addresses)?;
        let Some((first, _)) = members.first() else { return Ok(()) };
        let centre =
            members.iter().map(|&(_, key)| self.world().world_position(key)).sum::<Vec3>() / members.len() as f32;
        self.end_gesture();
        let group =
            self.create(&Preset { name: "Group", components: Vec::new }, &Destination::Before(first.clone()), centre)?;
        let edits = self.moves(addresses, Slot { parent: group, before: None });
        edits.and_then(|edits| self.commit("Add Group", edits)).inspect_err(|_| self.cancel_gesture())
    }

    /// The copies go after the last of their originals under each parent. If these are the latest copies, and have been
    /// moved, the new ones go as far again: that lays out a row.
    pub fn duplicate(&mut self, addresses: &[Id]) -> Result {
        let (originals, mut slots) = (self.movable(addresses)?, FxHashMap::default());
        let parent_of = |key: EntityKey| self.world().parent(key);
        for (id, key) in originals.iter().rev() {
            slots.entry(parent_of(*key)).or_insert_with(|| self.tree.slot_of(id).unwrap_or_default());
        }
        let places = originals.iter().map(|&(_, key)| slots[&parent_of(key)].clone()).collect();
        let mut scene = self.tree.scene_of(originals.iter().map(|(id, _)| id), Vec::new());
        let positions: Vec<Vec3> = originals.iter().map(|&(_, key)| self.world().transform(key).position()).collect();
        if originals.iter().map(|it| &it.0).eq(self.latest_copies.iter().map(|it| &it.0)) {
            for ((entity, &now), (_, source)) in scene.entities.iter_mut().zip(&positions).zip(&self.latest_copies) {
                if let Some(next) = Some(tidy(now * 2.0 - *source)).filter(|it| now != *source && it.is_finite()) {
                    store(&mut entity.fields, "position", Some(Value::Vector(next)));
                }
            }
        }
        self.insert_copies("Duplicate", scene, places)?;
        self.latest_copies = self.selection.ids().iter().cloned().zip(positions).collect();
        Ok(())
    }

    /// The entities as the text of a scene.
    pub fn copy(&self, addresses: &[Id]) -> Result<String> {
        Ok(write_scene(&self.tree.scene_of(self.movable(addresses)?.iter().map(|(id, _)| id), Vec::new())))
    }

    /// They go after the selection, or last.
    pub fn paste(&mut self, text: &str) -> Result {
        if !is_scene(text) {
            return Err("the clipboard holds no entities; copy some in the Hierarchy first".into());
        }
        let mut scene = read_scene(Source::new("the clipboard", text)).map_err(|problem| problem.to_string())?;
        scene.add_missing_ids();
        scene.entities.iter().try_for_each(|entity| self.check_cycles(entity))?;
        let slot = self.selection.primary().and_then(|id| self.tree.slot_of(id)).unwrap_or_default();
        let places = vec![slot; scene.entities.len()];
        self.insert_copies("Paste", scene, places)
    }

    /// An id that is free stays, so that cutting and pasting breaks no reference.
    fn insert_copies(&mut self, label: &str, mut scene: SceneDef, places: Vec<Slot>) -> Result {
        let mut fresh: FxHashMap<Id, Id> = FxHashMap::default();
        scene.for_each_entity(&mut |entity| {
            if let Some(id) = entity.id.as_mut().filter(|id| self.tree.get(id).is_some()) {
                *id = fresh.entry(id.clone()).or_insert_with(new_id).clone();
            }
        });
        let moved = |address: &Id| {
            let owner = super::tree::owner_of(address);
            Some(
                fresh
                    .get(owner)
                    .map_or_else(|| address.clone(), |new| format!("{new}{}", &address[owner.len()..]).into()),
            )
        };
        scene.for_each_entity(&mut |entity| redirect_references(entity, &mut |address| moved(address)));
        let mut families: FxHashMap<&Id, Vec<&mut EntityDef>> = FxHashMap::default();
        for (entity, slot) in scene.entities.iter_mut().zip(&places) {
            // An instance with no name of its own follows its prefab's.
            let is_named = entity.prefab().is_none() || entity.fields.iter().any(|it| it.0 == "name");
            families.entry(&slot.parent).or_default().extend(is_named.then_some(entity));
        }
        for (parent, family) in families {
            let names = self.free_names(parent, &family.iter().map(|entity| entity.name()).collect::<Vec<_>>());
            family
                .into_iter()
                .zip(names)
                .for_each(|(entity, name)| _ = store(&mut entity.fields, "name", Some(Value::Text(name))));
        }
        let selection = scene.entities.iter().filter_map(|entity| entity.id.clone()).collect();
        self.commit(
            label,
            places.into_iter().zip(scene.entities).map(|(slot, def)| Edit::Insert(slot, def)).collect(),
        )?;
        self.selection = selection;
        Ok(())
    }
}

/// Of the entity itself. One that is given no address is cleared.
pub(super) fn redirect_references(entity: &mut EntityDef, moved: &mut dyn FnMut(&Id) -> Option<Id>) {
    let mut redirect = |reference: &EntityRef| {
        if let EntityRef::Address(address) = reference { moved(address).map(EntityRef::Address) } else { None }
    };
    let mut components: Vec<_> = entity.components.iter_mut().collect();
    if let Some(instance) = &mut entity.instance {
        instance.overrides.iter_mut().for_each(|it| it.value.map_entities(&mut redirect));
        components.extend(instance.added.iter_mut().flat_map(|addition| &mut addition.components));
    }
    components.into_iter().flat_map(|it| &mut it.fields).for_each(|(_, value)| value.map_entities(&mut redirect));
}
