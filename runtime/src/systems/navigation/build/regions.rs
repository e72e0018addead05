//! Parts a tile's walkable cells into regions, each of which has one run of cells in a row.
//!
//! rerecast's own regions can have holes, which its contours do not cut out, so a pillar could be paved over. These
//! can have none, and are quicker to find.

use rerecast::{CompactHeightfield, RegionId};

/// rerecast's numbers for the neighbours towards -X and -Z.
const WEST: u8 = 0;
const NORTH: u8 = 3;

/// Cells that follow each other along X.
#[derive(Default)]
struct Run {
    spans: Vec<usize>,
    /// The regions of the row before that it touches, with no repeats in a row.
    touches: Vec<RegionId>,
}

/// The border's region for a cell outside the tile. Each side has its own, so that contours keep the tile's corners.
fn side_of(field: &CompactHeightfield, x: u16, z: u16) -> Option<RegionId> {
    let border = field.border_size;
    let sides = [z < border, z >= field.height - border, x < border, x >= field.width - border];
    let side = sides.iter().position(|&is_past| is_past)?;
    Some(RegionId::from(side as u16 + 1) | RegionId::BORDER_REGION)
}

/// The runs of one row. `run_of` is filled in with each span's run.
fn runs_in(field: &mut CompactHeightfield, z: u16, run_of: &mut [Option<usize>]) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    for x in 0..field.width {
        let side = side_of(field, x, z);
        for index in field.cell_at(x, z).index_range() {
            if !field.areas[index].is_walkable() {
                continue;
            }
            if let Some(side) = side {
                field.spans[index].region = side;
                continue;
            }
            let neighbour = |way| Some(field.con_indices(x.into(), z.into(), way, field.spans[index].con(way)?).2);
            let run = neighbour(WEST).and_then(|west| run_of[west]).unwrap_or(runs.len());
            if run == runs.len() {
                runs.push(Run::default());
            }
            run_of[index] = Some(run);
            runs[run].spans.push(index);
            let north = neighbour(NORTH).filter(|&north| run_of[north].is_some());
            let touched = north.map_or(RegionId::NONE, |north| field.spans[north].region);
            if runs[run].touches.last() != Some(&touched) {
                runs[run].touches.push(touched);
            }
        }
    }
    for run in &mut runs {
        run.touches.retain(|&region| region != RegionId::NONE);
    }
    runs
}

pub(super) fn assign(field: &mut CompactHeightfield, border: u16) {
    field.border_size = border;
    let mut run_of = vec![None; field.spans.len()];
    let mut last = 4;
    for z in 0..field.height {
        let runs = runs_in(field, z, &mut run_of);
        for run in &runs {
            let touchers = |region| runs.iter().filter(|other| other.touches.contains(&region)).count();
            // A region goes on only where it neither forks nor meets another.
            let region = match run.touches[..] {
                [only] if touchers(only) == 1 => only,
                _ if last + 1 < RegionId::BORDER_REGION.bits() => {
                    last += 1;
                    RegionId::from(last)
                }
                _ => RegionId::NONE,
            };
            for &index in &run.spans {
                field.spans[index].region = region;
            }
        }
    }
    field.max_region = RegionId::from(last);
}
