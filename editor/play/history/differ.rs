//! Finds, on the game's thread, the changes that the editor's mirror has not been sent yet.

use super::mirror::{Delta, Placed, RestPose, ScriptFields};
use crate::base::ComponentState;
use cuelight_runtime::base::{ComponentKey, EntityKey};
use cuelight_runtime::components::{Component, EntityProps};
use cuelight_runtime::engine::Engine;
use cuelight_runtime::schema::{EntityRef, Id};
use cuelight_runtime::systems::physics::JointPose;
use cuelight_runtime::world::{Bookmark, World};
use rustc_hash::FxHashMap;

/// Up to this many scripts, the fields of all are read in every frame. Past it, only those of inspected entities.
pub const MAX_FOLLOWED_SCRIPTS: usize = 250;

/// The Scene view marks at most this many contact points.
const MAX_CONTACTS: usize = 500;
/// It shows at most this many of a frame's physics queries.
pub const MAX_QUERIES: usize = 500;

/// An entity as it was last sent.
struct Seen {
    parent: Option<u32>,
    /// The entity's place in tree order.
    order: usize,
    /// The walk of the whole tree that last met the entity.
    round: u64,
    props: EntityProps,
    components: Vec<ComponentState>,
    fields: FxHashMap<usize, ScriptFields>,
}

/// Finds what has changed in a game since it last looked. The first time, that is everything.
#[derive(Default)]
pub struct Differ {
    seen: FxHashMap<u32, Seen>,
    round: u64,
    /// The entity of each script, character controller and agent, its index there, and its key.
    scripts: Vec<(EntityKey, usize, ComponentKey)>,
    /// Each particle emitter's entity by serial number, its index there, and its key.
    emitters: Vec<(u32, usize, ComponentKey)>,
    bookmark: Bookmark,
    outline_revision: u64,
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
    /// `wants_fields` says whose scripts to read when there are too many to read all.
    pub fn diff(&mut self, engine: &Engine, wants_fields: impl Fn(&Id) -> bool) -> Delta {
        let world = engine.world();
        let mut delta = Delta::default();
        let has_same_outline = self.outline_revision == world.outline_revision();
        self.outline_revision = world.outline_revision();
        if let Some(changed) = world.changes_since(&mut self.bookmark)
            && has_same_outline
        {
            for &key in changed {
                if world.get(key).is_some_and(|entity| self.seen.contains_key(&entity.serial)) {
                    self.compare(&world, key, &mut delta);
                }
            }
        } else {
            self.compare_all(&world, &mut delta);
        }
        let emission = |&(serial, index, key)| Some((serial, index, engine.emitters().emission(key)?.clone()));
        delta.emissions.extend(self.emitters.iter().filter_map(emission));
        self.compare_script_fields(engine, wants_fields, &mut delta);
        delta.contacts = engine.contact_points().iter().take(MAX_CONTACTS).map(|contact| contact.point).collect();
        delta.joints = engine.joint_poses().into_iter().filter_map(|pose| rest_pose(&world, pose)).collect();
        delta.time = engine.clock().total;
        delta.queries = engine.queries();
        delta.debug_shapes = engine.debug_shapes();
        delta.trips = engine.trips();
        delta.poses.shrink_to_fit();
        delta
    }

    fn compare_script_fields(&mut self, engine: &Engine, wants_fields: impl Fn(&Id) -> bool, delta: &mut Delta) {
        let world = engine.world();
        delta.has_all_fields = self.scripts.len() <= MAX_FOLLOWED_SCRIPTS
            || self.scripts.iter().all(|&(key, ..)| wants_fields(&world[key].id));
        for &(key, index, script) in &self.scripts {
            if !delta.has_all_fields && !wants_fields(&world[key].id) {
                continue;
            }
            let mut fields = engine.live_fields(script);
            for field in &mut fields {
                field.default.map_entities(&mut addressed(&world));
            }
            let Some(seen) = self.seen.get_mut(&world[key].serial) else { continue };
            if seen.fields.get(&index).is_none_or(|old| **old != *fields) {
                let fields = ScriptFields::from(fields);
                seen.fields.insert(index, fields.clone());
                delta.fields.push((world[key].serial, index, fields));
            }
        }
    }

    fn compare_all(&mut self, world: &World, delta: &mut Delta) {
        self.round += 1;
        self.scripts.clear();
        self.emitters.clear();
        // For each ancestor of the entity being visited: its latest child, and the old order of the latest child that
        // has not moved.
        let mut families: Vec<(Option<u32>, Option<usize>)> = Vec::new();
        let mut count = 0;
        for (order, key) in world.all().enumerate() {
            families.resize(world.depth(key), (None, None));
            let entity = &world[key];
            let parent = world.visible_parent(key).map(|parent| world[parent].serial);
            let Some((after, unmoved_order)) = families.last_mut() else { continue };
            match self.seen.get(&entity.serial).filter(|old| old.parent == parent && Some(old.order) > *unmoved_order) {
                Some(old) => *unmoved_order = Some(old.order),
                None => {
                    delta.placed.push(Placed { serial: entity.serial, id: entity.id.clone(), parent, after: *after })
                }
            }
            *after = Some(entity.serial);
            count = order + 1;
            let round = self.round;
            let seen = self.compare(world, key, delta);
            seen.parent = parent;
            seen.order = order;
            seen.round = round;
            for (index, &component) in entity.components().iter().enumerate() {
                match world[component].data {
                    Component::Script(_) | Component::CharacterController(_) | Component::NavAgent(_) => {
                        self.scripts.push((key, index, component))
                    }
                    Component::Particles(_) | Component::Trail(_) => {
                        self.emitters.push((entity.serial, index, component))
                    }
                    _ => {}
                }
            }
        }
        if self.seen.len() > count {
            delta.gone.extend(self.seen.extract_if(|_, seen| seen.round != self.round).map(|(serial, _)| serial));
        }
    }

    fn compare(&mut self, world: &World, key: EntityKey, delta: &mut Delta) -> &mut Seen {
        // A move is reported only if the matrix has been read since the last one.
        world.matrix(key);
        let entity = &world[key];
        let transform = world.transform(key);
        let seen = self.seen.entry(entity.serial).or_insert_with(|| {
            delta.props.push((entity.serial, world.props(key)));
            Seen {
                parent: None,
                order: 0,
                round: 0,
                props: world.props(key),
                components: Vec::new(),
                fields: FxHashMap::default(),
            }
        });

        let old = &mut seen.props;
        let pose = [transform.position(), transform.euler(), transform.scale()];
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
        if !attached
            .clone()
            .map(|it| (&it.data, it.destroyed))
            .eq(seen.components.iter().map(|it| (&it.data, it.destroyed)))
        {
            seen.components = attached
                .map(|it| ComponentState {
                    id: it.id.clone(),
                    data: it.data.clone(),
                    origin: None,
                    destroyed: it.destroyed,
                })
                .collect();
            let mut components = seen.components.clone();
            for component in &mut components {
                component.data.record_mut().map_references(&mut addressed(world));
            }
            delta.components.push((entity.serial, components));
        }
        seen
    }
}
