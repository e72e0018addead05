//! Expands a scene's prefab instances into a flat list that a world can be filled from.

use super::{ComponentDef, EntityDef, Instance, MAX_DEPTH, Override, SceneDef, read_scene};
use crate::components::{Component, ComponentInfo, EntityProps};
use crate::files::{Files, normalize};
use crate::problem::{Error, Place, Problem, Result, Source};
use crate::schema::{EntityRef, Id, Record, Value, store};
use rustc_hash::FxHashMap;
use std::sync::Arc;

const MAX_ENTITIES: usize = 2_000_000;
const MAX_PREFAB_NESTING: usize = 64;

/// Parents come before their children, and siblings are in order.
#[derive(Debug, Default)]
pub struct Blueprint {
    pub entities: Vec<Planned>,
    /// The top entity of an instance has both the instance's address and the one inside the prefab.
    pub addresses: FxHashMap<Id, usize>,
    pub problems: Vec<Problem>,
}

#[derive(Debug, Default)]
pub struct Planned {
    pub parent: Option<usize>,
    pub depth: usize,
    pub address: Option<Id>,
    pub props: EntityProps,
    pub components: Vec<PlannedComponent>,
    /// An instance has removed it, and with it all that is under it.
    pub removed: bool,
}

#[derive(Debug)]
pub struct PlannedComponent {
    pub id: Option<Id>,
    pub data: Component,
    pub place: Option<Place>,
}

/// Reads each scene and prefab once.
pub struct Library {
    files: Files,
    scenes: FxHashMap<String, Arc<SceneDef>>,
    blueprints: FxHashMap<String, Arc<Blueprint>>,
}

impl Library {
    pub fn new(files: Files) -> Self {
        Self { files, scenes: FxHashMap::default(), blueprints: FxHashMap::default() }
    }

    /// Uses this scene in place of its file, as Play does with unsaved edits.
    pub fn provide(&mut self, scene: Arc<SceneDef>) {
        self.blueprints.clear();
        self.scenes.insert(scene.source.path.clone(), scene);
    }

    /// Forgets a file that has changed.
    pub fn forget(&mut self, path: &str) {
        if self.scenes.remove(path).is_some() || path.ends_with(".ron") {
            self.blueprints.clear();
        }
    }

    /// `unreadable` places the problem of a file that is not there, at whatever names it.
    pub fn scene(&mut self, path: &str, unreadable: impl Fn(Error) -> Problem) -> Result<Arc<SceneDef>, Problem> {
        let path = normalize(path).map_err(&unreadable)?;
        if let Some(scene) = self.scenes.get(&path) {
            return Ok(scene.clone());
        }
        let scene = Arc::new(read_scene(Source::new(&path, self.files.read_text(&path).map_err(unreadable)?))?);
        self.scenes.insert(path, scene.clone());
        Ok(scene)
    }

    pub fn blueprint(&mut self, path: &str, unreadable: impl Fn(Error) -> Problem) -> Result<Arc<Blueprint>, Problem> {
        if let Some(blueprint) = self.blueprints.get(path) {
            return Ok(blueprint.clone());
        }
        let scene = self.scene(path, unreadable)?;
        let blueprint = Arc::new(self.expand(&scene)?);
        self.blueprints.insert(path.to_owned(), blueprint.clone());
        Ok(blueprint)
    }

    /// Fails only past a limit. Lesser faults are in the blueprint's problems, and the rest of the scene stands.
    pub fn expand(&mut self, scene: &SceneDef) -> Result<Blueprint, Problem> {
        let mut expansion =
            Expansion { library: self, out: Blueprint::default(), open: vec![scene.source.path.clone()] };
        let scope = Scope { source: &scene.source, prefix: "" };
        for entity in &scene.entities {
            expansion.entity(entity, None, scope)?;
        }
        let mut blueprint = expansion.out;
        blueprint.report_dangling_references();
        Ok(blueprint)
    }

    /// One entity of a scene by itself, so its references may lead outside the blueprint.
    pub fn expand_entity(&mut self, entity: &EntityDef, source: &Arc<Source>) -> Result<Blueprint, Problem> {
        let mut expansion = Expansion { library: self, out: Blueprint::default(), open: vec![source.path.clone()] };
        expansion.entity(entity, None, Scope { source, prefix: "" })?;
        Ok(expansion.out)
    }
}

impl Blueprint {
    pub fn top_count(&self) -> usize {
        self.entities.iter().filter(|entity| entity.parent.is_none()).count()
    }

    fn report(&mut self, problem: Problem) {
        if !self.problems.contains(&problem) {
            self.problems.push(problem);
        }
    }

    fn report_dangling_references(&mut self) {
        let mut problems = Vec::new();
        for component in self.entities.iter_mut().flat_map(|entity| &mut entity.components) {
            component.data.record_mut().map_entities(&mut |reference| {
                if let (EntityRef::Address(address), Some(place)) = (reference, &component.place)
                    && !self.addresses.contains_key(address)
                {
                    let id = address.rsplit('/').next().unwrap_or_default();
                    let message =
                        format!("no entity has the id {id:?}, so this reference is empty; pick the entity again");
                    problems.push(place.problem_at(id, message).into_warning());
                }
                Some(reference.clone())
            });
        }
        problems.into_iter().for_each(|problem| self.report(problem));
    }
}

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
}

impl Expansion<'_> {
    fn entity(&mut self, def: &EntityDef, parent: Option<usize>, scope: Scope) -> Result<usize, Problem> {
        let address = def.id.as_ref().map(|id| scope.address(id));
        let from_prefab = match &def.instance {
            Some(instance) => self.instance(def, instance, parent, scope)?,
            None => None,
        };
        let index = match from_prefab {
            Some(index) => index,
            None => self.blank(parent).map_err(|message| scope.source.problem(def.offset, message))?,
        };
        self.out.addresses.extend(address.clone().map(|address| (address, index)));
        let planned = &mut self.out.entities[index];
        planned.address = address;
        def.fields.iter().for_each(|(name, value)| planned.props.put(name, value.clone()));
        self.fill(index, &def.components, &def.children, scope)?;
        Ok(index)
    }

    fn blank(&mut self, parent: Option<usize>) -> Result<usize, String> {
        let depth = parent.map_or(0, |parent| self.out.entities[parent].depth) + 1;
        if depth > MAX_DEPTH {
            return Err(format!("with its prefabs, the scene nests more than {MAX_DEPTH} deep here; flatten the tree"));
        }
        if self.out.entities.len() >= MAX_ENTITIES {
            return Err(format!("with its prefabs, the scene has more than {MAX_ENTITIES} entities; split it"));
        }
        self.out.entities.push(Planned { parent, depth, ..Planned::default() });
        Ok(self.out.entities.len() - 1)
    }

    fn fill(
        &mut self,
        index: usize,
        components: &[ComponentDef],
        children: &[EntityDef],
        scope: Scope,
    ) -> Result<(), Problem> {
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
        children.iter().try_for_each(|child| self.entity(child, Some(index), scope).map(drop))
    }

    fn prefab(&mut self, path: &str, place: &Place) -> Result<Arc<SceneDef>, Problem> {
        let at = |message: String| place.problem_at("prefab", message);
        let prefab = self.library.scene(path, |error| at(error.0))?;
        let path = &prefab.source.path;
        if self.open.contains(path) {
            return Err(at(format!(
                "a prefab cannot contain itself: {} → {path}; remove one of these instances",
                self.open.join(" → ")
            )));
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

    /// Expands the prefab and applies the differences. Gives the top entity, unless the prefab is unusable.
    fn instance(
        &mut self,
        def: &EntityDef,
        instance: &Instance,
        parent: Option<usize>,
        scope: Scope,
    ) -> Result<Option<usize>, Problem> {
        let prefab = match self.prefab(&instance.prefab, &scope.place(def.offset)) {
            Ok(prefab) => prefab,
            Err(problem) => {
                self.out.report(problem);
                return Ok(None);
            }
        };
        let own_id = def.id.clone().unwrap_or_else(|| format!("#prefab{}", self.out.entities.len()).into());
        let prefix = scope.address(&own_id);
        let inside = Scope { source: &prefab.source, prefix: &prefix };
        self.open.push(prefab.source.path.clone());
        let top = self.entity(&prefab.entities[0], parent, inside)?;
        self.open.pop();

        let find = |out: &Blueprint, target: &Id| match &**target {
            "" => Ok(top),
            _ => out
                .addresses
                .get(&inside.address(target))
                .copied()
                .ok_or_else(|| Error(format!("the prefab has no entity {target:?}"))),
        };
        let mut orphans = Vec::new();
        for addition in &instance.added {
            match find(&self.out, &addition.target) {
                Ok(index) => self.fill(index, &addition.components, &addition.children, scope)?,
                Err(error) => orphans.push((addition.offset, error)),
            }
        }
        for it in &instance.overrides {
            let applied = find(&self.out, &it.target)
                .and_then(|index| self.out.entities[index].apply(it, scope.value(&it.value)));
            orphans.extend(applied.err().map(|error| (it.offset, error)));
        }
        for removal in &instance.removed {
            let removed = find(&self.out, &removal.target).and_then(|index| {
                let planned = &mut self.out.entities[index];
                match &removal.component {
                    Some(id) => _ = planned.components.remove(planned.component_index(id)?),
                    None if index == top => return Err("an instance cannot remove its own top entity".into()),
                    None => planned.removed = true,
                }
                Ok(())
            });
            orphans.extend(removed.err().map(|error| (removal.offset, error)));
        }
        for (offset, error) in orphans {
            let message = format!(
                "this difference from `{}` is kept but has no effect: {error}; correct it or delete it",
                instance.prefab
            );
            self.out.report(scope.source.problem(offset, message).into_warning());
        }
        Ok(Some(top))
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
