//! Picking: what the pointer is over, and what it is dragging.

use super::camera::View;
use super::physics::{Cast, Filter, Physics};
use crate::base::Control;
use crate::world::{EntityKey, World};
use glam::{Vec2, Vec3};

#[derive(Default)]
pub struct Pointer {
    /// In pixels. It follows the events one by one as their callbacks are made, so it can lag behind the input's.
    position: Option<Vec2>,
    hovered: Option<EntityKey>,
    drags: Vec<Drag>,
}

/// What is under the pointer.
#[derive(Clone, Copy)]
pub struct Hit {
    /// The entity of the collider or the UI element.
    pub target: EntityKey,
    /// The entity that gets the callbacks: the target, or its nearest ancestor that defines a pointer callback.
    pub receiver: Option<EntityKey>,
    /// A point in the world, or a pixel if the target is a UI element.
    pub point: Vec3,
    pub is_ui: bool,
}

/// A button that was pressed over something, and is still held.
#[derive(Clone, Copy)]
pub struct Drag {
    pub button: Control,
    pub pressed: Hit,
    /// The normal of the plane that the drag's points lie in, which faces the camera.
    plane_normal: Vec3,
}

/// The ray through the pointer, as far as the camera sees.
#[derive(Clone, Copy)]
pub struct PointerRay {
    origin: Vec3,
    direction: Vec3,
    length: f32,
    camera_forward: Vec3,
}

impl PointerRay {
    /// The entity of the nearest pickable collider that passes `filter`, and the point at which the ray meets it.
    pub fn cast(&self, world: &World, physics: &mut Physics, filter: Filter) -> Option<(EntityKey, Vec3)> {
        let filter = Filter { only_pickable: true, triggers: true, ..filter };
        let ray = Cast { origin: self.origin, direction: self.direction, length: self.length, volume: None };
        let hit = physics.cast(world, &ray, &filter)?;
        Some((world[hit.collider].entity, hit.point))
    }
}

impl Pointer {
    pub fn position(&self) -> Option<Vec2> {
        self.position
    }

    /// Returns whether this is a new position.
    pub fn move_to(&mut self, position: Vec2) -> bool {
        self.position.replace(position) != Some(position)
    }

    /// The ray through the topmost camera at the pointer. A captured pointer aims at the centre of the view.
    pub fn ray(&self, world: &World, view_size: Vec2, is_captured: bool) -> Option<PointerRay> {
        let pixel = if is_captured { view_size / 2.0 } else { self.position? };
        // A drag may leave the window.
        let pixel_in_window = pixel.clamp(Vec2::ZERO, view_size);
        let mut views = world.cameras().into_iter().rev().filter_map(|key| View::of_camera(world, key));
        let view = views.find(|view| view.shows_pixel(pixel_in_window, view_size))?;
        let (origin, direction) = view.ray(pixel, view_size);
        let camera_forward = view.forward();
        Some(PointerRay { origin, direction, length: view.far / direction.dot(camera_forward), camera_forward })
    }

    /// Notes which entity the pointer is over, and returns the one that it was over before.
    pub fn hover(&mut self, entity: Option<EntityKey>) -> Option<EntityKey> {
        std::mem::replace(&mut self.hovered, entity)
    }

    pub fn begin_drag(&mut self, button: Control, pressed: Hit, ray: Option<PointerRay>) {
        self.end_drag(button);
        self.drags.push(Drag { button, pressed, plane_normal: ray.map_or(Vec3::Z, |ray| ray.camera_forward) });
    }

    pub fn end_drag(&mut self, button: Control) -> Option<Drag> {
        let index = self.drags.iter().position(|drag| drag.button == button)?;
        Some(self.drags.remove(index))
    }

    pub fn drags(&self) -> &[Drag] {
        &self.drags
    }

    /// What a drag pressed, with the point at which the pointer meets the drag's plane.
    pub fn drag_hit(&self, drag: &Drag, ray: Option<PointerRay>) -> Hit {
        let pressed = drag.pressed;
        if pressed.is_ui {
            return Hit { point: self.position.unwrap_or_default().extend(0.0), ..pressed };
        }
        let Some(PointerRay { origin, direction, .. }) = ray else { return pressed };
        let point =
            origin + direction * (pressed.point - origin).dot(drag.plane_normal) / direction.dot(drag.plane_normal);
        if point.is_finite() { Hit { point, ..pressed } } else { pressed }
    }
}
