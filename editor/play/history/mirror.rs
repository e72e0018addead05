//! The editor's copy of a running game's world. The game's thread sends what has changed, and the same changes,
//! kept, are the history that the playhead scrubs through.

use crate::base::{ComponentState, EditorWorld};
use cuelight_runtime::base::EntityKey;
use cuelight_runtime::components::{Component, EntityProps};
use cuelight_runtime::glam::{Quat, Vec3};
use cuelight_runtime::schema::{Field, Id, Record, Value};
use cuelight_runtime::systems::debug::DebugShape;
use cuelight_runtime::systems::navigation::Trip;
use cuelight_runtime::systems::particles::Emission;
use cuelight_runtime::systems::physics::QueryRecord;
use cuelight_runtime::world::{Pose, World};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// A script's own fields. The `default` of each holds the field's current value.
pub type ScriptFields = Arc<[Field]>;

/// What changed in a world. Entities are named by their serial numbers. Parents come before their children.
#[derive(Clone, Default)]
pub struct Delta {
    /// New and moved entities.
    pub(super) placed: Vec<Placed>,
    pub(super) props: Vec<(u32, EntityProps)>,
    /// Position, rotation and scale, of entities whose other properties did not change.
    pub(super) poses: Vec<(u32, Pose)>,
    pub(super) components: Vec<(u32, Vec<ComponentState>)>,
    pub(super) fields: Vec<(u32, usize, ScriptFields)>,
    /// Each emitter's entity, index and particles. An emitter that gained or lost none shares them with the last delta.
    pub(super) emissions: Vec<(u32, usize, Emission)>,
    pub(super) time: f64,
    pub(super) is_using_touch: bool,
    pub(super) gone: Vec<u32>,
    /// Whether the fields of every script were read.
    pub(super) has_all_fields: bool,
    pub(super) contacts: Vec<Vec3>,
    pub(super) joints: Vec<RestPose>,
    pub(super) queries: Vec<QueryRecord>,
    pub(super) debug_shapes: Vec<DebugShape>,
    pub(super) trips: Vec<Trip>,
}

/// A joint's entity and index, and the anchor and the rotation that it would have at rest.
pub(super) type RestPose = ((u32, usize), (Vec3, Quat));

#[derive(Clone)]
pub(super) struct Placed {
    pub(super) serial: u32,
    pub(super) id: Id,
    pub(super) parent: Option<u32>,
    /// The sibling before the entity.
    pub(super) after: Option<u32>,
}

fn heap_bytes(value: &Value) -> usize {
    match value {
        Value::Text(text) | Value::Raw(text) | Value::Asset(text) => text.len(),
        Value::List(items) => items.iter().map(|item| size_of::<Value>() + heap_bytes(item)).sum(),
        Value::Map(fields) => fields.iter().map(|it| size_of_val(it) + it.0.len() + heap_bytes(&it.1)).sum(),
        _ => 0,
    }
}

impl Delta {
    /// Roughly how much memory the delta takes.
    pub fn bytes(&self) -> usize {
        /// An estimate for the names and ids in one item.
        const STRING_BYTES: usize = 48;
        let components: usize = self
            .components
            .iter()
            .map(|(_, components)| STRING_BYTES + components.len() * (size_of::<ComponentState>() + STRING_BYTES))
            .sum();
        let fields = self
            .fields
            .iter()
            .flat_map(|it| it.2.iter())
            .map(|it| size_of::<Field>() + STRING_BYTES + heap_bytes(&it.default));
        size_of::<Self>()
            + size_of_val(&self.placed[..])
            + self.props.len() * (size_of::<EntityProps>() + STRING_BYTES)
            + size_of_val(&self.poses[..])
            + components
            + self.emissions.iter().map(|it| size_of_val(it) + it.2.memory_size()).sum::<usize>()
            + fields.sum::<usize>()
            + size_of_val(&self.contacts[..])
            + size_of_val(&self.joints[..])
            + size_of_val(&self.debug_shapes[..])
            + self.trips.iter().map(|trip| size_of::<Trip>() + size_of_val(&trip.points[..])).sum::<usize>()
            + self.queries.iter().map(QueryRecord::memory_size).sum::<usize>()
    }

    /// The value that the delta gives to a field of an entity or of one of its components, if it gives one.
    pub fn value_of(&self, serial: u32, component: Option<usize>, field: &str) -> Option<Value> {
        fn find<T>(list: &[(u32, T)], serial: u32) -> Option<&T> {
            list.iter().find(|it| it.0 == serial).map(|it| &it.1)
        }
        let Some(index) = component else {
            if let Some(props) = find(&self.props, serial) {
                return props.get(field);
            }
            let index_in_pose = ["position", "rotation", "scale"].iter().position(|&name| name == field)?;
            return Some(Value::Vector(find(&self.poses, serial)?.fields()[index_in_pose]));
        };
        let own =
            self.fields.iter().find(|it| (it.0, it.1) == (serial, index)).and_then(|it| Field::find(&it.2, field).ok());
        own.map(|it| it.default.clone())
            .or_else(|| find(&self.components, serial)?.get(index)?.data.record().get(field))
    }

    pub fn removes(&self, serial: u32) -> bool {
        self.gone.contains(&serial)
    }
}

#[derive(Default)]
pub struct Mirror {
    shown: EditorWorld,
    contacts: Vec<Vec3>,
    joints: Vec<RestPose>,
    queries: Vec<QueryRecord>,
    debug_shapes: Vec<DebugShape>,
    trips: Vec<Trip>,
    has_all_fields: bool,
    is_using_touch: bool,
    keys: FxHashMap<u32, EntityKey>,
    serials: FxHashMap<EntityKey, u32>,
    fields: FxHashMap<u32, FxHashMap<usize, ScriptFields>>,
}

impl Mirror {
    pub fn of(whole: &Delta) -> Self {
        let mut mirror = Self::default();
        mirror.apply(whole);
        mirror
    }

    pub fn editor_world(&self) -> &EditorWorld {
        &self.shown
    }

    pub fn world(&self) -> &World {
        &self.shown.world
    }

    /// The points at which colliders touch.
    pub fn contacts(&self) -> &[Vec3] {
        &self.contacts
    }

    /// The rays, casts and overlaps that scripts asked for in the frame.
    pub fn queries(&self) -> &[QueryRecord] {
        &self.queries
    }

    /// What scripts have drawn with `Debug`.
    pub fn debug_shapes(&self) -> &[DebugShape] {
        &self.debug_shapes
    }

    /// The ways that the agents have yet to go.
    pub fn trips(&self) -> &[Trip] {
        &self.trips
    }

    /// The anchor and the rotation that the joint at this index on an entity would have at rest.
    pub fn rest_pose(&self, key: EntityKey, index: usize) -> Option<(Vec3, Quat)> {
        let joint = (*self.serials.get(&key)?, index);
        self.joints.iter().find(|it| it.0 == joint).map(|it| it.1)
    }

    /// Whether the fields of every script are up to date, and not only those of inspected entities.
    pub fn has_all_fields(&self) -> bool {
        self.has_all_fields
    }

    /// Whether the on-screen sticks and buttons show.
    pub fn is_using_touch(&self) -> bool {
        self.is_using_touch
    }

    /// The entity's number in the game and in its log.
    pub fn serial_of(&self, id: &str) -> Option<u32> {
        self.serials.get(&self.shown.world.by_id(id)?).copied()
    }

    pub fn script_fields(&self, id: &str, index: usize) -> Option<&ScriptFields> {
        self.fields.get(&self.serial_of(id)?)?.get(&index)
    }

    /// The value of a field of an entity or of one of its components. A script's is known while it is inspected.
    pub fn value_of(&self, id: &str, component: Option<usize>, field: &str) -> Option<Value> {
        let world = self.world();
        let key = world.by_id(id)?;
        let Some(index) = component else { return world.props(key).get(field) };
        match &world[*world[key].components().get(index)?].data {
            Component::Script(_) if field != "enabled" => {
                Some(self.script_fields(id, index)?.iter().find(|it| it.name == field)?.default.clone())
            }
            data => data.record().get(field),
        }
    }

    pub fn apply(&mut self, delta: &Delta) {
        let world = &mut self.shown.world;
        for Placed { serial, id, parent, after } in &delta.placed {
            let key_of = |serial: &Option<u32>| self.keys.get(serial.as_ref()?).copied();
            let parent = key_of(parent).unwrap_or(world.scene);
            let next = key_of(after).map_or(world.children(parent).next(), |after| world.next_sibling(after));
            let key = *self
                .keys
                .entry(*serial)
                .or_insert_with(|| world.create(parent, Some(id.clone()), &EntityProps::default()));
            self.serials.insert(key, *serial);
            world.put_before(key, parent, next);
        }
        let gone: Vec<EntityKey> = delta.gone.iter().filter_map(|serial| self.keys.remove(serial)).collect();
        for &key in &gone {
            world.unlink(key);
        }
        for key in gone {
            if let Some(serial) = self.serials.remove(&key) {
                self.fields.remove(&serial);
            }
            world.free(key);
        }
        for (serial, pose) in &delta.poses {
            world.set_pose(self.keys[serial], pose);
        }
        for (serial, props) in &delta.props {
            self.shown.set_props(self.keys[serial], props);
        }
        for (serial, components) in &delta.components {
            self.shown.set_components(self.keys[serial], components.clone());
        }
        self.shown.time = delta.time;
        self.shown.emitters.drop_freed(&self.shown.world);
        for (serial, index, emission) in &delta.emissions {
            if let Some(&emitter) = self.shown.world[self.keys[serial]].components().get(*index) {
                self.shown.emitters.restore(emitter, emission.clone());
            }
        }
        for (serial, index, fields) in &delta.fields {
            self.fields.entry(*serial).or_default().insert(*index, fields.clone());
        }
        self.contacts = delta.contacts.clone();
        self.joints.clone_from(&delta.joints);
        self.queries.clone_from(&delta.queries);
        self.debug_shapes.clone_from(&delta.debug_shapes);
        self.trips.clone_from(&delta.trips);
        self.has_all_fields = delta.has_all_fields;
        self.is_using_touch = delta.is_using_touch;
        self.shown.finish_changes();
    }
}
