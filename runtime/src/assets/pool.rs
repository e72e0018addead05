//! Shares equal content between files, since each piece of a kit often holds the same picture.

use rustc_hash::FxHashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError, Weak};

/// One copy of each value that is in use anywhere in the program. It keeps none alive.
pub(super) struct Pool<T>(LazyLock<Mutex<Table<T>>>);

struct Table<T> {
    by_hash: FxHashMap<u32, Weak<T>>,
    /// With this many entries, the dead ones are dropped.
    sweep_at: usize,
}

impl<T> Pool<T> {
    pub const fn new() -> Self {
        Self(LazyLock::new(|| Mutex::new(Table { by_hash: FxHashMap::default(), sweep_at: 0 })))
    }

    /// The copy of `value` that is in use already, or else `value` itself.
    pub fn share(&self, hash: u32, value: T, are_equal: impl Fn(&T, &T) -> bool) -> Arc<T> {
        let mut table = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = table.by_hash.get(&hash).and_then(Weak::upgrade)
            && are_equal(&known, &value)
        {
            return known;
        }
        if table.by_hash.len() >= table.sweep_at {
            table.by_hash.retain(|_, value| value.strong_count() > 0);
            table.sweep_at = (table.by_hash.len() * 2).max(64);
        }
        let value = Arc::new(value);
        table.by_hash.insert(hash, Arc::downgrade(&value));
        value
    }
}
