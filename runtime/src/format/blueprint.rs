//! A scene as a flat list that a world can be filled from, and the library that makes these.

use super::expand::expand;
use super::{EntityDef, SceneDef, read_scene};
use crate::art::{Art, ModelFile};
use crate::components::{Component, EntityProps, ModelPart};
use crate::files::normalize;
use crate::problem::{Error, Place, Problem, Result, Source};
use crate::schema::{EntityRef, Id};
use crate::world::quat_to_euler;
use rustc_hash::FxHashMap;
use std::sync::Arc;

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
    pub art: Art,
    scenes: FxHashMap<String, Arc<SceneDef>>,
    blueprints: FxHashMap<String, Arc<Blueprint>>,
}

impl Library {
    pub fn new(art: Art) -> Self {
        Self { art, scenes: FxHashMap::default(), blueprints: FxHashMap::default() }
    }

    /// Uses this scene in place of its file, as Play does with unsaved edits.
    pub fn provide(&mut self, scene: Arc<SceneDef>) {
        self.blueprints.clear();
        self.scenes.insert(scene.source.path.clone(), scene);
    }

    pub fn has(&self, path: &str) -> bool {
        self.scenes.contains_key(path)
    }

    /// Forgets a file or a folder that has changed.
    pub fn forget(&mut self, path: &str) {
        self.scenes
            .retain(|other, _| other.strip_prefix(path).is_none_or(|rest| !rest.is_empty() && !rest.starts_with('/')));
        if !path.ends_with(".luau") {
            self.blueprints.clear();
        }
    }

    /// `unreadable` places the problem of a file that is not there, at whatever names it.
    pub fn scene(&mut self, path: &str, unreadable: impl Fn(Error) -> Problem) -> Result<Arc<SceneDef>, Problem> {
        let path = normalize(path).map_err(&unreadable)?;
        if let Some(scene) = self.scenes.get(&path) {
            return Ok(scene.clone());
        }
        let scene = Arc::new(read_scene(Source::new(&path, self.art.files().read_text(&path).map_err(unreadable)?))?);
        self.scenes.insert(path, scene.clone());
        Ok(scene)
    }

    pub fn blueprint(&mut self, path: &str, unreadable: impl Fn(Error) -> Problem) -> Result<Arc<Blueprint>, Problem> {
        if let Some(blueprint) = self.blueprints.get(path) {
            return Ok(blueprint.clone());
        }
        let was_kept = normalize(path).is_ok_and(|path| self.has(&path));
        let scene = self.scene(path, unreadable)?;
        let blueprint = Arc::new(self.expand(&scene)?);
        // It takes as much memory as the blueprint, and is needed again only if another scene holds it as a prefab.
        if !was_kept {
            self.scenes.remove(&scene.source.path);
        }
        self.blueprints.insert(path.to_owned(), blueprint.clone());
        Ok(blueprint)
    }

    /// Fails only past a limit. Lesser faults are in the blueprint's problems, and the rest of the scene stands.
    pub fn expand(&mut self, scene: &SceneDef) -> Result<Blueprint, Problem> {
        let mut blueprint = expand(self, &scene.entities, &scene.source)?;
        blueprint.report_dangling_references();
        Ok(blueprint)
    }

    /// One entity of a scene by itself, so its references may lead outside the blueprint.
    pub fn expand_entity(&mut self, entity: &EntityDef, source: &Arc<Source>) -> Result<Blueprint, Problem> {
        expand(self, std::slice::from_ref(entity), source)
    }
}

impl Blueprint {
    /// An entity for each node.
    pub fn of_model(model: &ModelFile, source: &str) -> Self {
        let mut entities: Vec<Planned> = Vec::new();
        for node in &model.nodes {
            let (name, rest) = (node.name.clone(), &node.rest);
            let part = ModelPart {
                enabled: true,
                source: source.into(),
                node: name.clone(),
                weights: rest.weights.iter().map(|&it| it.into()).collect(),
            };
            entities.push(Planned {
                parent: node.parent,
                depth: node.parent.map_or(0, |parent| entities[parent].depth) + 1,
                props: EntityProps {
                    name,
                    position: rest.position,
                    rotation: quat_to_euler(rest.rotation),
                    scale: rest.scale,
                    ..EntityProps::default()
                },
                components: vec![PlannedComponent {
                    id: Some("part".into()),
                    data: Component::ModelPart(part),
                    place: None,
                }],
                ..Planned::default()
            });
        }
        Self { entities, ..Self::default() }
    }

    pub fn top_count(&self) -> usize {
        self.entities.iter().filter(|entity| entity.parent.is_none()).count()
    }

    pub(super) fn report(&mut self, problem: Problem) {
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
