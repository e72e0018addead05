//! The rules that one entity must follow.

use super::clips::check_chain;
use super::contacts::TriggerFacts;
use super::rules::faults_of_variables;
use crate::assets::{AssetProblem, Assets};
use crate::base::{Code, Error, Problem, ProjectPath};
use crate::components::Component;
use crate::engine::luau::ClassInfo;
use crate::files::Project;
use crate::scene::dangling_references;
use crate::schema::{Kind, PathUse, Value};
use crate::systems::physics;
use crate::world::{ComponentKey, EntityKey, Part, World};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::sync::Arc;

/// Tells what a script's file declares. It gives nothing while that is not known yet, and the script is not judged.
pub type Scripts<'a> = &'a dyn Fn(&ProjectPath) -> Option<Arc<ClassInfo>>;

/// Checks entities against one state of a project. It remembers what it has learnt about files, so make a new one
/// when any changes.
pub struct Validator {
    pub(super) project: Arc<Project>,
    pub(super) assets: Assets,
    /// Why each file that has been asked about is missing, if it is.
    missing: RefCell<FxHashMap<String, Option<Error>>>,
    pub(super) triggers: TriggerFacts,
}

/// One thing that is wrong with an entity.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub component: ComponentKey,
    /// It is in the entity's scene or prefab, or else in a script or an asset that the entity uses.
    pub problem: Problem,
    /// The file that is not there, if that is the fault.
    pub missing_file: Option<ProjectPath>,
    /// The problem of a missing asset, which `problem` repeats at the field that names the asset.
    pub(super) cause: Option<Problem>,
}

/// Collects the findings of one component.
pub(super) struct Findings<'a> {
    pub world: &'a World,
    pub component: ComponentKey,
    list: &'a mut Vec<Finding>,
}

impl Findings<'_> {
    pub fn add(&mut self, problem: Problem) {
        self.list.push(Finding { component: self.component, problem, missing_file: None, cause: None });
    }

    pub fn error(&mut self, part: Part, error: &Error) {
        self.add(self.world.problem_at(self.component, part, error.code(), error));
    }

    pub fn warning(&mut self, part: Part, error: &Error) {
        self.add(self.world.problem_at(self.component, part, error.code(), error).into_warning());
    }

    /// An error at a path that the component gives.
    pub fn bad_path(&mut self, part: Part, path: &str, error: &Error) {
        let problem = self.at_path(part, path, error.code(), error.message());
        let missing_file = if error.code() == Code::MissingFile { ProjectPath::new(path).ok() } else { None };
        self.list.push(Finding { component: self.component, problem, missing_file, cause: None });
    }

    fn at_path(&self, part: Part, path: &str, code: Code, message: &str) -> Problem {
        match &self.world[self.component].origin {
            Some(origin) => origin.problem_at_text(part, path, code, message),
            None => self.world.problem_at(self.component, part, code, message),
        }
    }
}

impl Validator {
    pub fn new(project: Arc<Project>, assets: Assets) -> Self {
        Self { project, assets, missing: RefCell::default(), triggers: TriggerFacts::default() }
    }

    /// What is wrong with an entity's components. Faults in the structure of its scene are in the scene's blueprint.
    pub fn check_entity(&self, world: &World, entity: EntityKey, scripts: Scripts) -> Vec<Finding> {
        let mut list = Vec::new();
        for &component in world[entity].components() {
            let found = &mut Findings { world, component, list: &mut list };
            let data = &world[component].data;
            self.check_assets(found, data);
            self.check_names(found, data);
            self.check_references(found, data);
            self.check_shading(found, data);
            match data {
                Component::Script(script) => self.check_script(found, script, scripts),
                Component::Actions(actions) => self.check_rules(found, actions, scripts),
                Component::Variables(it) => {
                    for error in faults_of_variables(&it.variables) {
                        found.warning(Part::Field("variables"), &error);
                    }
                }
                Component::Animator(animator) => self.check_animator(found, animator, scripts),
                Component::NavAgent(agent) => super::navigation::check_agent(found, agent),
                Component::LookAt(look) => check_chain(found, &look.bone, look.chain as usize),
                Component::Reach(reach) => check_chain(found, &reach.bone, 3),
                _ if data.is_physical() => self.check_physics(found),
                _ => {}
            }
        }
        list
    }

    fn check_assets(&self, found: &mut Findings, data: &Component) {
        for AssetProblem { field, path, problem } in self.assets.problems_of(data) {
            let is_missing = problem.line.is_none() && self.project.files.size(&problem.file).is_none();
            let is_named_here = problem.file == ProjectPath::new(&path).as_deref().unwrap_or(&path);
            let missing_file = match problem.code {
                Code::MissingFile if is_missing => ProjectPath::new(&problem.file).ok(),
                _ => None,
            };
            let component = found.component;
            // A file that is not there has no line to show, so its problem moves to the field that names it.
            found.list.push(if is_missing && is_named_here {
                let placed = found.at_path(Part::Field(&field), &path, problem.code, &problem.message);
                Finding { component, problem: placed, missing_file, cause: Some(problem) }
            } else {
                Finding { component, problem, missing_file, cause: None }
            });
        }
    }

    fn check_names(&self, found: &mut Findings, data: &Component) {
        for error in self.project.settings.unknown_names_in(data) {
            if data.is_physical() {
                report_physics_error(found, &error);
            } else {
                found.warning(Part::Whole, &error);
            }
        }
    }

    /// Only an editor's world can fail this: instantiating a blueprint resolves each address, or clears it.
    fn check_references(&self, found: &mut Findings, data: &Component) {
        let world = found.world;
        if let Some(origin) = &world[found.component].origin {
            for problem in dangling_references(data, origin, |address| world.by_id(address).is_some()) {
                found.add(problem);
            }
        }
    }

    fn check_physics(&self, found: &mut Findings) {
        if let Some(error) = physics::fault_of(found.world, found.component) {
            found.warning(Part::Whole, &error);
        }
        if let Err(error) = physics::check_shape(found.world, &self.assets, found.component) {
            report_physics_error(found, &error);
        }
    }

    /// Reports each `Asset("…")` in a value whose file is not there.
    pub(super) fn check_asset_value(&self, found: &mut Findings, part: Part, value: &Value) {
        Kind::Any.visit_paths(&mut value.clone(), &mut |usage, path| {
            if usage == PathUse::Asset
                && !path.is_empty()
                && let Some(error) = self.why_missing(path)
            {
                found.bad_path(part, path, &error);
            }
        });
    }

    pub(super) fn why_missing(&self, path: &str) -> Option<Error> {
        let files = &self.project.files;
        let find = || if files.size(path).is_some() { None } else { files.read(path).err() };
        self.missing.borrow_mut().entry(path.to_owned()).or_insert_with(find).clone()
    }
}

/// Physics never sees a component that is not in effect, so its faults cannot stop an export.
fn report_physics_error(found: &mut Findings, error: &Error) {
    if found.world.is_in_effect(found.component) {
        found.error(Part::Whole, error);
    } else {
        found.warning(Part::Whole, error);
    }
}
