//! The entities of one scene, with their components and transforms. Nothing here calls a script.

mod attached;
mod census;
mod freeing;
mod journal;
mod names;
mod orientation;
mod origin;
#[cfg(test)]
pub(crate) mod random_changes;
mod shapes;
mod sibling_index;
mod targets;
mod transform;
mod tree;
mod turning;
mod variables;

pub use attached::Attached;
pub(crate) use census::Census;
pub(crate) use freeing::Garbage;
pub use journal::Bookmark;
pub use origin::{Origin, Part};
pub use transform::{Pose, Transform};
pub use variables::{GAME_VARIABLES, VariableKey, unknown_variable, value_in_words};

pub use crate::base::{ComponentKey, EntityKey};

use crate::components::EntityProps;

use crate::base::{Error, PackedKey, Result};
use crate::schema::Id;

use rustc_hash::{FxHashMap, FxHashSet};
use slotmap::{SecondaryMap, SlotMap};
use std::cell::{OnceCell, RefCell};
use std::collections::VecDeque;
use std::sync::Arc;

/// How deep entities may nest.
pub const MAX_DEPTH: usize = 200;
/// How many of the latest destroyed entities an error can still name.
const REMEMBERED_DEAD: usize = 1 << 13;

#[derive(Default)]
pub struct Entity {
    /// The entity's address in the scene's file, or `#` and its serial number if it is not from the file.
    pub id: Id,
    /// A number that counts up as entities are made. Unlike a key's slot, it is never used again.
    pub serial: u32,
    pub name: Arc<str>,
    pub runs_when_paused: bool,
    /// The frame in which the entity was destroyed.
    pub destroyed: Option<u32>,
    active: bool,
    in_play: bool,
    groups: Vec<String>,
    components: smallvec::SmallVec<[ComponentKey; 2]>,
    physical: bool,
    links: tree::Links,
}

impl Entity {
    /// Whether the id is an address in the scene's file, rather than one made from the serial number.
    pub fn has_file_id(&self) -> bool {
        !self.id.starts_with('#')
    }

    pub fn is_active(&self) -> bool {
        self.active
    }

    /// Whether the entity and all its ancestors are active, and it has not been destroyed.
    pub fn in_play(&self) -> bool {
        self.in_play
    }

    /// Whether the entity has, or has had, a physics component.
    pub fn is_physical(&self) -> bool {
        self.physical
    }

    pub fn groups(&self) -> &[String] {
        &self.groups
    }

    /// The entity's components in order, including those that have been destroyed in this frame.
    pub fn components(&self) -> &[ComponentKey] {
        &self.components
    }
}

/// What physics has yet to catch up with.
#[derive(Default)]
pub struct PhysicsChanges {
    pub moved: Vec<EntityKey>,
    /// Entities whose components, activity or parent have changed.
    pub rebuilt: Vec<EntityKey>,
}

/// Three entities are hidden: the root, and under it the parents of the autoloads and of the scene's top level.
pub struct World {
    entities: SlotMap<EntityKey, Entity>,
    transforms: SecondaryMap<EntityKey, Transform>,
    components: SlotMap<ComponentKey, Attached>,
    pub root: EntityKey,
    pub autoloads: EntityKey,
    pub scene: EntityKey,
    pub physics_changes: PhysicsChanges,
    /// The tops of the subtrees whose world matrices are out of date.
    stale: Vec<EntityKey>,
    by_id: FxHashMap<Id, EntityKey>,
    groups: FxHashMap<String, FxHashSet<EntityKey>>,
    /// The components whose kind is [`Indexed`](crate::components::Indexed), by kind. No set is empty.
    indexed: FxHashMap<&'static str, FxHashSet<ComponentKey>>,
    /// Made for a parent of many when one of its children is first asked for by index.
    sibling_indices: RefCell<FxHashMap<EntityKey, sibling_index::SiblingIndex>>,
    /// Made when a search by name first takes long.
    names: OnceCell<names::NameIndex>,

    /// The name of each recently freed entity, and the frame in which it was destroyed, for error messages.
    dead: FxHashMap<EntityKey, (Arc<str>, u32)>,
    dead_order: VecDeque<EntityKey>,
    /// The recently freed components, each with the entity that it was on.
    dead_components: VecDeque<(ComponentKey, EntityKey)>,
    next_serial: u32,
    is_out_of_handles: bool,
    /// Goes up whenever the Hierarchy would look different.
    outline_revision: u64,
    changes: journal::Journal,
    edits: journal::Journal,
}

impl std::ops::Index<EntityKey> for World {
    type Output = Entity;
    fn index(&self, key: EntityKey) -> &Entity {
        &self.entities[key]
    }
}

impl Default for World {
    fn default() -> Self {
        let mut world = Self {
            entities: SlotMap::default(),
            transforms: SecondaryMap::new(),
            components: SlotMap::default(),
            root: EntityKey::default(),
            autoloads: EntityKey::default(),
            scene: EntityKey::default(),
            physics_changes: PhysicsChanges::default(),
            stale: Vec::new(),
            by_id: FxHashMap::default(),
            groups: FxHashMap::default(),
            indexed: FxHashMap::default(),
            sibling_indices: RefCell::default(),
            names: OnceCell::new(),

            dead: FxHashMap::default(),
            dead_order: VecDeque::new(),
            dead_components: VecDeque::new(),
            next_serial: 0,
            is_out_of_handles: false,
            outline_revision: 0,
            changes: Default::default(),
            edits: Default::default(),
        };
        world.root = world.insert(None, &EntityProps::default());
        world.entities[world.root].in_play = true;
        world.autoloads = world.create(world.root, None, &EntityProps::default());
        world.open_scene();
        world
    }
}

impl World {
    /// Makes an empty parent for the next scene.
    pub fn open_scene(&mut self) {
        self.scene = self.create(self.root, None, &EntityProps::default());
    }

    fn insert(&mut self, id: Option<Id>, props: &EntityProps) -> EntityKey {
        let serial = self.next_serial;
        self.next_serial += 1;
        let id = id.unwrap_or_else(|| format!("#{serial}").into());
        let key = self.entities.insert(Entity {
            id: id.clone(),
            serial,
            name: props.name.as_str().into(),
            active: props.active,
            runs_when_paused: props.runs_when_paused,
            ..Entity::default()
        });
        self.is_out_of_handles |= !key.fits_in_handle();
        self.by_id.insert(id, key);
        self.index_name(key);
        self.transforms.insert(key, Transform::new(props));
        for group in &props.groups {
            self.set_in_group(key, group, true);
        }
        key
    }

    pub fn create(&mut self, parent: EntityKey, id: Option<Id>, props: &EntityProps) -> EntityKey {
        let key = self.insert(id, props);
        self.link(key, parent, None);
        self.entities[key].in_play = props.active && self[parent].in_play;
        self.stale.push(key);
        self.note_change(key);
        key
    }

    /// Makes room for this many more entities and components.
    pub fn reserve(&mut self, entities: usize, components: usize) {
        self.entities.reserve(entities);
        self.by_id.reserve(entities);
        self.transforms.set_capacity(self.entities.capacity());
        self.components.reserve(components);
    }

    pub fn get(&self, key: EntityKey) -> Option<&Entity> {
        self.entities.get(key)
    }

    pub fn by_id(&self, id: &str) -> Option<EntityKey> {
        self.by_id.get(id).copied()
    }

    pub fn is_destroyed(&self, key: EntityKey) -> bool {
        self.get(key).is_none_or(|entity| entity.destroyed.is_some())
    }

    /// The frame in which an entity was destroyed, unless that was too long ago to know.
    pub fn destroyed_in(&self, key: EntityKey) -> Option<u32> {
        self.get(key).map_or_else(|| self.dead.get(&key).map(|(_, frame)| *frame), |entity| entity.destroyed)
    }

    /// The entity, if it can still be read.
    pub fn readable(&self, key: EntityKey) -> Result<&Entity> {
        self.get(key).ok_or_else(|| self.destroyed_error(key))
    }

    /// The entity, if it has not been destroyed.
    pub fn alive(&self, key: EntityKey) -> Result<&Entity> {
        self.get(key).filter(|entity| entity.destroyed.is_none()).ok_or_else(|| self.destroyed_error(key))
    }

    fn destroyed_error(&self, key: EntityKey) -> Error {
        let known = self.get(key).and_then(|entity| Some((&entity.name, entity.destroyed?)));
        Error::new(match known.or_else(|| self.dead.get(&key).map(|(name, frame)| (name, *frame))) {
            Some((name, frame)) => {
                format!("`{name}` was destroyed in frame {frame}; check `isDestroyed` before using it")
            }
            None => "this entity was destroyed long ago; check `isDestroyed` before using it".to_owned(),
        })
    }

    pub fn outline_revision(&self) -> u64 {
        self.outline_revision
    }

    pub fn props(&self, key: EntityKey) -> EntityProps {
        let entity = &self[key];
        let transform = self.transform(key);
        EntityProps {
            name: entity.name.to_string(),
            active: entity.active,
            runs_when_paused: entity.runs_when_paused,
            groups: entity.groups.clone(),
            position: transform.position(),
            rotation: transform.euler(),
            scale: transform.scale(),
        }
    }

    pub fn rename(&mut self, key: EntityKey, name: &str) {
        self.unindex_name(key);
        self.entities[key].name = name.into();
        self.index_name(key);
        self.note_change(key);
        self.outline_revision += 1;
    }

    pub fn set_runs_when_paused(&mut self, key: EntityKey, runs: bool) {
        self.entities[key].runs_when_paused = runs;
        self.note_change(key);
    }

    pub fn set_active(&mut self, key: EntityKey, active: bool) {
        self.entities[key].active = active;
        self.refresh_subtree(key);
    }

    /// Marks a subtree as destroyed, and returns it in tree order.
    pub fn mark_destroyed(&mut self, top: EntityKey, frame: u32) -> Vec<EntityKey> {
        let subtree: Vec<EntityKey> = self.subtree(top).collect();
        for &key in &subtree {
            self.entities[key].destroyed.get_or_insert(frame);
        }
        self.refresh_subtree(top);
        subtree
    }

    pub fn set_in_group(&mut self, key: EntityKey, group: &str, member: bool) {
        self.note_change(key);
        let own = &mut self.entities[key].groups;
        if member && self.groups.entry(group.to_owned()).or_default().insert(key) {
            own.push(group.to_owned());
        } else if !member && let Some(members) = self.groups.get_mut(group) {
            members.remove(&key);
            own.retain(|name| name != group);
        }
    }

    /// A group's members, in tree order.
    pub fn group(&self, group: &str) -> Vec<EntityKey> {
        let members = self.groups.get(group).into_iter().flatten().copied();
        let mut members: Vec<EntityKey> = members.filter(|&key| !self.is_destroyed(key)).collect();
        members.sort_by(|&a, &b| self.tree_order(a, b));
        members
    }
}
