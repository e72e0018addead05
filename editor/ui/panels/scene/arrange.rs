//! The edits that turn, drop, align and distribute the selection. Entities are measured by boxes around their meshes.

use super::contents::bounds;
use crate::base::{FieldEdit, topmost};
use crate::documents::scene::{round_noise, rounded_angles};
use crate::ui::commands::Extreme;
use crate::workspace::Workspace;
use cuelight_runtime::draw::DrawList;
use cuelight_runtime::glam::{Quat, Vec3};
use cuelight_runtime::schema::Value;
use cuelight_runtime::world::{EntityKey, World};
use rustc_hash::FxHashMap;

struct Member {
    key: EntityKey,
    least: Vec3,
    greatest: Vec3,
}

impl Member {
    fn at(&self, axis: usize, extreme: Extreme) -> f32 {
        match extreme {
            Extreme::Least => self.least[axis],
            Extreme::Middle => (self.least[axis] + self.greatest[axis]) / 2.0,
            Extreme::Greatest => self.greatest[axis],
        }
    }
}

fn members(work: &Workspace) -> Vec<Member> {
    let member = |key| {
        let has_meshes = work.world().subtree(key).any(|key| work.world().mesh_source(key).is_some());
        bounds(work, &[key], !has_meshes).map(|[least, greatest]| Member { key, least, greatest })
    };
    topmost(work.world(), work.selection().ids()).into_iter().filter_map(member).collect()
}

fn moved_by(world: &World, key: EntityKey, offset: Vec3) -> impl Iterator<Item = FieldEdit> {
    let parent = world.parent(key).unwrap_or(world.scene);
    let old = world.transform(key).position();
    let new = old + world.matrix(parent).inverse().transform_vector3(offset);
    FieldEdit::of_axes(
        &world[key].id,
        "position",
        round_noise(old),
        round_noise(if new.is_finite() { new } else { old }),
    )
}

/// Turns each entity about the world's Y, where it stands.
pub fn turn(work: &Workspace, degrees: f32) -> Vec<FieldEdit> {
    let world = work.world();
    let edit = |key| {
        let turned = Quat::from_rotation_y(degrees.to_radians()) * world.world_rotation(key);
        let angles = rounded_angles(world.rotation_under(world.parent(key).unwrap_or(world.scene), turned));
        FieldEdit::new(&world[key].id, None, "rotation", Value::Vector(angles))
    };
    topmost(world, work.selection().ids()).into_iter().map(edit).collect()
}

/// Sets each entity on the highest mesh under it, or else on the ground. The lowest goes first, so a pile stays one.
pub fn drop_to_floor(work: &Workspace, list: &DrawList) -> Vec<FieldEdit> {
    let world = work.world();
    let mut members = members(work);
    members.sort_by(|a, b| a.least.y.total_cmp(&b.least.y));
    // How far each member has risen. One that has yet to be dropped has `None`.
    let mut rises: FxHashMap<EntityKey, Option<f32>> = members.iter().map(|member| (member.key, None)).collect();
    let mut edits = Vec::new();
    for Member { key, least, greatest } in members {
        let rise_of = |hit: EntityKey| world.lineage(hit).find_map(|it| rises.get(&it).copied()).unwrap_or(Some(0.0));
        // The rays begin halfway up, so that something which is partly sunk comes up.
        let floor_at = |(x, z): (f32, f32)| {
            let origin = least + (greatest - least) * Vec3::new(x, 0.5, z) + Vec3::Y * 1e-3;
            let hit = list.cast(origin, Vec3::NEG_Y, |hit| rise_of(hit).is_some())?;
            Some(hit.point.y + rise_of(hit.entity)?)
        };
        let places = [(0.5, 0.5), (0.2, 0.2), (0.2, 0.8), (0.8, 0.2), (0.8, 0.8)];
        let rise = places.into_iter().filter_map(floor_at).reduce(f32::max).unwrap_or(0.0) - least.y;
        rises.insert(key, Some(rise));
        edits.extend(moved_by(world, key, Vec3::Y * rise));
    }
    edits
}

/// The entity that was chosen last stays where it is.
pub fn align(work: &Workspace, axis: usize, extreme: Extreme) -> Vec<FieldEdit> {
    let world = work.world();
    let members = members(work);
    let primary = work.selection().primary().and_then(|id| world.by_id(id));
    let holds_primary = |member: &&Member| primary.is_some_and(|key| world.lineage(key).any(|it| it == member.key));
    let Some(target) = members.iter().find(holds_primary).or(members.last()) else { return Vec::new() };
    let offset = |member: &Member| Vec3::AXES[axis] * (target.at(axis, extreme) - member.at(axis, extreme));
    members.iter().flat_map(|member| moved_by(world, member.key, offset(member))).collect()
}

/// The two outermost entities stay where they are.
pub fn distribute(work: &Workspace, axis: usize) -> Vec<FieldEdit> {
    let mut members = members(work);
    members.sort_by(|a, b| a.at(axis, Extreme::Middle).total_cmp(&b.at(axis, Extreme::Middle)));
    let [first, between @ .., last] = &members[..] else { return Vec::new() };
    let length = |member: &Member| f64::from(member.greatest[axis] - member.least[axis]);
    let room = f64::from(last.least[axis] - first.greatest[axis]);
    let gap = (room - between.iter().map(length).sum::<f64>()) / (between.len() + 1) as f64;
    let mut reached = f64::from(first.greatest[axis]);
    let mut edits = Vec::new();
    for member in between {
        let offset = (reached + gap) as f32 - member.least[axis];
        edits.extend(moved_by(work.world(), member.key, Vec3::AXES[axis] * offset));
        reached += gap + length(member);
    }
    edits
}
