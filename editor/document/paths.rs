//! Following files that have moved. The history follows too, so that undoing never brings an old path back.

use super::{Document, Edit, Tree};
use crate::assets::references::{Moves, PLAIN_FIELDS, Rewrite, rewrite_ron};
use cuelight_runtime::files::normalize;
use cuelight_runtime::format::EntityDef;
use cuelight_runtime::problem::Source;
use cuelight_runtime::schema::Value;
use std::sync::Arc;

fn rewrite_text(text: &mut String, rewrite: Rewrite) {
    normalize(text)
        .ok()
        .filter(|path| path.contains('.'))
        .and_then(|path| rewrite(&path))
        .into_iter()
        .for_each(|new| *text = new);
}

fn rewrite_value(value: &mut Value, rewrite: Rewrite) {
    match value {
        Value::Text(text) | Value::Asset(text) => rewrite_text(text, rewrite),
        Value::Raw(text) => *text = rewrite_ron(text, rewrite),
        Value::List(items) => items.iter_mut().for_each(|item| rewrite_value(item, rewrite)),
        Value::Map(fields) | Value::Record(fields) | Value::Variant(_, Some(fields)) => {
            fields.iter_mut().for_each(|it| rewrite_value(&mut it.1, rewrite))
        }
        _ => {}
    }
}

/// Without its children.
pub fn rewrite_entity(def: &mut EntityDef, rewrite: Rewrite) {
    let mut components: Vec<_> = def.components.iter_mut().collect();
    if let Some(instance) = &mut def.instance {
        rewrite_text(&mut instance.prefab, rewrite);
        instance.overrides.iter_mut().for_each(|it| rewrite_value(&mut it.value, rewrite));
        components.extend(instance.added.iter_mut().flat_map(|it| &mut it.components));
    }
    let fields = components.into_iter().flat_map(|it| &mut it.fields);
    fields.filter(|(name, _)| !PLAIN_FIELDS.contains(&&**name)).for_each(|(_, value)| rewrite_value(value, rewrite));
}

impl Document {
    /// Whether it names a file, saved or not.
    pub fn uses(&self, is_meant: impl Fn(&str) -> bool) -> bool {
        let mut is_used = false;
        self.tree.to_scene().for_each_entity(&mut |def| {
            rewrite_entity(def, &mut |path| {
                is_used |= is_meant(path);
                None
            })
        });
        is_used
    }

    /// Its file has had the same done to it.
    pub fn follow_moves(&mut self, moves: &Moves) {
        self.end_gesture();
        let (rewrite, path) =
            (&mut |path: &str| moves.get(path).cloned(), moves.get(&self.path).unwrap_or(&self.path).clone());
        let rewrite_tree = |tree: &mut Tree, rewrite: Rewrite| {
            tree.source = Source::new(&path, rewrite_ron(&tree.source.text, rewrite));
            tree.defs_mut().for_each(|def| rewrite_entity(def, rewrite));
        };
        rewrite_tree(&mut self.tree, rewrite);
        for edit in self.history.edits_mut() {
            match edit {
                Edit::Insert(_, def) => def.for_each(&mut |def| rewrite_entity(def, rewrite)),
                Edit::Replace(_, def) => rewrite_entity(Arc::make_mut(def), rewrite),
                Edit::Reset(tree) => rewrite_tree(tree, rewrite),
                Edit::Remove(_) | Edit::Move(..) => {}
            }
        }
        (self.on_disk, self.path) = (self.on_disk.as_ref().map(|text| rewrite_ron(text, rewrite)), path);
        self.preview = super::Preview::new(self.art().clone());
        self.rebuild_preview();
    }
}
