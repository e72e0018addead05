use cuelight_runtime::schema::Id;
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// Entities in the order in which they were chosen. It may name some that are not in the world on show.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selection(Arc<(Vec<Id>, FxHashSet<Id>)>);

impl FromIterator<Id> for Selection {
    fn from_iter<T: IntoIterator<Item = Id>>(ids: T) -> Self {
        let mut set = FxHashSet::default();
        let ids = ids.into_iter().filter(|id| set.insert(id.clone())).collect();
        Self(Arc::new((ids, set)))
    }
}

impl Selection {
    pub fn of(id: &Id) -> Self {
        [id.clone()].into_iter().collect()
    }

    pub fn ids(&self) -> &[Id] {
        &self.0.0
    }

    pub fn contains(&self, id: &str) -> bool {
        self.0.1.contains(id)
    }

    /// The one that was chosen last.
    pub fn primary(&self) -> Option<&Id> {
        self.ids().last()
    }

    pub fn toggled(&self, id: &Id) -> Self {
        let others = self.ids().iter().filter(|&other| other != id);
        others.chain((!self.contains(id)).then_some(id)).cloned().collect()
    }
}
