//! The one order in which Undo and Redo go through the current scene's steps, those of the settings and materials, and
//! changes to files.

use super::OpenDocuments;
use super::documents::is_being_dragged;
use super::file_changes::{Applied, FileChange, FileChanger};
use crate::base::next_serial;
use crate::documents::scene::SceneDocument;
use crate::documents::{AnyDocument, Direction, History, Step, StepInfo};
use crate::project::references::Moves;
use cuelight_runtime::base::{Problem, ProjectPath, Result};
use std::collections::BTreeSet;

struct FileStep {
    change: FileChange,
    /// The scene whose step of the same serial goes with this one.
    scene: Option<ProjectPath>,
}

/// Which history holds a step.
enum Holder {
    Scene,
    /// The settings or a material, by its place among the open documents.
    Asset(usize),
    /// The changes to files, at this index.
    Files(usize),
    FilesAndScene(usize),
}

#[derive(Default)]
pub(super) struct ProjectHistory {
    files: History<FileStep>,
    /// The serials of the scenes' steps that only prepare for a step of a clip, and are taken together with that.
    preludes: BTreeSet<u64>,
}

impl ProjectHistory {
    /// Changes files, as a step of its own.
    pub fn commit(&mut self, changer: &mut FileChanger, label: &str, change: FileChange) -> Result<(), Problem> {
        let Applied { inverse, moves } = changer.apply(change)?;
        self.push(changer.documents, label, next_serial(), FileStep { change: inverse, scene: None });
        self.follow_moves(&moves);
        Ok(())
    }

    /// Changes a file and then the current scene, as one step. If either fails, neither is changed.
    pub fn commit_with_scene(
        &mut self,
        changer: &mut FileChanger,
        label: &str,
        change: FileChange,
        edit: impl FnOnce(&mut SceneDocument) -> Result,
    ) -> Result<(), Problem> {
        changer.documents.scene_mut().end_gesture();
        let change = changer.apply(change)?.inverse;
        let scene = changer.documents.scene_mut();
        let before = scene.state();
        let edited = edit(scene);
        scene.end_gesture();
        let path = scene.path().clone();
        let after = scene.state();
        if let Err(error) = edited {
            changer.apply(change)?;
            return Err(Problem::in_file(path, &error));
        }
        if after == before {
            self.push(changer.documents, label, next_serial(), FileStep { change, scene: None });
        } else {
            self.push(changer.documents, label, after, FileStep { change, scene: Some(path) });
        }
        Ok(())
    }

    pub fn join_to_next_step(&mut self, serial: u64) {
        self.preludes.insert(serial);
    }

    fn push(&mut self, documents: &mut OpenDocuments, label: &str, serial: u64, change: FileStep) {
        self.clear_redo(documents);
        self.files.push(Step { info: StepInfo { label: label.into(), subject: String::new(), serial }, change });
    }

    /// Writes the settings and the materials whose drag has ended.
    pub fn finish_asset_steps(&mut self, changer: &mut FileChanger) {
        let mut changed = Vec::new();
        let mut has_written = false;
        for asset in changer.documents.iter_mut().filter(|document| is_being_dragged(&**document)) {
            changed.push(asset.file().path().clone());
            match asset.save() {
                Ok(()) => has_written = true,
                Err(error) => changer.notices.report_failed_save(&error),
            }
        }
        if has_written {
            self.clear_redo(changer.documents);
        }
        if !changed.is_empty() {
            changer.notice_changes(changed);
        }
    }

    /// After a new change to any file, no earlier change to a file can be redone, and so neither can the steps of
    /// scenes that need one.
    fn clear_redo(&mut self, documents: &mut OpenDocuments) {
        for FileStep { change, scene } in self.files.steps(Direction::Redo).iter().map(|step| &step.change) {
            for open in documents.scenes_mut() {
                let needs_file =
                    matches!(change, FileChange::Create { path, was_kept: false, .. } if open.has_ever_used(path));
                if needs_file || scene.as_ref() == Some(open.path()) {
                    open.clear_redo();
                }
            }
        }
        self.files.clear_redo();
        for asset in documents.iter_mut().filter(|document| document.is_saved_at_once()) {
            asset.clear_redo();
        }
    }

    fn follow_moves(&mut self, moves: &Moves) {
        if moves.is_empty() {
            return;
        }
        for step in self.files.changes_mut() {
            step.change.follow_moves(moves);
            if let Some(scene) = &mut step.scene
                && let Some(moved) = moves.get(scene)
            {
                *scene = moved.clone();
            }
        }
    }

    pub fn next_label<'a>(&'a self, documents: &'a OpenDocuments, direction: Direction) -> Option<&'a str> {
        Some(&self.next(documents, direction)?.0.label)
    }

    /// Undo takes the latest of the histories' next steps, and Redo the earliest.
    fn next<'a>(&'a self, documents: &'a OpenDocuments, direction: Direction) -> Option<(&'a StepInfo, Holder)> {
        let scene = documents.scene();
        let of_scene = scene.next_step(direction);
        let goes_with_scene = |step: &Step<FileStep>| {
            step.change.scene.as_ref() == Some(scene.path()) && of_scene.is_some_and(|it| it.serial == step.info.serial)
        };
        let mut candidates = Vec::new();
        let steps = self.files.steps(direction);
        match steps.iter().rposition(goes_with_scene) {
            Some(index) => candidates.push((&steps[index].info, Holder::FilesAndScene(index))),
            None => candidates.extend(of_scene.map(|step| (step, Holder::Scene))),
        }
        // A change that goes with another scene's step, or with one that is not next, has to wait for that step.
        if let Some(index) = steps.iter().rposition(|step| step.change.scene.is_none()) {
            candidates.push((&steps[index].info, Holder::Files(index)));
        }
        for (index, asset) in documents.iter().enumerate().filter(|(_, document)| document.is_saved_at_once()) {
            candidates.extend(asset.next_step(direction).map(|step| (step, Holder::Asset(index))));
        }
        match direction {
            Direction::Undo => candidates.into_iter().max_by_key(|(step, _)| step.serial),
            Direction::Redo => candidates.into_iter().min_by_key(|(step, _)| step.serial),
        }
    }

    /// Returns whether a step was taken. One that can no longer be taken is reported and dropped.
    pub fn take_step(&mut self, changer: &mut FileChanger, direction: Direction) -> bool {
        self.finish_asset_steps(changer);
        let Some((&StepInfo { serial, .. }, holder)) = self.next(changer.documents, direction) else { return false };
        let taken = match holder {
            Holder::Scene => changer.documents.scene_mut().take_step(direction),
            Holder::Files(index) => self.take_file_step(changer, direction, index),
            Holder::FilesAndScene(index) => self.take_step_with_scene(changer, direction, index),
            Holder::Asset(index) => {
                let Some(asset) = changer.documents.iter_mut().nth(index) else { return false };
                let taken = asset.take_step(direction);
                let path = asset.file().path().clone();
                changer.notice_changes(vec![path]);
                taken
            }
        };
        if let Err(problem) = &taken {
            changer.notices.report(problem);
        }
        let earlier = match direction {
            Direction::Undo => self.next(changer.documents, direction).map(|(step, _)| step.serial),
            Direction::Redo => Some(serial),
        };
        if taken.is_ok() && earlier.is_some_and(|serial| self.preludes.contains(&serial)) {
            self.take_step(changer, direction);
        }
        taken.is_ok()
    }

    /// The scene never names a file that is not there: it lets go of one before that is removed, and takes one up only
    /// after that is made.
    fn take_step_with_scene(
        &mut self,
        changer: &mut FileChanger,
        direction: Direction,
        index: usize,
    ) -> Result<(), Problem> {
        if let FileChange::Remove { .. } = self.files.steps(direction)[index].change.change {
            changer.documents.scene_mut().take_step(direction)?;
            return self.take_file_step(changer, direction, index);
        }
        if let Err(problem) = self.take_file_step(changer, direction, index) {
            if direction == Direction::Redo {
                changer.documents.scene_mut().clear_redo();
            }
            return Err(problem);
        }
        changer.documents.scene_mut().take_step(direction)
    }

    /// The files that would come to name `file` through a step that goes with another scene than `current`. Such a
    /// step waits for its scene, and so can be taken out of order.
    fn later_users(&self, file: &ProjectPath, current: &ProjectPath) -> BTreeSet<ProjectPath> {
        let steps = self.files.steps(Direction::Undo).iter().chain(self.files.steps(Direction::Redo));
        let waiting = steps.filter(|step| step.change.scene.as_ref().is_some_and(|scene| scene != current));
        waiting.filter_map(|step| step.change.change.makes_user_of(file)).cloned().collect()
    }

    fn take_file_step(&mut self, changer: &mut FileChanger, direction: Direction, index: usize) -> Result<(), Problem> {
        let later_users = match &self.files.steps(direction)[index].change.change {
            FileChange::Remove { path, .. } => self.later_users(path, changer.documents.scene().path()),
            _ => BTreeSet::new(),
        };
        let mut moves = Moves::new();
        self.files.take_step(direction, index, |step| {
            let applied = changer.apply_again(step.change, later_users)?;
            moves = applied.moves;
            Ok::<_, Problem>(FileStep { change: applied.inverse, ..step })
        })?;
        self.follow_moves(&moves);
        Ok(())
    }
}
