//! Forms on the open project.

use crate::base::replaced;
use crate::ui::kit::form::{Effect, FieldAction, Form};
use crate::workspace::Workspace;
use cuelight_runtime::schema::{Field, Record, Value};
use eframe::egui::Ui;

/// A form whose fields can refer to the shown entities and to any of the project's files.
pub fn project_form<'a>(work: &'a Workspace, owner: &'a str) -> Form<'a> {
    Form::new(work.world(), &work.catalog().files, owner)
}

/// Shows one field of a record, and writes any change straight into the record.
pub fn edit_field(ui: &mut Ui, form: &Form, record: &mut dyn Record, field: &Field) {
    let old = record.get(&field.name).unwrap_or(Value::None);
    // One click must not throw away a whole map, such as the input actions.
    let may_reset = !matches!(old, Value::Map(_));
    let form = Form { effect: Effect::of(field, &[&*record], |record, name| record.get(name)), ..*form };
    let new = match form.field(ui, field, vec![old.clone()], may_reset) {
        Some(FieldAction::Set(path, part)) => replaced(&old, &path, &part),
        Some(FieldAction::Reset) => Some(field.default.clone()),
        _ => None,
    };
    if let Some(value) = new {
        // A value that the record refuses leaves the old one in place.
        _ = record.set(&field.name, value);
    }
}
