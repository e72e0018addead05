//! The menu that chooses which collider a model, or each model in a folder, is placed with.

use crate::project::model_colliders::{collider_of, set_collider};
use crate::ui::commands::Queue;
use crate::ui::kit::{theme, widgets};
use crate::workspace::Workspace;
use cuelight_runtime::base::ProjectPath;
use cuelight_runtime::files::ModelCollider;
use cuelight_runtime::schema::AssetKind;
use eframe::egui::accesskit::Role;
use eframe::egui::{Separator, Ui};
use lucide_icons::Icon;

const CHOICES: [(ModelCollider, &str); 4] = [
    (ModelCollider::Off, "Place with no collider"),
    (ModelCollider::Box, "Place with a box collider"),
    (ModelCollider::Convex, "Place with a convex collider"),
    (ModelCollider::Mesh, "Place with a mesh collider"),
];

/// Adds the choices to a context menu, if any of `paths` is a model or a folder that has one.
pub fn collider_menu(ui: &mut Ui, work: &Workspace, queue: &mut Queue, paths: &[ProjectPath]) {
    let models = || work.catalog().files.iter().filter(|file| AssetKind::of(file) == Some(AssetKind::Model));
    let paths: Vec<&ProjectPath> = paths.iter().filter(|path| models().any(|model| model.is_within(path))).collect();
    if paths.is_empty() {
        return;
    }
    ui.add(Separator::default().spacing(9.0));
    let current = widgets::common_value(paths.iter().map(|path| collider_of(&work.project().settings, path)));
    for (collider, label) in CHOICES {
        let icon = if current == Some(collider) {
            (Icon::CircleDot, theme::ACCENT_TEXT)
        } else {
            (Icon::Circle, theme::FAINT)
        };
        let item = widgets::item(ui, Some(icon), label, "", false);
        widgets::name(&item, Role::MenuItem, label);
        if item.clicked() {
            let mut settings = work.project().settings.clone();
            for path in &paths {
                set_collider(&mut settings, path, collider);
            }
            queue.later(|work| work.actions().change_settings(settings));
            ui.close();
        }
    }
}
