//! A component's heading and fields.

use super::matching::{Member, SharedComponent};
use super::{Inspector, component_menu, material, script};
use crate::ui::commands::Queue;
use crate::ui::kit::form::{FieldAction, Form, change_menu, key_button};
use crate::ui::kit::widgets::{Look, common_value};
use crate::ui::kit::{icons, widgets};
use crate::ui::shared::forms::project_form;
use crate::workspace::Workspace;
use cuelight_runtime::components::{Component, ComponentInfo, Parameters};
use cuelight_runtime::schema::{Field, Id, Kind, Value};
use cuelight_runtime::world::EntityKey;
use eframe::egui::{Popup, Ui};
use lucide_icons::Icon;

pub(super) fn show(ui: &mut Ui, inspector: &mut Inspector, component: &SharedComponent) {
    let work = inspector.work;
    let primary = &component.members[0];
    // Every component's first field is `enabled`, which is shown in the heading.
    let Some((enabled, fields)) = primary.data.record().fields().split_first() else { return };
    let is_folded = heading(ui, inspector, component, enabled);
    if is_folded {
        return;
    }
    if let Component::Script(_) = primary.data {
        return script::show(ui, inspector, component);
    }
    if let Component::Actions(_) | Component::Variables(_) = primary.data {
        return super::rules::show(ui, inspector, component);
    }
    for field in fields.iter().filter(|field| is_editable(primary.data, field)) {
        if field.name == Parameters::FIELD && Parameters::of(primary.data).is_some() {
            super::parameters::of_component(ui, inspector, component, field);
            continue;
        }
        if let Component::Animator(animator) = primary.data
            && field.name == "parameters"
        {
            super::animator::parameters(ui, inspector, component, animator, field);
            continue;
        }
        let mut field = field.clone();
        if let Some(kind) = project_choices(work, primary.entity, &field) {
            field.kind = kind;
        }
        let values = component.members.iter().filter_map(|member| member.data.record().get(&field.name)).collect();
        inspector.field(ui, Some(component), &field, values, true);
    }
    readings(ui, inspector, component);
    let materials = component.members.iter().filter_map(|member| member.data.record().get("material"));
    match common_value(materials) {
        Some(Value::Text(path)) if !path.is_empty() => material::section(ui, inspector, &path),
        Some(Value::Text(_)) if work.is_editing() => material::new_button(ui, work, inspector.queue, component),
        _ => {}
    }
}

/// What a running component reports, such as whether a character is on the ground. None of it can be set.
fn readings(ui: &mut Ui, inspector: &Inspector, component: &SharedComponent) {
    let work = inspector.work;
    let Some(mirror) = work.mirror() else { return };
    let fields_of = |member: &Member| mirror.script_fields(&inspector.world[member.entity].id, member.index);
    let of_each: Vec<_> = component.members.iter().filter_map(fields_of).collect();
    if of_each.is_empty() || work.is_in_past() && !mirror.has_all_fields() {
        return;
    }
    let form = Form { is_read_only: true, ..project_form(work, component.title()) };
    for (index, field) in of_each[0].iter().enumerate() {
        // The mirror reports each field's current value as its default.
        let values = of_each.iter().filter_map(|fields| Some(fields.get(index)?.default.clone())).collect();
        form.field(ui, field, values, false);
    }
}

/// Returns whether the component is folded.
fn heading(ui: &mut Ui, inspector: &mut Inspector, component: &SharedComponent, enabled_field: &Field) -> bool {
    let work = inspector.work;
    let title = component.title();
    let (mut section, is_folded) = inspector.section(ui, icons::of_component(component.members[0].data), title, 84.0);
    let controls = &mut section.controls;
    let more = widgets::icon_button(controls, Icon::EllipsisVertical, &format!("More for {title}"), Look::Plain);
    for menu in [Popup::menu(&more), Popup::context_menu(&section.heading)] {
        menu.show(|ui| component_menu::show(ui, inspector, component));
    }
    if work.is_editing() && remove_button(controls, title) {
        component_menu::remove(work, inspector.queue, component);
    }
    let enabled = common_value(component.members.iter().map(|member| member.data.is_enabled()));
    let checkbox = widgets::unlabelled_checkbox(controls, enabled, &format!("{title} enabled"));
    if let Some(state) = inspector.key_state(Some(component), "enabled")
        && key_button(ui, checkbox.rect.with_max_x(checkbox.rect.left() - 2.0), &format!("{title} enabled"), state)
    {
        inspector.queue_action(Some(component), enabled_field, FieldAction::ToggleKey);
    }
    if let Some(action) = change_menu(&checkbox) {
        inspector.queue_action(Some(component), enabled_field, action);
    }
    if checkbox.on_hover_text("Whether this component is enabled").clicked() {
        let action = FieldAction::Set(Vec::new(), Value::Bool(enabled != Some(true)));
        inspector.queue_action(Some(component), enabled_field, action);
    }
    is_folded
}

/// Returns whether it was clicked.
fn remove_button(ui: &mut Ui, title: &str) -> bool {
    widgets::icon_button(ui, Icon::Trash, &format!("Remove {title}"), Look::Plain).clicked()
}

/// A part of a model takes everything but its morph weights from the model's file.
pub(super) fn is_editable(component: &Component, field: &Field) -> bool {
    !matches!(component, Component::ModelPart(_)) || field.name == "weights"
}

/// The choices for a field that names one of the project's layers or buses, or a clip, a state or a bone of the entity.
fn project_choices(work: &Workspace, entity: EntityKey, field: &Field) -> Option<Kind> {
    if let Some(list) = field.names_from {
        let choice = Kind::Choice(work.project().settings.names_in(list).into_iter().map(str::to_owned).collect());
        return Some(if matches!(field.kind, Kind::List(_)) { Kind::List(Box::new(choice)) } else { choice });
    }
    super::animator::choices(work, entity, field)
}

/// A heading for each component in the scene's file whose kind this release does not know, so that it can be removed.
pub(super) fn show_unknown(ui: &mut Ui, work: &Workspace, queue: &mut Queue, entity: &Id) {
    let Some(definition) = work.scene().tree().get(entity) else { return };
    for component in definition.components.iter().filter(|component| ComponentInfo::find(&component.kind).is_none()) {
        let mut section = widgets::section(ui, Icon::CircleQuestionMark, &component.kind);
        if remove_button(&mut section.button, &component.kind) {
            let removed = [(entity.clone(), component.id.clone())];
            queue.edit(move |document| document.remove_components(&removed));
        }
    }
}
