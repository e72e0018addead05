//! The Scene view: a free camera on the document, or on the run that is shown.

pub mod arrange;
mod blockout;
mod camera;
mod clip_preview;
mod contents;
mod decorations;
mod dropping;
mod fly_keys;
mod gizmo;
mod gizmo_drag;
mod handles;
mod isolation;
mod joints;
mod manipulator;
mod measure;
mod nav_links;
mod navigation;
mod overlay;
mod paint;
mod paths;
mod piece;
mod press;
mod queries;
mod references;
mod selecting;
mod surfaces;
mod toolbar;
mod tools;
mod viewpoints;

pub use crate::ui::kit::projector::Projector;
pub use paint::Mode as PaintMode;
pub use viewpoints::Viewpoint;

use crate::base::{FieldEdit, topmost};
use crate::documents::AnyDocument;
use crate::documents::scene::{Preset, StartPlace, round_noise};
use crate::ui::commands::{Queue, Side, Tool};
use crate::ui::kit::viewport::{RenderParams, SharedRenderer, Viewport};
use crate::ui::kit::{theme, widgets};
use crate::workspace::Workspace;
use camera::OrbitCamera;
use contents::{Contents, bounds};
use cuelight_runtime::base::ProjectPath;
use cuelight_runtime::base::math::quat_to_euler;
use cuelight_runtime::components::{Camera, Component};
use cuelight_runtime::draw::{DrawList, View};
use cuelight_runtime::glam::Vec3;
use cuelight_runtime::schema::{Id, Value};
use cuelight_runtime::world::{EntityKey, World};
use eframe::egui::accesskit::Role;
use eframe::egui::{Painter, Pos2, Rect, Response, Sense, StrokeKind, Ui, vec2};
use fly_keys::FlyKeys;
use lucide_icons::Icon;
use overlay::Overlay;
use paint::Brush;
use rustc_hash::{FxHashMap, FxHashSet};
use surfaces::{Spot, Surfaces};
use toolbar::Options;
use tools::Tools;

#[derive(Default)]
pub struct SceneView {
    pub tool: Tool,
    pub options: Options,
    /// How the world was mapped to the window when the view was last drawn.
    pub projector: Option<Projector>,
    /// A camera for each scene, by the scene's path.
    cameras: FxHashMap<ProjectPath, OrbitCamera>,
    fly_keys: FlyKeys,
    /// While animation and particles are previewed: for how many seconds they have been.
    preview_time: Option<f64>,
    contents: Contents,
    with_surfaces: navigation::WithSurfaces,
    viewport: Viewport,
    camera_preview: Viewport,
    tools: Tools,
    /// Where the pointer was when the view was last drawn, if it was over the view.
    pointer: Option<Pos2>,
}

/// What the view's parts work from in one frame.
struct Scope<'a> {
    work: &'a Workspace,
    contents: &'a Contents,
    options: &'a Options,
    projector: Projector,
    /// The pointer's interaction with the view.
    response: &'a Response,
}

impl Scope<'_> {
    fn surfaces(&self) -> Surfaces<'_> {
        Surfaces { world: self.work.world(), list: &self.contents.list, projector: self.projector }
    }

    fn overlay<'a>(&'a self, painter: &'a Painter) -> Overlay<'a> {
        let window = &self.work.project().settings.window;
        let game_aspect = window.width as f32 / window.height as f32;
        Overlay {
            painter,
            projector: self.projector,
            world: self.work.world(),
            assets: self.work.assets(),
            game_aspect,
        }
    }
}

/// Whether an entity or any of its ancestors is one of `ids`.
fn is_within(world: &World, key: EntityKey, ids: &FxHashSet<Id>) -> bool {
    !ids.is_empty() && world.lineage(key).any(|key| ids.contains(&world[key].id))
}

/// Whether an entity or any of its ancestors is selected.
fn is_within_selection(work: &Workspace, key: EntityKey) -> bool {
    let world = work.world();
    world.lineage(key).any(|key| work.selection().contains(&world[key].id))
}

impl SceneView {
    /// Takes over the tool, the options and the cameras of a view in a window that has gone.
    pub fn take_viewpoints(&mut self, old: Self) {
        self.tool = old.tool;
        self.options = old.options;
        self.cameras = old.cameras;
    }

    fn camera(&mut self, work: &Workspace) -> &mut OrbitCamera {
        self.contents.refresh(work, self.preview_time);
        self.cameras.entry(work.scene().path().clone()).or_insert_with(|| OrbitCamera::initial(&self.contents.list))
    }

    pub fn draw_list(&self) -> &DrawList {
        &self.contents.list
    }

    /// The draw list, brought up to date even if the view is behind another tab.
    pub fn current_draw_list(&mut self, work: &Workspace) -> &DrawList {
        self.contents.refresh(work, self.preview_time);
        &self.contents.list
    }

    pub fn brush(&mut self) -> &mut Brush {
        &mut self.tools.paint.brush
    }

    /// Makes the piece under the pointer the one that is painted with.
    pub fn pick_piece(&mut self, work: &mut Workspace) {
        self.contents.refresh(work, self.preview_time);
        let picked = self.projector.zip(self.pointer).and_then(|(projector, pointer)| {
            let surfaces = Surfaces { world: work.world(), list: &self.contents.list, projector };
            self.tools.paint.pick(work, surfaces, &mut self.tools.pieces, pointer)
        });
        let Some(path) = picked else {
            return work.notices_mut().tell("Point at a model or a prefab in the Scene view, and press the key");
        };
        work.select_assets(vec![path.clone()]);
        work.index_mut().reveal(path);
        self.tool = Tool::Paint;
    }

    pub fn toggle_isolation(&mut self, work: &mut Workspace) {
        if self.contents.isolation.is_on() || work.selection().primary().is_some() {
            self.contents.toggle_isolation(work, self.preview_time);
        } else {
            work.notices_mut().tell("Select what to isolate first");
        }
    }

    /// The floor under the pointer, or else in the middle of the view.
    pub fn start_place(&mut self, work: &Workspace) -> StartPlace {
        let eye = self.camera(work).pose();
        let list = &self.contents.list;
        let spot = self.projector.and_then(|projector| {
            let surfaces = Surfaces { world: work.world(), list, projector };
            surfaces.spot_at(self.pointer.unwrap_or(projector.rect.center()), |_| true)
        });
        let floor_under = |point| list.cast(point, Vec3::NEG_Y, |_| true).map_or(point, |hit| hit.point);
        let ground = match spot {
            Some(spot) if spot.is_on_wall() => floor_under(spot.point + spot.normal),
            Some(spot) => spot.point,
            None => floor_under(eye.0),
        };
        StartPlace { ground, eye }
    }

    /// Adds a model or a prefab so that it stands on what is in the middle of the view.
    pub fn place_in_middle(&self, work: &mut Workspace, path: &ProjectPath) {
        let spot = Spot { level: None, ..Spot::on_ground(self.centre_point()) };
        dropping::place_file(work, path, move |piece| spot.landing(&piece.footprint, None, false));
    }

    /// Frames the selection, or the whole scene if nothing is selected.
    pub fn focus(&mut self, work: &Workspace) {
        let roots = topmost(work.world(), work.selection().ids());
        if let Some(bounds) = bounds(work, &roots, true).or(self.contents.list.bounds) {
            self.camera(work).frame(bounds);
        }
    }

    pub fn look_from(&mut self, work: &Workspace, side: Side) {
        self.camera(work).look_from(side);
    }

    /// The edits that put the selection where this view's camera is, looking the same way.
    pub fn alignment_edits(&mut self, work: &Workspace) -> Vec<FieldEdit> {
        let world = work.world();
        let (eye, rotation) = self.camera(work).pose();
        let mut edits = Vec::new();
        for key in topmost(world, work.selection().ids()) {
            let parent = world.parent(key).unwrap_or(world.scene);
            let position = world.matrix(parent).inverse().transform_point3(eye);
            let angles = quat_to_euler(world.rotation_under(parent, rotation));
            edits.push(FieldEdit::new(&world[key].id, None, "position", Value::Vector(round_noise(position))));
            edits.push(FieldEdit::new(&world[key].id, None, "rotation", Value::Vector(round_noise(angles))));
        }
        edits
    }

    /// Where a new entity goes: on, or above, whatever is in the middle of the view.
    pub fn position_for(&self, preset: &Preset) -> Vec3 {
        let height = match (preset.components)().first() {
            Some(Component::Mesh(mesh)) => mesh.shape.half_extents().y.max(0.01),
            Some(Component::Light(_) | Component::Camera(_)) => 2.5,
            Some(Component::Block(_)) | None => 0.0,
            Some(_) => 0.5,
        };
        self.centre_point() + Vec3::Y * height
    }

    /// The point on the surface in the middle of the view, with X and Z rounded to half a metre.
    pub fn centre_point(&self) -> Vec3 {
        let Some(projector) = self.projector else { return Vec3::ZERO };
        let point = self.contents.surface_at(&projector, projector.rect.center(), |_| true).unwrap_or_default();
        ((point * 2.0).round() / 2.0).with_y(point.y)
    }

    pub fn ui(&mut self, ui: &mut Ui, work: &Workspace, queue: &mut Queue, mut renderer: Option<&mut SharedRenderer>) {
        if let Some(problem) = work.scene().file().load_error() {
            let text = format!("{problem}\n\nMend the file and save it, and it opens here.");
            return widgets::empty_state(ui, Icon::FileX, &text);
        }
        let mut is_previewing = self.preview_time.is_some();
        toolbar::show(ui, work, queue, self.tool, &mut self.options, &mut is_previewing);
        self.advance_preview(ui, is_previewing && work.is_editing());

        let response = &ui.allocate_response(ui.available_size(), Sense::CLICK | Sense::DRAG);
        widgets::name(response, Role::Canvas, "Scene view");
        let fly_direction = ui.input(|input| self.fly_keys.read(input));
        let camera = self.camera(work);
        camera.handle_input(ui, response, fly_direction);
        let projector = Projector { view: camera.view(), rect: response.rect };
        self.projector = Some(projector);
        self.pointer = response.hover_pos();
        let params = RenderParams {
            revision: self.contents.revision,
            view: Some(projector.view),
            grid: self.options.shows_grid,
            msaa: work.project().settings.render.msaa,
        };
        let scope = &Scope { work, contents: &self.contents, options: &self.options, projector, response };
        // The scene itself cannot be added to while a run is shown.
        let tool =
            if matches!(self.tool, Tool::Paint | Tool::Block) && !work.is_editing() { Tool::Move } else { self.tool };
        let pointer = self.tools.read_input(ui, scope, queue, tool);
        let (list, revision) =
            self.tools.paint.list_with_ghosts(scope).unwrap_or((&self.contents.list, params.revision));
        let (list, revision) = self.with_surfaces.add_to(scope, list, revision);
        self.viewport.show(ui, renderer.as_deref_mut(), projector.rect, list, RenderParams { revision, ..params });

        navigation::paint(ui, scope);
        decorations::paint(ui, scope, self.preview_time.is_some());
        references::paint(ui, scope);
        nav_links::handles(ui, scope, queue);
        clip_preview::show(ui, scope, queue);
        self.tools.ui(ui, scope, queue, tool, pointer);
        if self.contents.isolation.is_on() {
            toolbar::isolation_banner(ui, queue, projector.rect);
        }
        self.preview_selected_camera(ui, work, renderer, projector.rect, params);
        if let Some(side) = toolbar::axis_indicator(ui, &projector) {
            self.look_from(work, side);
        }
    }

    fn advance_preview(&mut self, ui: &Ui, is_previewing: bool) {
        if is_previewing {
            *self.preview_time.get_or_insert(0.0) += f64::from(ui.input(|input| input.unstable_dt.min(0.25)));
            ui.ctx().request_repaint();
        } else {
            self.preview_time = None;
        }
    }

    /// Shows what the selected camera sees, in a corner of the view.
    fn preview_selected_camera(
        &mut self,
        ui: &Ui,
        work: &Workspace,
        renderer: Option<&mut SharedRenderer>,
        view_rect: Rect,
        params: RenderParams,
    ) {
        let world = work.world();
        let Some(key) = work.selection().primary().and_then(|id| world.by_id(id)) else { return };
        let Some((_, camera)) = world.components_of::<Camera>(key).next() else { return };
        let window = &work.project().settings.window;
        let window_size = vec2(window.width as f32, window.height as f32);
        let size = window_size * (view_rect.size() * 0.34 / window_size).min_elem();
        let rect = Rect::from_min_size(view_rect.max - size - vec2(10.0, 10.0), size);
        let params = RenderParams { view: Some(View::new(camera, world.matrix(key))), grid: false, ..params };
        let mut list = self.contents.list.clone();
        list.keep_layers(&camera.layers);
        self.camera_preview.show(ui, renderer, rect, &list, params);
        ui.painter().rect_stroke(rect, 0, (1.0, theme::PANEL), StrokeKind::Outside);
        let response = ui.interact(rect, ui.make_persistent_id("preview"), Sense::hover());
        widgets::name(&response, Role::Image, "Camera preview");
        widgets::chip(ui.painter(), rect.min + vec2(4.0, 4.0), &world[key].name);
    }
}
