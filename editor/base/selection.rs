//! The selected entities.

use cuelight_runtime::schema::Id;
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// Entities in the order in which they were chosen. Some may be missing from the world that is shown.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selection(Arc<Members>);

#[derive(Debug, Default, PartialEq, Eq)]
struct Members {
    in_order: Vec<Id>,
    set: FxHashSet<Id>,
}

impl FromIterator<Id> for Selection {
    fn from_iter<T: IntoIterator<Item = Id>>(ids: T) -> Self {
        let mut set = FxHashSet::default();
        let in_order = ids.into_iter().filter(|id| set.insert(id.clone())).collect();
        Self(Arc::new(Members { in_order, set }))
    }
}

impl Selection {
    pub fn of(id: &Id) -> Self {
        [id.clone()].into_iter().collect()
    }

    pub fn ids(&self) -> &[Id] {
        &self.0.in_order
    }

    pub fn contains(&self, id: &str) -> bool {
        self.0.set.contains(id)
    }

    /// The entity that was chosen last.
    pub fn primary(&self) -> Option<&Id> {
        self.ids().last()
    }

    /// A copy without `id` if it is selected, and otherwise with it.
    pub fn toggled(&self, id: &Id) -> Self {
        if self.contains(id) {
            self.ids().iter().filter(|&other| other != id).cloned().collect()
        } else {
            self.ids().iter().chain([id]).cloned().collect()
        }
    }
}
