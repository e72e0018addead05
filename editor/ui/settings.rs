//! The project's settings.

use super::form::{Act, Form};
use super::inspector::section;
use super::queue::Queue;
use super::widgets;
use crate::field_edit::replaced;
use crate::workspace::Workspace;
use cuelight_runtime::format::{PhysicsSettings, Settings};
use cuelight_runtime::input::Control;
use cuelight_runtime::schema::{Field, Kind, Record, Value};
use eframe::egui::{ScrollArea, Ui};
use lucide_icons::Icon;

pub fn ui(ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
    let mut settings = work.project.settings.clone();
    let form = Form { files: &work.catalog.scenes, ..Form::plain(work, "Project") };
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        if work.is_playing() {
            widgets::callout(ui, Icon::Info, super::theme::SUBDUED, "Changes apply from the next Play.");
        }
        section(ui, Icon::Package, "Game");
        fields(ui, &form, &mut settings, &["name", "main_scene", "autoload", "exclude"]);
        section(ui, Icon::AppWindow, "Window");
        fields(ui, &form, &mut settings.window, &["width", "height", "vsync"]);
        fields(ui, &form, &mut settings.render, &["msaa"]);
        fields(ui, &Form::plain(work, "Project"), &mut settings, &["font"]);
        section(ui, Icon::Volume2, "Sound");
        fields(ui, &form, &mut settings, &["buses"]);
        section(ui, Icon::Weight, "Physics");
        fields(ui, &form, &mut settings.physics, &["steps_per_second", "gravity", "layers"]);
        layer_pairs(ui, &mut settings.physics);
        section(ui, Icon::Gamepad2, "Input");
        fields(ui, &form, &mut settings, &["actions"]);
        ui.add_space(12.0);
    });
    if settings != work.project.settings {
        name_new_items(&mut settings, work);
        queue.later(|work| work.change_settings(settings));
    }
}

/// A list's new item is blank, which is no use as a layer, a prefab or a key.
fn name_new_items(settings: &mut Settings, work: &Workspace) {
    for (noun, names) in [("Layer", &mut settings.physics.layers), ("Bus", &mut settings.buses)] {
        (1..)
            .zip(names)
            .filter(|(_, name)| name.trim().is_empty())
            .for_each(|(number, name)| *name = format!("{noun} {number}"));
    }
    let prefab = work.catalog.scenes.iter().find(|&path| *path != settings.main_scene);
    settings
        .autoload
        .iter_mut()
        .filter(|path| path.is_empty())
        .for_each(|path| *path = prefab.cloned().unwrap_or_default());
}

pub fn fields(ui: &mut Ui, form: &Form, record: &mut dyn Record, names: &[&str]) {
    for field in names.iter().filter_map(|name| Field::find(record.fields(), name).ok()).collect::<Vec<_>>() {
        let kind = match &*field.name {
            "autoload" => Kind::List(Box::new(Kind::Path("ron"))),
            "actions" => {
                let controls =
                    ["Space"].into_iter().chain(Control::all().map(Control::name).filter(|&it| it != "Space"));
                Kind::Map(Box::new(Kind::List(Box::new(Kind::Choice(controls.map(str::to_owned).collect())))))
            }
            _ => field.kind.clone(),
        };
        let old = record.get(&field.name).unwrap_or(Value::None);
        let new =
            match form.field(ui, &Field { kind, ..field.clone() }, vec![old.clone()], !matches!(old, Value::Map(_))) {
                Some(Act::Set(path, leaf)) => replaced(&old, &path, &leaf),
                Some(Act::Reset) => Some(field.default.clone()),
                _ => None,
            };
        new.into_iter().for_each(|value| _ = record.set(&field.name, value));
    }
}

fn layer_pairs(ui: &mut Ui, physics: &mut PhysicsSettings) {
    let names: Vec<String> = physics.layer_names().map(str::to_owned).collect();
    let pairs = names.iter().enumerate().flat_map(|(index, a)| names[index..].iter().map(move |b| (a, b)));
    widgets::padded(ui, |ui| {
        for (a, b) in pairs.filter(|_| names.len() > 1) {
            let meet = physics.layer_mask(a) & physics.layer_bit(b).unwrap_or(0) != 0;
            if widgets::tick_box(ui, Some(meet), &format!("{a} meets {b}"), true).clicked() {
                physics.ignore.entry(b.clone()).or_default().retain(|it| it != a);
                let ignored = physics.ignore.entry(a.clone()).or_default();
                ignored.retain(|it| it != b);
                ignored.extend(meet.then(|| b.clone()));
            }
        }
    });
}
