//! One version of a scene, with each entity under a key that is the same in the other versions.

use cuelight_runtime::base::Result;
use cuelight_runtime::components::{ComponentInfo, EntityProps};
use cuelight_runtime::scene::{ComponentDef, EntityDef, SceneDef};
use cuelight_runtime::schema::{Field, Fields, Id, Value, lookup};
use rustc_hash::FxHashMap;

/// An id, or for something that the base has no id for, a stand-in that is made of its place and its name.
pub(super) type Key = Id;

/// Parts the pieces of a stand-in. No id has it.
const SEPARATOR: char = '\0';

pub(super) fn is_stand_in(key: &Key) -> bool {
    key.contains(SEPARATOR)
}

/// A list of children.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Place {
    /// Empty for the top level.
    pub parent: Key,
    /// The part of the parent's prefab or model that the children have been added to.
    pub target: Option<Id>,
}

#[derive(Clone, PartialEq)]
pub(super) struct Part {
    pub key: Key,
    /// The part of the entity's prefab or model that the component has been added to.
    pub target: Option<Id>,
    pub kind: String,
    pub fields: Fields,
}

/// The target, the component and the field of an override.
pub(super) type Overridden = (Id, Option<Id>, String);

/// All of an entity but its place and its children. Fields are sorted, and have no defaults among them.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Content {
    pub comments: Vec<String>,
    pub fields: Fields,
    pub prefab: String,
    pub overrides: Vec<(Overridden, Value)>,
    pub removed: Vec<(Id, Option<Id>)>,
    pub components: Vec<Part>,
}

impl Content {
    pub fn name(&self) -> &str {
        let unnamed = if self.prefab.is_empty() { "Entity" } else { &self.prefab };
        lookup(&self.fields, "name").and_then(Value::as_text).unwrap_or(unnamed)
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        let fields = self.components.iter().flat_map(|part| &part.fields).map(|(_, value)| value);
        fields.chain(self.overrides.iter().map(|(_, value)| value))
    }
}

pub(super) struct Node {
    pub place: Place,
    pub content: Content,
}

#[derive(Default)]
pub(super) struct Flat {
    pub comments: Vec<String>,
    pub nodes: FxHashMap<Key, Node>,
    /// Parents come before their children.
    pub in_order: Vec<Key>,
    children: FxHashMap<Place, Vec<Key>>,
    /// The ids that this version has given to what the base had none for.
    pub given_ids: FxHashMap<Key, Id>,
    /// In the base: how many without ids share each place and name.
    namesakes: FxHashMap<String, usize>,
}

pub(super) fn schema_of(kind: &str) -> &'static [Field] {
    ComponentInfo::find(kind).map_or(&[], |info| (info.fields)())
}

fn normalized(mut fields: Fields, schema: &[Field]) -> Fields {
    fields.retain(|(name, value)| !schema.iter().any(|field| field.name == *name && field.default == *value));
    for (_, value) in &mut fields {
        if let Value::Map(entries) = value {
            entries.sort_by(|a, b| a.0.cmp(&b.0));
        }
    }
    fields.sort_by(|a, b| a.0.cmp(&b.0));
    fields
}

impl Flat {
    /// `base` is `None` for the base itself. `side` keeps what each side adds without an id apart.
    pub fn new(scene: SceneDef, base: Option<&Self>, side: &str) -> Result<Self> {
        let mut reader = Reader { flat: Self { comments: scene.comments, ..Self::default() }, base, side };
        reader.add_entities(scene.entities, Place::default())?;
        Ok(reader.flat)
    }

    pub fn children(&self, place: &Place) -> &[Key] {
        self.children.get(place).map_or(&[], |keys| keys)
    }
}

struct Reader<'a> {
    flat: Flat,
    base: Option<&'a Flat>,
    side: &'a str,
}

/// An entity or a component that needs a key.
struct Item {
    id: Option<Id>,
    /// Whether the base has its id.
    is_known: bool,
    /// An entity's name or a component's kind.
    name: String,
}

impl Reader<'_> {
    /// Fails if it cannot be told which of several namesakes without ids is which.
    fn keys(&mut self, place: &Place, items: Vec<Item>) -> Result<Vec<Key>> {
        let target = place.target.as_deref().unwrap_or("/");
        let mut counts: FxHashMap<String, usize> = FxHashMap::default();
        let mut keys = Vec::new();
        for Item { id, is_known, name } in items {
            if is_known && let Some(id) = id {
                keys.push(id);
                continue;
            }
            let group = [&place.parent, target, &name].join(&SEPARATOR.to_string());
            let is_in_base = self.base.is_none_or(|base| base.namesakes.contains_key(&group));
            let count = counts.entry(group.clone()).or_default();
            *count += 1;
            let side = if is_in_base { "" } else { self.side };
            let stand_in = Key::from(format!("{group}{SEPARATOR}{count}{side}"));
            match id {
                Some(id) if !is_in_base => keys.push(id),
                id => {
                    self.flat.given_ids.extend(id.map(|id| (stand_in.clone(), id)));
                    keys.push(stand_in);
                }
            }
        }
        let Some(base) = self.base else {
            self.flat.namesakes.extend(counts);
            return Ok(keys);
        };
        if counts.iter().any(|(group, count)| base.namesakes.get(group).is_some_and(|before| before != count)) {
            return Err("it has entities or components with one name and no ids, which `cuelight fmt` adds".into());
        }
        Ok(keys)
    }

    fn add_entities(&mut self, entities: Vec<EntityDef>, place: Place) -> Result {
        let item = |entity: &EntityDef| Item {
            id: entity.id.clone(),
            is_known: entity.id.as_ref().is_some_and(|id| self.base.is_none_or(|base| base.nodes.contains_key(id))),
            name: format!("entity {}", entity.name()),
        };
        let items = entities.iter().map(item).collect();
        let keys = self.keys(&place, items)?;
        for (entity, key) in entities.into_iter().zip(keys) {
            self.flat.children.entry(place.clone()).or_default().push(key.clone());
            self.add_entity(entity, key, place.clone())?;
        }
        Ok(())
    }

    fn add_entity(&mut self, entity: EntityDef, key: Key, place: Place) -> Result {
        self.flat.in_order.push(key.clone());
        let instance = entity.instance.map(|instance| *instance).unwrap_or_default();
        // What an instance leaves out comes from its prefab, so its defaults mean something.
        let schema = if instance.prefab.is_empty() { EntityProps::schema() } else { &[] };
        let overrides = instance.overrides.into_iter().map(|it| ((it.target, it.component, it.field), it.value));
        let mut content = Content {
            comments: entity.comments,
            fields: normalized(entity.fields, schema),
            prefab: instance.prefab,
            overrides: overrides.collect(),
            removed: instance.removed.into_iter().map(|it| (it.target, it.component)).collect(),
            components: Vec::new(),
        };
        let mut lists = vec![(None, entity.components, entity.children)];
        for addition in instance.added {
            let target = Some(addition.target);
            match lists.iter_mut().find(|list| list.0 == target) {
                Some((_, components, children)) => {
                    components.extend(addition.components);
                    children.extend(addition.children);
                }
                None => lists.push((target, addition.components, addition.children)),
            }
        }
        for (target, components, children) in lists {
            let inside = Place { parent: key.clone(), target };
            content.components.extend(self.parts(components, &inside)?);
            self.add_entities(children, inside)?;
        }
        self.flat.nodes.insert(key, Node { place, content });
        Ok(())
    }

    fn parts(&mut self, components: Vec<ComponentDef>, place: &Place) -> Result<Vec<Part>> {
        let is_known = |id: &Id| {
            let Some(base) = self.base else { return true };
            base.nodes.get(&place.parent).is_some_and(|node| node.content.components.iter().any(|part| part.key == *id))
        };
        let item = |it: &ComponentDef| Item {
            id: it.id.clone(),
            is_known: it.id.as_ref().is_some_and(is_known),
            name: it.kind.clone(),
        };
        let items = components.iter().map(item).collect();
        let keys = self.keys(place, items)?;
        let part = |(component, key): (ComponentDef, Key)| {
            let fields = normalized(component.fields, schema_of(&component.kind));
            Part { key, target: place.target.clone(), kind: component.kind, fields }
        };
        Ok(components.into_iter().zip(keys).map(part).collect())
    }
}
