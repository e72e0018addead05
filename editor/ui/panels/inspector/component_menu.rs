//! The menu of a component's heading: copy, paste, reset and move.

use super::Inspector;
use super::actions::field_ref;
use super::component::is_editable;
use super::matching::{FieldOwner, SharedComponent, field_owners, selected_ids};
use crate::base::FieldEdit;
use crate::documents::Action;
use crate::documents::scene::{FieldRef, OverrideState};
use crate::ui::commands::Queue;
use crate::ui::kit::widgets::menu_item;
use crate::workspace::Workspace;
use cuelight_runtime::components::{Component, ComponentInfo, Script};
use cuelight_runtime::schema::{Field, Id, Value, lookup, store};
use eframe::egui::{Separator, Ui};
use lucide_icons::Icon;

pub(super) fn show(ui: &mut Ui, inspector: &mut Inspector, component: &SharedComponent) {
    let Inspector { work, queue, panel, .. } = inspector;
    let primary = &component.members[0];
    let owner = FieldOwner { entity: work.world()[primary.entity].id.clone(), component: Some(primary.index) };
    let can_set = !work.is_in_past();
    ui.set_width(210.0);
    ui.spacing_mut().item_spacing.y = 0.0;

    if menu_item(ui, Icon::Copy, "Copy component", true).clicked() {
        panel.copied = Some(copy_of(work, &owner, primary.data));
    }
    let alike = panel.copied.as_ref().filter(|copied| is_alike(copied, primary.data));
    if menu_item(ui, Icon::ClipboardPaste, "Paste values", can_set && alike.is_some()).clicked()
        && let Some(copied) = alike
    {
        set_values(work, queue, component, "Paste", values_of(work, copied));
    }
    let addable = panel.copied.as_ref().filter(|copied| can_be_added(copied));
    if menu_item(ui, Icon::ClipboardPlus, "Paste as new component", work.is_editing() && addable.is_some()).clicked()
        && let Some(copied) = addable
    {
        paste_as_new(work, queue, copied.clone());
    }

    ui.add(Separator::default().spacing(9.0));
    if menu_item(ui, Icon::RotateCcw, "Reset", can_set).clicked() {
        set_values(work, queue, component, "Reset", defaults_of(work, primary.data));
    }
    let state = |field: &str| work.scene().override_state(field_ref(&owner, field));
    if work.is_editing() && state("enabled") != OverrideState::Own {
        let mut fields: Vec<String> = defaults_of(work, primary.data).into_iter().map(|it| it.name).collect();
        fields.extend(["enabled".into(), "source".into()]);
        let is_overridden = fields.iter().any(|field| state(field) == OverrideState::Overridden);
        if menu_item(ui, Icon::Undo2, "Revert to prefab", is_overridden).clicked() {
            revert(work, queue, component, fields);
        }
    }

    ui.add(Separator::default().spacing(9.0));
    for (step, icon, label) in [(-1, Icon::ArrowUp, "Move up"), (1, Icon::ArrowDown, "Move down")] {
        if menu_item(ui, icon, label, can_move(work, &owner.entity, primary.index, step)).clicked() {
            let moved = component.on_selection(work);
            queue.edit(move |document| document.move_components(&moved, step));
        }
    }
    if menu_item(ui, Icon::Trash, "Remove", work.is_editing()).clicked() {
        remove(work, queue, component);
    }
}

/// Only a model makes its parts.
pub(super) fn can_be_added(component: &Component) -> bool {
    !matches!(component, Component::ModelPart(_))
}

fn is_alike(a: &Component, b: &Component) -> bool {
    match (a, b) {
        (Component::Script(a), Component::Script(b)) => a.label() == b.label(),
        _ => a.kind() == b.kind(),
    }
}

/// Only components that the scene itself gives to an entity can change places. A prefab's come before them.
fn can_move(work: &Workspace, entity: &Id, index: usize, step: isize) -> bool {
    let is_own = |index: usize| {
        let field = FieldRef { entity, component: Some(index), field: "enabled" };
        work.scene().component_at(entity, index).is_ok() && work.scene().override_state(field) == OverrideState::Own
    };
    work.is_editing() && is_own(index) && index.checked_add_signed(step).is_some_and(is_own)
}

fn declared<'a>(work: &'a Workspace, script: &Script) -> &'a [Field] {
    work.catalog().class_of(script).map_or(&[], |class| &class.properties)
}

/// A running script's properties are copied as they are now, and not as it was started with them.
fn copy_of(work: &Workspace, owner: &FieldOwner, component: &Component) -> Component {
    let mut copy = component.clone();
    if let Component::Script(script) = &mut copy
        && work.mirror().is_some()
    {
        for field in declared(work, script) {
            if let Some(value) = work.shown_value(field_ref(owner, &field.name)) {
                store(&mut script.properties, &field.name, (value != field.default).then_some(value));
            }
        }
    }
    copy
}

struct NewValue {
    name: String,
    value: Value,
    /// It is a script's default, which the scene need not store.
    resets: bool,
}

/// The values that the Inspector shows under a component's heading.
fn values_of(work: &Workspace, component: &Component) -> Vec<NewValue> {
    if let Component::Script(script) = component {
        let property = |field: &Field| {
            let value = work.catalog().property_value(script, &field.name)?;
            Some(NewValue {
                name: field.name.to_string(),
                value,
                resets: lookup(&script.properties, &field.name).is_none(),
            })
        };
        return declared(work, script).iter().filter_map(property).collect();
    }
    let record = component.record();
    let fields = record.fields().iter().filter(|field| field.name != "enabled" && is_editable(component, field));
    let value =
        |field: &Field| Some(NewValue { name: field.name.to_string(), value: record.get(&field.name)?, resets: false });
    fields.filter_map(value).collect()
}

/// A component that is reset keeps the file that it shows, plays or runs.
fn defaults_of(work: &Workspace, component: &Component) -> Vec<NewValue> {
    let fresh = match (component, ComponentInfo::find(component.kind())) {
        (Component::Script(script), _) => Component::Script(Script { properties: Vec::new(), ..script.clone() }),
        (_, Some(info)) => (info.create)(),
        (_, None) => return Vec::new(),
    };
    let mut values = values_of(work, &fresh);
    values.retain(|it| it.resets || it.name != "source");
    values
}

/// Values that are there already are left alone, so that they do not become overrides.
fn set_values(work: &Workspace, queue: &mut Queue, component: &SharedComponent, verb: &str, values: Vec<NewValue>) {
    let mut edits = Vec::new();
    for owner in field_owners(work, Some(component)) {
        for NewValue { name, value, resets } in &values {
            if work.shown_value(field_ref(&owner, name)).as_ref() != Some(value) {
                let edit = FieldEdit::new(&owner.entity, owner.component, name, value.clone());
                edits.push(FieldEdit { resets: *resets, ..edit });
            }
        }
    }
    let action = Action::new(format!("{verb} {}", component.title()));
    queue.later(|work| work.set_fields(action, edits));
}

fn revert(work: &Workspace, queue: &mut Queue, component: &SharedComponent, fields: Vec<String>) {
    let owners = field_owners(work, Some(component));
    queue.edit(move |document| {
        let all = owners.iter().flat_map(|owner| fields.iter().map(move |field| field_ref(owner, field)));
        document.revert("Revert", &all.collect::<Vec<_>>())
    });
}

pub(super) fn paste_as_new(work: &Workspace, queue: &mut Queue, copied: Component) {
    let ids: Vec<Id> = selected_ids(work).collect();
    queue.edit(move |document| document.paste_component(&ids, &copied));
}

pub(super) fn remove(work: &Workspace, queue: &mut Queue, component: &SharedComponent) {
    let mut removed = Vec::new();
    for (entity, index) in component.on_selection(work) {
        if let Ok(found) = work.scene().component_at(&entity, index) {
            removed.push((entity.clone(), found.id.clone()));
        }
    }
    queue.edit(move |document| document.remove_components(&removed));
}
