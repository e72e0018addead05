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
use std::collections::BTreeMap;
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

/// How many vertices have had a value that is not a finite number replaced, by the name of what was replaced.
pub(super) type Mended = BTreeMap<&'static str, usize>;

/// Four joints with their weights.
type Binding = [(u16, f32); 4];

/// Each vertex's joints, with weights that add up to one.
///
/// A vertex with no weight would be drawn at the world's origin. It moves as another corner of one of its triangles
/// does, or else with its first joint.
fn bind(joints: &[[f32; 4]], weights: &[[f32; 4]], triangles: &[[u32; 3]]) -> Vec<Binding> {
    if joints.is_empty() || weights.is_empty() {
        return Vec::new();
    }
    let normalised = |(joints, weights): (&[f32; 4], &[f32; 4])| -> Option<Binding> {
        let total = weights.iter().sum::<f32>();
        (total > 1e-6).then(|| std::array::from_fn(|at| (joints[at] as u16, weights[at] / total)))
    };
    let mut bindings: Vec<_> = joints.iter().zip(weights).map(normalised).collect();
    for triangle in triangles {
        if let Some(known) = triangle.iter().find_map(|&corner| bindings[corner as usize]) {
            for &corner in triangle {
                bindings[corner as usize].get_or_insert(known);
            }
        }
    }
    let to_first = |joints: &[f32; 4]| [(joints[0] as u16, 1.0), (0, 0.0), (0, 0.0), (0, 0.0)];
    bindings.into_iter().zip(joints).map(|(binding, joints)| binding.unwrap_or_else(|| to_first(joints))).collect()
}

/// Gives nothing for points and lines.
pub(super) fn read_piece(
    data: &Data,
    primitive: &Primitive,
    imported: &[ImportedMaterial],
    mended: &mut Mended,
) -> Result<Option<Piece>> {
    let attribute = |semantic| primitive.attributes.get(&Valid(semantic)).copied();
    let Some(positions) = attribute(Semantic::Positions) else { return Ok(None) };
    let (positions, _) = data.numbers(positions, &[3])?;
    let count = positions.len() / 3;
    data.spend(count as u64 * (11 + 6 * primitive.targets.as_ref().map_or(0, Vec::len) as u64))?;
    // One element for each vertex, filled out to four numbers with ones. One that is not finite is filled with `spare`.
    let mut column = |name, accessor: Option<Index<Accessor>>, widths: &[usize], spare: f32| -> Result<Vec<[f32; 4]>> {
        let Some(accessor) = accessor else { return Ok(Vec::new()) };
        let (mut numbers, width) = data.unchecked_numbers(accessor, widths)?;
        if numbers.len() != count * width {
            return Err(damaged("a mesh's attributes differ in length"));
        }
        for element in numbers.chunks_mut(width).filter(|element| element.iter().any(|it| !it.is_finite())) {
            *mended.entry(name).or_default() += 1;
            element.fill(spare);
        }
        Ok(numbers.chunks(width).map(|it| std::array::from_fn(|at| it.get(at).copied().unwrap_or(1.0))).collect())
    };
    let vector = |column: &[[f32; 4]], index: usize| column.get(index).map_or(Vec3::ZERO, |it| Vec3::from_slice(it));
    let (surface, sets) = match primitive.material {
        Some(index) => {
            imported.get(index.value()).cloned().ok_or_else(|| damaged(format_args!("there is no material {index}")))?
        }
        None => (Surface::plain(false).clone(), [0, 1]),
    };
    let normals = column("normals", attribute(Semantic::Normals), &[3], 0.0)?;
    let colors = column("colours", attribute(Semantic::Colors(0)), &[3, 4], 1.0)?;
    let uvs = [
        column("texture coordinates", attribute(Semantic::TexCoords(sets[0])), &[2], 0.0)?,
        column("texture coordinates", attribute(Semantic::TexCoords(sets[1])), &[2], 0.0)?,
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
        let moved = column("morph targets", target.positions, &[3], 0.0)?;
        let turned = if normals.is_empty() { Vec::new() } else { column("morph targets", target.normals, &[3], 0.0)? };
        morphs.push((0..count).map(|index| [vector(&moved, index), vector(&turned, index)]).collect());
    }
    let joints = column("joints", attribute(Semantic::Joints(0)), &[4], 0.0)?;
    let weights = column("skin weights", attribute(Semantic::Weights(0)), &[4], 0.0)?;
    let bindings = bind(&joints, &weights, &triangles);
    let shape = Shape::new(positions.chunks(3).enumerate().map(vertex).collect(), triangles.into());
    // A shape that bends stays its piece's own, so that its id stands for the bindings and the morphs too.
    let shape = if morphs.is_empty() && bindings.is_empty() { shape.shared() } else { Arc::new(shape) };
    Ok(Some(Piece { shape, surface, morphs, bindings, reach: Default::default() }))
}
