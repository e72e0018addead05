//! The Scene view's own camera, and how a view maps onto its part of the window.

use cuelight_runtime::glam::{Quat, Vec2, Vec3};
use cuelight_runtime::render::{DrawList, View};
use cuelight_runtime::world::euler_to_quat;
use eframe::egui::{Key, PointerButton, Pos2, Rect, Response, Ui};

const FOV: f32 = 50.0;
/// An axis view is so narrow and so far away that it looks flat.
const FLAT_FOV: f32 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Front,
    Right,
    Top,
}

impl Side {
    pub const ALL: [Self; 3] = [Self::Front, Self::Right, Self::Top];
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orbit {
    pub pivot: Vec3,
    /// Pitch and yaw, in degrees.
    pub angles: Vec2,
    pub distance: f32,
    is_flat: bool,
}

impl Default for Orbit {
    fn default() -> Self {
        Self { pivot: Vec3::Y, angles: Vec2::new(-25.0, 35.0), distance: 12.0, is_flat: false }
    }
}

fn half_height(fov: f32) -> f32 {
    (fov.to_radians() / 2.0).tan()
}

impl Orbit {
    /// Shows the whole scene or, if that is too large to make out, the place that its camera looks at.
    pub fn first_for(list: &DrawList) -> Self {
        let mut orbit = Self::default();
        list.bounds.into_iter().for_each(|bounds| orbit.frame(bounds));
        let eye = list
            .cameras
            .first()
            .filter(|_| orbit.distance > 50.0)
            .map(|it| (it.view.position, it.view.rotation * Vec3::NEG_Z));
        if let Some((from, way)) = eye
            && let Some((_, distance)) = list.pick(from, way, |_| true)
        {
            (orbit.pivot, orbit.distance) = (from + way * distance, distance * 2.0);
        }
        Self { distance: orbit.distance.max(10.0), ..orbit }
    }

    fn rotation(&self) -> Quat {
        euler_to_quat(self.angles.extend(0.0))
    }

    /// Where it stands and how it is turned, without an axis view's great distance.
    pub fn pose(&self) -> (Vec3, Quat) {
        (self.pivot + self.rotation() * Vec3::Z * self.distance, self.rotation())
    }

    pub fn view(&self) -> View {
        let fov = if self.is_flat { FLAT_FOV } else { FOV };
        let (rotation, distance) = (self.rotation(), self.distance * half_height(FOV) / half_height(fov));
        let near = (distance / 500.0).max(0.01);
        View {
            position: self.pivot + rotation * Vec3::Z * distance,
            rotation,
            fov,
            near,
            flat_height: None,
            viewport: View::WHOLE,
            far: distance * 100.0 + 5000.0,
        }
    }

    pub fn frame(&mut self, [least, greatest]: [Vec3; 2]) {
        if least.is_finite() && greatest.is_finite() {
            (self.pivot, self.distance) = ((least + greatest) / 2.0, (least.distance(greatest) * 1.15).clamp(3.0, 1e5));
        }
    }

    /// A second time, it looks from the opposite side.
    pub fn look_from(&mut self, side: Side) {
        let [near, far] = match side {
            Side::Front => [Vec2::ZERO, Vec2::new(0.0, 180.0)],
            Side::Right => [Vec2::new(0.0, 90.0), Vec2::new(0.0, -90.0)],
            Side::Top => [Vec2::new(-90.0, 0.0), Vec2::new(90.0, 0.0)],
        };
        (self.angles, self.is_flat) = (if self.angles == near { far } else { near }, true);
    }

    fn turn(&mut self, by: Vec2) {
        self.angles = Vec2::new((self.angles.x - by.y * 0.3).clamp(-90.0, 90.0), self.angles.y - by.x * 0.3);
        self.is_flat = false;
    }

    /// Orbits, pans, flies and zooms.
    pub fn steer(&mut self, ui: &Ui, view: &Response) {
        let (modifiers, drag) =
            (ui.input(|input| input.modifiers), Vec2::new(view.drag_delta().x, view.drag_delta().y));
        if view.dragged_by(PointerButton::Middle) || view.dragged_by(PointerButton::Primary) && modifiers.alt {
            let metres_a_point = self.distance * half_height(FOV) * 2.0 / view.rect.height();
            match modifiers.shift {
                true => self.pivot += self.rotation() * Vec3::new(-drag.x, drag.y, 0.0) * metres_a_point,
                false => self.turn(drag),
            }
        } else if view.is_pointer_button_down_on() && ui.input(|input| input.pointer.secondary_down()) {
            self.fly(ui, drag, if modifiers.shift { 3.0 } else { 1.0 });
        }
        if view.hovered() {
            let zoom = ui.input(|input| (input.smooth_scroll_delta.y * -0.003).exp() / input.zoom_delta());
            self.distance = (self.distance * zoom).clamp(0.1, 1e5);
        }
    }

    fn fly(&mut self, ui: &Ui, drag: Vec2, haste: f32) {
        let axis = |less, more| ui.input(|input| f32::from(input.key_down(more)) - f32::from(input.key_down(less)));
        let way = Vec3::new(axis(Key::A, Key::D), axis(Key::Q, Key::E), axis(Key::W, Key::S));
        let (eye, _) = self.pose();
        self.turn(drag * 0.7);
        let step = way * haste * self.distance.max(4.0) * 0.7 * ui.input(|input| input.stable_dt.min(0.1));
        self.pivot = eye + self.rotation() * (step - Vec3::Z * self.distance);
        if way != Vec3::ZERO {
            ui.ctx().request_repaint();
        }
    }
}

#[derive(Clone, Copy)]
pub struct Lens {
    pub view: View,
    pub rect: Rect,
}

impl Lens {
    fn size(&self) -> Vec2 {
        Vec2::new(self.rect.width(), self.rect.height())
    }

    pub fn ray(&self, position: Pos2) -> (Vec3, Vec3) {
        let offset = position - self.rect.min;
        self.view.ray(Vec2::new(offset.x, offset.y), self.size())
    }

    fn depth(&self, point: Vec3) -> f32 {
        (point - self.view.position).dot(self.view.forward())
    }

    /// Nothing for a point behind the camera.
    pub fn project(&self, point: Vec3) -> Option<Pos2> {
        let pixel =
            Some(self.view.project(point, self.size())).filter(|it| it.is_finite() && it.z > self.view.near / 2.0)?;
        Some(self.rect.min + eframe::egui::vec2(pixel.x, pixel.y))
    }

    /// The part of a line that is ahead of the camera.
    pub fn segment(&self, a: Vec3, b: Vec3) -> Option<[Pos2; 2]> {
        let (near, from, to) = (self.view.near * 4.0, self.depth(a), self.depth(b));
        let cut = || a.lerp(b, (near - from) / (to - from));
        match (from >= near, to >= near) {
            (false, false) => None,
            (keeps_a, keeps_b) => {
                Some([self.project(if keeps_a { a } else { cut() })?, self.project(if keeps_b { b } else { cut() })?])
            }
        }
    }

    /// How many metres one point of the window covers at a place.
    pub fn scale_at(&self, point: Vec3) -> f32 {
        self.depth(point).abs() * self.view.spread(self.size()).y * 2.0 / self.rect.height().max(1.0)
    }
}
