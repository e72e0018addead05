//! Makes one tile from its parts, with rerecast. The tile depends on nothing but the arguments.

use super::parts::{Content, Filling, Part, bounds_of_obstacle};
use super::regions;
use crate::assets::shape::bounds_of;
use crate::systems::navigation::grid::{Grid, TILE_CELLS, TileKey};
use crate::systems::navigation::tile::{Polygon, Tile};
use glam::{Affine3A, Vec2, Vec3, Vec3A, Vec3Swizzles};
use rerecast::{
    Aabb3d, AreaType, BuildContoursFlags, CompactHeightfield, DetailNavmesh, HeightfieldBuilder, PolygonNavmesh,
    RegionVertexId,
};
use std::sync::Arc;

/// rerecast counts heights in 16 bits.
const MAX_HEIGHT_CELLS: f32 = 60_000.0;
/// How far an outline may be from its cells, in cells. Below one, the two sides of a narrow way cannot cross.
const OUTLINE_ERROR: f32 = 0.95;
const MAX_CORNERS: u16 = 6;
/// The height of the ground is sampled once in this many cells.
const SAMPLE_SPACING: f32 = 4.0;

/// A tile's walkable cells, with those of its border.
struct Cells<'a> {
    grid: &'a Grid,
    key: TileKey,
    /// The place in the world of the field's least corner.
    origin: Vec3,
    field: CompactHeightfield,
}

pub(super) fn bake(grid: &Grid, key: TileKey, parts: &[Arc<Part>]) -> Tile {
    if parts.iter().all(|part| matches!(part.content, Content::Obstacle(_))) {
        return Tile::default();
    }
    let polygons = polygons_of(grid, key, parts);
    Tile { has_failed: polygons.is_none(), polygons: polygons.unwrap_or_default() }
}

fn polygons_of(grid: &Grid, key: TileKey, parts: &[Arc<Part>]) -> Option<Vec<Polygon>> {
    let mut cells = Cells::of(grid, key, parts)?;
    for part in parts {
        match &part.content {
            Content::Solid { filling: Some(filling), .. } => cells.fill(filling),
            Content::Solid { filling: None, .. } => {}
            Content::Obstacle(matrix) => cells.cut(matrix),
        }
    }
    cells.field.erode_walkable_area(grid.clearance());
    cells.keep_within(grid.bounds);
    regions::assign(&mut cells.field, grid.border());
    // An outline that follows the cells exactly can be triangulated where a simplified one cannot.
    cells.polygons(OUTLINE_ERROR).or_else(|| cells.polygons(0.0))
}

impl<'a> Cells<'a> {
    fn of(grid: &'a Grid, key: TileKey, parts: &[Arc<Part>]) -> Option<Self> {
        let triangles = || {
            parts.iter().flat_map(|part| match &part.content {
                Content::Solid { triangles, .. } => &triangles[..],
                Content::Obstacle(_) => &[],
            })
        };
        let [least, greatest] = bounds_of(triangles().flatten().copied())?;
        let top = greatest.y.min(grid.bounds[1].y + grid.height) + grid.cell_height;
        let bottom = least.y.max(top - MAX_HEIGHT_CELLS * grid.cell_height).min(top);
        // The small lift keeps rounding from putting a floor that is level with a cell's top into the cell above.
        let bottom = ((bottom / grid.cell_height).floor() - 1.0 + 0.1) * grid.cell_height;
        let border = i32::from(grid.border());
        let corner = grid.corner(key, [-border; 2]);
        let origin = Vec3::new(corner.x, bottom, corner.y);
        let side = (TILE_CELLS + 2 * border) as f32 * grid.cell;
        let aabb = Aabb3d { min: Vec3::ZERO, max: Vec3::new(side, top - bottom, side) };
        let mut field =
            HeightfieldBuilder { aabb, cell_size: grid.cell, cell_height: grid.cell_height }.build().ok()?;

        let climb = (grid.climb / grid.cell_height + 0.01) as u16;
        let headroom = (grid.height / grid.cell_height - 0.01).ceil() as u16;
        for &[a, b, c] in triangles() {
            // Physics gives a triangle two sides.
            let is_level = (b - a).cross(c - a).normalize_or_zero().y.abs() >= grid.min_normal_y;
            let area = if is_level { AreaType::DEFAULT_WALKABLE } else { AreaType::NOT_WALKABLE };
            field.rasterize_triangle([a, b, c].map(|point| Vec3A::from(point - origin)), area, climb).ok()?;
        }
        // Ledges need no filter, since their cells lack a neighbour and are eroded. It would also cut steep stairs.
        field.filter_low_hanging_walkable_obstacles(climb);
        field.filter_walkable_low_height_spans(headroom);
        Some(Self { grid, key, origin, field: field.into_compact(headroom, climb).ok()? })
    }

    /// Takes away the ground within a box wherever `is_taken` says so. It is given the middle of a cell's ground.
    fn take_away(&mut self, bounds: [Vec3; 2], is_taken: impl Fn(Vec3) -> bool) {
        let size = Vec3::new(self.grid.cell, self.grid.cell_height, self.grid.cell);
        let [least, greatest] = bounds.map(|corner| (corner - self.origin) / size);
        if greatest.min_element() < 0.0 || least.y > greatest.y {
            return;
        }
        for z in least.z as u16..=(greatest.z as u16).min(self.field.height - 1) {
            for x in least.x as u16..=(greatest.x as u16).min(self.field.width - 1) {
                for index in self.field.cell_at(x, z).index_range() {
                    let y = f32::from(self.field.spans[index].y);
                    let middle = || self.origin + Vec3::new(f32::from(x) + 0.5, y, f32::from(z) + 0.5) * size;
                    if y >= least.y && y <= greatest.y && is_taken(middle()) {
                        self.field.areas[index] = AreaType::NOT_WALKABLE;
                    }
                }
            }
        }
    }

    fn fill(&mut self, Filling { shape, pose, bounds: [least, greatest] }: &Filling) {
        let Grid { height, climb, .. } = *self.grid;
        // Ground with less headroom than this is gone already.
        let hollow = [*least - Vec3::Y * climb, *greatest - Vec3::Y * height];
        self.take_away(hollow, |ground| shape.contains_point(pose, ground + Vec3::Y * height / 2.0));
    }

    /// Takes every cell that an obstacle touches as seen from above, however thin it is.
    fn cut(&mut self, matrix: &Affine3A) {
        let Grid { height, cell, cell_height, .. } = *self.grid;
        let [least, greatest] = bounds_of_obstacle(matrix);
        let axes = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(|axis| axis.xz());
        let reach = |normal: Vec2| {
            axes.iter().map(|axis| axis.dot(normal).abs()).sum::<f32>() + normal.abs().element_sum() * cell / 2.0
        };
        let slabs = axes.map(|axis| (axis.perp(), reach(axis.perp())));
        // A floor that lies on top of the obstacle is spared.
        let bounds = [least - Vec3::Y * height, greatest - Vec3::Y * cell_height / 2.0];
        self.take_away(bounds, |ground| {
            let offset = ground.xz() - matrix.translation.xz();
            slabs.iter().all(|&(normal, reach)| offset.dot(normal).abs() <= reach)
        });
    }

    fn keep_within(&mut self, [least, greatest]: [Vec3; 2]) {
        let whole = [self.origin, self.origin + self.field.aabb.max];
        let is_outside = |point: Vec3| point.cmplt(least).any() || point.cmpgt(greatest).any();
        if whole.into_iter().any(is_outside) {
            self.take_away(whole, is_outside);
        }
    }

    fn polygons(&self, outline_error: f32) -> Option<Vec<Polygon>> {
        let mut contours = self.field.build_contours(outline_error, 0, BuildContoursFlags::empty());
        // Tiles are joined wherever their edges overlap, so the corners on their sides need not be removed.
        for (_, flags) in contours.contours.iter_mut().flat_map(|contour| &mut contour.vertices) {
            *flags &= !RegionVertexId::BORDER_VERTEX.bits();
        }
        let mesh = contours.into_polygon_mesh(MAX_CORNERS).ok()?;
        let Grid { cell, climb, .. } = *self.grid;
        let detail = DetailNavmesh::new(&mesh, &self.field, cell * SAMPLE_SPACING, climb / 3.0).ok()?;
        Some((0..mesh.polygon_count()).map(|index| self.polygon(&mesh, &detail, index)).collect())
    }

    fn polygon(&self, mesh: &PolygonNavmesh, detail: &DetailNavmesh, index: usize) -> Polygon {
        let cell_height = self.grid.cell_height;
        let base = self.origin.y - 0.1 * cell_height;
        let slots = index * usize::from(MAX_CORNERS)..(index + 1) * usize::from(MAX_CORNERS);
        let vertices = mesh.polygons[slots.clone()].iter().take_while(|&&vertex| vertex != PolygonNavmesh::NO_INDEX);
        let corner = |&vertex: &u16| {
            let cell = mesh.vertices[usize::from(vertex)];
            let place = self.grid.corner(self.key, [cell.x.into(), cell.z.into()]);
            Vec3::new(place.x, base + f32::from(cell.y) * cell_height, place.y)
        };
        let corners: Vec<Vec3> = vertices.map(corner).collect();
        // The other values mark walls and the tile's sides.
        let neighbour = |&other: &u16| (usize::from(other) < mesh.polygon_count()).then_some(other);
        let neighbours = mesh.polygon_neighbors[slots].iter().take(corners.len()).map(neighbour).collect();

        let own = &detail.meshes[index];
        // rerecast lifts these by one cell.
        let shift = self.origin.with_y(base - cell_height);
        let point = |vertex: u8| detail.vertices[own.base_vertex_index as usize + usize::from(vertex)] + shift;
        let triangles =
            detail.triangles.iter().skip(own.base_triangle_index as usize).take(own.triangle_count as usize);
        Polygon { corners, neighbours, triangles: triangles.map(|triangle| triangle.map(point)).collect() }
    }
}
