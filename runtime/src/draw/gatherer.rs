//! Draw lists for one frame after another. Scenery that stands still is collected once, and shared between them.

use super::{DrawList, Staging};
use crate::assets::Assets;
use crate::components::Component;
use crate::world::{Bookmark, ComponentKey, EntityKey, World};
use slotmap::SecondaryMap;

/// How many still entities are collected together. When one of them changes, only its parcel is collected again.
const PARCEL_SIZE: usize = if cfg!(test) { 4 } else { 4096 };

#[derive(Clone, Copy, PartialEq)]
enum Habit {
    Still,
    /// It is collected in every frame.
    Restless,
}

#[derive(Default)]
struct Parcel {
    entities: Vec<EntityKey>,
    /// With none, it is out of date.
    list: Option<DrawList>,
}

#[derive(Default)]
pub struct Gatherer {
    read: Bookmark,
    art_revision: u64,
    /// For each entity that has something to draw, its parcel. A restless one has none.
    homes: SecondaryMap<EntityKey, Option<u32>>,
    parcels: Vec<Parcel>,
    /// In tree order, as of `outline_revision`.
    restless: Vec<EntityKey>,
    outline_revision: Option<u64>,
    /// How many were restless when all were last sorted out.
    born_restless: usize,
}

fn habit_of(world: &World, assets: &Assets, key: EntityKey) -> Option<Habit> {
    let habit = |&component: &ComponentKey| match &world[component].data {
        Component::Light(_) | Component::Camera(_) | Component::Environment(_) | Component::Particles(_) => {
            Some(Habit::Restless)
        }
        // Its shape follows other entities.
        Component::ModelPart(part)
            if !part.source.is_empty()
                && assets.model(&part.source).node(&part.node).is_some_and(|it| !it.skin.is_empty()) =>
        {
            Some(Habit::Restless)
        }
        Component::Mesh(_)
        | Component::Model(_)
        | Component::ModelPart(_)
        | Component::Sprite(_)
        | Component::Label3D(_) => Some(Habit::Still),
        _ => None,
    };
    world.get(key)?.components().iter().filter_map(habit).max_by_key(|&habit| habit == Habit::Restless)
}

impl Gatherer {
    /// `staging` must show the same entities each time.
    pub fn gather(&mut self, world: &World, assets: &Assets, staging: &impl Staging) -> DrawList {
        let is_same_art = std::mem::replace(&mut self.art_revision, assets.revision()) == self.art_revision;
        // Many may have changed once, as when a scene opened, and have been still since.
        let is_worth_following =
            |changed: &&[EntityKey]| self.restless.len() <= self.born_restless + changed.len() * 2 + 256;
        let changed = world.changes_since(&mut self.read).filter(is_worth_following).filter(|_| is_same_art);
        match changed {
            Some(changed) => changed.iter().for_each(|&key| self.unsettle(world, assets, key)),
            None => self.sort_out(world, assets, staging),
        }
        if self.outline_revision.replace(world.outline_revision()) != self.outline_revision {
            self.restless.retain(|&key| !world.is_destroyed(key));
            self.restless.sort_by(|&a, &b| world.tree_order(a, b));
        }
        let mut list = DrawList::of(self.restless.iter().copied(), world, assets, staging);
        let restless_batches = std::mem::take(&mut list.batches);
        for Parcel { entities, list: still } in &mut self.parcels {
            let still = still.get_or_insert_with(|| {
                entities.retain(|&key| matches!(self.homes.get(key), Some(Some(_))));
                DrawList::of(entities.iter().copied(), world, assets, staging)
            });
            list.batches.extend(still.batches.iter().cloned());
            list.bounds = list.bounds.into_iter().chain(still.bounds).reduce(|[a, b], [c, d]| [a.min(c), b.max(d)]);
        }
        list.batches.extend(restless_batches);
        list
    }

    fn sort_out(&mut self, world: &World, assets: &Assets, staging: &impl Staging) {
        self.homes.clear();
        self.parcels.clear();
        self.restless.clear();
        for (key, habit) in world.all().filter_map(|key| Some((key, habit_of(world, assets, key)?))) {
            if habit == Habit::Restless || staging.is_restless(key) {
                self.homes.insert(key, None);
                self.restless.push(key);
                continue;
            }
            if self.parcels.last().is_none_or(|parcel| parcel.entities.len() == PARCEL_SIZE) {
                self.parcels.push(Parcel::default());
            }
            let last = self.parcels.len() - 1;
            self.parcels[last].entities.push(key);
            self.homes.insert(key, Some(last as u32));
        }
        (self.born_restless, self.outline_revision) = (self.restless.len(), None);
    }

    fn unsettle(&mut self, world: &World, assets: &Assets, key: EntityKey) {
        match self.homes.get(key) {
            Some(&Some(parcel)) => self.parcels[parcel as usize].list = None,
            None if habit_of(world, assets, key).is_some() => {}
            _ => return,
        }
        self.homes.insert(key, None);
        self.restless.push(key);
        self.outline_revision = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::components::{EntityProps, Light, Mesh};
    use crate::replay::PlaceHasher;
    use crate::schema::Color;
    use glam::Vec3;
    use std::sync::Arc;

    fn describe(list: &DrawList) -> String {
        let placed = list.batches.iter().flat_map(|batch| batch.placed.iter().map(|it| format!("{it:?}")));
        let mut placed: Vec<String> = placed.collect();
        placed.sort();
        format!("{placed:?} {:?} {:?}", list.lamps, list.bounds)
    }

    fn change_at_random(world: &mut World, random: &mut fastrand::Rng) {
        let all: Vec<EntityKey> = world.all().collect();
        let [key, other] = [(); 2].map(|()| random.choice(&all).copied().unwrap_or(world.scene));
        let component = random.choice(world[key].components()).copied();
        match (random.u8(..12), component) {
            (roll, _) if roll < 3 || key == world.scene => {
                let new = world.create(if roll == 0 { key } else { world.scene }, None, &EntityProps::default());
                world.attach(new, None, Component::Mesh(Mesh::default()), None);
            }
            (3, _) => world.set_active(key, random.bool()),
            (4, _) if world.lineage(other).all(|it| it != key) => world.reparent(key, other, random.bool()),
            (5, _) => _ = world.attach(key, None, Component::Light(Light::default()), None),
            (6, Some(component)) => world.free_component(component),
            (7, Some(component)) => {
                world.data_mut::<Mesh>(component).into_iter().for_each(|it| it.color = Color([random.f32(); 4]))
            }
            (8, _) if world.subtree(key).count() < 4 => {
                let gone = world.mark_destroyed(key, 0);
                world.unlink(key);
                gone.into_iter().for_each(|key| world.free(key));
            }
            (9, _) => world.reorder(key, 0),
            _ => world.set_position(key, Vec3::splat(random.f32())),
        }
    }

    #[test]
    fn following_the_journal_gives_what_starting_afresh_does() {
        let assets = Assets::new(crate::files::Files::Packed(Default::default()));
        for mut random in (0..4).map(fastrand::Rng::with_seed) {
            let (mut world, mut gatherer, mut hasher) = (World::default(), Gatherer::default(), PlaceHasher::default());
            for round in 0..150 {
                // Once, more happens than the journal holds.
                (0..if round == 40 { 2500 } else { random.u32(..4) })
                    .for_each(|_| change_at_random(&mut world, &mut random));
                let (followed, hash) = (gatherer.gather(&world, &assets, &world), hasher.hash(&world));
                assert_eq!(describe(&followed), describe(&DrawList::collect(&world, &assets, &world)), "round {round}");
                assert_eq!(hash, PlaceHasher::default().hash(&world), "round {round}");
            }
            let [first, second] = [(); 2].map(|()| gatherer.gather(&world, &assets, &world));
            assert!(Arc::ptr_eq(&first.batches[0], &second.batches[0]));
        }
    }

    #[test]
    fn a_change_to_still_scenery_leaves_the_other_parcels_alone() {
        let assets = Assets::new(crate::files::Files::Packed(Default::default()));
        let (mut world, mut gatherer) = (World::default(), Gatherer::default());
        let keys = [(); PARCEL_SIZE * 3].map(|()| world.create(world.scene, None, &EntityProps::default()));
        keys.iter().for_each(|&key| _ = world.attach(key, None, Component::Mesh(Mesh::default()), None));
        let before = gatherer.gather(&world, &assets, &world);
        world.set_position(keys[PARCEL_SIZE], Vec3::X);
        let after = gatherer.gather(&world, &assets, &world);
        let is_shared: Vec<bool> = before.batches.iter().zip(&after.batches).map(|(a, b)| Arc::ptr_eq(a, b)).collect();
        assert_eq!(is_shared, [true, false, true]);
    }
}
