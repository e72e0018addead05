//! A script's file and fields.

use super::Inspector;
use super::matching::{Member, SharedComponent};
use crate::ui::commands::FileCommand;
use crate::ui::kit::form::labelled_row;
use crate::ui::kit::picker::{Choice, picker};
use crate::ui::kit::widgets::{Look, from_left};
use crate::ui::kit::{theme, widgets};
use cuelight_runtime::components::{ComponentType, Script};
use cuelight_runtime::files::stock::StockScript;
use cuelight_runtime::schema::{Field, Kind, Value};
use eframe::egui::{Ui, vec2};
use lucide_icons::Icon;

pub(super) fn show(ui: &mut Ui, inspector: &mut Inspector, component: &SharedComponent) {
    let scripts: Vec<&Script> = component.members.iter().filter_map(|member| Script::of(member.data)).collect();
    let primary = scripts[0];
    if let Some(stock) = StockScript::at(primary.label()) {
        super::stock::header(ui, inspector, component, stock);
    } else if primary.native.is_empty() {
        file_row(ui, inspector, component, &primary.source);
    }
    if inspector.work.mirror().is_some() {
        live_fields(ui, inspector, component, primary);
    } else {
        properties(ui, inspector, component, &scripts);
        super::stock::footer(ui, inspector, primary);
    }
}

fn file_row(ui: &mut Ui, inspector: &mut Inspector, component: &SharedComponent, source: &str) {
    let work = inspector.work;
    let name = format!("{} File", component.title());
    let (_, rect) = labelled_row(ui, "File", &name, 0);
    let end = &mut from_left(ui, rect.translate(vec2(rect.width() + 3.0, 0.0)).with_max_x(rect.right() + 23.0));
    inspector.queue.icon_button(end, work, FileCommand::OpenSource(source.into(), None), Look::Plain);
    let files = || work.catalog().scripts.keys().map(|path| Choice::new(path.clone(), path.as_str()));
    let file_picker = |ui: &mut Ui| picker(ui, &name, Some(source), rect.width(), files);
    if let Some(chosen) = from_left(ui, rect).add_enabled_ui(work.is_editing(), file_picker).inner {
        let changed = component.on_selection(work);
        inspector.queue.edit(move |document| document.set_script_source(&changed, &chosen));
    }
}

/// All that the running script has stored in `self`, whether it is a declared property or not.
fn live_fields(ui: &mut Ui, inspector: &mut Inspector, component: &SharedComponent, script: &Script) {
    let work = inspector.work;
    let Some(mirror) = work.mirror() else { return };
    let fields_of = |member: &Member| mirror.script_fields(&inspector.world[member.entity].id, member.index);
    let of_each: Vec<_> = component.members.iter().filter_map(fields_of).collect();
    if of_each.is_empty() || work.is_in_past() && !mirror.has_all_fields() {
        return widgets::callout(ui, Icon::Hourglass, theme::SUBDUED, "Reading its fields…");
    }
    for live in of_each[0].iter() {
        // The mirror reports each field's current value as its default.
        let same_field = of_each.iter().filter_map(|fields| Field::find(fields, &live.name).ok());
        let values = same_field.map(|field| field.default.clone()).collect();
        let declared = work.catalog().property(script, &live.name);
        let default = declared.map_or(Value::None, |property| property.default.clone());
        inspector.field(ui, Some(component), &Field { default, ..live.clone() }, values, declared.is_some());
    }
}

/// The properties that the script declares, and then any others that the scene stores for it.
/// Resetting one of those others removes it from the scene.
fn properties(ui: &mut Ui, inspector: &mut Inspector, component: &SharedComponent, scripts: &[&Script]) {
    let catalog = inspector.work.catalog();
    let mut fields: Vec<Field> =
        catalog.class_of(scripts[0]).map(|class| class.properties.to_vec()).unwrap_or_default();
    for (name, _) in &scripts[0].properties {
        if fields.iter().all(|field| field.name != *name) {
            fields.push(Field::new(name.clone(), Kind::Any, Value::None));
        }
    }
    for field in &fields {
        let values = scripts.iter().filter_map(|script| catalog.property_value(script, &field.name)).collect();
        inspector.field(ui, Some(component), field, values, true);
    }
}
