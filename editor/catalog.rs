//! The project's files, and what each script declares.

use cuelight_runtime::check::{scene_files, script_files};
use cuelight_runtime::components::Script;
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
        Self { is_ready: true, files: project.files.list(), scenes: scene_files(project), scripts }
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
