//! Follows what a walkable surface is made from, through the world's journal.

use crate::assets::MeshSource;
use crate::components::{Component, NavObstacle, Shape};
use crate::files::PhysicsSettings;
use crate::systems::navigation::Grid;
use crate::systems::navigation::surface::Link;
use crate::systems::physics::{body_of, shape_stretch};
use crate::world::{Bookmark, EntityKey, World};
use glam::{Affine3A, Mat3, Quat, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

/// A static collider, in the world.
#[derive(Clone, PartialEq)]
pub(super) struct Solid {
    pub shape: Shape,
    pub mesh: Option<MeshSource>,
    pub stretch: Mat3,
    pub position: Vec3,
    pub rotation: Quat,
}

#[derive(Clone, PartialEq)]
pub(super) enum Source {
    Solid(Solid),
    /// Takes the cube from -1 to 1 to the obstacle's box.
    Obstacle(Affine3A),
    Link(Link),
}

/// The new sources of each entity whose sources have changed. They are in no order, and none matters.
pub struct Changes(pub(super) Vec<(EntityKey, Vec<Source>)>);

pub struct Sources {
    grid: Grid,
    bookmark: Bookmark,
    known: FxHashMap<EntityKey, Vec<Source>>,
    /// The entities that have a body. The colliders under one that gains or loses it stop or begin being static.
    bodies: FxHashSet<EntityKey>,
    changed: FxHashSet<EntityKey>,
}

impl Sources {
    pub fn new(grid: Grid) -> Self {
        let (known, bodies, changed) = Default::default();
        Self { grid, bookmark: Bookmark::default(), known, bodies, changed }
    }

    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// Catches up with the world.
    pub fn follow(&mut self, world: &World, physics: &PhysicsSettings) {
        let Some(changed) = world.changes_since(&mut self.bookmark) else {
            self.bodies.clear();
            let gone: Vec<EntityKey> = self.known.keys().copied().filter(|&key| world.get(key).is_none()).collect();
            for key in world.subtree(world.root).chain(gone) {
                self.note_body(world, key);
                self.compare(world, physics, key);
            }
            return;
        };
        for &key in changed {
            if self.note_body(world, key) && world.get(key).is_some() {
                for below in world.subtree(key) {
                    self.compare(world, physics, below);
                }
            } else {
                self.compare(world, physics, key);
            }
        }
    }

    pub fn take_changes(&mut self) -> Option<Changes> {
        let with_sources = |key| (key, self.known.get(&key).cloned().unwrap_or_default());
        let changes: Vec<_> = std::mem::take(&mut self.changed).into_iter().map(with_sources).collect();
        (!changes.is_empty()).then_some(Changes(changes))
    }

    /// Returns whether the entity has gained or lost a body.
    fn note_body(&mut self, world: &World, key: EntityKey) -> bool {
        match world.get(key) {
            Some(entity) if !entity.is_physical() => false,
            Some(_) if body_of(world, key) == Some(key) => self.bodies.insert(key),
            _ => self.bodies.remove(&key),
        }
    }

    fn compare(&mut self, world: &World, physics: &PhysicsSettings, key: EntityKey) {
        let now = self.sources_of(world, physics, key);
        if self.known.get(&key).map_or(&[][..], Vec::as_slice) == now {
            return;
        }
        self.changed.insert(key);
        if now.is_empty() {
            self.known.remove(&key);
        } else {
            self.known.insert(key, now);
        }
    }

    fn sources_of(&self, world: &World, physics: &PhysicsSettings, key: EntityKey) -> Vec<Source> {
        let mut sources = Vec::new();
        let Some(entity) = world.get(key) else { return sources };
        for &component in entity.components() {
            let data = &world[component].data;
            let counts = matches!(data, Component::Collider(_) | Component::NavObstacle(_) | Component::NavLink(_));
            // Reading the matrix also has the world report the entity's next move.
            if !counts || !world.is_in_effect(component) || !world.matrix(key).is_finite() {
                continue;
            }
            match data {
                Component::Collider(collider)
                    if !collider.trigger
                        && physics.layer_bit(&collider.layer).unwrap_or(1) & self.grid.layers != 0
                        && body_of(world, key).is_none()
                        && world.components_of::<NavObstacle>(key).next().is_none() =>
                {
                    let shape = collider.shape;
                    let mesh = if matches!(shape, Shape::Convex | Shape::Mesh) { world.mesh_source(key) } else { None };
                    let (position, rotation) = world.pose_within(key, None, collider.offset);
                    let stretch = shape_stretch(world, component);
                    sources.push(Source::Solid(Solid { shape, mesh, stretch, position, rotation }));
                }
                Component::NavObstacle(obstacle) => {
                    let own = Affine3A::from_translation(obstacle.offset) * Affine3A::from_scale(obstacle.size / 2.0);
                    sources.push(Source::Obstacle(world.matrix(key) * own));
                }
                Component::NavLink(link) => sources.push(Source::Link(Link::new(link, world.matrix(key)))),
                _ => {}
            }
        }
        sources
    }
}
