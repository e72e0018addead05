//! One scene file, open for editing.

mod fields;
mod history;
mod overrides;
mod paths;
mod prefabs;
mod presets;
mod preview;
mod selection;
mod structure;
mod tree;

pub use history::History;
pub use overrides::{Difference, Heritage, Spot};
pub use presets::{PRESET_GROUPS, PRESETS, Preset};
pub use selection::Selection;
pub use structure::{Destination, tidy};
pub use tree::{Edit, Slot, Tree, owner_of};

use crate::stage::Stage;
use cuelight_runtime::art::Art;
use cuelight_runtime::files::{Files, write_atomically};
use cuelight_runtime::format::{SceneDef, read_scene};
use cuelight_runtime::problem::{Problem, Source};
use cuelight_runtime::schema::Id;
use cuelight_runtime::world::World;
use preview::Preview;
use rustc_hash::FxHashSet;

pub struct Document {
    pub path: String,
    pub selection: Selection,
    pub history: History,
    /// Entities that the Scene view does not draw, and those that it does not pick. Neither is saved.
    pub hidden: FxHashSet<Id>,
    pub locked: FxHashSet<Id>,
    /// Why the file could not be opened. The document is empty then, and never overwrites it.
    pub unreadable: Option<Problem>,
    /// The file has changed on disk, and so has the document.
    pub has_conflict: bool,
    tree: Tree,
    preview: Preview,
    /// What Duplicate made last, each with the position of its original.
    latest_copies: Vec<(Id, cuelight_runtime::glam::Vec3)>,
    files: Files,
    /// The file's text when it was last read or written.
    on_disk: Option<String>,
    /// The state of the history that the file holds, if any does.
    saved: Option<u64>,
}

impl Document {
    /// A scene that has no file yet.
    pub fn empty(art: impl Into<Art>, path: &str) -> Self {
        let art = art.into();
        Self {
            path: path.to_owned(),
            selection: Selection::default(),
            history: History::default(),
            hidden: FxHashSet::default(),
            locked: FxHashSet::default(),
            unreadable: None,
            has_conflict: false,
            tree: Tree::new(SceneDef { source: Source::new(path, ""), ..SceneDef::default() }),
            files: art.files().clone(),
            preview: Preview::new(art),
            latest_copies: Vec::new(),
            on_disk: None,
            saved: None,
        }
    }

    pub fn open(art: impl Into<Art>, path: &str) -> Self {
        let mut document = Self { saved: Some(0), ..Self::empty(art, path) };
        match document.read() {
            Ok(tree) => {
                document.on_disk = Some(tree.source.text.clone());
                document.tree = tree;
                document.rebuild_preview();
            }
            Err(problem) => document.unreadable = Some(problem),
        }
        document
    }

    fn read(&self) -> Result<Tree, Problem> {
        self.parse(self.files.read_text(&self.path).map_err(|error| Problem::error(&self.path, error))?)
    }

    fn parse(&self, text: String) -> Result<Tree, Problem> {
        read_scene(Source::new(&self.path, text)).map(Tree::new)
    }

    fn rebuild_preview(&mut self) {
        self.preview.rebuild(&self.tree);
        self.preview.stage.settle();
    }

    pub fn art(&self) -> &Art {
        &self.preview.library.art
    }

    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    pub fn stage(&self) -> &Stage {
        &self.preview.stage
    }

    pub fn world(&self) -> &World {
        &self.preview.stage.world
    }

    pub fn faults(&self, id: &str) -> &[String] {
        self.preview.faults.get(id).map_or(&[], |faults| faults)
    }

    pub fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    pub fn text(&self) -> String {
        self.tree.text()
    }

    pub fn is_modified(&self) -> bool {
        self.saved != Some(self.history.state())
    }

    pub fn has_unsaved_ids(&self) -> bool {
        self.tree.has_new_ids && self.on_disk.as_ref() == Some(&self.tree.source.text)
    }

    pub fn save(&mut self) -> Result<(), Problem> {
        self.end_gesture();
        if let Some(problem) = &self.unreadable {
            return Err(problem.clone());
        }
        let (now, text) = (self.files.read_text(&self.path).ok(), self.text());
        if now.is_some() && now != self.on_disk {
            self.has_conflict = true;
            return Err(Problem::error(
                &self.path,
                "another program has changed this file; choose which version to keep",
            ));
        }
        if let Some(file) = self.files.root().filter(|_| now.as_ref() != Some(&text)).map(|root| root.join(&self.path))
        {
            let written = file
                .parent()
                .map_or(Ok(()), std::fs::create_dir_all)
                .and_then(|()| write_atomically(&file, text.as_bytes()));
            written.map_err(|error| {
                let remedy = "check that the disk has room and the folder can be written to, then save again";
                Problem::error(
                    &self.path,
                    format!("the scene was not saved, and its file is unchanged: {error}; {remedy}"),
                )
            })?;
        }
        (self.on_disk, self.saved) = (Some(text), Some(self.history.state()));
        Ok(())
    }

    /// Takes up changes to files of the project, which may be this scene, or prefabs and models in it.
    pub fn notice_changes(&mut self, paths: &[String]) -> Result<(), Problem> {
        paths.iter().for_each(|path| self.preview.library.forget(path));
        self.preview.borrowed.retain(|path, _| self.preview.library.has(path));
        if self.preview.has_instances() && paths.iter().any(|path| *path != self.path) {
            self.rebuild_preview();
        }
        let Some(path) = paths.iter().find(|path| **path == self.path) else { return Ok(()) };
        match self.files.read_text(path).ok() {
            now if now == self.on_disk => {}
            _ if self.unreadable.is_some() => {
                *self = Self::open(self.art(), path);
                return self.unreadable.clone().map_or(Ok(()), Err);
            }
            None => (self.on_disk, self.saved) = (None, None),
            Some(_) if self.is_modified() => self.has_conflict = true,
            Some(_) => self.reload()?,
        }
        Ok(())
    }

    /// Shows the unsaved edits of the prefabs that are open in other tabs.
    pub fn borrow_from<'a>(&mut self, others: impl Iterator<Item = &'a Self>) {
        let (preview, unsaved): (_, Vec<&Self>) = (&mut self.preview, others.filter(|it| it.is_modified()).collect());
        let states = unsaved
            .iter()
            .filter(|it| preview.library.has(&it.path))
            .map(|it| (it.path.clone(), it.history.state()))
            .collect();
        let old = std::mem::replace(&mut preview.borrowed, states);
        if old != preview.borrowed {
            old.keys().for_each(|path| preview.library.forget(path));
            unsaved
                .iter()
                .filter(|it| preview.borrowed.contains_key(&it.path))
                .for_each(|it| preview.library.provide(it.tree.to_scene().into()));
            self.rebuild_preview();
        }
    }

    /// Takes the file's version, as a step that can be undone.
    pub fn reload(&mut self) -> Result<(), Problem> {
        self.has_conflict = false;
        let tree = self.read()?;
        self.on_disk = Some(tree.source.text.clone());
        self.reset("Reload from disk", tree)?;
        self.saved = Some(self.history.state());
        Ok(())
    }

    /// Lets the next save replace the file's version.
    pub fn keep_own_version(&mut self) {
        (self.has_conflict, self.saved, self.on_disk) = (false, None, self.files.read_text(&self.path).ok());
    }

    pub fn recover(&mut self, text: String) -> Result<(), Problem> {
        let tree = self.parse(text)?;
        self.unreadable = None;
        self.reset("Recover unsaved changes", tree)
    }

    fn reset(&mut self, label: &str, tree: Tree) -> Result<(), Problem> {
        self.end_gesture();
        let committed = self.commit(label, vec![Edit::Reset(Box::new(tree))]);
        self.end_gesture();
        committed.map_err(|error| Problem::error(&self.path, error))
    }
}
