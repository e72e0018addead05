//! Finds, on the game's thread, the changes that the editor's mirror has not been sent yet.

use super::mirror::{Delta, Placed, RestPose, ScriptFields};
use crate::base::ComponentState;
use cuelight_runtime::base::EntityKey;
use cuelight_runtime::components::{Component, EntityProps};
use cuelight_runtime::engine::Engine;
use cuelight_runtime::schema::{EntityRef, Id};
use cuelight_runtime::systems::physics::JointPose;
use cuelight_runtime::world::{Bookmark, Pose, World};
use rustc_hash::FxHashMap;
use slotmap::SecondaryMap;
use std::collections::BTreeMap;

/// Up to this many scripts, the fields of all are read in every frame. Past it, only those of inspected entities.
pub const MAX_FOLLOWED_SCRIPTS: usize = 250;

/// The Scene view marks at most this many contact points.
const MAX_CONTACTS: usize = 500;
/// It shows at most this many of a frame's physics queries.
pub const MAX_QUERIES: usize = 500;

/// Whose scripts have their fields read, when there are too many to read all.
#[derive(Clone, Copy)]
pub enum Inspected<'a> {
    All,
    These(&'a [Id]),
}

/// An entity as it was last sent, apart from its pose.
struct Seen {
    placings: u32,
    props: EntityProps,
    components: Vec<ComponentState>,
    /// How many of its components have live fields.
    scripts: usize,
    fields: FxHashMap<usize, ScriptFields>,
}

/// Finds what has changed in a game since it last looked. The first time, that is everything.
#[derive(Default)]
pub struct Differ {
    seen: SecondaryMap<EntityKey, Seen>,
    /// Each entity's serial number and pose. They are apart from the rest, since most changes are moves.
    poses: SecondaryMap<EntityKey, (u32, Pose)>,
    /// By serial number, the entities that have components with live fields, and those that have particle emitters.
    scripted: BTreeMap<u32, EntityKey>,
    emitting: BTreeMap<u32, EntityKey>,
    script_count: usize,
    changes: Bookmark,
    edits: Bookmark,
}

fn has_live_fields(component: &Component) -> bool {
    matches!(component, Component::Script(_) | Component::CharacterController(_) | Component::NavAgent(_))
}

fn is_emitter(component: &Component) -> bool {
    matches!(component, Component::Particles(_) | Component::Trail(_))
}

fn set_member(set: &mut BTreeMap<u32, EntityKey>, serial: u32, key: EntityKey, is_member: bool) {
    if is_member {
        set.insert(serial, key);
    } else {
        set.remove(&serial);
    }
}

/// Turns references into addresses, which mean the same in the mirror.
pub(crate) fn addressed(world: &World) -> impl FnMut(&EntityRef) -> Option<EntityRef> {
    |reference| match reference {
        EntityRef::Live(key) => Some(EntityRef::Address(world.get(*key)?.id.clone())),
        address => Some(address.clone()),
    }
}

fn rest_pose(world: &World, pose: JointPose) -> Option<RestPose> {
    let entity = &world[world.component(pose.joint)?.entity];
    let index = entity.components().iter().position(|&it| it == pose.joint)?;
    Some(((entity.serial, index), (pose.rest_anchor, pose.rest_rotation)))
}

impl Differ {
    pub fn diff(&mut self, engine: &Engine, inspected: Inspected) -> Delta {
        let world = engine.world();
        let mut delta = Delta::default();
        match world.edits_since(&mut self.edits).zip(world.changes_since(&mut self.changes)) {
            Some((edited, changed)) => {
                self.compare_entities(&world, edited, &mut delta);
                self.compare_poses(&world, changed, &mut delta);
            }
            None => {
                let keys: Vec<EntityKey> =
                    self.poses.keys().filter(|&key| !world.is_in_tree(key)).chain(world.all()).collect();
                self.compare_entities(&world, &keys, &mut delta);
                self.compare_poses(&world, &keys, &mut delta);
            }
        }
        for (&serial, &key) in &self.emitting {
            let emission = |(index, &it)| Some((serial, index, engine.emitters().emission(it)?.clone()));
            delta.emissions.extend(world[key].components().iter().enumerate().filter_map(emission));
        }
        self.compare_script_fields(engine, inspected, &mut delta);
        delta.contacts = engine.contact_points().iter().take(MAX_CONTACTS).map(|contact| contact.point).collect();
        delta.joints = engine.joint_poses().into_iter().filter_map(|pose| rest_pose(&world, pose)).collect();
        delta.is_using_touch = engine.is_using_touch();
        delta.time = engine.clock().total;
        delta.queries = engine.queries();
        delta.debug_shapes = engine.debug_shapes();
        delta.trips = engine.trips();
        delta.poses.shrink_to_fit();
        delta
    }

    fn compare_script_fields(&mut self, engine: &Engine, inspected: Inspected, delta: &mut Delta) {
        let world = engine.world();
        let keys: Vec<EntityKey> = match inspected {
            Inspected::These(ids) if self.script_count > MAX_FOLLOWED_SCRIPTS => {
                ids.iter().filter_map(|id| world.by_id(id)).collect()
            }
            _ => self.scripted.values().copied().collect(),
        };
        let mut read = 0;
        for key in keys {
            let Some(seen) = self.seen.get_mut(key) else { continue };
            read += seen.scripts;
            for (index, &component) in world[key].components().iter().enumerate() {
                if !has_live_fields(&world[component].data) {
                    continue;
                }
                let mut fields = engine.live_fields(component);
                for field in &mut fields {
                    field.default.map_entities(&mut addressed(&world));
                }
                if seen.fields.get(&index).is_none_or(|old| **old != *fields) {
                    let fields = ScriptFields::from(fields);
                    seen.fields.insert(index, fields.clone());
                    delta.fields.push((world[key].serial, index, fields));
                }
            }
        }
        delta.has_all_fields = read >= self.script_count;
    }

    fn compare_poses(&mut self, world: &World, keys: &[EntityKey], delta: &mut Delta) {
        delta.poses.reserve(keys.len());
        for &key in keys {
            let Some((serial, old)) = self.poses.get_mut(key) else { continue };
            // A move is reported only if the matrix has been read since the last one.
            world.matrix(key);
            let pose = world.transform(key).pose();
            if *old != pose {
                *old = pose;
                delta.poses.push((*serial, pose));
            }
        }
    }

    /// An entity that has been freed must come before the one that takes its slot.
    fn compare_entities(&mut self, world: &World, keys: &[EntityKey], delta: &mut Delta) {
        let mut placed = Vec::new();
        for key in keys.chunk_by(PartialEq::eq).map(|repeats| repeats[0]) {
            if !world.is_in_tree(key) {
                delta.gone.extend(self.forget(key));
                continue;
            }
            if self.seen.get(key).is_none_or(|seen| seen.placings != world.placings(key)) {
                placed.push(key);
            }
            self.compare_props(world, key, delta);
            self.compare_components(world, key, delta);
        }
        placed.sort_by(|&a, &b| world.tree_order(a, b));
        let serial_of = |key: EntityKey| world[key].serial;
        delta.placed.extend(placed.into_iter().map(|key| Placed {
            serial: serial_of(key),
            id: world[key].id.clone(),
            parent: world.visible_parent(key).map(serial_of),
            after: world.previous_visible_sibling(key).map(serial_of),
        }));
    }

    /// Gives the entity's serial number, if it has been sent.
    fn forget(&mut self, key: EntityKey) -> Option<u32> {
        let (serial, _) = self.poses.remove(key)?;
        self.script_count -= self.seen.remove(key)?.scripts;
        self.scripted.remove(&serial);
        self.emitting.remove(&serial);
        Some(serial)
    }

    fn compare_props(&mut self, world: &World, key: EntityKey, delta: &mut Delta) {
        let entity = &world[key];
        let placings = world.placings(key);
        match self.seen.get_mut(key) {
            Some(seen) => {
                seen.placings = placings;
                let old = &seen.props;
                if (&*old.name, old.active, old.runs_when_paused, &old.groups[..])
                    == (&*entity.name, entity.is_active(), entity.runs_when_paused, entity.groups())
                {
                    return;
                }
                seen.props = world.props(key);
            }
            None => {
                let props = world.props(key);
                let seen = Seen { placings, props, components: Vec::new(), scripts: 0, fields: FxHashMap::default() };
                self.seen.insert(key, seen);
            }
        }
        self.poses.insert(key, (entity.serial, world.transform(key).pose()));
        delta.props.push((entity.serial, self.seen[key].props.clone()));
    }

    fn compare_components(&mut self, world: &World, key: EntityKey, delta: &mut Delta) {
        let seen = &mut self.seen[key];
        let serial = world[key].serial;
        let attached = world[key].components().iter().map(|&it| &world[it]);
        let sent = seen.components.iter().map(|it| (&it.data, it.destroyed));
        if attached.clone().map(|it| (&it.data, it.destroyed)).eq(sent) {
            return;
        }
        seen.components = attached
            .map(|it| ComponentState {
                id: it.id.clone(),
                data: it.data.clone(),
                origin: None,
                destroyed: it.destroyed,
            })
            .collect();
        let scripts = seen.components.iter().filter(|it| has_live_fields(&it.data)).count();
        self.script_count = self.script_count + scripts - std::mem::replace(&mut seen.scripts, scripts);
        set_member(&mut self.scripted, serial, key, scripts > 0);
        set_member(&mut self.emitting, serial, key, seen.components.iter().any(|it| is_emitter(&it.data)));

        let mut components = seen.components.clone();
        for component in &mut components {
            component.data.record_mut().map_references(&mut addressed(world));
        }
        delta.components.push((serial, components));
    }
}
