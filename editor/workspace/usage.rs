//! What uses a file, on disk or in the open documents.

use super::OpenDocuments;
use crate::documents::AnyDocument;
use crate::project::references::{self, breaks_script, script_texts};
use cuelight_runtime::base::ProjectPath;
use std::collections::BTreeSet;

impl OpenDocuments {
    /// The files outside a file or a folder that name something in it, counting unsaved edits.
    pub fn users_of(&self, place: &ProjectPath) -> BTreeSet<ProjectPath> {
        self.users_of_any(std::slice::from_ref(place))
    }

    /// [`Self::users_of`] for several places at once.
    pub fn users_of_any(&self, places: &[ProjectPath]) -> BTreeSet<ProjectPath> {
        let is_within = |path: &ProjectPath| places.iter().any(|place| path.is_within(place));
        let index = references::index(self.files());
        let saved = index.into_iter().filter(|(path, _)| is_within(path)).flat_map(|(_, users)| users);
        let unsaved = self.scenes().all().iter().filter(|scene| scene.is_modified());
        let unsaved = unsaved.filter(|scene| !scene.tree().entities_naming(is_within).is_empty());
        saved.chain(unsaved.map(|scene| scene.path().clone())).filter(|user| !is_within(user)).collect()
    }

    /// [`Self::users_of`], with the scripts that name the file, and the scenes in other tabs that Undo or Redo could
    /// make use it.
    pub(super) fn all_that_may_need(&self, file: &ProjectPath) -> BTreeSet<ProjectPath> {
        let mut users = self.users_of(file);
        users.extend(self.scripts_broken_by(|path| (path != file).then(|| path.clone())));
        for scene in self.scenes().all() {
            if scene.path() != self.scene().path() && scene.path() != file && scene.has_ever_used(file) {
                users.insert(scene.path().clone());
            }
        }
        users
    }

    /// How often `user` names a file, on disk or with its unsaved edits, whichever is more.
    pub(super) fn count_mentions(&self, user: &ProjectPath, file: &ProjectPath) -> usize {
        let unsaved = self.scenes().get(user).map_or(0, |scene| scene.count_uses(file));
        unsaved.max(references::count_mentions(self.files(), user, file))
    }

    /// The scripts, saved or not, with a string that leads to a file now, and would not once each file is where
    /// `new_place` says. That gives `None` for a file that is removed.
    pub(super) fn scripts_broken_by(
        &self,
        new_place: impl Fn(&ProjectPath) -> Option<ProjectPath>,
    ) -> BTreeSet<ProjectPath> {
        let all = self.files().list();
        let unsaved = self.scripts().all().iter().filter(|script| script.is_modified());
        let unsaved = unsaved.map(|script| (script.path().clone(), script.text().to_owned()));
        let texts = script_texts(self.files()).chain(unsaved);
        texts.filter(|(path, text)| breaks_script(path, text, &all, &new_place)).map(|(path, _)| path).collect()
    }
}
