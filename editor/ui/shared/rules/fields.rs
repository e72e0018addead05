//! The rows in which an action's field is chosen, and given its value.

use super::RuleEditor;
use super::rows::{field_row, target_in, text_in};
use crate::ui::kit::format::sentence_case;
use crate::ui::kit::picker::{Choice, picker};
use crate::ui::kit::widgets::from_left;
use cuelight_runtime::components::{ActionTarget, COMPONENTS, Component, EntityProps};
use cuelight_runtime::schema::{Field, Fields, Kind, Record, Value, lookup, store};
use eframe::egui::Ui;

/// A component's name, and one of its fields, whose `default` is its value on the target.
type Offered = (String, Field);

fn of_record(component: &str, record: &dyn Record) -> Vec<Offered> {
    let current = |field: &Field| Field { default: record.get(&field.name).unwrap_or(Value::None), ..field.clone() };
    record.fields().iter().map(|field| (component.to_owned(), current(field))).collect()
}

fn label_of(component: &str, field: &str) -> String {
    let field = sentence_case(field);
    if component.is_empty() { field } else { format!("{component} › {field}") }
}

impl RuleEditor<'_> {
    /// The fields of a target. If its entity is not known before the game runs, they are those of every component.
    fn fields_of(&self, target: &ActionTarget) -> Vec<Offered> {
        let world = self.work.world();
        let catalog = self.work.catalog();
        let entity = self.entity_of(target);
        let mut fields = of_record("", &entity.map_or_else(EntityProps::default, |key| world.props(key)));
        let mut components: Vec<Component> = Vec::new();
        if let Some(entity) = entity {
            components.extend(world[entity].components().iter().map(|&key| world[key].data.clone()));
        } else {
            components.extend(COMPONENTS.iter().map(|info| (info.create)()));
            for data in world.all().flat_map(|key| world[key].components()).map(|&key| &world[key].data) {
                if matches!(data, Component::Script(_)) && components.iter().all(|it| it.name() != data.name()) {
                    components.push(data.clone());
                }
            }
        }
        for component in components.iter().filter(|component| !component.name().is_empty()) {
            let mut own = of_record(component.name(), component.record());
            match component {
                Component::Script(script) => {
                    own.truncate(1);
                    for field in catalog.class_of(script).map_or(&[][..], |class| &class.properties) {
                        let default = catalog.property_value(script, &field.name).unwrap_or(Value::None);
                        own.push((component.name().to_owned(), Field { default, ..field.clone() }));
                    }
                }
                // These are lists with editors of their own, so only `enabled` is offered.
                Component::Actions(_) | Component::Variables(_) => own.truncate(1),
                _ => {}
            }
            fields.extend(own);
        }
        fields
    }

    pub(super) fn field_choice_row(&self, ui: &mut Ui, owner: &str, row: &Field, values: &mut Fields, is_tween: bool) {
        let (rect, name) = field_row(ui, owner, "Field", &row.tooltip);
        let field = text_in(values, "field");
        let current =
            if field.is_empty() { "None".to_owned() } else { label_of(&text_in(values, "component"), &field) };
        let fits = move |(_, field): &Offered| {
            !is_tween || matches!(field.kind, Kind::Number { .. } | Kind::Integer { .. } | Kind::Vector | Kind::Color)
        };
        let choices = || {
            let fields = self.fields_of(&target_in(values, "target")).into_iter().filter(fits);
            fields
                .map(|offered| (label_of(&offered.0, &offered.1.name), offered))
                .map(|(label, it)| Choice::new(it, label))
        };
        if let Some((component, field)) = picker(&mut from_left(ui, rect), &name, Some(&current), rect.width(), choices)
        {
            store(values, "component", Some(Value::Text(component)));
            store(values, "field", Some(Value::Text(field.name.into())));
            store(values, "value", Some(field.default));
        }
    }

    /// The value, with the widget that the chosen field has in the Inspector.
    pub(super) fn field_value_row(&self, ui: &mut Ui, owner: &str, row: &Field, values: &mut Fields) {
        let component = text_in(values, "component");
        let name = text_in(values, "field");
        if name.is_empty() {
            return;
        }
        let fields = self.fields_of(&target_in(values, "target"));
        let found = fields.into_iter().find(|(owner, field)| *owner == component && field.name == name);
        let mut shown = Field { name: row.name.clone(), ..found.map_or_else(|| row.clone(), |(_, field)| field) };
        let value = lookup(values, "value").cloned().unwrap_or(Value::None);
        // A change by some amount may go either way, and a text in place of another kind names a variable.
        if lookup(values, "relative") == Some(&Value::Bool(true)) && value.as_number().is_some() {
            shown.kind = Kind::NUMBER;
        } else if shown.kind.coerce(value).is_err() {
            shown.kind = Kind::Any;
        }
        self.ordinary_row(ui, owner, &shown, values);
    }
}
