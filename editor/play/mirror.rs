//! The editor's copy of a running game's world. The game's thread sends what has changed, and the same changes,
//! kept, are the history that the playhead scrubs through.

use crate::stage::{Part, Stage};
use cuelight_runtime::components::EntityProps;
use cuelight_runtime::glam::Vec3;
use cuelight_runtime::particles::Emission;
use cuelight_runtime::schema::{Field, Id, Value};
use cuelight_runtime::world::EntityKey;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// A script's own fields. Each `default` is the value now.
pub type ScriptFields = Arc<[Field]>;

/// Entities are named by their serial numbers. Parents come before their children.
#[derive(Clone, Default)]
pub struct Delta {
    /// New and moved entities.
    pub(super) placed: Vec<Placed>,
    pub(super) props: Vec<(u32, EntityProps)>,
    /// Position, rotation and scale, where nothing else of the props changed.
    pub(super) poses: Vec<(u32, [Vec3; 3])>,
    pub(super) parts: Vec<(u32, Vec<Part>)>,
    pub(super) fields: Vec<(u32, usize, ScriptFields)>,
    /// Each with its component's index. Those in which nothing was born or died share their particles.
    pub(super) emissions: Vec<(u32, usize, Emission)>,
    pub(super) gone: Vec<u32>,
    /// Whether the fields of every script were read.
    pub(super) has_all_fields: bool,
    pub(super) contacts: Vec<Vec3>,
}

#[derive(Clone)]
pub(super) struct Placed {
    pub(super) serial: u32,
    pub(super) id: Id,
    pub(super) parent: Option<u32>,
    pub(super) after: Option<u32>,
}

fn heap_of(value: &Value) -> usize {
    match value {
        Value::Text(text) | Value::Raw(text) | Value::Asset(text) => text.len(),
        Value::List(items) => items.iter().map(|item| size_of::<Value>() + heap_of(item)).sum(),
        Value::Map(fields) => fields.iter().map(|it| size_of_val(it) + it.0.len() + heap_of(&it.1)).sum(),
        _ => 0,
    }
}

impl Delta {
    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        const STRINGS: usize = 48;
        let parts: usize =
            self.parts.iter().map(|(_, parts)| STRINGS + parts.len() * (size_of::<Part>() + STRINGS)).sum();
        let fields =
            self.fields.iter().flat_map(|it| it.2.iter()).map(|it| size_of::<Field>() + STRINGS + heap_of(&it.default));
        size_of::<Self>()
            + size_of_val(&self.placed[..])
            + self.props.len() * (size_of::<EntityProps>() + STRINGS)
            + size_of_val(&self.poses[..])
            + parts
            + self.emissions.iter().map(|it| size_of_val(it) + size_of_val(&it.2.puffs[..])).sum::<usize>()
            + fields.sum::<usize>()
            + size_of_val(&self.contacts[..])
    }

    /// The value that this gives to a field of an entity or of one of its components, if it gives one.
    pub fn value_of(&self, serial: u32, component: Option<usize>, field: &str) -> Option<Value> {
        fn find<T>(list: &[(u32, T)], serial: u32) -> Option<&T> {
            list.iter().find(|it| it.0 == serial).map(|it| &it.1)
        }
        let Some(index) = component else {
            let posed = || {
                Some(find(&self.poses, serial)?[["position", "rotation", "scale"].iter().position(|&it| it == field)?])
            };
            let props = find(&self.props, serial).and_then(|props| cuelight_runtime::schema::Record::get(props, field));
            return props.or_else(|| posed().map(Value::Vector));
        };
        let own =
            self.fields.iter().find(|it| (it.0, it.1) == (serial, index)).and_then(|it| Field::find(&it.2, field).ok());
        own.map(|it| it.default.clone()).or_else(|| find(&self.parts, serial)?.get(index)?.data.record().get(field))
    }

    pub fn removes(&self, serial: u32) -> bool {
        self.gone.contains(&serial)
    }
}

#[derive(Default)]
pub struct Mirror {
    pub stage: Stage,
    pub contacts: Vec<Vec3>,
    /// Whether the fields of every script are up to date.
    pub has_all_fields: bool,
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

    /// The entity's number in the game and in its log.
    pub fn serial_of(&self, id: &str) -> Option<u32> {
        self.serials.get(&self.stage.world.by_id(id)?).copied()
    }

    pub fn script_fields(&self, id: &str, index: usize) -> Option<&ScriptFields> {
        self.fields.get(&self.serial_of(id)?)?.get(&index)
    }

    pub fn apply(&mut self, delta: &Delta) {
        let world = &mut self.stage.world;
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
        gone.iter().for_each(|&key| world.unlink(key));
        for key in gone {
            self.serials.remove(&key).map(|serial| self.fields.remove(&serial));
            world.free(key);
        }
        for (serial, [position, rotation, scale]) in &delta.poses {
            let key = self.keys[serial];
            world.set_position(key, *position);
            world.set_euler(key, *rotation);
            world.set_scale(key, *scale);
        }
        delta.props.iter().for_each(|(serial, props)| self.stage.set_props(self.keys[serial], props));
        delta.parts.iter().for_each(|(serial, parts)| self.stage.set_parts(self.keys[serial], parts.clone()));
        for (serial, index, emission) in &delta.emissions {
            let world = &mut self.stage.world;
            world[self.keys[serial]]
                .components()
                .get(*index)
                .copied()
                .map(|key| world.emissions.insert(key, emission.clone()));
        }
        for (serial, index, fields) in &delta.fields {
            self.fields.entry(*serial).or_default().insert(*index, fields.clone());
        }
        (self.contacts, self.has_all_fields) = (delta.contacts.clone(), delta.has_all_fields);
        self.stage.settle();
    }
}
