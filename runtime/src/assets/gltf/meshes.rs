//! A glTF file's mesh primitives.

use super::data::{Data, damaged, valid};
use super::materials::ImportedMaterial;
use crate::assets::Surface;
use crate::assets::model::Piece;
use crate::assets::shape::{Shape, Vertex};
use crate::base::Result;
use glam::{Vec2, Vec3};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index};
use std::sync::Arc;

fn triangles(indices: &[u32], mode: Mode) -> Option<Vec<[u32; 3]>> {
    let threes = indices.windows(3);
    Some(match mode {
        Mode::Triangles => indices.as_chunks().0.into(),
        Mode::TriangleStrip => threes.enumerate().map(|(at, it)| [it[0], it[1 + at % 2], it[2 - at % 2]]).collect(),
        Mode::TriangleFan => threes.map(|it| [it[1], it[2], indices[0]]).collect(),
        _ => return None,
    })
}

/// Gives nothing for points and lines.
pub(super) fn read_piece(data: &Data, primitive: &Primitive, imported: &[ImportedMaterial]) -> Result<Option<Piece>> {
    let attribute = |semantic| primitive.attributes.get(&Valid(semantic)).copied();
    let Some(positions) = attribute(Semantic::Positions) else { return Ok(None) };
    let (positions, _) = data.numbers(positions, &[3])?;
    let count = positions.len() / 3;
    data.spend(count as u64 * (11 + 6 * primitive.targets.as_ref().map_or(0, Vec::len) as u64))?;
    // One element for each vertex, filled out to four numbers with ones.
    let column = |accessor: Option<Index<Accessor>>, widths: &[usize]| -> Result<Vec<[f32; 4]>> {
        match accessor.map(|it| data.numbers(it, widths)).transpose()? {
            Some((numbers, width)) if numbers.len() != count * width => {
                Err(damaged("a mesh's attributes differ in length"))
            }
            Some((numbers, width)) => Ok(numbers
                .chunks(width)
                .map(|it| std::array::from_fn(|at| it.get(at).copied().unwrap_or(1.0)))
                .collect()),
            None => Ok(Vec::new()),
        }
    };
    let vector = |column: &[[f32; 4]], index: usize| column.get(index).map_or(Vec3::ZERO, |it| Vec3::from_slice(it));
    let (surface, sets) = match primitive.material {
        Some(index) => {
            imported.get(index.value()).cloned().ok_or_else(|| damaged(format_args!("there is no material {index}")))?
        }
        None => (Surface::plain(false).clone(), [0, 1]),
    };
    let normals = column(attribute(Semantic::Normals), &[3])?;
    let colors = column(attribute(Semantic::Colors(0)), &[3, 4])?;
    let uvs = [
        column(attribute(Semantic::TexCoords(sets[0])), &[2])?,
        column(attribute(Semantic::TexCoords(sets[1])), &[2])?,
    ];
    let vertex = |(index, position): (usize, &[f32])| Vertex {
        position: Vec3::from_slice(position),
        normal: vector(&normals, index),
        uvs: uvs.each_ref().map(|set| set.get(index).map_or(Vec2::ZERO, |it| Vec2::from_slice(it))),
        color: colors.get(index).copied().unwrap_or([1.0; 4]),
    };
    let indices: Vec<u32> = match primitive.indices {
        Some(accessor) => data.numbers(accessor, &[1])?.0.into_iter().map(|it| it as u32).collect(),
        None => (0..count as u32).collect(),
    };
    if indices.iter().any(|&index| index as usize >= count) {
        return Err(damaged("a triangle names a vertex that its mesh does not have"));
    }
    let Some(triangles) = triangles(&indices, valid(&primitive.mode)?).filter(|it| !it.is_empty()) else {
        return Ok(None);
    };
    let mut morphs = Vec::new();
    for target in primitive.targets.iter().flatten() {
        let moved = column(target.positions, &[3])?;
        let turned = if normals.is_empty() { Vec::new() } else { column(target.normals, &[3])? };
        morphs.push((0..count).map(|index| [vector(&moved, index), vector(&turned, index)]).collect());
    }
    let bind = |(joints, weights): ([f32; 4], [f32; 4])| {
        let total = weights.iter().sum::<f32>().max(1e-6);
        std::array::from_fn(|at| (joints[at] as u16, weights[at] / total))
    };
    let bindings = column(attribute(Semantic::Joints(0)), &[4])?
        .into_iter()
        .zip(column(attribute(Semantic::Weights(0)), &[4])?)
        .map(bind)
        .collect();
    let shape = Arc::new(Shape::new(positions.chunks(3).enumerate().map(vertex).collect(), triangles.into()));
    Ok(Some(Piece { shape, surface, morphs, bindings }))
}
