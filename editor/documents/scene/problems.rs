//! What is wrong with one entity of a scene as it is being edited, saved or not.

use super::Scene;
use crate::project::Catalog;
use cuelight_runtime::base::{EntityKey, Problem, ProjectPath};
use cuelight_runtime::check::Validator;
use cuelight_runtime::schema::AssetKind;
use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub struct EntityProblem {
    pub problem: Problem,
    /// Whether the fault lies in another file that the entity uses, such as a script that does not compile.
    pub is_elsewhere: bool,
    /// The file that is not there, if that is the fault.
    pub missing_file: Option<ProjectPath>,
}

/// Only a fault in another file is given with its place, since lines mean little in a scene with unsaved edits.
impl fmt::Display for EntityProblem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_elsewhere {
            write!(f, "{}: ", self.problem.place())?;
        }
        f.write_str(&self.problem.message)
    }
}

impl Scene {
    /// The faults in the entity's structure, and then what the validator finds in its components.
    pub fn problems_of(&self, key: EntityKey, validator: &Validator, catalog: &Catalog) -> Vec<EntityProblem> {
        let id = &self.world()[key].id;
        let mut found = Vec::new();
        for problem in self.preview.problems.get(id).into_iter().flatten() {
            let prefab = self.tree.get(id).and_then(|def| ProjectPath::new(def.prefab()?).ok());
            found.push(EntityProblem {
                is_elsewhere: problem.file != self.tree.source.path,
                missing_file: prefab.filter(|path| self.assets().files().size(path).is_none()),
                problem: problem.clone(),
            });
        }
        for finding in validator.check_entity(self.world(), key, &|path| catalog.class_at(path).cloned()) {
            found.push(EntityProblem {
                is_elsewhere: AssetKind::of(&finding.problem.file) != Some(AssetKind::Scene),
                missing_file: finding.missing_file,
                problem: finding.problem,
            });
        }
        found
    }
}
