//! A material's fields, under the mesh or the model that uses it.

use super::form::Form;
use super::queue::Queue;
use super::widgets::{self, Look};
use super::{inspector, settings, theme};
use crate::timeline::file_name;
use crate::workspace::Workspace;
use cuelight_runtime::art::Material;
use cuelight_runtime::schema::Id;
use eframe::egui::Ui;
use lucide_icons::Icon;

/// With no `path`, a button that makes a material for the `users`.
pub fn ui(ui: &mut Ui, work: &Workspace, queue: &mut Queue, path: &str, users: impl FnOnce() -> Vec<(Id, usize)>) {
    if path.is_empty() {
        if !work.is_editing() {
            return;
        }
        let (_, rect) = super::form::labelled_row(ui, "", "", 0);
        let row = &mut widgets::from_left(ui, rect);
        if widgets::button(row, Some(Icon::Palette), "New material", Look::Plain).clicked() {
            let users = users();
            queue.later(move |work| work.new_material(&users));
        }
        return;
    }
    let Some(old) = work.art.material(path).material.clone() else { return };
    let (_, mut right) = inspector::section(ui, Icon::Palette, file_name(path));
    let id = ui.make_persistent_id("is material folded");
    let is_folded = ui.data(|data| data.get_temp(id)).unwrap_or(false);
    let (icon, verb) = if is_folded { (Icon::ChevronRight, "Show") } else { (Icon::ChevronDown, "Hide") };
    if widgets::icon_button(&mut right, icon, &format!("{verb} the material"), Look::Plain).clicked() {
        ui.data_mut(|data| data.insert_temp(id, !is_folded));
    }
    if is_folded {
        return;
    }
    widgets::callout(ui, Icon::Info, theme::SUBDUED, "Changes go to its file, and to all that use it.");
    let (mut material, path) = (old.clone(), path.to_owned());
    let names: Vec<&str> = Material::schema().iter().map(|field| &*field.name).collect();
    ui.push_id("material", |ui| settings::fields(ui, &Form::plain(work, "Material"), &mut material, &names));
    if material != old {
        queue.later(move |work| work.change_material(&path, &material));
    }
}
