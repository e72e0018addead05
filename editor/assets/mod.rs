//! The project's files as things to use: what kind each is, what refers to what, and bringing new ones in.

pub mod import;
pub mod references;

use cuelight_runtime::art::{material, model};
use cuelight_runtime::files::has_extension;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum AssetKind {
    Folder,
    /// Or a prefab.
    Scene,
    Model,
    Material,
    Picture,
    Script,
    Sound,
    Font,
    Other,
}

impl AssetKind {
    /// Of a file.
    pub fn of(path: &str) -> Self {
        let kinds = [
            (material::EXTENSION, Self::Material),
            ("ron", Self::Scene),
            (model::EXTENSIONS, Self::Model),
            (material::PICTURES, Self::Picture),
            ("luau", Self::Script),
            (cuelight_runtime::audio::EXTENSIONS, Self::Sound),
            (cuelight_runtime::art::font::EXTENSIONS, Self::Font),
        ];
        kinds.into_iter().find(|(extensions, _)| has_extension(path, extensions)).map_or(Self::Other, |it| it.1)
    }
}

/// Empty for the project's own folder.
pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

/// Whether a path is this file, or lies in this folder.
pub fn is_within(path: &str, place: &str) -> bool {
    path.strip_prefix(place).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// The way from one file to another, as a model writes it.
pub fn relative(from: &str, to: &str) -> String {
    let (from, to): (Vec<_>, Vec<_>) = (folder_of(from).split_terminator('/').collect(), to.split('/').collect());
    let shared = from.iter().zip(&to[..to.len() - 1]).take_while(|(a, b)| a == b).count();
    "../".repeat(from.len() - shared) + &to[shared..].join("/")
}

/// What an entity made from a file is called: "Platform falling" for `platform-falling.glb`.
pub fn title_of(path: &str) -> String {
    let stem = crate::timeline::file_name(path).split('.').next().unwrap_or_default().replace(['-', '_'], " ");
    let mut letters = stem.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
