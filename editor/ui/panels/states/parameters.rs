//! The list of a machine's parameters, with their values.

use super::Scope;
use crate::base::{FieldEdit, PathStep};
use crate::documents::machine::MachineEdits;
use crate::ui::kit::format::sentence_case;
use crate::ui::kit::picker::{Choice, popup};
use crate::ui::kit::theme::{self, PADDING, ROW};
use crate::ui::kit::widgets::{self, Look, from_left, from_right};
use crate::ui::shared::rules::variables::value_box;
use cuelight_runtime::assets::machine::{Item, Parameter, ParameterSource};
use cuelight_runtime::schema::{FieldType, Value};
use cuelight_runtime::world::value_in_words;
use eframe::egui::{Rect, ScrollArea, Sense, Ui, vec2};
use lucide_icons::Icon;

pub(super) fn icon_of(parameter: &Parameter) -> Icon {
    match (parameter.source, parameter.first_value()) {
        (ParameterSource::Trigger, _) => Icon::Zap,
        (ParameterSource::Variable, _) => Icon::Variable,
        (ParameterSource::Grounded, _) => Icon::Footprints,
        (ParameterSource::Set, Value::Bool(_)) => Icon::SquareCheck,
        (ParameterSource::Set, Value::Text(_)) => Icon::Type,
        (ParameterSource::Set, _) => Icon::Hash,
        _ => Icon::Gauge,
    }
}

fn new_parameters() -> impl Iterator<Item = Choice<Parameter>> {
    use ParameterSource::{ForwardSpeed, Grounded, Set, SidewaysSpeed, Speed, Trigger, VerticalSpeed};
    let of = |name: &str, source| Parameter { name: name.to_owned(), source, ..Parameter::default() };
    let own = [
        ("Number", of("number", Set)),
        ("True or false", Parameter { value: Value::Bool(false), ..of("flag", Set) }),
        ("Trigger", of("trigger", Trigger)),
        ("Text", Parameter { value: Value::Text(String::new()), ..of("text", Set) }),
    ];
    let own = own.into_iter().map(|(label, it)| Choice::new(it.clone(), label).icon(icon_of(&it)));
    let speeds = [("speed", Speed), ("forward", ForwardSpeed), ("sideways", SidewaysSpeed), ("rise", VerticalSpeed)];
    let speeds = speeds.map(|(name, source)| Parameter { smoothing: 0.1, ..of(name, source) });
    let measured = speeds.into_iter().chain([of("grounded", Grounded)]).map(|it| {
        Choice::new(it.clone(), sentence_case(&it.source.to_value().to_string())).icon(icon_of(&it)).remark("Measured")
    });
    own.chain(measured)
}

pub(super) fn list(ui: &mut Ui, scope: &mut Scope) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let (_, header) = ui.allocate_space(vec2(ui.available_width(), ROW));
    ui.painter().rect_filled(header, 0, theme::BAR);
    widgets::paint_text(ui, header.with_min_x(header.left() + PADDING), "Parameters", theme::bold(12.0), theme::STRONG);
    let add = widgets::icon_button(&mut from_right(ui, header.shrink(2.0)), Icon::Plus, "Add parameter", Look::Plain);
    if let Some(parameter) = popup(&add, 240.0, new_parameters) {
        scope.selected = Some(Item::Parameter(scope.edit("Add parameter").add_parameter(parameter)));
    }
    if scope.machine.parameters.is_empty() {
        widgets::padded(ui, |ui| widgets::subdued(ui, "Conditions and blends go by parameters. Add one with +."));
    }
    widgets::rows(ui, ScrollArea::vertical(), scope.machine.parameters.len(), |ui, index| {
        let parameter = scope.machine.parameters[index].clone();
        let item = Item::Parameter(index);
        let row =
            widgets::row(ui, &format!("Parameter {}", parameter.name), scope.selected == Some(item), Sense::click());
        if row.clicked() {
            scope.selected = Some(item);
        }
        let (label, value) = row.rect.shrink2(vec2(4.0, 2.0)).split_left_right_at_x(row.rect.right() - 68.0);
        let (icon, color) = match scope.fault_of(item) {
            Some(_) => (Icon::TriangleAlert, theme::WARNING),
            None => (icon_of(&parameter), theme::SUBDUED),
        };
        widgets::paint_icon(ui, row.rect.left_center() + vec2(PADDING + 7.0, 0.0), icon, color);
        widgets::paint_text(
            ui,
            label.with_min_x(row.rect.left() + PADDING + 21.0),
            &parameter.name,
            theme::body(),
            theme::TEXT,
        );
        ui.push_id(index, |ui| value_widget(ui, scope, value, index, &parameter));
    });
}

/// In a running game this sets the entity's value, and otherwise the one that the file begins with.
fn value_widget(ui: &mut Ui, scope: &mut Scope, rect: Rect, index: usize, parameter: &Parameter) {
    let name = format!("{} value", parameter.name);
    let is_live = scope.live().is_some();
    let value = scope.value_of(&parameter.name).filter(|_| is_live).unwrap_or_else(|| parameter.first_value());
    let may_set = !scope.work.is_in_past();
    let new = match parameter.source {
        ParameterSource::Set if may_set => value_box(&mut from_left(ui, rect), &name, &value, Some(&value)),
        ParameterSource::Trigger if may_set && is_live => {
            let look = if value == Value::Bool(true) { Look::Primary } else { Look::Filled };
            let button = widgets::button(&mut from_left(ui, rect), None, "Fire", look);
            button.accessible_name(format!("Fire {}", parameter.name)).clicked().then_some(Value::Bool(true))
        }
        _ if is_live => {
            widgets::paint_text(ui, rect.shrink2(vec2(6.0, 0.0)), &value_in_words(&value), theme::body(), theme::TEXT);
            None
        }
        _ => None,
    };
    let Some(Ok(new)) = new.map(|new| parameter.accept(&new)) else { return };
    let Some(live) = scope.live() else {
        scope.edit("Set parameter").parameters[index].value = new;
        return;
    };
    let path = vec![PathStep::Name(parameter.name.clone())];
    let edit =
        FieldEdit { path, ..FieldEdit::new(&scope.work.world()[live.entity].id, Some(live.index), "parameters", new) };
    scope.queue.later(move |work| work.set_fields("Set parameter", vec![edit]));
}
