//! The scenes and prefabs that have been read, and their blueprints.

use super::expand::expand;
use super::{Blueprint, EntityDef, SceneDef, read_scene};
use crate::assets::Assets;
use crate::base::{Error, Problem, ProjectPath, Source, entries_within};
use crate::schema::AssetKind;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Reads each scene and prefab once.
pub struct Library {
    pub assets: Assets,
    scenes: BTreeMap<String, Arc<SceneDef>>,
    blueprints: FxHashMap<String, Arc<Blueprint>>,
}

/// Why a scene cannot be loaded.
#[derive(Clone, Debug)]
pub enum LoadError {
    /// Its file cannot be read. The fault lies with whatever names it, which only the caller knows.
    Unreadable(Error),
    Invalid(Problem),
}

impl LoadError {
    /// `blame` places the error of an unreadable file.
    pub fn into_problem(self, blame: impl FnOnce(&Error) -> Problem) -> Problem {
        match self {
            Self::Unreadable(error) => blame(&error),
            Self::Invalid(problem) => problem,
        }
    }
}

impl Library {
    pub fn new(assets: Assets) -> Self {
        Self { assets, scenes: BTreeMap::new(), blueprints: FxHashMap::default() }
    }

    /// Uses this scene in place of its file, as Play does with unsaved edits.
    pub fn provide(&mut self, scene: Arc<SceneDef>) {
        self.blueprints.clear();
        self.scenes.insert(scene.source.path.clone(), scene);
    }

    pub fn has(&self, path: &str) -> bool {
        self.scenes.contains_key(path)
    }

    /// Forgets a file or a folder that has changed.
    pub fn invalidate(&mut self, changed: &str) {
        let Ok(place) = ProjectPath::new(changed) else { return };
        let outdated: Vec<String> = entries_within(&self.scenes, &place).map(|(path, _)| path.clone()).collect();
        for path in outdated {
            self.scenes.remove(&path);
        }
        if AssetKind::of(changed) != Some(AssetKind::Script) {
            self.blueprints.clear();
        }
    }

    pub fn scene(&mut self, path: &str) -> Result<Arc<SceneDef>, LoadError> {
        let path = ProjectPath::new(path).map_err(LoadError::Unreadable)?;
        if let Some(scene) = self.scenes.get(path.as_str()) {
            return Ok(scene.clone());
        }
        let text = self.assets.files().read_shared_text(&path).map_err(LoadError::Unreadable)?;
        let scene = Arc::new(read_scene(Source::sharing(&path, text)).map_err(LoadError::Invalid)?);
        self.scenes.insert(path.into(), scene.clone());
        Ok(scene)
    }

    pub fn blueprint(&mut self, path: &str) -> Result<Arc<Blueprint>, LoadError> {
        if let Some(blueprint) = self.blueprints.get(path) {
            return Ok(blueprint.clone());
        }
        let was_kept = ProjectPath::new(path).is_ok_and(|path| self.has(&path));
        let scene = self.scene(path)?;
        let blueprint = Arc::new(self.expand(&scene).map_err(LoadError::Invalid)?);
        // The scene takes as much memory as its blueprint, and is needed again only if another holds it as a prefab.
        if !was_kept {
            self.scenes.remove(&scene.source.path);
        }
        self.blueprints.insert(path.to_owned(), blueprint.clone());
        Ok(blueprint)
    }

    /// Fails only past a limit. Lesser faults are in the blueprint's problems, and the rest of the scene stands.
    pub fn expand(&mut self, scene: &SceneDef) -> Result<Blueprint, Problem> {
        let mut blueprint = expand(self, &scene.entities, &scene.source)?;
        blueprint.report_dangling_references();
        Ok(blueprint)
    }

    /// Expands one entity of a scene by itself, so its references may lead outside the blueprint.
    pub fn expand_entity(&mut self, entity: &EntityDef, source: &Arc<Source>) -> Result<Blueprint, Problem> {
        expand(self, std::slice::from_ref(entity), source)
    }
}
