//! Cuts the view into tiles, and those into slices of depth, and lists the lamps that reach each such cluster.

use super::table::Table;
use crate::draw::View;
use crate::draw::draw_list::LightItem;
use glam::{UVec2, Vec2, Vec2Swizzles, Vec3, Vec4};

/// These make `CLUSTER_GRID` in `lights.wgsl`.
const TILES: UVec2 = UVec2::new(16, 9);
const SLICES: u32 = 24;
const CLUSTERS: usize = (TILES.x * TILES.y * SLICES) as usize;
/// The most that the lists may hold in all, which is over a thousand lamps for every cluster.
const MAX_ENTRIES: usize = 1 << 22;

struct Slicing<'a> {
    view: &'a View,
    /// Half of what is seen one metre ahead, with Y negated, since tiles are counted downwards.
    extent: Vec2,
    start: f32,
    slices_a_doubling: f32,
}

impl Slicing<'_> {
    fn slice_of(&self, depth: f32) -> u32 {
        (((depth / self.start).max(1.0).log2() * self.slices_a_doubling) as u32).min(SLICES - 1)
    }

    /// The first slice begins at the camera, and the last one never ends.
    fn start_of(&self, slice: u32) -> f32 {
        match slice {
            0 => self.view.near,
            SLICES => f32::MAX,
            _ => self.start * (slice as f32 / self.slices_a_doubling).exp2(),
        }
    }

    /// Lists the clusters of one slice that a ball reaches. `centre` is in the camera's space, with Z ahead.
    fn find_clusters(&self, slice: u32, centre: Vec3, radius: f32, mut found: impl FnMut(usize)) {
        let near = self.start_of(slice).max(centre.z - radius).max(self.view.near);
        let far = self.start_of(slice + 1).min(centre.z + radius).max(near);
        let gap = centre.z - centre.z.clamp(near, far);
        let width = (radius * radius - gap * gap).max(0.0).sqrt();
        let depths = if self.view.orthographic_height.is_some() { [1.0; 2] } else { [near, far] };
        let mut least = Vec2::MAX;
        let mut greatest = Vec2::MIN;
        for depth in depths {
            for corner in [centre.truncate() - width, centre.truncate() + width] {
                let place = (corner / (self.extent * depth) + 1.0) / 2.0;
                least = least.min(place);
                greatest = greatest.max(place);
            }
        }
        let tile = |place: Vec2| (place * TILES.as_vec2()).as_uvec2().min(TILES - 1);
        if least.max_element() > 1.0 || greatest.min_element() < 0.0 {
            return;
        }
        let (first, last) = (tile(least), tile(greatest));
        // How far the centre is from a column or a row of tiles, between the two depths.
        let gap_to = |axis: usize, index: u32| {
            let sides = [index, index + 1].map(|it| (it as f32 / TILES[axis] as f32 * 2.0 - 1.0) * self.extent[axis]);
            let offsets = Vec4::new(sides[0], sides[1], sides[0], sides[1]) * Vec2::from(depths).xxyy() - centre[axis];
            offsets.min_element().max(-offsets.max_element()).max(0.0)
        };
        for y in first.y..=last.y {
            let room = width * width - gap_to(1, y).powi(2);
            for x in (first.x..=last.x).filter(|&x| gap_to(0, x).powi(2) <= room) {
                found(((slice * TILES.y + y) * TILES.x + x) as usize);
            }
        }
    }
}

/// Adds the lamps, the clusters and their lists to the table. Gives `Frame.clusters` of `frame.wgsl`.
pub(super) fn add_clusters(table: &mut Table, lamps: &[&LightItem], view: &View, size: Vec2) -> Vec4 {
    let ball = |lamp: &&LightItem| {
        let local = view.rotation.inverse() * (lamp.position - view.position);
        if lamp.is_sun() { (Vec3::ZERO, 1e9) } else { (local.with_z(-local.z), lamp.light.range as f32) }
    };
    let balls: Vec<(Vec3, f32)> = lamps.iter().map(ball).collect();
    let start = balls.iter().map(|(centre, radius)| centre.z - radius).fold(view.far, f32::min).max(1.0);
    let end = balls.iter().map(|(centre, radius)| centre.z + radius).fold(0.0, f32::max).min(view.far);
    let slices_a_doubling = SLICES as f32 / (end / start).max(1.1).log2();
    let slicing = Slicing { view, extent: view.extent(size, 1.0) * Vec2::new(1.0, -1.0), start, slices_a_doubling };

    let mut entries = Vec::new();
    let mut counts = vec![0; CLUSTERS];
    for (lamp, &(centre, radius)) in lamps.iter().zip(&balls) {
        if entries.len() + CLUSTERS > MAX_ENTRIES {
            break;
        }
        let row = table.next_row();
        table.rows.extend(lamp.packed());
        for slice in slicing.slice_of(centre.z - radius)..=slicing.slice_of(centre.z + radius) {
            slicing.find_clusters(slice, centre, radius, |cluster| {
                counts[cluster] += 1;
                entries.push((cluster as u32, row));
            });
        }
    }

    let first_row = table.rows.len();
    // The lists are counted in single numbers from the table's start. Each count becomes the place of its next entry.
    let mut next = (first_row + CLUSTERS) * 4;
    for count in &mut counts {
        table.rows.push(Vec4::new(next as f32, (next + *count) as f32, 0.0, 0.0));
        next += std::mem::replace(count, next);
    }
    table.rows.resize(next.div_ceil(4), Vec4::ZERO);
    let numbers: &mut [f32] = bytemuck::cast_slice_mut(&mut table.rows);
    for (cluster, row) in entries {
        numbers[counts[cluster as usize]] = row as f32;
        counts[cluster as usize] += 1;
    }
    Vec4::new(first_row as f32, start, slices_a_doubling, 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::components::{Camera, Light, LightKind, Projection};
    use glam::{Affine3A, Quat};

    #[test]
    fn each_point_finds_every_lamp_that_reaches_it_and_few_others() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut vector = |reach: f32| Vec3::from([(); 3].map(|()| (random.f32() * 2.0 - 1.0) * reach));
        let size = Vec2::new(640.0, 360.0);
        for projection in [Projection::Perspective, Projection::Orthographic { height: 30.0 }] {
            let pose = Affine3A::from_rotation_translation(Quat::from_scaled_axis(vector(2.0)), vector(3.0));
            let view = View::new(&Camera { projection, ..Camera::default() }, pose);
            let light = Light { kind: LightKind::Point, range: 4.0, ..Light::default() };
            let lamps =
                [(); 300].map(|()| LightItem { light: light.clone(), position: vector(25.0), direction: Vec3::X });
            let mut table = Table::default();
            let layout = add_clusters(&mut table, &Vec::from_iter(&lamps), &view, size);
            let numbers: &[f32] = bytemuck::cast_slice(&table.rows);
            let mut reaching = 0;
            let mut listed = 0;
            for point in [(); 3000].map(|()| vector(25.0)) {
                let seen = view.project(point, size);
                if seen.z < view.near || !view.shows_pixel(seen.truncate(), size) {
                    continue;
                }
                let tile = (seen.truncate() / size * TILES.as_vec2()).as_uvec2();
                let slice = (((seen.z / layout.y).max(1.0).log2() * layout.z) as u32).min(SLICES - 1);
                let list = table.rows[(layout.x as u32 + (slice * TILES.y + tile.y) * TILES.x + tile.x) as usize];
                let rows = &numbers[list.x as usize..list.y as usize];
                listed += rows.len();
                for lamp in lamps.iter().filter(|lamp| lamp.position.distance(point) < 4.0) {
                    assert!(rows.iter().any(|&row| table.rows[row as usize].truncate() == lamp.position));
                    reaching += 1;
                }
            }
            assert!(reaching > 100 && listed < reaching * 6, "{listed} listed for {reaching}");
        }
    }
}
