//! Pasting and reordering whole components.

use super::SceneDocument;
use super::entity_edits::{EntityEdits, own_lists};
use super::fields::component_def;
use super::tree::addition_to;
use cuelight_runtime::base::Result;
use cuelight_runtime::components::Component;
use cuelight_runtime::schema::Id;

impl SceneDocument {
    /// Adds a component exactly as it is, where [`Self::add_component`] would fit it to each entity.
    pub fn paste_component(&mut self, addresses: &[Id], component: &Component) -> Result {
        let mut changed = EntityEdits::new(self);
        for address in addresses {
            match changed.of(address)? {
                (def, "") => def.components.push(component_def(component)),
                (def, target) => addition_to(def, target).components.push(component_def(component)),
            }
        }
        self.commit_edits(&*format!("Paste {}", component.kind()), changed.into_edits())
    }

    /// Swaps each component, given as its entity and its index, with the one `step` places from it, if there is one.
    pub fn move_components(&mut self, components: &[(Id, usize)], step: isize) -> Result {
        let mut changed = EntityEdits::new(self);
        for (address, index) in components {
            let moved = self.component_at(address, *index)?;
            let neighbour = index.checked_add_signed(step).and_then(|index| self.component_at(address, index).ok());
            let Some(neighbour) = neighbour else { continue };
            let (def, target) = changed.of(address)?;
            let place = own_lists(def, target).find_map(|list| {
                let from = list.iter().position(|it| it.id == moved.id)?;
                let to = list.iter().position(|it| it.id == neighbour.id)?;
                Some((list, from, to))
            });
            let (list, from, to) = place.ok_or("a prefab's own components come first; change their order there")?;
            list.swap(from, to);
        }
        self.commit_edits("Move component", changed.into_edits())
    }
}
