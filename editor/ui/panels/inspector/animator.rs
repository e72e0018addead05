//! The rows of an Animator's parameters, and the lists that clips, states and bones are chosen from.

use super::Inspector;
use super::matching::SharedComponent;
use crate::base::PathStep;
use crate::ui::kit::form::{FieldAction, labelled_row};
use crate::ui::kit::theme::INDENT;
use crate::ui::shared::forms::project_form;
use crate::workspace::Workspace;
use cuelight_runtime::assets::machine::ParameterSource;
use cuelight_runtime::components::{Animator, AnimatorLayer};
use cuelight_runtime::schema::{Field, FieldType, Kind};
use cuelight_runtime::systems::animation::{Clips, machines_of, model_of, parameter_value};
use cuelight_runtime::world::EntityKey;
use eframe::egui::{Frame, Margin, Ui};

/// A choice that may be left empty.
fn optional(names: impl IntoIterator<Item = String>) -> Kind {
    Kind::Choice(std::iter::once(String::new()).chain(names).collect())
}

/// The choices for a field that names a clip, a state or a bone, or holds fields that do.
pub(super) fn choices(work: &Workspace, entity: EntityKey, field: &Field) -> Option<Kind> {
    let world = work.world();
    let animator = || world.components_of::<Animator>(entity).next().map(|(_, animator)| animator);
    let clips = || Some(Clips::of(world, work.assets(), entity, animator()?).names());
    let nodes = || {
        let model = model_of(world, work.assets(), entity);
        Vec::from_iter(model.iter().flat_map(|model| &model.nodes).map(|node| node.name.clone()))
    };
    match &*field.name {
        "clip" if animator()?.machine.is_empty() => Some(Kind::Choice(clips()?)),
        "state" if !animator()?.machine.is_empty() => {
            let file = work.assets().machine(&animator()?.machine);
            let others = file.machine.states.iter().filter(|it| Some(*it) != file.state(""));
            Some(Kind::Choice(file.state("").into_iter().chain(others).map(|state| state.name.clone()).collect()))
        }
        "root_bone" => Some(optional(nodes())),
        "bone" => Some(optional(world.subtree(entity).skip(1).map(|key| world[key].name.to_string()))),
        "layers" if field.kind == Vec::<AnimatorLayer>::kind() => {
            let mut fields = AnimatorLayer::schema().to_vec();
            for field in &mut fields {
                match &*field.name {
                    "clip" => field.kind = optional(clips()?),
                    "mask" => field.kind = Kind::List(Box::new(Kind::Choice(nodes()))),
                    _ => {}
                }
            }
            Some(Kind::List(Box::new(Kind::Table(fields))))
        }
        _ => None,
    }
}

/// A row for each parameter that the Animator's machines declare. In a running game, it can be plotted too.
pub(super) fn parameters(
    ui: &mut Ui,
    inspector: &mut Inspector,
    component: &SharedComponent,
    animator: &Animator,
    field: &Field,
) {
    let work = inspector.work;
    let machines = machines_of(work.assets(), animator);
    let mut declared: Vec<_> = machines.iter().flat_map(|file| &file.machine.parameters).collect();
    let mut names = std::collections::BTreeSet::new();
    declared.retain(|parameter| names.insert(&parameter.name));
    // Values that no machine declares are shown as a plain list, so that they can be removed.
    if animator.parameters.keys().any(|name| !names.contains(name)) {
        return inspector.field(ui, Some(component), field, vec![animator.parameters.to_value()], true);
    }
    if declared.is_empty() || component.members.len() > 1 {
        return;
    }
    labelled_row(ui, "Parameters", "Animator Parameters", 0).0.on_hover_text(&*field.tooltip);
    for parameter in declared {
        let is_settable = matches!(parameter.source, ParameterSource::Set | ParameterSource::Trigger);
        let mut form = project_form(work, "Parameter");
        form.offers_plots = work.mirror().is_some();
        form.is_read_only = !is_settable;
        let row = Field::new(parameter.name.clone(), Kind::Any, parameter.first_value());
        let path = vec![PathStep::Name(parameter.name.clone())];
        let mut all = animator.parameters.clone();
        let show = |ui: &mut Ui| form.field(ui, &row, vec![parameter_value(animator, parameter)], work.is_editing());
        let action = match Frame::new().inner_margin(Margin { left: INDENT as i8, ..Margin::ZERO }).show(ui, show).inner
        {
            Some(FieldAction::Set(_, value)) if all.contains_key(&parameter.name) => FieldAction::Set(path, value),
            Some(FieldAction::Set(_, value)) => {
                all.insert(parameter.name.clone(), value);
                FieldAction::Set(Vec::new(), all.to_value())
            }
            Some(FieldAction::Reset) => {
                all.remove(&parameter.name);
                FieldAction::Set(Vec::new(), all.to_value())
            }
            Some(FieldAction::Plot(_)) => FieldAction::Plot(path),
            _ => continue,
        };
        inspector.queue_action(Some(component), field, action);
    }
}
