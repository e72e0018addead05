//! The Scene view's controls.

use super::Projector;
use super::gizmo_drag::SnapSteps;
use crate::ui::commands::{Queue, Side, Tool, ViewCommand};
use crate::ui::kit::form::parse_number;
use crate::ui::kit::widgets::{Look, from_left, from_right, icon_button};
use crate::ui::kit::{theme, widgets};
use crate::workspace::Workspace;
use cuelight_runtime::components::NavMesh;
use cuelight_runtime::glam::Vec3;
use eframe::egui::accesskit::Role;
use eframe::egui::{
    self, Align, Align2, Layout, Painter, Popup, PopupCloseBehavior, Pos2, Rect, Response, Sense, Ui, UiBuilder, vec2,
};
use lucide_icons::Icon;
use std::ops::RangeInclusive;

const CAMERA_HELP: &str = "Orbit: drag with the middle button, or with Alt held
Pan: hold Shift while you orbit
Fly: hold the right button and press W, A, S, D, Q or E (their places on a US keyboard)
Zoom: turn the wheel
Switch snapping on or off for one drag: hold Ctrl
Move by a vertex: hold V and drag";

/// The toolbar's settings, which are saved with the user's preferences.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct Options {
    /// The gizmo follows the entity's own axes and not the world's.
    pub is_local: bool,
    pub snaps: bool,
    pub snaps_to_surface: bool,
    pub snaps_to_vertices: bool,
    /// What is dropped on a wall turns to face out of it.
    pub faces_out_of_walls: bool,
    pub steps: SnapSteps,
    pub shows_grid: bool,
    pub shows_colliders: bool,
    pub shows_contacts: bool,
    pub shows_queries: bool,
    pub shows_navigation: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            is_local: false,
            snaps: false,
            snaps_to_surface: false,
            snaps_to_vertices: false,
            faces_out_of_walls: true,
            steps: SnapSteps { grid: 0.5, angle: 15.0, scale: 0.25 },
            shows_grid: true,
            shows_colliders: false,
            shows_contacts: true,
            shows_queries: true,
            shows_navigation: true,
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
    for tool in Tool::TRANSFORMING.into_iter().chain(Tool::BUILDING) {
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
    let steps_button = icon_button(left, Icon::Settings2, "Snapping steps", Look::Plain);
    Popup::menu(&steps_button)
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
        .show(|ui| snapping_form(ui, options));
    toggle(
        left,
        Icon::ArrowDownToLine,
        "Snap to surfaces when dragging the centre handle",
        &mut options.snaps_to_surface,
    );
    toggle(left, Icon::Waypoints, "Snap to vertices", &mut options.snaps_to_vertices);
    widgets::divider(left);
    queue.icon_button(left, work, ViewCommand::Focus, Look::Plain);
    queue.icon_button(left, work, ViewCommand::Isolate, Look::Plain);

    let right = &mut from_right(ui, rect.with_min_x(left.cursor().left()));
    icon_button(right, Icon::Mouse, "Camera controls", Look::Plain).on_hover_text(CAMERA_HELP);
    toggle(right, Icon::Radar, "Show rays, casts and overlaps during Play", &mut options.shows_queries);
    toggle(right, Icon::Crosshair, "Show contact points during Play", &mut options.shows_contacts);
    if work.world().has_any::<NavMesh>() {
        toggle(right, Icon::Map, "Show the walkable surface and the agents' paths", &mut options.shows_navigation);
    }
    toggle(right, Icon::SquareDashed, "Show all colliders and joints", &mut options.shows_colliders);
    toggle(right, Icon::Grid3x3, "Show the grid", &mut options.shows_grid);
    right.add_enabled_ui(work.is_editing(), |ui| {
        toggle(ui, Icon::Film, "Preview animation and particles", is_previewing);
    });
}

fn snapping_form(ui: &mut Ui, options: &mut Options) {
    let SnapSteps { grid, angle, scale } = &mut options.steps;
    egui::Grid::new("steps").show(ui, |ui| {
        for (label, value, unit) in [("Grid step", grid, " m"), ("Angle step", angle, "°"), ("Scale step", scale, "")]
        {
            ui.weak(label);
            let drag = egui::DragValue::new(value).range(0.01..=180.0).speed(0.01).suffix(unit);
            ui.add_sized([64.0, theme::CONTROL], drag.custom_parser(parse_number)).accessible_name(label);
            ui.end_row();
        }
    });
    let faces_out = widgets::checkbox(ui, Some(options.faces_out_of_walls), "Face out of walls");
    if faces_out.on_hover_text("What is dropped on a wall turns its back to it").clicked() {
        options.faces_out_of_walls ^= true;
    }
}

/// A number to drag or type, after a short caption. `label` is its whole name.
pub(super) fn number_box(
    ui: &mut Ui,
    caption: &str,
    label: &str,
    value: &mut f32,
    range: RangeInclusive<f32>,
    unit: &str,
) -> Response {
    let drag = egui::DragValue::new(value).range(range).speed(0.02).max_decimals(3).suffix(unit);
    // The caption and its box wrap together.
    let size = vec2(widgets::text_width(ui, caption, theme::body()) + 64.0, theme::ROW);
    let (_, rect) = ui.allocate_space(size);
    let row = &mut from_right(ui, rect);
    widgets::paint_text(row, rect.with_min_x(rect.left() + 3.0), caption, theme::body(), theme::SUBDUED);
    row.add_sized([56.0, theme::CONTROL], drag.custom_parser(parse_number)).accessible_name(label).on_hover_text(label)
}

/// Controls that float over the view, and keep the pointer from it.
fn floating(ui: &mut Ui, area: Rect, content: impl FnOnce(&mut Ui)) {
    let mut ui = ui.new_child(UiBuilder::new().max_rect(area).layout(Layout::top_down(Align::Min)));
    ui.scope_builder(UiBuilder::new().sense(Sense::CLICK | Sense::DRAG), |ui| {
        let frame = egui::Frame::new().fill(theme::BAR).corner_radius(theme::RADIUS + 2).inner_margin(3);
        frame.show(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
            ui.spacing_mut().interact_size.y = theme::ROW;
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().interact_size.y = theme::CONTROL;
                content(ui);
            });
        });
    });
}

/// The current tool's own controls, at the top left of the view and clear of the compass.
pub(super) fn tool_options(ui: &mut Ui, view: Rect, content: impl FnOnce(&mut Ui)) {
    floating(ui, view.shrink(8.0).with_max_x((view.right() - 92.0).max(view.left() + 140.0)), content);
}

pub(super) fn isolation_banner(ui: &mut Ui, queue: &mut Queue, view: Rect) {
    floating(ui, view.shrink(8.0).with_min_y(view.bottom() - 66.0), |ui| {
        if widgets::button(ui, Some(Icon::Spotlight), "Isolated. Show everything", Look::Link).clicked() {
            queue.push(ViewCommand::Isolate);
        }
    });
}

/// A chip that screen readers find too.
pub(super) fn named_chip(ui: &Ui, painter: &Painter, corner: Pos2, text: &str) {
    widgets::chip(painter, corner, text);
    let id = ui.make_persistent_id((text, corner.x.to_bits(), corner.y.to_bits()));
    widgets::name(&ui.interact(Rect::from_min_size(corner, vec2(1.0, 1.0)), id, Sense::hover()), Role::Note, text);
}

/// A line at the foot of the view that says how to use the current tool.
pub(super) fn hint(ui: &Ui, view: Rect, text: &str) {
    named_chip(ui, &ui.painter_at(view), view.left_bottom() + vec2(8.0, -28.0), text);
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
