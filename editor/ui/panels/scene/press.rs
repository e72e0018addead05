//! Follows the primary button in the view, for tools to which a click is only a very short drag.

use eframe::egui::{Key, PointerButton, Pos2, Response, Ui};

#[derive(Clone, Copy)]
pub(super) enum Pointer {
    /// The pointer is elsewhere, or is moving the camera.
    Away,
    Hovering(Pos2),
    Pressed {
        from: Pos2,
        at: Pos2,
        is_released: bool,
    },
}

#[derive(Default)]
pub(super) struct Press {
    from: Option<Pos2>,
}

impl Press {
    /// Call it once in every frame. Escape gives a drag up, and with Alt held a drag is the camera's.
    pub fn read(&mut self, ui: &Ui, view: &Response) -> Pointer {
        let is_for_camera = ui.input(|input| input.modifiers.alt);
        if view.drag_started_by(PointerButton::Primary) && !is_for_camera {
            self.from = ui.input(|input| input.pointer.press_origin());
        }
        let is_released = view.drag_stopped();
        if ui.input(|input| input.key_pressed(Key::Escape)) || !view.dragged() && !is_released {
            self.from = None;
        }
        let from = if is_released { self.from.take() } else { self.from };
        match (from, view.interact_pointer_pos(), view.hover_pos()) {
            (Some(from), Some(at), _) => Pointer::Pressed { from, at, is_released },
            (None, Some(at), _) if view.clicked() && !is_for_camera => {
                Pointer::Pressed { from: at, at, is_released: true }
            }
            (None, _, Some(at)) if !view.dragged() => Pointer::Hovering(at),
            _ => Pointer::Away,
        }
    }
}

/// Points from `from` to `to` that are close enough together for a quick drag to skip nothing.
pub(super) fn path_between(from: Pos2, to: Pos2) -> impl Iterator<Item = Pos2> {
    let count = (from.distance(to) / 4.0).ceil().clamp(1.0, 500.0) as u32;
    (1..=count).map(move |step| from.lerp(to, step as f32 / count as f32))
}
