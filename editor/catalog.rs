//! The project's files, and what each script declares.

use crate::assets::{AssetKind, references};
use cuelight_runtime::check::{scene_files, script_files};
use cuelight_runtime::components::Script;
use cuelight_runtime::files::relative_path;
use cuelight_runtime::format::Project;
use cuelight_runtime::game::{Game, Setup};
use cuelight_runtime::schema::{Field, Value, lookup};
use cuelight_runtime::script::ClassInfo;
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Default)]
pub struct Catalog {
    /// False until the project has been read once.
    pub is_ready: bool,
    pub files: Vec<String>,
    pub folders: Vec<String>,
    /// Files that are named, and are not there.
    pub missing: Vec<String>,
    pub scenes: Vec<String>,
    pub scripts: BTreeMap<String, ClassInfo>,
}

impl Catalog {
    /// Runs each script's top level, in a game that never starts.
    pub fn read(project: &Arc<Project>) -> Self {
        let mut scripts = BTreeMap::new();
        if let Ok(game) = Game::new(Setup::new(project.clone())) {
            scripts.extend(script_files(project).into_iter().map(|path| (path.clone(), game.describe_script(&path))));
        }
        let (files, root) = (project.files.list(), project.files.root().unwrap_or(".".as_ref()));
        let is_shown =
            |it: &walkdir::DirEntry| it.file_type().is_dir() && !it.file_name().to_string_lossy().starts_with('.');
        let folders =
            walkdir::WalkDir::new(root).min_depth(1).sort_by_file_name().into_iter().filter_entry(is_shown).flatten();
        let folders = folders.filter_map(|it| relative_path(root, it.path())).collect();
        let is_missing = |path: &String| {
            (AssetKind::of(path) != AssetKind::Other || path.ends_with(".bin")) && files.binary_search(path).is_err()
        };
        let missing = references::index(&project.files).into_keys().filter(is_missing).collect();
        Self { is_ready: true, files, folders, missing, scenes: scene_files(project), scripts }
    }

    pub fn class_of(&self, script: &Script) -> Option<&ClassInfo> {
        let path = cuelight_runtime::files::normalize(&script.source).ok().filter(|_| script.native.is_empty())?;
        self.scripts.get(&path)
    }

    pub fn property(&self, script: &Script, name: &str) -> Option<&Field> {
        self.class_of(script)?.properties.iter().find(|field| field.name == name)
    }

    /// The value that a property will have in the game. One that no script declares is given as it is stored.
    pub fn property_value(&self, script: &Script, name: &str) -> Option<Value> {
        let stored = lookup(&script.properties, name).cloned();
        let Some(field) = self.property(script, name) else { return stored };
        Some(stored.and_then(|value| field.coerce(value).ok()).unwrap_or_else(|| field.default.clone()))
    }
}
