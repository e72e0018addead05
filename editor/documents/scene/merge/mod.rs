//! Merges two branches' versions of a scene with the version that they began from: by id, and field by field.

mod conflicts;
mod entity;
mod flat;
mod order;
mod tree;
mod values;

use super::entity_edits::redirect_references;
use super::tree::{addition_to, owner_of, with_owner};
use cuelight_runtime::base::Result;
use cuelight_runtime::scene::{ComponentDef, EntityDef, Instance, Override, Removal, SceneDef, write_scene};
use cuelight_runtime::schema::Id;
use flat::{Flat, Key, Place, is_stand_in};
use rustc_hash::FxHashMap;
use tree::MergedTree;

pub struct MergedScene {
    /// The canonical text, with git's markers around each conflict.
    pub text: String,
    /// The line of each conflict's marker, and a sentence that names its entity and its field.
    pub conflicts: Vec<(u32, String)>,
}

/// Fails if the entities of a base without ids cannot be told apart.
pub fn merge_scenes(base: SceneDef, ours: SceneDef, theirs: SceneDef) -> Result<MergedScene> {
    let base = Flat::new(base, None, "")?;
    let ours = Flat::new(ours, Some(&base), "ours")?;
    let theirs = Flat::new(theirs, Some(&base), "theirs")?;
    let mut tree = MergedTree::new([&base, &ours, &theirs]);
    let children = order_children(&mut tree);
    let mut scene = SceneDef {
        comments: values::merge_sets(tree.versions.map(|version| &version.comments[..])),
        entities: assemble_children(&tree, &children, &Key::default()).into_iter().flat_map(|(_, list)| list).collect(),
        ..SceneDef::default()
    };

    // Where both sides have given an entity its first id, ours counts.
    let renamed: FxHashMap<&str, &Id> =
        theirs.given_ids.iter().filter_map(|(key, id)| Some((&**id, ours.given_ids.get(key)?))).collect();
    let mut new_address =
        |address: &Id| Some(renamed.get(owner_of(address)).map_or(address.clone(), |id| with_owner(address, id)));
    scene.for_each_entity(&mut |entity| redirect_references(entity, &mut new_address));

    let (text, conflicts) = tree.conflicts.mark(&write_scene(&scene), |key| tree.path_of(key));
    Ok(MergedScene { text, conflicts })
}

/// Each parent's children, by the part of its prefab or model that they have been added to.
type Children = FxHashMap<Key, Vec<(Option<Id>, Vec<Key>)>>;

fn order_children(tree: &mut MergedTree) -> Children {
    let mut children = Children::default();
    for Place { parent, target } in tree.nodes.values().map(|node| &node.place) {
        let lists = children.entry(parent.clone()).or_default();
        if lists.iter().all(|(other, _)| other != target) {
            lists.push((target.clone(), Vec::new()));
        }
    }
    for (parent, lists) in &mut children {
        for (target, keys) in lists {
            let place = Place { parent: parent.clone(), target: target.clone() };
            let versions = tree.versions.map(|version| version.children(&place));
            let order = order::merge_order(versions, |key| tree.nodes.get(key).is_some_and(|node| node.place == place));
            for key in &order.disputed {
                let deed = |siblings: &[Key]| match siblings.iter().take_while(|other| *other != key).last() {
                    Some(before) => format!("has it after `{}` in order", tree.name_of(before)),
                    None => "has it first in order".to_owned(),
                };
                tree.note(key, [deed(versions[1]), deed(versions[2])], entity::AS_OURS);
            }
            *keys = order.merged;
        }
    }
    children
}

fn id_of(tree: &MergedTree, key: &Key) -> Option<Id> {
    if !is_stand_in(key) {
        return Some(key.clone());
    }
    tree.versions.iter().find_map(|version| version.given_ids.get(key)).cloned()
}

fn assemble_children(tree: &MergedTree, children: &Children, parent: &Key) -> Vec<(Option<Id>, Vec<EntityDef>)> {
    let assemble_all = |keys: &[Key]| keys.iter().map(|key| assemble(tree, children, key)).collect();
    children.get(parent).into_iter().flatten().map(|(target, keys)| (target.clone(), assemble_all(keys))).collect()
}

fn assemble(tree: &MergedTree, children: &Children, key: &Key) -> EntityDef {
    let content = tree.nodes[key].content.clone();
    let overridden = |((target, component, field), value)| Override { offset: 0, target, component, field, value };
    let removal = |(target, component)| Removal { offset: 0, target, component };
    let mut def = EntityDef {
        id: id_of(tree, key),
        comments: content.comments,
        fields: content.fields,
        instance: Some(Box::new(Instance {
            prefab: content.prefab,
            overrides: content.overrides.into_iter().map(overridden).collect(),
            removed: content.removed.into_iter().map(removal).collect(),
            added: Vec::new(),
        })),
        ..EntityDef::default()
    };
    for part in content.components {
        let component = ComponentDef { id: id_of(tree, &part.key), offset: 0, kind: part.kind, fields: part.fields };
        match &part.target {
            Some(target) => addition_to(&mut def, target).components.push(component),
            None => def.components.push(component),
        }
    }
    for (target, list) in assemble_children(tree, children, key) {
        match target {
            Some(target) => addition_to(&mut def, &target).children = list,
            None => def.children = list,
        }
    }
    def.differences().added.sort_by(|a, b| a.target.cmp(&b.target));
    def.instance.take_if(|instance| instance.is_empty());
    def
}
