//! A scene as a flat list that a world can be filled from.

use crate::assets::ModelFile;
use crate::base::math::quat_to_euler;
use crate::base::{Code, EntityKey, Problem};
use crate::components::{Component, EntityProps, ModelPart};
use crate::schema::{EntityRef, Id, Value};
use crate::world::{Origin, Part, World};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// Parents come before their children, and siblings are in order.
#[derive(Debug, Default)]
pub struct Blueprint {
    pub entities: Vec<Planned>,
    /// The top entity of an instance has both the instance's address and the one inside the prefab.
    pub addresses: FxHashMap<Id, usize>,
    /// What is wrong with the scene's own structure: its prefabs, overrides, components and references.
    pub problems: IndexSet<Problem, FxBuildHasher>,
    /// What is wrong with the assets that it names.
    pub asset_problems: IndexSet<Problem, FxBuildHasher>,
}

#[derive(Debug, Default)]
pub struct Planned {
    pub parent: Option<usize>,
    pub depth: usize,
    pub address: Option<Id>,
    pub props: EntityProps,
    pub components: Vec<PlannedComponent>,
    /// The components that an instance has removed, which the editor names.
    pub removed_components: Vec<PlannedComponent>,
    /// Whether an instance has removed this entity, and so all that is under it.
    pub removed: bool,
}

#[derive(Debug)]
pub struct PlannedComponent {
    pub id: Option<Id>,
    pub data: Component,
    pub origin: Option<Origin>,
}

impl Blueprint {
    /// A blueprint with an entity for each of a model's nodes.
    pub fn of_model(model: &ModelFile, source: &str) -> Self {
        let mut entities: Vec<Planned> = Vec::new();
        for node in &model.nodes {
            let name = node.name.clone();
            let rest = &node.rest;
            let part = ModelPart {
                enabled: true,
                source: source.into(),
                node: name.clone(),
                weights: rest.weights.iter().map(|&it| it.into()).collect(),
            };
            entities.push(Planned {
                parent: node.parent,
                depth: node.parent.map_or(0, |parent| entities[parent].depth) + 1,
                props: EntityProps {
                    name,
                    position: rest.position,
                    rotation: quat_to_euler(rest.rotation),
                    scale: rest.scale,
                    ..EntityProps::default()
                },
                components: vec![PlannedComponent {
                    id: Some("part".into()),
                    data: Component::ModelPart(part),
                    origin: None,
                }],
                ..Planned::default()
            });
        }
        Self { entities, ..Self::default() }
    }

    pub fn top_count(&self) -> usize {
        self.entities.iter().filter(|entity| entity.parent.is_none()).count()
    }

    /// Makes the entities under `parent`, parents first, and points their references at each other.
    /// A scene's entities keep their addresses as ids; the copies of a prefab cannot.
    pub fn instantiate(&self, world: &mut World, parent: EntityKey, keep_ids: bool) -> Vec<EntityKey> {
        world.reserve(self.entities.len(), self.entities.iter().map(|planned| planned.components.len()).sum());
        // An entity that has been removed, or is under one that has, gets no key.
        let mut keys: Vec<Option<EntityKey>> = Vec::with_capacity(self.entities.len());
        for planned in &self.entities {
            let id = if keep_ids { planned.address.clone() } else { None };
            keys.push(match planned.parent.map_or(Some(parent), |index| keys[index]) {
                Some(parent) if !planned.removed => Some(world.create(parent, id, &planned.props)),
                _ => None,
            });
        }
        for (planned, key) in self.entities.iter().zip(&keys) {
            let Some(key) = *key else { continue };
            for component in &planned.components {
                let mut data = component.data.clone();
                data.record_mut().map_references(&mut |reference| match reference {
                    EntityRef::Address(address) => keys[*self.addresses.get(address)?].map(EntityRef::Live),
                    live => Some(live.clone()),
                });
                world.attach(key, component.id.clone(), data, component.origin.clone());
            }
        }
        keys.into_iter().flatten().collect()
    }

    pub(super) fn report_dangling_references(&mut self) {
        let exists = |address: &Id| self.addresses.contains_key(address);
        for component in self.entities.iter_mut().flat_map(|entity| &mut entity.components) {
            // Finding the field at fault copies every value, so it is left until there is a fault.
            let mut is_dangling = false;
            component.data.record_mut().map_references(&mut |reference| {
                is_dangling |= matches!(reference, EntityRef::Address(address) if !exists(address));
                Some(reference.clone())
            });
            if is_dangling && let Some(origin) = &component.origin {
                self.problems.extend(dangling_references(&component.data, origin, exists));
            }
        }
    }
}

/// A warning for each reference in a component to an address that no entity has.
pub fn dangling_references(component: &Component, origin: &Origin, exists: impl Fn(&Id) -> bool) -> Vec<Problem> {
    let mut problems = Vec::new();
    let mut check = |part: Part, value: &Value| {
        value.visit(&mut |value| {
            if let Value::Entity(EntityRef::Address(address)) = value
                && !exists(address)
            {
                let id = address.rsplit('/').next().unwrap_or_default();
                let message = format!("no entity has the id {id:?}, so this reference is empty; pick the entity again");
                problems.push(origin.problem_at_text(part, id, Code::DanglingReference, message).into_warning());
            }
        });
    };
    if let Component::Script(script) = component {
        for (name, value) in &script.properties {
            check(Part::Property(name), value);
        }
    } else {
        for (name, value) in &component.record().values() {
            check(Part::Field(name), value);
        }
    }
    problems
}
