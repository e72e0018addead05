//! The walkable surfaces of the world that is shown, built in the background as that world changes.

use crate::base::tasks::{Ended, Progress, Task, Tasks, Visibility};
use crate::base::{EditorWorld, next_serial};
use cuelight_runtime::assets::Assets;
use cuelight_runtime::base::Error;
use cuelight_runtime::components::NavMesh;
use cuelight_runtime::files::PhysicsSettings;
use cuelight_runtime::glam::Vec3;
use cuelight_runtime::schema::Id;
use cuelight_runtime::systems::navigation::{Builder, Changes, Grid, Sources, Surface};
use std::sync::Arc;

/// A surface as it was last built.
pub struct BuiltSurface {
    /// Differs between any two.
    pub serial: u64,
    pub surface: Surface,
    pub triangles: Vec<[Vec3; 3]>,
    /// The edges of the surface, in short pieces that follow the ground.
    pub outline: Vec<[Vec3; 2]>,
    pub fault: Option<Error>,
}

struct Tracked {
    /// The entity that has the NavMesh. A scene and its runs have it in common.
    entity: Id,
    sources: Sources,
    /// A task has it while that runs.
    builder: Option<Builder>,
    /// Tells a task's result from one that was begun with other settings.
    ticket: u64,
    built: Option<Arc<BuiltSurface>>,
}

#[derive(Default)]
pub struct WalkableSurfaces {
    tracked: Vec<Tracked>,
    /// The revisions of the world and of the assets that were last followed.
    revisions: [u64; 2],
    physics: PhysicsSettings,
}

struct Build {
    ticket: u64,
    builder: Builder,
    changes: Changes,
    assets: Assets,
}

/// An edge is cut into pieces of at most this many metres.
const PIECE_LENGTH: f32 = 0.5;

impl Task for Build {
    type Output = (u64, Builder, BuiltSurface);
    const VISIBILITY: Visibility = Visibility::Routine;

    fn label(&self) -> String {
        "Building the walkable surface".to_owned()
    }

    fn run(mut self, _: &Progress) -> Self::Output {
        let fault = self.builder.update(&self.assets, self.changes).err();
        let surface = self.builder.surface().clone();
        let mut triangles = Vec::new();
        let mut outline = Vec::new();
        for id in surface.polygons() {
            let polygon = surface.polygon(id);
            triangles.extend(&polygon.triangles);
            let is_flat = polygon.triangles.iter().flatten().all(|point| (point.y - polygon.corners[0].y).abs() < 0.01);
            for [from, to] in surface.walls(id) {
                let count = if is_flat { 1.0 } else { (from.distance(to) / PIECE_LENGTH).ceil() };
                let point = |index: usize| {
                    let point = from.lerp(to, index as f32 / count);
                    polygon.ground_at([point.x, point.z].into())
                };
                outline.extend((0..count as usize).map(|index| [point(index), point(index + 1)]));
            }
        }
        (self.ticket, self.builder, BuiltSurface { serial: next_serial(), surface, triangles, outline, fault })
    }
}

impl WalkableSurfaces {
    /// The surfaces that have been built, in tree order, each with the entity of its NavMesh.
    pub fn built(&self) -> impl Iterator<Item = (&Id, &Arc<BuiltSurface>)> {
        self.tracked.iter().filter_map(|tracked| Some((&tracked.entity, tracked.built.as_ref()?)))
    }

    pub(super) fn tick(&mut self, shown: &EditorWorld, assets: &Assets, physics: &PhysicsSettings, tasks: &Tasks) {
        if let Some(Ended::Done((ticket, builder, built))) = tasks.take_ended::<Build>()
            && let Some(tracked) = self.tracked.iter_mut().find(|tracked| tracked.ticket == ticket)
        {
            tracked.builder = Some(builder);
            tracked.built = Some(Arc::new(built));
        }
        let revisions = [shown.revision(), assets.revision()];
        if revisions != self.revisions || *physics != self.physics {
            let are_assets_same = revisions[1] == self.revisions[1];
            self.revisions = revisions;
            self.physics.clone_from(physics);
            self.follow(shown, are_assets_same, tasks);
        }
        if !tasks.is_running::<Build>() {
            for tracked in self.tracked.iter_mut().filter(|tracked| tracked.builder.is_some()) {
                if let Some(changes) = tracked.sources.take_changes()
                    && let Some(builder) = tracked.builder.take()
                {
                    return tasks.start(Build { ticket: tracked.ticket, builder, changes, assets: assets.clone() });
                }
            }
        }
    }

    fn follow(&mut self, shown: &EditorWorld, are_assets_same: bool, tasks: &Tasks) {
        let world = &shown.world;
        let mut old = std::mem::take(&mut self.tracked);
        for (key, fields) in world.every::<NavMesh>() {
            let entity = world[world[key].entity].id.clone();
            let grid = Grid::new(fields, world.world_position(world[key].entity), &self.physics);
            let mut tracked = match old.iter().position(|it| it.entity == entity).map(|index| old.swap_remove(index)) {
                // A task that was cancelled, or failed, has taken its builder with it.
                Some(kept)
                    if are_assets_same
                        && kept.sources.grid() == grid
                        && (kept.builder.is_some() || tasks.is_running::<Build>()) =>
                {
                    kept
                }
                // The old surface is shown until the new one is ready.
                kept => Tracked {
                    entity,
                    sources: Sources::new(grid),
                    builder: Some(Builder::new(grid)),
                    ticket: next_serial(),
                    built: kept.and_then(|kept| kept.built),
                },
            };
            tracked.sources.follow(world, &self.physics);
            self.tracked.push(tracked);
        }
    }
}
