//! The icons at the right of a row: its scripts, its rules, its warnings, and the switches that hide and lock it.

use crate::documents::scene::SceneDocument;
use crate::ui::commands::Queue;
use crate::ui::kit::format::count;
use crate::ui::kit::widgets::{Look, paint_icon};
use crate::ui::kit::{theme, widgets};
use crate::workspace::Workspace;
use cuelight_runtime::components::{Actions, Script};
use cuelight_runtime::schema::Id;
use cuelight_runtime::world::EntityKey;
use eframe::egui::accesskit::Role;
use eframe::egui::{Color32, Sense, Ui, vec2};
use lucide_icons::Icon;

/// Fills a right-to-left row. Returns the x at which the entity's name must end.
pub(super) fn show(ui: &mut Ui, work: &Workspace, queue: &mut Queue, key: EntityKey, is_hovered: bool) -> f32 {
    let world = work.world();
    let document = work.scene();
    let id = &world[key].id;
    let name = &world[key].name;
    ui.spacing_mut().item_spacing.x = 0.0;
    let scripts: Vec<&str> = world.components_of::<Script>(key).map(|(_, script)| script.label()).collect();
    if !scripts.is_empty() && ui.max_rect().width() > 90.0 {
        badge(ui, Icon::FileCode, theme::SUBDUED, &format!("Runs {}", scripts.join(", ")));
    }
    let rules: usize = world.components_of::<Actions>(key).map(|(_, actions)| actions.rules.len()).sum();
    if rules > 0 && ui.max_rect().width() > 110.0 {
        badge(ui, Icon::Zap, theme::SUBDUED, &format!("{name} has {}", count(rules as u64, "rule")));
    }
    if work.mirror().is_none() {
        let warnings: Vec<String> = work.index().problems_of(document, key).iter().map(ToString::to_string).collect();
        if !warnings.is_empty() {
            badge(ui, Icon::TriangleAlert, theme::WARNING, &format!("{name}: {}", warnings.join("\n")));
        }
    }
    let is_hidden = document.hidden().contains(id);
    let is_locked = document.locked().contains(id);
    if is_hidden || is_hovered {
        Switch::Hidden.show(ui, queue, id, name, is_hidden);
    } else if is_locked {
        // The lock keeps its place, so that it does not move from under the pointer when the row is hovered.
        ui.add_space(theme::CONTROL);
    }
    if is_locked || is_hovered {
        Switch::Locked.show(ui, queue, id, name, is_locked);
    }
    ui.cursor().right() - 2.0
}

fn badge(ui: &mut Ui, icon: Icon, color: Color32, tooltip: &str) {
    let response = ui.allocate_response(vec2(20.0, 20.0), Sense::hover());
    paint_icon(ui, response.rect.center(), icon, color);
    widgets::name(&response, Role::Image, tooltip);
    response.on_hover_text(tooltip);
}

#[derive(Clone, Copy, Debug, Hash)]
enum Switch {
    Hidden,
    Locked,
}

impl Switch {
    fn show(self, ui: &mut Ui, queue: &mut Queue, id: &Id, name: &str, is_on: bool) {
        let (icon, verb) = match (self, is_on) {
            (Self::Hidden, false) => (Icon::Eye, "Hide"),
            (Self::Hidden, true) => (Icon::EyeOff, "Show"),
            (Self::Locked, false) => (Icon::LockOpen, "Lock"),
            (Self::Locked, true) => (Icon::Lock, "Unlock"),
        };
        let button = |ui: &mut Ui| widgets::icon_button(ui, icon, &format!("{verb} {name}"), Look::Plain);
        if ui.push_id(self, button).inner.clicked() {
            let id = id.clone();
            queue.later(move |work| self.toggle(work.documents_mut().scene_mut(), id));
        }
    }

    fn toggle(self, document: &mut SceneDocument, id: Id) {
        match self {
            Self::Hidden => document.toggle_hidden(&[id]),
            Self::Locked => document.toggle_locked(&[id]),
        }
    }
}
