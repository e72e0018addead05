//! Expands prefab instances and models into their entities.

use super::nesting::{MAX_PREFAB_NESTING, Nesting};
use super::{Blueprint, ComponentDef, EntityDef, Library, Planned, PlannedComponent, SceneDef};
use crate::base::{Code, Error, Place, Problem, Result, Source, refuse};
use crate::components::{ComponentInfo, ComponentType, Model};
use crate::files::ron::outline::Node;
use crate::schema::{EntityRef, Id, Record, Value};
use crate::world::{MAX_DEPTH, Origin};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

const MAX_ENTITIES: usize = 2_000_000;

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
        let field = Node::of_field(&self.source.text, entity.offset, "prefab");
        self.problem(field.map_or(entity.offset, |field| field.start), error)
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
    nesting: Nesting,
    /// How many prefabs are being expanded, one inside another.
    open_prefabs: usize,
    /// By the index of the entity that has the Model.
    models: FxHashMap<usize, ExpandedModel>,
    /// The `base` of each of those models whose file is unusable.
    missing_models: FxHashSet<Id>,
}

struct ExpandedModel {
    source: String,
    /// What its nodes' addresses begin with.
    base: Id,
    /// The indices of its nodes' entities.
    nodes: std::ops::Range<usize>,
    is_turned: bool,
    /// The Model whose lights and cameras its nodes have.
    equipped_for: Option<Model>,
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
        nesting: Nesting::default(),
        open_prefabs: 0,
        models: FxHashMap::default(),
        missing_models: FxHashSet::default(),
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
        let is_turned = model.is_some_and(|model| model.turn_around);
        if source.as_ref() == self.models.get(&owner).map(|it| &it.source) {
            self.turn_model(owner, is_turned);
            self.equip_model(owner);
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
            self.missing_models.remove(&old.base);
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
        if model.is_missing {
            self.missing_models.insert(base.clone());
        }
        self.models.insert(owner, ExpandedModel { source, base, nodes, is_turned: false, equipped_for: None });
        self.turn_model(owner, is_turned);
        self.equip_model(owner);
        Ok(())
    }

    /// Gives a model's nodes the lights and the cameras that it asks for, and no others of its file.
    fn equip_model(&mut self, owner: usize) {
        let model = self.out.entities[owner].components.iter().find_map(|it| Model::of(&it.data));
        let (Some(model), Some(expanded)) = (model, self.models.get_mut(&owner)) else { return };
        if expanded.nodes.is_empty() || !model.lights && !model.cameras && expanded.equipped_for.is_none() {
            return;
        }
        let model = model.clone();
        let file = self.library.assets.model(&model.source);
        for (planned, node) in self.out.entities[expanded.nodes.clone()].iter_mut().zip(&file.nodes) {
            for (id, data) in node.fixtures.changes(expanded.equipped_for.as_ref(), &model) {
                planned.components.retain(|it| it.id.as_deref() != Some(id));
                planned.components.extend(data.map(|data| PlannedComponent {
                    id: Some(id.into()),
                    data,
                    origin: None,
                }));
            }
        }
        expanded.equipped_for = Some(model);
    }

    fn turn_model(&mut self, owner: usize, is_turned: bool) {
        let Some(model) = self.models.get_mut(&owner).filter(|model| model.is_turned != is_turned) else { return };
        model.is_turned = is_turned;
        for node in self.out.entities[model.nodes.clone()].iter_mut().filter(|node| node.parent == Some(owner)) {
            node.props.turn_around();
        }
    }

    pub fn is_node_of_missing_model(&self, address: &str) -> bool {
        address.rsplit_once('/').is_some_and(|(base, _)| self.missing_models.contains(base))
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
        self.out.entities[index].components.reserve_exact(components.len());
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
        let checked = loaded.and_then(|prefab| self.check_prefab(prefab, scope).map_err(|error| blame(&error)));
        let prefab = match checked {
            Ok(prefab) => prefab,
            Err(problem) => {
                self.out.problems.insert(problem);
                return Ok(None);
            }
        };
        if self.out.entities.len().saturating_add(self.nesting.size_of(self.library, &prefab, 0)) > MAX_ENTITIES {
            return Err(blame(&too_many_entities()));
        }
        self.open_prefabs += 1;
        let top = self.entity(&prefab.entities[0], parent, Scope { source: &prefab.source, prefix })?;
        self.open_prefabs -= 1;
        Ok(Some(top))
    }

    fn check_prefab(&mut self, prefab: Arc<SceneDef>, scope: Scope) -> Result<Arc<SceneDef>> {
        let path = &prefab.source.path;
        if let Some(cycle) = self.nesting.cycle(self.library, &scope.source.path, &prefab) {
            refuse!(PrefabCycle: "a prefab cannot contain itself: {cycle}; remove one of these instances");
        }
        if self.open_prefabs >= MAX_PREFAB_NESTING {
            refuse!(LimitExceeded: "prefabs nest more than {MAX_PREFAB_NESTING} deep; unpack some of them");
        }
        let count = prefab.entities.len();
        if count != 1 {
            refuse!(InvalidPrefab: "`{path}` has {count} top-level entities, and a prefab has one; put them under one parent");
        }
        Ok(prefab)
    }
}
