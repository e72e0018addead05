//! What goes on between the designer's actions: watching files, checking them, recovery copies and exports.

use super::{Outcome, Workspace};
use crate::assets::{AssetKind, is_within};
use crate::catalog::Catalog;
use crate::export::{Order, Target, export};
use crate::job::{Job, Progress};
use crate::recovery::LazyText;
use crate::timeline::file_name;
use cuelight_runtime::art::{is_art_file, material};
use cuelight_runtime::check::check;
use cuelight_runtime::files::has_extension;
use cuelight_runtime::files::watch::SETTLE_TIME;
use cuelight_runtime::format::{PROJECT_FILE, Project};
use cuelight_runtime::problem::Problem;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

const RECOVERY_INTERVAL: Duration = Duration::from_secs(3);

/// Writes beside the file and then replaces it, so that failing or cancelling leaves no half of one.
fn write_whole(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    let draft = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
    let mut out = BufWriter::new(draft.as_file());
    write(&mut out).and_then(|()| out.flush())?;
    drop(out);
    draft.persist(path).map(drop).map_err(|error| error.error)
}

impl Workspace {
    /// Takes up what has happened elsewhere. Returns how soon to call this again, if nothing else wakes the editor.
    /// `is_dragging` keeps a drag one step, and holds back work that waits for its end.
    pub fn tick(&mut self, is_dragging: bool) -> Option<Duration> {
        if !is_dragging {
            self.documents.iter_mut().for_each(|document| document.end_gesture());
            self.finish_draft();
        }
        let changed: Vec<String> = self.watcher.iter_mut().flat_map(|watcher| watcher.changed()).collect();
        if !changed.is_empty() {
            let is_about_them = |text: &str| changed.iter().any(|path| text.starts_with(path));
            self.notice.take_if(|notice| notice.is_error && !notice.is_failed_write && is_about_them(&notice.text));
            self.notice_changes(changed);
        }
        if let Some(catalog) = Job::finished(&mut self.cataloguing) {
            (self.catalog, self.revision) = (catalog, self.revision + 1);
        }
        Job::finished(&mut self.checking).into_iter().for_each(|problems| self.problems = problems);
        if let Some((message, problems)) = Job::finished(&mut self.writing) {
            problems.iter().for_each(|problem| self.report(problem));
            message.into_iter().for_each(|message| self.tell(message));
        }
        self.recovery.failure().iter().for_each(|problem| self.report(problem));
        self.finish_import();
        self.finish_export();
        self.scripts.iter_mut().for_each(|script| script.check(&self.project, &self.wake));
        let (before, rest) = self.documents.split_at_mut(self.current);
        rest.split_first_mut().into_iter().for_each(|(shown, after)| shown.borrow_from(before.iter().chain(&*after)));
        self.tick_run(is_dragging);
        self.speakers
            .follow(self.run.as_ref().map_or(&[], |run| run.audible()))
            .iter()
            .for_each(|warning| self.console.report(warning));
        self.art.use_font(&self.project.settings.font);
        let settling = self.watcher.as_ref().filter(|watcher| watcher.is_settling()).map(|_| SETTLE_TIME);
        settling.into_iter().chain(self.recover_if_due()).min()
    }

    /// Whether any background work has yet to answer.
    pub fn is_busy(&self) -> bool {
        let jobs = [
            self.importing.is_some(),
            self.exporting.is_some(),
            self.scripts.iter().any(|it| it.is_checking()),
            self.cataloguing.is_some(),
            self.checking.is_some(),
            self.writing.is_some(),
            self.inquiry.job.is_some(),
        ];
        jobs.contains(&true) || self.run.as_ref().is_some_and(|run| run.is_busy())
    }

    pub(super) fn survey(&mut self) {
        let (project, checked) = (self.project.clone(), self.project.clone());
        self.cataloguing = Some(Job::start("Reading scripts", &self.wake, move |_| Catalog::read(&project)));
        self.checking = Some(Job::start("Checking the project", &self.wake, move |_| check(&checked)));
    }

    pub(super) fn notice_changes(&mut self, mut paths: Vec<String>) {
        // The end of the drag finds out whether its file has changed.
        paths.retain(|path| self.draft.as_ref().is_none_or(|draft| draft.path != *path));
        // A folder that has been moved or renamed is reported without its files.
        let is_folder = |path: &String| !file_name(path).contains('.');
        paths.iter().filter(|path| is_art_file(path) || is_folder(path)).for_each(|path| self.art.forget(path));
        self.scripts
            .iter_mut()
            .filter(|it| paths.iter().any(|path| is_within(&it.path, path)))
            .for_each(|script| script.notice_change(&self.project.files));
        let mut failures = Vec::new();
        if paths.iter().any(|path| path == PROJECT_FILE) {
            failures.extend(Project::load(self.project.files.clone()).map(|it| self.project = Arc::new(it)).err());
        }
        let structural = paths.iter().filter(|it| {
            is_folder(it) || has_extension(it, "ron|glb|gltf|bin") && !has_extension(it, material::EXTENSION)
        });
        let structural: Vec<String> = structural.cloned().collect();
        failures.extend(self.documents.iter_mut().filter_map(|document| document.notice_changes(&structural).err()));
        failures.iter().for_each(|problem| self.report(problem));
        self.revision += 1;
        self.survey();
        if let Some(run) = self.run.as_mut().filter(|run| run.is_live()) {
            run.input.reloaded.extend(self.project.files.read_changed(paths));
        }
    }

    /// Returns how long it is until more copies are due.
    pub fn recover_if_due(&mut self) -> Option<Duration> {
        let scenes = self.documents.iter().map(|it| (&it.path, it.is_modified().then(|| it.history.state())));
        let scripts = self.scripts.iter().map(|it| (&it.path, it.is_modified().then_some(it.revision)));
        if scenes.chain(scripts).all(|(path, state)| self.recovered.get(path).copied() == state) {
            return None;
        }
        let wait = RECOVERY_INTERVAL.checked_sub(self.last_recovery.elapsed());
        if wait.is_none() {
            self.write_recovery_copies();
        }
        wait
    }

    pub(super) fn write_recovery_copies(&mut self) {
        self.last_recovery = Instant::now();
        let mut keep = |path: &String, state: Option<u64>, text: &dyn Fn() -> LazyText| match state {
            Some(state) if self.recovered.insert(path.clone(), state) != Some(state) => {
                self.recovery.keep(path, text())
            }
            None if self.recovered.remove(path).is_some() => self.recovery.discard(path),
            _ => {}
        };
        for document in &self.documents {
            keep(&document.path, document.is_modified().then(|| document.history.state()), &|| {
                let tree = document.tree().clone();
                Box::new(move || tree.text())
            });
        }
        for script in &self.scripts {
            keep(&script.path, script.is_modified().then_some(script.revision), &|| {
                let text = script.text.clone();
                Box::new(|| text)
            });
        }
    }

    pub(super) fn discard_recovery(&mut self, path: &str) {
        if self.recovered.remove(path).is_some() {
            self.recovery.discard(path);
        }
    }

    /// The designer has chosen to close without saving.
    pub fn give_up_changes(&mut self) {
        self.recovered.drain().for_each(|(path, _)| self.recovery.discard(&path));
    }

    /// Takes the recovery copies that were found, or deletes them.
    pub fn answer_recovery(&mut self, recover: bool) {
        for (path, text) in std::mem::take(&mut self.recoverable) {
            if !recover {
                self.recovery.discard(&path);
                continue;
            }
            if AssetKind::of(&path) == AssetKind::Script {
                let index = self.open_script(&path);
                self.scripts[index].set_text(text);
                self.tell(format!("Recovered {path} in the Script tab; save it to keep it"));
                continue;
            }
            self.open_scene(&path);
            match self.document_mut().recover(text) {
                Ok(()) => self.tell(format!("Recovered {path}; save it to keep it")),
                Err(problem) => self.report(&problem),
            }
        }
        self.write_recovery_copies();
    }

    /// Saves first, since the game is made from the files.
    pub fn export_game(&mut self, folder: PathBuf, target: Target) {
        if self.save_all() {
            let (project, order) = (self.project.clone(), Order { folder, target, player: None });
            self.exporting =
                Some(Job::start("Exporting the game", &self.wake, move |progress| export(&project, &order, progress)));
        }
    }

    fn finish_export(&mut self) {
        let Some(outcome) = Job::finished(&mut self.exporting) else { return };
        let (Ok((_, problems)) | Err(problems)) = &outcome;
        problems.iter().for_each(|problem| self.report(problem));
        outcome.iter().for_each(|(file, _)| self.tell(format!("Exported {}", file.display())));
        self.exported = Some(outcome.map(|it| it.0));
    }

    pub(super) fn write_file(
        &mut self,
        path: PathBuf,
        write: impl FnOnce(&mut dyn Write, &Progress) -> io::Result<()> + Send + 'static,
    ) {
        let work = move |progress: &Progress| -> Outcome {
            match write_whole(&path, |out| write(out, progress)) {
                Ok(()) => (Some(format!("Wrote {}", path.display())), Vec::new()),
                Err(error) => (
                    None,
                    vec![Problem::error(
                        path.display(),
                        format!("cannot write this file: {error}; choose another place"),
                    )],
                ),
            }
        };
        self.writing = Some(Job::start("Writing", &self.wake, work));
    }
}
