//! Makes draw lists for one frame after another. Static scenery is collected once, and shared between the lists.

use super::figures::Figures;
use super::{DrawList, Presentation};
use crate::assets::Assets;
use crate::components::{Component, ModelPart};
use crate::world::{Bookmark, ComponentKey, EntityKey, World};
use slotmap::{SecondaryMap, SparseSecondaryMap};

/// How many static entities are collected together. When one of them changes, only its chunk is collected again.
const CHUNK_SIZE: usize = if cfg!(test) { 4 } else { 4096 };

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Mobility {
    /// Collected once, until it changes.
    Static,
    /// Collected in every frame.
    Dynamic,
}

#[derive(Default)]
struct StaticChunk {
    entities: Vec<EntityKey>,
    /// `None` when the chunk must be collected again.
    list: Option<DrawList>,
}

#[derive(Default)]
pub struct Gatherer {
    bookmark: Bookmark,
    assets_revision: u64,
    /// For each entity that has something to draw, the index of its chunk, or `None` if the entity is dynamic.
    chunk_of: SecondaryMap<EntityKey, Option<u32>>,
    chunks: Vec<StaticChunk>,
    dynamic: Vec<EntityKey>,
    /// The world's outline revision when `dynamic` was last put in tree order.
    sorted_at: Option<u64>,
    /// How many entities were dynamic when the others last became static.
    dynamic_at_rest: usize,
    /// For each joint, the static entities whose skins it bends.
    skins_of: SparseSecondaryMap<EntityKey, Vec<EntityKey>, rustc_hash::FxBuildHasher>,
}

/// `None` if the entity has nothing to draw.
fn mobility_of<'a>(world: &'a World, figures: &mut Figures<'a>, key: EntityKey) -> Option<Mobility> {
    let mobility = |&component: &ComponentKey| match &world[component].data {
        Component::Light(_)
        | Component::Camera(_)
        | Component::Environment(_)
        | Component::Interior(_)
        | Component::Particles(_)
        | Component::Trail(_) => Some(Mobility::Dynamic),
        Component::ModelPart(part) => figures.drawn_node(part).map(|_| Mobility::Static),
        Component::Mesh(_)
        | Component::Block(_)
        | Component::Model(_)
        | Component::Sprite(_)
        | Component::Line(_)
        | Component::Label3D(_) => Some(Mobility::Static),
        _ => None,
    };
    world.get(key)?.components().iter().filter_map(mobility).max()
}

/// The entities that bend an entity's skins, or `None` if one of them is missing and so cannot be watched.
fn joints_of<'a>(world: &'a World, figures: &mut Figures<'a>, key: EntityKey) -> Option<Vec<EntityKey>> {
    let mut joints = Vec::new();
    for (_, part) in world.components_of::<ModelPart>(key) {
        let Some(index) = figures.drawn_node(part) else { continue };
        let file = figures.file(part).clone();
        if !file.nodes[index].skin.is_empty() {
            let (owner, _) = figures.owner(key, part)?;
            let entities = figures.entities(owner, &file);
            for &(node, _) in file.nodes[index].skin.iter() {
                joints.push(entities[node?]?);
            }
        }
    }
    Some(joints)
}

impl Gatherer {
    /// `presentation` must show the same entities in each call.
    pub fn gather(&mut self, world: &World, assets: &Assets, presentation: &impl Presentation) -> DrawList {
        self.follow_changes(world, assets, presentation);
        if self.sorted_at != Some(world.outline_revision()) {
            self.sorted_at = Some(world.outline_revision());
            self.dynamic.retain(|&key| !world.is_destroyed(key));
            self.dynamic.sort_by(|&a, &b| world.tree_order(a, b));
        }

        let mut list = DrawList::of(self.dynamic.iter().copied(), world, assets, presentation);
        let dynamic_batches = std::mem::take(&mut list.batches);
        for chunk in &mut self.chunks {
            let collected = chunk.list.get_or_insert_with(|| {
                chunk.entities.retain(|&key| matches!(self.chunk_of.get(key), Some(Some(_))));
                DrawList::of(chunk.entities.iter().copied(), world, assets, presentation)
            });
            list.batches.extend(collected.batches.iter().cloned());
            if let Some(bounds) = collected.bounds {
                list.grow_bounds(bounds);
            }
        }
        list.batches.extend(dynamic_batches);
        list
    }

    fn follow_changes(&mut self, world: &World, assets: &Assets, presentation: &impl Presentation) {
        let revision = assets.revision();
        let has_same_assets = std::mem::replace(&mut self.assets_revision, revision) == revision;
        if let Some(changed) = world.changes_since(&mut self.bookmark)
            && has_same_assets
        {
            // Many entities may have changed once, as when they were made, and never since.
            if self.dynamic.len() > self.dynamic_at_rest + changed.len() * 2 + 256 {
                let changed_once = std::mem::take(&mut self.dynamic);
                self.settle(world, assets, presentation, changed_once.into_iter());
            }
            let figures = &mut Figures::new(world, assets);
            for &key in changed {
                self.make_dynamic(world, figures, key);
                for skinned in self.skins_of.remove(key).unwrap_or_default() {
                    self.make_dynamic(world, figures, skinned);
                }
            }
        } else {
            self.chunk_of.clear();
            self.skins_of.clear();
            self.chunks.clear();
            self.dynamic.clear();
            self.settle(world, assets, presentation, world.all());
        }
    }

    /// Puts each of some entities that are in no chunk into one, unless it is dynamic by nature.
    fn settle(
        &mut self,
        world: &World,
        assets: &Assets,
        presentation: &impl Presentation,
        keys: impl Iterator<Item = EntityKey>,
    ) {
        let figures = &mut Figures::new(world, assets);
        let mut filling = None;
        for key in keys {
            let Some(mobility) = mobility_of(world, figures, key) else {
                self.chunk_of.remove(key);
                continue;
            };
            let is_still = |key: &EntityKey| !presentation.is_dynamic(*key);
            let joints =
                if mobility == Mobility::Static && is_still(&key) { joints_of(world, figures, key) } else { None };
            let Some(joints) = joints.filter(|joints| joints.iter().all(is_still)) else {
                self.chunk_of.insert(key, None);
                self.dynamic.push(key);
                continue;
            };
            for joint in joints {
                if let Some(entry) = self.skins_of.entry(joint) {
                    let skins = entry.or_default();
                    if !skins.contains(&key) {
                        skins.push(key);
                    }
                }
            }
            let index = *filling.get_or_insert_with(|| self.chunk_with_room());
            let chunk = &mut self.chunks[index];
            chunk.list = None;
            chunk.entities.push(key);
            self.chunk_of.insert(key, Some(index as u32));
            if chunk.entities.len() == CHUNK_SIZE {
                filling = None;
            }
        }
        self.dynamic_at_rest = self.dynamic.len();
        self.sorted_at = None;
    }

    /// A chunk that is nearly full is not worth collecting again.
    fn chunk_with_room(&mut self) -> usize {
        self.chunks.iter().position(|chunk| chunk.entities.len() <= CHUNK_SIZE / 2).unwrap_or_else(|| {
            self.chunks.push(StaticChunk::default());
            self.chunks.len() - 1
        })
    }

    fn make_dynamic<'a>(&mut self, world: &'a World, figures: &mut Figures<'a>, key: EntityKey) {
        match self.chunk_of.get(key) {
            Some(&Some(chunk)) => self.chunks[chunk as usize].list = None,
            None if mobility_of(world, figures, key).is_some() => {}
            _ => return,
        }
        self.chunk_of.insert(key, None);
        self.dynamic.push(key);
        self.sorted_at = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::components::{EntityProps, Mesh};
    use crate::files::Files;
    use crate::world::random_changes::after_each_round;
    use glam::Vec3;
    use std::sync::Arc;

    fn describe(list: &DrawList) -> String {
        let items = list.batches.iter().flat_map(|batch| batch.items.iter().map(|item| format!("{item:?}")));
        let mut items: Vec<String> = items.collect();
        items.sort();
        format!("{items:?} {:?} {:?}", list.lights, list.bounds)
    }

    #[test]
    fn following_the_journal_gives_what_starting_afresh_does() {
        let assets = Assets::new(Files::Packed(Default::default()));
        for seed in 0..4 {
            let mut gatherer = Gatherer::default();
            let world = after_each_round(seed, |world, round| {
                let followed = gatherer.gather(world, &assets, world);
                assert_eq!(describe(&followed), describe(&DrawList::collect(world, &assets, world)), "round {round}");
            });
            let first = gatherer.gather(&world, &assets, &world);
            let second = gatherer.gather(&world, &assets, &world);
            assert!(Arc::ptr_eq(&first.batches[0], &second.batches[0]));
        }
    }

    #[test]
    fn many_new_entities_become_static_without_disturbing_the_old() {
        let assets = Assets::new(Files::Packed(Default::default()));
        let mut world = World::default();
        let mut gatherer = Gatherer::default();
        let mut lists = Vec::new();
        for count in [CHUNK_SIZE, 400, 0] {
            for index in 0..count {
                let props = EntityProps { position: Vec3::X * index as f32, ..EntityProps::default() };
                let key = world.create(world.scene, None, &props);
                world.attach(key, None, Component::Mesh(Mesh::default()), None);
            }
            lists.push(gatherer.gather(&world, &assets, &world));
        }
        assert!(gatherer.dynamic.is_empty() && Arc::ptr_eq(&lists[0].batches[0], &lists[2].batches[0]));
        assert_eq!(describe(&lists[2]), describe(&DrawList::collect(&world, &assets, &world)));
    }

    #[test]
    fn a_change_to_static_scenery_leaves_the_other_chunks_alone() {
        let assets = Assets::new(Files::Packed(Default::default()));
        let mut world = World::default();
        let mut gatherer = Gatherer::default();
        let keys = [(); CHUNK_SIZE * 3].map(|()| world.create(world.scene, None, &EntityProps::default()));
        for key in keys {
            world.attach(key, None, Component::Mesh(Mesh::default()), None);
        }
        let before = gatherer.gather(&world, &assets, &world);
        world.set_position(keys[CHUNK_SIZE], Vec3::X);
        let after = gatherer.gather(&world, &assets, &world);
        let is_shared: Vec<bool> = before.batches.iter().zip(&after.batches).map(|(a, b)| Arc::ptr_eq(a, b)).collect();
        assert_eq!(is_shared, [true, false, true]);
    }
}
