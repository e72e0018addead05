//! Carries out what the user asked to do to a field.

use super::matching::FieldOwner;
use crate::base::{FieldEdit, PathStep, part_of};
use crate::documents::scene::FieldRef;
use crate::documents::{Action, Gesture};
use crate::play::history::Plot;
use crate::ui::kit::form::FieldAction;
use crate::ui::kit::format::sentence_case;
use crate::ui::shared::breakpoints::break_on_change;
use crate::workspace::{NamedField, Workspace};
use cuelight_runtime::engine::writes::{FieldPath, Owner, Whose};
use cuelight_runtime::schema::{Field, Value};

/// Edits go to all the `owners`. Applying to a prefab, breaking and plotting concern only the first.
pub(super) fn apply(work: &mut Workspace, owners: &[FieldOwner], field: &Field, action: FieldAction) {
    let Some(primary) = owners.first() else { return };
    let name = &*field.name;
    let edit = |owner: &FieldOwner, value: &Value| FieldEdit::new(&owner.entity, owner.component, name, value.clone());
    let undo_label = |verb: &str| format!("{verb} {}", sentence_case(name).to_lowercase());
    match action {
        FieldAction::Set(path, value) => {
            let edits = owners.iter().map(|owner| FieldEdit { path: path.clone(), ..edit(owner, &value) });
            work.set_fields(Action::in_gesture(undo_label("Set"), Gesture::Field(name.into())), edits.collect());
        }
        FieldAction::Append(path, added) => {
            let longer = |owner: &FieldOwner| {
                let Value::List(items) = part_of(work.shown_value(field_ref(owner, name))?, &path)? else {
                    return None;
                };
                Some(FieldEdit { path: path.clone(), ..edit(owner, &Value::List([items, added.clone()].concat())) })
            };
            let edits = owners.iter().filter_map(longer).collect();
            work.set_fields(Action::new(undo_label("Add to")), edits);
        }
        FieldAction::Reset => {
            let edits = owners.iter().map(|owner| FieldEdit { resets: true, ..edit(owner, &field.default) });
            work.set_fields(Action::new(undo_label("Reset")), edits.collect());
        }
        FieldAction::Revert => {
            let fields: Vec<_> = owners.iter().map(|owner| field_ref(owner, name)).collect();
            work.edit(|document| document.revert("Revert", &fields));
        }
        FieldAction::Apply => work.actions().apply_override(field_ref(primary, name)),
        FieldAction::ToggleKey => work.toggle_key(&primary.entity, primary.component, name),
        FieldAction::BreakOnChange(path) => {
            if let Some(field) = named_field(work, primary, name, &path) {
                break_on_change(work, field);
            }
        }
        FieldAction::WhoChanged(path) => {
            if let Some(field) = named_field(work, primary, name, &path) {
                work.session_mut().ask_who_changed(field);
            }
        }
        FieldAction::Plot(path) => plot(work, primary, name, path),
    }
}

pub(super) fn field_ref<'a>(owner: &'a FieldOwner, field: &'a str) -> FieldRef<'a> {
    FieldRef { entity: &owner.entity, component: owner.component, field }
}

/// The part of a field that a path leads to, in the engine's terms.
fn named_field(work: &Workspace, owner: &FieldOwner, field: &str, path: &[PathStep]) -> Option<NamedField> {
    let world = work.world();
    let entity = &world[world.by_id(&owner.entity)?];
    let inner = path.iter().map(|step| match step {
        PathStep::Axis(axis) => ["x", "y", "z"][*axis].to_owned(),
        PathStep::Name(name) => name.clone(),
        PathStep::Item(index) => format!("[{}]", index + 1),
    });
    let path = FieldPath {
        entity: Whose::Id(owner.entity.clone()),
        owner: owner.component.map_or(Owner::Entity, Owner::Index),
        steps: [field.to_owned()].into_iter().chain(inner).collect(),
    };
    let component = owner.component.and_then(|index| entity.components().get(index));
    let text = path.in_words(component.map_or("", |&key| world[key].data.name()));
    Some(NamedField { path, entity: entity.name.to_string(), text })
}

fn plot(work: &mut Workspace, owner: &FieldOwner, field: &str, path: Vec<PathStep>) {
    let Some(entity) = work.mirror().and_then(|mirror| mirror.serial_of(&owner.entity)) else { return };
    let Some(run) = work.session_mut().run_mut() else { return };
    let component = owner.component;
    let label =
        FieldEdit { path: path.clone(), ..FieldEdit::new(&owner.entity, component, field, Value::None) }.field_path();
    run.history_mut().add_plot(Plot { entity, component, field: field.into(), path, label, points: Vec::new() });
}
