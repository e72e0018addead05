//! Step 4: pointer callbacks, by a ray through the camera that is seen.

use super::Engine;
use super::calls::Detail;
use crate::base::{Callback, Control, Device};
use crate::draw::View;
use crate::engine::luau::PointerData;
use crate::systems::input::{Event, is_pressed};
use crate::systems::physics::Filter;
use crate::trace;
use crate::world::EntityKey;
use glam::{Vec2, Vec3};

#[derive(Default)]
pub(super) struct PointerState {
    position: Option<Vec2>,
    hovered: Option<EntityKey>,
    drags: Vec<Drag>,
}

#[derive(Clone, Copy)]
struct Drag {
    button: Control,
    hit: Hit,
    /// The normal of the plane that the drag's points lie in, which faces the camera.
    facing: Vec3,
}

#[derive(Clone, Copy)]
pub(crate) struct Hit {
    /// The entity of the collider or the UI element.
    pub target: EntityKey,
    /// It, or its nearest ancestor that defines a pointer callback.
    pub receiver: Option<EntityKey>,
    /// On the UI, a pixel.
    pub point: Vec3,
    pub is_ui: bool,
}

impl Engine {
    pub(super) fn run_pointer(&self, events: &[Event]) {
        let listening = self.classes.borrow().any_defines(Callback::is_pointer);
        for &event in events {
            match event {
                Event::Pointer(position) => {
                    let moved = self.pointer.borrow_mut().position.replace(position) != Some(position);
                    if listening && moved {
                        self.hover();
                        self.drag();
                    }
                }
                Event::Control(button, strength) if listening && button.device() == Device::Mouse => {
                    if is_pressed(strength) { self.press(button) } else { self.release(button) }
                }
                _ => {}
            }
        }
        // Things move under a pointer that is still.
        if listening {
            self.hover();
        }
    }

    /// The pointer's pixel, and the topmost camera there. A captured pointer aims at the centre.
    fn pointer_view(&self) -> Option<(Vec2, View)> {
        let (world, size) = (self.world(), self.clock().view_size);
        let position = if self.is_pointer_captured() { size / 2.0 } else { self.pointer.borrow().position? };
        let mut views = world.cameras().into_iter().rev().filter_map(|key| View::of_camera(&world, key));
        // A drag may leave the window.
        Some((position, views.find(|view| view.shows_pixel(position.clamp(Vec2::ZERO, size), size))?))
    }

    /// The origin, direction and length of the ray under the pointer.
    pub(crate) fn pointer_ray(&self) -> Option<(Vec3, Vec3, f32)> {
        let (position, view) = self.pointer_view()?;
        let (origin, direction) = view.ray(position, self.clock().view_size);
        Some((origin, direction, view.far / direction.dot(view.forward())))
    }

    pub(crate) fn pick(&self, ignore: Option<EntityKey>) -> Option<Hit> {
        let pixel = self.pointer.borrow().position;
        let on_ui = pixel.and_then(|pixel| Some((self.widget_at(pixel, ignore)?, pixel.extend(0.0))));
        let (target, point) = on_ui.or_else(|| self.pick_collider(ignore))?;
        let world = self.world();
        let listens = |&key: &EntityKey| {
            world[key].components().iter().any(|&it| self.progress(it).live && self.defines(it, Callback::is_pointer))
        };
        let receiver = world.lineage(target).find(listens);
        Some(Hit { target, receiver, point, is_ui: on_ui.is_some() })
    }

    fn pick_collider(&self, ignore: Option<EntityKey>) -> Option<(EntityKey, Vec3)> {
        let (origin, direction, length) = self.pointer_ray()?;
        self.sync_physics();
        let filter =
            Filter { only_pickable: true, triggers: true, ignore: ignore.into_iter().collect(), ..Filter::default() };
        let hit = self.physics.borrow_mut().raycast(&self.world(), origin, direction, length, &filter)?;
        Some((self.world()[hit.collider].entity, hit.point))
    }

    fn send(
        &self,
        to: Option<EntityKey>,
        callback: Callback,
        button: Option<Control>,
        hit: Option<Hit>,
        dragged: Option<EntityKey>,
    ) {
        let Some(to) = to.filter(|&to| !self.world().is_destroyed(to) && !self.is_paused_for(to)) else { return };
        let position = self.pointer.borrow().position.unwrap_or_default();
        let data = PointerData {
            button,
            position,
            point: hit.map(|hit| hit.point),
            target: hit.map(|hit| hit.target),
            dragged,
        };
        let label = button.map(|button| trace::Event::Argument(self.recorder().label(button.name())));
        let arguments: Vec<_> = label.into_iter().chain(data.point.map(trace::Event::Point)).collect();
        self.tell(to, callback, Detail { other: None, arguments: &arguments }, data);
    }

    fn hover(&self) -> Option<Hit> {
        let hit = self.pick(None);
        self.witness_hover(hit);
        let now = hit.and_then(|hit| hit.receiver);
        let before = std::mem::replace(&mut self.pointer.borrow_mut().hovered, now);
        if before != now {
            self.send(before, Callback::PointerExit, None, hit, None);
            self.send(now, Callback::PointerEnter, None, hit, None);
        }
        hit
    }

    fn press(&self, button: Control) {
        let Some(hit) = self.hover() else { return };
        let facing = self.pointer_view().map_or(Vec3::Z, |(_, view)| view.forward());
        self.pointer.borrow_mut().drags.retain(|drag| drag.button != button);
        self.pointer.borrow_mut().drags.push(Drag { button, hit, facing });
        self.send(hit.receiver, Callback::PointerDown, Some(button), Some(hit), None);
        self.send(hit.receiver, Callback::PointerBeginDrag, Some(button), Some(hit), hit.receiver);
    }

    /// The pressed entity, with the point at which the pointer meets the drag's plane.
    fn dragged_to(&self, Drag { hit, facing, .. }: Drag) -> Hit {
        if hit.is_ui {
            return Hit { point: self.pointer.borrow().position.unwrap_or_default().extend(0.0), ..hit };
        }
        let crossing = self.pointer_ray().map(|(origin, direction, _)| {
            origin + direction * (hit.point - origin).dot(facing) / direction.dot(facing)
        });
        Hit { point: crossing.filter(|point| point.is_finite()).unwrap_or(hit.point), ..hit }
    }

    fn drag(&self) {
        let drags = self.pointer.borrow().drags.clone();
        for drag in drags {
            self.send(
                drag.hit.receiver,
                Callback::PointerDrag,
                Some(drag.button),
                Some(self.dragged_to(drag)),
                drag.hit.receiver,
            );
        }
    }

    fn release(&self, button: Control) {
        let drag = self.pointer.borrow_mut().drags.extract_if(.., |drag| drag.button == button).next();
        let (hit, dragged) = (self.hover(), drag.and_then(|drag| drag.hit.receiver));
        let under = hit.and_then(|hit| hit.receiver);
        self.send(under, Callback::PointerUp, Some(button), hit, dragged);
        let Some(drag) = drag.filter(|_| dragged.is_some()) else { return };
        if under == dragged {
            self.send(under, Callback::PointerClick, Some(button), hit, None);
        }
        let beneath = self.pick(dragged);
        self.send(
            beneath.and_then(|hit| hit.receiver).filter(|&it| Some(it) != dragged),
            Callback::PointerDrop,
            Some(button),
            beneath,
            dragged,
        );
        self.send(dragged, Callback::PointerEndDrag, Some(button), Some(self.dragged_to(drag)), dragged);
    }
}
