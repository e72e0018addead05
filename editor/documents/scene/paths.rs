//! The paths by which a scene names other files.

use super::preview::Preview;
use super::{Edit, Scene, SceneChange, SceneDocument, Tree};
use crate::documents::{Direction, History};
use crate::project::references::Moves;
use cuelight_runtime::base::{ProjectPath, Source};
use cuelight_runtime::scene::EntityDef;
use cuelight_runtime::scene::paths::{Rewrite, rewrite_entity, rewrite_ron};
use cuelight_runtime::schema::Id;
use std::sync::Arc;

/// How often these entities and those under them name a file that is `place` or lies in it.
fn count_uses(entities: Vec<EntityDef>, place: &ProjectPath) -> usize {
    let mut count = 0;
    for mut top in entities {
        top.visit_subtree(&mut |def| {
            rewrite_entity(def, &mut |path| {
                count += usize::from(path.is_within(place));
                None
            })
        });
    }
    count
}

impl Tree {
    /// The entities that name a file which passes `is_meant`, in tree order.
    pub fn entities_naming(&self, is_meant: impl Fn(&ProjectPath) -> bool) -> Vec<Id> {
        let mut found = Vec::new();
        self.to_scene().for_each_entity(&mut |def| {
            let mut is_named = false;
            rewrite_entity(def, &mut |path| {
                is_named |= is_meant(path);
                None
            });
            if is_named {
                found.extend(def.id.clone());
            }
        });
        found
    }
}

impl Scene {
    /// How often the scene names a file that is `place` or lies in it, counting unsaved edits.
    pub fn count_uses(&self, place: &ProjectPath) -> usize {
        count_uses(self.tree.to_scene().entities, place)
    }
}

impl SceneDocument {
    /// Whether the scene names the file, or does in a state that Undo or Redo can reach.
    pub fn has_ever_used(&self, file: &ProjectPath) -> bool {
        let steps = self.history.steps(Direction::Undo).iter().chain(self.history.steps(Direction::Redo));
        let brings_use = |edit: &Edit| {
            let entities = match edit {
                Edit::Insert(_, def) => vec![def.clone()],
                Edit::Replace(_, def) => vec![EntityDef::clone(def)],
                Edit::Reset(tree) => tree.to_scene().entities,
                Edit::Remove(_) | Edit::Move(..) => Vec::new(),
            };
            count_uses(entities, file) > 0
        };
        self.count_uses(file) > 0 || steps.flat_map(|step| &step.change.edits).any(brings_use)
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
