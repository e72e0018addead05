//! Importing, moving, relinking and deleting the project's files, and making prefabs.

use super::Workspace;
use super::undo::FileChange;
use crate::assets::import::import;
use crate::assets::references::{self, Moves};
use crate::assets::{AssetKind, folder_of, is_within};
use crate::document::{Destination, Selection, Spot, owner_of};
use crate::field_edit::FieldEdit;
use crate::job::Job;
use crate::stage::topmost;
use cuelight_runtime::components::{Component, Script};
use cuelight_runtime::files::normalize;
use cuelight_runtime::format::PROJECT_FILE;
use cuelight_runtime::problem::Problem;
use cuelight_runtime::schema::{Id, Value};
use std::path::PathBuf;

impl Workspace {
    /// Checks the path of something new, and gives it its extension if it has none.
    pub fn new_path(&self, typed: &str, extension: &str) -> cuelight_runtime::Result<String> {
        let mut path = normalize(typed.trim())?;
        if !extension.is_empty() && !cuelight_runtime::files::has_extension(&path, extension) {
            path = format!("{path}.{extension}");
        }
        if path.is_empty()
            || path.split('/').any(|part| part.starts_with('.'))
            || path.contains(['*', '?', '"', '<', '>', '|'])
        {
            return Err("choose a name that does not begin with a dot, and has none of * ? \" < > |".into());
        }
        let is_same = |other: &String| other.to_lowercase() == path.to_lowercase();
        let is_taken = self.root().join(&path).exists()
            || self.project.files.list().iter().chain(self.documents.iter().map(|it| &it.path)).any(is_same);
        if is_taken { Err(format!("`{path}` exists already; choose another name").into()) } else { Ok(path) }
    }

    pub fn import(&mut self, sources: Vec<PathBuf>, folder: String) {
        if self.importing.is_some() {
            return self.refuse("an import is still going on; try again when it has ended");
        }
        let root = self.root().to_owned();
        self.importing =
            Some(Job::start("Importing", &self.wake, move |progress| import(&root, &sources, &folder, progress)));
    }

    pub(super) fn finish_import(&mut self) {
        let Some(imported) = Job::finished(&mut self.importing) else { return };
        self.tell(format!(
            "Imported {} file{}",
            imported.paths.len(),
            if imported.paths.len() == 1 { "" } else { "s" }
        ));
        imported.problems.iter().for_each(|problem| self.report(problem));
        self.revealed = imported.paths.last().cloned().or(self.revealed.take());
        self.notice_changes(imported.paths);
    }

    /// Renames or moves a file or a folder.
    pub fn move_asset(&mut self, from: &str, to: &str) -> cuelight_runtime::Result {
        let extension = crate::timeline::file_name(from)
            .split_once('.')
            .filter(|_| self.root().join(from).is_file())
            .map_or("", |it| it.1);
        let is_recased = normalize(to.trim())?.to_lowercase() == from.to_lowercase()
            && !self.project.files.list().iter().any(|it| is_within(it, to.trim()));
        let to = match () {
            _ if !self.is_editing() => {
                return Err("files cannot be moved while a run is shown; press Stop first".into());
            }
            _ if from == PROJECT_FILE => return Err("a project needs this file where it is".into()),
            _ if to.trim() == from => return Ok(()),
            _ if is_recased => normalize(to.trim())?,
            _ => self.new_path(
                to,
                if AssetKind::of(to) == AssetKind::of(from) && to.contains('.') { "" } else { extension },
            )?,
        };
        if is_within(&to, from) {
            return Err("a folder cannot go inside itself; choose another place".into());
        }
        self.commit_file("Move file", FileChange::Move { from: from.into(), to: to.clone() })
            .map_err(|problem| problem.message)?;
        self.revealed = Some(to);
        Ok(())
    }

    pub(super) fn relocate(&mut self, from: &str, to: &str) -> Result<(), Problem> {
        let (files, source, target) = (self.project.files.clone(), self.root().join(from), self.root().join(to));
        let open = self.documents.iter().map(|it| it.path.clone());
        let moves: Moves = files
            .list()
            .into_iter()
            .chain(open)
            .filter(|it| is_within(it, from))
            .map(|old| (old.clone(), format!("{to}{}", &old[from.len()..])))
            .collect();
        let doubts = references::script_strings(&files, from, true);
        let rename = || match target.exists() && from.to_lowercase() != to.to_lowercase() {
            true => Err(std::io::Error::other(format!("`{to}` exists already"))),
            false => {
                target.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| std::fs::rename(&source, &target))
            }
        };
        let changed = references::rewrite_all(&files, &moves, |_| true, rename)
            .map_err(|error| Problem::error(from, format!("`{from}` was not moved: {error}")))?;
        self.tell(format!(
            "Moved {from} to {to}, and updated {} file{}",
            changed.len(),
            if changed.len() == 1 { "" } else { "s" }
        ));
        self.follow_moves(&moves, changed, |_| true);
        self.doubts = doubts
            .into_iter()
            .map(|it| Problem { file: moves.get(&it.file).cloned().unwrap_or(it.file), ..it })
            .collect();
        Ok(())
    }

    fn follow_moves(&mut self, moves: &Moves, changed: Vec<String>, is_included: impl Fn(&str) -> bool) {
        self.art.forget("");
        moves.keys().for_each(|path| self.discard_recovery(path));
        self.documents.iter_mut().filter(|it| is_included(&it.path)).for_each(|document| document.follow_moves(moves));
        self.scripts
            .iter_mut()
            .for_each(|script| script.path = moves.get(&script.path).unwrap_or(&script.path).clone());
        self.file_history.follow_moves(moves);
        // The copies hold the old paths.
        self.recovered.values_mut().for_each(|state| *state = u64::MAX);
        self.notice_changes(changed);
    }

    /// Makes all that names a missing file name another.
    pub fn relink(&mut self, from: &str, to: &str) {
        let change = FileChange::Relink { from: from.into(), to: to.into(), users: self.users_of(from) };
        self.commit_file("Relink", change).unwrap_or_else(|problem| self.report(&problem));
    }

    pub(super) fn rewrite_users(&mut self, from: &str, to: &str, users: &[String]) -> Result<(), Problem> {
        let (moves, is_user) =
            (Moves::from([(from.into(), to.into())]), |path: &str| users.iter().any(|it| it == path));
        let changed = references::rewrite_all(&self.project.files, &moves, is_user, || Ok(()))
            .map_err(|error| Problem::error(from, error))?;
        self.documents
            .iter_mut()
            .filter(|it| is_user(&it.path) && it.path != from)
            .for_each(|document| document.follow_moves(&moves));
        self.recovered.values_mut().for_each(|state| *state = u64::MAX);
        self.tell(format!("{from} is now {to} in {}", users.join(", ")));
        self.notice_changes(changed);
        Ok(())
    }

    /// The files outside a file or a folder that name something in it, with unsaved edits counted.
    pub fn users_of(&self, place: &str) -> Vec<String> {
        let saved = references::index(&self.project.files)
            .into_iter()
            .filter(|(path, _)| is_within(path, place))
            .flat_map(|it| it.1);
        let unsaved = self
            .documents
            .iter()
            .filter(|it| it.is_modified() && it.uses(|path| is_within(path, place)))
            .map(|it| it.path.clone());
        let users: std::collections::BTreeSet<String> =
            saved.chain(unsaved).filter(|user| !is_within(user, place)).collect();
        users.into_iter().collect()
    }

    pub fn delete_asset(&mut self, path: &str) {
        let gone: Vec<String> = self.project.files.list().into_iter().filter(|it| is_within(it, path)).collect();
        if let Err(error) = trash::delete(self.root().join(path)) {
            return self.report(&Problem::error(
                path,
                format!(
                    "this could not be put in the trash, so it was kept: {error}; delete it with your file manager"
                ),
            ));
        }
        // What has unsaved changes stays open.
        let open: Vec<String> = self
            .documents
            .iter()
            .filter(|it| gone.contains(&it.path) && !it.is_modified())
            .map(|it| it.path.clone())
            .collect();
        open.iter().for_each(|path| self.close_scene(path));
        self.scripts.retain(|script| !gone.contains(&script.path) || script.is_modified());
        self.notice_changes(gone);
        self.tell(format!("{path} is in the trash"));
    }

    /// A model or a prefab goes under the entity, a script on it, and a material on what draws it.
    pub fn use_asset_on(&mut self, path: &str, id: &Id) {
        let world = self.document().world();
        let Some(key) = world.by_id(id) else { return };
        let (position, whole) = (world.world_position(key), Id::from(owner_of(id)));
        let drawn = world.lineage(key).find_map(|key| {
            Some((
                world[key].id.clone(),
                world[key].components().iter().position(|&it| world[it].data.record().get("material").is_some())?,
            ))
        });
        match (AssetKind::of(path), drawn) {
            (AssetKind::Model | AssetKind::Scene, _) => {
                self.edit(|document| document.place(path, &Destination::Under(Some(id.clone())), position))
            }
            (AssetKind::Script, _) => {
                self.edit(|document| {
                    document.add_component(
                        std::slice::from_ref(&whole),
                        &Component::Script(Script { source: path.into(), ..Script::default() }),
                    )
                });
                self.select(Selection::of(&whole));
            }
            (AssetKind::Material, Some((id, index))) => self.set_fields(
                "Set material",
                vec![FieldEdit::new(&id, Some(index), "material", Value::Text(path.into()))],
            ),
            _ => self.refuse(format_args!("{path} cannot go there; drop it on a field of the Inspector")),
        }
    }

    /// Several entities are grouped first.
    pub fn make_prefab(&mut self, folder: &str) {
        if !self.is_editing() {
            return self.refuse("a prefab cannot be made while a run is shown; press Stop first");
        }
        let ids = self.selection().ids().to_vec();
        if topmost(self.document().world(), &ids).len() > 1 {
            self.edit(|document| document.group(&ids));
        }
        let world = self.document().world();
        let [key] = topmost(world, self.selection().ids())[..] else { return };
        let path = self.free_path(if folder.is_empty() { "prefabs" } else { folder }, &world[key].name, "ron");
        let new = match self.document().plan_prefab(&world[key].id, &path) {
            Ok(new) => new,
            Err(error) => return self.refuse(error),
        };
        let change = FileChange::Text { path: path.clone(), from: None, to: Some(new.text.clone()) };
        match self.commit_both("Make prefab", change, |document| document.replace_with_instance(&new)) {
            Ok(()) => self.tell(format!("Made {path}; drag it from Assets to place more")),
            Err(problem) => return self.report(&problem),
        }
        self.revealed = Some(path);
    }

    /// Makes an override the prefab's own value, in its file.
    pub fn apply_override(&mut self, spot: Spot) {
        let (path, text) = match self.document().prefab_with(spot, &self.catalog) {
            Ok((path, _)) if self.documents.iter().any(|it| it.path == path && it.is_modified()) => {
                return self.refuse(format_args!("{path} has unsaved changes in its own tab; save it first"));
            }
            Ok(planned) => planned,
            Err(error) => return self.refuse(error),
        };
        let change =
            FileChange::Text { from: self.project.files.read_text(&path).ok(), to: Some(text), path: path.clone() };
        match self.commit_both("Apply to prefab", change, |document| document.revert("Apply to prefab", &[spot])) {
            Ok(()) => self.tell(format!("Applied to {path}")),
            Err(problem) => self.report(&problem),
        }
    }

    /// Files that could stand for a missing one, the likeliest first.
    pub fn candidates_for(&self, missing: &str) -> Vec<&String> {
        let (name, extension) = (
            |path: &str| crate::timeline::file_name(path).to_lowercase(),
            |path: &str| path.rsplit('.').next().map(str::to_lowercase),
        );
        let is_alike = |path: &&String| {
            AssetKind::of(path) == AssetKind::of(missing)
                && (AssetKind::of(path) != AssetKind::Other || extension(path) == extension(missing))
        };
        let mut files: Vec<&String> =
            self.catalog.files.iter().filter(is_alike).filter(|it| *it != PROJECT_FILE).collect();
        files.sort_by_key(|path| (name(path) != name(missing), folder_of(path) != folder_of(missing)));
        files
    }
}
