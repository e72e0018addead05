//! An open project: its documents, its run, and the work that goes on in the background.

mod assets;
mod background;
mod drafts;
mod playing;
mod scripts;
mod undo;

pub use playing::{Inquiry, Keepable};

use crate::catalog::Catalog;
use crate::console::Console;
use crate::document::{Document, Selection};
use crate::field_edit::FieldEdit;
use crate::home::Home;
use crate::job::{Job, Wake};
use crate::play::mirror::Mirror;
use crate::play::{Run, Wishes};
use crate::recovery::Recovery;
use crate::stage::Stage;
use cuelight_runtime::art::Art;
use cuelight_runtime::files::normalize;
use cuelight_runtime::files::watch::Watcher;
use cuelight_runtime::format::Project;
use cuelight_runtime::problem::Problem;
use rustc_hash::FxHashMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

/// What a file that is being written in the background came to: a message, and the problems met.
pub type Outcome = (Option<String>, Vec<Problem>);

/// A line for the status bar.
#[derive(Clone, Debug)]
pub struct Notice {
    pub text: String,
    pub is_error: bool,
    /// A change to the file that it names may remedy other errors, but only saving remedies this one.
    is_failed_write: bool,
}

pub struct Workspace {
    pub project: Arc<Project>,
    pub catalog: Catalog,
    /// Shared by the documents, and drawn in Play too.
    pub art: Art,
    /// Never empty.
    pub documents: Vec<Document>,
    pub current: usize,
    pub scripts: Vec<crate::scripts::ScriptFile>,
    current_script: usize,
    /// A file for Assets to bring into view.
    pub revealed: Option<String>,
    /// Strings in scripts that the last move may have broken.
    pub doubts: Vec<Problem>,
    pub importing: Option<Job<crate::assets::import::Imported>>,
    /// The game that is playing, or the last one, for its timeline.
    pub run: Option<Run>,
    pub wishes: Wishes,
    /// Play uses the frame time, seed and empty saved game of a headless run.
    pub is_repeatable: bool,
    pub console: Console,
    /// What `cuelight check` finds in the files on disk.
    pub problems: Vec<Problem>,
    pub notice: Option<Notice>,
    /// Scenes and scripts that have a recovery copy from an earlier time, with its text.
    pub recoverable: Vec<(String, String)>,
    /// The live edits of the run that has just ended.
    pub keepable: Vec<Keepable>,
    pub inquiry: Inquiry,
    pub exporting: Option<Job<crate::export::Outcome>>,
    /// The game that has just been exported, or why none was.
    pub exported: Option<Result<std::path::PathBuf, Vec<Problem>>>,
    pub writing: Option<Job<Outcome>>,
    pub checking: Option<Job<Vec<Problem>>>,
    /// Goes up when the catalog or the settings change.
    pub revision: u64,
    cataloguing: Option<Job<Catalog>>,
    file_history: undo::FileHistory,
    draft: Option<drafts::Draft>,
    speakers: cuelight_runtime::audio::Speakers,
    recovery: Recovery,
    /// The state of each document's history that its recovery copy holds.
    recovered: FxHashMap<String, u64>,
    last_recovery: Instant,
    watcher: Option<Watcher>,
    wake: Wake,
}

impl Workspace {
    pub fn open(path: &Path, home: &Home, wake: Wake) -> Result<Self, Problem> {
        let project = Arc::new(Project::open(path)?);
        let (root, woken) = (project.files.root().unwrap_or(path), wake.clone());
        let (recovery, watcher) = (Recovery::new(home, root), Watcher::new(root, move || woken()));
        let mut workspace = Self {
            catalog: Catalog::default(),
            documents: Vec::new(),
            current: 0,
            scripts: Vec::new(),
            current_script: 0,
            revealed: None,
            doubts: Vec::new(),
            importing: None,
            run: None,
            wishes: Wishes::default(),
            is_repeatable: false,
            console: Console::default(),
            problems: Vec::new(),
            notice: None,
            recoverable: recovery.copies(),
            keepable: Vec::new(),
            inquiry: Inquiry::default(),
            exporting: None,
            exported: None,
            writing: None,
            checking: None,
            revision: 0,
            cataloguing: None,
            file_history: Default::default(),
            draft: None,
            speakers: Default::default(),
            art: Art::from(&project.files),
            recovery,
            recovered: FxHashMap::default(),
            last_recovery: Instant::now(),
            watcher: None,
            project: project.clone(),
            wake,
        };
        match watcher {
            Ok(watcher) => workspace.watcher = Some(watcher),
            Err(error) => {
                let message = format!("changes to files will not be noticed ({error}); reopen the project after each");
                workspace.report(&Problem::error(root.display(), message).into_warning());
            }
        }
        workspace.recoverable.retain(|(path, text)| project.files.read_text(path).ok().as_ref() != Some(text));
        workspace.open_scene(&project.settings.main_scene);
        workspace.survey();
        Ok(workspace)
    }

    pub fn root(&self) -> &Path {
        self.project.files.root().unwrap_or(Path::new("."))
    }

    pub fn document(&self) -> &Document {
        &self.documents[self.current]
    }

    pub fn document_mut(&mut self) -> &mut Document {
        &mut self.documents[self.current]
    }

    pub fn selection(&self) -> &Selection {
        &self.document().selection
    }

    pub fn select(&mut self, selection: Selection) {
        self.document_mut().selection = selection;
    }

    /// The running game's world, or an earlier one, if the panels show that and not the document.
    pub fn mirror(&self) -> Option<&Mirror> {
        self.run.as_ref()?.shown()
    }

    pub fn stage(&self) -> &Stage {
        self.mirror().map_or(self.document().stage(), |mirror| &mirror.stage)
    }

    pub fn is_playing(&self) -> bool {
        self.run.as_ref().is_some_and(Run::is_live)
    }

    pub fn is_in_past(&self) -> bool {
        self.run.as_ref().is_some_and(|run| run.past.is_some())
    }

    /// Whether the document is what is shown, so that it can be edited.
    pub fn is_editing(&self) -> bool {
        !self.is_playing() && !self.is_in_past()
    }

    pub fn tell(&mut self, text: impl Into<String>) {
        self.notice = Some(Notice { text: text.into(), is_error: false, is_failed_write: false });
    }

    pub fn refuse(&mut self, text: impl std::fmt::Display) {
        self.notice = Some(Notice { text: text.to_string(), is_error: true, is_failed_write: false });
    }

    pub fn report(&mut self, problem: &Problem) {
        self.console.report(problem);
        self.refuse(format_args!("{}: {}", problem.place(), problem.message));
    }

    /// A save that does not get as far as writing has been refused for what is in the file.
    fn report_failed_save(&mut self, problem: &Problem, tried_to_write: bool) {
        self.report(problem);
        self.notice.iter_mut().for_each(|notice| notice.is_failed_write = tried_to_write);
    }

    /// Changes the document, and shows why not if it cannot be.
    pub fn edit<T>(&mut self, edit: impl FnOnce(&mut Document) -> cuelight_runtime::Result<T>) {
        match self.is_editing().then(|| edit(self.document_mut())) {
            Some(Ok(_)) => self.notice = None,
            Some(Err(error)) => self.refuse(error),
            None => self.refuse("the scene itself cannot be changed while a run is shown; press Stop first"),
        }
    }

    /// Changes fields in whichever world is shown.
    pub fn set_fields(&mut self, label: &str, edits: Vec<FieldEdit>) {
        match &mut self.run {
            Some(run) if run.past.is_some() => {
                self.refuse("an earlier frame cannot be edited; choose Resume from here")
            }
            Some(run) if run.is_live() => run.edit(edits),
            _ => match self.documents[self.current].set_fields(label, &edits, &self.catalog) {
                Ok(()) => self.notice = None,
                Err(error) => self.refuse(error),
            },
        }
    }

    /// Shows a scene's document, and opens it if it is not open.
    pub fn open_scene(&mut self, path: &str) {
        let path = normalize(path).unwrap_or_else(|_| path.to_owned());
        self.current = self.documents.iter().position(|it| it.path == path).unwrap_or_else(|| {
            self.documents.push(Document::open(&self.art, &path));
            self.documents.len() - 1
        });
        self.document().unreadable.clone().iter().for_each(|problem| self.report(problem));
    }

    pub fn new_scene(&mut self, path: &str) -> cuelight_runtime::Result {
        let path = self.new_path(path, "ron")?;
        self.documents.push(Document::starter(&self.art, &path)?);
        self.current = self.documents.len() - 1;
        Ok(())
    }

    /// Its unsaved changes are given up.
    pub fn close_scene(&mut self, path: &str) {
        let shown = self.document().path.clone();
        self.documents.retain(|document| document.path != path);
        self.discard_recovery(path);
        match self.documents.iter().position(|document| document.path == shown) {
            Some(index) => self.current = index,
            None if self.documents.is_empty() => self.open_scene(&self.project.settings.main_scene.clone()),
            None => self.current = self.current.min(self.documents.len() - 1),
        }
    }

    /// Returns whether it is saved.
    pub fn save(&mut self, index: usize) -> bool {
        let path = self.documents[index].path.clone();
        let document = &mut self.documents[index];
        if let Err(problem) = document.save() {
            let tried_to_write = document.unreadable.is_none() && !document.has_conflict;
            self.report_failed_save(&problem, tried_to_write);
            return false;
        }
        self.discard_recovery(&path);
        let has_live_edits = self.run.as_ref().is_some_and(|run| run.is_live() && !run.edits.is_empty());
        self.tell(format!(
            "Saved {path}{}",
            if has_live_edits { ", without the edits from Play: Stop offers those" } else { "" }
        ));
        true
    }

    pub fn save_all(&mut self) -> bool {
        let modified: Vec<usize> =
            (0..self.documents.len()).filter(|&index| self.documents[index].is_modified()).collect();
        // Each is tried, even after one has failed.
        (modified.into_iter().filter(|&index| !self.save(index)).count() == 0) & self.save_scripts()
    }
}
