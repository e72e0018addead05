//! The clips that an Animator can play: those of its Model, and then those of its files.

use crate::assets::clip::ClipFile;
use crate::assets::{Assets, ModelFile};
use crate::base::{Result, refuse, suggest};
use crate::components::{Animator, Model};
use crate::world::{EntityKey, World};
use std::sync::Arc;

#[derive(Clone)]
pub enum Playable {
    /// A model, and the index of one of its clips.
    Model(Arc<ModelFile>, usize),
    File(Arc<ClipFile>),
}

impl Playable {
    pub fn name(&self) -> &str {
        match self {
            Self::Model(model, index) => &model.clips[*index].name,
            Self::File(file) => &file.name,
        }
    }

    /// In seconds.
    pub fn length(&self) -> f64 {
        match self {
            Self::Model(model, index) => model.clips[*index].length.into(),
            Self::File(file) => file.length,
        }
    }

    pub(super) fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Model(a, first), Self::Model(b, second)) => Arc::ptr_eq(a, b) && first == second,
            (Self::File(a), Self::File(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }

    pub fn file(&self) -> Option<&Arc<ClipFile>> {
        if let Self::File(file) = self { Some(file) } else { None }
    }
}

/// The model that an entity's Animator moves.
pub fn model_of(world: &World, assets: &Assets, entity: EntityKey) -> Option<Arc<ModelFile>> {
    let (_, model) = world.components_of::<Model>(entity).next()?;
    if model.source.is_empty() { None } else { Some(assets.model(&model.source)) }
}

pub struct Clips {
    model: Option<Arc<ModelFile>>,
    pub files: Vec<Arc<ClipFile>>,
}

impl Clips {
    pub fn of(world: &World, assets: &Assets, entity: EntityKey, animator: &Animator) -> Self {
        let files = animator.clip_files.iter().filter(|path| !path.is_empty()).map(|path| assets.clip(path)).collect();
        Self { model: model_of(world, assets, entity), files }
    }

    pub fn all(&self) -> impl Iterator<Item = Playable> {
        let of_model = self
            .model
            .iter()
            .flat_map(|model| (0..model.clips.len()).map(|index| Playable::Model(model.clone(), index)));
        of_model.chain(self.files.iter().filter(|file| file.problem.is_none()).cloned().map(Playable::File))
    }

    /// An empty name gives the first clip. The result is `None` if the clip may be in a file that is unusable, since
    /// that has a message of its own.
    pub fn find(&self, name: &str) -> Result<Option<Playable>> {
        if let Some(clip) = self.all().find(|clip| name.is_empty() || clip.name() == name) {
            return Ok(Some(clip));
        }
        match &self.model {
            _ if self.files.iter().any(|file| file.problem.is_some()) => Ok(None),
            Some(model) if model.is_missing => Ok(None),
            Some(model) if self.files.is_empty() => Err(model.unknown_clip(name)),
            None if self.files.is_empty() => refuse!(MissingComponent:
                "this Animator has no clips; make one in the Animation panel, or add a Model to the same entity"
            ),
            _ => {
                let all: Vec<Playable> = self.all().collect();
                refuse!(UnknownClip: "the Animator has no clip `{name}`; {}", suggest(name, all.iter().map(Playable::name)))
            }
        }
    }
}
