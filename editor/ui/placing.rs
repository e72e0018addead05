//! Choosing, moving and resizing the game's UI elements in the Game view.

use super::queue::Queue;
use super::{theme, widgets};
use crate::document::Selection;
use crate::field_edit::FieldEdit;
use crate::workspace::Workspace;
use cuelight_runtime::components::{Component, ComponentType, Rect as Placement};
use cuelight_runtime::glam::Vec2;
use cuelight_runtime::schema::{Id, Value};
use cuelight_runtime::ui::{Area, Screen};
use eframe::egui::accesskit::Role;
use eframe::egui::{self, Pos2, Rect, Response, Sense, Ui, vec2};

const LABEL: &str = "Place UI";

/// A drag, with what it began from.
pub struct Grip {
    entity: Id,
    placement: Placement,
    size: Vec2,
    /// The corner that is held, as shares of the size. With none, the whole moves.
    corner: Option<Vec2>,
    origin: Pos2,
}

impl Grip {
    /// The opposite corner stays where it is, wherever the element is anchored.
    fn fields(&self, moved: Vec2) -> Vec<(&'static str, f32)> {
        let (old, anchors) = (Vec2::new(self.placement.x as f32, self.placement.y as f32), self.placement.anchors());
        let along = |axis: usize| match (self.corner, anchors[axis]) {
            (None, _) => vec![(["x", "y"][axis], old[axis] + moved[axis].round())],
            (Some(corner), Some(anchor)) => {
                let length = (self.size[axis] + moved[axis] * (corner[axis] * 2.0 - 1.0)).round().max(1.0);
                vec![
                    (["width", "height"][axis], length),
                    (["x", "y"][axis], old[axis] + (length - self.size[axis]) * (anchor + corner[axis] - 1.0)),
                ]
            }
            (Some(_), None) => Vec::new(),
        };
        (0..2).flat_map(along).collect()
    }
}

/// An element that has no Rect is given one.
fn place(work: &mut Workspace, id: &Id, fields: Vec<(&'static str, f32)>) {
    let index = |work: &Workspace| {
        (0..)
            .map_while(|index| work.document().component_at(id, index).ok())
            .position(|it| Placement::of(&it.data).is_some())
    };
    if index(work).is_none() {
        work.edit(|document| {
            document.add_component_as(LABEL, std::slice::from_ref(id), &Component::Rect(Placement::default()))
        });
    }
    let edit = |(field, value): (&str, f32)| {
        Some(FieldEdit::new(id, Some(index(work)?), field, Value::Number((f64::from(value) * 2.0).round() / 2.0)))
    };
    work.set_fields(LABEL, fields.into_iter().filter_map(edit).collect());
}

pub fn ui(ui: &Ui, work: &Workspace, queue: &mut Queue, view: &Response, grip: &mut Option<Grip>) {
    let (world, size) = (work.document().world(), work.project.settings.window.size());
    let (screen, scale) = (Screen::new(world, &work.art, size, size), view.rect.width() / size.x);
    let shown = |area: Area| {
        Rect::from_min_size(
            view.rect.min + vec2(area.corner.x, area.corner.y) * scale,
            vec2(area.size.x, area.size.y) * scale,
        )
    };
    let is_free = |key| !world.lineage(key).any(|it| work.document().locked.contains(&world[it].id));
    let under = |at: Pos2| {
        screen
            .elements
            .iter()
            .rev()
            .filter(move |it| shown(it.area).contains(at) && shown(it.clip).contains(at))
            .filter(|it| is_free(it.entity))
    };
    let is_selected = |element: &&cuelight_runtime::ui::Element| work.selection().contains(&world[element.entity].id);
    let (painter, pressed) = (ui.painter_at(view.rect.expand(6.0)), ui.input(|input| input.pointer.press_origin()));
    let hold = |element: &cuelight_runtime::ui::Element, corner| {
        Some(Grip {
            entity: world[element.entity].id.clone(),
            placement: screen.rect(element.entity),
            size: element.area.size,
            corner,
            origin: pressed?,
        })
    };
    grip.take_if(|_| ui.ctx().dragged_id().is_none());
    if view.clicked() {
        queue.select(
            view.interact_pointer_pos()
                .and_then(|at| under(at).next())
                .map(|it| Selection::of(&world[it.entity].id))
                .unwrap_or_default(),
        );
    } else if let Some(element) =
        pressed.filter(|_| view.drag_started()).and_then(|at| under(at).find(is_selected).or(under(at).next()))
    {
        queue.select(Selection::of(&world[element.entity].id));
        *grip = hold(element, None);
    }
    if let Some(element) = view.hover_pos().filter(|_| grip.is_none()).and_then(|at| under(at).next()) {
        painter.rect_stroke(shown(element.area), 0, (1.0, theme::ACCENT_TEXT), egui::StrokeKind::Outside);
    }
    for element in screen.elements.iter().filter(is_selected).take(50) {
        painter.rect_stroke(shown(element.area), 0, (1.5, theme::OUTLINE), egui::StrokeKind::Outside);
        let corners =
            [("top left", Vec2::ZERO), ("top right", Vec2::X), ("bottom left", Vec2::Y), ("bottom right", Vec2::ONE)];
        for (name, corner) in corners.into_iter().filter(|_| work.selection().ids().len() == 1) {
            let square = Rect::from_center_size(shown(element.area).lerp_inside(corner.to_array()), vec2(7.0, 7.0));
            let handle = ui.interact(square.expand(2.0), view.id.with(name), Sense::DRAG);
            widgets::name(&handle, Role::Button, &format!("Resize from the {name}"));
            painter.rect_filled(square, 1, if handle.hovered() { theme::STRONG } else { theme::OUTLINE });
            if handle.drag_started() {
                *grip = hold(element, Some(corner));
            }
        }
    }
    if let Some((grip, pointer)) =
        grip.as_ref().zip(ui.ctx().pointer_latest_pos()).filter(|(grip, at)| grip.origin != *at)
    {
        let (id, moved) = (grip.entity.clone(), (pointer - grip.origin) / scale);
        let fields = grip.fields(Vec2::new(moved.x, moved.y));
        widgets::chip(
            &painter,
            pointer + vec2(16.0, 14.0),
            &fields.iter().map(|(name, value)| format!("{name} {value:.0}")).collect::<Vec<_>>().join("  "),
        );
        queue.later(move |work| place(work, &id, fields));
    }
}
