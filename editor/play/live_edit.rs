//! Reading and changing one field of a running game.

use crate::field_edit::{FieldEdit, Inner, inner_value, replaced};
use cuelight_runtime::components::Component;
use cuelight_runtime::game::{Edit, Engine};
use cuelight_runtime::schema::{EntityRef, Record, Value};

/// The value now, and whether it is one of a script's own.
pub(super) fn read(engine: &Engine, entity: &str, component: Option<usize>, field: &str) -> Option<(Value, bool)> {
    let world = engine.world();
    let entity = world.by_id(entity)?;
    let Some(index) = component else { return Some((world.props(entity).get(field)?, false)) };
    let key = *world[entity].components().get(index)?;
    match &world[key].data {
        Component::Script(_) if field != "enabled" => {
            Some((engine.script_fields(key).into_iter().find(|it| it.name == field)?.default, true))
        }
        data => Some((data.record().get(field)?, false)),
    }
}

/// The edit in the engine's terms. It goes into a script's tables, since those must stay the same tables.
pub(super) fn resolve(engine: &Engine, edit: &FieldEdit) -> Option<Edit> {
    let (mut old, is_own) = read(engine, &edit.entity, edit.component, &edit.field)?;
    let (mut path, mut rest) = (vec![edit.field.clone()], &edit.path[..]);
    while let (true, Value::Map(_), [inner @ Inner::Name(name), further @ ..]) = (is_own, &old, rest) {
        path.push(name.clone());
        (old, rest) = (inner_value(&old, inner)?, further);
    }
    let mut value = replaced(&old, rest, &edit.value)?;
    value.map_entities(&mut |reference| match reference {
        EntityRef::Live(key) => Some(EntityRef::Address(engine.world().get(*key)?.id.clone())),
        address => Some(address.clone()),
    });
    Some(Edit { entity: edit.entity.clone(), component: edit.component, path, value })
}
