//! The form by itself, on a field that no built-in component has.

use cuelight::base::replaced;
use cuelight::ui::kit::form::{FieldAction, Form};
use cuelight::ui::kit::theme;
use cuelight_runtime::schema::{Field, Kind, Value};
use cuelight_runtime::world::World;
use eframe::egui::{Event, Key, Modifiers, Rect, Ui};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

fn field(name: &str, kind: Kind, default: Value) -> Field {
    Field::new(name.to_owned(), kind, default)
}

fn list_of_records(name: &str, fields: Vec<Field>) -> Field {
    field(name, Kind::List(Box::new(Kind::Record(fields.leak()))), Value::List(Vec::new()))
}

/// A list of waves, each of which has a list of drops.
fn waves() -> Field {
    let drops =
        vec![field("item", Kind::Text, Value::Text("coin".into())), field("rare", Kind::Bool, Value::Bool(false))];
    list_of_records("waves", vec![field("count", Kind::INTEGER, Value::Integer(3)), list_of_records("drops", drops)])
}

fn record<const N: usize>(fields: [(&'static str, Value); N]) -> Value {
    Value::Record(fields.map(|(name, value)| (name.into(), value)).into())
}

fn wave(count: i64, drops: &[(&str, bool)]) -> Value {
    let drop = |&(item, rare): &(&str, bool)| record([("item", Value::Text(item.into())), ("rare", Value::Bool(rare))]);
    record([("count", Value::Integer(count)), ("drops", Value::List(drops.iter().map(drop).collect()))])
}

/// A form with one field. The harness's state is that field's value.
struct FormHarness(Harness<'static, Value>);

impl FormHarness {
    fn new(field: Field) -> Self {
        let world = World::default();
        let initial = field.default.clone();
        let mut has_theme = false;
        let show = move |ui: &mut Ui, value: &mut Value| {
            if !has_theme {
                // The theme's fonts can be used from the next frame on.
                has_theme = true;
                return theme::install(ui.ctx());
            }
            let action = Form::new(&world, &[], "").field(ui, &field, vec![value.clone()], false);
            if let Some(FieldAction::Set(path, part)) = action {
                *value = replaced(value, &path, &part).unwrap();
            }
        };
        let mut harness = Harness::builder().with_size([360.0, 600.0]).build_ui_state(show, initial);
        harness.run_steps(2);
        Self(harness)
    }

    fn click(&mut self, label: &str) {
        self.0.get_by_label(label).click();
        self.0.run_steps(3);
    }

    fn fill(&mut self, label: &str, text: &str) {
        self.click(label);
        self.0.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.0.event(Event::Text(text.into()));
        self.0.key_press(Key::Enter);
        self.0.run_steps(3);
    }

    fn rect(&self, label: &str) -> Rect {
        self.0.get_by_label(label).rect()
    }
}

#[test]
fn a_list_of_records_is_added_to_edited_and_removed_from_at_any_depth() {
    let mut form = FormHarness::new(waves());
    form.click("Add to Waves");
    form.click("Add to Waves");
    assert_eq!(*form.0.state(), Value::List(vec![wave(3, &[]), wave(3, &[])]));

    form.fill("Waves 2 Count", "8");
    form.click("Add to Waves 2 Drops");
    form.click("Add to Waves 2 Drops");
    form.fill("Waves 2 Drops 2 Item", "gem");
    form.click("Waves 2 Drops 2 Rare");
    assert_eq!(*form.0.state(), Value::List(vec![wave(3, &[]), wave(8, &[("coin", false), ("gem", true)])]));

    form.click("Remove Waves 2 Drops 1");
    form.click("Remove Waves 1");
    assert_eq!(*form.0.state(), Value::List(vec![wave(8, &[("gem", true)])]));
}

#[test]
fn the_fields_of_nested_records_line_up_under_their_items() {
    let mut form = FormHarness::new(waves());
    form.click("Add to Waves");
    form.click("Add to Waves 1 Drops");
    let downwards =
        ["Remove Waves 1", "Waves 1 Count", "Add to Waves 1 Drops", "Remove Waves 1 Drops 1", "Waves 1 Drops 1 Item"];
    for pair in downwards.windows(2) {
        assert!(form.rect(pair[0]).bottom() <= form.rect(pair[1]).top(), "{pair:?}");
    }
    assert_eq!(form.rect("Waves 1 Count").left(), form.rect("Waves 1 Drops 1 Item").left());
    assert_eq!(form.rect("Remove Waves 1").left(), form.rect("Remove Waves 1 Drops 1").left());
}
