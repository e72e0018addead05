//! Reading and changing one field of a running game.

use super::history::addressed;
use crate::base::{FieldEdit, PathStep, inner_value, replaced};
use cuelight_runtime::components::Component;
use cuelight_runtime::engine::{Edit, Engine};
use cuelight_runtime::schema::{Record, Value};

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
