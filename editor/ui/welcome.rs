//! What the window shows with no project.

use super::commands::Command;
use super::dialogs::Dialog;
use super::widgets::{self, Look, paint_text};
use super::{Editor, theme};
use crate::templates::SAMPLES;
use eframe::egui::accesskit::Role;
use eframe::egui::{self, Rect, RichText, Sense, Ui, UiBuilder, vec2};
use lucide_icons::Icon;

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(26.0);
    ui.label(RichText::new(text).font(theme::bold(12.0)).color(theme::SUBDUED));
}

fn card(ui: &mut Ui, icon: Icon, title: &str, about: &str) -> bool {
    let response = ui.allocate_response(vec2(ui.available_width(), 50.0), Sense::click());
    widgets::name(&response, Role::Button, title);
    let (rect, is_hot) = (response.rect, response.hovered() || response.has_focus());
    ui.painter().rect_filled(rect, 6, if is_hot { theme::HOVER } else { theme::BAR });
    ui.painter().text(
        rect.left_center() + vec2(26.0, 0.0),
        egui::Align2::CENTER_CENTER,
        icon.unicode(),
        theme::icons(20.0),
        theme::ACCENT_TEXT,
    );
    let (upper, lower) = rect.with_min_x(rect.left() + 50.0).shrink2(vec2(0.0, 7.0)).split_top_bottom_at_fraction(0.5);
    paint_text(ui, upper, title, theme::bold(13.0), theme::STRONG);
    paint_text(ui, lower.with_max_x(rect.right() - 8.0), about, theme::body(), theme::SUBDUED);
    response.clicked()
}

impl Editor {
    pub(super) fn welcome(&mut self, ui: &mut Ui) {
        egui::CentralPanel::no_frame().show(ui, |ui| {
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                let all = ui.max_rect();
                let width = (all.width() - 40.0).min(560.0);
                let top =
                    egui::pos2(all.center().x - width / 2.0, all.top() + ((all.height() - 640.0) / 2.5).max(24.0));
                ui.scope_builder(UiBuilder::new().max_rect(Rect::from_min_size(top, vec2(width, 600.0))), |ui| {
                    self.welcome_column(ui)
                });
            });
        });
    }

    fn welcome_column(&mut self, ui: &mut Ui) {
        ui.label(RichText::new("Cuelight").font(theme::bold(30.0)).color(theme::STRONG));
        ui.label(RichText::new("Build a scene, press Play, and see why every callback fired.").size(14.0).weak());
        ui.add_space(14.0);
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
        let row = &mut widgets::from_left(ui, rect);
        row.spacing_mut().item_spacing.x = 8.0;
        for (command, look) in [(Command::NewProject, Look::Primary), (Command::OpenProject, Look::Filled)] {
            let clicked = widgets::button(row, Some(command.icon()), &command.label(), look).clicked();
            self.queue.commands.extend(clicked.then_some(command));
        }
        self.failure.iter().for_each(|problem| widgets::callout(ui, Icon::CircleX, theme::ERROR, &problem.to_string()));
        if !self.preferences.recent.is_empty() {
            heading(ui, "Recent projects");
        }
        for path in self.preferences.recent.clone() {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if widgets::item(ui, Some((Icon::Folder, theme::SUBDUED)), &name, &path.display().to_string(), false)
                .clicked()
            {
                self.open_project(&ui.ctx().clone(), &path);
                ui.ctx().request_repaint();
            }
        }
        heading(ui, "Samples");
        for (&(name, about), icon) in
            SAMPLES.iter().zip([Icon::Coins, Icon::Box, Icon::ListTree, Icon::Gamepad2, Icon::Bug].into_iter().cycle())
        {
            if card(ui, icon, name, about) {
                self.dialog = Some(Dialog::new_project(Some(name)));
            }
        }
    }
}
