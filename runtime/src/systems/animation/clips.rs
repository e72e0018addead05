//! The clips that an Animator can play: those of its Model, of its libraries, and of its files.

use crate::assets::clip::ClipFile;
use crate::assets::model::NodePose;
use crate::assets::rig::Retarget;
use crate::assets::{Assets, ModelFile};
use crate::base::{Code, Error, Result, refuse, suggest};
use crate::components::{Animator, Model};
use crate::world::{EntityKey, World};
use rustc_hash::FxHashSet;
use std::sync::{Arc, OnceLock};

/// A clip that poses a model's nodes.
#[derive(Clone)]
pub struct ModelClip {
    pub(super) model: Arc<ModelFile>,
    /// The file that has the clip: the model itself, or a library.
    source: Arc<ModelFile>,
    index: usize,
    /// It is made when it is first needed, since most clips are only looked up.
    retarget: OnceLock<Arc<Retarget>>,
}

impl ModelClip {
    fn retarget(&self) -> Option<&Retarget> {
        let make = || Arc::new(Retarget::new(&self.source, &self.model));
        (!Arc::ptr_eq(&self.source, &self.model)).then(|| &**self.retarget.get_or_init(make))
    }

    /// The pose of each of the model's nodes. A node that the clip leaves alone has none.
    pub(super) fn sample(&self, time: f64) -> Vec<Option<NodePose>> {
        let mut poses = self.source.sample(&self.source.clips[self.index], time as f32);
        let Some(retarget) = self.retarget() else { return poses };
        let fit = |node: usize| {
            let source = retarget.source_of(node)?;
            Some(retarget.fit(poses[source].take()?, &self.source.nodes[source].rest, &self.model.nodes[node].rest))
        };
        (0..self.model.nodes.len()).map(fit).collect()
    }

    pub(super) fn sample_node(&self, node: usize, time: f64) -> NodePose {
        let sample = |node| self.source.sample_node(&self.source.clips[self.index], node, time as f32);
        let Some(retarget) = self.retarget() else { return sample(node) };
        let rest = &self.model.nodes[node].rest;
        let fit = |source| retarget.fit(sample(source), &self.source.nodes[source].rest, rest);
        retarget.source_of(node).map_or_else(|| rest.clone(), fit)
    }
}

/// A model's clip, a clip's file, or a model's clip with the file that adds to it.
#[derive(Clone)]
pub struct Playable {
    name: Arc<str>,
    length: f64,
    pub(super) bones: Option<ModelClip>,
    file: Option<Arc<ClipFile>>,
}

impl Playable {
    pub fn name(&self) -> &str {
        &self.name
    }

    /// In seconds.
    pub fn length(&self) -> f64 {
        self.length
    }

    pub fn file(&self) -> Option<&Arc<ClipFile>> {
        self.file.as_ref()
    }

    pub(super) fn is_same(&self, other: &Self) -> bool {
        let identity = |it: &Self| {
            let bones = it.bones.as_ref().map(|it| (Arc::as_ptr(&it.model), Arc::as_ptr(&it.source), it.index));
            (bones, it.file.as_ref().map(Arc::as_ptr))
        };
        identity(self) == identity(other)
    }
}

/// The model that an entity's Animator moves.
pub fn model_of(world: &World, assets: &Assets, entity: EntityKey) -> Option<Arc<ModelFile>> {
    let (_, model) = world.components_of::<Model>(entity).next()?;
    if model.source.is_empty() { None } else { Some(assets.model(&model.source)) }
}

struct Library {
    path: String,
    file: Arc<ModelFile>,
}

/// A clip of the model or of a library.
#[derive(Clone, Copy)]
struct Entry<'a> {
    name: &'a str,
    source: &'a Arc<ModelFile>,
    index: usize,
}

impl Entry<'_> {
    /// Whether this is its name, or the one that its file gives it.
    fn is_called(&self, name: &str) -> bool {
        self.name == name || self.source.clips[self.index].name == name
    }
}

impl Library {
    /// Exporters put the rig's name before a clip's. Mixamo gives every clip one name, so the file's is used for those.
    fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        self.file.clips.iter().enumerate().map(|(index, clip)| {
            let name = if clip.name.contains("mixamo.com") {
                let file_name = self.path.rsplit('/').next().unwrap_or_default();
                file_name.split('.').next().unwrap_or_default()
            } else {
                clip.name.rsplit('|').find(|part| !part.is_empty()).unwrap_or(&clip.name)
            };
            Entry { name, source: &self.file, index }
        })
    }
}

pub struct Clips {
    pub model: Option<Arc<ModelFile>>,
    libraries: Vec<Library>,
    pub files: Vec<Arc<ClipFile>>,
}

impl Clips {
    pub fn of(world: &World, assets: &Assets, entity: EntityKey, animator: &Animator) -> Self {
        let files = animator.clip_files.iter().filter(|path| !path.is_empty()).map(|path| assets.clip(path)).collect();
        let paths = animator.libraries.iter().filter(|path| !path.is_empty());
        let libraries = paths.map(|path| Library { path: path.to_string(), file: assets.model(path) }).collect();
        Self { model: model_of(world, assets, entity), libraries, files }
    }

    fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        self.model.iter().flat_map(|model| {
            let own = model.clips.iter().enumerate();
            let own = own.map(move |(index, clip)| Entry { name: &clip.name, source: model, index });
            own.chain(self.libraries.iter().flat_map(Library::entries))
        })
    }

    /// The files that are clips by themselves.
    fn own_files(&self) -> impl Iterator<Item = &Arc<ClipFile>> {
        self.files.iter().filter(|file| file.problem.is_none() && file.clip.model_clip.is_empty())
    }

    /// The names of the model's clips and of the libraries', each once.
    pub fn model_names(&self) -> Vec<String> {
        let mut seen = FxHashSet::default();
        self.entries().filter(|entry| seen.insert(entry.name)).map(|entry| entry.name.to_owned()).collect()
    }

    pub fn names(&self) -> Vec<String> {
        self.model_names().into_iter().chain(self.own_files().map(|file| file.name.clone())).collect()
    }

    /// An empty name gives the first clip. The result is `None` if the clip may be in a file that is unusable, since
    /// that has a message of its own.
    pub fn find(&self, name: &str) -> Result<Option<Playable>> {
        if let Some(model) = &self.model
            && let Some(entry) = self.entries().find(|entry| name.is_empty() || entry.is_called(name))
        {
            let Entry { source, index, .. } = entry;
            let adds =
                |file: &&Arc<ClipFile>| !file.clip.model_clip.is_empty() && entry.is_called(&file.clip.model_clip);
            return Ok(Some(Playable {
                name: entry.name.into(),
                length: source.clips[index].length.into(),
                bones: Some(ModelClip {
                    model: model.clone(),
                    source: source.clone(),
                    index,
                    retarget: OnceLock::new(),
                }),
                file: self.files.iter().find(adds).cloned(),
            }));
        }
        if let Some(file) = self.own_files().find(|file| name.is_empty() || file.name == name) {
            let name = file.name.as_str().into();
            return Ok(Some(Playable { name, length: file.length, bones: None, file: Some(file.clone()) }));
        }
        match &self.model {
            _ if self.files.iter().any(|file| file.problem.is_some()) => Ok(None),
            _ if self.libraries.iter().any(|library| library.file.is_missing) => Ok(None),
            Some(model) if model.is_missing => Ok(None),
            Some(model) if self.files.is_empty() && self.libraries.is_empty() => Err(model.unknown_clip(name)),
            None if self.files.is_empty() => refuse!(MissingComponent:
                "this Animator has no clips; make one in the Animation panel, or add a Model to the same entity"
            ),
            _ => refuse!(UnknownClip:
                "the Animator has no clip `{name}`; {}", suggest(name, self.names().iter().map(String::as_str))
            ),
        }
    }

    /// For each library that does not fit the model, why not.
    pub fn library_faults(&self) -> Vec<Error> {
        let Some(model) = self.model.as_ref().filter(|model| !model.is_missing) else { return Vec::new() };
        let fault = |Library { path, file }: &Library| {
            let (matched, unmatched) = Retarget::new(file, model).moved_bones(file);
            let message = if file.clips.is_empty() {
                format!("{path} has no clips; export it with its animations, or remove it from the libraries")
            } else if unmatched.is_empty() {
                return None;
            } else if matched.is_empty() {
                let names = listed(&unmatched);
                format!("the model has none of the bones that {path} moves ({names}); use clips for the same rig")
            } else {
                let (names, count) = (listed(&unmatched), matched.len());
                format!("{path} also moves {names}, which the model lacks; {count} bones match, and those play")
            };
            Some(Error::coded(Code::UnknownBone, message))
        };
        self.libraries.iter().filter(|library| !library.file.is_missing).filter_map(fault).collect()
    }
}

fn listed(names: &[&str]) -> String {
    const MAX_LISTED: usize = 12;
    let list = Vec::from_iter(names.iter().take(MAX_LISTED).map(|name| format!("`{name}`"))).join(", ");
    if names.len() > MAX_LISTED { format!("{list} and {} more", names.len() - MAX_LISTED) } else { list }
}

/// The index of a model's node.
pub fn find_bone(model: &ModelFile, name: &str) -> Result<usize> {
    model.index_of(name).ok_or_else(|| {
        let remedy = suggest(name, model.nodes.iter().map(|node| node.name.as_str()));
        Error::coded(Code::UnknownBone, format!("the model has no bone `{name}`; {remedy}"))
    })
}
