//! Finds, on the game's thread, what the editor's mirror has yet to hear of.

use super::mirror::{Delta, Placed, ScriptFields};
use crate::stage::Part;
use cuelight_runtime::components::{Component, EntityProps};
use cuelight_runtime::game::Engine;
use cuelight_runtime::particles::Emission;
use cuelight_runtime::schema::{EntityRef, Id};
use cuelight_runtime::world::{Bookmark, ComponentKey, EntityKey, World};
use rustc_hash::FxHashMap;

/// Up to this many scripts, the fields of all are read in every frame. Past it, only those of inspected entities.
pub const MAX_FOLLOWED_SCRIPTS: usize = 250;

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
