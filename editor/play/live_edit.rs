//! Reading and changing one field of a running game, and remembering the changes.

use super::history::addressed;
use crate::base::{FieldEdit, PathStep, inner_value, replaced};
use cuelight_runtime::components::Component;
use cuelight_runtime::engine::{Edit, Engine};
use cuelight_runtime::schema::{Id, Record, Value};
use cuelight_runtime::world::World;
use rustc_hash::FxHashMap;

/// A change that the designer made to the running game.
#[derive(Clone, Debug)]
pub struct LiveEdit {
    pub edit: FieldEdit,
    /// Finds the component in the scene's document, where its index may differ.
    pub component_id: Option<Id>,
    pub entity_path: String,
    /// The frame in which it was made. It has none while it waits to be made again, after the run has been rewound.
    pub frame: Option<u32>,
}

/// The designer's changes to one run, with only the latest for each value.
#[derive(Default)]
pub struct LiveEdits(Vec<LiveEdit>);

impl LiveEdits {
    pub(super) fn record(&mut self, edits: &[FieldEdit], world: &World, frame: u32) {
        let mut by_entity: FxHashMap<&Id, Vec<&FieldEdit>> = FxHashMap::default();
        for edit in edits {
            by_entity.entry(&edit.entity).or_default().push(edit);
        }
        let is_replaced = |old: &FieldEdit| {
            by_entity.get(&old.entity).is_some_and(|newer| newer.iter().any(|edit| edit.replaces(old)))
        };
        self.0.retain(|old| !is_replaced(&old.edit));
        for edit in edits {
            let Some(key) = world.by_id(&edit.entity) else { continue };
            let component_id = edit.component.and_then(|index| world[*world[key].components().get(index)?].id.clone());
            self.0.push(LiveEdit {
                edit: edit.clone(),
                component_id,
                entity_path: world.path(key),
                frame: Some(frame),
            });
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &LiveEdit> {
        self.0.iter()
    }

    /// Notes that the run has been cut off after a frame, and so no longer has the edits that were made later.
    pub fn rewind_to(&mut self, frame: u32) {
        for edit in &mut self.0 {
            if edit.frame > Some(frame) {
                edit.frame = None;
            }
        }
    }

    /// Gives the edits that the run no longer has and `world` can take. The others go on waiting.
    pub(super) fn carry_over(&mut self, world: &World, frame: u32) -> Vec<FieldEdit> {
        let mut carried = Vec::new();
        for live in &mut self.0 {
            if live.frame.is_none()
                && let Some(edit) = live.retargeted(world)
            {
                live.frame = Some(frame);
                live.edit = edit.clone();
                carried.push(edit);
            }
        }
        carried
    }
}

impl LiveEdit {
    /// Such as "Level/Player  ·  speed = 6".
    pub fn label(&self) -> String {
        format!("{}  ·  {} = {}", self.entity_path, self.edit.field_path(), self.edit.value)
    }

    /// The same edit for the world of another frame, if that has its entity and its component.
    fn retargeted(&self, world: &World) -> Option<FieldEdit> {
        let key = world.by_id(&self.edit.entity)?;
        // An id that begins with `#` was made up by the game, and may go to another entity when the run differs.
        if self.edit.entity.starts_with('#') && world.path(key) != self.entity_path {
            return None;
        }
        let components = world[key].components();
        let component = match self.edit.component {
            None => None,
            Some(_) if self.component_id.is_some() => {
                Some(components.iter().position(|&component| world[component].id == self.component_id)?)
            }
            Some(index) if world[*components.get(index)?].id.is_none() => Some(index),
            Some(_) => return None,
        };
        Some(FieldEdit { component, ..self.edit.clone() })
    }
}

pub(super) struct LiveField {
    pub value: Value,
    /// Whether the field lives in a script's own table, and not in a component's record.
    is_in_script: bool,
}

pub(super) fn read(engine: &Engine, entity: &str, component: Option<usize>, field: &str) -> Option<LiveField> {
    let world = engine.world();
    let entity = world.by_id(entity)?;
    let Some(index) = component else {
        return Some(LiveField { value: world.props(entity).get(field)?, is_in_script: false });
    };
    let key = *world[entity].components().get(index)?;
    Some(match &world[key].data {
        Component::Script(_) if field != "enabled" => {
            let value = engine.script_fields(key).into_iter().find(|it| it.name == field)?.default;
            LiveField { value, is_in_script: true }
        }
        data => LiveField { value: data.record().get(field)?, is_in_script: false },
    })
}

/// Puts an edit in the engine's terms. Its path goes down into a script's nested tables, because replacing a table
/// would cut off whatever else refers to it.
pub(super) fn resolve(engine: &Engine, edit: &FieldEdit) -> Option<Edit> {
    let LiveField { value: mut old, is_in_script } = read(engine, &edit.entity, edit.component, &edit.field)?;
    let mut path = vec![edit.field.clone()];
    let mut rest = &edit.path[..];
    while is_in_script
        && matches!(old, Value::Map(_))
        && let [step @ PathStep::Name(name), further @ ..] = rest
    {
        path.push(name.clone());
        old = inner_value(&old, step)?;
        rest = further;
    }
    let mut value = replaced(&old, rest, &edit.value)?;
    value.map_entities(&mut addressed(&engine.world()));
    Some(Edit { entity: edit.entity.clone(), component: edit.component, path, value })
}
