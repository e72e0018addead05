//! The Scene view: a free camera on the document, or on the run that is shown.

mod camera;
mod contents;
mod dropping;
mod gizmo;
mod overlay;
mod toolbar;

pub use camera::{Lens, Orbit, Side};
pub use dropping::stand;
pub use gizmo::Tool;

use super::canvas::{Canvas, Painter, Shot};
use super::queue::Queue;
use super::{icons, theme, widgets};
use crate::document::{Preset, Selection, owner_of, tidy};
use crate::field_edit::FieldEdit;
use crate::stage::topmost;
use crate::workspace::Workspace;
use contents::{Contents, bounds};
use cuelight_runtime::components::{Camera, Component};
use cuelight_runtime::glam::Vec3;
use cuelight_runtime::render::View;
use cuelight_runtime::schema::{Id, Value};
use cuelight_runtime::world::{EntityKey, World, quat_to_euler};
use eframe::egui::accesskit::Role;
use eframe::egui::{self, Align2, PointerButton, Pos2, Rect, Response, Sense, Ui, vec2};
use gizmo::{Drag, Gizmo};
use lucide_icons::Icon;
use overlay::Overlay;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// Each kind of overlay is drawn for at most this many entities.
const MAX_OVERLAID: usize = 200;
const ICON_RADIUS: f32 = 12.0;

#[derive(Default)]
pub struct SceneView {
    pub tool: Tool,
    /// By the scene's path.
    pub cameras: FxHashMap<String, Orbit>,
    /// As it was last drawn.
    pub lens: Option<Lens>,
    pub options: toolbar::Options,
    /// How many seconds clips have been previewed for, if they are.
    pub preview_time: Option<f64>,
    contents: Contents,
    canvas: Canvas,
    preview: Canvas,
    drag: Option<Drag>,
    /// Where a selection box began.
    band: Option<Pos2>,
    movable: Movable,
    /// A file from Assets is being dragged over the view, and stands in the scene already.
    is_placing: bool,
}

/// The entities that the gizmo moves. Finding them is too slow to do in each frame for a large selection.
#[derive(Default)]
struct Movable {
    made_from: (Selection, (u64, u64), FxHashSet<Id>),
    keys: Arc<[EntityKey]>,
}

impl Movable {
    fn of(&mut self, work: &Workspace) -> Arc<[EntityKey]> {
        let (stage, locked) = (work.stage(), &work.document().locked);
        if (work.selection(), stage.outline_revision(), locked)
            != (&self.made_from.0, self.made_from.1, &self.made_from.2)
        {
            self.made_from = (work.selection().clone(), stage.outline_revision(), locked.clone());
            let tops = topmost(&stage.world, work.selection().ids()).into_iter();
            self.keys = tops.filter(|&key| !is_under(&stage.world, key, locked)).collect();
        }
        if work.is_in_past() { Arc::default() } else { self.keys.clone() }
    }
}

fn is_under(world: &World, key: EntityKey, ids: &FxHashSet<Id>) -> bool {
    !ids.is_empty() && world.lineage(key).any(|key| ids.contains(&world[key].id))
}

impl SceneView {
    fn camera(&mut self, work: &Workspace) -> &mut Orbit {
        self.contents.refresh(work, self.preview_time);
        self.cameras.entry(work.document().path.clone()).or_insert_with(|| Orbit::first_for(&self.contents.list))
    }

    pub fn drawn(&self) -> &cuelight_runtime::render::DrawList {
        &self.contents.list
    }

    /// With nothing selected, it shows everything.
    pub fn focus(&mut self, work: &Workspace) {
        let world = &work.stage().world;
        let bounds = bounds(work, &topmost(world, work.selection().ids()), true).or(self.contents.list.bounds);
        bounds.into_iter().for_each(|bounds| self.camera(work).frame(bounds));
    }

    pub fn look_from(&mut self, work: &Workspace, side: Side) {
        self.camera(work).look_from(side);
    }

    /// The edits that put the selection where this view's camera is, looking the same way.
    pub fn alignment(&mut self, work: &Workspace) -> Vec<FieldEdit> {
        let (world, (eye, rotation)) = (&work.stage().world, self.camera(work).pose());
        let edits = |key: EntityKey| {
            let (parent, id) = (world.parent(key).unwrap_or(world.scene), &world[key].id);
            let position = world.matrix(parent).inverse().transform_point3(eye);
            let angles = quat_to_euler(world.world_rotation(parent).inverse() * rotation);
            [("position", position), ("rotation", angles)]
                .map(|(field, it)| FieldEdit::new(id, None, field, Value::Vector(tidy(it))))
        };
        topmost(world, work.selection().ids()).into_iter().flat_map(edits).collect()
    }

    /// Where a new entity goes: on whatever is in the middle of the view.
    pub fn place_for(&self, preset: &Preset) -> Vec3 {
        let height = match (preset.components)().first() {
            Some(Component::Mesh(mesh)) => mesh.shape.half_extents().y.max(0.01),
            Some(Component::Light(_) | Component::Camera(_)) => 2.5,
            Some(_) => 0.5,
            None => 0.0,
        };
        self.middle() + Vec3::Y * height
    }

    /// The surface in the middle of the view, to the nearest half metre.
    pub fn middle(&self) -> Vec3 {
        let point = self.lens.and_then(|lens| self.surface(&lens, lens.rect.center(), |_| true)).unwrap_or_default();
        ((point * 2.0).round() / 2.0).with_y(point.y)
    }

    /// The point under the pointer on a mesh, or else on the ground.
    fn surface(&self, lens: &Lens, pointer: Pos2, may_hit: impl Fn(EntityKey) -> bool) -> Option<Vec3> {
        let (origin, direction) = lens.ray(pointer);
        let ground = || Some(-origin.y / direction.y).filter(|it| (0.0..origin.length() * 5.0 + 100.0).contains(it));
        Some(
            origin
                + direction * self.contents.list.pick(origin, direction, may_hit).map(|hit| hit.1).or_else(ground)?,
        )
    }

    pub fn ui(&mut self, ui: &mut Ui, work: &Workspace, queue: &mut Queue, mut painter: Option<&mut Painter>) {
        if let Some(problem) = &work.document().unreadable {
            return widgets::empty_state(
                ui,
                Icon::FileX,
                &format!("{problem}\n\nMend the file and save it, and it opens here."),
            );
        }
        self.toolbar(ui, work, queue);
        self.preview_time.take_if(|_| !work.is_editing());
        if let Some(time) = &mut self.preview_time {
            *time += f64::from(ui.input(|input| input.unstable_dt.min(0.25)));
            ui.ctx().request_repaint();
        }
        let response = ui.allocate_response(ui.available_size(), Sense::CLICK | Sense::DRAG);
        widgets::name(&response, Role::Canvas, "Scene view");
        let camera = self.camera(work);
        camera.steer(ui, &response);
        let lens = Lens { view: camera.view(), rect: response.rect };
        self.lens = Some(lens);
        let shot = Shot {
            revision: self.contents.revision,
            view: Some(lens.view),
            grid: self.options.shows_grid,
            msaa: work.project.settings.render.msaa,
        };
        self.canvas.show(ui, painter.as_deref_mut(), lens.rect, &self.contents.list, shot);
        self.paint_overlays(ui, work, lens);
        if !self.use_gizmo(ui, work, queue, &response, &lens) {
            self.select(ui, work, queue, &response, &lens);
        }
        self.take_drops(ui, work, queue, &response, &lens);
        self.preview_camera(ui, work, painter, lens.rect, shot);
        toolbar::compass(ui, &lens).into_iter().for_each(|side| self.look_from(work, side));
    }

    fn paint_overlays(&self, ui: &Ui, work: &Workspace, lens: Lens) {
        let (world, painter, window) = (&work.stage().world, &ui.painter_at(lens.rect), &work.project.settings.window);
        let overlay =
            Overlay { painter, lens, world, art: &work.art, aspect: window.width as f32 / window.height as f32 };
        let is_in_view = |key: EntityKey| {
            lens.project(world.world_position(key)).is_some_and(|it| lens.rect.expand(300.0).contains(it))
        };
        let solid = self
            .contents
            .solid
            .iter()
            .filter(|&(&key, has_mesh)| (self.options.shows_colliders || !has_mesh) && is_in_view(key));
        solid.take(MAX_OVERLAID).for_each(|(&key, _)| overlay.colliders(key, 0.6));
        let selected = work.selection().ids().iter().rev().filter_map(|id| world.by_id(id));
        for (top, key) in selected.flat_map(|top| world.subtree(top).map(move |key| (top, key))).take(MAX_OVERLAID) {
            overlay.colliders(key, if key == top { 0.9 } else { 0.4 });
            if self.preview_time.is_none() {
                overlay.outline(key, theme::OUTLINE.gamma_multiply(if key == top { 1.0 } else { 0.6 }));
            }
        }
        for (key, centre) in self.icons(world, &lens) {
            let is_selected = work.selection().contains(&world[key].id);
            overlay.camera_and_light(key, is_selected);
            painter.circle_filled(centre, ICON_RADIUS, theme::OVERLAY);
            let color = if is_selected { theme::OUTLINE } else { theme::STRONG };
            painter.text(
                centre,
                Align2::CENTER_CENTER,
                icons::of_entity(world, key).unicode(),
                theme::icons(14.0),
                color,
            );
        }
        let contacts =
            work.mirror().filter(|_| self.options.shows_contacts).into_iter().flat_map(|mirror| &mirror.contacts);
        for centre in contacts.filter_map(|&point| lens.project(point)) {
            painter.circle(centre, 3.5, theme::ERROR, (1.0, theme::STRONG));
        }
    }

    fn icons(&self, world: &World, lens: &Lens) -> impl Iterator<Item = (EntityKey, Pos2)> {
        let placed =
            self.contents.marked.iter().filter_map(|&key| Some((key, lens.project(world.world_position(key))?)));
        placed.filter(|(_, centre)| lens.rect.expand(100.0).contains(*centre)).take(MAX_OVERLAID)
    }

    /// Returns whether the pointer is the gizmo's.
    fn use_gizmo(&mut self, ui: &Ui, work: &Workspace, queue: &mut Queue, view: &Response, lens: &Lens) -> bool {
        let (world, modifiers) = (&work.stage().world, ui.input(|input| input.modifiers));
        let keys = self.movable.of(work);
        self.drag.take_if(|_| !view.dragged_by(PointerButton::Primary));
        let Some(gizmo) = Gizmo::new(self.tool, self.options.is_local, world, &keys) else { return false };
        let pressed = ui
            .input(|input| input.pointer.press_origin())
            .filter(|_| view.drag_started_by(PointerButton::Primary) && !modifiers.alt);
        if let Some((at, handle)) = pressed.and_then(|at| Some((at, gizmo.handle_at(lens, at)?))) {
            self.drag =
                Some(Drag::new(gizmo, handle, at, world, &keys, bounds(work, &keys, false).map_or(0.0, |it| it[0].y)));
        }
        let hovered = view.hover_pos().filter(|_| self.band.is_none()).and_then(|at| gizmo.handle_at(lens, at));
        gizmo.paint(ui, lens, self.drag.as_ref().map(|drag| drag.handle).or(hovered));
        let Some(pointer) = view.interact_pointer_pos().filter(|_| self.drag.is_some()) else { return false };
        let is_other = |key| !world.lineage(key).any(|it| work.selection().contains(&world[it].id));
        let slides =
            self.options.snaps_to_surface && self.drag.as_ref().is_some_and(|it| it.handle == gizmo::Handle::Centre);
        let surface = slides.then(|| self.surface(lens, pointer, is_other)).flatten();
        let steps = (self.options.snaps != modifiers.command).then_some(self.options.steps);
        if let Some(drag) = &mut self.drag {
            let (edits, label) =
                (drag.edits(lens, world, pointer, steps, surface).unwrap_or_default(), format!("{:?}", self.tool));
            if !edits.is_empty() {
                queue.later(move |work| work.set_fields(&label, edits));
            }
            widgets::chip(ui.painter(), pointer + vec2(16.0, 14.0), &drag.readout);
        }
        true
    }

    fn select(&mut self, ui: &Ui, work: &Workspace, queue: &mut Queue, view: &Response, lens: &Lens) {
        let (world, selection, modifiers) = (&work.stage().world, work.selection(), ui.input(|input| input.modifiers));
        let (is_free, adds) =
            (|key| !is_under(world, key, &work.document().locked), modifiers.shift || modifiers.command);
        if view.drag_started_by(PointerButton::Primary) && !modifiers.alt {
            self.band = ui.input(|input| input.pointer.press_origin());
        }
        let pointer = ui.ctx().pointer_latest_pos().unwrap_or_default();
        let band = self
            .band
            .filter(|_| !ui.input(|input| input.key_pressed(egui::Key::Escape)))
            .map(|start| Rect::from_two_pos(start, pointer));
        self.band.take_if(|_| !view.dragged() || band.is_none());
        if let Some(band) = band.filter(|_| view.drag_stopped()) {
            let is_shown = |key: EntityKey| {
                world[key].in_play()
                    && !world[key].components().is_empty()
                    && !is_under(world, key, &work.document().hidden)
            };
            let inside = world.all().filter(|&key| {
                is_shown(key)
                    && is_free(key)
                    && lens.project(world.world_position(key)).is_some_and(|it| band.contains(it))
            });
            queue.select(
                selection
                    .ids()
                    .iter()
                    .filter(|_| adds)
                    .cloned()
                    .chain(inside.map(|key| world[key].id.clone()))
                    .collect(),
            );
        } else if let Some(band) = band {
            ui.painter_at(lens.rect).rect(
                band,
                0,
                theme::ACCENT.gamma_multiply(0.2),
                (1.0, theme::ACCENT_TEXT),
                egui::StrokeKind::Inside,
            );
        } else if let Some(pointer) = view.interact_pointer_pos().filter(|_| view.clicked()) {
            let (origin, direction) = lens.ray(pointer);
            let icon = self
                .icons(world, lens)
                .filter(|&(key, centre)| centre.distance(pointer) < ICON_RADIUS && is_free(key))
                .min_by(|a, b| a.1.distance(pointer).total_cmp(&b.1.distance(pointer)));
            let hit = icon.map(|it| it.0).or_else(|| Some(self.contents.list.pick(origin, direction, is_free)?.0));
            // A prefab's instance is picked whole, and its parts by a second click.
            let whole = |id: &Id| Id::from(owner_of(id));
            match hit
                .map(|key| &world[key].id)
                .map(|id| if selection.contains(&whole(id)) && !adds { id.clone() } else { whole(id) })
            {
                Some(id) => queue.select(if adds { selection.toggled(&id) } else { Selection::of(&id) }),
                None if !adds => queue.select(Selection::default()),
                None => {}
            }
        }
    }

    fn preview_camera(&mut self, ui: &Ui, work: &Workspace, painter: Option<&mut Painter>, within: Rect, shot: Shot) {
        let (world, window) = (&work.stage().world, &work.project.settings.window);
        let key = work.selection().primary().and_then(|id| world.by_id(id));
        let Some((key, (_, camera))) = key.and_then(|key| Some((key, world.components_of::<Camera>(key).next()?)))
        else {
            return;
        };
        let shape = vec2(window.width as f32, window.height as f32);
        let size = shape * (within.size() * 0.34 / shape).min_elem();
        let rect = Rect::from_min_size(within.max - size - vec2(10.0, 10.0), size);
        self.preview.show(
            ui,
            painter,
            rect,
            &self.contents.list,
            Shot { view: Some(View::new(camera, world.matrix(key))), grid: false, ..shot },
        );
        ui.painter().rect_stroke(rect, 0, (1.0, theme::PANEL), egui::StrokeKind::Outside);
        widgets::name(
            &ui.interact(rect, ui.make_persistent_id("preview"), Sense::hover()),
            Role::Image,
            "Camera preview",
        );
        widgets::chip(ui.painter(), rect.min + vec2(4.0, 4.0), &world[key].name);
    }
}
