//! The Scene view's own camera.

use crate::ui::commands::Side;
use cuelight_runtime::base::math::euler_to_quat;
use cuelight_runtime::draw::{DrawList, View};
use cuelight_runtime::glam::{Quat, Vec2, Vec3};
use eframe::egui::{PointerButton, Response, Ui};

const FOV: f32 = 50.0;
/// A view along an axis is so narrow, and from so far away, that it looks orthographic.
const AXIS_VIEW_FOV: f32 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct OrbitCamera {
    pub pivot: Vec3,
    /// Pitch and yaw, in degrees.
    pub angles: Vec2,
    pub distance: f32,
    pub is_axis_view: bool,
}

/// Half the height of what a camera sees one metre away.
fn half_height(fov: f32) -> f32 {
    (fov.to_radians() / 2.0).tan()
}

impl OrbitCamera {
    /// Shows the whole scene or, if that is too large to make out, the place that the scene's camera looks at.
    pub fn initial(list: &DrawList) -> Self {
        let mut orbit = Self { pivot: Vec3::Y, angles: Vec2::new(-25.0, 35.0), distance: 12.0, is_axis_view: false };
        if let Some(bounds) = list.bounds {
            orbit.frame(bounds);
        }
        if orbit.distance > 50.0
            && let Some(camera) = list.cameras.first()
        {
            let direction = camera.view.rotation * Vec3::NEG_Z;
            if let Some((_, distance)) = list.pick(camera.view.position, direction, |_| true) {
                orbit.pivot = camera.view.position + direction * distance;
                orbit.distance = distance * 2.0;
            }
        }
        Self { distance: orbit.distance.max(10.0), ..orbit }
    }

    fn rotation(&self) -> Quat {
        euler_to_quat(self.angles.extend(0.0))
    }

    /// The camera's position and rotation, without the great distance of a view along an axis.
    pub fn pose(&self) -> (Vec3, Quat) {
        (self.pivot + self.rotation() * Vec3::Z * self.distance, self.rotation())
    }

    pub fn view(&self) -> View {
        let fov = if self.is_axis_view { AXIS_VIEW_FOV } else { FOV };
        let rotation = self.rotation();
        let distance = self.distance * half_height(FOV) / half_height(fov);
        let near = (distance / 500.0).max(0.01);
        View {
            position: self.pivot + rotation * Vec3::Z * distance,
            rotation,
            fov,
            near,
            orthographic_height: None,
            viewport: View::WHOLE,
            far: distance * 100.0 + 5000.0,
        }
    }

    /// Moves so that a box fills the view.
    pub fn frame(&mut self, [min, max]: [Vec3; 2]) {
        if min.is_finite() && max.is_finite() {
            self.pivot = (min + max) / 2.0;
            self.distance = (min.distance(max) * 1.15).clamp(3.0, 1e5);
        }
    }

    /// Looks along an axis. Asked for the same side again, it looks from the opposite one.
    pub fn look_from(&mut self, side: Side) {
        let (angles, opposite) = match side {
            Side::Front => (Vec2::ZERO, Vec2::new(0.0, 180.0)),
            Side::Right => (Vec2::new(0.0, 90.0), Vec2::new(0.0, -90.0)),
            Side::Top => (Vec2::new(-90.0, 0.0), Vec2::new(90.0, 0.0)),
        };
        self.angles = if self.angles == angles { opposite } else { angles };
        self.is_axis_view = true;
    }

    fn turn(&mut self, drag: Vec2) {
        self.angles = Vec2::new((self.angles.x - drag.y * 0.3).clamp(-90.0, 90.0), self.angles.y - drag.x * 0.3);
        self.is_axis_view = false;
    }

    /// Orbits, pans, flies and zooms. `fly_direction` is what the keys ask for.
    pub fn handle_input(&mut self, ui: &Ui, view: &Response, fly_direction: Vec3) {
        let modifiers = ui.input(|input| input.modifiers);
        let drag = Vec2::new(view.drag_delta().x, view.drag_delta().y);
        if view.dragged_by(PointerButton::Middle) || view.dragged_by(PointerButton::Primary) && modifiers.alt {
            if modifiers.shift {
                let metres_per_point = self.distance * half_height(FOV) * 2.0 / view.rect.height();
                self.pivot += self.rotation() * Vec3::new(-drag.x, drag.y, 0.0) * metres_per_point;
            } else {
                self.turn(drag);
            }
        } else if view.is_pointer_button_down_on() && ui.input(|input| input.pointer.secondary_down()) {
            self.fly(ui, drag, fly_direction, if modifiers.shift { 3.0 } else { 1.0 });
        }
        if view.hovered() {
            let zoom = ui.input(|input| (input.smooth_scroll_delta.y * -0.003).exp() / input.zoom_delta());
            self.distance = (self.distance * zoom).clamp(0.1, 1e5);
        }
    }

    fn fly(&mut self, ui: &Ui, drag: Vec2, direction: Vec3, speed: f32) {
        let (eye, _) = self.pose();
        self.turn(drag * 0.7);
        let step = direction * speed * self.distance.max(4.0) * 0.7 * ui.input(|input| input.stable_dt.min(0.1));
        self.pivot = eye + self.rotation() * (step - Vec3::Z * self.distance);
        if direction != Vec3::ZERO {
            ui.ctx().request_repaint();
        }
    }
}
