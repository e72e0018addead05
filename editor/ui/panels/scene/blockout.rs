//! The Blockout tool: a drag draws the footprint of a block, on whatever surface it began on.

use super::Scope;
use super::gizmo_drag::snap;
use super::overlay::face_outlines;
use super::press::Pointer;
use super::selecting::select_by_click;
use super::toolbar::{hint, number_box, tool_options};
use crate::documents::scene::{block_name, round_noise};
use crate::ui::commands::Queue;
use crate::ui::kit::widgets::{Look, icon_button};
use crate::ui::kit::{icons, theme, widgets};
use cuelight_runtime::components::{Block, BlockShape};
use cuelight_runtime::glam::{Affine3A, Quat, Vec2Swizzles, Vec3, Vec3Swizzles};
use eframe::egui::{Ui, vec2};

const SHAPES: [BlockShape; 5] =
    [BlockShape::Box, BlockShape::Wedge, BlockShape::STAIRS, BlockShape::Cone, BlockShape::WALL];
/// The thickness in metres of a block that is drawn as a line.
const THINNEST: f32 = 0.25;

pub(super) struct Blockout {
    /// The index in [`SHAPES`] of what is drawn.
    shape: usize,
    /// The height that each shape is drawn with.
    heights: [f32; SHAPES.len()],
    /// The first corner, during a drag.
    corner: Option<Vec3>,
}

impl Default for Blockout {
    fn default() -> Self {
        Self { shape: 0, heights: [1.0, 1.0, 2.0, 2.0, 3.0], corner: None }
    }
}

impl Blockout {
    /// The block between two corners, with its position and its degrees about Y. A slope rises the way of the drag.
    fn block_between(&self, from: Vec3, to: Vec3) -> (Block, Vec3, f32) {
        let shape = SHAPES[self.shape];
        let drag = (to - from).xz();
        let is_along_x = drag.x.abs() > drag.y.abs();
        let yaw = match shape {
            BlockShape::Wedge | BlockShape::Stairs { .. } if is_along_x => -90.0 * drag.x.signum(),
            BlockShape::Wedge | BlockShape::Stairs { .. } if drag.y > 0.0 => 180.0,
            BlockShape::Wall { .. } if !is_along_x => 90.0,
            _ => 0.0,
        };
        let sides = drag.abs().map(|side| if side < 0.01 { THINNEST } else { side });
        let sides = if yaw.abs() == 90.0 { sides.yx() } else { sides };
        let size = round_noise(Vec3::new(sides.x, self.heights[self.shape], sides.y));
        (Block { shape, size, ..Block::default() }, (from + to) / 2.0, yaw)
    }

    pub fn ui(&mut self, ui: &mut Ui, scope: &Scope, queue: &mut Queue, pointer: Pointer) {
        self.draw(ui, scope, queue, pointer);
        tool_options(ui, scope.projector.rect, |ui| {
            for (index, &shape) in SHAPES.iter().enumerate() {
                let label = format!("Draw {}", block_name(shape).to_lowercase());
                if icon_button(ui, icons::of_block(shape), &label, Look::Toggle(index == self.shape)).clicked() {
                    self.shape = index;
                }
            }
            widgets::divider(ui);
            number_box(ui, "Height", "Block height", &mut self.heights[self.shape], 0.01..=1000.0, " m");
        });
        hint(ui, scope.projector.rect, "Drag to draw a block, and drag its dots to resize it. Ctrl turns snapping off");
    }

    fn draw(&mut self, ui: &Ui, scope: &Scope, queue: &mut Queue, pointer: Pointer) {
        let painter = &ui.painter_at(scope.projector.rect);
        let step = if ui.input(|input| input.modifiers.command) { 0.01 } else { scope.options.steps.grid };
        let corner_at = |pointer| Some(scope.surfaces().spot_at(pointer, |_| true)?.snapped(step));
        let first = self.corner.take();
        match pointer {
            Pointer::Away => {}
            Pointer::Hovering(at) => {
                if let Some(centre) = corner_at(at).and_then(|corner| scope.projector.project(corner)) {
                    painter.circle(centre, 3.0, theme::ACCENT_TEXT, (1.0, theme::PANEL));
                }
            }
            Pointer::Pressed { at, .. } if scope.response.clicked() => select_by_click(scope, queue, at, false),
            Pointer::Pressed { from, at, is_released } => {
                let Some(first) = first.or_else(|| corner_at(from)) else { return };
                self.corner = (!is_released).then_some(first);
                let Some(to) = scope.surfaces().on_level(at, first.y) else { return };
                let to = to.map(|value| snap(value, Some(step))).with_y(first.y);
                if to.abs_diff_eq(first, 1e-3) {
                    return;
                }
                let (block, position, yaw) = self.block_between(first, to);
                let matrix = Affine3A::from_rotation_translation(Quat::from_rotation_y(yaw.to_radians()), position);
                scope.overlay(painter).bold_lines(face_outlines(block.form()), matrix, theme::ACCENT_TEXT);
                let Vec3 { x, y, z } = block.size;
                widgets::chip(painter, at + vec2(16.0, 14.0), &format!("{x} × {y} × {z} m"));
                if is_released {
                    queue.edit(move |document| document.create_block(block, position, yaw).map(drop));
                }
            }
        }
    }
}
