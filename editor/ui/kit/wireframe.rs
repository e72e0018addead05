//! Shapes made of lines, and drawing them over a picture of the world.

use super::projector::Projector;
use cuelight_runtime::glam::{Affine3A, Vec3};
use eframe::egui::{Color32, Painter, Shape};
use std::f32::consts::{PI, TAU};

/// Polylines in an entity's own space.
pub type Lines = Vec<Vec<Vec3>>;

/// An arc of `angle` radians. `from` and `towards` are the radii at its start and a quarter turn on.
pub fn arc(centre: Vec3, from: Vec3, towards: Vec3, angle: f32) -> Vec<Vec3> {
    let steps = ((angle / TAU * 40.0) as usize).max(1);
    (0..=steps)
        .map(|step| (angle * step as f32 / steps as f32).sin_cos())
        .map(|(sin, cos)| centre + from * cos + towards * sin)
        .collect()
}

fn corners(half: Vec3) -> [Vec3; 8] {
    std::array::from_fn(|index| half * Vec3::from([1, 2, 4].map(|bit| if index & bit == 0 { -1.0 } else { 1.0 })))
}

pub fn cuboid(half: Vec3) -> Lines {
    let corners = corners(half);
    let edges = (0..8).flat_map(|index| {
        [1, 2, 4].into_iter().filter(move |bit| index & bit == 0).map(move |bit| (index, index | bit))
    });
    edges.map(|(a, b)| vec![corners[a], corners[b]]).collect()
}

/// A cylinder, or with `has_caps` a capsule. A capsule with no length between its caps is a sphere.
pub fn round(radius: f32, half_length: f32, has_caps: bool) -> Lines {
    let [x, y, z] = Vec3::AXES.map(|axis| axis * radius);
    let mut lines = Lines::new();
    for sign in [-1.0, 1.0] {
        let centre = Vec3::Y * half_length * sign;
        lines.push(arc(centre, x, z, TAU));
        lines.extend([x, z].map(|side| vec![side * sign + centre, side * sign - centre]));
        if has_caps {
            lines.extend([x, z].map(|side| arc(centre, side, y * sign, PI)));
        }
    }
    lines
}

/// `matrix` takes the lines into the world.
pub fn stroke(painter: &Painter, projector: &Projector, lines: &Lines, matrix: Affine3A, width: f32, color: Color32) {
    let pairs = lines.iter().flat_map(|line| line.windows(2));
    let segments = pairs.filter_map(|pair| {
        projector.project_segment(matrix.transform_point3(pair[0]), matrix.transform_point3(pair[1]))
    });
    painter.extend(segments.map(|ends| Shape::line_segment(ends, (width, color))));
}
