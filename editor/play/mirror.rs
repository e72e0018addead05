//! The editor's copy of a running game's world. The game's thread sends what has changed, and the same changes,
//! kept, are the history that the playhead scrubs through.

use crate::stage::{Part, Stage};
use cuelight_runtime::components::{Component, EntityProps};
use cuelight_runtime::game::Engine;
use cuelight_runtime::glam::Vec3;
use cuelight_runtime::particles::Emission;
use cuelight_runtime::schema::{EntityRef, Field, Id, Value};
use cuelight_runtime::world::{Bookmark, ComponentKey, EntityKey, World};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Up to this many scripts, the fields of all are read in every frame. Past it, only those of inspected entities.
pub const MAX_FOLLOWED_SCRIPTS: usize = 250;

/// A script's own fields. Each `default` is the value now.
pub type ScriptFields = Arc<[Field]>;

/// Entities are named by their serial numbers. Parents come before their children.
#[derive(Clone, Default)]
pub struct Delta {
    /// New and moved entities.
    placed: Vec<Placed>,
    props: Vec<(u32, EntityProps)>,
    /// Position, rotation and scale, where nothing else of the props changed.
    poses: Vec<(u32, [Vec3; 3])>,
    parts: Vec<(u32, Vec<Part>)>,
    fields: Vec<(u32, usize, ScriptFields)>,
    /// Each with its component's index. Those in which nothing was born or died share their particles.
    emissions: Vec<(u32, usize, Emission)>,
    gone: Vec<u32>,
    /// Whether the fields of every script were read.
    has_all_fields: bool,
    contacts: Vec<Vec3>,
}

#[derive(Clone)]
struct Placed {
    serial: u32,
    id: Id,
    parent: Option<u32>,
    after: Option<u32>,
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

struct Seen {
    parent: Option<u32>,
    /// Its place in tree order, and the round in which that was noted.
    order: usize,
    round: u64,
    props: EntityProps,
    parts: Vec<Part>,
    fields: FxHashMap<usize, ScriptFields>,
}

/// Finds what has changed in a game since it last looked. The first time, that is everything.
#[derive(Default)]
pub struct Differ {
    seen: FxHashMap<u32, Seen>,
    round: u64,
    scripts: Vec<(EntityKey, usize, ComponentKey)>,
    emitters: Vec<(u32, usize, ComponentKey)>,
    read: Bookmark,
    outline_revision: u64,
}

fn addressed(world: &World) -> impl FnMut(&EntityRef) -> Option<EntityRef> {
    |reference| match reference {
        EntityRef::Live(key) => Some(EntityRef::Address(world.get(*key)?.id.clone())),
        address => Some(address.clone()),
    }
}

impl Differ {
    /// `wants_fields` says whose scripts to read when there are too many to read all.
    pub fn diff(&mut self, engine: &Engine, wants_fields: impl Fn(&Id) -> bool) -> Delta {
        let (world, mut delta) = (engine.world(), Delta::default());
        let has_same_outline =
            std::mem::replace(&mut self.outline_revision, world.outline_revision()) == self.outline_revision;
        match world.changes_since(&mut self.read).filter(|_| has_same_outline) {
            Some(changed) => {
                for &key in changed {
                    if world.get(key).is_some_and(|entity| self.seen.contains_key(&entity.serial)) {
                        self.compare(&world, key, &mut delta);
                    }
                }
            }
            None => self.compare_all(&world, &mut delta),
        }
        let emission = |&(serial, index, key)| Some((serial, index, Emission::clone(world.emissions.get(key)?)));
        delta.emissions.extend(self.emitters.iter().filter_map(emission));
        delta.has_all_fields =
            self.scripts.len() <= MAX_FOLLOWED_SCRIPTS || self.scripts.iter().all(|it| wants_fields(&world[it.0].id));
        for &(key, index, script) in
            self.scripts.iter().filter(|it| delta.has_all_fields || wants_fields(&world[it.0].id))
        {
            let mut fields = engine.script_fields(script);
            fields.iter_mut().for_each(|field| field.default.map_entities(&mut addressed(&world)));
            let Some(seen) = self.seen.get_mut(&world[key].serial) else { continue };
            if seen.fields.get(&index).is_none_or(|old| **old != *fields) {
                let fields = ScriptFields::from(fields);
                seen.fields.insert(index, fields.clone());
                delta.fields.push((world[key].serial, index, fields));
            }
        }
        delta.contacts = engine.contact_points().iter().take(500).map(|contact| contact.point).collect();
        delta.poses.shrink_to_fit();
        delta
    }

    fn compare_all(&mut self, world: &World, delta: &mut Delta) {
        self.round += 1;
        self.scripts.clear();
        self.emitters.clear();
        // For each open parent: its latest child, and the old order of the latest that has stayed in place.
        let mut families: Vec<(Option<u32>, Option<usize>)> = Vec::new();
        let mut count = 0;
        for (order, key) in world.all().enumerate() {
            families.resize(world.depth(key), (None, None));
            let (entity, parent) = (&world[key], world.visible_parent(key).map(|parent| world[parent].serial));
            let Some((after, settled)) = families.last_mut() else { continue };
            match self.seen.get(&entity.serial).filter(|old| old.parent == parent && Some(old.order) > *settled) {
                Some(old) => *settled = Some(old.order),
                None => {
                    delta.placed.push(Placed { serial: entity.serial, id: entity.id.clone(), parent, after: *after })
                }
            }
            (*after, count) = (Some(entity.serial), order + 1);
            let round = self.round;
            let seen = self.compare(world, key, delta);
            (seen.parent, seen.order, seen.round) = (parent, order, round);
            for (index, &component) in entity.components().iter().enumerate() {
                match world[component].data {
                    Component::Script(_) => self.scripts.push((key, index, component)),
                    Component::Particles(_) => self.emitters.push((entity.serial, index, component)),
                    _ => {}
                }
            }
        }
        if self.seen.len() > count {
            delta.gone.extend(self.seen.extract_if(|_, seen| seen.round != self.round).map(|(serial, _)| serial));
        }
    }

    fn compare(&mut self, world: &World, key: EntityKey, delta: &mut Delta) -> &mut Seen {
        // Reading the matrix arms the notice of the next move.
        world.matrix(key);
        let (entity, transform) = (&world[key], world.transform(key));
        let seen = self.seen.entry(entity.serial).or_insert_with(|| {
            delta.props.push((entity.serial, world.props(key)));
            Seen {
                parent: None,
                order: 0,
                round: 0,
                props: world.props(key),
                parts: Vec::new(),
                fields: FxHashMap::default(),
            }
        });

        let (old, pose) = (&mut seen.props, [transform.position(), transform.euler(), transform.scale()]);
        if (&*old.name, old.active, old.runs_when_paused, &old.groups[..])
            != (&*entity.name, entity.is_active(), entity.runs_when_paused, entity.groups())
        {
            *old = world.props(key);
            delta.props.push((entity.serial, old.clone()));
        } else if [old.position, old.rotation, old.scale] != pose {
            [old.position, old.rotation, old.scale] = pose;
            delta.poses.push((entity.serial, pose));
        }
        let attached = entity.components().iter().map(|&it| &world[it]);
        if !attached.clone().map(|it| (&it.data, it.destroyed)).eq(seen.parts.iter().map(|it| (&it.data, it.destroyed)))
        {
            seen.parts =
                attached.map(|it| Part { id: it.id.clone(), data: it.data.clone(), destroyed: it.destroyed }).collect();
            let mut parts = seen.parts.clone();
            parts.iter_mut().for_each(|part| part.data.record_mut().map_entities(&mut addressed(world)));
            delta.parts.push((entity.serial, parts));
        }
        seen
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
