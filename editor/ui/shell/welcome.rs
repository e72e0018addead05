//! What the window shows while no project is open.

use crate::project::templates::SAMPLES;
use crate::ui::commands::AppCommand;
use crate::ui::kit::widgets::{Look, paint_text};
use crate::ui::kit::{theme, widgets};
use cuelight_runtime::base::Problem;
use eframe::egui::accesskit::Role;
use eframe::egui::{self, Align2, Rect, Response, RichText, Sense, Ui, UiBuilder, pos2, vec2};
use lucide_icons::Icon;
use std::path::PathBuf;

const SAMPLE_ICONS: [Icon; SAMPLES.len()] =
    [Icon::Coins, Icon::KeyRound, Icon::Box, Icon::ListTree, Icon::Gamepad2, Icon::Bug, Icon::Lamp];

pub(super) enum WelcomeChoice {
    Command(AppCommand),
    Recent(PathBuf),
    Sample(&'static str),
}

/// `error` says why the last project did not open.
pub(super) fn show(ui: &mut Ui, recent: &[PathBuf], error: Option<&Problem>) -> Option<WelcomeChoice> {
    let centred = |ui: &mut Ui| {
        let all = ui.max_rect();
        let width = (all.width() - 40.0).min(560.0);
        let corner = pos2(all.center().x - width / 2.0, all.top() + ((all.height() - 696.0) / 2.5).max(24.0));
        let builder = UiBuilder::new().max_rect(Rect::from_min_size(corner, vec2(width, 656.0)));
        ui.scope_builder(builder, |ui| column(ui, recent, error)).inner
    };
    let scrolling = |ui: &mut Ui| egui::ScrollArea::vertical().auto_shrink(false).show(ui, centred).inner;
    egui::CentralPanel::no_frame().show(ui, scrolling).inner
}

/// Stands in for a project while its assets are loaded. Returns whether the user has given up waiting.
pub(super) fn show_opening(ui: &mut Ui, name: &str, progress: f32) -> bool {
    ui.ctx().request_repaint_after_secs(0.1);
    let centred = |ui: &mut Ui| {
        ui.add_space(ui.available_height() * 0.4);
        ui.spacing_mut().item_spacing.y = 14.0;
        ui.visuals_mut().extreme_bg_color = theme::RAISED;
        let label = format!("Opening {name}…");
        ui.label(RichText::new(&label).font(theme::bold(16.0)).color(theme::STRONG));
        let bar = ui.add(egui::ProgressBar::new(progress).desired_width(280.0).desired_height(6.0));
        widgets::name(&bar, Role::ProgressIndicator, &label);
        widgets::button(ui, None, "Cancel", Look::Filled).clicked()
    };
    egui::CentralPanel::no_frame().show(ui, |ui| ui.vertical_centered(centred).inner).inner
}

fn column(ui: &mut Ui, recent: &[PathBuf], error: Option<&Problem>) -> Option<WelcomeChoice> {
    let mut choice = None;
    ui.label(RichText::new("Cuelight").font(theme::bold(30.0)).color(theme::STRONG));
    ui.label(RichText::new("Build a scene, press Play, and see why every callback fired.").size(14.0).weak());
    ui.add_space(14.0);
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
    let row = &mut widgets::from_left(ui, rect);
    row.spacing_mut().item_spacing.x = 8.0;
    for (command, look) in [(AppCommand::NewProject, Look::Primary), (AppCommand::OpenProject, Look::Filled)] {
        let spec = command.spec();
        if widgets::button(row, Some(spec.icon), &spec.label, look).clicked() {
            choice = Some(WelcomeChoice::Command(command));
        }
    }
    if let Some(problem) = error {
        widgets::callout(ui, Icon::CircleX, theme::ERROR, &problem.to_string());
    }
    if !recent.is_empty() {
        heading(ui, "Recent projects");
    }
    for path in recent {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let icon = Some((Icon::Folder, theme::SUBDUED));
        if widgets::item(ui, icon, &name, &dunce::simplified(path).display().to_string(), false).clicked() {
            choice = Some(WelcomeChoice::Recent(path.clone()));
        }
    }
    heading(ui, "Samples");
    for (&(name, description), icon) in SAMPLES.iter().zip(SAMPLE_ICONS) {
        if card(ui, icon, name, description).clicked() {
            choice = Some(WelcomeChoice::Sample(name));
        }
    }
    choice
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(26.0);
    ui.label(RichText::new(text).font(theme::bold(12.0)).color(theme::SUBDUED));
}

fn card(ui: &mut Ui, icon: Icon, title: &str, description: &str) -> Response {
    let response = ui.allocate_response(vec2(ui.available_width(), 50.0), Sense::click());
    widgets::name(&response, Role::Button, title);
    let rect = response.rect;
    ui.painter().rect_filled(rect, 6, if widgets::is_highlighted(&response) { theme::HOVER } else { theme::BAR });
    let icon_centre = rect.left_center() + vec2(26.0, 0.0);
    ui.painter().text(icon_centre, Align2::CENTER_CENTER, icon.unicode(), theme::icons(20.0), theme::ACCENT_TEXT);
    let (upper, lower) = rect.with_min_x(rect.left() + 50.0).shrink2(vec2(0.0, 7.0)).split_top_bottom_at_fraction(0.5);
    paint_text(ui, upper, title, theme::bold(13.0), theme::STRONG);
    paint_text(ui, lower.with_max_x(rect.right() - 8.0), description, theme::body(), theme::SUBDUED);
    response
}
