//! The Scene view's controls.

use super::gizmo::Steps;
use super::{Lens, SceneView, Side, Tool};
use crate::ui::commands::Command;
use crate::ui::queue::Queue;
use crate::ui::theme;
use crate::ui::widgets::{self, Look, from_left, from_right, icon_button};
use crate::workspace::Workspace;
use cuelight_runtime::glam::Vec3;
use eframe::egui::accesskit::Role;
use eframe::egui::{self, Align2, Popup, PopupCloseBehavior, Rect, Sense, Ui, vec2};
use lucide_icons::Icon;

const CONTROLS: &str = "Orbit: middle button, or Alt and drag\nPan: the same with Shift\nFly: hold the right button, with W, A, S, D, Q and E\nZoom: wheel\nSnap or not, for one drag: Ctrl";

#[derive(Clone, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct Options {
    pub is_local: bool,
    pub snaps: bool,
    pub snaps_to_surface: bool,
    pub steps: Steps,
    pub shows_grid: bool,
    pub shows_colliders: bool,
    pub shows_contacts: bool,
}

impl Default for Options {
    fn default() -> Self {
        let steps = Steps { grid: 0.5, angle: 15.0, scale: 0.25 };
        Self {
            is_local: false,
            snaps: false,
            snaps_to_surface: false,
            steps,
            shows_grid: true,
            shows_colliders: false,
            shows_contacts: true,
        }
    }
}

fn switch(ui: &mut Ui, icon: Icon, label: &str, is_on: &mut bool) {
    *is_on ^= icon_button(ui, icon, label, Look::Toggle(*is_on)).clicked();
}

impl SceneView {
    pub(super) fn toolbar(&mut self, ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
        let (rect, options) = (widgets::toolbar(ui), &mut self.options);
        let bar = &mut from_left(ui, rect);
        Tool::ALL
            .into_iter()
            .for_each(|tool| queue.icon_button(bar, work, Command::UseTool(tool), Look::Toggle(tool == self.tool)));
        widgets::divider(bar);
        let (icon, space) = if options.is_local { (Icon::Box, "Local") } else { (Icon::Globe, "World") };
        options.is_local ^=
            widgets::button(bar, Some(icon), space, Look::Plain).on_hover_text("The axes of the handles").clicked();
        widgets::divider(bar);
        switch(bar, Icon::Magnet, "Snap to steps", &mut options.snaps);
        let more = icon_button(bar, Icon::Ruler, "Snapping steps", Look::Plain);
        Popup::menu(&more).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
            let Steps { grid, angle, scale } = &mut options.steps;
            egui::Grid::new("steps").show(ui, |ui| {
                for (label, value, suffix) in
                    [("Grid step", grid, " m"), ("Angle step", angle, "°"), ("Scale step", scale, "")]
                {
                    ui.weak(label);
                    let drag = egui::DragValue::new(value).range(0.01..=180.0).speed(0.01).suffix(suffix);
                    ui.add_sized([64.0, theme::CONTROL], drag.custom_parser(crate::ui::form::parse_number))
                        .accessible_name(label);
                    ui.end_row();
                }
            });
        });
        switch(
            bar,
            Icon::ArrowDownToLine,
            "Snap to surfaces, when dragged by the centre",
            &mut options.snaps_to_surface,
        );
        widgets::divider(bar);
        queue.icon_button(bar, work, Command::Focus, Look::Plain);
        let bar = &mut from_right(ui, rect.with_min_x(bar.cursor().left()));
        icon_button(bar, Icon::Mouse, "Camera controls", Look::Plain).on_hover_text(CONTROLS);
        switch(bar, Icon::Crosshair, "Contact points, in Play", &mut options.shows_contacts);
        switch(bar, Icon::SquareDashed, "All colliders", &mut options.shows_colliders);
        switch(bar, Icon::Grid3x3, "Grid", &mut options.shows_grid);
        let mut previews = self.preview_time.is_some();
        bar.add_enabled_ui(work.is_editing(), |ui| {
            switch(ui, Icon::Film, "Preview animation and particles", &mut previews)
        });
        self.preview_time = previews.then(|| self.preview_time.unwrap_or(0.0));
    }
}

/// Shows which way the axes point. Gives the side whose axis was clicked.
pub(super) fn compass(ui: &Ui, lens: &Lens) -> Option<Side> {
    let centre = lens.rect.right_top() + vec2(-46.0, 46.0);
    let mut axes = [0, 1, 2].map(|axis| (axis, lens.view.rotation.inverse() * Vec3::AXES[axis]));
    axes.sort_by(|a, b| a.1.z.total_cmp(&b.1.z));
    ui.painter().circle_filled(centre, 37.0, theme::OVERLAY.gamma_multiply(0.4));
    let knob = |(axis, way): (usize, Vec3)| {
        let (tip, (letter, side)) =
            (centre + vec2(way.x, -way.y) * 26.0, [("X", Side::Right), ("Y", Side::Top), ("Z", Side::Front)][axis]);
        let response =
            ui.interact(Rect::from_center_size(tip, vec2(16.0, 16.0)), ui.make_persistent_id(letter), Sense::CLICK);
        widgets::name(&response, Role::Button, &format!("Look along {letter}"));
        ui.painter().line_segment([centre, tip], (2.0, theme::AXES[axis]));
        ui.painter().circle_filled(tip, 8.0, if response.hovered() { theme::STRONG } else { theme::AXES[axis] });
        ui.painter().text(tip, Align2::CENTER_CENTER, letter, theme::bold(10.0), theme::PANEL);
        response.clicked().then_some(side)
    };
    axes.into_iter().map(knob).fold(None, Option::or)
}
