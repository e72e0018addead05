//! The Scene view's controls.

use super::Projector;
use super::gizmo_drag::SnapSteps;
use crate::ui::commands::{Queue, Side, Tool, ViewCommand};
use crate::ui::kit::form::parse_number;
use crate::ui::kit::widgets::{Look, from_left, from_right, icon_button};
use crate::ui::kit::{theme, widgets};
use crate::workspace::Workspace;
use cuelight_runtime::glam::Vec3;
use eframe::egui::accesskit::Role;
use eframe::egui::{self, Align2, Popup, PopupCloseBehavior, Rect, Sense, Ui, vec2};
use lucide_icons::Icon;

const CAMERA_HELP: &str = "Orbit: drag with the middle button, or with Alt held
Pan: hold Shift while you orbit
Fly: hold the right button and press W, A, S, D, Q or E (their places on a US keyboard)
Zoom: turn the wheel
Switch snapping on or off for one drag: hold Ctrl";

/// The toolbar's settings, which are saved with the user's preferences.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct Options {
    /// The gizmo follows the entity's own axes and not the world's.
    pub is_local: bool,
    pub snaps: bool,
    pub snaps_to_surface: bool,
    pub steps: SnapSteps,
    pub shows_grid: bool,
    pub shows_colliders: bool,
    pub shows_contacts: bool,
    pub shows_queries: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            is_local: false,
            snaps: false,
            snaps_to_surface: false,
            steps: SnapSteps { grid: 0.5, angle: 15.0, scale: 0.25 },
            shows_grid: true,
            shows_colliders: false,
            shows_contacts: true,
            shows_queries: true,
        }
    }
}

impl Options {
    /// The steps to snap to, if snapping is on. Holding Ctrl reverses the setting.
    pub(super) fn active_steps(&self, ui: &Ui) -> Option<SnapSteps> {
        (self.snaps != ui.input(|input| input.modifiers.command)).then_some(self.steps)
    }
}

fn toggle(ui: &mut Ui, icon: Icon, label: &str, is_on: &mut bool) {
    if icon_button(ui, icon, label, Look::Toggle(*is_on)).clicked() {
        *is_on = !*is_on;
    }
}

pub(super) fn show(
    ui: &mut Ui,
    work: &Workspace,
    queue: &mut Queue,
    current_tool: Tool,
    options: &mut Options,
    is_previewing: &mut bool,
) {
    let rect = widgets::toolbar(ui);
    let left = &mut from_left(ui, rect);
    for tool in Tool::ALL {
        queue.icon_button(left, work, ViewCommand::UseTool(tool), Look::Toggle(tool == current_tool));
    }
    widgets::divider(left);
    let (icon, space) = if options.is_local { (Icon::Box, "Local") } else { (Icon::Globe, "World") };
    let space_button = widgets::button(left, Some(icon), space, Look::Plain);
    if space_button.on_hover_text("Whether the handles follow the world's axes or the entity's own").clicked() {
        options.is_local = !options.is_local;
    }
    widgets::divider(left);
    toggle(left, Icon::Magnet, "Snap to steps", &mut options.snaps);
    let steps_button = icon_button(left, Icon::Ruler, "Snapping steps", Look::Plain);
    Popup::menu(&steps_button)
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
        .show(|ui| steps_form(ui, &mut options.steps));
    toggle(
        left,
        Icon::ArrowDownToLine,
        "Snap to surfaces when dragging the centre handle",
        &mut options.snaps_to_surface,
    );
    widgets::divider(left);
    queue.icon_button(left, work, ViewCommand::Focus, Look::Plain);

    let right = &mut from_right(ui, rect.with_min_x(left.cursor().left()));
    icon_button(right, Icon::Mouse, "Camera controls", Look::Plain).on_hover_text(CAMERA_HELP);
    toggle(right, Icon::Radar, "Show rays, casts and overlaps during Play", &mut options.shows_queries);
    toggle(right, Icon::Crosshair, "Show contact points during Play", &mut options.shows_contacts);
    toggle(right, Icon::SquareDashed, "Show all colliders and joints", &mut options.shows_colliders);
    toggle(right, Icon::Grid3x3, "Show the grid", &mut options.shows_grid);
    right.add_enabled_ui(work.is_editing(), |ui| {
        toggle(ui, Icon::Film, "Preview animation and particles", is_previewing);
    });
}

fn steps_form(ui: &mut Ui, steps: &mut SnapSteps) {
    let SnapSteps { grid, angle, scale } = steps;
    egui::Grid::new("steps").show(ui, |ui| {
        for (label, value, unit) in [("Grid step", grid, " m"), ("Angle step", angle, "°"), ("Scale step", scale, "")]
        {
            ui.weak(label);
            let drag = egui::DragValue::new(value).range(0.01..=180.0).speed(0.01).suffix(unit);
            ui.add_sized([64.0, theme::CONTROL], drag.custom_parser(parse_number)).accessible_name(label);
            ui.end_row();
        }
    });
}

/// Shows which way the world's axes point. Returns the side to look from if an axis was clicked.
pub(super) fn axis_indicator(ui: &Ui, projector: &Projector) -> Option<Side> {
    let centre = projector.rect.right_top() + vec2(-46.0, 46.0);
    let mut far_to_near = [0, 1, 2].map(|axis| (axis, projector.view.rotation.inverse() * Vec3::AXES[axis]));
    far_to_near.sort_by(|(_, a), (_, b)| a.z.total_cmp(&b.z));
    ui.painter().circle_filled(centre, 37.0, theme::OVERLAY.gamma_multiply(0.4));
    let mut clicked = None;
    for (axis, direction) in far_to_near {
        let (letter, side) = [("X", Side::Right), ("Y", Side::Top), ("Z", Side::Front)][axis];
        let tip = centre + vec2(direction.x, -direction.y) * 26.0;
        let response =
            ui.interact(Rect::from_center_size(tip, vec2(16.0, 16.0)), ui.make_persistent_id(letter), Sense::CLICK);
        widgets::name(&response, Role::Button, &format!("Look along {letter}"));
        ui.painter().line_segment([centre, tip], (2.0, theme::AXES[axis]));
        ui.painter().circle_filled(tip, 8.0, if response.hovered() { theme::STRONG } else { theme::AXES[axis] });
        ui.painter().text(tip, Align2::CENTER_CENTER, letter, theme::bold(10.0), theme::PANEL);
        if response.clicked() {
            clicked = Some(side);
        }
    }
    clicked
}
