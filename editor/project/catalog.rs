//! The project's files, and what each script declares.

use super::{is_hidden, references, root_of};
use cuelight_runtime::base::{ProjectPath, has_extension};
use cuelight_runtime::check::{scene_files, script_files};
use cuelight_runtime::components::{ComponentType, Script};
use cuelight_runtime::engine::luau::ClassInfo;
use cuelight_runtime::engine::{Game, Setup};
use cuelight_runtime::files::stock::{STOCK, StockScript};
use cuelight_runtime::files::{PROJECT_FILE, Project};
use cuelight_runtime::schema::{AssetKind, Field, Value, lookup};
use cuelight_runtime::testing::{self, TestFile};
use cuelight_runtime::world::{ComponentKey, World};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

#[derive(Default)]
pub struct Catalog {
    pub files: Vec<ProjectPath>,
    pub folders: Vec<ProjectPath>,
    /// Files that others name, and that are not there.
    pub missing: Vec<ProjectPath>,
    /// For each file that is named, the saved files that name it.
    pub users: BTreeMap<ProjectPath, BTreeSet<ProjectPath>>,
    pub scenes: Vec<ProjectPath>,
    pub scripts: BTreeMap<ProjectPath, Arc<ClassInfo>>,
    /// The stock behaviours, which are no files of the project.
    stock: BTreeMap<ProjectPath, Arc<ClassInfo>>,
    pub tests: Vec<TestFile>,
}

fn list_folders(root: &Path) -> Vec<ProjectPath> {
    let entries = walkdir::WalkDir::new(root).min_depth(1).sort_by_file_name().into_iter();
    let folders = entries.filter_entry(|entry| entry.file_type().is_dir() && !is_hidden(entry)).flatten();
    folders.filter_map(|folder| ProjectPath::of_file(root, folder.path())).collect()
}

impl Catalog {
    /// Runs each script's top level, in a game that never starts.
    pub fn read(project: &Arc<Project>) -> Self {
        let mut scripts = BTreeMap::new();
        let mut stock = BTreeMap::new();
        if let Ok(game) = Game::new(Setup::new(project.clone())) {
            for path in STOCK.iter().filter(|script| script.title.is_some()).map(StockScript::path) {
                let class = game.describe_script(&path);
                stock.insert(path, Arc::new(class));
            }
            for path in script_files(project) {
                let class = game.describe_script(&path);
                scripts.insert(path, Arc::new(class));
            }
        }
        let files = project.files.list();
        // Other texts with a dot in them may not be paths at all. A `.bin` file holds a model's data.
        let is_asset = |path: &ProjectPath| AssetKind::of(path).is_some() || has_extension(path, &["bin"]);
        let users = references::index(&project.files);
        let is_missing = |path: &&ProjectPath| files.binary_search(path).is_err() && !stock.contains_key(*path);
        let missing = users.keys().filter(|path| is_asset(path)).filter(is_missing).cloned().collect();
        let folders = list_folders(root_of(&project.files));
        Self {
            files,
            folders,
            missing,
            users,
            scenes: scene_files(project),
            scripts,
            stock,
            tests: testing::find(project),
        }
    }

    /// What a Luau script declares. A Rust script is known only to the game's own program.
    pub fn class_of(&self, script: &Script) -> Option<&ClassInfo> {
        if !script.native.is_empty() {
            return None;
        }
        Some(self.class_at(&ProjectPath::new(&script.source).ok()?)?)
    }

    /// What one of the project's scripts, or a stock behaviour, declares.
    pub fn class_at(&self, path: &ProjectPath) -> Option<&Arc<ClassInfo>> {
        self.scripts.get(path).or_else(|| self.stock.get(path))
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

    /// The property of a Script in a world, with the value that it has there as its default.
    pub fn live_property(&self, world: &World, script: ComponentKey, name: &str) -> Option<Field> {
        let script = Script::of(&world[script].data)?;
        Some(Field { default: self.property_value(script, name)?, ..self.property(script, name)?.clone() })
    }

    /// Files that could stand for a missing one, the likeliest first.
    pub fn candidates_for(&self, missing: &ProjectPath) -> Vec<&ProjectPath> {
        let extension = |path: &ProjectPath| Path::new(path.as_str()).extension().map(|it| it.to_ascii_lowercase());
        let is_alike = |path: &ProjectPath| match AssetKind::of(missing) {
            Some(kind) => AssetKind::of(path) == Some(kind),
            None => extension(path) == extension(missing),
        };
        let mut files: Vec<_> = self.files.iter().filter(|&path| is_alike(path) && *path != PROJECT_FILE).collect();
        let name = missing.file_name().to_lowercase();
        files.sort_by_key(|path| (path.file_name().to_lowercase() != name, path.folder() != missing.folder()));
        files
    }
}
