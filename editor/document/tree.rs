//! A scene's entities by id, and the few edits that all others are made of. Applying an edit yields its inverse.

use cuelight_runtime::Result;
use cuelight_runtime::format::{Addition, EntityDef, MAX_DEPTH, SceneDef, write_entities};
use cuelight_runtime::problem::Source;
use cuelight_runtime::schema::Id;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::sync::Arc;

/// A place among an entity's children.
#[derive(Clone, Debug, Default)]
pub struct Slot {
    /// Empty for the top level. It may be an address inside a prefab instance.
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
    /// Everything about an entity but its children.
    Replace(Id, Arc<EntityDef>),
    Reset(Box<Tree>),
}

#[derive(Clone)]
struct Node {
    /// Without children, added ones included.
    def: Arc<EntityDef>,
    parent: Id,
}

/// Cheap enough to copy for another thread: the entities themselves are shared.
#[derive(Clone, Default)]
pub struct Tree {
    pub source: Arc<Source>,
    /// The file left out some ids, which have been made up here.
    pub has_new_ids: bool,
    comments: Vec<String>,
    nodes: FxHashMap<Id, Node>,
    /// By the parent's address. No list is empty, and each id is a clone of its key in `nodes`.
    children: BTreeMap<Id, Vec<Id>>,
    /// The entities that have had children added inside them.
    hosts: FxHashSet<Id>,
}

/// The scene's own entity that an address is, or lies inside.
pub fn owner_of(address: &str) -> &str {
    address.split('/').next().unwrap_or_default()
}

impl Tree {
    pub fn new(mut scene: SceneDef) -> Self {
        let has_new_ids = scene.add_missing_ids();
        let mut tree = Self { has_new_ids, source: scene.source, comments: scene.comments, ..Self::default() };
        scene.entities.into_iter().for_each(|entity| tree.add(&Slot::default(), entity));
        tree
    }

    pub fn to_scene(&self) -> SceneDef {
        self.scene_of(self.children("").iter(), self.comments.clone())
    }

    /// The canonical text of its file.
    pub fn text(&self) -> String {
        write_entities(&self.comments, self.children("").iter().filter_map(|id| self.tidied(id)))
    }

    pub fn scene_of<'a>(&self, tops: impl Iterator<Item = &'a Id>, comments: Vec<String>) -> SceneDef {
        SceneDef { source: self.source.clone(), comments, entities: tops.filter_map(|id| self.tidied(id)).collect() }
    }

    fn tidied(&self, id: &str) -> Option<EntityDef> {
        let mut top = self.assemble(id)?;
        top.for_each(&mut |entity| {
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

    pub(super) fn defs_mut(&mut self) -> impl Iterator<Item = &mut EntityDef> {
        self.nodes.values_mut().map(|node| Arc::make_mut(&mut node.def))
    }

    pub fn children(&self, address: &str) -> &[Id] {
        self.children.get(address).map_or(&[], |ids| ids)
    }

    /// The children that have been added inside an instance, by the address of their parent.
    pub fn grafts(&self, id: &str) -> Vec<(&Id, &[Id])> {
        if !self.hosts.contains(id) {
            return Vec::new();
        }
        let prefix = Id::from(format!("{id}/"));
        let inside = self.children.range(prefix.clone()..).take_while(|(address, _)| address.starts_with(&*prefix));
        inside.map(|(address, ids)| (address, &ids[..])).collect()
    }

    fn all_children(&self, id: &str) -> impl Iterator<Item = &Id> {
        self.grafts(id).into_iter().flat_map(|(_, ids)| ids).chain(self.children(id))
    }

    pub fn slot_of(&self, id: &str) -> Option<Slot> {
        let parent = self.nodes.get(id)?.parent.clone();
        let before = self.children(&parent).get(self.index_in(&parent, id)? + 1).cloned();
        Some(Slot { parent, before })
    }

    /// Comparing addresses spares reading the text of every sibling's id.
    fn index_in(&self, parent: &str, id: &str) -> Option<usize> {
        let (id, _) = self.nodes.get_key_value(id)?;
        self.children(parent).iter().rposition(|it| Arc::ptr_eq(it, id))
    }

    /// An entity with its children, as a file holds it.
    pub fn assemble(&self, id: &str) -> Option<EntityDef> {
        let mut def = EntityDef::clone(self.get(id)?);
        let all = |ids: &[Id]| ids.iter().filter_map(|child| self.assemble(child)).collect();
        def.children = all(self.children(id));
        for (address, ids) in self.grafts(id) {
            addition_to(&mut def, &address[id.len() + 1..]).children = all(ids);
        }
        Some(def)
    }

    pub fn apply(&mut self, edit: Edit) -> Result<Edit> {
        let gone = || "that entity is no longer in the scene";
        Ok(match edit {
            Edit::Insert(slot, mut def) => {
                let mut is_new = true;
                def.for_each(&mut |it| is_new &= it.id.as_ref().is_some_and(|id| !self.nodes.contains_key(id)));
                let id = def.id.clone().filter(|_| is_new).ok_or("an entity with that id is in the scene already")?;
                self.check_slot(&slot, &id, height_of(&def))?;
                self.add(&slot, def);
                Edit::Remove(id)
            }
            Edit::Remove(id) => {
                let (slot, def) = self.slot_of(&id).zip(self.assemble(&id)).ok_or_else(gone)?;
                self.unlink(&id, &slot.parent);
                self.forget(&id);
                Edit::Insert(slot, def)
            }
            Edit::Move(id, slot) => {
                let old = self.slot_of(&id).ok_or_else(gone)?;
                self.check_slot(&slot, &id, self.height(&id))?;
                self.unlink(&id, &old.parent);
                self.link(&id, &slot);
                self.nodes.entry(id.clone()).and_modify(|node| node.parent = slot.parent);
                Edit::Move(id, old)
            }
            Edit::Replace(id, def) => {
                let old = std::mem::replace(&mut self.nodes.get_mut(&id).ok_or_else(gone)?.def, def);
                Edit::Replace(id, old)
            }
            Edit::Reset(tree) => Edit::Reset(Box::new(std::mem::replace(self, *tree))),
        })
    }

    fn check_slot(&self, slot: &Slot, id: &str, height: usize) -> Result {
        let (mut above, mut depth) = (owner_of(&slot.parent), 0);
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
            children.into_iter().for_each(|child| self.add(&slot, child));
        }
    }

    fn link(&mut self, id: &str, slot: &Slot) {
        let Some((id, _)) = self.nodes.get_key_value(id) else { return };
        let index = slot.before.as_ref().and_then(|next| self.index_in(&slot.parent, next));
        self.hosts.extend(slot.parent.split_once('/').map(|(owner, _)| owner.into()));
        let siblings = self.children.entry(slot.parent.clone()).or_default();
        siblings.insert(index.unwrap_or(siblings.len()), id.clone());
    }

    fn unlink(&mut self, id: &Id, parent: &Id) {
        let Some((index, siblings)) = self.index_in(parent, id).zip(self.children.get_mut(parent)) else { return };
        siblings.remove(index);
        if siblings.is_empty() {
            self.children.remove(parent);
        }
    }

    fn forget(&mut self, id: &Id) {
        let addresses: Vec<Id> = self.grafts(id).into_iter().map(|(address, _)| address).chain([id]).cloned().collect();
        for address in addresses {
            self.children.remove(&address).into_iter().flatten().for_each(|child| self.forget(&child));
        }
        self.nodes.remove(id);
    }
}

fn height_of(def: &EntityDef) -> usize {
    let added = def.instance.iter().flat_map(|instance| &instance.added).flat_map(|addition| &addition.children);
    1 + added.chain(&def.children).map(height_of).max().unwrap_or(0)
}

/// What an instance adds to one of its prefab's entities, made empty if need be.
pub fn addition_to<'a>(def: &'a mut EntityDef, target: &str) -> &'a mut Addition {
    let (offset, added) = (def.offset, &mut def.differences().added);
    let index = added.iter().position(|it| *it.target == *target).unwrap_or_else(|| {
        added.push(Addition { offset, target: target.into(), components: Vec::new(), children: Vec::new() });
        added.len() - 1
    });
    &mut added[index]
}
