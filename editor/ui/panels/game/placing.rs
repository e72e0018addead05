//! Selecting, moving and resizing the game's UI elements in the Game view.

use crate::base::{FieldEdit, Selection};
use crate::documents::{Action, Gesture};
use crate::ui::commands::Queue;
use crate::ui::kit::{theme, widgets};
use crate::workspace::Workspace;
use cuelight_runtime::components::{Component, ComponentType, Rect as Placement};
use cuelight_runtime::glam::Vec2;
use cuelight_runtime::schema::{Id, Value};
use cuelight_runtime::systems::ui::{Area, Element, Screen};
use eframe::egui::accesskit::Role;
use eframe::egui::{Painter, Pos2, Rect, Response, Sense, StrokeKind, Ui, vec2};

const MAX_OUTLINED: usize = 50;
const CORNERS: [(&str, Vec2); 4] =
    [("top left", Vec2::ZERO), ("top right", Vec2::X), ("bottom left", Vec2::Y), ("bottom right", Vec2::ONE)];

/// The game's UI as the Game view shows it.
struct ShownUi<'a> {
    work: &'a Workspace,
    screen: Screen<'a>,
    origin: Pos2,
    /// Points of the window for each of the game's pixels.
    scale: f32,
}

impl ShownUi<'_> {
    fn rect_of(&self, area: Area) -> Rect {
        let corner = self.origin + vec2(area.corner.x, area.corner.y) * self.scale;
        Rect::from_min_size(corner, vec2(area.size.x, area.size.y) * self.scale)
    }

    fn id_of(&self, element: &Element) -> &Id {
        &self.work.scene().world()[element.entity].id
    }

    fn is_selected(&self, element: &Element) -> bool {
        self.work.selection().contains(self.id_of(element))
    }

    fn is_locked(&self, element: &Element) -> bool {
        let document = self.work.scene();
        document.world().lineage(element.entity).any(|key| document.locked().contains(&document.world()[key].id))
    }

    /// The unlocked elements at a point, from front to back.
    fn elements_at(&self, point: Pos2) -> impl Iterator<Item = &Element> {
        self.screen.elements.iter().rev().filter(move |element| {
            self.rect_of(element.area).contains(point)
                && self.rect_of(element.clip).contains(point)
                && !self.is_locked(element)
        })
    }

    fn start_drag(&self, element: &Element, corner: Option<Vec2>, pressed_at: Pos2) -> Drag {
        let placement = self.screen.rect(element.entity);
        Drag { entity: self.id_of(element).clone(), placement, size: element.area.size, corner, pressed_at }
    }
}

/// A drag of an element, with the element's placement and size when it began.
struct Drag {
    entity: Id,
    placement: Placement,
    size: Vec2,
    /// The corner that is dragged, from (0, 0) at the top left to (1, 1). With none, the whole element moves.
    corner: Option<Vec2>,
    pressed_at: Pos2,
}

impl Drag {
    /// The new values of the Rect's fields. In a resize the opposite corner stays put, wherever the element is anchored.
    fn fields(&self, moved: Vec2) -> Vec<(&'static str, f32)> {
        let old = Vec2::new(self.placement.x as f32, self.placement.y as f32);
        let anchors = self.placement.anchors();
        let mut fields = Vec::new();
        for (axis, position_field, size_field) in [(0, "x", "width"), (1, "y", "height")] {
            match (self.corner, anchors[axis]) {
                (None, _) => fields.push((position_field, old[axis] + moved[axis].round())),
                (Some(corner), Some(anchor)) => {
                    let length = (self.size[axis] + moved[axis] * (corner[axis] * 2.0 - 1.0)).round().max(1.0);
                    let shift = (length - self.size[axis]) * (anchor + corner[axis] - 1.0);
                    fields.push((size_field, length));
                    fields.push((position_field, old[axis] + shift));
                }
                // An element that stretches along this axis takes its length from its parent.
                (Some(_), None) => {}
            }
        }
        fields
    }
}

#[derive(Default)]
pub(super) struct UiPlacer {
    drag: Option<Drag>,
}

impl UiPlacer {
    pub fn ui(&mut self, ui: &Ui, work: &Workspace, queue: &mut Queue, view: &Response) {
        let size = work.project().settings.window.size();
        let screen = Screen::new(work.scene().world(), work.assets(), size, size);
        let shown = &ShownUi { work, screen, origin: view.rect.min, scale: view.rect.width() / size.x };
        let painter = &ui.painter_at(view.rect.expand(6.0));
        if ui.ctx().dragged_id().is_none() {
            self.drag = None;
        }
        self.select(ui, shown, queue, view);
        if self.drag.is_none()
            && let Some(pointer) = view.hover_pos()
            && let Some(element) = shown.elements_at(pointer).next()
        {
            painter.rect_stroke(shown.rect_of(element.area), 0, (1.0, theme::ACCENT_TEXT), StrokeKind::Outside);
        }
        for element in shown.screen.elements.iter().filter(|element| shown.is_selected(element)).take(MAX_OUTLINED) {
            painter.rect_stroke(shown.rect_of(element.area), 0, (1.5, theme::OUTLINE), StrokeKind::Outside);
            if work.selection().ids().len() == 1 {
                self.resize_handles(ui, painter, shown, view, element);
            }
        }
        if let Some(drag) = &self.drag
            && let Some(pointer) = ui.ctx().pointer_latest_pos()
            && pointer != drag.pressed_at
        {
            let moved = (pointer - drag.pressed_at) / shown.scale;
            let fields = drag.fields(Vec2::new(moved.x, moved.y));
            let readout: Vec<String> = fields.iter().map(|(name, value)| format!("{name} {value:.0}")).collect();
            widgets::chip(painter, pointer + vec2(16.0, 14.0), &readout.join("  "));
            let id = drag.entity.clone();
            queue.later(move |work| place(work, &id, &fields));
        }
    }

    /// A click selects the front element. A drag moves a selected element in preference to one in front of it.
    fn select(&mut self, ui: &Ui, shown: &ShownUi, queue: &mut Queue, view: &Response) {
        if view.clicked() {
            let element = view.interact_pointer_pos().and_then(|pointer| shown.elements_at(pointer).next());
            queue.select(element.map(|element| Selection::of(shown.id_of(element))).unwrap_or_default());
        } else if view.drag_started()
            && let Some(pressed_at) = ui.input(|input| input.pointer.press_origin())
        {
            let selected = shown.elements_at(pressed_at).find(|element| shown.is_selected(element));
            if let Some(element) = selected.or_else(|| shown.elements_at(pressed_at).next()) {
                queue.select(Selection::of(shown.id_of(element)));
                self.drag = Some(shown.start_drag(element, None, pressed_at));
            }
        }
    }

    fn resize_handles(&mut self, ui: &Ui, painter: &Painter, shown: &ShownUi, view: &Response, element: &Element) {
        for (name, corner) in CORNERS {
            let centre = shown.rect_of(element.area).lerp_inside(corner.to_array());
            let square = Rect::from_center_size(centre, vec2(7.0, 7.0));
            let handle = ui.interact(square.expand(2.0), view.id.with(name), Sense::DRAG);
            widgets::name(&handle, Role::Button, &format!("Resize from the {name}"));
            painter.rect_filled(square, 1, if handle.hovered() { theme::STRONG } else { theme::OUTLINE });
            if handle.drag_started()
                && let Some(pressed_at) = ui.input(|input| input.pointer.press_origin())
            {
                self.drag = Some(shown.start_drag(element, Some(corner), pressed_at));
            }
        }
    }
}

fn rect_index(work: &Workspace, id: &Id) -> Option<usize> {
    let mut components = (0..).map_while(|index| work.scene().component_at(id, index).ok());
    components.position(|component| Placement::of(&component.data).is_some())
}

/// Sets fields of an element's Rect, to the nearest half pixel. An element that has no Rect is given one.
fn place(work: &mut Workspace, id: &Id, fields: &[(&str, f32)]) {
    let action = Action::in_gesture("Place UI", Gesture::UiElement);
    if rect_index(work, id).is_none() {
        let rect = Component::Rect(Placement::default());
        work.edit(|document| document.add_component_as(action.clone(), std::slice::from_ref(id), &rect));
    }
    let Some(index) = rect_index(work, id) else { return };
    let edit = |&(field, value): &(&str, f32)| {
        FieldEdit::new(id, Some(index), field, Value::Number((f64::from(value) * 2.0).round() / 2.0))
    };
    work.set_fields(action, fields.iter().map(edit).collect());
}
