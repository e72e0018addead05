//! Expands prefab instances and models into their entities, and applies the differences that a scene has stored.

use super::{
    Blueprint, ComponentDef, EntityDef, Instance, Library, MAX_DEPTH, Override, Planned, PlannedComponent, SceneDef,
};
use crate::components::{Component, ComponentInfo, ComponentType, Model};
use crate::problem::{Error, Place, Problem, Result, Source};
use crate::schema::{EntityRef, Id, Record, Value, store};
use rustc_hash::FxHashMap;
use std::sync::Arc;

pub const CYCLE: &str = "a prefab cannot contain itself";
const MAX_ENTITIES: usize = 2_000_000;
const MAX_PREFAB_NESTING: usize = 64;

/// The file being expanded, and the address of the instance that it is being expanded for.
#[derive(Clone, Copy)]
struct Scope<'a> {
    source: &'a Arc<Source>,
    prefix: &'a str,
}

impl Scope<'_> {
    fn address(self, id: &Id) -> Id {
        if self.prefix.is_empty() { id.clone() } else { format!("{}/{id}", self.prefix).into() }
    }

    fn place(self, offset: usize) -> Place {
        Place { source: self.source.clone(), offset }
    }

    /// The value, with its references made to hold outside this file.
    fn value(self, value: &Value) -> Value {
        let mut value = value.clone();
        value.map_entities(&mut |reference| match reference {
            EntityRef::Address(address) => Some(EntityRef::Address(self.address(address))),
            EntityRef::Live(_) => None,
        });
        value
    }
}

struct Expansion<'a> {
    library: &'a mut Library,
    out: Blueprint,
    /// The files being expanded, outermost first.
    open: Vec<String>,
    /// By the entity that has the Model.
    models: FxHashMap<usize, Grown>,
    /// Of prefabs, by their paths.
    sizes: FxHashMap<String, usize>,
}

fn too_many() -> String {
    format!("with its prefabs, the scene has more than {MAX_ENTITIES} entities; split it")
}

struct Grown {
    source: String,
    /// What its nodes' addresses begin with.
    base: Id,
    nodes: std::ops::Range<usize>,
    is_missing: bool,
}

pub(super) fn expand(
    library: &mut Library,
    entities: &[EntityDef],
    source: &Arc<Source>,
) -> Result<Blueprint, Problem> {
    let mut expansion = Expansion {
        library,
        out: Blueprint { entities: Vec::with_capacity(entities.len()), ..Blueprint::default() },
        open: vec![source.path.clone()],
        models: FxHashMap::default(),
        sizes: FxHashMap::default(),
    };
    entities.iter().try_for_each(|entity| expansion.entity(entity, None, Scope { source, prefix: "" }).map(drop))?;
    let Expansion { library, mut out, .. } = expansion;
    let components = out.entities.iter().filter(|it| !it.removed).flat_map(|it| &it.components);
    let problems: Vec<Problem> = components.flat_map(|it| library.art.problems_of(&it.data)).collect();
    problems.into_iter().for_each(|problem| out.report(problem));
    Ok(out)
}

impl Expansion<'_> {
    fn entity(&mut self, def: &EntityDef, parent: Option<usize>, scope: Scope) -> Result<usize, Problem> {
        let address = def.id.as_ref().map(|id| scope.address(id));
        let has_parts = def.instance.is_some() || def.components.iter().any(|it| it.kind == "Model");
        let unnamed = || if has_parts { format!("#part{}", self.out.entities.len()).into() } else { Id::default() };
        let base = address.clone().unwrap_or_else(unnamed);
        let from_prefab =
            def.prefab().map(|path| self.instance(path, &scope.place(def.offset), parent, &base)).transpose()?;
        let index = match from_prefab.flatten() {
            Some(index) => index,
            None => self.blank(parent).map_err(|message| scope.source.problem(def.offset, message))?,
        };
        self.out.addresses.extend(address.clone().map(|address| (address, index)));
        self.out.entities[index].address = address;
        self.attach(index, &def.components, scope);
        self.grow_model(index, Some(&base)).map_err(|message| scope.source.problem(def.offset, message))?;
        if let Some(instance) = def.instance.as_deref().filter(|_| from_prefab != Some(None)) {
            self.differ(instance, index, scope, Scope { prefix: &base, ..scope })?;
        }
        def.fields.iter().for_each(|(name, value)| self.out.entities[index].props.put(name, value.clone()));
        def.children.iter().try_for_each(|child| self.entity(child, Some(index), scope).map(drop))?;
        Ok(index)
    }

    /// Gives an entity the nodes of its Model, in place of those of any model that it had before.
    fn grow_model(&mut self, owner: usize, base: Option<&Id>) -> Result<(), String> {
        let source =
            self.out.entities[owner].components.iter().find_map(|it| Model::of(&it.data)).map(|it| it.source.clone());
        if source.as_ref() == self.models.get(&owner).map(|it| &it.source) {
            return Ok(());
        }
        let old = self.models.remove(&owner);
        for planned in old.iter().flat_map(|it| it.nodes.clone()) {
            self.out.entities[planned].removed = true;
            self.out.entities[planned].address.take().map(|address| self.out.addresses.remove(&address));
        }
        let (Some(source), Some(base)) = (source, old.map(|it| it.base).or(base.cloned())) else { return Ok(()) };
        let (first, model) =
            (self.out.entities.len(), if source.is_empty() { Arc::default() } else { self.library.art.model(&source) });
        for node in Blueprint::of_model(&model, &source).entities {
            let index = self.blank(Some(node.parent.map_or(owner, |parent| first + parent)))?;
            let (address, planned) = (Id::from(format!("{base}/{}", node.props.name)), &mut self.out.entities[index]);
            (planned.address, planned.props, planned.components) = (Some(address.clone()), node.props, node.components);
            self.out.addresses.insert(address, index);
        }
        self.models
            .insert(owner, Grown { source, base, nodes: first..self.out.entities.len(), is_missing: model.is_missing });
        Ok(())
    }

    fn blank(&mut self, parent: Option<usize>) -> Result<usize, String> {
        let depth = parent.map_or(0, |parent| self.out.entities[parent].depth) + 1;
        if depth > MAX_DEPTH {
            return Err(format!("with its prefabs, the scene nests more than {MAX_DEPTH} deep here; flatten the tree"));
        }
        if self.out.entities.len() >= MAX_ENTITIES {
            return Err(too_many());
        }
        self.out.entities.push(Planned { parent, depth, ..Planned::default() });
        Ok(self.out.entities.len() - 1)
    }

    fn attach(&mut self, index: usize, components: &[ComponentDef], scope: Scope) {
        for def in components {
            let Some(info) = ComponentInfo::find(&def.kind) else {
                let message = format!(
                    "`{}` is not a component, so it is kept but does nothing; {}",
                    def.kind,
                    ComponentInfo::suggest(&def.kind)
                );
                self.out.report(scope.source.problem(def.offset, message).into_warning());
                continue;
            };
            let mut data = (info.create)();
            def.fields.iter().for_each(|(name, value)| data.record_mut().put(name, scope.value(value)));
            let planned = &mut self.out.entities[index].components;
            planned.reserve_exact(1);
            planned.push(PlannedComponent { id: def.id.clone(), data, place: Some(scope.place(def.offset)) });
        }
    }

    fn prefab(&mut self, path: &str, place: &Place) -> Result<Arc<SceneDef>, Problem> {
        let at = |message: String| place.problem_at("prefab", message);
        let prefab = self.library.scene(path, |error| at(error.0))?;
        let path = &prefab.source.path;
        if self.open.contains(path) {
            return Err(at(format!("{CYCLE}: {} → {path}; remove one of these instances", self.open.join(" → "))));
        }
        if self.open.len() > MAX_PREFAB_NESTING {
            return Err(at(format!("prefabs nest more than {MAX_PREFAB_NESTING} deep; unpack some of them")));
        }
        match prefab.entities.len() {
            1 => Ok(prefab),
            count => Err(at(format!(
                "`{path}` has {count} top-level entities, and a prefab has one; put them under one parent"
            ))),
        }
    }

    /// How many entities a prefab comes to, found before any is made: a few small files can multiply into billions.
    fn size_of(&mut self, prefab: &SceneDef, nesting: usize) -> usize {
        if let Some(&known) = self.sizes.get(&prefab.source.path) {
            return known;
        }
        // One that holds itself counts as nothing there, and is reported when it is expanded.
        self.sizes.insert(prefab.source.path.clone(), 0);
        let (mut pending, mut size): (Vec<&EntityDef>, usize) = (prefab.entities.iter().collect(), 0);
        while let Some(def) = pending.pop() {
            pending
                .extend(def.instance.iter().flat_map(|it| &it.added).flat_map(|it| &it.children).chain(&def.children));
            let inner = def
                .prefab()
                .filter(|_| nesting < MAX_PREFAB_NESTING)
                .and_then(|path| self.library.scene(path, |error| Problem::error(path, error)).ok());
            size = size.saturating_add(inner.map_or(1, |inner| self.size_of(&inner, nesting + 1)));
        }
        self.sizes.insert(prefab.source.path.clone(), size);
        size
    }

    /// Gives the top entity, unless the prefab is unusable.
    fn instance(
        &mut self,
        path: &str,
        place: &Place,
        parent: Option<usize>,
        prefix: &str,
    ) -> Result<Option<usize>, Problem> {
        let Ok(prefab) = self.prefab(path, place).map_err(|problem| self.out.report(problem)) else { return Ok(None) };
        if self.out.entities.len().saturating_add(self.size_of(&prefab, 0)) > MAX_ENTITIES {
            return Err(place.problem_at("prefab", too_many()));
        }
        self.open.push(prefab.source.path.clone());
        let top = self.entity(&prefab.entities[0], parent, Scope { source: &prefab.source, prefix })?;
        self.open.pop();
        Ok(Some(top))
    }

    /// Applies an entity's differences from its prefab or its model. `inside` leads to their targets.
    fn differ(&mut self, instance: &Instance, top: usize, scope: Scope, inside: Scope) -> Result<(), Problem> {
        let find = |out: &Blueprint, target: &Id| match &**target {
            "" => Ok(top),
            _ => out
                .addresses
                .get(&inside.address(target))
                .copied()
                .ok_or_else(|| Error(format!("there is no entity {target:?} in it"))),
        };
        let mut orphans = Vec::new();
        let apply = |this: &mut Self, it: &Override| -> Result {
            let index = find(&this.out, &it.target)?;
            this.out.entities[index].apply(it, scope.value(&it.value))?;
            Ok(this.grow_model(index, None)?)
        };
        // Another model has other nodes, which the rest may name.
        let (sources, others): (Vec<_>, Vec<_>) = instance.overrides.iter().partition(|it| it.field == "source");
        orphans.extend(sources.into_iter().filter_map(|it| Some((it.offset, &it.target, apply(self, it).err()?))));
        for addition in &instance.added {
            match find(&self.out, &addition.target) {
                Ok(index) => {
                    self.attach(index, &addition.components, scope);
                    let base = inside.address(&addition.target).trim_end_matches('/').into();
                    self.grow_model(index, Some(&base))
                        .map_err(|message| scope.source.problem(addition.offset, message))?;
                    addition.children.iter().try_for_each(|child| self.entity(child, Some(index), scope).map(drop))?;
                }
                Err(error) => orphans.push((addition.offset, &addition.target, error)),
            }
        }
        orphans.extend(others.into_iter().filter_map(|it| Some((it.offset, &it.target, apply(self, it).err()?))));
        for removal in &instance.removed {
            let removed = find(&self.out, &removal.target).and_then(|index| {
                let planned = &mut self.out.entities[index];
                match &removal.component {
                    Some(id) => _ = planned.components.remove(planned.component_index(id)?),
                    None if index == top => return Err("an instance cannot remove its own top entity".into()),
                    None => planned.removed = true,
                }
                Ok(self.grow_model(index, None)?)
            });
            orphans.extend(removed.err().map(|error| (removal.offset, &removal.target, error)));
        }
        let origin = if instance.prefab.is_empty() { "its model".to_owned() } else { format!("`{}`", instance.prefab) };
        for (offset, target, error) in orphans {
            // A missing model has one message, and not one more for each of its nodes.
            let address = inside.address(target);
            let is_excused =
                |it: &Grown| it.is_missing && address.rsplit_once('/').is_some_and(|(base, _)| *base == *it.base);
            if !self.models.values().any(is_excused) {
                let message = format!(
                    "this difference from {origin} is kept but has no effect: {error}; correct it or delete it"
                );
                self.out.report(scope.source.problem(offset, message).into_warning());
            }
        }
        Ok(())
    }
}

impl Planned {
    fn component_index(&self, id: &Id) -> Result<usize> {
        let index = self.components.iter().position(|component| component.id.as_ref() == Some(id));
        index.ok_or_else(|| Error(format!("`{}` has no component {id:?}", self.props.name)))
    }

    fn apply(&mut self, it: &Override, value: Value) -> Result {
        let Some(id) = &it.component else { return self.props.set(&it.field, value) };
        let index = self.component_index(id)?;
        match &mut self.components[index].data {
            Component::Script(script) if it.field != "enabled" => {
                _ = store(&mut script.properties, &it.field, Some(value))
            }
            component => component.record_mut().set(&it.field, value)?,
        }
        Ok(())
    }
}
