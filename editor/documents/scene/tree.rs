//! A scene's entities by id, and the few edits that all others are made of. Applying an edit yields its inverse.

use cuelight_runtime::Result;
use cuelight_runtime::base::Source;
use cuelight_runtime::scene::{Addition, EntityDef, SceneDef, write_entities};
use cuelight_runtime::schema::Id;
use cuelight_runtime::world::MAX_DEPTH;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::sync::Arc;

pub(super) const GONE: &str = "that entity is no longer in the scene";

/// A place among an entity's children.
#[derive(Clone, Debug, Default)]
pub struct Slot {
    /// The parent's id, or an address inside a prefab instance. It is empty for the top level.
    pub parent: Id,
    /// The next sibling. With none, the place is last.
    pub before: Option<Id>,
}

#[derive(Clone)]
pub enum Edit {
    /// The entity comes with its children, and all of them have ids.
    Insert(Slot, EntityDef),
    Remove(Id),
    Move(Id, Slot),
    /// Replaces everything about an entity but its children.
    Replace(Id, Arc<EntityDef>),
    /// Replaces the whole tree.
    Reset(Box<Tree>),
}

#[derive(Clone)]
struct Node {
    /// The entity without its children, and without those that it adds inside its instance.
    def: Arc<EntityDef>,
    parent: Id,
}

/// A tree is cheap enough to copy for another thread, since copies share the entities themselves.
#[derive(Clone, Default)]
pub struct Tree {
    pub(super) source: Arc<Source>,
    /// Whether the file left out some ids, which have been made up here.
    pub(super) has_new_ids: bool,
    comments: Vec<String>,
    nodes: FxHashMap<Id, Node>,
    /// The children of each parent's address. No list is empty, and each id shares its memory with its key in `nodes`.
    children: BTreeMap<Id, Vec<Id>>,
    /// The instances that have had children added inside them.
    extended_instances: FxHashSet<Id>,
}

/// The id of the scene's own entity that an address names, or lies inside.
pub fn owner_of(address: &str) -> &str {
    address.split('/').next().unwrap_or_default()
}

/// The rest of an address after [`owner_of`]: the target inside an instance, or nothing for the owner itself.
pub(super) fn target_of(address: &str) -> &str {
    address.split_once('/').map_or("", |(_, target)| target)
}

/// The same place inside another owner.
pub(super) fn with_owner(address: &str, owner: &str) -> Id {
    format!("{owner}{}", &address[owner_of(address).len()..]).into()
}

impl Tree {
    pub fn new(mut scene: SceneDef) -> Self {
        let has_new_ids = scene.add_missing_ids();
        let mut tree = Self { has_new_ids, source: scene.source, comments: scene.comments, ..Self::default() };
        for entity in scene.entities {
            tree.add(&Slot::default(), entity);
        }
        tree
    }

    pub fn to_scene(&self) -> SceneDef {
        self.scene_of(self.children("").iter(), self.comments.clone())
    }

    /// The canonical text of the scene's file.
    pub fn text(&self) -> String {
        write_entities(&self.comments, self.children("").iter().filter_map(|id| self.canonical(id)))
    }

    pub fn scene_of<'a>(&self, tops: impl Iterator<Item = &'a Id>, comments: Vec<String>) -> SceneDef {
        SceneDef { source: self.source.clone(), comments, entities: tops.filter_map(|id| self.canonical(id)).collect() }
    }

    /// [`Self::assemble`], with additions sorted and empty ones left out.
    fn canonical(&self, id: &str) -> Option<EntityDef> {
        let mut top = self.assemble(id)?;
        top.visit_subtree(&mut |entity| {
            if let Some(instance) = &mut entity.instance {
                instance.added.retain(|it| !it.components.is_empty() || !it.children.is_empty());
                instance.added.sort_by(|a, b| a.target.cmp(&b.target));
            }
            entity.instance.take_if(|instance| instance.is_empty());
        });
        Some(top)
    }

    pub fn get(&self, id: &str) -> Option<&Arc<EntityDef>> {
        self.nodes.get(id).map(|node| &node.def)
    }

    pub(super) fn entity_count(&self) -> usize {
        self.nodes.len()
    }

    pub(super) fn defs_mut(&mut self) -> impl Iterator<Item = &mut EntityDef> {
        self.nodes.values_mut().map(|node| Arc::make_mut(&mut node.def))
    }

    pub fn children(&self, address: &str) -> &[Id] {
        self.children.get(address).map_or(&[], |ids| ids)
    }

    /// The children that have been added inside an instance, by the address of their parent.
    pub fn added_children(&self, id: &str) -> Vec<(&Id, &[Id])> {
        if !self.extended_instances.contains(id) {
            return Vec::new();
        }
        let prefix = Id::from(format!("{id}/"));
        let inside = self.children.range(prefix.clone()..).take_while(|(address, _)| address.starts_with(&*prefix));
        inside.map(|(address, ids)| (address, &ids[..])).collect()
    }

    fn all_children(&self, id: &str) -> impl Iterator<Item = &Id> {
        self.added_children(id).into_iter().flat_map(|(_, ids)| ids).chain(self.children(id))
    }

    pub fn slot_of(&self, id: &str) -> Option<Slot> {
        let parent = self.nodes.get(id)?.parent.clone();
        let before = self.children(&parent).get(self.index_in(&parent, id)? + 1).cloned();
        Some(Slot { parent, before })
    }

    /// Compares pointers, which spares reading the text of every sibling's id.
    fn index_in(&self, parent: &str, id: &str) -> Option<usize> {
        let (id, _) = self.nodes.get_key_value(id)?;
        self.children(parent).iter().rposition(|it| Arc::ptr_eq(it, id))
    }

    /// An entity with its children, as a file holds it.
    pub fn assemble(&self, id: &str) -> Option<EntityDef> {
        let mut def = EntityDef::clone(self.get(id)?);
        let all = |ids: &[Id]| ids.iter().filter_map(|child| self.assemble(child)).collect();
        def.children = all(self.children(id));
        for (address, ids) in self.added_children(id) {
            addition_to(&mut def, &address[id.len() + 1..]).children = all(ids);
        }
        Some(def)
    }

    pub fn apply(&mut self, edit: Edit) -> Result<Edit> {
        Ok(match edit {
            Edit::Insert(slot, mut def) => {
                let mut is_new = true;
                def.visit_subtree(&mut |it| is_new &= it.id.as_ref().is_some_and(|id| !self.nodes.contains_key(id)));
                if !is_new {
                    return Err("an entity with that id is in the scene already".into());
                }
                let id = def.id.clone().unwrap_or_default();
                self.check_slot(&slot, &id, height_of(&def))?;
                self.add(&slot, def);
                Edit::Remove(id)
            }
            Edit::Remove(id) => {
                let slot = self.slot_of(&id).ok_or(GONE)?;
                let def = self.assemble(&id).ok_or(GONE)?;
                self.unlink(&id, &slot.parent);
                self.remove_subtree(&id);
                Edit::Insert(slot, def)
            }
            Edit::Move(id, slot) => {
                let old = self.slot_of(&id).ok_or(GONE)?;
                self.check_slot(&slot, &id, self.height(&id))?;
                self.unlink(&id, &old.parent);
                self.link(&id, &slot);
                if let Some(node) = self.nodes.get_mut(&id) {
                    node.parent = slot.parent;
                }
                Edit::Move(id, old)
            }
            Edit::Replace(id, def) => {
                let old = std::mem::replace(&mut self.nodes.get_mut(&id).ok_or(GONE)?.def, def);
                Edit::Replace(id, old)
            }
            Edit::Reset(tree) => Edit::Reset(Box::new(std::mem::replace(self, *tree))),
        })
    }

    fn check_slot(&self, slot: &Slot, id: &str, height: usize) -> Result {
        let mut above = owner_of(&slot.parent);
        let mut depth = 0;
        while !above.is_empty() {
            if above == id {
                return Err("an entity cannot go under itself or one of its descendants".into());
            }
            above = owner_of(&self.nodes.get(above).ok_or("that parent is no longer in the scene")?.parent);
            depth += 1;
        }
        if depth + height > MAX_DEPTH {
            return Err(format!("the tree would be more than {MAX_DEPTH} deep; choose a parent nearer the top").into());
        }
        Ok(())
    }

    fn height(&self, id: &str) -> usize {
        1 + self.all_children(id).map(|child| self.height(child)).max().unwrap_or(0)
    }

    fn add(&mut self, slot: &Slot, mut def: EntityDef) {
        let id = def.id.clone().unwrap_or_default();
        let mut families = vec![(id.clone(), std::mem::take(&mut def.children))];
        for addition in def.instance.iter_mut().flat_map(|instance| &mut instance.added) {
            families.push((format!("{id}/{}", addition.target).into(), std::mem::take(&mut addition.children)));
        }
        self.nodes.insert(id.clone(), Node { def: Arc::new(def), parent: slot.parent.clone() });
        self.link(&id, slot);
        for (parent, children) in families {
            let slot = Slot { parent, before: None };
            for child in children {
                self.add(&slot, child);
            }
        }
    }

    fn link(&mut self, id: &str, slot: &Slot) {
        let Some((id, _)) = self.nodes.get_key_value(id) else { return };
        let index = slot.before.as_ref().and_then(|next| self.index_in(&slot.parent, next));
        if let Some((owner, _)) = slot.parent.split_once('/') {
            self.extended_instances.insert(owner.into());
        }
        let siblings = self.children.entry(slot.parent.clone()).or_default();
        siblings.insert(index.unwrap_or(siblings.len()), id.clone());
    }

    fn unlink(&mut self, id: &Id, parent: &Id) {
        let Some(index) = self.index_in(parent, id) else { return };
        let Some(siblings) = self.children.get_mut(parent) else { return };
        siblings.remove(index);
        if siblings.is_empty() {
            self.children.remove(parent);
        }
    }

    fn remove_subtree(&mut self, id: &Id) {
        let addresses: Vec<Id> =
            self.added_children(id).into_iter().map(|(address, _)| address).chain([id]).cloned().collect();
        for address in addresses {
            for child in self.children.remove(&address).unwrap_or_default() {
                self.remove_subtree(&child);
            }
        }
        self.nodes.remove(id);
    }
}

fn height_of(def: &EntityDef) -> usize {
    let added = def.instance.iter().flat_map(|instance| &instance.added).flat_map(|addition| &addition.children);
    1 + added.chain(&def.children).map(height_of).max().unwrap_or(0)
}

/// What an instance adds to one of its prefab's entities, which is created if it adds nothing yet.
pub fn addition_to<'a>(def: &'a mut EntityDef, target: &str) -> &'a mut Addition {
    let offset = def.offset;
    let added = &mut def.differences().added;
    let index = added.iter().position(|it| *it.target == *target).unwrap_or_else(|| {
        added.push(Addition { offset, target: target.into(), components: Vec::new(), children: Vec::new() });
        added.len() - 1
    });
    &mut added[index]
}
