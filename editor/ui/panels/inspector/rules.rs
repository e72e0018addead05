//! The rows of the Actions and Variables components.

use super::Inspector;
use super::matching::SharedComponent;
use crate::base::PathStep;
use crate::ui::kit::form::FieldAction;
use crate::ui::kit::{theme, widgets};
use crate::ui::shared::forms::project_form;
use crate::ui::shared::rules::{RuleEditor, variables};
use cuelight_runtime::components::{Component, Variables};
use cuelight_runtime::schema::{Field, FieldType, Kind};
use eframe::egui::Ui;
use lucide_icons::Icon;

/// Shows the component's list, which is its one field besides `enabled`.
pub(super) fn show(ui: &mut Ui, inspector: &mut Inspector, component: &SharedComponent) {
    let work = inspector.work;
    let primary = &component.members[0];
    let field = &primary.data.record().fields()[1];
    let old = primary.data.record().get(&field.name);
    if component.members.iter().any(|member| member.data.record().get(&field.name) != old) {
        let text = format!("The selected entities have different {}. Select one to edit them.", field.name);
        return widgets::callout(ui, Icon::Info, theme::SUBDUED, &text);
    }
    let new = match primary.data.clone() {
        Component::Actions(mut actions) => {
            let mut editor = RuleEditor { work, queue: inspector.queue, this: primary.entity, has_other: false };
            editor.rules(ui, &mut actions.rules);
            actions.rules.to_value()
        }
        Component::Variables(live) if work.mirror().is_some() => return live_values(ui, inspector, component, &live),
        Component::Variables(mut declared) => {
            variables::list(ui, &mut declared.variables);
            declared.variables.to_value()
        }
        _ => return,
    };
    if Some(&new) != old.as_ref() {
        inspector.queue_action(Some(component), field, FieldAction::Set(Vec::new(), new));
    }
}

/// In a running game, each variable is a field that can be changed, plotted and broken on.
fn live_values(ui: &mut Ui, inspector: &mut Inspector, component: &SharedComponent, live: &Variables) {
    let mut form = project_form(inspector.work, component.title());
    form.offers_breakpoints = true;
    form.offers_plots = true;
    for (index, variable) in live.variables.iter().enumerate() {
        let field = Field::new(variable.name.clone(), Kind::Any, variable.value.clone());
        let path = vec![PathStep::Item(index), PathStep::Name("value".to_owned())];
        let action = match form.field(ui, &field, vec![variable.value.clone()], false) {
            Some(FieldAction::Set(_, value)) => FieldAction::Set(path, value),
            Some(FieldAction::Plot(_)) => FieldAction::Plot(path),
            Some(other) => other,
            None => continue,
        };
        inspector.queue_action(Some(component), &Variables::schema()[1], action);
    }
}
