//! Expands prefab instances and models into their entities.

use super::{Blueprint, ComponentDef, EntityDef, Library, Planned, PlannedComponent, SceneDef};
use crate::base::{Code, Error, Place, Problem, Result, Source, refuse};
use crate::components::{ComponentInfo, ComponentType, Model};
use crate::files::ron::outline::Node;
use crate::schema::{EntityRef, Id, Record, Value};
use crate::world::{MAX_DEPTH, Origin};
use rustc_hash::FxHashMap;
use std::sync::Arc;

const MAX_ENTITIES: usize = 2_000_000;
const MAX_PREFAB_NESTING: usize = 64;

/// The file being expanded, and the address of the instance that it is being expanded for.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub source: &'a Arc<Source>,
    pub prefix: &'a str,
}

impl Scope<'_> {
    pub fn address(self, id: &Id) -> Id {
        if self.prefix.is_empty() { id.clone() } else { format!("{}/{id}", self.prefix).into() }
    }

    pub fn place(self, offset: usize) -> Place {
        Place { source: self.source.clone(), offset }
    }

    pub fn problem(self, offset: usize, error: &Error) -> Problem {
        self.source.problem(error.code(), offset, error)
    }

    /// An error at an entity's `prefab` field.
    fn prefab_problem(self, entity: &EntityDef, error: &Error) -> Problem {
        self.problem(Node::of_fields(&self.source.text, entity.offset).nearest(&["prefab"]).start, error)
    }

    /// The value, with its references made into whole addresses, which hold outside this file too.
    pub fn value(self, value: &Value) -> Value {
        let mut value = value.clone();
        value.map_entities(&mut |reference| match reference {
            EntityRef::Address(address) => Some(EntityRef::Address(self.address(address))),
            EntityRef::Live(_) => None,
        });
        value
    }
}

pub(super) struct Expansion<'a> {
    library: &'a mut Library,
    pub out: Blueprint,
    /// The files being expanded, outermost first.
    open: Vec<String>,
    /// By the index of the entity that has the Model.
    models: FxHashMap<usize, ExpandedModel>,
    /// How many entities each prefab comes to, by its path.
    sizes: FxHashMap<String, usize>,
}

struct ExpandedModel {
    source: String,
    /// What its nodes' addresses begin with.
    base: Id,
    /// The indices of its nodes' entities.
    nodes: std::ops::Range<usize>,
    is_missing: bool,
}

fn too_many_entities() -> Error {
    let message = format!("with its prefabs, the scene has more than {MAX_ENTITIES} entities; split it");
    Error::coded(Code::LimitExceeded, message)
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
    for entity in entities {
        expansion.entity(entity, None, Scope { source, prefix: "" })?;
    }
    let Expansion { library, mut out, .. } = expansion;
    for component in out.entities.iter().filter(|it| !it.removed).flat_map(|it| &it.components) {
        for found in library.assets.problems_of(&component.data) {
            out.asset_problems.insert(found.problem);
        }
    }
    Ok(out)
}

impl Expansion<'_> {
    /// Gives the entity's index in the blueprint.
    pub fn entity(&mut self, def: &EntityDef, parent: Option<usize>, scope: Scope) -> Result<usize, Problem> {
        let address = def.id.as_ref().map(|id| scope.address(id));
        let has_parts = def.instance.is_some() || def.components.iter().any(|it| it.kind == "Model");
        let unnamed = || if has_parts { format!("#part{}", self.out.entities.len()).into() } else { Id::default() };
        let base = address.clone().unwrap_or_else(unnamed);
        let from_prefab = self.expand_prefab(def, parent, scope, &base)?;
        let has_unusable_prefab = def.prefab().is_some() && from_prefab.is_none();
        let index = match from_prefab {
            Some(index) => index,
            None => self.add_blank(parent).map_err(|error| scope.problem(def.offset, &error))?,
        };
        if let Some(address) = &address {
            self.out.addresses.insert(address.clone(), index);
        }
        self.out.entities[index].address = address;
        self.attach(index, &def.components, scope);
        self.expand_model(index, Some(&base)).map_err(|error| scope.problem(def.offset, &error))?;
        if let Some(instance) = &def.instance
            && !has_unusable_prefab
        {
            self.apply_differences(instance, index, scope, &base)?;
        }
        for (name, value) in &def.fields {
            self.out.entities[index].props.put(name, value.clone());
        }
        for child in &def.children {
            self.entity(child, Some(index), scope)?;
        }
        Ok(index)
    }

    /// Gives an entity the nodes of its Model, in place of those of any model that it had before.
    pub fn expand_model(&mut self, owner: usize, base: Option<&Id>) -> Result {
        let model = self.out.entities[owner].components.iter().find_map(|it| Model::of(&it.data));
        let source = model.map(|model| model.source.to_string());
        if source.as_ref() == self.models.get(&owner).map(|it| &it.source) {
            return Ok(());
        }
        let mut base = base.cloned();
        if let Some(old) = self.models.remove(&owner) {
            for node in &mut self.out.entities[old.nodes] {
                node.removed = true;
                if let Some(address) = node.address.take() {
                    self.out.addresses.remove(&address);
                }
            }
            base = Some(old.base);
        }
        let (Some(source), Some(base)) = (source, base) else { return Ok(()) };
        let first = self.out.entities.len();
        let model = if source.is_empty() { Arc::default() } else { self.library.assets.model(&source) };
        for node in Blueprint::of_model(&model, &source).entities {
            let index = self.add_blank(Some(node.parent.map_or(owner, |parent| first + parent)))?;
            let address = Id::from(format!("{base}/{}", node.props.name));
            let planned = &mut self.out.entities[index];
            planned.address = Some(address.clone());
            planned.props = node.props;
            planned.components = node.components;
            self.out.addresses.insert(address, index);
        }
        let nodes = first..self.out.entities.len();
        self.models.insert(owner, ExpandedModel { source, base, nodes, is_missing: model.is_missing });
        Ok(())
    }

    pub fn is_node_of_missing_model(&self, address: &str) -> bool {
        let Some((base, _)) = address.rsplit_once('/') else { return false };
        self.models.values().any(|model| model.is_missing && *model.base == *base)
    }

    fn add_blank(&mut self, parent: Option<usize>) -> Result<usize> {
        let depth = parent.map_or(0, |parent| self.out.entities[parent].depth) + 1;
        if depth > MAX_DEPTH {
            refuse!(LimitExceeded: "with its prefabs, the scene nests more than {MAX_DEPTH} deep here; flatten the tree");
        }
        if self.out.entities.len() >= MAX_ENTITIES {
            return Err(too_many_entities());
        }
        self.out.entities.push(Planned { parent, depth, ..Planned::default() });
        Ok(self.out.entities.len() - 1)
    }

    pub fn attach(&mut self, index: usize, components: &[ComponentDef], scope: Scope) {
        for def in components {
            let place = scope.place(def.offset);
            let Some(info) = ComponentInfo::find(&def.kind) else {
                let remedy = ComponentInfo::suggest(&def.kind);
                let message = format!("`{}` is not a component, so it is kept but does nothing; {remedy}", def.kind);
                self.out.problems.insert(place.problem(Code::UnknownComponent, message).into_warning());
                continue;
            };
            let mut data = (info.create)();
            for (name, value) in &def.fields {
                data.record_mut().put(name, scope.value(value));
            }
            let planned = &mut self.out.entities[index].components;
            planned.reserve_exact(1);
            planned.push(PlannedComponent { id: def.id.clone(), data, origin: Some(Origin::new(place)) });
        }
    }

    /// Expands the prefab that an entity is an instance of, and gives its top entity. Gives nothing if the entity has
    /// no prefab, or an unusable one, which is reported.
    fn expand_prefab(
        &mut self,
        def: &EntityDef,
        parent: Option<usize>,
        scope: Scope,
        prefix: &str,
    ) -> Result<Option<usize>, Problem> {
        let Some(path) = def.prefab() else { return Ok(None) };
        let blame = |error: &Error| scope.prefab_problem(def, error);
        let loaded = self.library.scene(path).map_err(|error| error.into_problem(blame));
        let checked = loaded.and_then(|prefab| self.check_prefab(prefab).map_err(|error| blame(&error)));
        let prefab = match checked {
            Ok(prefab) => prefab,
            Err(problem) => {
                self.out.problems.insert(problem);
                return Ok(None);
            }
        };
        if self.out.entities.len().saturating_add(self.size_of(&prefab, 0)) > MAX_ENTITIES {
            return Err(blame(&too_many_entities()));
        }
        self.open.push(prefab.source.path.clone());
        let top = self.entity(&prefab.entities[0], parent, Scope { source: &prefab.source, prefix })?;
        self.open.pop();
        Ok(Some(top))
    }

    fn check_prefab(&self, prefab: Arc<SceneDef>) -> Result<Arc<SceneDef>> {
        let path = &prefab.source.path;
        if self.open.contains(path) {
            let chain = self.open.join(" → ");
            refuse!(PrefabCycle: "a prefab cannot contain itself: {chain} → {path}; remove one of these instances");
        }
        if self.open.len() > MAX_PREFAB_NESTING {
            refuse!(LimitExceeded: "prefabs nest more than {MAX_PREFAB_NESTING} deep; unpack some of them");
        }
        let count = prefab.entities.len();
        if count != 1 {
            refuse!(InvalidPrefab: "`{path}` has {count} top-level entities, and a prefab has one; put them under one parent");
        }
        Ok(prefab)
    }

    /// How many entities a prefab comes to, found before any is made: a few small files can multiply into billions.
    fn size_of(&mut self, prefab: &SceneDef, nesting: usize) -> usize {
        if let Some(&known) = self.sizes.get(&prefab.source.path) {
            return known;
        }
        // A prefab that holds itself counts as nothing there. The cycle is reported when it is expanded.
        self.sizes.insert(prefab.source.path.clone(), 0);
        let mut pending: Vec<&EntityDef> = prefab.entities.iter().collect();
        let mut size: usize = 0;
        while let Some(def) = pending.pop() {
            pending.extend(def.instance.iter().flat_map(|it| &it.added).flat_map(|it| &it.children));
            pending.extend(&def.children);
            let own_size = if nesting < MAX_PREFAB_NESTING
                && let Some(path) = def.prefab()
                && let Ok(inner) = self.library.scene(path)
            {
                self.size_of(&inner, nesting + 1)
            } else {
                1
            };
            size = size.saturating_add(own_size);
        }
        self.sizes.insert(prefab.source.path.clone(), size);
        size
    }
}
