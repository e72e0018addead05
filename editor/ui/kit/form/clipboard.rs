//! Copying a value from one field to another.

use cuelight_runtime::base::has_extension;
use cuelight_runtime::schema::{Kind, Value};
use eframe::egui::{Context, Id};

fn id() -> Id {
    Id::unique("copied value")
}

/// Keeps a value for [`pasted`], and gives its text to other programs.
pub(super) fn copy(ctx: &Context, value: &Value) {
    ctx.copy_text(match value {
        Value::Text(text) | Value::Asset(text) => text.clone(),
        Value::Color(color) => color.to_string(),
        other => other.to_string(),
    });
    ctx.data_mut(|data| data.insert_temp(id(), value.clone()));
}

/// The copied value as a field of this kind would hold it, or why it cannot.
pub(super) fn pasted(ctx: &Context, kind: &Kind) -> Result<Value, String> {
    let copied = ctx.data(|data| data.get_temp::<Value>(id())).ok_or("Copy a value first.")?;
    let value = match (kind, copied) {
        (Kind::Any, _) => return Err("This value cannot be replaced.".into()),
        (Kind::Path(asset), Value::Text(path) | Value::Asset(path)) => {
            if !path.is_empty() && !has_extension(&path, asset.extensions()) {
                return Err(format!("This field takes a .{} file.", asset.extensions().join(" or .")));
            }
            Value::Text(path)
        }
        (_, value) => value,
    };
    kind.coerce(value).map_err(|error| format!("This field {error}."))
}
