//! A material's fields, under the mesh or the model that uses it.

use super::Inspector;
use super::matching::SharedComponent;
use crate::ui::commands::{FileCommand, Queue};
use crate::ui::kit::form::{Form, labelled_row};
use crate::ui::kit::widgets::Look;
use crate::ui::kit::{theme, widgets};
use crate::ui::shared::forms::{edit_field, project_form};
use crate::workspace::Workspace;
use cuelight_runtime::assets::Material;
use cuelight_runtime::base::ProjectPath;
use cuelight_runtime::components::Parameters;
use eframe::egui::Ui;
use lucide_icons::Icon;

/// A button that makes a material's file and gives it to `component` on every selected entity.
pub(super) fn new_button(ui: &mut Ui, work: &Workspace, queue: &mut Queue, component: &SharedComponent) {
    let (_, rect) = labelled_row(ui, "", "", 0);
    let row = &mut widgets::from_left(ui, rect);
    if widgets::button(row, Some(Icon::Palette), "New material", Look::Plain).clicked() {
        let users = component.on_selection(work);
        queue.later(move |work| work.actions().new_material(&users));
    }
}

pub(super) fn section(ui: &mut Ui, inspector: &mut Inspector, path: &str) {
    let Ok(path) = ProjectPath::new(path) else { return };
    if inspector.work.assets().material(&path).material.is_none() {
        return;
    }
    let (_, is_folded) = inspector.section(ui, Icon::Palette, path.file_name(), 0.0);
    if !is_folded {
        widgets::callout(ui, Icon::Info, theme::SUBDUED, "Changes go to its file, and to all that use it.");
        fields(ui, inspector.work, inspector.queue, path);
    }
}

pub(super) fn fields(ui: &mut Ui, work: &Workspace, queue: &mut Queue, path: ProjectPath) {
    let Some(old) = work.assets().material(&path).material.clone() else { return };
    let form = Form { is_read_only: work.is_in_past(), ..project_form(work, "Material") };
    let mut material = old.clone();
    ui.push_id("material", |ui| {
        for field in Material::schema().iter().filter(|field| field.name != Parameters::FIELD) {
            edit_field(ui, &form, &mut material, field);
        }
        let declared = work.assets().parameters_of_shader(&old.shader).of_shader;
        super::parameters::of_material(ui, &form, &declared, &mut material.parameters);
    });
    if work.is_editing() {
        shader_button(ui, queue, &path, &old);
    }
    if material != old {
        queue.later(move |work| work.actions().change_material(&path, &material));
    }
}

fn shader_button(ui: &mut Ui, queue: &mut Queue, path: &ProjectPath, material: &Material) {
    let (_, rect) = labelled_row(ui, "", "", 0);
    let label = if material.shader.is_empty() { "New shader" } else { "Edit shader" };
    if !widgets::button(&mut widgets::from_left(ui, rect), Some(Icon::Aperture), label, Look::Plain).clicked() {
        return;
    }
    if material.shader.is_empty() {
        let path = path.clone();
        let material = material.clone();
        queue.later(move |work| work.actions().new_shader(&path, material));
    } else {
        queue.push(FileCommand::OpenSource(material.shader.to_string(), None));
    }
}
