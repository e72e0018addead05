//! The components that entities have.

use super::{ComponentKey, EntityKey, Origin, Part, REMEMBERED_DEAD, World};
use crate::base::{Code, Error, PackedKey, Problem, Result};
use crate::components::{Component, ComponentType, Indexed};
use crate::schema::Id;
use rustc_hash::FxHashSet;

/// A component, as it is attached to an entity.
pub struct Attached {
    pub entity: EntityKey,
    pub id: Option<Id>,
    pub data: Component,
    /// Where the component was written in its file, or `None` if a script made it.
    pub origin: Option<Origin>,
    pub destroyed: bool,
}

impl std::ops::Index<ComponentKey> for World {
    type Output = Attached;
    fn index(&self, key: ComponentKey) -> &Attached {
        &self.components[key]
    }
}

impl World {
    pub fn attach(
        &mut self,
        entity: EntityKey,
        id: Option<Id>,
        data: Component,
        origin: Option<Origin>,
    ) -> ComponentKey {
        self.entities[entity].physical |= data.is_physical();
        self.transforms[entity].has_dependents |= data.is_physical();
        let key = self.components.insert(Attached { entity, id, data, origin, destroyed: false });
        self.is_out_of_handles |= !key.fits_in_handle();
        self.entities[entity].components.push(key);
        self.index_component(key);
        self.outline_revision += 1;
        self.component_changed(key);
        key
    }

    fn index_component(&mut self, key: ComponentKey) {
        let data = &self.components[key].data;
        if data.is_indexed() {
            self.indexed.entry(data.kind()).or_default().insert(key);
        }
    }

    fn unindex_component(&mut self, key: ComponentKey, kind: &str) {
        if let Some(of_kind) = self.indexed.get_mut(kind)
            && of_kind.remove(&key)
            && of_kind.is_empty()
        {
            self.indexed.remove(kind);
        }
    }

    pub fn component(&self, key: ComponentKey) -> Option<&Attached> {
        self.components.get(key)
    }

    /// The component, if it can still be read.
    pub fn readable_component(&self, key: ComponentKey) -> Result<&Attached> {
        self.component(key).ok_or_else(|| {
            let entity = self.dead_components.iter().find(|(dead, _)| *dead == key).map(|&(_, entity)| entity);
            match self.alive(entity.unwrap_or_default()) {
                Ok(it) => Error::new(format!(
                    "this component of `{}` was destroyed; check `isDestroyed` before using it",
                    it.name
                )),
                Err(error) => error,
            }
        })
    }

    /// An error at a part of a component in its file. A component that a script made is blamed on its entity's path.
    pub fn problem_at(&self, key: ComponentKey, part: Part, code: Code, message: impl std::fmt::Display) -> Problem {
        match &self[key].origin {
            Some(origin) => origin.problem(part, code, message),
            None => Problem::error(code, self.path(self[key].entity), message),
        }
    }

    /// Changes a component, and lets physics know.
    pub fn change<T>(&mut self, key: ComponentKey, change: impl FnOnce(&mut Attached) -> T) -> T {
        let kind = self.components[key].data.kind();
        let result = change(&mut self.components[key]);
        if self.components[key].data.kind() != kind {
            self.unindex_component(key, kind);
            self.index_component(key);
        }
        self.component_changed(key);
        result
    }

    /// Changes a component without telling physics. It suits physics itself, and components that physics ignores.
    pub fn data_mut<T: ComponentType>(&mut self, key: ComponentKey) -> Option<&mut T> {
        self.note_change(self.components.get(key)?.entity);
        T::of_mut(&mut self.components[key].data)
    }

    fn component_changed(&mut self, key: ComponentKey) {
        let Attached { entity, data, .. } = &self.components[key];
        // Convex and mesh colliders take their form from the mesh.
        if data.is_physical()
            || self.entities[*entity].physical
                && matches!(data, Component::Mesh(_) | Component::Block(_) | Component::Model(_))
        {
            self.physics_changes.rebuilt.push(*entity);
        }
        self.note_component(*entity, matches!(data, Component::Model(_)));
    }

    /// Journals a change to one of an entity's components. A Model decides how its parts are drawn, so a change to one
    /// is a change to the whole subtree.
    fn note_component(&mut self, entity: EntityKey, is_model: bool) {
        if is_model { self.note_subtree(entity) } else { self.note_change(entity) }
    }

    pub fn free_component(&mut self, key: ComponentKey) {
        if let Some(entity) = self.remove_component(key).and_then(|entity| self.entities.get_mut(entity)) {
            entity.components.retain(|other| *other != key);
        }
    }

    /// Frees a component and returns its entity, from whose list the caller must take it.
    pub(super) fn remove_component(&mut self, key: ComponentKey) -> Option<EntityKey> {
        let component = super::freeing::vacate(&mut self.components, key)?;
        self.dead_components.push_front((key, component.entity));
        self.dead_components.truncate(REMEMBERED_DEAD);
        if self.entities.contains_key(component.entity) {
            self.note_component(component.entity, matches!(component.data, Component::Model(_)));
        }
        self.unindex_component(key, component.data.kind());
        self.outline_revision += 1;
        Some(component.entity)
    }

    /// An entity's components of one type, less the destroyed ones.
    pub fn components_of<'a, T: ComponentType + 'a>(
        &'a self,
        key: EntityKey,
    ) -> impl Iterator<Item = (ComponentKey, &'a T)> {
        let keys = self.get(key).map_or(&[][..], |entity| &entity.components);
        keys.iter().filter(|&&key| !self[key].destroyed).filter_map(|&key| Some((key, T::of(&self[key].data)?)))
    }

    /// Whether a component or its entity has been destroyed.
    pub fn is_component_destroyed(&self, key: ComponentKey) -> bool {
        self.component(key).is_none_or(|it| it.destroyed || self.is_destroyed(it.entity))
    }

    /// Whether a component is enabled, on an entity that is active in the hierarchy.
    pub fn is_in_effect(&self, key: ComponentKey) -> bool {
        self.component(key).is_some_and(|it| !it.destroyed && it.data.is_enabled() && self[it.entity].in_play)
    }

    /// An entity's components of one type that are in effect.
    pub fn in_effect<'a, T: ComponentType + 'a>(
        &'a self,
        key: EntityKey,
    ) -> impl Iterator<Item = (ComponentKey, &'a T)> {
        self.components_of(key).filter(|(key, _)| self.is_in_effect(*key))
    }

    /// The components of the indexed kinds that pass a test, in no order. A crowd of another kind costs nothing.
    fn of_kinds(&self, test: impl Fn(&Component) -> bool) -> impl Iterator<Item = ComponentKey> {
        let passes =
            move |keys: &&FxHashSet<ComponentKey>| keys.iter().next().is_some_and(|&key| test(&self[key].data));
        self.indexed.values().filter(passes).flatten().copied()
    }

    /// The components of those kinds that are in effect, in tree order.
    fn indexed(&self, test: impl Fn(&Component) -> bool) -> Vec<ComponentKey> {
        self.in_tree_order(&test, |key| self.is_in_effect(key))
    }

    /// [`Self::keys_of`] with the disabled ones too. The list holds for as long as the outline's revision does.
    pub fn keys_even_if_disabled<T: Indexed>(&self) -> Vec<ComponentKey> {
        self.in_tree_order(&|it: &Component| T::of(it).is_some(), |key| self[self[key].entity].in_play)
    }

    fn in_tree_order(
        &self,
        test: &impl Fn(&Component) -> bool,
        counts: impl Fn(ComponentKey) -> bool,
    ) -> Vec<ComponentKey> {
        let is_wanted = |&key: &ComponentKey| test(&self[key].data) && counts(key);
        let mut found: Vec<_> = self.of_kinds(test).filter(|&key| counts(key)).collect();
        found.sort_by(|&a, &b| self.tree_order(self[a].entity, self[b].entity));
        for same_entity in found.chunk_by_mut(|&a, &b| self[a].entity == self[b].entity) {
            if same_entity.len() > 1 {
                let in_order = self[self[same_entity[0]].entity].components.iter().copied().filter(is_wanted);
                for (place, key) in same_entity.iter_mut().zip(in_order) {
                    *place = key;
                }
            }
        }
        found
    }

    /// Components in tree order, and those of one entity in their order on it.
    pub fn component_order(&self, a: ComponentKey, b: ComponentKey) -> std::cmp::Ordering {
        let place = |key: ComponentKey| self[self[key].entity].components.iter().position(|&it| it == key);
        self.tree_order(self[a].entity, self[b].entity).then_with(|| place(a).cmp(&place(b)))
    }

    /// The components of the game's UI that are in effect, in tree order.
    pub fn ui_components(&self) -> Vec<ComponentKey> {
        self.indexed(Component::is_ui)
    }

    /// Every component of one kind that is in effect, in tree order.
    pub fn every<T: Indexed>(&self) -> Vec<(ComponentKey, &T)> {
        self.keys_of::<T>().into_iter().filter_map(|key| Some((key, T::of(&self[key].data)?))).collect()
    }

    /// The keys of [`Self::every`], for a caller that changes the world as it goes.
    pub fn keys_of<T: Indexed>(&self) -> Vec<ComponentKey> {
        self.indexed(|it| T::of(it).is_some())
    }

    /// Whether any component of one kind is in effect.
    pub fn has_any<T: Indexed>(&self) -> bool {
        self.of_kinds(|it| T::of(it).is_some()).any(|key| self.is_in_effect(key))
    }

    /// The cameras that are in effect, in the order of drawing.
    pub fn cameras(&self) -> Vec<ComponentKey> {
        let mut cameras = self.every::<crate::components::Camera>();
        cameras.sort_by(|a, b| a.1.order.total_cmp(&b.1.order));
        cameras.into_iter().map(|(key, _)| key).collect()
    }
}
