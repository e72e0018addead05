//! A scene as its file holds it: only the fields that were written, and prefab instances unexpanded.

use crate::base::Source;
use crate::components::EntityProps;
use crate::schema::{Fields, Id, Value, lookup};
use std::sync::Arc;

#[derive(Clone, Debug, Default)]
pub struct SceneDef {
    pub source: Arc<Source>,
    /// Comments that belong to no entity.
    pub comments: Vec<String>,
    pub entities: Vec<EntityDef>,
}

#[derive(Clone, Debug, Default)]
pub struct EntityDef {
    pub id: Option<Id>,
    /// The byte offset of its first field in the file.
    pub offset: usize,
    pub comments: Vec<String>,
    /// The fields of [`EntityProps`] that are written. An instance takes the others from its prefab.
    pub fields: Fields,
    pub instance: Option<Box<Instance>>,
    pub components: Vec<ComponentDef>,
    pub children: Vec<EntityDef>,
}

#[derive(Clone, Debug, Default)]
pub struct ComponentDef {
    pub id: Option<Id>,
    pub offset: usize,
    /// May be a kind that this build does not know.
    pub kind: String,
    pub fields: Fields,
}

/// How an entity differs from its prefab or its model. Targets are addresses inside those.
#[derive(Clone, Debug, Default)]
pub struct Instance {
    /// Empty if the entity only has a model.
    pub prefab: String,
    pub overrides: Vec<Override>,
    pub added: Vec<Addition>,
    pub removed: Vec<Removal>,
}

#[derive(Clone, Debug)]
pub struct Override {
    pub offset: usize,
    pub target: Id,
    /// The id of the component whose field is set. With none, the field is the entity's own.
    pub component: Option<Id>,
    pub field: String,
    pub value: Value,
}

#[derive(Clone, Debug)]
pub struct Addition {
    pub offset: usize,
    pub target: Id,
    pub components: Vec<ComponentDef>,
    pub children: Vec<EntityDef>,
}

#[derive(Clone, Debug)]
pub struct Removal {
    pub offset: usize,
    pub target: Id,
    /// The id of the component to remove. With none, the whole entity is removed.
    pub component: Option<Id>,
}

/// Fifty random bits, so that two branches never mint the same id.
pub fn new_id() -> Id {
    const ALPHABET: &[u8; 32] = b"23456789abcdefghijkmnpqrstuvwxyz";
    (0..10).map(|_| char::from(ALPHABET[fastrand::usize(..32)])).collect::<String>().into()
}

impl SceneDef {
    /// Visits every entity, parents first, those added to instances too.
    pub fn for_each_entity(&mut self, visit: &mut dyn FnMut(&mut EntityDef)) {
        for entity in &mut self.entities {
            entity.visit_subtree(visit);
        }
    }

    /// Gives an id to each entity and component that has none. Returns whether there was any.
    pub fn add_missing_ids(&mut self) -> bool {
        let mut was_missing = false;
        let mut fill = |id: &mut Option<Id>| {
            was_missing |= id.is_none();
            id.get_or_insert_with(new_id);
        };
        self.for_each_entity(&mut |entity| {
            fill(&mut entity.id);
            let added = entity.instance.iter_mut().flat_map(|instance| &mut instance.added);
            for component in entity.components.iter_mut().chain(added.flat_map(|addition| &mut addition.components)) {
                fill(&mut component.id);
            }
        });
        was_missing
    }
}

impl Instance {
    pub fn is_empty(&self) -> bool {
        self.prefab.is_empty() && self.overrides.is_empty() && self.added.is_empty() && self.removed.is_empty()
    }
}

impl EntityDef {
    pub fn prefab(&self) -> Option<&str> {
        Some(&*self.instance.as_ref()?.prefab).filter(|path| !path.is_empty())
    }

    /// The entity's differences from its prefab or model. An empty set is made if it has none.
    pub fn differences(&mut self) -> &mut Instance {
        self.instance.get_or_insert_default()
    }

    /// Visits this entity and all under it, parents first.
    pub fn visit_subtree(&mut self, visit: &mut dyn FnMut(&mut EntityDef)) {
        visit(self);
        let added = self.instance.iter_mut().flat_map(|instance| &mut instance.added);
        for child in added.flat_map(|addition| &mut addition.children).chain(&mut self.children) {
            child.visit_subtree(visit);
        }
    }

    pub fn name(&self) -> String {
        lookup(&self.fields, "name").and_then(Value::as_text).map_or_else(|| EntityProps::default().name, str::to_owned)
    }
}
