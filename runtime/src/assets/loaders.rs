//! The table of loaders: how each kind of asset is read, and what can be wrong with it.

use super::cache::Loader;
use super::clip::ClipFile;
use super::font::Face;
use super::machine::MachineFile;
use super::material::MaterialFile;
use super::shader::ShaderFile;
use super::texture::Image;
use super::{Assets, ModelFile, Sound, gltf};
use crate::base::Problem;
use crate::components::Component;
use crate::schema::asset::AssetType;
use crate::schema::{AssetKind, Name, PathUse, asset};
use std::sync::Arc;

pub(super) trait Load: AssetType {
    type Output: Clone + Send + 'static;
    fn load(loader: &Loader, path: &str) -> Self::Output;
}

/// Each row is `Kind: method() -> Output = load, problems;`. A kind with no row does not compile.
macro_rules! loaders {
    ($($kind:ident: $method:ident() -> $output:ty = $load:expr, $problems:expr;)+) => {
        $(impl Load for asset::$kind {
            type Output = $output;
            fn load(loader: &Loader, path: &str) -> $output {
                $load(loader, path)
            }
        })+

        impl Assets {
            $(pub fn $method(&self, path: &str) -> $output {
                self.get::<asset::$kind>(path)
            })+

            /// Loads an asset, and gives what is wrong with it or with the files that it names.
            pub fn problems(&self, kind: AssetKind, path: &str) -> Vec<Problem> {
                match kind {
                    $(AssetKind::$kind => {
                        let problems: fn($output) -> Vec<Problem> = $problems;
                        problems(self.$method(path))
                    })+
                    // Scenes are kept by a `scene::Library`, and scripts by the Luau state that runs them.
                    AssetKind::Scene | AssetKind::Script => Vec::new(),
                }
            }
        }
    };
}

loaders! {
    Model: model() -> Arc<ModelFile> = gltf::load, |model| model.problems.clone();
    Material: material() -> Arc<MaterialFile> = MaterialFile::load, |material| material.problems.clone();
    Shader: shader() -> Arc<ShaderFile> = ShaderFile::load, |file| Vec::from_iter(file.problem.clone());
    Clip: clip() -> Arc<ClipFile> = ClipFile::load, |clip| Vec::from_iter(clip.problem.clone());
    Machine: machine() -> Arc<MachineFile> = MachineFile::load, |machine| machine.problems();
    Picture: image() -> Result<Arc<Image>, Problem> = Image::load, |image| Vec::from_iter(image.err());
    Sound: sound() -> Result<Arc<Sound>, Problem> = Sound::load, |sound| Vec::from_iter(sound.err());
    Font: font_file() -> Arc<Face> = Face::load, |face| Vec::from_iter(face.problem.clone());
}

/// What is wrong with an asset that a component's field names.
pub struct AssetProblem {
    pub field: Name,
    /// The path as the field has it. The problem may be in another file, such as a model's texture.
    pub path: String,
    pub problem: Problem,
}

impl Assets {
    pub fn problems_of(&self, component: &Component) -> Vec<AssetProblem> {
        let mut found = Vec::new();
        // A script's file is no asset of this cache, and a ModelPart would only repeat what its Model says.
        if matches!(component, Component::Script(_) | Component::ModelPart(_)) {
            return found;
        }
        let record = component.record();
        for field in record.fields().iter().filter(|field| field.kind.declares_path()) {
            let Some(mut value) = record.get(&field.name) else { continue };
            field.kind.visit_paths(&mut value, &mut |usage, path| {
                if let PathUse::Declared(kind) = usage
                    && !path.is_empty()
                {
                    for problem in self.problems(kind, path) {
                        found.push(AssetProblem { field: field.name.clone(), path: path.clone(), problem });
                    }
                }
            });
        }
        found
    }
}
