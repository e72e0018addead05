//! Builds a walkable surface, and builds again only the tiles that a change reaches.

mod bake;
mod cache;
mod parts;
mod regions;
mod sources;

pub use cache::use_shipped_tiles;
pub use sources::{Changes, Sources};

use super::grid::{Grid, TILE_CELLS, TileKey};
use super::surface::{Link, Surface};
use super::tile::Tile;
use crate::assets::Assets;
use crate::base::{Result, refuse};
use crate::world::EntityKey;
use parts::{Part, TooLarge};
use rustc_hash::{FxHashMap, FxHashSet};
use sources::Source;
use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hasher};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

const MAX_TILES: usize = 10_000;
/// Starting a thread is not worth it for fewer tiles than this.
const TILES_PER_THREAD: usize = 4;

/// It needs no world, so it can work on any thread. The surface depends only on what the sources are now, and not on
/// the order of their changes.
pub struct Builder {
    grid: Grid,
    parts: FxHashMap<TileKey, FxHashMap<EntityKey, Vec<Arc<Part>>>>,
    tiles_of: FxHashMap<EntityKey, Vec<TileKey>>,
    links: FxHashMap<EntityKey, Vec<Link>>,
    too_large: FxHashSet<EntityKey>,
    stale: BTreeSet<TileKey>,
    failed: BTreeSet<TileKey>,
    surface: Surface,
}

/// A tile to be made.
struct Job {
    key: TileKey,
    parts: Vec<Arc<Part>>,
    hash: u64,
    tile: OnceLock<Arc<Tile>>,
}

impl Builder {
    pub fn new(grid: Grid) -> Self {
        let (parts, tiles_of, links, too_large, stale, failed) = Default::default();
        Self { grid, parts, tiles_of, links, too_large, stale, failed, surface: Surface::new(grid) }
    }

    pub fn surface(&self) -> &Surface {
        &self.surface
    }

    /// Brings the surface up to date. One that would be too large is left empty.
    pub fn update(&mut self, assets: &Assets, changes: Changes) -> Result {
        for (entity, sources) in changes.0 {
            self.forget(entity);
            for source in sources {
                self.add(assets, entity, source);
            }
        }
        if !self.too_large.is_empty() || self.parts.len() > MAX_TILES {
            self.surface.clear();
            self.failed.clear();
            self.stale = self.parts.keys().copied().collect();
            let side = (MAX_TILES as f32).sqrt() * TILE_CELLS as f32 * self.grid.cell;
            refuse!(LimitExceeded:
                "the static colliders cover more than this NavMesh can, which is a square of {side:.0} m; make its \
                 `extent` a Box round where agents walk, or raise its `cell_size`"
            );
        }
        let jobs: Vec<Job> = std::mem::take(&mut self.stale).into_iter().map(|key| self.job(key)).collect();
        bake_missing(&self.grid, &jobs);
        for job in &jobs {
            if job.tile.get().is_some_and(|tile| tile.has_failed) {
                self.failed.insert(job.key);
            } else {
                self.failed.remove(&job.key);
            }
        }
        let tiles = jobs.into_iter().map(|job| (job.key, job.tile.into_inner().unwrap_or_default()));
        self.surface.update(tiles, self.links.values().flatten().copied().collect());
        if let Some(&key) = self.failed.first() {
            let [x, z] = self.grid.corner(key, [TILE_CELLS / 2; 2]).to_array();
            refuse!(LimitExceeded:
                "the ground round X {x:.0}, Z {z:.0} has more than 60 floors or is too intricate, so this NavMesh has a \
                 gap there; simplify its colliders, or make its `extent` a Box that leaves some out"
            );
        }
        Ok(())
    }

    fn forget(&mut self, entity: EntityKey) {
        self.links.remove(&entity);
        self.too_large.remove(&entity);
        for key in self.tiles_of.remove(&entity).unwrap_or_default() {
            self.stale.insert(key);
            if let Some(owners) = self.parts.get_mut(&key)
                && owners.remove(&entity).is_some()
                && owners.is_empty()
            {
                self.parts.remove(&key);
            }
        }
    }

    fn add(&mut self, assets: &Assets, entity: EntityKey, source: Source) {
        let parts = match source {
            Source::Solid(solid) => parts::of_solid(&self.grid, assets, &solid),
            Source::Obstacle(matrix) => parts::of_obstacle(&self.grid, matrix),
            Source::Link(link) => return self.links.entry(entity).or_default().push(link),
        };
        match parts {
            Ok(parts) => {
                for (key, part) in parts {
                    self.stale.insert(key);
                    self.tiles_of.entry(entity).or_default().push(key);
                    self.parts.entry(key).or_default().entry(entity).or_default().push(Arc::new(part));
                }
            }
            Err(TooLarge) => _ = self.too_large.insert(entity),
        }
    }

    fn job(&self, key: TileKey) -> Job {
        let owners = self.parts.get(&key).into_iter().flat_map(FxHashMap::values);
        let mut parts: Vec<Arc<Part>> = owners.flatten().cloned().collect();
        // Where solids overlap, the order of rasterising them can change a cell.
        parts.sort_by_key(|part| part.hash);
        let mut hasher = DefaultHasher::new();
        hasher.write(bytemuck::bytes_of(&self.grid));
        hasher.write(bytemuck::bytes_of(&key));
        for part in &parts {
            hasher.write_u64(part.hash);
        }
        let hash = hasher.finish();
        Job { key, parts, hash, tile: cache::find(hash).map(OnceLock::from).unwrap_or_default() }
    }
}

fn bake_missing(grid: &Grid, jobs: &[Job]) {
    let missing: Vec<&Job> = jobs.iter().filter(|job| job.tile.get().is_none()).collect();
    let next = AtomicUsize::new(0);
    let work = || {
        while let Some(job) = missing.get(next.fetch_add(1, Relaxed)) {
            let tile = job.tile.get_or_init(|| Arc::new(bake::bake(grid, job.key, &job.parts)));
            cache::keep(job.hash, tile.clone());
        }
    };
    let wanted = missing.len() / TILES_PER_THREAD;
    if wanted < 2 {
        return work();
    }
    std::thread::scope(|scope| {
        for _ in 1..std::thread::available_parallelism().map_or(1, usize::from).min(wanted) {
            // If the system gives no thread, this one does that share too.
            _ = std::thread::Builder::new().name("navigation".into()).spawn_scoped(scope, work);
        }
        work();
    });
}

/// The tiles that an exported game is given, so that it need not bake them.
#[derive(Default)]
pub struct ShippedTiles(cache::Tiles);

impl ShippedTiles {
    pub fn add(&mut self, builder: &Builder) {
        for &key in builder.parts.keys() {
            self.0.insert(builder.job(key).hash, builder.surface.tile(key).cloned().unwrap_or_default());
        }
    }

    /// What [`use_shipped_tiles`] reads, unless there are no tiles.
    pub fn to_bytes(&self) -> Option<Vec<u8>> {
        (!self.0.is_empty()).then(|| cache::write(&self.0))
    }
}
