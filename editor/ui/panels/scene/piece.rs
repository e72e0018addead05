//! A model or a prefab as a piece of a kit: its size, what that says of its use, and its ghost.

use super::contents::bounds_in;
use crate::documents::scene::{Placeable, source_of};
use crate::workspace::Workspace;
use cuelight_runtime::base::{ProjectPath, Source};
use cuelight_runtime::draw::{DrawList, Ghost};
use cuelight_runtime::glam::{Affine3A, Vec3};
use cuelight_runtime::scene::Library;
use cuelight_runtime::world::{EntityKey, World};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// What a piece's proportions say that it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Form {
    Tile,
    Wall,
    Prop,
}

/// A box around something, measured from its origin before it is turned about Y.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Footprint {
    pub least: Vec3,
    pub greatest: Vec3,
}

impl From<[Vec3; 2]> for Footprint {
    fn from([least, greatest]: [Vec3; 2]) -> Self {
        Self { least, greatest }
    }
}

/// How far an entity is turned about Y, in degrees.
pub(super) fn yaw_of(world: &World, key: EntityKey) -> f32 {
    let right = world.world_rotation(key) * Vec3::X;
    (-right.z).atan2(right.x).to_degrees()
}

impl Footprint {
    /// That of entities around `origin`, which are turned by `yaw` degrees.
    pub fn of(work: &Workspace, keys: &[EntityKey], origin: Vec3, yaw: f32) -> Self {
        let space = Affine3A::from_rotation_y(-yaw.to_radians()) * Affine3A::from_translation(-origin);
        bounds_in(work, keys, space, false).unwrap_or_default().into()
    }

    pub fn of_entity(work: &Workspace, key: EntityKey) -> Self {
        Self::of(work, &[key], work.world().world_position(key), yaw_of(work.world(), key))
    }

    pub fn size(&self) -> Vec3 {
        self.greatest - self.least
    }

    pub fn centre(&self) -> Vec3 {
        (self.least + self.greatest) / 2.0
    }

    pub fn form(&self) -> Form {
        let size = self.size();
        let long = size.x.max(size.z);
        let short = size.x.min(size.z);
        if short > 0.4 * long && size.y < 0.3 * short {
            Form::Tile
        } else if short < 0.4 * long && size.y >= short {
            Form::Wall
        } else {
            Form::Prop
        }
    }

    /// How far to lift it so that it stands on a surface. A tile whose origin is near its top is meant to be sunk.
    pub fn lift(&self) -> f32 {
        let is_sunk = self.form() == Form::Tile && self.greatest.y < -self.least.y * 0.6;
        if is_sunk { 0.0 } else { (-self.least.y).max(0.0) }
    }

    /// The size of the cells that it was made for.
    pub fn cell_size(&self) -> f32 {
        let size = self.size();
        let length = if self.form() == Form::Tile { size.x.min(size.z) } else { size.x.max(size.z) };
        // Pieces often overhang their cells a little, to hide the seams.
        let is_nearly_whole = (length - length.round()).abs() < length * 0.03;
        if is_nearly_whole { length.round() } else { ((length * 100.0).round() / 100.0).max(0.01) }
    }
}

pub(super) struct Piece {
    pub asset: Placeable,
    pub footprint: Footprint,
    /// A prefab's own rotation, in degrees.
    pub rotation: Vec3,
    pub ghost: Ghost,
}

impl Piece {
    pub fn load(work: &Workspace, path: &ProjectPath) -> Result<Self, String> {
        let asset = Placeable::new(path, &work.project().settings);
        let library = &mut Library::new(work.assets().clone());
        let def = asset.definition(library).map_err(|error| error.to_string())?;
        let blueprint = library.expand_entity(&def, &Source::new("", "")).map_err(|problem| problem.to_string())?;
        let mut world = World::default();
        let scene = world.scene;
        let top = *blueprint.instantiate(&mut world, scene, false).first().ok_or("the prefab is empty")?;
        world.set_position(top, Vec3::ZERO);
        let list = DrawList::collect(&world, work.assets(), &world);
        let footprint = list.bounds.unwrap_or([Vec3::new(-0.5, 0.0, -0.5), Vec3::new(0.5, 1.0, 0.5)]).into();
        Ok(Self { asset, footprint, rotation: world.transform(top).euler(), ghost: Ghost::of(&list) })
    }
}

/// Keeps each piece until the project's files or settings change.
#[derive(Default)]
pub(super) struct Pieces {
    revisions: [u64; 2],
    loaded: FxHashMap<ProjectPath, Result<Arc<Piece>, String>>,
}

impl Pieces {
    /// A large piece is refused until it has been loaded in the background.
    pub fn get(&mut self, work: &Workspace, path: &ProjectPath) -> Result<Arc<Piece>, String> {
        let revisions = [work.index().revision(), work.assets().revision()];
        if std::mem::replace(&mut self.revisions, revisions) != revisions {
            self.loaded.clear();
        }
        if !self.loaded.contains_key(path) && !work.request_art(std::slice::from_ref(path)) {
            return Err(format!("Loading {}…", path.file_name()));
        }
        self.loaded.entry(path.clone()).or_insert_with(|| Piece::load(work, path).map(Arc::new)).clone()
    }
}

/// The nearest entity, at or above one, that the scene itself has placed from a model or a prefab, with that file.
pub(super) fn placed_piece(work: &Workspace, key: EntityKey) -> Option<(EntityKey, &str)> {
    let world = work.world();
    let (key, def) = world.lineage(key).find_map(|key| Some((key, work.scene().tree().get(&world[key].id)?)))?;
    Some((key, source_of(def)?))
}
