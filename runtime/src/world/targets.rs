//! The entities and the components that an action names.

use super::{ComponentKey, EntityKey, World};
use crate::base::{Result, refuse, suggest};
use crate::components::ActionTarget;
use crate::schema::EntityRef;
use smallvec::{SmallVec, smallvec};

impl World {
    /// The entities that a target stands for. Only a group can be empty, or have several. They may have been destroyed.
    pub fn targets(
        &self,
        target: &ActionTarget,
        this: EntityKey,
        other: Option<EntityKey>,
    ) -> Result<SmallVec<[EntityKey; 1]>> {
        let found = match target {
            ActionTarget::This => Some(this),
            ActionTarget::Other => other,
            ActionTarget::Chosen { entity: Some(EntityRef::Live(key)) } => Some(*key),
            ActionTarget::Chosen { entity: Some(EntityRef::Address(id)) } => self.by_id(id),
            ActionTarget::Chosen { entity: None } => None,
            ActionTarget::Named { name } => {
                let under = self.get(this).and_then(|_| self.find_by_name(this, name));
                under.or_else(|| self.find_by_name(self.root, name))
            }
            ActionTarget::Group { group } => return Ok(self.group(group).into()),
        };
        match (found, target) {
            (Some(key), _) => Ok(smallvec![key]),
            (None, ActionTarget::Other) => refuse!(InvalidAction:
                "there is no other entity here, since only a trigger, a collision or an event brings one; choose \
                 another target"
            ),
            (None, ActionTarget::Named { name }) => {
                refuse!(InvalidAction: "no entity is named `{name}`; correct the name, or choose the entity")
            }
            (None, _) => refuse!(InvalidAction: "the entity that it needs is missing; choose one again"),
        }
    }

    /// An entity's components that go by a name, as [`Component::name`](crate::components::Component::name) gives it.
    pub fn components_named(&self, entity: EntityKey, name: &str) -> Result<SmallVec<[ComponentKey; 2]>> {
        let all = || self[entity].components().iter().copied().filter(|&key| !self[key].destroyed);
        let found: SmallVec<_> = all().filter(|&key| self[key].data.name() == name).collect();
        if found.is_empty() {
            let remedy = suggest(name, all().map(|key| self[key].data.name()));
            refuse!(MissingComponent: "{} has no component `{name}`; add one, or {remedy}", self[entity].name);
        }
        Ok(found)
    }
}
