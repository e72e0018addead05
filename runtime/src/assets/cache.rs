//! Keeps each loaded asset, with the files that it was made from.

use super::cards::Cards;
use super::font::Fonts;
use super::loaders::Load;
use super::picture::Image;
use super::shader::Shader;
use super::unique_id;
use super::variants::Variants;
use crate::base::{ProjectPath, Result, entries_within};
use crate::files::Files;
use crate::schema::AssetKind;
use rustc_hash::FxHashMap;
use std::any::Any;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

/// A project's assets, loaded on first use. Clones share one cache.
#[derive(Clone)]
pub struct Assets {
    files: Files,
    cache: Arc<Mutex<Cache>>,
}

#[derive(Default)]
pub(super) struct Cache {
    /// For each kind of asset, by the path as it was asked for.
    entries: [FxHashMap<String, Entry>; AssetKind::ALL.len()],
    /// For each file, the kinds and the paths of the entries that depend on it.
    dependents: BTreeMap<ProjectPath, BTreeSet<(AssetKind, String)>>,
    /// Models that have been loaded ahead from their changed files, by their paths.
    replacements: FxHashMap<String, Entry>,
    pub cards: Cards,
    pub variants: Variants,
    /// The last version of each shader that compiled. It outlasts its entry.
    pub good_shaders: FxHashMap<String, Arc<Shader>>,
    pub fonts: Fonts,
    /// Each picture that has been loaded, by the name that its problems go under.
    pub pictures: BTreeMap<String, Weak<Image>>,
    revision: u64,
}

struct Entry {
    /// The [`Load::Output`] of its kind.
    asset: Box<dyn Any + Send>,
    /// Every file that loading it read or tried to read, directly or through another asset.
    dependencies: Vec<ProjectPath>,
}

impl Cache {
    pub fn revise(&mut self) {
        self.revision = unique_id();
    }

    fn insert(&mut self, kind: AssetKind, path: &str, entry: Entry) {
        self.remove(kind, path);
        for file in &entry.dependencies {
            self.dependents.entry(file.clone()).or_default().insert((kind, path.to_owned()));
        }
        self.entries[kind as usize].insert(path.to_owned(), entry);
    }

    fn remove(&mut self, kind: AssetKind, path: &str) {
        let Some(entry) = self.entries[kind as usize].remove(path) else { return };
        for file in &entry.dependencies {
            if let Some(dependents) = self.dependents.get_mut(file) {
                dependents.remove(&(kind, path.to_owned()));
                if dependents.is_empty() {
                    self.dependents.remove(file);
                }
            }
        }
    }

    fn get<K: Load>(&self, path: &str) -> Option<K::Output> {
        self.entries[K::KIND as usize].get(path)?.asset.downcast_ref().cloned()
    }
}

impl Assets {
    pub fn new(files: Files) -> Self {
        Self { files, cache: Arc::new(Mutex::new(Cache { revision: unique_id(), ..Cache::default() })) }
    }

    pub fn files(&self) -> &Files {
        &self.files
    }

    pub(super) fn cache(&self) -> MutexGuard<'_, Cache> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Differs whenever anything might be drawn differently.
    pub fn revision(&self) -> u64 {
        self.cache().revision
    }

    pub fn is_loaded(&self, kind: AssetKind, path: &str) -> bool {
        self.cache().entries[kind as usize].contains_key(path)
    }

    pub(super) fn get<K: Load>(&self, path: &str) -> K::Output {
        if let Some(asset) = self.cache().get::<K>(path) {
            return asset;
        }
        // The cache is not locked while loading, since one asset may load others.
        let loader = Loader::new(self);
        let asset = K::load(&loader, ProjectPath::new(path).as_deref().unwrap_or(path));
        let mut cache = self.cache();
        // Another thread may have loaded it meanwhile, and all users must share one copy.
        if let Some(theirs) = cache.get::<K>(path) {
            return theirs;
        }
        cache.insert(K::KIND, path, loader.into_entry(asset.clone()));
        asset
    }

    /// Uses what `load` gives in place of a file, until that file changes.
    pub(super) fn provide<K: Load>(&self, path: &str, load: impl FnOnce(&Loader) -> K::Output) {
        let loader = Loader::new(self);
        loader.depend_on(path);
        let asset = load(&loader);
        let mut cache = self.cache();
        cache.insert(K::KIND, path, loader.into_entry(asset));
        cache.revise();
    }

    /// Takes over the models that `fresh` has loaded. Each is used from when its file is next invalidated.
    pub fn replace_models_with(&self, fresh: Self) {
        let models = std::mem::take(&mut fresh.cache().entries[AssetKind::Model as usize]);
        self.cache().replacements = models;
    }

    /// Drops the assets that were made from a changed file, or from any file in a changed folder. Gives their kinds.
    pub fn invalidate(&self, changed: &str) -> Vec<AssetKind> {
        let Ok(changed) = ProjectPath::new(changed) else { return Vec::new() };
        self.files.notice_change();
        let mut cache = self.cache();
        let outdated: BTreeSet<_> =
            entries_within(&cache.dependents, &changed).flat_map(|(_, dependents)| dependents).cloned().collect();
        let mut dropped = Vec::new();
        for (kind, path) in outdated {
            cache.remove(kind, &path);
            dropped.push(kind);
        }
        dropped.dedup();
        if let Some(entry) = cache.replacements.remove(changed.as_str()) {
            cache.insert(AssetKind::Model, &changed, entry);
        }
        if !dropped.is_empty() {
            cache.cards.drop_unused_soon();
            cache.revise();
        }
        dropped
    }
}

/// How an asset that is being loaded reaches files and other assets. It records each one as a dependency.
pub(super) struct Loader<'a> {
    assets: &'a Assets,
    dependencies: RefCell<Vec<ProjectPath>>,
}

impl<'a> Loader<'a> {
    fn new(assets: &'a Assets) -> Self {
        Self { assets, dependencies: RefCell::default() }
    }

    pub fn assets(&self) -> &'a Assets {
        self.assets
    }

    pub fn read(&self, path: &str) -> Result<Vec<u8>> {
        self.depend_on(path);
        self.assets.files.read(path)
    }

    pub fn read_text(&self, path: &str) -> Result<String> {
        self.depend_on(path);
        self.assets.files.read_text(path)
    }

    pub fn get<K: Load>(&self, path: &str) -> K::Output {
        let asset = self.assets.get::<K>(path);
        if let Some(entry) = self.assets.cache().entries[K::KIND as usize].get(path) {
            self.dependencies.borrow_mut().extend_from_slice(&entry.dependencies);
        }
        asset
    }

    pub fn cache(&self) -> MutexGuard<'_, Cache> {
        self.assets.cache()
    }

    pub fn depend_on(&self, path: &str) {
        let Ok(path) = ProjectPath::new(path) else { return };
        let mut dependencies = self.dependencies.borrow_mut();
        // A change to a link's target is reported under the target's path.
        dependencies.extend(self.assets.files.resolve_links(&path).filter(|target| *target != path));
        dependencies.push(path);
    }

    fn into_entry(self, asset: impl Any + Send) -> Entry {
        Entry { asset: Box::new(asset), dependencies: self.dependencies.into_inner() }
    }
}
