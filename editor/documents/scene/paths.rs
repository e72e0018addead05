//! The paths by which a scene names other files.

use super::preview::Preview;
use super::{Edit, Scene, SceneChange, Tree};
use crate::documents::History;
use crate::project::references::Moves;
use cuelight_runtime::base::{ProjectPath, Source};
use cuelight_runtime::scene::paths::{Rewrite, rewrite_entity, rewrite_ron};
use std::sync::Arc;

impl Scene {
    /// Whether the scene names a file that is `place` or lies in it, counting unsaved edits.
    pub fn uses(&self, place: &ProjectPath) -> bool {
        let mut is_used = false;
        self.tree.to_scene().for_each_entity(&mut |def| {
            rewrite_entity(def, &mut |path| {
                is_used |= path.is_within(place);
                None
            })
        });
        is_used
    }
}

/// The history follows too, so that undoing never brings an old path back.
pub(super) fn follow_moves(scene: &mut Scene, path: &ProjectPath, moves: &Moves, history: &mut History<SceneChange>) {
    let rewrite = &mut |old: &ProjectPath| moves.get(old).cloned();
    rewrite_tree(&mut scene.tree, path, rewrite);
    for edit in history.changes_mut().flat_map(|change| &mut change.edits) {
        match edit {
            Edit::Insert(_, def) => def.visit_subtree(&mut |def| rewrite_entity(def, rewrite)),
            Edit::Replace(_, def) => rewrite_entity(Arc::make_mut(def), rewrite),
            Edit::Reset(tree) => rewrite_tree(tree, path, rewrite),
            Edit::Remove(_) | Edit::Move(..) => {}
        }
    }
    scene.preview = Preview::new(scene.assets().clone());
    scene.rebuild_preview();
}

fn rewrite_tree(tree: &mut Tree, path: &ProjectPath, rewrite: Rewrite) {
    tree.source = Source::new(path, rewrite_ron(path, &tree.source.text, rewrite));
    for def in tree.defs_mut() {
        rewrite_entity(def, rewrite);
    }
}
