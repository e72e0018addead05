//! The Paint tool. It lays the models and prefabs that are selected in Assets. A stroke is shown as ghosts, and reaches
//! the scene in one step when the button is let go.

mod brush;
mod erasing;
mod grid;
mod laying;
mod scatter;

pub use brush::{Brush, Mode};

use super::Scope;
use super::overlay::Overlay;
use super::piece::{Piece, Pieces, placed_piece, yaw_of};
use super::press::Pointer;
use super::surfaces::Surfaces;
use super::toolbar::{hint, tool_options};
use crate::base::next_serial;
use crate::documents::scene::{Placeable, Placement};
use crate::ui::commands::Queue;
use crate::ui::kit::{theme, widgets};
use crate::workspace::Workspace;
use cuelight_runtime::base::ProjectPath;
use cuelight_runtime::draw::DrawList;
use cuelight_runtime::glam::{Affine3A, Quat, Vec2, Vec3};
use cuelight_runtime::schema::Id;
use eframe::egui::{Pos2, Ui, vec2};
use erasing::EraseStroke;
use grid::Layout;
use laying::GridStroke;
use scatter::ScatterStroke;
use std::sync::Arc;

const MAX_STROKE: usize = 10_000;
/// How many cells of the grid are drawn on each side of the pointer.
const GRID_REACH: i32 = 5;
const MAX_OUTLINED: usize = 200;

/// The pieces that are painted with. Each place gets one of them at random.
#[derive(Default)]
struct Palette {
    pieces: Vec<Arc<Piece>>,
    /// Changes after each stroke, so that a ghost shows what will be laid, and no two strokes are alike.
    seed: u64,
}

impl Palette {
    fn random(&self, place: u64) -> fastrand::Rng {
        fastrand::Rng::with_seed(
            fastrand::Rng::with_seed(self.seed).u64(..) ^ place.wrapping_mul(0x9e37_79b9_7f4a_7c15),
        )
    }
}

/// One piece of a stroke.
#[derive(Clone, Copy, PartialEq)]
struct Laid {
    /// Its index in the palette.
    piece: usize,
    position: Vec3,
    yaw: f32,
    scale: f32,
}

impl Laid {
    fn matrix(&self) -> Affine3A {
        let rotation = Quat::from_rotation_y(self.yaw.to_radians());
        Affine3A::from_scale_rotation_translation(Vec3::splat(self.scale), rotation, self.position)
    }

    fn bounds(&self, palette: &Palette) -> [Vec3; 2] {
        let footprint = &palette.pieces[self.piece].footprint;
        let centre = self.matrix().transform_point3(footprint.centre());
        let half = self.matrix().matrix3.abs() * (footprint.size() / 2.0);
        [centre - half, centre + half]
    }
}

enum Stroke {
    Grid(GridStroke),
    Scatter(ScatterStroke),
    Erase(EraseStroke),
}

/// The view's draw list with the ghosts added.
#[derive(Default)]
struct GhostList {
    list: DrawList,
    revision: u64,
    /// The revision of the view's contents and the pieces that `list` was made from.
    made_from: (u64, Vec<Laid>),
}

#[derive(Default)]
pub(super) struct Paint {
    pub brush: Brush,
    palette: Palette,
    /// Why a selected asset cannot be painted with.
    fault: Option<String>,
    /// The stroke that is under way, or the one that a click would make.
    stroke: Option<Stroke>,
    is_pressed: bool,
    laid: Vec<Laid>,
    with_ghosts: GhostList,
}

/// An entity with no components that is the only one selected takes what is painted.
fn group_to_fill(work: &Workspace) -> Option<&Id> {
    let [id] = work.selection().ids() else { return None };
    work.scene().tree().get(id).is_some_and(|def| def.components.is_empty() && def.prefab().is_none()).then_some(id)
}

impl Paint {
    fn follow_assets(&mut self, work: &Workspace, pieces: &mut Pieces) {
        self.fault = None;
        let mut chosen = Vec::new();
        for path in work.selected_assets().iter().filter(|path| Placeable::is_placeable(path)) {
            match pieces.get(work, path) {
                Ok(piece) => chosen.push(piece),
                Err(why) => self.fault = Some(why),
            }
        }
        self.choose(chosen);
    }

    fn choose(&mut self, chosen: Vec<Arc<Piece>>) {
        let old = &self.palette.pieces;
        if chosen.iter().map(Arc::as_ptr).eq(old.iter().map(Arc::as_ptr)) {
            return;
        }
        if let Some(first) = chosen.first()
            && old.first().is_none_or(|old| old.asset.path != first.asset.path)
        {
            self.brush.adopt(&first.footprint);
        }
        if chosen.len() != old.len() {
            self.stroke = None;
        }
        self.palette.pieces = chosen;
        self.with_ghosts.made_from.1.clear();
    }

    /// Takes up the piece under the pointer, with its height and its turn. Gives its file.
    pub fn pick(&mut self, work: &Workspace, surfaces: Surfaces, pieces: &mut Pieces, at: Pos2) -> Option<ProjectPath> {
        let (key, source) = placed_piece(work, surfaces.hit_at(at, |_| true)?.entity)?;
        let path = ProjectPath::new(source).ok()?;
        let piece = pieces.get(work, &path).ok()?;
        self.brush.adopt(&piece.footprint);
        let yaw = yaw_of(work.world(), key) - piece.rotation.y;
        self.brush.grid.fit_to(&piece.footprint, work.world().world_position(key), yaw);
        self.palette.pieces = vec![piece];
        self.stroke = None;
        Some(path)
    }

    fn begin(&self, scope: &Scope, from: Pos2) -> Option<Stroke> {
        let Brush { is_erasing, mode, grid, scatter, .. } = self.brush;
        if is_erasing {
            return Some(Stroke::Erase(EraseStroke::new(scope, mode, from)));
        }
        let footprint = self.palette.pieces.first()?.footprint;
        Some(if mode == Mode::Scatter {
            Stroke::Scatter(ScatterStroke::new(scope, &self.palette, scatter, from))
        } else {
            Stroke::Grid(GridStroke::new(Layout { grid, footprint }, mode, laying::point_at(scope, &grid, from)?))
        })
    }

    /// Follows the pointer. Call it before the view is rendered, which then shows [`Self::list_with_ghosts`].
    pub fn update(&mut self, scope: &Scope, queue: &mut Queue, pieces: &mut Pieces, pointer: Pointer) {
        self.follow_assets(scope.work, pieces);
        let was_pressed = std::mem::replace(&mut self.is_pressed, false);
        match pointer {
            Pointer::Away => self.stroke = None,
            Pointer::Hovering(at) => self.stroke = self.begin(scope, at),
            Pointer::Pressed { from, at, is_released } => {
                if !was_pressed {
                    self.stroke = self.begin(scope, from);
                }
                self.is_pressed = !is_released;
                self.extend_to(scope, at);
            }
        }
        self.laid = match &self.stroke {
            Some(Stroke::Grid(stroke)) => stroke.laid(&self.palette),
            Some(Stroke::Scatter(stroke)) => stroke.laid.clone(),
            Some(Stroke::Erase(_)) | None => Vec::new(),
        };
        if matches!(pointer, Pointer::Pressed { is_released: true, .. }) {
            self.commit(scope, queue);
        }
    }

    /// Drops the stroke and its ghosts, while another tool is in use.
    pub fn put_down(&mut self) {
        self.stroke = None;
        self.is_pressed = false;
        self.laid.clear();
        self.with_ghosts = GhostList::default();
    }

    fn extend_to(&mut self, scope: &Scope, at: Pos2) {
        match &mut self.stroke {
            Some(Stroke::Grid(stroke)) => {
                if let Some(point) = laying::point_at(scope, &self.brush.grid, at) {
                    stroke.extend_to(point);
                }
            }
            Some(Stroke::Scatter(stroke)) => stroke.extend_to(scope, &self.palette, at),
            Some(Stroke::Erase(stroke)) => stroke.extend_to(scope, at),
            None => {}
        }
    }

    fn commit(&mut self, scope: &Scope, queue: &mut Queue) {
        let displaced = match self.stroke.take() {
            None => return,
            Some(Stroke::Erase(stroke)) => return erase(queue, stroke.pieces.into_iter().collect()),
            Some(_) if self.laid.len() > MAX_STROKE => {
                let why =
                    format!("a stroke lays at most {MAX_STROKE} pieces; paint a smaller area, or use larger cells");
                return queue.later(|work| work.notices_mut().refuse(why));
            }
            Some(Stroke::Grid(_)) => laying::displaced(scope, &self.palette, &self.laid, self.brush.grid.size),
            Some(Stroke::Scatter(_)) => vec![None; self.laid.len()],
        };
        let placement = |(&Laid { piece, position, yaw, scale }, replaces)| {
            let asset = self.palette.pieces[piece].asset.clone();
            Placement { asset, position, yaw, scale, replaces }
        };
        let placements: Vec<Placement> = self.laid.iter().zip(displaced).map(placement).collect();
        let parent = group_to_fill(scope.work).cloned();
        queue.edit(move |document| document.paint(&placements, parent.as_ref()));
        self.palette.seed += 1;
    }

    /// The view's draw list with the stroke's ghosts, and its revision, if there are any.
    pub fn list_with_ghosts(&mut self, scope: &Scope) -> Option<(&DrawList, u64)> {
        if self.laid.is_empty() || self.laid.len() > MAX_STROKE {
            return None;
        }
        let shown = &mut self.with_ghosts;
        if shown.made_from.0 != scope.contents.revision || shown.made_from.1 != self.laid {
            let mut list = scope.contents.list.clone();
            // A ghost in the very place of a piece must not flicker against it.
            let nearer = |it: &Laid| {
                let nudge = scope.projector.view.forward() * scope.projector.metres_per_point(it.position) * -0.5;
                Affine3A::from_translation(nudge) * it.matrix()
            };
            for (index, piece) in self.palette.pieces.iter().enumerate() {
                let matrices: Vec<Affine3A> = self.laid.iter().filter(|it| it.piece == index).map(nearer).collect();
                list.add_ghosts(&piece.ghost, &matrices);
            }
            *shown =
                GhostList { list, revision: next_serial(), made_from: (scope.contents.revision, self.laid.clone()) };
        }
        Some((&shown.list, shown.revision))
    }

    /// Draws the grid, what would be erased, and the tool's controls.
    pub fn ui(&mut self, ui: &mut Ui, scope: &Scope, queue: &mut Queue) {
        let painter = ui.painter_at(scope.projector.rect);
        let overlay = scope.overlay(&painter);
        let pointer = ui.ctx().pointer_latest_pos().unwrap_or_default();
        let mut count = self.laid.len();
        match &self.stroke {
            Some(Stroke::Grid(_)) => self.paint_grid(scope, &overlay, pointer),
            Some(Stroke::Erase(stroke)) => {
                count = stroke.pieces.len();
                let roots = stroke.pieces.iter().filter_map(|id| overlay.world.by_id(id));
                for key in roots.flat_map(|root| overlay.world.subtree(root)).take(MAX_OUTLINED) {
                    overlay.outline(key, theme::ERROR);
                }
            }
            Some(Stroke::Scatter(_)) | None => {}
        }
        if self.is_pressed && count > 1 {
            let text = if count > MAX_STROKE { format!("More than {MAX_STROKE} pieces") } else { self.readout(count) };
            widgets::chip(&painter, pointer + vec2(16.0, 14.0), &text);
        }
        let suggested = self.palette.pieces.first().map(|piece| piece.footprint.cell_size());
        tool_options(ui, scope.projector.rect, |ui| self.brush.controls(ui, scope.work, queue, suggested));
        hint(ui, scope.projector.rect, &self.hint(scope.work));
    }

    fn readout(&self, count: usize) -> String {
        match &self.stroke {
            Some(Stroke::Grid(stroke)) if self.brush.mode == Mode::Rectangle => {
                let cells = stroke.extent();
                format!("{} × {}, {count} pieces", cells.x, cells.y)
            }
            _ => format!("{count} pieces"),
        }
    }

    fn paint_grid(&self, scope: &Scope, overlay: &Overlay, pointer: Pos2) {
        let grid = &self.brush.grid;
        let Some(point) = laying::point_at(scope, grid, pointer) else { return };
        let centre = grid.in_cells(point);
        for (x, y) in (-GRID_REACH..=GRID_REACH).flat_map(|x| (-GRID_REACH..=GRID_REACH).map(move |y| (x, y))) {
            let corner = centre.round() + Vec2::new(x as f32, y as f32);
            for along in Vec2::AXES {
                let strength = 1.0 - (corner + along / 2.0).distance(centre) / GRID_REACH as f32;
                if strength > 0.0 {
                    let line = vec![grid.in_world(corner), grid.in_world(corner + along)];
                    overlay.lines(vec![line], Affine3A::IDENTITY, theme::ACCENT_TEXT.gamma_multiply(strength));
                }
            }
        }
    }

    fn hint(&self, work: &Workspace) -> String {
        let what = match (&self.fault, &self.palette.pieces[..]) {
            _ if self.brush.is_erasing => return "Click or drag over pieces to erase them".into(),
            (Some(fault), _) => return fault.clone(),
            (None, []) => return "Select a model or a prefab in Assets to paint with it".into(),
            (None, [piece]) => piece.asset.path.file_name().to_owned(),
            (None, pieces) => format!("{} pieces at random", pieces.len()),
        };
        match group_to_fill(work).and_then(|id| work.world().by_id(id)) {
            Some(group) => format!("Painting {what} into {}", work.world()[group].name),
            None => format!("Painting {what}"),
        }
    }
}

fn erase(queue: &mut Queue, ids: Vec<Id>) {
    queue.edit(move |document| {
        // The selection may be the group that is being painted into.
        let selection = document.selection().clone();
        document.delete(&ids)?;
        let remaining = selection.ids().iter().filter(|id| document.world().by_id(id).is_some()).cloned().collect();
        document.select(remaining);
        Ok(())
    });
}
