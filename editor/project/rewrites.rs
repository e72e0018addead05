//! Rewriting the references in many files, all or none.

use super::references::{Moves, lossy_text, may_name_files, rewritten, text_names};
use super::root_of;
use crate::base::disk::remedy_for;
use cuelight_runtime::base::{Code, Error, ProjectPath, Result};
use cuelight_runtime::files::{Files, decode, write_atomically};
use cuelight_runtime::schema::AssetKind;
use std::io;

pub(super) struct FileRewrite {
    pub path: ProjectPath,
    pub old: Vec<u8>,
    new: Vec<u8>,
}

/// The files whose references have to change, with their new bytes.
pub struct Rewrites {
    files: Files,
    pub(super) all: Vec<FileRewrite>,
    written: usize,
}

fn unwritable(path: &ProjectPath, error: &io::Error) -> Error {
    Error::coded(Code::UnwritableFile, format!("`{path}` cannot be written: {error}; {}", remedy_for(error)))
}

impl Rewrites {
    /// Looks at the files that pass `is_included`, and changes nothing. Fails if one that must change cannot.
    pub fn plan(files: &Files, moves: &Moves, is_included: impl Fn(&ProjectPath) -> bool) -> Result<Self> {
        let mut all = Vec::new();
        for path in files.list().into_iter().filter(|path| may_name_files(path) && is_included(path)) {
            let Ok(old) = files.read(&path) else { continue };
            let is_text = AssetKind::of(&path) != Some(AssetKind::Model);
            if is_text && decode(&old).is_none() && text_names(&path, &lossy_text(&old), |it| moves.contains_key(it)) {
                let message = format!("`{path}` names it, and is not UTF-8 text; save that file again as UTF-8");
                return Err(Error::coded(Code::UnreadableFile, message));
            }
            let new_path = moves.get(&path).unwrap_or(&path);
            if let Some(new) = rewritten(files, &path, &old, new_path, &mut |named| moves.get(named).cloned()) {
                if path.on_disk(root_of(files)).metadata().is_ok_and(|file| file.permissions().readonly()) {
                    let message = format!("`{path}` has to change with it, and is read-only; make that file writable");
                    return Err(Error::coded(Code::UnwritableFile, message));
                }
                all.push(FileRewrite { path, old, new });
            }
        }
        Ok(Self { files: files.clone(), all, written: 0 })
    }

    /// The files that change, by their old paths.
    pub fn paths(&self) -> Vec<ProjectPath> {
        self.all.iter().map(|rewrite| rewrite.path.clone()).collect()
    }

    /// Writes one file. Returns whether there was one left to write.
    pub(super) fn write_next(&mut self) -> Result<bool> {
        let Some(FileRewrite { path, old, new }) = self.all.get(self.written) else { return Ok(false) };
        if self.files.read(path).ok().as_ref() != Some(old) {
            return Err(Error::coded(
                Code::ChangedOnDisk,
                format!("another program has just changed `{path}`; try again"),
            ));
        }
        write_atomically(&path.on_disk(root_of(&self.files)), new).map_err(|error| unwritable(path, &error))?;
        self.written += 1;
        Ok(true)
    }

    /// Writes every file, or if one fails, none.
    pub fn write_all(&mut self) -> Result {
        while self.write_next().map_err(|error| self.roll_back(error))? {}
        Ok(())
    }

    /// Puts back what has been written. The error that was the cause comes back naming any file that is stuck.
    pub(super) fn roll_back(&mut self, cause: Error) -> Error {
        let mut stuck = Vec::new();
        for FileRewrite { path, old, new } in &self.all[..std::mem::take(&mut self.written)] {
            let is_as_written = self.files.read(path).is_ok_and(|now| now == *new);
            if !is_as_written || write_atomically(&path.on_disk(root_of(&self.files)), old).is_err() {
                stuck.push(path.as_str());
            }
        }
        if stuck.is_empty() {
            return cause;
        }
        Error::coded(cause.code(), format!("{cause}. {} could not be put back", stuck.join(", ")))
    }
}
