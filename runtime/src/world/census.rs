//! Counts of entities and components.

use super::{EntityKey, World};

#[derive(Clone, Copy, Default)]
pub(crate) struct Census {
    pub entities: usize,
    pub components: usize,
}

impl Census {
    /// Takes the number of components of each entity.
    pub fn of(entities: impl Iterator<Item = usize>) -> Self {
        entities.fold(Self::default(), |sum, components| sum + Self { entities: 1, components })
    }
}

impl std::ops::Add for Census {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { entities: self.entities + other.entities, components: self.components + other.components }
    }
}

/// Neither count goes below zero.
impl std::ops::Sub for Census {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self {
            entities: self.entities.saturating_sub(other.entities),
            components: self.components.saturating_sub(other.components),
        }
    }
}

impl World {
    /// All that has not been freed, apart from the three hidden entities.
    pub(crate) fn census(&self) -> Census {
        Census { entities: self.entities.len().saturating_sub(3), components: self.components.len() }
    }

    pub(crate) fn census_of_subtree(&self, top: EntityKey) -> Census {
        Census::of(self.subtree(top).map(|key| self[key].components.len()))
    }
}
