//! Takes destroyed entities out of the world for good.

use super::{ComponentKey, EntityKey, REMEMBERED_DEAD, World};
use crate::base::PackedKey;
use slotmap::SlotMap;

/// Something to be freed.
pub(crate) enum Garbage {
    Entity(EntityKey),
    Component(ComponentKey),
}

/// Empties a slot. One that has been used as often as a handle can count is never used again, so that an old handle
/// cannot come to mean something new.
pub(super) fn vacate<K: PackedKey, V>(arena: &mut SlotMap<K, V>, key: K) -> Option<V> {
    if key.is_last_in_slot() { arena.detach(key) } else { arena.remove(key) }
}

impl World {
    /// Whether something has been made that scripts cannot refer to.
    pub(crate) fn is_out_of_handles(&self) -> bool {
        self.is_out_of_handles
    }

    /// Frees a destroyed entity, keeping its name for errors.
    pub fn free(&mut self, key: EntityKey) {
        for group in std::mem::take(&mut self.entities[key].groups) {
            self.set_in_group(key, &group, false);
        }
        self.unindex_name(key);
        let Some(entity) = vacate(&mut self.entities, key) else { return };
        self.transforms.remove(key);
        self.sibling_indices.get_mut().remove(&key);
        self.note_change(key);
        for &component in &entity.components {
            self.free_component(component);
        }
        if self.by_id.get(&entity.id) == Some(&key) {
            self.by_id.remove(&entity.id);
        }
        self.dead.insert(key, (entity.name, entity.destroyed.unwrap_or_default()));
        self.dead_order.push_back(key);
        if self.dead_order.len() > REMEMBERED_DEAD
            && let Some(oldest) = self.dead_order.pop_front()
        {
            self.dead.remove(&oldest);
        }
    }

    /// Frees many things in order. Each entity's list of components is gone through once, however many it loses.
    pub(crate) fn free_all(&mut self, garbage: Vec<Garbage>) {
        let mut owners = Vec::new();
        for item in garbage {
            match item {
                Garbage::Component(key) => owners.extend(self.remove_component(key)),
                Garbage::Entity(key) if self.get(key).is_some() => self.free(key),
                Garbage::Entity(_) => {}
            }
        }
        owners.retain(|&key| self.get(key).is_some());
        owners.sort_unstable();
        owners.dedup();
        for key in owners {
            self.entities[key].components.retain(|component| self.components.contains_key(*component));
        }
    }
}
