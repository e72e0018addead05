//! Values as the user reads them.

use cuelight_runtime::schema::{EntityRef, Fields, Value};
use cuelight_runtime::world::World;

/// A value on one line, with entities by their names in `world`, and numbers to at most four decimals.
pub fn describe_value(value: &Value, world: &World) -> String {
    let named = |fields: &Fields| {
        let parts = fields.iter().map(|(name, value)| format!("{name}: {}", describe_value(value, world)));
        parts.collect::<Vec<_>>().join(", ")
    };
    match value {
        Value::Number(number) => short_number(*number),
        Value::Vector(vector) => format!("({})", vector.to_array().map(|it| short_number(it.into())).join(", ")),
        Value::Color(color) => color.to_string(),
        Value::Asset(path) => path.clone(),
        Value::Entity(EntityRef::Address(id)) => {
            world.by_id(id).map_or("a missing entity", |key| &world[key].name).to_owned()
        }
        Value::List(items) => {
            format!("[{}]", items.iter().map(|item| describe_value(item, world)).collect::<Vec<_>>().join(", "))
        }
        Value::Map(fields) | Value::Record(fields) => format!("({})", named(fields)),
        Value::Variant(name, Some(fields)) => format!("{name} ({})", named(fields)),
        other => other.to_string(),
    }
}

fn short_number(number: f64) -> String {
    // Adding zero turns -0 into 0.
    ((number * 1e4).round() / 1e4 + 0.0).to_string()
}
