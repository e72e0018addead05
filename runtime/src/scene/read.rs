//! Reads the structure of a scene: entities, components and prefab instances.

use super::{Addition, ComponentDef, EntityDef, Instance, Override, Removal, SceneDef, comments};
use crate::base::{Code, Problem, Source, suggest};
use crate::components::{ComponentInfo, EntityProps};
use crate::files::ron::outline::Node;
use crate::files::ron::read::{
    Key, List, Seen, Struct, address, check_version, checked_id, next_field, next_key, next_value, push_exact,
    read_file,
};
use crate::files::ron::skip_blank;
use crate::schema::{FieldType, Id, Kind, Value};
use crate::world::MAX_DEPTH;
use rustc_hash::FxHashSet;
use serde::de::{self, DeserializeSeed, Deserializer, EnumAccess, Error as _, MapAccess, VariantAccess, Visitor};
use std::fmt;
use std::sync::Arc;

/// Whether the text means to be a scene, however broken. A project may hold other RON files.
pub fn is_scene(text: &str) -> bool {
    skip_blank(text).strip_prefix("Scene").is_some_and(|rest| skip_blank(rest).starts_with('('))
}

pub fn read_scene(source: Arc<Source>) -> Result<SceneDef, Problem> {
    let entities = read_file(&source, Struct("Scene", SceneVisitor(Context { text: &source.text, depth: 0 })))?;
    let mut scene = SceneDef { source, comments: Vec::new(), entities };
    check_ids(&mut scene)?;
    comments::attach(&mut scene);
    Ok(scene)
}

/// An entity's id must be unique in its file, and a component's on its entity.
fn check_ids(scene: &mut SceneDef) -> Result<(), Problem> {
    let source = scene.source.clone();
    let mut entity_ids = FxHashSet::default();
    let mut first_repeat = None;
    scene.for_each_entity(&mut |entity| {
        if let Some(id) = &entity.id
            && !entity_ids.insert(id.clone())
        {
            first_repeat.get_or_insert_with(|| (id.clone(), Node::of_fields(&source.text, entity.offset)));
        }
        let mut component_ids = FxHashSet::default();
        for component in &entity.components {
            if let Some(id) = &component.id
                && !component_ids.insert(id)
            {
                first_repeat.get_or_insert_with(|| (id.clone(), Node::of_value(&source.text, component.offset)));
            }
        }
    });
    let Some((id, owner)) = first_repeat else { return Ok(()) };
    let message =
        format!("the id {id:?} is used twice, as after copy and paste; delete this one, and saving will add a new one");
    Err(source.problem(Code::DuplicateId, owner.nearest(&["id"]).span.start, message))
}

/// The text being read, and the number of entities that are open.
#[derive(Clone, Copy)]
struct Context<'de> {
    text: &'de str,
    depth: usize,
}

impl<'de> Context<'de> {
    fn offset_of(self, key: Option<&&str>) -> usize {
        key.map_or(0, |key| key.as_ptr().addr().saturating_sub(self.text.as_ptr().addr()))
    }

    fn entities(self) -> List<Struct<EntityVisitor<'de>>> {
        List(Struct("Entity", EntityVisitor(Self { depth: self.depth + 1, ..self })))
    }
}

fn unknown<'a, E: de::Error>(owner: &str, key: &str, known: impl IntoIterator<Item = &'a str>) -> E {
    E::custom(format!("{owner} has no field `{key}`; {}", suggest(key, known)))
}

fn next<'de, T: FieldType, A: MapAccess<'de>>(map: &mut A, name: &str) -> Result<T, A::Error> {
    T::from_value(next_value(map, name, &T::kind())?).ok_or_else(|| A::Error::custom(format!("`{name}` is wrong")))
}

fn next_id<'de, A: MapAccess<'de>>(map: &mut A, name: &str) -> Result<Id, A::Error> {
    checked_id(&next::<String, A>(map, name)?)
}

struct SceneVisitor<'de>(Context<'de>);

impl<'de> Visitor<'de> for SceneVisitor<'de> {
    type Value = Vec<EntityDef>;
    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a scene")
    }
    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut entities = Vec::new();
        let mut seen = Seen::new();
        while let Some(key) = next_key(&mut map, &mut seen)? {
            match key {
                "version" => check_version(&mut map)?,
                "entities" => entities = map.next_value_seed(self.0.entities())?,
                _ => return Err(unknown("a scene", key, ["version", "entities"])),
            }
        }
        Ok(entities)
    }
}

#[derive(Clone, Copy)]
struct EntityVisitor<'de>(Context<'de>);

impl<'de> Visitor<'de> for EntityVisitor<'de> {
    type Value = EntityDef;
    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an entity")
    }
    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<EntityDef, A::Error> {
        let context = self.0;
        if context.depth > MAX_DEPTH {
            return Err(A::Error::custom(format!("entities nest more than {MAX_DEPTH} deep here; flatten the tree")));
        }
        let mut entity = EntityDef::default();
        let mut instance = Instance::default();
        let mut seen = Seen::new();
        let differences = |kind| List(Struct("", DifferenceVisitor(context, kind)));
        let props = EntityProps::schema();
        while let Some(key) = next_key(&mut map, &mut seen)? {
            match key {
                "id" => entity.id = Some(next_id(&mut map, key)?),
                "components" => entity.components = map.next_value_seed(List(ComponentSeed(context)))?,
                "children" => entity.children = map.next_value_seed(context.entities())?,
                "prefab" => instance.prefab = next(&mut map, key)?,
                "overrides" | "added" | "removed" => {
                    for difference in map.next_value_seed(differences(key))? {
                        difference.add_to(key, &mut instance);
                    }
                }
                _ if props.iter().any(|field| field.name == key) => {
                    entity.fields.push(next_field(&mut map, props, key)?)
                }
                _ => {
                    let structure = ["id", "components", "children", "prefab", "overrides", "added", "removed"];
                    return Err(unknown("an entity", key, props.iter().map(|field| &*field.name).chain(structure)));
                }
            }
        }
        entity.offset = context.offset_of(seen.first());
        entity.fields.shrink_to_fit();
        entity.instance = (!instance.is_empty()).then(|| Box::new(instance));
        Ok(entity)
    }
}

/// One item of `overrides`, `added` or `removed`.
#[derive(Default)]
struct Difference {
    offset: usize,
    target: Id,
    component: Option<Id>,
    field: String,
    value: Option<Value>,
    components: Vec<ComponentDef>,
    children: Vec<EntityDef>,
}

impl Difference {
    fn add_to(self, list: &str, instance: &mut Instance) {
        let Self { offset, target, component, field, value, components, children } = self;
        match (list, value) {
            (_, Some(value)) => instance.overrides.push(Override { offset, target, component, field, value }),
            ("added", _) => instance.added.push(Addition { offset, target, components, children }),
            _ => instance.removed.push(Removal { offset, target, component }),
        }
    }
}

#[derive(Clone, Copy)]
struct DifferenceVisitor<'de>(Context<'de>, &'de str);

impl<'de> Visitor<'de> for DifferenceVisitor<'de> {
    type Value = Difference;
    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a difference from the prefab")
    }
    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Difference, A::Error> {
        let Self(context, list) = self;
        let (allowed, required): (&[&str], &[&str]) = match list {
            "overrides" => (&["target", "component", "field", "value"], &["target", "field", "value"]),
            "added" => (&["target", "components", "children"], &["target"]),
            _ => (&["target", "component"], &["target"]),
        };
        let mut it = Difference::default();
        let mut seen = Seen::new();
        while let Some(key) = next_key(&mut map, &mut seen)? {
            match key {
                _ if !allowed.contains(&key) => {
                    return Err(unknown(&format!("an item of `{list}`"), key, allowed.iter().copied()));
                }
                "target" => it.target = address(&next::<Vec<String>, A>(&mut map, key)?)?,
                "component" => it.component = Some(next_id(&mut map, key)?),
                "field" => it.field = next(&mut map, key)?,
                "value" => it.value = Some(next_value(&mut map, key, &Kind::Any)?),
                "components" => it.components = map.next_value_seed(List(ComponentSeed(context)))?,
                _ => it.children = map.next_value_seed(context.entities())?,
            }
        }
        match required.iter().find(|key| !seen.contains(key)) {
            Some(key) => {
                Err(A::Error::custom(format!("this item of `{list}` has no `{key}`; add one, or delete the item")))
            }
            None => Ok(Difference { offset: context.offset_of(seen.first()), ..it }),
        }
    }
}

#[derive(Clone, Copy)]
struct ComponentSeed<'de>(Context<'de>);

impl<'de> DeserializeSeed<'de> for ComponentSeed<'de> {
    type Value = ComponentDef;
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<ComponentDef, D::Error> {
        deserializer.deserialize_enum("", &[], self)
    }
}

impl<'de> Visitor<'de> for ComponentSeed<'de> {
    type Value = ComponentDef;
    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a component")
    }
    fn visit_enum<A: EnumAccess<'de>>(self, data: A) -> Result<ComponentDef, A::Error> {
        let (Key(kind), body) = data.variant()?;
        let component =
            ComponentDef { kind: kind.to_owned(), offset: self.0.offset_of(Some(&kind)), ..Default::default() };
        body.struct_variant(&[], ComponentFields(component))
    }
}

struct ComponentFields(ComponentDef);

impl<'de> Visitor<'de> for ComponentFields {
    type Value = ComponentDef;
    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a component's fields")
    }
    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<ComponentDef, A::Error> {
        let mut component = self.0;
        let mut seen = Seen::new();
        let info = ComponentInfo::find(&component.kind);
        while let Some(key) = next_key(&mut map, &mut seen)? {
            let field = match (key, info) {
                ("id", _) => {
                    component.id = Some(next_id(&mut map, key)?);
                    continue;
                }
                (_, Some(info)) => next_field(&mut map, (info.fields)(), key)?,
                (_, None) => (key.to_owned().into(), next_value(&mut map, key, &Kind::Any)?),
            };
            push_exact(&mut component.fields, field);
        }
        component.fields.shrink_to_fit();
        Ok(component)
    }
}
