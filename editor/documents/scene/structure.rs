//! Edits to the shape of the tree: making, deleting, moving and grouping entities.

use super::entity_edits::EntityEdits;
use super::fields::component_def;
use super::presets::{CAMERA, SUN, block_name, solid_block};
use super::{Edit, Preset, Scene, SceneDocument, Slot};
use crate::base::{Selection, topmost};
use crate::documents::{Action, AnyDocument, History};
use cuelight_runtime::assets::Assets;
use cuelight_runtime::base::math::{euler_to_quat, quat_to_euler};
use cuelight_runtime::base::{EntityKey, ProjectPath, Result};
use cuelight_runtime::components::{Block, Component, LightKind};
use cuelight_runtime::glam::Vec3;
use cuelight_runtime::scene::{EntityDef, Removal, new_id};
use cuelight_runtime::schema::{Id, Value, store};
use rustc_hash::{FxHashMap, FxHashSet};

/// Where new or moved entities go.
#[derive(Clone, Debug, PartialEq)]
pub enum Destination {
    /// Last under this entity, or at the top level.
    Under(Option<Id>),
    Before(Id),
    After(Id),
}

/// Rounds away the noise of arithmetic, which would otherwise reach the file.
pub fn round_noise(vector: Vec3) -> Vec3 {
    vector.map(|it| ((f64::from(it) * 1e4).round() / 1e4) as f32 + 0.0)
}

/// "Cube 2" gives "Cube" and 2. A name with no number is the first of its kind.
pub(super) fn split_number(name: &str) -> (&str, u64) {
    let numbered = name.rsplit_once(' ').and_then(|(stem, number)| Some((stem, number.parse::<u32>().ok()?.into())));
    numbered.unwrap_or((name, 1))
}

impl Scene {
    /// Makes names unique under a parent. A name that is taken is numbered past all the others: Cube, Cube 2, Cube 3.
    pub(super) fn free_names(&self, parent: &Id, wanted: &[String]) -> Vec<String> {
        let world = self.world();
        let mut is_taken: FxHashMap<&str, bool> = wanted.iter().map(|name| (name.as_str(), false)).collect();
        let mut highest: FxHashMap<&str, u64> = FxHashMap::default();
        for (stem, number) in wanted.iter().map(|name| split_number(name)) {
            highest.entry(stem).and_modify(|it| *it = number.max(*it)).or_insert(number);
        }
        for name in world.children(world.by_id(parent).unwrap_or(world.scene)).map(|key| &*world[key].name) {
            let (stem, number) = split_number(name);
            if let Some(highest) = highest.get_mut(stem) {
                *highest = number.max(*highest);
            }
            if let Some(is_taken) = is_taken.get_mut(name) {
                *is_taken = true;
            }
        }
        let mut names = Vec::new();
        for name in wanted {
            let stem = split_number(name).0;
            let was_taken = is_taken.insert(name, true) == Some(true);
            if was_taken && let Some(highest) = highest.get_mut(stem) {
                *highest += 1;
                names.push(format!("{stem} {highest}"));
            } else {
                names.push(name.clone());
            }
        }
        names
    }

    /// The topmost of the entities. Fails if one is part of a prefab or a model.
    pub(super) fn movable(&self, addresses: &[Id]) -> Result<Vec<(Id, EntityKey)>> {
        let own = |key: EntityKey| match &self.world()[key] {
            entity if self.tree.get(&entity.id).is_some() => Ok((entity.id.clone(), key)),
            entity => {
                Err(format!("`{}` is part of a prefab or a model; open its file to move or copy it", entity.name)
                    .into())
            }
        };
        topmost(self.world(), addresses).into_iter().map(own).collect()
    }

    fn slot(&self, destination: &Destination) -> Result<Slot> {
        let beside = |id: &Id| {
            self.tree.slot_of(id).ok_or("nothing can go between a prefab's or a model's own entities; drop it onto one")
        };
        Ok(match destination {
            Destination::Under(parent) => Slot { parent: parent.clone().unwrap_or_default(), before: None },
            Destination::Before(id) => Slot { before: Some(id.clone()), ..beside(id)? },
            Destination::After(id) => beside(id)?,
        })
    }

    /// The edits that move entities to a slot and keep their place in the world.
    pub(super) fn move_edits(&self, addresses: &[Id], mut slot: Slot) -> Result<Vec<Edit>> {
        let world = self.world();
        let moved = self.movable(addresses)?;
        let is_moved: FxHashSet<&Id> = moved.iter().map(|(id, _)| id).collect();
        // The next sibling must be one that stays where it is.
        let mut onward = self.tree.children(&slot.parent).iter().skip_while(|&id| Some(id) != slot.before.as_ref());
        slot.before = onward.find(|id| !is_moved.contains(id)).cloned();
        let parent = world.by_id(&slot.parent).unwrap_or(world.scene);
        let mut changed = EntityEdits::new(self);
        for (id, key) in moved.iter().filter(|(_, key)| world.parent(*key) != Some(parent)) {
            let Some((scale, rotation, position)) = world.placement_under(*key, parent) else { continue };
            let old = world.props(*key);
            let is_turned = euler_to_quat(old.rotation).dot(rotation).abs() < 1.0 - 1e-7;
            let rotation = if is_turned { quat_to_euler(rotation) } else { old.rotation };
            for (field, old, new) in [
                ("position", old.position, position),
                ("rotation", old.rotation, rotation),
                ("scale", old.scale, scale),
            ] {
                if old != new {
                    changed.set(id, field, Value::Vector(round_noise(new)))?;
                }
            }
        }
        Ok(moved.iter().map(|(id, _)| Edit::Move(id.clone(), slot.clone())).chain(changed.into_edits()).collect())
    }
}

impl SceneDocument {
    /// A new scene, with a camera and a sun.
    pub fn starter(assets: &Assets, path: ProjectPath) -> Result<Self> {
        let mut document = Self::empty(assets, path);
        document.create(&CAMERA, &Destination::Under(None), Vec3::new(0.0, 1.5, 6.0))?;
        document.create(&SUN, &Destination::Under(None), Vec3::Y * 6.0)?;
        document.history = History::default();
        document.select(Selection::default());
        Ok(document)
    }

    /// Adds an entity made from a preset. `position` is in world space.
    pub fn create(&mut self, preset: &Preset, destination: &Destination, position: Vec3) -> Result<Id> {
        let mut components = (preset.components)();
        if let Some(Component::Text(text)) = components.first_mut() {
            *text = self.readable_text(self.world().by_id(&self.slot(destination)?.parent));
        }
        let rotation = match components.first() {
            Some(Component::Light(light)) if light.kind == LightKind::Spot => Vec3::X * -90.0,
            Some(Component::Light(light)) if light.kind == LightKind::Directional => Vec3::new(-50.0, 35.0, 0.0),
            _ => Vec3::ZERO,
        };
        let fields = vec![("rotation".into(), Value::Vector(rotation))];
        let components = components.iter().map(component_def).collect();
        self.insert_new(EntityDef { fields, components, ..EntityDef::default() }, preset.name, destination, position)
    }

    /// Adds a block with its collider at the top level. `yaw` is in degrees.
    pub fn create_block(&mut self, block: Block, position: Vec3, yaw: f32) -> Result<Id> {
        let name = block_name(block.shape);
        let fields = vec![("rotation".into(), Value::Vector(Vec3::Y * yaw + 0.0))];
        let components = solid_block(block).iter().map(component_def).collect();
        let def = EntityDef { fields, components, ..EntityDef::default() };
        self.insert_new(def, name, &Destination::Under(None), position)
    }

    /// Adds an entity and selects it. It is renamed if a sibling has its name.
    pub(super) fn insert_new(
        &mut self,
        mut def: EntityDef,
        name: &str,
        destination: &Destination,
        position: Vec3,
    ) -> Result<Id> {
        let slot = self.slot(destination)?;
        let local = match self.world().by_id(&slot.parent) {
            Some(parent) => self.world().matrix(parent).inverse().transform_point3(position),
            None => position,
        };
        let local = if local.is_finite() { round_noise(local) } else { Vec3::ZERO };
        store(&mut def.fields, "name", Some(Value::Text(self.free_names(&slot.parent, &[name.into()]).concat())));
        store(&mut def.fields, "position", Some(Value::Vector(local)));
        let id = new_id();
        def.id = Some(id.clone());
        self.commit_edits(Action::new(format!("Add {name}")), vec![Edit::Insert(slot, def)])?;
        self.select(Selection::of(&id));
        Ok(id)
    }

    pub fn delete(&mut self, addresses: &[Id]) -> Result {
        let mut changed = EntityEdits::new(self);
        let mut removals = Vec::new();
        // The last goes first, since the tree searches a list of siblings from its end.
        for address in topmost(self.world(), addresses).into_iter().rev().map(|key| &self.world()[key].id) {
            if self.tree.get(address).is_some() {
                removals.push(Edit::Remove(address.clone()));
            } else {
                let (def, target) = changed.of(address)?;
                let removal = Removal { offset: def.offset, target: target.into(), component: None };
                def.differences().removed.push(removal);
            }
        }
        removals.extend(changed.into_edits());
        self.commit_edits("Delete", removals)?;
        self.select(Selection::default());
        Ok(())
    }

    /// Moves entities in the tree. They stay where they are in the world.
    pub fn reparent(&mut self, addresses: &[Id], destination: &Destination) -> Result {
        let slot = self.slot(destination)?;
        let places = [addresses, std::slice::from_ref(&slot.parent)].concat();
        let edits = self.move_edits(addresses, slot)?;
        self.keeping_tracks(&places, |scene| scene.commit_edits("Move in hierarchy", edits))?;
        self.content.latest_copies = Default::default();
        Ok(())
    }

    /// Puts entities under a new entity at their centre.
    pub fn group(&mut self, addresses: &[Id]) -> Result {
        let members = self.movable(addresses)?;
        let Some((first, _)) = members.first() else { return Ok(()) };
        let centre =
            members.iter().map(|&(_, key)| self.world().world_position(key)).sum::<Vec3>() / members.len() as f32;
        let group =
            self.create(&Preset { name: "Group", components: Vec::new }, &Destination::Before(first.clone()), centre)?;
        let edits = self.move_edits(addresses, Slot { parent: group, before: None });
        let grouped = edits.and_then(|edits| {
            self.keeping_tracks(addresses, |scene| scene.commit_edits(Action::continuing("Add Group"), edits))
        });
        if grouped.is_err() {
            self.cancel_gesture();
        }
        grouped
    }
}
