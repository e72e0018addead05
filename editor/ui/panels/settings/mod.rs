//! The Settings panel: the project's settings.

use crate::ui::commands::Queue;
use crate::ui::kit::form::Form;
use crate::ui::kit::widgets::section;
use crate::ui::kit::{theme, widgets};
use crate::ui::shared::forms::{edit_field, project_form};
use crate::ui::shared::rules::variables;
use crate::workspace::Workspace;
use cuelight_runtime::base::Control;
use cuelight_runtime::files::{PhysicsSettings, Settings};
use cuelight_runtime::schema::{Field, Kind, Record};
use eframe::egui::{ScrollArea, Ui};
use lucide_icons::Icon;

/// The control that a new binding of an action starts as.
const FIRST_CONTROL: &str = "Space";

pub fn ui(ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
    let mut settings = work.project().settings.clone();
    let form = &project_form(work, "Project");
    let scenes_form = &Form { files: &work.catalog().scenes, ..project_form(work, "Project") };
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        if work.is_playing() {
            widgets::callout(ui, Icon::Info, theme::SUBDUED, "Changes apply from the next Play.");
        }
        section(ui, Icon::Package, "Game");
        fields(ui, scenes_form, &mut settings, &["name", "main_scene", "autoload"]);
        section(ui, Icon::Variable, "Variables");
        variables::list(ui, &mut settings.variables);
        section(ui, Icon::AppWindow, "Window");
        fields(ui, form, &mut settings.window, &["width", "height", "vsync", "fullscreen"]);
        fields(ui, form, &mut settings, &["font", "fallback_fonts"]);
        section(ui, Icon::Sun, "Rendering");
        fields(ui, form, &mut settings.render, &["quality", "msaa", "lamp_shadows", "anisotropy", "model_glass"]);
        fields(ui, form, &mut settings.render, &["simplify_meshes", "occlusion_culling"]);
        section(ui, Icon::Volume2, "Sound");
        fields(ui, form, &mut settings, &["buses"]);
        section(ui, Icon::Weight, "Physics");
        fields(ui, form, &mut settings.physics, &["steps_per_second", "gravity", "layers"]);
        widgets::padded(ui, |ui| layer_collisions(ui, &mut settings.physics));
        section(ui, Icon::Gamepad2, "Input");
        field_as(ui, form, &mut settings, "actions", actions_kind());
        section(ui, Icon::PackageOpen, "Export");
        fields(ui, form, &mut settings, &["game_version", "icon", "exclude"]);
        section(ui, Icon::CassetteTape, "Recordings from testers");
        fields(ui, form, &mut settings.recording, &["keep"]);
        field_as(ui, form, &mut settings.recording, "key", control_kind());
        ui.add_space(12.0);
    });
    if settings != work.project().settings {
        fill_blank_items(&mut settings, work);
        queue.later(|work| work.actions().change_settings(settings));
    }
}

fn fields(ui: &mut Ui, form: &Form, record: &mut dyn Record, names: &[&str]) {
    for name in names {
        if let Ok(field) = Field::find(record.fields(), name) {
            edit_field(ui, form, record, field);
        }
    }
}

/// Shows a field as a narrower kind than it is declared with, so that its values are picked and not typed.
fn field_as(ui: &mut Ui, form: &Form, record: &mut dyn Record, name: &str, kind: Kind) {
    if let Ok(field) = Field::find(record.fields(), name) {
        edit_field(ui, form, record, &Field { kind, ..field.clone() });
    }
}

fn control_kind() -> Kind {
    let others = Control::all().map(Control::name).filter(|&name| name != FIRST_CONTROL);
    Kind::Choice([FIRST_CONTROL].into_iter().chain(others).map(str::to_owned).collect())
}

/// A list of controls for each named action.
fn actions_kind() -> Kind {
    Kind::Map(Box::new(Kind::List(Box::new(control_kind()))))
}

/// A list's new item starts blank, which is not a valid layer, bus or prefab.
fn fill_blank_items(settings: &mut Settings, work: &Workspace) {
    for (noun, names) in [("Layer", &mut settings.physics.layers), ("Bus", &mut settings.buses)] {
        for (index, name) in names.iter_mut().enumerate() {
            if name.trim().is_empty() {
                *name = format!("{noun} {}", index + 1);
            }
        }
    }
    let Some(prefab) = work.catalog().scenes.iter().find(|&path| *path != settings.main_scene.as_str()) else { return };
    for path in &mut settings.autoload {
        if path.is_empty() {
            *path = prefab.clone().into();
        }
    }
}

/// A checkbox for each pair of physics layers, which says whether they collide.
fn layer_collisions(ui: &mut Ui, physics: &mut PhysicsSettings) {
    let names: Vec<String> = physics.layer_names().map(str::to_owned).collect();
    if names.len() < 2 {
        return;
    }
    for (index, a) in names.iter().enumerate() {
        for b in &names[index..] {
            let collide = physics.layer_mask(a) & physics.layer_bit(b).unwrap_or(0) != 0;
            if widgets::checkbox(ui, Some(collide), &format!("{a} meets {b}")).clicked() {
                physics.ignore.entry(b.clone()).or_default().retain(|layer| layer != a);
                let ignored = physics.ignore.entry(a.clone()).or_default();
                ignored.retain(|layer| layer != b);
                if collide {
                    ignored.push(b.clone());
                }
            }
        }
    }
}
