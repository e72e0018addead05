//! Models, materials, textures, fonts and sounds. Each file is read once; one that is unusable gives a placeholder and a problem.

mod cards;
pub mod font;
mod gltf;
pub mod material;
pub mod model;
pub mod shape;
pub mod texture;

pub use cards::Card;
pub use gltf::links::relink;
pub use material::{Material, Surface};
pub use model::ModelFile;
pub use shape::Shape;

use crate::audio::SoundFile;
use crate::components::{Component, Model, Primitive};
use crate::files::{Files, has_extension, normalize};
use crate::problem::Problem;
use crate::schema::{Kind, Value};
use crate::world::{EntityKey, World};
use rustc_hash::FxHashMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use texture::Image;

/// Tells assets apart, so that the GPU can keep a copy of each.
pub(crate) fn unique_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Relaxed)
}

pub fn is_art_file(path: &str) -> bool {
    [model::EXTENSIONS, "bin", material::PICTURES, font::EXTENSIONS, crate::audio::EXTENSIONS, material::EXTENSION]
        .iter()
        .any(|it| has_extension(path, it))
}

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    Primitive(Primitive),
    /// A model's file, and one node of it or all.
    Model(String, Option<String>),
}

#[derive(Default)]
struct Cache {
    models: FxHashMap<String, Arc<ModelFile>>,
    materials: FxHashMap<String, Arc<material::MaterialFile>>,
    images: FxHashMap<String, Result<Arc<Image>, Problem>>,
    fonts: FxHashMap<String, Arc<font::Font>>,
    sounds: FxHashMap<String, Result<Arc<SoundFile>, Problem>>,
    cards: FxHashMap<String, Card>,
    /// The project's.
    font: String,
    revision: u64,
}

/// Copies share one cache.
#[derive(Clone)]
pub struct Art {
    files: Files,
    cache: Arc<Mutex<Cache>>,
}

impl From<&Files> for Art {
    fn from(files: &Files) -> Self {
        Self::new(files.clone())
    }
}

impl From<&Self> for Art {
    fn from(art: &Self) -> Self {
        art.clone()
    }
}

impl Art {
    pub fn files(&self) -> &Files {
        &self.files
    }

    pub fn new(files: Files) -> Self {
        Self { files, cache: Arc::new(Mutex::new(Cache { revision: unique_id(), ..Cache::default() })) }
    }

    fn cache(&self) -> MutexGuard<'_, Cache> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The cache is not held while `load` runs, since one file leads to others.
    fn cached<T: Clone>(
        &self,
        path: &str,
        shelf: fn(&mut Cache) -> &mut FxHashMap<String, T>,
        load: impl FnOnce(&str) -> T,
    ) -> T {
        let known = shelf(&mut self.cache()).get(path).cloned();
        known.unwrap_or_else(|| {
            let loaded = load(&normalize(path).unwrap_or_else(|_| path.to_owned()));
            shelf(&mut self.cache()).entry(path.to_owned()).or_insert(loaded).clone()
        })
    }

    /// Differs whenever anything might be drawn differently.
    pub fn revision(&self) -> u64 {
        self.cache().revision
    }

    /// Takes up a file that has changed. Nothing else is made from a material; any other file may be part of a model.
    pub fn forget(&self, path: &str) {
        let mut cache = self.cache();
        match has_extension(path, material::EXTENSION) {
            true => cache.materials.retain(|other, _| normalize(other).is_ok_and(|other| other != path)),
            false => *cache = Cache { font: cache.font.clone(), ..Cache::default() },
        }
        cache.revision = unique_id();
    }

    pub fn model(&self, path: &str) -> Arc<ModelFile> {
        let unusable = |path: &str, error| {
            let problem = Problem::error(path, format!("this model is shown as a pink cube: {error}"));
            ModelFile { is_missing: true, problems: vec![problem], ..ModelFile::default() }
        };
        self.cached(
            path,
            |cache| &mut cache.models,
            |path| Arc::new(gltf::load(self, path).unwrap_or_else(|error| unusable(path, error))),
        )
    }

    pub fn material(&self, path: &str) -> Arc<material::MaterialFile> {
        self.cached(path, |cache| &mut cache.materials, |path| Arc::new(material::MaterialFile::load(self, path)))
    }

    /// Uses this text in place of a material's file, until that is forgotten.
    pub fn provide_material(&self, path: &str, text: String) {
        let file = Arc::new(material::MaterialFile::parse(self, path, Ok(text)));
        let mut cache = self.cache();
        cache.materials.insert(path.to_owned(), file);
        cache.revision = unique_id();
    }

    pub fn image(&self, path: &str) -> Result<Arc<Image>, Problem> {
        self.cached(path, |cache| &mut cache.images, |path| Image::decode(path, self.files.read(path)))
    }

    /// A placeholder if it cannot be read, and plain white with no path.
    pub fn picture(&self, path: &str) -> Arc<Image> {
        if path.is_empty() { Image::white() } else { self.image(path).unwrap_or_else(|_| Image::placeholder()) }
    }

    pub fn sound(&self, path: &str) -> Result<Arc<SoundFile>, Problem> {
        self.cached(path, |cache| &mut cache.sounds, |path| SoundFile::decode(path, self.files.read(path)))
    }

    pub fn use_font(&self, path: &str) {
        let mut cache = self.cache();
        if cache.font != path {
            (cache.font, cache.revision) = (path.into(), unique_id());
        }
    }

    /// With no path, the project's.
    pub fn font(&self, path: &str) -> Arc<font::Font> {
        let path = if path.is_empty() { self.cache().font.clone() } else { path.into() };
        if path.is_empty() {
            return font::Font::built_in().clone();
        }
        self.cached(&path, |cache| &mut cache.fonts, |path| font::Font::load(path, self.files.read(path)))
    }

    /// What is wrong with the files that a component names.
    pub fn problems_of(&self, component: &Component) -> Vec<Problem> {
        let of_file = |(extensions, path): (&str, String)| match extensions {
            model::EXTENSIONS => self.model(&path).problems.clone(),
            material::EXTENSION => self.material(&path).problems.clone(),
            material::PICTURES => Vec::from_iter(self.image(&path).err()),
            font::EXTENSIONS => Vec::from_iter(self.font(&path).problem.clone()),
            _ => Vec::from_iter(self.sound(&path).err()),
        };
        let record = component.record();
        let fields =
            record.fields().iter().filter(|_| !matches!(component, Component::Script(_) | Component::ModelPart(_)));
        let paths = fields.filter_map(|field| match field.kind {
            Kind::Path(extensions) if let Some(Value::Text(path)) = record.get(&field.name) => Some((extensions, path)),
            _ => None,
        });
        paths.filter(|(_, path)| !path.is_empty()).flat_map(of_file).collect()
    }

    /// What Convex and Mesh colliders on an entity take their form from.
    pub fn form_of(world: &World, key: EntityKey) -> Option<Form> {
        let components = world[key].components().iter().map(|&it| &world[it]).filter(|it| !it.destroyed);
        components.into_iter().find_map(|component| match &component.data {
            Component::Mesh(mesh) => Some(Form::Primitive(mesh.shape)),
            Component::Model(model) if !model.source.is_empty() => Some(Form::Model(model.source.clone(), None)),
            Component::ModelPart(part) => Some(Form::Model(part.source.clone(), Some(part.node.clone()))),
            _ => None,
        })
    }

    /// Points and triangles. A missing model is a cube, like its placeholder.
    pub fn solid(&self, form: &Form) -> (Vec<glam::Vec3>, Vec<[u32; 3]>) {
        let shape = match form {
            Form::Model(source, node) if !self.model(source).is_missing => {
                return self.model(source).solid(node.as_deref());
            }
            Form::Model(..) => Primitive::Cube.shape(),
            Form::Primitive(primitive) => primitive.shape(),
        };
        (shape.vertices.iter().map(|vertex| vertex.position).collect(), shape.triangles.to_vec())
    }

    /// What an entity itself draws, undeformed and in its own space.
    pub fn shapes_of(&self, world: &World, key: EntityKey) -> Vec<Arc<Shape>> {
        let shapes = |component: &Component| match component {
            Component::Mesh(mesh) => vec![mesh.shape.shape().clone()],
            Component::Model(Model { source, .. }) if !source.is_empty() && self.model(source).is_missing => {
                vec![Primitive::Cube.shape().clone()]
            }
            Component::ModelPart(part) => {
                let model = self.model(&part.source);
                model
                    .node(&part.node)
                    .into_iter()
                    .flat_map(|node| node.pieces.iter())
                    .map(|piece| piece.shape.clone())
                    .collect()
            }
            _ => Vec::new(),
        };
        world[key].components().iter().flat_map(|&it| shapes(&world[it].data)).collect()
    }
}
