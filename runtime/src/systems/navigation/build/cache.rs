//! The tiles that this process has baked, by a hash of all that each was made from.
//!
//! A tile from here is the one that baking would give, so the cache changes no run. It lets Play and replays use what
//! the Scene view has built, and an exported game use what was built for it.

use crate::systems::navigation::tile::Tile;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

/// It must go up whenever the same parts would give another tile, or tiles are written in another way.
const VERSION: u32 = 1;

/// When the recent tiles are this many, they become the older ones, and those are dropped.
const GENERATION: usize = super::MAX_TILES;

pub(super) type Tiles = BTreeMap<u64, Arc<Tile>>;

#[derive(Default)]
struct Cache {
    recent: FxHashMap<u64, Arc<Tile>>,
    older: FxHashMap<u64, Arc<Tile>>,
    /// Those of an exported game, which are never dropped.
    shipped: Tiles,
}

fn cache() -> MutexGuard<'static, Cache> {
    static CACHE: LazyLock<Mutex<Cache>> = LazyLock::new(Mutex::default);
    CACHE.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn find(hash: u64) -> Option<Arc<Tile>> {
    let cache = cache();
    cache.shipped.get(&hash).or_else(|| cache.recent.get(&hash)).or_else(|| cache.older.get(&hash)).cloned()
}

pub(super) fn keep(hash: u64, tile: Arc<Tile>) {
    let mut cache = cache();
    if cache.recent.len() >= GENERATION {
        cache.older = std::mem::take(&mut cache.recent);
    }
    cache.recent.insert(hash, tile);
}

pub(super) fn write(tiles: &Tiles) -> Vec<u8> {
    let list: Vec<(u64, &Tile)> = tiles.iter().map(|(&hash, tile)| (hash, &**tile)).collect();
    let body = postcard::to_stdvec(&list).unwrap_or_default();
    [&VERSION.to_le_bytes()[..], &crc32fast::hash(&body).to_le_bytes(), &body].concat()
}

/// Takes up the tiles that were packed into an exported game, and returns how many there are. Those of another
/// version, or with any damage, are passed over, and are baked when they are needed.
pub fn use_shipped_tiles(bytes: &[u8]) -> usize {
    let read = || {
        let (sum, body) = bytes.strip_prefix(&VERSION.to_le_bytes())?.split_first_chunk()?;
        if *sum != crc32fast::hash(body).to_le_bytes() {
            return None;
        }
        postcard::from_bytes::<Vec<(u64, Tile)>>(body).ok()
    };
    let tiles = read().unwrap_or_default();
    let count = tiles.len();
    cache().shipped.extend(tiles.into_iter().map(|(hash, tile)| (hash, Arc::new(tile))));
    count
}
